"""Where a text's documents and batches lie, and reading the text of some batches."""

from collections.abc import Container, Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from taoci.runtime.arrays import I64, Bools
from taoci.store.catalog import Share, Text
from taoci.store.compression import compress_array, decompress_array
from taoci.store.packs import Packs
from taoci.text import blocks
from taoci.text.characters import is_word

_LINE_END = ord("\n")


class Stretches(NamedTuple):
    """A text divided wherever a document or a batch starts. Each stretch ends where the next begins."""

    starts: I64
    shares: I64  # each one's place among the text's shares
    opens: Bools  # whether it begins a document

    @classmethod
    def of_one_document(cls, starts: Iterable[int] | I64, shares: I64 | None = None) -> "Stretches":
        array = np.array(starts, np.int64)
        return cls(array, np.arange(len(array)) if shares is None else shares, array == 0)

    @classmethod
    def joined(cls, parts: Iterable["Stretches"]) -> "Stretches":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @classmethod
    def unpack(cls, packed: bytes) -> "Stretches":
        steps, codes = decompress_array(packed, np.uint32).astype(np.int64).reshape(2, -1)
        return cls(steps.cumsum(), codes >> 1, codes & 1 == 1)

    def pack(self) -> bytes:
        columns = np.diff(self.starts, prepend=0), self.shares << 1 | self.opens
        return compress_array(np.concatenate(columns).astype(np.uint32))

    def take(self, which: slice | Bools) -> "Stretches":
        return Stretches(self.starts[which], self.shares[which], self.opens[which])

    def moved(self, units: int) -> "Stretches":
        return self._replace(starts=self.starts + units)

    def window(self, start: int, stop: int) -> "Stretches":
        """Those of the units from `start` to `stop`, as if the text began there."""
        starts, shares, opens = self.take(slice(self.holding(start), self.starts.searchsorted(stop)))
        return Stretches(np.maximum(starts - start, 0), shares, opens & (starts >= start))

    def holding(self, units: int | I64) -> I64:
        """The number of the stretch in which each of these units lies."""
        return self.starts.searchsorted(units, "right") - 1

    def by_share(self) -> "Stretches":
        """Only the stretches at which the share changes."""
        return self.take(np.diff(self.shares, prepend=-1) != 0)


class Piece(NamedTuple):
    """Some folded text. Without `stretches`, it continues the last stretch."""

    units: bytes
    stretches: Stretches | None = None


class StretchPacker:
    """Takes a text's pieces as they come, and packs its stretches block by block, unless it has only one."""

    def __init__(self) -> None:
        self.packed: list[bytes] = []
        self.units = 0  # in the blocks so far
        self._taken = 0
        self._stretches = [_WHOLE]
        self._blocks: list[tuple[int, int]] = []  # that wait to be packed

    def take(self, piece: Piece) -> None:
        stretches = piece.stretches
        if stretches and piece.units and (self._taken or len(stretches.starts) > 1 or stretches.shares[0]):
            if self._taken:
                self._stretches.append(stretches.moved(self._taken))
            else:
                self._stretches = [stretches._replace(opens=stretches.opens | (stretches.starts == 0))]
        self._taken += len(piece.units) // 2

    def end_block(self, units: int) -> None:
        self._blocks.append((self.units, self.units + units))
        self.units += units
        if self._stretches[-1] is not _WHOLE:
            waiting = Stretches.joined(self._stretches)
            self.packed += (waiting.window(*bounds).pack() for bounds in self._blocks)
            self._stretches, self._blocks = [waiting.take(slice(waiting.holding(self.units), None))], []


_WHOLE = Stretches.of_one_document([0])


def _block_bounds(text: Text, packs: Packs) -> Iterator[tuple[int, int]]:
    return pairwise(accumulate(map(packs.units.__getitem__, text.blocks), initial=0))


def block_stretches(text: Text, packs: Packs) -> Iterator[Stretches]:
    """Those of each block."""
    if text.stretches:
        return map(Stretches.unpack, text.stretches)
    whole = Stretches.of_one_document(text.starts)
    return (whole.window(*bounds) for bounds in _block_bounds(text, packs))


