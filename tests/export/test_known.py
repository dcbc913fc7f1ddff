import json

import openpyxl
import pytest

from taoci.errors import InputError
from taoci.export import Corpus, render
from taoci.export.known import read_known, read_words

WORDS = {"苔灯", "捕雾帆", "5G基站"}
GLOSSARY = [
    {"src": "苔灯", "dst": "moss lamp", "info": "器物"},
    {"src": "捕雾帆", "dst": "fog sail", "info": "渔具"},
    {"src": "5G基站", "dst": "base station", "info": "设施"},
]
JSON_LISTS = {
    "objects": GLOSSARY,
    "objects with Chinese keys": [{"分类": row["info"], "名称": row["src"]} for row in GLOSSARY],
    "objects with unfamiliar keys": [{"en": row["dst"], "zh": row["src"], "n": None} for row in GLOSSARY],
    "objects under a key": {"title": "岛上的词", "terms": GLOSSARY},
    "objects of one pair": [{row["src"]: row["dst"]} for row in [*GLOSSARY, GLOSSARY[0]]],
    "an array": sorted(WORDS),
    "rows": [[row["src"], 3] for row in GLOSSARY],
    "words and meanings": {row["src"]: row["info"] for row in GLOSSARY},
    "words and counts": dict.fromkeys(WORDS, 3),
    "words and details": {row["src"]: {"info": row["info"]} for row in GLOSSARY},
    "English first": {row["dst"]: row["src"] for row in GLOSSARY},
    "other names": {"苔灯": ["苔灯", "捕雾帆"], "5G基站": []},
}
LISTS = {
    **{f"JSON, {name}": json.dumps(value, ensure_ascii=False, indent=2) for name, value in JSON_LISTS.items()},
    **{f"escaped JSON on one line, {name}": json.dumps(value) for name, value in JSON_LISTS.items()},
    "JSON Lines": "\n".join(map(json.dumps, GLOSSARY)),
    "JSON from a chatbot": f"```json\n// 岛上的词\n{json.dumps(GLOSSARY)}\n```\n",
    "two words in one cell": '序号,术语\n1,"苔灯\n捕雾帆"\n2,5G基站\n',
    "arrows": "苔灯->moss lamp #器物\n捕雾帆->fog sail #渔具\n5G基站->base station #设施\n",
    "one column under a heading": "Term\n苔灯\n捕雾帆\n5G基站\n",
    "pinyin first": "tai deng 苔灯\nbuwufan 捕雾帆\njizhan 5G基站\n",
    "comments and blank lines": "# 岛上的词\r\n苔灯\r\n\r\n  ５Ｇ基站  \r\n#不要\r\n捕雾帆",
    "jieba": "苔灯 12 n\n5G基站\t3\n捕雾帆 nz\n",
    "hanlp": "苔灯 n 12 v 3\n5G基站 nz 3\n捕雾帆 n 1\n",
    "a title and a header": '词表\ncount;word\n3;"苔灯"\n;\n4;5G基站\n5;捕雾帆\n',
    "a glossary": '序号,术语,释义\n1,苔灯,"一种灯,会发光"\n2,捕雾帆,集水的网\n3,5G基站,通信设施\n',
    "an error in another column": "序号,术语\n#N/A,苔灯\n2,捕雾帆\n3,5G基站\n",
    "a word and its class": "苔灯,名词\n捕雾帆,名词\n5G基站,名词\n",
    "any heading beside familiar ones": "分类,名称,说明\n器物,苔灯,灯\n渔具,捕雾帆,网\n设施,5G基站,塔\n",
    "the same, of two columns": "物品\t备注\n苔灯\t灯\n捕雾帆\t网\n5G基站\t塔\n",
    "no header": "1,器物,苔灯,一种会发光的灯。\n2,器物,捕雾帆,用来集水的网。\n3,器物,5G基站,山上的通信设施。\n",
    "a word and its meaning": "苔灯,一种灯\n捕雾帆,集水网\n5G基站,设施\n",
    "the same, with a colon": "苔灯：一种灯，会发光\n捕雾帆：集水网\n5G基站：设施\n",
    "the same, in English": "苔灯 moss lamp\n捕雾帆 Fog Sail\n5G基站 base station\n",
    "a term that could be a heading": "lamp,苔灯\nstring,捕雾帆\nstation,5G基站\n",
    "English first": "moss lamp\t苔灯\nfog sail\t捕雾帆\nbase station\t5G基站\n",
    "markdown": "| 序号 | 术语 |\n|---|---|\n| 1 | 苔灯 |\n| 2 | 捕雾帆 |\n| 3 | 5G基站 |\n",
    "numbered": "1. 苔灯\n2、捕雾帆\n3. 5G基站\n",
    "bullets": "- 苔灯\n- 捕雾帆\n- 5G基站\n",
    "sogou": "'tai'deng 苔灯\n'bu'wu'fan 捕雾帆\n'wu'g'ji'zhan 5G基站\n",
    "custom phrases": "td,1=苔灯\nbwf,1=捕雾帆\njz,2=5G基站\n",
    "fcitx": "苔灯 tai'deng 0\n捕雾帆 bu'wu'fan 0\n5G基站 ji'zhan 0\n",
    "baidu": "苔灯(tai|deng) 1\n捕雾帆(bu|wu|fan) 2\n5G基站(ji|zhan) 3\n",
    "a rime user dictionary": (
        "# Rime user dictionary\n#@/db_name\tluna_pinyin\n"
        "tai deng \t苔灯\tc=1 d=0.9 t=3\nbu wu fan \t捕雾帆\tc=2 d=1 t=4\nji zhan \t5G基站\tc=1 d=1 t=5\n"
    ),
    "rime, code first": "---\nname: x\ncolumns: [code, text]\n...\naco\t苔灯\nrfm\t捕雾帆\nadu\t5G基站\n",
    "words that share a code": "acos 苔灯 捕雾帆\nadu 5G基站\n",
    "between commas": "苔灯,捕雾帆, 5G基站\n",
    "between commas, wrapped": "苔灯,捕雾帆,\n5G基站,\n",
    "between Chinese commas": "苔灯，5G基站、捕雾帆\n",
    "between slashes": "苔灯/捕雾帆、5G基站\n",
    "as a sentence": "苔灯、5G基站、捕雾帆。\n",
    "in classes": "器物：苔灯、捕雾帆\n设施：5G基站、苔灯。\n",
    "a cast": "角色,姓名\n主角,苔灯\n配角,捕雾帆\n反派,5G基站\n",
    "circled": "①苔灯\n②捕雾帆\n③5G基站\n",
    "bold": "- **苔灯**：一种灯\n- **捕雾帆**：网\n- **5G基站**：塔\n",
    "in brackets": "【苔灯】一种灯\n【捕雾帆】网\n【5G基站】塔\n",
    "quoted": "'苔灯',\n'捕雾帆',\n'5G基站'\n",
    **{
        f"each with {gloss}": f"苔灯{gloss}\n捕雾帆{gloss}\n5G基站{gloss}\n"
        for gloss in ("（一种灯）", " (a lamp)", " - 释义", "——释义", "=a lamp", "/n", ":1")
    },
    "between spaces": "5G基站 苔灯 捕雾帆\n",
}


