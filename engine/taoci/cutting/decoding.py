"""The kernels that cut: weigh every possible word of some sentences, take the best path, and join listed terms."""

from typing import Any

import numpy as np

from taoci.cutting import model as layout
from taoci.cutting.atoms import PADDING, read_atoms, room_for_atoms
from taoci.cutting.listed import BONUS, END_BONUS, MERGES, REJECTED, RULE, Listed
from taoci.cutting.model import AS_FIRST, AS_LAST, DENSE, FIRST, LAST, SINGLE, TAGS, Model
from taoci.cutting.sentences import LONGEST_SENTENCE, next_break
from taoci.lexicon.lattice import START, STOP, WORD, find_words
from taoci.runtime.arrays import I32, U8, U32, Array
from taoci.runtime.kernels import inlined, kernel

# The columns of an atom's scores, after its three tag scores. For the word of each length from 2 to DENSE that ends with
# it, the weight is in column _WEIGHTS + length. Then come the weight and the length of the longest known word beyond that.
_WEIGHTS = TAGS - 2
_LONG_WEIGHT, _LONG_LENGTH, _COLUMNS = TAGS + DENSE - 1, TAGS + DENSE, TAGS + DENSE + 1
_LENGTH_BITS = 16  # a path's score stands above the length of its last word, so that `max` chooses both
_NEVER = -(1 << 60)
u64 = np.uint64


@kernel
def mark_words(text: U32, model: Model, listed: Listed) -> U8:
    """1 wherever a word or a run of white space starts, and at the text's end."""
    starts, atoms = np.zeros(len(text) + 1, np.uint8), room_for_atoms(min(len(text), LONGEST_SENTENCE))
    size = len(atoms.symbols)
    arcs = np.empty((max(layout.LONGEST_PATTERN, listed.longest) * size, 3), np.int32)
    scores, cuts = np.empty((size, _COLUMNS), np.int32), np.empty(size, np.uint8)
    start = 0
    while start < len(text):
        stop = len(text) if len(text) - start < LONGEST_SENTENCE else next_break(text, start)
        count = read_atoms(text[start:stop], model.characters, atoms)
        symbols = atoms.symbols[:count]
        _weigh_symbols(symbols, model.symbols, scores)
        found = find_words(model.slots, symbols, layout.LONGEST_PATTERN, arcs)
        _weigh_patterns(symbols, arcs[:found], model.patterns, scores)
        found = find_words(listed.slots, atoms.keys[:count], listed.longest, arcs)
        _weigh_listed(arcs[:found], listed.rows, scores)
        _best_path(symbols, model.symbols, scores, cuts)
        _follow_rules(arcs[:found], listed.rows, cuts)
        for at in range(PADDING, count - 1):
            starts[u64(start + atoms.ends[at - 1])] |= cuts[at]
            starts[u64(start + atoms.starts[at])] |= cuts[at]
        start = stop
    return starts


@kernel
def _weigh_symbols(symbols: U32, table: Array, scores: I32) -> None:
    scores[: len(symbols)] = 0
    for at in range(PADDING, len(symbols) - PADDING):
        for tag in range(TAGS):
            score = 0
            for place in range(5):  # a symbol's first scores are for the atom two before it
                score += table[symbols[u64(at + 2 - place)], place * TAGS + tag]
            scores[u64(at), tag] = score


@inlined
def _add_word(start: Any, stop: Any, weight: Any, scores: I32) -> None:
    last, length = u64(stop - 1), stop - start
    if length <= DENSE:
        scores[last, u64(_WEIGHTS + length)] += weight
    elif length > scores[last, _LONG_LENGTH]:
        scores[last, _LONG_LENGTH], scores[last, _LONG_WEIGHT] = length, weight
    elif length == scores[last, _LONG_LENGTH]:
        scores[last, _LONG_WEIGHT] += weight


@inlined
def _add_pattern(table: Array, row: Any, start: Any, stop: Any, scores: I32) -> None:
    for tag in range(TAGS):
        scores[u64(start - 1), tag] += table[row, tag]
        scores[u64(start), tag] += table[row, TAGS + tag]
        scores[u64(stop - 1), tag] += table[row, 2 * TAGS + tag]
        scores[u64(stop), tag] += table[row, 3 * TAGS + tag]
    _add_word(start, stop, table[row, layout.WEIGHT], scores)


@kernel
def _weigh_patterns(symbols: U32, arcs: I32, table: Array, scores: I32) -> None:
    for arc in range(len(arcs)):
        _add_pattern(table, u64(arcs[arc, WORD]), np.int64(arcs[arc, START]), np.int64(arcs[arc, STOP]), scores)
    for at in range(PADDING, len(symbols) - PADDING):
        for gap in range(layout.DOUBLED, layout.ECHOED + 1):
            if symbols[u64(at)] == symbols[u64(at + gap)] and 0x3400 <= symbols[at] < 0xA000:
                _add_pattern(table, gap, at, at + gap + 1, scores)


