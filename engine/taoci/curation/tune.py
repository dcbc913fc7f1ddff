"""Learn the classic thresholds from examples, test them on examples held out, and keep them."""

import json
import math
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from taoci.curation import records
from taoci.curation.decisions import Decisions
from taoci.curation.thresholds import Grid
from taoci.errors import TaociError, UsageError
from taoci.listing.selection import Thresholds
from taoci.scoring.table import ScoreTable

Source = Literal["decisions", "known", "dictionary"]

LEAST_EXAMPLES = 20  # Of words, and of non-words.
_HOLD_OUT_EVERY = 4
# Below either of these on the held-out examples, thresholds are not saved. Learned from jieba's dictionary, they have
# an F1 of 0.55 to 0.7. The correlation catches a filter that gets its F1 by passing nearly everything.
_LEAST_F1, _LEAST_CORRELATION = 0.4, 0.3
_KEY = b" tuned"  # No word starts with a space.


class TooFewExamplesError(TaociError):
    """There are not enough words, or not enough non-words, to learn from."""


@dataclass(frozen=True)
class Tuning:
    """Thresholds, the examples behind them, and how they do on the `held_out` that they never saw."""

    thresholds: Thresholds
    source: Source
    words: int
    non_words: int
    held_out: int
    precision: float
    recall: float
    useful: bool  # whether they tell the words from the others well enough to be saved

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


def load_tuned(index_path: str | os.PathLike[str]) -> Thresholds | None:
    """The thresholds that `tune` last saved, if any."""
    saved = records.read(Path(index_path), lambda stored: stored.get(_KEY), None)
    if saved is None:
        return None
    fields = json.loads(saved)
    return Thresholds(**fields | {"min_pmi": tuple(fields["min_pmi"])})


def tune(
    table: ScoreTable,
    index_path: str | os.PathLike[str],
    *,
    known: Iterable[str] | None = None,
    dictionary: bool = False,
    edges: str = "distinct",
    save: bool = True,
) -> Tuning:
    """Find the thresholds with the best F1 on three quarters of the examples, in one scan of the table.

    Examples are the reviewed candidates. With `known` (folded words) or `dictionary`, every candidate is
    one: a word if it is in those lists, unless a decision says otherwise. With neither, and no decision
    yet, the general dictionary is used. With `save`, thresholds that are not useful raise TaociError.
    """
    from taoci.lexicon.dictionary import general_dictionary

    if edges not in ("distinct", "single"):
        raise UsageError(f"`edges` is 'distinct' or 'single', not {edges!r}.")
    decided = Decisions(index_path).all()
    dictionary = dictionary or (known is None and not decided)
    source: Source = "known" if known is not None else "dictionary" if dictionary else "decisions"
    accepted = {word for word, decision in decided.items() if decision == "accepted"}
    rejected = decided.keys() - accepted
    known = accepted.union(known or ())

    learning, testing = (Grid(table.candidate_min_count, table.max_len) for _ in range(2))
    seen = [0, 0]
    for piece in table.pieces:
        words, count = piece.column("word"), piece.column("count")
        is_word, is_junk = (np.array([word in some for word in words.tolist()], bool) for some in (known, rejected))
        if dictionary:
            is_word |= general_dictionary().contains(words)
        is_word &= ~is_junk
        is_example = piece.column("candidate") & (count >= table.candidate_min_count)
        if source == "decisions":
            is_example &= is_word | is_junk
        # Holding out every fourth word and every fourth non-word keeps their proportions, even in a few dozen.
        is_held = np.zeros(len(words), bool)
        for label in (0, 1):
            rows = np.flatnonzero(is_example & (is_word == label))
            is_held[rows[-(seen[label] + 1) % _HOLD_OUT_EVERY :: _HOLD_OUT_EVERY]] = True
            seen[label] += len(rows)
        entropy = np.minimum(piece.column("left_entropy", edges), piece.column("right_entropy", edges))
        columns = (is_word, np.strings.str_len(words), count, entropy, piece.column("pmi"))
        learning.add(*(column[is_example & ~is_held] for column in columns))
        testing.add(*(column[is_held] for column in columns))

    non_words, word_total = seen
    if min(seen) < LEAST_EXAMPLES:
        raise TooFewExamplesError(_shortage(source, word_total, non_words, table.candidate_min_count))
    thresholds = learning.best(edges)
    (misses, hits), (held_non_words, held_words) = testing.passing(thresholds), testing.totals()
    passed, held_out = hits + misses, held_words + held_non_words
    # The Matthews correlation between passing the thresholds and being a word.
    spread = math.sqrt(passed * (held_out - passed) * held_words * held_non_words)
    correlation = (hits * held_non_words - misses * held_words) / (spread or 1)
    useful = 2 * hits >= _LEAST_F1 * (passed + held_words) and correlation >= _LEAST_CORRELATION
    tuning = Tuning(
        thresholds, source, word_total, non_words, held_out, hits / (passed or 1), hits / held_words, useful
    )
    if save and not useful:
        raise TaociError(
            f"No thresholds tell these {word_total:,} words apart from the other candidates: the best have an F1 of "
            f"{tuning.f1:.2f}. Nothing was saved. To find words like them, use `taoci words STORE --like FILE`."
        )
    if save:
        saved = json.dumps(asdict(thresholds)).encode()
        records.write(Path(index_path), lambda stored: stored.put(_KEY, saved))
    return tuning


def _shortage(source: Source, words: int, non_words: int, min_count: int) -> str:
    labels, remedy = {
        "decisions": (
            ("accepted", "rejected"),
            "Decide them in `taoci review`, or learn from `dictionary=True` or `known` files.",
        ),
        "known": (("known", "unknown"), "Give a longer `known` list, add `dictionary=True`, or index more text."),
        "dictionary": (("dictionary", "other"), "Index more text, or give a `known` file."),
    }[source]
    lacking = " and ".join(
        f"{LEAST_EXAMPLES - found} more {kind}"
        for kind, found in zip(labels, (words, non_words), strict=True)
        if found < LEAST_EXAMPLES
    )
    return (
        f"Too few examples: tuning needs {LEAST_EXAMPLES} {labels[0]} and {LEAST_EXAMPLES} {labels[1]} "
        f"candidates that occur at least {min_count} times, and has {words} and {non_words}. "
        f"It needs {lacking}. {remedy}"
    )
