"""How the general dictionary cuts a string and its surroundings, without the string's own entry."""

import operator
from typing import Any, NamedTuple

import numpy as np

from taoci.lexicon.dictionary import LEVEL_BITS, TAGS, Dictionary, probabilities
from taoci.lexicon.lattice import START, STOP, WORD, best_before, find_arcs, home_slot, look_up, sum_after, sum_before
from taoci.lexicon.slot_layout import CONTINUES, VALUE
from taoci.measuring.grams import Grams
from taoci.runtime.arrays import F32, F64, I32, U8, U16, U32, U64, Array
from taoci.runtime.hashing import EMPTY_STRING, MULTIPLIER
from taoci.runtime.kernels import extend_hash, inlined, prefetch, tight_kernel
from taoci.text.characters import classes
from taoci.text.choices import LONGEST_TERM

AROUND = 3  # characters on each side of an occurrence that are cut with it
NO_WORD = TAGS  # as a tag: there is an edge there
# What `look_around` notes of an occurrence, each as 16 bits.
LEFT_2, LEFT_1, RIGHT_1, RIGHT_2, TAG_BEFORE, TAG_AFTER, LEFT_CUT, RIGHT_CUT, BOTH_CUTS, ROOM, SETTING = range(11)
NOTES = 11
CERTAIN = 0xFFFF  # as the probability of a cut
TOKEN_BITS = 16
ROOM_STEPS = 64  # in a bit

_LONGEST_KNOWN = 6  # longer entries of the dictionary take no part
_RARE_CHARACTER = 1e-8  # the probability of a character that has none, so that every text can be cut
_WINDOW = LONGEST_TERM + 2 * AROUND + 1
_AHEAD = 2  # occurrences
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
    tokens: U16  # [strings, 3]: the top bits of the hashes of the first word, the last, and the last but one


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
        np.zeros((size, 3), np.uint16),
    )
    _best_cuts(chars.reshape(-1), chars.shape[1], lengths, lookup, _Window.empty(), cut)
    return cut


def look_around(text: U32, starts: Array, lengths: U8, lookup: Lookup) -> U16:
    """NOTES for each occurrence. `text` reaches AROUND characters beyond every one.

    The CUT notes are the probabilities of cuts at its ends, and ROOM is how likely the string would have to
    be as a word to win the place half the time, as a negative logarithm.
    """
    notes = np.empty((len(starts), NOTES), np.uint16)
    _look_around(text, starts.astype(np.int32), lengths, lookup, _Window.empty(), notes)
    return notes


class _Window(NamedTuple):
    """Room for the lattice of one string and its surroundings."""

    text: U32  # in simplified forms
    arcs: I32
    weights: F64
    paths: F64  # three rows, with a value for each place
    last_arc: I32

    @classmethod
    def empty(cls) -> "_Window":
        arcs = _WINDOW * _LONGEST_KNOWN + 1
        text, last_arc = np.zeros(_WINDOW, np.uint32), np.zeros(_WINDOW, np.int32)
        return cls(text, np.zeros((arcs, 3), np.int32), np.zeros(arcs), np.zeros((3, _WINDOW)), last_arc)


@tight_kernel
def _entries(last: U32, prefix: I32, lookup: Lookup, entries: U16, keys: U64) -> None:
    for row in range(len(last)):
        keys[row] = extend_hash(keys[prefix[row]] if prefix[row] >= 0 else EMPTY_STRING, lookup.simplified[last[row]])
        if prefix[row] < 0 or entries[prefix[row]] & _CONTINUES:
            held = look_up(lookup.slots, keys[row])
            entries[row] = held & VALUE | (_CONTINUES if held & CONTINUES else 0)


@inlined
def _weigh_arcs(text: U32, base: int, size: int, own_start: int, own_stop: int, lookup: Lookup, window: _Window) -> Any:
    """Fill the window from text[base : base + size], and return its arcs' probabilities. The string's own has 0."""
    arcs = window.arcs
    for at in range(size):
        window.text[at] = lookup.simplified[text[u64(base + at)]]
    found = find_arcs(lookup.slots, window.text, 0, size, _LONGEST_KNOWN, arcs)
    for arc in range(found):
        is_own = (arcs[arc, START] == own_start) & (arcs[arc, STOP] == own_stop) & (own_stop > own_start + 1)
        window.weights[arc] = 0 if is_own else lookup.by_level[u64(arcs[arc, WORD] & _LEVELS)]
    return window.weights[:found]


