"""Timelines equal a plain count over the documents, whatever has happened to the index."""

import csv
import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import taoci
from reference import Reference
from taoci.measuring import uses
from taoci.text.characters import fold
from taoci.updating import documents

STRINGS = ["苔", "苔灯", "灯灯", "𠮷苔", "5G", "灯，苔", "苔灯" * 20]
texts = st.lists(st.sampled_from([*"苔灯灯𠮷，。\n\u200b", "５Ｇ", "苔灯" * 25]), max_size=30).map("".join)
records = st.lists(st.tuples(st.sampled_from(["2024-01", "2024-02", "2023-12"]), texts.map("岛{}".format)), min_size=1)


def plain_count(dated):
    characters, counts, holders = Counter(), Counter(), Counter()
    for batch, text in dated:
        characters[batch] += Reference([text], 1).characters
        for string in STRINGS:
            found = len(re.findall(f"(?={string})", fold(text)))
            counts[string, batch] += found
            holders[string, batch] += found > 0
    return [
        (string, batch, counts[string, batch], holders[string, batch], counts[string, batch] * 1e6 / characters[batch])
        for string in STRINGS
        for batch in sorted(characters)
    ]


def save(path, dated):
    lines = (json.dumps({"day": f"{batch}-15", "text": text}) + "\n" for batch, text in dated)
    path.write_bytes("".join(lines).encode())
    return path


