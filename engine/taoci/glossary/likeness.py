"""How like some examples each word is: a linear model over the words' vectors, fitted to the examples."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, starmap

import numpy as np

from taoci.errors import UsageError
from taoci.listing.columns import rows_among
from taoci.runtime.arrays import F32, F64, I32, I64, U8, Array, Strings
from taoci.runtime.kernels import tight_kernel
from taoci.text.characters import fold

FEATURE_BITS = 20
FULL_VALUE = 255  # a stored value of this stands for 1

_BACKGROUND_FEATURES = 200_000  # of the words at large that the examples are set against
_MOST_EXAMPLES = 300  # of either sort. Beyond that a sample serves as well, and keeps a fit quick.
_PENALTY = 0.1 * FULL_VALUE**2  # on the squared weights
_STEPS = 6
_DOUBT = 0.3  # standard deviations of the predictions that a word loses for each factor of e by which its score is low
_SMOOTHED = 300  # the best words, whose order `_smooth` changes
_NEAREST = 15


@dataclass(frozen=True, repr=False, eq=False)
class Likeness:
    """The vectors of an index's words, as a sparse matrix. `fit` may be called again and again, from any thread."""

    words: Strings  # in order
    scores: F64
    starts: I64  # word i has the features and values from starts[i] to starts[i + 1], and at least one
    features: I32  # numbered from the commonest, so that the weights most often read lie together in the cache
    values: U8

    def rows(self, words: Strings) -> I64:
        """Each word's place in the result of `fit`. Words without a vector share the last place, which holds NaN."""
        return rows_among(self.words, words)

    def fit(self, like: Iterable[str], unlike: Iterable[str] = ()) -> tuple[F64, list[str]]:
        """Every word's likeness, from 0 to 1, and the examples that have no vector and so could not be used."""
        like, unlike = (np.array(fold("\n".join(examples)).splitlines(), np.str_) for examples in (like, unlike))
        wanted, unwanted = self.rows(like), self.rows(unlike)
        if (likeness := self.fit_rows(wanted, unwanted)) is None:
            lacking = ", ".join(sorted(like[wanted < 0].tolist())[:5]) or "there are none"
            raise UsageError(
                f"None of the examples ({lacking}) is a word of this text. "
                "Give `like` some words that `taoci words` lists."
            )
        return likeness, like[wanted < 0].tolist() + unlike[unwanted < 0].tolist()

    def fit_rows(self, like: I64, unlike: I64) -> F64 | None:
        """As `fit`, for examples that `rows` has looked up. None if no wanted example has a vector."""
        labels = np.zeros(len(self.words) + 1, np.int8)
        labels[like], labels[unlike] = 1, -1
        wanted, unwanted, others = (np.flatnonzero(labels[:-1] == label) for label in (1, -1, 0))
        if not len(wanted):
            return None
        examples = _thinned(wanted), _thinned(unwanted)
        weights, intercept = self._weights(*examples)
        predictions = np.full(len(self.words), intercept)
        _predict(self.starts, self.features, self.values, weights, predictions)
        predictions += _DOUBT * predictions.std() * self._log_scores
        self._smooth(predictions, others, np.concatenate(examples))
        likeness = np.append((1 / (1 + np.exp(2 - 4 * predictions))).round(4).clip(0.0001, 0.9999), np.nan)
        likeness[wanted], likeness[unwanted] = 1, 0
        return likeness

    @cached_property
    def _log_scores(self) -> F64:
        return np.log(self.scores)

    def cosine(self, one: str, other: str) -> float:
        """How alike two words' vectors are, from 0 to 1."""
        if (rows := self.rows(np.array([one, other]))).min() < 0:
            return 0
        products = _dot_products(*self._entries(rows), 2)
        return float(products[0, 1] / np.sqrt(products.diagonal()).prod())

    def _smooth(self, predictions: F64, others: I64, examples: I64) -> None:
        """Reorders the best of the `others`, which are no examples, by the predictions for their nearest words.

        刀片 is spelled like the foods 薯片 and 脆片, but the words nearest to it are tools.
        """
        if len(others) < 5 * _SMOOTHED:  # In so short a list, most of the nearest words are far.
            return
        best = others[np.argpartition(-predictions[others], 3 * _SMOOTHED - 1)[: 3 * _SMOOTHED]]
        best = best[np.lexsort((best, -predictions[best]))]
        background = np.delete(others, others.searchsorted(best))[:: len(others) // _SMOOTHED]
        rows = np.concatenate([best, _thinned(examples), background])
        own, (sizes, features, values) = predictions[rows], self._entries(rows)
        firsts = sizes.cumsum() - sizes
        typical = slice(firsts[-len(background)], None)
        mean = np.bincount(features[typical], values[typical], features.max() + 1) / len(background)
        # A word that is near to every word is no evidence.
        nearness = _dot_products(sizes, features, values, _SMOOTHED) - np.add.reduceat(mean[features] * values, firsts)
        np.fill_diagonal(nearness, -np.inf)
        nearest, smoothed = np.argpartition(-nearness, _NEAREST)[:, :_NEAREST], own.copy()
        for _ in range(3):
            smoothed[:_SMOOTHED] = (own[:_SMOOTHED] + 2 * smoothed[nearest].mean(axis=1)) / 3
        predictions[best[np.argsort(-smoothed[:_SMOOTHED], kind="stable")]] = own[:_SMOOTHED]

    def _entries(self, rows: I64) -> tuple[I64, I32, F32]:
        """The size of each of these words' vectors, and then their features and values end to end."""
        sizes = self.starts[rows + 1] - self.starts[rows]
        places = np.arange(sizes.sum()) + (self.starts[rows] - sizes.cumsum() + sizes).repeat(sizes)
        return sizes, self.features[places], self.values[places].astype(np.float32)

    def _weights(self, wanted: I64, unwanted: I64) -> tuple[F32, float]:
        """Ridge regression by conjugate gradients, towards 1 for `wanted` and 0 for the rest. With its intercept."""
        background = np.arange(0, len(self.words), len(self.features) // _BACKGROUND_FEATURES + 1)
        groups = wanted, unwanted, np.setdiff1d(background, wanted, assume_unique=True)
        # The examples count as much as all the background. One that is unwanted counts as much as one that is wanted.
        shares = 1 / len(wanted), 1 / max(len(wanted), len(unwanted)), 1 / max(len(groups[2]), 1)
        share, target = (np.repeat(np.array(each, np.float32), list(map(len, groups))) for each in (shares, (1, 0, 0)))
        sizes, features, values = self._entries(np.concatenate(groups))
        is_used, firsts = np.zeros(1 << FEATURE_BITS, np.bool_), sizes.cumsum() - sizes
        is_used[features] = True
        used, of_feature = np.flatnonzero(is_used), np.zeros(1 << FEATURE_BITS, np.float32)
        of_feature[used] = np.arange(len(used))  # its column for now, and in the end its weight
        columns = of_feature.take(features).astype(np.intp)

        def predict(weights: Array) -> Array:
            return np.add.reduceat(weights.take(columns, mode="wrap") * values, firsts)

        def gradient(errors: Array) -> Array:
            centred = share * (errors - np.average(errors, weights=share))
            return np.bincount(columns, centred.repeat(sizes) * values).astype(np.float32)

        direction = residual = gradient(target)
        weights = np.zeros_like(residual)
        for _ in range(_STEPS):
            if (size := residual @ residual) < 1e-9:
                break
            change = gradient(predict(direction)) + _PENALTY * direction
            step = size / (direction @ change)
            weights, residual = weights + step * direction, residual - step * change
            direction = residual + (residual @ residual) / size * direction
        of_feature[used] = weights
        return of_feature, float(np.average(target - predict(weights), weights=share))


@tight_kernel
def _predict(starts: I64, features: I32, values: U8, weights: F32, predictions: F64) -> None:
    """Adds each vector's dot product with the weights. Unsigned indexes spare numba a check for negative ones."""
    for word in range(len(predictions)):
        total = np.float32(0)
        for at in range(np.uint64(starts[word]), np.uint64(starts[word + 1])):
            total += weights[np.uint32(features[at])] * np.float32(values[at])
        predictions[word] += total


def _dot_products(sizes: I64, features: I32, values: F32, first: int) -> F32:
    """Those of each of the `first` vectors with every vector."""
    ends = sizes.cumsum()
    distinct, own = np.unique(features[: ends[first - 1]], return_inverse=True)
    # A row for each feature of the first vectors, and a last one that takes all other features.
    table, row_of = np.zeros((len(distinct) + 1, len(sizes)), np.uint8), np.full(features.max() + 1, -1)
    row_of[distinct] = np.arange(len(distinct))
    table[row_of[features], np.arange(len(sizes)).repeat(sizes)] = values
    spans = starmap(slice, pairwise([0, *ends[:first]]))
    return np.array([values[span] @ table.take(own[span], axis=0).astype(np.float32) for span in spans])


def _thinned(rows: I64) -> I64:
    return rows[:: len(rows) // _MOST_EXAMPLES + 1]
