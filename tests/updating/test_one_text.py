"""One text counts once, whatever its format, spacing or name. Texts that say different things all count."""

import os
import random
import textwrap

import pytest

import documents
import taoci
from taoci.updating.fingerprints import Fingerprints

CHARACTERS = [*map(chr, range(0x4E00, 0x4F00))]


def prose(lines, seed=0):
    """Each line has 苔灯 once."""
    rng = random.Random(seed)
    return ["苔灯" + "".join(rng.choices(CHARACTERS, k=rng.randint(9, 40))) + "。" for _ in range(lines)]


def write(path, lines):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(lines if isinstance(lines, bytes) else "\n".join(lines).encode())
    return path


def batches(index):
    return [batch.name for batch in index.info().batches]


BOOK = prose(60)
EDITED = [*BOOK[:20], "苔灯换成了鲸骨钟。", *BOOK[21:]]
FORMS = {
    "b.epub": documents.as_epub(BOOK, 7),
    "b.html": documents.as_html(BOOK),
    "b.md": documents.as_markdown(BOOK),
    "b.docx": documents.as_docx(BOOK),
    "b.jsonl": documents.as_jsonl(BOOK),
    "indented.txt": [f"\u3000\u3000{line}  \n" for line in BOOK],
    "marked.txt": [f"# {BOOK[0]}", "-----", *(f"- **{line}**" for line in BOOK[1:])],
}


@pytest.mark.parametrize("way", ["together", "in turn", "merged"])
def test_one_book_in_many_forms_counts_once(index, folder, tmp_path, way):
    write(folder / "a.txt", BOOK)
    if way != "together":
        index.add_files(folder)
    for name, content in FORMS.items():
        write(folder / name, content)
    if way == "merged":
        taoci.Index(tmp_path / "other", create=True).add_files([folder / name for name in FORMS])
        report = index.merge(tmp_path / "other")
    else:
        report = index.add_files(folder)
    assert (index.count("苔灯"), report.duplicates, batches(index), index.info().similar) == (60, 7, ["1"], [])
    assert index.add_files(folder).unchanged == 8
    assert len(index.remove(folder / "a.txt").holders) == 7
    assert index.count("苔灯") == 60


@pytest.mark.parametrize("name", ["a.txt", "moved.txt"])
def test_a_file_whose_spacing_is_mended_gives_its_new_counts(index, folder, name):
    index.add_files(write(folder / "a.txt", [line.replace("苔", "苔\n") for line in BOOK]), join="none")
    report = index.add_files(write((folder / "a.txt").rename(folder / name), BOOK))
    assert (index.count("苔灯"), report.dropped, batches(index)) == (60, 0, ["1"])
    assert index.sources() == [str(folder / name)]


def test_a_sign_before_a_digit_makes_another_text(index):
    for text in (
        "今日气温-15度",
        "今日气温15度",
        "- 今日气温 15 度",
        "今日气温1.5度",
        "今日气温1/5度",
        "今日气温1:5度",
    ):
        index.add_texts(text)
    assert index.count("气温") == 5


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("b.txt", EDITED),
        ("b.md", [line + "\n" for line in EDITED]),
        ("longer.txt", prose(600, seed=1) + EDITED),
        ("wrapped.txt", textwrap.wrap("".join(EDITED), 13)),
    ],
)
@pytest.mark.parametrize("name_is_reused", [False, True])
def test_a_file_that_is_moved_and_edited_counts_once(index, folder, notices, name, lines, name_is_reused):
    index.add_files(write(folder / "a.txt", BOOK).parent, join="none")
    write((folder / "a.txt").rename(folder / name), lines)
    if name_is_reused:
        write(folder / "a.txt", ["潮汐"])
    report = index.add_files(folder, batch="2")
    assert index.counts(["苔", "鲸"]) == ["".join(lines).count("苔"), 1]
    assert report.dropped == len(BOOK[20]) - 1
    assert index.timeline("苔")[0].count == 59
    assert index.sources() == sorted(map(str, folder.iterdir()))
    assert f"{folder / name} (was {folder / 'a.txt'})" in notices[-1]


def test_chapters_that_are_joined_into_a_book_count_once_but_a_stray_line_stays(index, folder):
    chapters = [write(folder / f"{start}.txt", BOOK[start : start + 6]) for start in range(0, 60, 6)]
    chapters.append(write(folder / "note.txt", ["好的。"]))
    index.add_files(folder)
    for path in chapters:
        path.unlink()
    index.add_files(write(folder / "book.txt", [*BOOK, "好的。"]))
    assert (index.counts(["苔灯", "好的"]), len(index.sources())) == ([60, 2], 2)


@pytest.mark.parametrize("deleted", ["a.bak", "a.txt"])
def test_a_backup_counts_beside_its_edited_original_until_one_is_deleted(index, folder, notices, deleted):
    pair = str(write(folder / "a.bak", BOOK)), str(write(folder / "a.txt", BOOK))
    write(folder / "other.txt", ["潮汐" + line[2:] for line in prose(60, seed=1)])
    index.add_files(folder)
    index.add_files(write(folder / "a.txt", EDITED).parent)
    assert (index.count("苔灯"), index.info().similar) == (120, [pair])
    assert " and ".join(pair) in notices[-1]
    os.remove(folder / deleted)
    index.add_files(folder)
    assert (index.counts(["苔灯", "鲸骨"]), index.info().similar) == ([60, deleted == "a.bak"], [])


@pytest.mark.parametrize(
    ("names", "report"),
    [
        (("a.txt", "b.txt"), lambda day: [f"今日到港渔船{day * 17}艘。", f"水温{day + 11}度。"]),
        (("a.txt", "b.txt"), lambda day: prose(12, seed=day)),
        (("2024-03-01.txt", "2024-03-02.txt"), lambda day: [f"今日{'晴雨'[day - 1]}。"]),
    ],
    ids=["other figures", "other news", "other dates"],
)
def test_two_reports_from_one_template_stay_two_texts(index, folder, names, report):
    for day, name in enumerate(names, 1):
        index.add_files(path := write(folder / name, report(day) + BOOK))
        path.unlink()
    assert index.count(BOOK[0][:6]) == 2


def test_a_text_that_was_kept_on_purpose_outlasts_one_like_it(index, folder):
    index.add_files(write(folder / "a.txt", BOOK))
    index.add_files(write(folder / "a.txt", ["潮汐"]), keep_old=True)
    index.add_files(write(folder / "b.txt", EDITED))
    assert index.count("苔灯") == 120


def test_fingerprints_do_not_depend_on_how_the_text_is_cut():
    units, found = "-5度，𠮷野家 ".join(BOOK).encode("utf-16-le"), set()
    for step in (2, 14, len(units)):
        prints = Fingerprints()
        for start in range(0, len(units), step):
            prints.update(units[start : start + step])
        found.add((prints.wording, prints.sketch))
    assert len(found) == 1
