import os

import pytest

from taoci.errors import InputError
from taoci.reading import NotText, ReadOptions, find_inputs, readers


@pytest.fixture
def folder(tmp_path):
    names = [
        "b.txt",
        "a/z.txt",
        "a/drafts/x.txt",
        "c.log",
        ".git/config",
        ".hidden",
        "r.DOC",
        "i.idx/manifest",
    ]
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("text")
    return tmp_path


def names(found, folder):
    return [os.path.relpath(source.name, folder).replace(os.sep, "/") for source in found.inputs]


def test_a_folder_is_walked_in_order_and_says_what_it_passed_over(folder):
    found = find_inputs([folder], index=folder / "i.idx")
    assert names(found, folder) == ["a/drafts/x.txt", "a/z.txt", "b.txt", "c.log"]
    assert found.passed_over == {"hidden": 2, "binary": 1, "the index itself": 1}
    assert {source.root for source in found.inputs} == {str(folder)}


@pytest.mark.parametrize("glob", ["drafts", "drafts/", "a/drafts", "./a/drafts/*", "x.*", "*/x.txt"])
def test_exclude(folder, glob):
    found = find_inputs([folder / "a"], exclude=[glob])
    assert names(found, folder) == ["a/z.txt"]
    assert found.passed_over == {"excluded": 1}


@pytest.mark.posix
def test_links_neither_loop_nor_repeat_a_file(folder):
    (folder / "a/loop").symlink_to(folder / "a")
    (folder / "a/zz.txt").symlink_to(folder / "a/z.txt")
    (folder / "a/dangling").symlink_to(folder / "gone")
    os.mkfifo(folder / "a/pipe")
    found = find_inputs([folder / "a", folder / "a/z.txt", folder / "a/../a"])
    assert names(found, folder) == ["a/drafts/x.txt", "a/z.txt"]
    assert found.passed_over == {"not a regular file": 2}


def test_a_hidden_file_can_be_named(folder):
    assert names(find_inputs([folder / ".hidden"]), folder) == [".hidden"]


def test_named_paths_that_cannot_be_read(folder):
    with pytest.raises(NotText, match="word-processor"):
        find_inputs([folder / "r.DOC"])
    with pytest.raises(InputError, match="does not exist"):
        find_inputs([folder / "gone.txt"])
    with pytest.raises(InputError, match="index itself"):
        find_inputs([folder / "i.idx/manifest"], index=folder / "i.idx")


def test_a_file_that_vanishes_is_an_input_error(folder):
    (source,) = find_inputs([folder / "b.txt"]).inputs
    (folder / "b.txt").unlink()
    with pytest.raises(InputError, match=r"Cannot read .*b\.txt"):
        [list(reader.runs()) for reader in readers(source, ReadOptions())]


def test_a_reader_that_is_abandoned_reports_no_more_progress(tmp_path):
    """Python closes it at any time after a Ctrl-C, and would print whatever the callback then raised."""
    (path := tmp_path / "a.txt").write_bytes("苔灯亮了。\n".encode() * 100_000)
    reported = []
    members = readers(find_inputs([path]).inputs[0], ReadOptions(), reported.append)
    next(runs := next(members).runs())
    before = sum(reported)
    runs.close()
    members.close()
    assert 0 < before == sum(reported) < path.stat().st_size
