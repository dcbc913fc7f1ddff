"""Finding and measuring the frequent strings of one range of keys.

It goes one length at a time. Adding up a string's right neighbours shows which longer strings are frequent, and where
their rows are. The rows of different segments are never merged: a string simply has a stretch of rows in each.
"""

from typing import Any, NamedTuple

import numpy as np

from taoci.counting.measures import small_spreads
from taoci.counting.rows import EDGE, Histogram, Rows, Runs, as_points, as_strings
from taoci.counting.spans import HistogramSpace, add_neighbour, histogram_space, running_total
from taoci.measuring.substrings import slot_of
from taoci.runtime.arrays import I64, U8, U64, Array
from taoci.runtime.kernels import extend_hash, kernel
from taoci.store.ranges import KeyRange
from taoci.text.characters import LATIN, classes
from taoci.text.spelling import strings_of

_CHAR_BITS = 21
u64 = np.uint64


def record_type(max_len: int) -> np.dtype[Any]:
    """`inside` counts the occurrences that start or end inside a run of Latin letters or digits."""
    sides = [("spread", np.float64, 2), ("edges", np.int64, 2)]
    return np.dtype([("chars", np.uint32, max_len), ("count", np.int64), ("inside", np.int64), *sides])


class Partial(NamedTuple):
    """This range's share of a string that may have rows in the range before or after it too."""

    string: str
    row: int  # of the range's records
    sides: tuple[Histogram, Histogram]


class Sought(NamedTuple):
    """The strings to measure: single characters, those that occur `frequent` times, and `wanted` ones from `fewest`."""

    frequent: int
    wanted: U64
    fewest: int


class _Level(NamedTuple):
    """The strings of one length, in order, and the arrays that `_measure` fills in for them."""

    chars: Array
    first: I64  # string i has the stretches first[i] to first[i + 1]
    stretches: I64  # each is a start and a stop among the rows
    count: I64  # type: ignore[assignment]
    inside: I64
    spread: Array
    edges: I64


def measure_range(runs: Runs, keys: KeyRange, max_len: int, sought: Sought) -> tuple[Array, list[Partial]]:
    """A record for each string, in order, and the histograms of those that start one of the two keys."""
    rows, space, total = runs.rows, histogram_space(), running_total(runs.rows)
    ends = np.stack([as_points(key, max_len + 2) for key in keys])
    longer, pairs = np.empty((len(rows.left) + 1, 3), np.int64), np.empty((2 * len(rows.left) + 1, 3), np.int64)
    # The empty string comes first, and has all the rows.
    chars, first = np.zeros((1, max_len), np.uint32), np.array([0, len(runs.starts)])
    stretches = np.stack([runs.starts, runs.stops], axis=1)
    levels, histograms = [np.zeros(0, record_type(max_len))], {}
    for length in range(max_len + 1):
        records: Array = np.zeros(len(chars), levels[0].dtype)
        level = _Level(chars, first, stretches, *(records[name].copy() for name in _Level._fields[3:]))
        found, listed = _measure(
            rows, total, level, length, sought, ends, space, small_spreads(), classes(), longer, pairs
        )
        for name in records.dtype.names or ():
            records[name] = getattr(level, name)
        levels += [records] if length else []
        owners, neighbours, counts = pairs[:listed].T
        for number in dict.fromkeys((owners[:1] >> 1).tolist() + (owners[-1:] >> 1).tolist()):
            sides = owners == 2 * number, owners == 2 * number + 1
            left, right = (Histogram(neighbours[side].astype(np.uint32), counts[side]) for side in sides)
            histograms[as_strings(chars[number : number + 1])[0]] = left, right
        if not found:
            break
        order = longer[:found, 0].argsort()
        names, stretches = longer[order, 0], longer[order, 1:]
        first = np.flatnonzero(np.diff(names, prepend=-1, append=-1))
        chars = chars[names[first[:-1]] >> _CHAR_BITS]
        chars[:, length] = names[first[:-1]] & (1 << _CHAR_BITS) - 1
    records = np.concatenate(levels)
    records = records[strings_of(records["chars"]).argsort(kind="stable")]
    strings = strings_of(records["chars"])
    return records, [Partial(end, int(strings.searchsorted(end)), histograms[end]) for end in sorted(histograms)]


