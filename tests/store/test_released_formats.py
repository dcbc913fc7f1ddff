"""An index that a release wrote opens whole, and can be added to.

released/format-1 was written by commit 50d12e2, and released/format-2 by commit 1ce8e04. Each holds the sample's lines:
a.txt in two batches, b.jsonl with --field body, a file that was then removed, and `add_texts`. Each was then scored,
and given review decisions and tuned thresholds. In format-2, the decision on 渔夫 was made and then cleared.
"""

import shutil
from pathlib import Path

import pytest

import taoci
from reference import Reference

LINES = (Path(__file__).parents[2] / "samples/island.txt").read_text("utf-8").splitlines(keepends=True)


@pytest.fixture(params=sorted((Path(__file__).parent / "released").iterdir()), ids=lambda path: path.name)
def index(request, tmp_path):
    with taoci.Index(shutil.copytree(request.param, tmp_path / "index")) as index:
        yield index


def assert_holds(index, lines):
    reference = Reference(lines)
    strings = sorted(reference.counts)
    assert index.check() == []
    assert index.characters == reference.characters
    assert index.counts([*strings, "鲸骨钟"]) == [*map(reference.counts.get, strings), 0]
    assert index.decisions.all() == {"苔灯": "accepted", "潮汐币": "accepted", "岛上": "rejected"}
    listed = {word.word: word for word in index.words()}
    assert {"苔灯", "潮汐币", "岑望舒"} <= listed.keys()
    assert "岛上" not in listed
    assert listed["苔灯"].left_entropy == pytest.approx(reference.entropy("苔灯", 0))
    tuned = {"min_count": 2, "min_pmi": 3.5, "min_entropy": 0.5}
    assert list(index.words(preset="tuned")) == list(index.words(**tuned)) != []


def test_it_opens_whole(index):
    assert [batch[:2] for batch in index.info().batches] == [("2026-01", 834), ("2026-02", 1127), ("4", 459)]
    assert [name.rpartition("/")[2] for name in index.sources()[:2]] == ["a.txt", "b.jsonl"]
    assert "".join(index.batch_text("2026-01")) == "".join(LINES[:15])
    assert len(index.query("苔灯", examples=3).examples) == 3
    assert_holds(index, LINES)


def test_it_can_be_added_to_removed_from_and_compacted(index):
    more = ["渔夫把苔灯挂在船头，用潮汐币换盐。\n"]
    index.add_texts(more, batch="2026-03")
    assert_holds(index, LINES + more)
    index.remove(batch="4")
    index.compact()
    assert [batch.name for batch in index.info().batches] == ["2026-01", "2026-02", "2026-03"]
    assert_holds(index, LINES[:35] + more)


def test_it_can_be_merged_into_a_new_index(index, tmp_path):
    with taoci.Index(tmp_path / "new", create=True) as new:
        new.merge([index.path])
        assert new.characters == index.characters
        assert new.count("苔灯") == "".join(LINES).count("苔灯")
