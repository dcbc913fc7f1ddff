"""Reading a folder in several processes."""

import random

import pytest

import taoci
from reference import Reference, assert_figures, random_text
from taoci.updating import processes, sources


@pytest.mark.parametrize("child", ["works", "crashes"])
def test_a_child_process_reads_the_later_files_or_else_this_one_does(tmp_path, folder, tiny, monkeypatch, child):
    rng = random.Random(0)
    texts = [random_text(rng, 150) for _ in range(6)]
    for number, text in enumerate([*texts, texts[0]]):
        (folder / f"{number}.txt").write_bytes(text.encode())
    (folder / "7.json").write_bytes(b'{"text": ')
    read_here, events, readers = [], [], sources.readers
    monkeypatch.setattr(sources, "readers", lambda file, *rest: read_here.append(file) or readers(file, *rest))
    monkeypatch.setattr(processes, "_LEAST_SHARE_BYTES", 1)
    monkeypatch.setattr(processes, "_HEAD_START_BYTES", 0)
    if child == "crashes":
        monkeypatch.setenv("PYTHONHASHSEED", "no number")

    with taoci.Index(tmp_path / "index", create=True, jobs=2, progress=events.append) as index:
        with pytest.raises(taoci.IncompleteError, match=r"7\.json is not valid JSON") as raised:
            index.add_files([folder])
        assert (raised.value.report.added, raised.value.report.duplicates) == (6, 1)
        reference = Reference(texts)
        assert_figures(index, reference, rng.sample(sorted(reference.counts), 50))
        assert index.check() == []
    assert len(read_here) in ((4, 5) if child == "works" else (8,))
    last = [event for event in events if getattr(event, "stage", "") == "reading"][-1]
    assert last.done == last.total


@pytest.fixture
def add_in_two_shares(tmp_path, folder, monkeypatch):
    monkeypatch.setattr(processes, "_LEAST_SHARE_BYTES", 1)
    monkeypatch.setattr(processes, "_HEAD_START_BYTES", 0)
    for number in range(4):
        (folder / f"{number}.txt").write_text(f"第{number}串葡萄", "utf-8")

    def add():
        with taoci.Index(tmp_path / "index", create=True, jobs=2) as index:
            index.add_files([folder])
            assert index.count("葡萄") == 4

    return add


def test_a_python_that_prints_on_starting_does_no_harm(tmp_path, monkeypatch, add_in_two_shares):
    (tmp_path / "sitecustomize.py").write_text("print('Loading settings', flush=True)")
    monkeypatch.syspath_prepend(tmp_path)
    add_in_two_shares()


def test_a_child_imports_nothing_from_the_current_folder(tmp_path, monkeypatch, add_in_two_shares):
    (tmp_path / "random.py").write_text("open('imported', 'w').close()")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend("")
    add_in_two_shares()
    assert not (tmp_path / "imported").exists()


def test_a_frozen_program_is_not_started_again(monkeypatch, add_in_two_shares):
    monkeypatch.setattr("sys.frozen", True, raising=False)
    monkeypatch.setattr(processes, "_start_child", None)
    add_in_two_shares()
