"""What the networks should answer for each candidate of a study, and how much each answer weighs.

A planted string's label is sure, and so is a model-labelled one's. A word of the dictionary is a word where the
teachers find it, and so is one of CC-CEDICT's where both do. For any other string the arbiter answers: a network that
sees what the teachers made of the string, and that was fitted to the model-labelled strings.
"""

import re
from collections.abc import Iterable, Iterator, Set
from itertools import combinations

import numpy as np

from taoci.lexicon.dictionary import TAG_GROUPS, tags
from taoci.ranking.features import first_features, spelling_features
from taoci.ranking.network import KIND, WHOLE, WORD, Features, Knowledge, logistic
from taoci.runtime.arrays import F32, I64, Array, Bools
from taoci.text.characters import HAN_CHARACTER
from taoci.text.choices import DEFAULT_MAX_LEN, KINDS
from training.exercises import FRAGMENT_COST, WEIGHT_OF_KIND, Exercise, best_scores, phrase_cost
from training.fitting import Examples, averaged, examples_of, fit, pooled
from training.headwords import Headwords, Sort
from training.silver import TAGS
from training.string_labels import FRAGMENT, PHRASE, kind_labels, labels_in, withheld, word_labels
from training.studies import Study

SURE_WEIGHT = 4
KNOWN_WEIGHT = 0.65  # what users come for is the words that the dictionary lacks
PLANTED_WEIGHT = 1.5
HOLDING_WEIGHT = 0.6  # a planted word with a neighbour holds together far better than a real phrase does
_PLAIN = re.compile(f"{HAN_CHARACTER}{{2,{DEFAULT_MAX_LEN}}}")
# At the minimum count, at 4 times that and at 16 times: for known words, plain new ones, and long or mixed ones.
_JUNK_COSTS = (0.95, 0.75, 0.6), (1.9, 1.1, 0.7), (1.3, 0.6, 0.4)
CATCHPHRASE_WEIGHT = 3.5  # few lessons have catchphrases, and their rivals, the everyday clauses, are everywhere
STOCK_LINE_WEIGHT = 3
FORM_WEIGHT = 11  # of a term in repeated clauses, each of whose many other substrings is a negative example
LEAST_ALIGNED = 0.25  # of a new word's occurrences start and end where a teacher cuts
_KIND_OF_TAG = {"PER": "person", "LOC": "place", "ORG": "organization", "v": "verb", "vd": "verb", "vn": "verb"}
_KIND_OF_TAG |= dict.fromkeys(("n", "nz", "nw", "an", "s"), "noun")
_KIND_OF_SORT: dict[Sort | None, str] = {
    Sort.PROPER | Sort.PLACE: "place",
    Sort.PROPER | Sort.ORGANIZATION: "organization",
    Sort.COMMON | Sort.NOUN | Sort.SCIENCE: "noun",
}
_KINDS = np.array([[_KIND_OF_TAG.get(tag, "other") == kind for kind in KINDS] for tag in TAGS], np.float32)


