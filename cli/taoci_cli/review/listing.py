"""One tab's list. Its rows are fixed when it is made, so that no decision shifts a word."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from taoci_cli.review.candidates import DECISIONS, Candidates
from taoci_cli.review.view import View


class Spot(NamedTuple):
    """A place in a list. If the word that was sought is not `listed`, it is the place of a neighbour."""

    place: int
    listed: bool


class Listing:
    def __init__(self, candidates: Candidates, view: View, known: frozenset[str]) -> None:
        self.candidates, self.view = candidates, view
        candidates.admit_extras()
        found = candidates.containing(view.search)
        if view.show == "undecided":
            found &= ~candidates.having(*DECISIONS)
        elif view.show in DECISIONS:
            found &= candidates.having(view.show)
        selection = candidates.selection(view.filters)
        self.min_count = selection.min_count
        self.mask = found if view.show in DECISIONS else found & candidates.passing(selection, known)
        self._order = candidates.order(selection.filters.sort or "score")[:: -1 if view.reverse else 1]
        self.rows = self._order[self.mask[self._order]]
        # How many more there would be without the filters.
        self.filtered = int(np.count_nonzero((found & ~self.mask & ~candidates.having("rejected"))[: candidates.size]))

    def figures(self, start: int, end: int) -> list[dict[str, Any]]:
        names = self.candidates.figure_names
        columns = (self.candidates.column(name, self.rows[start:end]) for name in names)
        return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]

    def find(self, near: Sequence[str], *, or_between: bool = True) -> Spot | None:
        """The first of these words that is listed, or else where the first of all would stand."""
        rows = [row if row is not None and row < len(self.mask) else None for row in self.candidates.rows_of(near)]
        for number, row in enumerate(rows):
            if row is not None and self.mask[row]:
                return Spot(int(np.argmax(self.rows == row)), number == 0)
        if not or_between or not rows or rows[0] is None or not len(self.rows):
            return None
        before = self._order[: np.argmax(self._order == rows[0])]
        return Spot(min(int(np.count_nonzero(self.mask[before])), len(self.rows) - 1), False)

    def first_undecided(self) -> int:
        return int(self.candidates.having(*DECISIONS)[self.rows].argmin()) if len(self.rows) else 0
