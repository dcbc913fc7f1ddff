"""Disguises that plant names: a story's characters, places and groups, and a newspaper's writers."""

from itertools import accumulate, pairwise

from taoci.ranking.reconciling import TITLES
from training.disguises.draft import Draft
from training.silver import Change

_SPEECH = (
    "道/v", "说/v", "说/v", "说道/v", "问/v", "问道/v",
    "笑/v 道/v", "又/d 说/v", "低声/d 说/v", "笑/v 着/u 说/v", "心/n 想/v", "回答/v",
)  # fmt: skip
_RELATIONS = ("哥哥", "妹妹", "儿子", "女儿", "妻子", "朋友", "商人", "仆人", "老板", "队长")
_WRITERS = ("记者", "记者", "通讯员", "作者", "编辑", "摄影")
_SOMEWHERE = ("这里", "那里", "这儿", "那儿", "此地", "此处", "家里", "城里", "外面")
_SOME_GROUP = ("我们", "你们", "他们", "咱们")
_MENTIONS = 20


def cast(draft: Draft) -> None:
    """As in a novel, a few people get most of the mentions, and speak. They take the places of names and pronouns."""
    random, mint, text = draft.random, draft.mint, draft.text
    foreign, dot = random.choice((0, 0.1, 0.5, 1)), mint.pick("····・•")
    size = 5 + int(len(text.chars) ** 0.5 / 6)
    people = [_mentions(draft, random.random() < foreign, dot) for _ in range(size)]

    def mention() -> str:
        number = int(size * random.random() ** 3)
        if number % 4 == 0 and random.random() < 0.1:  # some go about in pairs
            return draft.refuse(f"{people[number][-1]} {'和和与跟'[number // 4 % 4]}/c {people[number // 2 + 1][-1]}")
        return mint.pick(people[number])

    changes, pronouns = [], 0
    for word, tag, starts in draft.words():
        pronoun = tag == "r" and word in "我他她"
        pronouns += pronoun * len(starts)
        if pronoun or (tag == "PER" and random.random() < 0.5):
            changes += [Change(at, len(word), mention()) for at in starts if not pronoun or random.random() < 0.35]
    talk = random.random() ** 2 * min(0.4, 50 * pronouns / len(text.chars)) * draft.genre.narrative
    for start, stop in pairwise(text.line_starts().tolist()):
        if random.random() < talk:
            opening = f"{mention()} {mint.pick(_SPEECH, 1.5)} ：/w “/w"
            changes += [Change(start, 0, opening), Change(stop - 1, 0, "”/w")]
    draft.change(changes)


def _mentions(draft: Draft, foreign: bool, dot: str) -> list[str]:
    """Some mentions of one person, in the forms that the name takes. The last has no title."""
    random, mint = draft.random, draft.mint
    if random.random() < 0.1:
        forms = [mint.real("PERSON")]
    elif not foreign and random.random() < 0.35:
        forms = [mint.nickname()]
    elif not foreign:
        surname, given = mint.surname(), mint.given_name()
        full = surname + "|" * (len(surname + given) > 3) + given
        forms = [full, given] if len(given) > 1 and random.random() < 0.7 else [full]
    elif random.random() < 0.5:
        forms = [mint.foreign_name()]
    elif random.random() < 0.15:  # with initials
        initials = [mint.pick((mint.foreign_name(), mint.capitals()))[0] for _ in range(random.randint(1, 2))]
        surname = mint.foreign_name()
        forms = [f"|{dot}|".join([*[mint.foreign_name()] * random.randint(0, 1), *initials, surname]), surname]
    else:
        parts = [mint.foreign_name() for _ in range(random.choice((2, 2, 2, 3)))]
        forms = [*accumulate(parts, lambda left, right: f"{left}|{dot}|{right}"), parts[-1]][::-1]
        for part in parts:
            draft.plant(part, "PER")
    weights = [random.random() ** 3 + 0.05 + 0.5 * (dot in form) * random.random() for form in forms]
    if not foreign and len(forms) == 2 and random.random() < 0.6:  # the given name alone is far the commoner
        weights = [0.12, 0.88]
    mentions = [draft.plant(form, "PER") for form in random.choices(forms, weights, k=_MENTIONS)]
    if random.random() < (0.55 if foreign else 0.15):
        name, titled = mentions[-1], random.randint(3, _MENTIONS - 1)
        phrase = f"{name} {mint.pick(TITLES, 1.5)}/n" if random.random() < 0.8 else f"{mint.pick(_RELATIONS)}/n {name}"
        mentions[:titled] = [draft.refuse(phrase)] * titled
    return mentions


def places_and_groups(draft: Draft) -> None:
    """A story's few places stand where the text has a place or "here", and its groups where it has a body or "they"."""
    random, mint = draft.random, draft.mint
    size, foreign = 2 + int(len(draft.text.chars) ** 0.5 / 25), random.choice((0, 0.5, 1, 1))
    places = [draft.plant(mint.place(foreign), "LOC") for _ in range(2 * size)]
    groups = [draft.plant(mint.group(), "ORG") for _ in range(size)]
    changes = []
    for word, tag, starts in draft.words():
        is_place = word in _SOMEWHERE or tag == "s" or (tag == "LOC" and random.random() < 0.5)
        is_group = word in _SOME_GROUP or (tag == "ORG" and random.random() < 0.5)
        if (is_place or is_group) and word not in draft.truths:
            share = 1 if tag.isupper() else 0.8 if is_place else 0.25
            chosen = [at for at in starts if random.random() < share]
            changes += [Change(at, len(word), mint.pick(places if is_place else groups, 2.5)) for at in chosen]
    draft.change(changes)


def bylines(draft: Draft) -> None:
    """Datelines and credits, as a newspaper has them: many names in the same few settings."""
    random, mint = draft.random, draft.mint
    lines = draft.text.line_starts().tolist()
    credits = min(len(lines) // 8, 5_000)
    writers = [draft.plant(mint.chinese_name(), "PER") for _ in range(3 + credits // random.choice((1, 2, 6, 30)))]
    agency, role = draft.plant(mint.brand() + mint.pick("社网报"), "ORG"), mint.pick(_WRITERS)
    changes = []
    for start, stop in pairwise(lines):
        if random.random() * len(lines) < credits:
            names = " 、/w ".join(mint.pick(writers, 2.5) for _ in range(random.choice((1, 1, 2))))
            day = f"{random.randint(1, 3)}月|{random.randint(1, 30)}日/TIME"
            opening = f"{agency} {mint.word('LOC2', 6)}/LOC {day} 电/n"
            forms = (
                Change(start, 0, f"{opening} （/w {role}/n {names} ）/w"),
                Change(start, 0, f"{opening} {role}/n {names} 报道/v ：/w"),
                Change(stop - 1, 0, f"（/w {names} ）/w"),
                Change(stop, 0, f"{agency} {role}/n {names} {mint.pick(('摄/v ', ''))}\n/w"),
            )
            changes.append(random.choice(forms))
    draft.change(changes)
