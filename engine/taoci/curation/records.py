"""The key-value store behind decisions and tuned thresholds: a small LMDB environment in STORE/review/.

It is the only thing in an index that changes in place. It is outside the index's write lock, so words can be reviewed
while text is being added. SQLite would be shorter, but it has no checksums either, and it makes a writer wait for
readers unless it is in a mode (WAL) that fails on network disks.
"""

import os
import shutil
import tempfile
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import lru_cache
from pathlib import Path
from typing import TypeVar, cast

import lmdb

from taoci.errors import DamagedIndexError, ReadOnlyError, StorageError
from taoci.runtime.files import sync

T = TypeVar("T")

FOLDER = "review"
_FIRST_SIZE = 1 << 16
_CLOCK_STEP = 3  # seconds: more than the coarsest step of any file system's times
_LMDB_DAMAGE = lmdb.CorruptedError, lmdb.InvalidError, lmdb.PageNotFoundError, lmdb.VersionMismatchError
# A process may have an environment open only once, so each call opens and closes it under this lock.
_ONE_AT_A_TIME = threading.Lock()


class _DamageError(Exception):
    pass


def _checksum(key: bytes, value: bytes) -> bytes:
    return zlib.crc32(value, zlib.crc32(key)).to_bytes(4, "little")


def _verified(key: bytes, stored: bytes) -> bytes:
    if stored[:4] != _checksum(key, stored[4:]):
        raise _DamageError
    return stored[4:]


class Records:
    """One transaction. Each value carries a checksum of its key and itself, since LMDB has none."""

    def __init__(self, transaction: lmdb.Transaction) -> None:
        self._transaction = transaction

    @property
    def version(self) -> int:
        """Grows with each commit. In a write, it is the version that the commit will make."""
        return self._transaction.id()

    def get(self, key: bytes) -> bytes | None:
        stored = self._transaction.get(key)
        return None if stored is None else _verified(key, bytes(stored))

    def items(self, prefix: bytes = b"") -> Iterator[tuple[bytes, bytes]]:
        """The records whose keys start with `prefix`, in order."""
        cursor = self._transaction.cursor()
        for key, stored in cursor if cursor.set_range(prefix) else ():
            if not bytes(key).startswith(prefix):
                break
            yield bytes(key), _verified(bytes(key), bytes(stored))

    def put(self, key: bytes, value: bytes) -> None:
        self._transaction.put(key, _checksum(key, value) + value)


def read(index_path: Path, action: Callable[[Records], T], default: T) -> T:
    """Run `action` on a snapshot, or give `default` if nothing was ever stored. Creates nothing."""
    return _transact(index_path / FOLDER, action, write=False) if os.path.exists(index_path / FOLDER) else default


def read_cached(index_path: Path, action: Callable[[Records], T], default: T) -> T:
    """Like `read`, but the last result serves until the file changes, which takes only a `stat` to check."""
    if not os.access(folder := f"{index_path}/{FOLDER}", os.F_OK):
        return default
    with suppress(OSError):
        status = os.stat(f"{folder}/data.mdb")
        if time.time() - status.st_mtime > _CLOCK_STEP:  # else another change could leave the file's time the same
            return cast(T, _read_once(index_path, action, status.st_ino, status.st_mtime_ns))
    return read(index_path, action, default)


_read_once = lru_cache(16)(lambda index_path, action, *file_state: read(index_path, action, None))


def write(index_path: Path, action: Callable[[Records], T]) -> T:
    """Run `action` in a transaction that is on disk when this returns. It may be run more than once."""
    return _transact(index_path / FOLDER, action, write=True)


def _transact(folder: Path, action: Callable[[Records], T], *, write: bool) -> T:
    with _ONE_AT_A_TIME, _clear_errors(folder):
        if write and not folder.exists():
            _create(folder)
        with _windows_lock(folder), _open(folder, write=write) as environment:
            while True:
                try:
                    with environment.begin(write=write) as transaction:
                        # Keep the file as long as the map. LMDB may leave it short, which `_open` takes for damage.
                        if write and (folder / "data.mdb").stat().st_size < environment.info()["map_size"]:
                            os.truncate(folder / "data.mdb", environment.info()["map_size"])
                        return action(Records(transaction))
                except (lmdb.MapFullError, lmdb.MapResizedError):
                    environment.set_mapsize(2 * environment.info()["map_size"])


def _create(folder: Path) -> None:
    """Build it under another name and then rename it, so that a missing or empty data file always means damage."""
    draft = Path(tempfile.mkdtemp(prefix="review.", dir=folder.parent))
    try:
        mode = folder.parent.stat().st_mode & 0o666  # the files are as private as the index's folder
        with lmdb.open(bytes(draft), map_size=_FIRST_SIZE, mode=mode, lib_version=0) as environment:
            environment.sync(True)
        shutil.copymode(folder.parent, draft)
        draft.rename(folder)
    except OSError:
        if not folder.exists():  # Otherwise another process was first, which is as good.
            raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    sync(folder.parent)


def _windows_lock(folder: Path) -> AbstractContextManager[object]:
    """On Windows, processes take turns: LMDB's locks there vanish if one closes just as another opens."""
    if os.name != "nt" or not os.access(folder / "data.mdb", os.W_OK):
        return nullcontext()
    from filelock import FileLock

    return FileLock(folder / "turn.lock").acquire(poll_interval=0.002)


@contextmanager
def _open(folder: Path, *, write: bool) -> Iterator[lmdb.Environment]:
    data = folder / "data.mdb"
    if not data.exists() or data.stat().st_size == 0:
        raise _DamageError
    writable = os.access(folder, os.W_OK) and os.access(data, os.W_OK)
    if write and not writable:
        raise PermissionError
    # Mapping the whole file leaves room for all that other processes have committed.
    size = max(data.stat().st_size, _FIRST_SIZE)
    mode = folder.stat().st_mode & 0o666
    with lmdb.open(bytes(folder), map_size=size, mode=mode, readonly=not write, lock=writable, create=False) as opened:
        # Touching a page past the end of a truncated file would kill the process.
        if (opened.info()["last_pgno"] + 1) * opened.stat()["psize"] > data.stat().st_size:
            raise _DamageError
        yield opened


@contextmanager
def _clear_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except (_DamageError, *_LMDB_DAMAGE) as error:
        raise DamagedIndexError(
            f"The review decisions in {folder} are damaged. Restore that folder from a backup, or move it "
            "away and import a file of decisions with `taoci review --import`."
        ) from error
    except (OSError, lmdb.Error) as error:
        if not os.access(folder.parent, os.W_OK) or isinstance(error, PermissionError):
            raise ReadOnlyError(f"Cannot write to {folder}. Make the index writable, or work on a copy.") from error
        raise StorageError(f"Cannot use {folder}: {error}. Check the disk and its free space.") from error
