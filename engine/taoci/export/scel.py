"""Sogou's binary dictionary (细胞词库, .scel), which QQ Pinyin shares as .qcel: writing one, and reading its words.

Numbers are little-endian, and text is UTF-16. A *sized* value starts with its length in bytes, as 16 bits.

    0x0000  SIGNATURE and 8 more fixed bytes; the MD5 of the body; an id
    0x011C  32 bits each: a time; the numbers of groups and of words; the bytes of their spellings and of their text
    0x0130  a name, and at 0x0338 a category, 0x0540 a description and 0x0D40 sample words
    0x1540  the body. First the number of syllables (32 bits), and each one's index (16 bits) and sized text.
            Then a group for each spelling: the number of its words (16 bits) and its sized syllable indexes,
            followed by each word's sized text and sized attributes.
"""

import hashlib
import io
import struct
from collections.abc import Iterator, Mapping, Sequence

from taoci.errors import InputError

SIGNATURE = b"\x40\x15\0\0"  # the offset of the body
_BODY, _COUNTS = 0x1540, 0x120
_MADE_LOCALLY = b"\xd2\x6d\x53\x01\x01\0\0\0"  # as in the files that Sogou itself makes from a text list
_TIME = 1_700_000_000  # fixed, so that the same list is the same file
_ATTRIBUTES = struct.pack("<H8x", 45)  # the value that other converters give every word


def _sized(data: bytes) -> bytes:
    return struct.pack("<H", len(data)) + data


def _utf16(text: str) -> bytes:
    return text.encode("utf-16-le")


def scel_bytes(name: str, syllables: Sequence[str], groups: Mapping[str, Sequence[str]]) -> bytes:
    """`groups` has the words of each spelling, which is `syllables` with spaces between them."""
    indexes = {syllable: struct.pack("<H", index) for index, syllable in enumerate(syllables)}
    body = bytearray(struct.pack("<I", len(syllables)))
    body += b"".join(index + _sized(_utf16(syllable)) for syllable, index in indexes.items())
    word_count = spelling_bytes = text_bytes = 0
    for spelling, words in sorted(groups.items()):
        spelt = _sized(b"".join(map(indexes.__getitem__, spelling.split())))
        texts = [_sized(_utf16(word)) for word in words]
        body += struct.pack("<H", len(words)) + spelt + b"".join(text + _sized(_ATTRIBUTES) for text in texts)
        word_count += len(words)
        spelling_bytes += len(spelt)
        text_bytes += sum(map(len, texts))
    checksum = hashlib.md5(body, usedforsecurity=False).digest()
    start = SIGNATURE + _MADE_LOCALLY + checksum + _utf16(f"L{int.from_bytes(checksum[:2])}")
    counts = _TIME, len(groups), word_count, spelling_bytes, text_bytes
    labels = name[:100].encode("utf-16-le", "replace"), _utf16("本地"), _utf16("taoci"), b""
    return struct.pack("<284s5I520s520s2048s2048s", start, *counts, *labels) + body


def scel_words(data: bytes, label: str) -> Iterator[str]:
    stream = io.BytesIO(data)

    def number(code: str = "<H") -> int:
        return int(struct.unpack(code, stream.read(struct.calcsize(code)))[0])

    try:
        stream.seek(_COUNTS)
        groups = number("<I")  # a list of blocked words may follow the last group
        stream.seek(_BODY)
        for _ in range(number("<I")):
            number()
            stream.read(number())
        for _ in range(groups):
            words = number()
            stream.read(number())
            for _ in range(words):
                word = stream.read(number()).decode("utf-16-le")
                stream.read(number())
                yield word
    except (struct.error, UnicodeError):
        raise InputError(f"{label} is a damaged or incomplete Sogou dictionary. Download it again.") from None
