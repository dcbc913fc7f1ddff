"""A study: a lesson counted as the ranking counts a part, with what the teachers made of each candidate."""

from typing import NamedTuple

import numpy as np

from taoci.lexicon.dictionary import general_dictionary
from taoci.measuring.trie import rows_of
from taoci.ranking.cleaning import MARGIN, Cleaned, clean
from taoci.ranking.evidence import Evidence
from taoci.ranking.part import Part, count_part
from taoci.runtime.arrays import I64, Bools
from training.disguises.draft import Truth
from training.exercises import evidence_of
from training.facts import Facts, gather_facts
from training.lessons import Lesson
from training.silver import spelled
from training.sources import Genre

_LEAST_SETTINGS = 3
_STRETCHES = 40  # into which a lesson that stands for a whole index is cut, as that would be into parts
_CLOSE_USES = 5


class Study(NamedTuple):
    sources: tuple[str, ...]
    genre: Genre
    truths: dict[str, Truth]
    spread: bool
    part: Part
    rows: I64  # the candidates, which `facts` describes
    facts: Facts
    echoed: Bools  # which of them occur almost only in copies of the same clauses

    def evidence(self) -> Evidence:
        return evidence_of(self.part, self.spread, general_dictionary())


def study(lesson: Lesson) -> Study | None:
    """None if the lesson has no candidate."""
    cleaned = clean([spelled(lesson.shown)])
    if not lesson.spread:
        part = count_part(cleaned, lesson.min_count, lesson.longest)
        rows = np.flatnonzero(part.grams.candidate)
        echoed = np.zeros(len(rows), np.bool_)
    else:
        # An index counts every copy of a repeated clause.
        text = np.pad(lesson.shown, MARGIN, constant_values=ord("\n"))
        whole = Cleaned(text, np.ones(len(text), np.int32), np.array([len(text)]))
        part = count_part(whole, lesson.min_count, lesson.longest)
        rows = np.flatnonzero(part.grams.candidate)
        rows = rows[np.char.isalnum(part.grams.spell(rows))]
        echoed = rows_of(count_part(cleaned, _LEAST_SETTINGS, lesson.longest).grams, part.grams.spell(rows)) < 0
        kept = echoed | _is_thin(part, rows)
        rows, echoed = rows[kept], echoed[kept]
    if not len(rows):
        return None
    facts = gather_facts(lesson, part.grams.spell(rows).tolist())
    return Study(lesson.sources, lesson.genre, lesson.truths, lesson.spread, part, rows, facts, echoed)


def _is_thin(part: Part, rows: I64) -> Bools:
    """Whether most of a string's uses lie in stretches of the text that have few of them."""
    found = part.grams.occurrences[rows]
    which = np.repeat(np.arange(len(rows)), found)
    places = part.positions[np.repeat(part.first[rows] - np.cumsum(found) + found, found) + np.arange(len(which))]
    pairs, times = np.unique(which * _STRETCHES + places // (len(part.text) // _STRETCHES + 1), return_counts=True)
    thin: Bools = 2 * np.bincount(pairs // _STRETCHES, times * (times >= _CLOSE_USES), len(rows)) <= found
    return thin
