"""A table's rows in the order of their likeness to some examples."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import taoci
from taoci_cli.review.candidates import Candidates, Rows


class Learned(NamedTuple):
    """Each row's likeness, and all rows from the likest down. If no example was of use, the order is by score."""

    values: NDArray[Any]
    order: Rows
    summary: dict[str, int]


class Learner:
    """Learns for one table. It keeps its last result, so that a new filter does not learn again."""

    def __init__(self, likeness: taoci.Likeness, candidates: Candidates) -> None:
        self._likeness, self._candidates = likeness, candidates
        self._vector_rows = likeness.rows(candidates.words)
        self._last: tuple[object, Learned] | None = None

    def learn(self, like: list[str], unlike: list[str]) -> Learned:
        by_score, extras = self._candidates.order("score"), self._candidates.extra_page["word"]
        if (last := self._last) and last[0] == (like, unlike, len(extras)):
            return last[1]
        summary = {"like": len(like), "unlike": len(unlike), "is_learned": True}
        try:
            values, _ = self._likeness.fit(like, unlike)
        except taoci.UsageError:
            return Learned(np.full(len(by_score), np.nan), by_score, summary | {"is_learned": False})
        rows = np.concatenate([self._vector_rows, self._likeness.rows(extras)])
        # Likeness has four decimals, so 16 bits keep its order, and numpy sorts those ten times as fast as floats.
        keys = np.nan_to_num((1 - values) * 50_000, nan=65_535).astype(np.uint16)
        order = np.argsort(keys[rows], kind="stable").astype(np.int32)
        self._last = last = (like, unlike, len(extras)), Learned(values[rows], order, summary)
        return last[1]
