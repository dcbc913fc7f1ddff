"""The catalog's paths on the disk: which files are gone, which are links to one file, and which rotate."""

import os
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from functools import cache

from taoci.reading import Input
from taoci.store.catalog import Catalog, Source, is_kept, lineage

Identity = tuple[int, int] | str

# What rotation adds to a name, after its suffix or before it: p.log.1, p.log-20240301.gz, p-1.log.
_NUMBER = r"[-._](?:\d{1,4}|\d{4}-?\d\d[-_.T\d]*)"
_ROTATED = re.compile(rf"(?:(.+?){_NUMBER}|(.*?[^\W\d]){_NUMBER}(\.[a-z]+?))(?:\.(?:gz|bz2|xz|zst))?")
_COARSE_TIME = 2_000_000_000  # nanoseconds, which a compressor may round away


class Disk:
    """Asks about each path once. `present` holds paths that are known to exist."""

    def __init__(self, present: Container[str] = ()) -> None:
        self.present = present
        self.identity = cache(_identity)
        self._families = cache(_families)

    def has(self, path: str) -> bool:
        return path in self.present or self.identity(path) is not None

    def family(self, path: str) -> list[str]:
        """The other files of the same log: for p.log.1, p.log and p.log.2. There are none unless p.log exists."""
        folder, name = os.path.split(path)
        family = self._families(folder).get(head := _log_of(name), [])
        return [os.path.join(folder, other) for other in family if other != name] if head in family else []


def _log_of(name: str) -> str:
    return "".join(filter(None, match.groups())) if (match := _ROTATED.fullmatch(name)) else name


def _families(folder: str) -> dict[str, list[str]]:
    families = defaultdict(list)
    with suppress(OSError):
        for name in os.listdir(folder):
            families[_log_of(name)].append(name)
    return families


def _identity(path: str) -> Identity | None:
    """The same for every link to a file, and for every spelling on a disk that ignores case."""
    with suppress(OSError, ValueError):
        status = os.stat(path)  # Some file systems have no inode numbers, and report 0.
        return (status.st_dev, status.st_ino) if status.st_ino else os.path.normcase(os.path.realpath(path))
    return None


def follow_links(catalog: Catalog, files: Iterable[Input], roots: Iterable[str], disk: Disk) -> bool:
    """Rename the sources whose files this run has reached by another path. Returns whether there were any."""
    if new_roots := [root for root in roots if root not in catalog.inputs and disk.has(root)]:
        known = {disk.identity(root): options for root, options in catalog.inputs.items() if options}
        catalog.inputs |= {root: known[disk.identity(root)] for root in new_roots if disk.identity(root) in known}

    held = {source.path for name, source in catalog.sources.items() if not is_kept(name, source)}
    if not (new_files := [file for file in files if file.name not in held]):
        return False
    absent: dict[Identity | None, list[str]] = defaultdict(list)
    for name, source in catalog.sources.items():
        if source.path and source.path not in disk.present and not is_kept(name, source):
            absent[disk.identity(source.target or source.path)].append(name)
    absent.pop(None, None)
    followed = False
    for file in new_files if absent else ():
        for name in absent.pop(disk.identity(path := file.name), ()):
            old = catalog.sources[name].path or name
            if (new_name := path + name.removeprefix(old)) not in catalog.sources:
                catalog.sources[new_name] = catalog.sources.pop(name)._replace(path=path, target=file.target)
                followed = True
            if old in catalog.inputs:
                catalog.inputs.setdefault(path, catalog.inputs[old])
            if old in catalog.archives:
                catalog.archives[path] = catalog.archives.pop(old)
    return followed


def follow_moved_folders(catalog: Catalog, files: Iterable[Input], disk: Disk) -> None:
    """A new INPUT takes the options of one that is gone, if it has one of that folder's files, by name and size."""
    if not (arrived := [file for file in files if file.root not in catalog.inputs and file.name != file.root]):
        return
    vanished = {root for root, options in catalog.inputs.items() if options and not disk.has(root)}
    homes = {
        (source.path.removeprefix(root), source.stamp[0]): root
        for source in (catalog.sources.values() if vanished else ())
        if source.path and source.stamp
        for root in vanished.intersection(lineage(source.path))
    }
    for file in arrived if homes else ():
        if file.root not in catalog.inputs and (old := homes.get((file.name.removeprefix(file.root), file.size))):
            moved = {path: options for path, options in catalog.inputs.items() if old in lineage(path)}
            catalog.inputs = {file.root + path[len(old) :]: options for path, options in moved.items()} | catalog.inputs


def gone_names(catalog: Catalog, read: Mapping[str, Source], archives: Container[str], disk: Disk) -> set[str]:
    """The names that have no file any more. The sources in `read`, and the whole of `archives`, were just read."""
    known = catalog.sources
    changed = (source.path for name, source in read.items() if name in known and known[name].text != source.text)
    no_own_file = {None, *map(disk.identity, filter(None, changed))}  # A file may have become a link to one of these.
    return {
        name
        for name, source in known.items()
        if (path := source.path) and name not in read
        if is_kept(name, source)
        or path in archives
        or (path not in disk.present and disk.identity(path) in no_own_file)
    }


def rotates(name: str, sources: Mapping[str, Source], new: Source, changed: Container[str], disk: Disk) -> bool:
    """Whether this changed file is a rotated log, such as p.log or p.log.1, or a link that now leads elsewhere.

    Names alone do not tell, since ch1.txt has its ch1.1.txt. A rotation also changes another file of the family.
    """
    old = sources[name]

    def has_changed(path: str) -> bool:
        with suppress(OSError):
            status, known = os.stat(path), sources.get(path)
            if not status.st_size:  # a log that has just been started
                return True
            if known and path in disk.present:
                return path in changed
            if known and known.stamp:
                return known.stamp[:2] != (status.st_size, status.st_mtime_ns)
            return not old.stamp or status.st_mtime_ns >= old.stamp[1] - _COARSE_TIME
        return False

    return old.target != new.target or any(map(has_changed, disk.family(name)))
