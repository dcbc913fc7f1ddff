"""Files as real programs write them, which a plain use of each library misreads, refuses, or takes gigabytes for."""

import datetime as dt
import io
import json
import quopri
import struct
import zipfile
import zlib

import openpyxl
import pyarrow as pa
import pytest
import xlwt
from pyarrow import parquet

import documents
from taoci.errors import InputError
from taoci.reading import ReadOptions, find_inputs, readers, summed_up, without_markup
from taoci.reading.formats import html

SAID = "岛上的居民点起苔灯，庆祝潮汐节。"


def legacy_zip(members, encoding, unicode_paths=False):
    """With names that are not flagged as UTF-8, as Windows programs write them."""

    class Info(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding, "replace"), 0

    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            info = Info(name)
            if unicode_paths:
                field = struct.pack("<BL", 1, zlib.crc32(info._encodeFilenameFlags()[0])) + name.encode()
                info.extra = struct.pack("<HH", 0x7075, len(field)) + field
            archive.writestr(info, content)
    return file.getvalue()


def members_of(path, content, **options):
    path.write_bytes(content)
    found = {}
    for reader in readers(find_inputs([path]).inputs[0], ReadOptions(**options)):
        name = reader.input.name[len(str(path)) + 1 :].replace("\\", "/")
        try:
            found[name] = "".join(run.text for run in reader.runs())
        except InputError as error:
            found[name] = error.reason
    return found


@pytest.mark.parametrize(("encoding", "unicode_paths"), [("gbk", True), ("ascii", True), ("gbk", False)])
def test_members_with_chinese_names(tmp_path, encoding, unicode_paths):
    members = {"雾屿记.txt": "岑望舒", "苔灯志.txt": "闻人棠", "潮汐考.txt": "鲍阿婆"}
    assert members_of(tmp_path / "a.zip", legacy_zip(members, encoding, unicode_paths)) == members


@pytest.mark.parametrize(
    ("names", "encoding"),
    [(["芯片"], "gbk"), (["芯片", "苔灯志"], "gbk"), (["遙控"], "big5"), (["café"], "utf-8"), (["岑"], "gbk")],
)
def test_names_whose_bytes_fit_several_encodings(tmp_path, names, encoding):
    members = {f"{name}.txt": SAID for name in names}
    assert members_of(tmp_path / "a.zip", legacy_zip(members, encoding)) == members


def test_big5_names_can_be_excluded(tmp_path):
    content = legacy_zip({"草稿/甲.txt": SAID, "成功.txt": SAID}, "cp950")  # 功 ends in the byte of a backslash
    assert members_of(tmp_path / "a.zip", content, exclude=("草稿",)) == {"草稿/甲.txt": "excluded", "成功.txt": SAID}


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_members_that_share_a_name_are_all_read(tmp_path):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, text in [("a.txt", "甲"), ("a (2).txt", "乙"), ("a.txt", "丙"), ("./a.txt", "丁")]:
            archive.writestr(name, text)
    found = members_of(tmp_path / "a.zip", file.getvalue())
    assert found == {"a.txt": "甲", "a (2).txt": "乙", "a (2) (2).txt": "丙", "a (3).txt": "丁"}


def book(
    page,
    encoding="utf-8",
    metadata="",
    spine='<itemref idref="a"/>',
    link='href="%E6%AD%A3%E6%96%87.xhtml"',
    saved="utf-8",
):
    items = f'<item id="a" {link}/><item id="b" href="gone.xhtml"/>'
    members = {
        "META-INF/container.xml": '<container><rootfile full-path="OPS/a.opf"/></container>',
        "OPS/a.opf": f"<package>{metadata}<manifest>{items}</manifest><spine>{spine}</spine></package>".encode(saved),
        "OPS/正文.xhtml": f"<html><head><title/></head><body>{page}</body></html>",
    }
    return legacy_zip(members, encoding)


