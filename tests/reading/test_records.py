import csv
import io
import json

import pytest

from taoci.errors import InputError, UsageError
from taoci.reading import ReadOptions, find_inputs, readers
from taoci.reading.records import MAX_RECORD_CHARACTERS

TEXTS = [f'第{n}天，渔民说："风向变了, 早点回港"。' + "\n第二段；接着写。" * (n % 3 == 0) for n in range(40)]
RECORDS = [{"编号": n, "作者": "张李王"[n % 3] + "小满", "正文": text} for n, text in enumerate(TEXTS)]
EXPECTED = "".join(text + "\n" for text in TEXTS)


def table(records=RECORDS, header=True, **dialect) -> str:
    file = io.StringIO()
    writer = csv.DictWriter(file, list(records[0]), **dialect)
    if header:
        writer.writeheader()
    writer.writerows(records)
    return file.getvalue()


def json_lines(records=RECORDS, ensure_ascii=False) -> str:
    return "".join(json.dumps(record, ensure_ascii=ensure_ascii) + "\n" for record in records)


FILES = {
    "a.csv": table(),
    "semicolons.csv": table(delimiter=";"),
    "tabs.csv": table(delimiter="\t"),
    "quoted.csv": table(quoting=csv.QUOTE_ALL),
    "a.tsv": table(delimiter="\t"),
    "title.csv": "渔港日志\n\n" + table(),
    "padded-title.csv": "渔港日志,,\n导出于 2026 年,,\n,,\n" + table(),
    "hint.csv": "sep=;\n" + table(delimiter=";"),
    "empty-rows.csv": table(lineterminator="\n\n") + ",,\n,,\n",
    "joined.csv": table(RECORDS[:20]) + "\ufeff" + table(RECORDS[20:]),
    "reordered.csv": table(RECORDS[:20]) + table([dict(reversed(record.items())) for record in RECORDS[20:]]),
    "widened.csv": table(RECORDS[:20]) + table([{"stars": 5, **record} for record in RECORDS[20:]]),
    "long-number.jsonl": json_lines().replace(": 7,", f": {'7' * 5000},"),
    "long-number.json": json.dumps(RECORDS).replace(": 7,", f": -{'7' * 5000},"),
    "a.jsonl": json_lines(),
    "escapes.jsonl": json_lines(ensure_ascii=True),
    "blank-lines.jsonl": "\n" + json_lines().replace("}\n", "}\r\n\r\n"),
    "lines.json": json_lines(),
    "lines.txt": json_lines(ensure_ascii=True),
    "array.json": json.dumps(RECORDS),
    "array.jsonl": json.dumps(RECORDS, indent=2, ensure_ascii=False),
    "array-by-line.json": "[\n" + ",\n".join(json_lines().splitlines()) + "\n]",
    "objects.json": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "nan.json": json.dumps([{**RECORDS[0], "分": float("nan")}, *RECORDS[1:]], ensure_ascii=False),
}


@pytest.mark.parametrize("fields", [(), ("正文",)])
@pytest.mark.parametrize("name", FILES)
def test_only_the_text_is_read(read, chunk_size, name, fields):
    text, reader = read(name, FILES[name], fields=fields)
    assert text == EXPECTED
    assert (reader.fields, reader.chose_field) == (("正文",), not fields)
    assert not any("malformed" in notice for notice in reader.notices)


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "array.json"])
def test_several_fields_come_record_by_record(read, name):
    text, _ = read(name, FILES[name], fields=("作者", "正文"))
    assert text == "".join(f"{record['作者']}\n{record['正文']}\n" for record in RECORDS)


@pytest.mark.parametrize(("name", "write"), [("a.csv", table), ("a.jsonl", json_lines), ("a.json", json.dumps)])
def test_several_prose_fields_need_a_choice(read, name, write):
    records = [{"title": f"渔港迎来第{n}个丰收的季节", **record} for n, record in enumerate(RECORDS)]
    with pytest.raises(UsageError, match=r'"title", "正文".*`fields`'):
        read(name, write(records))


