"""Finding the range of sorted rows that start with each frequent string, and adding up that string's neighbours."""

import threading
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from taoci.counting.rows import EDGE, Histogram, Rows
from taoci.runtime.arrays import I64, U8, U32
from taoci.runtime.kernels import inlined, kernel, tight_kernel
from taoci.text.characters import WORD_LIMIT

u64 = np.uint64
_local = threading.local()


class Spans(NamedTuple):
    """Strings in order, each with the range of rows that start with it."""

    chars: U32  # [strings, max_len]
    length: U8
    start: I64
    stop: I64


class HistogramSpace(NamedTuple):
    """Room to add up one histogram. `totals` is all zeros between uses."""

    totals: I64  # by code point
    chars: U32
    counts: I64


def histogram_space() -> HistogramSpace:
    if not hasattr(_local, "tally"):
        _local.tally = HistogramSpace(*(np.zeros(WORD_LIMIT, kind) for kind in (np.int64, np.uint32, np.int64)))  # type: ignore[arg-type]
    tally: HistogramSpace = _local.tally
    return tally


def running_total(rows: Rows) -> I64:
    """Rows `start` to `stop` count total[stop] - total[start]."""
    total = np.zeros(len(rows.counts) + 1, np.int64)
    np.cumsum(rows.counts, out=total[1:])
    return total


def find_spans(rows: Rows, least: int, max_len: int) -> Spans:
    """The strings that span `least` rows or more.

    Single characters come however few they span. So do the strings of the first and the last row, which
    may go on in the rows before and after these.
    """
    singles = int(np.count_nonzero(rows.shared == 0))
    room = min(len(rows.symbols), singles + max_len * (len(rows.left) // least + 2))
    spans = Spans(
        np.empty((room, max_len), np.uint32),
        np.empty(room, np.uint8),
        np.empty(room, np.int64),
        np.empty(room, np.int64),
    )
    found = _find_spans(rows, least, np.zeros(max_len, np.int64), spans)
    return Spans(spans.chars[:found], spans.length[:found], spans.start[:found], spans.stop[:found])


@kernel
def _find_spans(rows: Rows, least: int, stops: I64, spans: Spans) -> int:
    """stops[n] is where the last string of n + 1 characters that was found ends."""
    shared, length, starts, symbols, _, _ = rows
    chars, span_length, span_start, span_stop = spans
    size, max_len = len(shared), chars.shape[1]
    found = row = 0
    while row < size:
        following = row + 1
        for depth in range(shared[u64(row)], min(length[u64(row)], max_len)):
            stop = row + 1
            while stop < size and shared[u64(stop)] > depth:
                stop += 1
            if stop - row < least and depth and row and stop < size:
                # This string is rare, and so is every other that starts and ends within the next `least` rows.
                following = min(row + least, stops[depth - 1], size - 1)
                while shared[u64(following)] > depth:
                    following -= 1
                break
            for place in range(max_len):
                chars[found, place] = chars[found - 1, place] if place < depth else EDGE
            chars[found, depth] = symbols[u64(starts[row] + depth - shared[row])]
            span_length[found], span_start[found], span_stop[found] = depth + 1, row, stop
            stops[depth], found = stop, found + 1
        row = following
    return found


@inlined
def add_neighbour(space: HistogramSpace, size: int, char: int, count: int) -> int:
    """Returns the histogram's new size. A total's low bit marks it as seen, since signed counts can sum to 0."""
    space.chars[u64(size)] = char
    is_new: bool = space.totals[u64(char)] == 0
    space.totals[u64(char)] = (space.totals[u64(char)] + 2 * count) | 1
    return size + is_new


@tight_kernel
def _left_neighbours(rows: Rows, start: int, stop: int, space: HistogramSpace) -> int:
    size = 0
    for row in range(start, stop):
        size = add_neighbour(space, size, rows.left[u64(row)], rows.counts[u64(row)])
    for i in range(size):
        space.counts[i] = space.totals[space.chars[i]] >> 1
        space.totals[space.chars[i]] = 0
    return size


@tight_kernel
def _right_neighbours(rows: Rows, start: int, stop: int, depth: int, space: HistogramSpace) -> int:
    """The rows are sorted, so those that end at `depth` come first, and then those of each next character."""
    size = total = 0
    for row in range(start, stop):  # List each neighbour's first row, and the total before it, without a branch.
        space.chars[u64(size)], space.counts[u64(size)] = row, total
        size += (rows.shared[u64(row)] <= depth) & (rows.length[u64(row)] > depth) | (row == start)
        total += rows.counts[u64(row)]
    space.counts[size] = total
    for i in range(size):
        first = space.chars[i]
        own = rows.starts[first] + depth - rows.shared[first]
        space.chars[i] = rows.symbols[own] if rows.length[first] > depth else EDGE
        space.counts[i] = space.counts[i + 1] - space.counts[i]
    return size


def histograms(rows: Rows, spans: Spans, number: int) -> Iterator[Histogram]:
    """The left and then the right neighbours of one span. The second overwrites the first."""
    space, start, stop = histogram_space(), spans.start[number], spans.stop[number]
    size = _left_neighbours(rows, start, stop, space)
    yield Histogram(space.chars[:size], space.counts[:size])
    size = _right_neighbours(rows, start, stop, int(spans.length[number]), space)
    yield Histogram(space.chars[:size], space.counts[:size])
