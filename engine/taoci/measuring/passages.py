"""Scanning the stored text block by block. Each comes with enough of the next for a match to cross its end."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from taoci.runtime.arrays import U16
from taoci.runtime.groups import in_groups
from taoci.runtime.work import Work
from taoci.store.catalog import Text
from taoci.store.packs import Packs
from taoci.text import blocks
from taoci.text.choices import LONGEST_LITERAL

Result = TypeVar("Result")

# The UTF-16 units of the longest string that can be sought, and of its right neighbour.
_REACH = 2 * (LONGEST_LITERAL + 1)


class Passage(NamedTuple):
    """A block, units[start:stop], with the text around it. A match belongs to the block in which it starts."""

    block: bytes
    units: U16
    start: int
    stop: int


def read_passage(names: Sequence[bytes], number: int, packs: Packs) -> Passage:
    """One of a text's blocks."""
    name = names[number]
    data = packs.read(name)
    stop = len(data) // 2 - blocks.AFTER
    if not data.endswith(blocks.LINE_END):  # a very long line, which goes on beyond the block's own context
        data = data[: 2 * stop]
        while len(data) < 2 * (stop + _REACH) and (number := number + 1) < len(names):
            data += packs.body(names[number])
        data += blocks.LINE_END * blocks.AFTER
    return Passage(name, np.frombuffer(data, np.uint16), blocks.BEFORE, stop)


def scan(
    texts: Iterable[Text], packs: Packs, search: Callable[[list[Passage]], Result], work: Work, stage: str
) -> Iterator[Result]:
    """`search` is given some blocks at a time, on all threads. Its results come in the order of the texts."""
    places = [(text.blocks, number) for text in texts for number in range(len(text.blocks))]
    sizes = [packs.units[names[number]] for names, number in places]
    advance = work.stage(stage, sum(sizes), "characters")

    def read(group: list[tuple[tuple[bytes, ...], int]]) -> Result:
        passages = [read_passage(names, number, packs) for names, number in group]
        result = search(passages)
        advance(sum(passage.stop - passage.start for passage in passages))
        return result

    return work.map(read, in_groups(places, sizes, work.sizes.record_units))
