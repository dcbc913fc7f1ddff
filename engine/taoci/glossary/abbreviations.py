"""Abbreviations: listed words that take a character from each word of a longer term, and are used as that term is."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping

import numpy as np

from taoci.glossary.likeness import Likeness
from taoci.lexicon.dictionary import general_dictionary
from taoci.text.roles import MEMBERS, Role

_KINDS = ("noun", "organization", "place")
_UNSPOKEN = ("国家", "國家", "中国", "中國", "全国", "全國", "和", "与", "與")  # often left out of a body's short name
_LONGEST = 14
# The least cosine between the two words' vectors. It rises when the short one is not made of first characters alone.
_SIMILAR, _SIMILAR_ORGANIZATIONS, _SIMILAR_IRREGULAR = 0.37, 0.27, 0.5


def abbreviations(kinds: Mapping[str, str], likeness: Likeness) -> list[tuple[str, str]]:
    """Pairs of a short word and the one term that it most likely stands for. `kinds` has every listed word."""
    terms = [word for word, kind in kinds.items() if kind in _KINDS and 4 <= len(word) <= _LONGEST]
    pieces = np.array(
        list({term[at : at + size] for term in terms for at in range(len(term)) for size in (2, 3)}), "U3"
    )
    known = set(pieces[general_dictionary().contains(pieces)].tolist())
    in_order = sorted(kinds)

    def shorten(rest: str, short: str, cut: bool, irregular: bool) -> Iterator[tuple[str, bool]]:
        """Each way to go on from `short` through the words of `rest`. Some word must be `cut` short."""
        if not in_order[bisect_left(in_order, short, hi=len(in_order) - 1)].startswith(short):
            return
        if len(rest) <= 1 and cut:
            yield short + rest, irregular
        for piece in {rest[:2], rest[:3]} & known if len(rest) > 1 else ():
            after = rest[len(piece) :]
            yield from shorten(after, short + piece, cut, irregular)
            if set(piece[1:]).isdisjoint(MEMBERS[Role.NUMERAL]):  # 十六进制 is not 十进制
                yield from shorten(after, short + piece[0], True, irregular)
            if not after:
                yield from shorten(after, short + piece[-1], True, True)
        for piece in _UNSPOKEN:
            if rest.startswith(piece):
                yield from shorten(rest[len(piece) :], short, cut, irregular)

    best: dict[str, tuple[float, str]] = {}
    for term in terms:
        regular = _SIMILAR_ORGANIZATIONS if kinds[term] == "organization" else _SIMILAR
        for short, irregular in set(shorten(term, "", False, False)):
            if kinds.get(short, "person") != "person" and short not in term and len(short) <= len(term) - 2:
                margin = likeness.cosine(short, term) - (_SIMILAR_IRREGULAR if irregular else regular)
                best[short] = max(best.get(short, (0, "")), (margin, term))
    return [(short, term) for short, (_, term) in best.items() if term]
