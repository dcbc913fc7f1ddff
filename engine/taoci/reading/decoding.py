"""Chooses a file's encoding and decodes it. Undecodable bytes are counted, and a file with many is refused."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain

from taoci.errors import InputError, UsageError
from taoci.reading.guesses import Guess
from taoci.reading.inputs import Input
from taoci.reading.kinds import has_text_suffix, not_text

FEW_BAD_BYTES = 16
MAX_BAD_SHARE = 0.02

_ENCODINGS = ("utf-8", "gb18030", "big5", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_SUPERSETS = {"big5": "cp950", "gb2312": "gb18030", "gbk": "gb18030"}  # what people mean by the shorter name
# Levels of chardet's confidence
_LIKELY = 0.2  # most Chinese scores above this, and Japanese or Korean read as Chinese below it
_SURE = 0.5  # enough to overrule an encoding that was given for a whole folder
# In a sample with 96 bytes that are not ASCII, real text scores above 0.05, and Big5 read as GB18030 below it.
_TELLING_BYTES, _RUBBISH = 96, 0.05
# chardet's time grows with its sample, and a few hundred bytes that are not ASCII are all that it needs.
_TELLING = re.compile(rb"(?s)[\0\x80-\xff](?:[\x01-\x7f]*+.){0,511}+")
# Much ASCII, as in a log or a list with pinyin, lowers chardet's confidence, so each run is cut to two bytes.
# Two, because the first may really be the second half of a GBK or Big5 character.
_ASCII_RUN = re.compile(rb"([ -~][ -~\n\r\t])[ -~\n\r\t]+")
# UTF-8 inside a GBK file decodes without error, to rubbish, so it has to be found by its bytes. As a quick first
# test, this table turns each Chinese character of UTF-8 into "Ltt": a lead byte and two trailing ones.
_SHAPES = bytes(b"L"[0] if 0xE3 <= n <= 0xE9 or n == 0xEF else b"t"[0] if 0x80 <= n <= 0xBF else 0 for n in range(256))
_UTF8_CHINESE = re.compile(rb"(?:[\xe2-\xe9\xef][\x80-\xbf]{2}){6,}")
_WESTERN = re.compile(rb"""(?i)(?:charset|encoding) ?= ?["']?(?:(?:windows-|cp)125\d|iso-?8859-|latin-?\d|us-ascii)""")
_CHINESE_BYTES = re.compile(rb"(?:[\xb0-\xf7][\x80-\xfe]){3}|[\xe4-\xe9][\x80-\xbf]{2}[\xe3-\xef]")

# No decoder yields a lone surrogate, so this tells a bad byte from a U+FFFD that the file really holds.
_BAD = "\udcfd"
_MARK_BAD = "taoci.mark"
_BIG5_PAIR = re.compile(rb"[\x81-\xfe][\x40-\x7e\xa1-\xfe]")
_NOT_ASCII = re.compile(r"[^\0-\x7f][^\0-\x7f]{0,15}")  # runs of ASCII are cut short in a sample


