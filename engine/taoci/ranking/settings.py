"""The ranking's default score, its minimum counts and its version. Quick commands import this, so it avoids numba."""

from functools import cache
from pathlib import Path

# Raise it whenever the same text would get other scores or kinds. tests/ranking/test_version.py fails until you do.
RANKING_VERSION = 8
DEFAULT_MIN_SCORE = 0.5
MODEL_FILE = Path(__file__).with_name("model.npz")

_SMALL = 3_000_000  # characters
_CHARACTERS_PER_COUNT = 17_500_000  # about 50 MB
_CHARACTERS_PER_CANDIDATE_COUNT = 2_500_000


def default_min_count(characters: int) -> int:
    """The least count of a listed word whose uses lie close together, in an index of so many word characters."""
    return 2 if characters < 10_000 else 3 if characters < 300_000 else 5


def is_small(characters: int) -> bool:
    """Whether it costs next to nothing to keep the figures of every candidate."""
    return characters < _SMALL


def spread_min_count(characters: int) -> int:
    """The least count of a word that is spread thinly."""
    if characters < 50_000_000:
        return min(max(default_min_count(characters), 10 * characters // _CHARACTERS_PER_COUNT), 10)
    return max(20, characters // _CHARACTERS_PER_COUNT)


def candidate_min_count(characters: int) -> int:
    """The least count of a candidate of the classic filter, and of `all`."""
    rising = max(default_min_count(characters), characters // _CHARACTERS_PER_CANDIDATE_COUNT)
    return min(rising, spread_min_count(characters))


@cache
def version() -> str:
    """The shipped ranker's version, without loading it. Stored scores of another version are worked out again."""
    from taoci.cutting.model import model_version
    from taoci.lexicon.dictionary import fingerprint

    return f"{RANKING_VERSION}-{fingerprint()}-{model_version()}"
