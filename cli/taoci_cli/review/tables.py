"""Reading the words that a request needs from the engine into memory."""

import secrets
from collections.abc import Callable, Iterable

import numpy as np

import taoci
from taoci_cli.review.candidates import Candidates, DecisionsByWord, Page, with_kind_codes
from taoci_cli.review.likeness import Learner
from taoci_cli.review.problems import refused_as
from taoci_cli.review.view import Scope

# Figures, marks, orders, the search text and two lists, besides the word itself.
_BYTES_PER_ROW = 130
_ANY_PMI, _ANY_SCORE = -1000, 1e-6

# Called with a table's rows and their bytes as it grows. It raises if they do not fit in memory.
Reserve = Callable[[int, int], None]


class Table:
    """The scored words of the whole index, or of some batches."""

    def __init__(self, index: taoci.Index, scope: Scope, edges: str, reserve: Reserve, allow_stale: bool) -> None:
        self.name, self.scope, self._info = secrets.token_hex(8), scope, index.info()
        self._edges, self._reserve, self._is_current = edges, reserve, True
        self.decided: DecisionsByWord = {}  # The decisions that its rows depend on, if any.
        # An index of just this table's text. It stays open, so that a word's details are of the same text as its row.
        with refused_as("batchGone"):
            self.source = index.subset(scope.batch) if scope.batch else index
        self.glossary = index.glossary(batch=scope.batch)
        self.learner: Learner | None = None
        self.candidates = self._read(index, allow_stale)
        # Scores made in scratch space, while a writer was busy, are fresh although the stored ones are not.
        self._were_stored = not scope.batch and index.info().scores_current

    def serves(self, scope: Scope) -> bool:
        return (scope.batch, scope.trends) == (self.scope.batch, False) and self._serves(scope.min_count, scope.every)

    def can_sort(self, sort: str) -> bool:
        return self.learner is not None if sort == "likeness" else sort in self.candidates.sorted_by

    def prepare(self, sort: str) -> None:
        if sort == "likeness":
            self.learner = Learner(self.glossary.likeness(), self.candidates)
        elif not self.can_sort(sort):
            self.candidates.sort_by(sort)

    def mark(self, changes: DecisionsByWord) -> None:
        self.candidates.mark(changes)

    def is_stale(self, info: taoci.Info) -> bool:
        is_outdated = not self._is_current or (self._were_stored and not info.scores_current)
        return is_outdated or _text_of(info) != _text_of(self._info)

    def _read(self, index: taoci.Index, allow_stale: bool) -> Candidates:
        source, edges = self.source, self._edges
        with source.scores(min_count=self.scope.min_count, every=self.scope.every, allow_stale=allow_stale) as table:
            page = self._joined(table.pages(edges))
        self._serves, self._is_current = table.serves, table.current

        def look_up(words: list[str]) -> Page:
            # The ranking gives no kind to a word outside its table, and `look_up` may give a corrected one.
            found = source.look_up(words, edges=edges) | {"kind": np.full(len(words), "noun")}
            return with_kind_codes(found) | {"candidate": np.zeros(len(words), bool)}

        return Candidates(page, (table.default_min_count, table.candidate_min_count), self.glossary.column, look_up)

    def _joined(self, pages: Iterable[Page], *more: str) -> Page:
        """One page of all rows, with the usual columns and `more`."""
        empty = self.source.look_up([]) | {"candidate": np.zeros(0, bool)} | dict.fromkeys(more, np.zeros(0))
        held, rows, self.memory = [with_kind_codes(empty)], 0, 0
        for page in pages:
            rows += len(page["word"])
            self.memory = rows * (_BYTES_PER_ROW + 4 * self._info.longest_term)
            self._reserve(rows, self.memory)
            held.append(with_kind_codes({name: page[name] for name in empty}))
        # A column at a time, freeing its pieces, or this would take twice the memory.
        return {name: np.concatenate([page.pop(name) for page in held]) for name in empty}


class TrendTable(Table):
    """The trends of some batches under the loosest filters. A tighter filter only takes rows away."""

    def _read(self, index: taoci.Index, allow_stale: bool) -> Candidates:
        self.source.score()  # with every figure, which serves both the trends and the details
        self._own = self.source.info()
        self.scope = scope = self._loosest(self.scope)
        self.decided, self._is_outdated = index.decisions.all(), False
        options: taoci.FilterOptions = {"min_count": scope.min_count, "edges": self._edges}
        options["min_score"] = 0 if scope.every else _ANY_SCORE
        options["min_pmi"] = _ANY_PMI if scope.classic else None
        with refused_as("noTrend"):
            words = index.trends(batch=scope.batch, **options)
        page = self._joined((page | {"candidate": np.ones(len(page["word"]), bool)} for page in words.pages()), "trend")
        # The list has the corrected kinds. The table keeps the model's, for when a correction is undone.
        corrected = np.isin(page["word"], list(index.decisions.kinds()))
        page["kind"][corrected] = with_kind_codes(self.source.look_up(page["word"][corrected].tolist()))["kind"]
        by_word = np.argsort(page["word"])
        page = {name: column[by_word] for name, column in page.items()}
        return Candidates(
            page, (self._own.default_min_count, self._own.candidate_min_count), self.glossary.column, None
        )

    def serves(self, scope: Scope) -> bool:
        return not self._is_outdated and self._loosest(scope) == self.scope

    def mark(self, changes: DecisionsByWord) -> None:
        """The engine's list holds accepted words and lacks rejected ones, so a new decision may call for a new list."""
        lacking, then = set(self.candidates.mark(changes)), self.decided
        self._is_outdated |= any(
            decision != then.get(word) and (word in lacking or then.get(word) == "accepted")
            for word, decision in changes.items()
        )

    def _loosest(self, scope: Scope) -> Scope:
        """A minimum count above the default only filters."""
        usual = self._own.candidate_min_count if scope.every else self._own.default_min_count
        return scope._replace(min_count=scope.min_count if (scope.min_count or 0) < usual else None)


def _text_of(info: taoci.Info) -> tuple[object, ...]:
    return info.characters, info.han_characters, info.max_len, info.batches
