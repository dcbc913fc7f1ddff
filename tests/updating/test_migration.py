"""An index of an earlier release takes in today's readings of its files, and counts nothing twice."""

import shutil
import textwrap
import time
from functools import partial

import pytest

import taoci
from taoci.updating import remembered, update

LINES = [f"苔灯第{number}次亮了，渔夫用潮汐币换盐。" for number in range(60)]
CHAT = "".join(
    f"2024-03-01 9:{n:02}:07 雾屿岛上的捕雾人岑望舒(2000{n % 3})\n{line}\n\n" for n, line in enumerate(LINES)
)
FILES = {
    "page.html": "".join(f"<p class='{'long ' * 9}'>{line.replace('灯', '<b>灯</b>')}</p>\n" for line in LINES),
    "notes.md": "".join(f"[{line}](https://long.example/long)\n\n" for line in LINES),
    "wrapped.txt": textwrap.fill("".join(LINES), 23) + "\n",
    "chat.txt": CHAT,
}


def write(path, text):
    path.write_bytes(text.encode())
    time.sleep(0.03)  # until the stamp can be trusted
    return path


def add_as_released(index, path, format, **options):
    """Store files as that release did: plain text as it stands, and in format 1 with markup and without documents."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(remembered, "Request", partial(remembered.Request, version=1))
        patch.setattr(remembered, "VERSION", 1)
        index.add_files(path, read_as="text" if format == 1 else None, **options)


def strip_to_released(index, format):
    with update.updating(index.path, index.work()) as change:
        catalog = change.catalog
        catalog.inputs = {}
        catalog.sources = {name: source._replace(options=None) for name, source in catalog.sources.items()}
        for digest, text in catalog.texts.items():
            if format == 1:
                starts = (0, *(version.units for version in text.earlier))
                text = text._replace(stretches=(), starts=starts, has_documents=False)
            catalog.texts[digest] = text._replace(wording=b"", sketch=b"")
        change.commit()


@pytest.mark.parametrize("way", ["again", "grown", "copied", "copied, then deleted", "merged", "merged into"])
@pytest.mark.parametrize(("format", "name"), [(1, "page.html"), (1, "notes.md"), (2, "wrapped.txt"), (2, "chat.txt")])
def test_a_file_counts_once_and_stays_in_its_batch(index, folder, tmp_path, format, name, way):
    add_as_released(index, write(folder / name, FILES[name]).parent, format, batch="old")
    strip_to_released(index, format)
    assert index.counts(["苔灯", "long", "岑望舒"]) != [60, 0, 0]
    if way == "grown":
        write(folder / name, FILES[name] + (CHAT.partition("\n")[0] + "\n") * (name == "chat.txt") + "鲸骨钟响了。\n")
    elif way.startswith("copied"):
        original, folder = folder, shutil.copytree(folder, tmp_path / "copy", copy_function=shutil.copy)
        time.sleep(0.03)
        if "deleted" in way:
            shutil.rmtree(original)
    elif way.startswith("merged"):
        other = taoci.Index(tmp_path / "other", create=True)
        other.add_files(folder, batch="old")
        index, other = (other, index) if way == "merged into" else (index, other)
        index.merge(other.path)
        assert (index.count("苔"), len(index.sources())) == (60, 1)
    index.add_files(folder, batch="new")
    assert index.counts(["苔", "long", "岑望舒", "鲸骨钟"]) == [60, 0, 0, way == "grown"]
    assert index.timeline("苔灯")[0][1:3] == ("old", 60)
    assert index.add_files(folder).unchanged == 1


def test_records_of_format_1_get_their_documents_and_keep_their_batches(tiny, index, folder):
    posts = [f'{{"text": "{line}"}}\n' for line in LINES[:30]]
    add_as_released(index, write(folder / "a.jsonl", "".join(posts[:10])), 2, batch="march")
    add_as_released(index, write(folder / "a.jsonl", "".join(posts)), 2, batch="april")
    strip_to_released(index, 1)
    assert [row.documents for row in index.timeline("苔灯")] == [None] * 2
    index.add_files(folder, batch="may")
    assert [row[1:4] for row in index.timeline("苔灯")] == [("march", 10, 10), ("april", 20, 20)]


def test_two_forms_that_a_release_counted_twice_become_one_in_a_single_step(index, folder, monkeypatch):
    write(folder / "a.txt", "\n".join(LINES))
    write(folder / "b.html", FILES["page.html"])
    add_as_released(index, folder, 1)
    strip_to_released(index, 1)
    with monkeypatch.context() as patch:
        patch.setattr("taoci.store.writer.write_manifest", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            index.add_texts("鲸骨")
    assert (index.counts(["潮汐币", "long"]), index.check()) == ([120, 540], [])
    index.add_texts("鲸骨")
    assert (index.counts(["潮汐币", "long"]), len(index.sources())) == ([60, 0], 3)
