"""Searching one block of rows for a query, without numba. `row_packing` writes blocks.

A block is HEADER, the low bytes of its characters as they are (they hardly compress), and one zstd frame.
That holds shared << 4 | length for each row, a byte of count for each row, the characters' middle bytes,
their top bytes if any is not 0, and an int64 for each count whose byte is 0. The characters are each
row's left one, then all the rows' own.
"""

import struct
from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from taoci.counting.rows import Histogram
from taoci.runtime.arrays import I64
from taoci.store.compression import decompress

HEADER = struct.Struct("<HH?")  # rows, characters, whether there are top bytes

# Tables for bytes.translate, from a row's head byte: to the number of its own characters,
_OWN = bytes(max((head & 15) - (head >> 4), 0) for head in range(256))
# for each depth, to the number of its characters beyond that,
_BEYOND = [bytes(max((head & 15) - depth, 0) for head in range(256)) for depth in range(16)]
# and to whether it shares no more than that with the row before it.
_MAY_DIFFER = [bytes(head >> 4 <= depth for head in range(256)) for depth in range(16)]


class Block(NamedTuple):
    """One block, decompressed."""

    heads: bytes
    small_counts: bytes
    large_counts: bytes
    planes: tuple[bytes, bytes, bytes]  # the characters' low, middle and top bytes; the last may be empty

    @classmethod
    def of(cls, data: bytes) -> "Block":
        rows, chars, has_top = HEADER.unpack_from(data)
        low, rest = data[HEADER.size : HEADER.size + chars], decompress(data[HEADER.size + chars :])
        top = 2 * rows + chars
        end = top + chars * has_top
        return cls(rest[:rows], rest[rows : 2 * rows], rest[end:], (low, rest[2 * rows : top], rest[top:end]))

    def starts(self) -> I64:
        """Where each row's own characters start in the planes, and where the last row's end."""
        starts = np.frombuffer(b"\0" + self.heads.translate(_OWN), np.uint8).astype(np.int64)
        starts[0] = len(self.heads)
        return np.add.accumulate(starts, out=starts)

    def find(self, starts: I64, string: str) -> tuple[int, int]:
        """The range of the rows that start with the string."""
        heads, (low, middle, top), places = self.heads, self.planes, starts.data
        start, stop = 0, len(heads)
        for depth in range(len(string)):
            char, at, end = ord(string[depth]), places[start] - 1, places[stop]
            first, second = char & 255, char >> 8 & 255
            # Of the rows with this character at this depth, the first has it among its own characters.
            while (at := low.find(first, at + 1, end)) >= 0:
                if middle[at] == second and (top[at] if top else 0) == char >> 16:
                    start = bisect_right(places, at) - 1
                    if (heads[start] >> 4) + at - places[start] == depth:
                        break
            else:
                return 0, 0
            following = heads[start + 1 : stop].translate(_MAY_DIFFER[depth]).find(1)
            stop = stop if following < 0 else start + 1 + following
        return start, stop

    def counts(self, start: int, stop: int) -> I64:
        small = self.small_counts
        counts = np.frombuffer(small[start:stop], np.uint8).astype(np.int64)
        if large := self.large_counts[8 * small.count(0, 0, start) : 8 * small.count(0, 0, stop)]:
            counts[counts == 0] = np.frombuffer(large, np.int64)
        return counts

    def total(self, start: int, stop: int) -> int:
        small = self.small_counts[start:stop]
        return int(self.counts(start, stop).sum()) if 0 in small else sum(small)

    def neighbours(self, starts: I64, start: int, stop: int, depth: int) -> tuple[Histogram, Histogram]:
        """The left and right neighbours of the string of `depth` characters that these rows start with."""
        heads, counts = self.heads[start:stop], self.counts(start, stop)
        first, end = starts.item(start), starts.item(stop)
        points = bytearray(4 * (len(heads) + end - first))  # the left characters, and then the rows' own
        for rank, plane in enumerate(filter(None, self.planes)):
            points[rank::4] = plane[start:stop] + plane[first:end]
        chars = np.frombuffer(points, np.uint32)
        branches = np.frombuffer(heads.translate(_MAY_DIFFER[depth]), np.bool_).nonzero()[0]
        # The character at `depth` lies this far before the end of its row. A row that is too short has an edge there.
        back = np.frombuffer(heads.translate(_BEYOND[depth]), np.uint8)[branches]
        right = chars.take(starts[start + 1 : stop + 1][branches] - back + (len(heads) - first), mode="clip")
        return Histogram(chars[: len(heads)], counts), Histogram(right * (back > 0), np.add.reduceat(counts, branches))
