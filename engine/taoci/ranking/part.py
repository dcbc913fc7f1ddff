"""Count one part of the text again, in memory: every frequent string, and where it occurs.

The index's counts will not do here. They cover all the parts together and every copy of a clause, and they lack long
strings and those with a dot, a space or a sign.
"""

from typing import Any, NamedTuple

import numpy as np

from taoci.counting import measures
from taoci.measuring.grams import Grams, is_candidate
from taoci.measuring.trie import children_size, link
from taoci.ranking.cleaning import Cleaned
from taoci.ranking.joiners import in_runs, may_close, may_open, term_characters
from taoci.runtime.arrays import F64, I32, I64, U8, U16, U32, Array, Bools
from taoci.runtime.kernels import prefetch, tight_kernel
from taoci.text.characters import HAN, LATIN, WORD, WORD_LIMIT, classes

_CODES = 1 << 16  # characters are renumbered in 16 bits, with 0 for one that no term can hold
_OPENS = 8  # beside WORD, HAN and LATIN in a code's flags: a term may start with it
_AHEAD = 12  # positions to prefetch
u64 = np.uint64


class Part(NamedTuple):
    """Row r of `grams` occurs at positions[first[r] : first[r] + occurrences[r]] of `text`."""

    grams: Grams
    text: U32
    positions: I32
    first: I32
    uses: I64  # each row's occurrences, with those in the repeated clauses that were dropped
    block_ends: I64


class _Rows(NamedTuple):
    code: U16  # of the last character
    length: U8
    flags: U8  # HAN of any character; the others of the first
    first: I32  # its range of positions starts here
    found: I64  # and has this length
    inside: I32  # occurrences that start or end inside a run of Latin letters
    spread: F64  # on each side, the sum of n log2(n) over the neighbours' counts, which gives the entropy
    edges: I64  # on each side, the occurrences with no word character there


def count_part(cleaned: Cleaned, min_count: int, longest: int) -> Part:
    text, copies, block_ends = cleaned
    usable = term_characters(text)
    codes, positions = np.empty(len(text), np.uint16), np.empty(np.count_nonzero(usable) + 1, np.int32)
    counts = np.zeros(WORD_LIMIT, np.int32)
    _gather(text, usable, counts, positions)
    present = np.flatnonzero(counts)
    alphabet = np.r_[0, np.sort(present[np.argsort(-counts[present], kind="stable")[: _CODES - 1]])].astype(np.uint32)
    code_of = np.zeros(WORD_LIMIT, np.uint16)
    code_of[alphabet] = np.arange(len(alphabet))
    _encode(text, usable, code_of, codes)
    flags = classes()[alphabet] | in_runs(alphabet) * np.uint8(LATIN) | may_open(alphabet) * np.uint8(_OPENS)
    positions = positions[:-1]
    rows = _frequent_rows(codes, flags, positions, min_count, longest)

    size, last = len(rows.length), alphabet[rows.code]
    candidate = is_candidate(rows.length, rows.flags & HAN > 0, rows.inside, rows.found)
    grams = Grams(
        int(counts[classes()[:WORD_LIMIT] > 0].sum()),
        last,
        rows.length,
        rows.found,
        measures.entropy(rows.found[:, None], rows.spread),
        rows.edges,
        candidate & (rows.flags & _OPENS > 0) & may_close(last),
        np.empty(size, np.int32),
        np.empty(size, np.int32),
        np.empty(size),
        np.zeros(children_size(size), np.int64),
    )
    link(grams)
    total = np.zeros(len(positions) + 1, np.int32)
    _running_total(copies, positions, total)
    uses = (total[rows.first + rows.found] - total[rows.first]).astype(np.int64)
    return Part(grams, text, positions, rows.first, uses, block_ends)


def _frequent_rows(codes: U16, flags: U8, positions: I32, min_count: int, longest: int) -> _Rows:
    stack = np.empty((len(flags) * longest + 1, 5), np.int32)
    spare, following = np.empty_like(positions), np.empty(len(positions), np.uint16)
    room, size = 2 * len(positions) // min_count + longest, -1
    while size < 0:
        kinds: list[Any] = [np.uint16, np.uint8, np.uint8, np.int32, np.int64, np.int32, "2f8", "2i8"]
        rows, tallies = _Rows(*(np.empty(room, kind) for kind in kinds)), np.zeros((5, len(flags) + 2), np.int32)
        small = measures.small_spreads()
        size = _split(codes, flags, positions, min_count, longest, small, tallies, stack, spare, following, rows)
        room *= 4
    return _Rows(*(column[:size] for column in rows))  # type: ignore[arg-type]


