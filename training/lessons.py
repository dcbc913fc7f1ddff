"""Lessons: the training corpora. They are excerpts of many sizes from the annotated texts, with planted words."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from taoci.ranking.settings import default_min_count
from taoci.runtime.arrays import I64, U32
from taoci.text.characters import HAN, classes
from taoci.text.choices import DEFAULT_MAX_LEN, LONGEST_TERM
from training.coinage import Mint
from training.disguises import disguise, formulas, people
from training.disguises.draft import Draft, Truth
from training.silver import Silver, joined
from training.sources import MIXTURE, Genre
from training.stock import Stock
from training.styles import spaced, traditional

# Characters in an excerpt, and how many such excerpts each text gives.
EXCERPTS = ((1_000, 6), (3_000, 8), (12_000, 8), (40_000, 6), (150_000, 3), (400_000, 1))
MIXTURES = 2  # lessons of about the size of a whole part, each of a fifth of the texts


class Text(NamedTuple):
    sources: tuple[str, ...]
    genre: Genre
    silver: Silver


class Lesson(NamedTuple):
    sources: tuple[str, ...]
    genre: Genre
    silver: Silver
    truths: dict[str, Truth]
    shown: U32  # the text as the ranking reads it: perhaps in Traditional script, or with spaces
    places: I64  # in `silver`, of each character shown
    min_count: int
    longest: int = LONGEST_TERM
    spread: bool = False  # whether it stands for a whole index, in which thinly spread words are sought


def lessons(texts: Sequence[Text], stock: Stock, excerpts: Sequence[tuple[int, int]] = EXCERPTS) -> Iterator[Lesson]:
    random = Random(0)
    for text in texts:
        yield _lesson(text, {}, text.silver.chars, np.arange(len(text.silver.chars)))
        for size, times in excerpts:
            for _ in range(times if size < 2 * len(text.silver.chars) else 0):
                lesson = disguised(text._replace(silver=excerpt(text.silver, size, random)), stock, random)
                # Users may set their own limits.
                yield lesson._replace(
                    min_count=random.choice([lesson.min_count] * 6 + [3, 5]),
                    longest=random.choice([LONGEST_TERM] * 12 + [3, 4, 6, 8]),
                )
    shuffled = random.sample(texts, len(texts))
    for number in range(MIXTURES):
        if chosen := shuffled[number::5]:
            sources = tuple(source for text in chosen for source in text.sources)
            yield disguised(Text(sources, MIXTURE, joined(text.silver for text in chosen)), stock, random)
    yield from _spread_lessons(texts, stock, random)


def _spread_lessons(texts: Sequence[Text], stock: Stock, random: Random) -> Iterator[Lesson]:
    """Whole indexes: of all the text, of all but its formal kinds, and small ones full of repeats."""

    def spread(text: Text, change: Callable[[Draft], None]) -> Lesson:
        draft = Draft(text.silver, text.genre, Mint(stock, random))
        change(draft)
        shown, places = draft.text.chars, np.arange(len(draft.text.chars))
        return Lesson(*text[:2], draft.text, draft.truths, shown, places, 5, DEFAULT_MAX_LEN, spread=True)

    for chosen in (texts, [text for text in texts if text.genre.informal] or texts):
        # Without all its own texts, the table of everyday strings would be empty.
        sources = tuple(text.sources[0] for text in chosen[::3])
        yield spread(Text(sources, MIXTURE, joined(text.silver for text in chosen)), people.bylines)
    for text in texts:
        yield spread(
            text._replace(silver=excerpt(text.silver, random.choice((5_000, 50_000)), random)), formulas.litter
        )


def disguised(text: Text, stock: Stock, random: Random) -> Lesson:
    draft = Draft(text.silver, text.genre, Mint(stock, random))
    disguise(draft)
    shown = _mistyped(draft.text.chars, random)
    if random.random() < 0.15:
        shown = traditional(shown)
    places = np.arange(len(shown))
    if random.random() < text.genre.spaced:
        shown, places = spaced(shown)
    return _lesson(text._replace(silver=draft.text), draft.truths, shown, places)


def _lesson(text: Text, truths: dict[str, Truth], shown: U32, places: I64) -> Lesson:
    return Lesson(*text, truths, shown, places, default_min_count(len(shown)))


def excerpt(text: Silver, size: int, random: Random) -> Silver:
    """Lines in a row, or now and then lines from all over, which share no topic."""
    starts = text.line_starts()
    if size >= len(text.chars):
        return text
    if size > 20_000 and random.random() < 0.2:
        chosen = [random.random() < size / len(text.chars) for _ in starts[1:]]
        return text.take(np.repeat(chosen, np.diff(starts)))
    start = starts[np.searchsorted(starts, random.randrange(len(text.chars) - size), "right") - 1]
    return text.take(slice(start, starts[np.searchsorted(starts, start + size)]))


def _mistyped(chars: U32, random: Random) -> U32:
    """Real text has slips, by which the pieces of a name occur apart from it once or twice."""
    han, slipped = np.flatnonzero(classes()[chars] & HAN), chars.copy()
    places = han[random.sample(range(len(han)), int(len(han) * random.choice((0, 0.003, 0.01))))]
    slipped[places] = np.roll(chars[places], 1)
    return slipped
