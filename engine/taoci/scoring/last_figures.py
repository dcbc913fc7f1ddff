"""The figures that the last measuring found, kept so that the next need measure only what has changed.

A count is a sum over blocks of text, so the blocks that came and went bring it up to date. An entropy is not. So a word
that occurs in those blocks is measured again from the stored rows, as is any string that the last figures lack.

The file is a trie of the ranked words and of all their substrings, whose counts give PMI.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from taoci.counting.measures import SCALE
from taoci.measuring import walk
from taoci.measuring.grams import SIDES, Grams
from taoci.measuring.literals import are_counted, counted_affixes
from taoci.measuring.trie import Trie, fill_pmi, longest_prefixes, rows_of
from taoci.runtime.arrays import I64, U32, Array, Bools, Strings
from taoci.runtime.groups import in_groups
from taoci.runtime.slices import slices
from taoci.runtime.work import Work
from taoci.store.sealed import FileRef
from taoci.store.snapshot import Snapshot
from taoci.store.word_tables import Packed, StoredPiece, WordTable, pack, write_table
from taoci.text import blocks
from taoci.text.utf16 import code_points


def wanted_by(table: WordTable, max_len: int, work: Work) -> Trie:
    """The strings whose figures this table's words need, however rare they are."""
    strings = work.map(lambda piece: np.concatenate(_counted_strings(piece, max_len)), table.pieces)
    return Trie.of([], [], []).with_substrings(strings)


def _counted_strings(piece: StoredPiece, max_len: int) -> tuple[Strings, Strings]:
    """The ranked words that the stored rows can count, and the longest such start and end of each of the others."""
    words = piece.words()
    ranked, counted = (piece.numbers("uses") > 0) | (piece.numbers("rest_score") > 0), are_counted(words, max_len)
    affixes = np.concatenate(counted_affixes(words[ranked & ~counted], max_len))
    return words.astype(f"U{max_len}")[ranked & counted], affixes


def keep_figures(snapshot: Snapshot, table: WordTable, grams: Grams, folder: Path, work: Work) -> FileRef:
    """Write what `updated_grams` will need after the next change."""
    is_word, is_kept = np.zeros((2, len(grams.length) + 1), np.bool_)  # A spare last entry takes row -1, "not found".

    def mark(piece: StoredPiece) -> None:
        words, affixes = (rows_of(grams, some) for some in _counted_strings(piece, snapshot.manifest.max_len))
        is_word[words], rows = True, np.concatenate([words, affixes])
        while len(rows := rows[(rows >= 0) & ~is_kept[rows]]):
            is_kept[rows] = True
            rows = np.concatenate([grams.prefix[rows], grams.suffix[rows]])

    def piece(some: slice) -> list[Packed]:
        rows = kept[some]
        words, length = rows[is_word[rows]], grams.length[rows]
        # How many rows before each string its prefix is stored, or 0 for a single character.
        back = (np.arange(some.start, some.stop) - kept.searchsorted(grams.prefix[rows])) * (length > 1)
        columns = {"word": grams.last[rows].view("U1"), "depth": length, "back": back, "measured": is_word[rows]}
        return pack(columns | {"count": grams.occurrences[rows]} | grams.neighbour_figures(words))

    list(work.map(mark, table.pieces))
    kept = np.flatnonzero(is_kept)
    pieces = work.map(piece, slices(len(kept), work.sizes.piece_words))
    return write_table(folder, pieces, list(snapshot.catalog.blocks()))


def updated_grams(snapshot: Snapshot, table: WordTable, last: WordTable | None, work: Work) -> Grams:
    """The figures of the table's words and of their substrings, for the text as it is now."""
    changed = Counter(snapshot.catalog.blocks())
    changed.subtract(last.blocks if last else ())
    came, went = list(changed.elements()), list((-changed).elements())
    # The last figures are of no use if text that went is no longer on the disk.
    pieces = last.pieces if last and all(name in snapshot.packs.units for name in went) else []
    known = _stored_trie(pieces)
    trie, is_word = _with_new_words(known, table, snapshot.manifest.max_len, work)
    grams = walk.empty_grams(snapshot.characters, len(is_word), trie.children, work)._replace(**trie._asdict())
    is_measured = np.zeros(len(is_word), np.bool_)
    for piece, start in zip(pieces, accumulate(map(len, pieces), initial=0), strict=False):
        grams.occurrences[start : start + len(piece)] = piece.numbers("count")
        words = start + np.flatnonzero(piece.numbers("measured"))
        grams.candidate[words], is_measured[words] = piece.numbers("candidate"), True
        for side, name in enumerate(SIDES):
            grams.entropy[words, side] = piece.numbers(f"{name}_entropy") / SCALE
            grams.edges[words, side] = piece.numbers(f"{name}_edges")
    for sign, names in ((1, came), (-1, went)):
        if pieces and names:
            counts = _counts_in(names, snapshot, trie, work)
            grams.occurrences[:] += sign * counts
            is_measured &= counts == 0
    is_stale = is_word & ~is_measured
    is_stale[sum(map(len, pieces)) :] = True  # the strings that the last figures lack
    walk.measure_again(snapshot, grams, np.flatnonzero(is_stale), work)
    fill_pmi(grams, work.map)
    return grams


def _stored_trie(pieces: list[StoredPiece]) -> Trie:
    def column(name: str) -> Array:
        return np.concatenate([np.zeros(0, np.int32), *(piece.numbers(name).astype(np.int32) for piece in pieces)])

    back = column("back")
    return Trie.of(np.where(back, np.arange(len(back), dtype=np.int32) - back, -1), column("word"), column("depth"))


def _with_new_words(known: Trie, table: WordTable, max_len: int, work: Work) -> tuple[Trie, Bools]:
    """The trie with all that the table needs, and which of its rows are the table's words."""

    def look_up(piece: StoredPiece) -> tuple[I64, Strings, Strings]:
        words, affixes = _counted_strings(piece, max_len)
        rows = rows_of(known, words)
        return rows[rows >= 0], words[rows < 0], affixes[rows_of(known, affixes) < 0]

    found = list(work.map(look_up, table.pieces))
    trie = known.with_substrings(np.concatenate(new) for _, *new in found)
    is_word = np.zeros(len(trie.length), np.bool_)
    for rows, new_words, _ in found:
        is_word[rows] = is_word[rows_of(trie, new_words)] = True
    return trie, is_word


def _counts_in(names: list[bytes], snapshot: Snapshot, trie: Trie, work: Work) -> I64:
    """How often each string of the trie starts in these blocks."""
    packs, max_len = snapshot.packs, snapshot.manifest.max_len

    def windows(group: list[bytes]) -> Iterator[U32]:
        for block in map(packs.read, group):
            starts = len(code_points(blocks.body(block)))
            yield sliding_window_view(code_points(block[2 * blocks.BEFORE :]), max_len)[:starts]

    counts = np.zeros(len(trie.length) + 1, np.int64)  # A spare last entry takes row -1, "not found".
    groups = in_groups(names, map(packs.units.__getitem__, names), work.sizes.block_units)
    for rows in work.map(lambda group: longest_prefixes(trie, np.concatenate(list(windows(group)))), groups):
        np.add.at(counts, rows, 1)
    for length in range(max_len, 1, -1):
        rows = np.flatnonzero(trie.length == length)
        np.add.at(counts, trie.prefix[rows], counts[rows])
    return counts[:-1]
