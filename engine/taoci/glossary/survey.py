"""For each word of a list, from one pass over the stored text: its documents, its first use, and its best example."""

import os
from functools import cache

import numpy as np

from taoci.cutting.segmenter import Segmenter
from taoci.glossary.cuts import are_uses, word_edges
from taoci.glossary.excerpts import SENTENCE_ENDS, Chosen, Excerpt, character_flags, search_in_order
from taoci.lexicon.dictionary import general_dictionary, levels
from taoci.listing.columns import Page, take
from taoci.measuring.matcher import Matcher
from taoci.runtime.arrays import F64, I64, Array, Strings
from taoci.runtime.work import Work
from taoci.store.snapshot import Snapshot
from taoci.text.characters import HAN, classes

_OPENING, _CLOSING = character_flags("“‘「『（(《【["), character_flags("”’」』）)》】]")
_AFTER_A_STOP = character_flags("”’」』）") | SENTENCE_ENDS & ~character_flags("\n")  # still part of that sentence
_STOPS = character_flags("。！？!?") | _AFTER_A_STOP
_BEST_LENGTH = 20  # characters in an example, besides the word
_REACH = 120  # units at most on either side of the word, in a sentence that has no end nearer
_NO_USE = 1 << 60  # added to the place or the cost of an occurrence that is not cut as the word


@cache
def _oddness() -> F64:
    """How far each unit makes a sentence untypical: least for common characters, most for signs and rare characters."""
    level = levels(general_dictionary().entries(np.arange(1 << 16, dtype=np.uint32)[:, None]))
    oddness = np.where(classes()[: 1 << 16] & HAN, np.clip(1 - level / 100, 0, 1), 1.0)
    return np.where(character_flags("，。"), 0, oddness)


def _sentences(excerpt: Excerpt, starts: Array, stops: Array) -> tuple[I64, I64, I64]:
    """Where each span's sentence starts and stops, and its cost as an example. Whole, short and plain is cheapest."""
    units = excerpt.units
    ends = np.flatnonzero(SENTENCE_ENDS[units]) + 1
    while (goes_on := _AFTER_A_STOP[units.take(ends, mode="clip")] & (units[ends - 1] != ord("\n"))).any():
        ends += goes_on
    ends = np.concatenate([[0], ends - (units[ends - 1] == ord("\n")), [len(units)]])
    whole = ends[ends.searchsorted(starts, "right") - 1], ends[ends.searchsorted(stops)]
    first, last = np.maximum(whole[0], starts - _REACH), np.minimum(whole[1], stops + _REACH)
    first += units[first] == ord("\n")

    def within(values: Array) -> Array:
        sums = np.concatenate([[0], values.cumsum()])
        return sums[last] - sums[first]  # type: ignore[no-any-return]

    cost = np.abs(np.log2((last - first - (stops - starts) + 1) / _BEST_LENGTH))
    cost += 4 * within((100 * _oddness()[units]).astype(np.int64)) / 100 / (last - first)
    cost += 1.5 * (within(_OPENING[units].astype(np.int64) - _CLOSING[units]) != 0) + 1.5 * ~_STOPS[units[last - 1]]
    return first, last, (100 * cost).astype(np.int64)


def survey(snapshot: Snapshot, batches: Chosen, words: Strings, segmenter: Segmenter, work: Work) -> Page:
    """The columns documents, first and example for distinct words, and `order`, which is highest for the earliest.

    A word that is never cut out alone takes its first use and its example from inside longer words.
    """
    matcher, size = Matcher.of(words), len(words)
    documents, last_document = np.zeros(size, np.int64), np.full(size, -1)
    place, cost = np.full((2, size), 2 * _NO_USE)
    first, example = np.full((2, size), "", object)

    def search(excerpt: Excerpt) -> tuple[Excerpt, Page, I64, int]:
        hits = matcher.find(excerpt.units, excerpt.start, excerpt.stop)
        hits = hits.take(excerpt.owns(hits.start))
        word, starts, stops = hits.string.astype(np.int64), hits.start.astype(np.int64), matcher.ends(hits)
        stretches = excerpt.stretches()
        if not len(word):
            return excerpt, {}, word, int(stretches.opens.sum())
        is_use = are_uses(excerpt, word_edges(excerpt, segmenter), starts, stops)
        in_documents = np.unique(stretches.opens.cumsum()[stretches.holding(starts[is_use])] * size + word[is_use])
        found = dict(zip(("from", "to", "cost"), _sentences(excerpt, starts, stops), strict=True))
        found |= {"word": word, "start": starts, "place": _NO_USE * ~is_use, "cost": found["cost"] + _NO_USE * ~is_use}
        # Other threads only ever lower these two arrays, so nothing is dropped here that could still be the best.
        found = take(found, (found["cost"] < cost[word]) | (found["place"] + _NO_USE <= place[word]))
        return excerpt, take(found, np.argsort(found["start"], kind="stable")), in_documents, int(stretches.opens.sum())

    # A glossary is often sent to others, so it leaves out the folder that all the files are in.
    files = list(filter(os.path.isabs, snapshot.catalog.sources))
    folder = os.path.commonprefix(files)  # noqa: RUF071 (commonpath fails for two drives)
    folder, units_read, documents_read = folder[: folder.rfind(os.sep) + 1], 0, 0
    for block, line, (excerpt, found, in_documents, opened) in search_in_order(
        snapshot, batches, search, work, "cutting"
    ):
        document, word = np.divmod(in_documents + documents_read * size, max(size, 1))
        np.add.at(documents, word, document != last_document[word])
        np.maximum.at(last_document, word, document)
        if found:
            found["place"] += units_read + found["start"] - excerpt.start
            found["start"] = line + excerpt.lines_before(found["start"])
            for begin, end, its_cost, row, its_line, its_place in zip(
                *(c.tolist() for c in found.values()), strict=True
            ):
                if its_place < place[row]:
                    place[row], first[row] = its_place, f"{block.source.removeprefix(folder)}:{its_line}"
                if its_cost < cost[row]:
                    cost[row], example[row] = its_cost, excerpt.text(begin, end).strip()
        units_read, documents_read = units_read + excerpt.stop - excerpt.start, documents_read + opened
    order = -np.where(place < 2 * _NO_USE, place % _NO_USE, place)
    return {"documents": documents, "first": first, "example": example, "order": order}
