"""Exercises from a labelled text: the whole of it and excerpts, as it is written and in other styles."""

import re
from collections.abc import Callable, Iterator, Mapping
from random import Random
from typing import NamedTuple

import numpy as np

from taoci.lexicon.dictionary import general_dictionary
from taoci.measuring.trie import rows_of
from taoci.ranking.cleaning import clean
from taoci.ranking.network import KIND, WORD
from taoci.ranking.part import Part, count_part
from taoci.ranking.settings import default_min_count
from taoci.runtime.arrays import I64, Array
from taoci.text.choices import KINDS, LONGEST_TERM
from taoci.text.spelling import code_points
from training.exercises import WEIGHT_OF_KIND, Exercise, best_scores, phrase_cost
from training.labelled.to_label import MIN_COUNT
from training.silver import points, spelled
from training.string_labels import FRAGMENT, PHRASE, withheld
from training.styles import spaced, traditional

# Characters in an excerpt, and how many such excerpts each text gives.
EXCERPTS = ((400_000, 2), (100_000, 4), (25_000, 8))
WORD_WEIGHT, KIND_WEIGHT = 3.2, 0.4
_FRAGMENT_COST = 1.8  # less than in annotated text, since some are pieces of a term that end between words
_IMPLAUSIBLE = "implausible"  # as common as the labelled strings, but not worth showing for a label


class LabelledText(NamedTuple):
    name: str
    text: str
    labels: Mapping[str, str]  # a kind, PHRASE or FRAGMENT


def exercises(labelled: LabelledText) -> Iterator[Exercise]:
    text, random = labelled.text, Random(labelled.name)
    whole = count_part(clean([text]), MIN_COUNT, LONGEST_TERM)
    # Every plausible new string with more uses than this was labelled.
    floor = whole.grams.occurrences[rows_of(whole.grams, np.array(list(labelled.labels)))].min()
    labels = dict(zip(_keys(np.array(list(labelled.labels))), labelled.labels.values(), strict=True))
    styles: list[Callable[[str], str]] = [str, _with_spaces, _as_queries, _in_traditional]
    shown = [text, _with_spaces(text[len(text) // 2 :]), _as_queries(text[: len(text) // 2])]
    for size, times in EXCERPTS:
        for _ in range(times if 2 * size < len(text) else 0):
            start = random.randrange(len(text) - size)
            shown.append(random.choices(styles, (4, 2, 1, 1))[0](text[start : start + size]))
    for each in shown:
        part = count_part(clean([each]), default_min_count(len(each)), LONGEST_TERM)
        rows = np.flatnonzero(part.grams.candidate & (part.grams.occurrences >= floor))
        rows = rows[~general_dictionary().contains(part.grams.spell(rows))]
        keys = _keys(part.grams.spell(rows))
        found = np.array([labels.get(key, _IMPLAUSIBLE) for key in keys], str)
        kept = ((found != _IMPLAUSIBLE) | (part.grams.occurrences[rows] > floor)) & ~withheld(keys)
        yield _exercise(labelled.name, part, rows[kept], found[kept])


def _keys(strings: Array) -> list[str]:
    """The same in every style."""
    chars = general_dictionary().simplified.take(code_points(strings), mode="clip")
    return [spelled(row).rstrip("\0").replace(" ", "").lower() for row in chars]


def _with_spaces(text: str) -> str:
    return spelled(spaced(points(text))[0])


def _in_traditional(text: str) -> str:
    return spelled(traditional(points(text)))


def _as_queries(text: str) -> str:
    """A clause a line, with few particles and no punctuation, as in a search log or a shop's titles."""
    return re.sub("[的了、“”《》「」]", "", re.sub("[，。；：？！,;:?!]", "\n", text.lower()))


def _exercise(name: str, part: Part, rows: I64, labels: Array) -> Exercise:
    targets, weights = np.zeros((2, len(rows), KIND.stop), np.float32)
    kinds = targets[:, KIND] = (labels[:, None] == np.array(KINDS)).astype(np.float32)
    junk_cost = np.select([labels == FRAGMENT, labels == PHRASE], [_FRAGMENT_COST, phrase_cost(part, rows)], 0.5)
    targets[:, WORD] = kinds.any(axis=1) * best_scores(part, rows, kinds)
    weights[:, WORD] = WORD_WEIGHT * np.where(kinds.any(axis=1), 1, junk_cost)
    weights[:, KIND] = KIND_WEIGHT * (kinds @ WEIGHT_OF_KIND)[:, None]
    return Exercise((name,), False, part, rows, targets, weights)
