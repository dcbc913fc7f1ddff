"""A sample of the contexts in which each word occurs, from one search of the stored text. Vectors are made of them."""

from typing import NamedTuple

import numpy as np

from taoci.glossary.excerpts import LINE_END, Chosen, Excerpt, search_in_order
from taoci.measuring.matcher import Matcher
from taoci.runtime.arrays import F32, I32, I64, U16, Array, Bools, Strings
from taoci.runtime.hashing import MULTIPLIER
from taoci.runtime.kernels import tight_kernel
from taoci.runtime.work import Work
from taoci.store.snapshot import Snapshot

# A context is a row of neighbours, nearest first: the characters to the left, those to the right, then the words to
# the left, and those to the right. A word is 1 + its row. Beyond the word's own sentence, all are 0.
CHARS, WORDS = 4, 3
WIDTH = 2 * (CHARS + WORDS)

_ALL_CONTEXTS = 6_000_000  # for all words together, unless that leaves a word under the least of _QUOTAS
_QUOTAS = (300, 200, 130, 90, 60, 40, 30)  # the most contexts for one word
# In a text of more characters, only half of each block is searched. The time is better spent on larger quotas.
_LARGE = 100_000_000
_FULL_STOP = ord("。")
_INSIDE = 0.125  # an occurrence inside a longer word says little, so it is this much less likely to be sampled


class Contexts(NamedTuple):
    """Those of word i are the first sizes[i] rows from starts[i]."""

    rows: I32
    starts: I64
    sizes: I64


def sample_contexts(
    snapshot: Snapshot, batches: Chosen, words: Strings, counts: I64, is_sure: Bools, work: Work
) -> Contexts:
    """Only the words that are sure serve as neighbours of others."""
    share = 0.5 if snapshot.characters > _LARGE and batches is None else 1
    quota = next((quota for quota in _QUOTAS if np.minimum(counts * share, quota).sum() <= _ALL_CONTEXTS), _QUOTAS[-1])
    room = np.minimum(counts, quota)
    starts = np.concatenate([[0], room.cumsum()])
    contexts = Contexts(work.mapped_array((starts[-1] + 1, WIDTH), np.int32), starts, np.zeros(len(words), np.int64))
    matcher, chances = Matcher.of(words), (quota / share / np.maximum(counts, 1)).astype(np.float32)
    lengths = ((matcher.stops - matcher.starts) * np.where(is_sure, 1, -1)).astype(np.int16)

    def search(excerpt: Excerpt) -> tuple[I32, I32]:
        units = excerpt.units
        searched = units[: int(len(units) * share)]
        found, places = matcher.find(searched, 0, len(searched))
        nearest = np.zeros((4, len(searched) + 1), np.int32)
        _find_neighbours(searched, found, places, lengths, nearest)
        kept = _sample(found, places, lengths, chances, nearest[3], excerpt.block.offset - excerpt.start)
        own = np.flatnonzero(excerpt.owns(places[:kept]))
        own = own[np.argsort(places[own])]  # A word's first contexts fill its room, wherever the blocks end.
        found, places = found[own], places[own]
        rows = np.zeros((len(found), WIDTH), np.int32)
        _describe(units, found, places, lengths, nearest, rows)
        return found, rows

    for _, _, (found, rows) in search_in_order(snapshot, batches, search, work, "reading contexts"):
        _store(found, rows, contexts)
    return contexts


@tight_kernel
def _find_neighbours(units: U16, found: I32, places: I32, lengths: Array, nearest: I32) -> None:
    """Finds the sure words that lie inside no other. A negative length marks a word that is not sure.

    For each place, `nearest` gets: 1 + the word that starts there; the start of the last word that ends by it, and of
    the first that starts from it, or 0 if the sentence has none; and the furthest end of a word that starts before it.
    """
    word, before, after, reach = nearest[0], nearest[1], nearest[2], nearest[3]
    for hit in range(len(found)):
        if lengths[found[hit]] > after[places[hit]]:  # until the last loop, `after` holds each word's length
            word[places[hit]], after[places[hit]] = found[hit] + 1, lengths[found[hit]]
    for at in range(1, len(units)):
        end = at + after[at]
        if word[at] and end > reach[at]:
            before[end], reach[at + 1] = at, end
        else:
            word[at], reach[at + 1] = 0, reach[at]
        if not before[at + 1] and units[at] != LINE_END and units[at] != _FULL_STOP:
            before[at + 1] = before[at]
    for at in range(len(units) - 1, 0, -1):
        after[at] = at if word[at] else 0 if units[at] == LINE_END or units[at] == _FULL_STOP else after[at + 1]
        if word[at]:  # a word that ends sooner lies inside this one
            reach[at] = max(reach[at], at + lengths[word[at] - 1] - 1)


@tight_kernel
def _sample(found: I32, places: I32, lengths: Array, chances: F32, reach: I32, offset: int) -> int:
    """Moves the sampled occurrences to the front, and returns their number. A hash of the place in the text chooses."""
    kept = 0
    for hit in range(len(found)):
        word, at = found[hit], places[hit]
        mixed = np.uint64(offset + at + (np.int64(word) << 32)) * MULTIPLIER
        draw = ((mixed ^ mixed >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93) >> np.uint64(40)) / (1 << 24)
        if draw < chances[word] and (reach[at] < at + abs(lengths[word]) or draw < min(chances[word], 1) * _INSIDE):
            found[kept], places[kept] = word, at
            kept += 1
    return kept


@tight_kernel
def _describe(units: U16, found: I32, places: I32, lengths: Array, nearest: I32, rows: I32) -> None:
    word, before, after = nearest[0], nearest[1], nearest[2]
    for hit in range(len(found)):
        start, stop = places[hit], places[hit] + abs(lengths[found[hit]])
        for side in range(2):
            for step in range(CHARS):
                unit = rows[hit, side * CHARS + step] = units[stop + step if side else start - 1 - step]
                if unit in (LINE_END, _FULL_STOP):
                    break
            at = after[stop] if side else before[start]
            for step in range(WORDS):
                if at:
                    rows[hit, 2 * CHARS + side * WORDS + step] = word[at]
                    at = after[at + lengths[word[at] - 1]] if side else before[at]


@tight_kernel
def _store(found: I32, rows: I32, contexts: Contexts) -> None:
    stored, starts, sizes = contexts
    for hit in range(len(found)):
        word = found[hit]
        if starts[word] + sizes[word] < starts[word + 1]:
            for column in range(WIDTH):
                stored[starts[word] + sizes[word], column] = rows[hit, column]
            sizes[word] += 1
