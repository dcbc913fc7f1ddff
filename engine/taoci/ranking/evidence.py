"""Evidence: what is looked up or worked out for every row of a table of strings, before any is judged."""

from typing import NamedTuple

import numpy as np

from taoci.cutting.segmenter import Segmenter
from taoci.lexicon.dictionary import Dictionary, levels, probabilities
from taoci.measuring.grams import LEFT, RIGHT, Grams
from taoci.ranking.cuts import Lookup, entries_of
from taoci.runtime.arrays import F32, I32, I64, U8, U16, U32, U64, Allocator, Array, Bools
from taoci.runtime.kernels import inlined, kernel
from taoci.runtime.slices import slices
from taoci.text.characters import classes
from taoci.text.choices import LONGEST_TERM
from taoci.text.roles import Role, roles

_NEW_WORD = 1e-7  # stands for the general frequency of a word that the dictionary lacks
_IN_FORMS = 2  # uses for each one that cleaning kept


class Evidence(NamedTuple):
    """Each array has a value for each row of `grams`."""

    grams: Grams
    uses: I64  # occurrences, with those in repeated clauses
    spread: bool  # whether the table is that of a whole index, and not of one part
    dictionary: Dictionary
    lookup: Lookup
    segmenter: Segmenter
    entries: U16  # the entry in the general dictionary, or 0
    keys: U64  # the hash of the simplified form
    first: U32  # the first character
    bits: F32  # log2 of the count
    extension: I32  # [rows, LEFT and RIGHT]: the commonest string that is one word character longer, or else itself
    extended: F32  # likewise, the share of the occurrences that lie in that string, or else 0
    familiar: float  # how much of the text the dictionary's common words cover
    personal: float  # the share of the text that is pronouns, which marks narrative

    def is_known(self, rows: Array | slice) -> Bools:
        return levels(self.entries[rows]) > 0

    def burst(self, rows: I64) -> Array:
        """By how many bits each is commoner here than in general. A noun that is a character's name stands out so."""
        usual = np.maximum(probabilities(self.entries[rows].astype(np.int64)), _NEW_WORD)
        burst: Array = self.bits[rows] - np.log2(self.grams.characters * usual)
        return burst

    def worth_asking(self, rows: slice) -> I64:
        """The candidates among these rows, less the new ones that never occur outside one longer string.

        Those stay if they stand in repeated clauses, since a term in a form may have no other setting.
        """
        apart = np.maximum(self.extended[rows, LEFT], self.extended[rows, RIGHT]) < 1
        repeated = self.uses[rows] >= _IN_FORMS * self.grams.occurrences[rows]
        numbers: I64 = rows.start + np.flatnonzero(
            self.grams.candidate[rows] & (apart | repeated | self.is_known(rows))
        )
        return numbers


def gather_evidence(
    grams: Grams, uses: I64, spread: bool, dictionary: Dictionary, segmenter: Segmenter, allocate: Allocator = np.zeros
) -> Evidence:
    size, lookup = len(grams.length), Lookup.of(dictionary)
    entries, keys, first = allocate(size, np.uint16), allocate(size, np.uint64), allocate(size, np.uint32)
    bits, extension, extended = (
        allocate(size, np.float32),
        allocate((size, 2), np.int32),
        allocate((size, 2), np.float32),
    )
    entries_of(grams, lookup, entries, keys)
    _extend(grams.last, grams.prefix, grams.suffix, grams.occurrences, classes(), first, extension, extended)
    familiar = personal = 0
    for rows in slices(size):
        counts, length = grams.occurrences[rows], grams.length[rows]
        bits[rows] = np.log2(counts)
        pairs, singles = np.flatnonzero(length == 2), np.flatnonzero(length == 1)
        familiar += int(counts[pairs][probabilities(entries[rows][pairs].astype(np.int64)) > 1e-6].sum())
        personal += int(counts[singles][roles()[first[rows][singles]] == Role.PRONOUN].sum())
    shares = familiar / max(grams.characters, 1), personal / max(grams.characters, 1)
    return Evidence(
        grams, uses, spread, dictionary, lookup, segmenter, entries, keys, first, bits, extension, extended, *shares
    )


def best_splits(evidence: Evidence, rows: I64, worth: F32) -> tuple[I32, I32]:
    """The rows of each string's head and tail, at the split where their `worth` sums highest.

    A dot, space or sign between them is in neither.
    """
    grams, halves = evidence.grams, np.empty((2, len(rows)), np.int32)
    path = np.empty(LONGEST_TERM + 1, np.int32)
    _best_splits(grams.last, grams.length, grams.prefix, grams.suffix, classes(), rows, worth, path, halves)
    return halves[0], halves[1]


def share_within(grams: Grams, word: F32, within: F32) -> None:
    """Fill in the share of each row's occurrences that lie in longer words, given how likely each row is a `word`.

    Entropy misses this: 斯基 ends many different names, so its neighbours vary, and still it is no word.
    """
    longest = int(grams.length.max(initial=0))
    _share_within(longest, grams.length, grams.prefix, grams.suffix, grams.occurrences, grams.candidate, word, within)


@kernel
def _share_within(
    longest: int, length: U8, prefix: I32, suffix: I32, counts: I64, candidate: Bools, word: F32, within: F32
) -> None:
    for size in range(longest, 2, -1):
        for row in range(len(length)):
            if length[row] == size:
                held = counts[row] * max(word[row] * candidate[row], within[row, LEFT], within[row, RIGHT])
                within[prefix[row], RIGHT] += held / counts[prefix[row]]
                within[suffix[row], LEFT] += held / counts[suffix[row]]


@inlined
def _keep_commonest(row: int, part: int, side: int, counts: I64, extension: I32, extended: F32) -> None:
    share = np.float32(counts[row] / counts[part])
    if share > extended[part, side]:
        extension[part, side], extended[part, side] = row, share


@kernel
def _extend(
    last: U32, prefix: I32, suffix: I32, counts: I64, flags: U8, first: U32, extension: I32, extended: F32
) -> None:
    for row in range(len(last)):
        first[row] = first[prefix[row]] if prefix[row] >= 0 else last[row]
        extension[row, LEFT] = extension[row, RIGHT] = row
    for row in range(len(last)):
        if prefix[row] >= 0 and flags[last[row]]:
            _keep_commonest(row, prefix[row], RIGHT, counts, extension, extended)
        if suffix[row] >= 0 and flags[first[row]]:
            _keep_commonest(row, suffix[row], LEFT, counts, extension, extended)


@kernel
def _best_splits(
    last: U32, length: U8, prefix: I32, suffix: I32, flags: U8, rows: I64, worth: F32, heads: I32, halves: I32
) -> None:
    for n in range(len(rows)):
        head = tail = rows[n]
        for size in range(length[rows[n]] - 1, 0, -1):
            head = heads[size] = prefix[head]
        best = np.float32(-np.inf)
        halves[0, n], halves[1, n] = head, suffix[tail]
        for size in range(1, length[rows[n]]):
            tail = suffix[tail]
            head = heads[size - 1] if size > 1 and not flags[last[heads[size]]] else heads[size]
            starts_well = size + 1 == length[rows[n]] or flags[last[heads[size + 1]]]
            if starts_well and worth[head] + worth[tail] > best:
                best, halves[0, n], halves[1, n] = worth[head] + worth[tail], head, tail
