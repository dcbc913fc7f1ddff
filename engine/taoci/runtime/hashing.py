"""The rolling hash of strings, for numpy arrays. `kernels.extend_hash` is the same function for kernels."""

from typing import Any

import numpy as np

from taoci.runtime.arrays import U32, U64

EMPTY_STRING = np.uint64(0)  # its hash
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio, which spreads keys evenly


def extend_hash(key: Any, char: Any) -> Any:
    """The hash of a string with one more character, from the hash of the string."""
    return (key ^ key >> np.uint64(29) ^ np.uint64(char)) * MULTIPLIER


def hashes(chars: U32) -> U64:
    """The hash of each row of code points. Rows are padded with 0."""
    keys = np.zeros(len(chars), np.uint64)
    for place in range(chars.shape[1]):
        if len(rows := np.flatnonzero(chars[:, place])):
            keys[rows] = extend_hash(keys[rows], chars[rows, place])
    return keys
