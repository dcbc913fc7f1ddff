"""Sorting one shard's positions into distinct rows with their counts.

A row is held as 16-bit codes in two or four 64-bit lanes, with the left character last. numpy's vectorised
sort is several times quicker than any that a kernel can do, but takes one 64-bit key. So each round sorts
keys of (group, next few codes, row number), and leaves the rows that still tie as smaller groups.
"""

import numpy as np

from taoci.counting.chunk import Chunk, Shard
from taoci.counting.rows import Rows
from taoci.runtime.arrays import Array
from taoci.runtime.kernels import inlined, kernel, leading_zeros, prefetch

# The length of a tuple is a constant to the compiler, so loops over it are unrolled.
Lanes = tuple[int, ...]

_FEW = 4  # ties among so few rows are settled on the spot
u64 = np.uint64


def sort_shard(chunk: Chunk, shard: Shard, max_len: int) -> Rows:
    size = len(shard.positions)
    lanes = (0,) * (2 if max_len <= 6 else 4)
    rows, spare = np.empty((2, (size + 1) * len(lanes)), u64)
    _gather(chunk.codes, _in_fours(chunk.codes), shard.positions, rows, lanes)
    _shape_rows(rows, size, max_len, lanes)
    _sort_rows(rows, shard, (len(chunk.alphabet) - 1).bit_length(), spare, lanes)
    out = Rows.room_for(size, size * (max_len + 1))
    codes = spare.view(np.uint16)
    return out.first(_front_code(rows, size, chunk.alphabet, shard.weight, codes, _in_fours(codes), out, lanes))


