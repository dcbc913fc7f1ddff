"""Tells the encoding of a few words, such as the names in an archive or a short word list.

They are too little for chardet: 联合国宪章 in GBK passes for Big5, and 芯片 for UTF-8.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise

import numpy as np

from taoci.text.characters import HAN_CHARACTER

Counts = Callable[[list[str]], list[int]]  # counts strings in the user's own text

_HAN_RUN = re.compile(f"{HAN_CHARACTER}+")
_SAMPLE_BYTES, _PAIRS_TRIED = 4096, 32
# For each encoding, the standard that it extends, and the range in which that has its common characters.
_COMMON_CHARACTERS = {"gb18030": ("gb2312", b"\xb0\xa1", b"\xd7\xf9"), "cp950": ("big5", b"\xa4\x40", b"\xc6\x7e")}


def is_plainly_utf8(data: bytes) -> bool:
    """Whether it is ASCII, or sound UTF-8 with a BOM or with Chinese in it."""
    with suppress(UnicodeError):
        return data.isascii() or (text := data.decode())[0] == "\ufeff" or _HAN_RUN.search(text) is not None
    return False


def likeliest_encoding(data: bytes, counts: Counts | None = None) -> tuple[str, bool]:
    """The encoding that gives the most known words, and whether it gives any.

    Among equals it is UTF-8 if that fits, and otherwise the one that gives the fewest rare characters.
    """
    if is_plainly_utf8(data):
        return "utf-8", True
    legacy = sorted(_COMMON_CHARACTERS, key=lambda encoding: _rare_characters(data, encoding))
    encodings = ["utf-8", *legacy] if data.decode(errors="ignore").encode() == data else [*legacy, "utf-8"]
    known = {encoding: _known_pairs(data[:_SAMPLE_BYTES].decode(encoding, "replace"), counts) for encoding in encodings}
    return max(known, key=known.__getitem__), any(known.values())


def _known_pairs(text: str, counts: Counts | None) -> int:
    """How many pairs of neighbouring characters are in the general dictionary or the user's text."""
    from taoci.lexicon.dictionary import general_dictionary

    pairs = ["".join(pair) for run in _HAN_RUN.findall(text) for pair in pairwise(run)][:_PAIRS_TRIED]
    if not pairs:
        return 0
    in_text = np.array(counts(pairs)) > 0 if counts else False
    return int((general_dictionary().contains(np.array(pairs)) | in_text).sum())


def _rare_characters(data: bytes, encoding: str) -> int:
    standard, first, last = _COMMON_CHARACTERS[encoding]
    wide = (char for char in data[:_SAMPLE_BYTES].decode(encoding, "replace") if not char.isascii())
    return sum(not first <= char.encode(standard, "replace") <= last for char in wide)
