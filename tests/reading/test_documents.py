import datetime as dt
import gzip
import io
import random
import sys
import zipfile
from functools import cache

import pyarrow as pa
import pytest
from pyarrow import parquet

import documents
from taoci.errors import InputError, TaociError
from taoci.reading import formats

SENTENCE = "清晨的港口还没有醒来，渔民已经把网收好了，他们说今年的风向和往年不同，出海的时间也要跟着改"
PARAGRAPHS = [f"第{n}天" + (SENTENCE * 4)[n % 7 : 9 + n * 13 % 150] + "。" for n in range(60)] + ["尾声", "渔港无事"]
BINARY = ["parquet", "feather", "xlsx", "docx", "epub", "pdf"]


@cache
def saved(suffix):
    return documents.WRITERS[suffix](PARAGRAPHS)


def paragraphs(text):
    """A PDF cannot always tell whether a full stop at the margin ends a paragraph, and no count depends on it."""
    return list(filter(None, text.replace("。", "。\n").split("\n")))


@pytest.mark.parametrize("suffix", documents.WRITERS)
def test_every_format_gives_the_text_of_its_plain_copy(read, suffix):
    text, reader = read(f"a.{suffix}", saved(suffix))
    assert (paragraphs(text), reader.notices) == (PARAGRAPHS, [])


@pytest.mark.parametrize("suffix", BINARY)
def test_a_document_that_is_compressed_or_in_an_archive(read, monkeypatch, suffix):
    assert paragraphs(read(f"a.{suffix}.gz", gzip.compress(saved(suffix)))[0]) == PARAGRAPHS
    monkeypatch.setattr("taoci.reading.opened._HELD_IN_MEMORY", 100)
    assert paragraphs(read("a.tar", documents.as_tar({f"a.{suffix}": saved(suffix)}))[0]) == PARAGRAPHS


@pytest.mark.parametrize("suffix", [*BINARY, "zip", "tar.gz", "xml"])
def test_a_damaged_document_is_named(read, suffix):
    for content in (saved(suffix)[: len(saved(suffix)) // 2], b"<html>Not Found"):
        with pytest.raises(InputError, match=rf"a\.{suffix}.* is (damaged|not sound)"):
            read(f"a.{suffix}", content)


@pytest.mark.parametrize("suffix", [*BINARY, "zip"])
def test_stray_damage_gives_text_or_a_message_and_never_a_crash(read, suffix):
    chance, refused = random.Random(1), 0
    for _ in range(12):
        data = bytearray(saved(suffix))
        at = chance.randrange(len(data) - 20)
        data[at : at + 20] = chance.randbytes(20)
        try:
            read(f"a.{suffix}", bytes(data))
        except TaociError as error:
            refused += 1
            assert f"a.{suffix}" in str(error)
    assert refused or suffix in ("pdf", "docx")  # PDFium mends what it can, and most of a small .docx is styles


def with_parts(content, parts):
    with zipfile.ZipFile(io.BytesIO(content)) as old:
        return documents.as_zip({name: old.read(name) for name in old.namelist()} | parts)


def test_encrypted_documents_are_named(read):
    lock = '<encryption><CipherReference URI="EPUB/章%200.xhtml"/></encryption>'
    for name, content in {
        "a.pdf": documents.as_pdf(PARAGRAPHS[:1], password="secret"),
        "a.epub": with_parts(saved("epub"), {"META-INF/encryption.xml": lock}),
        "a.docx": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600),
        "a.xlsx": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600),
        "a.parquet": b"PARE" + bytes(600),
    }.items():
        with pytest.raises(InputError, match=f"{name} is encrypted"):
            read(name, content)


@pytest.mark.parametrize(
    ("suffix", "format", "library"), [("parquet", "arrow", "pyarrow"), ("pdf", "pdf", "pypdfium2")]
)
def test_a_missing_extra_is_named(read, monkeypatch, suffix, format, library):
    content = saved(suffix)
    monkeypatch.delitem(sys.modules, f"taoci.reading.formats.{format}", raising=False)
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.setattr(formats, "_module", formats._module.__wrapped__)
    with pytest.raises(InputError, match=rf"needs {library}.*\[{suffix}\]"):
        read(f"a.{suffix}", content)


@pytest.mark.parametrize("layout", [{"indent": 2}, {"indent": -2}, {"columns": 2, "indent": 2}], ids=str)
def test_a_pdfs_lines_make_paragraphs_across_pages_and_columns(read, layout):
    assert paragraphs(read("a.pdf", documents.as_pdf(PARAGRAPHS, **layout))[0]) == PARAGRAPHS


def test_a_pdfs_repeated_lines_all_count(read):
    assert paragraphs(read("a.pdf", documents.as_pdf([SENTENCE[:30] + "。"] * 6))[0]) == [SENTENCE[:30] + "。"] * 6


def test_a_pdf_with_no_text_layer(read):
    with pytest.raises(InputError, match="no text layer"):
        read("a.pdf", documents.as_pdf([" "]))


