"""The kernels that cut: weigh every possible word of some sentences, take the best path, and join listed terms."""

from typing import Any, NamedTuple

import numpy as np

from taoci.cutting.atoms import PADDING, Atoms, read_atoms, room_for_atoms
from taoci.cutting.listed import BONUS, END_BONUS, LISTED_CLASS, MERGES, REJECTED, RULE, Listed
from taoci.cutting.model import (
    AS_FIRST,
    AS_LAST,
    CLASS,
    DENSE,
    DOUBLED,
    ECHOED,
    FIRST,
    JOINS,
    LAST,
    LONGEST_PATTERN,
    SINGLE,
    SYMBOL_CLASS,
    TAGS,
    UNKNOWN,
    WEIGHT,
    Model,
)
from taoci.cutting.sentences import LONGEST_SENTENCE, next_break
from taoci.lexicon.lattice import START, STOP, WORD, find_arcs
from taoci.runtime.arrays import I32, I64, U8, U32, U64, Array
from taoci.runtime.kernels import inlined, kernel

_NEVER = -(1 << 24)
_STATES = DENSE + 1  # a path's last word has 1 to DENSE atoms, or is longer
u64 = np.uint64


class _Room(NamedTuple):
    """Each array but `arcs` and `listed` has a row for each atom."""

    arcs: I32
    listed: I32  # the arcs of listed words
    tags: I32
    weights: I32  # of the word that ends with this atom, by its length
    classes: U8  # likewise
    long: I32  # the length of the known word of more than DENSE atoms that ends here, or 0
    best: I64  # by the state: the score of the best path through this atom, above its state before
    back: I32  # the length of the last word, if it is a long one
    cuts: U8  # whether a word starts here


@kernel
def mark_words(text: U32, model: Model, listed: Listed) -> U8:
    """1 wherever a word or a run of white space starts, and at the text's end."""
    starts = np.zeros(len(text) + 1, np.uint8)
    atoms = room_for_atoms(min(len(text), LONGEST_SENTENCE))
    size = len(atoms.symbols) + 1
    room = _Room(
        np.empty((LONGEST_PATTERN * size, 3), np.int32),
        np.empty((listed.longest * size, 3), np.int32),
        np.empty((size, 4), np.int32),
        np.empty((size, _STATES), np.int32),
        np.empty((size, _STATES), np.uint8),
        np.empty(size, np.int32),
        np.empty((size, _STATES), np.int64),
        np.empty(size, np.int32),
        np.empty(size, np.uint8),
    )
    start = 0
    while start < len(text):
        stop = len(text) if len(text) - start < LONGEST_SENTENCE else next_break(text, start)
        count = read_atoms(text[start:stop], model.characters, atoms)
        _cut_atoms(atoms, count, model, listed, room)
        for at in range(PADDING, count - 1):
            starts[u64(start + atoms.ends[at - 1])] |= room.cuts[at]
            starts[u64(start + atoms.starts[at])] |= room.cuts[at]
        start = stop
    return starts


@kernel
def _cut_atoms(atoms: Atoms, count: int, model: Model, listed: Listed, room: _Room) -> None:
    symbols = atoms.symbols[:count]
    _weigh_symbols(symbols, model.symbols, room)
    _weigh_patterns(symbols, model.slots, model.patterns, room)
    arcs = room.listed[: _find_words(listed.slots, atoms.keys[:count], listed.longest, room.listed)]
    _weigh_listed(arcs, listed.rows, room)
    _best_path(symbols, model.symbols, model.transitions, room)
    _follow_rules(arcs, listed.rows, room)


@kernel
def _find_words(slots: U64, text: U32, longest: int, arcs: I32) -> int:
    """The arcs of a lexicon's words, without the single atoms."""
    kept = 0
    for arc in range(find_arcs(slots, text, 0, len(text), longest, arcs)):
        word = arcs[arc, WORD]
        arcs[u64(kept), START], arcs[u64(kept), STOP], arcs[u64(kept), WORD] = arcs[arc, START], arcs[arc, STOP], word
        kept += word > 0
    return kept


