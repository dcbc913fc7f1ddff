"""From the places where words start to what a caller wants: text with spaces, or each word's kind."""

from typing import Any

import numpy as np

from taoci.cutting.atoms import END, FORM_BITS, PADDING, SPACE, read_atoms, room_for_atoms
from taoci.cutting.decoding import mark_words
from taoci.cutting.listed import LISTED_KIND, Listed
from taoci.cutting.model import IS_WORD, JOINS, KIND, Model
from taoci.cutting.sentences import LONGEST_SENTENCE
from taoci.lexicon.lattice import value_of
from taoci.runtime.arrays import I64, U8, U32
from taoci.runtime.kernels import inlined, kernel
from taoci.text.choices import KINDS

_NOUN = KINDS.index("noun")
u64 = np.uint64


@inlined
def _is_white_space(point: Any, model: Model) -> bool:
    return bool(point <= 0x3000 and (point == END or model.characters[point] >> FORM_BITS == SPACE))


@kernel
def spaced_utf8(text: U32, model: Model, listed: Listed) -> U8:
    """The text's lines in UTF-8, with one space between words and no other white space."""
    starts, out = mark_words(text, model, listed), np.empty(5 * len(text) + 1, np.uint8)
    size, in_line = 0, 0
    for at in range(len(text)):
        point = np.int64(text[at])
        if _is_white_space(point, model):
            if point == END:
                out[size], size, in_line = END, size + 1, 0
            continue
        out[u64(size)] = 32
        size, in_line = size + (starts[at] & in_line), 1
        more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000)  # bytes after the first
        if more == 2:
            out[u64(size)], out[u64(size + 1)] = 0xE0 | point >> 12, 0x80 | point >> 6 & 63
            out[u64(size + 2)] = 0x80 | point & 63
        else:
            out[size] = (0xFF80 >> more if more else 0) | point >> 6 * more
            for place in range(1, more + 1):
                out[size + place] = 0x80 | point >> 6 * (more - place) & 63
        size += 1 + more
    return out[:size]


@kernel
def find_tokens(text: U32, model: Model, listed: Listed) -> I64:
    """A row for each word: its start, its end and its kind."""
    edges, atoms = np.flatnonzero(mark_words(text, model, listed)), room_for_atoms(min(len(text), LONGEST_SENTENCE))
    tokens, found = np.empty((len(edges), 3), np.int64), 0
    for number in range(len(edges) - 1):
        start, end = edges[number], edges[number + 1]
        if _is_white_space(text[start], model):
            continue
        stop = max(read_atoms(text[start:end], model.characters, atoms) - PADDING, PADDING + 1)
        first, last = atoms.symbols[PADDING], atoms.symbols[stop - 1]
        row = value_of(listed.slots, atoms.keys, PADDING, stop)
        pattern = value_of(model.slots, atoms.symbols, PADDING, stop)
        if row and listed.rows[row, LISTED_KIND] >= 0:
            kind = listed.rows[row, LISTED_KIND]
        elif stop == PADDING + 1 or first == END:
            kind = model.symbol_kinds[first]
        elif model.patterns[pattern, IS_WORD]:
            kind = model.patterns[pattern, KIND]
        elif model.symbols[first, JOINS] and model.symbols[last, JOINS]:
            scores = model.kind_scores
            kind = (scores[0, first].astype(np.int64) + scores[1, last] + scores[2, stop - PADDING]).argmax()
        else:
            kind = _NOUN
        tokens[found, 0], tokens[found, 1], tokens[found, 2] = start, end, kind
        found += 1
    return tokens[:found]
