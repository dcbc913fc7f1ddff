"""A trie over a table of strings, kept as a hash table. It finds a string's row, and links a `Grams` table for PMI."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from taoci.counting import measures
from taoci.measuring.grams import Grams
from taoci.runtime.arrays import I32, I64, U8, U32, Array, Strings
from taoci.runtime.hashing import MULTIPLIER
from taoci.runtime.kernels import inlined, prefetch, tight_kernel
from taoci.runtime.slices import slices
from taoci.text.choices import LONGEST_TERM
from taoci.text.spelling import code_points

_STEP = 1 << 18
_AHEAD = 24
u64 = np.uint64

Mapper = Callable[[Callable[[slice], Any], Iterable[slice]], Iterable[Any]]  # `map`, or `Work.map` for threads


class Trie(NamedTuple):
    """Some strings, each in a row after that of its prefix. The fields are like those of `Grams`."""

    children: I64
    prefix: I32
    last: U32
    length: U8

    @classmethod
    def of(cls, prefix: ArrayLike, last: ArrayLike, length: ArrayLike, room: int = 0) -> "Trie":
        """Its hash table has room for at least `room` rows."""
        size = np.size(length)
        columns = np.asarray(prefix, np.int32), np.asarray(last, np.uint32), np.asarray(length, np.uint8)
        trie = cls(np.zeros(children_size(max(size, room)), np.int64), *columns)
        _enter(trie.last, trie.prefix, trie.children, 0, size)
        return trie

    def with_substrings(self, words: Iterable[Strings]) -> "Trie":
        """With these words and all their substrings in new rows, where it lacks them. Do not use the old trie again."""
        trie, size = self, len(self.length)
        for some in words:
            lengths = np.strings.str_len(some)
            most = size + int(lengths @ (lengths + 1)) // 2
            if children_size(most) > len(trie.children):
                trie = Trie.of(trie.prefix[:size], trie.last[:size], trie.length[:size], most)
            if most > len(trie.length):
                longer: list[Array] = [np.pad(column, (0, most + most // 4 - len(column))) for column in trie[1:]]
                trie = Trie(trie.children, *longer)
            size = _add_substrings(code_points(some).copy(), trie, size)
        return Trie(trie.children, trie.prefix[:size], trie.last[:size], trie.length[:size])


def children_size(strings: int) -> int:
    """The hash table is (key, row) pairs, a power of two of them and at most two thirds used."""
    return 2 << (strings * 3 // 2).bit_length()


@inlined
def _home(children: Array, key: int) -> np.uint64:
    return (u64(key) * MULTIPLIER >> u64(28)) & u64(len(children) - 2)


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


@inlined
def prefetch_child(children: Array, row: int, char: int) -> None:
    """In a kernel: start loading what `child` will read."""
    prefetch(children, np.int64(_home(children, _key(row, char))))


def link(grams: Grams, each: Mapper = map) -> None:
    """Fill in `children`, `prefix`, `suffix` and `pmi`, for a table in which each string's extensions follow it.

    `each` may spread the work over threads.
    """
    path = np.full(LONGEST_TERM + 1, -1, np.int64)
    for rows in slices(len(grams.length), _STEP):  # in steps, so that Ctrl-C is noticed
        _link_prefixes(grams.length, grams.prefix, path, rows.start, rows.stop)
        _enter(grams.last, grams.prefix, grams.children, rows.start, rows.stop)
    fill_pmi(grams, each)


def fill_pmi(grams: Grams, each: Mapper) -> None:
    """Fill in `suffix`, and then `pmi`."""

    def fill(rows: slice) -> None:
        products, heads = np.zeros(rows.stop - rows.start), np.zeros(LONGEST_TERM + 1, np.int64)
        _largest_products(grams.length, grams.occurrences, grams.prefix, grams.suffix, rows.start, heads, products)
        pmi = measures.pmi(np.maximum(grams.occurrences[rows], 1), grams.characters, np.maximum(products, 1))
        grams.pmi[rows] = np.where(products, pmi, 0)

    for rows in slices(len(grams.length), _STEP):
        _link_suffixes(grams.last, grams.prefix, grams.suffix, grams.children, rows.start, rows.stop)
    list(each(fill, slices(len(grams.length))))


def rows_of(table: Grams | Trie, words: Strings) -> I64:
    """Each word's row, or -1."""
    rows = longest_prefixes(table, code_points(words))
    return np.where(values_at(table.length, rows) == np.strings.str_len(words), rows, -1)


def longest_prefixes(table: Grams | Trie, chars: U32) -> I64:
    """For each line of code points, the row of the longest string with which it starts, or -1."""
    rows = np.full(len(chars), -1, np.int64)
    _descend(table.children, chars.copy(), np.arange(len(chars)), rows)
    return rows


def values_at(column: Array, rows: I64) -> Array:
    """The values of a column at these rows, with 0 for the row -1, which means "not found"."""
    values = np.zeros(len(rows), column.dtype)
    values[rows >= 0] = column[rows[rows >= 0]]
    return values


@tight_kernel
def _descend(children: Array, chars: Array, going: Array, rows: Array) -> None:
    """All lines take one step before any takes the next, so that the cache misses overlap."""
    alive = len(going)
    for at in range(chars.shape[1]):
        kept = 0
        for n in range(alive):
            line, coming = going[n], going[min(n + _AHEAD, alive - 1)]
            prefetch_child(children, rows[coming], chars[coming, at])
            row = child(children, rows[line], chars[line, at])
            rows[line], going[kept] = max(row, rows[line]), line
            kept += row >= 0
        alive = kept


@tight_kernel
def _add_substrings(chars: U32, trie: Trie, size: int) -> int:
    """Returns the new number of rows."""
    children, prefix, last, length = trie
    for word in range(len(chars)):
        for start in range(chars.shape[1]):
            row = -1
            for at in range(start, chars.shape[1]):
                if not chars[word, at]:
                    break
                key = _key(row, chars[word, at])
                slot = _slot(children, key)
                if not children[slot]:
                    prefix[size], last[size], length[size] = row, chars[word, at], at - start + 1
                    size += 1
                    children[slot], children[slot + u64(1)] = key, size
                row = children[slot + u64(1)] - 1
    return size


@tight_kernel
def _link_prefixes(length: Array, prefix: Array, path: Array, start: int, stop: int) -> None:
    """`path[n]` is the last row seen with n characters."""
    for row in range(start, stop):
        path[length[row]] = row
        prefix[row] = path[length[row] - 1]


@tight_kernel
def _enter(last: Array, prefix: Array, children: Array, start: int, stop: int) -> None:
    for row in range(start, stop):
        coming = min(row + _AHEAD, stop - 1)
        prefetch_child(children, prefix[coming], last[coming])
        key = _key(prefix[row], last[row])
        slot = _slot(children, key)
        children[slot], children[slot + u64(1)] = key, row + 1


@tight_kernel
def _link_suffixes(last: Array, prefix: Array, suffix: Array, children: Array, start: int, stop: int) -> None:
    """A string's suffix is the suffix of its prefix, extended."""
    for row in range(start, stop):
        coming = min(row + _AHEAD, stop - 1)  # Its prefix may have no suffix yet, which only wastes the prefetch.
        prefetch_child(children, suffix[prefix[coming]], last[coming])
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
