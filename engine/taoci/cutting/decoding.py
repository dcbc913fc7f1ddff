"""The kernels that cut: weigh every possible word of some sentences, take the best path, and join listed terms."""

from typing import Any

import numpy as np

from taoci.cutting import model as layout
from taoci.cutting.atoms import PADDING, read_atoms, room_for_atoms
from taoci.cutting.listed import BONUS, END_BONUS, MERGES, REJECTED, RULE, Listed
from taoci.cutting.model import DENSE, FIRST, LAST, SINGLE, TAGS, Model
from taoci.cutting.sentences import LONGEST_SENTENCE, next_break
from taoci.lexicon.lattice import START, STOP, WORD, find_words
from taoci.runtime.arrays import I32, I64, U8, U32, Array
from taoci.runtime.kernels import add_four, inlined, kernel, prefetch, tight_kernel

# The columns of an atom's scores. The first three are its tag scores, and `add_four` spills into the next. Then come
# the weights of the words that end with it: _WEIGHTS + length for 2 to DENSE atoms, and then one for a longer word.
_WEIGHTS, _LONG, _COLUMNS = 2, DENSE + 3, 8
_ALONE = 1 << 20  # more than any other cut could gain, for an atom that is always a word by itself
_LENGTH_BITS = 16  # a path's score stands above the length of its last word, so that `max` chooses both
_AHEAD = 24  # arcs, whose rows are fetched early
_NEVER = -(1 << 60)
u64 = np.uint64


@kernel
def mark_words(text: U32, model: Model, listed: Listed) -> U8:
    """1 wherever a word or a run of white space starts, and at the text's end."""
    starts, atoms = np.zeros(len(text) + 1, np.uint8), room_for_atoms(min(len(text), LONGEST_SENTENCE))
    size = len(atoms.symbols)
    arcs = np.empty((max(layout.LONGEST_PATTERN, listed.longest) * size, 3), np.int32)
    scores, cuts = np.empty((size, _COLUMNS), np.int32), np.empty(size, np.uint8)
    places, keys, paths = np.empty(size, np.int32), np.empty(size, np.uint64), np.empty(size, np.int64)
    start = 0
    while start < len(text):
        stop = len(text) if len(text) - start < LONGEST_SENTENCE else next_break(text, start)
        count = read_atoms(text[start:stop], model.characters, atoms)
        symbols = atoms.symbols[:count]
        _weigh_symbols(symbols, model.symbols, model.length_weights, scores)
        found = find_words(model.slots, symbols, layout.LONGEST_PATTERN, arcs, places, keys)
        _weigh_patterns(symbols, arcs[:found], model.patterns, scores)
        found = find_words(listed.slots, atoms.keys[:count], listed.longest, arcs, places, keys)
        _weigh_listed(arcs[:found], listed.rows, scores)
        _best_path(symbols, model, scores, places, paths, cuts)
        _follow_rules(arcs[:found], listed.rows, scores, cuts)
        for at in range(PADDING, count - 1):
            starts[u64(start + atoms.ends[u64(at - 1)])] = starts[u64(start + atoms.starts[u64(at)])] = cuts[u64(at)]
        start = stop
    return starts


@tight_kernel
def _weigh_symbols(symbols: U32, table: Array, length_weights: Array, scores: I32) -> None:
    for at in range(PADDING, len(symbols) - PADDING):
        for column in range(_COLUMNS):
            scores[u64(at), column] = length_weights[column - _WEIGHTS - 2] if _WEIGHTS + 2 <= column < _LONG else 0
        for place in range(5):  # a symbol's first scores are for the atom two before it
            add_four(scores, at * _COLUMNS, table, symbols[u64(at + 2 - place)] * layout.SYMBOL_COLUMNS + place * TAGS)


@inlined
def _add_word(start: Any, stop: Any, weight: Any, scores: I32) -> None:
    """Of the long words that end at one place, only the longest is weighed. Its weight stands above its length."""
    last, length = u64(stop - 1), stop - start
    if length <= DENSE:
        scores[last, u64(_WEIGHTS + length)] += weight
    elif length > scores[last, _LONG] & 0xFF:
        scores[last, _LONG] = weight << 8 | length
    elif length == scores[last, _LONG] & 0xFF:
        scores[last, _LONG] += weight << 8


@inlined
def _add_pattern(table: Array, row: Any, start: Any, stop: Any, scores: I32) -> None:
    first = np.int64(row) * layout.PATTERN_COLUMNS
    add_four(scores, (start - 1) * _COLUMNS, table, first)
    add_four(scores, start * _COLUMNS, table, first + TAGS)
    add_four(scores, (stop - 1) * _COLUMNS, table, first + 2 * TAGS)
    add_four(scores, stop * _COLUMNS, table, first + 3 * TAGS)
    _add_word(start, stop, np.int64(table[row, layout.WEIGHT]), scores)


