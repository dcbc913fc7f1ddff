"""The cache folder, and temporary folders in it. Each is locked while in use, so an unlocked one can be deleted."""

import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from taoci.errors import StorageError

_NAME = re.compile("taoci-scratch-[0-9a-f]{16}")
_leftovers: set[Path] = set()  # the locks of our own folders that could not be deleted yet


def cache_folder() -> Path:
    """taoci's folder in the user's cache or, without a writable home, among the system's temporary files.

    If neither can be had, the folder is one that cannot be written to.
    """
    import platformdirs

    usual = Path(os.devnull)
    with suppress(OSError, RuntimeError):
        if (found := platformdirs.user_cache_path("taoci", appauthor=False)).is_absolute():  # else there is no home
            usual = found
            usual.mkdir(0o700, parents=True, exist_ok=True)
            if os.access(usual, os.W_OK):
                return usual
    with suppress(OSError):
        from tempfile import gettempdir

        user = 0 if sys.platform == "win32" else os.geteuid()  # on Windows, each user has a temporary folder
        spare = Path(gettempdir(), f"taoci-cache-{user}")
        spare.mkdir(0o700, exist_ok=True)
        status = spare.lstat()
        # The cache holds code, so a folder that another user can reach will not do.
        if sys.platform == "win32" or (status.st_uid == user and not status.st_mode & 0o077):
            return spare
    return usual


def _usual_parent() -> Path:
    return cache_folder() / "scratch"


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A new folder that only this user can read, in `parent` or else in the cache."""
    from filelock import FileLock

    parent = parent or _usual_parent()
    with ExitStack() as exits:
        try:
            parent.mkdir(parents=True, exist_ok=True)
            clear_abandoned(parent)
            lock = parent / f"taoci-scratch-{secrets.token_hex(8)}.lock"
            exits.callback(_forget, lock)
            exits.enter_context(FileLock(lock, thread_local=False))
            lock.with_suffix("").mkdir(mode=0o700)
        except OSError as error:
            raise StorageError(
                f"Cannot make scratch space in {parent}: {error.strerror}. Name another folder with `temp_dir`."
            ) from error
        exits.callback(shutil.rmtree, lock.with_suffix(""), ignore_errors=True)
        yield lock.with_suffix("")


def is_scratch(path: Path) -> bool:
    return any(map(_NAME.fullmatch, path.parts))


def _forget(lock: Path) -> None:
    with suppress(OSError):
        if lock.with_suffix("").exists():
            _leftovers.add(lock)
            lock.touch()  # Windows cannot delete open files. The lock file lets a later run find them.
        else:
            _leftovers.discard(lock)
            lock.unlink()


def clear_leftovers() -> None:
    """Try again to delete the scratch folders that would not go, now that a file has been closed."""
    for lock in list(_leftovers):
        shutil.rmtree(lock.with_suffix(""), ignore_errors=True)
        _forget(lock)


def clear_abandoned(parent: Path | None = None) -> None:
    """Delete the scratch folders that killed runs left in `parent`, or else in the cache."""
    from filelock import FileLock

    for lock in (parent or _usual_parent()).glob("taoci-scratch-*.lock"):
        # A lock without its folder may be one that its owner is just about to take.
        if _NAME.fullmatch(lock.stem) and lock.with_suffix("").is_dir():
            with suppress(OSError):  # in use (a Timeout is an OSError), or another user's
                with FileLock(lock, blocking=False):
                    shutil.rmtree(lock.with_suffix(""), ignore_errors=True)
                _forget(lock)
