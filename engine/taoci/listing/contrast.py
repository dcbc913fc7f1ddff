"""How far a word's rate in one text stands out from its rate in another, and which trending words repeat others."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from taoci.runtime.arrays import F64, I64, Bools

# By chance alone, chi-squared with one degree of freedom exceeds this once in 10,000 times.
_SIGNIFICANT = 15.13
# A word with this share of its occurrences inside one longer word is a piece of it, and no term of its own.
_MOSTLY = 0.75
# So is a word that the segmenter cuts out at under this share of its occurrences, as 十五 is in 十五五 and 二十五.
_SELDOM_CUT_OUT = 0.3
# Two words side by side are a mere phrase if the pair has under this share of the occurrences of each.
_SELDOM = 0.25


class Contrast(NamedTuple):
    """Some words' counts in a text of `characters`, against those in another of `rest_characters`."""

    count: I64  # type: ignore[assignment]
    rest_count: I64
    characters: int
    rest_characters: int
    weight: F64 | I64  # how many independent occurrences each count is worth
    prior: float  # the weight added to both texts, which pulls the trend of a rare word towards 0

    def trend(self) -> F64:
        """log2((weight + prior) / (expected + prior)): 0 at the other text's rate, 1 for each doubling.

        It is the Bayesian average of the ratio of the rates. `expected` is the weight that the other text's rate
        predicts here, with half an occurrence added, since absence from a small text proves little.
        """
        worth = self.weight / np.maximum(self.count, 1)
        expected = (self.rest_count + 0.5) * (self.characters / self.rest_characters) * worth
        trend: F64 = np.log2((self.weight + self.prior) / (expected + self.prior))
        return trend.round(10)

    def stands_out(self) -> Bools:
        """Commoner here, and by more than chance: Dunning's log-likelihood ratio test."""
        share = self.characters / (self.characters + self.rest_characters)
        both = self.count + self.rest_count
        evidence = 2 * (_surprise(self.count, both * share) + _surprise(self.rest_count, both * (1 - share)))
        return (self.trend() > 0) & (evidence >= _SIGNIFICANT)


def _surprise(seen: I64, expected: F64) -> F64:
    ratio: F64 = np.divide(seen, expected, out=np.ones(len(seen)), where=seen > 0)
    return np.log(ratio) * seen


def nested_variants(words: Sequence[str], rates: Contrast, uses: I64, listed: Bools, known: Bools) -> Bools:
    """Which words are only pieces of others, or only repeat another that is `listed` and stands out.

    `uses` says how often each is cut as a word. The `known` are in the general dictionary.
    """
    count, trend, leads = rates.count, rates.trend(), listed & rates.stands_out()
    rows = {word: row for row, word in enumerate(words)}
    pairs = [(rows[piece], outer) for outer, word in enumerate(words) for piece in _substrings(word) if piece in rows]

    def is_phrase(inner: int, outer: int) -> bool:
        """Whether the outer word is the inner one beside another listed word, and both mostly occur apart."""
        word, piece = words[outer], words[inner]
        other = rows.get(word.removeprefix(piece) if word.startswith(piece) else word.removesuffix(piece), outer)
        return bool(listed[other] and count[outer] < _SELDOM * min(count[inner], count[other]))

    is_piece = np.zeros(len(words), np.bool_)
    for inner, outer in pairs:
        is_piece[inner] |= leads[outer] and count[outer] >= _MOSTLY * count[inner]
    # A new word stands for all longer words that hold it. A known word stands only for phrases, since new terms are
    # often made of known words: 渔夫 stands for 渔夫出海, but not for 渔夫节.
    stands_for = [
        (inner, outer)
        for inner, outer in pairs
        if leads[inner] and trend[inner] >= trend[outer] / 2 and (not known[inner] or is_phrase(inner, outer))
    ]
    own = uses.copy()  # with those inside the longer words that it stands for
    for inner, outer in stands_for:
        own[inner] += uses[outer]
    is_piece |= own < _SELDOM_CUT_OUT * count
    variant = is_piece.copy()
    variant[[outer for inner, outer in stands_for if not is_piece[inner]]] = True
    return variant


def _substrings(word: str) -> set[str]:
    return {word[start:stop] for start in range(len(word)) for stop in range(start + 2, len(word) + 1)} - {word}
