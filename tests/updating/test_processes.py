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
