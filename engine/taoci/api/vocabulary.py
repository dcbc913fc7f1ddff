"""An index's word list and review decisions, as the vocabulary of a segmenter."""

from collections.abc import Callable

import numpy as np

from taoci.curation.decisions import Decisions
from taoci.cutting.listed import SUREST, Vocabulary
from taoci.runtime.work import Work
from taoci.scoring.access import scores
from taoci.scoring.need import Need
from taoci.scoring.table import Piece
from taoci.store.published import Published
from taoci.text.choices import KINDS

_LEAST_SCORE = 0.15  # well below the default list's cut, since a doubtful word gets only a small bonus


def vocabulary_of(index: Published, new_work: Callable[[], Work]) -> Vocabulary:
    """The ranked words, and after them those that the user has decided on or given a kind. It scores if need be."""
    decisions = Decisions(index.path)
    decided, kinds = decisions.all(), decisions.kinds()
    with scores(index, new_work, Need(None, False, False), False) as table:

        def listed(piece: Piece) -> Vocabulary:
            score, count = piece.column("score"), piece.column("count")
            rows = (score >= _LEAST_SCORE) & (count >= table.default_min_count)
            kind, whole = piece.stored.numbers("kind"), piece.stored.numbers("whole") > 0
            return Vocabulary.of(piece.column("word")[rows], score[rows], count[rows], kind[rows], whole[rows])

        def as_decided(word: str) -> tuple[float, int, int, bool]:
            row = table.find(word)
            score = {"accepted": SUREST, "rejected": -1.0}.get(decided.get(word, ""), row.score if row else 0.0)
            kind = KINDS.index(kinds.get(word) or row.kind) if row else KINDS.index(kinds.get(word, "noun"))
            return score, row.value("count") if row else 0, kind, not row or row.value("whole") > 0

        words = sorted({*decided, *kinds}, key=lambda word: (decided.get(word) == "rejected", word))
        columns = np.array(list(map(as_decided, words)), float).reshape(-1, 4).T
        return Vocabulary.joined(*map(listed, table.pieces), Vocabulary.of(np.array(words, np.str_), *columns))
