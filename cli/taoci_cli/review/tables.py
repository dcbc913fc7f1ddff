"""Reading a scope's words from the engine into memory, and knowing which requests they then serve."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial

import numpy as np

import taoci
from taoci_cli.review.candidates import Candidates, DecisionsByWord, Page, with_kind_codes
from taoci_cli.review.problems import refused_as
from taoci_cli.review.view import Scope

# Figures, marks, orders, the search text and two lists, besides the word itself.
_BYTES_PER_ROW = 130
_NAMES = ("word", "count", "pmi", "left_entropy", "right_entropy", "score", "kind", "candidate")
_ANY_PMI, _ANY_SCORE = -1000, 1e-6

# It is told a table's rows and their bytes before they are held, and may refuse.
Reserve = Callable[[int, int], None]


class Table(ABC):
    """Candidates, and the text that they came from."""

    candidates: Candidates
    memory: int

    def __init__(self, index: taoci.Index, scope: Scope) -> None:
        self.name, self.scope, self._info = secrets.token_hex(8), scope, index.info()
        self.decided: DecisionsByWord = {}  # The decisions that shaped it, if any did.

    @abstractmethod
    def serves(self, scope: Scope) -> bool: ...

    def mark(self, changes: DecisionsByWord) -> None:
        self.candidates.mark(changes)

    def is_stale(self, info: taoci.Info) -> bool:
        return _text_of(info) != _text_of(self._info)

    def _reserve(self, rows: int, reserve: Reserve) -> None:
        self.memory = rows * (_BYTES_PER_ROW + 4 * self._info.longest_term)
        reserve(rows, self.memory)


class WholeTable(Table):
    """The index's own score table."""

    def __init__(self, index: taoci.Index, scope: Scope, edges: str, reserve: Reserve, *, allow_stale: bool) -> None:
        super().__init__(index, scope)
        usual = self._info.default_min_count
        # The last scores will not do if they lack the rarer candidates that were asked for.
        allow_stale &= not scope.every and (scope.min_count or usual) >= usual
        with index.scores(min_count=scope.min_count, every=scope.every, allow_stale=allow_stale) as table:
            # A table may hold strings too rare to rank. A list of ranked words gives those no score, as it does extras.
            least = (scope.min_count or usual) if scope.every else max(scope.min_count or 0, table.min_count)
            kept = [piece.column("count") >= least for piece in table.pieces]
            self._reserve(sum(int(mask.sum()) for mask in kept), reserve)
            pages = (
                {name: piece.column(name, edges)[mask] for name in _NAMES}
                for piece, mask in zip(table.pieces, kept, strict=True)
            )
            page = _joined([_as_rows(index.look_up([])), *map(with_kind_codes, pages)])
        self._usual, self._of_all = table.default_min_count, table.candidate_min_count
        self._every_from = table.every_from and max(table.every_from, least)
        self._has_unranked = 0 < self._every_from < table.min_count
        self._is_current = table.current
        # Scores made in scratch space, while a writer was busy, are fresh although the stored ones are not.
        self._were_stored = index.info().scores_current
        look_up = partial(index.look_up, edges=edges)
        self.candidates = Candidates(page, self._usual, self._of_all, lambda words: _as_rows(look_up(words)))

    def serves(self, scope: Scope) -> bool:
        """As in the engine, a higher minimum count only filters, and a lower one has a ranking of its own."""
        held, wanted = (each.min_count or self._usual for each in (self.scope, scope))
        has_rows = 0 < self._every_from <= (scope.min_count or self._of_all) if scope.every else not self._has_unranked
        return not scope.batch and (held == wanted or self._usual <= held <= wanted) and has_rows

    def is_stale(self, info: taoci.Info) -> bool:
        return super().is_stale(info) or not self._is_current or (self._were_stored and not info.scores_current)


class BatchTable(Table):
    """The loosest list of some batches' words or trends, from which every tighter one only takes rows away."""

    def __init__(self, index: taoci.Index, scope: Scope, edges: str, reserve: Reserve) -> None:
        super().__init__(index, scope)
        # Batches have a default of their own, but never above the index's. So from here up, a count only filters.
        self._filters_from = self._info.candidate_min_count if scope.every else self._info.default_min_count
        self.scope = self._loosest(scope)
        self.decided, self._is_outdated = index.decisions.all(), False
        options: taoci.FilterOptions = {"min_count": self.scope.min_count, "edges": edges}
        options["min_score"] = 0 if scope.every else _ANY_SCORE
        options["min_pmi"] = _ANY_PMI if scope.classic else None
        with refused_as("noTrend" if scope.trends else "refused"):
            words = (index.trends if scope.trends else index.words)(batch=scope.batch, **options)
        pages = [_as_rows(index.look_up([])) | ({"trend": np.zeros(0)} if scope.trends else {})]
        for page in words.pages():
            pages.append(_as_rows(page))
            self._reserve(sum(len(each["word"]) for each in pages), reserve)
        page = _joined(pages)
        self._reserve(len(page["word"]), reserve)
        by_word = np.argsort(page["word"])
        least = int(page["count"][~np.isnan(page["score"])].min(initial=self._filters_from))
        self.candidates = Candidates({name: column[by_word] for name, column in page.items()}, least, least, None)

    def serves(self, scope: Scope) -> bool:
        return not self._is_outdated and self._loosest(scope) == self.scope

    def mark(self, changes: DecisionsByWord) -> None:
        """The engine's list had the accepted words of its time and not the rejected, so it may need reading again."""
        lacking, then = set(self.candidates.mark(changes)), self.decided
        self._is_outdated |= any(
            decision != then.get(word) and (word in lacking or then.get(word) == "accepted")
            for word, decision in changes.items()
        )

    def _loosest(self, scope: Scope) -> Scope:
        min_count = scope.min_count if (scope.min_count or 0) < self._filters_from else None
        return scope._replace(min_count=min_count)


def _as_rows(page: Page) -> Page:
    """Rows that the engine has listed, as rows of a table."""
    return with_kind_codes(page) | {"candidate": np.ones(len(page["word"]), bool)}


def _joined(pages: list[Page]) -> Page:
    """A column at a time, letting go of its parts."""
    return {name: np.concatenate([page.pop(name) for page in pages]) for name in list(pages[0])}


def _text_of(info: taoci.Info) -> tuple[object, ...]:
    return info.characters, info.han_characters, info.max_len, info.batches
