"""The segmenter's model: a semi-Markov CRF, as tables of small integers.

A way to cut a sentence scores the sum, over its words, of three things:

- the *tag scores* of the word's ends: SINGLE for a word of one atom, or else FIRST and LAST. Each symbol adds to
  the tag scores within two places of it. So does each *pattern*, a known string, at and beside its two ends;
- the weight of the word, if it is a pattern;
- a weight for its length.
"""

import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_hexdigest

from taoci.lexicon.cached import cached_arrays
from taoci.lexicon.lexicon import Lexicon
from taoci.runtime.arrays import U32, U64, Array

MODEL_FILE = Path(__file__).with_name("model.npz")
STEPS = 12  # in one nat

SINGLE, FIRST, LAST = range(3)
TAGS = 3
DENSE = 4  # words of up to so many atoms are weighed at every place
LONGEST_PATTERN = 8

# The columns of a symbol's row: tag scores for five places, and whether it may be a part of a longer word.
JOINS, SYMBOL_COLUMNS = 15, 16
# The columns of a pattern's row: tag scores for the atom before it, its first, its last and the atom after it; its
# weight as a word; whether it is a word of the dictionary or of the training text; and if so its kind.
WEIGHT, IS_WORD, KIND, PATTERN_COLUMNS = 12, 13, 14, 16
# Row 0 is empty. The next two are for a Han character that comes again at once (看看) or after one other (看一看).
DOUBLED, ECHOED, FIRST_PATTERN = 1, 2, 3


class Model(NamedTuple):
    characters: U32  # the table that `atoms` reads
    symbols: Array  # int8 [65536, SYMBOL_COLUMNS]
    slots: U64  # a Lexicon of the patterns, whose values are their rows
    patterns: Array  # int8 [patterns, PATTERN_COLUMNS]
    length_weights: Array  # int8: for a word of 2 to DENSE atoms, and for a longer one
    symbol_kinds: Array  # int8 [65536]: of a word of one atom
    kind_scores: Array  # int8 [3, 65536, kinds]: of an unknown word, by its first symbol, its last, and its length


_AS_THEY_ARE = ("symbols", "length_weights", "symbol_kinds", "kind_scores")


def load_model(path: Path) -> Model:
    with np.load(path) as file:
        spellings = file["spellings"].T.astype(np.uint32)
        slots = Lexicon.of(spellings, FIRST_PATTERN + np.arange(len(spellings))).slots
        characters = file["characters"] ^ np.arange(len(file["characters"]), dtype=np.uint32)
        patterns = np.ascontiguousarray(file["patterns"].T)
        return Model(characters, slots=slots, patterns=patterns, **{name: file[name] for name in _AS_THEY_ARE})


def save_model(path: Path, model: Model, spellings: Array) -> None:
    """Tables are stored by column, and forms as differences, which compresses better."""
    np.savez_compressed(
        path,
        characters=model.characters ^ np.arange(len(model.characters), dtype=np.uint32),
        spellings=np.ascontiguousarray(spellings.T, np.uint16),
        patterns=np.ascontiguousarray(model.patterns.T),
        **{name: getattr(model, name) for name in _AS_THEY_ARE},
    )


@cache
def model_version() -> str:
    """The zip file's directory, at its end, holds a checksum of every table."""
    with MODEL_FILE.open("rb") as file:
        file.seek(-1024, os.SEEK_END)
        return xxh3_64_hexdigest(file.read())


@cache
def shipped_model() -> Model:
    """It is unpacked once on a machine, and then mapped from the user's cache folder."""
    return Model(*cached_arrays(f"segmenter-{model_version()}", Model._fields, lambda: load_model(MODEL_FILE)))
