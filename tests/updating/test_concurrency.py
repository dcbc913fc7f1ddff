"""Readers beside a writer, in threads and in other processes."""

import contextlib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
import pytest

import taoci
from taoci.errors import BusyError
from taoci.store.derived import kept_arrays
from taoci.store.writer import writing

WRITER = """
import contextlib, os, sys, taoci
index = taoci.Index(sys.argv[1])
for number in range(12):
    index.add_texts([f"葡萄{number}，苹果"])
    if number % 3 == 0:
        # On Windows it compacts, and then says that the readers keep old files on disk.
        with contextlib.suppress(*[taoci.errors.BusyError] * (os.name == "nt")):
            index.compact()
        index.score()
"""


def test_readers_see_one_state_while_another_process_writes(tmp_path):
    index = taoci.Index(tmp_path / "index", create=True)
    index.add_texts(["葡萄，苹果"])

    def read(reader):
        seen = 0
        while writer.poll() is None:
            grapes, apples = reader.counts(["葡萄", "苹果"])
            figures = reader.figures("葡萄")
            assert seen <= grapes == apples <= figures.count == figures.left_edges
            assert reader.examples("苹果", seconds=60).sentences
            seen = grapes

    with (
        subprocess.Popen([sys.executable, "-c", WRITER, index.path]) as writer,
        ThreadPoolExecutor(3) as pool,
    ):
        list(pool.map(read, [index, index, taoci.Index(index.path)]))
    assert (writer.returncode, index.count("葡萄")) == (0, 13)


def test_a_second_writer_is_told_and_words_are_scored_in_scratch(tmp_path):
    notices = []
    index = taoci.Index(tmp_path / "index", create=True, temp_dir=tmp_path / "scratch", progress=notices.append)
    index.add_texts(["吃葡萄不吐葡萄皮不吃葡萄倒吐葡萄皮"])
    with writing(index.path):
        with pytest.raises(BusyError):
            index.add_texts(["苹果"])
        other = subprocess.run([sys.executable, "-c", WRITER, index.path], capture_output=True, text=True)
        assert "is busy" in other.stderr
        assert "葡萄" in [word.word for word in index.words(all=True)]
    assert any("busy" in getattr(notice, "message", "") for notice in notices)
    assert not index.info().scores_current
    index.close()
    assert not list((tmp_path / "scratch").iterdir())


@pytest.mark.parametrize("change", ["add", "erase"])
def test_a_writer_works_while_a_reader_scores(tmp_path, story, change):
    def write_meanwhile(event):
        if isinstance(event, taoci.Progress) and event.stage == "ranking" and not event.done:
            if change == "add":
                writer.add_texts(["苹果"])
            else:
                writer.remove(batch="story")
                writer.compact()

    writer = taoci.Index(tmp_path / "index", create=True)
    writer.add_texts(story, batch="story")
    with contextlib.suppress(*[BusyError] * (os.name == "nt")):  # Windows erases no file that a reader has open
        assert "苔灯" in taoci.Index(writer.path, progress=write_meanwhile).words()
    # Scores are kept for the next run to build on, but not if their text has been erased.
    assert bool(list(writer.path.glob("data/*.scores"))) == (change == "add")
    assert (writer.info().scores_current, writer.check()) == (False, [])


def test_a_writer_waits_for_a_reader_that_is_saving(tmp_path):
    index = taoci.Index(tmp_path / "index", create=True)
    with ThreadPoolExecutor(1) as pool:
        with writing(index.path, as_reader=True):
            added = pool.submit(index.add_texts, ["苹果"])
            assert not wait([added], timeout=0.2).done
        added.result()
    assert index.count("苹果") == 1


def test_derived_arrays_last_until_the_text_changes_and_never_fail_a_writer(tmp_path):
    def kept(key="a", build=None):
        arrays = kept_arrays(index._published.snapshot(), "uses", key, build and (lambda: {"n": np.array(build)}))
        return arrays and arrays["n"].tolist()

    index = taoci.Index(tmp_path / "index", create=True)
    index.add_texts(["葡萄"])
    with writing(index.path):
        assert (kept(build=[1]), kept()) == ([1], None)
    assert (kept(build=[2]), kept(build=[3]), kept("b")) == ([2], [2], None)
    (file,) = index.path.glob("derived/*/*")
    file.write_bytes(file.read_bytes()[:-1] + b"!")
    assert (kept(), kept(build=[4]), kept()) == (None, [4], [4])
    for change in (index.compact, lambda: index.add_texts(["苹果"])):
        kept(build=[5])
        change()
        assert not list(index.path.glob("derived/*"))


def test_scratch_that_a_killed_run_left_is_cleared_but_not_one_in_use(tmp_path):
    script = "import os, sys, taoci.runtime.work as w; w = w.Work(temp_dir=sys.argv[1]); w.scratch(); os._exit(1)"
    (tmp_path / "mine").mkdir()
    index = taoci.Index(tmp_path / "index", create=True, temp_dir=tmp_path)
    with index.work() as first:
        in_use = first.scratch()
        subprocess.run([sys.executable, "-c", script, tmp_path])
        assert len(list(tmp_path.glob("*.lock"))) == 2
        with index.work() as second:
            second.scratch()
        assert in_use.is_dir()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["index", "mine"]
