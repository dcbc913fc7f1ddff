"""How often strings occur in some batches, and in how many documents: one pass over the stored text."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import tee
from typing import NamedTuple

import numpy as np

from taoci.measuring.passages import read_passage
from taoci.runtime.arrays import F64, I64, U16, Array
from taoci.runtime.groups import in_groups
from taoci.runtime.work import Work
from taoci.store.catalog import Text
from taoci.store.snapshot import Snapshot
from taoci.store.stretches import block_stretches
from taoci.text import blocks

Find = Callable[[U16], tuple[Array, Array]]  # each occurrence's string and start

# Below both limits (strings, and strings × units of text), a search with numpy ends before numba would have loaded.
_FEW_STRINGS, _FEW_COMPARISONS = 48, 1 << 31
_NOWHERE = -1


class Uses(NamedTuple):
    """Each is by group of batches, and then by string. An occurrence belongs where it starts."""

    count: I64  # type: ignore[assignment]
    documents: I64
    damped: F64  # the sum over documents of 1 + ln(count): so each repetition in a document adds less


class _Block(NamedTuple):
    text: Text
    number: int
    starts: I64  # of its stretches
    groups: I64
    documents: I64  # numbered through all the texts


def find_uses(snapshot: Snapshot, strings: Sequence[str], groups: Sequence[Sequence[str]], work: Work) -> Uses:
    """The strings are distinct, folded, not empty, and hold no line end."""
    cells = len(groups) * len(strings)
    uses = Uses(np.zeros(cells, np.int64), np.zeros(cells, np.int64), np.zeros(cells))
    group_of = {batch: group for group, batches in enumerate(groups) for batch in batches}
    texts = [text for text in snapshot.catalog.texts.values() if cells and not text.batches.isdisjoint(group_of)]
    packs, units = snapshot.packs, sum(text.units for text in texts)
    find, advance = _finder(strings, units), work.stage("searching", units, "characters")

    def wanted_blocks() -> Iterator[_Block]:
        documents = 0
        for text in texts:
            of_share = np.array([group_of.get(share.batch, _NOWHERE) for share in text.shares])
            for number, (starts, shares, opens) in enumerate(block_stretches(text, packs)):
                numbers, own = documents + opens.cumsum(), of_share[shares]
                documents = numbers[-1]
                if own.max() != _NOWHERE:
                    yield _Block(text, number, starts, own, numbers)
                else:
                    advance(packs.units[text.blocks[number]])

    def search(some: list[_Block]) -> tuple[I64, I64]:
        """Sorted keys of document, group and string, and the count of each."""
        passages = [read_passage(block.text.blocks, block.number, packs) for block in some]
        # The context around each block is one more stretch, of no group.
        starts, keys, at = [np.zeros(1, np.int64)], [np.full(1, _NOWHERE)], 0
        for block, passage in zip(some, passages, strict=True):
            starts += at + passage.start + block.starts, np.full(1, at + passage.stop)
            own = block.documents * cells + block.groups * len(strings)
            keys += np.where(block.groups == _NOWHERE, _NOWHERE, own), keys[0]
            at += len(passage.units)
        string, start = find(np.concatenate([passage.units for passage in passages]))
        found = np.concatenate(keys)[np.concatenate(starts).searchsorted(start, "right") - 1]
        advance(sum(passage.stop - passage.start for passage in passages))
        return np.unique((found + string)[found != _NOWHERE], return_counts=True)

    def add(cell: I64, count: I64) -> None:
        np.add.at(uses.count, cell, count)
        np.add.at(uses.documents, cell, 1)
        np.add.at(uses.damped, cell, 1 + np.log(count))

    # The last document of each search may go on in the next.
    unfinished, last = np.zeros(cells, np.int64), 0
    wanted, sized = tee(wanted_blocks())
    sizes = (packs.units[block.text.blocks[block.number]] for block in sized)
    for keys, counts in work.map(search, in_groups(wanted, sizes, work.sizes.record_units)):
        document, cell = np.divmod(keys, cells)
        same = document.searchsorted(last, "right")
        unfinished[cell[:same]] += counts[:same]
        if same < len(keys):
            add(np.flatnonzero(unfinished), unfinished[unfinished > 0])
            last = document[-1]
            tail = document.searchsorted(last)
            add(cell[same:tail], counts[same:tail])
            unfinished[:] = 0
            unfinished[cell[tail:]] = counts[tail:]
    add(np.flatnonzero(unfinished), unfinished[unfinished > 0])
    return Uses._make(column.reshape(len(groups), len(strings)) for column in uses)


def _finder(strings: Sequence[str], units: int) -> Find:
    if not units or (len(strings) <= _FEW_STRINGS and len(strings) * units <= _FEW_COMPARISONS):
        return partial(find_each, [np.frombuffer(blocks.encode(string), np.uint16) for string in strings])
    from taoci.measuring.matcher import Matcher

    matcher = Matcher.of(strings)
    return lambda text: matcher.find(text, 0, len(text))


def find_each(strings: Sequence[U16], units: U16) -> tuple[Array, Array]:
    found = []
    for string in strings:
        starts = np.flatnonzero(units[: max(len(units) - len(string) + 1, 0)] == string[0])
        for offset in range(1, len(string)):
            starts = starts[units[offset:][starts] == string[offset]]
        found.append(starts)
    return np.arange(len(found)).repeat(list(map(len, found))), np.concatenate(found)