@kernel
def _weigh_symbols(symbols: U32, table: Array, room: _Room) -> None:
    tags, weights, classes = room.tags, room.weights, room.classes
    for at in range(len(symbols)):
        room.long[at] = 0
        for state in range(_STATES):
            weights[at, state], classes[at, state] = 0, UNKNOWN
        classes[at, 0] = table[symbols[at], SYMBOL_CLASS]
    for at in range(PADDING, len(symbols) - PADDING):
        for tag in range(TAGS):
            score = 0
            for place in range(5):  # a symbol's first scores are for the atom two before it
                score += table[symbols[u64(at + 2 - place)], place * TAGS + tag]
            tags[u64(at), tag] = score


@inlined
def _add_pattern(table: Array, row: Any, start: Any, stop: Any, room: _Room) -> None:
    for place, at in enumerate((start - 1, start, stop - 1, stop)):
        for tag in range(TAGS):
            room.tags[u64(at), tag] += table[u64(row), place * TAGS + tag]


@inlined
def _add_word(start: Any, stop: Any, weight: Any, word_class: Any, room: _Room) -> None:
    """Of the long words that end at one place, only the longest is weighed."""
    last, length = u64(stop - 1), stop - start
    state = u64(min(length, _STATES) - 1)
    if length > DENSE and length != room.long[last]:
        if length < room.long[last]:
            return
        room.long[last], room.weights[last, state], room.classes[last, state] = length, 0, UNKNOWN
    room.weights[last, state] += weight
    room.classes[last, state] = room.classes[last, state] or word_class


@kernel
def _weigh_patterns(symbols: U32, slots: U64, table: Array, room: _Room) -> None:
    arcs = room.arcs
    for arc in range(_find_words(slots, symbols, LONGEST_PATTERN, arcs)):
        start, stop, row = np.int64(arcs[arc, START]), np.int64(arcs[arc, STOP]), u64(arcs[arc, WORD])
        _add_pattern(table, row, start, stop, room)
        _add_word(start, stop, table[row, WEIGHT], table[row, CLASS], room)
    for at in range(PADDING, len(symbols) - PADDING):
        for gap in (DOUBLED, ECHOED):
            if symbols[u64(at)] == symbols[u64(at + gap)] and 0x3400 <= symbols[at] < 0xA000:
                _add_pattern(table, gap, at, at + gap + 1, room)
                _add_word(at, at + gap + 1, table[gap, WEIGHT], UNKNOWN, room)


@kernel
def _weigh_listed(arcs: I32, rows: Array, room: _Room) -> None:
    for arc in range(len(arcs)):
        start, stop, row = np.int64(arcs[arc, START]), np.int64(arcs[arc, STOP]), u64(arcs[arc, WORD])
        if rows[row, BONUS]:
            _add_word(start, stop, rows[row, BONUS], rows[row, LISTED_CLASS], room)
        if rows[row, END_BONUS]:
            for at, tag in ((start, SINGLE), (start, FIRST), (stop - 1, SINGLE), (stop - 1, LAST)):
                room.tags[u64(at), tag] += rows[row, END_BONUS]


@inlined
def _entering(at: Any, word_class: Any, transitions: Array, room: _Room) -> Any:
    """The best path through this atom for a next word of this class: its score, above its state in three bits."""
    best = room.best[u64(at), 0] + (np.int64(transitions[word_class, room.classes[u64(at), 0]]) << 3)
    for state in range(1, _STATES):
        best = max(
            best, room.best[u64(at), state] + (np.int64(transitions[word_class, room.classes[u64(at), state]]) << 3)
        )
    return best


