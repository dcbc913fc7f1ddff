"""Terminals, pipes, locales, signals and start-up."""

import contextlib
import json
import os
import re
import select
import signal
import subprocess
import sys
import time
from functools import partial

import pytest
from rich.cells import cell_len

import taoci
from taoci_cli.progress import describe


def read_terminal(main, until=None):
    shown, deadline = b"", time.monotonic() + 60
    with contextlib.suppress(OSError):  # Linux reports the terminal's end as an error.
        while not (until and until in shown) and select.select([main], [], [], 60)[0]:
            if time.monotonic() > deadline or not (data := os.read(main, 4096)):
                break
            shown += data
    return re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", shown.decode(errors="replace"))


@pytest.mark.posix
def test_a_terminal_gets_an_aligned_screenful(run):
    main, terminal = os.openpty()
    process = run.start("words", "island.idx", "--all", stdout=terminal, env={"LINES": "30"})
    os.close(terminal)
    lines = read_terminal(main).splitlines()
    os.close(main)
    assert b"The first 25 of" in process.communicate()[1]
    assert len(lines) == 26
    assert len({len(line) for line in lines}) > 1
    # The last column holds text, so it is its left edge that lines up.
    assert len({cell_len(line.rstrip().rpartition(" ")[0]) for line in lines}) == 1


@pytest.mark.posix
def test_progress_shows_on_a_terminal_and_ctrl_c_leaves_no_scratch(run):
    main, terminal = os.openpty()
    process = run.start("discover", "-", "--temp-dir", "scratch", stderr=terminal, env={"TERM": "xterm"})
    os.close(terminal)
    assert "Reading" in read_terminal(main, until=b"Reading")
    process.send_signal(signal.SIGINT)
    assert "Interrupted" in read_terminal(main)
    assert process.wait(10) == 130
    process.communicate()
    os.close(main)
    assert not [path for path in (run.folder / "scratch").iterdir() if path.is_dir()]


@pytest.mark.posix
@pytest.mark.parametrize("name", ["SIGHUP", "SIGKILL"])
def test_no_scratch_outlives_a_hangup_or_else_the_next_compact(run, name):
    main, terminal = os.openpty()
    cache = {"XDG_CACHE_HOME": str(run.folder / "cache"), "HOME": str(run.folder / "cache")}
    process = run.start("discover", "-", stderr=terminal, env=cache | {"TERM": "xterm"})
    os.close(terminal)
    assert "Reading" in read_terminal(main, until=b"Reading")
    os.close(main)
    process.send_signal(signal.Signals[name])
    process.wait(10)
    process.communicate()
    if name == "SIGKILL":
        assert list(run.folder.glob("cache/**/taoci-scratch-*"))
        run("compact", "island.idx", env=cache)
    assert not list(run.folder.glob("cache/**/taoci-scratch-*"))


def test_disabling_numba_is_ignored_by_the_command_and_refused_by_the_library(run):
    disabled = {"NUMBA_DISABLE_JIT": "1"}
    assert "苔灯" in run("discover", "island.txt", env=disabled)[0]
    script = [sys.executable, "-c", "import taoci; taoci.discover(texts='葡萄')"]
    failed = subprocess.run(script, env=os.environ | disabled, capture_output=True)
    assert b"TaociError: taoci cannot count or rank text while NUMBA_DISABLE_JIT is set" in failed.stderr


def test_progress_gives_the_rate_and_the_time_left():
    assert describe(taoci.Progress("", 50_000_000, 950_000_000, "bytes"), 50_000_000, 5) == "  5%  10.0 MB/s  1:30 left"
    assert describe(taoci.Progress("", 1500, None, "words"), 1500, 10) == "1.5k words  150 words/s"


def test_a_closed_pipe_is_quiet(run):
    reader, writer = os.pipe()
    os.close(reader)
    process = run.start("words", "island.idx", stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == (b"", 0)


@pytest.mark.posix
def test_closed_streams_are_no_failure(run):
    for descriptor in (0, 1, 2):
        process = run.start("query", "island.idx", "苔灯", "-", preexec_fn=partial(os.close, descriptor))
        assert (process.communicate()[1], process.returncode) == (b"", 0)


def test_the_locale_changes_nothing(run):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "cp1252"}
    for command in (("words", "island.idx"), ("query", "island.idx", "苔灯")):
        assert run(*command, env=ascii_only) == run(*command)


@pytest.mark.posix
def test_text_and_names_cannot_steer_the_terminal(run):
    name = os.fsdecode(b"\x1b[2J\xff.txt")
    (run.folder / name).write_text("他说\x1b]0;标题\x07\x9b2J葡萄[red]\u202e很甜", "utf-8")
    indexed = run("index", "odd.idx", name, "--batch", "[bold]")
    as_json, _ = run("query", "odd.idx", "葡萄", "--format", "jsonl", "--examples", 1)
    assert json.loads(as_json)["examples"][0]["before"].endswith("\x9b2J")
    shown = "".join(
        [
            *indexed,
            as_json,
            *run("query", "odd.idx", "葡萄"),
            *run("info", "odd.idx", "--sources"),
            *run("info", "odd.idx", "--sources", "--format", "jsonl"),
            *run("info", "\x1b[2J", status=1),
        ]
    )
    assert not re.search("[\x1b\x07\x9b\u202e]", shown)
    assert all(part in shown for part in ("[red]", "[bold]", r"\x1b[2J"))


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", "numpy|rich|flask"),
        ("query island.idx 苔灯 --format jsonl", "numba|rich|flask|chardet|opencc|filelock"),
        ("query island.idx 苔灯", "numba|flask|chardet"),
        ("info island.idx", "numba|flask|chardet"),
        ("words island.idx --min-pmi 3", "numba|rich|flask|chardet"),
    ],
)
def test_quick_commands_import_nothing_heavy(run, command, unwanted):
    _, imports = run(*command.split(), python=["-X", "importtime"])
    assert re.search(r"\| +click\r?$", imports, re.MULTILINE)
    assert not re.findall(rf"\| +({unwanted})\r?$", imports, re.MULTILINE)
