"""Reading a segment: the figures of one string, or the blocks of a key range."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import msgpack
import numpy as np

from taoci.counting.rows import LAST_KEY, Histogram
from taoci.runtime.arrays import I64
from taoci.store.compression import compress_array, decompress, decompress_array
from taoci.store.manifest import Segment
from taoci.store.row_blocks import Block
from taoci.store.sealed import SealedFile

_CHAR_BITS = 18
_LAST_KEY = LAST_KEY.encode()
_KEPT_DIRECTORIES = 1024  # about 80 KB each, over all segments

# Blocks already decompressed, with their `starts`, by file, record and place. Related strings often lie in one block.
Unpacked = dict[tuple[SealedFile, int, int], tuple[Block, I64]]


class Directory(NamedTuple):
    """Frame 0 of a shard. Its strings stay in UTF-8, which sorts in the same order and is quicker to load."""

    keys: list[bytes]  # of each block's first row; block i is frame i + 1
    counts: dict[bytes, int]  # in this shard, of each single character and each string that spans many rows
    summaries: dict[bytes, int]  # for strings that span more still, the first of their two histogram frames

    def places(self, low: bytes, high: bytes) -> range:
        """The frames of the blocks that may hold rows with low <= key < high."""
        return range(bisect_right(self.keys, low) or 1, bisect_left(self.keys, high) + 1)


def pack_histogram(histogram: Histogram) -> bytes:
    return compress_array(np.sort(histogram.counts << _CHAR_BITS | histogram.chars))


def _unpack_histogram(frame: bytes) -> Histogram:
    packed = decompress_array(frame, np.int64)
    return Histogram((packed & (1 << _CHAR_BITS) - 1).astype(np.uint32), packed >> _CHAR_BITS)


def _read_directory(shards: list[tuple[SealedFile, int]], shard: int) -> Directory:
    file, record = shards[shard]
    return Directory(*msgpack.unpackb(decompress(file.frame(record, 0)), raw=True))


class SegmentReader:
    def __init__(self, folder: Path, segment: Segment, share: float = 1) -> None:
        """Open all the segment's files. `share` is how much of the cache of directories it may use."""
        self.firsts = [key for section in segment.sections for key in section.firsts]
        self._lasts = [key for section in segment.sections for key in section.lasts]
        self._shards: list[tuple[SealedFile, int]] = []
        for section in segment.sections:
            file = SealedFile(folder, section.file)
            self._shards += ((file, record) for record in range(len(section.firsts)))
        self._directory = lru_cache(max(4, int(_KEPT_DIRECTORIES * share)))(partial(_read_directory, self._shards))

    def _shards_in(self, low: str, high: str) -> range:
        return range(bisect_left(self._lasts, low), bisect_left(self.firsts, high))

    def block_keys(self) -> Iterator[str]:
        for shard in range(len(self._shards)):
            yield from map(bytes.decode, self._directory(shard).keys)

    def blocks(self, low: str, high: str) -> Iterator[bytes]:
        """The blocks that may hold rows with low <= key < high."""
        for shard in self._shards_in(low, high):
            file, record = self._shards[shard]
            for place in self._directory(shard).places(low.encode(), high.encode()):
                yield file.frame(record, place)

    def _rows_of(self, string: str, shard: int, unpacked: Unpacked) -> Iterator[tuple[Block, I64, int, int]]:
        (file, record), directory, key = self._shards[shard], self._directory(shard), string.encode()
        for place in directory.places(key, key + _LAST_KEY):
            if not (opened := unpacked.get((file, record, place))):
                block = Block.of(file.frame(record, place))
                opened = unpacked[file, record, place] = block, block.starts()
            start, stop = opened[0].find(opened[1], string)
            if start < stop:
                yield *opened, start, stop

    def count(self, string: str, unpacked: Unpacked) -> int:
        count = 0
        for shard in self._shards_in(string, string + LAST_KEY):
            if (stored := self._directory(shard).counts.get(string.encode())) is not None:
                count += stored
            elif len(string) > 1:
                for block, _, start, stop in self._rows_of(string, shard, unpacked):
                    count += block.total(start, stop)
        return count

    def neighbours(self, string: str, unpacked: Unpacked) -> Iterator[tuple[Histogram, Histogram]]:
        """Left and right histograms that add up to the string's."""
        for shard in self._shards_in(string, string + LAST_KEY):
            if place := self._directory(shard).summaries.get(string.encode()):
                file, record = self._shards[shard]
                yield _unpack_histogram(file.frame(record, place)), _unpack_histogram(file.frame(record, place + 1))
            else:
                for block, starts, start, stop in self._rows_of(string, shard, unpacked):
                    yield block.neighbours(starts, start, stop, len(string))
