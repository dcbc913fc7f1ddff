"""Saving an export over an existing file without losing anyone's work.

taoci records a fingerprint of each file that it writes. A file that does not match its fingerprint was written or
edited by someone else, so it is copied to NAME.bak before it is replaced.
"""

import errno
import filecmp
import hashlib
import os
import shutil
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from xxhash import xxh3_128, xxh3_128_hexdigest

from taoci.errors import ReadOnlyError, StorageError
from taoci.runtime.files import replacing, sync
from taoci.runtime.scratch import cache_folder

StrPath = str | os.PathLike[str]
Notify = Callable[[str], object]

_ATTRIBUTE = "user.taoci.export"


def is_stream(path: StrPath) -> bool:
    """A device or a pipe, which can be written to and never replaced."""
    special = os.path.abspath(path).startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/"))
    return special or (os.path.exists(path) and not os.path.isfile(path))


def save(
    path: StrPath, chunks: Iterable[bytes], author: str, may_discard: Callable[[Path], bool], notice: Notify | None
) -> None:
    """Replace `path` in one step. The old file is kept, unless it is `author`'s own export and `may_discard` agrees.

    `author` names the kind of export, so that one kind never silently replaces another. `may_discard` gets the old
    file once the chunks are written, and only if the file would change. It may raise to refuse the export.
    """
    try:
        if is_stream(path):
            with open(path, "ab") as file:
                file.writelines(chunks)
        elif (kept := _replace(Path(os.path.realpath(path)), chunks, author, may_discard)) and notice:
            shown = f"{path}{kept.name.removeprefix(Path(path).name)}" if not os.path.islink(path) else kept
            notice(f"{path} held something other than an earlier export, or had been edited. It is kept as {shown}.")
    except BrokenPipeError:
        raise
    except OSError as error:
        if isinstance(error, PermissionError) or error.errno == errno.EROFS:
            raise ReadOnlyError(
                f"Cannot write {path}: {error.strerror}. Close any program that holds it, or choose another path."
            ) from None
        raise StorageError(f"Cannot write {path}: {error.strerror}. Make room, or choose another path.") from None


def _replace(target: Path, chunks: Iterable[bytes], author: str, may_discard: Callable[[Path], bool]) -> Path | None:
    """Returns the copy of the old file, if one was needed."""
    if target.exists() and not os.access(target, os.W_OK):  # a rename would ignore that
        raise PermissionError(errno.EACCES, "the file is read-only")
    kept = None
    with replacing(target) as partial:
        with partial.open("wb") as file:
            if target.exists():
                _copy_access(target, partial)
            file.writelines(chunks)
        fingerprint = _fingerprint(partial, author)
        if target.exists() and target.stat().st_size:
            if filecmp.cmp(partial, target, shallow=False):
                partial.unlink()  # IK reloads a dictionary whenever its time changes
            elif not (may_discard(target) and _fingerprint(target, author) in _recorded_fingerprints(target)):
                kept = _back_up(target)
    _record_fingerprint(target, fingerprint)
    return kept


def _copy_access(source: Path, destination: Path) -> None:
    status = source.stat()
    if sys.platform != "win32":
        for owner in (status.st_uid, -1):  # only root may give a file away, but a member may set its group
            with suppress(OSError):
                os.chown(destination, owner, status.st_gid)
    shutil.copymode(source, destination)


def _back_up(target: Path) -> Path:
    """Copy to the first free one of NAME.bak, NAME.2.bak and so on, unless one of them is such a copy already."""
    for number in count(1):
        copy = target.with_name(f"{target.name}.bak" if number == 1 else f"{target.name}.{number}.bak")
        if not os.path.lexists(copy):
            break
        if not copy.is_symlink() and filecmp.cmp(copy, target, shallow=False):
            return copy
    with replacing(copy) as partial:
        with partial.open("wb") as file, target.open("rb") as old:
            _copy_access(target, partial)
            shutil.copyfileobj(old, file)
        status = target.stat()
        os.utime(partial, ns=(status.st_atime_ns, status.st_mtime_ns))
    sync(copy.parent)  # the copy must outlast a power cut before the original goes
    return copy


def _fingerprint(path: Path, author: str) -> bytes:
    with path.open("rb") as file:
        content = hashlib.file_digest(file, xxh3_128).digest()
    return xxh3_128_hexdigest(content + os.fsencode(author)).encode()


# A dictionary has no room for a comment, so its fingerprint is stored in two other places. An extended attribute of
# the file survives when the cache is lost, as in a container. The cache serves where attributes are missing or dropped.


def _cache_entry(target: Path) -> Path:
    return cache_folder() / "exports" / xxh3_128_hexdigest(os.fsencode(target))


def _record_fingerprint(target: Path, fingerprint: bytes) -> None:
    if sys.platform == "linux":
        with suppress(OSError):
            os.setxattr(target, _ATTRIBUTE, fingerprint)
    with suppress(OSError):
        entry = _cache_entry(target)
        entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        entry.write_bytes(fingerprint)


def _recorded_fingerprints(target: Path) -> list[bytes]:
    found = []
    if sys.platform == "linux":
        with suppress(OSError):
            found.append(os.getxattr(target, _ATTRIBUTE))
    with suppress(OSError):
        found.append(_cache_entry(target).read_bytes())
    return found
