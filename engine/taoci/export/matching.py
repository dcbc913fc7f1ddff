"""Terms in the form that a target can match: whole where it can, and otherwise closed up, or as their parts."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import groupby

import numpy as np

from taoci.export.context import ExportContext
from taoci.export.tables import Page, rows_of
from taoci.runtime.arrays import U64, Bools, Strings
from taoci.runtime.hashing import hashes
from taoci.text.characters import HAN, WORD, classes
from taoci.text.spelling import code_points

DOTS = "·・•"
_CHANGED = "Wrote {words} without spaces, or in parts, so that {format} can match them"
_LEFT_OUT = "Left out {words} that {format} can never match"
_BETWEEN_HAN = re.compile(r"(?<=[\u3400-\u9fff])\s+(?=[\u3400-\u9fff])")


class Alphabet:
    """All that a target can match: the inside of a regular expression's [], less any that fail `takes`.

    With `keeps_dots`, it can show a dotted name whole, although it matches only the parts.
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

    def spells(self, words: Strings) -> Bools:
        chars = code_points(words)
        whole = np.ones(len(words), bool)
        whole[np.flatnonzero(~self._has.take(chars, mode="clip")) // chars.shape[1]] = False
        return whole

    def forms(self, word: str) -> list[str]:
        """What can stand for a word that the alphabet does not spell. Nothing, if a part would be a mere fragment."""
        flags = classes()
        closed_up = "".join(_BETWEEN_HAN.sub("\1", word).split())  # no alphabet has \1, so the word is cut there
        parts = []
        cut = ""  # the letters and digits that it cannot match
        for has, run in groupby(closed_up, lambda char: self._has[min(ord(char), len(self._has) - 1)]):
            if has:
                parts.append("".join(run))
            else:
                cut += "".join(char for char in run if flags[ord(char)] & WORD)
        if cut:
            # Without its Latin, 5G基站 still has a word for an input method, but A股市场 has only a fragment.
            parts = [part for part in parts if cut.isascii() and _is_general_word(part)]
        if parts != [closed_up]:
            parts = [part for part in parts if len(part) > 1 and any(flags[ord(char)] & HAN for char in part)]
        dotted = self._keeps_dots and self.spells(np.array([re.sub(f"[{DOTS}]", "", word)]))[0] and parts
        return [word, *parts] if dotted else parts


def _is_general_word(word: str) -> bool:
    from taoci.lexicon.dictionary import general_dictionary

    return bool(general_dictionary().contains(np.array([word]))[0])


def matchable(pages: Iterable[Page], alphabet: Alphabet, context: ExportContext) -> Iterator[Page]:
    """The words that the alphabet spells, and after them the forms of the others, each once."""
    written: list[U64] = []
    counts: dict[str, int] = {}
    kinds: dict[str, str] = {}
    for page in pages:
        whole = alphabet.spells(page["word"])
        others = rows_of(page, ~whole)
        for word, count, kind in zip(*(others[name].tolist() for name in ("word", "count", "kind")), strict=True):
            forms = alphabet.forms(word)
            if word not in forms:
                context.note(_CHANGED if forms else _LEFT_OUT, [word])
            for form in dict.fromkeys(forms):
                counts[form] = counts.get(form, 0) + count
                kinds.setdefault(form, kind)
        page = page if whole.all() else rows_of(page, whole)
        written.append(hashes(code_points(page["word"])))
        yield page
    if counts:
        words = np.array(list(counts))
        page = {"word": words, "count": np.array(list(counts.values())), "kind": np.array(list(kinds.values()))}
        keys = hashes(code_points(words))
        yield rows_of(page, ~np.isin(keys, np.concatenate(written)) & ~context.corpus.hides(words))