class Labeller:
    def __init__(self, studies: Iterable[Study], curated: Headwords, knowledge: Knowledge) -> None:
        """`curated` holds the headwords of a dictionary that people edit. `knowledge` lacks these studies' labels."""
        self._curated, self._knowledge = curated, knowledge
        examples, random = pooled(each for study in studies for each in self._judged(study)), np.random.default_rng(0)
        self._arbiter = averaged([fit(examples, (48,), 4, random) for _ in range(4)])

    def _judged(self, study: Study) -> Iterator[Examples]:
        given = _given_labels(study)[0][:, None]
        chosen = np.flatnonzero(~np.isnan(given[:, 0]) & _aligned(study) & ~study.echoed)
        if len(chosen):
            yield examples_of(self._features(study, chosen), given[chosen], np.ones_like(given[chosen]))

    def _features(self, study: Study, chosen: I64) -> Features:
        facts = study.facts
        evidence = study.evidence()
        yield from first_features(evidence, study.rows[chosen], self._knowledge)
        yield from spelling_features(evidence, study.rows[chosen], self._knowledge)
        yield from ((name, share[chosen]) for name, share in facts.shares.items())
        yield "first_tag", facts.first_tag[chosen]
        yield "last_tag", facts.last_tag[chosen]
        yield "freedom", facts.freedom[chosen]
        yield "curated", np.array([facts.spellings[n] in self._curated for n in chosen.tolist()], bool)

    def label(self, study: Study) -> Exercise:
        facts = study.facts
        known = study.evidence().is_known(study.rows)
        word, weight = np.zeros(len(known), np.float32), np.where(known, KNOWN_WEIGHT, 1)
        open_cases = np.flatnonzero(_aligned(study) & ~known & ~_loose(study))
        if len(open_cases):
            word[open_cases] = logistic(self._arbiter.logits(self._features(study, open_cases))[:, 0])
        for row in np.flatnonzero(word > 0.05) if study.truths else ():
            if _holds_any(facts.spellings[row], study.truths.keys()):
                word[row], weight[row] = 0, HOLDING_WEIGHT
        curated = np.array([string in self._curated for string in facts.spellings], bool)
        agreed = curated & (np.minimum(facts.shares["fine"], facts.shares["coarse"]) > 0.4)
        word = np.where(known, _as_known(study, curated), np.maximum(word, 0.95 * agreed))

        given, planted = _given_labels(study)
        # Where the teachers never cut out an accepted string, it may stand there by chance, or they may err.
        doubted = (given == 1) & ~_aligned(study)
        planted[known & (planted == 0) & curated] = np.nan  # a made-up phrase may spell a real word
        sure = np.where(np.isnan(planted), np.where(doubted | known, np.nan, given), planted)
        word = np.where(np.isnan(sure), word, sure)
        weight = np.where(np.isnan(sure), weight * ~(doubted & (study.part.grams.length[study.rows] > 2)), SURE_WEIGHT)
        weight = np.where(np.isnan(planted), weight, PLANTED_WEIGHT) * ~withheld(facts.spellings) * (facts.uses > 0)

        repeated = (study.part.uses >= 3 * study.part.grams.occurrences)[study.rows]
        catchphrases = [string for string, truth in study.truths.items() if truth.tag == "xc"]
        cases = [np.isin(facts.spellings, catchphrases), repeated & (planted == 1), repeated & (planted == 0)]
        emphasis = np.select(cases, [CATCHPHRASE_WEIGHT, FORM_WEIGHT, STOCK_LINE_WEIGHT], 1)
        word *= ~study.echoed
        cost = word + (1 - word) * np.where(planted == 0, FRAGMENT_COST, _junk_cost(study, known))

        targets, weights = np.zeros((2, len(word), KIND.stop), np.float32)
        targets[:, WORD] = word / cost * best_scores(study.part, study.rows, _tagged_kinds(study))
        weights[:, WORD] = cost
        targets[:, WHOLE], weights[:, WHOLE] = _whole(study), 0.3 * word
        kinds = targets[:, KIND] = self._kinds(study)
        weights[:, KIND] = (word * np.where(planted == 1, 2.6, 0.6) * (kinds @ WEIGHT_OF_KIND))[:, None]
        weights[:, WORD] *= emphasis
        weights *= weight[:, None] * study.genre.weight
        return Exercise(study.sources, study.spread, study.part, study.rows, targets, weights)

    def _kinds(self, study: Study) -> F32:
        """The teacher's, unless a language model or CC-CEDICT knows better. A planted word's is what was planted."""
        kinds, each = _tagged_kinds(study), np.eye(len(KINDS), dtype=np.float32)
        for row, string in enumerate(study.facts.spellings):
            sort = self._curated.get(string) if len(string) > 2 else None
            if (kind := kind_labels().get(string) or _KIND_OF_SORT.get(sort)) and string not in study.truths:
                kinds[row] = each[KINDS.index(kind)]
        return kinds


def _as_known(study: Study, curated: Bools) -> Array:
    facts, shares = study.facts, study.facts.shares

    def finds(name: str) -> Bools:
        often = shares[name] * facts.uses >= np.minimum(facts.uses * 0.6, 3)
        found: Bools = often & (shares[name] >= np.where(curated, 0.04, 0.15))
        return found

    fine, coarse, long = finds("fine"), finds("coarse"), study.part.grams.length[study.rows] > 3
    rules: list[tuple[Array, Array | float]] = [
        (fine & (curated | finds("noun")), 1),
        (finds("name") | (curated & finds("noun")), 0.95),
        (long & (shares["aligned"] > 0.5) & (curated | (shares["nominal"] > 0.5)), 0.9),
        (fine & coarse, 0.8 * study.genre.trust),
        (finds("noun"), 0.75 * study.genre.trust),
        (fine, 0.5 * study.genre.trust),
        (coarse, np.where(curated, 0.5, 0.15)),
    ]
    return np.select([rule[0] for rule in rules], [rule[1] for rule in rules], 0)


