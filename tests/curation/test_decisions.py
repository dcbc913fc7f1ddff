import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest

from taoci.curation.decisions import Decisions
from taoci.curation.tune import load_tuned
from taoci.errors import DamagedIndexError, InputError, TaociError, UsageError


def words(number, start=0):
    return [chr(0x4E00 + n // 1000) + chr(0x4E00 + n % 1000) for n in range(start, start + number)]


def python(code, *arguments):
    prelude = "import sys; from taoci.curation.decisions import Decisions; decisions = Decisions(sys.argv[1])"
    command = [sys.executable, "-c", f"{prelude}\n{code}", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")


def test_reading_creates_nothing(tmp_path):
    decisions = Decisions(tmp_path)
    assert (decisions.accepted(), decisions.rejected(), decisions.version) == (set(), set(), 0)
    assert not list(tmp_path.iterdir())


def test_words_are_folded_and_a_change_can_be_undone(tmp_path):
    decisions = Decisions(tmp_path)
    decisions.accept("５Ｇ基站", "𠮷野家")
    change = decisions.decide("5G基站", "rejected")
    assert Decisions(tmp_path).all() == {"5G基站": "rejected", "𠮷野家": "accepted"}
    assert change.version == decisions.version
    decisions.decide(change.word, change.previous)
    decisions.clear("𠮷野家")
    assert (decisions.get("５Ｇ基站"), decisions.get("𠮷野家")) == ("accepted", None)


@pytest.mark.parametrize("bad", ["", " ", "甲\t乙", "甲\n乙", "长" * 65, "\ud800"])
def test_what_cannot_be_a_word_is_refused_with_its_companions(tmp_path, bad):
    with pytest.raises(UsageError, match="cannot be a word"):
        Decisions(tmp_path).accept("苔灯", bad)
    assert not Decisions(tmp_path).all()


def test_the_store_grows_as_needed(tmp_path):
    Decisions(tmp_path).reject(*words(30_000))
    assert Decisions(tmp_path).rejected() == set(words(30_000))


def test_threads_and_processes_lose_nothing(tmp_path):
    code = """
start = int(sys.argv[2])
for n in range(start, start + 3000, 50):
    decisions.accept(*(chr(0x4E00 + m // 1000) + chr(0x4E00 + m % 1000) for m in range(n, n + 50)))
    decisions.version
"""
    writers = [python(code, tmp_path, start) for start in (1000, 4000)]

    def decide(word):
        Decisions(tmp_path).reject(word)
        return word in Decisions(tmp_path).rejected()

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(decide, words(80)))
    while any(writer.poll() is None for writer in writers):
        assert len(Decisions(tmp_path).accepted()) % 50 == 0
    assert [writer.returncode for writer in writers] == [0, 0]
    assert Decisions(tmp_path).accepted() == set(words(6000, 1000))
    assert Decisions(tmp_path).rejected() == set(words(80))


@pytest.mark.posix
def test_a_killed_writer_keeps_what_it_reported_and_blocks_nobody(tmp_path):
    code = "for n in range(10**6):\n decisions.accept(f'w{n}'); print(f'w{n}', flush=True)"
    with python(code, tmp_path) as writer:
        reported = {writer.stdout.readline().strip() for _ in range(20)}
        writer.send_signal(signal.SIGKILL)
    Decisions(tmp_path).accept("苔灯")
    assert Decisions(tmp_path).accepted() >= reported | {"苔灯"}


@pytest.mark.posix
def test_a_read_only_index_can_be_read_and_says_why_it_cannot_be_changed():
    code = """
import os, taoci.errors
decisions.accept("苔灯")
for path in ("review/data.mdb", "review/lock.mdb", "review", "."):
    os.chmod(os.path.join(sys.argv[1], path), 0o555)
if os.geteuid() == 0:  # Root ignores permissions.
    os.setuid(65534)
print(len(decisions.accepted()))
try:
    decisions.accept("眠舱")
except taoci.errors.ReadOnlyError:
    print("refused")
"""
    with tempfile.TemporaryDirectory() as folder:  # Unlike tmp_path, another user can reach it.
        assert python(code, folder).communicate()[0].split() == ["1", "refused"]


@pytest.mark.parametrize("damage", ["emptied", "truncated", "flipped", "deleted"])
def test_damage_is_reported(tmp_path, damage):
    Decisions(tmp_path).accept("苔灯", *words(3000))
    data = tmp_path / "review" / "data.mdb"
    if damage == "flipped":
        data.write_bytes(data.read_bytes().replace("苔灯".encode(), "苔灮".encode()))
    elif damage == "deleted":
        data.unlink()
    else:
        os.truncate(data, 0 if damage == "emptied" else 20_000)
    with pytest.raises(DamagedIndexError, match="--import"):
        Decisions(tmp_path).all()


def test_decisions_move_with_their_folder(tmp_path):
    (tmp_path / "a").mkdir()
    Decisions(tmp_path / "a").accept("苔灯")
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    Decisions(tmp_path / "b").accept("眠舱")
    assert Decisions(tmp_path / "a").accepted() == {"苔灯"}
    assert Decisions(tmp_path / "b").accepted() == {"苔灯", "眠舱"}


def test_an_import_overrules_a_decision_only_when_told_to(tmp_path):
    (first, second), file = two_indexes(tmp_path), tmp_path / "decisions.tsv"
    first.accept("苔灯", "眠舱")
    first.reject("的雾")
    second.accept("苔灯")
    second.reject("眠舱")
    assert first.export_file(file) == 3
    assert second.import_file(file)[:3] == (1, 1, ["眠舱"])
    assert second.rejected() == {"眠舱", "的雾"}
    assert second.import_file(file, replace=True)[:3] == (1, 2, [])
    assert second.all() == first.all()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_a_spreadsheet_imports(tmp_path, encoding):
    file = tmp_path / "decisions.csv"
    file.write_bytes('word,decision,note\r\n"苔灯",accepted,好\r\n,,\r\n的雾,rejected,\r\n'.encode(encoding))
    Decisions(tmp_path).import_file(file)
    assert Decisions(tmp_path).all() == {"苔灯": "accepted", "的雾": "rejected"}


@pytest.mark.parametrize("line", ["眠舱", "眠舱\tmaybe", "眠\x01舱\taccepted", "苔灯\trejected"])
def test_a_wrong_line_is_named_and_nothing_is_imported(tmp_path, line):
    file = tmp_path / "decisions.tsv"
    file.write_text(f"苔灯\taccepted\n{line}\n", "utf-8")
    with pytest.raises(InputError, match="line 2"):
        Decisions(tmp_path).import_file(file)
    assert not Decisions(tmp_path).all()


@pytest.mark.parametrize(
    "content",
    [
        "我的审核\n\nWord;Decision\n苔灯;Accepted\n的雾;REJECTED\n",
        "note,decision,word\n好,accepted,苔灯\n,rejected,的雾\n",
        '苔灯, "accepted"\n\n的雾, rejected \n',
    ],
)
def test_case_separators_and_the_order_of_columns_do_not_matter(tmp_path, content):
    (tmp_path / "file").write_text(content, "utf-8")
    Decisions(tmp_path).import_file(tmp_path / "file")
    assert Decisions(tmp_path).all() == {"苔灯": "accepted", "的雾": "rejected"}


def test_any_literal_is_decided_exported_and_imported_whole(tmp_path):
    literals = ["岑·望舒", "C 语言", "苔灯+", "*ST雾屿", "+1", "=1+1", "'=甲", "'乙", '"丙",丁;', "#话题#", "𠮷" * 64]
    first, second = two_indexes(tmp_path)
    first.accept(*literals)
    first.export_file(tmp_path / "file")
    assert not re.search("(?m)^[=+]", (tmp_path / "file").read_text("utf-8"))
    second.import_file(tmp_path / "file")
    assert second.accepted() == set(literals)


def test_no_word_reaches_the_tuned_thresholds(tmp_path):
    Decisions(tmp_path).accept(" tuned")
    assert Decisions(tmp_path).accepted() == {"tuned"}
    assert load_tuned(tmp_path) is None


def test_undo_leaves_what_was_decided_since(tmp_path):
    mine, theirs = Decisions(tmp_path), Decisions(tmp_path)
    first = mine.decide_all(["苔灯", "眠舱", "的雾", "潮汐"], "accepted")
    second = mine.decide_all(["苔灯", "苔灯"], "rejected")
    theirs.reject("的雾")
    theirs.accept("眠舱")
    assert mine.undo(second) == ["苔灯"]
    assert mine.get("苔灯") == "accepted"
    assert mine.undo(first) == ["苔灯", "潮汐"]
    assert mine.undo(first) == []
    assert mine.all() == {"眠舱": "accepted", "的雾": "rejected"}


def two_indexes(tmp_path, notice=None):
    for name in "ab":
        (tmp_path / name).mkdir()
    return Decisions(tmp_path / "a", notice), Decisions(tmp_path / "b", notice)


def test_an_empty_export_replaces_nothing(tmp_path):
    file = tmp_path / "file.txt"
    file.write_text("word\tdecision\n苔灯\taccepted\n", "utf-8")
    with pytest.raises(TaociError, match="kept"):
        Decisions(tmp_path).export_file(file)
    assert "苔灯" in file.read_text("utf-8")
    assert list(tmp_path.iterdir()) == [file]


def test_a_nightly_export_replaces_its_own_backup(tmp_path):
    decisions, _ = two_indexes(tmp_path)
    decisions.accept("苔灯", "眠舱")
    for verdict in ("rejected", None, "accepted"):
        decisions.export_file(tmp_path / "backup")
        decisions.decide("苔灯", verdict)
    assert sorted(os.listdir(tmp_path)) == ["a", "b", "backup"]


@pytest.mark.parametrize("other", ["another index", "the index made anew"])
def test_a_backup_of_other_decisions_is_kept_with_its_mode(tmp_path, other):
    notices, backup = [], tmp_path / "backup"
    first, second = two_indexes(tmp_path, notices.append)
    first.accept("苔灯")
    first.export_file(backup)
    backup.chmod(0o600)
    before = backup.read_bytes(), backup.stat().st_mode
    if other == "another index":
        second.reject("苔灯")
    else:
        shutil.rmtree(tmp_path / "a" / "review")
        (second := first).accept("眠舱")
    second.export_file(backup)
    assert ((tmp_path / "backup.bak").read_bytes(), (tmp_path / "backup.bak").stat().st_mode) == before
    assert (backup.read_bytes(), backup.stat().st_mode) == (second.export_bytes(), before[1])
    assert len(notices) == 1 and "backup.bak" in notices[0]


@pytest.mark.parametrize(
    ("word", "encoding"),
    [("联合国宪章", "gbk"), ("芯片", "gbk"), ("凭什么", "gbk"), ("时值", "gbk"), ("遙控", "big5"), ("苔灯", "gbk")],
)
def test_the_index_s_text_settles_the_encoding_of_a_short_file(tmp_path, word, encoding):
    (tmp_path / "file").write_bytes(f"word\tdecision\n{word}\taccepted\n".encode(encoding))
    decisions = Decisions(tmp_path, counts=lambda asked: [word.count(each) for each in asked])
    decisions.import_file(tmp_path / "file")
    assert decisions.accepted() == {word}


def test_words_that_the_text_lacks_are_named_or_refused_if_they_may_be_misread(tmp_path):
    notices, content = [], "岑屿\taccepted\n"
    decisions = Decisions(tmp_path, notices.append, lambda asked: [0] * len(asked))
    (tmp_path / "file").write_bytes(content.encode("gbk"))
    with pytest.raises(InputError, match="UTF-8"):
        decisions.import_file(tmp_path / "file")
    assert not decisions.all()
    (tmp_path / "file").write_bytes(content.encode())
    assert decisions.import_file(tmp_path / "file").absent == ["岑屿"]
    assert notices == ["The index's text lacks 1 of the 1 imported words: 岑屿"]


def test_a_workbook_imports_without_taking_the_model_s_kinds_for_corrections(tmp_path):
    book = openpyxl.Workbook()
    for row in [["word", "kind", "decision"], ["苔灯", "noun", "accepted"], ["雾屿", "place", None]]:
        book.active.append(row)
    book.save(tmp_path / "list.xlsx")
    Decisions(tmp_path).import_file(tmp_path / "list.xlsx")
    assert (Decisions(tmp_path).all(), Decisions(tmp_path).kinds()) == ({"苔灯": "accepted"}, {})


def test_a_gbk_file_of_the_index_s_own_words_imports(tmp_path):
    own = ["苔灯", "捕雾帆", "青岚合作社", "潮汐币"]
    (tmp_path / "file").write_bytes("".join(f"{word},accepted\n" for word in own).encode("gbk"))
    decisions = Decisions(tmp_path, counts=lambda asked: [int(word in own) for word in asked])
    decisions.import_file(tmp_path / "file")
    assert decisions.accepted() == set(own)


def test_an_import_is_undone_as_one_step(tmp_path):
    first, second = two_indexes(tmp_path)
    first.accept("苔灯", "眠舱", "潮汐")
    first.correct_kind(["眠舱", "雾屿"], "place")
    first.export_file(tmp_path / "file")
    second.accept("苔灯")
    second.reject("眠舱")
    second.correct_kind("雾屿", "person")
    before = second.export_bytes()
    kept = second.import_file(tmp_path / "file")
    assert (kept.changed, kept.unchanged, kept.conflicts) == (2, 1, ["眠舱", "雾屿"])
    replaced = second.import_file(tmp_path / "file", replace=True)
    assert (second.all(), second.kinds()) == (first.all(), {"眠舱": "place", "雾屿": "place"})
    assert (replaced.step.previous, replaced.step.previous_kinds) == ({"眠舱": "rejected"}, {"雾屿": "person"})
    assert second.undo(replaced.step) == ["眠舱", "雾屿"]
    assert second.undo(kept.step) == ["潮汐", "眠舱"]
    assert second.export_bytes() == before


def test_a_corrected_kind_is_no_decision_and_can_be_cleared(tmp_path):
    decisions = Decisions(tmp_path)
    decisions.correct_kind(["５Ｇ基站", "苔灯"], "place")
    assert (decisions.all(), decisions.kinds(["5G基站", "雾屿"])) == ({}, {"5G基站": "place"})
    decisions.correct_kind("5G基站", None)
    assert decisions.kinds() == {"苔灯": "place"}
    with pytest.raises(UsageError, match="person, place"):
        decisions.correct_kind("苔灯", "lamp")


def test_kinds_that_were_read_long_after_a_change_follow_the_next_change(tmp_path):
    for number, kind in enumerate(("place", "person")):
        Decisions(tmp_path).correct_kind("雾屿", kind)
        assert Decisions(tmp_path).kinds() == {"雾屿": kind}
        os.utime(tmp_path / "review/data.mdb", (1000 + number, 1000 + number))
        Decisions(tmp_path).kinds().clear()
        assert Decisions(tmp_path).kinds() == {"雾屿": kind}
