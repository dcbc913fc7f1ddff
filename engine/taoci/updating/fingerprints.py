"""Two fingerprints of what a text says: one that finds equal texts, and one that finds similar ones.

Both cover only the word characters, so white space, punctuation and the marks of Markdown do not change them.
"""

from functools import cache

import numpy as np
from xxhash import xxh3_128

from taoci.runtime.arrays import U8, U16, U64
from taoci.runtime.hashing import MULTIPLIER
from taoci.runtime.kernels import kernel
from taoci.store.similarity import SKETCH_BYTES
from taoci.text.characters import WORD, classes

u64 = np.uint64
_BUCKET_SHIFT = u64(65 - SKETCH_BYTES.bit_length())
_NO_HASHES = np.append(np.full(SKETCH_BYTES, ~u64(0)), np.zeros(2, u64))


class Fingerprints:
    """Give `update` all the folded text, in order. How it is cut into pieces makes no difference."""

    def __init__(self) -> None:
        self._hash, self._state, self.sketch = xxh3_128(), _NO_HASHES.copy(), bytes(SKETCH_BYTES)

    def update(self, units: bytes) -> None:
        out = np.empty(len(units) // 2 + SKETCH_BYTES, np.uint16)
        size = _scan(np.frombuffer(units, np.uint16), _word_units(), self._state, out)
        self._hash.update(out.data[SKETCH_BYTES : SKETCH_BYTES + size])
        self.sketch = out.data[:SKETCH_BYTES].tobytes()[::2]

    @property
    def wording(self) -> bytes:
        return self._hash.digest()


@cache
def _word_units() -> U8:
    """1 for each UTF-16 unit of a word character. Every character above U+FFFF is taken for one."""
    flags = (classes()[: 1 << 16] & WORD).astype(np.uint8)
    flags[0xD800:0xE000] = 1
    return flags


@kernel
def _scan(units: U16, is_word: U8, state: U64, out: U16) -> int:
    """Write the sketch so far to `out`, followed by the word characters. Returns the number of those.

    `state` holds the least hash in each bucket, the rolling hash of the last eight word characters, and the last unit.
    """
    size, rolling, last = SKETCH_BYTES, state[SKETCH_BYTES], state[SKETCH_BYTES + 1]
    for unit in units:
        # A sign before a digit is part of what is said: -15, 1.5 and 1/5 are not 15.
        is_signed = (u64(unit) - u64(ord("0")) < u64(10)) & ((last - u64(ord("-")) < u64(3)) | (last == ord(":")))
        out[u64(size)] = unit + last * is_signed * u64(16)
        size, last = size + is_word[unit], u64(unit)
    for at in range(SKETCH_BYTES, size):
        rolling = (rolling << u64(8)) + out[u64(at)] * MULTIPLIER
        mixed = rolling * MULTIPLIER
        if mixed < state[mixed >> _BUCKET_SHIFT]:
            state[mixed >> _BUCKET_SHIFT] = mixed
    state[SKETCH_BYTES], state[SKETCH_BYTES + 1] = rolling, last
    for bucket in range(SKETCH_BYTES):
        out[bucket] = 0 if state[bucket] == ~u64(0) else state[bucket] % u64(255) + u64(1)
    return size - SKETCH_BYTES
