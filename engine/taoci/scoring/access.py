"""The one way to get a score table: a stored one if it meets the caller's need, and else a new one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from taoci.runtime.work import Work
from taoci.scoring.need import Need, stored_scores
from taoci.scoring.saving import Saver
from taoci.scoring.table import ScoreTable
from taoci.store.published import Published
from taoci.store.snapshot import Snapshot
from taoci.store.writer import storage_errors

if TYPE_CHECKING:
    from taoci.updating.jobs import Runner


@contextmanager
def scores(index: Published, new_work: Callable[[], Work], need: Need, allow_stale: bool) -> Iterator[ScoreTable]:
    """For a command that only reads. It works beside any writer, and on a read-only index."""

    def table(snapshot: Snapshot) -> ScoreTable:
        if found := stored_scores(snapshot.manifest, need, allow_stale):
            return ScoreTable(snapshot.data, found, snapshot.manifest, need)
        saver = Saver(snapshot.pin(), work)
        with storage_errors(saver.folder):
            return _run(snapshot, need, work, saver)

    with new_work() as work:
        yield index.read(table)


def score_in_place(folder: Path, need: Need, work: Work, full: bool = False, cluster: str | None = None) -> ScoreTable:
    """`taoci score`, which holds the write lock throughout."""
    from taoci.updating.update import updating

    with updating(folder, work, cluster) as update:
        snapshot = Snapshot(folder, update.writer.manifest)
        snapshot.catalog = update.catalog
        saver = Saver(snapshot, work, update.writer)
        return _run(snapshot, need, work, saver, update.runner if cluster else None, full)


def _run(
    snapshot: Snapshot, need: Need, work: Work, saver: Saver, cluster: "Runner | None" = None, full: bool = False
) -> ScoreTable:
    # These load numba, which a list from stored scores does without.
    from taoci.ranking.ranker import shipped_ranker
    from taoci.scoring.run import ScoringRun

    return ScoringRun(snapshot, need, shipped_ranker(), work, saver, cluster).table(full)
