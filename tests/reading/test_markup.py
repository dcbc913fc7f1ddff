import json

import pytest

from taoci.errors import UsageError
from taoci.reading import ReadOptions


@pytest.mark.parametrize(
    ("html", "seen"),
    [
        ("<p>苔<b>灯</b><a href='http://地址'>岛</a></p><p>潮汐</p>", "苔灯岛 潮汐"),
        ("苔<!-- -->灯<span></span><ruby>岛<rp>(</rp><rt>dǎo</rt></ruby>民", "苔灯岛民"),
        ("&#33492;&#x706F;&amp;&lt;岛&gt;", "苔灯&<岛>"),
        ("<title>标题</title><style>p{}</style><script>'<p>脚本'</script>苔灯<img alt=图>岛", "苔灯 岛"),
        ("<table><tr><td>苔<td>灯</table><ul><li>潮<li>汐</ul>海<br>港", "苔 灯 潮 汐 海 港"),
        ("<p hidden>藏</p><div style='DISPLAY: none'><p hidden>藏</p></div>苔灯", "苔灯"),
        ("<body style='display:none'>苔灯", "苔灯"),
        ("<html><head><title/><script src='a'/></head><body>苔灯</body></html>", "苔灯"),
        ("<doc><url>a</url><content>苔灯</content></doc>", "a 苔灯"),
        ("苔<o:p></o:p><st1:city w:st='on'>灯</st1:city><label>岛</label>", "苔灯岛"),
        ("<frameset></frameset>", ""),
    ],
)
def test_html_is_what_a_reader_sees(read, html, seen):
    assert read("a.html", html)[0].split() == seen.split()


@pytest.mark.parametrize(
    ("markdown", "seen"),
    [
        ("# 标题\n\n苔**灯**[岛](http://地址 '提示')![图](a.png)\n", "标题 苔灯岛"),
        ("---\ntitle: 标题\n---\n苔灯\n\n---\n潮汐\n\n---\n海港", "苔灯 潮汐 海港"),
        ("---\n标题: 潮汐\n---\n苔灯", "苔灯"),
        ("[#]: author: (作者)\n\n苔[灯][1]岛[^注]\n\n[1]: http://a\n[^注]: 潮汐", "苔灯岛 潮汐"),
        ("| 苔 | 灯 |\n|--|--|\n| 潮 | 汐 |\n\n- [x] 海\n- 港", "苔 灯 潮 汐 海 港"),
        ("苔灯\n潮汐\n\n```sh\n海港\n```\n", "苔灯 潮汐 海港"),
        ("用 <script> 标签\n\n苔灯", "用 <script> 标签 苔灯"),
        ("<script>脚本</script>\n\n苔灯", "苔灯"),
    ],
)
def test_markdown_is_the_page_that_it_makes(read, markdown, seen):
    assert read("a.md", markdown)[0].split() == seen.split()


@pytest.mark.parametrize(
    ("name", "part"),
    [
        (
            "a.html",
            "<p>苔<b>灯</b></p><script>'<p>脚本<p>脚本'</script><!-- <p>注<p>释 -->"
            "<table><tr><td>甲<tr><td>乙<td>丙</table>",
        ),
        ("a.md", "苔**灯**\n\n```\n<甲>\n\n*乙*\n```\n\n- 丙\n\n"),
    ],
    ids=["html", "markdown"],
)
def test_a_long_page_reads_the_same_in_sections(read_runs, read, monkeypatch, name, part):
    expected = read(name, part)[0].split() * 200
    monkeypatch.setattr("taoci.reading.chunks.CHUNK_BYTES", 257)
    monkeypatch.setattr("taoci.reading.formats.html.SECTION_CHARACTERS", 100)
    runs, _ = read_runs(name, part * 200, join=("none",))
    assert "".join(run.text for run in runs).split() == expected
    assert len(runs) > 10


@pytest.mark.parametrize("line", ["<font color=red>苔<b>灯</b><br>", "<div>苔灯", "<p><font size={}>苔灯"])
def test_tags_that_are_never_closed(read, line):
    assert read("a.html", "".join(map(line.format, range(3000))))[0].split() == ["苔灯"] * 3000


def test_lines_that_a_page_wraps_can_be_joined(read):
    assert read("a.html", "<p>苔<br>\n  灯<br/>岛<br><br>潮</p><p>汐</p>", join=("lines",))[0].split() == [
        "苔灯岛",
        "潮",
        "汐",
    ]


def test_read_as_overrides_the_suffix(read):
    assert read("a.txt", "苔<b>灯</b>", read_as="html")[0].split() == ["苔灯"]
    assert read("a.html", "苔**灯**", read_as="markdown")[0].split() == ["苔灯"]
    assert read("a.md", "苔**灯**", read_as="text")[0] == "苔**灯**"


@pytest.mark.parametrize("name", ["a.jsonl", "no-suffix"])
def test_read_as_serves_for_markup_in_a_field(read_runs, name):
    records = [{"a": "苔<b>灯</b><script>", "b": "<p>潮汐"}, {"a": "<br>", "b": ""}, {"a": "海港", "b": ""}]
    (run,), _ = read_runs(name, "\n".join(map(json.dumps, records)) + "\n", read_as="html", fields=("a", "b"))
    assert (run.text, run.ends) == ("苔灯\n潮汐\n海港\n", [6, 9])


@pytest.mark.parametrize("options", [{"read_as": "pdf"}, {"join": ("words",)}, {"batch_by": "week"}])
def test_an_unknown_choice_is_wrong_usage(options):
    with pytest.raises(UsageError, match=next(iter(options))):
        ReadOptions(**options)
