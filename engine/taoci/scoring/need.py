"""What a request needs of a score table, and whether a stored table has it."""

from typing import NamedTuple

from taoci.ranking import settings
from taoci.store.manifest import Manifest, StoredScores

_FEWEST_RANKED = 2  # a string that occurs once is never ranked


class Need(NamedTuple):
    """The less a caller needs, the less work follows a change to the text."""

    min_count: int | None = None
    figures: bool = True  # exact counts, PMI and entropies
    every: bool = False  # all candidates, and not only those that the ranking kept

    def least(self, characters: int) -> int:
        """The least count of a row that the caller may want."""
        return self.min_count or settings.default_min_count(characters)

    def ranked_from(self, characters: int) -> int:
        """A minimum count above the default only filters the default table. A lower one needs a ranking of its own."""
        return min(settings.default_min_count(characters), max(self.least(characters), _FEWEST_RANKED))

    def every_from(self, characters: int) -> int:
        """The count from which the table must hold every candidate, or 0 if it need not."""
        usual = settings.candidate_min_count(characters)
        return min(usual, self.min_count or usual) if self.every else 0

    def is_met_by(self, scores: StoredScores) -> bool:
        # Only the very same minimum will do: a string is judged beside its relatives, so rarer ones shift its score.
        return (
            scores.min_count == self.ranked_from(scores.characters)
            and scores.measured >= self.figures
            and (not self.every or 0 < scores.every_from <= self.every_from(scores.characters))
        )


def is_current(scores: StoredScores, manifest: Manifest) -> bool:
    """Whether the scores are of the text as it is now, by the ranker that is installed."""
    return scores.generation == manifest.generation and scores.ranking_version == settings.version()


def is_default(scores: StoredScores) -> bool:
    return scores.min_count == settings.default_min_count(scores.characters)


def stored_scores(manifest: Manifest, need: Need, allow_stale: bool = False) -> StoredScores | None:
    """The stored table that meets a need. There is at most one, since no two have the same minimum count."""
    usable = (scores for scores in manifest.scores if allow_stale or is_current(scores, manifest))
    return next(filter(need.is_met_by, usable), None)
