"""Adding up the judgements of all parts into one table, with a row for each string.

The table stores sums, from which each mean score follows. So one part can be added or subtracted without the others.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from taoci.counting.rows import LAST_KEY
from taoci.runtime.arrays import I64, Array
from taoci.runtime.groups import in_groups
from taoci.runtime.slices import slices
from taoci.runtime.work import Work
from taoci.scoring.table import SCORE_STEPS
from taoci.store.sealed import FileRef
from taoci.store.word_tables import Packed, Rows, StoredPiece, WordTable, pack, write_table
from taoci.text.choices import KINDS

if TYPE_CHECKING:
    from taoci.ranking.judging import Judgements

# A part drops the strings that score less. If such uses add up to many, the sweep judges them together.
WORTH_KEEPING = 0.15

# Sums over the parts: the uses that they judged, uses × score, uses × wholeness, and the uses given each kind.
_OF_PARTS = ("uses", "votes", "wholes", *KINDS)
# The blocks of some occurrences that the last sweep saw. Like `example`, each is 0 once its block has been removed.
SEEN_IN = tuple(f"seen_in_{number}" for number in range(6))
# The number of the remaining uses, and the last sweep's judgement of them. A score of 0 means "not a word".
OF_SWEEP = ("rest", "rest_score", "rest_kind", "rest_whole", *SEEN_IN)
SUMS = ("count", "example", *_OF_PARTS, *OF_SWEEP)

_WHOLE_STEPS = 15
# The least chance of being one fine-grained word: for our segmenter, which weighs each use, and for a fine list, whose
# entries always hide their parts from another segmenter.
_LIKELY_WHOLE, _SURELY_WHOLE = 0.5, 0.8
# The sweep's uses weigh less when they far outnumber the parts': one book's word is a chance string in many others.
_REST_POWER = 0.75
_FAN_IN = 24  # tables that are added up at once
_PIECES_AT_ONCE = 4

Sums = dict[str, Array]


class Addend(NamedTuple):
    """One of the tables to add up, and the function that gives the columns which a piece of it contributes."""

    table: WordTable
    read: Callable[[StoredPiece], Sums]


def judgement_rows(judged: "Judgements", block_numbers: Mapping[bytes, int]) -> Rows:
    """The model's judgements as whole numbers, ready to store."""
    return {
        "word": judged.words,
        "uses": judged.uses,
        "score": np.rint(judged.score * SCORE_STEPS).astype(np.int64),
        "kind": judged.kind,
        "whole": np.rint(judged.whole * _WHOLE_STEPS).astype(np.int64),
        "example": np.array([block_numbers.get(name, 0) for name in judged.examples], np.int64),
    }


def part_addend(table: WordTable, sign: int) -> Addend:
    """A ranked part. A `sign` of -1 subtracts it."""

    def read(piece: StoredPiece) -> Sums:
        uses, kind = sign * piece.numbers("uses"), piece.numbers("kind")
        sums = {"votes": uses * piece.numbers("score"), "wholes": uses * piece.numbers("whole")}
        sums |= {name: uses * (kind == number) for number, name in enumerate(KINDS)}
        return sums | {"count": uses, "uses": uses, "example": piece.numbers("example") * (sign > 0)}

    return Addend(table, read)


def columns_addend(table: WordTable, names: Sequence[str]) -> Addend:
    return Addend(table, lambda piece: {name: piece.numbers(name) for name in names})


