import json
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from taoci.reading import ReadOptions
from taoci.reading.mending import mend, mend_pieces

PARAGRAPH = "清晨的港口还没有醒来，渔民已经把网收好了。他们说今年的风向和往年不同，出海的时间也要跟着改。" * 5
TEXT = f"\u3000\u3000{PARAGRAPH}\n" * 6
SPACED = "".join("\u3000\u3000" + " ".join(textwrap.wrap(PARAGRAPH, 2)) + "\n" for _ in range(6))


def test_spaced_words_are_noticed_and_joined(read, chunk_size):
    text, reader = read("a.txt", SPACED)
    assert text == SPACED
    assert ['`join="spaces"`' in notice for notice in reader.notices] == [True]
    text, reader = read("a.txt", SPACED, join=("spaces",))
    assert (text, reader.notices) == (TEXT, [])


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        "渔港迎来丰收的季节 渔民忙着修补今年的渔网\n" * 50,
        "白日依山尽\n黄河入海流\n" * 50,
        "用 ls 命令列出 文件\n" * 50,
    ],
    ids=["prose", "headlines", "verse", "mixed"],
)
def test_sound_text_is_not_suspected(read, content):
    assert read("a.txt", content)[1].notices == []


@pytest.mark.parametrize(
    ("text", "join", "joined"),
    [
        ("苔\n灯 \n岛\n\n潮\n  汐\n\u3000海\n", "lines", "苔灯岛\n\n潮\n  汐\n\u3000海\n"),
        ("open\nsource\n软件2024\n年", "lines", "open source软件2024年"),
        ("苔 灯\u3000岛  1998 年 open source\n 潮", "spaces", "苔灯岛1998年open source\n 潮"),
        ("苔 灯 \n岛 上", "spaces lines", "苔灯岛上"),
    ],
)
def test_what_is_joined(text, join, joined):
    assert mend(text, ReadOptions(join=tuple(join.split()))) == joined


def test_records_and_fields_are_never_joined(read):
    content = (json.dumps({"a": "苔\r\n灯", "b": "潮\n汐"}) + "\n") * 2
    assert read("a.jsonl", content, fields=("a", "b"), join=("lines",))[0] == "苔灯\n潮汐\n" * 2


def test_simplify_leaves_simplified_text_alone(read):
    simplified = "随着乾隆的著作出版，成效显著，还有什么在里面？\n"
    traditional = "隨著乾隆的著作出版，成效顯著，還有什麼在裡面？\n"
    assert read("a.txt", traditional + simplified, simplify=True)[0] == simplified * 2


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text("隨著乾隆a1 \n，.", max_size=6), max_size=8))
def test_mending_does_not_depend_on_where_text_is_cut(pieces):
    options = ReadOptions(join=("lines", "spaces"), simplify=True)
    assert "".join(mend_pieces(pieces, options)) == mend("".join(pieces), options)
