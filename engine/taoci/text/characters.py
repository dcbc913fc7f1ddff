"""Character classes and ordinary forms, from a frozen table so that no Python version changes a count."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from taoci.runtime.arrays import U8

WORD = 1
HAN = 2
LATIN = 4  # a Latin letter or any decimal digit

# For regular expressions: the blocks that hold the characters flagged HAN, and one such character.
HAN_RANGES = "々〇〻\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00016fe3\U00016ff2\U00016ff3\U00020000-\U0003ffff"
HAN_CHARACTER = f"[{HAN_RANGES}]"

CODE_POINTS = 0x110000
# Every word character lies below this, so tables indexed by one can be short.
WORD_LIMIT = 0x40000


@cache
def _table() -> dict[str, list[list[int]]]:
    table: dict[str, list[list[int]]] = json.loads(Path(__file__).with_suffix(".json").read_bytes())
    return table


@cache
def classes() -> U8:
    """The flags WORD, HAN and LATIN of every code point. An edge has none."""
    flags = np.zeros(CODE_POINTS, np.uint8)
    for name, value in (("word", WORD), ("han", WORD | HAN), ("latin", WORD | LATIN)):
        for start, stop in _table()[name]:
            flags[start:stop] = value
    return flags


@cache
def ordinary_forms() -> dict[int, int | None]:
    """What stands for each code point that does not count as itself; None where it is dropped."""
    forms: dict[int, int | None] = {point: form for point, form in _table()["forms"]}  # noqa: C416
    for start, stop in _table()["invisible"]:
        forms.update(dict.fromkeys(range(start, stop)))
    return forms


def fold(string: str) -> str:
    """The string as it is counted: in ordinary forms, without invisible characters."""
    return string.translate(ordinary_forms())


def is_word(string: str) -> bool:
    """Whether a folded string has characters, and no edge among them."""
    flags = classes().data
    return bool(string) and all(flags[ord(char)] for char in string)
