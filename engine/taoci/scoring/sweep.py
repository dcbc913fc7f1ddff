"""The sweep, which finds words that are spread too thinly for any one part to list them.

It judges each frequent string whose uses lie mostly outside the parts that kept it, from samples of all the text.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from taoci.measuring.grams import Grams
from taoci.measuring.passages import scan
from taoci.measuring.trie import rows_of, values_at
from taoci.ranking.judging import judge_spread
from taoci.ranking.ranker import Ranker
from taoci.runtime.arrays import I64, Array
from taoci.runtime.slices import slices
from taoci.runtime.work import Work
from taoci.scoring.sums import SEEN_IN, WORTH_KEEPING, judgement_rows
from taoci.store.sealed import FileRef
from taoci.store.snapshot import Snapshot
from taoci.store.word_tables import Packed, Rows, WordTable, pack, write_table


def sweep(
    snapshot: Snapshot,
    summed: WordTable,
    grams: Grams,
    ranker: Ranker,
    min_count: int,
    blocks: Sequence[bytes],
    folder: Path,
    work: Work,
) -> FileRef:
    """A table of the columns `sums.OF_SWEEP`, for the strings that occur `min_count` times."""
    size = len(grams.length)
    rest, wanted = work.array(size, np.int64), work.array(size, np.bool_)
    for piece in summed.pieces:
        rows = rows_of(grams, piece.words())
        rest[rows[rows >= 0]], wanted[rows[rows >= 0]] = piece.numbers("uses")[rows >= 0], True
    for some in slices(size):
        count, uses = grams.occurrences[some], rest[some]
        rest[some] = (count - uses) * (count >= np.maximum(min_count, 2 * uses))
        wanted[some] &= rest[some] > 0

    texts = snapshot.catalog.texts.values()
    judged, judgements, seen = judge_spread(
        grams, ranker, rest, lambda search: scan(texts, snapshot.packs, search, work, "sweeping"), work
    )
    wanted[judged[judgements.score >= WORTH_KEEPING]] = True
    numbers, copies = {name: number for number, name in enumerate(blocks, 1)}, Counter(snapshot.catalog.blocks())
    stored = dict(judgement_rows(judgements, numbers))
    # A block that the text holds twice proves nothing: one copy could be removed unnoticed.
    renumber = np.array([numbers[name] if copies[name] == 1 else 0 for name in seen.blocks], np.int32)
    # The latest sightings last longest, since it is mostly the oldest text that is removed.
    stored |= zip(SEEN_IN, np.sort(renumber[seen.numbers], axis=1).T[::-1], strict=False)

    def columns(rows: I64) -> Rows:
        places = np.searchsorted(judged, rows)
        places[np.searchsorted(judged, rows, "right") == places] = -1  # not judged
        judgement = {f"rest_{name}": values_at(stored[name], places) for name in ("score", "kind", "whole")}
        blocks_seen = {name: values_at(stored[name], places) for name in ("example", *SEEN_IN)}
        return judgement | blocks_seen | {"rest": rest[rows]}

    return _table_of_grams(grams, lambda some: wanted[some], columns, blocks, folder, work)


def other_candidates(grams: Grams, min_count: int, folder: Path, work: Work) -> FileRef:
    """A table of all the candidates that occur `min_count` times, ranked or not."""

    def chosen(some: slice) -> Array:
        return grams.candidate[some] & (grams.occurrences[some] >= min_count)

    return _table_of_grams(grams, chosen, lambda rows: {"candidate": np.ones(len(rows), np.int64)}, (), folder, work)


def _table_of_grams(
    grams: Grams,
    chosen: Callable[[slice], Array],
    columns: Callable[[I64], Rows],
    blocks: Sequence[bytes],
    folder: Path,
    work: Work,
) -> FileRef:
    """Write the `chosen` rows of `grams`, which is in word order, as a word table with these `columns`."""

    def piece(some: slice) -> list[Packed]:
        rows = some.start + np.flatnonzero(chosen(some))
        return pack({"word": grams.spell(rows), **columns(rows)})

    return write_table(folder, work.map(piece, slices(len(grams.length), work.sizes.piece_words)), blocks)
