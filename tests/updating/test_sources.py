"""What happens to a source that is moved, copied, grown, edited or removed."""

import gzip
import json
import os
import shutil
import subprocess
import sys
import time

import pytest

import taoci
from reference import Reference, assert_figures
from taoci.errors import IncompleteError, InputError, UsageError
from taoci.updating import chunks


@pytest.fixture
def counted(monkeypatch):
    """The size of each chunk that gets counted."""
    sizes, load = [], chunks.load_chunk
    monkeypatch.setattr(chunks, "load_chunk", lambda units, *rest: sizes.append(sum(units)) or load(units, *rest))
    return sizes


def posts(word, lines=120):
    return "".join(f"第{number}条{word}的消息\n" for number in range(lines))


def write(path, text):
    path.write_bytes(text.encode())


def test_a_text_counts_once_under_any_number_of_names(index, folder):
    write(folder / "a.txt", "葡萄\n葡萄\n")
    shutil.copy(folder / "a.txt", folder / "b.txt")
    (folder / "c.txt.gz").write_bytes(gzip.compress("葡萄\r\n葡萄\r\n".encode()))
    report = index.add_files([folder, folder / "a.txt"])
    assert (report.added, report.duplicates, index.count("葡萄")) == (1, 2, 2)
    write(folder / "a.txt", "苹果\n")
    assert index.add_files([folder]).replaced == 1
    assert index.counts(["葡萄", "苹果"]) == [2, 1]


def test_texts_are_one_source_named_by_hash(index):
    for texts in (["5G基站", "苹"], ["5G基站", "苹"], ["５Ｇ基站", "苹"], iter(["果"])):
        index.add_texts(texts)
    assert index.counts(["5G基站", "苹果", "站苹"]) == [1, 0, 0]
    assert index.info().sources == 3


def test_unchanged_files_are_not_opened(index, folder, monkeypatch):
    write(folder / "a.txt", "葡萄")
    time.sleep(0.05)
    index.add_files([folder])
    monkeypatch.setattr("taoci.updating.sources.readers", None)
    report = index.add_files([folder])
    assert (report.unchanged, report.batch, len(index.info().batches)) == (1, None, 1)


def test_a_run_that_finds_no_change_does_not_load_numba(index, folder):
    write(folder / "a.txt", "葡萄")
    time.sleep(0.05)
    index.add_files(folder)
    program = "import sys, taoci; taoci.Index(sys.argv[1]).add_files(sys.argv[2]); sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program, index.path, folder], check=False).returncode == 0


@pytest.mark.parametrize("rename", [False, True])
@pytest.mark.parametrize("name", ["a.txt", "a.jsonl", "a.csv"])
@pytest.mark.parametrize("cut", [-4, -6, -9])
def test_only_the_tail_of_a_grown_file_is_counted(tiny, index, folder, counted, name, rename, cut):
    lines = posts("葡萄园里", 200).splitlines()
    forms = {"a.txt": lines, "a.csv": ["text", *lines]}
    forms["a.jsonl"] = [json.dumps({"text": line}, ensure_ascii=False) for line in lines]
    old = "\n".join(forms[name][:-3]).encode()[:cut]
    (folder / name).write_bytes(old)
    index.add_files([folder])
    before, counted[:] = index.characters, []
    path = (folder / name).rename(folder / f"moved-{name}") if rename else folder / name
    write(path, "\n".join(forms[name]))
    assert index.add_files([folder]).grown == 1
    assert sum(counted) < 200
    assert index.sources() == [str(path)]
    reference = Reference(lines)
    assert_figures(index, reference, ["的消息", "园里的", "息", "消"])
    assert index.info().batches == [("1", before), ("2", reference.characters - before)]
    index.remove(batch="2")
    assert index.characters == before


def test_a_rotated_log_is_neither_lost_nor_counted_twice(index, folder):
    write(folder / "a.log", posts("昨天"))
    index.add_files([folder])
    write((folder / "a.log").rename(folder / "a.log.1"), posts("昨天") + "昨天夜里\n")
    write(folder / "a.log", posts("今天", 3))
    index.add_files([folder])
    assert index.counts(["昨天", "今天"]) == [121, 3]


@pytest.mark.parametrize(("option", "expected"), [("replace", [0, 5]), ("keep_old", [120, 5])])
def test_an_overwritten_file_needs_a_decision(index, folder, option, expected):
    write(folder / "a.txt", posts("昨天"))
    index.add_files([folder])
    write(folder / "a.txt", posts("今天", 5))
    write(folder / "b.txt", "葡萄")
    with pytest.raises(
        IncompleteError, match=r"a\.txt.*lost 1,090 of its 1,090 characters.*replace=True.*keep_old=True"
    ):
        index.add_files([folder])
    assert index.counts(["昨天", "今天", "葡萄"]) == [120, 0, 1]
    index.add_files([folder], **{option: True})
    index.add_files([folder])
    assert index.counts(["昨天", "今天"]) == expected
    index.remove([folder / "a.txt"])
    assert index.characters == 2


