"""Changing an index safely: taking its locks, publishing a manifest, and deleting the files that none names."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import lmdb

from taoci.errors import BusyError, ReadOnlyError, StorageError, TaociError
from taoci.runtime.files import sync
from taoci.store.manifest import DATA, MANIFEST, NEXT_MANIFEST, Manifest, read_manifest, write_manifest
from taoci.store.privacy import narrow
from taoci.store.sealed import FILE_NAME, FileRef, close_unsealed, raise_if_exhausted
from taoci.text.choices import DEFAULT_MAX_LEN, LONGEST_TERM

LOCK = "write.lock"  # held by whoever changes the folder: a writer, or for a moment a reader that saves its results
COMMAND_LOCK = "command.lock"  # held only by writers
DERIVED = "derived"  # see derived.py
_DISK_FAULTS = errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EROFS, errno.ENOLCK
# All that a killed creation can leave in the folder.
_UNFINISHED = {COMMAND_LOCK, LOCK, NEXT_MANIFEST}


def new_generation() -> str:
    return secrets.token_hex(8)


@contextmanager
def storage_errors(folder: Path) -> Iterator[None]:
    """Say what a failure to write means for the user."""
    try:
        yield
    except (OSError, lmdb.Error) as error:
        raise_if_exhausted(error)
        code = getattr(error, "errno", None) or getattr(error, "code", None)
        if isinstance(error, OSError) and code not in _DISK_FAULTS and not _concerns(error, folder):
            raise  # from the caller's own iterable or callback
        if code in (errno.EROFS, errno.EACCES, errno.EPERM):
            raise ReadOnlyError(f"Cannot write to {folder}: {os.strerror(code)}.") from error
        if isinstance(error, OSError) and code not in _DISK_FAULTS:
            raise StorageError(f"Cannot write to {folder}: {error.strerror}. Check the path.") from error
        raise StorageError(
            f"Cannot write to {folder} ({getattr(error, 'strerror', error)}). If the disk is full, free some space "
            "and run the command again: nothing has been lost."
        ) from error


def _concerns(error: OSError, folder: Path) -> bool:
    if not isinstance(error.filename, str | Path):
        return False
    path, folder = Path(error.filename).absolute(), folder.absolute()
    return path.is_relative_to(folder) or folder.is_relative_to(path)


@contextmanager
def _locked(folder: Path, as_reader: bool = False) -> Iterator[None]:
    """A writer is refused if another writer is at work, but waits for a reader. A reader never waits."""
    from filelock import FileLock, Timeout

    with ExitStack() as locks:
        try:
            if not as_reader:
                locks.enter_context(FileLock(folder / COMMAND_LOCK, blocking=False))
            locks.enter_context(FileLock(folder / LOCK, blocking=not as_reader))
        except Timeout:
            raise BusyError(
                f"The index {folder} is busy: another command is writing to it. Try again when that has finished."
            ) from None
        yield


def _is_unfinished(names: set[str]) -> bool:
    return names <= _UNFINISHED and names != {NEXT_MANIFEST}


def create_index(folder: Path, max_len: int | None) -> bool:
    """Make an empty index, unless the path holds something. Returns whether it made one."""
    with storage_errors(folder):
        if folder.exists() and not (folder.is_dir() and _is_unfinished(set(os.listdir(folder)))):
            return False
        folder.mkdir(parents=True, exist_ok=True)
        with _locked(folder):
            if (folder / MANIFEST).exists():
                return False
            write_manifest(
                folder, Manifest(max_len or DEFAULT_MAX_LEN, new_generation(), longest=max_len or LONGEST_TERM)
            )
        return True


def delete_empty_index(folder: Path, with_folder: bool) -> None:
    with suppress(OSError, TaociError):
        with writing(folder) as writer:
            if writer.manifest.catalog:
                return
            writer.publish(writer.manifest._replace(packs=(), staged=(), scores=(), ranked=()))
        with _locked(folder):
            (folder / DATA).rmdir()  # fails if another writer has come in between
            (folder / MANIFEST).unlink()
        for lock in (LOCK, COMMAND_LOCK):
            (folder / lock).unlink(missing_ok=True)
        if with_folder:
            folder.rmdir()


class Writer:
    """Publishes changes to an index while its write lock is held. Get one from `writing`."""

    def __init__(self, folder: Path, syncer: ThreadPoolExecutor) -> None:
        self.folder = folder
        self.data = folder / DATA
        self.manifest = read_manifest(folder)[0]
        self._syncer = syncer
        self._syncs: dict[str, Future[None]] = {}

    def keep(self, file: FileRef) -> None:
        """Start to make a new file durable, so that `publish` has less to wait for."""
        if file.name not in self._syncs:
            self._syncs[file.name] = self._syncer.submit(sync, self.data / file.name)

    def publish(self, manifest: Manifest) -> None:
        """Make this the index, in one step, and delete the files that it no longer names."""
        before, after = set(self.manifest.files()), set(manifest.files())
        mode = self.folder.stat().st_mode
        for file in after - before:
            narrow(self.data / file.name, mode)
            self.keep(file)
        for file in after - before:
            self._syncs.pop(file.name).result()
        sync(self.data)
        try:
            write_manifest(self.folder, manifest)
        except PermissionError as error:
            if os.name == "nt" and error.filename2:  # the new one was written, and cannot take the old one's place
                raise BusyError(f"Another program keeps {error.filename2} open. Close it, and try again.") from error
            raise
        self.manifest = manifest
        narrow(self.folder / MANIFEST, mode)
        for file in before - after:
            _delete(self.data / file.name)

    def delete_unpublished(self) -> list[str]:
        """Delete what a failed or killed run wrote and never published. Returns the files that would not go."""
        # Not `self.manifest`, which is out of date if `publish` failed just after it replaced the file.
        manifest = read_manifest(self.folder)[0]
        named = {file.name for file in manifest.files()}
        for derived in self.folder.glob(f"{DERIVED}/*"):
            if not derived.name.startswith(manifest.generation):
                shutil.rmtree(derived, ignore_errors=True)
        _delete(self.folder / NEXT_MANIFEST)
        names = os.listdir(self.data) if self.data.exists() else ()
        unnamed = [name for name in names if FILE_NAME.fullmatch(name) and name not in named]
        for name in unnamed:
            close_unsealed(self.data / name)
            _delete(self.data / name)
        return [name for name in unnamed if (self.data / name).exists()]

    def confirm_erased(self) -> None:
        """Raise BusyError if the disk still holds a file that is no longer part of the index."""
        shutil.rmtree(self.folder / DERIVED, ignore_errors=True)
        if left := [*(self.data / name for name in self.delete_unpublished()), *self.folder.glob(f"{DERIVED}/*")]:
            raise BusyError(
                f"The index is compacted, but old data is still on disk: {left[0]} cannot be deleted. "
                "Close the programs that have the index open, such as `taoci review`, and compact it again."
            )


def _delete(path: Path) -> None:
    # Windows keeps a file that a reader has open. The next writer deletes it.
    with suppress(FileNotFoundError, PermissionError):
        path.unlink()


@contextmanager
def writing(folder: Path, as_reader: bool = False) -> Iterator[Writer]:
    """Hold the write lock, or raise BusyError at once. Every task that writes must end inside the block.

    `as_reader` is for a command that only saves results which are ready. It must be quick: a writer waits for it.
    """
    read_manifest(folder)  # put no lock file in a folder that is not ours
    with storage_errors(folder), _locked(folder, as_reader):
        syncer = ThreadPoolExecutor(2, "taoci-sync")
        writer = Writer(folder, syncer)
        writer.data.mkdir(folder.stat().st_mode & 0o777, exist_ok=True)
        writer.delete_unpublished()
        try:
            yield writer
        finally:
            syncer.shutdown(cancel_futures=True)
            writer.delete_unpublished()
