"""Adding exact counts, PMI and entropies to a table of summed judgements.

They come from the stored rows. Terms that the index does not count need one scan of the text.
"""

from pathlib import Path

import numpy as np

from taoci.measuring.grams import Grams, as_stored
from taoci.measuring.literals import are_counted, measure_literals
from taoci.measuring.trie import rows_of, values_at
from taoci.runtime.arrays import I64, Strings
from taoci.runtime.work import Work
from taoci.scoring.sums import SEEN_IN, SUMS, Sums
from taoci.store.sealed import FileRef
from taoci.store.snapshot import Snapshot
from taoci.store.word_tables import Packed, WordTable, pack, write_table


def recount_doubtful(snapshot: Snapshot, min_count: int, sums: Sums) -> Sums:
    """Until a table is measured, its counts are estimates. This puts each on the right side of `min_count`.

    A word that some part keeps occurs often enough in that part. A word that only the sweep keeps occurs often enough
    if enough of the blocks where the sweep saw it are left. Any other word is looked up in the stored counts.
    """
    surely = np.minimum(np.count_nonzero([sums[name] for name in SEEN_IN], axis=0), sums["count"])
    rows = np.flatnonzero((sums["uses"] == 0) & (surely < min_count))
    sums["count"][rows] = list(map(snapshot.count, sums["word"][rows].tolist()))
    return sums


def with_figures(snapshot: Snapshot, table: WordTable, grams: Grams, least: int, folder: Path, work: Work) -> FileRef:
    """The table with its figures. A word of the sweep leaves if it no longer occurs `least` times."""
    max_len = snapshot.manifest.max_len
    terms = list(work.map(lambda piece: (words := piece.words())[~are_counted(words, max_len)], table.pieces))
    firsts = np.cumsum([0, *map(len, terms)])

    def counts_of(words: Strings) -> I64:
        return values_at(grams.occurrences, rows_of(grams, words))

    of_terms = measure_literals(snapshot, np.concatenate([np.zeros(0, "U1"), *terms]), counts_of, work)
    neighbours = of_terms.pop("neighbours")
    first_neighbours = np.r_[0, np.cumsum(of_terms["lefts"] + of_terms["rights"])][firsts]

    def measure(number: int) -> list[Packed]:
        piece, words = table.pieces[number], table.pieces[number].words()
        found, is_term = rows_of(grams, words), ~are_counted(words, max_len)
        rows = found[found >= 0]
        of_counted = {"count": grams.occurrences[rows], "pmi": as_stored(grams.pmi[rows])} | grams.neighbour_figures(
            rows
        )
        columns = {name: piece.numbers(name) for name in (*SUMS, "score", "kind", "whole")}
        columns |= {name: np.zeros(len(words), np.int64) for name in of_counted | of_terms}
        for name, column in of_counted.items():
            columns[name][found >= 0] = column
        for name, column in of_terms.items():
            columns[name][is_term] = column[firsts[number] : firsts[number + 1]]
        present = (columns["count"] >= least) | (columns["uses"] > 0)
        kept = {name: column[present] for name, column in {"word": words, **columns}.items()}
        return pack(kept | {"neighbours": neighbours[first_neighbours[number] : first_neighbours[number + 1]]})

    return write_table(folder, work.map(measure, range(len(table.pieces))), table.blocks)
