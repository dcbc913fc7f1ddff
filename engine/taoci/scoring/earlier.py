"""What earlier scoring runs left in an index, for the next run to build on."""

from collections.abc import Collection
from typing import NamedTuple

from taoci.runtime.work import Work
from taoci.scoring.need import is_default
from taoci.store.manifest import RankedPart, StoredScores
from taoci.store.sealed import FileRef
from taoci.store.snapshot import Snapshot
from taoci.store.word_tables import WordTable
from taoci.updating.check import damaged_files

Parts = dict[RankedPart, WordTable]


class Earlier(NamedTuple):
    """The tables are open, so they stay readable if a writer deletes their files."""

    parts: Parts
    total: tuple[StoredScores, WordTable] | None  # the default table, which is the sum of the settled parts
    last_figures: WordTable | None  # those that are stored with it
    damaged: Collection[FileRef]  # left out of the above, so that they are made again


def open_earlier(snapshot: Snapshot, work: Work) -> Earlier:
    manifest = snapshot.manifest
    files = [part.file for part in manifest.ranked] + [file for scores in manifest.scores for file in scores.files()]
    damaged = damaged_files(snapshot.data, files, work).keys()
    parts = {part: WordTable(snapshot.data, part.file) for part in manifest.ranked if part.file not in damaged}
    # Without a settled part's file, that part could never be subtracted from the total again.
    if all(part in parts for part in manifest.ranked if part.settled):
        for scores in manifest.scores:
            if is_default(scores) and damaged.isdisjoint(scores.files()) and scores.max_len == manifest.max_len:
                figures = WordTable(snapshot.data, scores.last_figures) if scores.last_figures else None
                return Earlier(parts, (scores, WordTable(snapshot.data, scores.file)), figures, damaged)
    return Earlier(parts, None, None, damaged)
