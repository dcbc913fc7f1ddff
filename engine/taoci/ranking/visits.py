"""Visits: a sample of each string's occurrences, with notes on what stands around them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from taoci.measuring.matcher import Matcher
from taoci.measuring.passages import Passage
from taoci.ranking.evidence import Evidence
from taoci.ranking.part import Part
from taoci.ranking.surroundings import AROUND, NOTES, look_around
from taoci.runtime.arrays import F32, I32, I64, U8, U16, Array, Bools, Strings
from taoci.runtime.hashing import MULTIPLIER
from taoci.runtime.kernels import tight_kernel
from taoci.runtime.work import Work

MOST_VISITS = 12  # to a string that is not common in a part
_VISITS_TO_KNOWN = 5  # a word of the dictionary is seldom in doubt
_USES_PER_VISIT, _MOST_TO_COMMON = 10, 100  # a common string gets more, since an error about it costs more
_OVERDRAW = 1.2  # occurrences are drawn by chance, so a few more are, to fill most rows

Found = tuple[I32, U16, list[bytes], Array]  # strings, their notes, some blocks, and which of those each is in
Search = Callable[[Callable[[list[Passage]], Found]], Iterable[Found]]


class Visits(NamedTuple):
    """The visits to some strings, one string after another. The methods summarise them for each string."""

    notes: U16  # [visits, NOTES]
    made: U8  # how many visits each string got

    def mean(self, values: Array) -> F32:
        """Of a value for each visit."""
        return self.mean_row(values.astype(np.float32)[:, None], np.arange(len(values)))[:, 0]

    def shares(self, values: Array, choices: int) -> F32:
        """The share of the visits that have each value."""
        shares = np.zeros((len(self.made), choices), np.float32)
        _count(values.astype(np.int32), self.made, shares)
        return shares

    def mean_row(self, table: F32, rows: Array) -> F32:
        """Of a row of the table for each visit."""
        means = np.zeros((len(self.made), table.shape[1]), np.float32)
        _add_rows(table, rows.astype(np.int32), self.made, means)
        return means

    def variety(self, values: Array) -> Array:
        """The number of distinct 16-bit values, over the number of visits."""
        pairs = np.sort(np.repeat(np.arange(len(self.made)) << 16, self.made) | values)
        return self.mean(np.diff(pairs, prepend=-1) > 0)


class Sightings(NamedTuple):
    """Where the visits to each contender were, in the order of the text."""

    numbers: I32  # [contenders, MOST_VISITS]: places in `blocks`, or 0 where there was no visit
    blocks: list[bytes]


def places_to_visit(part: Part, rows: I64, known: Bools) -> tuple[I32, U8]:
    """Where the visits to these rows start in the text, and how many each row gets. They are evenly spaced."""
    found = part.grams.occurrences[rows]
    wanted = np.maximum(np.where(known, _VISITS_TO_KNOWN, MOST_VISITS), found // _USES_PER_VISIT)
    made = np.minimum(found, np.minimum(wanted, _MOST_TO_COMMON))
    which = np.repeat(np.arange(len(rows)), made)
    number = np.arange(len(which)) - (np.cumsum(made) - made)[which]
    starts = part.positions[part.first[rows][which] + (2 * number + 1) * found[which] // (2 * made[which])]
    return starts, made.astype(np.uint8)


def visit_part(part: Part, rows: I64, evidence: Evidence) -> Visits:
    starts, made = places_to_visit(part, rows, evidence.is_known(rows))
    lengths = np.repeat(part.grams.length[rows], made)
    return Visits(look_around(part.text, starts, lengths, evidence.lookup, evidence.segmenter), made)


def visit_text(
    words: Strings, counts: I64, search: Search, evidence: Evidence, work: Work
) -> tuple[Callable[[slice], Visits], Sightings]:
    """Occurrences drawn from all the text by the hash of their places, and the blocks that hold them."""
    matcher, lengths = Matcher.of(words), np.strings.str_len(words).astype(np.uint8)
    chance = (np.minimum(_OVERDRAW * MOST_VISITS / counts, 1) * (2**32 - 1)).astype(np.uint32)

    def draw(passages: list[Passage]) -> Found:
        found = []
        for number, (block, units, start, stop) in enumerate(passages):
            hits = matcher.find(units, start, stop)
            places = (hits.start.astype(np.uint64) << 32 | hits.string.astype(np.uint64)) ^ int.from_bytes(block[:8])
            mixed = places * MULTIPLIER
            drawn = np.flatnonzero((mixed ^ mixed >> 29) * MULTIPLIER >> 32 <= chance[hits.string])
            which, pairs = hits.string[drawn], np.flatnonzero(units & 0xFC00 == 0xD800)
            starts = hits.start[drawn] - np.searchsorted(pairs, hits.start[drawn]) + AROUND
            text = "\n" * AROUND + str(units.data, "utf-16-le", "surrogatepass") + "\n" * AROUND
            points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32).copy()
            notes = look_around(points, starts, lengths[which], evidence.lookup, evidence.segmenter)
            found.append((which, notes, np.full(len(which), number)))
        contenders, notes, numbers = map(np.concatenate, zip(*found, strict=True))
        return contenders, notes, [passage.block for passage in passages], numbers

    kept, made = work.array((len(words), MOST_VISITS, NOTES), np.uint16), np.zeros(len(words), np.uint8)
    seen = Sightings(work.array((len(words), MOST_VISITS), np.int32), [b""])
    for contenders, notes, names, numbers in search(draw):
        _deposit(contenders, notes, len(seen.blocks) + numbers, kept, made, seen.numbers)
        seen.blocks.extend(names)
    return lambda some: Visits(kept[some][np.arange(MOST_VISITS) < made[some, None]], made[some]), seen


@tight_kernel
def _deposit(contenders: I32, notes: U16, blocks: I64, kept: U16, made: U8, seen: I32) -> None:
    for n in range(len(contenders)):
        row = contenders[n]
        if made[row] < kept.shape[1]:
            for note in range(kept.shape[2]):
                kept[row, made[row], note] = notes[n, note]
            seen[row, made[row]] = blocks[n]
            made[row] += 1


@tight_kernel
def _count(values: I32, made: U8, shares: F32) -> None:
    visit = 0
    for n in range(len(made)):
        for _ in range(made[n]):
            shares[n, values[visit]] += np.float32(1) / made[n]
            visit += 1


@tight_kernel
def _add_rows(table: F32, rows: I32, made: U8, means: F32) -> None:
    visit = 0
    for n in range(len(made)):
        for _ in range(made[n]):
            row, share = rows[visit], np.float32(1) / made[n]
            for column in range(table.shape[1]):
                means[n, column] += table[row, column] * share
            visit += 1
