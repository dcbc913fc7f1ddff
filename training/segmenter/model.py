"""From the teachers' cuts to the segmenter's model file."""

from collections.abc import Container, Iterable
from pathlib import Path

import numpy as np

from taoci.cutting import model as layout
from taoci.cutting.model import FIRST_PATTERN, STEPS, Model, save_model
from taoci.lexicon.lexicon import Lexicon
from taoci.lexicon.source import source_lines
from taoci.runtime.arrays import U32, Array
from taoci.text.choices import KINDS
from training.segmenter.characters import character_table
from training.segmenter.corpus import Corpus, corpus_of, joining_symbols
from training.segmenter.fitting import Rates, Weights, clauses_of, fit_clauses
from training.segmenter.kinds import learn_kinds
from training.segmenter.patterns import Patterns, choose_patterns
from training.silver import Silver

_PASSES = 2
_LEAST_WEIGHT = 0.4  # in nats. A pattern that is no word, and has no weight as large as this, is left out.


def train_segmenter(
    texts: Iterable[tuple[Silver, bool]], curated: Container[str], path: Path, passes: int = _PASSES
) -> None:
    table, general = character_table(), {word: tag for word, _, tag in map(str.split, source_lines())}
    corpus = corpus_of(texts, table, general, curated)
    patterns = choose_patterns(corpus, table)
    save_model(path, *rounded(fit(corpus, patterns, Rates(), passes), patterns, corpus, table))


def fit(corpus: Corpus, patterns: Patterns, rates: Rates, passes: int) -> Weights:
    slots = Lexicon.of(patterns.spellings, FIRST_PATTERN + np.arange(len(patterns.spellings))).slots
    weights, clauses, random = Weights.zeros(patterns), clauses_of(corpus), np.random.default_rng(0)
    for number in range(passes):
        loss = fit_clauses(corpus, random.permutation(clauses), slots, patterns, weights, rates, number)
        print(f"segmenter, pass {number + 1}: loss {loss / len(clauses):.3f} a clause", flush=True)
    return weights


def rounded(weights: Weights, patterns: Patterns, corpus: Corpus, table: U32) -> tuple[Model, U32]:
    """The model, with each group's weights added into its rows, and its patterns' spellings."""
    singles = np.zeros((1 << 16, patterns.spellings.shape[1]), np.uint32)
    singles[:, 0] = np.arange(1 << 16)
    kind_scores, kinds = learn_kinds(corpus, np.concatenate([singles, patterns.spellings]))
    symbols = np.zeros((1 << 16, layout.SYMBOL_COLUMNS), np.int8)
    symbols[:, : layout.JOINS] = _steps(weights.symbols + weights.symbol_groups[patterns.symbol_group])
    symbols[:, layout.JOINS] = joining_symbols()
    symbol_kinds = np.where(joining_symbols(), kinds[: 1 << 16], KINDS.index("other")).astype(np.int8)

    rows = np.zeros((len(patterns.group), layout.PATTERN_COLUMNS), np.int8)
    rows[1:, : layout.IS_WORD] = _steps(weights.patterns + weights.pattern_groups[patterns.group])[1:]
    rows[:, layout.IS_WORD] = is_word = patterns.is_word
    rows[FIRST_PATTERN:, layout.KIND] = kinds[1 << 16 :] * is_word[FIRST_PATTERN:]
    kept = is_word | (np.abs(weights.patterns[:, :, 0]).max(axis=1) >= _LEAST_WEIGHT)
    kept[:FIRST_PATTERN] = True
    model = Model(
        table, symbols, np.zeros(0, np.uint64), rows[kept], _steps(weights.lengths)[1], symbol_kinds, kind_scores
    )
    return model, patterns.spellings[kept[FIRST_PATTERN:]]


def _steps(weights: Array) -> Array:
    steps: Array = np.clip(np.rint(STEPS * weights[..., 0]), -127, 127).astype(np.int8)
    return steps
