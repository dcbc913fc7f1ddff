import hashlib
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

from taoci.export import Corpus, render, write_file

RIME_DATA = Path("/usr/share/rime-data")
needs_rime = pytest.mark.skipif(
    not (shutil.which("rime_deployer") and (RIME_DATA / "build/luna_pinyin.table.txt").exists()),
    reason="needs Debian's librime-bin, rime-data-luna-pinyin and rime-essay",
)


def spelt(page, word, kind="noun"):
    lines = b"".join(render([page([word], kind=kind)], "sogou", corpus=Corpus(1000))).decode().splitlines()
    return [line.split()[0].replace("'", " ").strip() for line in lines]


@pytest.mark.parametrize(
    ("word", "kind", "usual"),
    [
        ("苔灯", "noun", "tai deng"),
        ("雾屿银行", "organization", "wu yu yin hang"),
        ("霧嶼銀行", "organization", "wu yu yin hang"),
        ("长雾岭", "place", "chang wu ling"),
        ("绿女略", "noun", "lv nv lue"),
        ("曾望舒", "person", "zeng wang shu"),
        ("單望舒", "person", "shan wang shu"),
        ("尉迟岚", "person", "yu chi lan"),
        ("曾经", "person", "ceng jing"),
        ("单桅帆", "noun", "dan wei fan"),
    ],
)
def test_the_usual_reading_comes_first(page, word, kind, usual):
    assert spelt(page, word, kind)[0] == usual


def test_only_a_reading_in_doubt_has_another(page):
    assert set(spelt(page, "重雾")) == {"zhong wu", "chong wu"}
    assert len(spelt(page, "雾屿银行")) == 1


def test_a_file_for_sogou_is_in_gbk_with_windows_line_ends(page, tmp_path):
    assert write_file([page(["苔灯", "𠀀灯"])], "sogou", tmp_path / "list", corpus=Corpus(1000), protected=[]) == 1
    assert (tmp_path / "list").read_bytes() == "'tai'deng 苔灯\r\n".encode("gbk")


def test_a_scel_file_has_the_layout_of_sogou_s_own(page):
    data = b"".join(render([page(["略雾", "苔灯", "台灯", "岸屿"])], "scel", corpus=Corpus(1000), name="雾屿"))
    assert (data[:4], data[0x130:0x136].decode("utf-16-le")) == (b"\x40\x15\0\0", "雾屿\0")
    assert data[12:28] == hashlib.md5(data[0x1540:]).digest()
    assert struct.unpack_from("<4I", data, 0x120) == (3, 4, 3 * 6, 4 * 6)
    # Many readers take the table of syllables for granted, and start at 0x2628.
    table = data[0x1540:0x2628]
    assert table.startswith(struct.pack("<I3H", 413, 0, 2, ord("a"))) and table.endswith("zuo".encode("utf-16-le"))

    def group(spelling, *words):
        texts = [syllable.encode("utf-16-le") for syllable in spelling.split()]
        places = [table.index(struct.pack("<H", len(text)) + text) for text in texts]
        entries = [b"\4\0" + word.encode("utf-16-le") + b"\x0a\0\x2d" + bytes(9) for word in words]
        return struct.pack("<2H", len(words), 4) + b"".join([table[at - 2 : at] for at in places] + entries)

    assert data[0x2628:] == group("an yu", "岸屿") + group("lue wu", "略雾") + group("tai deng", "苔灯", "台灯")


def compiled(table: Path) -> dict[tuple[str, str], float]:
    """The best weight of each spelling and word."""
    weights = {}
    for line in table.read_text("utf-8").splitlines():
        if not line.startswith("#") and line.count("\t") == 2:
            word, code, weight = line.split("\t")
            weights[code, word] = max(weights.get((code, word), 0), float(weight))
    return weights


@needs_rime
def test_luna_pinyin_gains_the_words_and_loses_nothing(page, tmp_path):
    name = "雾屿 2026"
    new = {"苔灯": "tai deng", "企业": "qi ye", "圣盔谷": "sheng kui gu", "寿机": "shou ji", "岑·望舒": "cen wang shu"}
    preset = ["手機", "銀行", "還有", "明朝", "中國"]
    listed = page([*new, *preset], count=[10**9] * len(new) + [7] * len(preset))
    write_file([listed], "rime", tmp_path / f"{name}.dict.yaml", corpus=Corpus(1000), protected=[])
    # Compiling all of the preset vocabulary takes seconds, so this has only the words that concern us.
    before = compiled(RIME_DATA / "build/luna_pinyin.table.txt")
    codes = {code for code, word in before if word in preset} | set(new.values())
    before = {key: weight for key, weight in before.items() if key[0] in codes}
    rivals = {word for _, word in before}
    essay = (RIME_DATA / "essay.txt").read_text("utf-8").splitlines(keepends=True)
    (tmp_path / "essay.txt").write_text("".join(line for line in essay if line.split("\t")[0] in rivals), "utf-8")
    shutil.copy(RIME_DATA / "luna_pinyin.dict.yaml", tmp_path)
    (tmp_path / "extended.dict.yaml").write_text(
        f'---\nname: extended\nversion: a\nuse_preset_vocabulary: true\nimport_tables: [luna_pinyin, "{name}"]\n...\n',
        "utf-8",
    )
    (tmp_path / "main.schema.yaml").write_text(
        'schema: {schema_id: main, name: main, version: "1"}\ntranslator: {dictionary: extended}\n', "utf-8"
    )
    command = ["rime_deployer", "--compile", "main.schema.yaml", ".", ".", "build"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    after = compiled(tmp_path / "build/extended.table.txt")

    assert all(after[code, word] > 0 for word, code in new.items())
    assert [code for code, word in after if word == "苔灯"] == ["tai deng"]
    assert [key for key, weight in before.items() if after.get(key, -1) < weight] == []
    assert max((key for key in after if key[0] == "shou ji"), key=after.get)[1] == "手機"