@tight_kernel
def _weigh_patterns(symbols: U32, arcs: I32, table: Array, scores: I32) -> None:
    for arc in range(len(arcs)):
        prefetch(table, np.int64(arcs[min(arc + _AHEAD, len(arcs) - 1), WORD]) * layout.PATTERN_COLUMNS)
        _add_pattern(table, u64(arcs[arc, WORD]), np.int64(arcs[arc, START]), np.int64(arcs[arc, STOP]), scores)
    for at in range(PADDING, len(symbols) - PADDING):
        for gap in range(layout.DOUBLED, layout.ECHOED + 1):
            if symbols[u64(at)] == symbols[u64(at + gap)] and 0x3400 <= symbols[at] < 0xA000:
                _add_pattern(table, gap, at, at + gap + 1, scores)


@tight_kernel
def _weigh_listed(arcs: I32, rows: Array, scores: I32) -> None:
    for arc in range(len(arcs)):
        start, stop, row = np.int64(arcs[arc, START]), np.int64(arcs[arc, STOP]), u64(arcs[arc, WORD])
        if stop - start <= DENSE or rows[row, BONUS]:
            _add_word(start, stop, np.int64(rows[row, BONUS]), scores)
        scores[u64(start), SINGLE] += rows[row, END_BONUS]
        scores[u64(start), FIRST] += rows[row, END_BONUS]
        scores[u64(stop - 1), SINGLE] += rows[row, END_BONUS]
        scores[u64(stop - 1), LAST] += rows[row, END_BONUS]


@tight_kernel
def _best_path(symbols: U32, model: Model, scores: I32, lengths: I32, opening: I64, cuts: U8) -> None:
    """Viterbi over words of every length. Unknown words beyond DENSE atoms differ only in their start."""
    end, table, long_weight = len(symbols) - PADDING, model.symbols, np.int64(model.length_weights[-1])
    best: Any = 0  # the score of the best path so far
    # For each length of a word that ends here: the best path's score, but for that word's end and its weight.
    longer: Any = _NEVER
    two = three = four = longer
    for at in range(PADDING, end):
        here = u64(at)
        joined: Any = max(two + (np.int64(scores[here, _WEIGHTS + 2]) << _LENGTH_BITS), longer)
        joined = max(joined, three + (np.int64(scores[here, _WEIGHTS + 3]) << _LENGTH_BITS))
        short = four + (np.int64(scores[here, _WEIGHTS + 4]) << _LENGTH_BITS)
        if scores[here, _LONG]:
            length = scores[here, _LONG] & 0xFF
            known = opening[at + 1 - length] + (long_weight + (scores[here, _LONG] >> 8) << _LENGTH_BITS) + length
            short = max(short, known)
        joined = max(joined, short) + (np.int64(scores[here, LAST]) << _LENGTH_BITS)
        single = best + scores[here, SINGLE] + _ALONE * (1 - table[symbols[here], layout.JOINS])
        opening[here] = best + scores[here, FIRST] << _LENGTH_BITS
        longer = max(longer, four + (long_weight << _LENGTH_BITS)) + 1
        two, three, four = opening[here] + 2, two + 1, three + 1
        chosen = max(joined, single << _LENGTH_BITS | 1)
        best, lengths[here] = chosen >> _LENGTH_BITS, chosen & 0xFFFF
    cuts[:end], cuts[end] = 0, 1
    while end > PADDING:
        end -= lengths[u64(end - 1)]
        cuts[u64(end)] = 1


@tight_kernel
def _follow_rules(arcs: I32, rows: Array, scores: I32, cuts: U8) -> None:
    """Join the terms whose ends are cuts, the longest first. Then divide any rejected word."""
    has_rejected = False
    for arc in range(len(arcs) - 1, -1, -1):
        start, stop, rule = arcs[u64(arc), START], arcs[u64(arc), STOP], rows[u64(arcs[u64(arc), WORD]), RULE]
        has_rejected |= rule == REJECTED
        if (rule == MERGES) & cuts[u64(start)] & cuts[u64(stop)]:
            for at in range(start + 1, stop):
                cuts[u64(at)] = 0
    # Longest first again, since a piece of a rejected word may be rejected too.
    for arc in range(has_rejected * len(arcs) - 1, -1, -1):
        start, stop = arcs[arc, START], arcs[arc, STOP]
        if rows[u64(arcs[arc, WORD]), RULE] == REJECTED and cuts[start] and cuts[stop]:
            _divide(start, stop, scores, cuts)


@tight_kernel
def _divide(start: int, stop: int, scores: I32, cuts: U8) -> None:
    """Cut a stretch at its weakest place, unless it has a cut already."""
    weakest, most = start, _NEVER
    for at in range(start + 1, stop):
        if cuts[at]:
            return
        score = scores[at - 1, SINGLE if at - 1 == start else LAST] + scores[at, SINGLE if at + 1 == stop else FIRST]
        if score > most:
            weakest, most = at, score
    cuts[weakest] = 1
