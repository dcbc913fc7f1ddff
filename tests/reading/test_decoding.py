import bz2
import gzip
import io
import lzma
import random
import zipfile

import pytest

from taoci.errors import InputError, UsageError
from taoci.export.known import read_words
from taoci.reading import NotText, ReadOptions, find_inputs, readers

try:
    from compression import zstd
except ImportError:
    from backports import zstd

SIMPLIFIED = "清晨的港口还没有醒来，渔民已经把网收好了。\n他们说今年的风向和往年不同，出海的时间也要跟着改。\n" * 20
TRADITIONAL = "清晨的港口還沒有醒來，漁民已經把網收好了。\n他們說今年的風向和往年不同，出海的時間也要跟著改。\n" * 20
COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("bom", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", [SIMPLIFIED, TRADITIONAL + "𠮷野家"], ids=["simplified", "traditional"])
def test_every_encoding_gives_the_same_text(read, chunk_size, text, encoding, bom, line_end):
    assert read("a.txt", (bom + text.replace("\n", line_end)).encode(encoding))[0] == text


def test_big5_is_not_taken_for_gb18030(read, chunk_size):
    text, reader = read("a.txt", TRADITIONAL.encode("big5"))
    assert (text, reader.notices) == (TRADITIONAL, [])


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_with_no_bom_and_hardly_any_ascii_asks_for_its_encoding(read, encoding):
    text = (SIMPLIFIED.replace("\n", "") + "\n") * 3
    with pytest.raises(InputError, match=r"UTF-16 with no BOM.*`encoding"):
        read("a.txt", text.encode(encoding))
    assert read("a.txt", text.encode(encoding), encoding=encoding)[0] == text


@pytest.mark.parametrize(
    ("opening", "encoding"),
    [(b"\xff", "gbk"), (b"\x80", "gbk"), (b"\xff", "utf-8"), (b"\xa3\xe1", "cp950"), (b"\x81\xa1", "cp950")],
)
def test_an_odd_sign_at_the_start_costs_only_itself(read, opening, encoding):
    text, _ = read("a.txt", opening + TRADITIONAL.encode(encoding))
    assert text == "\ufffd" * len(opening) + TRADITIONAL


@pytest.mark.parametrize("drawing", ["━" * 400 + "\n", "┏━━┳━━┓\n┃　　┃　　┃\n┗━━┻━━┛\n" * 40], ids=["rule", "boxes"])
def test_a_book_that_opens_with_a_drawing(read, drawing):
    text, reader = read("a.txt", (drawing + SIMPLIFIED).encode("gbk"))
    assert (text, reader.notices) == (drawing + SIMPLIFIED, [])


@pytest.mark.parametrize("encoding", [None, "big5"])
def test_big5_from_windows(read, encoding):
    text = "裏面恒常\n" + TRADITIONAL
    assert read("a.txt", text.encode("cp950"), encoding=encoding)[0] == text


@pytest.mark.parametrize("encoding", ["utf-32-le", "utf-32-be"])
def test_utf32_with_a_bom(read, encoding):
    assert read("a.txt", ("\ufeff" + SIMPLIFIED).encode(encoding))[0] == SIMPLIFIED


@pytest.mark.parametrize("place", range(4))
@pytest.mark.parametrize("encoding", [None, "gb18030"])
def test_gbk_with_a_part_in_utf8_is_refused(read, place, encoding):
    parts = [SIMPLIFIED.encode("gbk")] * 3
    parts.insert(place, SIMPLIFIED.encode())
    with pytest.raises(InputError, match="mixes encodings"):
        read("a.txt", b"".join(parts), encoding=encoding)


def test_one_line_of_utf8_in_a_gbk_book_is_no_rubbish(read):
    text, reader = read("a.txt", SIMPLIFIED.encode("gbk") * 5 + "本书由书友整理上传".encode())
    assert text == SIMPLIFIED * 5 + "\ufffd" * 27
    assert "27 undecodable" in reader.notices[0]


@pytest.mark.parametrize("given", ["utf-16-le", "utf-16", "gbk", "big5", "latin-1"])
@pytest.mark.parametrize("text", [SIMPLIFIED, "苔灯\n", "only ASCII\n"], ids=["long", "short", "ASCII"])
def test_a_given_encoding_never_spoils_utf8(read, given, text):
    assert read("a.txt", text, encoding=given)[0] == text


def test_an_encoding_given_for_one_file_spares_its_folder(tmp_path):
    line = SIMPLIFIED.replace("\n", "")
    contents = {"big5": TRADITIONAL, "gbk": SIMPLIFIED, "utf-16": SIMPLIFIED, "utf-16-le": line, "utf-8": SIMPLIFIED}
    for encoding, text in contents.items():
        (tmp_path / f"{encoding}.txt").write_bytes(text.encode(encoding))
    with pytest.raises(InputError, match=r"give \S+utf-16-le.txt alone"):
        texts_under(tmp_path)
    assert sorted(texts_under(tmp_path, encoding="utf-16-le")) == sorted(contents.values())


def texts_under(path, on_bytes=None, **options):
    opened = (readers(source, ReadOptions(**options), on_bytes) for source in find_inputs([path]).inputs)
    return ["".join(run.text for run in reader.runs()) for some in opened for reader in some]


@pytest.mark.parametrize(("text", "encoding"), [(SIMPLIFIED, "gbk"), (TRADITIONAL, "big5"), (SIMPLIFIED, "utf-8")])
def test_stray_bytes_are_counted_edges(read, text, encoding):
    data = text.encode(encoding)
    found, reader = read("a.txt", data + b"\xff" + data + b"\xff\xff" + data)
    assert found == f"{text}\ufffd{text}\ufffd\ufffd{text}"
    assert "3 undecodable bytes" in reader.notices[-1]


@pytest.mark.parametrize("encoding", ["gbk", "cp950"])
def test_chinese_among_much_ascii(read, encoding):
    line = "2026-01-05 12:00:00 INFO harbour.watch.report: message received from station, text follows: {}\n"
    text = "".join(line.format(TRADITIONAL[at : at + 4]) for at in range(0, 400, 4))
    found, reader = read("a.log", text.encode(encoding))
    assert (found, reader.notices) == (text, [])


def test_the_advice_for_a_word_list_names_no_option(tmp_path):
    (tmp_path / "a.txt").write_bytes(SIMPLIFIED.encode() + SIMPLIFIED.encode("gbk"))
    with pytest.raises(InputError, match="save it as UTF-8"):
        read_words(tmp_path / "a.txt", [])


def test_big5_with_a_byte_that_only_gb18030_accepts(read):
    found, _ = read("a.txt", TRADITIONAL.encode("big5") + b"\x81\x40\n")
    assert found.startswith(TRADITIONAL)


def test_a_replacement_character_in_the_file_is_no_bad_byte(read):
    text, reader = read("a.txt", "中文\ufffd" * 100)
    assert (text, reader.notices) == ("中文\ufffd" * 100, [])


@pytest.mark.parametrize("ascii_bytes", [(1 << 20) - 1, 3_000_000])
@pytest.mark.parametrize(("text", "encoding"), [(SIMPLIFIED, "gbk"), (TRADITIONAL, "big5")])
def test_the_encoding_is_judged_after_a_long_ascii_start(read, ascii_bytes, text, encoding):
    text = "x" * ascii_bytes + text
    assert read("a.txt", text.encode(encoding))[0] == text


def test_much_that_is_undecodable_is_refused_even_at_the_end(read):
    with pytest.raises(InputError, match=r"a\.txt.*`encoding"):
        read("a.txt", SIMPLIFIED.encode() + b"x" * 3_000_000 + SIMPLIFIED.encode("gbk"))


@pytest.mark.parametrize(("actual", "claimed"), [("gbk", "utf-8"), ("gbk", "utf-16")])
def test_a_wrong_encoding_option_is_refused(read, actual, claimed):
    with pytest.raises(InputError, match="`encoding"):
        read("a.txt", SIMPLIFIED.encode(actual), encoding=claimed)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("오늘은 날씨가 좋아서 바다에 나갔습니다.\n", "euc-kr"),
        ("きょうは天気がよいので海へ出ました。\n", "euc-jp"),
    ],
)
def test_a_foreign_encoding_never_passes_in_silence(read, text, encoding):
    assert "`encoding" in read("a.txt", (text * 50).encode(encoding))[1].notices[0]
    assert read("a.txt", (text * 50).encode(encoding), encoding=encoding)[0] == text * 50


