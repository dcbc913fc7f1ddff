"""How a text's word list bears on the cut: each listed word gets a bonus, which the model may still outweigh."""

from typing import NamedTuple

import numpy as np

from taoci.cutting.atoms import BLANK, END, PADDING, Atoms, atoms_of
from taoci.cutting.model import IS_WORD, JOINS, STEPS, Model
from taoci.lexicon.lattice import enter_word, value_of
from taoci.lexicon.lexicon import Lexicon
from taoci.runtime.arrays import F32, I32, I64, U8, U32, U64, Array, Bools, Strings
from taoci.runtime.kernels import tight_kernel
from taoci.text.characters import CODE_POINTS
from taoci.text.choices import KINDS
from taoci.text.spelling import code_points

# The columns of a listed word's row.
BONUS = 0  # added to its score as one word
END_BONUS = 1  # added to a cut at each of its ends
LISTED_KIND = 2
RULE = 3
COMPETES, MERGES, REJECTED = range(3)  # a word that MERGES is also joined wherever both its ends are cuts

SUREST = 2.0  # stands for the score of a word that the user gave
LONGEST_LISTED = 64  # atoms

# In nats, for a word of score 1. A new word gets more if it is common or long, since it is then seldom a chance string.
_NEW_BONUS, _PER_DOUBLING, _PER_CHARACTER = 8.0, 0.5, 1.0
_USUAL_COUNT, _LARGE_COUNT = 8, 128
_KNOWN_BONUS = 1.5  # the model has its own opinion of a word that it knows
_TERM_SHARE = 0.3  # of its bonus, for a term that the fine grain divides: it stays whole only if its pieces are poor
_END_BONUS = 2.0
_LEAST_MERGED = 0.5  # the default list's cut. A word that scores less gets only its bonus.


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


def weigh_words(words: Vocabulary, model: Model, is_coarse: bool) -> Listed:
    slots, size = Lexicon.empty(len(words.lines) - len(words.score)).slots, len(words.score)
    lengths, is_known, has_sign = np.zeros(size, np.int32), np.zeros(size, np.uint8), np.zeros(size, np.uint8)
    _enter(words.lines, atoms_of(words.lines, model.characters), model, slots, lengths, is_known, has_sign)
    is_given, score = words.score == SUREST, np.clip(words.score, 0, 1)
    count = np.where(is_given, _LARGE_COUNT, np.clip(words.count, 1, _LARGE_COUNT))
    bonus = score * (_NEW_BONUS + _PER_DOUBLING * np.log2(count / _USUAL_COUNT) + _PER_CHARACTER * (lengths - 2))
    bonus = np.where((is_known > 0) & ~is_given, score * _KNOWN_BONUS, bonus)
    is_unit = words.whole | (is_coarse & (lengths == 2))
    bonus *= np.where(is_unit, 1, _TERM_SHARE * (is_known == 0)) * (has_sign == 0)
    # Two characters meet by chance too often to be joined without asking the model, as 个人 does in 一个人.
    is_long = (lengths > 2) | (has_sign > 0)
    is_fine_word = words.whole & (is_given | ((is_known == 0) & (has_sign == 0)))
    merges = (is_coarse | is_fine_word) & is_long & (score >= _LEAST_MERGED)

    rows = np.zeros((size + 1, 4), np.int16)
    rows[1:, BONUS] = np.rint(STEPS * bonus)
    rows[1:, END_BONUS] = np.rint(STEPS * _END_BONUS * score) * (lengths > 2)
    rows[1:, LISTED_KIND] = words.kind
    rows[1:, RULE] = np.where(words.score < 0, REJECTED, np.where(merges, MERGES, COMPETES))
    return Listed(slots, rows, int(lengths.max(initial=1)))


@tight_kernel
def _enter(lines: U32, atoms: Atoms, model: Model, slots: U64, lengths: I32, is_known: U8, has_sign: U8) -> None:
    """Enter each word that could be cut out, and note its traits. White space and stops always part words."""
    start = at = PADDING
    for word in range(len(lengths)):
        is_parted = False
        while atoms.symbols[at] != END or lines[atoms.starts[at]] != END:
            is_parted |= atoms.symbols[at] in (END, BLANK)
            has_sign[word] |= not model.symbols[atoms.symbols[at], JOINS]
            at += 1 + (atoms.symbols[at] == END)
        if not is_parted and at - start <= LONGEST_LISTED:
            enter_word(slots, atoms.keys, start, at, word + 1)
            lengths[word] = at - start
            is_known[word] = model.patterns[value_of(model.slots, atoms.symbols, start, at), IS_WORD]
        start = at = at + 2
