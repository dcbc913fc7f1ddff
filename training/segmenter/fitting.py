"""Fitting the weights by AdaGrad, a clause at a time. Where a label is open, every cut of the place counts as right."""

from typing import Any, NamedTuple

import numpy as np

from taoci.cutting.model import (
    DENSE,
    DOUBLED,
    ECHOED,
    FIRST,
    JOINS,
    LAST,
    LONGEST_PATTERN,
    SINGLE,
    TAGS,
    WEIGHT,
)
from taoci.lexicon.lattice import START, STOP, WORD, find_arcs
from taoci.runtime.arrays import F32, F64, I32, I64, U32, U64, Array
from taoci.runtime.kernels import inlined, kernel
from training.segmenter.corpus import Corpus, joining_symbols
from training.segmenter.labels import CUT, JOIN
from training.segmenter.patterns import Patterns

_LONGEST_CLAUSE, _LONGEST_WORD = 50, 12
_CONTEXT = 2  # atoms on each side of a clause
_NEGLIGIBLE = 0.003  # a smaller gradient is not applied


class Weights(NamedTuple):
    """A row's weights are its own plus its group's. The last axis holds a weight and AdaGrad's sum of squares."""

    symbols: F32
    symbol_groups: F32
    patterns: F32
    pattern_groups: F32
    lengths: F32  # in row 1

    @classmethod
    def zeros(cls, patterns: Patterns) -> "Weights":
        shapes = [(rows, JOINS) for rows in (0x10000, patterns.symbol_group.max() + 1)]
        shapes += [(rows, WEIGHT + 1) for rows in (len(patterns.group), patterns.group.max() + 1)]
        return cls(*(np.zeros((*shape, 2), np.float32) for shape in [*shapes, (2, DENSE)]))


class Rates(NamedTuple):
    step: float = 0.25
    damping: float = 1.0  # added to the sum of squares, so that a rare pattern's first step is small
    margin: float = 1.5  # each wrong cut or join gets this head start in training, which makes the model cautious
    forget: float = 0.15  # how often a pattern's own weights are hidden, which teaches its group's


def clauses_of(corpus: Corpus) -> I64:
    """The start and the stop of each run of symbols that may join."""
    edges = np.flatnonzero(np.diff(joining_symbols()[corpus.symbols])).reshape(-1, 2) + 1
    clauses: I64 = edges[(edges[:, 1] - edges[:, 0] > 1) & (edges[:, 1] - edges[:, 0] <= _LONGEST_CLAUSE)]
    return clauses


@kernel
def fit_clauses(
    corpus: Corpus, clauses: I64, slots: U64, patterns: Patterns, weights: Weights, rates: Rates, seed: int
) -> float:
    """One pass over some clauses. Returns the loss."""
    np.random.seed(seed)
    room = _LONGEST_CLAUSE + 2 * _CONTEXT + 1
    arcs, has_own = np.empty((room * LONGEST_PATTERN, 3), np.int32), np.empty(room * LONGEST_PATTERN, np.bool_)
    tags, words = np.empty((room + 2 * _CONTEXT, TAGS)), np.empty((room, _LONGEST_WORD + 1))
    chances, sums = np.empty((2, room, _LONGEST_WORD + 1)), np.empty((2, room))
    loss = 0.0
    for start, stop in clauses:
        text, labels = corpus.symbols[start - _CONTEXT : stop + _CONTEXT], corpus.labels[start - _CONTEXT :]
        found = _find_patterns(text, slots, patterns, rates, arcs, has_own)
        tags[:], words[:] = 0, 0
        _visit(text, arcs[:found], has_own, patterns, weights, rates, tags, words, False)
        loss += _gradient(len(text) - _CONTEXT, labels, rates.margin, chances, sums, tags, words)
        _visit(text, arcs[:found], has_own, patterns, weights, rates, tags, words, True)
    return loss


@kernel
def _find_patterns(text: U32, slots: U64, patterns: Patterns, rates: Rates, arcs: I32, has_own: Array) -> int:
    kept = 0
    for arc in range(find_arcs(slots, text, 0, len(text), LONGEST_PATTERN, arcs)):
        if arcs[arc, WORD] and np.random.random() >= patterns.dropout[arcs[arc, WORD]]:
            arcs[kept], has_own[kept] = arcs[arc], np.random.random() >= rates.forget
            kept += 1
    for at in range(_CONTEXT, len(text) - _CONTEXT - 1):
        for row in (DOUBLED, ECHOED):
            if text[at] == text[at + row] and text[at] >= 0x3400 and at + row < len(text) - _CONTEXT:
                arcs[kept, START], arcs[kept, STOP], arcs[kept, WORD], has_own[kept] = at, at + row + 1, row, True
                kept += 1
    return kept


