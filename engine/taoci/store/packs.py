"""Packs: the files that hold the text, as compressed blocks named by their hash."""

import threading
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_128_digest

from taoci.runtime.groups import in_groups
from taoci.runtime.sizes import Sizes
from taoci.store.compression import compress, decompress
from taoci.store.sealed import FileRef, SealedFile, SealedWriter
from taoci.text.blocks import AFTER, BEFORE, body, body_units

BLOCK_ID_BYTES = 16


def block_id(block: bytes) -> bytes:
    return xxh3_128_digest(block)


class PackWriter:
    """Writes blocks, from any number of threads, into as many packs as they need. Tells `keep` of each."""

    def __init__(self, folder: Path, sizes: Sizes, keep: Callable[[FileRef], None]) -> None:
        self._folder, self._sizes, self._keep = folder, sizes, keep
        self._lock = threading.Lock()
        self._sealed: list[FileRef] = []
        self._writer: SealedWriter | None = None
        self._directory: list[list[tuple[list[bytes], list[int]]]] = []
        self._units = 0

    def extend(self, blocks: Sequence[tuple[bytes, bytes]]) -> None:
        """Add (id, block) pairs as one record. Small blocks share a frame: alone, they compress slowly and badly."""
        groups = list(in_groups(blocks, (body_units(block) for _, block in blocks), self._sizes.block_units))
        frames = [compress(b"".join([block for _, block in group])) for group in groups]
        entries = [([name for name, _ in group], [body_units(block) for _, block in group]) for group in groups]
        with self._lock:
            self._writer = self._writer or SealedWriter(self._folder, "text")
            self._writer.append(frames)
            self._directory.append(entries)
            self._units += sum(sum(units) for _, units in entries)
            if self._units >= self._sizes.pack_units:
                self.finish()

    def finish(self) -> list[FileRef]:
        """Seal the open pack, and return all that have been written."""
        if self._writer:
            self._sealed.append(self._writer.seal(self._directory))
            self._keep(self._sealed[-1])
            self._writer, self._directory, self._units = None, [], 0
        return self._sealed


class Frame(NamedTuple):
    pack: FileRef
    file: SealedFile
    record: int
    place: int


class Packs:
    """Every block in some packs, by id. Where two packs hold a block, the later one serves."""

    def __init__(self, folder: Path, packs: Sequence[FileRef] = ()) -> None:
        self._folder = folder
        self.contents: dict[FileRef, list[bytes]] = {}
        self.units: dict[bytes, int] = {}  # in each block's body
        self._frames: list[Frame] = []
        self._places: dict[bytes, tuple[int, int]] = {}  # the frame, and the byte where the block starts in it
        self._last_read = threading.local()
        self.extend(packs)

    def extend(self, packs: Iterable[FileRef]) -> None:
        for pack in packs:
            self._add(pack)

    def _add(self, pack: FileRef) -> None:
        file = SealedFile(self._folder, pack)
        self.contents[pack] = []
        for record, frames in enumerate(file.directory()):
            for place, (names, sizes) in enumerate(frames):
                start = 0
                for name, units in zip(names, sizes, strict=True):
                    self._places[name], self.units[name] = (len(self._frames), start), units
                    start += 2 * (BEFORE + units + AFTER)
                self._frames.append(Frame(pack, file, record, place))
                self.contents[pack] += names

    def pack_of(self, name: bytes) -> FileRef:
        return self._frames[self._places[name][0]].pack

    def total_units(self, names: Iterable[bytes]) -> int:
        return sum(map(self.units.__getitem__, names))

    def in_stored_order(self, names: Iterable[bytes]) -> list[bytes]:
        """The order in which they are quickest to read."""
        return sorted(names, key=self._places.__getitem__)

    def read(self, name: bytes) -> bytes:
        """The block with its context."""
        number, start = self._places[name]
        last: tuple[int, bytes] = getattr(self._last_read, "frame", (-1, b""))
        if last[0] != number:
            _, file, record, place = self._frames[number]
            last = self._last_read.frame = number, decompress(file.frame(record, place))
        return last[1][start : start + 2 * (BEFORE + self.units[name] + AFTER)]

    def body(self, name: bytes) -> bytes:
        return body(self.read(name))
