"""A chunk of text in memory, with its positions dealt into shards that can be sorted one by one.

A position takes twice the room of a character. So a large chunk is dealt in several passes, each for a range of first
characters. That lets chunks be larger, and fewer segments make an index smaller and quicker to read.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np

from taoci.counting.rows import EDGE
from taoci.runtime.arrays import I64, U16, U32, Array
from taoci.runtime.groups import in_groups
from taoci.runtime.kernels import kernel, leading_zeros, prefetch
from taoci.runtime.work import Work
from taoci.text.blocks import AFTER, BEFORE
from taoci.text.characters import CODE_POINTS, classes
from taoci.text.utf16 import read_point

_CODES = 1 << 16
_LEFT = -1  # as an offset from a position
_LARGE_BUCKET = 1 << 23
u64 = np.uint64


class AlphabetOverflowError(Exception):
    """The text has more distinct characters than 16 bits can number. One block never has."""


class Chunk(NamedTuple):
    codes: U16  # the text, as indexes into `alphabet`; 0 is an edge
    alphabet: U32  # code points, in order
    stripes: Sequence[I64]  # for each thread, where the body of each of its blocks starts and stops in `codes`
    counts: I64  # [stripe, code]: how often the code stands in those bodies

    @property
    def bounds(self) -> I64:
        """In the order of their codes, code c has the word characters bounds[c] to bounds[c + 1]."""
        return np.concatenate(([0], self.counts.sum(axis=0).cumsum()))


class Shard(NamedTuple):
    """Positions whose rows make up one key range."""

    positions: U32
    bounds: I64  # of groups that are already in order
    depth: int  # characters that the rows of a group are known to share
    weight: int = 1  # how many equal rows each position stands for


def load_chunk(units: Sequence[int], read_block: Callable[[int], bytes], work: Work) -> Chunk:
    """Read blocks whose bodies have these sizes, and number their characters."""
    starts = np.concatenate(([0], np.cumsum(np.add(units, BEFORE + AFTER))))
    codes = np.empty(starts[-1] + 64, np.uint16)  # `_deal` reads past the end
    cuts = np.searchsorted(starts, np.linspace(0, starts[-1], work.jobs + 1)).tolist()
    stripes = [(first, last) for first, last in pairwise(cuts) if first < last]

    def load(stripe: tuple[int, int]) -> None:
        for some in in_groups(range(*stripe), units[slice(*stripe)], work.sizes.block_units):
            work.checkpoint()
            text = np.frombuffer(b"".join(map(read_block, some)), np.uint16)
            codes[starts[some[0]] : starts[some[-1] + 1]] = text
            _mark_seen(text, seen)

    seen = np.zeros(CODE_POINTS, np.bool_)
    list(work.map(load, stripes))
    alphabet = np.append(EDGE, np.flatnonzero(seen & (classes() > 0))).astype(np.uint32)
    if len(alphabet) > _CODES:
        raise AlphabetOverflowError
    code_of = np.zeros(CODE_POINTS, np.uint16)
    code_of[alphabet] = np.arange(len(alphabet))

    def encode(stripe: tuple[int, int]) -> tuple[I64, I64]:
        bodies, counts = np.empty((stripe[1] - stripe[0], 2), np.int64), np.zeros(len(alphabet), np.int64)
        _encode(codes, starts[stripe[0] : stripe[1] + 1], code_of, bodies, counts)
        return bodies, counts * (alphabet != EDGE)

    bodies, counts = zip(*work.map(encode, stripes), strict=True)
    return Chunk(codes, alphabet, bodies, np.array(counts))


@kernel
def _mark_seen(units: Array, seen: Array) -> None:
    at = 0
    while at < len(units):
        point, at = read_point(units, at, len(units))
        if not seen[u64(point)]:  # Threads share `seen`, and would slow each other by writing to it every time.
            seen[u64(point)] = True


@kernel
def _encode(text: Array, starts: Array, code_of: Array, bodies: Array, counts: Array) -> None:
    """Turn UTF-16 into codes in place, and count those of the bodies. A pair of units is one code, so bodies move."""
    for block in range(len(bodies)):
        at = out = starts[block]
        stop = starts[block + 1]
        for part, end in enumerate((at + BEFORE, stop - AFTER, stop)):  # the context before, the body, and that after
            while at < end:
                point, at = read_point(text, at, stop)
                text[u64(out)] = code = code_of[u64(point)]
                counts[code] += part == 1
                out += 1
            if part < 2:
                bodies[block, part] = out


def passes(chunk: Chunk, work: Work) -> Iterator[tuple[U32, I64]]:
    """For each range of codes: their positions, grouped by code, and the groups' bounds. Passes share one array."""
    bounds = chunk.bounds
    ranges = list(runs_of(bounds, work.pass_positions))
    size = max((int(bounds[last] - bounds[first]) for first, last in ranges), default=0)
    # One character can be the whole chunk.
    positions = (work.mapped_array if size > max(work.pass_positions, _LARGE_BUCKET) else np.empty)(size, np.uint32)

    def deal(bodies: I64, first_code: int, cursors: I64) -> None:
        for start in range(0, len(bodies), 512):
            work.checkpoint()
            _deal(chunk.codes, bodies[start : start + 512], first_code, cursors, positions)

    for first, last in ranges:
        counts, own_bounds = chunk.counts[:, first:last], bounds[first : last + 1] - bounds[first]
        cursors = own_bounds[:-1] + counts.cumsum(axis=0) - counts
        list(work.map(lambda task: deal(*task), zip(chunk.stripes, repeat(first), cursors)))
        yield positions, own_bounds