def test_word_counts_what_is_shown_once(read):
    box = "<w:txbxContent><w:p><w:r><w:t>框</w:t></w:r></w:p></w:txbxContent>"
    body = f"""<w:document xmlns:w="w" xmlns:mc="mc"><w:p><w:r><w:t>苔</w:t></w:r>
        <w:del><w:r><w:delText>删</w:delText></w:r></w:del><w:moveFrom><w:r><w:t>移</w:t></w:r></w:moveFrom>
        <w:r><w:instrText>HYPERLINK 址</w:instrText></w:r><w:ins><w:r><w:t>灯</w:t><w:br/><w:t>岛</w:t></w:r></w:ins>
        <mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:p></w:document>"""
    notes = '<w:footnotes xmlns:w="w"><w:p><w:r><w:t>注</w:t></w:r></w:p></w:footnotes>'
    content = with_parts(saved("docx"), {"word/document.xml": body, "word/footnotes.xml": notes})
    assert read("a.docx", content)[0].split() == ["苔灯", "岛", "框", "注"]


def test_an_epubs_chapters_come_in_reading_order(read):
    assert paragraphs(read("a.epub", documents.as_epub(PARAGRAPHS, per_chapter=7))[0]) == PARAGRAPHS


def test_subtitles_give_only_what_is_spoken(read):
    events = [r"Dialogue: {}这道\N菜品{{\b1}}不错", "Comment: {}注释", r"Dialogue: {}{{\p1}}m 0 0 l 9 9"]
    lines = "\n".join(event.format("0,0:00:01.00,0:00:02.00,Default,甲,0,0,0,,") for event in events)
    assert read("a.ass", documents.WRITERS["ass"]([]).decode() + lines)[0].split() == ["这道", "菜品不错"]
    cues = "\n\n00:01.000 --> 00:02.000\n你好\n\nNOTE 注\n释\n\n名字\n"
    cues += "00:03.000 --> 00:04.000\n<ruby>苔<rt>tai</rt></ruby>灯\n"
    assert read("a.vtt", "WEBVTT" + cues)[0].split() == ["你好", "苔灯"]


def test_a_web_page_under_a_spreadsheets_name_is_not_called_damaged(read):
    with pytest.raises(InputError, match="Rename it"):
        read("a.xls", "<html><table><tr><td>苔灯</table></html>")


@pytest.mark.parametrize(
    ("xml", "seen"),
    [
        ("<r><a>苔</a><b2>灯</b2><c><d>岛</d></c></r>", "苔 灯 岛"),
        ("<r><hi>苔</hi>灯<pb/>岛<p>潮</p>汐</r>", "苔灯岛 潮 汐"),
        ("\n<?xml version='1.0'?><r>苔&#x706F;&nbsp;岛<!-- 注 --><style type='text/css'>样</style></r>", "苔灯 岛"),
        ("<rss><d><![CDATA[<p>苔<b>灯</b></p>]]></d><d>&lt;p&gt;潮汐&lt;/p&gt;</d></rss>", "苔灯 潮汐"),
        ('<!DOCTYPE r [<!ENTITY e SYSTEM "a.xml">]><r>苔灯&e;</r>', "苔灯"),
    ],
)
def test_xml(read, xml, seen):
    assert read("a.xml", xml)[0].split() == seen.split()


def test_sheets_are_read_as_tables_are(read_runs):
    day = dt.datetime(2024, 3, 1, 19)
    sheets = {
        "三月": [
            ["渔港日志"],
            [],
            ["日期", "正文", "分"],
            [day, "风向变了,\n早点回港。", 5],
            [day.date(), "收网。", 4],
        ],
        "空": [],
        "四月": [["分", "日期", "正文"], [3, 20240401, "天晴了。"]],
    }
    runs, reader = read_runs("a.xlsx", documents.as_workbook(sheets), batch_field="日期", batch_by="month")
    assert "".join(run.text for run in runs) == "风向变了,\n早点回港。\n收网。\n天晴了。\n"
    assert ([batch for run in runs for batch in run.batches], reader.fields) == (
        ["2024-03"] * 2 + ["2024-04"],
        ("正文",),
    )


@pytest.mark.parametrize("fields", [(), ("post.lines",)])
def test_nested_and_missing_values_in_parquet(read_runs, fields):
    rows = [
        {"at": dt.datetime(2024, 3, 1), "post": {"lines": ["风向变了。", "收网。"]}, "vector": [0.5], "by": "张三"},
        {"at": dt.datetime(2024, 4, 1), "post": None, "vector": None, "by": None},
        {"at": dt.datetime(2024, 5, 1), "post": {"lines": ["天晴了。"]}, "vector": [], "by": "李四"},
    ]
    file = io.BytesIO()
    parquet.write_table(pa.Table.from_pylist(rows), file)
    (run,), _ = read_runs("a.parquet", file.getvalue(), fields=fields, batch_field="at", batch_by="month")
    assert run == ("风向变了。\n收网。\n天晴了。\n", [10, 15], ["2024-03", "2024-05"])


def test_an_arrow_stream_of_categories(read):
    table, file = pa.table({"text": pa.array(PARAGRAPHS).dictionary_encode()}), io.BytesIO()
    with pa.ipc.new_stream(file, table.schema) as writer:
        writer.write_table(table)
    assert paragraphs(read("a.arrow", file.getvalue())[0]) == PARAGRAPHS
