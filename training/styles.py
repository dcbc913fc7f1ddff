"""Other ways to write a text: in Traditional script, or with spaces beside Latin letters."""

from functools import cache

import numpy as np
from opencc import OpenCC

from taoci.runtime.arrays import I64, U32
from taoci.text.characters import HAN, LATIN, classes
from training.silver import points, spelled


@cache
def _converter() -> OpenCC:
    return OpenCC("s2tw")


def traditional(chars: U32) -> U32:
    converted = points(_converter().convert(spelled(chars)))
    return converted if len(converted) == len(chars) else chars


def spaced(chars: U32) -> tuple[U32, I64]:
    """With a space wherever Han meets Latin or code, as style guides ask; and each character's former place."""
    flags = classes()[chars]
    han, latin = flags & HAN > 0, (flags & LATIN > 0) | np.isin(chars, points("`$%"))
    signed = np.isin(chars, points("+#")) & (np.roll(latin, 1) | np.roll(latin, 2))
    gaps = np.flatnonzero((han[:-1] & latin[1:]) | ((latin | signed)[:-1] & han[1:])) + 1
    return np.insert(chars, gaps, ord(" ")), np.insert(np.arange(len(chars)), gaps, gaps)
