"""The first layer of `Index`: opening it, its settings, and facts about it."""

from __future__ import annotations

import os
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from taoci.api import query
from taoci.api.info import Info, bytes_on_disk, describe
from taoci.errors import UsageError
from taoci.listing.filters import Filters, StrPath
from taoci.runtime.budget import Budget
from taoci.runtime.progress import Listener, Notice
from taoci.store.batches import BatchChoice, batch_choices
from taoci.store.manifest import read_manifest
from taoci.store.published import Published
from taoci.store.stretches import batch_text
from taoci.store.writer import create_index, delete_empty_index
from taoci.text.choices import MAX_LENS

if TYPE_CHECKING:
    from taoci.curation.decisions import Decisions
    from taoci.runtime.work import Work


def check_max_len(max_len: int | None) -> None:
    if max_len is not None and max_len not in MAX_LENS:
        raise UsageError(f"`max_len` is from {MAX_LENS[0]} to {MAX_LENS[-1]}, not {max_len!r}.")


def as_strings(strings: Iterable[str]) -> list[str]:
    """A frame of one column stands for that column, and a row of a list for its word."""
    if isinstance(strings, str):
        return [strings]
    if hasattr(strings, "shape"):
        from taoci.updating.strings import strings_of

        strings = strings_of(strings)
    return [getattr(string, "word", string) for string in strings]


class IndexBase:
    def __init__(
        self,
        path: StrPath,
        *,
        create: bool = False,
        max_len: int | None = None,
        memory: str | int = "1G",
        jobs: int | None = None,
        temp_dir: StrPath | None = None,
        progress: Listener | None = None,
    ) -> None:
        check_max_len(max_len)
        Budget.of(memory, jobs)
        self._settings: dict[str, Any] = {"memory": memory, "jobs": jobs, "temp_dir": temp_dir, "progress": progress}
        self._made_folder = create and not os.path.lexists(path)
        self._made_index = create and create_index(Path(path), max_len)
        if create and not self._made_index:
            read_manifest(Path(path), "Name a new or empty folder for the index.")
        self._published = Published(path)
        self.path = self._published.path
        self._subsets = weakref.WeakValueDictionary[tuple[object, ...], IndexBase]()  # see `Index.subset`
        self._contents_as_subset: tuple[object, ...] = ()  # what it held when `subset` returned it
        if max_len not in (None, self.max_len):
            raise UsageError(
                f"The index was made with `max_len={self.max_len}`. "
                f"`taoci compact {path} --max-len {max_len}` changes that."
            )
        if max_len not in (None, self.chosen_max_len):
            self._notify(f"The index lists longer terms too. `taoci compact {path} --max-len {max_len}` caps them.")

    @classmethod
    @contextmanager
    def temporary(
        cls,
        *,
        max_len: int | None = None,
        memory: str | int = "1G",
        jobs: int | None = None,
        temp_dir: StrPath | None = None,
        progress: Listener | None = None,
    ) -> Iterator[Self]:
        """An empty index in scratch space, deleted at the end of the `with` block."""
        from taoci.runtime.work import Work

        settings: dict[str, Any] = {"memory": memory, "jobs": jobs, "temp_dir": temp_dir, "progress": progress}
        with Work(**settings) as work, cls(work.scratch() / "index", create=True, max_len=max_len, **settings) as index:
            yield index

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the index's files. A later call opens them again."""
        self._published.close()

    def discard_if_new(self) -> None:
        """Take the index away again, if this object made it and it is still empty."""
        if self._made_index:
            self.close()
            delete_empty_index(self.path, self._made_folder)

    def work(self) -> Work:
        """Threads, memory and scratch space by this object's settings."""
        from taoci.runtime.work import Work

        return Work(**self._settings)

    @property
    def max_len(self) -> int:
        return self._published.snapshot().manifest.max_len

    @property
    def chosen_max_len(self) -> int | None:
        """`max_len` if it was given, and so caps the listed words too."""
        return self._published.snapshot().manifest.chosen_max_len

    @property
    def characters(self) -> int:
        """N, the number of word characters."""
        return self._published.snapshot().characters

    @property
    def han_characters(self) -> int:
        return self._published.snapshot().manifest.han_characters

    @property
    def bytes_on_disk(self) -> int:
        return bytes_on_disk(self._published.snapshot())

    def info(self) -> Info:
        return self._published.read(describe)

    def sources(self) -> list[str]:
        """Their names: absolute paths, or a kind and a hash for text that came from no file."""
        return self._published.read(lambda snapshot: sorted(snapshot.catalog.sources))

    def input_paths(self) -> list[str]:
        """Every file and folder that has been indexed."""
        catalog = self._published.read(lambda snapshot: snapshot.catalog)
        return sorted({*catalog.used_inputs(), *(source.path for source in catalog.sources.values() if source.path)})

    def batch_text(self, batch: BatchChoice | None = None) -> Iterator[str]:
        """The stored text of some batches, by default the latest, in pieces that each end at an edge."""
        catalog, packs = self._published.read(lambda snapshot: (snapshot.catalog, snapshot.packs))
        batches = catalog.counted_batches()
        wanted = batches.choose(choices) if (choices := batch_choices(batch)) else [batches.latest]
        return batch_text(catalog.texts.values(), set(wanted), packs)

    def count(self, string: str) -> int:
        """Occurrences, overlapping ones included."""
        return self.counts([string])[0]

    def counts(self, strings: Iterable[str]) -> list[int]:
        """`count` for many strings, all from one state of the index."""
        if isinstance(strings, str):
            raise UsageError(f"counts takes several strings: counts([{strings[:40]!r}]). For one, use count.")
        return self._published.read(partial(query.counts, strings=as_strings(strings), new_work=self.work))

    @property
    def decisions(self) -> Decisions:
        """What was accepted and rejected in review: to read, change, export or import."""
        from taoci.curation.decisions import Decisions

        return Decisions(self.path, self._notify, self.counts)

    def _protected(self, filters: Filters) -> list[StrPath]:
        """What an export must neither replace nor be written into."""
        return [self.path, *self.input_paths(), *filters.known]

    def _notify(self, message: str) -> None:
        if progress := self._settings["progress"]:
            progress(Notice(message))
