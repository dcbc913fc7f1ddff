"""The sum of several segments, read one key range at a time so that ranges can run in parallel."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, islice, pairwise

import numpy as np

from taoci.counting.merging import merge_runs
from taoci.counting.rows import LAST_KEY, Rows, Runs
from taoci.runtime.arrays import Array
from taoci.runtime.work import Work
from taoci.store.row_unpacking import unpack_runs
from taoci.store.segments import SegmentReader

KeyRange = tuple[str, str]

_SAMPLES_PER_RANGE = 16
_KEPT_SHARDS = 16  # of each segment: their blocks' keys


class RangeReader:
    """Reads every block, or `only` those that may hold rows which start with some strings."""

    def __init__(self, segments: Sequence[SegmentReader], max_len: int, only: Iterable[str] | None = None) -> None:
        self._segments, self._max_len = segments, max_len
        bounds = _bounds([""] if only is None else only, max_len)
        self._blocks = lru_cache(_KEPT_SHARDS * len(segments))(partial(_blocks_within, bounds))

    def plan(self, work: Work) -> list[KeyRange]:
        """Ranges that cover every key, each with about a shard's worth of rows to read. They can end anywhere."""
        blocks = max(1, work.sizes.shard_rows // work.sizes.block_rows)
        step = max(1, blocks // _SAMPLES_PER_RANGE)

        def sample(segment: SegmentReader) -> list[bytes]:
            keys = (key for shard in range(len(segment.shards)) for key in self._blocks(segment, shard)[0])
            return list(islice(keys, 0, None, step))

        samples = sorted(chain.from_iterable(work.map(sample, self._segments)))
        cuts = map(bytes.decode, samples[blocks // step :: blocks // step])
        return list(pairwise(dict.fromkeys(["", *cuts, LAST_KEY])))

    def runs(self, keys: KeyRange) -> Runs:
        """The rows with low <= key < high, as a run for each segment."""
        low, high = map(str.encode, keys)

        def run(segment: SegmentReader) -> Iterator[bytes]:
            for shard in segment.shards_in(*keys):
                (file, record), (firsts, places) = segment.shards[shard], self._blocks(segment, shard)
                for place in places[max(bisect_right(firsts, low) - 1, 0) : bisect_left(firsts, high)]:
                    yield file.frame(record, place)

        return unpack_runs(
            [blocks for segment in self._segments if (blocks := list(run(segment)))], *keys, self._max_len
        )

    def merged(self, keys: KeyRange) -> Rows:
        return merge_runs(self.runs(keys), self._max_len)


def _bounds(strings: Iterable[str], max_len: int) -> Array:
    """In order and in UTF-8: where the keys that start with one of the strings begin, end, begin again, and so on."""
    bounds: list[str] = []
    for string in sorted(strings):
        if not bounds or string > bounds[-1]:
            bounds += string, string + LAST_KEY
    return np.array([bound.encode() for bound in bounds], f"S{4 * (max_len + 2)}")


def _blocks_within(bounds: Array, segment: SegmentReader, shard: int) -> tuple[list[bytes], list[int]]:
    """The first key and the frame of each of a shard's blocks that reaches within the bounds."""
    keys = segment.block_keys(shard)
    passed = bounds.searchsorted(np.array([*keys, segment.lasts[shard].encode()], bounds.dtype), "right")
    chosen = np.flatnonzero((passed[:-1] & 1) | np.diff(passed)).tolist()
    return [keys[block] for block in chosen], [block + 1 for block in chosen]
