"""Linking the strings of a `Grams` table into a trie, which gives their PMI and finds a string's row."""

from collections.abc import Callable

import numpy as np

from taoci.counting import measures
from taoci.measuring.grams import Grams
from taoci.runtime.arrays import I64, Array, Strings
from taoci.runtime.kernels import inlined, prefetch, tight_kernel
from taoci.runtime.slices import slices
from taoci.text.choices import LONGEST_TERM
from taoci.text.spelling import code_points

_STEP = 1 << 18
_AHEAD = 24
u64 = np.uint64


def children_size(strings: int) -> int:
    """The hash table is (key, row) pairs, a power of two of them and at most two thirds used."""
    return 2 << (strings * 3 // 2).bit_length()


@inlined
def _home(children: Array, key: int) -> np.uint64:
    return (u64(key) * u64(0x9E3779B97F4A7C15) >> u64(28)) & u64(len(children) - 2)


@inlined
def _slot(children: Array, key: int) -> np.uint64:
    """Where the key is, or the empty slot where it belongs."""
    slot = _home(children, key)
    while children[slot] != key and children[slot]:
        slot = (slot + u64(2)) & u64(len(children) - 2)
    return slot


@inlined
def _key(row: int, char: int) -> int:
    return (row + 2) << 21 | char


@inlined
def child(children: Array, row: int, char: int) -> int:
    """In a kernel: the row of a string extended by a character, or -1. Row -1 is the empty string."""
    found: int = children[_slot(children, _key(row, char)) + u64(1)]
    return found - 1


def link(grams: Grams, checkpoint: Callable[[], None] = lambda: None) -> None:
    """Fill in `children`, `prefix`, `suffix` and `pmi`. Each step needs all of the one before."""
    parts, path = slices(len(grams.length), _STEP), np.full(LONGEST_TERM + 1, -1, np.int64)
    for rows in parts:
        checkpoint()
        _link_prefixes(grams.last, grams.length, grams.prefix, grams.children, path, rows.start, rows.stop)
    for rows in parts:
        checkpoint()
        _link_suffixes(grams.last, grams.prefix, grams.suffix, grams.children, rows.start, rows.stop)
    for rows in parts:
        checkpoint()
        products = np.zeros(rows.stop - rows.start)
        _largest_products(grams.length, grams.occurrences, grams.prefix, grams.suffix, rows.start, path, products)
        pmi = measures.pmi(grams.occurrences[rows], grams.characters, np.maximum(products, 1))
        grams.pmi[rows] = np.where(products, pmi, 0)


def rows_of(grams: Grams, words: Strings) -> I64:
    """Each word's row, or -1."""
    rows = np.empty(len(words), np.int64)
    _descend(grams.children, code_points(words).copy(), rows)
    return rows


def values_at(column: Array, rows: I64) -> Array:
    """The values of a column at these rows, with 0 for the row -1, which means "not found"."""
    values = np.zeros(len(rows), column.dtype)
    values[rows >= 0] = column[rows[rows >= 0]]
    return values


@tight_kernel
def _descend(children: Array, chars: Array, rows: Array) -> None:
    for word in range(len(chars)):
        row = child(children, -1, chars[word, 0])
        for at in range(1, chars.shape[1]):
            if row < 0 or not chars[word, at]:
                break
            row = child(children, row, chars[word, at])
        rows[word] = row


@tight_kernel
def _link_prefixes(
    last: Array, length: Array, prefix: Array, children: Array, path: Array, start: int, stop: int
) -> None:
    """`path[n]` is the last row seen with n characters."""
    for row in range(start, stop):
        path[length[row]] = row
        prefix[row] = path[length[row] - 1]
    for row in range(start, stop):
        coming = min(row + _AHEAD, stop - 1)
        prefetch(children, np.int64(_home(children, _key(prefix[coming], last[coming]))))
        key = _key(prefix[row], last[row])
        slot = _slot(children, key)
        children[slot], children[slot + u64(1)] = key, row + 1


@tight_kernel
def _link_suffixes(last: Array, prefix: Array, suffix: Array, children: Array, start: int, stop: int) -> None:
    """A string's suffix is the suffix of its prefix, extended."""
    for row in range(start, stop):
        suffix[row] = child(children, suffix[prefix[row]], last[row]) if prefix[row] >= 0 else -1


@tight_kernel
def _largest_products(
    length: Array, count: Array, prefix: Array, suffix: Array, start: int, heads: Array, out: Array
) -> None:
    """The largest count(a) count(b) over the splits of each string from `start` on."""
    for i in range(len(out)):
        head = tail = start + i
        for size in range(length[start + i] - 1, 0, -1):
            head = prefix[head]
            heads[size] = count[head]
        for size in range(1, length[start + i]):
            tail = suffix[tail]
            out[i] = max(out[i], np.float64(heads[size]) * count[tail])
