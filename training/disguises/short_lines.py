"""Disguises that make a text of short lines: comments with catchphrases, and search queries or titles."""

import re

from training.disguises.draft import Draft
from training.silver import Change, spelled

# Everyday remarks, which fill short lines as catchphrases do.
_REMARKS = (
    "太/d {a}/a 了/xc", "好/d {a}/a 啊/xc", "真/d {a}/a", "很/d {a}/a", "{v}/v 了/xc",
    "我/r 也/d {v}/v", "非常/d {a}/a", "{n}/n 很/d {a}/a", "{n}/n {a}/a", "不/d {v}/v",
)  # fmt: skip
_ENDINGS = ("！/w ", "！/w ！/w ", "。/w ", "了/xc ", "啊/xc ")
_REQUESTS = ("r1 v1 v1", "r1 v1", "v1 v2", "v2", "p1 r1 v1", "r2 v1", "a2 的/u")
_QUALIFIERS = ("n2", "n2", "n2", "n2", "n3", "vn2", "v2", "a2", "的/u n2", "ad2 v2", "r2 v1", "v1 r2", "m2 q1", "m1 q1")


def _break_lines(draft: Draft, marks: str, share: float) -> None:
    stops = re.finditer(marks, spelled(draft.text.chars))
    draft.change([Change(stop.start(), 1, "\n/w") for stop in stops if draft.random.random() < share])


def comments(draft: Draft) -> None:
    """Catchphrases and everyday remarks fill some lines, and turn up in others."""
    random, mint = draft.random, draft.mint
    _break_lines(draft, "[，。；]", random.choice((0, 0.7, 0.7)))
    lines, changes = draft.text.line_starts().tolist()[:-1], []
    places = [at for _, tag, starts in draft.words() if tag in ("v", "n") for at in starts]
    for _ in range(3 + int(len(lines) ** 0.5 / 1.5)):
        remark = mint.pick(_REMARKS).format(a=mint.word("a2", 5), v=mint.word("v2", 5), n=mint.word("n2", 5))
        catchy = random.random() < 0.6
        phrase = draft.plant(mint.catchphrase(), "xc") if catchy else draft.refuse(remark)
        alone, marked = random.uniform(0.5, 1), random.choice((0, 0.1, 0.5))
        for _ in range(int(8 * min(2 + len(lines) / 100, 30) ** random.random())):
            if random.random() < alone:
                ending = mint.pick(_ENDINGS) * (random.random() < marked)
                changes.append(Change(random.choice(lines), 0, f"{phrase} {ending}\n/w"))
            elif random.random() < 0.5 or not places or not catchy:
                changes.append(Change(random.choice(lines), 0, phrase + mint.pick((" ，/w", " ，/w", ""))))
            else:
                changes.append(Change(random.choice(places), 0, phrase))
    draft.change(changes)


def queries(draft: Draft) -> None:
    """Lines without punctuation, each with a title, a name or a term, and with words that many other lines have too."""
    random, mint = draft.random, draft.mint
    _break_lines(draft, "[，。；：？！、]", 1)
    lines = draft.text.line_starts().tolist()
    size, titles = min(len(lines), 20_000), random.choice((0.2, 0.6, 0.8))

    def subject() -> str:
        if random.random() < titles:
            return draft.plant(mint.real("title"), "nw")
        people = [(mint.chinese_name(), "PER"), (mint.real("PERSON"), "PER")]
        return draft.plant(*random.choice([*people, (mint.brand(), "nz"), (mint.term(), "n"), (mint.term(), "n")]))

    def stock_words(shapes: tuple[str, ...], number: int) -> list[str]:
        made = [mint.phrase(*shapes) for _ in range(number)]
        return [draft.refuse(words) if " " in words else words for words in made]

    subjects = [subject() for _ in range(3 + size // 25)]
    for _ in range(len(subjects) // 6):  # a sequel or a product line bears another subject's name
        name, own = (
            mint.pick(subjects, 3).rpartition("/")[0],
            mint.pick((mint.term(), mint.brand(), mint.word("n2", 1))),
        )
        place = int(len(subjects) * random.random() ** 2)
        subjects.insert(place, draft.plant("|".join(random.sample([name, own], 2)), "nw"))
    requests, qualifiers = stock_words(_REQUESTS, 12), stock_words(_QUALIFIERS, 10 + int(size**0.5))
    usual = {each: (mint.pick(qualifiers), 0.7 * random.random() ** 3) for each in subjects}
    changes = []
    for _ in range(size):
        main = mint.pick(subjects, 3)
        companion, habit = usual[main]
        words = [mint.pick(requests + qualifiers, 4)] * (random.random() < 0.3) + [main]
        words += [companion] * (random.random() < habit) + [mint.pick(subjects, 2)] * (random.random() < 0.12)
        words += [f"{random.randint(1, 6)}/m"] * (random.random() < 0.05)
        words += [mint.pick(qualifiers, 3) for _ in range(random.choice((0, 1, 1, 1, 2, 2)))]
        words += [mint.phrase("n2", "v2", "v1 n2", "n1")] * (random.random() < 0.25)
        changes.append(Change(random.choice(lines), 0, " ".join([*words, "\n/w"])))
    draft.change(changes)
