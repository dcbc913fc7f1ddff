"""The sweep: verdicts on the strings whose uses lie mostly outside the parts that spoke for them."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from taoci.measuring.grams import Grams
from taoci.measuring.passages import scan
from taoci.measuring.trie import rows_of
from taoci.ranking.judging import judge_spread
from taoci.ranking.ranker import shipped_ranker
from taoci.runtime.arrays import I64, Array
from taoci.runtime.slices import slices
from taoci.runtime.work import Work
from taoci.scoring.ledger import WORTH_KEEPING, verdict_rows
from taoci.store.sealed import FileRef
from taoci.store.snapshot import Snapshot
from taoci.store.word_tables import Packed, Rows, WordTable, pack, write_table


def sweep(
    snapshot: Snapshot,
    ledger: WordTable,
    grams: Grams,
    min_count: int,
    blocks: Sequence[bytes],
    folder: Path,
    work: Work,
) -> FileRef:
    """A table of the ledger's columns OF_SWEEP, for the strings that occur `min_count` times."""
    size = len(grams.length)
    rest, wanted = work.array(size, np.int64), work.array(size, np.bool_)
    for piece in ledger.pieces:
        rows = rows_of(grams, piece.words())
        rest[rows[rows >= 0]], wanted[rows[rows >= 0]] = piece.numbers("uses")[rows >= 0], True
    for some in slices(size):
        count, uses = grams.occurrences[some], rest[some]
        rest[some] = (count - uses) * (count >= np.maximum(min_count, 2 * uses))
        wanted[some] &= rest[some] > 0

    texts = snapshot.catalog.texts.values()
    judged, verdicts = judge_spread(
        grams, shipped_ranker(), rest, lambda search: scan(texts, snapshot.packs, search, work, "sweeping"), work
    )
    wanted[judged[verdicts.score >= WORTH_KEEPING]] = True
    said = verdict_rows(verdicts, {name: number for number, name in enumerate(blocks, 1)})

    def columns(rows: I64) -> Rows:
        places = np.searchsorted(judged, rows)
        is_judged = np.searchsorted(judged, rows, "right") > places

        def of(name: str) -> Array:
            column = np.zeros(len(rows), np.int64)
            column[is_judged] = said[name][places[is_judged]]
            return column

        verdict = {f"rest_{name}": of(name) for name in ("score", "kind", "whole")}
        return verdict | {"rest": rest[rows], "example": of("example")}

    return table_of_grams(grams, lambda some: wanted[some], columns, blocks, folder, work)


def table_of_grams(
    grams: Grams,
    chosen: Callable[[slice], Array],
    columns: Callable[[I64], Rows],
    blocks: Sequence[bytes],
    folder: Path,
    work: Work,
) -> FileRef:
    """Some rows of an index's table of strings, which is in word order, as a word table."""

    def piece(some: slice) -> list[Packed]:
        rows = some.start + np.flatnonzero(chosen(some))
        return pack({"word": grams.spell(rows), **columns(rows)})

    return write_table(folder, work.map(piece, slices(len(grams.length), work.sizes.piece_words)), blocks)
