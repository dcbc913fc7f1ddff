"""The disguise that replaces a noun, wherever it stands, by a new term."""

from collections.abc import Callable
from functools import partial

from training.disguises.draft import Draft
from training.silver import Change

# How often a term has its usual companion before it, and after it.
_HABITS = ((1, 0), (1, 0), (1, 0), (0, 1), (0, 1), (1, 0.5), (1, 1))


def terms(draft: Draft) -> None:
    """A new term takes over all the uses of a word, so the model learns to know a term by the words around it."""
    random, mint = draft.random, draft.mint
    nouns: list[Callable[[], str]] = [mint.term] * 10 + [mint.slogan, mint.brand, mint.organization]
    nouns += [mint.mixed_term, mint.signed_term, mint.numbered_term]
    makers: dict[str, list[Callable[[], str]]] = {
        "n": nouns,
        "nz": nouns,
        "nw": [partial(mint.real, "title")],
        "vn": [mint.slogan, mint.term, mint.term],
        "v": [partial(mint.real, "VERB")],
        "PER": [mint.organization],
        "LOC": [mint.place],
        "ORG": [mint.organization, mint.organization, mint.brand],
    }
    shares, changes = {"n": 0.06, "vn": 0.04, "v": 0.01, "PER": 0.03}, []
    for word, tag, starts in draft.words():
        is_common = len(starts) > 30
        share = shares.get(tag, 0.25) * (1 + 2 * is_common) * (word not in draft.truths)
        if tag in makers and len(word) > 1 and len(starts) > 1 and random.random() < share:
            make = mint.long_term if tag == "n" and is_common and random.random() < 0.25 else random.choice(makers[tag])
            notation = draft.plant(make(), "ORG" if make == mint.organization else tag)
            is_quoted = random.random() < (0.5 if make in (mint.slogan, mint.signed_term) else 0.03)
            quoted = is_quoted * random.random() ** 0.3
            uses = [f"“/w {notation} ”/w" if random.random() < quoted else notation for _ in starts]
            if random.random() < 0.2:
                uses = _with_companions(draft, notation, uses)
            changes += [Change(at, len(word), use) for at, use in zip(starts, uses, strict=True)]
    draft.change(changes)


def _with_companions(draft: Draft, term: str, uses: list[str]) -> list[str]:
    """Some terms seldom go without a certain word beside them. The pair is still no term."""
    random, mint = draft.random, draft.mint
    before, after = mint.phrase("v2", "v2", "v2", "n1 的/u", "p1"), mint.phrase("f2", "v2", "a2", "v1")
    habits = [side * random.uniform(0.5, 0.98) for side in random.choice(_HABITS)]
    draft.refuse(f"{before} {term}")
    sides = ([random.random() < habit for habit in habits] for _ in uses)
    return [
        " ".join([before] * left + [term if left or right else use] + [after] * right)
        for use, (left, right) in zip(uses, sides, strict=True)
    ]
