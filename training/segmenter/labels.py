"""One segmentation from the two teachers' cuts, with the places where they cannot be reconciled left open.

Standards differ on how finely to cut, but a cut that either teacher makes is seldom wrong in all of them. So the
default is every cut of both. A string stays whole only if one teacher keeps it and a dictionary agrees.
"""

from collections.abc import Container, Mapping
from itertools import pairwise

import numpy as np

from taoci.runtime.arrays import Array
from taoci.text.roles import MEMBERS, Role
from training.silver import TAGS, Silver, spelled

CUT, JOIN, OPEN = 1, 0, -1  # the label of the place before a character

_NOUNS = {"n", "nz", "nw", "vn", "PER", "LOC", "ORG"}
_BEFORE_SPEECH = "：:“「"
_ADVERBS = MEMBERS[Role.ADVERB] + "只并所极"


def labels_of(text: Silver, general: Mapping[str, str], curated: Container[str], is_old: bool) -> Array:
    """`general` gives jieba's words their tags, and `curated` holds CC-CEDICT's. `is_old` text is not modern."""
    spelling, labels = spelled(text.chars), (text.fine | text.coarse).astype(np.int8)
    agreed = np.flatnonzero(text.fine & text.coarse)
    disputed = np.unique(np.searchsorted(agreed, np.flatnonzero(text.fine != text.coarse))) - 1
    for start, stop in zip(agreed[disputed].tolist(), agreed[disputed + 1].tolist(), strict=True):
        inside = slice(start + 1, stop)
        cuts = [start, *(start + 1 + np.flatnonzero(labels[inside])).tolist(), stop]
        word, pieces = spelling[start:stop], [spelling[a:b] for a, b in pairwise(cuts)]
        if text.fine[inside].any() and text.coarse[inside].any():  # the two cuts cross
            labels[inside] = OPEN
            continue
        # The tag is the coarse teacher's, so it describes the whole string only where that teacher keeps it.
        tag = None if text.coarse[inside].any() else TAGS[text.tag[start]]
        has_scrap = any(
            len(p) > 1 and p.isalpha() and not p.isascii() and p not in general and p not in curated for p in pieces
        )
        if word.isalpha() and _is_one_word(word, pieces, tag, has_scrap, general.get(word), word in curated):
            labels[inside] = JOIN
        elif has_scrap and tag not in ("m", "TIME"):
            labels[inside] = OPEN
    _doubt_unknown_words(spelling, labels, text, general, curated, is_old)
    return labels


def _doubt_unknown_words(
    spelling: str, labels: Array, text: Silver, general: Container[str], curated: Container[str], is_old: bool
) -> None:
    """Both teachers learned from modern news. They glue a speaker to 道 or 曰, and classical words to each other."""
    starts, is_name = np.flatnonzero(labels != JOIN), text.tagged("PER", "LOC", "ORG", "m", "TIME")
    longer = np.flatnonzero(np.diff(starts) > 1)
    for start, stop in zip(starts[longer].tolist(), starts[longer + 1].tolist(), strict=True):
        word = spelling[start:stop]
        if word in curated or word.isascii():
            continue
        if word[-1] in MEMBERS[Role.SPEECH] and spelling[stop] in _BEFORE_SPEECH:
            labels[stop - 1] = CUT if len(word) > 2 or word not in general else OPEN
        elif is_old and word not in general and not is_name[start]:
            labels[start + 1 : stop] = OPEN


def _is_one_word(
    word: str, pieces: list[str], tag: str | None, has_scrap: bool, general_tag: str | None, is_curated: bool
) -> bool:
    """`has_scrap` says that some piece is itself no word."""
    is_known = is_curated or general_tag is not None
    if tag == "m":  # a number and its measure word
        return False
    if tag == "PER":  # whole, but for a title after it
        return has_scrap or (len(word) <= 3 and (len(pieces[-1]) == 1 or is_known))
    if len(word) == 2:
        return is_known and not (tag in ("v", "a", "d") and word[0] in _ADVERBS)
    if len(word) == 3:
        is_noun = tag in _NOUNS if tag else (general_tag or "").startswith("n")
        return (has_scrap and is_known) or (is_noun and is_known and word[0] not in MEMBERS[Role.NUMERAL])
    # Idioms. Other words of four characters are compounds, which a fine grain divides.
    is_idiom = general_tag == "i" or has_scrap or tag is None or (len(pieces) > 2 and tag not in _NOUNS)
    return len(word) == 4 and (is_idiom if is_curated else general_tag == "i" and has_scrap)
