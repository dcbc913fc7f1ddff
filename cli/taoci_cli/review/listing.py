"""One tab's list. Its rows are fixed when it is made, so that no decision shifts a word."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from taoci_cli.review.candidates import DECISIONS, FIGURES, Rows
from taoci_cli.review.likeness import Learned
from taoci_cli.review.problems import Problem
from taoci_cli.review.tables import Table
from taoci_cli.review.view import View

MOST_AT_ONCE = 100_000


class Spot(NamedTuple):
    """A place in a list. If the word that was sought is not `listed`, it is the place of a neighbour."""

    place: int
    listed: bool


class Listing:
    def __init__(
        self, table: Table, view: View, known: frozenset[str], kinds: Mapping[str, str], learned: Learned | None
    ) -> None:
        """`known` are the words of the glossaries, and `kinds` the user's corrections."""
        self.table, self.view, self.learned = table, view, learned
        self.candidates = candidates = table.candidates
        # Beside the usual figures, a list shows the one that it is ordered by, or else its trend.
        self.last_column = view.sort if view.sort not in FIGURES else "trend" if view.trends else None
        matching = found = candidates.containing(view.search)
        if view.show == "undecided":
            found = matching & ~candidates.having(*DECISIONS)
        elif view.show in DECISIONS:
            found = matching & candidates.having(view.show)
        selection = candidates.selection(view.filters)
        self.min_count = selection.min_count
        of_kinds = candidates.of_kinds(view.filters.kind, kinds)
        self.mask = found if view.show in DECISIONS else found & of_kinds & candidates.passing(selection, known)
        self._order = (learned.order if learned else candidates.order(view.sort))[:: -1 if view.reverse else 1]
        self.rows = self._order.compress(self.mask.take(self._order))
        # How many more there would be without the filters.
        self.filtered = int(np.count_nonzero((found & ~self.mask & ~candidates.having("rejected"))[: candidates.size]))
        # Whether the list is empty only because the words that pass the filters have been decided.
        self.all_decided = not len(self.rows) and bool(
            np.any(matching & of_kinds & candidates.passing(selection, known, with_rejected=True))
        )

    def reordered(self, after: int, learned: Learned) -> "Listing":
        """A copy with the undecided words below the place `after` in this new order. Every other row stays put."""
        other = copy.copy(self)
        other.learned, other.rows = learned, self.rows.copy()
        below, movable = other.rows[after + 1 :], np.zeros(len(learned.order), bool)
        movable[below] = True
        movable &= ~self.candidates.having(*DECISIONS)[: len(movable)]
        moved = learned.order.compress(movable.take(learned.order))
        below[movable.take(below)] = moved[:: -1 if self.view.reverse else 1]
        return other

    def figures(self, rows: Rows) -> list[dict[str, Any]]:
        names = ["word", "kind", *FIGURES, *([self.last_column] if self.last_column and not self.learned else [])]
        columns = {name: self.candidates.column(name, rows) for name in names}
        if self.learned:
            values = self.learned.values[self.learned.vectors[rows]].tolist()
            columns["likeness"] = [value if value == value else None for value in values]
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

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

    def between(self, ends: Sequence[str]) -> list[str]:
        """The words from one of these two to the other."""
        places = [spot.place for end in ends if (spot := self.find([end])) and spot.listed]
        if len(places) < len(ends):
            raise Problem("listGone", 410)
        if max(places) - min(places) >= MOST_AT_ONCE:
            raise Problem("longRange", most=MOST_AT_ONCE)
        return self.candidates.column("word", self.rows[min(places) : max(places) + 1])

    def first_undecided(self) -> int:
        return int(self.candidates.having(*DECISIONS).take(self.rows).argmin()) if len(self.rows) else 0
