"""Disguises that repeat themselves: forms, whose set clauses hold real terms, and the litter of web pages."""

import re
from collections.abc import Callable
from itertools import pairwise

from training.disguises.draft import Draft
from training.silver import Change, joined, spelled

_PREDICATES = ("a1", "a1", "a2", "a2", "v2", "v2", "d1 a1", "d1 v2", "d1 v1 n2", "v1 n2")
_OPENINGS = ("v1", "v1", "v2", "d1 v1", "d1 v2", "p1", "n1 d1 v1")
_MODIFIERS = ("m1 n1", "f1 n1", "n2", "f2")


def forms(draft: Draft) -> None:
    """As in case notes, reports and credits, record after record has the same clauses, with little variation."""
    random, mint = draft.random, draft.mint
    lines = draft.text.line_starts().tolist()
    size = random.randint(4, 8 + int(len(draft.text.chars) ** 0.5 / 6))
    terms = [
        draft.plant(max((mint.term() for _ in range(random.randint(1, 4))), key=len), "n") for _ in range(2 * size)
    ]
    fields = [(_field(draft, terms), random.random() ** 0.5) for _ in range(2 * size)]
    records, changes = int(15 * min(4 + len(lines) / 10, 40) ** random.random()), []
    for _ in range(records):
        first = random.randrange(len(fields)) // 8 * 8
        clauses = [field() for field, share in fields[first : first + 16] if random.random() < share]
        changes.append(Change(random.choice(lines), 0, " ".join([*clauses, "\n/w"])))
    # Most of the terms turn up now and then in the free text too.
    nouns = [at for _, tag, starts in draft.words() if tag == "n" for at in starts]
    for term in terms if nouns else ():
        changes += [Change(random.choice(nouns), 0, f"{term} 、/w") for _ in range(random.choice((0, 0, 0, 1, 3)))]
    draft.change(changes)


def _field(draft: Draft, terms: list[str]) -> Callable[[], str]:
    """A function that writes one clause of a form, in one of its few variants."""
    random, mint = draft.random, draft.mint

    def variants(*shapes: str) -> list[str]:
        return [mint.phrase(*shapes) for _ in range(random.choice((1, 1, 1, 2, 3, 4)))]

    term, noun = [mint.pick(terms)], [mint.phrase("n2", "n2", "n1")]
    modifiers = [*variants(*_MODIFIERS), ""] if random.random() < 0.3 else [""]
    layout = random.choice(
        ("statement", "statement", "statement", "finding", "statement", "finding", "figure", "credit", "phrase")
    )
    if layout == "statement":
        slots = [modifiers, term, variants(*_PREDICATES)]
    elif layout == "finding":
        second = [f"{mint.phrase('c1', '、/w')} {mint.pick(terms)}", ""] if random.random() < 0.3 else [""]
        slots = [variants(*_OPENINGS), term, second]
    elif layout == "figure":
        slots = [term, [f"{mint.digits()}/m" for _ in range(30)], [mint.phrase("q1", f"{mint.latin_name()[:2]}/q")]]
    elif layout == "credit":
        names = [draft.plant(mint.chinese_name(), "PER") for _ in range(random.choice((1, 1, 2, 5)))]
        slots = [noun, [mint.pick(("：/w", "：/w", ""))], names]
    else:
        slots = [noun, variants(*_PREDICATES)] if random.random() < 0.6 else [variants(*_OPENINGS), noun]
        for head in slots[0]:
            for tail in slots[1]:
                draft.refuse(f"{head} {tail}")
    slots.append([mint.pick(("，/w", "，/w", "，/w", "。/w", "\n/w"))])
    return lambda: " ".join(filter(None, (mint.pick(slot, 2.5) for slot in slots)))


def litter(draft: Draft) -> None:
    """What scraping leaves: footers, captions of links, emoticons, and repeated clauses and lines."""
    random, mint = draft.random, draft.mint
    lines, changes = list(pairwise(draft.text.line_starts().tolist())), []
    for _ in range(random.randint(2, 6)):
        caption = draft.refuse(mint.phrase("v2 n2", "v2 n2", "v2 v2", "v2 a2", "n2 n2"))
        footer = mint.phrase("n2 v2 p1 n2 n3 d2 v2", "n2 n2 ：/w PER3", "v2 ORG4 n2")
        emoticon = draft.refuse(mint.shaped("v1 n1", "a1 v1").replace("|", "") + "/v")
        piece = random.choice(
            (caption, f"{caption} \n/w", f"{draft.refuse(footer)} ，/w {caption}", f"[/w {emoticon} ]/w")
        )
        for start, stop in random.choices(lines, k=int(len(lines) * random.uniform(0.02, 0.2))):
            changes.append(Change(random.choice((stop - 1, stop - 1, start)), 0, piece))
    draft.change(changes)
    text = draft.text
    sentences = [match.span() for match in re.finditer(r".+?[。\n]", spelled(text.chars))]
    lines = list(pairwise(text.line_starts().tolist()))
    repeated = [text.take(slice(*span)) for span in random.choices(lines, k=5) + random.choices(sentences, k=15)]
    copies = random.choices(repeated, k=min(len(lines) // 3, 600))
    draft.text = joined([text, *copies, text.take(slice(-1, None))])
