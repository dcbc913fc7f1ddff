"""Finding and measuring the strings of one range of keys, depth first.

Adding up a string's right neighbours shows which longer strings are frequent, and where their rows are. The rows of
different segments are never merged: a string simply has a stretch of rows in each.
"""

from typing import Any, NamedTuple

import numpy as np

from taoci.counting.measures import small_spreads
from taoci.counting.rows import EDGE, Histogram, Rows, Runs, as_points
from taoci.counting.spans import HistogramSpace, add_neighbour, histogram_space
from taoci.measuring.grams import LEFT, RIGHT
from taoci.measuring.trie import child, prefetch_child
from taoci.runtime.arrays import I32, I64, U8, Array, Strings
from taoci.runtime.kernels import inlined, tight_kernel
from taoci.store.ranges import KeyRange
from taoci.text.characters import LATIN, classes
from taoci.text.spelling import strings_of

MEASURE, DESCEND = 1, 2  # the marks of a wanted string: it is to be measured, or a longer one that starts with it is
_NONE = -1
_AHEAD = 8
_LOW, _HIGH = 1, 2  # flags for a string with which the range's low key, or its high key, starts
# A string that waits on the stack. Its stretches start with `first`, and those from `free` on are not in use.
_VISIT = np.dtype([(name, np.int64) for name in ("length", "char", "first", "free", "row", "marks", "at_ends")])
u64 = np.uint64


def record_type(max_len: int) -> np.dtype[Any]:
    """`inside` counts the occurrences that start or end inside a run of Latin letters or digits.

    `row` is the string's row among the wanted strings, or -1.
    """
    numbers = [(name, np.int64) for name in ("count", "inside", "row")]
    return np.dtype([*numbers, ("spread", np.float64, 2), ("edges", np.int64, 2), ("chars", np.uint32, max_len)])


def spelled(records: Array) -> Strings:
    return strings_of(records["chars"])


class Partial(NamedTuple):
    """This range's share of a string that may have rows in the range before or after it too."""

    record: Array  # an array of one
    sides: tuple[Histogram, Histogram]


class Sought(NamedTuple):
    """The strings to measure: any that occurs `frequent` times, and a marked one that occurs `fewest` times."""

    frequent: int  # or 0, for the marked strings only
    fewest: int
    children: I64  # a trie of the wanted strings
    marks: U8  # for each of its rows


class _Stretches(NamedTuple):
    """Stretch i is the rows from start[i] to start[i + 1]. They all begin with one string."""

    start: I32
    before: I64  # a running total of the counts, so that the difference gives the stretch's count
    following: I32  # the same string's next stretch, or _NONE


def measure_range(runs: Runs, keys: KeyRange, max_len: int, sought: Sought) -> tuple[Array, list[Partial]]:
    """A record for each string, in order. Those with which one of the two keys starts are given apart."""
    rows, most = runs.rows, len(runs.rows.symbols) + 1  # Each distinct string ends in a character of some row.
    # A stretch begins with one of those characters, or with an edge. Each split adds one entry that only ends another.
    room = 3 * len(runs.starts) + 2 * most + len(rows.left)
    stretches = _Stretches(np.empty(room, np.int32), np.empty(room, np.int64), np.empty(room, np.int32))
    # The empty string has a stretch in each run.
    first = 2 * len(runs.starts)
    stretches.start[:first:2], stretches.start[1:first:2] = runs.starts, runs.stops
    stretches.following[:first:2] = np.maximum(np.arange(-2, first - 2, 2), _NONE)
    stack = np.empty(most, _VISIT)
    stack[0] = 0, EDGE, max(first - 2, _NONE), first, _NONE, DESCEND, _LOW | _HIGH

    ends, path = np.stack([as_points(key, max_len + 2) for key in keys]), np.zeros(max_len + 1, np.uint32)
    records, pairs = np.empty(most, record_type(max_len)), np.empty((2 * max_len * len(rows.left), 3), np.int64)
    tables = histogram_space(), small_spreads(), classes()
    size, listed = _measure(rows, sought, ends, tables, stretches, stack, path, records, pairs)

    records, (owners, neighbours, counts) = records[:size], pairs[:listed].T

    def histogram(owner: int) -> Histogram:
        some = slice(*owners.searchsorted([owner, owner + 1]))
        return Histogram(neighbours[some].astype(np.uint32), counts[some].copy())

    # Each of those records has two owners in a row, one for each side.
    at_ends = (owners[np.flatnonzero(np.diff(owners, prepend=-1))][::2] >> 1).tolist()
    partials = [Partial(records[[at]], (histogram(2 * at), histogram(2 * at + 1))) for at in at_ends]
    order = spelled(records).argsort(kind="stable")
    return records.take(order[np.isin(order, at_ends, invert=True)]), partials


@inlined
def _add_right_neighbours(
    rows: Rows, stretch: int, length: int, stretches: _Stretches, free: int, space: HistogramSpace
) -> tuple[int, int]:
    """Split a string's stretches by the next character, into new ones from `free` on, and add up each character's.

    `space.counts` gets each character's first stretch. Returns the histogram's size, and the next free stretch.
    """
    shared, lengths, starts, symbols, _, counts = rows
    start, before, following = stretches
    size = 0
    while stretch != _NONE:
        first, stop, total = free, start[stretch + 1], 0
        for row in range(start[stretch], stop):
            start[u64(free)], before[u64(free)] = row, total
            total += counts[u64(row)]
            free += shared[u64(row)] <= length
        start[free], before[free] = stop, total
        for branch in range(first, free):
            row = start[u64(branch)]  # Only a branch's first row holds its character.
            goes_on = lengths[u64(row)] > length
            char = symbols[u64(starts[u64(row)] + length - shared[u64(row)] if goes_on else 0)] * goes_on
            following[u64(branch)] = space.counts[u64(char)] | -np.int64(space.totals[u64(char)] == 0)
            space.counts[u64(char)] = branch
            size = add_neighbour(space, size, char, before[u64(branch + 1)] - before[u64(branch)])
        stretch, free = following[stretch], free + 1
    return size, free


