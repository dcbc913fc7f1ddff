"""The model's tables: how characters are used, and which strings are common in any kind of text."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from taoci.lexicon.dictionary import Dictionary, levels
from taoci.lexicon.traits import TRAITS_RANGE
from taoci.ranking.cleaning import clean
from taoci.ranking.cuts import TOKEN_BITS
from taoci.ranking.evidence import gather_evidence
from taoci.ranking.network import Knowledge
from taoci.ranking.part import count_part
from taoci.runtime.arrays import F32, U32, Array, Bools
from taoci.runtime.hashing import hashes
from training.silver import Silver, joined, spelled
from training.verdicts import withheld

_PRIOR = 12  # made-up ordinary uses of each character, so that a rare one says little
_LEAST_TEXTS = 3  # in which an everyday string occurs twice
_LONGEST_EVERYDAY = 6
_WORD_STEPS = 8
_LONGEST_WORD = 4


class Library:
    """A lesson must not find its own strings common just because its own text was counted."""

    def __init__(self, texts: Mapping[str, Silver], dictionary: Dictionary) -> None:
        text = joined(texts.values())
        places = dictionary.places_of(text.chars)
        self._tables = _inside(text, places), *_hints(text, places), _words(text, dictionary)
        repeated = {name: _repeated_strings(text, dictionary) for name, text in texts.items()}
        keys, times = np.unique(np.concatenate([keys for keys, _ in repeated.values()]), return_counts=True)
        self._keys = np.append(keys[times >= _LEAST_TEXTS], np.uint32(2**32 - 1))
        self._uses = {name: np.zeros((len(self._keys), 2), np.float32) for name in texts}
        for name, (keys, as_word) in repeated.items():
            kept = np.isin(keys, self._keys)
            self._uses[name][np.searchsorted(self._keys, keys[kept])] = np.c_[np.ones(len(keys)), as_word][kept]

    def knowledge(self, without: Sequence[str] = ()) -> Knowledge:
        texts, as_word = sum(uses * (name not in without) for name, uses in self._uses.items()).T  # type: ignore[union-attr]
        uses = np.c_[texts, np.rint(_WORD_STEPS * as_word / np.maximum(texts, 1))] * (texts >= _LEAST_TEXTS)[:, None]
        return Knowledge(*self._tables, self._keys, uses.astype(np.uint8))


def _repeated_strings(text: Silver, dictionary: Dictionary) -> tuple[U32, F32]:
    """Their keys, and the share of each one's uses in which the teachers make it one word."""
    part = count_part(clean([spelled(text.chars)]), 2, _LONGEST_EVERYDAY)
    rows = np.flatnonzero(part.grams.candidate)
    strings = part.grams.spell(rows).tolist()
    as_word = Counter[str]()
    for cuts in (text.fine, text.coarse):
        for (word, _), starts in text.words(cuts).items():
            as_word[word] += len(starts)
    shares = np.minimum(np.array([as_word[string] for string in strings]) / (2 * part.uses[rows]), 1)
    keys = (gather_evidence(part.grams, part.uses, False, dictionary).keys[rows] >> 32).astype(np.uint32)
    free = ~withheld(strings)
    return keys[free], shares[free].astype(np.float32)


def _shares(places: Array, facts: Sequence[Bools], among: Bools | None = None, size: int = len(TRAITS_RANGE)) -> F32:
    """For each character or word, the root of the share of its uses of which each fact is true."""
    places, facts = (places, facts) if among is None else (places[among], [fact[among] for fact in facts])
    uses = np.bincount(places, minlength=size)
    true = np.stack([np.bincount(places[fact], minlength=len(uses)) for fact in facts], axis=1)
    usual = true.sum(axis=0) / len(places)
    shares: F32 = np.sqrt((true + _PRIOR * usual) / (uses[:, None] + _PRIOR)).astype(np.float32)
    return shares


def _inside(text: Silver, places: Array) -> F32:
    opens, closes = text.coarse, np.roll(text.coarse, -1)
    alone, first, last = opens & closes, opens & ~closes, closes & ~opens
    person, noun, verb = text.tagged("PER"), text.tagged("n", "nz", "vn"), text.tagged("v", "vd")
    long_first, long_last = first & ~np.roll(closes, -1), last & ~np.roll(opens, 1)
    facts = [
        alone & text.tagged("r", "p", "c", "u", "xc", "d", "f"),
        alone & verb,
        alone & noun,
        alone & text.tagged("a", "ad"),
        text.tagged("m", "q", "TIME"),
        text.fine & np.roll(text.fine, -1),
        first & person,
        ~opens & person,
        last & text.tagged("LOC"),
        last & text.tagged("ORG"),
        first & noun,
        last & noun,
        long_first & noun,
        long_last & noun,
        first & verb,
        last & verb,
    ]
    uses = np.bincount(places, minlength=len(TRAITS_RANGE))
    return np.column_stack([_shares(places, facts), np.log1p(uses) / 10]).astype(np.float32)


def _hints(text: Silver, places: Array) -> tuple[F32, F32]:
    """Whether a word starts after each character, and of what class; and likewise for one that ends before it."""
    classes = [
        text.tagged(*tags) for tags in (["PER"], ["LOC"], ["ORG"], ["n", "nz", "nw", "vn"], ["v"], ["m", "TIME"])
    ]

    def hints(neighbours: Array, cut: Bools) -> F32:
        return np.hstack([_shares(neighbours, [cut]), _shares(neighbours, classes, cut)])

    return hints(np.roll(places, 1), text.coarse), hints(np.roll(places, -1), np.roll(text.coarse, -1))


def _words(text: Silver, dictionary: Dictionary) -> F32:
    """How the dictionary's words are used where the fine teacher finds them, by their tokens."""
    cuts = np.flatnonzero(text.fine)
    start, stop = cuts[:-1], cuts[1:]
    offsets = np.arange(_LONGEST_WORD)
    chars = text.chars.take(start[:, None] + offsets, mode="clip") * (offsets < (stop - start)[:, None])
    kept = (stop - start <= _LONGEST_WORD) & (levels(dictionary.entries(chars)) > 0)
    tokens = (hashes(dictionary.simplified.take(chars, mode="clip")) >> 64 - TOKEN_BITS).astype(np.int64)
    opens, closes, person = text.coarse[start], text.coarse[stop], text.tagged("PER")
    classes = (["PER"], ["LOC"], ["n", "nz"], ["vn"], ["v"], ["a", "ad", "d"])
    facts = [opens & closes & text.tagged(*tags)[start] for tags in classes]
    facts += [opens & ~closes, closes & ~opens, text.tagged("w")[stop], person[stop] & ~person[start]]
    facts += [text.tagged("n", "vn", "nz")[stop] & text.tagged("n", "vn", "nz", "a")[start]]
    return np.round(16 * _shares(tokens, facts, kept, 1 << TOKEN_BITS)) / np.float32(16)  # compresses well
