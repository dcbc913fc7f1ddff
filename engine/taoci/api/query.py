"""`query`: the count, figures, examples and explanation of any string, each from one snapshot of the index."""

import math
import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, fields
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from taoci.counting.measures import check_edges
from taoci.curation.decisions import Decisions
from taoci.errors import UsageError
from taoci.measuring.figures import Figures, absent, figures_of, stored_figures
from taoci.scoring.stored import judged_row, measured_row, tables
from taoci.store.snapshot import Snapshot
from taoci.store.writer import DERIVED
from taoci.text.characters import fold, is_word
from taoci.text.choices import LONGEST_LITERAL

if TYPE_CHECKING:
    from taoci.glossary.examples import Example, Examples
    from taoci.glossary.excerpts import Chosen
    from taoci.listing.explain import Explanation
    from taoci.runtime.work import Work

_NEVER_WITHIN = re.compile("[\0\n\r\ud800-\udfff]")
_decisions_of = lru_cache(16)(Decisions)  # making one for each query would take a twentieth of its time


@dataclass
class QueryResult(Figures):
    """A string's figures. `examples` and `explanation` are None unless they were asked for."""

    uses: int | None = None  # None unless a list has had them counted since the index last changed
    examples: "list[Example] | None" = None
    examples_complete: bool = True  # False if the search for them stopped at its time limit
    explanation: "Explanation | None" = None

    def as_dict(self) -> dict[str, Any]:
        """The object of `taoci query --format jsonl`."""
        record = {field.name: getattr(self, field.name) for field in fields(Figures)}
        if self.uses is not None:
            record["uses"] = self.uses
        if self.examples is not None:
            record["examples"] = [example._asdict() for example in self.examples]
            record["examples_complete"] = self.examples_complete
        if self.explanation is not None:
            record["explanation"] = asdict(self.explanation)
        return record


def _is_counted(snapshot: Snapshot, word: str) -> bool:
    return len(word) <= snapshot.manifest.max_len and is_word(word)


def _literal(string: str) -> str:
    """The string in the folded form in which the text is stored. Raises UsageError if it cannot be sought."""
    if not isinstance(string, str):
        several = isinstance(string, Iterable)
        remedy = "Give one at a time, or use counts" if several else "In a data frame, drop the missing values first"
        raise UsageError(f"{string!r:.40} is no string. {remedy}.")
    word = fold(string)
    if len(word) > LONGEST_LITERAL:
        raise UsageError(f"{string[:40]!r}… has {len(word):,} characters. Give at most {LONGEST_LITERAL}.")
    return word


def _can_occur(word: str) -> bool:
    return bool(word) and not _NEVER_WITHIN.search(word)


def one_line(string: str) -> str:
    """As `_literal`, but it also refuses a string that could never occur."""
    if not _can_occur(word := _literal(string)):
        raise UsageError(f"{word[:40]!r} is empty, or spans lines. Give some characters of one line.")
    return word


def _is_absent(snapshot: Snapshot, word: str) -> bool:
    """Whether the stored counts show, without a scan of the text, that a string does not occur."""
    size = snapshot.manifest.max_len
    runs = ("".join(run) for inside, run in groupby(word, is_word) if inside)
    windows = (run[at : at + size] for run in runs for at in range(max(len(run) - size, 0) + 1))
    return not _can_occur(word) or not all(map(snapshot.count, windows))


def _worth_a_scan(snapshot: Snapshot, words: list[str]) -> list[str]:
    """One scan serves any number of strings, so it is for all of them or for none."""
    return [] if all(_is_absent(snapshot, word) for word in words) else list(filter(_can_occur, words))


def _stored_count(snapshot: Snapshot, word: str) -> int | None:
    if _is_counted(snapshot, word):
        return snapshot.count(word)
    return row.value("count") if (row := measured_row(snapshot, word)) else None


def _stored_figures(snapshot: Snapshot, word: str, edges: str) -> Figures | None:
    if _is_counted(snapshot, word):
        return figures_of(snapshot, word, edges)
    row = measured_row(snapshot, word)
    return stored_figures(word, row.piece.stored.numbers, row.number, edges) if row else None