@inlined
def _count_inside(
    rows: Rows, stretches: _Stretches, space: HistogramSpace, size: int, opens: int, closes: int, flags: U8
) -> int:
    """For after `_add_right_neighbours`. `opens` and `closes` are the LATIN flags of the string's two ends."""
    inside = 0
    for i in range(size if opens | closes else 0):
        char = space.chars[i]
        stretch = space.counts[char]
        while stretch != _NONE:
            for row in range(stretches.start[stretch], stretches.start[stretch + 1]):
                inside += rows.counts[row] * ((opens & flags[rows.left[row]] | closes & flags[char]) > 0)
            stretch = stretches.following[stretch]
    return inside


@inlined
def _add_left_neighbours(rows: Rows, stretch: int, stretches: _Stretches, space: HistogramSpace) -> int:
    size = 0
    while stretch != _NONE:
        for row in range(stretches.start[stretch], stretches.start[stretch + 1]):
            size = add_neighbour(space, size, rows.left[u64(row)], rows.counts[u64(row)])
        stretch = stretches.following[stretch]
    return size


@inlined
def _push_longer(
    stack: Array, height: int, free: int, space: HistogramSpace, size: int, sought: Sought, ends: Array
) -> int:
    """Replace the string at `height` by those that are one character longer and sought. Returns the new height."""
    own = stack[height]
    length, row, marks, at_ends = own["length"], own["row"], own["marks"], own["at_ends"]
    for i in range(size - 1, -1, -1):  # The last comes off the stack first, so the records are nearly in order.
        char = space.chars[i]
        count = space.totals[u64(char)] >> 1
        at_its_ends = at_ends & ((char == ends[0, length]) * _LOW | (char == ends[1, length]) * _HIGH)
        # If it starts one of the ends, only a part of its count lies in this range.
        is_frequent = sought.frequent and (count >= sought.frequent or at_its_ends)
        its_row = _NONE
        if marks & DESCEND and (is_frequent or count >= sought.fewest):
            prefetch_child(sought.children, row, space.chars[u64(max(i - _AHEAD, 0))])
            its_row = child(sought.children, row, char)
        its_marks = (sought.marks[its_row] if its_row != _NONE else 0) | (MEASURE if is_frequent else 0)
        if its_marks and char != EDGE:
            its = stack[height]
            its["length"], its["char"], its["first"], its["free"] = length + 1, char, space.counts[char], free
            its["row"], its["marks"], its["at_ends"] = its_row, its_marks, at_its_ends
            height += 1
    return height


@inlined
def _list_histogram(space: HistogramSpace, size: int, owner: int, pairs: I64, listed: int) -> int:
    for i in range(size):
        char = space.chars[i]
        pairs[listed + i, 0], pairs[listed + i, 1], pairs[listed + i, 2] = owner, char, space.totals[char] >> 1
    return listed + size


@inlined
def _sum_up(space: HistogramSpace, size: int, small: Array, record: Any, side: int) -> None:
    """Note one side's figures, and clear the histogram."""
    spread, occurrences, edges, space.totals[EDGE] = 0.0, 0, space.totals[EDGE] >> 1, 0
    for i in range(size):
        char = u64(space.chars[i])
        count, space.totals[char] = space.totals[char] >> 1, 0
        occurrences += count
        spread += small[u64(count)] if u64(count) < len(small) else count * np.log2(count)
    record["spread"][side], record["edges"][side], record["count"] = spread, edges, occurrences + edges


@tight_kernel
def _measure(
    rows: Rows,
    sought: Sought,
    ends: Array,
    tables: tuple[HistogramSpace, Array, U8],
    stretches: _Stretches,
    stack: Array,
    path: Array,
    records: Array,
    pairs: I64,
) -> tuple[int, int]:
    """Returns the number of `records` and of `pairs` that it wrote.

    `path[n]` is the n-th character of the string being visited. `pairs` gets (2 * record + side, neighbour, count)
    for the strings with which one of the two `ends` starts.
    """
    space, small, flags = tables
    height, found, listed, max_len = 1, 0, 0, len(path) - 1
    while height:
        height -= 1
        visit, record = stack[height], records[found]
        length, is_measured = visit["length"], visit["marks"] & MEASURE
        path[length], record["row"], is_partial = visit["char"], visit["row"], is_measured & (visit["at_ends"] > 0)
        if is_measured:
            for at in range(max_len):
                record["chars"][at] = path[at + 1] * (at < length)
            size = _add_left_neighbours(rows, visit["first"], stretches, space)
            listed = _list_histogram(space, size * is_partial, 2 * found + LEFT, pairs, listed)
            _sum_up(space, size, small, record, LEFT)
        size, free = _add_right_neighbours(rows, visit["first"], length, stretches, visit["free"], space)
        opens, closes = flags[path[1]] & LATIN, flags[path[length]] & LATIN
        record["inside"] = _count_inside(rows, stretches, space, size * is_measured, opens, closes, flags)
        height = _push_longer(stack, height, free, space, size * (length < max_len), sought, ends)
        listed = _list_histogram(space, size * is_partial, 2 * found + RIGHT, pairs, listed)
        _sum_up(space, size, small, record, RIGHT)
        found += is_measured
    return found, listed