def test_a_missing_field_names_those_present(read):
    with pytest.raises(UsageError, match=r'"body".*"正文"'):
        read("a.csv", table(), fields=("body",))
    text, reader = read("a.jsonl", json_lines(), fields=("body", "正文"))
    assert text == EXPECTED
    assert '"body"' in reader.notices[0]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_nested_fields(read, name):
    record = {"data": [{"post": {"text": [text]}, "post.id": "x"} for text in TEXTS]}
    text, reader = read(name, json.dumps(record))
    assert (text, reader.fields) == (EXPECTED, ("data.post.text",))


def test_strings_under_no_key(read):
    assert read("a.json", json.dumps(TEXTS))[0] == EXPECTED
    assert read("a.jsonl", json_lines(TEXTS))[0] == EXPECTED


def test_records_with_no_text_are_not_malformed(read):
    text, reader = read("a.jsonl", json_lines([*RECORDS, {"正文": None}, {}, {"正文": 7}]))
    assert (text, reader.notices) == (EXPECTED, [])


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
@pytest.mark.parametrize("half", ["\\ud83d", "\\ude00"])
def test_half_an_emoji_is_an_edge(read, name, half):
    text, _ = read(name, f'{{"text": "风向{half}变了"}}\n')
    assert text == "风向\ufffd变了\n"


def test_the_field_is_chosen_after_a_start_with_no_chinese(read, chunk_size):
    english = [{"编号": n, "作者": "Li", "正文": "no wind"} for n in range(100)]
    records = english + [{**record, "作者": "Li"} for record in RECORDS]
    assert read("a.csv", table(records))[0] == "no wind\n" * 100 + EXPECTED


def test_a_table_with_no_header_keeps_its_first_row(read):
    text, reader = read("a.csv", table(header=False))
    assert (text, reader.fields) == (EXPECTED, ("3",))
    assert read("a.csv", table(header=False), fields=("3",))[0] == EXPECTED


def test_commas_in_a_single_column_are_punctuation(read):
    assert read("a.csv", "text\n风向变了\n早点回港,别等了\n收网\n")[0] == "风向变了\n早点回港,别等了\n收网\n"


def test_quotes_in_unquoted_tsv_are_text(read, chunk_size):
    lines = ['"风向变了"他说。', "早点回港。", '"别等了，收网。', *["明天再来。"] * 30]
    content = "id\ttext\n" + "".join(f"{n}\t{line}\n" for n, line in enumerate(lines))
    assert read("a.tsv", content)[0].splitlines() == lines


def test_a_spreadsheets_unicode_text_is_a_table_given_its_field(read):
    assert read("a.txt", table(delimiter="\t").encode("utf-16"), fields=("正文",))[0] == EXPECTED


@pytest.mark.parametrize("content", ["正文\n风向变了。\n", "[1] 风向变了。\n", '{风向} "变了"\n'])
def test_plain_text_ignores_fields(read, content):
    text, reader = read("a.txt", content, fields=("正文",))
    assert (text, reader.fields) == (content, ())


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.json", "a.jsonl"])
@pytest.mark.parametrize("content", ["", "\n \n", "\ufeff"])
def test_empty_files(read, name, content):
    assert read(name, content)[0].strip() == ""


@pytest.mark.parametrize("bad", ["9,甲,多了,一格", '9,甲,"引号"之后', '9,甲,"没有关上'])
def test_a_malformed_row_costs_only_itself(read, chunk_size, bad):
    rows = [f"{n},乙,第{n}天风向变了。" for n in range(60)]
    text, reader = read("a.csv", "\n".join(["id,by,text", *rows[:30], bad, *rows[30:]]))
    assert text.splitlines() == [row.split(",")[2] for row in rows]
    assert "a.csv: skipped 1 malformed record, at line 32" in reader.notices[0]


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
@pytest.mark.parametrize("place", [0, 1, 30])
def test_a_malformed_json_line_is_reported(read, chunk_size, name, place):
    lines = json_lines().splitlines(keepends=True)
    lines.insert(place, '{"正文": "没有写完\n')
    text, reader = read(name, "".join(lines))
    assert text == EXPECTED
    assert f"skipped 1 malformed record, at line {place + 1} " in reader.notices[0]


def test_many_malformed_records_refuse_the_file(read):
    with pytest.raises(InputError, match="20 of the 60 records"):
        read("a.jsonl", json_lines() + "不是记录\n" * 20)
    with pytest.raises(InputError, match="20 of the 60 records"):
        read("a.csv", table() + "1,2,3,4\n" * 20)


