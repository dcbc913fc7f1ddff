import codecs
import csv
import io
import json

import numpy as np
import openpyxl
import pytest

from taoci.errors import UsageError
from taoci.export import FORMATS, Corpus, render, workbook, write_file
from taoci.export.known import read_words

WORDS = ["苔灯", "捕雾帆", "青岚合作社"]
HEADER = "word\tcount\tpmi\tleft_entropy\tright_entropy\tscore\tkind\n"


def text_of(pages, format, **options) -> str:
    return b"".join(render(pages, format, corpus=Corpus(100_000), **options)).decode()


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("plain", "5G基站\n"),
        ("ik", "5g基站\n"),
        ("hanlp", "5G基站 n 10\n"),
        ("tsv", HEADER + "5G基站\t10\t7.1235\t1.0000\t2.5000\t0.9000\tnoun\n"),
        ("csv", HEADER.replace("\t", ",") + "5G基站,10,7.1235,1.0000,2.5000,0.9000,noun\n"),
    ],
)
def test_a_line_of_each_format(page, format, expected):
    assert text_of([page(["5G基站"])], format) == expected


def test_missing_values_and_extra_columns(page):
    pages = [page(WORDS[:2], pmi=[np.nan, -1e-9], score=np.nan, trend=-2.5)]
    rows = list(csv.DictReader(io.StringIO(text_of(pages, "csv"))))
    assert [(row["pmi"], row["score"], row["trend"]) for row in rows] == [
        ("", "", "-2.5000"),
        ("0.0000", "", "-2.5000"),
    ]
    first = json.loads(text_of(pages, "jsonl").splitlines()[0])
    assert first == {
        "word": "苔灯",
        "count": 10,
        "pmi": None,
        "left_entropy": 1,
        "right_entropy": 2.5,
        "score": None,
        "kind": "noun",
        "trend": -2.5,
    }


def test_four_decimals_are_those_of_python(page):
    rng = np.random.default_rng(1)
    values = np.concatenate([rng.normal(0, 30, 3000), np.arange(3000) / 20_000, [1e12, 0.03125, -9.99996]])
    lines = text_of([page(["苔灯"] * len(values), pmi=values, count=2**40)], "tsv").splitlines()[1:]
    assert [line.split("\t")[1:3] for line in lines] == [[str(2**40), f"{value:z.4f}"] for value in values]


def test_text_stays_text_in_a_spreadsheet(page):
    batches = ["=1+1", "-新", '甲,"乙"', "@人", "普通"]
    rows = list(csv.DictReader(io.StringIO(text_of([page(["苔灯"] * 5, batch=batches)], "csv"))))
    assert [row["batch"] for row in rows] == ["'=1+1", "'-新", '甲,"乙"', "'@人", "普通"]


def test_only_a_csv_file_gets_a_bom(page, tmp_path):
    for format in FORMATS:
        write_file([page(WORDS, forms=[()] * 3)], format, tmp_path / format, corpus=Corpus(1000), protected=[])
        assert (tmp_path / format).read_bytes().startswith(codecs.BOM_UTF8) == (format == "csv")
    assert text_of([page(WORDS)], "csv").startswith("word")


def test_an_empty_list_keeps_its_header(page):
    assert text_of([], "tsv") == text_of([page([])], "tsv") == HEADER
    assert text_of([page([])], "jieba") == text_of([], "jsonl") == ""


def test_lower_case_leaves_ik_no_duplicates(page):
    assert text_of([page(["T恤", "苔灯"]), page(["t恤", "B树"])], "ik") == "t恤\n苔灯\nb树\n"


def test_hanlp_frequencies_fit_a_java_int(page):
    assert text_of([page(WORDS[:2], count=[0, 2**33])], "hanlp") == "苔灯 n 1\n捕雾帆 n 2147483647\n"


@pytest.mark.parametrize(
    ("format", "kept"), [("jieba", ["B树"]), ("ik", ["𠀀野家", "b树"]), ("rime", ["𠀀野家", "二〇"])]
)
def test_words_that_cannot_match_are_left_out_and_counted(page, tmp_path, format, kept):
    notices = []
    path = tmp_path / "words.dict.yaml"
    pages = [page(["𠀀野家", "B树"]), page(["二〇", "α粒子"])]
    assert write_file(pages, format, path, corpus=Corpus(1000), protected=[], notice=notices.append) == len(kept)
    assert read_words(path, []) == set(kept)
    assert len(notices) == 1
    assert f"Left out {4 - len(kept)} words" in notices[0]


def test_an_unknown_format_is_wrong_usage():
    with pytest.raises(UsageError, match="jieba"):
        render([], "xml", corpus=Corpus(1))


@pytest.mark.parametrize("words", [WORDS, []])
@pytest.mark.parametrize("format", [name for name in FORMATS if name != "synonyms"])
def test_every_format_reads_back(page, tmp_path, format, words):
    write_file([page(words)], format, tmp_path / "list", corpus=Corpus(1000), protected=[])
    assert read_words(tmp_path / "list", []) == set(words)


