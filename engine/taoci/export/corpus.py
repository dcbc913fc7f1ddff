"""What an export may ask about the text that its words came from."""

from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

import numpy as np

from taoci.runtime.arrays import Bools, Strings
from taoci.store.snapshot import Snapshot
from taoci.text import blocks

_SAMPLE_UNITS = 1_000_000
_LEAST_BLOCKS, _MOST_BLOCKS = 200, 1000  # enough to spread the sample, and few enough to unpack at once


class Corpus(NamedTuple):
    """The functions are called only for the formats that need them."""

    characters: int
    sample: Callable[[], str] = str  # some of the text, to try a dictionary on
    accepted: Callable[[], Collection[str]] = tuple  # the words that the user has accepted
    hides: Callable[[Strings], Bools] = partial(np.zeros_like, dtype=bool)  # the words that the list must not hold
    corrected_kinds: Callable[[], Collection[str]] = tuple  # the words whose kind the user has corrected


def sample_of(snapshot: Snapshot) -> str:
    """All of a small index's text, or a bounded sample from all over a large one's."""
    packs = snapshot.packs
    chosen: list[bytes] = []
    units = 0
    # A block's name is its hash, so this order is random, and much the same after an addition.
    for name in sorted(snapshot.holders)[:_MOST_BLOCKS]:
        if len(chosen) >= _LEAST_BLOCKS and units >= _SAMPLE_UNITS:
            break
        chosen.append(name)
        units += packs.units[name]
    share = min(_SAMPLE_UNITS / max(units, 1), 1)
    heads = (packs.body(name)[: 2 * round(share * packs.units[name])] for name in packs.in_stored_order(chosen))
    return blocks.decode(blocks.LINE_END.join(heads))
