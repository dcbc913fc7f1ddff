"""The headwords of CC-CEDICT, a dictionary that people edit, sorted by what their pinyin and glosses tell."""

import re
from collections.abc import Iterable
from enum import IntFlag, auto


class Sort(IntFlag):
    """The first five are stored in the model. A headword with several entries can have several."""

    COMMON = auto()  # not a proper noun
    PROPER = auto()
    PERSON = auto()
    PLACE = auto()
    ORGANIZATION = auto()
    NOUN = auto()
    SCIENCE = auto()  # a noun of medicine or chemistry
    VERB = auto()
    SLANG = auto()


Headwords = dict[str, Sort]

_ENTRY = re.compile(r"\S+ (\S+) \[(.*?)\] /([^/]*)")
_PROPER_SORTS = {
    Sort.PROPER: re.compile(r"\b(novel|film|movie|series|opera|game|manga|anime|play|book|song|poem|show|dynasty)\b"),
    Sort.PERSON: re.compile(r"\(name\)|\d-[\d)]|\b(politician|actor|actress|singer|writer|poet|emperor|character)\b"),
    Sort.ORGANIZATION: re.compile(
        r"(?i)\b(university|college|party|company|corporation|manufacturer|bank|organization|association|institute"
        r"|ministry|agency|bureau|committee|commission|council|airlines?|club|army|sect|society|team)\b"
    ),
    Sort.PLACE: re.compile(
        r"(?i)\b(county|city|district|province|prefecture|capital|town|township|village|region|river|lake|sea|bay"
        r"|strait|islands?|peninsula|mountains?|mt|temple)\b"
    ),
}
_SCIENCE = re.compile(
    r"chemistry|medicine|medical|anatomy|drug|TCM|disease|syndrome|acid\b|\w{4}(ine|ole|ide|ase|cin|itis|osis|oma)\b"
)
_SLANG = re.compile(r"slang|Internet|neologism")
_NO_NOUN = re.compile(r"idiom|lit\.|fig\.|variant|^see |^used in|[!?]|^(\(.*?\) )?(in|at|on|not|very|be|as) |\wly$")


def sorted_headwords(lines: Iterable[str]) -> Headwords:
    """By their Simplified forms, from the lines of the dictionary's file."""
    headwords: Headwords = {}
    for entry in filter(None, map(_ENTRY.match, lines)):
        word, pinyin, gloss = entry.groups()
        if len(word) > 1 and not entry[0].startswith("#"):
            headwords[word] = headwords.get(word, Sort(0)) | _sort_of(pinyin, gloss)
    return headwords


def _sort_of(pinyin: str, gloss: str) -> Sort:
    if pinyin[0].isupper():
        # The first telling word of the gloss decides: "Peking University, in Haidian district" is no place.
        found = [(match.start(), sort) for sort, pattern in _PROPER_SORTS.items() if (match := pattern.search(gloss))]
        return Sort.PROPER | min(found, default=(0, Sort.PROPER))[1]
    if _SLANG.search(gloss):
        return Sort.COMMON | Sort.SLANG
    if _NO_NOUN.search(gloss):
        return Sort.COMMON
    if re.match(r"(\(.*?\) )?to ", gloss):
        return Sort.COMMON | Sort.VERB
    return Sort.COMMON | Sort.NOUN | (Sort.SCIENCE if _SCIENCE.search(gloss) else Sort(0))
