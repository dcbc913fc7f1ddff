"""Choosing the model's patterns, and the groups through which rare ones share what is learned."""

from collections import Counter, defaultdict
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from taoci.cutting import atoms
from taoci.cutting.model import FIRST_PATTERN, LONGEST_PATTERN
from taoci.lexicon.dictionary import general_dictionary, levels, tags
from taoci.lexicon.source import source_lines
from taoci.runtime.arrays import F32, I64, U32, Bools
from taoci.text.spelling import code_points
from training.segmenter.corpus import Corpus, joining_symbols
from training.segmenter.labels import CUT, JOIN
from training.silver import points, spelled

_LEAST_PAIRS, _LEAST_TRIPLES = 3, 6  # occurrences of a string that is no word
_LEAST_USES = 3  # of a word that no dictionary has, in two texts or more
_LEVELS_IN_A_GROUP = 16
_SYMBOL_GROUPS = 48


class Patterns(NamedTuple):
    """Each array has a value for each of the model's rows, but `spellings`, which starts at FIRST_PATTERN."""

    spellings: U32
    is_word: Bools
    group: I64
    dropout: F32  # how often training hides the pattern, so that the model also learns to cut what it has not seen
    symbol_group: I64  # for each symbol


def words_of(corpus: Corpus) -> tuple[Counter[str], dict[str, set[int]]]:
    """How often the labels give each word, and in which texts."""
    spelling, uses, sources = spelled(corpus.symbols), Counter[str](), defaultdict(set)
    cuts = np.flatnonzero(corpus.labels != JOIN)
    is_sure = (corpus.labels[cuts] == CUT).tolist()
    for (start, stop), sure, source in zip(
        pairwise(cuts.tolist()), pairwise(is_sure), corpus.source[cuts].tolist(), strict=False
    ):
        if sure == (True, True):
            uses[word := spelling[start:stop]] += 1
            sources[word].add(source)
    return uses, sources


def choose_patterns(corpus: Corpus, table: U32) -> Patterns:
    uses, sources = words_of(corpus)
    counts = _frequent(corpus.symbols, 2, _LEAST_PAIRS) | _frequent(corpus.symbols, 3, _LEAST_TRIPLES)
    learned = {word for word, n in uses.items() if n >= _LEAST_USES and len(sources[word]) > 1}
    strings = sorted(s for s in {*counts, *learned, *_general_words(table)} if 2 <= len(s) <= LONGEST_PATTERN)
    seen = {string: max(counts.get(string, 0), uses[string]) for string in strings}
    strings.sort(key=lambda string: -(seen[string] + 1).bit_length())  # so that the commonest rows share the cache
    spellings = code_points(np.array(strings))
    entries, lengths = general_dictionary().entries(spellings), np.count_nonzero(spellings, axis=1)
    is_general, is_learned = levels(entries) > 0, np.array([string in learned for string in strings])

    shapes = np.stack(
        [np.minimum(lengths, 5), tags(entries), -(-levels(entries) // _LEVELS_IN_A_GROUP), is_learned & ~is_general]
    )
    group = np.unique(shapes, axis=1, return_inverse=True)[1].reshape(-1)
    dropout = np.where(
        is_general, 0.1 / (1 + levels(entries) / 20) ** 2, 3 / (3 + np.array([seen[string] for string in strings]))
    )
    # Strings that are no words have nothing in common: theirs is group 0, which stays empty.
    group = np.where(is_general | is_learned, group, -1)
    lead = np.zeros(FIRST_PATTERN, np.int64)
    return Patterns(
        spellings,
        np.r_[lead, group + 1] > 0,
        np.r_[lead, 1 + group],
        np.r_[lead, dropout].astype(np.float32),
        _alike_symbols(),
    )


def _general_words(table: U32) -> list[str]:
    """jieba's words, in symbols."""
    text = "\n".join(line.split()[0] for line in source_lines())
    return spelled(atoms.atoms_of(points(text), table).symbols).split()


def _frequent(symbols: U32, length: int, least: int) -> dict[str, int]:
    """Strings of symbols with their counts. A stop or a sign can be only at one end."""
    windows = np.lib.stride_tricks.sliding_window_view(symbols, length)
    keys, counts = np.unique(windows.astype(np.int64) @ (1 << 16 * np.arange(length)), return_counts=True)
    chars = (keys[counts >= least, None] >> 16 * np.arange(length) & 0xFFFF).astype(np.uint32)
    apart = ~joining_symbols()[chars]
    kept = (apart.sum(axis=1) <= 1) & ~apart[:, 1:-1].any(axis=1)
    return dict(zip(map(spelled, chars[kept]), counts[counts >= least][kept].tolist(), strict=True))


def _alike_symbols() -> I64:
    """Groups of characters that play the same roles in jieba's words, by k-means."""
    dictionary = general_dictionary()
    traits = dictionary.traits / dictionary.traits[dictionary.traits.any(axis=1)].std(axis=0)
    centres = traits[np.random.default_rng(0).choice(np.flatnonzero(traits.any(axis=1)), _SYMBOL_GROUPS, replace=False)]
    for _ in range(15):
        nearest = ((centres**2).sum(axis=1) - 2 * traits @ centres.T).argmin(axis=1)
        centres = np.array([traits[nearest == n].mean(axis=0) if n in nearest else c for n, c in enumerate(centres)])
    groups: I64 = 1 + np.where(joining_symbols(), nearest[dictionary.places_of(np.arange(0x10000))], _SYMBOL_GROUPS)
    return groups
