"""Writing and replacing files so that they survive a crash or a power cut, on Linux, macOS and Windows."""

import os
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from taoci.runtime.scratch import is_scratch

Result = TypeVar("Result")

_PATIENCE_SECONDS = 5
_UNIX_EPOCH = 116_444_736 * 10**9  # as Windows counts: in steps of 100 ns from 1601


def sync(path: Path) -> None:
    """Make a file's contents, or a folder's names, outlast a power cut. Nothing in scratch space needs to."""
    if is_scratch(path) or (os.name == "nt" and path.is_dir()):
        return
    # Windows syncs only a file that is open for writing. In text mode, opening it would delete a last byte of 0x1A.
    descriptor = os.open(path, os.O_RDWR | getattr(os, "O_BINARY", 0) if os.name == "nt" else os.O_RDONLY)
    try:
        if sys.platform == "darwin":  # where fsync leaves the data in the drive's own cache
            import fcntl

            with suppress(OSError):  # a network disk has only fsync
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
                return
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def patiently(action: Callable[[], Result]) -> Result:
    """Retry for some seconds on Windows, which will not replace a file that a reader or a virus scanner has open."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while os.name == "nt" and time.monotonic() < deadline:
        with suppress(PermissionError):
            return action()
        time.sleep(0.005)
    return action()


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A new file to write. It takes the target's place in one step, unless the block fails or deletes it."""
    partial = target.with_name(f".taoci-{os.urandom(6).hex()}.partial")
    partial.touch(exist_ok=False)
    try:
        yield partial
        if partial.exists():
            sync(partial)
            patiently(lambda: partial.replace(target))
    finally:
        with suppress(OSError):
            partial.unlink()


def change_time(path: str, status: os.stat_result) -> int:
    """When a file last changed in any way, in nanoseconds. Unlike its mtime, no program sets this back."""
    if sys.platform == "win32" and stat.S_ISREG(status.st_mode):  # there, st_ctime is the time of its creation
        import ctypes
        import msvcrt

        info = (ctypes.c_int64 * 5)()  # FILE_BASIC_INFO: when it was created, read, written and changed; attributes
        with suppress(OSError), open(path, "rb", buffering=0) as file:
            handle = ctypes.c_void_p(msvcrt.get_osfhandle(file.fileno()))
            if ctypes.windll.kernel32.GetFileInformationByHandleEx(handle, 0, info, ctypes.sizeof(info)) and info[3]:
                return int(info[3] - _UNIX_EPOCH) * 100
    return status.st_ctime_ns
