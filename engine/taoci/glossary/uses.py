"""Stored counts of uses, and how far a word's uses mark a text. Quick commands import this, so it avoids numba."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np

from taoci.curation.decisions import Decisions
from taoci.cutting.model import model_version
from taoci.glossary.excerpts import Chosen
from taoci.lexicon.dictionary import TAG_GROUPS, general_dictionary, probabilities, tags
from taoci.runtime.arrays import F64, I64, Strings
from taoci.runtime.hashing import hashes
from taoci.store.derived import Arrays, batches_key, kept_arrays
from taoci.store.snapshot import Snapshot
from taoci.text.spelling import code_points

_CHARACTERS_PER_WORD = 1.6
_COMMON = 1e-4  # a rate for each word of text. Words much rarer than this, here and elsewhere, have a key near 0.
# jieba's counts come from the press, where 明天 and 也许 are rare. Such words get at least this rate, by their tags:
# adverbs, pronouns, prepositions and conjunctions, particles, numbers, and words of time and place.
_EVERYDAY = 1e-3
_GRAMMAR_TAGS = [tag for tag, group in enumerate(TAG_GROUPS, 1) if group[0] in "drpumf"]

_opened: WeakKeyDictionary[Snapshot, tuple[int, Arrays | None]] = WeakKeyDictionary()


def kept_uses(
    snapshot: Snapshot, scores_version: str, batches: Chosen, grain: str, count: Callable[[], Arrays] | None
) -> Arrays | None:
    """The result of `cuts.count_uses`. It is stored under all that the cut depends on, besides the text."""
    decisions = Decisions(snapshot.data.parent)
    key = repr([model_version(), scores_version, decisions.version, batches_key(snapshot, batches)])
    return kept_arrays(snapshot, f"{'batch_' * bool(batches)}{grain}_uses", key, count)


def stored_uses(snapshot: Snapshot, scores_version: str, word: str) -> int | None:
    """One word's uses at the coarse grain, if they have been counted. The counts stay open while they are current."""
    version = Decisions(snapshot.data.parent).version
    known_at, counted = _opened.get(snapshot, (None, None))
    if known_at != version or counted is None:
        _, counted = _opened[snapshot] = version, kept_uses(snapshot, scores_version, None, "coarse", None)
    return int(uses_of(counted, np.array([word]))[0]) if counted else None


def uses_of(counted: Arrays, words: Strings) -> I64:
    """Each word's uses, from the result of `cuts.count_uses`."""
    if not len(counted["hashes"]):
        return np.zeros(len(words), np.int64)
    wanted = hashes(code_points(words))
    rows = np.minimum(counted["hashes"].searchsorted(wanted), len(counted["hashes"]) - 1)
    return np.where(counted["hashes"][rows] == wanted, counted["uses"][rows], 0)


def keyness(words: Strings, uses: I64, characters: int) -> F64:
    """Kilgarriff's "simple maths", in doublings: each word's rate here against its rate in jieba's dictionary."""
    entries = general_dictionary().entries(code_points(words))
    general = np.maximum(probabilities(entries), _EVERYDAY * np.isin(tags(entries), _GRAMMAR_TAGS))
    key: F64 = np.log2((uses * _CHARACTERS_PER_WORD / max(characters, 1) + _COMMON) / (general + _COMMON))
    return key.round(6)
