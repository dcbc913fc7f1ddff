"""Trying dictionary entries on the text that they came from, before any segmenter has to live with them.

The text is first cut as jieba cuts it without them. Where an entry's ends fall between those tokens, it only joins
them, and mends a word. Where an end falls inside a token, one of the two is wrong: 挺好 breaks 挺/好看, but 袭人 mends
袭/人道. The text settles it, by how much it uses the pieces of either cut elsewhere.
"""

import operator
from typing import Any, NamedTuple

import numpy as np

from taoci.lexicon.frequencies import CHARACTERS_PER_WORD, jieba
from taoci.lexicon.lattice import START, STOP, WORD, best_after, best_before, find_arcs
from taoci.lexicon.lexicon import Lexicon
from taoci.runtime.arrays import F64, I32, I64, U32, U64, Array, Bools, Strings
from taoci.runtime.kernels import inlined, kernel, tight_kernel
from taoci.text.spelling import code_points

# To overrule a word of jieba's, an entry's cut must be this many times as likely. Counts alone favour a free
# phrase some tens of times, since they cannot tell it from a word, and favour a name thousands of times.
_ODDS = 200.0
# jieba's frequencies count for this many tokens of text, so that a word unseen in a short text is still possible.
_PRIOR_TOKENS = 20_000.0
_ARCS_PER_CHARACTER = 8  # there is room for so many; only words nested in one another could make more
_UNKNOWN_CHARACTERS = 1 << 16


class Uses(NamedTuple):
    """Every use of some entries that would change the cut."""

    entry: I64
    needs: F64  # the frequency above which jieba takes it
    gain: I64  # 1 if it mends a word, and -1 if it breaks one
    joins: Bools  # whether it only joins whole tokens

    def balance(self, entries: int, taken: Bools | slice = slice(None)) -> I64:
        """For each entry, the words mended less the words broken by the uses that are `taken`."""
        return np.bincount(self.entry[taken], self.gain[taken], entries).astype(np.int64)

    def best_frequencies(self, least: I64, most: I64) -> I64:
        """For each entry, the frequency in its range with the best balance. `most` wherever nothing is broken."""
        open_ = np.flatnonzero((self.needs >= least[self.entry]) & (self.needs < most[self.entry]))
        open_ = open_[np.lexsort((self.needs[open_], self.entry[open_]))]
        chosen = most.copy()
        _choose(self.entry[open_], self.needs[open_], self.gain[open_], least, chosen)
        return chosen


class _Cut(NamedTuple):
    """A text as jieba cuts it, apart from its guesses at unknown words."""

    text: U32
    slots: U64  # of jieba's lexicon
    frequency: I32  # of each of its words
    total: float
    before: F64  # the log probability of the best cut up to each place
    after: F64  # and from each place on
    starts: I32  # of the token at each place
    words: I32  # the number of that token's word
    used: I32  # how often each word is a token


class Trial:
    def __init__(self, text: str) -> None:
        points, stock = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32).copy(), jieba()
        before, after = np.full((2, len(points) + 1), -np.inf)
        starts, words = np.zeros((2, len(points) + 1), np.int32)
        used = np.zeros(len(stock.frequency) + _UNKNOWN_CHARACTERS, np.int32)
        self._cut = _Cut(points, stock.slots, stock.frequency, stock.total, before, after, starts, words, used)
        self._arcs = np.empty((_ARCS_PER_CHARACTER * len(points) + 1, 3), np.int32)
        _cut_text(self._cut, self._arcs)

    def uses(self, words: Strings) -> Uses:
        cut = self._cut
        arcs = self._arcs[: _find(Lexicon.of(code_points(words)).slots, cut.text, self._arcs)]
        arcs = arcs[arcs[:, WORD] > 0]
        start, end, entry = arcs[np.argsort(arcs[:, WORD], kind="stable")].T.astype(np.int64, order="C")
        gain = np.zeros(len(entry), np.int64)
        _judge(cut, entry, start, end, gain)
        changes = np.flatnonzero(gain)
        start, end = start[changes], end[changes]
        margin = cut.after[0] - cut.before[start] - cut.after[end]
        joins = (cut.starts[start] == start) & (cut.starts[end] == end)
        return Uses(entry[changes] - 1, cut.total * np.exp(margin), gain[changes], joins)


@tight_kernel
def _find(slots: U64, text: U32, arcs: I32) -> int:
    return find_arcs(slots, text, 0, len(text), len(text), arcs)


@inlined
def _word_of(cut: _Cut, text: U32, arc: I32) -> Any:
    """An arc's place in `used`. Characters that jieba lacks have theirs after its words."""
    return arc[WORD] or len(cut.frequency) + text[arc[START]] % _UNKNOWN_CHARACTERS


