"""A table's words as columns in memory, with their sort orders, so that a new filter takes only milliseconds."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

import taoci
from taoci_cli.review.search import WORDS_AT_ONCE, Search

Rows = NDArray[np.int32]
Mask = NDArray[np.bool_]
Page = dict[str, NDArray[Any]]
Measure = Callable[[str, NDArray[np.str_]], NDArray[Any]]  # Works out a column, such as `uses`, for some words.
DecisionsByWord = Mapping[str, taoci.Decision | None]

DECISIONS: tuple[taoci.Decision, ...] = ("accepted", "rejected")
FIGURES = ("count", "pmi", "entropy", "score")
_POINTS = 1200
_KINDS = sorted(taoci.KINDS)


def with_kind_codes(page: Page) -> Page:
    """Store each kind as one byte. As strings, kinds would take a fifth of the memory, and be slow to filter."""
    return page | {"kind": np.searchsorted(_KINDS, page["kind"]).astype(np.uint8)}


class _MarkedWords:
    """Words in sorted order, with flags for those that are accepted, rejected or in a glossary."""

    def __init__(self, page: Page, measure: Measure) -> None:
        self.words = words = page["word"]
        runs = np.array_split(words, len(words) // WORDS_AT_ONCE + 1)  # All at once would take twice their memory.

        def column(name: str) -> NDArray[Any]:
            return page[name] if name in page else np.concatenate([measure(name, run) for run in runs])

        self.columns = taoci.Columns(len(words), column)
        self.search = Search(self.words)
        self.marks = {name: np.zeros(len(self.words), bool) for name in (*DECISIONS, "known")}

    def rows_of(self, words: Iterable[str]) -> NDArray[np.intp]:
        """The row of each word, or -1."""
        wanted = np.array(list(words), np.str_)
        if not len(self.words):
            return np.full(len(wanted), -1)
        # Cut to the column's width, or numpy would copy the column to widen it.
        rows = np.searchsorted(self.words, wanted.astype(self.words.dtype)).clip(max=len(self.words) - 1)
        return np.where(self.words[rows] == wanted, rows, -1)

    def mark(self, decisions: DecisionsByWord) -> list[str]:
        """Set the flags of these decisions. Returns the words that are not in this group."""
        rows, given = self.rows_of(decisions), np.array(list(decisions.values()), object)
        for decision in DECISIONS:
            self.marks[decision][rows[rows >= 0]] = given[rows >= 0] == decision
        return [word for word, row in zip(decisions, rows.tolist(), strict=True) if row < 0]


class Candidates:
    """The engine filters and orders these; this class only keeps what is costly to work out again.

    "Extras" are decided words that the table lacks, such as a typed string. Their row numbers follow the table's,
    in order of arrival, so that no row's number ever changes. `look_up` gives their columns; without it there are none.
    """

    def __init__(
        self, page: Page, min_counts: tuple[int, int], measure: Measure, look_up: Callable[[list[str]], Page] | None
    ) -> None:
        self.size, self.words = len(page["word"]), page["word"]
        (self._default_min_count, self._candidate_min_count), self._look_up = min_counts, look_up
        self._table, self._measure = _MarkedWords(page, measure), measure
        for start in range(0, self.size, WORDS_AT_ONCE):  # All at once would take twice the table's memory.
            wanted = np.zeros(self.size, bool)
            wanted[start : start + WORDS_AT_ONCE] = True
            self._table.columns.in_dictionary(wanted)
        self.extra_page = {name: column[:0] for name, column in page.items()}
        self._extras = _MarkedWords(self.extra_page, measure)
        self._extra_rows = np.zeros(0, np.int32)  # For each extra in order of arrival, its row in `_extras`.
        self._extra_decisions: dict[str, taoci.Decision | None] = {}
        self._known: frozenset[str] = frozenset()
        self.sorted_by = {sort: _order(self._table.columns, sort) for sort in {*FIGURES, *(page.keys() & {"trend"})}}
        self._orders = dict(self.sorted_by)  # with the extras
        self._shuffled = np.random.default_rng(0).permutation(self.size).astype(np.int32)
        self.ranges = self._ranges()

    def mark(self, decisions: DecisionsByWord) -> list[str]:
        """Take note of decisions that have changed. Returns those of the words that the table lacks."""
        lacking = self._table.mark(decisions)
        if self._look_up:
            self._extra_decisions |= {word: decisions[word] for word in lacking}
            self._extras.mark({word: decisions[word] for word in lacking})
        return lacking

    def admit_extras(self) -> None:
        """Look up the new extras. That may scan the text, so it is done when a list is made and not at a decision."""
        if len(self._extra_decisions) == len(self._extra_rows) or not self._look_up:
            return
        new = self._look_up(list(self._extra_decisions)[len(self._extra_rows) :])
        page = self.extra_page = {name: np.concatenate([old, new[name]]) for name, old in self.extra_page.items()}
        by_word = np.argsort(page["word"])
        self._extras = _MarkedWords({name: column[by_word] for name, column in page.items()}, self._measure)
        self._extras.mark(self._extra_decisions)
        self._extras.marks["known"] = np.array([word in self._known for word in self._extras.words.tolist()])
        self._extra_rows = np.argsort(by_word).astype(np.int32)
        self._orders = {}

    def selection(self, filters: taoci.Filters) -> taoci.Selection:
        """It leaves out the filter on kinds, which `of_kinds` applies."""
        return taoci.Selection(
            filters._replace(kind=()), self._default_min_count, candidate_min_count=self._candidate_min_count
        )

    def passing(self, selection: taoci.Selection, known: frozenset[str], with_rejected: bool = False) -> Mask:
        """The rows that the engine lists, less the `known` words."""
        if known is not self._known:
            self._known, words = known, np.array(sorted(known), np.str_)
            for group in (self._table, self._extras):
                group.marks["known"] = group.columns.among(words)
        waived: Any = {"rejected": np.False_} if with_rejected else {}
        return self._over_all(lambda group: selection.mask(group.columns, marks=group.marks | waived))

    def of_kinds(self, kinds: Collection[str], corrected: Mapping[str, str]) -> Mask:
        is_wanted = np.isin(_KINDS, list(kinds or _KINDS))
        mask = self._over_all(lambda group: is_wanted.take(group.columns["kind"]))
        for row, kind in zip(self.rows_of(corrected), corrected.values(), strict=True) if kinds else ():
            if row is not None:
                mask[row] = kind in kinds
        return mask

    def containing(self, text: str) -> Mask:
        return self._over_all(lambda group: group.search.containing(text))

    def having(self, *decisions: str) -> Mask:
        return self._over_all(lambda group: np.logical_or.reduce([group.marks[decision] for decision in decisions]))

    def sort_by(self, sort: str) -> None:
        """Prepare a further order. Working out its column may take a pass over the text."""
        self.sorted_by[sort] = _order(self._table.columns, sort)

    def order(self, sort: str) -> Rows:
        """Every row, best first, with ties in word order. Extras are inserted into the table's own order."""
        if sort not in self._orders:
            order, extras = self.sorted_by[sort], _order(self._extras.columns, sort)
            keys = taoci.sort_key(self._table.columns, sort)[order]
            own = taoci.sort_key(self._extras.columns, sort)[extras]
            words = self._table.words
            after = np.searchsorted(words, self._extras.words[extras].astype(words.dtype), "right").astype(np.int32)
            equals = zip(np.searchsorted(keys, own), np.searchsorted(keys, own, "right"), after, strict=True)
            places = [start + np.searchsorted(order[start:end], row) for start, end, row in equals]
            self._orders[sort] = np.insert(order, places, self.size + np.argsort(self._extra_rows)[extras])
        return self._orders[sort]

    def rows_of(self, words: Collection[str]) -> list[int | None]:
        numbers = self.size + np.argsort(self._extra_rows)
        found = zip(self._table.rows_of(words).tolist(), self._extras.rows_of(words).tolist(), strict=True)
        return [row if row >= 0 else int(numbers[extra]) if extra >= 0 else None for row, extra in found]

    def column(self, name: str, rows: Rows) -> list[Any]:
        """A missing figure is None."""
        is_extra = rows >= self.size
        values = np.empty(len(rows), object)
        values[~is_extra] = self._table.columns[name][rows[~is_extra]]
        values[is_extra] = self._extras.columns[name][self._extra_rows[rows[is_extra] - self.size]]
        if name == "kind":
            return [_KINDS[code] for code in values]
        return [None if value != value else value for value in values.tolist()]

    def points(self, mask: Mask | None = None) -> list[tuple[str, float, float]]:
        """A sample for the plot. It is drawn in one fixed order, so points stay put as a slider moves."""
        rows = (self._shuffled if mask is None else self._shuffled.compress(mask.take(self._shuffled)))[:_POINTS]
        pmi, entropy = (np.nan_to_num(self._table.columns[name][rows]).round(2).tolist() for name in ("pmi", "entropy"))
        return list(zip(self._table.words[rows].tolist(), pmi, entropy, strict=True))

    def _over_all(self, mask_of: Callable[[_MarkedWords], Mask]) -> Mask:
        return np.concatenate([mask_of(self._table), mask_of(self._extras)[self._extra_rows]])

    def _ranges(self) -> dict[str, tuple[int, int]]:
        """The ends of the sliders and of the plot's axes. They leave out a few extreme values."""

        def span(name: str, least: int | None = None, share: float = 1) -> tuple[int, int]:
            low, high = np.quantile(np.nan_to_num(self._table.columns[name]), [0.002, share]) if self.size else (0, 0)
            low = math.floor(low) if least is None else least
            return low, max(math.ceil(high), low + 1)

        return {
            "score": (0, 1),
            "count": span("count", self._default_min_count, 0.9995),
            "pmi": span("pmi"),
            "entropy": span("entropy", 0, 0.9995),
        }


def _order(columns: taoci.Columns, sort: str) -> Rows:
    return np.argsort(taoci.sort_key(columns, sort), kind="stable").astype(np.int32)
