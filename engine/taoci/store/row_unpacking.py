"""Reading many blocks of rows at once, for a merge or a walk. `row_blocks` describes a block."""

from collections.abc import Sequence

import numpy as np

from taoci.counting.rows import Rows, Runs, as_points
from taoci.runtime.arrays import I64, U8, U32, Array
from taoci.runtime.kernels import kernel
from taoci.store.compression import decompress_columns
from taoci.store.row_blocks import HEADER

_HEADER = np.dtype([("rows", "<u2"), ("chars", "<u2"), ("has_top", "u1")])  # HEADER, for numpy
u64 = np.uint64


def unpack_runs(runs: Sequence[Sequence[bytes]], low: str, high: str, max_len: int) -> Runs:
    """The rows with low <= key < high. Only the first and the last block of each run may hold others."""
    blocks = [block for run in runs for block in run]
    data, ends = np.frombuffer(b"".join(blocks), np.uint8), np.cumsum([0, *map(len, blocks)])
    headers = data[ends[:-1, None] + np.arange(HEADER.size)].view(_HEADER)[:, 0]
    lows = ends[:-1] + HEADER.size
    frames = map(slice, (lows + headers["chars"]).tolist(), ends[1:].tolist())
    rest = decompress_columns(list(map(data.data.__getitem__, frames)))
    firsts = np.append(0, headers["rows"].cumsum(dtype=np.int64))  # each block's first row
    rows = Rows.room_for(firsts[-1], headers["chars"].sum(dtype=np.int64) - firsts[-1])
    _unpack(headers, data, lows, np.frombuffer(rest, np.uint8), rows)
    bounds, key = np.cumsum([0, *map(len, runs)]), np.zeros(max_len + 2, np.uint32)
    starts, stops = firsts[bounds[:-1]], firsts[bounds[1:]]
    # The stops come first, since finding a start rewrites a row.
    stops = _skip_below(rows, firsts[bounds[1:] - 1], stops, as_points(high, len(key)), key, False)
    return Runs(rows, _skip_below(rows, starts, stops, as_points(low, len(key)), key, True), stops)


@kernel
def _unpack(headers: Array, data: U8, lows: I64, rest: U8, rows: Rows) -> None:
    """`lows` says where in `data` each block's low bytes are. `rest` is the decompressed part of all the blocks."""
    shared, length, starts, symbols, left, counts = rows
    row = used = at = 0
    for block in range(len(headers)):
        header, low = headers[block], lows[block]
        size, chars, has_top = np.int64(header["rows"]), np.int64(header["chars"]), np.int64(header["has_top"])
        middle = at + 2 * size
        top, large = middle + chars, middle + chars * (1 + has_top)
        for i in range(size):
            head = rest[u64(at + i)]
            shared[u64(row + i)], length[u64(row + i)] = head >> 4, head & 15
        for i in range(size):
            left[u64(row + i)] = data[u64(low + i)] | rest[u64(middle + i)] << 8
        for i in range(chars - size):
            symbols[u64(used + i)] = data[u64(low + size + i)] | rest[u64(middle + size + i)] << 8
        for i in range(chars * has_top):
            if i < size:
                left[row + i] |= rest[top + i] << 16
            else:
                symbols[used + i - size] |= rest[top + i] << 16
        for i in range(size):
            starts[u64(row + i)] = used
            used += int(np.int64(length[u64(row + i)] - shared[u64(row + i)]))
            count = np.int64(rest[u64(at + size + i)])
            if not count:
                for byte in range(8):
                    count |= np.int64(rest[large + byte]) << 8 * byte
                large += 8
            counts[u64(row + i)] = count
        row, at = int(row + size), int(large)
    starts[row] = used


@kernel
def _skip_below(rows: Rows, places: I64, stops: I64, limit: U32, key: U32, spell_out: bool) -> I64:
    """Move each place, the first row of a block, on to the first row whose key is not below `limit`.

    With `spell_out`, that row is then written in full, over the characters of the skipped rows.
    """
    for run in range(len(places)):
        for row in range(places[run], stops[run]):
            shared, depth = np.int64(rows.shared[row]), 0
            for at in range(shared, len(key) - 1):
                key[at] = rows.symbols[rows.starts[row] + at - shared] if at < rows.length[row] else 0
            key[len(key) - 1] = rows.left[row]
            while depth < len(key) - 1 and key[depth] == limit[depth]:
                depth += 1
            if key[depth] >= limit[depth]:
                if spell_out:
                    rows.shared[row], rows.starts[row] = 0, rows.starts[row] - shared
                    for at in range(shared):
                        rows.symbols[rows.starts[row] + at] = key[at]
                break
            places[run] += 1
    return places