@tight_kernel
def _gather(text: U32, usable: Bools, counts: I32, positions: I32) -> None:
    found = 0
    for at in range(len(text)):
        counts[text[at] if usable[at] else 0] += usable[at]
        positions[u64(found)] = at
        found += usable[at]


@tight_kernel
def _encode(text: U32, usable: Bools, code_of: U16, codes: U16) -> None:
    for at in range(len(text)):
        codes[at] = code_of[text[at] if usable[at] else 0]


@tight_kernel
def _running_total(copies: I32, positions: I32, total: I32) -> None:
    for i in range(len(positions)):
        prefetch(copies, np.int64(positions[min(i + 4 * _AHEAD, len(positions) - 1)]))
        total[i + 1] = total[i] + copies[u64(positions[i])]


@tight_kernel
def _split(
    codes: U16,
    flags: U8,
    positions: I32,
    min_count: int,
    longest: int,
    small: Array,
    tallies: I32,
    stack: I32,
    spare: I32,
    following: U16,
    rows: _Rows,
) -> int:
    """Depth first: measure a string's neighbours, then sort its positions by the next character.

    The stack holds ranges of positions, each with its string's length, last code and flags. Returns the
    number of rows, or -1 if there is no room for them.
    """
    lefts, rights, left_codes, right_codes, cursors = tallies[0], tallies[1], tallies[2], tallies[3], tallies[4]
    stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3], stack[0, 4] = 0, len(positions), 0, 0, 0
    height, size = 1, 0
    while height:
        if size == len(rows.code):
            return -1
        height -= 1
        start, stop, length = np.int64(stack[height, 0]), np.int64(stack[height, 1]), np.int64(stack[height, 2])
        code, own = stack[height, 3], stack[height, 4]
        left_size = right_size = inside = 0
        for i in range(start, stop):
            prefetch(codes, np.int64(positions[u64(min(i + _AHEAD, len(positions) - 1))]))
            left, right = codes[u64(positions[u64(i)] - 1)], codes[u64(positions[u64(i)] + length)]
            following[u64(i - start)] = right
            left_codes[u64(left_size)], right_codes[u64(right_size)] = left, right
            left_size, right_size = left_size + (lefts[left] == 0), right_size + (rights[right] == 0)
            lefts[left], rights[right] = lefts[left] + 1, rights[right] + 1
        for i in range(start, stop if (own | flags[code]) & LATIN else start):
            inside += (own & flags[codes[positions[i] - 1]] | flags[code] & flags[following[i - start]]) & LATIN > 0

        for side in range(2):
            spread, edges = 0.0, stop - start
            for n in range(right_size if side else left_size):
                neighbour = u64(tallies[2 + side, u64(n)])
                count = tallies[side, neighbour] * (flags[neighbour] & WORD)
                spread += small[u64(count)] if count < len(small) else count * np.log2(count)
                edges -= count
            rows.spread[size, side], rows.edges[size, side] = spread, edges
        rows.code[size], rows.length[size], rows.flags[size] = code, length, own
        rows.first[size], rows.found[size], rows.inside[size] = start, stop - start, inside
        size += 1 if length else 0

        # From here `rights` holds each next character's place in `cursors`, where 0 serves all the rare ones.
        branches = at = 0
        for n in range(right_size):
            right = right_codes[n]
            count, rights[right] = rights[right], 0
            if count >= min_count and right and length < longest:
                branches += 1
                rights[right], cursors[branches] = branches, at
                stack[height, 0], stack[height, 1], stack[height, 2] = start + at, start + at + count, length + 1
                stack[height, 3], stack[height, 4] = right, own | flags[right] & HAN if length else flags[right]
                height, at = height + 1, at + count
        cursors[0] = at
        if branches and right_size > 1:
            for i in range(stop - start):
                branch = u64(rights[following[i]])
                spare[u64(cursors[branch])] = positions[u64(start + i)]
                cursors[branch] += 1
            for i in range(stop - start):
                positions[u64(start + i)] = spare[i]
        for n in range(right_size):
            rights[u64(right_codes[n])] = 0
        for n in range(left_size):
            lefts[u64(left_codes[n])] = 0
    return size
