"""A snapshot: the index as one manifest describes it. Later changes to the index do not affect it."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from taoci.counting.rows import Histogram
from taoci.store.catalog import Catalog
from taoci.store.manifest import DATA, FORMAT_VERSION, Manifest, Segment
from taoci.store.packs import Packs
from taoci.store.segments import SegmentReader


def open_segments(folder: Path, segments: Sequence[Segment]) -> list[SegmentReader]:
    rows = max(1, sum(segment.rows for segment in segments))
    return [SegmentReader(folder, segment, segment.rows / rows) for segment in segments]


class Snapshot:
    """Files open on first use, and then stay readable. Opening one that is gone raises MissingFileError."""

    def __init__(self, folder: Path, manifest: Manifest, format_version: int = FORMAT_VERSION) -> None:
        self.folder, self.data = folder, folder / DATA
        self.manifest, self.format_version = manifest, format_version
        self.characters = manifest.characters
        self._character_counts: dict[str, int] = {}  # every PMI needs two, and a common one spans many shards

    @cached_property
    def segments(self) -> list[SegmentReader]:
        return open_segments(self.data, self.manifest.segments)

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog.read(self.data, self.manifest.catalog)

    @cached_property
    def packs(self) -> Packs:
        return Packs(self.data, self.manifest.packs)

    @cached_property
    def holders(self) -> dict[bytes, str]:
        """For each block that is counted, the name of a source that holds it."""
        names = {source.text: name for name, source in reversed(self.catalog.sources.items())}
        return {block: names[digest] for digest, text in self.catalog.texts.items() for block in text.blocks}

    def pin(self) -> "Snapshot":
        """Open the counts, the text and the catalog now, so that no writer can take them away."""
        _ = self.segments, self.packs, self.catalog
        return self

    def count(self, string: str) -> int:
        if (count := self._character_counts.get(string)) is None:
            count = sum([segment.count(string) for segment in self.segments])
            if len(string) == 1:
                self._character_counts[string] = count
        return count

    def neighbours(self, string: str) -> list[tuple[Histogram, Histogram]]:
        return [pair for segment in self.segments for pair in segment.neighbours(string)]
