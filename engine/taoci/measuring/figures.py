"""The count, PMI, entropies and neighbours of one string, read from the stored rows without numba."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from taoci.counting import measures
from taoci.counting.rows import EDGE, Histogram
from taoci.runtime.arrays import I64
from taoci.store.segments import Unpacked
from taoci.store.snapshot import Snapshot
from taoci.text.characters import WORD_LIMIT

_CHAR_BITS, _COUNT_BITS = 21, 42
_NONE = Histogram(np.zeros(0, np.uint32), np.zeros(0, np.int64))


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
    """One side's neighbours: distinct characters in order, and edges."""

    chars: I64
    counts: I64
    edges: int

    @classmethod
    def of(cls, chars: I64, counts: I64) -> "Side":
        return cls(chars[1:], counts[1:], counts.item(0)) if len(chars) and chars[0] == EDGE else cls(chars, counts, 0)

    def occurrences(self) -> int:
        return int(np.add.reduce(self.counts)) + self.edges

    def spread(self) -> float:
        """The sum of c log2(c), from which `measures.entropy` follows."""
        return float(np.log2(self.counts).dot(self.counts))

    def commonest_first(self) -> dict[str, int]:
        pairs = self.chars - (self.counts << _CHAR_BITS)
        pairs.sort()
        chars = (pairs & (1 << _CHAR_BITS) - 1).astype("<u4").tobytes().decode("utf-32-le")
        return dict(zip(chars, (-(pairs >> _CHAR_BITS)).tolist(), strict=True))


def added_up(histograms: Sequence[tuple[Histogram, Histogram]]) -> tuple[Side, Side]:
    """The totals of some left and right histograms. Both are sorted at once, with the right one's characters last."""
    lefts, rights = zip(*histograms or [(_NONE, _NONE)], strict=True)
    all_chars, all_counts = zip(*lefts, *rights, strict=True)
    chars = np.concatenate(all_chars, dtype=np.int64)
    chars[sum(len(left.chars) for left in lefts) :] += WORD_LIMIT
    # Sorting numbers that hold a character and its count is quicker than an argsort. Counts can be negative.
    pairs = (chars << _COUNT_BITS) + np.concatenate(all_counts)
    pairs.sort()
    chars = pairs + (1 << _COUNT_BITS - 1) >> _COUNT_BITS
    is_first = np.empty(len(chars), np.bool_)
    is_first[:1], is_first[1:] = True, chars[1:] != chars[:-1]
    firsts = is_first.nonzero()[0]
    counts = np.add.reduceat(pairs - (chars << _COUNT_BITS), firsts)
    present = counts.nonzero()[0]
    chars, counts = chars[firsts[present]], counts[present]
    middle = chars.searchsorted(WORD_LIMIT)
    return Side.of(chars[:middle], counts[:middle]), Side.of(chars[middle:] - WORD_LIMIT, counts[middle:])


def figures_of(snapshot: Snapshot, string: str, edges: str) -> Figures:
    """`string` is folded, has no edge and is no longer than max_len."""
    unpacked: Unpacked = {}
    left, right = added_up(snapshot.neighbours(string, unpacked))
    count = right.occurrences()
    splits = range(1, len(string) if count else 0)
    products = [snapshot.count(string[:at], unpacked) * snapshot.count(string[at:], unpacked) for at in splits]
    pmi = float(measures.pmi(count, snapshot.characters, float(max(products)))) if products else 0.0
    return figures_from(string, left, right, pmi, 1 + products.index(max(products)) if products else 0, edges)


def figures_from(string: str, left: Side, right: Side, pmi: float, split: int, edges: str) -> Figures:
    """`split` is the number of characters before the weakest split, or 0 if there is none."""
    if not (count := right.occurrences()):
        return Figures(string, 0, None, None, 0.0, 0.0, {}, {}, 0, 0)
    left_entropy, right_entropy = (
        float(measures.under_edges(edges, measures.entropy(count, side.spread()), count, side.edges))
        for side in (left, right)
    )
    cohesion = pmi if split else None, (string[:split], string[split:]) if split else None
    histograms = left.commonest_first(), right.commonest_first()
    return Figures(string, count, *cohesion, left_entropy, right_entropy, *histograms, left.edges, right.edges)
