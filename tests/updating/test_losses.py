"""Nothing is lost or counted twice: overwritten files, rotated logs, copies, links and edits."""

import gzip
import os
import random
import shutil

import pytest

import taoci
from taoci.errors import IncompleteError


def messages(word, lines):
    return "".join(f"{word}第{number}条消息，今天很好。\n" for number in range(1, lines + 1))


def write(path, text):
    path.write_bytes(text.encode())
    return path


def batches(index):
    return dict(batch[:2] for batch in index.info().batches)


def one_line(characters, seed=0):
    return "".join(random.Random(seed).choices([*map(chr, range(0x4E00, 0x4F00))], k=characters))


@pytest.mark.parametrize(
    ("old", "new", "dropped"),
    [
        (messages("苔灯", 99), messages("潮汐", 99), None),
        (one_line(2000), "", None),
        (one_line(500), "潮汐", None),
        (one_line(499), "潮汐", 499),
        ("苔灯岛上好。\n" * 200, "苔灯岛上好。\n" * 99, None),
        ("苔灯岛上好。\n" * 200, "苔灯岛上好。\n" * 100, 500),
        (messages("苔灯", 99), messages("苔灯", 99).replace("\n", " "), 0),
    ],
    ids=range(7),
)
def test_the_guard_goes_by_the_amount_of_text(index, folder, old, new, dropped):
    index.add_files(write(folder / "a.txt", old))
    before = index.characters
    write(folder / "a.txt", new)
    if dropped is None:
        with pytest.raises(IncompleteError, match="only copy"):
            index.add_files(folder)
        assert index.characters == before
        report = index.add_files(folder, replace=True)
        assert f"replaced 1 (dropping {report.dropped:,} characters)" in str(report)
        assert report.dropped > before / 2
    else:
        assert index.add_files(folder).dropped == dropped


def test_an_edit_in_one_long_line_moves_only_what_is_near_it(index, folder):
    text = one_line(100_000)
    index.add_files(write(folder / "a.txt", text), batch="old")
    report = index.add_files(write(folder / "a.txt", text[:70_000] + "苔灯" + text[70_001:]), batch="new")
    assert 0 < report.dropped < 400
    assert batches(index) == {"old": 100_000 - report.dropped, "new": report.dropped + 1}


def test_an_edit_leaves_the_other_sentences_in_their_batches(tiny, index, folder):
    index.add_files(write(folder / "a.txt", messages("苔灯", 30)), batch="march")
    index.add_files(write(folder / "a.txt", messages("苔灯", 30) + messages("潮汐", 30)), batch="april")
    edited = messages("苔灯", 30).replace("苔灯第7条", "鲸骨第7条") + messages("潮汐", 30)
    assert index.add_files(write(folder / "a.txt", edited), batch="may").batch == "may"
    assert "".join(index.batch_text("may")) == "鲸骨第7条消息，今天很好。\n"
    assert "".join(index.batch_text("april")) == messages("潮汐", 30)
    index.remove(batch="may")
    assert index.counts(["苔灯", "潮汐", "鲸骨"]) == [29, 30, 0]


@pytest.mark.parametrize("lines", [3, 120])
@pytest.mark.parametrize("way", ["move", "compress", "copy and truncate", "index when empty", "miss a night"])
def test_a_text_that_rotates_out_stays(index, folder, way, lines):
    days = ["苔灯", "潮汐", "鲸骨", "盐田", "渔火", "灯塔"]
    log = folder / "p.log"
    for night, day in enumerate(days):
        if way == "index when empty":
            write(folder / "p.log.1", messages(day, lines))
        elif night and way == "compress":
            (folder / "p.log.1.gz").write_bytes(gzip.compress(log.read_bytes()))
        elif night:
            (shutil.copy if way == "copy and truncate" else os.replace)(log, folder / "p.log.1")
        write(log, "" if way == "index when empty" else messages(day, lines))
        if not (way == "miss a night" and night == 3):
            index.add_files(folder)
    assert index.counts(days) == [lines] * len(days)
    assert [row.batch for row in index.timeline(days[0]) if row.count] == ["1"]


@pytest.mark.parametrize("lines", [3, 120])
@pytest.mark.parametrize(
    "elder", ["p.log.{}", "p.log.2024-03-0{}", "p.log-2024030{}.gz", "p-{}.log", "p.2024030{}.log"]
)
def test_a_log_that_is_indexed_without_its_elders_keeps_every_day(index, folder, elder, lines):
    days = ["苔灯", "潮汐", "鲸骨"]
    for night, day in enumerate(days):
        if night:
            os.replace(folder / "p.log", folder / elder.format(night))
        index.add_files(write(folder / "p.log", messages(day, lines)))
    assert index.counts(days) == [lines] * 3