@kernel
def _measure(
    rows: Rows,
    total: I64,
    level: _Level,
    length: int,
    sought: Sought,
    ends: Array,
    space: HistogramSpace,
    small: Array,
    flags: U8,
    longer: I64,
    pairs: I64,
) -> tuple[int, int]:
    """Fill in `level`. Returns how many lines it wrote to each of the last two arrays.

    `longer` gets (string << _CHAR_BITS | next character, start, stop) for the stretches of the next level.
    `pairs` gets (2 * string + side, neighbour, count) for the strings with which one of the two `ends` starts.
    """
    shared, lengths, starts, symbols, left, counts = rows
    chars, first, stretches = level.chars, level.first, level.stretches
    found = listed = 0
    for string in range(len(chars)):
        key, at_low, at_high = u64(0), True, True
        for at in range(length):
            key = extend_hash(key, chars[string, at])
            at_low, at_high = at_low & (chars[string, at] == ends[0, at]), at_high & (chars[string, at] == ends[1, at])
        opens, closes = flags[chars[string, 0]] & LATIN, flags[chars[string, max(length - 1, 0)]] & LATIN
        for side in range(0 if length else 1, 2):
            size, branches = 0, found
            for stretch in range(first[string], first[string + 1]):
                start, stop = stretches[stretch, 0], stretches[stretch, 1]
                for row in range(start, start if side else stop):
                    size = add_neighbour(space, size, left[u64(row)], counts[u64(row)])
                # A branch is the rows that go on with one character. Only its first row holds that character.
                first_branch = branches
                for row in range(start, stop if side else start):
                    longer[u64(branches), 1] = row
                    branches += shared[u64(row)] <= length
                for branch in range(first_branch, branches):
                    row, end = longer[u64(branch), 1], longer[u64(branch + 1), 1] if branch + 1 < branches else stop
                    goes_on = lengths[u64(row)] > length
                    char = symbols[u64(starts[u64(row)] + length - shared[u64(row)] if goes_on else 0)] * goes_on
                    longer[u64(branch), 0], longer[u64(branch), 2] = char, end
                    size = add_neighbour(space, size, char, total[u64(end)] - total[u64(row)])
                    for each in range(row, end if opens | closes else row):
                        level.inside[string] += counts[each] * ((opens & flags[left[each]] | closes & flags[char]) > 0)

            for branch in range(found, branches if length < chars.shape[1] else found):
                char = longer[u64(branch), 0]
                count = space.totals[u64(char)] >> 1
                is_kept = count >= sought.frequent or not length
                is_kept |= (at_low and char == ends[0, length]) or (at_high and char == ends[1, length])
                if not is_kept and count >= sought.fewest:
                    is_kept = sought.wanted[slot_of(sought.wanted, extend_hash(key, char))] != 0
                if is_kept and char != EDGE:
                    longer[found, 0] = string << _CHAR_BITS | char
                    longer[found, 1], longer[found, 2] = longer[branch, 1], longer[branch, 2]
                    found += 1
            spread, occurrences = 0.0, 0
            for i in range(size):
                char = space.chars[i]
                count, space.totals[char] = space.totals[char] >> 1, 0
                occurrences += count
                if char == EDGE:
                    level.edges[string, side] = count
                else:
                    spread += small[u64(count)] if count < len(small) else count * np.log2(count)
                if length and (at_low or at_high):
                    pairs[listed, 0], pairs[listed, 1], pairs[listed, 2] = 2 * string + side, char, count
                    listed += 1
            level.spread[string, side], level.count[string] = spread, occurrences
    return found, listed
