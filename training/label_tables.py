"""The model's tables of labels: how a string, and strings with its first or last word, were labelled in each text."""

from collections.abc import Mapping, Sequence

import numpy as np

from taoci.lexicon.dictionary import Dictionary
from taoci.lexicon.traits import TRAITS_RANGE
from taoci.ranking.cuts import TOKEN_BITS, Lookup, best_cuts
from taoci.runtime.arrays import F32, U8, U32, U64, Array
from taoci.runtime.hashing import hashes
from taoci.text.spelling import code_points
from training.silver import points, spelled
from training.string_labels import FRAGMENT, PHRASE
from training.styles import spaced

LAST_KEY = np.uint32(2**32 - 1)  # ends a sorted table, so that a search always lands on a row
_COUNTED = (PHRASE, FRAGMENT, "person", "place", "organization", "noun")
_MOST_VOTES = 3
_PRIOR = 2  # made-up strings without a label, so that a rare word says little


def string_hashes(strings: Sequence[str], dictionary: Dictionary) -> U64:
    """Of their Simplified forms, as `Evidence.keys` has them."""
    return hashes(dictionary.simplified.take(code_points(np.array(strings, str)), mode="clip"))


def string_keys(strings: Sequence[str], dictionary: Dictionary) -> U32:
    """The top halves of those hashes, by which the model's tables of strings are sorted."""
    return (string_hashes(strings, dictionary) >> 32).astype(np.uint32)


class LabelTables:
    def __init__(self, labels: Mapping[str, Mapping[str, str]], dictionary: Dictionary) -> None:
        """`labels` has each text's labelled strings."""
        rows = [(name, string, label) for name, its in labels.items() for string, label in its.items()]
        self._texts, strings, given = map(np.array, zip(*rows, strict=True))
        is_counted = given[:, None] == np.array(_COUNTED)
        self._votes = np.c_[~is_counted[:, :2].any(axis=1), is_counted].astype(np.float32)  # the first is for a word
        chars, lengths = code_points(strings), np.strings.str_len(strings).astype(np.uint8)
        tokens = best_cuts(chars, lengths, Lookup.of(dictionary)).tokens.astype(np.int64)
        self._words = tokens[:, 0], tokens[:, 1]
        self._characters = dictionary.places_of(chars[:, 0]), dictionary.places_of(chars[range(len(rows)), lengths - 1])
        with_spaces = np.array(spelled(spaced(points("\n".join(strings.tolist())))[0]).split("\n"))
        self._spellings = np.r_[np.arange(len(rows)), np.flatnonzero(with_spaces != strings)]
        keys = string_keys(np.r_[strings, with_spaces[with_spaces != strings]].tolist(), dictionary)
        self._keys, self._key_of = np.unique(np.append(keys, LAST_KEY), return_inverse=True)

    def without(self, texts: Sequence[str]) -> tuple[F32, F32, U32, U8]:
        """By first and last word, by first and last character, and by whole string, as `Knowledge` holds them."""
        votes = self._votes * ~np.isin(self._texts, texts)[:, None]
        by_word = np.array([_shares(tokens, votes, 1 << TOKEN_BITS) for tokens in self._words])
        by_character = np.array([_shares(places, votes, len(TRAITS_RANGE)) for places in self._characters])
        by_string = _sums(self._key_of[:-1], votes[self._spellings], len(self._keys))
        return by_word, by_character, self._keys, np.minimum(by_string, _MOST_VOTES).astype(np.uint8)


def _sums(rows: Array, votes: Array, size: int) -> F32:
    return np.column_stack([np.bincount(rows, column, size) for column in votes.T]).astype(np.float32)


def _shares(rows: Array, votes: Array, size: int) -> F32:
    """The share of each label among the strings of a row, and how many they are."""
    sums = _sums(rows, votes, size)
    strings = sums[:, :3].sum(axis=1, keepdims=True)
    return np.hstack([sums / (strings + _PRIOR), np.log1p(strings) / 4])
