"""Finding any number of literal strings in UTF-16 text, in one pass."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from taoci.runtime.arrays import I32, I64, U8, U16, U64, Array, Strings
from taoci.runtime.hashing import MULTIPLIER
from taoci.runtime.kernels import extend_hash, inlined, prefetch, tight_kernel
from taoci.text.characters import classes
from taoci.text.spelling import utf16_of

_GOES_ON = 1
_AHEAD = 8
_LONG = 8  # the most units in an opening
u64 = np.uint64


class Hits(NamedTuple):
    """Occurrences, in no useful order."""

    string: I32  # its number in the matcher
    start: I32  # in units

    def take(self, rows: Array) -> "Hits":
        return Hits(self.string[rows], self.start[rows])


class _Openings(NamedTuple):
    """A filter for the places where a match may start. It spares long strings most of the search.

    An opening is the next few units, up to any edge among them. No string is shorter than the opening at its start.
    """

    shift: int  # 63 // the units in an opening, so that any unit beyond those is shifted out of its hash
    bits: U8  # by the opening's hash
    goes_on: Array  # for each unit, a mask: 0 for an edge, or else -1. A test of its flags would compile to a branch.

    @classmethod
    def for_strings(cls, units: U16, starts: I64, stops: I64) -> "_Openings":
        """With no bit set yet."""
        goes_on = -(classes()[: 1 << 16] > 0).astype(np.int8)
        edges_before = np.r_[0, np.cumsum(goes_on[units] == 0)]
        width = int((stops - starts)[edges_before[starts] == edges_before[stops]].min(initial=_LONG))
        return cls(63 // width, np.zeros(1 << max(12, (2 * len(starts)).bit_length()), np.uint8), goes_on)


class Matcher(NamedTuple):
    """String i is units[starts[i] : stops[i]]. Any number of threads may share one."""

    units: U16
    starts: I64
    stops: I64
    shortest: int  # no string has fewer units
    openings: _Openings
    marks: U8  # a filter, by the hash of a prefix: whether it may be a whole string, or the start of a longer one
    slots: I32  # a hash table of 1 + each string's number

    @classmethod
    def of(cls, strings: Strings | Iterable[str]) -> "Matcher":
        """The strings are distinct, folded and not empty."""
        units, starts = utf16_of(strings if isinstance(strings, np.ndarray) else np.array(list(strings), np.str_))
        return cls.of_ranges(units, starts[:-1], starts[1:])[0]

    @classmethod
    def of_ranges(cls, units: U16, starts: I64, stops: I64) -> tuple["Matcher", I32]:
        """Strings that may overlap and repeat. It also gives the number under which each is found: its first."""
        marks = np.zeros(1 << max(16, (4 * max(len(units), 2 * len(starts))).bit_length()), np.uint8)
        slots, shortest = np.zeros(2 << len(starts).bit_length(), np.int32), int((stops - starts).min(initial=_LONG))
        matcher = cls(units, starts, stops, shortest, _Openings.for_strings(units, starts, stops), marks, slots)
        same_as = np.empty(len(starts), np.int32)
        _enter(matcher, same_as)
        return matcher, same_as

    def find(self, text: U16, start: int, stop: int) -> Hits:
        """Every occurrence that begins from `start` and before `stop`, overlapping ones included."""
        size, room = stop - start, stop - start
        places, keys = np.empty((3, size + 1), np.int32), np.empty((2, size + 1), np.uint64)
        while True:
            hits = Hits(np.empty(room, np.int32), np.empty(room, np.int32))
            if (found := _find(self, text, start, stop, places, keys, hits)) <= room:
                return Hits(hits.string[:found], hits.start[:found])
            room = found

    def ends(self, hits: Hits) -> I64:
        return hits.start + self.stops[hits.string] - self.starts[hits.string]


@inlined
def _extended(key: np.uint64, unit: int) -> np.uint64:
    return extend_hash(key, unit + 1)  # type: ignore[no-any-return]  # a NUL must change the hash too


@inlined
def _opening(openings: _Openings, following: np.uint64, unit: int) -> np.uint64:
    """The hash of the opening at a unit, from that at the next. Each step shifts the oldest unit further out."""
    shifted = following << u64(openings.shift) << u64(1)
    return (shifted & u64(openings.goes_on[unit])) + u64(unit + 1) * MULTIPLIER


@inlined
def _bit_of(openings: _Openings, opening: np.uint64) -> tuple[np.uint64, int]:
    """Its byte and its bit. They come from the top of the hash, which depends on all of the opening."""
    return (opening >> u64(32)) * u64(len(openings.bits)) >> u64(32), int(opening >> u64(32) & u64(7))


@inlined
def _place(key: np.uint64, size: int) -> np.uint64:
    return key >> u64(32) & u64(size - 1)


@inlined
def _end_mark(key: np.uint64) -> int:
    """One of the seven bits above _GOES_ON, chosen by the hash, so that few collisions get past the filter."""
    return 2 << int((key >> u64(16) & u64(0xFFFF)) * u64(7) >> u64(16))


@inlined
def _are_same(one: U16, start: int, other: U16, other_start: int, size: int) -> bool:
    unlike = 0
    for at in range(size):
        unlike |= one[u64(start + at)] ^ other[u64(other_start + at)]
    return not unlike


@tight_kernel
def _enter(matcher: Matcher, same_as: I32) -> None:
    units, starts, stops, _, openings, marks, slots = matcher
    for string in range(len(starts)):
        opening = u64(0)
        for at in range(stops[string] - 1, starts[string] - 1, -1):
            opening = _opening(openings, opening, units[at])
        byte, bit = _bit_of(openings, opening)
        openings.bits[byte] |= 1 << bit
        key = u64(0)
        for at in range(starts[string], stops[string]):
            key = _extended(key, units[at])
            marks[_place(key, len(marks))] |= _end_mark(key) if at + 1 == stops[string] else _GOES_ON
        slot, size = _place(key, len(slots)), stops[string] - starts[string]
        while slots[slot]:
            other = slots[slot] - 1
            if stops[other] - starts[other] == size and _are_same(units, starts[other], units, starts[string], size):
                break
            slot = slot + u64(1) & u64(len(slots) - 1)
        slots[slot] = slots[slot] or string + 1
        same_as[string] = slots[slot] - 1


@tight_kernel
def _find(matcher: Matcher, text: U16, start: int, stop: int, places: I32, keys: U64, hits: Hits) -> int:
    """Returns the number of hits, which may be more than fit in `hits`.

    Each round lengthens all possible matches by one unit. Unlike following one match at a time, that needs no branch.
    """
    units, starts, stops, shortest, openings, marks, slots = matcher
    going, ended, going_keys, ended_keys = places[0], places[1], keys[0], keys[1]
    seen, (strings, found_at) = places[2], hits
    opening, alive, size, found = u64(0), 0, 0, 0
    for at in range(min(stop + _LONG, len(text)) - 1, stop - 1, -1):
        opening = _opening(openings, opening, text[at])
    for at in range(stop - 1, start - 1, -1):
        opening = _opening(openings, opening, text[u64(at)])
        byte, bit = _bit_of(openings, opening)
        seen[u64(at - start)] = openings.bits[byte] >> bit & 1
    for at in range(start, stop):
        going[u64(alive)] = at
        alive += seen[u64(at - start)]
    for n in range(alive):
        going_keys[n] = 0
    while alive:
        while alive and going[alive - 1] + size >= len(text):
            alive -= 1
        for n in range(alive):
            going_keys[n] = _extended(going_keys[n], text[u64(going[n] + size)])
        if size + 1 < shortest:
            size += 1
            continue
        kept = ends = 0
        for n in range(alive):  # a loop of its own, so that the processor overlaps these cache misses
            seen[n] = marks[_place(going_keys[n], len(marks))]
        for n in range(alive):
            at, key, mark = going[n], going_keys[n], seen[n]
            going[u64(kept)], going_keys[u64(kept)] = at, key
            ended[u64(ends)], ended_keys[u64(ends)] = at, key
            kept, ends = kept + (mark & _GOES_ON), ends + (mark & _end_mark(key) > 0)
        alive, size = kept, size + 1
        for n in range(ends):
            prefetch(slots, np.int64(_place(ended_keys[min(n + _AHEAD, ends - 1)], len(slots))))
            slot = _place(ended_keys[n], len(slots))
            while slots[slot]:
                string = u64(slots[slot] - 1)
                if stops[string] - starts[string] == size and _are_same(units, starts[string], text, ended[n], size):
                    if found < len(strings):
                        strings[found], found_at[found] = string, ended[n]
                    found += 1
                    break
                slot = slot + u64(1) & u64(len(slots) - 1)
    return found
