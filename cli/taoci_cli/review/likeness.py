"""A table's rows in the order of their likeness to some examples."""

from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import taoci
from taoci_cli.review.candidates import Candidates, Rows

_UNSEEN = -2


class Learned(NamedTuple):
    """Each row's likeness, and all rows from the likest down. If no example was of use, the order is by score."""

    values: NDArray[Any]  # of each vector, and last of all NaN
    vectors: Rows  # of each row, or -1
    order: Rows
    summary: dict[str, int]


class Learner:
    """Learns for one table. It keeps its last result, so that a new filter does not learn again."""

    def __init__(self, likeness: "taoci.Likeness", candidates: Candidates) -> None:
        self._likeness, self._candidates = likeness, candidates
        self._vector_rows = likeness.rows(candidates.words).astype(np.int32)
        self._looked_up: dict[str, int] = {}  # A review has tens of thousands of examples, and one more each time.
        likeness.fit_rows(np.arange(min(len(likeness.words), 1)), np.arange(0))  # Compile now, while no request waits.
        self._last: tuple[object, Learned] | None = None

    def learn(self, like: list[str], unlike: list[str]) -> Learned:
        by_score, extras = self._candidates.order("score"), self._candidates.extra_page["word"]
        if (last := self._last) and last[0] == (like, unlike, len(extras)):
            return last[1]
        values = self._likeness.fit_rows(self._vectors_of(like), self._vectors_of(unlike))
        summary = {"like": len(like), "unlike": len(unlike), "is_learned": values is not None}
        if values is None:
            return Learned(np.full(1, np.nan), np.full(len(by_score), -1, np.int32), by_score, summary)
        vectors = np.concatenate([self._vector_rows, self._likeness.rows(extras)], dtype=np.int32)
        # Likeness has four decimals, so 16 bits keep its order, and numpy sorts those ten times as fast as floats.
        keys = np.nan_to_num((1 - values) * 50_000, nan=65_535).astype(np.uint16)
        order = np.argsort(keys.take(vectors, mode="wrap"), kind="stable").astype(np.int32)
        self._last = last = (like, unlike, len(extras)), Learned(values, vectors, order, summary)
        return last[1]

    def _vectors_of(self, words: list[str]) -> NDArray[np.int64]:
        rows = np.fromiter(map(self._looked_up.get, words, repeat(_UNSEEN)), np.int64, len(words))
        new = [words[at] for at in np.flatnonzero(rows == _UNSEEN).tolist()]
        rows[rows == _UNSEEN] = found = self._likeness.rows(np.array(new, np.str_))
        self._looked_up |= zip(new, found.tolist(), strict=True)
        return rows
