import io
import json
import sys

import pytest

from taoci.errors import UsageError
from taoci.reading import PatternTooSlow, ReadOptions, find_inputs, readers

TEXT = "作者：某某\n苔灯【某某书屋】岛上的作者：很多\n" * 40


def test_what_is_dropped_is_an_edge_and_the_lines_stay(read, chunk_size):
    assert read("a.txt", TEXT, drop=(r"^作者：\w+$", "【.*?】", "x*"))[0] == "\t\n苔灯\t岛上的作者：很多\n" * 40


def test_no_match_runs_past_its_line(read):
    assert read("a.txt", "苔灯（注\n岛）\n", drop=("（[^）]*",))[0] == "苔灯\t\n岛）\n"


def test_patterns_apply_to_fields_and_to_the_text_under_markup(read):
    content = json.dumps({"text": "<p>苔灯<b>水</b>印岛</p>"})
    assert read("a.jsonl", content, read_as="html", drop=("水印",))[0] == "苔灯\t岛\n"


@pytest.mark.parametrize("pattern", ["書屋", "书屋"])
def test_a_pattern_may_be_in_either_script(read, pattern):
    assert read("a.txt", "苔燈書屋島\0潮汐節", simplify=True, drop=(pattern,))[0] == "苔灯\t岛\0潮汐节"


def test_joining_spaces_does_not_close_the_edge(read):
    assert read("a.txt", "苔 灯 水 印 岛", join=("spaces",), drop=("水印",))[0] == "苔灯\t岛"


def test_a_wrong_pattern_is_named():
    with pytest.raises(UsageError, match=r"'\(注' is not one"):
        ReadOptions(drop=("(注",))


def test_a_pattern_that_backtracks_is_stopped(read, monkeypatch):
    monkeypatch.setattr("taoci.reading.dropping.SECONDS", 0.05)
    with pytest.raises(PatternTooSlow):
        read("a.txt", "哈" * 200 + "。", drop=("(哈|哈哈)+$",))


def test_a_pipe_can_be_read_a_line_at_a_time(monkeypatch):
    class Pipe(io.RawIOBase):
        def readable(self):
            return True

        def readinto(self, buffer):
            sent.append(data := "苔 燈水印\n".encode())
            buffer[: len(data)] = data
            return len(data)

    sent = []
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Pipe())))
    options = ReadOptions(line_by_line=True, join=("spaces",), drop=("水印",), simplify=True)
    runs = next(readers(find_inputs(["-"]).inputs[0], options)).runs()
    assert [(next(runs).text, len(sent)) for _ in range(3)] == [("苔灯\t\n", count) for count in (1, 2, 3)]
