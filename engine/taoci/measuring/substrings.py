"""A hash set of some words and all their substrings: the rare strings that a walk must measure too, for PMI."""

from collections.abc import Iterable

import numpy as np

from taoci.runtime.arrays import U32, U64, Bools, Strings
from taoci.runtime.hashing import hashes
from taoci.runtime.kernels import extend_hash, inlined, tight_kernel
from taoci.text.spelling import code_points

u64 = np.uint64


def wanted_set(words: Iterable[Strings]) -> U64:
    """A hash table of the hashes of every substring of these words."""
    table, used = np.zeros(1 << 10, np.uint64), 0
    for some in words:
        lengths = np.strings.str_len(some)
        while 3 * (used + int(lengths @ lengths)) > 2 * len(table):
            table, old = np.zeros(2 * len(table), np.uint64), table
            _add_keys(old, table)
        used += _add_substrings(code_points(some), table)
    return table


def are_wanted(table: U64, chars: U32) -> Bools:
    found = np.zeros(len(chars), np.bool_)
    _look_up(hashes(chars), table, found)
    return found


@inlined
def slot_of(table: U64, key: np.uint64) -> np.uint64:
    """Where the key is, or the empty slot where it belongs."""
    slot = key >> u64(30) & u64(len(table) - 1)
    while table[slot] and table[slot] != key:
        slot = slot + u64(1) & u64(len(table) - 1)
    return slot


@tight_kernel
def _add_keys(keys: U64, table: U64) -> None:
    for key in keys:
        if key:
            table[slot_of(table, key)] = key


@tight_kernel
def _add_substrings(chars: U32, table: U64) -> int:
    added = 0
    for word in range(len(chars)):
        for start in range(chars.shape[1]):
            key = u64(0)
            for at in range(start, chars.shape[1]):
                if not chars[word, at]:
                    break
                key = extend_hash(key, chars[word, at])
                slot = slot_of(table, key)
                added += not table[slot]
                table[slot] = key
    return added


@tight_kernel
def _look_up(keys: U64, table: U64, found: Bools) -> None:
    for at in range(len(keys)):
        found[at] = table[slot_of(table, keys[at])] != 0