@pytest.mark.parametrize(
    ("name", "other"), [("ch1.txt", "ch1.1.txt"), ("notes.2024", "a.txt"), ("a.txt", "a-1.txt"), ("a.txt.1", "a.txt")]
)
def test_a_numbered_name_alone_is_no_rotation(index, folder, name, other):
    write(folder / other, messages("鲸骨", 99))
    index.add_files(write(folder / name, messages("苔灯", 99)).parent)
    write(folder / name, messages("潮汐", 99))
    with pytest.raises(IncompleteError, match="only copy"):
        index.add_files(folder)


def test_logs_that_are_much_alike_rotate_too(index, folder):
    for night in range(4):
        if night:
            os.replace(folder / "p.log", folder / "p.log.1")
        index.add_files(write(folder / "p.log", f"第{night}夜\n" + "一切正常\n" * 9).parent)
    assert index.counts(["夜", "一切正常"]) == [4, 36]
    assert list(batches(index).values()) == [39] * 4


def test_an_editors_backup_piles_up_no_versions(index, folder):
    text = messages("苔灯", 60)
    for number in range(1, 5):
        write(folder / "p.txt~", text)
        write(folder / "p.txt", text := text.replace(f"第{number}条", f"第{number}则"))
        index.add_files(folder)
    assert index.count("苔灯") == 120


@pytest.mark.parametrize(("gone", "left"), [("trial", "real"), ("real", "trial")])
@pytest.mark.parametrize("way", ["files", "texts", "merge"])
def test_a_copy_in_another_batch_outlasts_the_first(index, folder, tmp_path, way, gone, left):
    other = taoci.Index(tmp_path / "other", create=True) if way == "merge" else index
    for target, batch in ((index, "trial"), (other, "real")):
        if way == "texts":
            target.add_texts(["苔灯岛"], batch=batch)
        else:
            target.add_files(write(folder / f"{batch}.txt", "苔灯岛"), batch=batch)
    if way == "merge":
        index.merge(other.path)
    assert batches(index) == {"trial": 3}
    removed = index.remove(batch=gone)
    assert (removed.sources, removed.holders) == (1, index.sources())
    assert (index.count("苔灯"), batches(index)) == (1, {left: 3})
    assert index.remove(batch=left).holders == []
    assert (index.characters, index.sources()) == (0, [])


def test_a_moved_file_goes_with_the_batch_that_it_came_in(index, folder):
    index.add_files(write(folder / "a.txt", "苔灯岛"), batch="trial")
    index.add_files((folder / "a.txt").rename(folder / "b.txt"), batch="real")
    index.remove(batch="trial")
    assert index.characters == 0


@pytest.mark.parametrize("change", ["append", "edit", "append, and then delete"])
def test_a_deleted_copy_does_not_count_beside_its_original(index, folder, change):
    text = messages("苔灯", 20)
    shutil.copy(write(folder / "p.txt", text), folder / "p.bak")
    index.add_files(folder)
    write(folder / "p.txt", text.replace("第9条", "第九条") if change == "edit" else text + "潮汐\n")
    if change == "append, and then delete":
        index.add_files(folder)
    os.remove(folder / "p.bak")
    index.add_files(folder)
    assert (index.count("苔灯"), index.sources()) == (20, [str(folder / "p.txt")])


def test_a_deleted_copy_keeps_a_text_that_its_original_has_lost(index, folder):
    shutil.copy(write(folder / "p.txt", messages("苔灯", 99)), folder / "p.bak")
    index.add_files(folder)
    os.remove(folder / "p.bak")
    index.add_files(write(folder / "p.txt", messages("潮汐", 99)))
    assert index.counts(["苔灯", "潮汐"]) == [99, 99]


@pytest.mark.posix
@pytest.mark.parametrize("change", [str, lambda text: text + "潮汐\n", lambda text: text.replace("第9条", "第九条")])
@pytest.mark.parametrize("link", ["to the file", "to the folder", "hard", "since deleted", "another case"])
def test_one_file_by_two_paths_is_one_source(index, folder, tmp_path, monkeypatch, link, change):
    file, other = write(folder / "p.txt", messages("苔灯", 20)), tmp_path / "q.txt"
    if link == "to the folder":
        (other := tmp_path / "linked").symlink_to(folder)
    elif link == "another case":
        # As such a disk shows it: two spellings of one file, of which neither is a link.
        (other := tmp_path / "IN").symlink_to(folder)
        monkeypatch.setattr("taoci.reading.inputs._Finder._target", lambda *_: None)
    else:
        (os.link if link == "hard" else os.symlink)(file, other)
    index.add_files(other)
    if link == "since deleted":
        other.unlink()
    write(file, change(messages("苔灯", 20)))
    index.add_files(folder)
    assert (index.count("苔灯"), index.sources()) == (20, [str(file)])
    if other.exists():
        assert index.remove(other).sources == 1


