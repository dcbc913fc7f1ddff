"""From annotated texts to the two networks."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np

from taoci.lexicon.dictionary import build_dictionary, general_dictionary
from taoci.lexicon.source import source_lines
from taoci.ranking.evidence import Evidence
from taoci.ranking.features import first_features, second_features
from taoci.ranking.judging import contenders, guess
from taoci.ranking.network import KIND, WORD, Features, Knowledge, Model, Network
from taoci.ranking.part import Part
from taoci.ranking.visits import visit_part
from taoci.runtime.arrays import I64, Array
from taoci.text.characters import HAN, classes
from taoci.text.choices import KINDS
from training.exercises import Exercise, evidence_of
from training.fitting import Examples, averaged, examples_of, fit, pooled
from training.headwords import Headwords
from training.knowledge import Library
from training.labelled.exercises import LabelledText, exercises
from training.labels import Labeller
from training.lessons import EXCERPTS, Text, lessons
from training.stock import gather_stock, stocked_headwords
from training.studies import study

FIRST_HIDDEN, FIRST_EPOCHS = (32,), 10
SECOND_HIDDEN, SECOND_EPOCHS, SECOND_NETWORKS = (32, 16), 7, 4
# The shares of the dictionary's rarer words that lessons are taught without, so that they count as new.
FORGOTTEN = (0, 0.1, 0.3)
_MOST_WORTH = 6  # of a common string, where a rare one has 1
_NAMES = np.isin(KINDS, ("person", "place", "organization"))
_COMMON_WORD = 300
SCRAMBLED = 0.08  # of the smaller lessons
_MOST_SCRAMBLED = 200_000
_COMMON_HAN = range(0x4E00, 0x9FA6)


class Course(NamedTuple):
    """An exercise, with the dictionary and the tables that it is taught with."""

    exercise: Exercise
    evidence: Evidence
    knowledge: Knowledge


def build_model(
    texts: Sequence[Text],
    labelled: Sequence[LabelledText],
    headwords: Headwords,
    excerpts: Sequence[tuple[int, int]] = EXCERPTS,
    forgotten: Sequence[float] = FORGOTTEN,
) -> Model:
    stock = gather_stock((text.silver for text in texts), headwords)
    planted = stocked_headwords(stock)
    annotated, labels = {text.sources[0]: text.silver for text in texts}, {text.name: text.labels for text in labelled}
    library = Library(annotated, labels, headwords, planted, general_dictionary())
    studies = list(filter(None, map(study, lessons(texts, stock, excerpts))))
    labeller = Labeller(studies, headwords, library.knowledge(list(annotated)))
    hidden = [hidden_words(planted, share) for share in forgotten]
    all_exercises = [*map(labeller.label, studies), *(each for text in labelled for each in exercises(text))]
    return train(courses(all_exercises, library, hidden), library.knowledge())


def hidden_words(planted: Set[str], share: float) -> set[str]:
    """The planted headwords, and a share of the general dictionary's rarer words."""
    random, entries = Random(share), map(str.split, source_lines())
    rarer = (word for word, frequency, _ in entries if len(word) > 1 and int(frequency) < _COMMON_WORD)
    return {*planted, *(word for word in rarer if random.random() < share)}


def courses(all_exercises: Iterable[Exercise], library: Library, hidden: Sequence[Set[str]]) -> list[Course]:
    """The exercises take turns at doing without each set of `hidden` words, and without none."""
    random, made = np.random.default_rng(0), []
    views = [(general_dictionary(), library.headword_table(set()))] + [
        (
            build_dictionary(line for line in source_lines() if line.split()[0] not in words),
            library.headword_table(words),
        )
        for words in hidden
    ]
    knowledge = cache(lambda sources, view: library.knowledge(sources, views[view][1]))
    for number, each in enumerate(all_exercises):
        if random.random() < SCRAMBLED and len(each.part.text) < _MOST_SCRAMBLED:
            each = each._replace(part=scrambled(each.part, random))
        view = number % len(views)
        made.append(Course(each, evidence_of(each.part, each.spread, views[view][0]), knowledge(each.sources, view)))
    return made


def scrambled(part: Part, random: np.random.Generator) -> Part:
    """With other Han characters, so that the model learns to do without a dictionary that fails it."""
    han = np.unique(part.text[classes()[part.text] & HAN > 0])
    swap = np.arange(len(classes()), dtype=np.uint32)
    swap[han] = random.choice(han if random.random() < 0.5 else np.union1d(han, _COMMON_HAN), len(han), replace=False)
    return part._replace(text=swap[part.text], grams=part.grams._replace(last=swap[part.grams.last]))


def train(courses: Sequence[Course], knowledge: Knowledge) -> Model:
    """The second network is fitted to what the first passes on."""
    random = np.random.default_rng(0)
    examples = pooled(each for course in courses for each in first_examples(course, random))
    first = fit(examples, FIRST_HIDDEN, FIRST_EPOCHS, random)
    examples = pooled(each for course in courses for each in second_examples(course, first, random))
    second = averaged([fit(examples, SECOND_HIDDEN, SECOND_EPOCHS, random) for _ in range(SECOND_NETWORKS)])
    return Model(first, second, knowledge)


def first_examples(course: Course, random: np.random.Generator) -> Iterator[Examples]:
    rows, evidence = course.exercise.rows, course.evidence
    chance = np.where(evidence.is_known(rows), 0.2, np.where(course.exercise.targets[:, WORD] < 0.02, 0.08, 0.4))
    chance *= np.isin(rows, evidence.worth_asking(slice(0, len(evidence.bits))))
    return _drawn(course, chance, lambda drawn: first_features(evidence, drawn, course.knowledge), random)


def second_examples(course: Course, first: Network, random: np.random.Generator) -> Iterator[Examples]:
    rows, evidence = course.exercise.rows, course.evidence
    guesses = guess(evidence, Model(first, first, course.knowledge))

    def features(drawn: I64) -> Features:
        visits = visit_part(course.exercise.part, drawn, evidence)
        return second_features(evidence, drawn, course.knowledge, guesses, visits)

    # Most words of the dictionary are plain cases. A few hopeless strings are drawn too, since `--all` judges them.
    plain = (guesses.word[rows] > 0.9) & (course.exercise.targets[:, KIND][:, _NAMES].sum(axis=1) < 0.5)
    chance = np.where(evidence.is_known(rows), np.where(plain, 0.1, 0.4), 0.7)
    contends = np.isin(rows, contenders(evidence, guesses))
    chance = np.where(contends, chance, 0.01 * (guesses.word[rows] > 0))
    return _drawn(course, chance, features, random)


def _drawn(
    course: Course, chance: Array, features: Callable[[I64], Features], random: np.random.Generator
) -> Iterator[Examples]:
    """A sample of the candidates, each weighted to stand for those left out.

    An error costs more the commoner the string is, so a common string is both drawn more often and weighs more.
    """
    targets, weights = course.exercise.targets, course.exercise.weights
    worth = np.clip(course.evidence.uses[course.exercise.rows] / 8, 1, _MOST_WORTH**2) ** 0.5
    chance = np.minimum(chance * worth, 1)
    drawn = np.flatnonzero((random.random(len(chance)) < chance) & (weights[:, WORD] > 0))
    if len(drawn):
        scale = (worth[drawn] / np.maximum(chance[drawn], 0.08)).astype(np.float32)
        yield examples_of(features(course.exercise.rows[drawn]), targets[drawn], weights[drawn] * scale[:, None])