def _holds_any(string: str, planted: Set[str]) -> bool:
    """What is planted forms no longer term with its chance neighbours."""
    return any(string[start:stop] in planted for start, stop in combinations(range(len(string) + 1), 2))


def _aligned(study: Study) -> Bools:
    return study.facts.shares["aligned"] >= LEAST_ALIGNED


def _loose(study: Study) -> Bools:
    """Whether a string mostly starts or ends with a conjunction, a preposition or a particle."""
    loose = np.isin(TAGS, ("c", "p", "u", "xc"))
    ends = np.maximum(study.facts.first_tag[:, loose].sum(axis=1), study.facts.last_tag[:, loose].sum(axis=1))
    found: Bools = (ends > 0.6) & (study.facts.shares["coarse"] < 0.5)
    return found


def _given_labels(study: Study) -> tuple[F32, F32]:
    """The model's label of each string and that of the disguise: 1, 0, or NaN for none."""
    planted = {string: truth.tag is not None for string, truth in study.truths.items()}
    own = {s: label not in (PHRASE, FRAGMENT) for name in study.sources for s, label in labels_in(name).items()}
    given, truth = (
        np.array([labels.get(string, np.nan) for string in study.facts.spellings], np.float32)
        for labels in (word_labels() | own, planted)
    )
    return given, np.where(_aligned(study), truth, np.float32(np.nan))


def _junk_cost(study: Study, known: Bools) -> Array:
    is_plain = np.array([bool(_PLAIN.fullmatch(string)) for string in study.facts.spellings], bool)
    of_known, of_plain, of_other = (phrase_cost(study.part, study.rows, costs) for costs in _JUNK_COSTS)
    # A new string is a fragment if it starts or ends inside the coarse teacher's words; a known one, inside both's.
    is_fragment = np.where(known, study.facts.shares["aligned"], study.facts.shares["coarse_ends"]) < LEAST_ALIGNED
    cases = [is_fragment, np.array(study.spread), known, is_plain]
    return np.select(cases, [np.where(known, 1.3, FRAGMENT_COST), 1.5, of_known, of_plain], of_other)


def _whole(study: Study) -> Array:
    """Whether every fine standard keeps a string whole. The fine teacher's keeps 副主席 and 美国人; others do not."""
    evidence, shares = study.evidence(), study.facts.shares
    grams, rows = evidence.grams, study.rows
    prefixed = evidence.is_known(grams.suffix[rows]) & ~evidence.is_known(grams.prefix[rows])
    derived = (grams.last[rows] == ord("人")) | ((shares["has_place"] > 0.5) & (shares["name"] < 0.5))
    split = (grams.length[rows] > 2) & ((prefixed & (shares["name"] < 0.5)) | (derived & (shares["person"] < 0.5)))
    suffixed = (grams.length[rows] == 3) & evidence.is_known(grams.prefix[rows]) & (shares["nominal"] > 0.5)
    plainly = suffixed | (grams.length[rows] == 2)
    as_taught = shares["fine"] / np.maximum(shares["fine_ends"], 0.01)
    # A term such as 脑卒中 is no run of words, as a noun after an adjective is.
    first = tags(evidence.entries[grams.prefix[grams.prefix[rows]]])
    described = np.isin(
        first, [number for number, group in enumerate(TAG_GROUPS, 1) if {"a", "b"} & set(group.split())]
    )
    coined = (grams.length[rows] == 3) & (study.facts.first_tag[:, TAGS.index("n")] > 0.5) & ~derived & ~described
    return np.select([evidence.is_known(rows), coined, split, plainly], [as_taught, 1, 0, 1], as_taught)


def _tagged_kinds(study: Study) -> F32:
    """A run of words is of the kind of its last, but one that ends in a name or an action is a noun."""
    kinds: F32 = study.facts.last_tag.astype(np.float32) @ _KINDS
    first = study.facts.first_tag.astype(np.float32) @ _KINDS
    for column in map(KINDS.index, ("person", "verb")):
        excess = np.maximum(kinds[:, column] - first[:, column], 0)
        kinds[:, column] -= excess
        kinds[:, KINDS.index("noun")] += excess
    return kinds
