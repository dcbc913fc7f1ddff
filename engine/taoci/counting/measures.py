"""The formulas for PMI and entropy. Each takes numbers or arrays of them."""

from functools import cache
from typing import Any

import numpy as np

from taoci.errors import UsageError
from taoci.text.choices import EDGES

# Sums in another order differ in their last bits. Rounding makes an entropy of exactly 1 pass a threshold
# of 1, however the text came.
SCALE = 1e10


def settle(value: Any) -> Any:
    return np.rint(value * SCALE) / SCALE + 0.0  # adding 0.0 turns -0.0 into 0.0


def pmi(count: Any, characters: int, parts_product: Any) -> Any:
    """log2(count(w) N / (count(a) count(b))) for a split w = ab."""
    return settle(np.log2(count * float(characters) / parts_product))


def entropy(count: Any, spread: Any) -> Any:
    """Bits of a string's neighbours on one side, with each edge a neighbour of its own: 0 to log2(count).

    `spread` is the sum of c log2(c) over the counts c of the neighbouring characters.
    """
    return settle(np.log2(count) - spread / count)


@cache
def small_spreads() -> Any:
    """c log2(c) for the counts that kernels meet most."""
    counts = np.arange(1024.0)
    return counts * np.log2(np.maximum(counts, 1))


def check_edges(edges: str) -> None:
    if edges not in EDGES:
        raise UsageError(f"`edges` is distinct or single, not {edges!r}.")


def under_edges(edges: str, distinct_entropy: Any, count: Any, at_edge: Any) -> Any:
    """The entropy by either convention. With "single", all edges are one neighbour."""
    if edges == "distinct":
        return distinct_entropy
    return settle(abs(distinct_entropy - at_edge * np.log2(np.maximum(at_edge, 1)) / count))
