"""Reading one string's count and neighbours from a segment."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache, partial
from io import BytesIO
from pathlib import Path
from typing import AnyStr, NamedTuple

import msgpack
import numpy as np

from taoci.counting.rows import LAST_KEY, Histogram
from taoci.store.compression import compress_array, decompress, decompress_array
from taoci.store.manifest import Segment
from taoci.store.row_blocks import Block
from taoci.store.sealed import SealedFile

_CHAR_BITS = 18
_LAST_KEY = LAST_KEY.encode()
_KEPT_DIRECTORIES = 1024  # about 80 KB each, over all segments
_KEPT_BLOCKS = 12  # of each segment, since a string and its halves often lie in one block


class Directory(NamedTuple):
    """Frame 0 of a shard. Its strings stay in UTF-8, which sorts in the same order and is quicker to load."""

    keys: list[bytes]  # of each block's first row; block i is frame i + 1
    counts: dict[bytes, int]  # in this shard, of each single character and each string that spans many rows
    summaries: dict[bytes, int]  # for strings that span more still, the first of their two histogram frames


def pack_histogram(histogram: Histogram) -> bytes:
    return compress_array(np.sort(histogram.counts << _CHAR_BITS | histogram.chars))


def _unpack_histogram(frame: bytes) -> Histogram:
    packed = decompress_array(frame, np.int64)
    return Histogram((packed & (1 << _CHAR_BITS) - 1).astype(np.uint32), packed >> _CHAR_BITS)


def _read_directory(shards: list[tuple[SealedFile, int]], shard: int) -> Directory:
    file, record = shards[shard]
    return Directory(*msgpack.unpackb(decompress(file.frame(record, 0)), raw=True))


def _read_block(shards: list[tuple[SealedFile, int]], shard: int, place: int) -> Block:
    file, record = shards[shard]
    return Block(file.frame(record, place))


def _first_from(keys: Sequence[AnyStr], low: AnyStr, at: int) -> int:
    """As `bisect_left`, for a place that is at `at` or just after it."""
    while at < len(keys) and keys[at] < low:
        at += 1
    return at


class SegmentReader:
    def __init__(self, folder: Path, segment: Segment, share: float = 1) -> None:
        """Open all the segment's files. `share` is how much of the cache of directories it may use."""
        self.firsts = [key for section in segment.sections for key in section.firsts]
        self.lasts = [key for section in segment.sections for key in section.lasts]
        self.shards: list[tuple[SealedFile, int]] = []
        for section in segment.sections:
            file = SealedFile(folder, section.file)
            self.shards += ((file, record) for record in range(len(section.firsts)))
        self._directory = lru_cache(max(4, int(_KEPT_DIRECTORIES * share)))(partial(_read_directory, self.shards))
        self._block = lru_cache(_KEPT_BLOCKS)(partial(_read_block, self.shards))

    def shards_in(self, low: str, high: str) -> range:
        first = bisect_left(self.lasts, low)
        return range(first, _first_from(self.firsts, high, first))

    def block_keys(self, shard: int) -> list[bytes]:
        """Quicker than reading the whole directory."""
        file, record = self.shards[shard]
        directory = msgpack.Unpacker(BytesIO(decompress(file.frame(record, 0))), raw=True)
        directory.read_array_header()
        keys: list[bytes] = directory.unpack()
        return keys

    def _blocks(self, shard: int, keys: list[bytes], string: bytes) -> list[Block]:
        """Those that may hold rows which start with the string."""
        after = bisect_right(keys, string)
        places = range(after or 1, _first_from(keys, string + _LAST_KEY, after) + 1)
        return [self._block(shard, place) for place in places]

    def count(self, string: str) -> int:
        count, encoded = 0, string.encode()
        for shard in self.shards_in(string, string + LAST_KEY):
            keys, counts, _ = self._directory(shard)
            if (stored := counts.get(encoded)) is not None:
                count += stored
            elif len(string) > 1:
                for block in self._blocks(shard, keys, encoded):
                    count += block.total(*block.find(string))
        return count

    def neighbours(self, string: str) -> list[tuple[Histogram, Histogram]]:
        """Left and right histograms that add up to the string's."""
        found, encoded = [], string.encode()
        for shard in self.shards_in(string, string + LAST_KEY):
            (file, record), (keys, _, summaries) = self.shards[shard], self._directory(shard)
            if place := summaries.get(encoded):
                found.append(
                    (_unpack_histogram(file.frame(record, place)), _unpack_histogram(file.frame(record, place + 1)))
                )
                continue
            for block in self._blocks(shard, keys, encoded):
                start, stop = block.find(string)
                if start < stop:
                    found.append(block.neighbours(start, stop, len(string)))
        return found
