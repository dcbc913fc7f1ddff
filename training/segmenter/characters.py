"""The table of each code point's type and form, which the model carries so that no Python version changes a cut."""

import unicodedata

import numpy as np

from taoci.cutting import atoms
from taoci.cutting.sentences import STOPS
from taoci.lexicon.dictionary import general_dictionary
from taoci.runtime.arrays import U32
from taoci.text.characters import CODE_POINTS, HAN, WORD, classes, ordinary_forms

_SAME_SIGNS = {
    "．": ".",
    "％": "%",
    "＋": "+",
    "＃": "#",
    "＠": "@",
    "／": "/",
    "＆": "&",
    "－": "-",
    "（": "(",
    "）": ")",
}
_SAME_SIGNS |= {"「": "“", "」": "”", "『": "“", "』": "”", "・": "·", "•": "·", "‧": "·", "\0": "\1"}
_REPEATING = "…⋯—―─.-~～*=_"
_SKIN_TONES, _EMOJI_TAGS, _FLAG_LETTERS = range(0x1F3FB, 0x1F400), range(0xE0020, 0xE0080), range(0x1F1E6, 0x1F200)
_VARIATION_SELECTORS = (*range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0))


def character_table() -> U32:
    forms, types = np.arange(CODE_POINTS, dtype=np.uint32), np.full(CODE_POINTS, atoms.SINGLE, np.uint32)
    for point, form in ordinary_forms().items():
        forms[point] = form or point
    flags, simplified = classes()[forms], general_dictionary().simplified
    forms[flags > 0] = simplified[forms[flags > 0]]
    forms[list(map(ord, _SAME_SIGNS))] = list(map(ord, _SAME_SIGNS.values()))
    category = np.array([unicodedata.category(chr(point)) for point in range(CODE_POINTS)])

    is_symbol = (flags == 0) & ((forms > 0xFFFF) | (category == "So") | np.isin(forms, range(0x2190, 0x21AB)))
    types[is_symbol] = atoms.EMOJI
    types[flags & (WORD | HAN) == WORD] = atoms.LETTER
    types[category == "Nd"] = atoms.DIGIT
    types[[point for point, form in ordinary_forms().items() if form is None]] = atoms.INVISIBLE
    types[np.isin(category, ("Mn", "Mc", "Me"))] = atoms.MARK
    types[[*_SKIN_TONES, *_EMOJI_TAGS, *_VARIATION_SELECTORS]] = atoms.MARK
    types[_FLAG_LETTERS] = atoms.FLAG
    types[list(map(ord, _REPEATING))] = atoms.REPEATING
    types[[point for point in range(CODE_POINTS) if chr(point).isspace()]] = atoms.SPACE
    types[list(map(ord, STOPS))] = atoms.STOP
    return (types << atoms.FORM_BITS | forms).astype(np.uint32)
