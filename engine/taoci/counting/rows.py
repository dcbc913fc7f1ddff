"""Rows, the one shape in which n-grams are counted.

Each position in the text gives a row: the next max_len + 1 characters, cut at an edge, and the character
to the left. Once rows are sorted, those that start with a string lie together. Their total is its count,
their next characters are its right neighbours, and their left characters are its left neighbours.
"""

from typing import NamedTuple

import numpy as np

from taoci.runtime.arrays import I64, U8, U32, Array

EDGE = 0
# As a key, a row is a str: its characters, padded with EDGE to max_len + 1, then its left character.
# Every key is below this one.
LAST_KEY = "\U0010ffff"


class Rows(NamedTuple):
    """Distinct rows in order, front-coded: each keeps only the characters that the row before it lacks."""

    shared: U8  # characters in common with the row before
    length: U8
    starts: I64  # row i's own characters are symbols[starts[i] : starts[i + 1]]
    symbols: U32
    left: U32
    counts: I64  # negative where text has been taken out

    @classmethod
    def room_for(cls, rows: int, symbols: int) -> "Rows":
        return cls(
            np.empty(rows, np.uint8),
            np.empty(rows, np.uint8),
            np.empty(rows + 1, np.int64),
            np.empty(symbols, np.uint32),
            np.empty(rows, np.uint32),
            np.empty(rows, np.int64),
        )

    def first(self, rows: int) -> "Rows":
        symbols = self.symbols[: self.starts[rows]]
        starts = self.starts[: rows + 1]
        return Rows(self.shared[:rows], self.length[:rows], starts, symbols, self.left[:rows], self.counts[:rows])


class Runs(NamedTuple):
    """Several sorted runs in one set of arrays: run i is the rows starts[i] to stops[i]. Its first shares nothing."""

    rows: Rows
    starts: I64
    stops: I64


class Histogram(NamedTuple):
    """Neighbours on one side. A character, EDGE included, may come more than once."""

    chars: U32
    counts: I64


def as_strings(chars: U32) -> list[str]:
    """A str for each line of code points. It loses trailing EDGEs, which leaves the order as it was."""
    strings: list[str] = chars.view(f"U{chars.shape[1]}")[:, 0].tolist()
    return strings


def as_points(key: str, width: int) -> Array:
    return np.array([key], f"U{width}").view(np.uint32)