TERMS = [
    "苔灯",
    "岑·望舒",
    "费多尔·巴夫洛维奇",
    "SD 卡",
    "人工智能+",
    "*ST岚星",
    "维生素B12",
    "“十五五”规划",
    "岚星·α粒子",
]


@pytest.mark.parametrize(
    ("format", "forms"),
    [
        ("jieba", "苔灯 人工智能+ 维生素B12 望舒 费多尔 巴夫洛维奇 SD卡 ST岚星 十五五 规划"),
        ("ik", "苔灯 维生素b12 望舒 费多尔 巴夫洛维奇 sd卡 人工智能 st岚星 十五五 规划"),
        ("hanlp", " ".join(term.replace(" ", "") for term in TERMS)),
        ("sogou", "苔灯 望舒 费多尔 巴夫洛维奇 人工智能 维生素 十五五 规划"),
        ("rime", "苔灯 岑·望舒 望舒 费多尔·巴夫洛维奇 费多尔 巴夫洛维奇 人工智能 维生素 十五五 规划"),
    ],
)
def test_terms_are_written_in_forms_that_the_target_matches_and_each_once(page, tmp_path, format, forms):
    pages = [page(TERMS), page(["费多尔"] if "费多尔 " in forms else [])]
    written = write_file(pages, format, tmp_path / "list", corpus=Corpus(1000), protected=[])
    assert read_words(tmp_path / "list", []) == set(forms.split())
    assert written == len(forms.split())


@pytest.mark.parametrize("format", ["tsv", "csv", "jsonl", "json", "xlsx", "plain"])
def test_any_term_reads_back_whole(page, tmp_path, format):
    terms = [*TERMS, "#苔灯节#", "+1岁", "=苔灯", "Linux 内核", "卡拉 OK", "git 仓库", "C++ 语言"]
    if format != "plain":
        terms += ["#雾屿", "你好，世界", '"甲",乙', "双 11", "华为 Mate", *["'=丙"] * (format != "xlsx")]
    write_file([page(terms)], format, tmp_path / "list", corpus=Corpus(1000), protected=[])
    assert read_words(tmp_path / "list", []) == set(terms)


def test_hanlp_gets_the_tag_of_the_kind_or_else_the_dictionary_s(page):
    words = {"岑望舒": "person", "雾屿港": "place", "捕雾帆": "noun", "发展": "person", "鲁迅": "noun"}
    lines = text_of([page(list(words), kind=list(words.values()))], "hanlp").splitlines()
    assert [line.split()[1] for line in lines] == ["nr", "ns", "n", "vn", "nr"]


@pytest.mark.parametrize("format", ["hanlp", "pkuseg", "jieba"])
def test_a_term_with_a_space_is_closed_up_or_written_as_its_parts(page, format):
    lines = text_of([page(["不忘初心 牢记使命", "iPhone 15", "IP 地址"])], format).splitlines()
    assert [line.split()[0] for line in lines] == ["不忘初心", "牢记使命", "iPhone15", "IP地址"]


def test_json_is_one_array_of_the_objects_of_jsonl(page):
    pages = [
        page(["苔灯", "眠舱"], forms=[("苔灯儿", "苔燈"), ()], example="甲\n乙"),
        page(["雾屿"], forms=[()], example=""),
    ]
    records = json.loads(text_of(pages, "json"))
    assert records == list(map(json.loads, text_of(pages, "jsonl").splitlines()))
    assert [record["forms"] for record in records] == [["苔灯儿", "苔燈"], [], []]
    assert json.loads(text_of([], "json")) == []
    assert [row["forms"] for row in csv.DictReader(io.StringIO(text_of(pages, "csv")))] == ["苔灯儿; 苔燈", "", ""]


def test_text_stays_text_in_a_workbook_and_a_long_list_goes_on_in_another_sheet(page, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "ROWS_A_SHEET", 4)
    texts = ["=1+1", "007", "https://example.com/甲", "<r>甲</r>", " 甲&乙", "{=A1}", "1-2"]
    pages = [page(texts, pmi=np.nan, forms=[("甲", "乙")] * 7)]
    write_file(pages, "xlsx", tmp_path / "list.xlsx", corpus=Corpus(1000), protected=[])
    first, second = (list(sheet.rows) for sheet in openpyxl.load_workbook(tmp_path / "list.xlsx"))
    assert [cell.value for cell in first[0]] == [cell.value for cell in second[0]] == list(pages[0])
    assert [(row[0].value, row[0].data_type) for row in first[1:] + second[1:]] == [(text, "s") for text in texts]
    assert [cell.value for cell in second[1][1:]] == [10, None, 1, 2.5, 0.9, "noun", "甲; 乙"]


def test_synonyms_have_each_group_once_with_solr_s_signs_escaped(page):
    groups = {"岑望舒": ("望舒",), "苔灯": (), "#雾屿": ("雾,屿", "雾=>屿", "雾\\屿"), "望舒": ("岑望舒",)}
    pages = [page([word], forms=[forms]) for word, forms in groups.items()]
    assert text_of(pages, "synonyms").splitlines() == ["岑望舒, 望舒", r"\#雾屿, 雾\,屿, 雾\=>屿, 雾\\屿"]