@tight_kernel
def _best_cuts(chars: U32, width: int, lengths: U8, lookup: Lookup, window: _Window, cut: Cut) -> None:
    arcs, best = window.arcs, window.paths[0]
    for n in range(len(lengths)):
        size: Any = np.int64(lengths[n])
        for at in range(size + 1):
            best[at] = at == 0
        weights = _weigh_arcs(chars, n * width, size, 0, size, lookup, window)
        best_before(arcs, weights, operator.mul, best, window.last_arc)
        cut.bits[n], at = -np.log2(best[size]), size
        while at:
            arc = window.last_arc[at]
            entry, length = arcs[arc, WORD], at - arcs[arc, START]
            cut.words[n] += 1
            cut.singles[n] += length == 1
            cut.tags[n, entry >> LEVEL_BITS] += 1
            for end in range(1 + (at == size)):
                cut.ends[n, end], cut.sizes[n, end] = entry, length
            key = EMPTY_STRING
            for place in range(at - length, at):
                key = extend_hash(key, window.text[place])
            cut.tokens[n, 0] = key >> u64(64 - TOKEN_BITS)
            if cut.words[n] <= 2:
                cut.tokens[n, int(cut.words[n])] = cut.tokens[n, 0]
            at -= length


@tight_kernel
def _look_around(text: U32, starts: I32, lengths: U8, lookup: Lookup, window: _Window, notes: U16) -> None:
    """Forward-backward over each window weighs all its cuts at once."""
    arcs, forward, backward, inner = window.arcs, window.paths[0], window.paths[1], window.paths[2]
    for n in range(len(starts)):
        # Most of the time would go in waiting for the text, and for the slots of pairs of characters.
        prefetch(text, np.int64(starts[min(n + 2 * _AHEAD, len(starts) - 1)]))
        coming = min(n + _AHEAD, len(starts) - 1)
        for i in range(starts[coming] - AROUND, starts[coming] + lengths[coming] + AROUND - 1):
            first, second = lookup.simplified[text[u64(i)]], lookup.simplified[text[u64(i + 1)]]
            pair = extend_hash(extend_hash(EMPTY_STRING, first), second)
            prefetch(lookup.slots, np.int64(home_slot(lookup.slots, pair)))
        at: Any = np.int64(starts[n])
        length: Any = np.int64(lengths[n])
        before = after = 0
        while before < AROUND and lookup.flags[text[at - before - 1]]:
            before += 1
        while after < AROUND and lookup.flags[text[at + length + after]]:
            after += 1
        end, size = before + length, before + length + after
        weights = _weigh_arcs(text, at - before, size, before, end, lookup, window)
        sum_before(arcs, weights, 0, size, forward)
        sum_before(arcs, weights, before, size, inner)
        sum_after(arcs, weights, size, backward)
        tag_before = tag_after = NO_WORD
        likeliest_before = likeliest_after = 0.0
        for arc in range(len(weights)):
            start, stop, tag = u64(arcs[arc, START]), u64(arcs[arc, STOP]), arcs[arc, WORD] >> LEVEL_BITS
            to_here, from_here = forward[start] * weights[arc], weights[arc] * backward[stop]
            better = (stop == before) & (to_here > likeliest_before)
            likeliest_before, tag_before = (to_here, tag) if better else (likeliest_before, tag_before)
            better = (start == end) & (from_here >= likeliest_after)
            likeliest_after, tag_after = (from_here, tag) if better else (likeliest_after, tag_after)
        room = forward[before] * backward[end] / forward[size]
        setting = u64(0)
        for i in range(AROUND):
            setting = (setting ^ u64(text[at - i - 1]) ^ u64(text[at + length + i]) << u64(21)) * MULTIPLIER
        notes[n, LEFT_2], notes[n, LEFT_1] = min(text[at - 2], 0xFFFF), min(text[at - 1], 0xFFFF)
        notes[n, RIGHT_1], notes[n, RIGHT_2] = min(text[at + length], 0xFFFF), min(text[at + length + 1], 0xFFFF)
        notes[n, TAG_BEFORE], notes[n, TAG_AFTER] = tag_before, tag_after
        notes[n, LEFT_CUT] = CERTAIN * forward[before] * backward[before] / forward[size]
        notes[n, RIGHT_CUT] = CERTAIN * forward[end] * backward[end] / forward[size]
        notes[n, BOTH_CUTS] = CERTAIN * room * inner[end]
        notes[n, ROOM], notes[n, SETTING] = max(ROOM_STEPS * np.log2(room), 0), setting >> u64(48)
