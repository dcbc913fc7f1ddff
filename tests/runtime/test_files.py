import errno
import os
import sys
import time

import pytest

from taoci.runtime.files import change_time, sync


def test_syncing_keeps_a_last_byte_that_windows_takes_for_the_end_of_a_text(tmp_path):
    (tmp_path / "file").write_bytes(b"data\x1a")
    sync(tmp_path / "file")
    assert (tmp_path / "file").read_bytes() == b"data\x1a"


@pytest.mark.posix
@pytest.mark.parametrize(("supported", "expected"), [(True, [51]), (False, [51, "fsync"])])
def test_a_mac_is_asked_to_empty_the_drives_cache(tmp_path, monkeypatch, supported, expected):
    calls = []

    def fcntl(_descriptor, command):
        calls.append(command)
        if not supported:
            raise OSError(errno.ENOTSUP, "Operation not supported")

    with monkeypatch.context() as mac:
        mac.setattr(sys, "platform", "darwin")
        mac.setattr("fcntl.F_FULLFSYNC", 51, raising=False)
        mac.setattr("fcntl.fcntl", fcntl)
        mac.setattr(os, "fsync", lambda _: calls.append("fsync"))
        sync(tmp_path)
    assert calls == expected


def test_an_edit_that_keeps_size_and_mtime_still_shows(tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes(b"old")
    status = path.stat()
    before = change_time(str(path), status)
    assert before == change_time(str(path), path.stat()) == pytest.approx(status.st_mtime_ns, abs=10**10)
    time.sleep(0.05)  # a tick of the file system's clock
    path.write_bytes(b"new")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert change_time(str(path), path.stat()) > before
