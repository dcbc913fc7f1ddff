"""Which candidates a list holds: every filter, as one mask over columns."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from taoci.counting.measures import SCALE, settle
from taoci.errors import UsageError
from taoci.listing.columns import Columns
from taoci.listing.filters import LIKENESS_MIN_SCORE, Filters
from taoci.ranking.settings import DEFAULT_MIN_SCORE
from taoci.runtime.arrays import Array, Bools, Strings
from taoci.scoring.need import Need
from taoci.text.choices import KINDS, LONGEST_TERM, LONGEST_WORD

# Stored figures are rounded to this step, so that a PMI of exactly 7 is never 6.999999999999999.
_STEP = 1 / SCALE
_FAR = 1000  # beyond any figure, and near enough to round without overflow


@dataclass(frozen=True)
class Thresholds:
    """A classic filter. A candidate passes at or above each value. `min_pmi` is by length from 2; the last repeats."""

    min_count: int
    min_pmi: tuple[float, ...]
    min_entropy: float
    edges: str = "distinct"


def _strictly_above(count: int, ratio: int, entropy: float) -> Thresholds:
    pmi = tuple(joints * math.log2(ratio) + _STEP for joints in range(1, LONGEST_WORD))
    return Thresholds(count + 1, pmi, entropy + _STEP)


_PRESETS = {"common": _strictly_above(200, 10, 1.5), "rare": _strictly_above(30, 20, 1.5)}


class Selection:
    """Filters, with their gaps filled from one index's default minimum count, decisions and tuned thresholds.

    A threshold of None does not apply. `candidate_min_count` is the default where the list needs every candidate.
    """

    def __init__(
        self,
        filters: Filters,
        default_min_count: int,
        *,
        candidate_min_count: int | None = None,
        accepted: Collection[str] = (),
        rejected: Collection[str] = (),
        kinds: Mapping[str, str] | None = None,
        tuned: Thresholds | None = None,
    ) -> None:
        self.filters = filters
        self.min_count = 0
        self.min_pmi, self.min_entropy, self.min_score = (
            filters.min_pmi,
            filters.min_entropy,
            filters.min_score,
        )
        self.edges = filters.edges or "distinct"
        if filters.preset:
            self._fill_from(tuned if filters.preset == "tuned" else _PRESETS[filters.preset])
        self._is_classic = self.min_pmi is not None or self.min_entropy is not None
        self.is_default_list = not (self._is_classic or filters.all or filters.accepted)
        if self.is_default_list and self.min_score is None:
            self.min_score = LIKENESS_MIN_SCORE if filters.sort == "likeness" else DEFAULT_MIN_SCORE
        # A cut on score only narrows the ranked words. Without one, the list is drawn from every candidate.
        self.every = not (filters.accepted or self.min_score)
        usual = 0 if filters.accepted else (self.every and candidate_min_count) or default_min_count
        self.min_count = filters.min_count or self.min_count or usual
        # A list of every candidate also holds the default list's words, which may be too rare or too long to be
        # candidates. A list chosen by PMI or entropy (a "classic" one) does not.
        self._ranked_from = filters.min_count or default_min_count if self.every and not self._is_classic else None
        # Words that belong in the list even when they are no candidates any more.
        self.kept = _sorted(() if self._is_classic and not filters.accepted else accepted)
        self._rejected = _sorted(rejected)
        self._kinds = kinds or {}
        self._corrected = _sorted(self._kinds)
        self._known = _sorted([word for word in filters.known_words if len(word) <= LONGEST_TERM or word in accepted])

    def _fill_from(self, preset: Thresholds | None) -> None:
        if preset is None:
            raise UsageError('`preset="tuned"` has no thresholds yet. Learn them with `taoci tune STORE`.')
        self.min_count = preset.min_count
        self.min_pmi = self.min_pmi or tuple(preset.min_pmi)
        self.min_entropy = preset.min_entropy if self.min_entropy is None else self.min_entropy
        self.edges = self.filters.edges or preset.edges

    def need(self, shows_figures: bool) -> Need:
        """The score table that this list is drawn from. It can do without exact figures if none is shown or used."""
        filters = self.filters
        uses_figures = (
            not self.is_default_list or filters.min_count or filters.sort in ("count", "pmi", "entropy", "trend")
        )
        return Need(None if filters.accepted else self.min_count, bool(shows_figures or uses_figures), self.every)

    def mask(
        self, columns: Columns, removed: Counter[str] | None = None, *, marks: Mapping[str, Bools] | None = None
    ) -> Bools:
        """The rows that are listed. `removed` counts each other row under the first filter that it fails.

        `marks` are ready-made flags of the rows that are "accepted", "rejected" and "known", in place of the words.
        """
        listed = np.ones(columns.size, np.bool_)
        left = columns.size
        for name, passes in self._tests(columns, listed, marks or {}):
            listed &= passes
            before, left = left, int(np.count_nonzero(listed))
            if removed is not None and left < before:
                removed[name] += before - left
            if not left:
                break
        return listed

    def kinds(self, columns: Columns) -> Strings:
        """Each row's kind: the user's correction if there is one, and otherwise the model's."""
        kinds, corrected = columns["kind"], columns.among(self._corrected)
        if corrected.any():
            kinds = kinds.astype(np.array(KINDS).dtype)  # a copy, wide enough for any kind
            kinds[corrected] = [self._kinds[word] for word in columns["word"][corrected].tolist()]
        return kinds

    def hides(self, words: Strings) -> Bools:
        """Which of any strings are rejected or known, and so must not enter a dictionary as parts of a term."""
        hidden = np.isin(words, self._known) | np.isin(words, self._rejected) & (not self.filters.all)
        return hidden | (self.filters.new and Columns(len(words), lambda _: words).in_dictionary(~hidden))

    def _tests(self, columns: Columns, listed: Bools, marks: Mapping[str, Bools]) -> Iterator[tuple[str, Bools]]:
        """Lazy and cheapest first, so that a column is decoded only if some row still needs it."""

        def among(name: str, words: Strings) -> Bools:
            return marks[name] if name in marks else columns.among(words)

        accepted = among("accepted", self.kept)
        if self.filters.accepted:
            yield "accepted", accepted
        # An accepted word needs no score and no minimum count, but it leaves once the text has lost it.
        exempt = accepted & (columns["count"] > 0) & (self.is_default_list or self._ranked_from is not None)
        ranked = exempt
        if self._ranked_from is not None:
            is_listed = _at_least(columns["score"], DEFAULT_MIN_SCORE)
            ranked = exempt | is_listed & (columns["count"] >= self._ranked_from)
        if self.every:
            yield "candidate", columns["candidate"] | ranked
        yield "min_count", (columns["count"] >= self.min_count) | ranked
        if self.min_score:
            yield "min_score", _at_least(columns["score"], self.min_score) | exempt
        if self.min_pmi is not None:
            last = len(self.min_pmi) - 1
            which = np.clip(columns["length"] - 2, 0, last) if last else 0
            yield "min_pmi", columns["pmi"] >= _floor(np.array(self.min_pmi))[which]
        if self.min_entropy is not None:
            yield "min_entropy", _at_least(columns["entropy"], self.min_entropy)
        if self.filters.min_len:
            yield "min_len", columns["length"] >= self.filters.min_len
        if self.filters.kind:
            yield "kind", np.isin(self.kinds(columns), self.filters.kind)
        if self.filters.grain == "fine":
            yield "grain", columns["whole"] | accepted
        if not self.filters.all:
            yield "rejected", ~among("rejected", self._rejected)
        if self.filters.new:
            yield "new", ~columns.in_dictionary(listed)
        yield "known", ~among("known", self._known)  # last, so that it counts only what it alone hides


def _floor(threshold: Array) -> Array:
    floor: Array = settle(np.clip(threshold, -_FAR, _FAR)) - _STEP / 2
    return floor


def _at_least(column: Array, threshold: float) -> Bools:
    return column >= _floor(np.array(threshold))


def _sorted(words: Collection[str]) -> Strings:
    return np.array(sorted(words), np.str_)