def counts(snapshot: Snapshot, strings: Sequence[str], new_work: Callable[[], "Work"]) -> list[int]:
    """The strings that neither the stored rows nor the scores can count cost one scan of the text, together."""
    # In order, since neighbours in that order often share a block of rows.
    found = {word: _stored_count(snapshot, word) for word in sorted(set(map(_literal, strings)))}
    if sought := _worth_a_scan(snapshot, [word for word, count in found.items() if count is None]):
        from taoci.measuring.literals import count_literals

        with new_work() as work:
            found |= zip(sought, count_literals(snapshot, np.array(sought), work).tolist(), strict=True)
    return [found[fold(string)] or 0 for string in strings]


def figures(
    snapshot: Snapshot, strings: Sequence[str], edges: str, new_work: Callable[[], "Work"], ranked_from: int = 0
) -> list[Figures]:
    """As for `counts`, there is at most one scan. Scores come only from a table that ranks from `ranked_from` up."""
    check_edges(edges)
    words = list(map(one_line, strings))
    stored = {word: _stored_figures(snapshot, word, edges) for word in dict.fromkeys(words)}
    found = {word: its or absent(word) for word, its in stored.items()}
    if sought := _worth_a_scan(snapshot, [word for word, its in stored.items() if its is None]):
        from taoci.measuring.literals import measure_literals

        with new_work() as work:
            columns = measure_literals(
                snapshot, np.array(sought), lambda parts: np.array(counts(snapshot, parts.tolist(), new_work)), work
            )
        found |= {word: stored_figures(word, columns.__getitem__, row, edges) for row, word in enumerate(sought)}
    for word, its in found.items():
        if judged := judged_row(snapshot, word, its.count, ranked_from):
            its.score, its.kind = judged.score, judged.kind
    for word, kind in _decisions_of(snapshot.folder).kinds(found).items():
        found[word].kind = kind
    return [found[word] for word in words]


def result(snapshot: Snapshot, string: str, edges: str, new_work: Callable[[], "Work"]) -> QueryResult:
    [found] = figures(snapshot, [string], edges, new_work)
    return QueryResult(**vars(found), uses=_stored_uses(snapshot, found.string))


def _stored_uses(snapshot: Snapshot, word: str) -> int | None:
    """The uses in the whole index at the coarse grain, if they are stored. It never cuts any text."""
    if not os.access(f"{snapshot.folder}/{DERIVED}", os.F_OK) or not tables(snapshot):
        return None
    from taoci.glossary.uses import stored_uses

    return stored_uses(snapshot, tables(snapshot)[0].version, word)


def known_count(snapshot: Snapshot, word: str) -> float:
    """The count, or infinity if only a scan of the text can tell."""
    count = _stored_count(snapshot, word)
    return count if count is not None else 0 if _is_absent(snapshot, word) else math.inf


def likely_block(snapshot: Snapshot, word: str) -> bytes | None:
    """The id of a block that held the word when it was ranked."""
    return next(filter(None, (table.example_block(word) for table in tables(snapshot, allow_stale=True))), None)


def examples(snapshot: Snapshot, string: str, limit: int, seconds: float, batches: "Chosen") -> "Examples":
    from taoci.glossary.examples import find_examples

    word = _literal(string)
    return find_examples(
        snapshot, word, known_count(snapshot, word), likely_block(snapshot, word), limit, seconds, batches
    )


def explanation(snapshot: Snapshot, found: Figures, new_work: Callable[[], "Work"]) -> "Explanation":
    from taoci.listing.explain import explain

    def figures_of_longer(word: str) -> Figures | None:
        is_quick = _is_counted(snapshot, word) or measured_row(snapshot, word)
        return figures(snapshot, [word], "distinct", new_work)[0] if is_quick else None

    can_be_decided = (
        found.string == found.string.strip() and found.string.isprintable() and "\ufffd" not in found.string
    )
    return explain(
        found,
        figures_of_longer,
        lambda: [(each.before, each.after) for each in examples(snapshot, found.string, 50, 0.25, None).sentences],
        snapshot.manifest,
        is_scored=any(table.ranked_from == table.default_min_count for table in tables(snapshot)),
        decision=_decisions_of(snapshot.folder).get(found.string) if can_be_decided else None,
    )