@pytest.fixture
def saved(tmp_path):
    def saved(content, encoding="utf-8"):
        (tmp_path / "list.txt").write_bytes(content.encode(encoding))
        return tmp_path / "list.txt"

    return saved


@pytest.mark.parametrize("layout", LISTS)
def test_lists_as_people_keep_them(saved, layout):
    notices = []
    assert read_words(saved(LISTS[layout]), notices) == WORDS
    assert "Read 3 words" in notices[-1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030", "utf-16"])
def test_encodings(saved, encoding):
    assert read_words(saved(LISTS["a glossary"], encoding), []) == WORDS


def test_cc_cedict_gives_both_scripts(saved):
    content = "# CC-CEDICT\n#! version=1\n苔燈 苔灯 [tai2 deng1] /moss lamp, a; b/\n潮汐 潮汐 [chao2 xi1] /tide/\n"
    assert read_words(saved(content), []) == {"苔燈", "苔灯", "潮汐"}


def test_a_few_frequencies_in_a_plain_list(saved):
    assert read_words(saved("苔灯\n潮汐币\n眠舱\n捕雾帆 5 n\n雾屿,3\n"), []) >= {"苔灯", "捕雾帆", "雾屿"}


def test_the_chinese_lines_show_whether_a_number_after_latin_is_a_frequency(saved):
    assert read_words(saved("苔灯\niPhone 15\niPad mini\n"), []) == {"苔灯", "iPhone 15", "iPad mini"}
    assert read_words(saved("苔灯 3\niPhone 15\n"), []) == {"苔灯", "iPhone"}
    assert read_words(saved("iPhone 15\n"), []) == {"iPhone 15", "iPhone"}


def test_a_known_term_is_known_with_or_without_its_spaces_and_with_any_dot(saved):
    assert read_known(saved("SD卡\nIP 地址\n岑•望舒\n"), []) >= {"SD 卡", "IP地址", "岑·望舒", "岑・望舒"}


def test_what_is_no_word_list(saved, tmp_path):
    with pytest.raises(InputError, match="no word list"):
        read_known(saved('{"text": "a"}\n'), [])
    with pytest.raises(InputError, match="not valid JSON"):
        read_known(saved('["苔灯", 捕雾帆]\n'), [])
    with pytest.raises(InputError, match="misread"):
        read_known(saved("芯\n", "gbk"), [])
    with pytest.raises(InputError, match=r"gone\.txt"):
        read_known(tmp_path / "gone.txt", [])


@pytest.mark.parametrize("term", ["双 11", "C 语言", "维生素 B12", "*ST岚星", "人工智能+", "“十五五”规划", "3.5寸硬盘"])
def test_a_list_of_one_term(saved, term):
    assert read_words(saved(term), []) == {term}


def test_one_very_long_line_of_words(saved):
    words = {chr(0x4E00 + number // 300) + chr(0x5E00 + number % 300) for number in range(90_000)}
    assert read_words(saved("、".join(words)), []) == words


def test_terms_that_start_with_latin_stay_whole(saved):
    terms = ["git 仓库", "bash 脚本", "swap 分区", "alpha 版", "macOS 系统"]
    assert read_words(saved("\n".join(terms)), []) == set(terms)
    assert "脚本" not in read_known(saved("\n".join(terms)), [])


@pytest.mark.parametrize(
    ("word", "encoding"), [("联合国宪章", "gbk"), ("芯片", "gbk"), ("凭什么", "gbk"), ("遙控", "big5")]
)
def test_one_word_is_enough_to_tell_the_encoding(saved, word, encoding):
    assert read_words(saved(word, encoding), []) == {word}


def test_every_sheet_of_a_workbook_is_read_by_its_own_header(tmp_path):
    book = openpyxl.Workbook()
    for row in [["岛上的词"], [], ["info", "src", "dst"], ["器物", "苔灯", "moss, lamp"], ["器物", "眠舱", "甲\n乙"]]:
        book.active.append(row)
    for rows in [["捕雾帆"], ["雾屿"]], [[1, "5G基站", "一种设施。"], [2, "潮汐币", "一种钱。"]], []:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "list.xlsx")
    assert read_words(tmp_path / "list.xlsx", []) == WORDS | {"眠舱", "雾屿", "潮汐币"}


def test_a_scel_file_may_end_in_other_data_but_not_early(page, tmp_path):
    data = b"".join(render([page(["苔灯", "捕雾帆"])], "scel", corpus=Corpus(1000)))
    (tmp_path / "list.scel").write_bytes(data + "DELTBL".encode("utf-16-le"))
    assert read_words(tmp_path / "list.scel", []) == {"苔灯", "捕雾帆"}
    (tmp_path / "list.scel").write_bytes(data[:-15])
    with pytest.raises(InputError, match="incomplete Sogou"):
        read_words(tmp_path / "list.scel", [])


def test_wubi_codes_are_no_part_of_the_words(saved):
    assert read_words(saved("acos 苔灯\nhntw 眠舱\nftmg 雾屿\niiii 潮汐\n"), []) == {"苔灯", "眠舱", "雾屿", "潮汐"}


def test_our_own_header_outranks_a_word_that_looks_like_one(saved):
    assert read_words(saved("word\n苔灯\n正文\n雾屿\n"), []) == {"苔灯", "正文", "雾屿"}
