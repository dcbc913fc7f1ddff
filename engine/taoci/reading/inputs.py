"""Turning the paths that a user names into a list of files, without opening any."""

import fnmatch
import os
import re
import stat
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from taoci.errors import InputError
from taoci.reading.kinds import NotText, has_binary_suffix, not_text
from taoci.runtime.files import change_time

STDIN = "-"


class Input(NamedTuple):
    """One file to read."""

    name: str  # its absolute path, or "-" for standard input
    root: str  # the absolute INPUT that led to it; empty for a file that is not being indexed
    size: int
    stamp: tuple[int, ...]  # size, mtime and ctime: if these are unchanged, so is the file
    target: str | None = None  # where its path leads, if that is through a link
    archive: str | None = None  # the file on disk that holds it; `name` then goes on from that, as if it were a folder

    @property
    def path(self) -> str:
        return self.archive or self.name

    @property
    def label(self) -> str:
        """What a message calls it."""
        return "standard input" if self.name == STDIN else self.name

    def is_same_here(self) -> bool:
        """In another process, or on another machine: whether its path leads to the same file, and not to a pipe."""
        try:
            status = os.stat(self.name)
        except OSError:
            return False
        return stat.S_ISREG(status.st_mode) and (status.st_size, status.st_mtime_ns) == self.stamp[:2]


def is_stream(source: Input) -> bool:
    """Standard input or a pipe: it has no lasting name, and can be read only once."""
    return not source.stamp or not (source.size or os.path.isfile(source.path))


@dataclass
class Found:
    """The files to read, how many were passed over for each reason, and what could not be looked at."""

    inputs: list[Input] = field(default_factory=list)
    passed_over: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)


def find_inputs(
    paths: Iterable[str | os.PathLike[str]], *, exclude: Sequence[str] = (), index: Path | None = None
) -> Found:
    """List the files under `paths`, each once: in the order given, and by name within a folder.

    A glob of `exclude` is tried on the name of each file and folder, and on every tail of its path.
    Raises InputError for a named path that is missing, binary by its suffix, or part of `index`.
    """
    finder = _Finder(exclude, index)
    for path in paths:
        finder.add_named(os.fspath(path))
    return finder.found


class _Finder:
    def __init__(self, exclude: Sequence[str], index: Path | None) -> None:
        self.found = Found()
        self._seen: set[object] = set()
        self._index = Path(os.path.realpath(index)) if index is not None else None
        self._is_excluded = exclusion_test(exclude)
        self._real_folder = cache(lambda folder: os.path.join(os.path.realpath(folder), ""))

    def add_named(self, path: str) -> None:
        if path == STDIN:
            if self._is_new(STDIN):
                self.found.inputs.append(Input(STDIN, STDIN, 0, ()))
            return
        try:
            status = os.stat(path)
        except FileNotFoundError:
            raise InputError(f"{path or repr(path)} does not exist. Check the path.") from None
        except OSError as error:
            raise InputError(cannot_read(path, error)) from None
        root = os.path.abspath(path)
        if self._in_index(root):
            raise InputError(f"{path} is the index itself, or lies inside it. Name the text to add.")
        if self._is_excluded(root):
            self.found.passed_over["excluded"] += 1
        elif stat.S_ISDIR(status.st_mode):
            self._walk(root)
        elif has_binary_suffix(root):
            raise not_text(path)
        else:
            self._add_file(root, root, status, os.path.islink(root))

    def _walk(self, root: str) -> None:
        pending = self._entries(root)
        while pending:
            entry = pending.pop()
            try:
                if reason := self._reason_to_pass_over(entry):
                    self.found.passed_over[reason] += 1
                elif entry.is_dir():
                    pending += self._entries(entry.path)
                else:  # On Windows, the entry's own status may be stale.
                    self._add_file(entry.path, root, os.stat(entry.path), entry.is_symlink())
            except OSError as error:
                self.found.failures.append(cannot_read(entry.path, error))

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        """A folder's entries, last name first. None the second time, so that links cannot loop."""
        if not self._is_new(os.path.realpath(folder)):
            return []
        try:
            with os.scandir(folder) as entries:
                return sorted(entries, key=attrgetter("name"), reverse=True)
        except OSError as error:
            self.found.failures.append(cannot_read(folder, error))
            return []

    def _reason_to_pass_over(self, entry: os.DirEntry[str]) -> str | None:
        if (entry.is_dir() or entry.is_symlink()) and self._in_index(entry.path):
            return "the index itself"
        if is_hidden(entry.name):
            return "hidden"
        if self._is_excluded(entry.path):
            return "excluded"
        if entry.is_file():
            return NotText.reason if has_binary_suffix(entry.name) else None
        return None if entry.is_dir() else "not a regular file"

    def _add_file(self, name: str, root: str, status: os.stat_result, is_link: bool) -> None:
        # Some file systems have no inode numbers, and report 0.
        if self._is_new((status.st_dev, status.st_ino) if status.st_ino else name):
            stamp = (status.st_size, status.st_mtime_ns, change_time(name, status))
            self.found.inputs.append(Input(name, root, status.st_size, stamp, self._target(name, is_link)))

    def _target(self, path: str, is_link: bool) -> str | None:
        folder, _, name = path.rpartition(os.sep)
        real = os.path.realpath(path) if is_link else self._real_folder(folder + os.sep) + name
        return None if real == path else real

    def _is_new(self, identity: object) -> bool:
        new = identity not in self._seen
        self._seen.add(identity)
        return new

    def _in_index(self, path: str) -> bool:
        return self._index is not None and Path(os.path.realpath(path)).is_relative_to(self._index)


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$"))  # "~$" marks the lock files that Office hides


def exclusion_test(exclude: Sequence[str]) -> Callable[[str], bool]:
    globs = [os.path.normcase(os.path.normpath(glob)) for glob in exclude]
    excluded = re.compile("|".join(fnmatch.translate(g if os.path.isabs(g) else f"*{os.sep}{g}") for g in globs))
    return lambda path: bool(globs and excluded.match(os.path.normcase(path)))


def cannot_read(name: str, error: OSError) -> str:
    return f"Cannot read {name}: {error.strerror or error}. Check the path and its permissions."
