"""An index holds its sources' text, so whoever cannot read one of them must not read the index.

Permissions are only ever taken away. On Windows an index has those of the folder that it is made in.
"""

import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from taoci.errors import ReadOnlyError

# The mode bits that the index may keep.
_OWNER, _GROUP, _EVERYONE = 0o700, 0o770, 0o777


def narrow_to_sources(index: Path, sources: Iterable[str | Path | None], in_use: bool) -> str | None:
    """Returns the source that made the index narrower, if one did."""
    status = index.stat()
    if sys.platform == "win32" or not status.st_mode & 0o077:
        return None
    allowed, cause = status.st_mode & 0o777, None
    readers = _Readers(index, status.st_gid)
    for source in sources:
        # A pipe or a string has no readers to go by. So it starts a private index, and leaves a shared one shared.
        bits = readers.of(source) or (_EVERYONE if in_use else _OWNER)
        if allowed & ~bits:
            allowed, cause = allowed & bits, "standard input" if source == "-" else str(source)
    if cause:
        try:
            index.chmod(stat.S_IMODE(status.st_mode) & (allowed | ~0o777))
        except PermissionError:
            raise ReadOnlyError(
                f"More users can read {index} than {cause}, and only its owner can change that. "
                "Use an index of your own, or let those users read the text."
            ) from None
        for path in index.rglob("*"):
            narrow(path, allowed)
    return cause


def narrow(path: Path, folder_mode: int) -> None:
    """Close a file to those who are shut out of the index, so that a copy of it is private too."""
    with suppress(OSError):  # another user's file, which the folder guards all the same
        status = path.lstat()
        mode = stat.S_IMODE(status.st_mode)
        shut_out = sum(bits for bits in (0o070, 0o007) if not folder_mode & bits)
        if mode & shut_out and not stat.S_ISLNK(status.st_mode):
            path.chmod(mode & ~shut_out)


class _Readers:
    def __init__(self, index: Path, group: int) -> None:
        self._group = group
        self._above_index = {str(folder) for folder in index.resolve().parents}
        self._through = cache(self._way_through)

    def of(self, source: str | Path | None) -> int | None:
        """The mode bits of those who can read it, or None if it is not on a disk."""
        if source is None:
            return None
        path = "/dev/stdin" if source == "-" else os.fspath(source)
        try:
            if stat.S_ISLNK((status := os.lstat(path)).st_mode):
                path, status = os.path.realpath(path), os.stat(path)
        except OSError:
            return None
        if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
            return None
        if stat.S_ISDIR(status.st_mode):  # another index
            return self._through(os.path.realpath(path)) & (self.of(os.path.join(path, "manifest")) or _OWNER)
        return self._granted(path, status, 0o044) & self._through(path[: path.rfind("/") + 1])

    def _way_through(self, folder: str) -> int:
        """Who can enter a folder. One that also holds the index guards that too, so is ignored."""
        folder = os.path.realpath(folder)
        if folder in self._above_index:
            return _EVERYONE
        return self._granted(folder, os.stat(folder), 0o011) & self._through(os.path.dirname(folder))

    def _granted(self, path: str, status: os.stat_result, right: int) -> int:
        if _has_access_list(path):  # which may shut out anyone
            return _OWNER
        if status.st_mode & right == right:
            return _EVERYONE
        return _GROUP if status.st_mode & right & 0o070 and status.st_gid == self._group else _OWNER


def _has_access_list(path: str) -> bool:
    try:
        return sys.platform == "linux" and "system.posix_acl_access" in os.listxattr(path)
    except OSError:
        return False
