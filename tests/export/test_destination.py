import os
import shutil

import pytest

from taoci.errors import TaociError, UsageError
from taoci.export import FORMATS, Corpus, safe_save, write_file


def write(pages, path, format="plain", protected=(), notice=None):
    return write_file(pages, format, path, corpus=Corpus(1000), protected=protected, notice=notice)


@pytest.mark.posix
def test_what_taoci_reads_is_never_written_over(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpus/deep").mkdir(parents=True)
    (tmp_path / "novel.txt").write_text("the only copy")
    os.symlink("novel.txt", "link.txt")
    os.link("novel.txt", "hard.txt")
    os.symlink("corpus/deep", "door")
    for path in ["novel.txt", "corpus/../novel.txt", "link.txt", "hard.txt", "corpus/w.txt", "door/w.txt"]:
        with pytest.raises(UsageError, match="another path"):
            write([page(["苔灯"])], path, protected=["-", tmp_path / "novel.txt", "corpus"])
    assert (tmp_path / "novel.txt").read_text() == "the only copy"
    assert write([page(["苔灯"])], "corpus.txt", protected=["novel.txt", "corpus", "gone"]) == 1


def test_a_folder_is_no_destination(page, tmp_path):
    for path in [tmp_path, tmp_path / "missing/w.txt"]:
        with pytest.raises(UsageError, match="folder"):
            write([page(["苔灯"])], path)


@pytest.mark.parametrize("format", [name for name in FORMATS if name != "synonyms"])
def test_an_empty_list_never_replaces_words(page, tmp_path, format):
    path = tmp_path / "w"
    assert write([], path, format) == write([], path, format) == 0
    write([page(["苔灯"])], path, format)
    before = path.read_bytes()
    with pytest.raises(TaociError, match="empty"):
        write([page([])], path, format)
    assert path.read_bytes() == before
    assert os.listdir(tmp_path) == ["w"]


@pytest.mark.parametrize("format", [name for name in FORMATS if name != "synonyms"])
def test_an_unchanged_file_is_not_touched(page, tmp_path, format):
    path = tmp_path / "w"
    write([page(["苔灯"])], path, format)
    os.utime(path, (1000, 1000))
    assert write([page(["苔灯"])], path, format) == 1
    assert path.stat().st_mtime == 1000


def test_an_interrupted_export_leaves_the_old_file(page, tmp_path):
    def pages():
        yield page(["捕雾帆"])
        raise KeyboardInterrupt

    write([page(["苔灯"])], tmp_path / "w")
    with pytest.raises(KeyboardInterrupt):
        write(pages(), tmp_path / "w")
    assert (tmp_path / "w").read_text("utf-8") == "苔灯\n"
    assert os.listdir(tmp_path) == ["w"]


@pytest.mark.posix
def test_a_link_and_permissions_survive(page, tmp_path):
    (tmp_path / "real").write_text("old")
    (tmp_path / "real").chmod(0o640)
    (tmp_path / "link").symlink_to("real")
    write([page(["苔灯"])], tmp_path / "link")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_text("utf-8") == "苔灯\n"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o640


@pytest.mark.posix
def test_a_pipe_is_written_to_and_not_replaced(page, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write([page(["苔灯"])], tmp_path / "pipe")
    assert os.read(reader, 100).decode() == "苔灯\n"
    os.close(reader)


def test_what_taoci_did_not_write_is_kept_with_its_mode(page, tmp_path):
    path, notices = tmp_path / "userdict.txt", []
    path.write_text("手写的词\n", "utf-8")
    path.chmod(0o600)
    mode = path.stat().st_mode
    for word in ("苔灯", "眠舱", "潮汐"):
        write([page([word])], path, notice=notices.append)
    with path.open("a", encoding="utf-8") as file:
        file.write("添的词\n")
    write([page(["捕雾帆"])], path, notice=notices.append)
    assert {file.name: file.read_text("utf-8") for file in tmp_path.iterdir()} == {
        "userdict.txt": "捕雾帆\n",
        "userdict.txt.bak": "手写的词\n",
        "userdict.txt.2.bak": "潮汐\n添的词\n",
    }
    assert {file.stat().st_mode for file in tmp_path.iterdir()} == {mode}
    assert [notice.split()[-1] for notice in notices] == [f"{path}.bak.", f"{path}.2.bak."]


def test_a_file_that_is_put_back_each_night_is_kept_once(page, tmp_path):
    for word in ("苔灯", "眠舱"):
        (tmp_path / "w").write_text("手写的词\n", "utf-8")
        write([page([word])], tmp_path / "w")
    assert sorted(os.listdir(tmp_path)) == ["w", "w.bak"]


@pytest.mark.parametrize("lost", ["the cache", "the file's attributes"])
def test_a_nightly_export_knows_its_file_without(page, tmp_path_factory, tmp_path, monkeypatch, lost):
    path = tmp_path / "w"
    path.touch()
    write([page(["苔灯"])], path)
    if lost == "the cache":
        if not hasattr(os, "listxattr") or not os.listxattr(path):
            pytest.skip("needs extended attributes")
        monkeypatch.setattr(safe_save, "cache_folder", lambda: tmp_path_factory.mktemp("cache"))
    else:
        os.replace(shutil.copyfile(path, tmp_path / "copy"), path)
    write([page(["眠舱"])], path)
    assert os.listdir(tmp_path) == ["w"]
