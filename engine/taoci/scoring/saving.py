"""Where a scoring run writes its files, and how they become part of the index."""

from collections.abc import Iterable
from pathlib import Path

from taoci.runtime.work import Work
from taoci.scoring.need import is_current, is_default
from taoci.store.manifest import RankedPart, StoredScores
from taoci.store.sealed import FileRef
from taoci.updating.update import Update


class Saver:
    """With an `update`, files go straight into the index and are published. Without one they stay in scratch space."""

    def __init__(self, work: Work, update: Update | None) -> None:
        self.folder: Path = update.writer.data if update else work.scratch()
        self._update = update

    def save_parts(self, parts: Iterable[RankedPart]) -> None:
        """Keep parts that are not added up yet, so that a run which is killed need not rank them again."""
        if self._update:
            manifest = self._update.writer.manifest
            self._update.writer.publish(manifest._replace(ranked=(*manifest.ranked, *parts)))

    def save_scores(self, scores: StoredScores, parts: Iterable[RankedPart], damaged: Iterable[FileRef]) -> None:
        """An index keeps the default table with its parts, and the last table of a lower minimum count."""
        if not self._update:
            return
        manifest = self._update.writer.manifest
        others = [old for old in manifest.scores if is_default(old) != is_default(scores) and old.file not in damaged]
        others = [old for old in others if is_default(old) or is_current(old, manifest)]
        ranked = tuple(part._replace(settled=True) for part in parts) if is_default(scores) else manifest.ranked
        self._update.writer.publish(manifest._replace(scores=(*others, scores), ranked=ranked))