def share_stretches(text: Text, packs: Packs) -> Stretches:
    """Where the shares lie in the whole text, whatever its documents."""
    if not text.stretches:
        return Stretches.of_one_document(text.starts)
    placed = zip(block_stretches(text, packs), _block_bounds(text, packs), strict=True)
    return Stretches.joined(some.by_share().moved(start) for some, (start, _) in placed).by_share()


def with_shares(text: Text, shares: Iterable[Share], places: Stretches, packs: Packs) -> Text:
    """The text with its own documents, and these shares in these places."""
    text = text._replace(shares=tuple(shares))
    if not text.stretches and np.array_equal(places.shares, np.arange(len(text.shares))):
        return text._replace(starts=tuple(places.starts.tolist()))
    packed = []
    for own, bounds in zip(block_stretches(text, packs), _block_bounds(text, packs), strict=True):
        documents, near = own.starts[own.opens], places.window(*bounds)
        starts = np.union1d(documents, near.starts)
        packed.append(Stretches(starts, near.shares[near.holding(starts)], np.isin(starts, documents)).pack())
    return text._replace(stretches=tuple(packed), starts=(0,))


def pieces_of(text: Text, batches: Container[str], packs: Packs) -> Iterator[Piece]:
    """The part of the text that is in these batches. A line ends at each gap, so that no word spans one."""
    wanted = np.array([share.batch in batches for share in text.shares])
    if not wanted.any():
        return
    # How many stretches and documents the earlier blocks had, and where the last piece ended.
    stretches = documents = 0
    last_stretch, last_document, last_unit = -1, -1, _LINE_END
    for name, (starts, shares, opens) in zip(text.blocks, block_stretches(text, packs), strict=True):
        keep = wanted[shares]
        stretch, document = stretches + np.flatnonzero(keep), documents + opens.cumsum()[keep]
        stretches, documents = stretches + len(keep), documents + int(opens.sum())
        if not len(stretch):
            continue
        sizes = np.diff(starts, append=packs.units[name])
        units = np.frombuffer(packs.body(name), np.uint16)
        units = units if keep.all() else units[keep.repeat(sizes)]
        starts = sizes[keep].cumsum() - sizes[keep]
        before = np.where(starts > 0, units[starts - 1], last_unit)
        parted = (np.diff(stretch, prepend=last_stretch) > 1) & (before != _LINE_END)
        opens = np.diff(document, prepend=last_document) > 0
        yield Piece(
            np.insert(units, starts[parted], _LINE_END).tobytes(),
            Stretches(starts + parted.cumsum() - parted, shares[keep], opens),
        )
        last_stretch, last_document, last_unit = stretch[-1], document[-1], units[-1]


def batch_text(texts: Iterable[Text], batches: Container[str], packs: Packs) -> Iterator[str]:
    """The text of these batches, in pieces that each end at an edge."""
    for text in texts:
        if any(share.batch in batches for share in text.shares):
            yield from _cut_at_edges(blocks.decode(piece.units) for piece in pieces_of(text, batches, packs))


def _cut_at_edges(pieces: Iterable[str]) -> Iterator[str]:
    """The same text in pieces that no word spans: they end at a line end or, in a very long line, at any edge."""
    unfinished: list[str] = []
    for piece in pieces:
        cut = piece.rfind("\n") + 1 or next((at for at in range(len(piece), 0, -1) if not is_word(piece[at - 1])), 0)
        if cut:
            yield "".join((*unfinished, piece[:cut]))
            unfinished = []
        unfinished.append(piece[cut:])
    if any(unfinished):
        yield "".join(unfinished)


def count_documents(texts: Iterable[Text], batches: Container[str], packs: Packs) -> int:
    """How many have a part in these batches. A text whose documents are unknown counts as one."""
    found = 0
    for text in texts:
        wanted = np.array([share.batch in batches for share in text.shares])
        found += not text.stretches and bool(wanted.any())
        documents, last = 0, -1
        for _, shares, opens in block_stretches(text, packs) if text.stretches and wanted.any() else ():
            numbers = (documents + opens.cumsum())[wanted[shares]]
            found += int(np.count_nonzero(np.diff(numbers, prepend=last)))
            documents, last = documents + int(opens.sum()), numbers[-1] if len(numbers) else last
    return found