@pytest.mark.parametrize(
    "content",
    [
        book(SAID),
        book(SAID, "gbk"),
        book(SAID, metadata='<dc:title/><dc:creator opf:role="aut">甲 & 乙</dc:creator>'),
        book(f'<p><a id="x" style="display:none"/><span hidden=""/>{SAID[:8]}<rt/>{SAID[8:]}</p>'),
        book(f"<p>{SAID[:8]}<![CDATA[{SAID[8:]}]]></p>"),
        book(SAID, link='href="正文.xhtml#top" media-type="text/xml"'),
        book(SAID, link='href="正文.xhtml"', saved="gbk"),
        book(SAID, saved="utf-16"),
    ],
    ids=["unflagged UTF-8", "GBK", "undeclared prefix", "self-closed", "CDATA", "odd link", "GBK list", "UTF-16 list"],
)
def test_irregular_books(read, content):
    text, reader = read("a.epub", content)
    assert (text.split(), reader.notices) == ([SAID], [])


def test_a_books_missing_page_is_named(read):
    text, reader = read("a.epub", book(SAID, spine='<itemref idref="b"/><itemref idref="a"/>'))
    assert (text.split(), ["gone.xhtml" in notice for notice in reader.notices]) == ([SAID], [True])


def word(body, **parts):
    return documents.as_zip({"word/document.xml": f'<w:document xmlns:w="w">{body}</w:document>', **parts})


MIME = 'Content-Type: multipart/related; boundary="b"\n\n--b\nContent-Type: text/html; charset="utf-8"\n'
MIME += "Content-Transfer-Encoding: quoted-printable\n\n{}\n--b--\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.mht", MIME.format(f"<p>{SAID}</p>")),
        ("b.mht", MIME.format(quopri.encodestring(f"<p>{SAID}</p>".encode()).decode())),
        ("a.html", f"<p>{SAID}</p>".encode("gbk")),
        ("a.txt", SAID),
        ("a.docx", word(f"<w:p><w:t>{SAID}</w:t></w:p>")),
    ],
    ids=["mht", "quoted mht", "html", "txt", "docx"],
)
def test_a_page_embedded_in_word(read, name, content):
    links = f'<Relationships><Relationship Id="x" Target="/word/{name}"/></Relationships>'
    parts = {"word/_rels/document.xml.rels": links, f"word/{name}": content}
    assert read("a.docx", word('<w:altChunk r:id="x"/>', **parts))[0].split() == [SAID]


@pytest.mark.parametrize(
    "middle",
    [
        r"<w:fldChar/><w:instrText>EQ \o\ad(\s\up 9(tái),</w:instrText><w:instrText>苔)</w:instrText><w:fldChar/>",
        r'<w:fldSimple w:instr="eq \o\ac(○,苔)"/>',
        "<w:t>苔</w:t><w:del><w:r><w:br/><w:tab/></w:r></w:del>",
        "<w:t>苔</w:t><w:pPr><w:rPr><w:del/></w:rPr></w:pPr></w:p><w:p>",
    ],
    ids=["phonetic guide", "simple field", "deleted line break", "deleted paragraph mark"],
)
def test_words_fields_and_deletions_cut_no_word(read, middle):
    assert read("a.docx", word(f"<w:p><w:t>点起</w:t>{middle}<w:t>灯</w:t></w:p>"))[0] == "点起苔灯\n"


def test_a_deeply_nested_word_file_is_refused(read):
    with pytest.raises(InputError, match="nested deeper"):
        read("a.docx", word("<w:sdt>" * 2000))


def as_parquet(**columns):
    parquet.write_table(pa.table(columns), file := io.BytesIO(), compression="zstd", store_schema=False)
    return file.getvalue()


@pytest.mark.parametrize(
    "column",
    [
        lambda: pa.array([SAID.encode(), None], pa.binary()),
        lambda: pa.array([SAID.encode(), None], pa.binary(len(SAID.encode()))),
        lambda: pa.array([[SAID.encode()], []]),
        lambda: pa.array([[("zh", SAID), ("en", "Lamps")], None], pa.map_(pa.string(), pa.string())),
        pytest.param(
            lambda: pa.array([json.dumps({"body": SAID}), None], pa.json_()),
            marks=pytest.mark.skipif(not hasattr(pa, "json_"), reason="This pyarrow cannot write JSON columns."),
        ),
    ],
    ids=["binary", "fixed size", "list of binary", "map", "json"],
)
def test_parquet_columns_of_other_types(read, column):
    image = b"\x89PNG\0" + "图片里碰巧有的字节，不是正文。".encode()
    assert read("a.parquet", as_parquet(text=column(), image=[image, image]))[0] == SAID + "\n"


