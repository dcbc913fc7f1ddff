import io
import re
import zlib
from pathlib import Path

import pytest
from reportlab import platypus
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import cidfonts, pdfmetrics
from reportlab.pdfgen.canvas import Canvas

from taoci.errors import InputError

FONT = "STSong-Light"
pdfmetrics.registerFont(cidfonts.UnicodeCIDFont(FONT))
PROSE = "".join(f"第{n}年秋天，岛上的居民照例举办潮汐节，点起苔灯" for n in "一二三四五六七八九") + "。"


def drawn(*pages):
    canvas = Canvas(file := io.BytesIO(), (600, 800))
    for draw in pages:
        canvas.setFont(FONT, 12)
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def lines_of(text, width):
    return [text[start : start + width] for start in range(0, len(text), width)]


def column(canvas, text, left=50, top=700, width=25, leading=18):
    for number, line in enumerate(lines_of(text, width)):
        canvas.drawString(left, top - leading * number, line)


def test_double_spaced_lines(read):
    assert read("a.pdf", drawn(lambda canvas: column(canvas, PROSE, leading=45)))[0] == PROSE + "\n"


@pytest.mark.parametrize("form", ["{}{}", "{}，{}"], ids=["titles", "verse"])
def test_items_of_one_length_are_no_paragraph(read, form):
    clauses = re.findall("[\u4e00-\u9fff]{7,}", (Path(__file__).parents[2] / "samples/island.txt").read_text("utf-8"))
    lines = [form.format(one[:7], other[-7:]) for one, other in zip(clauses[:30], clauses[30:], strict=False)]
    assert read("a.pdf", drawn(lambda canvas: column(canvas, "".join(lines), width=len(lines[0]))))[0].split() == lines


@pytest.mark.parametrize(("gap", "text"), [(3, "建设5G基站和A股"), (7, "建设 5G 基站和 A 股")])
def test_a_typesetters_gap_is_no_space(read, gap, text):
    def draw(canvas):
        left = 50
        for part in ("建设", "5G", "基站和", "A", "股"):
            canvas.drawString(left, 700, part)
            left += canvas.stringWidth(part) + gap
        canvas.drawString(50, 600, "使用 IP 地址")

    assert read("a.pdf", drawn(draw))[0] == f"{text}\n使用 IP 地址\n"


@pytest.mark.parametrize("angle", [90, 180, 270])
@pytest.mark.parametrize("is_shown_upright", [False, True])
def test_a_rotated_page(read, angle, is_shown_upright):
    def draw(canvas):
        canvas.setPageRotation(angle * is_shown_upright)
        canvas.translate(300, 300)
        canvas.rotate(angle)
        column(canvas, PROSE, -150, 100)

    assert read("a.pdf", drawn(draw))[0] == PROSE + "\n"


def test_vertical_text_runs_down_and_then_to_the_left(read):
    def draw(canvas):
        for number, line in enumerate(lines_of(PROSE, 25)):
            for place, char in enumerate(line):
                canvas.drawString(500 - 20 * number, 700 - 12 * place, char)

    assert read("a.pdf", drawn(draw))[0] == PROSE + "\n"


def test_columns_under_a_wide_line_and_drawn_row_by_row(read):
    title = "雾屿居民举办潮汐节，" * 4

    def draw(canvas):
        canvas.drawString(50, 740, title)
        for number, line in enumerate(lines_of(PROSE, 18)):
            canvas.drawString(50, 690 - 18 * number, line)
            canvas.drawString(300, 690 - 18 * number, line.replace("苔", "渔"))

    assert read("a.pdf", drawn(draw))[0].split() == [title, PROSE, PROSE.replace("苔", "渔")]


@pytest.mark.parametrize("rules", ["GRID", "LINEBELOW", None])
@pytest.mark.parametrize("alignment", [0, 1], ids=["left", "centred"])
def test_a_word_is_whole_within_a_cell_and_never_spans_two(read, rules, alignment):
    rows = [[f"{name}证券公司", "券商理财产品", "自有资金", "到期还本付息"] for name in ("雾屿", "南礁", "东湾")]
    style = ParagraphStyle("cell", fontName=FONT, fontSize=10, leading=13, wordWrap="CJK", alignment=alignment)
    cells = [[platypus.Paragraph(text, style) for text in row] for row in rows]
    table = platypus.Table(cells, [34, 44, 54, 54], style=[(rules, (0, 0), (-1, -1), 0.5, "black")] if rules else [])
    platypus.SimpleDocTemplate(file := io.BytesIO()).build([table])
    assert read("a.pdf", file.getvalue())[0].split() == [text for row in rows for text in row]


def test_running_heads_are_left_out_and_do_not_cut_the_text(read):
    def page(number, text):
        def draw(canvas):
            canvas.drawString(250, 770, "雾屿合作社2024年年度报告" if number % 2 else "第一章 岛上的节日")
            column(canvas, text, top=730)
            canvas.drawString(250, 30, f"内部资料 第{number}页")

        return draw

    pages = [page(number, text) for number, text in enumerate(lines_of(PROSE, 50))]
    assert read("a.pdf", drawn(*pages))[0] == PROSE + "\n"


def test_a_list_stays_a_list(read):
    items = [PROSE.replace("，", "")[n : n + 9 + n % 5] for n in range(20)]

    def draw(canvas):
        for number, item in enumerate(items):
            canvas.drawString(50, 700 - 18 * number, item)

    assert read("a.pdf", drawn(draw))[0].split() == items


def test_lines_can_be_kept(read):
    content = drawn(lambda canvas: column(canvas, PROSE))
    assert read("a.pdf", content, join=("none",))[0].split() == lines_of(PROSE, 25)


@pytest.mark.parametrize("times", [1, 2])
def test_a_stream_that_unpacks_to_too_much_is_refused(read, times):
    stream = b"BT (a) Tj ET\n" * 400_000
    for _ in range(times):
        stream = zlib.compress(stream)
    content = b"%%PDF-1.4\n1 0 obj <</Filter [%b]>> stream\n%b\nendstream endobj" % (b"/FlateDecode" * times, stream)
    with pytest.raises(InputError, match="limit of 100 times"):
        read("a.pdf", content)