def test_another_field_rereads_an_unchanged_file(index, folder):
    write(folder / "a.csv", "title,body\n" + "".join(f"葡萄{n}熟了,苹果{n}红了\n" for n in range(150)))
    time.sleep(0.05)
    index.add_files([folder], fields=["title"])
    assert index.add_files([folder]).unchanged == 1
    index.add_files([folder], fields=["body"])
    write(folder / "b.csv", "title,body\n香蕉都已经黄了,苹果还是青的呢\n")
    index.add_files([folder])
    assert index.counts(["葡萄", "苹果", "香蕉"]) == [0, 151, 0]


def test_a_vanished_file_stays_until_it_is_removed_and_then_leaves_no_byte(index, folder):
    write(folder / "secret.txt", posts("饕餮魑魅", 30))
    write(folder / "other.txt", posts("葡萄", 300))
    index.add_files([folder])
    index.score()
    os.remove(folder / "secret.txt")
    index.add_files([folder])
    assert index.count("饕餮魑魅") == 30
    with pytest.raises(InputError, match="no source"):
        index.remove([folder / "secret.txt", folder / "absent.txt"])
    assert index.remove([folder / "secret.txt"]).sources == 1
    index.compact()
    state = index._published.snapshot()
    stored = b"".join(map(state.packs.read, state.packs.units))
    assert "饕".encode("utf-16-le") not in stored
    assert not state.manifest.scores
    assert sum(map(len, state.packs.contents.values())) == 1
    assert {path.name for path in state.data.iterdir()} == {file.name for file in state.manifest.files()}
    with taoci.Index(folder.parent / "fresh", create=True) as fresh:
        fresh.add_files([folder])
        assert [s.rows for s in state.manifest.segments] == [
            s.rows for s in fresh._published.snapshot().manifest.segments
        ]


def test_batches_are_numbered_or_named_and_can_be_removed(index, folder):
    for day, batch in enumerate([None, "春", None, "春"]):
        with (folder / "log.txt").open("a", encoding="utf-8") as file:
            file.write(f"第{day}天的葡")
        index.add_files([folder], batch=batch)
    assert index.info().batches == [("1", 5), ("3", 5), ("春", 10)]
    assert "".join(index.batch_text()) == "第1天的葡\n第3天的葡"
    index.remove(batch="3")
    assert_figures(index, Reference(["第0天的葡第1天的葡", "第3天的葡"]), ["葡第", "第", "葡"])
    index.remove(batch="1")
    assert "".join(index.batch_text("春")) == "第1天的葡\n第3天的葡"
    with pytest.raises(UsageError, match="no batch"):
        index.remove(batch="1")


def test_merge_counts_nothing_again_and_replaces_nothing(index, folder, tmp_path, counted):
    write(folder / "a.txt", posts("葡萄"))
    write(folder / "both.txt", "香蕉")
    index.add_files([folder])
    write(folder / "a.txt", posts("苹果"))
    taoci.Index(tmp_path / "other", create=True).add_files([folder])
    counted.clear()
    for _ in range(2):
        index.merge([tmp_path / "other"])
        assert index.counts(["葡萄", "苹果", "香蕉"]) == [120, 120, 1]
    assert counted == [2]  # the text that both had
    taoci.Index(tmp_path / "short", create=True, max_len=4)
    with pytest.raises(InputError, match=r"compact .* --max-len 6"):
        index.merge([tmp_path / "short"])


def test_compact_recounts_at_another_length(index):
    index.add_texts([text := "吃葡萄不吐葡萄皮不吃葡萄倒吐葡萄皮"])
    index.compact(max_len=8)
    assert index.max_len == 8
    assert index._published.snapshot().count(text[:8]) == 1


def test_an_unreadable_file_leaves_the_others_indexed(index, folder):
    write(folder / "a.txt", "葡萄")
    (folder / "b.txt.gz").write_bytes(gzip.compress(posts("苹果", 9000).encode())[:-40])
    with pytest.raises(IncompleteError, match=r"b\.txt\.gz") as caught:
        index.add_files([folder])
    assert (caught.value.report.added, index.counts(["葡萄", "苹果"])) == (1, [1, 0])