def test_a_long_value_that_repeats_is_read_in_small_batches_and_only_so_far(read_runs, monkeypatch):
    monkeypatch.setattr("taoci.reading.formats.arrow._MAX_BATCH_BYTES", 100_000)
    sizes, batches = [], parquet.ParquetFile.iter_batches
    monkeypatch.setattr(
        parquet.ParquetFile, "iter_batches", lambda *given, **named: sizes.append(given[1]) or batches(*given, **named)
    )
    content = as_parquet(text=pa.DictionaryArray.from_arrays([0] * 100, [SAID * 1000]))
    assert sum(len(run.ends) for run in read_runs("a.parquet", content)[0]) == 100
    assert max(sizes) <= 3
    monkeypatch.setattr("taoci.reading.opened.FREE_EXPANSION", 1_000_000)
    with pytest.raises(InputError, match="limit of 200 times"):
        read_runs("a.parquet", content)


def test_a_carriage_return_in_a_cell(read):
    content = documents.as_workbook({"表": [("id", "text", "by"), (1, "点灯。_x000D_收网。", "a"), (2, SAID, "b")]})
    assert read("a.xlsx", content, fields=("text",))[0].split() == ["点灯。", "收网。", SAID]


def test_an_xls_file_whose_directory_is_out_of_order(read_runs):
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("表")
    for row, cells in enumerate([("日期", "正文"), (dt.date(2024, 3, 1), SAID)]):
        for place, cell in enumerate(cells):
            sheet.write(row, place, cell, xlwt.easyxf(num_format_str="yyyy-mm-dd"))
    workbook.save(file := io.BytesIO())
    # As JExcelAPI does, give the Workbook stream a left sibling whose name sorts after its own.
    data = bytearray(file.getvalue())
    at = data.index("Workbook".encode("utf-16-le"))
    name = "\5SummaryInformation\0".encode("utf-16-le")
    data[at + 128 : at + 256] = struct.pack("<64sHBBiii36xiq", name, len(name), 2, 1, -1, -1, -1, -2, 0)
    data[at + 68 : at + 72] = struct.pack("<i", 2)
    (run,), _ = read_runs("a.xls", bytes(data), batch_field="日期", batch_by="day")
    assert (run.text, run.batches) == (SAID + "\n", ["2024-03-01"])


def test_a_stray_value_far_from_the_table_is_refused_but_a_stray_style_is_not(read):
    def saved(value):
        workbook = openpyxl.Workbook()
        workbook.active["A1"], workbook.active["CQ1048576"] = SAID, value
        workbook.active["CQ1048576"].number_format = "0.00"
        workbook.save(file := io.BytesIO())
        return file.getvalue()

    assert read("a.xlsx", saved(None))[0] == SAID + "\n"
    with pytest.raises(InputError, match="stray value"):
        read("a.xlsx", saved(1))


def test_a_stray_value_in_an_open_document_sheet_is_refused(read):
    cell = '<table:table-cell office:value-type="float"/>'
    rows = f'<table:table-row>{cell}</table:table-row><table:table-row table:number-rows-repeated="999999"/>'
    rows += f'<table:table-row><table:table-cell table:number-columns-repeated="90"/>{cell}</table:table-row>'
    with pytest.raises(InputError, match="stray value"):
        read("a.ods", documents.as_zip({"content.xml": f"<table:table>{rows}</table:table>"}))


def test_a_long_string_that_many_cells_share_is_refused(read):
    rows = "".join(f'<row><c r="A{n}" t="s"><v>1</v></c></row>' for n in range(1, 5000))
    strings = f"<sst><si/><si><t>{SAID * 2000}</t></si></sst>"
    with pytest.raises(InputError, match="limit of 200 times"):
        read("a.xlsx", documents.as_zip({"xl/sharedStrings.xml": strings, "xl/worksheets/sheet1.xml": rows}))


