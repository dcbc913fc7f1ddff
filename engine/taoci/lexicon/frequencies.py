"""For exports to jieba: its own frequencies and tags, and the frequency that a new word needs to be kept whole.

jieba cuts a sentence so as to maximise the product of frequency / total over its words.
"""

import operator
from functools import cache
from typing import NamedTuple

import numpy as np

from taoci.lexicon.cached import cached_arrays
from taoci.lexicon.dictionary import fingerprint
from taoci.lexicon.lattice import START, STOP, WORD, best_before, find_arcs
from taoci.lexicon.lexicon import Lexicon
from taoci.lexicon.source import parse, source_lines
from taoci.runtime.arrays import I32, I64, U8, U32, U64, Array, Strings
from taoci.runtime.kernels import kernel
from taoci.text.spelling import code_points

CHARACTERS_PER_WORD = 1.6
# A short text overstates how common its words are: ten uses in one article would outweigh 中国, and take
# characters from other words wherever the dictionary is used. So rates are as if in this much more text.
PRIOR_CHARACTERS = 1_600_000


class Jieba(NamedTuple):
    """Unlike the general dictionary, it has exact spellings and frequencies. Word number 0 is any that jieba lacks."""

    slots: U64  # of a Lexicon, whose values are the words' numbers
    frequency: I32  # by number
    tag: U8  # by number: a place in `tags`
    tags: Strings

    @property
    def total(self) -> float:
        return float(self.frequency.sum())


class Standing(NamedTuple):
    """How some words stand in jieba before any is added."""

    frequency: I64  # 0 for a word that it lacks
    tag: Strings  # "" likewise
    least: I64  # the frequency that keeps the word whole when it stands alone, and is not below jieba's own


@cache
def jieba() -> Jieba:
    return Jieba(*cached_arrays(f"jieba-{fingerprint()}", Jieba._fields, _build))


def _build() -> Jieba:
    words, frequencies, tags = map(np.concatenate, zip(*parse(source_lines()), strict=True))
    names, places = np.unique(np.insert(tags, 0, ""), return_inverse=True)
    frequency = np.insert(frequencies, 0, 0).astype(np.int32)
    return Jieba(Lexicon.of(code_points(words)).slots, frequency, places.astype(np.uint8), names)


def rates(counts: Array, characters: int) -> I64:
    """The frequencies of words that occur so often in a corpus of `characters`."""
    scale = jieba().total * CHARACTERS_PER_WORD / (characters + PRIOR_CHARACTERS)
    scaled: I64 = (counts * scale).astype(np.int64)
    return scaled


def standing(words: Strings) -> Standing:
    stock, chars, whole = jieba(), code_points(words), np.zeros(len(words), np.int64)
    numbers = Lexicon(stock.slots).values(chars)
    _least_frequencies(stock.slots, stock.frequency, stock.total, chars, np.strings.str_len(words), whole)
    own = stock.frequency[numbers].astype(np.int64)
    return Standing(own, stock.tags[stock.tag[numbers]], np.maximum(own, whole))


@kernel
def _least_frequencies(slots: U64, frequency: I32, total: float, chars: U32, lengths: I64, least: I64) -> None:
    """For each word, the frequency at which it beats the likeliest way to cut it in pieces."""
    room = chars.shape[1] ** 2 + 1
    arcs, weights = np.empty((room, 3), np.int32), np.empty(room)
    best, last_arc = np.empty(room), np.empty(room, np.int32)
    for word in range(len(chars)):
        size = lengths[word]
        found = find_arcs(slots, chars[word], 0, size, size, arcs)
        for arc in range(found):
            is_whole = arcs[arc, STOP] - arcs[arc, START] == size
            weights[arc] = 0 if is_whole else max(frequency[arcs[arc, WORD]], 1) / total
        for place in range(size + 1):
            best[place] = place == 0
        best_before(arcs, weights[:found], operator.mul, best, last_arc)
        least[word] = int(best[size] * total) + 1
