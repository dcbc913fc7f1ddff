"""Dictionaries for the pinyin input methods Rime and Sogou."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
import orjson

from taoci.export.context import ExportContext
from taoci.export.matching import Alphabet
from taoci.export.scel import scel_bytes
from taoci.export.tables import Page, rows_of
from taoci.runtime.arrays import Bools, Strings
from taoci.text.characters import HAN_RANGES
from taoci.text.spelling import code_points

_SOGOU_ENCODING = "gbk"  # it imports UTF-8 as rubbish

# Rime's preset vocabulary gives an everyday word some hundreds or more. Ours stay below, to displace none of those.
_WEIGHT_PER_DOUBLING, _HEAVIEST = 5, 100
_EVERYDAY = 1e-6  # a word's share of general text, above which the preset vocabulary has it


def _has_pinyin(char: str) -> bool:
    from taoci.lexicon.pinyin import has_reading

    return has_reading(char)


RIME = Alphabet(HAN_RANGES, takes=_has_pinyin, keeps_dots=True)
SOGOU = Alphabet(HAN_RANGES, takes=lambda char: bool(char.encode(_SOGOU_ENCODING, "ignore")) and _has_pinyin(char))


def rime_entries(pages: Iterable[Page], context: ExportContext) -> Iterator[Page]:
    """An entry replaces all of Rime's spellings of its word. So leave out common words that have several readings."""
    from taoci.lexicon.dictionary import general_dictionary, probabilities
    from taoci.lexicon.pinyin import has_one_reading

    for page in pages:
        words = page["word"]
        skip = _may_be_preset(words) & (page["kind"] != "person")
        skip[skip] = probabilities(general_dictionary().entries(code_points(words[skip]))) > _EVERYDAY
        skip[skip] = [not has_one_reading(word) and _traditional(word) == word for word in words[skip].tolist()]
        context.note("Left out {words} in everyday use, for which Rime has its own spellings", words[skip].tolist())
        yield rows_of(page, ~skip)


def write_rime(pages: Iterable[Page], context: ExportContext) -> Iterator[bytes]:
    name = context.name
    if not re.fullmatch(r"[A-Za-z_][\w.-]*", name) or name.lower() in ("null", "true", "false", "yes", "no"):
        name = orjson.dumps(name.encode(errors="replace").decode()).decode()  # JSON's quoting is YAML's too
    # Rime notices a change by checksum. A fixed version keeps the same list the same file.
    yield f'---\nname: {name}\nversion: "1.0"\nsort: by_weight\ncolumns: [text, code, weight]\n...\n'.encode()
    for page in pages:
        weights = np.minimum(_WEIGHT_PER_DOUBLING * np.log2(page["count"] + 1.0), _HEAVIEST - 1).astype(int) + 1
        may_be_preset = _may_be_preset(page["word"])
        lines = []
        for (word, codes), weight, preset in zip(_spelt(page), weights.tolist(), may_be_preset.tolist(), strict=True):
            lines.append(f"{word}\t{codes[0]}\t{weight}\n")
            if preset:  # our weight would replace the word's weight in Rime's preset vocabulary; "100%" keeps that
                lines.append(f"{word}\t{codes[0]}\t100%\n")
            lines += (f"{word}\t{code}\t1\n" for code in codes[1:])
        yield "".join(lines).encode()


def write_sogou(pages: Iterable[Page], context: ExportContext) -> Iterator[bytes]:
    end, encoding = ("\r\n", _SOGOU_ENCODING) if context.to_file else ("\n", "utf-8")
    for page in pages:
        lines = (f"""'{code.replace(" ", "'")} {word}{end}""" for word, code in _spelt_for_sogou(page))
        yield "".join(lines).encode(encoding)


def write_scel(pages: Iterable[Page], context: ExportContext) -> Iterator[bytes]:
    """The file is sorted by spelling and starts with its checksum, so it is built in memory."""
    from taoci.lexicon.pinyin import readings

    groups = defaultdict(list)
    for word, code in chain.from_iterable(map(_spelt_for_sogou, pages)):
        groups[code].append(word)
    # With "rua", which lexicon/pinyin.py leaves out, these are the 413 syllables of Sogou's own files.
    syllables = {each.replace("ve", "ue") for char in SOGOU.characters() for each in readings(char)} | {"rua"}
    yield scel_bytes(context.name, sorted(syllables), groups)


def _spelt_for_sogou(page: Page) -> Iterator[tuple[str, str]]:
    """Sogou writes lüe and nüe as lue and nue, and only lü and nü with a v."""
    return ((word, code.replace("ve", "ue")) for word, codes in _spelt(page) for code in codes)


def _spelt(page: Page) -> Iterator[tuple[str, list[str]]]:
    from taoci.lexicon.pinyin import spellings

    words = page["word"].tolist()
    return zip(words, spellings(words, (page["kind"] == "person").tolist()), strict=True)


def _may_be_preset(words: Strings) -> Bools:
    """Rime's preset vocabulary is Traditional, so it lacks any word with a character that is only Simplified."""
    return np.asarray(~_simplified_only().take(code_points(words), mode="clip").any(axis=1))


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("s2t")


def _traditional(text: str) -> str:
    return str(_converter().convert(text))


@cache
def _simplified_only() -> Bools:
    chars = list(map(chr, range(0x4E00, 0xA000)))
    traditional = _traditional("\n".join(chars)).split("\n")
    table = np.zeros(0xA001, bool)
    table[0x4E00:0xA000] = [
        char != other and not char.encode("cp950", "ignore") for char, other in zip(chars, traditional, strict=True)
    ]
    return table
