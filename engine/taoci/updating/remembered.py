"""The reading options that an index remembers for each INPUT, and which files have to be read."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from taoci.errors import UsageError
from taoci.reading import VERSION, Input, ReadOptions
from taoci.store.catalog import Catalog, Options, Source, is_kept, lineage
from taoci.updating.disk import Disk

_CHANGE_THE_TEXT = ("encoding", "fields", "read_as", "join", "drop", "simplify")
_REMEMBERED = (*_CHANGE_THE_TEXT, "batch_by", "batch_field")
# The values that forget an option, beside an empty one. A field may really be named "none".
_FORGETTING = {"fields": (), "batch_field": (), "join": [("auto",)], "drop": [("none",), ("",)]}
_read_options = lru_cache(16)(ReadOptions)  # Thousands of small files share one, and making it checks every value.


class Request(NamedTuple):
    """A file to read, and how."""

    input: Input
    options: Options
    likely: tuple[tuple[str, ...], ...]  # the fields that this file and its neighbours had
    exclude: tuple[str, ...]
    version: int = VERSION  # of the reader

    def read_options(self) -> ReadOptions:
        return _read_options(**self.options, likely=self.likely, exclude=self.exclude, version=self.version)

    def archive_options(self) -> Options:
        """All that decides what an archive yields."""
        return self.options | {"exclude": self.exclude, "version": self.version}


def given_options(**keywords: Any) -> Options:
    """The options that the user gave, checked. None stands for one that is to be forgotten."""
    if unknown := keywords.keys() - _REMEMBERED:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    given = {name: value for name, value in keywords.items() if value is not None}
    for name in given.keys() & {"fields", "join", "drop"}:
        values = dict.fromkeys([given[name]] if isinstance(given[name], str) else given[name])
        given[name] = tuple(sorted(values) if name == "join" else values)
    given = {name: given[name] for name in _REMEMBERED if given.get(name, ()) != ()}
    for name, value in given.items():
        if not value or value in _FORGETTING.get(name, ("auto", "none")):
            given[name] = None
    # These two go together: a new field holds labels unless it is said to hold dates, and a field of dates needs both.
    if "batch_field" in given:
        given.setdefault("batch_by", None)
    elif "batch_by" in given and not given["batch_by"]:
        given["batch_field"] = None
    ReadOptions(**in_force(given))
    return given


def in_force(options: Options) -> Options:
    return {name: value for name, value in options.items() if value}


def check_one_way(batch: str | None, options: Options, place: str = "") -> None:
    """Batches are named either by `batch` or by the input, and never by both."""
    if batch is not None and (options.get("batch_by") or options.get("batch_field")):
        option = "`batch_field`" if options.get("batch_field") else "`batch_by`"
        if place:
            raise UsageError(f'{place} gets its batches from {option}. Drop `batch`, or add `batch_by="none"`.')
        raise UsageError(f"`batch` names one batch, and {option} takes them from the input. Give one of them.")


def remember(catalog: Catalog, roots: Sequence[str], given: Options) -> None:
    """What is given for a folder replaces what was given for things in it, except a file's own encoding."""
    overriding = {name: value for name, value in given.items() if name != "encoding" or not value}
    for root in roots:
        catalog.inputs[root] = catalog.inputs.get(root, {}) | given
    wanted = set(roots)
    for path, options in catalog.inputs.items() if overriding else ():
        if not wanted.isdisjoint(lineage(path)):
            catalog.inputs[path] = options | overriding


class RememberedOptions:
    """Finds the options for each file in the catalog, and makes the requests to read those that have changed."""

    def __init__(self, catalog: Catalog, given: Options, disk: Disk) -> None:
        self._catalog, self._given, self._disk = catalog, given, disk
        self._folders: dict[str, Options] = {}
        self._by_path: dict[str, list[Source]] = defaultdict(list)
        self._by_size_and_time: dict[tuple[int, ...], Source] = {}
        for name, source in catalog.sources.items():
            if source.path and not is_kept(name, source):
                self._by_path[source.path].append(source)
                if source.options and source.stamp:
                    self._by_size_and_time[source.stamp[:2]] = source

    def _of_folder(self, folder: str) -> Options:
        if folder not in self._folders:
            outermost_first = reversed(
                [self._catalog.inputs.get(path, {}) for path in lineage(os.path.dirname(folder))]
            )
            self._folders[folder] = {name: value for options in outermost_first for name, value in options.items()}
        return self._folders[folder]

    def _of_file(self, file: Input) -> Options:
        """Those given for the file, or else for the nearest folder above it, or else those that it was read with."""
        if file.name not in self._disk.present:
            return in_force(self._given)
        held = self._by_path.get(file.name)
        # A move keeps the size and the time, and the file must be read as before for its text to be recognised.
        moved = None if held else self._by_size_and_time.get(file.stamp[:2])
        before = held[0] if held else moved if moved and not self._disk.has(moved.path or "") else None
        options = self._of_folder(file.name.rpartition(os.sep)[0] + os.sep) | self._catalog.inputs.get(file.name, {})
        options = before.options | options if before and before.options else options
        return options and in_force(options)

    def _is_current(self, file: Input, options: Options, exclude: tuple[str, ...]) -> bool:
        """Whether reading the file would tell nothing new."""
        if archive := self._catalog.archives.get(file.name):
            return archive == (file.stamp, Request(file, options, (), exclude).archive_options())
        held = self._catalog.sources.get(file.name)
        return bool(held and (held.stamp, held.options or {}, held.reader_version) == (file.stamp, options, VERSION))

    def requests(self, files: Sequence[Input], exclude: tuple[str, ...]) -> tuple[list[Request], int]:
        """The files that have to be read, and the number of sources in the others."""
        used: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)  # the fields read under each INPUT
        to_read, unchanged = [], 0
        for file in files:
            held = self._by_path.get(file.name, ())
            own = tuple(dict.fromkeys(source.fields for source in held if source.fields)) if held else ()
            if own:
                used[file.root].update(own)
            if self._is_current(file, options := self._of_file(file), exclude):
                unchanged += len(held)
            else:
                to_read.append((file, options, own))
        usual = {root: tuple(fields for fields, _ in counts.most_common()) for root, counts in used.items()}
        return [
            Request(self._with_encoding_scope(file, options), options, own + usual.get(file.root, ()), exclude)
            for file, options, own in to_read
        ], unchanged

    def former_way(self, request: Request) -> Request | None:
        """If both a file and the way to read it have changed, a request to read it as it was read before."""
        held = self._by_path.get(request.input.name)
        if not held or held[0].stamp == request.input.stamp:
            return None
        options, version = in_force(held[0].options or {}), held[0].reader_version
        if version == VERSION and all(options.get(name) == request.options.get(name) for name in _CHANGE_THE_TEXT):
            return None
        return request._replace(options=options, version=version)

    def _with_encoding_scope(self, file: Input, options: Options) -> Input:
        """The reader insists on an encoding only for a file that is its own `root`. For others it is a default."""
        if "encoding" not in options or file.name not in self._disk.present:
            return file
        if self._catalog.inputs.get(file.name, {}).get("encoding"):
            return file._replace(root=file.name)
        return file._replace(root=os.path.dirname(file.name)) if file.root == file.name else file