@pytest.mark.parametrize("name", ["klingon", "base64", ""])
def test_an_unknown_encoding_is_wrong_usage(name):
    with pytest.raises(UsageError, match="`encoding"):
        ReadOptions(encoding=name)


def test_binary_content_is_named(read):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("a.txt", SIMPLIFIED)
    with pytest.raises(NotText, match="zip"):
        read("renamed.txt", archive.getvalue())
    for seed in range(10):
        with pytest.raises(NotText):
            read("noise.dat", random.Random(seed).randbytes(200_000))


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_compressed_files_with_several_members(read, chunk_size, suffix):
    data = COMPRESSORS[suffix](SIMPLIFIED.encode("gbk"))
    assert read(f"a.txt.{suffix}", data * 5)[0] == SIMPLIFIED * 5
    assert read(f"empty.txt.{suffix}", COMPRESSORS[suffix](b""))[0] == ""


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_a_compressed_file_that_is_cut_short_is_refused(read, suffix):
    with pytest.raises(InputError, match="cut short"):
        read(f"a.txt.{suffix}", COMPRESSORS[suffix](SIMPLIFIED.encode())[:-5])


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_damage_at_the_start_of_a_later_stream_is_refused(read, chunk_size, suffix):
    data = COMPRESSORS[suffix](SIMPLIFIED.encode())
    for place in range(3):
        with pytest.raises(InputError, match="damaged"):
            read(f"a.txt.{suffix}", data + data[:place] + b"?" + data[place + 1 :])