@kernel
def _deal(codes: Array, bodies: Array, first_code: int, cursors: Array, positions: Array) -> None:
    """Write each position at its code's cursor. `cursors[0]` is for `first_code`; codes without one are skipped."""
    for block in range(len(bodies)):
        for start in range(bodies[block, 0], bodies[block, 1], 64):
            wanted = u64(0)  # a bit for each of 64 positions, which vector instructions find
            for step in range(64):
                is_wanted = np.uint16(codes[u64(start + step)] - first_code) < np.uint16(len(cursors))
                wanted |= u64(is_wanted) << u64(step)
            wanted &= ~u64(0) >> u64(max(start + 64 - bodies[block, 1], 0))
            while wanted:
                at = start + 63 - leading_zeros(wanted ^ (wanted - u64(1)))
                place = u64(codes[u64(at)] - first_code)
                positions[u64(cursors[place])] = at
                prefetch(positions, cursors[place] + 16)
                cursors[place] += 1
                wanted &= wanted - u64(1)


def runs_of(bounds: I64, limit: int) -> Iterator[tuple[int, int]]:
    """Cut groups into runs of at most `limit` positions. A larger group is a run by itself."""
    first = 0
    while bounds[first] < bounds[-1]:
        first = int(bounds.searchsorted(bounds[first], "right")) - 1  # past empty groups
        last = max(first + 1, int(bounds.searchsorted(bounds[first] + limit, "right")) - 1)
        yield first, last
        first = last


def shards(chunk: Chunk, positions: U32, bounds: I64, max_len: int, work: Work, offset: int = 0) -> Iterator[Shard]:
    """In order, by reordering the positions. `bounds` groups those by the code at `offset`; all before it are equal."""
    for first, last in runs_of(bounds, work.sizes.shard_rows):
        part = positions[bounds[first] : bounds[last]]
        if len(part) <= work.sizes.shard_rows:
            yield Shard(part, bounds[first : last + 1] - bounds[first], max(offset, 0) + 1)
        elif offset == _LEFT:
            yield Shard(part[:1], np.arange(2), 0, len(part))
        else:
            ended = offset == max_len or not chunk.codes[part[0] + offset]
            following = _LEFT if ended else offset + 1
            yield from shards(chunk, part, _regroup(chunk, part, following, work), max_len, work, following)


def _regroup(chunk: Chunk, positions: U32, offset: int, work: Work) -> I64:
    """Sort positions by the code at `offset` from each, and return the bounds of the groups."""
    work.checkpoint()
    # One character can be the whole chunk, which leaves no room for a copy.
    allocate = work.mapped_array if len(positions) > _LARGE_BUCKET else np.empty
    bounds = np.zeros(len(chunk.alphabet) + 2, np.int64)
    found, spare = allocate(len(positions), np.uint16), allocate(len(positions), np.uint32)
    _counting_sort(chunk.codes, positions, offset, bounds, found, spare)
    return bounds[:-1]


@kernel
def _counting_sort(codes: Array, positions: Array, offset: int, bounds: Array, found: Array, spare: Array) -> None:
    last = len(positions) - 1
    for i in range(last + 1):  # This loop does no more, so that many cache misses overlap.
        prefetch(codes, np.int64(positions[u64(min(i + 96, last))]) + offset)
        found[i] = codes[u64(positions[i] + offset)]
    for i in range(last + 1):
        spare[i] = positions[i]
        bounds[u64(found[i] + 2)] += 1
    for code in range(1, len(bounds)):
        bounds[code] += bounds[code - 1]
    for i in range(last + 1):
        group = u64(found[i] + 1)
        positions[u64(bounds[group])] = spare[i]
        bounds[group] += 1
