"""The stored text in reading order, a block at a time, with each block's source, batches and line numbers."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from taoci.runtime.arrays import I64, U16, Array, Bools
from taoci.runtime.groups import in_groups
from taoci.store.catalog import Text
from taoci.store.packs import Packs
from taoci.store.snapshot import Snapshot
from taoci.store.stretches import Stretches
from taoci.text import blocks

if TYPE_CHECKING:
    from taoci.runtime.work import Work

Result = TypeVar("Result")
Chosen = Collection[str] | None  # the names of some batches, or None for all


def character_flags(characters: str) -> Bools:
    """A flag for every UTF-16 unit, set for these characters."""
    flags = np.zeros(1 << 16, np.bool_)
    flags[list(map(ord, characters))] = True
    return flags


LINE_END = ord("\n")
SENTENCE_ENDS = character_flags("\n。！？")  # the segmenter cuts each sentence alone
# Where a block starts or ends within a line, its neighbours give it at least so many units, up to a sentence's end.
_LEAST_MARGIN, _MOST_MARGIN = 256, 16_384


class Block(NamedTuple):
    source: str
    text: Text
    number: int  # among the text's blocks
    offset: int  # the units of the text before it

    @property
    def id(self) -> bytes:
        return self.text.blocks[self.number]


class Excerpt(NamedTuple):
    """A block's own text is units[start:stop]. The rest completes its first and last lines, as far as the margin."""

    block: Block
    units: U16
    start: int
    stop: int
    batches: Chosen

    def stretches(self) -> Stretches:
        """Where the block's documents and batches lie in `units`."""
        _, text, number, offset = self.block
        if text.stretches:
            return Stretches.unpack(text.stretches[number]).moved(self.start)
        return Stretches.of_one_document(text.starts).window(offset, offset + self.stop - self.start).moved(self.start)

    def batches_at(self, places: Array) -> list[str]:
        stretches = self.stretches()
        return [self.block.text.shares[share].batch for share in stretches.shares[stretches.holding(places)].tolist()]

    def owns(self, places: Array) -> Bools:
        """Which of these places lie in the block's own text, and in the chosen batches."""
        own: Bools = (places >= self.start) & (places < self.stop)
        if self.batches is not None and own.any():
            stretches = self.stretches()
            chosen = np.array([share.batch in self.batches for share in self.block.text.shares])
            own &= chosen[stretches.shares[stretches.holding(places)]]
        return own

    def lines_before(self, places: Array) -> I64:
        """The number of the block's line ends before each place."""
        return np.flatnonzero(self.units[self.start : self.stop] == LINE_END).searchsorted(places - self.start)

    def text(self, start: int, stop: int) -> str:
        """Half a surrogate pair at either end is left out."""
        return str(self.units[max(start, 0) : stop].data, "utf-16-le", "ignore")


_in_reading_order: WeakKeyDictionary[Snapshot, list[Block]] = WeakKeyDictionary()


def blocks_in_order(snapshot: Snapshot, batches: Chosen = None) -> list[Block]:
    """Every block of the texts that have a share in these batches: older batches first, then as the sources came."""
    if snapshot not in _in_reading_order:
        catalog, units = snapshot.catalog, snapshot.packs.units
        age = {batch: place for place, batch in enumerate(catalog.batch_characters())}
        names: dict[bytes, str] = {}
        for name, source in catalog.sources.items():
            names.setdefault(source.text, name)
        found = []
        for digest in sorted(names, key=lambda digest: min(map(age.__getitem__, catalog.texts[digest].batches or age))):
            text, offset = catalog.texts[digest], 0
            for number, block in enumerate(text.blocks):
                found.append(Block(names[digest], text, number, offset))
                offset += units[block]
        _in_reading_order[snapshot] = found
    if batches is None:
        return _in_reading_order[snapshot]
    wanted = {id(text) for text in snapshot.catalog.texts.values() if not text.batches.isdisjoint(batches)}
    return [block for block in _in_reading_order[snapshot] if id(block.text) in wanted]


def read_excerpt(block: Block, packs: Packs, batches: Chosen = None) -> Excerpt:
    units = np.frombuffer(packs.read(block.id), np.uint16)
    if units[blocks.BEFORE - 1] == LINE_END == units[-blocks.AFTER - 1]:
        return Excerpt(block, units, blocks.BEFORE, len(units) - blocks.AFTER, batches)

    def bodies(numbers: range) -> Iterator[U16]:
        return (np.frombuffer(packs.body(block.text.blocks[number]), np.uint16) for number in numbers)

    own = units[blocks.BEFORE : -blocks.AFTER]
    before = _margin(body[::-1] for body in bodies(range(block.number - 1, -1, -1)))[::-1]
    after = _margin(bodies(range(block.number + 1, len(block.text.blocks))))
    return Excerpt(block, np.concatenate([before, own, after]), len(before), len(before) + len(own), batches)


def _margin(bodies: Iterator[U16]) -> U16:
    """The start of the text in these blocks, with line ends after it."""
    units = np.zeros(0, np.uint16)
    for body in bodies:
        units = np.concatenate([units, body[: _MOST_MARGIN - len(units)]])
        ends = np.flatnonzero(SENTENCE_ENDS[units] & ((units == LINE_END) | (np.arange(len(units)) >= _LEAST_MARGIN)))
        if len(ends) or len(units) == _MOST_MARGIN:
            units = units[: ends[0] + 1] if len(ends) else units
            break
    return np.append(units, np.full(2, LINE_END, np.uint16))


def search_in_order(
    snapshot: Snapshot,
    batches: Chosen,
    search: Callable[[Excerpt], Result],
    work: "Work",
    stage: str,
    only: Text | None = None,
) -> Iterator[tuple[Block, int, Result]]:
    """Run `search` on every excerpt, on all threads. Yields each block, its first line's number, and the result."""
    packs = snapshot.packs
    wanted = [block for block in blocks_in_order(snapshot, batches) if only is None or block.text is only]
    sizes = [packs.units[block.id] for block in wanted]
    advance = work.stage(stage, sum(sizes), "characters")

    def search_group(group: Sequence[Block]) -> list[tuple[Block, int, Result]]:
        results = []
        for block in group:
            excerpt = read_excerpt(block, packs, batches)
            line_ends = int(np.count_nonzero(excerpt.units[excerpt.start : excerpt.stop] == LINE_END))
            results.append((block, line_ends, search(excerpt)))
        advance(sum(packs.units[block.id] for block in group))
        return results

    line = 1
    for results in work.map(search_group, in_groups(wanted, sizes, work.sizes.record_units)):
        for block, line_ends, result in results:
            line = line if block.number else 1
            yield block, line, result
            line += line_ends
