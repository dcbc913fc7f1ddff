"""The file format of scores: words in code point order, with columns of whole numbers, compressed in pieces."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from taoci.runtime.arrays import I64, Array, Strings
from taoci.store.compression import compress_planes, decompress_array
from taoci.store.packs import BLOCK_ID_BYTES
from taoci.store.sealed import FileRef, SealedFile, SealedWriter
from taoci.text.spelling import code_points, strings_of

Rows = Mapping[str, Array]  # "word", and columns of whole numbers


class Packed(NamedTuple):
    """A piece, ready to be written."""

    first: str
    size: int
    types: dict[str, str]  # of each frame's array
    frames: list[bytes]


def pack(rows: Rows) -> list[Packed]:
    """One piece, or none if there are no rows. Each array takes the narrowest type that holds it."""
    words = rows["word"]
    if not len(words):
        return []
    length, chars = np.strings.str_len(words), code_points(words)
    # All first characters, then all second ones: in sorted words, that compresses better.
    rows_left, spelling = np.arange(len(words)), []
    for place in range(length.max()):
        rows_left = rows_left[length[rows_left] > place]
        spelling.append(chars[rows_left, place])
    arrays = {
        name: _narrowed(array) for name, array in {**rows, "word": np.concatenate(spelling), "length": length}.items()
    }
    types = {name: array.dtype.str for name, array in arrays.items()}
    return [Packed(str(words[0]), len(words), types, list(map(compress_planes, arrays.values())))]


def _narrowed(array: Array) -> Array:
    low, high = int(array.min(initial=0)), int(array.max(initial=0))
    return array.astype(np.int64 if low < 0 else np.min_scalar_type(high))


def write_table(folder: Path, pieces: Iterable[list[Packed]], blocks: Sequence[bytes], about: Any = None) -> FileRef:
    """`blocks` are ids, which a column may refer to by number. `about` is any value that msgpack can hold."""
    directory = []
    with SealedWriter(folder, "scores") as writer:
        for piece in (piece for some in pieces for piece in some):
            writer.append(piece.frames)
            directory.append(piece[:3])
        writer.append([b"".join(blocks)])
        return writer.seal((directory, about))


class StoredPiece:
    """Some thousands of a table's rows. Nothing is cached: each call decompresses a column again."""

    def __init__(self, file: SealedFile, record: int, size: int, types: dict[str, str]) -> None:
        self._file, self._record, self._size, self.types = file, record, size, types

    def __len__(self) -> int:
        return self._size

    def numbers(self, name: str) -> I64:
        """Zeros, if there is no such column."""
        return self._array(name).astype(np.int64) if name in self.types else np.zeros(self._size, np.int64)

    def words(self) -> Strings:
        length, spelling = self._array("length"), self._array("word")
        chars, rows, at = np.zeros((self._size, length.max()), np.uint32), np.arange(self._size), 0
        for place in range(chars.shape[1]):
            rows = rows[length[rows] > place]
            chars[rows, place] = spelling[at : at + len(rows)]
            at += len(rows)
        return strings_of(chars)

    def _array(self, name: str) -> Array:
        return decompress_array(self._file.frame(self._record, list(self.types).index(name)), self.types[name])


class WordTable:
    def __init__(self, folder: Path, file: FileRef) -> None:
        self._file = SealedFile(folder, file)
        directory, self.about = self._file.directory()
        self.firsts: list[str] = [first for first, _, _ in directory]
        self.pieces = [StoredPiece(self._file, record, *piece[1:]) for record, piece in enumerate(directory)]

    @cached_property
    def blocks(self) -> list[bytes]:
        ids = self._file.frame(len(self.pieces), 0)
        return [ids[at : at + BLOCK_ID_BYTES] for at in range(0, len(ids), BLOCK_ID_BYTES)]

    def between(self, low: str, high: str) -> Iterator[StoredPiece]:
        """The pieces that may hold words from `low` and below `high`."""
        yield from self.pieces[max(bisect_right(self.firsts, low) - 1, 0) : bisect_left(self.firsts, high)]
