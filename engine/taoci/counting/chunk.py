"""A chunk of text in memory, with its positions dealt into shards that can be sorted one by one."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from taoci.runtime.arrays import I64, U16, U32, Array
from taoci.runtime.groups import in_groups
from taoci.runtime.kernels import kernel, prefetch
from taoci.runtime.work import Work
from taoci.text.blocks import AFTER, BEFORE
from taoci.text.characters import WORD_LIMIT, classes
from taoci.text.utf16 import read_point

_CODES = 1 << 16
_LEFT = -1  # as an offset from a position
_LARGE_BUCKET = 1 << 23


class AlphabetOverflowError(Exception):
    """The text has more distinct characters than 16 bits can number. One block never has."""


class Chunk(NamedTuple):
    codes: U16  # the text, as indexes into `alphabet`; 0 is an edge
    alphabet: U32  # code points, in order
    positions: U32  # of every word character, by its code
    bounds: I64  # code c has positions[bounds[c] : bounds[c + 1]]


class Shard(NamedTuple):
    """Positions whose rows make up one key range."""

    positions: U32
    bounds: I64  # of groups that are already in order
    depth: int  # characters that the rows of a group are known to share
    weight: int = 1  # how many equal rows each position stands for


def load_chunk(units: Sequence[int], read_block: Callable[[int], bytes], work: Work) -> Chunk:
    """Read blocks whose bodies have these sizes, and sort their positions by first character."""
    starts = np.concatenate(([0], np.cumsum(np.add(units, BEFORE + AFTER))))
    codes = np.empty(starts[-1], np.uint16)
    cuts = np.searchsorted(starts, np.linspace(0, starts[-1], work.jobs + 1)).tolist()
    stripes = [(first, last) for first, last in pairwise(cuts) if first < last]

    def tally(stripe: tuple[int, int]) -> tuple[Array, Array]:
        for some in in_groups(range(*stripe), units[slice(*stripe)], work.sizes.block_units):
            work.checkpoint()
            codes[starts[some[0]] : starts[some[-1] + 1]] = np.frombuffer(b"".join(map(read_block, some)), np.uint16)
        counts, seen = np.zeros(WORD_LIMIT, np.uint32), np.zeros(WORD_LIMIT, np.bool_)
        _tally(codes, starts[stripe[0] : stripe[1] + 1], counts, seen)
        return counts, seen | (counts > 0)

    counts, seen = zip(*work.map(tally, stripes), strict=True)
    letters = np.flatnonzero(np.any(seen, axis=0) & (classes()[:WORD_LIMIT] > 0))
    if len(letters) >= _CODES:
        raise AlphabetOverflowError
    alphabet = np.concatenate(([0], letters)).astype(np.uint32)
    code_of = np.zeros(WORD_LIMIT, np.uint16)
    code_of[alphabet] = np.arange(len(alphabet))
    shares = np.array([stripe[alphabet] for stripe in counts], np.int64)
    shares[:, 0] = 0
    bounds = np.concatenate(([0], np.cumsum(shares.sum(axis=0))))
    cursors = bounds[:-1] + np.cumsum(shares, axis=0) - shares
    # Edges are filed too, which saves a branch. Each thread overwrites one spare place, in a cache line of its own.
    cursors[:, 0] = bounds[-1] + 32 * np.arange(len(stripes))
    positions = np.empty(bounds[-1] + 32 * len(stripes), np.uint32)

    def deal(number: int) -> None:
        first, last = stripes[number]
        for start in range(first, last, 256):
            work.checkpoint()
            _deal(codes, starts[start : min(start + 256, last) + 1], code_of, cursors[number], positions)

    list(work.map(deal, range(len(stripes))))
    return Chunk(codes, alphabet, positions[: bounds[-1]], bounds)


@kernel
def _tally(units: Array, starts: Array, counts: Array, in_context: Array) -> None:
    for block in range(len(starts) - 1):
        at, stop = starts[block], starts[block + 1]
        first, last = at + BEFORE, stop - AFTER
        while at < stop:
            in_body = first <= at < last
            point, at = read_point(units, at, stop)
            if point < WORD_LIMIT:
                if in_body:
                    counts[np.uint64(point)] += 1
                else:
                    in_context[point] = True


@kernel
def _deal(text: Array, starts: Array, code_of: Array, cursors: Array, positions: Array) -> None:
    """Turn UTF-16 into codes in place, and file each position of a body under its code."""
    for block in range(len(starts) - 1):
        at, stop = starts[block], starts[block + 1]
        first, last = at + BEFORE, stop - AFTER
        out = at
        while at < stop:
            in_body = first <= at < last
            point, at = read_point(text, at, stop)
            code = code_of[np.uint64(point if point < WORD_LIMIT else 0)]
            text[np.uint64(out)] = code
            if in_body:
                cursor = cursors[code]
                positions[np.uint64(cursor)] = out
                prefetch(positions, cursor + 16)
                cursors[code] = cursor + (code != 0)
            out += 1


def runs_of(bounds: I64, limit: Callable[[int], int]) -> Iterator[tuple[int, int]]:
    """Cut groups into runs of at most `limit(positions left)` positions. A larger group is a run by itself."""
    first = 0
    while bounds[first] < bounds[-1]:
        first = int(bounds.searchsorted(bounds[first], "right")) - 1  # past empty groups
        reach = bounds[first] + limit(int(bounds[-1] - bounds[first]))
        last = max(first + 1, int(bounds.searchsorted(reach, "right")) - 1)
        yield first, last
        first = last


def shards(chunk: Chunk, first_code: int, last_code: int, max_len: int, work: Work) -> Iterator[Shard]:
    """The shards of a range of first characters, in order. It reorders that range's positions."""
    return _split(chunk, chunk.positions, chunk.bounds[first_code : last_code + 1], 0, max_len, work)


# Not a closure: one that calls itself is a reference cycle, and would keep the whole chunk alive.
def _split(chunk: Chunk, positions: U32, bounds: I64, offset: int, max_len: int, work: Work) -> Iterator[Shard]:
    """`bounds` groups the positions by the code at `offset`, and all before it are equal."""
    for first, last in runs_of(bounds, lambda _: work.sizes.shard_rows):
        part = positions[bounds[first] : bounds[last]]
        if len(part) <= work.sizes.shard_rows:
            yield Shard(part, bounds[first : last + 1] - bounds[first], max(offset, 0) + 1)
        elif offset == _LEFT:
            yield Shard(part[:1], np.arange(2), 0, len(part))
        else:
            ended = offset == max_len or not chunk.codes[part[0] + offset]
            following = _LEFT if ended else offset + 1
            yield from _split(chunk, part, _regroup(chunk, part, following, work), following, max_len, work)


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
        prefetch(codes, np.int64(positions[np.uint64(min(i + 96, last))]) + offset)
        found[i] = codes[np.uint64(positions[i] + offset)]
    for i in range(last + 1):
        spare[i] = positions[i]
        bounds[np.uint64(found[i] + 2)] += 1
    for code in range(1, len(bounds)):
        bounds[code] += bounds[code - 1]
    for i in range(last + 1):
        group = np.uint64(found[i] + 1)
        positions[np.uint64(bounds[group])] = spare[i]
        bounds[group] += 1
