"""The one way to get a score table: a stored one if it meets the caller's need, and else a new one."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from taoci.errors import BusyError, ReadOnlyError
from taoci.runtime.work import Work
from taoci.scoring.need import Need, stored_scores
from taoci.scoring.table import ScoreTable
from taoci.store.published import Published
from taoci.store.snapshot import Snapshot
from taoci.store.writer import storage_errors


def score_in_place(folder: Path, need: Need, work: Work, full: bool = False, cluster: str | None = None) -> ScoreTable:
    from taoci.ranking.ranker import shipped_ranker
    from taoci.scoring.run import ScoringRun
    from taoci.scoring.saving import Saver
    from taoci.updating.update import updating

    with updating(folder, work, cluster) as update:
        snapshot = Snapshot(folder, update.writer.manifest)
        snapshot.catalog = update.catalog
        runner = update.runner if cluster else None
        return ScoringRun(snapshot, need, shipped_ranker(), work, Saver(work, update), runner).table(full)


@contextmanager
def scores(index: Published, new_work: Callable[[], Work], need: Need, allow_stale: bool) -> Iterator[ScoreTable]:
    """A new table is published if the index allows that, and is otherwise made in scratch space."""

    def stored(snapshot: Snapshot) -> ScoreTable | None:
        found = stored_scores(snapshot.manifest, need, allow_stale)
        return ScoreTable(snapshot.data, found, snapshot.manifest, need) if found else None

    def in_scratch(snapshot: Snapshot, work: Work) -> ScoreTable:
        from taoci.ranking.ranker import shipped_ranker
        from taoci.scoring.run import ScoringRun
        from taoci.scoring.saving import Saver

        saver = Saver(work, None)
        with storage_errors(saver.folder):
            return ScoringRun(snapshot, need, shipped_ranker(), work, saver).table()

    with ExitStack() as stack:
        table = index.read(stored)
        try:
            table = table if table is not None else score_in_place(index.path, need, new_work())
        except (BusyError, ReadOnlyError) as error:
            work = stack.enter_context(new_work())
            why = "busy" if isinstance(error, BusyError) else "read-only"
            work.notice(f"The index is {why}, so it is scored in scratch space, and the scores are not kept.")
            table = index.read(lambda snapshot: in_scratch(snapshot, work))
        yield table
