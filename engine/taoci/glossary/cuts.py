"""The stored text as the segmenter cuts it: which occurrences are words, every word's uses, and a string's company."""

from collections import Counter

import numpy as np

from taoci.cutting.segmenter import Segmenter
from taoci.glossary.concordance import find_string
from taoci.glossary.excerpts import SENTENCE_ENDS, Chosen, Excerpt, search_in_order
from taoci.runtime.arrays import I64, U8, U16, U64, Array, Bools
from taoci.runtime.hashing import EMPTY_STRING
from taoci.runtime.kernels import extend_hash, tight_kernel
from taoci.runtime.work import Work
from taoci.store.derived import Arrays
from taoci.store.snapshot import Snapshot
from taoci.text.characters import HAN, classes
from taoci.text.choices import LONGEST_LITERAL
from taoci.text.utf16 import code_points, read_point

_SPACE = ord(" ")
_UNSUMMED = 1 << 20  # counts that may wait to be added up

Tally = tuple[Array, Array]  # sorted hashes, and the uses of each


def word_edges(excerpt: Excerpt, segmenter: Segmenter) -> I64:
    """The units at which a word or a run of white space starts, and last of all the excerpt's end."""
    units = excerpt.units
    points = code_points(units.tobytes())
    edges = np.flatnonzero(segmenter.starts(points))
    return edges if len(points) == len(units) else edges + np.flatnonzero(points > 0xFFFF).searchsorted(edges)


def are_uses(excerpt: Excerpt, edges: I64, starts: Array, stops: Array) -> Bools:
    """Which of these spans are cut as one word. A term with spaces is, if each of its pieces is one word."""
    is_edge, is_space = np.zeros(len(excerpt.units) + 1, np.bool_), excerpt.units == _SPACE
    is_edge[edges] = True
    breaks = (is_edge[:-1] & ~is_space & ~np.roll(is_space, 1)).cumsum()
    return is_edge[starts] & is_edge[stops] & (breaks[stops - 1] == breaks[starts])  # type: ignore[no-any-return]


@tight_kernel
def _hash_words(units: U16, edges: I64, flags: U8, hashes: U64, starts: I64) -> int:
    """Hashes each word, and each run of words with spaces between them that has a Han character, as a term may."""
    found = 0
    for first in range(len(edges) - 1):
        key, at, last, has_han = EMPTY_STRING, edges[first], first, False
        while last + 1 < len(edges) and (last == first or edges[last + 1] - edges[first] <= LONGEST_LITERAL):
            while at < edges[last + 1]:
                point, at = read_point(units, at, len(units))
                key, has_han = extend_hash(key, point), has_han or flags[point] & HAN > 0
            is_space = units[edges[last]] == _SPACE
            if not is_space and (last == first or has_han):
                hashes[found], starts[found] = key, edges[first]
                found += 1
            if at == len(units) or is_space == (units[at] == _SPACE) or units[edges[first]] == _SPACE:
                break
            last += 1
    return found


def count_uses(snapshot: Snapshot, batches: Chosen, segmenter: Segmenter, work: Work) -> Arrays:
    """Cuts the text once. Gives the sorted "hashes" of all the words that it is cut into, and the "uses" of each."""

    def count(excerpt: Excerpt) -> Tally:
        edges = word_edges(excerpt, segmenter)
        room = len(edges) + LONGEST_LITERAL * int(np.count_nonzero(excerpt.units == _SPACE))
        hashes, starts = np.empty(room, np.uint64), np.empty(room, np.int64)
        found = _hash_words(excerpt.units, edges, classes(), hashes, starts)
        return np.unique(hashes[:found][excerpt.owns(starts[:found])], return_counts=True)

    total, tallies, waiting = (np.zeros(0, np.uint64), np.zeros(0, np.int64)), [], 0
    for _, _, tally in search_in_order(snapshot, batches, count, work, "cutting"):
        tallies.append(tally)
        if (waiting := waiting + len(tally[0])) > max(_UNSUMMED, len(total[0]) // 4):
            total, tallies, waiting = _added(total, tallies), [], 0
    return dict(zip(("hashes", "uses"), _added(total, tallies) if waiting else total, strict=True))


def _added(total: Tally, tallies: list[Tally]) -> Tally:
    """The total is not sorted again with them, which would take several times its memory."""
    hashes, uses = map(np.concatenate, zip(*tallies, strict=True))
    order = np.argsort(hashes)
    hashes, firsts = hashes[order], np.ones(len(order), np.bool_)
    firsts[1:] = hashes[1:] != hashes[:-1]
    hashes, uses = hashes[firsts], np.add.reduceat(uses[order], np.flatnonzero(firsts))
    places = total[0].searchsorted(hashes)
    is_new = places == total[0].searchsorted(hashes, "right")
    total[1][places[~is_new]] += uses[~is_new]
    return np.insert(total[0], places[is_new], hashes[is_new]), np.insert(total[1], places[is_new], uses[is_new])


def find_word(excerpt: Excerpt, string: str, segmenter: Segmenter) -> tuple[I64, I64]:
    """As `find_string`, but only where the string is cut as a word."""
    starts, stops = find_string(excerpt, string)
    kept = are_uses(excerpt, word_edges(excerpt, segmenter), starts, stops) if len(starts) else starts
    return starts[kept], stops[kept]


def words_near(excerpt: Excerpt, starts: I64, stops: I64, segmenter: Segmenter, window: int) -> Counter[str]:
    """The `window` words before and after each span, within its sentence. Punctuation takes no place in a window."""
    units, edges = excerpt.units, word_edges(excerpt, segmenter)
    is_word = classes()[units[edges[:-1]]] > 0
    is_word |= (units[edges[:-1]] >= 0xD840) & (units[edges[:-1]] < 0xD8C0)  # a Han character outside the BMP
    firsts, ends, sentence = edges[:-1][is_word], edges[1:][is_word], SENTENCE_ENDS[units].cumsum()
    steps = np.arange(window)[:, None]
    places = np.concatenate([ends.searchsorted(starts, "right") - 1 - steps, firsts.searchsorted(stops) + steps])
    exists = (places >= 0) & (places < len(firsts))
    places = places[exists][sentence[firsts[places[exists]]] == np.broadcast_to(sentence[starts], exists.shape)[exists]]
    return Counter(map(excerpt.text, firsts[places].tolist(), ends[places].tolist()))
