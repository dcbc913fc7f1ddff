"""Storing a stream of text as compressed blocks. Counting comes later."""

from collections.abc import Callable, Container, Iterable, Iterator
from functools import partial

from taoci.reading import Run
from taoci.store.catalog import Share, Text
from taoci.store.packs import PackWriter, block_id
from taoci.store.sealed import FileRef
from taoci.store.stretches import Piece, StretchPacker
from taoci.text import blocks
from taoci.updating.growth import opening_of
from taoci.updating.jobs import Site


class Ingester:
    """The calling thread reads and cuts, while the others compress and write."""

    def __init__(self, site: Site, stored: Container[bytes]) -> None:
        self._site, self._stored = site, stored
        self._packs = PackWriter(site.folder, site.work.sizes, site.keep)
        self._tasks = site.work.queue()
        self._seen: set[bytes] = set()
        self._waiting: list[tuple[bytes, bytes]] = []
        self._waiting_units = 0

    def ingest(self, runs: Iterable[Run]) -> tuple[bytes, Text]:
        """The text's digest, and its entry for the catalog."""
        from taoci.updating.documents import Documents

        documents = Documents(runs)
        text = self.store(documents, lambda: documents.shares)
        return documents.digest, text

    def store(self, pieces: Iterable[Piece], shares: Callable[[], tuple[Share, ...]] = tuple) -> Text:
        """`shares` is called once the pieces have ended."""
        from taoci.updating.fingerprints import Fingerprints

        packer, prints = StretchPacker(), Fingerprints()

        def units() -> Iterator[bytes]:
            for piece in pieces:
                packer.take(piece)
                prints.update(piece.units)
                yield piece.units

        names: list[bytes] = []
        opening = b""
        for block in blocks.cut_blocks(units(), self._site.work.sizes.block_units):
            opening = opening if names else opening_of(block)
            names.append(self._store(block))
            packer.end_block(blocks.body_units(block))
        return Text(
            tuple(names),
            opening,
            packer.units,
            shares(),
            tuple(packer.packed),
            wording=prints.wording,
            sketch=prints.sketch,
        )

    def _store(self, block: bytes) -> bytes:
        name = block_id(block)
        if name not in self._stored and name not in self._seen:
            self._seen.add(name)
            self._waiting.append((name, block))
            self._waiting_units += len(block) // 2
            if self._waiting_units >= self._site.work.sizes.record_units:
                self._flush()
        return name

    def _flush(self) -> None:
        if self._waiting:
            self._tasks.add(partial(self._packs.extend, self._waiting))
            self._waiting, self._waiting_units = [], 0

    def finish(self) -> list[FileRef]:
        """The packs that hold the new blocks."""
        self._flush()
        self._tasks.wait()
        return self._packs.finish()
