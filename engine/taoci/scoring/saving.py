"""Where a scoring run writes its files, and how they become part of the index.

`taoci score` is a writer, and works in the index. Any other command only reads, and must never make a writer fail.
So it works in scratch space, and takes the write lock just long enough to copy its results in.
"""

import shutil
from collections.abc import Collection, Iterable

from taoci.errors import BusyError, ReadOnlyError, StorageError
from taoci.runtime.work import Work
from taoci.scoring.need import is_current, is_default
from taoci.store.manifest import Manifest, RankedPart, StoredScores
from taoci.store.sealed import FileRef
from taoci.store.snapshot import Snapshot
from taoci.store.writer import Writer, writing


class Saver:
    def __init__(self, snapshot: Snapshot, work: Work, writer: Writer | None = None) -> None:
        self.folder = writer.data if writer else work.scratch()
        self._snapshot, self._work, self._writer = snapshot, work, writer
        self._wanted = self._saved = snapshot.manifest  # they differ while a reader has results that it could not save

    def save_parts(self, parts: Iterable[RankedPart]) -> None:
        """Keep parts that are not added up yet, so that a run which is killed need not rank them again."""
        self._save(self._wanted._replace(ranked=(*self._wanted.ranked, *parts)))

    def save_scores(self, scores: StoredScores, parts: Iterable[RankedPart], damaged: Collection[FileRef]) -> None:
        """An index keeps the default table with its parts, and the last table of a lower minimum count."""
        manifest = self._wanted
        others = [old for old in manifest.scores if is_default(old) != is_default(scores)]
        others = [old for old in others if not any(file in damaged for file in old.files())]
        others = [old for old in others if is_default(old) or is_current(old, manifest)]
        ranked = tuple(part._replace(settled=True) for part in parts) if is_default(scores) else manifest.ranked
        if obstacle := self._save(manifest._replace(scores=(*others, scores), ranked=ranked)):
            self._work.notice(f"The new scores are not saved, because the index is {obstacle}.")

    def _save(self, manifest: Manifest) -> str | None:
        """Returns what kept a reader from saving, if anything did."""
        self._wanted = manifest
        if self._writer:
            self._writer.publish(manifest)
            return None
        try:
            with writing(self._snapshot.folder, as_reader=True) as writer:
                if not self._may_save_into(writer.manifest):
                    return "busy"
                for file in set(manifest.files()) - set(self._saved.files()):
                    shutil.copyfile(self.folder / file.name, writer.data / file.name)
                writer.publish(writer.manifest._replace(scores=manifest.scores, ranked=manifest.ranked))
                self._saved = manifest
        except (BusyError, StorageError) as error:
            return (
                "busy" if isinstance(error, BusyError) else "read-only" if isinstance(error, ReadOnlyError) else "full"
            )
        return None

    def _may_save_into(self, now: Manifest) -> bool:
        """Text may have been added meanwhile. But scores of removed text must not return after `compact` has run."""
        then = self._saved
        if (now.scores, now.ranked, now.longest) != (then.scores, then.ranked, then.longest):
            return False
        ours, theirs = self._snapshot, Snapshot(self._snapshot.folder, now)
        return now.generation == then.generation or set(ours.catalog.blocks()) <= set(theirs.catalog.blocks())