@pytest.mark.parametrize("line", ["<font size={}>苔灯</p>", "<p><b id={}>苔灯</p>", "<span id={}>苔灯</p>"])
def test_tags_that_are_never_closed_do_not_pile_up_in_the_parser(read, monkeypatch, line):
    parser, sizes = html.LexborHTMLParser, []

    def measured(page):
        sizes.append((page.count(" id=") + page.count(" size="), len((tree := parser(page)).css("*"))))
        return tree

    monkeypatch.setattr(html, "LexborHTMLParser", measured)
    assert read("a.html", "".join(map(line.format, range(3000))))[0].split() == ["苔灯"] * 3000
    assert max(tags for tags, _ in sizes) <= 1000
    assert sum(nodes for _, nodes in sizes) < 3 * 3000


@pytest.mark.parametrize("charset", [b"windows-1252", b"ISO-8859-2"])
def test_a_page_that_declares_a_western_charset(read, charset):
    head = b'<meta http-equiv=Content-Type content="text/html; charset=%s">' % charset
    paragraph = f"<p>\xa0“{SAID}”—café</p>"
    assert read("a.html", head + paragraph.encode("cp1252", "xmlcharrefreplace") * 30)[0].count(SAID + "”—café") == 30
    for encoding in ("gbk", "utf-8"):  # and wrongly so
        assert read("a.html", head + SAID.encode(encoding))[0].split() == [SAID]


@pytest.mark.parametrize(
    ("xml", "seen"),
    [
        (
            "<r><d><![CDATA[<P>苔<B>灯</B></P><FONT face=宋体>岛]]></d><d>&lt;p&gt;潮&amp;nbsp;汐</d></r>",
            "苔灯 岛 潮 汐",
        ),
        ("<r><style>复古风</style><script>开场白</script></r>", "复古风 开场白"),
        ("<html><style>样</style><p>苔灯</p></html>", "苔灯"),
        ('<r><u who="甲">苔灯</u><u who="乙">岛上</u></r>', "苔灯 岛上"),
        ("<r><i>苔灯</i><i>岛上</i></r>", "苔灯 岛上"),
    ],
)
def test_xml_whose_tags_look_like_html(read, xml, seen):
    assert read("a.xml", xml)[0].split() == seen.split()


def test_webvtt_with_word_times_and_rolling_lines(read):
    cues = [
        "00:01.000 --> 00:03.000\n \n去<00:00:01.500><c>苔</c><00:02.000><c>灯岛</c>",
        "00:03.000 --> 00:03.010\n去苔灯岛\n ",
        "00:03.010 --> 00:05.000\n去苔灯岛\n很<00:00:04.000><c>冷</c>",
        "00:05.000 --> 00:06.000\n很冷",
    ]
    assert read("a.vtt", "\n\n".join(["WEBVTT\nKind: captions", *cues]))[0].split() == ["去苔灯岛", "很冷", "很冷"]


@pytest.mark.parametrize(
    ("columns", "values"),
    [
        ("Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect", ",,0,0,0,"),
        ("Layer, Start, End, Style", ""),
    ],
)
def test_ass_without_styles_and_with_a_line_in_two_layers(read, columns, values):
    lines = "".join(f"Dialogue: {layer},0:00:01.00,0:00:02.00,字幕{values},苔灯,亮了\n" for layer in (0, 1))
    assert read("a.ass", f"[Script Info]\n\n[Events]\nFormat: {columns}, Text\n{lines}")[0].split() == ["苔灯,亮了"]


@pytest.mark.parametrize(
    ("suffix", "content"),
    [("docx", word("<w:p/>")), ("txt", "Lamps"), ("json", '{"a": "b"}')],
    ids=["docx", "txt", "json"],
)
def test_every_document_that_gives_no_chinese_is_named(read, suffix, content):
    names = [f"{n}.{suffix}" for n in range(5)]
    notices = [(name, notice) for name in names for notice in read(name, content)[1].notices]
    assert all(f"{name} has no Chinese" in notice for name, notice in zip(names, summed_up(notices), strict=True))


def test_markup_can_be_taken_from_text_that_is_already_decoded():
    assert [without_markup(name, "<p>苔<b>灯</b></p>").strip() for name in ("a.md", "a.xml")] == ["苔灯"] * 2
    assert without_markup("a.txt", "<p>苔") == "<p>苔"
