"""Looking single strings up in whatever score tables an index holds, without scoring anything."""

from weakref import WeakKeyDictionary

from taoci.scoring.need import Need, is_current
from taoci.scoring.table import Row, ScoreTable
from taoci.store.snapshot import Snapshot

_opened: WeakKeyDictionary[Snapshot, dict[bool, list[ScoreTable]]] = WeakKeyDictionary()


def tables(snapshot: Snapshot, allow_stale: bool = False) -> list[ScoreTable]:
    """The default table first. They stay open as long as the snapshot lives."""
    opened, manifest = _opened.setdefault(snapshot, {}), snapshot.manifest
    if allow_stale not in opened:
        usable = (scores for scores in manifest.scores if allow_stale or is_current(scores, manifest))
        stored = sorted(usable, key=lambda scores: -scores.min_count)
        opened[allow_stale] = [ScoreTable(snapshot.data, scores, manifest, Need()) for scores in stored]
    return opened[allow_stale]


def judged_row(snapshot: Snapshot, word: str, count: int, min_count: int = 0) -> Row | None:
    """The score and kind of a word that occurs `count` times, from a table that ranks from `min_count` or above."""
    for table in tables(snapshot) if len(word) > 1 else ():
        if min_count <= table.ranked_from <= count:
            return table.find(word)
    return None


def measured_row(snapshot: Snapshot, word: str) -> Row | None:
    """A row with the word's exact figures."""
    return next(filter(None, (table.find(word) for table in tables(snapshot) if table.measured)), None)
