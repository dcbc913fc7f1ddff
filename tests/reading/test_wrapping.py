import json
import random
import re
from pathlib import Path

import pytest

from taoci.reading.wrapping import Unwrapper

STORY = (Path(__file__).parents[2] / "samples/island.txt").read_text("utf-8")
PARAGRAPHS = STORY.split()
CLAUSES = re.findall("[\u4e00-\u9fff]+", STORY)
HAN = "".join(CLAUSES)


def cut(text, width):
    return [text[start : start + width] for start in range(0, len(text), width)]


def wrapped(width, between="\n", paragraph="\u3000\u3000{}\n", paragraphs=PARAGRAPHS):
    return "".join(paragraph.format(between.join(cut(text, width))) for text in paragraphs)


def sentences(text):
    """Where nothing marks a new paragraph, a line end after a full stop may stay. No count depends on it."""
    return re.sub("([。！？”：；])", "\\1\n", text).split()


@pytest.mark.parametrize(
    "layout",
    [
        {"width": 31},
        {"width": 16, "paragraph": "{}\n\n"},
        {"width": 40, "paragraph": "{}\n"},
        {"width": 25, "between": "\n    ", "paragraph": "        {}\n"},
        {"width": 36, "between": "\n\t", "paragraph": "\t{}\n"},
        {"width": 30, "between": "\r\n\r\n", "paragraph": "\u3000\u3000{}\r\n\r\n"},
        {"width": 22, "between": " \n \n  ", "paragraph": "  {}\n\n\n"},
    ],
    ids=["plain", "narrow", "unmarked", "indented", "tabbed", "double-spaced", "both"],
)
@pytest.mark.parametrize("join", [(), ("lines",), ("spaces",)], ids=str)
def test_plainly_wrapped_text_is_joined(read, layout, join):
    text, reader = read("a.txt", wrapped(**layout), join=join)
    if join == ("lines",):  # which also joins a title to what follows
        assert all(sentence in text for sentence in sentences(STORY))
    else:
        assert sentences(text) == sentences(STORY)
        assert [f"wrapped at about {layout['width']} characters, so" in notice for notice in reader.notices] == [True]


def test_marked_paragraphs_come_back_exactly(read, chunk_size):
    assert read("a.txt", wrapped(31) * 4)[0] == wrapped(10_000) * 4


@pytest.mark.parametrize("options", [{"join": ("none",)}, {"version": 1}], ids=str)
def test_joining_can_be_turned_off(read, options):
    text, reader = read("a.txt", wrapped(31), **options)
    assert (text, reader.notices) == (wrapped(31), [])


def test_a_page_whose_lines_are_paragraphs(read):
    assert sentences(read("a.html", wrapped(30, "</p><p>", "<p>{}</p>"))[0]) == sentences(STORY)


def test_classical_text_with_no_punctuation(read):
    assert read("a.txt", wrapped(21, paragraphs=cut(HAN, 300)))[0].split() == cut(HAN, 300)


def test_each_story_of_a_collection_has_its_own_width(read):
    text = read("a.txt", STORY * 4 + wrapped(20) * 8 + STORY * 4 + wrapped(45) * 8)[0]
    whole = set(sentences(STORY))
    assert text.startswith(STORY)
    assert sum(sentence not in whole for sentence in sentences(text)) < 0.1 * len(sentences(text))


def shuffled(items, count):
    return random.Random(1).choices(items, k=count)


@pytest.mark.parametrize(
    "lines",
    [
        PARAGRAPHS,
        shuffled(CLAUSES, 400),
        [f"{line[:7]}，{line[7:]}" for line in shuffled(cut(HAN, 14), 200)],
        shuffled(cut(HAN, 20), 100),
        [text[:40] for text in shuffled(cut(STORY.replace("\n", ""), 53), 40)],
    ],
    ids=["prose", "queries", "verse", "titles of one length", "clipped abstracts"],
)
def test_lines_that_are_not_wrapped_stay(read, lines):
    content = "\n".join(lines) + "\n"
    assert read("a.txt", content)[0] == content


def test_a_long_list_of_clipped_items_stays(read):
    chance = random.Random(2)
    lines = ["。".join(chance.choices(CLAUSES, k=12))[:40] for _ in range(600)]
    content = "\n".join(lines) + "\n"
    assert read("a.txt", content)[0] == content


@pytest.mark.parametrize("count", [8, 15, 30])
def test_short_lists_of_clipped_sentences_stay(count):
    starts = [0, *(stop.end() for stop in re.finditer("。", STORY))]
    items = [text for start in starts if len(text := "".join(STORY[start:].split())[:30]) == 30]
    for seed in range(40):
        content = "\n".join(random.Random(seed).sample(items, count)) + "\n"
        assert "".join(Unwrapper().unwrapped([content])) == content


