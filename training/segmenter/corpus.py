"""The training text as the model sees it: a symbol and a label for each atom."""

from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

import numpy as np
from opencc import OpenCC

from taoci.cutting import atoms
from taoci.runtime.arrays import U8, U32, Array, Bools
from taoci.text.characters import HAN, classes
from training.segmenter.labels import CUT, JOIN, labels_of
from training.silver import Silver, points, spelled

_RENAMED_SHARE = 0.4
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


def corpus_of(
    texts: Iterable[tuple[Silver, bool]], table: U32, general: Mapping[str, str], curated: Container[str]
) -> Corpus:
    """Each text comes with whether it is older than modern Chinese."""
    joins, random, parts = joining_symbols(), np.random.default_rng(0), []
    for number, (text, is_old) in enumerate(texts):
        labels = labels_of(text, general, curated, is_old)
        found = atoms.atoms_of(_partly_traditional(_partly_renamed(text, labels, random), random), table)
        starts = np.minimum(found.starts, len(text.chars) - 1)
        labels, apart = labels[starts], ~joins[found.symbols]
        labels[apart | np.roll(apart, 1)] = CUT
        parts.append(
            (found.symbols, labels, text.coarse[starts], text.tag[starts], np.full(len(starts), number, np.uint8))
        )
    return Corpus(*map(np.concatenate, zip(*parts, strict=True)))


def _partly_renamed(text: Silver, labels: Array, random: np.random.Generator) -> U32:
    """With new names for some mentions of people, since a user's text is full of names that the model has not seen."""
    chars, cuts = text.chars.copy(), np.flatnonzero(labels != JOIN)
    starts, lengths, is_han = cuts[:-1], np.diff(cuts), classes()[text.chars] & HAN > 0
    is_name = text.tagged("PER")[starts] & text.coarse[starts] & text.coarse[cuts[1:]] & is_han[starts]
    chosen = is_name & (lengths >= 2) & (lengths <= 3) & (random.random(len(starts)) < _RENAMED_SHARE)
    given = np.concatenate([starts[chosen] + 1, starts[chosen & (lengths == 3)] + 2])
    if len(given):
        usual, any_han = np.unique(chars[given]), np.unique(chars[is_han])
        chars[starts[chosen]] = random.permutation(chars[starts[chosen]])
        is_usual = random.random(len(given)) < 0.7
        chars[given] = np.where(is_usual, random.choice(usual, len(given)), random.choice(any_han, len(given)))
    return chars


def _partly_traditional(chars: U32, random: np.random.Generator) -> U32:
    lines, convert = spelled(chars).split("\n"), OpenCC("s2tw").convert
    for number in np.flatnonzero(random.random(len(lines)) < _TRADITIONAL_SHARE):
        if len(converted := convert(lines[number])) == len(lines[number]):
            lines[number] = converted
    return points("\n".join(lines))
