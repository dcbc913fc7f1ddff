"""The general dictionary: jieba's words and their Traditional forms, each with a rough frequency and a part of speech.

Building it takes seconds, so it is kept in the user's cache folder and mapped from there.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_hexdigest

from taoci.lexicon.cached import cached_arrays
from taoci.lexicon.lexicon import Lexicon
from taoci.lexicon.source import Entries, package_folder, parse, source_file, source_lines
from taoci.lexicon.traits import TRAITS_RANGE, count_roles, traits_of
from taoci.runtime.arrays import F32, I64, U32, U64, Array, Bools, Strings
from taoci.text.characters import WORD_LIMIT
from taoci.text.spelling import code_points, strings_of

# A word's value in the lexicon is its *entry*: its part of speech, above its level, which stands for its frequency.
LEVEL_BITS = 8
LEVELS_PER_BIT = 8  # level = 1 + LEVELS_PER_BIT * log2(frequency)
# jieba's parts of speech, grouped. An entry's tag is 1 + the place of its group here, or else 0.
TAG_GROUPS = (
    "n ng g",
    "nz j",
    "nr nrt nrfg",
    "ns",
    "nt",
    "v vg vi vq",
    "vn an",
    "a ag ad z",
    "b",
    "d dg df vd",
    "r rr rz rg",
    "p c",
    "u uj ul uz ug uv ud y e",
    "m q mq",
    "f s t tg",
    "i l",
)
TAGS = len(TAG_GROUPS) + 1

_TOTAL_FREQUENCY = 6e7  # of jieba's words
_TAGS = {tag: number for number, group in enumerate(TAG_GROUPS, 1) for tag in group.split()}
_LAYOUT = 6  # part of the cached files' names

Converter = Callable[[str], str]


class Dictionary(NamedTuple):
    slots: U64  # of a Lexicon, whose words are in their simplified forms
    traits: F32
    simplified: U32  # the form in which each word character is looked up, so that variants meet

    def places_of(self, chars: Array) -> Array:
        """Each character's row of `traits`. The range starts with a space, whose row serves all outside it."""
        places: Array = self.simplified.take(chars, mode="clip") - np.uint32(TRAITS_RANGE.start)
        places *= places < len(TRAITS_RANGE)
        return places

    def contains(self, words: Strings) -> Bools:
        """Which of these strings are words of the dictionary."""
        return levels(self.entries(code_points(words))) > 0

    def entries(self, chars: U32) -> I64:
        """The entry for each row of code points, or 0."""
        return Lexicon(self.slots).values(self.simplified.take(chars, mode="clip"))


def levels(entries: Array) -> Array:
    return entries & ((1 << LEVEL_BITS) - 1)


def probabilities(entries: I64) -> F32:
    level = levels(entries)
    return np.where(level, np.exp2((level - 1) / LEVELS_PER_BIT) / _TOTAL_FREQUENCY, 0).astype(np.float32)


def tags(entries: Array) -> Array:
    return entries >> LEVEL_BITS


@cache
def fingerprint() -> str:
    """Changes with all that the tables are made from. Sizes stand for contents, which take long to hash."""
    files = [source_file(), *sorted(package_folder("opencc").glob("*/share/opencc/*"))]
    return xxh3_64_hexdigest(repr([_LAYOUT, *(file.stat().st_size for file in files)]).encode())


@cache
def general_dictionary() -> Dictionary:
    """The dictionary behind `--new`. The first call on a machine builds it."""
    tables = cached_arrays(f"dictionary-{fingerprint()}", Dictionary._fields, lambda: build_dictionary(source_lines()))
    return Dictionary(*tables)


def build_dictionary(lines: Iterable[str]) -> Dictionary:
    """From the lines of jieba's dict.txt."""
    from opencc import OpenCC

    converters = [OpenCC(name).convert for name in ("s2t", "t2tw", "t2hk")]
    simplified = _simplified_forms(OpenCC("t2s").convert)
    spelled, roles = [], np.zeros(1)
    for batch in parse(lines):
        spelled.append(_spellings(batch, converters, simplified))
        roles = roles + count_roles(batch)
    words, entries = map(np.concatenate, zip(*spelled, strict=True))
    return Dictionary(Lexicon.of(code_points(words), entries).slots, traits_of(roles), simplified)


def _simplified_forms(simplify: Converter) -> U32:
    forms = np.arange(WORD_LIMIT, dtype=np.uint32)
    converted = simplify("\n".join(map(chr, TRAITS_RANGE))).split("\n")
    forms[TRAITS_RANGE] = [ord(form[0]) for form in converted]
    return forms


def _spellings(batch: Entries, converters: list[Converter], simplified: U32) -> tuple[Strings, U64]:
    """The words as they are looked up, with their entries. A Traditional form may simplify to a second spelling."""
    level = 1 + np.rint(LEVELS_PER_BIT * np.log2(batch.frequency)).astype(np.uint64)
    entries = level | np.array([_TAGS.get(tag, 0) for tag in batch.tag.tolist()], np.uint64) << LEVEL_BITS
    traditional = converters[0]("\n".join(batch.words))
    forms = [traditional, *(regional(traditional) for regional in converters[1:])]
    words = strings_of(simplified[code_points(np.array(batch.words + "\n".join(forms).split("\n")))])
    words = words.reshape(1 + len(forms), len(entries))
    form, row = np.nonzero(np.vstack([np.ones(len(entries), bool), words[1:] != words[0]]))
    return words[form, row], entries[row]
