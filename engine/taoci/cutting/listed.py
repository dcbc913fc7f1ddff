"""A word list for the segmenter: as it is given and saved (`Vocabulary`), and as the kernels read it (`Listed`)."""

from typing import NamedTuple

import numpy as np

from taoci.cutting.atoms import BLANK, END
from taoci.lexicon.lexicon import Lexicon
from taoci.runtime.arrays import F32, I64, U32, U64, Array, Bools, Strings
from taoci.text.characters import CODE_POINTS
from taoci.text.choices import KINDS
from taoci.text.spelling import code_points

# The columns of a listed word's row.
BONUS = 0  # added to its score as one word
END_BONUS = 1  # added to a cut at each of its ends
LISTED_KIND = 2
RULE = 3
LISTED_COLUMNS = 4
COMPETES, MERGES, REJECTED = range(3)  # a word that MERGES is also joined wherever both its ends are cuts

SUREST = 2.0  # stands for the score of a word that the user gave


class Vocabulary(NamedTuple):
    """A word list, as columns. Of two rows for one word, the later holds."""

    lines: U32  # the words' code points, with a line end after each word
    score: F32  # 0 to 1; or SUREST; or negative for a rejected word
    count: I64  # type: ignore[assignment]
    kind: Array  # a place in KINDS, or -1 to leave it to the model
    whole: Bools  # whether the fine grain keeps it whole

    @classmethod
    def of(
        cls, words: Strings, score: Array | float, count: Array | int, kind: Array | int, whole: Array | bool
    ) -> "Vocabulary":
        chars = np.pad(code_points(words), ((0, 0), (0, 1)), constant_values=END)
        chars[:, :-1][chars[:, :-1] == END] = BLANK
        columns = zip((score, count, kind, whole), (np.float32, np.int64, np.int8, np.bool_), strict=True)
        return cls(chars[chars > 0], *(np.full(len(words), column, dtype) for column, dtype in columns))

    @classmethod
    def joined(cls, *some: "Vocabulary") -> "Vocabulary":
        return cls(*map(np.concatenate, zip(*some, strict=True)))

    def check(self) -> None:
        """Raise ValueError for columns that a kernel could not safely read."""
        lines, shape = self.lines, (np.count_nonzero(self.lines == END),)
        is_sound = lines.dtype == np.uint32 and lines.ndim == 1 and lines.max(initial=0) < CODE_POINTS
        if not is_sound or any(column.shape != shape for column in self[1:]) or self.kind.max(initial=0) >= len(KINDS):
            raise ValueError


class Listed(NamedTuple):
    """A word list as kernels read it."""

    slots: U64  # a Lexicon of the words' atoms' keys, whose values are their rows
    rows: Array  # int16
    longest: int  # in atoms


NOTHING_LISTED = Listed(Lexicon.empty(0).slots, np.zeros((1, LISTED_COLUMNS), np.int16), 1)