def _means(sums: Sums) -> Sums:
    """Each string's score, kind and wholeness: means of all its judgements, weighted by their uses."""
    rest = np.minimum(sums["rest"], np.maximum(sums["uses"], 1) ** (1 - _REST_POWER) * sums["rest"] ** _REST_POWER)
    score = (sums["votes"] + rest * sums["rest_score"]) / np.maximum(sums["uses"] + rest, 1)
    # The sweep's kind and wholeness are ignored when it scored the string as a non-word.
    rest *= sums["rest_score"] >= SCORE_STEPS * WORTH_KEEPING
    kinds = np.stack([sums[name] + rest * (sums["rest_kind"] == number) for number, name in enumerate(KINDS)])
    weight, whole = sums["uses"] + rest, (sums["wholes"] + rest * sums["rest_whole"]) / _WHOLE_STEPS
    return {
        "score": np.rint(np.maximum(score, 0)).astype(np.int64),
        "kind": np.where(weight > 0, kinds.argmax(axis=0), KINDS.index("noun")),
        "whole": np.select([whole > _SURELY_WHOLE * weight, whole > _LIKELY_WHOLE * weight], [1, 2]),
    }


def add_up(
    addends: Sequence[Addend], blocks: Sequence[bytes], folder: Path, work: Work, correct: Callable[[Sums], Sums] = dict
) -> FileRef:
    """A table of the addends' sums, and the means that follow. It numbers `blocks` from 1.

    `correct` is given some rows at a time, and returns them as they are to be stored.
    """
    while len(addends) > _FAN_IN:
        scratch = work.scratch()
        files = [add_up(addends[some], blocks, scratch, work) for some in slices(len(addends), _FAN_IN)]
        addends = [columns_addend(WordTable(scratch, file), SUMS) for file in files]
    numbers = {name: number for number, name in enumerate(blocks, 1)}
    renumbered = [np.array([0, *(numbers.get(name, 0) for name in addend.table.blocks)]) for addend in addends]
    pieces = sorted(
        (first, len(piece)) for table, _ in addends for first, piece in zip(table.firsts, table.pieces, strict=True)
    )
    groups = in_groups(pieces, (size for _, size in pieces), _PIECES_AT_ONCE * work.sizes.piece_words)
    ranges = list(pairwise([*dict.fromkeys(group[0][0] for group in groups), LAST_KEY]))
    advance = work.stage("adding up", len(ranges), "pieces")

    def add(keys: tuple[str, str]) -> list[Packed]:
        found: list[Sums] = []
        for (table, read), renumber in zip(addends, renumbered, strict=True):
            for piece in table.between(*keys):
                words, sums = piece.words(), read(piece)
                sums |= {name: renumber[sums[name]] for name in ("example", *SEEN_IN) if name in sums} | {"word": words}
                within = slice(*np.searchsorted(words, keys))
                found.append({name: column[within] for name, column in sums.items()})
        total = _summed(found)
        # Parts overlap a little, so subtracting one can take the estimated count below the uses.
        total = correct(total | _means(total) | {"count": np.maximum(total["count"], total["uses"])})
        advance(1)
        runs = slices(len(total["word"]), work.sizes.piece_words)
        return [piece for some in runs for piece in pack({name: column[some] for name, column in total.items()})]

    return write_table(folder, work.map(add, ranges), blocks)


def _summed(found: list[Sums]) -> Sums:
    """One row for each word. A word is dropped if no part and no sweep keeps it, and it is not a candidate."""
    words = np.concatenate([sums["word"] for sums in found])
    order = np.argsort(words, kind="stable")
    words = words[order]
    is_first = np.ones(len(words), np.bool_)
    is_first[1:] = words[1:] != words[:-1]
    places: I64 = np.empty(len(words), np.int64)
    places[order] = np.cumsum(is_first) - 1
    total, at = {name: np.zeros(np.count_nonzero(is_first), np.int64) for name in (*SUMS, "candidate")}, 0
    for sums in found:
        rows = places[at : at + len(sums.pop("word"))]
        at += len(rows)
        total["example"][rows] = np.maximum(total["example"][rows], sums.pop("example", 0))
        for name, column in sums.items():
            np.add.at(total[name], rows, column)
    kept_by = [total[name] != 0 for name in (*_OF_PARTS, "candidate")]
    kept = np.any([*kept_by, total["rest_score"] >= SCORE_STEPS * WORTH_KEEPING], axis=0)
    total["word"] = words[is_first]
    return total if kept.all() else {name: column[kept] for name, column in total.items()}
