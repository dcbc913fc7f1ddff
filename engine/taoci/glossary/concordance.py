"""A concordance: every occurrence of a string, with the text around it."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from taoci.glossary.excerpts import Chosen, Excerpt, blocks_in_order, search_in_order
from taoci.measuring.uses import find_each
from taoci.runtime.arrays import I64
from taoci.store.catalog import Text
from taoci.store.snapshot import Snapshot
from taoci.text import blocks

if TYPE_CHECKING:
    from taoci.runtime.work import Work

CONTEXT = 40  # characters at most on either side
_SMALL_SOURCE = 1 << 22  # units, which take some milliseconds to search
_BLOCKS_A_PAUSE = 16

Find = Callable[[Excerpt, str], tuple[I64, I64]]  # such as `find_string`


class Occurrence(NamedTuple):
    before: str
    word: str
    after: str
    source: str
    line: int  # in the source's stored text, from 1
    batch: str


def find_string(excerpt: Excerpt, string: str) -> tuple[I64, I64]:
    """Where each occurrence that the excerpt owns starts and stops. Overlapping ones are included."""
    units = np.frombuffer(blocks.encode(string), np.uint16)
    starts = find_each([units], excerpt.units)[1]
    starts = starts[excerpt.owns(starts)] if len(starts) else starts
    return starts, starts + len(units)


def contexts(excerpt: Excerpt, starts: I64, stops: I64) -> Iterator[tuple[str, str]]:
    """What stands before and after each span, on its line."""
    for start, stop in zip(starts.tolist(), stops.tolist(), strict=True):
        before, after = excerpt.text(start - CONTEXT, start), excerpt.text(stop, stop + CONTEXT)
        yield before.rpartition("\n")[2], after.partition("\n")[0].rstrip("\r")


def occurrences(
    snapshot: Snapshot, string: str, batches: Chosen, find: Find, count: float, likely: bytes | None, work: "Work"
) -> Iterator[list[Occurrence]]:
    """In reading order, a block's worth at a time. `count` is the most that there can be.

    An empty list comes every few blocks, so that a caller can pause a search that is finding nothing.
    Many names occur in one source alone. So the source of the `likely` block is searched first, if it is small.
    """

    def search(excerpt: Excerpt) -> tuple[Excerpt, I64, I64]:
        return excerpt, *find(excerpt, string)

    def within(only: Text | None) -> Iterator[list[Occurrence]]:
        results = search_in_order(snapshot, batches, search, work, "searching", only)
        for number, (block, line, (excerpt, starts, stops)) in enumerate(results, 1):
            if len(starts):
                lines = (line + excerpt.lines_before(starts)).tolist()
                found = zip(contexts(excerpt, starts, stops), lines, excerpt.batches_at(starts), strict=True)
                yield [Occurrence(left, string, right, block.source, at, batch) for (left, right), at, batch in found]
            elif number % _BLOCKS_A_PAUSE == 0:
                yield []

    text = next((block.text for block in blocks_in_order(snapshot, batches) if block.id == likely), None)
    if text and text.units <= _SMALL_SOURCE and sum(map(len, near := list(within(text)))) == count:
        return iter(near)
    return within(None)
