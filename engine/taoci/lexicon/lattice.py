"""The word lattice of a text: its arcs and its best path. These are steps for kernels.

An *arc* is one occurrence of a lexicon's word. Every single character is an arc too, so every text has a path.
Arcs are rows of START, STOP and the word's value, in order of START. The caller gives each arc a weight.
"""

from typing import Any

import numpy as np

from taoci.lexicon.slot_layout import CONTINUES, CROWDED, HOME_SHIFT, PAYLOAD_BITS, VALUE
from taoci.runtime.arrays import F64, I32, U32, U64, Array
from taoci.runtime.hashing import EMPTY_STRING
from taoci.runtime.kernels import extend_hash, inlined, prefetch, tight_kernel

START, STOP, WORD = range(3)  # the columns of an arc
u64 = np.uint64


@inlined
def home_slot(slots: U64, key: Any) -> Any:
    return key >> u64(HOME_SHIFT) & u64(len(slots) - 1)


@inlined
def _holds(slot: Any, key: Any) -> Any:
    return (slot ^ key << u64(PAYLOAD_BITS)) >> u64(PAYLOAD_BITS) == 0


@inlined
def _slot(slots: U64, key: Any) -> Any:
    """The slot that holds this hash, or else the empty one where it would go."""
    slot = home_slot(slots, key)
    while slots[slot] and not _holds(slots[slot], key):
        slot = slot + u64(1) & u64(len(slots) - 1)
    return slot


@inlined
def look_up(slots: U64, key: Any) -> Any:
    """The VALUE and CONTINUES bits of the string with this hash."""
    slot = slots[home_slot(slots, key)]
    # Not `and`: the processor cannot guess whether a string is there, but can guess that no search is needed.
    if (slot & u64(CROWDED) > 0) > _holds(slot, key):
        slot = slots[_slot(slots, key)]
    return np.int64(slot & u64(VALUE | CONTINUES)) * _holds(slot, key)


@inlined
def value_of(slots: U64, text: Array, start: int, stop: int) -> Any:
    """The value of the word text[start:stop], or 0."""
    key = EMPTY_STRING
    for at in range(start, stop):
        key = extend_hash(key, text[at])
    return look_up(slots, key) & VALUE


@inlined
def enter_word(slots: U64, text: Array, start: int, stop: int, value: Any) -> None:
    key = EMPTY_STRING
    for at in range(start, stop):
        key = extend_hash(key, text[at])
        slot = _slot(slots, key)
        slots[home_slot(slots, key)] |= u64(CROWDED * (slot != home_slot(slots, key)))
        held = slots[slot] | key << u64(PAYLOAD_BITS)
        slots[slot] = held | u64(CONTINUES) if at + 1 < stop else max(held, held & ~u64(VALUE) | u64(value))


@tight_kernel
def enter_words(slots: U64, chars: U32, values: U64) -> None:
    for word in range(len(chars)):
        length = 0
        while length < chars.shape[1] and chars[word, length]:
            length += 1
        enter_word(slots, chars[word], 0, length, values[word])


@inlined
def find_arcs(slots: U64, text: Array, base: int, size: int, longest: int, arcs: I32) -> int:
    """Fill in the arcs of text[base : base + size], counted from `base`, and return their number.

    `arcs` needs a row for each character and one more. If it fills up, the last places get only single characters.
    """
    found = 0
    for start in range(size):
        key = EMPTY_STRING
        for stop in range(start + 1, min(size, start + longest) + 1):
            key = extend_hash(key, text[u64(base + stop - 1)])
            held = look_up(slots, key)
            arcs[u64(found), START], arcs[u64(found), STOP], arcs[u64(found), WORD] = start, stop, held & VALUE
            found += int((stop == start + 1) | ((held & VALUE > 0) & (found + size - start < len(arcs))))
            if not held & CONTINUES:
                break
    return found


@tight_kernel
def find_words(slots: U64, text: U32, longest: int, arcs: I32, starts: I32, keys: U64) -> int:
    """The arcs of the words of 2 to `longest` characters, by length and then by start. Returns their number.

    For a long text whose arcs need not come in order of start. Each round lengthens all the matches by a character,
    so the processor waits for many slots at once. `starts` and `keys` are room to work in.
    """
    alive, found = len(text) - 1, 0
    for at in range(len(text)):
        starts[at], keys[at] = at, extend_hash(EMPTY_STRING, text[at])
    for length in range(2, longest + 1):
        alive -= alive > 0 and starts[alive - 1] + length > len(text)
        for match in range(alive):
            keys[match] = extend_hash(keys[match], text[u64(starts[match] + length - 1)])
            prefetch(slots, np.int64(home_slot(slots, keys[match])))
        going_on = 0
        for match in range(alive):
            start, key = starts[match], keys[match]
            held = look_up(slots, key)
            arcs[u64(found), START], arcs[u64(found), STOP] = start, start + length
            arcs[u64(found), WORD] = held & VALUE
            starts[u64(going_on)], keys[u64(going_on)] = start, key
            found, going_on = found + (held & VALUE > 0), going_on + (held & CONTINUES > 0)
        alive = going_on
    return found


@inlined
def best_before(arcs: I32, weights: F64, join: Any, best: F64, last_arc: I32) -> None:
    """Viterbi: the weight of the best path from the start to each place, and that path's last arc.

    `join` is `operator.mul` for probabilities, or `operator.add` for their logarithms. The caller sets best[0] to
    the weight of the empty path, and the rest to less than any path's.
    """
    for arc in range(len(weights)):
        weight, stop = join(best[u64(arcs[arc, START])], weights[arc]), u64(arcs[arc, STOP])
        if weight > best[stop]:
            best[stop], last_arc[stop] = weight, arc


@inlined
def best_after(arcs: I32, weights: F64, join: Any, best: F64, first_arc: I32) -> None:
    """Likewise from each place to the end. Of two equal paths, the one with the longer first word wins."""
    for arc in range(len(weights) - 1, -1, -1):
        weight, start = join(weights[arc], best[u64(arcs[arc, STOP])]), u64(arcs[arc, START])
        if weight > best[start]:
            best[start], first_arc[start] = weight, arc
