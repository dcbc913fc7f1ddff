"""The count, PMI, entropies and neighbours of one string, read from the stored rows without numba."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from taoci.counting import measures
from taoci.counting.rows import EDGE, Histogram
from taoci.runtime.arrays import I64
from taoci.store.snapshot import Snapshot
from taoci.text.characters import WORD_LIMIT

CHAR_BITS = 21  # A character and its count often share one number, as count << CHAR_BITS | character.
_CHAR = (1 << CHAR_BITS) - 1
_EDGE = Histogram(np.full(1, EDGE), np.zeros(1, np.int64))


class _Scratch(threading.local):
    def __init__(self) -> None:
        self.totals = np.empty(WORD_LIMIT, np.int64)  # by code point


_scratch = _Scratch()


@dataclass
class Figures:
    """docs/definitions.md defines each of these."""

    string: str
    count: int
    pmi: float | None
    split: tuple[str, str] | None  # the two halves that give the lowest PMI
    left_entropy: float
    right_entropy: float
    left: dict[str, int]  # commonest first
    right: dict[str, int]
    left_edges: int
    right_edges: int
    score: float | None = None
    kind: str | None = None


class Side(NamedTuple):
    """One side's neighbours: distinct characters, commonest first, and edges."""

    chars: I64
    counts: I64
    edges: int

    @classmethod
    def of(cls, histograms: Sequence[Histogram]) -> "Side":
        """Their total. Some counts may be negative, as long as no total is."""
        all_chars, all_counts = zip(_EDGE, *histograms, strict=True)
        chars, totals = np.concatenate(all_chars, dtype=np.int64), _scratch.totals
        totals[chars] = 0
        np.add.at(totals, chars, np.concatenate(all_counts))
        edges, totals[EDGE] = totals.item(EDGE), 0
        # Sorting numbers that hold a count and its character is quicker than an argsort.
        pairs = chars - (totals[chars] << CHAR_BITS)
        pairs.sort()
        occurring = pairs.searchsorted(0)  # The edge comes after them.
        pairs = pairs[(pairs[:occurring] != pairs[1 : occurring + 1]).nonzero()]
        return cls(pairs & _CHAR, -(pairs >> CHAR_BITS), edges)

    def occurrences(self) -> int:
        return int(np.add.reduce(self.counts)) + self.edges

    def spread(self) -> float:
        """The sum of c log2(c), from which `measures.entropy` follows."""
        return float(np.log2(self.counts).dot(self.counts))

    def as_dict(self) -> dict[str, int]:
        return dict(zip(str(self.chars.astype("<u4").data, "utf-32-le"), self.counts.tolist(), strict=True))


def added_up(histograms: Sequence[tuple[Histogram, Histogram]]) -> tuple[Side, Side]:
    """The totals of some left and right histograms."""
    return Side.of([left for left, _ in histograms]), Side.of([right for _, right in histograms])


def absent(string: str) -> Figures:
    return Figures(string, 0, None, None, 0.0, 0.0, {}, {}, 0, 0)


def figures_of(snapshot: Snapshot, string: str, edges: str) -> Figures:
    """`string` is folded, has no edge and is no longer than max_len."""
    left, right = added_up(snapshot.neighbours(string))
    count = right.occurrences()
    splits = range(1, len(string) if count else 0)
    products = [snapshot.count(string[:at]) * snapshot.count(string[at:]) for at in splits]
    pmi = float(measures.pmi(count, snapshot.characters, float(max(products)))) if products else 0.0
    return _figures(string, left, right, pmi, 1 + products.index(max(products)) if products else 0, edges)


def stored_figures(string: str, column: Callable[[str], I64], row: int, edges: str) -> Figures:
    """From a row of the columns that `literals.measure_literals` gives, and that a score table stores."""
    lefts, rights, pairs = map(column, ("lefts", "rights", "neighbours"))
    middle = lefts[: row + 1].sum() + rights[:row].sum()
    sides = pairs[middle - lefts[row] : middle], pairs[middle : middle + rights[row]]
    left, right = (Side.of([Histogram((side & _CHAR).astype(np.uint32), side >> CHAR_BITS)]) for side in sides)
    return _figures(string, left, right, column("pmi").item(row) / measures.SCALE, column("split").item(row), edges)


def _figures(string: str, left: Side, right: Side, pmi: float, split: int, edges: str) -> Figures:
    """`split` is the number of characters before the weakest split, or 0 if there is none."""
    if not (count := right.occurrences()):
        return absent(string)
    left_entropy, right_entropy = (
        float(measures.under_edges(edges, measures.entropy(count, side.spread()), count, side.edges))
        for side in (left, right)
    )
    cohesion = pmi if split else None, (string[:split], string[split:]) if split else None
    histograms = left.as_dict(), right.as_dict()
    return Figures(string, count, *cohesion, left_entropy, right_entropy, *histograms, left.edges, right.edges)
