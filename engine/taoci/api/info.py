"""What `taoci info` shows: an index's size, batches, settings and the state of its scores."""

import os
from dataclasses import dataclass
from typing import NamedTuple

from taoci.ranking.settings import candidate_min_count, default_min_count, spread_min_count
from taoci.scoring.need import Need, stored_scores
from taoci.scoring.stored import tables
from taoci.store.manifest import MANIFEST
from taoci.store.snapshot import Snapshot


class Batch(NamedTuple):
    name: str
    characters: int


@dataclass
class Info:
    characters: int  # N
    han_characters: int
    max_len: int
    sources: int
    batches: list[Batch]  # oldest first
    segments: int
    bytes_on_disk: int
    format_version: int
    default_min_count: int
    scores_current: bool
    longest_term: int
    spread_min_count: int
    candidate_min_count: int
    unswept: float  # the share of the text that has changed since thinly spread words were last sought
    similar: list[tuple[str, str]]  # pairs of sources that are nearly the same, and both count


def bytes_on_disk(snapshot: Snapshot) -> int:
    return sum(file.size for file in snapshot.manifest.files()) + os.path.getsize(snapshot.folder / MANIFEST)


def describe(snapshot: Snapshot) -> Info:
    manifest = snapshot.manifest
    snapshot.segments, snapshot.packs, tables(snapshot)
    last = stored_scores(manifest, Need(figures=False), allow_stale=True)
    units = sum(text.units for text in snapshot.catalog.texts.values())
    return Info(
        characters=snapshot.characters,
        han_characters=manifest.han_characters,
        max_len=manifest.max_len,
        sources=len(snapshot.catalog.sources),
        batches=list(map(Batch._make, snapshot.catalog.batch_characters().items())),
        segments=len(manifest.segments),
        bytes_on_disk=bytes_on_disk(snapshot),
        format_version=snapshot.format_version,
        default_min_count=default_min_count(snapshot.characters),
        scores_current=stored_scores(manifest, Need(figures=False)) is not None,
        longest_term=manifest.longest,
        spread_min_count=spread_min_count(snapshot.characters),
        candidate_min_count=candidate_min_count(snapshot.characters),
        unswept=last.unswept / max(units, 1) if last else 0.0,
        similar=snapshot.catalog.similar,
    )