def test_many_additions_leave_few_files(index):
    for number in range(60):
        index.add_texts([posts(chr(0x4E00 + number), 10)])
    assert index.info().segments <= 3
    assert len(list((index.path / "data").iterdir())) <= 14


@pytest.mark.parametrize(
    ("last", "error"), [(lambda: b"bytes", UsageError), (lambda: os.stat("absent.txt"), FileNotFoundError)]
)
def test_a_failing_iterable_adds_nothing_and_keeps_its_own_error(index, last, error):
    with pytest.raises(error):
        index.add_texts(text() for text in (lambda: posts("葡萄", 50_000), last))
    assert (index.characters, os.listdir(index.path / "data")) == (0, [])


def test_a_run_without_word_characters_is_no_batch(index, folder):
    index.add_texts(["葡萄"])
    write(folder / "empty.txt", "")
    assert [index.add_files([folder]).batch, index.add_texts([]).batch, index.add_texts(["。"]).batch] == [None] * 3
    index.add_texts(["苹果"])
    assert index.info().batches == [("1", 2), ("2", 2)]


@pytest.mark.parametrize("touched", [False, True])
def test_a_mistyped_field_is_not_remembered(index, folder, touched):
    write(folder / "a.jsonl", '{"text": "葡萄已经熟了，快来摘吧"}\n')
    index.add_files([folder])
    if touched:
        os.utime(folder / "a.jsonl", (0, 0))
    with pytest.raises(IncompleteError, match="txet"):
        index.add_files([folder], fields=["txet"])
    assert index.add_files([folder]).unchanged == 1


def test_a_file_that_is_moved_and_much_edited_is_pointed_out(tmp_path, folder):
    events = []
    index = taoci.Index(tmp_path / "index", create=True, progress=events.append)
    write(folder / "a.txt", "苹果，葡萄")
    index.add_files([folder])
    write((folder / "a.txt").rename(folder / "b.txt"), "葡萄")
    index.add_files([folder])
    assert index.count("葡萄") == 2
    assert any(
        f"still counted: {folder / 'a.txt'}" in event.message for event in events if isinstance(event, taoci.Notice)
    )


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_paths_need_not_be_utf8(tmp_path):
    (folder := tmp_path / os.fsdecode("中文".encode("gbk"))).mkdir()
    write(folder / "a.txt", "葡萄，葡萄")
    index = taoci.Index(folder / "index", create=True)
    index.add_files([folder])
    index.decisions.accept("葡萄")
    assert [word.word for word in index.words()] == ["葡萄"]
    assert index.examples("葡萄").sentences[0].source == str(folder / "a.txt")


def test_a_renamed_file_is_recognised_when_growth_moves_the_end_of_its_first_block(index, folder):
    write(folder / "a.txt", "标题\n" + "葡萄" * 600)
    index.add_files([folder])
    write((folder / "a.txt").rename(folder / "b.txt"), "标题\n" + "葡萄" * 100_000)
    assert index.add_files([folder]).grown == 1
    assert index.counts(["标题", "葡萄"]) == [1, 100_000]


def test_a_post_with_no_text_does_not_make_authors_the_usual_field(index, folder):
    def post(name, **fields):
        write(folder / name, json.dumps(fields))
        index.add_files([folder])

    post("1.json", author="张三", text="今天天气很好，去散步。")
    post("2.json", author="李四", text="")
    post("3.json", author="赵六", title="超导材料迎来重大突破时刻", text="量子计算很快，都在讨论。")
    assert index.counts(["天气", "量子", "李四", "赵六", "超导"]) == [1, 1, 0, 0, 0]


def test_guesses_about_many_files_are_summed_up_and_faults_are_not(tmp_path, folder):
    for number in range(20):
        write(folder / f"{number}.csv", f"{number},今天天气很好，去散步。\n")
        write(folder / f"{number}.jsonl", '{"text": "好天气，去散步。"}\n' * (number + 2) + "{\n")
    events = []
    taoci.Index(tmp_path / "index", create=True, progress=events.append).add_files([folder])
    messages = [event.message for event in events if isinstance(event, taoci.Notice)]
    guesses = [message for message in messages if "no header" in message]
    assert len(guesses) == 3
    assert "17 more" in guesses[-1]
    assert sum("malformed" in message for message in messages) == 20


def test_a_known_list_too_short_to_be_sure_of_shows_how_it_was_read(tmp_path):
    (tmp_path / "known.txt").write_bytes("女儿\r\n演出\r\n".encode("gbk"))
    events = []
    taoci.discover(texts=["女儿的演出"], known=tmp_path / "known.txt", progress=events.append)
    assert any("known.txt, such as" in event.message for event in events if isinstance(event, taoci.Notice))