@kernel
def _best_path(symbols: U32, table: Array, transitions: Array, room: _Room) -> None:
    """Viterbi. A path's state is the length of its last word, since that word's class bears on the next."""
    tags, weights, classes, best, cuts = room.tags, room.weights, room.classes, room.best, room.cuts
    end, run = len(symbols) - PADDING, 0
    came = room.arcs.reshape(-1)[: len(symbols) * _STATES].reshape(-1, _STATES)  # the patterns are done with
    for state in range(_STATES):
        best[PADDING - 1, state] = (_NEVER if state else 0) << 3 | state
    open_score = open_start = 0  # the best unknown word of more than DENSE atoms so far, but for its end
    for at in range(PADDING, end):
        symbol, here = symbols[u64(at)], u64(at)
        run = (run + 1) * table[symbol, JOINS]
        entering = _entering(at - 1, classes[here, 0], transitions, room)
        best[here, 0], came[here, 0] = (entering & ~7) + (tags[here, SINGLE] << 3), entering & 7
        for state in range(1, DENSE):
            start, size = max(at - state, PADDING), min(state, 3) - 1
            entering = _entering(start - 1, classes[here, state], transitions, room)
            score = tags[u64(start), FIRST] + table[symbols[u64(start)], AS_FIRST + size]
            score += tags[here, LAST] + table[symbol, AS_LAST + size] + weights[here, state]
            score = score if run > state else _NEVER
            best[here, state], came[here, state] = (entering & ~7) + (score << 3) | state, entering & 7
        start = max(at - DENSE, PADDING)
        opening = _entering(start - 1, u64(UNKNOWN), transitions, room)
        opening += tags[u64(start), FIRST] + table[symbols[u64(start)], AS_FIRST + 2] << 3
        is_better = (run <= _STATES) | (opening > open_score)
        open_score, open_start = (opening, start) if is_better else (open_score, open_start)
        entering, start = open_score, open_start
        if 0 < room.long[here] <= run:
            known = at + 1 - room.long[here]
            score = tags[known, FIRST] + table[symbols[known], AS_FIRST + 2] + weights[here, DENSE]
            score = _entering(known - 1, classes[here, DENSE], transitions, room) + (score << 3)
            if score > entering or known == start:
                entering, start = score, known
            else:
                classes[here, DENSE] = UNKNOWN
        score = tags[here, LAST] + table[symbol, AS_LAST + 2] if run > DENSE else _NEVER
        best[here, DENSE], came[here, DENSE] = (entering & ~7) + (score << 3) | DENSE, entering & 7
        room.back[here], cuts[here] = start, 0
    at, state = end - 1, _entering(end - 1, classes[end, 0], transitions, room) & 7
    cuts[end] = 1
    while at >= PADDING:
        start = room.back[u64(at)] if state == DENSE else at - state
        at, state, cuts[u64(start)] = start - 1, came[u64(at), u64(state)], 1


@kernel
def _follow_rules(arcs: I32, rows: Array, room: _Room) -> None:
    """Join the terms whose ends are cuts, the longest where they overlap. Then divide any rejected word."""
    cuts, terms, found = room.cuts, room.arcs, 0
    for arc in range(len(arcs)):
        start, stop = u64(arcs[arc, START]), u64(arcs[arc, STOP])
        terms[u64(found), START], terms[u64(found), STOP], terms[u64(found), WORD] = (
            start,
            stop,
            rows[u64(arcs[arc, WORD]), RULE],
        )
        found += (terms[u64(found), WORD] == MERGES) & cuts[start] & cuts[stop]
    _merge(terms[:found], cuts)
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


@kernel
def _merge(terms: I32, cuts: U8) -> None:
    """Terms come in order of start, and then of length. One gives way to a longer one that overlaps it."""
    done = 0
    for term in range(len(terms)):
        start, stop, other = terms[term, START], terms[term, STOP], term + 1
        wins = start >= done
        while wins and other < len(terms) and terms[other, START] < stop:
            wins, other = terms[other, STOP] - terms[other, START] <= stop - start, other + 1
        if wins:
            for at in range(start + 1, stop):
                cuts[at] = 0
            done = stop
