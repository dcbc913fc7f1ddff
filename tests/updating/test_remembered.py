"""Reading options are remembered; archives; and what a run does when some or all of its inputs cannot be read."""

import textwrap
import time
import zipfile

import pytest

import taoci
from taoci.errors import IncompleteError, UsageError

PROSE = "苔灯岛的渔夫把灯挂在船头，用潮汐币换盐。\n" * 20


def write(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    time.sleep(0.03)  # until the stamp can be trusted
    return path


def batches(index):
    return [batch.name for batch in index.info().batches]


@pytest.mark.parametrize(
    ("options", "forget", "text"),
    [
        ({"read_as": "html"}, {"read_as": "auto"}, "渔<b>夫</b>来了"),
        ({"join": "spaces"}, {"join": "auto"}, "渔 夫 来 了"),
        ({"simplify": True}, {"simplify": False}, "漁夫來了"),
    ],
)
def test_an_option_holds_for_its_folder_until_it_is_forgotten(index, folder, tmp_path, options, forget, text):
    index.add_files(write(folder / "a.txt", "甲，" + text).parent, batch="first")
    report = index.add_files(folder, batch="second", **options)
    assert (report.replaced, index.count("渔夫"), batches(index)) == (1, 1, ["first"])
    index.add_files(write(folder / "b.txt", "乙，" + text))
    assert (index.add_files(folder).unchanged, index.count("渔夫")) == (2, 2)
    moved = folder.rename(tmp_path / "moved")
    assert (index.add_files(moved).duplicates, index.count("渔夫")) == (2, 2)
    index.add_files(moved, **forget)
    assert (index.add_files(moved).unchanged, index.count("渔夫")) == (2, 0)


@pytest.mark.parametrize(
    ("options", "forget", "count"),
    [({"drop": "潮汐币"}, {"drop": "none"}, 0), ({"join": "none"}, {"join": "auto"}, 54)],
)
def test_dropping_and_keeping_lines_are_remembered(index, folder, options, forget, count):
    wrapped = textwrap.fill(PROSE.replace("\n", "") * 3, 23)
    assert wrapped.count("潮汐币") == 54
    index.add_files(write(folder / "a.txt", wrapped).parent, **options)
    assert (index.add_files(folder).unchanged, index.count("潮汐币")) == (1, count)
    index.add_files(folder, **forget)
    assert (index.count("潮汐币"), batches(index)) == (60, ["1"])


def test_a_folder_that_is_moved_and_read_in_another_way_counts_once(index, folder, tmp_path):
    index.add_files(write(folder / "a.txt", "漁夫提著苔灯").parent)
    index.add_files(folder.rename(tmp_path / "moved"), simplify=True)
    assert (index.counts(["苔灯", "渔夫"]), batches(index)) == ([1, 1], ["1"])


@pytest.mark.parametrize("overwritten", [False, True])
def test_a_file_can_change_along_with_the_way_to_read_it(index, folder, overwritten):
    old, new = ("".join(f"漁夫第{number}次提著{thing}。\n" for number in range(90)) for thing in ("苔燈", "鯨骨"))
    index.add_files(write(folder / "a.txt", old))
    write(folder / "a.txt", new if overwritten else old + "漁夫提著鯨骨。\n")
    write(folder / "b.txt", "漁夫")
    if overwritten:
        with pytest.raises(IncompleteError, match="only copy"):
            index.add_files(folder, simplify=True)
        assert index.count("苔燈") == 90
    else:
        assert index.add_files(folder, simplify=True).batches == ["2"]
        assert [row.count for row in index.timeline(["苔灯", "鲸骨", "渔夫"])] == [90, 0, 0, 1, 90, 2]


def test_batches_by_date_are_remembered_and_can_be_given_later(index, folder):
    write(folder / "20240301.txt", "苔灯")
    write(folder / "20231105.txt", "潮汐")
    index.add_files(folder)
    index.add_files(folder, batch_by="year")
    assert batches(index) == ["2023", "2024"]
    index.add_files(folder, batch_by="month")
    write(folder / "20220909.txt", "盐田")
    assert index.add_files(folder).batch == "2022-09"
    assert batches(index) == ["2022-09", "2023-11", "2024-03"]
    write(folder / "notes.txt", "渔火")
    with pytest.raises(UsageError, match='batch_by="none"'):
        index.add_files(folder, batch="notes")
    with pytest.raises(UsageError, match="one of them"):
        index.add_files(folder, batch="notes", batch_by="day")
    index.add_files(folder, batch="notes", batch_by="none")
    assert batches(index) == ["2022-09", "2023-11", "2024-03", "notes"]


def test_the_same_words_on_other_dates_are_no_copy(index, folder):
    for name, day in (("a", "2024-03-01"), ("b", "2024-03-02"), ("c", "2024-03-02")):
        write(folder / f"{name}.csv", f"day,text\n{day},今天一切正常。\n")
    index.add_files(folder, batch_field="day", batch_by="day")
    assert [row.count for row in index.timeline("正常")] == [1, 1]
    (folder / "a.csv").unlink()
    index.add_files(write(folder / "d.csv", "day,text\n2024-03-03,今天一切正常。\n"))
    assert [row.count for row in index.timeline("正常")] == [1, 1, 1]
    index.add_files(folder, batch_by="month")
    assert batches(index) == ["2024-03-01", "2024-03"]


def test_an_encoding_is_remembered_for_its_file_and_spoils_no_other(index, folder):
    write(folder / "sound.txt", PROSE)
    odd = write(folder / "odd.txt", "鲸骨钟响了，灯塔亮了。" * 40, "utf-16-le")
    with pytest.raises(IncompleteError, match=r"odd\.txt"):
        index.add_files(folder)
    index.add_files(odd, encoding="utf-16-le")
    assert index.add_files(folder).unchanged == 2
    write(odd, "鲸骨钟响了，灯塔亮了。" * 41, "utf-16-le")
    assert index.add_files(folder).grown == 1
    index.add_files(folder, encoding="utf-16-le")
    assert index.counts(["鲸骨钟", "潮汐币"]) == [41, 20]


@pytest.mark.parametrize("by_name", [False, True])
def test_one_ambiguous_file_stops_no_other(index, folder, by_name):
    both = write(folder / "a.csv", "q,a\n" + "苔灯是什么东西呢？,鲸骨是一种东西啊。\n" * 9)
    write(folder / "b.txt", PROSE)
    with pytest.raises(IncompleteError, match=r"a\.csv"):
        index.add_files(sorted(folder.iterdir()) if by_name else folder)
    assert index.count("潮汐币") == 20
    with pytest.raises(UsageError):
        index.add_files(both)
    index.add_files(both, fields="a")
    assert (index.add_files(folder).unchanged, index.count("鲸骨")) == (2, 9)


def test_a_folder_in_which_nothing_could_be_read_fails(index, folder):
    with pytest.raises(IncompleteError, match="no files"):
        index.add_files(folder)
    (folder / "a.png").write_bytes(b"\x89PNG")
    with pytest.raises(IncompleteError, match="1 binary"):
        index.add_files(folder)
    index.add_files(write(folder / "a.txt", PROSE).parent)
    for path in folder.iterdir():
        path.unlink()
    assert index.add_files(folder).failures == []  # a spool folder between deliveries


def pack(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    time.sleep(0.03)
    return path


def test_an_archive_is_kept_up_as_a_folder_is(index, folder, monkeypatch):
    path = pack(folder / "a.zip", {"p.txt": "苔灯\n", "q.txt": "潮汐\n", "r.txt": "盐田\n"})
    assert index.add_files(folder).added == 3
    with monkeypatch.context() as patch:
        patch.setattr("taoci.updating.sources.readers", None)
        assert index.add_files(folder).unchanged == 3
    report = index.add_files(pack(path, {"p.txt": "苔灯\n渔火\n", "moved.txt": "潮汐\n"}))
    assert (report.grown, report.duplicates, index.counts(["苔灯", "潮汐", "盐田"])) == (1, 1, [1, 1, 1])
    assert index.remove(path / "p.txt").sources == 1
    assert index.add_files(folder).added == 1
    index.add_files(path.rename(folder / "b.zip"))
    assert index.sources() == [str(folder / name) for name in ("a.zip/r.txt", "b.zip/moved.txt", "b.zip/p.txt")]
    assert index.remove(folder / "b.zip").sources == 2


def test_an_archive_with_a_refused_member_is_not_skipped_next_time(index, folder):
    index.add_files(pack(folder / "a.zip", {"p.txt": PROSE * 3, "q.txt": "潮汐"}))
    pack(folder / "a.zip", {"p.txt": "", "q.txt": "潮汐"})
    for _ in range(2):
        with pytest.raises(IncompleteError, match="only copy"):
            index.add_files(folder)


@pytest.mark.posix
@pytest.mark.parametrize("way", ["index", "merge"])
def test_an_index_is_never_more_readable_than_its_sources(index, folder, tmp_path, way):
    index.path.chmod(0o755)
    write(folder / "secret.txt", PROSE).chmod(0o600)
    if way == "merge":
        taoci.Index(tmp_path / "other", create=True).add_files(folder)
        index.merge(tmp_path / "other")
    else:
        index.add_files(folder)
    assert [path for path in (index.path, *index.path.rglob("*.text")) if path.stat().st_mode & 0o077] == []


def test_a_folder_that_is_moved_reads_its_new_files_as_before(index, folder, tmp_path):
    index.add_files(write(folder / "2024-01-05.txt", "漁夫").parent, batch_by="month", simplify=True)
    moved = folder.rename(tmp_path / "moved")
    index.add_files(write(moved / "2024-02-05.txt", "漁夫提著燈").parent)
    assert (index.count("渔夫"), batches(index)) == (2, ["2024-01", "2024-02"])


def test_another_folder_does_not_take_on_the_options_of_one_that_is_gone(index, folder, tmp_path):
    index.add_files(write(folder / "a.txt", "漁夫").parent, simplify=True)
    (folder / "a.txt").unlink()
    index.add_files(write(folder.rename(tmp_path / "other") / "a.txt", "另一個漁夫").parent)
    assert index.counts(["渔夫", "漁夫"]) == [1, 1]


def test_removing_a_file_that_its_folder_would_bring_back_says_so(folder, tmp_path):
    events = []
    with taoci.Index(tmp_path / "told", create=True, progress=events.append) as index:
        kept, deleted = write(folder / "a.txt", "渔夫"), write(folder / "b.txt", "苔灯")
        index.add_files(folder)
        deleted.unlink()
        index.remove([kept, deleted])
    (notice,) = (event for event in events if isinstance(event, taoci.Notice))
    assert f"adds it again: {kept}." in notice.message
