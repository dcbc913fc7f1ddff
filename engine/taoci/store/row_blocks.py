"""Searching one block of rows for a query, without numba. `row_packing` writes blocks.

A block is HEADER, the low bytes of its characters as they are (they hardly compress), and one zstd frame.
That holds shared << 4 | length for each row, a byte of count for each row, the characters' middle bytes,
their top bytes if any is not 0, and an int64 for each count whose byte is 0. The characters are each
row's left one, then all the rows' own.
"""

import struct
from bisect import bisect_right

import numpy as np

from taoci.counting.rows import Histogram
from taoci.runtime.arrays import I64
from taoci.store.compression import decompress

HEADER = struct.Struct("<HH?")  # rows, characters, whether there are top bytes

# A row's head byte, as the characters that it shares with the row before, and as its length.
_SHARED, _LENGTH = np.divmod(np.arange(256), 16)
_TO_OWN = bytes(np.maximum(_LENGTH - _SHARED, 0).astype(np.uint8))  # for bytes.translate
# For each depth and head, the place of that character among the row's own, or far below 0 if it is none of them.
_OFFSETS = [np.where((depth >= _SHARED) & (depth < _LENGTH), depth - _SHARED, -(1 << 30)) for depth in range(16)]


class Block:
    """One block, decompressed. The columns stay where they lie, since a query reads little of each."""

    def __init__(self, data: bytes) -> None:
        self._rows, self._chars, self._has_top = rows, chars, _ = HEADER.unpack_from(data)
        self._low = data[HEADER.size : HEADER.size + chars]
        self._rest = decompress(data[HEADER.size + chars :])  # It starts with the heads.
        self._heads = np.frombuffer(self._rest, np.uint8, rows)
        self._shared = (self._heads >> 4).tobytes()
        # Where each row's own characters start in a plane, and where the last row's end.
        self._starts = np.frombuffer(b"\0" + self._rest[:rows].translate(_TO_OWN), np.uint8).astype(np.int64)
        self._starts[0] = rows
        self._places = np.add.accumulate(self._starts, out=self._starts).data

    def find(self, string: str) -> tuple[int, int]:
        """The range of the rows that start with the string."""
        low, rest, shared, places = self._low, self._rest, self._shared, self._places
        start, stop, middle = 0, self._rows, 2 * self._rows
        for depth, char in enumerate(map(ord, string)):
            at, end, first, second = places[start] - 1, places[stop], char & 255, char >> 8 & 255
            # Of the rows with this character at this depth, the first has it among its own characters.
            while (at := low.find(first, at + 1, end)) >= 0:
                if rest[middle + at] == second and (self._has_top and rest[middle + self._chars + at]) == char >> 16:
                    row = start if at < places[start + 1] else bisect_right(places, at, start, stop) - 1
                    if shared[row] + at - places[row] == depth:
                        break
            else:
                return 0, 0
            following = shared.find(depth, row + 1, stop)
            start, stop = row, stop if following < 0 else following
        return start, stop

    def counts(self, start: int, stop: int) -> I64:
        rows, rest = self._rows, self._rest
        small = rest[rows + start : rows + stop]
        counts = np.frombuffer(small, np.uint8).astype(np.int64)
        if 0 in small:
            large = 2 * rows + self._chars * (1 + self._has_top) + 8 * rest.count(0, rows, rows + start)
            counts[counts == 0] = np.frombuffer(rest, np.int64, small.count(0), large)
        return counts

    def total(self, start: int, stop: int) -> int:
        small = self._rest[self._rows + start : self._rows + stop]
        return int(self.counts(start, stop).sum()) if 0 in small else sum(small)

    def neighbours(self, start: int, stop: int, depth: int) -> tuple[Histogram, Histogram]:
        """The left and right neighbours of the string of `depth` characters that these rows start with."""
        size, first, end, rest = stop - start, self._places[start], self._places[stop], self._rest
        points = bytearray(4 * (size + end - first))  # the left characters, and then the rows' own
        points[::4] = self._low[start:stop] + self._low[first:end]
        for rank in range(1, 2 + self._has_top):
            at = 2 * self._rows + (rank - 1) * self._chars
            points[rank::4] = rest[at + start : at + stop] + rest[at + first : at + end]
        chars, counts = np.frombuffer(points, np.uint32), self.counts(start, stop)
        # A row that lacks the character at `depth` among its own shares it with the last row that has it.
        places = self._starts[start:stop] + _OFFSETS[depth].take(self._heads[start:stop])
        places = np.maximum.accumulate(places)
        right = chars.take(places + (size - first), mode="clip") * (places >= 0)
        return Histogram(chars[:size], counts), Histogram(right, counts)
