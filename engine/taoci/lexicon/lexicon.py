"""`Lexicon`: a set of words, each with a number, in a hash table that numpy and kernels both read.

The table also holds every start of a word, so a search along a text knows when no longer word can follow.
This file needs no numba, so a quick command can look words up. `lattice` has the kernels.
"""

from typing import NamedTuple

import numpy as np

from taoci.lexicon.slot_layout import HOME_SHIFT, PAYLOAD_BITS, VALUE
from taoci.runtime.arrays import I64, U32, U64, Array
from taoci.runtime.hashing import hashes


class Lexicon(NamedTuple):
    slots: U64  # linear probing; the length is a power of two

    @classmethod
    def empty(cls, characters: int) -> "Lexicon":
        """With room for words of so many characters in all."""
        return cls(np.zeros(1 << int(1.25 * characters + 2).bit_length(), np.uint64))

    @classmethod
    def of(cls, chars: U32, values: Array | None = None) -> "Lexicon":
        """From rows of code points. Values run from 1 to VALUE, and by default count the rows from 1.

        A word that comes twice keeps its larger value.
        """
        from taoci.lexicon.lattice import enter_words

        lexicon = cls.empty(int(np.count_nonzero(chars)))
        values = np.arange(1, len(chars) + 1) if values is None else values
        enter_words(lexicon.slots, np.ascontiguousarray(chars), values.astype(np.uint64))
        return lexicon

    def values(self, chars: U32) -> I64:
        """The value of each row of code points, or 0 if it is no word."""
        keys, mask = hashes(chars), len(self.slots) - 1
        found, asking = np.zeros(len(keys), np.int64), np.arange(len(keys))
        slot = (keys >> HOME_SHIFT).astype(np.int64) & mask
        while len(asking):
            held = self.slots[slot]
            hit = (held ^ keys[asking] << PAYLOAD_BITS) >> PAYLOAD_BITS == 0
            found[asking[hit]] = held[hit] & VALUE
            further = ~hit & (held != 0)
            asking, slot = asking[further], slot[further] + 1 & mask
        return found
