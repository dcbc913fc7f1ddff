"""Reading a stored score table: column by column for a list, or one row for a query."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from taoci.counting import measures
from taoci.ranking import settings
from taoci.runtime.arrays import Array
from taoci.scoring.need import Need, is_current
from taoci.store.manifest import Manifest, StoredScores
from taoci.store.word_tables import StoredPiece, WordTable
from taoci.text.choices import KINDS

SCORE_STEPS = 10_000  # so that a score is exactly what four decimals show

_COLUMNS = ("word", "count", "pmi", "left_entropy", "right_entropy", "score", "kind", "candidate", "whole")
_KEPT_PIECES = 32  # for look-ups, at up to 1.6 MB each


class Piece:
    """Some thousands of strings, in word order."""

    def __init__(self, stored: StoredPiece, least_scored: int) -> None:
        self.stored, self._least_scored = stored, least_scored

    def __len__(self) -> int:
        return len(self.stored)

    def column(self, name: str, edges: str = "distinct") -> Array:
        """word, count, pmi, left_entropy, right_entropy, score or kind; or the flags `candidate` and `whole`.

        Each call decodes it again.
        """
        if name == "word":
            return self.stored.words()
        values: Array = self.stored.numbers(name)
        if name == "kind":
            return np.array(KINDS)[values]
        if name in ("candidate", "whole"):
            return values > 0 if name == "candidate" else np.equal(values, 1)  # 2 is whole only to the segmenter
        if name == "score":
            return np.where(self.stored.numbers("count") < self._least_scored, np.nan, values / SCORE_STEPS)
        if name == "pmi" or name.endswith("entropy"):
            values = values / measures.SCALE if name in self.stored.types else np.full(len(self), np.nan)
        if name.endswith("entropy") and edges != "distinct":
            measures.check_edges(edges)
            at_edge = self.column(name.replace("entropy", "edges"))
            values = measures.under_edges(edges, values, np.maximum(self.column("count"), 1), at_edge)
        return values


class Row(NamedTuple):
    """One string of a table."""

    piece: Piece
    number: int
    score: float
    kind: str

    def value(self, name: str) -> int:
        return int(self.piece.stored.numbers(name)[self.number])


class ScoreTable:
    """The ranked strings, and perhaps every other candidate too. It can be far larger than memory."""

    def __init__(self, folder: Path, scores: StoredScores, manifest: Manifest, need: Need) -> None:
        self.characters, self.max_len, self.ranked_from = scores.characters, scores.max_len, scores.min_count
        self.default_min_count = settings.default_min_count(scores.characters)
        self.candidate_min_count = settings.candidate_min_count(scores.characters)
        self.measured = scores.measured  # if not, counts are estimates and the other figures are missing
        self.every_from = scores.every_from  # the count from which it holds every candidate, or 0
        self.current = is_current(scores, manifest)
        self.version = scores.file.name
        self.stored = WordTable(folder, scores.file)
        # A string too rare to rank has the score 0 among all candidates, and no score in a list of ranked words.
        self.pieces = [Piece(piece, 0 if need.every else scores.min_count) for piece in self.stored.pieces]
        self._least = need.least(scores.characters)
        # Not a method, so that a caller can keep it without keeping the table's file open.
        self.serves = partial(_serves, scores, self._least)
        self._for_look_up = lru_cache(_KEPT_PIECES)(
            lambda piece: (piece.stored.words(), *map(piece.stored.numbers, ("score", "kind")))
        )

    def __len__(self) -> int:
        return sum(map(len, self.pieces))

    def pages(self, edges: str = "distinct") -> Iterator[dict[str, Array]]:
        """All columns of the rows that reach the minimum count that was asked for, a piece at a time."""
        for piece in self.pieces:
            rows = piece.column("count") >= self._least
            yield {name: piece.column(name, edges)[rows] for name in _COLUMNS}

    def find(self, word: str) -> Row | None:
        if not (after := bisect_right(self.stored.firsts, word)):
            return None
        piece = self.pieces[after - 1]
        words, scores, kinds = self._for_look_up(piece)
        row = int(words.searchsorted(np.array(word, words.dtype)))
        found = row < len(words) and words[row] == word
        return Row(piece, row, int(scores[row]) / SCORE_STEPS, KINDS[kinds[row]]) if found else None

    def example_block(self, word: str) -> bytes | None:
        """The id of a block that held the word when it was ranked."""
        number = row.value("example") if (row := self.find(word)) else 0
        return self.stored.blocks[number - 1] if number else None


def _serves(scores: StoredScores, least: int, min_count: int | None, every: bool) -> bool:
    """Whether a table's `pages` hold all the rows that a request with these options needs."""
    need = Need(min_count, True, every)
    return need.is_met_by(scores) and least <= need.least(scores.characters)
