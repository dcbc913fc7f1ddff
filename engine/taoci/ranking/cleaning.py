"""A part's text as the ranking reads it: without markup, and with only a few copies of a repeated clause."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from taoci.runtime.arrays import I32, I64, U8, U32, U64
from taoci.runtime.hashing import MULTIPLIER
from taoci.runtime.kernels import inlined, prefetch, tight_kernel
from taoci.text.roles import Role, roles

MARGIN = 4  # line ends are added at both ends of the text, so that kernels can read past a string without a bounds test

_SHORT_CLAUSE = 8  # a clause this short counts as a repeat only if the clauses beside it are the same too
_SHORT_LINE = 12  # a line this short may be a catchphrase, so its second copy is kept too
_FORMULA = 30  # a repeated clause up to this length is kept at its 4th, 8th, 16th… copy, so that a form's terms count
_LONG_CLAUSE = 200  # a clause this long ends at the next character that is no word character
_AHEAD = 16  # clauses to prefetch
_LINE_END, _PLAIN = ord("\n"), int(Role.PLAIN)
_ENDINGS = 1 << Role.LINE_END | 1 << Role.STOP | 1 << Role.COMMA
u64 = np.uint64

_MARKUP = {
    "<": re.compile(r"<[/!]?[A-Za-z][A-Za-z\d:-]*(?:[ /][^<>\n]{0,300})?>"),  # an HTML tag
    "@": re.compile(r"@[\w-]{1,30}(?=[:：\s])"),  # a mention
    "[": re.compile(r"\[\w{1,6}\](?!\()"),  # an emoticon, unless it is a Markdown link
    "/": re.compile(r"://(?:[/=]\w+|[!-;=?-Z_a-z~])+"),  # an address
}


class Cleaned(NamedTuple):
    text: U32
    copies: I32  # how many characters of the stored text each one stands for
    block_ends: I64  # where each block's text ends


def clean(blocks: Sequence[str]) -> Cleaned:
    margin = "\n" * MARGIN
    blocks = [_without_markup(block) + "\n" * (not block.endswith("\n")) for block in blocks]
    raw = np.frombuffer("".join((margin, *blocks)).encode("utf-32-le", "surrogatepass"), np.uint32)
    ends, keys = np.empty(len(raw) + 1, np.int32), np.empty(len(raw) + 1, np.uint64)
    clauses = _cut_clauses(raw, roles(), ends, keys)
    ends = ends[:clauses]
    copies, table = np.zeros(clauses, np.int32), np.zeros((2 << clauses.bit_length(), 2), np.int32)
    _count_copies(raw, ends, keys, np.zeros(clauses, np.uint64), table, copies)
    copies[:MARGIN] = 1
    sizes = np.diff(ends, prepend=0)
    kept = sizes * (copies > 0)
    text = np.full(kept.sum() + MARGIN, _LINE_END, np.uint32)
    _copy_clauses(raw, ends, copies, text)
    block_ends = np.cumsum(kept)[np.searchsorted(ends, MARGIN + np.cumsum([len(block) for block in blocks]))]
    return Cleaned(text, np.repeat(copies, kept), block_ends)


def _without_markup(block: str) -> str:
    """A tag becomes a semicolon. As a line end, it would leave a link's caption alone on a line, like a catchphrase."""
    for sign, pattern in _MARKUP.items():
        block = pattern.sub("；" if sign == "<" else "\n", block) if sign in block else block
    return block


@tight_kernel
def _cut_clauses(text: U32, role: U8, ends: I32, keys: U64) -> int:
    """Fill in each clause's end and hash, and return the number of clauses."""
    found = start = 0
    key = u64(0)
    for i in range(len(text)):
        key = (key << u64(7) | key >> u64(57)) + u64(text[i]) * MULTIPLIER
        its = role[text[i]]
        ended = (_ENDINGS >> its & 1) | ((i - start >= _LONG_CLAUSE) & (its < _PLAIN))
        ends[u64(found)], keys[u64(found)] = i + 1, key
        found += ended
        start, key = i + 1 if ended else start, u64(0) if ended else key
    return found


@inlined
def _home(table: I32, key: np.uint64) -> np.uint64:
    return (key ^ key >> u64(31)) * MULTIPLIER >> u64(32) & u64(len(table) - 1)


@tight_kernel
def _count_copies(text: U32, ends: I32, keys: U64, settings: U64, table: I32, copies: I32) -> None:
    """Fill in how many copies each kept clause stands for, and leave 0 for a dropped one.

    `table` is a hash table of distinct clauses: 1 + the number of the last copy that was kept, and the copies seen.
    """
    for clause in range(1, len(ends)):
        start, stop = ends[clause - 1], ends[clause]
        before = u64(1) if text[start - 1] == _LINE_END else keys[clause - 1]
        after = u64(1) if text[stop - 1] == _LINE_END else keys[clause + 1]
        settings[clause] = keys[clause] + (u64(3) * before + u64(5) * after) * u64(stop - start <= _SHORT_CLAUSE)
    for clause in range(1, len(ends)):
        prefetch(table, 2 * np.int64(_home(table, settings[min(clause + _AHEAD, len(ends) - 1)])))
        start, stop, key = ends[clause - 1], ends[clause], settings[clause]
        slot = _home(table, key)
        while table[slot, 0] and settings[table[slot, 0] - 1] != key:
            slot = slot + u64(1) & u64(len(table) - 1)
        seen = table[slot, 1]
        doubled = not seen & seen + 1  # this copy's number is a power of two
        longest = _FORMULA if seen > 1 else _SHORT_LINE * (text[start - 1] == text[stop - 1] == _LINE_END)
        if not seen or (doubled and stop - start <= longest):
            table[slot, 0] = clause + 1
        table[slot, 1] = seen + 1
        copies[table[slot, 0] - 1] += 1


@tight_kernel
def _copy_clauses(source: U32, ends: I32, copies: I32, target: U32) -> None:
    at = start = 0
    for clause in range(len(ends)):
        if copies[clause]:
            for i in range(start, ends[clause]):
                target[u64(at)] = source[u64(i)]
                at += 1
        elif source[ends[clause] - 1] == _LINE_END:
            target[at - 1] = _LINE_END  # the dropped clause ended a line, so the last kept one does now
        start = ends[clause]
