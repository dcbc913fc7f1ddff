"""Kernels in modules of their own, edited and imported afresh as an upgrade would leave them."""

import importlib
import os
import subprocess
import sys

import numba
import pytest

STEPS = """
from typing import NamedTuple
import numpy as np
from taoci.runtime.kernels import inlined, kernel

FACTOR = 2
OFFSET = 100
TABLE = np.array([1000, 0])

class Pair(NamedTuple):
    low: int
    high: int

@inlined
def scaled(x):
    return x * FACTOR

@kernel
def plus_one(x):
    return x + 1

@kernel
def unrelated(x):
    return x - 7
"""
CALLER = """
import steps
from steps import TABLE, plus_one, scaled
from taoci.runtime.kernels import kernel

@kernel
def total(pair):
    return scaled(pair.low) + plus_one(0) + steps.OFFSET + TABLE[0]
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Gives the kernel's result, and whether it had to be compiled."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "caller.py").write_text(CALLER)

    def run(steps=STEPS):
        (tmp_path / "steps.py").write_text(steps)
        importlib.invalidate_caches()
        try:
            caller = importlib.import_module("caller")
            return caller.total(caller.steps.Pair(low=10, high=30)), bool(caller.total.stats.cache_misses)
        finally:
            del sys.modules["caller"], sys.modules["steps"]

    return run


def test_only_a_change_that_reaches_a_kernel_compiles_it_again(run):
    assert run() == (1121, True)
    assert run() == (1121, False)
    assert run("# moved down\n" + STEPS.replace("x - 7", "x - 8")) == (1121, False)
    for old, new, result in [
        ("x * FACTOR", "x + FACTOR", 1113),
        ("FACTOR = 2", "FACTOR = 3", 1131),
        ("x + 1", "x + 2", 1122),
        ("OFFSET = 100", "OFFSET = 200", 1221),
        ("[1000, 0]", "[2000, 0]", 2121),
        ("low: int\n    high: int", "high: int\n    low: int", 1121),
    ]:
        assert run(STEPS.replace(old, new)) == (result, True)


@pytest.mark.parametrize("spoil", [lambda data: b"", lambda data: data[:999] + bytes([data[999] ^ 1]) + data[1000:]])
def test_a_damaged_file_is_made_again(run, tmp_path, spoil):
    run()
    for file in tmp_path.glob("cache/*/*"):
        file.write_bytes(spoil(file.read_bytes()))
    assert [run(), run()] == [(1121, True), (1121, False)]


def test_a_kernel_that_was_compiled_against_a_loaded_one_runs_in_a_new_process(run, tmp_path):
    run()
    assert run(STEPS.replace("FACTOR = 2", "FACTOR = 3")) == (1131, True)
    script = "from caller import *; print(total(steps.Pair(10, 30)), len(total.stats.cache_misses))"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    result = subprocess.run([sys.executable, "-Bc", script], cwd=tmp_path, env=environment, capture_output=True)
    assert result.stdout.split() == [b"1131", b"0"]


def test_a_kernel_runs_where_nothing_can_be_written(run, tmp_path):
    (tmp_path / "cache").write_text("a file, in the folder's place")
    assert run() == (1121, True)


def test_old_builds_do_not_pile_up(run, tmp_path):
    run()
    [old] = tmp_path.glob("cache/*/caller.total-*")
    os.utime(old, (1e9, 1e9))
    run(STEPS.replace("FACTOR = 2", "FACTOR = 3"))
    [new] = tmp_path.glob("cache/*/caller.total-*")
    assert new != old
