"""The training text as the model sees it: a symbol and a label for each atom."""

from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

import numpy as np
from opencc import OpenCC

from taoci.cutting import atoms
from taoci.runtime.arrays import U8, U32, Array, Bools
from taoci.text.characters import HAN, classes
from training.segmenter.labels import CUT, labels_of
from training.silver import Silver, points, spelled

_TRADITIONAL_SHARE = 0.1  # of the lines. Some forms do not simplify back, as 著 for 着.


class Corpus(NamedTuple):
    symbols: U32
    labels: Array  # of the place before each atom
    coarse: Bools  # whether a word of the coarse teacher starts here
    tag: U8  # that teacher's
    source: U8  # the number of the text


def joining_symbols() -> Bools:
    """Which symbols may be a part of a longer word."""
    joins = classes()[:0x10000] & HAN > 0
    latin = [atoms.NUMBER, atoms.YEAR, atoms.PERCENTAGE, atoms.ONE_LETTER, atoms.LATIN_WORD, atoms.MIXED]
    joins[[*latin, atoms.RARE_HAN, ord("○")]] = True
    return joins


def corpus_of(texts: Iterable[Silver], table: U32, general: Mapping[str, str], curated: Container[str]) -> Corpus:
    joins, random, parts = joining_symbols(), np.random.default_rng(0), []
    for number, text in enumerate(texts):
        found = atoms.atoms_of(_partly_traditional(text.chars, random), table)
        starts = np.minimum(found.starts, len(text.chars) - 1)
        labels, apart = labels_of(text, general, curated)[starts], ~joins[found.symbols]
        labels[apart | np.roll(apart, 1)] = CUT
        parts.append(
            (found.symbols, labels, text.coarse[starts], text.tag[starts], np.full(len(starts), number, np.uint8))
        )
    return Corpus(*map(np.concatenate, zip(*parts, strict=True)))


def _partly_traditional(chars: U32, random: np.random.Generator) -> U32:
    lines, convert = spelled(chars).split("\n"), OpenCC("s2tw").convert
    for number in np.flatnonzero(random.random(len(lines)) < _TRADITIONAL_SHARE):
        if len(converted := convert(lines[number])) == len(lines[number]):
            lines[number] = converted
    return points("\n".join(lines))
