"""From annotated texts to the two networks."""

from collections.abc import Callable, Iterator, Sequence, Set
from typing import NamedTuple

import numpy as np

from taoci.lexicon.dictionary import Dictionary, build_dictionary, general_dictionary
from taoci.lexicon.source import source_lines
from taoci.ranking.evidence import Evidence
from taoci.ranking.features import first_features, second_features
from taoci.ranking.judging import CONTENDING, guess
from taoci.ranking.network import WORD, Features, Knowledge, Model, Network
from taoci.ranking.part import Part
from taoci.ranking.visits import visit_part
from taoci.runtime.arrays import I64, Array
from taoci.text.characters import HAN, classes
from training.fitting import Examples, averaged, examples_of, fit, pooled
from training.knowledge import Library
from training.labels import Labeller, Labels
from training.lessons import EXCERPTS, Text, lessons
from training.studies import Study, study

FIRST_HIDDEN, FIRST_EPOCHS = (32,), 14
SECOND_HIDDEN, SECOND_EPOCHS, SECOND_NETWORKS = (32, 16), 12, 6
# The shares of the dictionary's rarer words that a lesson is taught without, so that they count as new.
FORGOTTEN = (0.1, 0.3)
_COMMON_WORD = 300
SCRAMBLED = 0.08  # of the smaller lessons
_MOST_SCRAMBLED = 200_000
_COMMON_HAN = range(0x4E00, 0x9FA6)


class Course(NamedTuple):
    """A study, ready to be learned from."""

    study: Study
    labels: Labels
    evidence: Evidence
    knowledge: Knowledge


def build_model(
    texts: Sequence[Text],
    curated: Set[str],
    excerpts: Sequence[tuple[int, int]] = EXCERPTS,
    forgotten: Sequence[float] = FORGOTTEN,
) -> Model:
    library = Library({text.sources[0]: text.silver for text in texts}, general_dictionary())
    studies = [study(lesson) for lesson in lessons(texts, excerpts)]
    return train(courses(studies, library, curated, forgotten), library.knowledge())


def forgetful_dictionary(share: float, random: np.random.Generator) -> Dictionary:
    def remembered(line: str) -> bool:
        word, frequency, _ = line.split()
        return len(word) == 1 or int(frequency) >= _COMMON_WORD or random.random() >= share

    return build_dictionary(filter(remembered, source_lines()))


def courses(
    studies: Sequence[Study], library: Library, curated: Set[str], forgotten: Sequence[float] = FORGOTTEN
) -> list[Course]:
    random = np.random.default_rng(0)
    dictionaries = [general_dictionary()] * 3 + [forgetful_dictionary(share, random) for share in forgotten]
    knowledge = {sources: library.knowledge(sources) for sources in {study.sources for study in studies}}
    labeller = Labeller(studies, curated, library.knowledge())
    made = []
    for number, each in enumerate(studies):
        labels = labeller.label(each)
        if random.random() < SCRAMBLED and len(each.part.text) < _MOST_SCRAMBLED:
            each = each._replace(part=scrambled(each.part, random))
        made.append(
            Course(each, labels, each.evidence(dictionaries[number % len(dictionaries)]), knowledge[each.sources])
        )
    return made


def scrambled(part: Part, random: np.random.Generator) -> Part:
    """With other Han characters, so that the model learns to do without a dictionary that fails it."""
    han = np.unique(part.text[classes()[part.text] & HAN > 0])
    swap = np.arange(len(classes()), dtype=np.uint32)
    swap[han] = random.choice(han if random.random() < 0.5 else np.union1d(han, _COMMON_HAN), len(han), replace=False)
    return part._replace(text=swap[part.text], grams=part.grams._replace(last=swap[part.grams.last]))


def train(courses: Sequence[Course], knowledge: Knowledge) -> Model:
    random = np.random.default_rng(0)
    examples = pooled(each for course in courses for each in first_examples(course, random))
    first = fit(examples, FIRST_HIDDEN, FIRST_EPOCHS, random)
    examples = pooled(each for course in courses for each in second_examples(course, first, random))
    second = averaged([fit(examples, SECOND_HIDDEN, SECOND_EPOCHS, random) for _ in range(SECOND_NETWORKS)])
    return Model(first, second, knowledge)


def first_examples(course: Course, random: np.random.Generator) -> Iterator[Examples]:
    rows, evidence = course.study.rows, course.evidence
    chance = np.where(evidence.is_known(rows), 0.15, np.where(course.labels.targets[:, WORD] < 0.02, 0.15, 0.6))
    chance *= np.isin(rows, evidence.hopeful(slice(0, len(evidence.bits))))
    return _drawn(course, chance, lambda drawn: first_features(evidence, drawn, course.knowledge), random)


def second_examples(course: Course, first: Network, random: np.random.Generator) -> Iterator[Examples]:
    rows, evidence = course.study.rows, course.evidence
    guesses = guess(evidence, Model(first, first, course.knowledge))

    def features(drawn: I64) -> Features:
        visits = visit_part(course.study.part, drawn, evidence.is_known(drawn), evidence.lookup)
        return second_features(evidence, drawn, course.knowledge, guesses, visits)

    # Most words of the dictionary are plain cases. A few hopeless strings are drawn too, since `--all` judges them.
    plain = (guesses.word[rows] > 0.9) & (course.study.facts.shares["name"] < 0.5)
    chance = np.where(evidence.is_known(rows), np.where(plain, 0.2, 0.5), 1)
    chance = np.where(guesses.word[rows] >= CONTENDING, chance, 0.02 * (guesses.word[rows] > 0))
    return _drawn(course, chance, features, random)


def _drawn(
    course: Course, chance: Array, features: Callable[[I64], Features], random: np.random.Generator
) -> Iterator[Examples]:
    """Each candidate with its chance. The fewer of a sort are drawn, the more each weighs."""
    targets, weights = course.labels
    drawn = np.flatnonzero((random.random(len(chance)) < chance) & (weights[:, WORD] > 0))
    if not len(drawn):
        return
    rows = course.study.rows[drawn]
    # A common string matters more to a reader, and to a segmenter that is given the list.
    worth = np.clip(course.evidence.grams.occurrences[rows] / 8, 1, 30) ** 0.3 / np.maximum(chance[drawn], 0.1)
    yield examples_of(features(rows), targets[drawn], weights[drawn] * worth[:, None].astype("f4"))