def test_padding_between_xz_streams(read, chunk_size):
    assert read("a.xz", (lzma.compress(SIMPLIFIED.encode()) + bytes(1024)) * 3)[0] == SIMPLIFIED * 3


def test_a_zstd_window_over_the_limit_is_not_called_damage(read):
    compressor = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 28})
    with pytest.raises(InputError, match="window over the limit"):
        read("a.zst", compressor.compress(SIMPLIFIED.encode()) + compressor.flush())


def test_one_huge_compressed_line_comes_in_bounded_pieces(tmp_path):
    path = tmp_path / "line.zst"
    path.write_bytes(zstd.compress("哈".encode() * 10_000_000))
    consumed = []
    sizes = [
        len(run.text)
        for reader in readers(find_inputs([path]).inputs[0], ReadOptions(), consumed.append)
        for run in reader.runs()
    ]
    assert sum(sizes) == 10_000_000
    assert max(sizes) <= 1 << 20
    assert sum(consumed) == path.stat().st_size


def test_standard_input(monkeypatch):
    data = gzip.compress('{"text": "今天的风向变了。"}\n'.encode() * 3)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert texts_under("-") == ["今天的风向变了。\n" * 3]


def test_big5_that_a_stray_sign_makes_look_like_gb18030_is_refused(read):
    text = "票價是五€，" + "這座島上的人都靠捕魚過日子，每到秋天就把漁網收起來，等著明年的春風。" * 4
    with pytest.raises(InputError, match="cp950"):
        read("a.txt", text.encode("cp950"))
    assert read("a.txt", text.encode("cp950"), encoding="cp950")[0] == text