def _mark_bad(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    # Big5 has many variants. Going on from the middle of a character that this one lacks would garble what follows.
    pair = error.encoding in ("cp950", "big5hkscs") and _BIG5_PAIR.match(error.object, error.start)
    end = pair.end() if pair else error.end
    return _BAD * (end - error.start), end


codecs.register_error(_MARK_BAD, _mark_bad)


def check_encoding(name: str) -> None:
    try:
        b"text".decode(name, _MARK_BAD)
    except (LookupError, ValueError):
        raise UsageError(f"`encoding` has the unknown name {name!r}. Try utf-8, gb18030, cp950 or utf-16.") from None


def decode(
    chunks: Iterator[bytes], given: str | None, source: Input, notices: list[str], look_ahead: bool = True
) -> Iterator[str]:
    """The text of `chunks`, with no BOM, and U+FFFD for each bad byte. No piece ends inside a CR LF or a CR CR LF."""
    bom, held = "\ufeff", ""
    for text in filter(None, _decode(chunks, given and codecs.lookup(given).name, source, notices, look_ahead)):
        text, bom = held + text.removeprefix(bom), ""
        held = text[-2:][len(text[-2:].rstrip("\r")) :]
        if text := text.removesuffix(held):
            yield text
    if held:
        yield held


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _decode(
    chunks: Iterator[bytes], given: str | None, source: Input, notices: list[str], look_ahead: bool
) -> Iterator[str]:
    # ASCII tells nothing of an encoding, so the choice waits. But a few encodings write Chinese in ASCII.
    for chunk in chunks:
        if not chunk.isascii() or b"\0" in chunk or (given or "").startswith(("hz", "iso2022", "utf-7", "unicode")):
            break
        yield chunk.decode("ascii")
    else:
        return
    chunk += next(chunks, b"") if look_ahead else b""
    encoding = _choose(chunk, given, source, notices)
    decoder = codecs.getincrementaldecoder(encoding)(_MARK_BAD)
    bad = wide = 0  # `wide` is bytes less characters: a measure of the text that is not ASCII, and could be wrong
    for data in chain((chunk,), filter(None, chunks), (b"",)):
        if encoding in ("gb18030", "cp950", "big5hkscs") and b"Ltt" * 6 in data.translate(_SHAPES):
            data = _UTF8_CHINESE.sub(lambda match: b"\xff" * len(match[0]), data)
        try:
            text = decoder.decode(data, not data)
        except UnicodeError as error:
            raise InputError(f"{source.label} is not {encoding}: {error}. {_advice(source, 'utf-8')}") from None
        wide += len(data) - len(text)
        if _BAD in text:
            bad += text.count(_BAD)
            text = text.replace(_BAD, "\ufffd")
        yield text
        if bad > max(wide, 1 << 16):
            break  # hopeless, and slow to go on with
    if bad > max(min(FEW_BAD_BYTES, 2 + wide // 4), MAX_BAD_SHARE * wide):
        raise InputError(
            f"{source.label} is not readable as {encoding}: {bad:,} bytes do not decode. If it mixes encodings, "
            f"convert it to one. {_advice(source, 'cp950' if encoding == 'gb18030' else 'gb18030')}"
        )
    if bad:
        count = "1 undecodable byte" if bad == 1 else f"{bad:,} undecodable bytes"
        notices.append(f"{source.label} has {count} (as {encoding}). No word spans such a byte.")


def _choose(chunk: bytes, given: str | None, source: Input, notices: list[str]) -> str:
    if given == "utf-8" and not chunk.startswith((codecs.BOM_LE, codecs.BOM_BE)):
        return given  # any other encoding fails to decode as this
    if not given and _is_chinese_in_utf8(chunk):
        return "utf-8"  # chardet would say so too, but takes longer than all the rest of reading a small file
    label, (sample, encoding, confidence, media_type) = source.label, _detect(chunk)
    if given:
        # A given encoding may be wrong for this file: it covers a whole folder, and is remembered even after the
        # user has converted the file to UTF-8.
        enough = _LIKELY if given.startswith("utf-16") else _SURE  # nearly any bytes decode as UTF-16
        if encoding and confidence >= enough and (encoding.startswith("utf") or source.name != source.root):
            if _SUPERSETS.get(given, given).replace("cp950", "big5hkscs")[:6] != encoding[:6]:
                notices.append(Guess(f"{label} is plainly {encoding}, and was read as that rather than {given}."))
                return encoding
            if encoding in ("utf-16", "utf-32"):  # its BOM gives the byte order
                return encoding
        return _SUPERSETS.get(given, given)
    # Many pages in GBK declare a Western charset too, so one is believed only where the bytes are not Chinese.
    if confidence < _LIKELY and _WESTERN.search(chunk, 0, 4096) and not _CHINESE_BYTES.search(sample):
        return "cp1252"
    if encoding is None:
        if media_type == "application/octet-stream" and has_text_suffix(label):  # not to be passed over quietly
            raise InputError(f"{label} is binary, or UTF-16 with no BOM. {_advice(source, 'utf-16-le')}")
        raise not_text(label, None if media_type == "application/octet-stream" else media_type)
    if confidence < _RUBBISH and sum(byte >= 0x80 for byte in sample) >= _TELLING_BYTES:
        raise InputError(f"{label} does not read as Chinese in any usual encoding. {_advice(source, 'cp950')}")
    if confidence < _LIKELY and (opening := _NOT_ASCII.search(sample.decode(encoding, "replace"))):
        notices.append(Guess(f"{label} was read as {encoding}: “{opening[0]}”. {_advice(source, 'cp950')}"))
    return encoding


def _is_chinese_in_utf8(chunk: bytes) -> bool:
    """Whether it starts as sound UTF-8 with a run of Chinese, which no other encoding gives by chance."""
    start = chunk[:2048]
    try:
        codecs.utf_8_decode(start)
    except UnicodeDecodeError:
        return False
    return b"\0" not in start and _UTF8_CHINESE.search(start) is not None


def _detect(chunk: bytes) -> tuple[bytes, str | None, float, str | None]:
    """A sample, with chardet's encoding, confidence and media type for it.

    If the opening tells little, as a drawing or a stray byte does, later lines are tried.
    """
    import chardet

    results = []
    at = 0
    while telling := _TELLING.search(chunk, at):
        start = at if at or telling.start() <= 1024 else telling.start() // 2 * 2
        sample = chunk[start : (telling.end() + 3) // 4 * 4]  # whole units of UTF-16 and UTF-32
        if b"\0" not in sample and not sample.startswith((codecs.BOM_LE, codecs.BOM_BE)):
            sample = sample[:16] + _ASCII_RUN.sub(rb"\1", sample[16:])
        guess = chardet.detect(sample, include_encodings=_ENCODINGS, no_match_encoding="utf-8", compat_names=False)
        results.append((sample, guess["encoding"], guess["confidence"], guess["mime_type"]))
        if guess["confidence"] >= _LIKELY and (guess["encoding"] or not at):
            return results[-1]
        if not (at := chunk.find(b"\n", max(telling.start(), 2 * at)) + 1):
            break
    return results[0] if results else (chunk, None, 0, None)


def _advice(source: Input, example: str) -> str:
    if not source.root:  # a word list, for which there is no such option
        return "If it is in another encoding, save it as UTF-8."
    return f'If it is in another encoding, give {source.path} alone, with for example `encoding="{example}"`.'