@kernel
def _weigh_listed(arcs: I32, rows: Array, scores: I32) -> None:
    for arc in range(len(arcs)):
        start, stop, row = np.int64(arcs[arc, START]), np.int64(arcs[arc, STOP]), u64(arcs[arc, WORD])
        if stop - start <= DENSE or rows[row, BONUS]:
            _add_word(start, stop, rows[row, BONUS], scores)
        scores[u64(start), SINGLE] += rows[row, END_BONUS]
        scores[u64(start), FIRST] += rows[row, END_BONUS]
        scores[u64(stop - 1), SINGLE] += rows[row, END_BONUS]
        scores[u64(stop - 1), LAST] += rows[row, END_BONUS]


@kernel
def _best_path(symbols: U32, table: Array, scores: I32, cuts: U8) -> None:
    """Viterbi over words of every length. Beyond DENSE atoms they differ only in their start, so one best is kept."""
    end = len(symbols) - PADDING
    lengths, opening = np.empty(end, np.int32), np.empty(end, np.int64)
    # The best score so far; and for each of the last atoms, the best score before it plus its own as a word's first.
    best = run = 0
    two = three = four = longer = _NEVER
    three_next = four_next = four_later = _NEVER
    for at in range(PADDING, end):
        symbol, here = symbols[u64(at)], u64(at)
        joins = table[symbol, layout.JOINS]
        run = (run + 1) * joins
        last = np.int64(scores[here, LAST])
        ending = last + table[symbol, AS_LAST + 2]
        chosen = best + scores[here, SINGLE] << _LENGTH_BITS | 1
        for_two = two + (last + table[symbol, AS_LAST] + scores[here, _WEIGHTS + 2] << _LENGTH_BITS)
        for_three = three + (last + table[symbol, AS_LAST + 1] + scores[here, _WEIGHTS + 3] << _LENGTH_BITS)
        for_four = four + (ending + scores[here, _WEIGHTS + 4] << _LENGTH_BITS)
        for_longer = longer + (ending << _LENGTH_BITS)
        known = scores[here, _LONG_LENGTH]
        if 0 < known <= run:
            for_known = opening[at + 1 - known] + (ending + scores[here, _LONG_WEIGHT] << _LENGTH_BITS) + known
            for_longer = for_known if longer & 0xFFFF == known else max(for_longer, for_known)
        joined = max(max(for_two, for_three), max(for_four, for_longer))
        chosen = max(chosen, joined) if joins else chosen
        first = best + scores[here, FIRST] << _LENGTH_BITS
        best, lengths[here] = chosen >> _LENGTH_BITS, chosen & 0xFFFF
        opening[here] = first + (np.int64(table[symbol, AS_FIRST + 2]) << _LENGTH_BITS)
        longer, four, four_next, four_later = max(longer, four) + 1, four_next, four_later, opening[here] + 4
        three, three_next = three_next, first + (np.int64(table[symbol, AS_FIRST + 1]) << _LENGTH_BITS) + 3
        two = first + (np.int64(table[symbol, AS_FIRST]) << _LENGTH_BITS) + 2
        if not joins:
            two = three = four = longer = three_next = four_next = four_later = _NEVER
    cuts[:end], cuts[end] = 0, 1
    while end > PADDING:
        end -= lengths[u64(end - 1)]
        cuts[u64(end)] = 1


@kernel
def _follow_rules(arcs: I32, rows: Array, cuts: U8) -> None:
    """Join the terms whose ends are cuts, the longest first. Then divide any rejected word."""
    for arc in range(len(arcs) - 1, -1, -1):
        start, stop = arcs[arc, START], arcs[arc, STOP]
        if (rows[u64(arcs[arc, WORD]), RULE] == MERGES) & cuts[u64(start)] & cuts[u64(stop)]:
            for at in range(start + 1, stop):
                cuts[at] = 0
    # A rejected word's weight keeps it out, unless it is long and was taken as an unknown word.
    while _divide_rejected(arcs, rows, cuts):
        pass


@kernel
def _divide_rejected(arcs: I32, rows: Array, cuts: U8) -> bool:
    """Halve the long rejected words that were cut out, and say whether there were any."""
    found = False
    for arc in range(len(arcs)):
        start, stop = arcs[arc, START], arcs[arc, STOP]
        is_long_rejected = stop - start > DENSE and rows[arcs[arc, WORD], RULE] == REJECTED
        if is_long_rejected and cuts[start] and cuts[stop] and not cuts[start + 1 : stop].any():
            cuts[(start + stop) // 2], found = 1, True
    return found
