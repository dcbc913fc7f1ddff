"""Rewriting terms for a program that cannot match all their characters.

A term loses its spaces (IP地址), or is split into the pieces that the program can match (马克, 吐温), or is left out.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import groupby

import numpy as np

from taoci.export.context import ExportContext
from taoci.export.tables import Page, rows_of
from taoci.runtime.arrays import U64, Bools, Strings
from taoci.runtime.hashing import hashes
from taoci.text.characters import HAN, HAN_CHARACTER, WORD, classes
from taoci.text.spelling import code_points

DOTS = "·・•"
_CHANGED = "Wrote {words} without spaces, or in parts, so that {format} can match them"
_LEFT_OUT = "Left out {words} that {format} can never match"
_BETWEEN_HAN = re.compile(f"(?<={HAN_CHARACTER})\\s+(?={HAN_CHARACTER})")


class Alphabet:
    """The characters that a program can match: ranges as in a regular expression's [], less any that fail `takes`.

    With `keeps_dots`, the program can show a name such as 马克·吐温 whole, although the dot is never typed.
    """

    def __init__(
        self, characters: str, *, takes: Callable[[str], bool] | None = None, keeps_dots: bool = False
    ) -> None:
        self._characters, self._takes, self._keeps_dots = characters, takes, keeps_dots

    @cached_property
    def _has(self) -> Bools:
        table = np.zeros(0x40001, bool)  # the last entry stands for all that lie beyond
        for first, last in re.findall("(?s)(.)(?:-(.))?", self._characters):
            table[ord(first) : ord(last or first) + 1] = True
        if self._takes:
            points = np.flatnonzero(table).tolist()
            table[points] = list(map(self._takes, map(chr, points)))
        table[0] = True  # padding
        return table

    def characters(self) -> Iterator[str]:
        return map(chr, np.flatnonzero(self._has)[1:].tolist())

    def covers(self, words: Strings) -> Bools:
        """Which words have only characters of this alphabet."""
        chars = code_points(words)
        whole = np.ones(len(words), bool)
        whole[np.flatnonzero(~self._has.take(chars, mode="clip")) // chars.shape[1]] = False
        return whole

    def substitutes(self, word: str) -> list[str]:
        """What to write for a word that the alphabet does not cover. Nothing, if only fragments would be left."""
        flags = classes()
        closed_up = "".join(_BETWEEN_HAN.sub("\1", word).split())  # no alphabet has \1, so the word is cut there
        pieces = []
        lost = ""  # the letters and digits that it cannot match
        for has, run in groupby(closed_up, lambda char: self._has[min(ord(char), len(self._has) - 1)]):
            if has:
                pieces.append("".join(run))
            else:
                lost += "".join(char for char in run if flags[ord(char)] & WORD)
        if lost:
            # Without its Latin, 5G基站 still has a word for an input method, but A股市场 has only a fragment.
            pieces = [piece for piece in pieces if lost.isascii() and _is_general_word(piece)]
        if pieces != [closed_up]:
            pieces = [piece for piece in pieces if len(piece) > 1 and any(flags[ord(char)] & HAN for char in piece)]
        dotted = self._keeps_dots and self.covers(np.array([re.sub(f"[{DOTS}]", "", word)]))[0] and pieces
        return [word, *pieces] if dotted else pieces


def _is_general_word(word: str) -> bool:
    from taoci.lexicon.dictionary import general_dictionary

    return bool(general_dictionary().contains(np.array([word]))[0])


def matchable(pages: Iterable[Page], alphabet: Alphabet, context: ExportContext) -> Iterator[Page]:
    """The words that the alphabet covers, and after them the substitutes for the others, each once."""
    written: list[U64] = []
    counts: dict[str, int] = {}
    kinds: dict[str, str] = {}
    for page in pages:
        whole = alphabet.covers(page["word"])
        others = rows_of(page, ~whole)
        for word, count, kind in zip(*(others[name].tolist() for name in ("word", "count", "kind")), strict=True):
            substitutes = alphabet.substitutes(word)
            if word not in substitutes:
                context.note(_CHANGED if substitutes else _LEFT_OUT, [word])
            for substitute in dict.fromkeys(substitutes):
                counts[substitute] = counts.get(substitute, 0) + count
                kinds.setdefault(substitute, kind)
        page = page if whole.all() else rows_of(page, whole)
        written.append(hashes(code_points(page["word"])))
        yield page
    if counts:
        words = np.array(list(counts))
        page = {"word": words, "count": np.array(list(counts.values())), "kind": np.array(list(kinds.values()))}
        keys, taken = hashes(code_points(words)), np.sort(np.concatenate(written))
        is_new = taken.searchsorted(keys) == taken.searchsorted(keys, "right")  # np.isin is far slower
        yield rows_of(page, is_new & ~context.corpus.hides(words))
