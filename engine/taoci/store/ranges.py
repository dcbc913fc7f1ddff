"""The sum of several segments, read one key range at a time so that ranges can run in parallel."""

from collections.abc import Sequence
from itertools import islice, pairwise

from taoci.counting.merging import merge_runs
from taoci.counting.rows import LAST_KEY, Rows, Runs
from taoci.runtime.sizes import Sizes
from taoci.store.row_unpacking import unpack_runs
from taoci.store.segments import SegmentReader

KeyRange = tuple[str, str]

_SAMPLES_PER_RANGE = 16


def plan_ranges(segments: Sequence[SegmentReader], sizes: Sizes) -> list[KeyRange]:
    """Ranges that cover every key, each with about a shard's worth of rows. They can end anywhere."""
    blocks = max(1, sizes.shard_rows // sizes.block_rows)
    step = max(1, blocks // _SAMPLES_PER_RANGE)
    samples = sorted(key for segment in segments for key in islice(segment.block_keys(), 0, None, step))
    cuts = samples[blocks // step :: blocks // step]
    return list(pairwise(dict.fromkeys(["", *cuts, LAST_KEY])))


def read_runs(segments: Sequence[SegmentReader], keys: KeyRange, max_len: int) -> Runs:
    return unpack_runs([run for segment in segments if (run := list(segment.blocks(*keys)))], *keys, max_len)


def read_range(segments: Sequence[SegmentReader], keys: KeyRange, max_len: int) -> Rows:
    return merge_runs(read_runs(segments, keys, max_len), max_len)
