"""A table of frequent strings (n-grams) and their figures: those of a whole index, or of one part of its text."""

from typing import Any, NamedTuple

import numpy as np

from taoci.counting.measures import SCALE
from taoci.runtime.arrays import F64, I32, I64, U8, U32, Array, Bools, Strings
from taoci.text.spelling import strings_of

LEFT, RIGHT = range(2)
SIDES = "left", "right"


class Grams(NamedTuple):
    """A row for each string, after the row of its prefix. All substrings of a string are in the table too."""

    characters: int  # N, the word characters in the text
    last: U32  # each string's last character
    length: U8
    occurrences: I64
    entropy: F64  # [strings, LEFT and RIGHT], with each edge a distinct neighbour
    edges: I64  # likewise: the occurrences at an edge
    candidate: Bools
    # `taoci.measuring.trie.link` fills in the rest.
    prefix: I32  # the row of the string without its last character; -1 for one character
    suffix: I32  # likewise without its first
    pmi: F64  # 0 for one character
    children: I64  # the hash table behind `taoci.measuring.trie.child`

    def spell(self, rows: Array) -> Strings:
        """The strings of these rows."""
        length = self.length[rows].astype(np.int64)
        chars = np.zeros((len(rows), length.max(initial=1)), np.uint32)
        each = np.arange(len(rows))
        while len(rows):
            chars[each, length - 1] = self.last[rows]
            longer = length > 1
            rows, each, length = self.prefix[rows[longer]], each[longer], length[longer] - 1
        return strings_of(chars)

    def neighbour_figures(self, rows: Array) -> dict[str, Array]:
        """The columns of a score table that depend on these rows' neighbours."""
        columns: dict[str, Array] = {"candidate": self.candidate[rows]}
        for side, name in enumerate(SIDES):
            columns |= {f"{name}_entropy": as_stored(self.entropy[rows, side]), f"{name}_edges": self.edges[rows, side]}
        return columns


def as_stored(figures: F64) -> I64:
    """PMI or entropies as whole numbers."""
    return np.rint(figures * SCALE).astype(np.int64)


def is_candidate(length: Any, has_han: Any, inside: Any, count: Any) -> Any:
    """`inside` is how many of the `count` occurrences start or end inside a run of Latin letters or digits."""
    return (length > 1) & has_han & (2 * inside <= count)