def test_a_broken_json_document_is_refused_with_its_line(read, chunk_size):
    lines = json.dumps(RECORDS, indent=1).splitlines()
    lines[99] = "oops"
    with pytest.raises(InputError, match="line 100"):
        read("a.json", "\n".join(lines))
    with pytest.raises(InputError, match="not valid JSON"):
        read("a.json", json.dumps(RECORDS)[:-30])


@pytest.mark.parametrize(
    ("name", "start", "filler"),
    [("a.jsonl", '{"t": "', "x"), ("a.json", '["', "x"), ("a.csv", 't,u\n1,"', "x" * 999 + "\n")],
    ids=["jsonl", "json", "csv"],
)
def test_a_record_past_the_limit_is_refused(read, name, start, filler):
    with pytest.raises(InputError, match="limit"):
        read(name, start + filler * ((MAX_RECORD_CHARACTERS + 3_000_000) // len(filler)))


@pytest.mark.parametrize(("name", "write"), [("a.csv", table), ("a.jsonl", json_lines), ("a.json", json.dumps)])
def test_a_whole_novel_fits_in_one_record(read, name, write):
    novel = "风向变了。\n" * 300_000
    assert read(name, write([{"id": 1, "text": novel}]))[0] == novel + "\n"


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize("depth", [300, 100_000])
def test_deep_nesting_is_refused(read, name, depth):
    with pytest.raises(InputError, match="nested"):
        read(name, '{"a":' * depth + '"风"' + "}" * depth + "\n")


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.jsonl", "plain.txt"])
@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
def test_a_file_cut_anywhere_gives_a_prefix(read, name, encoding):
    data = FILES.get(name, EXPECTED.replace("\n", "\r\n")).encode(encoding)
    for size in range(len(data) - 250, len(data)):
        assert EXPECTED.startswith(read(name, data[:size])[0].rstrip("\n\ufffd")), size


@pytest.mark.parametrize("above", ["渔港日志\n\n", "sep=,\n", "来源,渔港\n日期,2026-01-05\n\n"])
def test_a_title_above_a_single_column(read, above):
    assert read("a.csv", above + table([{"text": text} for text in TEXTS]))[0] == EXPECTED


@pytest.mark.parametrize("indent", [None, 1], ids=["one line", "indented"])
@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize("fields", [(), ("text",)])
@pytest.mark.parametrize(
    "document",
    [
        {"author": {"0": "张三", "1": "李四"}, "text": {"0": "下雨了。", "1": "天晴了。"}},
        {"0": {"author": "张三", "text": "下雨了。"}, "1": {"author": "李四", "text": "天晴了。"}},
    ],
    ids=["by column", "by row"],
)
def test_records_keyed_by_number_are_like_an_array(read, document, fields, name, indent):
    assert read(name, json.dumps(document, indent=indent), fields=fields)[0] == "下雨了。\n天晴了。\n"


def test_records_with_no_chinese_are_named(read):
    text, reader = read("a.jsonl", json.dumps(json.dumps({"text": "下雨了。"})) + "\n")
    assert text == ""
    assert "a.jsonl has no Chinese text" in reader.notices[0]


def test_a_long_column_of_names_does_not_hide_the_prose_after_it(read, chunk_size):
    document = {name: {str(row["编号"]): row[name] for row in RECORDS} for name in ("作者", "正文")}
    assert read("a.json", json.dumps(document, indent=1))[0] == EXPECTED


def renamed(records, name):
    return [{"编号": record["编号"], name: record["正文"]} for record in records]


WITH_BLANKS = [  # as a data frame saves two tables that were joined
    {"text": "", "content": ""} | record for record in renamed(RECORDS[:10], "text") + renamed(RECORDS[10:], "content")
]
JOINED = {
    "a.jsonl": json_lines(renamed(RECORDS[:10], "text") + renamed(RECORDS[10:], "content")),
    "a.json": json.dumps(renamed(RECORDS[:10], "text") + renamed(RECORDS[10:], "content")),
    "a.csv": table(renamed(RECORDS[:10], "text")) + table(renamed(RECORDS[10:], "content")),
    "blanks.csv": table(WITH_BLANKS),
    "blanks.jsonl": json_lines(WITH_BLANKS),
}


@pytest.mark.parametrize("likely", [(), (("text",),)])
@pytest.mark.parametrize("name", JOINED)
def test_records_that_keep_their_text_under_another_name_are_read(read, chunk_size, name, likely):
    text, reader = read(name, JOINED[name], likely=likely)
    assert (text, reader.fields, reader.notices) == (EXPECTED, ("text", "content"), [])


@pytest.mark.parametrize("name", JOINED)
def test_what_a_given_field_leaves_unread_is_named(read, chunk_size, name):
    text, reader = read(name, JOINED[name], fields=("text",))
    assert text == "".join(text + "\n" for text in TEXTS[:10])
    assert '30 records lack "text", and their Chinese in "content"' in reader.notices[0]


def test_prose_in_a_field_that_was_empty_at_first_is_named(read, monkeypatch):
    monkeypatch.setattr("taoci.reading.chunks.CHUNK_BYTES", 257)
    records = [{"title": text, "body": text if number > 30 else None} for number, text in enumerate(TEXTS)]
    assert 'Chinese in "body", which was not read' in read("a.jsonl", json_lines(records))[1].notices[0]


def test_a_field_that_was_passed_over_is_not_taken_up_later(read, chunk_size):
    titles = [{"title": f"渔港迎来第{n}个丰收的季节"} for n in range(40)]
    records = [title | record for title, record in zip(titles, RECORDS, strict=True)] + titles
    assert read("a.jsonl", json_lines(records), likely=(("正文",),))[0] == EXPECTED


def test_a_cell_that_equals_a_columns_name_is_no_header(read):
    assert (
        read("a.csv", "type,text\n" + "note,风向变了。\ntext,收网\n" * 3, fields=("text",))[0]
        == "风向变了。\n收网\n" * 3
    )


def test_nan_is_a_number_anywhere_but_in_a_string(read, monkeypatch):
    record = {"v": [1.0, float("nan"), -float("inf")], "text": '风向":NaN,\\"变了\\', "w": float("nan"), "e": "😀"}
    for size in range(1, 12):
        monkeypatch.setattr("taoci.reading.chunks.CHUNK_BYTES", 40 + size)
        assert read("a.json", json.dumps([record] * 9), fields=("text", "e"))[0] == (record["text"] + "\n😀\n") * 9


@pytest.mark.parametrize("top", ['{"title":"苔灯岛"}', '{\n "title": "苔灯岛"\n}'])
@pytest.mark.parametrize("story", ["风向变了。\n", '"风向变了。"\n[1] 他说。\n' * 20])
def test_a_story_under_a_line_of_json_is_plain_text(read, top, story):
    assert read("a.txt", f"{top}\n{story}")[0] == f"{top}\n{story}"


def test_the_advice_for_text_that_is_taken_for_json_works(read):
    content = '{"风向": 变了\n早点回港。\n'
    with pytest.raises(InputError, match='read_as="text"'):
        read("a.txt", content)
    assert read("a.txt", content, read_as="text")[0] == content


def test_an_ambiguous_file_in_a_folder_fails_alone(tmp_path):
    (tmp_path / "a.jsonl").write_text(json_lines([{"a": "风向变了。", "b": "早点回港。"}]), "utf-8")
    (reader,) = readers(find_inputs([tmp_path]).inputs[0], ReadOptions())
    with pytest.raises(InputError, match="several fields"):
        list(reader.runs())


@pytest.mark.parametrize("row_end", ["\n", "\r\n", "\r\r\n"])
def test_a_bare_cr_in_a_cell_ends_a_line_and_not_the_row(read_runs, chunk_size, row_end):
    rows = ["id,text,stars", *["1,苔灯亮了。\r潮汐退了。,5", '2,"雾屿\r到了。",4'] * 40]
    runs, reader = read_runs("a.csv", row_end.join([*rows, ""]))
    assert "".join(run.text for run in runs) == "苔灯亮了。\n潮汐退了。\n雾屿\n到了。\n" * 40
    assert (sum(len(run.ends) for run in runs), reader.notices) == (80, [])


@pytest.mark.parametrize("header", ['"the\nid",text\r', "id,text\n"])
def test_rows_may_end_in_a_bare_cr(read, chunk_size, header):
    text, _ = read("a.csv", header + '1,"苔灯亮了。"\r2,雾屿到了。\r' * 40)
    assert text == "苔灯亮了。\n雾屿到了。\n" * 40
