"""What stands around one occurrence of a string, and how the segmenter cuts the text there."""

from typing import Any

import numpy as np

from taoci.cutting.segmenter import Segmenter
from taoci.lexicon.dictionary import LEVEL_BITS, TAGS
from taoci.lexicon.lattice import look_up
from taoci.lexicon.slot_layout import VALUE
from taoci.ranking.cuts import Lookup
from taoci.runtime.arrays import I32, U8, U16, U32, Array
from taoci.runtime.hashing import EMPTY_STRING
from taoci.runtime.kernels import extend_hash, inlined, prefetch, tight_kernel

AROUND = 3  # characters on each side of an occurrence that are cut with it
NO_WORD = TAGS  # as a tag: there is an edge there
# What `look_around` notes of an occurrence, each in 16 bits:
LEFT_2, LEFT_1, RIGHT_1, RIGHT_2 = range(4)  # the two characters on each side
SETTING = 4  # a hash of all the characters around it
STARTS_WORD, ENDS_WORD, INNER_CUTS = range(5, 8)  # whether the segmenter cuts at each end, and how often between
TAG_BEFORE, TAG_AFTER = range(8, 10)  # the dictionary's part of speech for the segmenter's word on each side
NOTES = 10

_LINE_END = ord("\n")
_AHEAD = 8  # occurrences to prefetch
u64 = np.uint64


def look_around(text: U32, starts: Array, lengths: U8, lookup: Lookup, segmenter: Segmenter) -> U16:
    """NOTES for each occurrence. `text` reaches AROUND characters beyond every one."""
    # Each occurrence with its surroundings is a line of one text, which the segmenter cuts in one call.
    lines = np.empty(int(lengths.sum(dtype=np.int64)) + len(lengths) * (2 * AROUND + 1), np.uint32)
    notes = np.empty((len(starts), NOTES), np.uint16)
    _copy_lines(text, starts.astype(np.int32), lengths, lines)
    _take_notes(lines, segmenter.starts(lines), lengths, lookup, notes)
    return notes


@tight_kernel
def _copy_lines(text: U32, starts: I32, lengths: U8, lines: U32) -> None:
    at = 0
    for n in range(len(starts)):
        prefetch(text, np.int64(starts[min(n + _AHEAD, len(starts) - 1)]))
        for place in range(starts[n] - AROUND, starts[n] + lengths[n] + AROUND):
            lines[u64(at)] = text[u64(place)]
            at += 1
        lines[u64(at)] = _LINE_END
        at += 1


@inlined
def _tag(lines: U32, start: int, stop: int, lookup: Lookup) -> Any:
    key = EMPTY_STRING
    for place in range(start, stop):
        key = extend_hash(key, lookup.simplified[lines[place]])
    return (look_up(lookup.slots, key) & VALUE) >> LEVEL_BITS


@tight_kernel
def _take_notes(lines: U32, is_cut: U8, lengths: U8, lookup: Lookup, notes: U16) -> None:
    start: Any = AROUND
    for n in range(len(lengths)):
        stop, inner, setting = start + np.int64(lengths[n]), 0, EMPTY_STRING
        for place in range(start + 1, stop):
            inner += is_cut[place]
        for step in range(AROUND):
            setting = extend_hash(extend_hash(setting, lines[start - 1 - step]), lines[stop + step])
        notes[n, LEFT_2], notes[n, LEFT_1] = min(lines[start - 2], 0xFFFF), min(lines[start - 1], 0xFFFF)
        notes[n, RIGHT_1], notes[n, RIGHT_2] = min(lines[stop], 0xFFFF), min(lines[stop + 1], 0xFFFF)
        notes[n, SETTING] = setting >> u64(48)
        notes[n, STARTS_WORD], notes[n, ENDS_WORD], notes[n, INNER_CUTS] = is_cut[start], is_cut[stop], inner
        # A longer word beside the string is known by its nearest two characters.
        before = start - 2 if not is_cut[start - 1] and lookup.flags[lines[start - 2]] else start - 1
        after = stop + 2 if not is_cut[stop + 1] and lookup.flags[lines[stop + 1]] else stop + 1
        notes[n, TAG_BEFORE] = _tag(lines, before, start, lookup) if lookup.flags[lines[start - 1]] else NO_WORD
        notes[n, TAG_AFTER] = _tag(lines, stop, after, lookup) if lookup.flags[lines[stop]] else NO_WORD
        start = stop + 2 * AROUND + 1
