"""A few occurrences of each contender, and what stands around them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from taoci.measuring.matcher import Matcher
from taoci.measuring.passages import Passage
from taoci.ranking.cuts import AROUND, NOTES, Lookup, look_around
from taoci.ranking.part import Part
from taoci.runtime.arrays import F32, I32, I64, U8, U16, Array, Bools, Strings
from taoci.runtime.kernels import kernel
from taoci.runtime.work import Work

MOST_VISITS = 12
_VISITS_TO_KNOWN = 5  # a word of the dictionary is seldom in doubt
_OVERDRAW = 1.2  # occurrences are drawn by chance, so a few more are, to fill most rows
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

Found = tuple[I32, U16, list[bytes], Array]  # contenders, their notes, some blocks, and which of those each is in
Search = Callable[[Callable[[list[Passage]], Found]], Iterable[Found]]


class Visits(NamedTuple):
    notes: U16  # [contenders, MOST_VISITS, NOTES]
    made: U8

    def take(self, rows: slice) -> "Visits":
        return Visits(self.notes[rows], self.made[rows])

    def mean(self, values: Array) -> F32:
        """Of a value for each visit."""
        total = np.where(np.arange(MOST_VISITS) < self.made[:, None], values, 0).sum(axis=1, dtype=np.float32)
        mean: F32 = total / np.maximum(self.made, 1)
        return mean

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


class Sightings(NamedTuple):
    """Where the visits to each contender were, in the order of the text."""

    numbers: I32  # [contenders, MOST_VISITS]: places in `blocks`, or 0 where there was no visit
    blocks: list[bytes]


def visit_part(part: Part, rows: I64, known: Bools, lookup: Lookup) -> Visits:
    """Occurrences evenly spread over each row's."""
    found = part.grams.occurrences[rows]
    made = np.minimum(found, np.where(known, _VISITS_TO_KNOWN, MOST_VISITS))
    which, number = np.nonzero(np.arange(MOST_VISITS) < made[:, None])
    starts = part.positions[part.first[rows][which] + (2 * number + 1) * found[which] // (2 * made[which])]
    notes = np.zeros((len(rows), MOST_VISITS, NOTES), np.uint16)
    notes[which, number] = look_around(part.text, starts, part.grams.length[rows][which], lookup)
    return Visits(notes, made.astype(np.uint8))


def visit_text(words: Strings, counts: I64, search: Search, lookup: Lookup, work: Work) -> tuple[Visits, Sightings]:
    """Occurrences drawn from all the text by the hash of their places, and the blocks that hold them."""
    matcher, lengths = Matcher.of(words), np.strings.str_len(words).astype(np.uint8)
    chance = (np.minimum(_OVERDRAW * MOST_VISITS / counts, 1) * (2**32 - 1)).astype(np.uint32)

    def draw(passages: list[Passage]) -> Found:
        found = []
        for number, (block, units, start, stop) in enumerate(passages):
            hits = matcher.find(units, start, stop)
            places = (hits.start.astype(np.uint64) << 32 | hits.string.astype(np.uint64)) ^ int.from_bytes(block[:8])
            mixed = places * _MULTIPLIER
            drawn = np.flatnonzero((mixed ^ mixed >> 29) * _MULTIPLIER >> 32 <= chance[hits.string])
            which, pairs = hits.string[drawn], np.flatnonzero(units & 0xFC00 == 0xD800)
            starts = hits.start[drawn] - np.searchsorted(pairs, hits.start[drawn]) + AROUND
            text = "\n" * AROUND + str(units.data, "utf-16-le", "surrogatepass") + "\n" * AROUND
            points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32).copy()
            found.append((which, look_around(points, starts, lengths[which], lookup), np.full(len(which), number)))
        contenders, notes, numbers = map(np.concatenate, zip(*found, strict=True))
        return contenders, notes, [passage.block for passage in passages], numbers

    visits = Visits(work.array((len(words), MOST_VISITS, NOTES), np.uint16), np.zeros(len(words), np.uint8))
    seen = Sightings(work.array((len(words), MOST_VISITS), np.int32), [b""])
    for contenders, notes, names, numbers in search(draw):
        _deposit(contenders, notes, len(seen.blocks) + numbers, visits.notes, visits.made, seen.numbers)
        seen.blocks.extend(names)
    return visits, seen


@kernel
def _deposit(contenders: I32, notes: U16, blocks: I64, kept: U16, made: U8, seen: I32) -> None:
    for n in range(len(contenders)):
        row = contenders[n]
        if made[row] < kept.shape[1]:
            for note in range(kept.shape[2]):
                kept[row, made[row], note] = notes[n, note]
            seen[row, made[row]] = blocks[n]
            made[row] += 1


@kernel
def _count(values: I32, made: U8, shares: F32) -> None:
    for n in range(len(made)):
        for visit in range(made[n]):
            shares[n, values[n, visit]] += np.float32(1) / made[n]


@kernel
def _add_rows(table: F32, rows: I32, made: U8, means: F32) -> None:
    for n in range(len(made)):
        for visit in range(made[n]):
            row, share = rows[n, visit], np.float32(1) / made[n]
            for column in range(table.shape[1]):
                means[n, column] += table[row, column] * share