@pytest.mark.posix
def test_a_copy_that_has_become_a_link_does_not_count_beside_its_original(index, folder):
    shutil.copy(write(folder / "p.txt", "苔灯\n"), folder / "q.txt")
    index.add_files(folder)
    (folder / "q.txt").unlink()
    os.link(folder / "p.txt", folder / "q.txt")
    index.add_files(write(folder / "p.txt", "苔灯\n潮汐\n").parent)
    assert index.counts(["苔灯", "潮汐"]) == [1, 1]


@pytest.mark.posix
def test_a_link_to_the_latest_file_loses_none(index, folder, tmp_path):
    for day in ("苔灯", "潮汐"):
        (tmp_path / "latest").unlink(missing_ok=True)
        (tmp_path / "latest").symlink_to(write(folder / f"{day}.txt", messages(day, 9)))
        index.add_files(tmp_path / "latest")
    assert index.counts(["苔灯", "潮汐"]) == [9, 9]
    index.add_files(folder)
    assert index.counts(["苔灯", "潮汐"]) == [9, 9]


def test_remove_names_who_still_holds_the_text_and_then_leaves_no_path(index, folder, tmp_path):
    secret = write(tmp_path / "secret.txt", "苔灯岛\n")
    for name in ("copy.txt", "grown.txt"):
        shutil.copy(secret, folder / name)
    index.add_files([secret, folder], batch="机密")
    index.add_files(write(folder / "grown.txt", "苔灯岛\n潮汐\n"))
    index.add_texts("盐田")
    assert index.remove(secret).holders == [str(folder / "copy.txt"), str(folder / "grown.txt")]
    assert str(secret) not in index.input_paths()
    assert index.remove(folder).holders == []
    assert index.input_paths() == []
    catalog = repr(index._published.snapshot().catalog)
    assert "机密" not in catalog
    assert str(tmp_path) not in catalog


def test_merge_keeps_batch_names_and_carries_decisions(index, tmp_path, notices):
    index.add_texts("盐田")
    index.decisions.accept("潮汐")
    with taoci.Index(tmp_path / "other", create=True) as other:
        for text, batch in (("苔灯", "01"), ("潮汐", "02"), ("渔火", None), ("灯塔", "2")):
            other.add_texts(text, batch=batch)
        other.decisions.accept("苔灯")
        other.decisions.reject("潮汐", "渔火")
    assert index.merge(other.path).decisions == 2
    assert list(batches(index)) == ["1", "01", "02", "4", "2"]
    assert index.decisions.all() == {"苔灯": "accepted", "潮汐": "accepted", "渔火": "rejected"}
    assert any("opposite decision on 潮汐" in notice for notice in notices)


@pytest.mark.parametrize("longer_first", [False, True])
def test_merging_a_file_before_and_after_it_grew_counts_it_once(tiny, index, folder, tmp_path, longer_first):
    for name, lines in (("short", 20), ("long", 30)):
        other = taoci.Index(tmp_path / name, create=True)
        other.add_files(write(folder / "p.txt", messages("苔灯", lines)), batch=name)
    index.merge(sorted([tmp_path / "short", tmp_path / "long"], reverse=not longer_first))
    counts = {row.batch: row.count for row in index.timeline("苔灯")}
    assert (index.count("苔灯"), counts) == (30, {"long": 30} if longer_first else {"short": 20, "long": 10})


@pytest.mark.parametrize("order", [("old", "new"), ("new", "old")])
@pytest.mark.parametrize("way", ["rotated", "rotated, and indexed afresh", "moved"])
def test_merging_a_file_that_grew_and_moved_counts_it_once(index, folder, tmp_path, way, order):
    taoci.Index(tmp_path / "old", create=True).add_files(write(folder / "p.log", messages("苔灯", 99)))
    if "afresh" not in way:
        shutil.copytree(tmp_path / "old", tmp_path / "new")
    write((folder / "p.log").rename(folder / "p.log.1"), messages("苔灯", 99) + messages("潮汐", 9))
    write(folder / ("q.log" if way == "moved" else "p.log"), messages("捕雾", 99))
    taoci.Index(tmp_path / "new", create=True).add_files(folder)
    for _ in range(2):
        index.merge([tmp_path / name for name in order])
        assert index.counts(["苔灯", "潮汐", "捕雾"]) == [99, 9, 99]
        assert index.sources() == sorted(map(str, folder.iterdir()))