@kernel
def _cut_text(cut: _Cut, arcs: I32) -> None:
    size = len(cut.text)
    weights, best_arc = np.empty(_find(cut.slots, cut.text, arcs)), np.empty(size + 1, np.int32)
    for arc in range(len(weights)):
        weights[arc] = np.log(max(cut.frequency[arcs[arc, WORD]], 1) / cut.total)
    cut.before[0] = cut.after[size] = 0
    best_before(arcs, weights, operator.add, cut.before, best_arc)
    best_after(arcs, weights, operator.add, cut.after, best_arc)
    start = 0
    while start < size:
        stop, word = arcs[best_arc[start], STOP], _word_of(cut, cut.text, arcs[best_arc[start]])
        for place in range(start, stop):
            cut.starts[place], cut.words[place] = start, word
        cut.used[word] += 1
        start = stop
    cut.starts[size] = size


@inlined
def _likelihood(cut: _Cut, word: Any) -> Any:
    """The log probability of a word in this text."""
    prior = _PRIOR_TOKENS * (cut.frequency[word] if word < len(cut.frequency) else 1) / cut.total
    return np.log((cut.used[word] + prior) / (len(cut.text) / CHARACTERS_PER_WORD + _PRIOR_TOKENS))


@kernel
def _leftover(cut: _Cut, text: U32) -> float:
    """The log probability of the likeliest cut of what an entry leaves of the tokens around it."""
    if not len(text):
        return 0.0
    arcs, best = np.empty((len(text) ** 2 + 1, 3), np.int32), np.full(len(text) + 1, -np.inf)
    weights, best[0] = np.empty(_find(cut.slots, text, arcs)), 0
    for arc in range(len(weights)):
        weights[arc] = _likelihood(cut, _word_of(cut, text, arcs[arc]))
    best_before(arcs, weights, operator.add, best, np.empty(len(best), np.int32))
    return float(best[-1])


@inlined
def _token_end(starts: Array, place: Any) -> Any:
    """The first place from this one on that lies between tokens."""
    while starts[place] != place:
        place += 1
    return place


@kernel
def _judge(cut: _Cut, entry: I64, start: I64, end: I64, gain: I64) -> None:
    """Set the `gain` of each use. The uses of an entry lie together."""
    text, starts, words, used = cut.text, cut.starts, cut.words, cut.used
    tokens = len(text) / CHARACTERS_PER_WORD
    first = 0
    while first < len(entry):
        last = first
        while last < len(entry) and entry[last] == entry[first]:
            last += 1
        # Tokens that the entry overlaps are no evidence against it, so they are set aside meanwhile.
        _count_overlapped(starts, words, used, start[first:last], end[first:last], -1)
        for use in range(first, last):
            low, high = starts[start[use]], _token_end(starts, end[use])
            if low == start[use] and high == end[use]:
                gain[use] = starts[high - 1] != low  # nothing changes if it is a token already
                continue
            if starts[high - 1] == low:
                gain[use] = -1  # it lies inside one token
                continue
            # What is left of a broken token may make a word with its neighbour, as in 快/递给/力 beside 给力.
            if 0 < low < start[use]:
                low = starts[low - 1]
            if end[use] < high < len(text):
                high = _token_end(starts, high + 1)
            odds = np.log((last - first) / (tokens + _PRIOR_TOKENS))
            odds += _leftover(cut, text[low : start[use]])
            odds += _leftover(cut, text[end[use] : high])
            for place in range(low, high):
                if starts[place] == place:
                    odds -= _likelihood(cut, words[place])
            gain[use] = 1 if odds > np.log(_ODDS) else -1
        _count_overlapped(starts, words, used, start[first:last], end[first:last], 1)
        first = last


@kernel
def _count_overlapped(starts: Array, words: Array, used: Array, start: Array, end: Array, step: int) -> None:
    done = 0
    for use in range(len(start)):
        for place in range(max(starts[start[use]], done), end[use]):
            if starts[place] == place:
                used[words[place]] += step
        done = end[use]


@kernel
def _choose(entry: Array, needs: Array, gain: Array, least: Array, chosen: Array) -> None:
    """Lower `chosen` to between two uses, where the balance is best. Uses come by entry, and then by `needs`."""
    use = 0
    while use < len(entry):
        word, most = entry[use], chosen[entry[use]]
        low, balance, best = least[word], 0, -1
        while use < len(entry) and entry[use] == word:
            high = int(needs[use])  # the last frequency that does not take this use
            if high >= low and balance > best:
                best, chosen[word] = balance, int(np.sqrt(low * high))
            low, balance = high + 1, balance + gain[use]
            use += 1
        if balance >= best:
            chosen[word] = most