def _sort_rows(rows: Array, shard: Shard, code_bits: int, spare: Array, lanes: Lanes) -> None:
    size, bounds = len(shard.positions), np.unique(shard.bounds)
    keys, places, row_bits = np.empty(size, u64), np.empty(size, np.int32), (size - 1).bit_length()
    groups = np.column_stack((bounds[:-1], bounds[1:], np.full(len(bounds) - 1, shard.depth)))
    while len(groups):
        key_bits = min(4 * code_bits, 63 - row_bits - (len(groups) - 1).bit_length())
        unsettled = keys[: _make_keys(rows, groups, code_bits, key_bits, row_bits, keys, places, lanes)]
        unsettled.sort()
        runs = spare[: _reorder(rows, places, unsettled, row_bits, spare, lanes)].view(np.int64)
        groups = np.empty((len(unsettled) // _FEW, 3), np.int64)
        groups = groups[: _settle_ties(rows, runs, groups, lanes)]


def _in_fours(codes: Array) -> Array:
    """A view whose item i is the four codes from i on, so that a kernel can move them in one step."""
    return np.ndarray(len(codes) - 3, u64, codes, strides=(2,))


@inlined
def _reversed(codes: np.uint64) -> np.uint64:
    """Memory has the first of four codes in the lowest bits, and a lane has it in the highest."""
    halves, even = codes << u64(32) | codes >> u64(32), u64(0x0000FFFF0000FFFF)
    return (halves & even) << u64(16) | halves >> u64(16) & even


@inlined
def _four_codes(rows: Array, row: int, depth: int, lanes: Lanes) -> np.uint64:
    """A row's codes from `depth` on. Past its end, some of its earlier codes come again."""
    last, shift = len(lanes) - 1, u64(16 * (depth & 3))
    high: np.uint64 = rows[u64(row * len(lanes) + last)]
    low = high
    for lane in range(last):  # Every lane is loaded, since a loop over fixed places can use vector instructions.
        codes = rows[u64(row * len(lanes) + lane)]
        high, low = codes if lane == depth >> 2 else high, codes if lane == (depth >> 2) + 1 else low
    return high << shift | low >> u64(1) >> (u64(63) - shift)


@inlined
def _edges(lane: np.uint64) -> np.uint64:
    """The top bit of each code that is 0."""
    low_bits = u64(0x7FFF7FFF7FFF7FFF)
    return ~((lane & low_bits) + low_bits | lane | low_bits)


@kernel
def _gather(codes: Array, fours: Array, positions: Array, rows: Array, lanes: Lanes) -> None:
    """Copy the text from just before each position. The loop does no more, so that many cache misses overlap."""
    last = len(positions) - 1
    for i in range(last + 1):
        ahead = np.int64(positions[u64(min(i + 64, last))])
        prefetch(codes, ahead - 1)
        prefetch(codes, ahead + 4 * len(lanes) - 2)
        for lane in range(len(lanes)):
            rows[u64(i * len(lanes) + lane)] = fours[u64(positions[i] - 1 + 4 * lane)]


@kernel
def _shape_rows(rows: Array, size: int, max_len: int, lanes: Lanes) -> None:
    """Cut each copy at its first edge or after max_len + 1 codes, and move the left character to the end."""
    width = len(lanes)
    for row in range(size):
        left, mask = rows[u64(row * width)] & u64(0xFFFF), ~u64(0)
        for lane in range(width):
            after = rows[u64(row * width + lane + 1)] if lane < width - 1 else u64(0)
            codes = rows[u64(row * width + lane)] >> u64(16) | after << u64(48)
            wanted = max_len + 1 - 4 * lane
            codes &= mask & (~u64(0) if wanted >= 4 else (u64(1) << u64(16 * max(wanted, 0))) - u64(1))
            edges = _edges(codes)
            mask = u64(0) if edges else mask
            codes = _reversed(codes & (edges ^ (edges - u64(1))))
            rows[u64(row * width + lane)] = codes | left if lane == width - 1 else codes


@kernel
def _make_keys(
    rows: Array, groups: Array, code_bits: int, key_bits: int, row_bits: int, keys: Array, places: Array, lanes: Lanes
) -> int:
    """Write the key and the number of each row of the groups. Returns how many rows that is."""
    made = 0
    for group in range(len(groups)):
        start, stop, depth = groups[group, 0], groups[group, 1], groups[group, 2]
        own_rows, own_keys, own_places = rows[start * len(lanes) :], keys[made:], places[made:]
        for i in range(stop - start):
            four, codes = _four_codes(own_rows, i, depth, lanes), u64(0)
            # Only the left character can differ after an edge, so it comes next. That spares short rows a round.
            left = own_rows[u64((i + 1) * len(lanes) - 1)] & u64(0xFFFF)
            four |= (_edges(four) >> u64(31)) * left
            for step in range(4):
                codes = codes << u64(code_bits) | four >> u64(48 - 16 * step) & u64(0xFFFF)
            key = u64(group) << u64(key_bits) | codes >> u64(4 * code_bits - key_bits)
            own_keys[i], own_places[i] = key << u64(row_bits) | u64(start + i), start + i
        made += stop - start
    return made


@kernel
def _reorder(rows: Array, places: Array, keys: Array, row_bits: int, spare: Array, lanes: Lanes) -> int:
    """Put the rows of the sorted keys in `places`. Then list in `spare` the first and last place of each tie."""
    width, row_mask = len(lanes), (u64(1) << u64(row_bits)) - u64(1)
    last = len(keys) - 1
    for i in range(len(keys)):
        prefetch(rows, np.int64(keys[u64(min(i + 24, last))] & row_mask) * width)
        for lane in range(width):
            spare[u64(i * width + lane)] = rows[(keys[i] & row_mask) * u64(width) + u64(lane)]
    found, was_equal = 0, False
    for i in range(len(keys)):  # It has no branch, which would often be mispredicted.
        for lane in range(width):
            rows[u64(places[i] * width + lane)] = spare[u64(i * width + lane)]
        is_equal = (keys[i] ^ keys[u64(min(i + 1, last))] <= row_mask) & (i < last)
        spare[u64(found)] = places[i]
        found, was_equal = found + (is_equal != was_equal), is_equal
    return found


@kernel
def _settle_ties(rows: Array, runs: Array, groups: Array, lanes: Lanes) -> int:
    """Sort the short runs, and make a group of each longer one whose rows differ. Returns the number of groups."""
    width, made = len(lanes), 0
    for run in range(0, len(runs), 2):
        first, last = runs[u64(run)], runs[u64(run + 1)]
        if last - first == 1:
            _order_pair(rows, first, lanes)
        elif last - first < _FEW:
            for step in (0, 1, 2, 0, 1, 0):  # a bubble sort of three or four rows
                _order_pair(rows, min(first + step, last - 1), lanes)
        else:
            depth = 4 * width
            for lane in range(width - 1, -1, -1):
                unlike = u64(0)
                for other in range(first + 1, last + 1):
                    unlike |= rows[u64(first * width + lane)] ^ rows[u64(other * width + lane)]
                depth = 4 * lane + (leading_zeros(unlike) >> 4) if unlike else depth
            groups[made, 0], groups[made, 1], groups[made, 2] = first, last + 1, depth
            made += depth < 4 * width
    return made


@inlined
def _order_pair(rows: Array, one: int, lanes: Lanes) -> None:
    """Swap a row with the next if it is greater, without a branch."""
    width = len(lanes)
    swap = False
    for lane in range(width - 1, -1, -1):
        a, b = rows[u64(one * width + lane)], rows[u64((one + 1) * width + lane)]
        swap = (a > b) | ((a == b) & swap)
    for lane in range(width):
        a, b = rows[u64(one * width + lane)], rows[u64((one + 1) * width + lane)]
        rows[u64(one * width + lane)] = b if swap else a
        rows[u64((one + 1) * width + lane)] = a if swap else b


@kernel
def _front_code(
    rows: Array, size: int, alphabet: Array, weight: int, codes: Array, fours: Array, out: Rows, lanes: Lanes
) -> int:
    """Fill `out`, and return its number of rows. `codes` is room to work in, and `fours` is a view of that."""
    shared, length, starts, symbols, left, counts = out
    width, distinct, used = len(lanes), 1, 0
    starts[0] = 0
    for row in range(1, size):  # First note where each distinct row starts, in `starts`.
        unlike = u64(0)
        for lane in range(width):
            unlike |= rows[u64(row * width + lane)] ^ rows[u64((row - 1) * width + lane)]
        starts[u64(distinct)] = row
        distinct += unlike != 0
    starts[distinct] = size
    for i in range(distinct):
        row, chars, common = starts[i], 0, 0
        for lane in range(width - 1, -1, -1):
            own = rows[u64(row * width + lane)]
            edges = _edges(own) | u64(lane == width - 1)  # The left character is not one of the row's own.
            chars += leading_zeros(edges) >> 4
            alike = leading_zeros(edges | own ^ rows[u64((row - (i > 0)) * width + lane)]) >> 4
            common = alike + (common & -(alike >> 2))
        common *= i > 0
        for lane in range(width):  # The next row overwrites what is not this one's own.
            fours[u64(used + 4 * lane)] = _reversed(_four_codes(rows, row, common + 4 * lane, lanes))
        shared[i], length[i], starts[i], counts[i] = common, chars, used, (starts[i + 1] - row) * weight
        left[i] = alphabet[rows[u64((row + 1) * width - 1)] & u64(0xFFFF)]
        used += chars - common
    starts[distinct] = used
    for at in range(used):
        symbols[at] = alphabet[codes[at]]
    return distinct
