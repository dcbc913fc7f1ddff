"""An exercise: a text counted as the ranking counts a part, and what the networks should answer for its strings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from taoci.cutting.segmenter import Segmenter
from taoci.lexicon.dictionary import Dictionary
from taoci.ranking.evidence import Evidence, gather_evidence
from taoci.ranking.part import Part
from taoci.ranking.settings import default_min_count
from taoci.runtime.arrays import F32, I64, Array
from taoci.text.choices import KINDS

# What listing a wrong string costs a reader, if missing a right one costs 1.
FRAGMENT_COST = 2.2  # however common it is, since it breaks the words around it
_PHRASE_COSTS = (2.0, 1.0, 0.65)  # at the minimum count, at 4 times that and at 16 times
_ORDERING = 0.1
_MERIT_OF_KIND = np.array([{"verb": 0.6, "other": 0.2}.get(kind, 1) for kind in KINDS])
# Few words are names, and a name must not be drowned out by the nouns around it.
WEIGHT_OF_KIND = np.array([{"person": 2, "place": 2, "organization": 2}.get(kind, 1) for kind in KINDS])


class Exercise(NamedTuple):
    sources: tuple[str, ...]
    spread: bool  # whether it stands for a whole index, in which thinly spread words are sought
    part: Part
    rows: I64
    targets: F32  # [rows, a network's outputs]
    weights: F32


def evidence_of(part: Part, spread: bool, dictionary: Dictionary) -> Evidence:
    return gather_evidence(part.grams, part.uses, spread, dictionary, Segmenter(grain="fine"))


def phrase_cost(part: Part, rows: I64, costs: Sequence[float] = _PHRASE_COSTS) -> Array:
    """Rare collocations are countless, while a common term is what users come for. So the cost falls with the uses."""
    return np.interp(np.log2(part.uses[rows] / default_min_count(part.grams.characters)), (0, 2, 4), costs)


def best_scores(part: Part, rows: I64, kinds: F32) -> Array:
    """What each should score if it is surely a word, so that common and cohesive nouns and names lead a list."""
    common = np.clip(np.log2(part.uses[rows]) / 9, 0, 1)
    cohesive = np.clip(part.grams.pmi[rows] / 8, 0.3, 1)
    scores: Array = 1 - _ORDERING * (1 - common * cohesive * (kinds @ _MERIT_OF_KIND))
    return scores
