"""How a word list bears on the cut: each word gets a bonus, which the model may still outweigh, and a rule."""

from typing import NamedTuple

import numpy as np

from taoci.cutting import listed
from taoci.cutting.atoms import BLANK, END, PADDING, Atoms, atoms_of
from taoci.cutting.decoding import mark_words
from taoci.cutting.listed import NOTHING_LISTED, SUREST, Listed, Vocabulary
from taoci.cutting.model import IS_WORD, JOINS, STEPS, Model
from taoci.lexicon.lattice import enter_word, value_of
from taoci.lexicon.lexicon import Lexicon
from taoci.runtime.arrays import F64, I32, U32, U64, Bools
from taoci.runtime.kernels import tight_kernel

LONGEST_LISTED = 64  # atoms

# In nats, for a word of score 1. A new word gets more if it is common or long, since it is then seldom a chance string.
_NEW_BONUS, _PER_DOUBLING, _PER_CHARACTER = 8.0, 0.5, 1.0
_USUAL_COUNT, _LARGE_COUNT = 8, 128
_KNOWN_BONUS = 1.5  # the model has its own opinion of a word that it knows
_TERM_SHARE = 0.3  # of its bonus, for a term that the fine grain divides: it stays whole only if its pieces are poor
_END_BONUS = 2.0
_LEAST_MERGED = 0.5  # the default list's cut. A word that scores less gets only its bonus.


class _Traits(NamedTuple):
    start: I32  # of the word's atoms
    length: I32  # in atoms; 0 for a word that could never be cut out
    is_known: Bools  # to the model
    has_sign: Bools


def weigh_words(words: Vocabulary, model: Model, is_coarse: bool) -> Listed:
    size, atoms = len(words.score), atoms_of(words.lines, model.characters)
    slots = Lexicon.empty(2 * (len(words.lines) - size)).slots  # a sparse table is quicker to search
    traits = _Traits(np.zeros(size, np.int32), np.zeros(size, np.int32), np.zeros(size, bool), np.zeros(size, bool))
    _enter(words.lines, atoms, model, slots, traits)
    _, length, is_known, has_sign = traits
    is_given, score = words.score == SUREST, np.clip(words.score, 0, 1)

    count = np.where(is_given, _LARGE_COUNT, np.clip(words.count, 1, _LARGE_COUNT))
    if_new = _NEW_BONUS + _PER_DOUBLING * np.log2(count / _USUAL_COUNT) + _PER_CHARACTER * (length - 2)
    is_unit = (words.whole | (is_coarse & (length == 2))) & ~has_sign & (score > 0)
    share = np.where(is_unit, 1, _TERM_SHARE * ~(is_known | has_sign))
    bonus = share * score * np.where(is_known & ~is_given, _KNOWN_BONUS, if_new)
    inherited = np.zeros(size)
    _bonus_of_pieces(atoms.keys, slots, traits, np.r_[0, bonus], inherited)

    may_merge = (is_coarse | (words.whole & (is_given | ~(is_known | has_sign)))) & (score >= _LEAST_MERGED)
    # Two characters meet by chance too often to be joined without asking the model, as 个人 does in 一个人. But if it
    # parts them even where they stand alone, as it does 不是, that is only its fine grain.
    merges = may_merge & ((length > 2) | has_sign)
    pairs = np.flatnonzero(may_merge & (length == 2) & is_known)
    merges[pairs] = _are_parted_alone(atoms.symbols, traits.start[pairs], model)

    rows = np.zeros((size + 1, listed.LISTED_COLUMNS), np.int16)
    rows[1:, listed.BONUS] = np.rint(STEPS * (bonus + inherited * (is_unit | (is_coarse & (score > 0)))))
    rows[1:, listed.END_BONUS] = np.rint(STEPS * _END_BONUS * score) * (length > 2)
    rows[1:, listed.LISTED_KIND] = words.kind
    rows[1:, listed.RULE] = np.select([words.score < 0, merges], [listed.REJECTED, listed.MERGES], listed.COMPETES)
    return Listed(slots, rows, int(length.max(initial=1)))


def _are_parted_alone(symbols: U32, starts: I32, model: Model) -> Bools:
    lines = np.stack([symbols[starts], symbols[starts + 1], np.full(len(starts), END, np.uint32)], axis=1).reshape(-1)
    lines.flags.writeable = False  # as all text is, or numba would compile the kernels a second time
    return mark_words(lines, model, NOTHING_LISTED)[1::3] > 0


@tight_kernel
def _enter(lines: U32, atoms: Atoms, model: Model, slots: U64, traits: _Traits) -> None:
    """Enter each word that could be cut out, and note its traits. White space and stops always part words."""
    start = at = PADDING
    for word in range(len(traits.start)):
        is_parted = False
        while atoms.symbols[at] != END or lines[atoms.starts[at]] != END:
            is_parted |= atoms.symbols[at] in (END, BLANK)
            traits.has_sign[word] |= not model.symbols[atoms.symbols[at], JOINS]
            at += 1 + (atoms.symbols[at] == END)
        if not is_parted and at - start <= LONGEST_LISTED:
            enter_word(slots, atoms.keys, start, at, word + 1)
            traits.start[word], traits.length[word] = start, at - start
            traits.is_known[word] = model.patterns[value_of(model.slots, atoms.symbols, start, at), IS_WORD]
        start = at = at + 2


@tight_kernel
def _bonus_of_pieces(keys: U32, slots: U64, traits: _Traits, bonus: F64, most: F64) -> None:
    """The most that each word's two pieces get. The word gets that too, or a listed 鸿渐 would break 方鸿渐."""
    for word in range(len(most)):
        start, stop = traits.start[word], traits.start[word] + traits.length[word]
        for at in range(start + 1, stop if stop - start > 2 else start):
            both = bonus[value_of(slots, keys, start, at)] + bonus[value_of(slots, keys, at, stop)]
            most[word] = max(most[word], both)
