"""How like some examples each word is: a linear model over the words' vectors, fitted to the examples."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from taoci.errors import UsageError
from taoci.listing.columns import rows_among
from taoci.runtime.arrays import F32, F64, I32, I64, U8, Array, Strings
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
_COLUMNS = 2048  # of a folded vector
_FEATURES_AT_ONCE = 1 << 16  # so that the products stay in the processor's cache


@dataclass(frozen=True, repr=False, eq=False)
class Likeness:
    """The vectors of an index's words, as a sparse matrix. `fit` may be called again and again, from any thread."""

    words: Strings  # in order
    scores: F64
    starts: I64  # word i has the features and values from starts[i] to starts[i + 1], and at least one
    features: I32
    values: U8

    def rows(self, words: Strings) -> I64:
        """Each word's place in the result of `fit`. Words without a vector share the last place, which holds NaN."""
        return rows_among(self.words, words)

    def fit(self, like: Iterable[str], unlike: Iterable[str] = ()) -> tuple[F64, list[str]]:
        """Every word's likeness, from 0 to 1, and the examples that have no vector and so could not be used."""
        (wanted, lacking), (unwanted, lacking_too) = self._find(like), self._find(unlike)
        wanted, unused = wanted[~np.isin(wanted, unwanted)], lacking + lacking_too
        if not len(wanted):
            raise UsageError(
                f"None of the examples ({', '.join(sorted(lacking)[:5]) or 'there are none'}) is a word of this text. "
                "Give `like` some words that `taoci words` lists."
            )
        examples = _thinned(wanted), _thinned(unwanted)
        predictions = self._predict(*self._weights(*examples))
        predictions += _DOUBT * predictions.std() * np.log(self.scores)
        self._smooth(predictions, np.concatenate([wanted, unwanted]), np.concatenate(examples))
        likeness = np.append((1 / (1 + np.exp(2 - 4 * predictions))).round(4).clip(0.0001, 0.9999), np.nan)
        likeness[wanted], likeness[unwanted] = 1, 0
        return likeness, unused

    def _find(self, examples: Iterable[str]) -> tuple[I64, list[str]]:
        """The examples' rows in order, and the examples that have none. A review may give tens of thousands."""
        words = np.array(fold("\n".join(examples)).splitlines(), np.str_)
        rows = self.rows(words)
        return np.flatnonzero(np.bincount(rows[rows >= 0])), words[rows < 0].tolist()

    def cosine(self, one: str, other: str) -> float:
        """About how alike two words' vectors are, from 0 to 1."""
        if (rows := self.rows(np.array([one, other]))).min() < 0:
            return 0
        dense = self._folded(rows)
        return float(dense[0] @ dense[1] / np.linalg.norm(dense, axis=1).prod())

    def _folded(self, rows: I64) -> F32:
        """Short dense vectors with nearly the same dot products: features share columns, each with a random sign."""
        sizes, features, values = self._entries(rows)
        dense = np.zeros((len(rows), _COLUMNS), np.float32)
        places = np.arange(len(rows)).repeat(sizes) * _COLUMNS + features % _COLUMNS
        np.add.at(dense.ravel(), places, np.where(features & _COLUMNS, values, -values))
        return dense

    def _smooth(self, predictions: F64, decided: I64, examples: I64) -> None:
        """Reorders the best words by the predictions for their nearest words.

        刀片 is spelled like the foods 薯片 and 脆片, but the words nearest to it are tools.
        """
        others = np.delete(np.arange(len(predictions)), decided)
        if len(others) < 5 * _SMOOTHED:  # In so short a list, most of the nearest words are far.
            return
        best = others[np.argpartition(-predictions[others], 3 * _SMOOTHED - 1)[: 3 * _SMOOTHED]]
        best = best[np.lexsort((best, -predictions[best]))]
        background = np.setdiff1d(others, best, assume_unique=True)[:: len(others) // _SMOOTHED]
        rows = np.concatenate([best, _thinned(examples), background])
        dense, own = self._folded(rows), predictions[rows]
        nearness = (dense[:_SMOOTHED] - dense[-len(background) :].mean(axis=0)) @ dense.T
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
        groups = wanted, unwanted, np.setdiff1d(background, wanted)
        # The examples count as much as all the background. One that is unwanted counts as much as one that is wanted.
        shares = 1 / len(wanted), 1 / max(len(wanted), len(unwanted)), 1 / max(len(groups[2]), 1)
        share, target = (np.repeat(np.array(each, np.float32), list(map(len, groups))) for each in (shares, (1, 0, 0)))
        sizes, features, values = self._entries(np.concatenate(groups))
        used, firsts = np.zeros(1 << FEATURE_BITS, np.bool_), sizes.cumsum() - sizes
        used[features] = True
        columns = (used.cumsum(dtype=np.int32)[features] - 1).astype(np.intp)

        def predict(weights: Array) -> Array:
            return np.add.reduceat(weights[columns] * values, firsts)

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
        of_feature = np.zeros(1 << FEATURE_BITS, np.float32)
        of_feature[used] = weights
        return of_feature, float(np.average(target - predict(weights), weights=share))

    def _predict(self, weights: F32, intercept: float) -> F64:
        predictions, starts = np.full(len(self.words), intercept), self.starts
        cuts = np.unique(starts.searchsorted([*range(0, starts[-1], _FEATURES_AT_ONCE), starts[-1]]))
        for first, last in pairwise(cuts.tolist()):
            products = weights.take(self.features[starts[first] : starts[last]], mode="wrap")
            products *= self.values[starts[first] : starts[last]]
            predictions[first:last] += np.add.reduceat(products, starts[first:last] - starts[first])
        return predictions


def _thinned(rows: I64) -> I64:
    return rows[:: len(rows) // _MOST_EXAMPLES + 1]
