"""From a table of strings to judgements: each string's score and kind. This file wires the ranking's steps.

The first network sifts the candidates, and those that it passes are the *contenders*. The second judges each
doubtful one alone. In a part, whose text is at hand, those answers are then reconciled with one another.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from taoci.measuring.grams import Grams
from taoci.measuring.trie import Mapper
from taoci.ranking.cleaning import clean
from taoci.ranking.evidence import Evidence, gather_evidence, share_within
from taoci.ranking.features import Guesses, first_features, second_features
from taoci.ranking.network import KIND, WHOLE, WORD, Model, logistic, softmax
from taoci.ranking.part import Part, count_part
from taoci.ranking.ranker import Ranker
from taoci.ranking.reconciling import UNUSUAL, reconcile
from taoci.ranking.visits import Search, Sightings, Visits, visit_part, visit_text
from taoci.runtime.arrays import F32, I64, Allocator, Array, Strings
from taoci.runtime.slices import slices
from taoci.runtime.work import Work
from taoci.text.choices import KINDS

CONTENDING = 0.04  # the least answer of the first network for which the second sees a string
_CONTENDING_SPREAD = 0.15  # likewise where the visits must be sought in all the text
_COMMON = 20  # uses, from which a string contends more easily
_SURE = 0.8  # a word of the dictionary that the first network gives this much need not go to the second
_AT_ONCE = 1 << 12
_UNJUDGED = 0.2  # stands for the first network's answer on single characters and runs of Latin letters


class Judgements(NamedTuple):
    words: Strings
    uses: I64  # occurrences that the judgement rests on
    score: F32
    kind: Array  # places in KINDS
    whole: F32  # how likely a fine-grained segmenter keeps the word in one piece
    examples: list[bytes]  # the id of a block that holds the word


def judge_part(
    blocks: Sequence[tuple[bytes, str]],
    ranker: Ranker,
    min_count: int,
    longest: int,
    least: float,
    each: Mapper = map,
) -> Judgements:
    """The strings of some (id, text) blocks that score `least` or more. `each` may spread the work over threads."""
    part, model = count_part(clean([text for _, text in blocks]), min_count, longest), ranker.model
    evidence = gather_evidence(part.grams, part.uses, False, ranker.dictionary, ranker.segmenter)

    guesses = guess(evidence, model, each)
    rows = contenders(evidence, guesses, min(least, CONTENDING))
    logits = _judge_in_part(part, evidence, rows, guesses, model, each)
    reconcile(part, evidence, rows, logits)
    kept = logistic(logits[:, WORD]) >= least
    rows = rows[kept]
    numbers = np.searchsorted(
        part.block_ends, part.positions[part.first[rows] + part.grams.occurrences[rows] // 2], "right"
    )
    examples = [blocks[number][0] for number in numbers.tolist()]
    return Judgements(part.grams.spell(rows), part.uses[rows], *_answers(logits[kept]), examples)


def judge_spread(
    grams: Grams, ranker: Ranker, unexplained: Array, search: Search, work: Work
) -> tuple[I64, Judgements, Sightings]:
    """The rows that contend, of those that have `unexplained` occurrences, judged by visits all over the text."""
    model = ranker.model
    evidence = gather_evidence(grams, grams.occurrences, True, ranker.dictionary, ranker.segmenter, work.array)
    guesses = guess(evidence, model, work.map, work.array)
    rows = np.concatenate(
        [
            some.start + np.flatnonzero((unexplained[some] > 0) & (guesses.word[some] >= _CONTENDING_SPREAD))
            for some in slices(len(unexplained)) or [slice(0, 0)]
        ]
    )
    rows = rows[grams.candidate[rows]]
    words = grams.spell(rows)
    visits, seen = visit_text(words, grams.occurrences[rows], search, evidence, work)
    answers = _answers(_judge(evidence, rows, guesses, visits, model, work.map))
    examples = [seen.blocks[number] for number in seen.numbers[:, 0].tolist()]
    return rows, Judgements(words, unexplained[rows], *answers, examples), seen


def guess(evidence: Evidence, model: Model, each: Mapper = map, allocate: Allocator = np.zeros) -> Guesses:
    """The first network's answers for the whole table."""
    grams, size = evidence.grams, len(evidence.bits)
    kinds, within = allocate((size, len(KINDS)), np.float16), allocate((size, 2), np.float32)
    guesses = Guesses(allocate(size, np.float32), kinds, allocate(size, np.float32), within)

    def ask(some: slice) -> None:
        guesses.word[some] = _UNJUDGED * ~grams.candidate[some]
        rows = evidence.worth_asking(some)
        logits = model.first.logits(first_features(evidence, rows, model.knowledge))
        guesses.word[rows], guesses.kinds[rows] = logistic(logits[:, WORD]), softmax(logits[:, KIND])
        guesses.worth[some] = evidence.bits[some] + np.log2(guesses.word[some] + np.float32(0.002))

    list(each(ask, slices(size, 2 * _AT_ONCE)))
    share_within(grams, guesses.word, within)
    return guesses


def contenders(evidence: Evidence, guesses: Guesses, least: float = CONTENDING) -> I64:
    boost = np.clip(evidence.uses / _COMMON, 1, 3)
    return np.flatnonzero(evidence.grams.candidate & (guesses.word * boost >= least))


def _judge_in_part(part: Part, evidence: Evidence, rows: I64, guesses: Guesses, model: Model, each: Mapper) -> F32:
    """The first network's answer will do for a word of the dictionary that this text uses as any other does."""
    is_plain = evidence.is_known(rows) & (guesses.word[rows] >= _SURE) & (evidence.burst(rows) < UNUSUAL[0])
    logits, rest = np.empty((len(rows), KIND.stop), np.float32), rows[~is_plain]
    if is_plain.any():
        logits[is_plain] = model.first.logits(first_features(evidence, rows[is_plain], model.knowledge))

    def visit(some: slice) -> Visits:
        return visit_part(part, rest[some], evidence)

    logits[~is_plain] = _judge(evidence, rest, guesses, visit, model, each)
    return logits


def _judge(
    evidence: Evidence, rows: I64, guesses: Guesses, visit: Callable[[slice], Visits], model: Model, each: Mapper
) -> F32:
    """The second network's logits. `visit` gives the visits to a slice of the rows."""

    def ask(some: slice) -> F32:
        return model.second.logits(second_features(evidence, rows[some], model.knowledge, guesses, visit(some)))

    return np.concatenate([np.zeros((0, KIND.stop), np.float32), *each(ask, slices(len(rows), _AT_ONCE))])


def _answers(logits: F32) -> tuple[F32, Array, F32]:
    """Each string's score, its kind, and how likely a fine-grained segmenter keeps it whole."""
    return logistic(logits[:, WORD]), logits[:, KIND].argmax(axis=1), logistic(logits[:, WHOLE])