@pytest.mark.parametrize("few_strings", [0, 99])
@settings(max_examples=8, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(first=records, more=records, files=records)
def test_it_equals_a_plain_count(tiny, tmp_path_factory, monkeypatch, few_strings, first, more, files):
    monkeypatch.setattr(uses, "_FEW_STRINGS", few_strings)
    monkeypatch.setattr(documents, "PIECE", 30)
    root = tmp_path_factory.mktemp("timeline")
    index, other = (taoci.Index(root / name, create=True) for name in ("index", "other"))
    index.add_files(save(root / "a.jsonl", first), fields="text", batch_field="day", batch_by="month")
    assert index.timeline(STRINGS) == plain_count(first)
    assert index.add_files(save(root / "a.jsonl", first + more)).grown == 1

    (root / "in").mkdir()
    files = [(batch, f"{letter}{text}") for letter, (batch, text) in zip("abcdef", files, strict=False)]
    for batch, text in files:
        (root / "in" / f"{batch}-01{text[0]}.txt").write_bytes(text.encode())
    other.add_files(root / "in", batch_by="month", encoding="utf-8")
    index.merge(other.path)
    held = first + more + files
    assert index.timeline(STRINGS) == plain_count(held)
    assert index.counts(STRINGS[:5]) == [sum(row.count for row in index.timeline(string)) for string in STRINGS[:5]]

    index.remove(batch=first[0][0])
    index.compact()
    if held := [record for record in held if record[0] != first[0][0]]:
        assert index.timeline(STRINGS) == plain_count(held)
        assert index.characters == Reference([text for _, text in held], 1).characters


@pytest.fixture
def index(tmp_path):
    with taoci.Index(tmp_path / "index", create=True) as index:
        index.add_texts(["苔灯，苔灯", "潮汐", "苔灯"], batch="2024-03")
        index.add_texts(["潮汐"], batch="2023-11")
        index.add_texts(["=苔灯<b>&"], batch="=1+1</text>")
        yield index


def test_batches_come_in_time_order_and_can_be_chosen(index):
    assert index.timeline("苔灯")[:2] == [("苔灯", "2023-11", 0, 0, 0), ("苔灯", "2024-03", 3, 2, 375_000)]
    assert [row.batch for row in index.timeline("苔灯", batch="2024-01..")] == ["2024-03"]
    for wrong, why in (("", "is empty"), ("苔\n灯", "spans lines"), ("灯" * 65, "at most 64"), (5, "no string")):
        with pytest.raises(taoci.UsageError, match=why):
            index.timeline([wrong])


def test_a_grown_file_is_a_document_in_each_of_its_batches(tiny, index, tmp_path):
    for batch, text in (("a", "苔灯\n" * 50), ("b", "苔灯\n" * 80)):
        (tmp_path / "log.txt").write_bytes(text.encode())
        index.add_files(tmp_path / "log.txt", batch=batch)
    assert [row[2:4] for row in index.timeline("苔灯", batch=["a", "b"])] == [(50, 1), (30, 1)]


def test_users_text_stays_text_in_every_format(index, tmp_path):
    timeline = index.timeline(["=苔灯<b>&", "潮汐"])
    for name in ("t.csv", "t.jsonl", "t.svg", "t.txt"):
        timeline.export(tmp_path / name)
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert rows[0] == ["string", "batch", "count", "documents", "per_million"]
    assert rows[3] == ["'=苔灯<b>&", "'=1+1</text>", "1", "1", "333333.3333"]
    assert [line.split("\t") for line in (tmp_path / "t.txt").read_text("utf-8").splitlines()] == rows
    lines = (tmp_path / "t.jsonl").read_bytes().splitlines()
    assert list(map(json.loads, lines)) == [row._asdict() for row in timeline]
    chart = ElementTree.parse(tmp_path / "t.svg")
    assert {"=苔灯<b>&", "=1+1</text>", "2023-11"} <= {element.text for element in chart.iter()}
    assert (timeline.in_time_order, chart.find(".//{*}polyline")) == (False, None)
    assert [float(bar.get("height")) > 0 for bar in chart.findall("{*}g/{*}rect")] == [0, 0, 1, 1, 1, 0]
    index.timeline(["=苔灯<b>&", "潮汐"], batch="2023..2024").export(tmp_path / "t.svg")
    chart = ElementTree.parse(tmp_path / "t.svg")
    heights = [float(point.split(",")[1]) for point in chart.findall(".//{*}polyline")[1].get("points").split()]
    assert heights[0] < heights[1]
    with pytest.raises(taoci.UsageError, match="taoci reads"):
        timeline.export(index.path / "t.svg")


def test_an_index_of_format_1_says_that_it_cannot_tell_its_documents(tmp_path):
    events = []
    path = shutil.copytree(Path(__file__).parents[1] / "store/released/format-1", tmp_path / "index")
    index = taoci.Index(path, progress=events.append)
    index.add_texts(["苔灯", "苔灯"], batch="2026-03")
    timeline = index.timeline("苔灯")
    assert [row.documents for row in timeline] == [None, None, None, 2]
    assert [row.count for row in timeline] == ["".join(index.batch_text(row.batch)).count("苔灯") for row in timeline]
    assert b"".join(timeline.render("tsv")).splitlines()[1].split(b"\t")[3] == b""
    assert any("unknown in 3 batches" in getattr(event, "message", "") for event in events)


def test_the_command_draws_a_chart_without_loading_numba(tmp_path):
    (tmp_path / "posts.csv").write_bytes(
        (
            "日期,正文\n" + "".join(f"2024/3/{day} 19:00,今天{'苔灯' * (day > 9)}很好。\n" for day in range(28, 0, -1))
        ).encode()
    )

    def run(*arguments):
        command = [sys.executable, "-X", "importtime", "-m", "taoci_cli", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True)

    assert "in 28 batches" in run("index", "i", "posts.csv", "--batch-field", "日期", "--batch-by", "day").stderr
    done = run("timeline", "i", "苔灯", "潮汐", "--format", "table")
    assert "19 times, first in 2024-03-10" in done.stdout
    assert "潮汐  does not occur" in done.stdout
    assert "█" in done.stdout
    assert "numba" not in done.stderr
    run("index", "labels", "posts.csv", "--batch-field", "日期")
    assert "19 times, in 19 of 28 batches," in run("timeline", "labels", "苔灯", "--format", "table").stdout
    done = run("timeline", "i", "苔灯", "--batch", "2024-03-01", "--batch", "2024-03-27..", "--format", "table")
    assert [line.split()[:3] for line in done.stdout.splitlines()[2:]] == [
        ["2024-03-01", "0", "0"],
        ["2024-03-27", "1", "1"],
        ["2024-03-28", "1", "1"],
    ]
