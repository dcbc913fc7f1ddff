"""Words as numpy columns: a `Page` of a list, and `Columns`, which decodes each only when a filter needs it."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from taoci.listing.filters import USUAL_COLUMNS
from taoci.runtime.arrays import I64, Array, Bools, Strings

FLAGS = ("candidate", "whole")  # for filters only

Page = dict[str, Array]


class Columns:
    """`size` candidates in word order, whose columns (USUAL_COLUMNS and FLAGS) come from `read(name)`.

    It adds the columns "length" and "entropy". It keeps all that it has read, so filtering it again is quick.
    """

    def __init__(self, size: int, read: Callable[[str], Array]) -> None:
        self.size = size
        self._read = read
        self._columns: Page = {}
        self._looked_up = np.zeros(size, np.bool_)
        self._in_dictionary = np.zeros(size, np.bool_)

    def __getitem__(self, name: str) -> Array:
        if name not in self._columns:
            if name == "length":
                self._columns[name] = np.strings.str_len(self["word"]).astype(np.int16)
            elif name == "entropy":
                self._columns[name] = np.minimum(self["left_entropy"], self["right_entropy"])
            else:
                self._columns[name] = self._read(name)
        return self._columns[name]

    def among(self, words: Strings) -> Bools:
        """Which rows hold one of the sorted `words`. The time depends on the number of `words`, and not of rows."""
        found = np.zeros(self.size, np.bool_)
        if self.size and len(words):
            own = self["word"]
            near = words[np.searchsorted(words, own[0]) : np.searchsorted(words, own[-1], "right")]
            rows = rows_among(own, near)
            found[rows[rows >= 0]] = True
        return found

    def in_dictionary(self, wanted: Bools) -> Bools:
        """Which rows the general dictionary holds. The answer is valid only for the `wanted` rows."""
        rows = np.flatnonzero(wanted & ~self._looked_up)
        if len(rows):
            from taoci.lexicon.dictionary import general_dictionary

            self._in_dictionary[rows] = general_dictionary().contains(self["word"][rows])
            self._looked_up[rows] = True
        return self._in_dictionary

    def page(self, rows: Any, names: Sequence[str] = USUAL_COLUMNS) -> Page:
        return {name: self[name][rows] for name in names}


def page_size(page: Page) -> int:
    return len(page["word"])


def take(page: Page, rows: Any) -> Page:
    return {name: column[rows] for name, column in page.items()}


def join(pages: list[Page]) -> Page:
    return {name: np.concatenate([page[name] for page in pages]) for name in pages[-1]}


def rows_among(sorted_words: Strings, words: Strings) -> I64:
    """Each word's place in `sorted_words`, or -1 if it is not there."""
    if not len(sorted_words):
        return np.full(len(words), -1)
    # Cut to the width of `sorted_words`, or numpy would copy all those to widen them.
    rows = np.minimum(sorted_words.searchsorted(words.astype(sorted_words.dtype)), len(sorted_words) - 1)
    return np.where(sorted_words[rows] == words, rows, -1)