def test_half_width_punctuation(read):
    paragraphs = [text.replace("。", ".").replace("，", ",") for text in PARAGRAPHS]
    assert read("a.txt", wrapped(30, paragraphs=paragraphs))[0].split() == paragraphs


def test_subtitles_stay(read):
    lines = cut(STORY.replace("\n", ""), 18)[:59]
    content = "".join(f"{n}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{line}\n\n" for n, line in enumerate(lines))
    assert read("a.srt", content)[0].split() == lines


@pytest.mark.parametrize("between", ["\n", "\n\n  "])
def test_uneven_lines_and_fields_get_a_warning_whose_remedy_works(read, between):
    chance, lines, rest = random.Random(1), [], STORY.replace("\n", "")
    while rest:
        width = chance.randint(46, 60)
        lines, rest = [*lines, rest[:width]], rest[width:]
    for name, content in {"a.txt": between.join(lines), "a.jsonl": json.dumps({"text": wrapped(31, between)})}.items():
        text, reader = read(name, content)
        assert text.count("\n") >= len(lines) - 1
        assert ['give `join="lines"`' in notice for notice in reader.notices] == [True]
        joined = read(name, content, join=("lines",))[0]
        assert all(clause in joined for clause in CLAUSES)


@pytest.mark.parametrize("seed", range(5))
def test_joining_keeps_every_character_wherever_the_text_is_cut(monkeypatch, seed):
    monkeypatch.setattr("taoci.reading.wrapping.WINDOW_CHARACTERS", 700)
    chance = random.Random(seed)
    text = "".join(chance.choices([wrapped(20), wrapped(33, "\n\n "), STORY, HAN, " " * 900, "\n" * 900], k=5))
    whole = "".join(Unwrapper().unwrapped([text]))
    assert "".join(Unwrapper().unwrapped(cut(text, chance.randint(1, 999)))) == whole
    assert "".join(whole.split()) == "".join(text.split())


@pytest.mark.parametrize("end", ["¶\n", "¶  \r\n"])
def test_kanripo(read, chunk_size, end):
    lines = [line + end for text in PARAGRAPHS for line in cut(text, 21)]
    pages = (f"<pb:KR0a0001_WYG_001-{n}a>{end}" + "".join(page) for n, page in enumerate(cut(lines, 8)))
    assert sentences(read("a.txt", "#+TITLE: 島志\n" + "".join(pages))[0]) == sentences(STORY)


def test_kanripo_notes_headings_and_missing_characters(read):
    content = (
        "<pb:KR_1a>¶\n　卷一¶\n島上居民每年秋分點起苔¶\n燈以照夜路&KR01;(苔者海濱之/蘚也夜則有)¶\n(光/)終¶\n又一事¶\n"
    )
    assert read("a.txt", content)[0] == "　卷一\n島上居民每年秋分點起苔燈以照夜路〓(苔者海濱之蘚也夜則有光)終\n又一事\n"


def test_tei_gives_the_text_without_its_printed_lines(read, chunk_size):
    body = wrapped(17, '\n<lb n="01"/><anchor/>', "<p>{}</p>\n<pb/>")
    content = f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>题</teiHeader><text>{body}</text></TEI>'
    assert read("a.xml", content)[0].split() == PARAGRAPHS


@pytest.mark.parametrize(
    ("body", "seen"),
    [
        ("<p>苔<note><p>注</p></note>灯<app><lem>岛</lem><rdg>洲</rdg></app>民</p>", "苔灯岛民"),
        ("<p><term>苔</term><g>灯</g><choice><sic>鸟</sic><corr>岛</corr></choice><del>删</del></p>", "苔灯岛"),
        ("<lg><l>苔灯<caesura/>潮汐</l><l>海雾</l></lg>", "苔灯 潮汐 海雾"),
        ('<u who="甲">去过苔灯</u><u who="乙">岛上很冷</u>', "去过苔灯 岛上很冷"),
        ('<p>the\n<lb/>isle<lb break="yes"/>苔\n  灯</p>', "the isle 苔灯"),
        ('<p>苔灯</p><div type="apparatus"><head>校注</head></div><app from="#a"><lem>苔</lem></app>', "苔灯"),
    ],
)
def test_tei_leaves_out_what_editors_add(read, body, seen):
    assert read("a.xml", f"<TEI><body>{body}</body></TEI>")[0].split() == seen.split()
