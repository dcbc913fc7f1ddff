"""The kind of each word, from the coarse teacher's tags: by vote where it saw the word, and else by spelling."""

from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np

from taoci.cutting.model import STEPS
from taoci.lexicon.dictionary import TAGS as JIEBA_TAGS
from taoci.lexicon.dictionary import general_dictionary, tags
from taoci.ranking.network import softmax
from taoci.runtime.arrays import F32, I64, U32, Array
from taoci.text.choices import KINDS
from taoci.text.spelling import code_points, strings_of
from training.segmenter.corpus import Corpus
from training.segmenter.labels import JOIN
from training.silver import TAGS, spelled

_KIND_OF_TAG = {"PER": "person", "LOC": "place", "ORG": "organization", "v": "verb", "vd": "verb"}
_KIND_OF_TAG |= dict.fromkeys(("n", "nz", "nw", "vn", "an", "s"), "noun")
_LONGEST = 8
_SPELLING_VOTES = 1.5  # what a guess from the spelling counts for, beside the teacher's votes


def learn_kinds(corpus: Corpus, words: U32) -> tuple[Array, I64]:
    """The model's `kind_scores`, and the kind of each of `words`."""
    votes = _votes(corpus)
    seen, answers = code_points(np.array(list(votes))), np.array(list(votes.values()), np.float32)
    answers /= answers.sum(axis=1, keepdims=True)
    spelling = _fit(_features(seen)[:3], answers)
    guesses = softmax(_fit(_features(seen), answers)[_features(words)].sum(axis=0))
    counted = np.array([votes.get(word, [0] * len(KINDS)) for word in strings_of(words).tolist()])
    scores = np.clip(np.rint(STEPS * spelling[: 3 << 16]), -127, 127).astype(np.int8).reshape(3, 1 << 16, -1)
    return scores, (counted + _SPELLING_VOTES * guesses).argmax(axis=1)


def _votes(corpus: Corpus) -> dict[str, list[int]]:
    """From the words that the coarse teacher gave, and that the labels leave whole."""
    cuts, spelling = np.flatnonzero((corpus.labels != JOIN) | corpus.coarse), spelled(corpus.symbols)
    tagged = zip(
        pairwise(cuts.tolist()), pairwise(corpus.coarse[cuts].tolist()), corpus.tag[cuts].tolist(), strict=False
    )
    uses = Counter((spelling[a:b], tag) for (a, b), ends, tag in tagged if ends == (True, True) and b - a <= _LONGEST)
    votes: dict[str, list[int]] = defaultdict(lambda: [0] * len(KINDS))
    for (word, tag), count in uses.items():
        votes[word][KINDS.index(_KIND_OF_TAG.get(TAGS[tag], "other"))] += count
    return dict(votes)


def _features(words: U32) -> I64:
    """Four rows of a table for each word: by its first symbol, its last, its length, and its tag in jieba."""
    lengths = np.maximum(np.count_nonzero(words, axis=1), 1)
    values = words[:, 0], words[np.arange(len(words)), lengths - 1], lengths, tags(general_dictionary().entries(words))
    rows: I64 = np.stack(values) + (np.arange(4)[:, None] << 16)
    return rows


def _fit(features: I64, answers: F32) -> F32:
    """Logistic regression by AdaGrad. A long word that is not in the table counts as the longest that is."""
    table = np.zeros(((3 << 16) + JIEBA_TAGS, len(KINDS)), np.float32)
    rows, places = np.unique(features, return_inverse=True)
    weights = np.zeros((len(rows), len(KINDS)), np.float32)
    squares = weights + 1
    for _ in range(60):
        errors = np.tile(answers - softmax(weights[places].sum(axis=0)), (len(features), 1))
        gradient = (
            np.stack([np.bincount(places.reshape(-1), column, len(rows)) for column in errors.T], axis=1) - weights
        )
        squares += gradient**2
        weights += 0.7 * gradient / np.sqrt(squares)
    table[rows] = weights
    table[(2 << 16) + _LONGEST : 3 << 16] = table[(2 << 16) + _LONGEST]
    return table
