"""Writing rows: each shard becomes one record of a sealed file."""

from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import msgpack
import numpy as np

from taoci.counting.rows import Rows, as_strings
from taoci.counting.spans import find_spans, histograms, running_total
from taoci.runtime.arrays import Array
from taoci.runtime.kernels import kernel
from taoci.runtime.sizes import Sizes
from taoci.store.compression import compress, compress_columns
from taoci.store.manifest import Section
from taoci.store.row_blocks import HEADER
from taoci.store.sealed import SealedWriter
from taoci.store.segments import pack_histogram

u64 = np.uint64


class PackedShard(NamedTuple):
    frames: list[bytes]  # the directory, the blocks, then two histograms for each summarised string
    first: str
    last: str


def write_section(folder: Path, shards: Iterable[Rows], max_len: int, sizes: Sizes) -> Section:
    firsts, lasts, rows = [], [], 0
    with SealedWriter(folder, "rows") as writer:
        for shard in shards:
            if len(shard.left):
                packed = pack_shard(shard, max_len, sizes)
                writer.append(packed.frames)
                firsts.append(packed.first)
                lasts.append(packed.last)
                rows += len(shard.left)
            del shard  # or it would take room while the next is made
        return Section(writer.seal(), tuple(firsts), tuple(lasts), rows)


def pack_shard(rows: Rows, max_len: int, sizes: Sizes) -> PackedShard:
    frames, (*keys, last) = _pack_blocks(rows, max_len, sizes.block_rows)
    spans = find_spans(rows, sizes.counted_rows, max_len)
    strings, total = as_strings(spans.chars), running_total(rows)
    counts = dict(zip(strings, (total[spans.stop] - total[spans.start]).tolist(), strict=True))
    summaries = {}
    for number in np.flatnonzero(spans.stop - spans.start >= sizes.summarised_rows).tolist():
        summaries[strings[number]] = len(frames) + 1
        frames += map(pack_histogram, histograms(rows, spans, number))
    return PackedShard([compress(msgpack.packb((keys, counts, summaries))), *frames], keys[0], last)


def _pack_blocks(rows: Rows, max_len: int, block_rows: int) -> tuple[list[bytes], list[str]]:
    """The blocks, and the key of each one's first row followed by that of the very last row."""
    size = len(rows.left)
    firsts = np.append(np.arange(0, size, block_rows), size - 1)
    keys = np.zeros((len(firsts), max_len + 2), np.uint32)
    _spell_keys(rows, firsts, keys)
    room = size + len(rows.symbols) + keys.size
    low, rest = np.empty(room, np.uint8), np.empty(2 * room + 10 * size, np.uint8)
    layout = np.empty((len(firsts) - 1, 4), np.int64)
    _lay_out(rows, block_rows, keys, np.empty(block_rows * (max_len + 2), np.uint32), low, rest, layout)

    frames = compress_columns([rest.data[start:end] for start, end in pairwise([0, *layout[:, 3].tolist()])])
    blocks, at = [], 0
    for (count, chars, has_top, _), frame in zip(layout.tolist(), frames, strict=True):
        blocks.append(b"".join((HEADER.pack(count, chars, has_top), low.data[at : at + chars], frame)))
        at += chars
    return blocks, as_strings(keys)


@kernel
def _spell_keys(rows: Rows, wanted: Array, keys: Array) -> None:
    """Write out in full the rows whose numbers, in order, are `wanted`."""
    for i in range(len(wanted)):
        row, missing = wanted[i], np.int64(rows.length[wanted[i]])
        keys[i, keys.shape[1] - 1] = rows.left[row]
        while missing and (i == 0 or row > wanted[i - 1]):
            shared = np.int64(rows.shared[u64(row)])
            for depth in range(shared, missing):
                keys[i, depth] = rows.symbols[rows.starts[row] + depth - shared]
            row, missing = row - 1, min(missing, shared)
        for depth in range(missing):
            keys[i, depth] = keys[i - 1, depth]


@kernel
def _lay_out(rows: Rows, block_rows: int, keys: Array, chars: Array, low: Array, rest: Array, layout: Array) -> None:
    shared, length, starts, symbols, left, counts = rows
    low_at = at = 0
    for block in range(len(layout)):
        first = block * block_rows
        size = min(block_rows, len(left) - first)
        large = False
        for i in range(size):
            row = u64(first + i)
            fits = (counts[row] > 0) & (counts[row] < 256)
            large |= not fits
            rest[u64(at + i)] = shared[row] << 4 | length[row]
            rest[u64(at + size + i)] = counts[row] * fits
            chars[i] = left[row]
        rest[at] = length[first]
        for depth in range(shared[first]):
            chars[size + depth] = keys[block, depth]
        used, own = size + shared[first], starts[first + size] - starts[first]
        for i in range(own):
            chars[u64(used + i)] = symbols[u64(starts[first] + i)]
        used, at = used + own, at + 2 * size
        top = 0
        for i in range(used):
            low[u64(low_at + i)] = chars[i] & 255
            rest[u64(at + i)] = chars[i] >> 8 & 255
            top |= chars[i] >> 16
        low_at, at = low_at + used, at + used
        for i in range(used if top else 0):
            rest[u64(at + i)] = chars[i] >> 16
        at += used if top else 0
        for i in range(first, first + size if large else first):
            if not 0 < counts[u64(i)] < 256:
                for byte in range(8):
                    rest[u64(at + byte)] = counts[u64(i)] >> 8 * byte & 255
                at += 8
        layout[block, 0], layout[block, 1], layout[block, 2], layout[block, 3] = size, used, top, at
