"""The methods of `Index` that change it, and `check`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from taoci.api.index_base import IndexBase, check_max_len
from taoci.errors import InputError, UsageError
from taoci.listing.filters import StrPath
from taoci.report import Removed, Report
from taoci.scoring.need import Need
from taoci.store.batches import BatchChoice, BatchName, batch_choices, batch_name
from taoci.store.manifest import DATA, is_index, read_manifest
from taoci.store.published import Published

if TYPE_CHECKING:
    from taoci.updating.plan import OnLoss
    from taoci.updating.update import Update


def as_list(paths: StrPath | Iterable[StrPath]) -> list[str]:
    names = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    for name in (name for name in names if not isinstance(name, str | os.PathLike)):
        raise UsageError(f"{name!r:.40} is no path or name. To count the strings of a column, use add_texts.")
    return [os.fspath(name) for name in names]


class IndexChanges(IndexBase):
    @contextmanager
    def _updating(self, cluster: str | None = None) -> Iterator[Update]:
        from taoci.updating.update import updating

        self.close()  # Windows deletes no file that is open
        with updating(self.path, self.work(), cluster) as update:
            yield update
        self.close()  # so that files which the update deleted give their space back

    def add_files(
        self,
        paths: StrPath | Iterable[StrPath],
        *,
        batch: BatchName | None = None,
        batch_by: str | None = None,
        batch_field: str | None = None,
        encoding: str | None = None,
        fields: str | Sequence[str] = (),
        read_as: str | None = None,
        join: str | Sequence[str] = (),
        drop: str | Sequence[str] = (),
        simplify: bool | None = None,
        exclude: str | Sequence[str] = (),
        replace: bool = False,
        keep_old: bool = False,
        cluster: str | None = None,
    ) -> Report:
        """Add files, folders, or "-" for standard input. Only text that is new gets counted.

        The options from `batch_by` to `simplify` are remembered for these paths. "auto", "none" or False forgets one.
        If some files cannot be taken, the rest are added and IncompleteError is raised.
        """
        from taoci.reading import find_inputs
        from taoci.updating.add import add_files
        from taoci.updating.remembered import check_one_way, given_options

        if replace and keep_old:
            raise UsageError("`replace` drops a file's old text and `keep_old` keeps it. Give one of them.")
        name = None if batch is None else batch_name(batch)
        given = given_options(
            encoding=encoding,
            fields=fields,
            read_as=read_as,
            join=join,
            drop=drop,
            simplify=simplify,
            batch_by=batch_by,
            batch_field=batch_field,
        )
        check_one_way(name, given)
        paths, globs = as_list(paths), tuple(as_list(exclude))
        for path in paths:
            if is_index(Path(path)):
                raise InputError(f"{path} is an index, not text. `taoci words` lists its words, and `merge` adds it.")
        found = find_inputs(paths, exclude=globs, index=self.path)
        with self._updating(cluster) as update:
            on_loss: OnLoss = "replace" if replace else "keep" if keep_old else "refuse"
            return add_files(update, paths, found, given, globs, name, on_loss)

    def add_texts(
        self, texts: str | Iterable[str | None], *, batch: BatchName | None = None, cluster: str | None = None
    ) -> Report:
        """Add strings, streamed, as one source that is named by its hash. Each is a document, and ends in an edge.

        They may be a column of a data frame, or a frame of one column. Missing values are skipped.
        """
        from taoci.updating.add import add_texts
        from taoci.updating.strings import strings_of

        strings, name = strings_of(texts), None if batch is None else batch_name(batch)
        with self._updating(cluster) as update:
            return add_texts(update, strings, name)

    def remove(self, paths: StrPath | Iterable[StrPath] = (), *, batch: BatchChoice | None = None) -> Removed:
        """Take out sources, by name or folder, or batches. Returns how many sources that touched."""
        from taoci.updating.remove import remove

        names, batches = as_list(paths), batch_choices(batch)
        if not all(names) or not (names or batches):
            raise UsageError("Name the sources to remove, or give `batch`.")
        with self._updating() as update:
            return remove(update, names, batches)

    def merge(self, others: StrPath | Iterable[StrPath]) -> Report:
        """Add the sources and review decisions of other indexes. Where a name has two texts, both stay."""
        from taoci.curation.decisions import Decisions
        from taoci.updating.absorb import absorb, check_compatible
        from taoci.updating.tidy import tidy

        report, readers = Report(), [Published(path) for path in as_list(others)]
        with self._updating() as update:
            for reader in readers:
                check_compatible(reader.snapshot(), update.writer.manifest.max_len)
            update.keep_private(reader.path for reader in readers)
            for reader in readers:
                absorb(update, reader.snapshot(), report)
                theirs = Decisions(reader.path)
                imported = self.decisions.adopt(theirs.all(), theirs.kinds())
                report.decisions += imported.changed
                if conflicts := imported.conflicts:
                    shown = ", ".join(conflicts[:5]) + (f" and {len(conflicts) - 5:,} more" * (len(conflicts) > 5))
                    self._notify(f"{reader.path} has the opposite decision on {shown}. This index keeps its own.")
            tidy(update)
        return report

    def compact(self, *, max_len: int | None = None) -> None:
        """Merge all segments and give space back. Another `max_len`, or damaged counts, means a recount."""
        from taoci.updating.compact import compact

        check_max_len(max_len)
        with self._updating() as update:
            compact(update, max_len)

    def check(self) -> list[str]:
        """Hash every file. Returns a message, with a remedy, for each that is damaged."""
        from taoci.updating.check import damaged_files, describe

        manifest, _ = read_manifest(self.path)
        with self.work() as work:
            damaged = damaged_files(self.path / DATA, list(manifest.files()), work)
        named = set(read_manifest(self.path)[0].files())  # a writer may have deleted some meanwhile
        return [describe(self.path / DATA, file, fault) for file, fault in damaged.items() if file in named]

    def score(self, *, full: bool = False, cluster: str | None = None) -> int:
        """Rank what has changed, and measure every ranked string. Returns the number of strings in the table.

        `full` seeks thinly spread words now, which otherwise waits until a tenth of the text has changed.
        """
        from taoci.scoring.access import score_in_place

        return len(score_in_place(self.path, Need(), self.work(), full, cluster))
