"""Merging sorted runs of rows, by a tournament tree with offset-value codes.

A run's code packs where its row first differs from the last winner, and the character there. Most matches
are thus one comparison of integers, and the winner's code is its front coding.
"""

import numpy as np

from taoci.counting.rows import Rows, Runs
from taoci.runtime.arrays import Array
from taoci.runtime.kernels import inlined, kernel

_CHAR_BITS = 21
_EQUAL = 0
_EXHAUSTED = 1 << 30
u64 = np.uint64


def merge_runs(runs: Runs, max_len: int) -> Rows:
    """Equal rows are added up, and those that sum to 0 vanish."""
    (rows, starts, stops), width = runs, max_len + 2
    out = Rows.room_for(len(rows.left) + 1, (len(rows.left) + 1) * width)
    current = np.zeros((len(starts), width), np.uint32)
    codes, losers = np.zeros(len(starts), np.int64), np.full(len(starts), -1, np.int64)
    return out.first(_merge(rows, starts.copy(), stops, current, codes, losers, out))


@inlined
def _first_difference(current: Array, one: int, other: int, depth: int) -> int:
    while depth < current.shape[1] and current[u64(one), u64(depth)] == current[u64(other), u64(depth)]:
        depth += 1
    return depth


@kernel
def _merge(rows: Rows, nexts: Array, stops: Array, current: Array, codes: Array, losers: Array, out: Rows) -> int:
    """`current` holds each run's row at full width."""
    shared, length, starts, symbols, left, counts = rows
    out_shared, out_length, out_starts, out_symbols, out_left, out_counts = out
    runs, width = len(stops), current.shape[1]
    entered = size = used = run = last_depth = 0
    while runs:
        # Move `run` on to its next row.
        row, code = nexts[run], _EXHAUSTED
        if row < stops[run]:
            code = _EQUAL
            chars, base = np.int64(length[u64(row)]), starts[u64(row)] - shared[u64(row)]
            for depth in range(shared[u64(row)], width - 1):
                char = symbols[u64(base + min(depth, chars - 1))] * (depth < chars)
                differs = (code == _EQUAL) & (char != current[u64(run), u64(depth)])
                code = (width - depth) << _CHAR_BITS | char if differs else code
                current[u64(run), u64(depth)] = char
            current[u64(run), u64(width - 1)] = left[u64(row)]
            code = code if code else 1 << _CHAR_BITS | left[u64(row)]

        # Play it up the tree. A loser stays at its node, with a code relative to the row that beat it.
        node = (runs + run) >> 1
        while node and losers[u64(node)] >= 0:
            rival, rival_code = losers[u64(node)], codes[u64(node)]
            beaten, losing_code = rival_code < code, max(code, rival_code)
            if code == rival_code and _EQUAL < code < _EXHAUSTED:
                depth = _first_difference(current, run, rival, width + 1 - (code >> _CHAR_BITS))
                losing_code = _EQUAL
                if depth < width:
                    mine, theirs = current[u64(run), u64(depth)], current[u64(rival), u64(depth)]
                    beaten, losing_code = theirs < mine, (width - depth) << _CHAR_BITS | max(mine, theirs)
            losers[u64(node)], codes[u64(node)] = run if beaten else rival, losing_code
            run, code = rival if beaten else run, min(code, rival_code)
            node >>= 1
        if node:  # the tree is still filling
            losers[node], codes[node] = run, code
            entered += 1
            run = entered
            continue

        if code == _EXHAUSTED:
            break
        row = nexts[run]
        nexts[run] = row + 1
        if code == _EQUAL:
            out_counts[u64(size - 1)] += counts[u64(row)]
            continue
        differs_at = width - (code >> _CHAR_BITS) if size else 0
        if size and not out_counts[u64(size - 1)]:
            size -= 1
            used, differs_at = out_starts[size], min(differs_at, last_depth)
        last_depth, chars = differs_at, np.int64(length[u64(row)])
        common, at = min(differs_at, chars), u64(size)
        out_shared[at], out_length[at], out_starts[at] = common, chars, used
        out_left[at], out_counts[at] = left[u64(row)], counts[u64(row)]
        for depth in range(common, width - 1):
            out_symbols[u64(used + depth - common)] = current[u64(run), u64(depth)]
        used += int(chars - common)
        size += 1
    if size and not out_counts[size - 1]:
        return size - 1
    out_starts[size] = used
    return size
