"""The manifest: the one file that says which sealed files are the index. Replacing it publishes a change."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgpack
from xxhash import xxh3_128_digest

from taoci.errors import DamagedIndexError, NotAnIndexError
from taoci.runtime.files import patiently, sync
from taoci.store.old_formats import manifest_fields
from taoci.store.sealed import FileRef
from taoci.text.choices import LONGEST_TERM

FORMAT_VERSION = 3
MANIFEST = "manifest"
NEXT_MANIFEST = "manifest.new"
DATA = "data"

_MAGIC = b"taoci index\n"
HEADER = struct.Struct("<12sI16s")  # magic, format version, checksum of the rest


class Section(NamedTuple):
    """One file of a segment. Its record i is a shard, with the keys firsts[i] to lasts[i]."""

    file: FileRef
    firsts: tuple[str, ...]
    lasts: tuple[str, ...]
    rows: int


class Segment(NamedTuple):
    """One sorted run of rows. The index's counts are the sum of its segments'."""

    sections: tuple[Section, ...]
    characters: int  # the total of its counts
    han_characters: int

    @property
    def rows(self) -> int:
        return sum(section.rows for section in self.sections)


class Staged(NamedTuple):
    """A counted chunk that waits for the rest of its source. Readers ignore it."""

    segment: Segment
    blocks: tuple[bytes, ...]
    sign: int
    max_len: int


class StoredScores(NamedTuple):
    file: FileRef
    generation: str
    ranking_version: str
    characters: int
    max_len: int
    min_count: int  # of a ranked string
    measured: bool  # whether it has exact figures
    every_from: int  # the count from which it holds every candidate, or 0
    unswept: int  # units of text that have come or gone since the last sweep
    holds_removed: bool  # whether that sweep read text that has since gone
    last_figures: FileRef | None = None  # what the last measuring found, of this text or of an earlier one

    def files(self) -> list[FileRef]:
        return [self.file, self.last_figures] if self.last_figures else [self.file]


class RankedPart(NamedTuple):
    """The judgements of one part of the text."""

    file: FileRef
    key: bytes  # a hash of its text and of the method
    settled: bool  # whether the default scores include it, or a run was cut short before that


class Manifest(NamedTuple):
    max_len: int
    generation: str  # changes whenever the figures do
    segments: tuple[Segment, ...] = ()
    packs: tuple[FileRef, ...] = ()
    catalog: FileRef | None = None
    scores: tuple[StoredScores, ...] = ()
    staged: tuple[Staged, ...] = ()
    open_batch: str | None = None  # the batch of an interrupted run, which the next run continues
    ranked: tuple[RankedPart, ...] = ()
    longest: int = LONGEST_TERM  # the longest word to list: `max_len`, if the user has set that

    @property
    def characters(self) -> int:
        return sum(segment.characters for segment in self.segments)

    @property
    def han_characters(self) -> int:
        return sum(segment.han_characters for segment in self.segments)

    @property
    def chosen_max_len(self) -> int | None:
        """The `max_len` that makes another index like this one."""
        return self.max_len if self.longest == self.max_len else None

    def files(self) -> Iterator[FileRef]:
        for segment in (*self.segments, *(staged.segment for staged in self.staged)):
            yield from (section.file for section in segment.sections)
        yield from self.packs
        yield from [self.catalog] if self.catalog else []
        yield from (file for scores in self.scores for file in scores.files())
        yield from (part.file for part in self.ranked)


def is_index(folder: Path) -> bool:
    try:
        with (folder / MANIFEST).open("rb") as file:
            return file.read(len(_MAGIC)) == _MAGIC
    except (OSError, ValueError):
        return False


def read_manifest(folder: Path, remedy: str = "Make one with `taoci index STORE INPUT`.") -> tuple[Manifest, bytes]:
    """The manifest, and its header, which differs for any other manifest."""
    try:
        data = patiently((folder / MANIFEST).read_bytes)
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        data = b""
    broken = DamagedIndexError(
        f"The index {folder} is damaged: its manifest is missing or fails its checksum. "
        "Restore the folder from a copy, or index the text again into a new one."
    )
    if not data.startswith(_MAGIC) or len(data) < HEADER.size:
        if any((folder / DATA).glob("*.catalog")):
            raise broken
        found = f"{folder} is not a taoci index" if folder.exists() else f"There is no index at {folder}"
        raise NotAnIndexError(f"{found}. {remedy}")
    _, version, checksum = HEADER.unpack_from(data)
    if checksum != xxh3_128_digest(data[HEADER.size :], version):
        raise broken
    if version > FORMAT_VERSION:
        raise NotAnIndexError(
            f"The index {folder} has format {version}, and this taoci reads up to {FORMAT_VERSION}. Upgrade taoci."
        )
    fields = msgpack.unpackb(data[HEADER.size :], use_list=False)
    return _parse(*manifest_fields(version, fields)), data[: HEADER.size]


def _parse(max_len: int, generation: str, *lists: Any) -> Manifest:
    def segment(sections: Any, *totals: int) -> Segment:
        return Segment(tuple(Section(FileRef(*file), *rest) for file, *rest in sections), *totals)

    def stored_scores(file: Any, *rest: Any) -> StoredScores:
        scores = StoredScores(FileRef(*file), *rest)
        return scores._replace(last_figures=scores.last_figures and FileRef(*scores.last_figures))

    segments, packs, catalog, scores, staged, open_batch, ranked, longest = lists
    return Manifest(
        max_len,
        generation,
        tuple(segment(*fields) for fields in segments),
        tuple(FileRef(*fields) for fields in packs),
        FileRef(*catalog) if catalog else None,
        tuple(stored_scores(*fields) for fields in scores),
        tuple(Staged(segment(*fields), *rest) for fields, *rest in staged),
        open_batch,
        tuple(RankedPart(FileRef(*file), *rest) for file, *rest in ranked),
        longest,
    )


def write_manifest(folder: Path, manifest: Manifest) -> None:
    body = msgpack.packb(manifest)
    draft = folder / NEXT_MANIFEST
    draft.write_bytes(HEADER.pack(_MAGIC, FORMAT_VERSION, xxh3_128_digest(body, FORMAT_VERSION)) + body)
    sync(draft)
    patiently(lambda: draft.replace(folder / MANIFEST))
    sync(folder)
