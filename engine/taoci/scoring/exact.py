"""Adding exact counts, PMI and entropies to a table of summed judgements.

They come from the walk over the stored counts. Terms that the index does not count need one scan of the text.
"""

from pathlib import Path

import numpy as np

from taoci.counting.measures import SCALE
from taoci.measuring.grams import LEFT, RIGHT, Grams
from taoci.measuring.literals import are_counted, measure_literals
from taoci.measuring.trie import rows_of, values_at
from taoci.runtime.arrays import I64, Array, Strings
from taoci.runtime.work import Work
from taoci.scoring.sums import SEEN_IN, SUMS, Sums
from taoci.scoring.table import CHAR_BITS
from taoci.store.sealed import FileRef
from taoci.store.snapshot import Snapshot
from taoci.store.word_tables import Packed, WordTable, pack, write_table


def recount_doubtful(snapshot: Snapshot, min_count: int, sums: Sums) -> Sums:
    """Without a walk, counts are estimates. This makes sure that each is on the right side of `min_count`.

    A word that some part keeps occurs often enough in that part. A word that only the sweep keeps occurs often enough
    if enough of the blocks where the sweep saw it are left. Any other word is looked up in the stored counts.
    """
    surely = np.minimum(np.count_nonzero([sums[name] for name in SEEN_IN], axis=0), sums["count"])
    rows = np.flatnonzero((sums["uses"] == 0) & (surely < min_count))
    sums["count"][rows] = snapshot.counts(sums["word"][rows].tolist())
    return sums


def with_figures(snapshot: Snapshot, table: WordTable, grams: Grams, least: int, folder: Path, work: Work) -> FileRef:
    """The table with its figures. A word of the sweep leaves if it no longer occurs `least` times."""
    max_len = snapshot.manifest.max_len
    terms = [words[~are_counted(words, max_len)] for words in (piece.words() for piece in table.pieces)]
    bounds = np.cumsum([0, *map(len, terms)])

    def counts_of(words: Strings) -> I64:
        return values_at(grams.occurrences, rows_of(grams, words))

    literals = measure_literals(snapshot, np.concatenate([np.zeros(0, "U1"), *terms]), counts_of, work)

    def measure(number: int) -> list[Packed]:
        piece = table.pieces[number]
        words = piece.words()
        rows, is_term = rows_of(grams, words), ~are_counted(words, max_len)
        some = literals.take(slice(bounds[number], bounds[number + 1]))
        columns = {name: piece.numbers(name) for name in (*SUMS, "score", "kind", "whole")}

        def either(counted: Array | None, found: Array, scale: float = 1) -> I64:
            column = np.zeros(len(words)) if counted is None else values_at(counted, rows)
            column[is_term] = found
            return np.rint(column * scale).astype(np.int64) if scale != 1 else column.astype(np.int64)

        columns["count"], columns["pmi"] = either(grams.occurrences, some.count), either(grams.pmi, some.pmi, SCALE)
        columns["candidate"], columns["split"] = values_at(grams.candidate, rows), either(None, some.split)
        for name, side in (("left", LEFT), ("right", RIGHT)):
            columns[f"{name}_entropy"] = either(grams.entropy[:, side], some.entropy[:, side], SCALE)
            columns[f"{name}_edges"] = either(grams.edges[:, side], some.edges[:, side])
            columns[f"{name}s"] = either(None, some.sizes[:, side])
        present = (columns["count"] >= least) | (columns["uses"] > 0)
        kept = {name: column[present] for name, column in {"word": words, **columns}.items()}
        return pack(kept | {"neighbours": some.times << CHAR_BITS | some.neighbours})

    return write_table(folder, work.map(measure, range(len(table.pieces))), table.blocks)
