"""How the general dictionary would cut a string into words, if it lacked the string's own entry."""

import operator
from typing import Any, NamedTuple

import numpy as np

from taoci.lexicon.dictionary import LEVEL_BITS, TAGS, Dictionary, probabilities
from taoci.lexicon.lattice import START, STOP, WORD, best_before, find_arcs, look_up
from taoci.lexicon.slot_layout import CONTINUES, VALUE
from taoci.measuring.grams import Grams
from taoci.runtime.arrays import F32, F64, I32, U8, U16, U32, U64
from taoci.runtime.hashing import EMPTY_STRING
from taoci.runtime.kernels import extend_hash, inlined, tight_kernel
from taoci.text.characters import classes
from taoci.text.choices import LONGEST_TERM

TOKEN_BITS = 16  # a word's token is the top bits of its hash, and numbers its row in the model's tables

_LONGEST_KNOWN = 6  # longer entries of the dictionary take no part
_RARE_CHARACTER = 1e-8  # the probability of a character that has none, so that every text can be cut
_WINDOW = LONGEST_TERM + 1
_CONTINUES = 1 << 15  # marks, in an entry, that a longer word starts with the string
_LEVELS = (1 << LEVEL_BITS) - 1
u64 = np.uint64


class Lookup(NamedTuple):
    """The dictionary as kernels read it."""

    slots: U64
    simplified: U32
    flags: U8
    by_level: F64

    @classmethod
    def of(cls, dictionary: Dictionary) -> "Lookup":
        by_level = np.maximum(probabilities(np.arange(_LEVELS + 1)), _RARE_CHARACTER).astype(np.float64)
        return cls(dictionary.slots, dictionary.simplified, classes(), by_level)


class Cut(NamedTuple):
    """The likeliest way to cut each of some strings into the dictionary's words."""

    bits: F32  # how unlikely it is
    words: F32
    singles: F32  # words of one character
    tags: F32  # [strings, TAGS]: how many words have each
    ends: I32  # [strings, 2]: the entries of the first and the last word
    sizes: I32  # likewise their lengths
    tokens: U16  # and their tokens


def entries_of(grams: Grams, lookup: Lookup, entries: U16, keys: U64) -> None:
    """Fill in each row's entry in the dictionary, and the hash of its simplified form."""
    _entries(grams.last, grams.prefix, lookup, entries, keys)
    entries &= _CONTINUES - 1


def best_cuts(chars: U32, lengths: U8, lookup: Lookup) -> Cut:
    size = len(chars)
    cut = Cut(
        np.zeros(size, np.float32),
        np.zeros(size, np.float32),
        np.zeros(size, np.float32),
        np.zeros((size, TAGS), np.float32),
        np.zeros((size, 2), np.int32),
        np.zeros((size, 2), np.int32),
        np.zeros((size, 2), np.uint16),
    )
    _best_cuts(chars.reshape(-1), chars.shape[1], lengths, lookup, _Window.empty(), cut)
    return cut


class _Window(NamedTuple):
    """Room for the lattice of one string."""

    text: U32  # in simplified forms
    arcs: I32
    weights: F64
    best: F64  # the probability of the best path to each place
    last_arc: I32

    @classmethod
    def empty(cls) -> "_Window":
        arcs = _WINDOW * _LONGEST_KNOWN + 1
        text, last_arc = np.zeros(_WINDOW, np.uint32), np.zeros(_WINDOW, np.int32)
        return cls(text, np.zeros((arcs, 3), np.int32), np.zeros(arcs), np.zeros(_WINDOW), last_arc)


@tight_kernel
def _entries(last: U32, prefix: I32, lookup: Lookup, entries: U16, keys: U64) -> None:
    for row in range(len(last)):
        keys[row] = extend_hash(keys[prefix[row]] if prefix[row] >= 0 else EMPTY_STRING, lookup.simplified[last[row]])
        if prefix[row] < 0 or entries[prefix[row]] & _CONTINUES:
            held = look_up(lookup.slots, keys[row])
            entries[row] = held & VALUE | (_CONTINUES if held & CONTINUES else 0)


@inlined
def _weigh_arcs(text: U32, base: int, size: int, lookup: Lookup, window: _Window) -> Any:
    """Fill the window from text[base : base + size], and return its arcs' probabilities. The string's own has 0."""
    arcs = window.arcs
    for at in range(size):
        window.text[at] = lookup.simplified[text[u64(base + at)]]
    found = find_arcs(lookup.slots, window.text, 0, size, _LONGEST_KNOWN, arcs)
    for arc in range(found):
        is_own = (arcs[arc, STOP] - arcs[arc, START] == size) & (size > 1)
        window.weights[arc] = 0 if is_own else lookup.by_level[u64(arcs[arc, WORD] & _LEVELS)]
    return window.weights[:found]


@tight_kernel
def _best_cuts(chars: U32, width: int, lengths: U8, lookup: Lookup, window: _Window, cut: Cut) -> None:
    arcs, best = window.arcs, window.best
    for n in range(len(lengths)):
        size: Any = np.int64(lengths[n])
        for at in range(size + 1):
            best[at] = at == 0
        weights = _weigh_arcs(chars, n * width, size, lookup, window)
        best_before(arcs, weights, operator.mul, best, window.last_arc)
        cut.bits[n], at = -np.log2(best[size]), size
        while at:
            arc = window.last_arc[at]
            entry, length = arcs[arc, WORD], at - arcs[arc, START]
            cut.words[n] += 1
            cut.singles[n] += length == 1
            cut.tags[n, entry >> LEVEL_BITS] += 1
            key = EMPTY_STRING
            for place in range(at - length, at):
                key = extend_hash(key, window.text[place])
            for end in range(1 + (at == size)):
                cut.ends[n, end], cut.sizes[n, end], cut.tokens[n, end] = entry, length, key >> u64(64 - TOKEN_BITS)
            at -= length