@inlined
def _step(table: F32, row: Any, column: Any, gradient: Any, rates: Rates) -> None:
    table[row, column, 1] += gradient * gradient
    table[row, column, 0] += rates.step * gradient / np.sqrt(table[row, column, 1] + rates.damping)


@inlined
def _touch(
    own: F32, row: Any, groups: F32, group: Any, column: Any, scores: F64, at: Any, tag: Any, rates: Rates, learn: bool
) -> None:
    """Add one weight to a score; or, to `learn`, move it by the score's gradient. Row 0 and group 0 stay empty."""
    if not learn:
        scores[at, tag] += own[row, column, 0] + groups[group, column, 0]
    elif abs(scores[at, tag]) > _NEGLIGIBLE:
        if group:
            _step(groups, group, column, scores[at, tag], rates)
        if row:
            _step(own, row, column, scores[at, tag], rates)


@kernel
def _visit(
    text: U32,
    arcs: I32,
    has_own: Array,
    patterns: Patterns,
    weights: Weights,
    rates: Rates,
    tags: F64,
    words: F64,
    learn: bool,
) -> None:
    """`_touch` every weight that bears on a clause. tags[at + _CONTEXT] belongs to text[at]."""
    own, groups = weights.symbols, weights.symbol_groups
    for at in range(len(text)):
        row, group = text[at], patterns.symbol_group[text[at]]
        for column in range(JOINS):
            _touch(own, row, groups, group, column, tags, at + column // TAGS, column % TAGS, rates, learn)
        for length in range(2, min(_LONGEST_WORD, len(text) - _CONTEXT - at) + 1):
            _touch(weights.lengths, 0, weights.lengths, 1, min(length, DENSE + 1) - 2, words, at, length, rates, learn)
    own, groups = weights.patterns, weights.pattern_groups
    for arc in range(len(arcs)):
        start, stop, group = arcs[arc, START], arcs[arc, STOP], patterns.group[arcs[arc, WORD]]
        row = arcs[arc, WORD] if has_own[arc] else 0
        for place, at in enumerate((start - 1, start + 0, stop - 1, stop + 0)):
            for tag in range(TAGS):
                _touch(own, row, groups, group, place * TAGS + tag, tags, at + _CONTEXT, tag, rates, learn)
        _touch(own, row, groups, group, WEIGHT, words, start, stop - start, rates, learn)


@kernel
def _gradient(end: int, labels: Array, margin: float, chances: F64, sums: F64, tags: F64, words: F64) -> float:
    """Replace the scores from _CONTEXT to `end` by their gradients, and return the loss."""
    every, right = chances[0], chances[1]
    for at in range(_CONTEXT, end):
        costs, allowed = margin * (labels[at] == JOIN), labels[at] != JOIN
        for length in range(1, min(_LONGEST_WORD, end - at) + 1):
            first, last = tags[at + _CONTEXT], tags[at + length - 1 + _CONTEXT]
            score = first[SINGLE] if length == 1 else words[at, length] + first[FIRST] + last[LAST]
            every[at, length] = np.exp(score + costs)
            right[at, length] = every[at, length] if allowed and labels[at + length] != JOIN else 0
            costs, allowed = costs + margin * (labels[at + length] == CUT), allowed and labels[at + length] != CUT
    tags[:], words[:] = 0, 0
    some = _expect(end, right, 1, sums, words)
    if not some:
        return 0.0  # a labelled word is too long
    loss = np.log(_expect(end, every, -1, sums, words) / some)
    for at in range(_CONTEXT, end):
        tags[at + _CONTEXT, SINGLE] = words[at, 1]
        for length in range(2, min(_LONGEST_WORD, end - at) + 1):
            tags[at + _CONTEXT, FIRST] += words[at, length]
            tags[at + length - 1 + _CONTEXT, LAST] += words[at, length]
    return float(loss)


@kernel
def _expect(end: int, chances: F64, sign: int, sums: F64, words: F64) -> float:
    """Forward-backward. It adds each word's probability to `words`, by `sign`, and returns the sum over all paths."""
    before, after = sums[0], sums[1]
    sums[:] = 0
    before[_CONTEXT] = after[end] = 1
    for at in range(_CONTEXT, end):
        for length in range(1, min(_LONGEST_WORD, end - at) + 1):
            before[at + length] += before[at] * chances[at, length]
    if not before[end]:
        return 0.0
    for at in range(end - 1, _CONTEXT - 1, -1):
        for length in range(1, min(_LONGEST_WORD, end - at) + 1):
            onward = chances[at, length] * after[at + length]
            after[at] += onward
            words[at, length] += sign * before[at] * onward / before[end]
    return float(before[end])
