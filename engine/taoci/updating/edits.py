"""Comparing two texts sentence by sentence, to find what an edit has kept and what it has lost."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from taoci.runtime.arrays import I64, U8, U16, U32, U64
from taoci.runtime.hashing import MULTIPLIER
from taoci.runtime.kernels import extend_hash, kernel
from taoci.runtime.work import Work
from taoci.store.catalog import Share, Text
from taoci.store.packs import Packs
from taoci.store.stretches import Stretches, share_stretches, with_shares
from taoci.text.characters import WORD, classes
from taoci.text.utf16 import read_point

_LINE_END, _NO_LINE_END = ord("\n"), -1
_STOP, _DIGIT = 2, 4  # flags of a character, beside WORD
# Past this many characters a sentence also ends where the last few happen to hash low. So an edit in a line
# without stops changes only the sentences near it.
_LONG = 48
_SHARE_BITS = np.uint64(20)
_UNMATCHED = -1
_HAS_DIGIT = np.uint64(1 << 63)


class _Sentences(NamedTuple):
    starts: I64  # in units of the whole text
    characters: I64
    keys: U64  # from the top bit: whether it has a digit, a hash of its word characters, and room for a share's number


def compare(old: Text, new: Text, reread: bool, packs: Packs, work: Work) -> "Edit":
    """A line end ends a sentence, unless the lines seem to have been wrapped anew."""
    by_lines = Edit(old, new, reread, _LINE_END, packs, work)
    if by_lines.keeps_nearly_all:
        return by_lines
    return min(by_lines, Edit(old, new, reread, _NO_LINE_END, packs, work), key=lambda edit: edit.lost)


class Edit:
    """`lost` is how many of the old text's word characters are in sentences that the new one lacks.

    If the file was only `reread`, no sentence is new: one that differs takes the batch of the same place in the old.
    """

    def __init__(self, old: Text, new: Text, reread: bool, line_end: int, packs: Packs, work: Work) -> None:
        self._old, self._new, self._packs = old, new, packs
        table, by_characters = _sentence_table([old], line_end, packs, work)
        taken = work.array(len(table) + 1, np.uint32)
        places, characters = [Stretches.of_one_document([])], [np.zeros(0, np.int64)]
        self.lost, before = old.characters, 0
        figures = lost_figures = len(table) - int(table.searchsorted(_HAS_DIGIT))  # sentences with a digit
        for starts, sizes, keys in _sentences(new, line_end, packs, work):
            shares = np.empty(len(keys), np.int64)
            _match(table, taken, keys, shares)
            self.lost -= int(sizes[shares != _UNMATCHED].sum())
            lost_figures -= int(np.count_nonzero(keys[shares != _UNMATCHED] >= _HAS_DIGIT))
            if reread and len(table):
                middles = ((before + sizes.cumsum() - sizes / 2) * (old.characters / new.characters)).astype(np.int64)
                shares = np.where(shares == _UNMATCHED, by_characters.shares[by_characters.holding(middles)], shares)
            changes = np.flatnonzero(np.diff(shares, prepend=_UNMATCHED - 1))
            places.append(Stretches.of_one_document(starts[changes], shares[changes]))
            characters.append(np.add.reduceat(sizes, changes))
            before += int(sizes.sum())
        self._places, self._characters = Stretches.joined(places), np.concatenate(characters)
        self.lost *= old.wording != new.wording
        self.loses_most = 2 * self.lost > old.characters
        self.keeps_nearly_all = _is_nearly_all(old, self.lost, figures, lost_figures)

    def text(self, batch: str) -> Text:
        """The new text, with each old sentence in its old batch, and the new ones in `batch`."""
        if not len(self._characters):
            return self._new.in_batch(batch)
        names = np.array([*(share.batch for share in self._old.shares), batch], object)  # _UNMATCHED picks the last
        batches, numbers = np.unique(names, return_inverse=True)
        used, shares = np.unique(numbers[self._places.shares], return_inverse=True)
        characters = np.bincount(shares, self._characters).astype(np.int64).tolist()
        places = self._places._replace(shares=shares).by_share()
        return with_shares(self._new, map(Share, batches[used], characters), places, self._packs)


def _is_nearly_all(old: Text, lost: int, figures: int, lost_figures: int) -> bool:
    """Two reports from one template share most of their sentences, but not the `figures`: those with a digit."""
    return not lost or (10 * lost <= old.characters and 4 * lost_figures <= figures)


def find_within(olds: Iterable[Text], news: Sequence[Text], packs: Packs, work: Work) -> Iterator[tuple[int, int, int]]:
    """Each old text that a new one has nearly all of, however much longer: both their numbers, and what is lost."""
    table, _ = _sentence_table([text._replace(stretches=(), starts=(0,)) for text in news], _LINE_END, packs, work)
    taken = work.array(len(table) + 1, np.uint32)
    for number, old in enumerate(olds):
        _, sizes, keys = map(np.concatenate, zip(*_sentences(old, _LINE_END, packs, work), strict=True))
        holders = np.empty(len(keys), np.int64)
        _match(table, taken, keys, holders)
        taken[table.searchsorted(keys)] = 0
        found, places = np.unique(holders, return_inverse=True)
        best = int(found[np.bincount(places, sizes).argmax()])
        lost, figures = holders != best, keys >= _HAS_DIGIT
        if best != _UNMATCHED and _is_nearly_all(old, sizes[lost].sum(), figures.sum(), figures[lost].sum()):
            yield number, best, int(sizes[lost].sum())


def _sentence_table(texts: Sequence[Text], line_end: int, packs: Packs, work: Work) -> tuple[U64, Stretches]:
    """Each sentence's key plus its share's or text's number, sorted; and where shares start, in word characters."""
    # It is sized by a first pass, since it may have to lie on disk.
    size = sum(len(some.keys) for text in texts for some in _sentences(text, line_end, packs, work))
    table, by_characters = work.array(size, np.uint64), [Stretches.of_one_document([])]
    filled = before = 0
    for number, text in enumerate(texts):
        places = share_stretches(text, packs)
        for starts, sizes, keys in _sentences(text, line_end, packs, work):
            shares = places.shares[places.holding(starts)] + number
            table[filled : filled + len(keys)] = keys | shares.astype(np.uint64)
            by_characters.append(Stretches.of_one_document(before + sizes.cumsum() - sizes, shares).by_share())
            filled, before = filled + len(keys), before + int(sizes.sum())
    table.sort()
    return table, Stretches.joined(by_characters)


@cache
def _flags() -> U8:
    flags = (classes() & WORD).astype(np.uint8)
    flags[list(map(ord, "。！？!?"))] = _STOP
    flags[ord("0") : ord("9") + 1] |= _DIGIT
    return flags


def _sentences(text: Text, line_end: int, packs: Packs, work: Work) -> Iterator[_Sentences]:
    state, hashes, offset = np.zeros(3, np.int64), np.zeros(3, np.uint64), 0
    for name in text.blocks:
        work.checkpoint()
        units = np.frombuffer(packs.body(name), np.uint16)
        (starts, sizes), keys = np.empty((2, len(units) + 1), np.int64), np.empty(len(units) + 1, np.uint64)
        is_last = offset + len(units) == text.units
        if found := _cut(units, offset, is_last, line_end, _flags(), state, hashes, _Sentences(starts, sizes, keys)):
            yield _Sentences(starts[:found], sizes[:found], keys[:found])
        offset += len(units)


@kernel
def _cut(
    units: U16, offset: int, is_last: bool, line_end: int, flags: U8, state: I64, hashes: U64, out: _Sentences
) -> int:
    """Write the sentences that end in these units, and return their number.

    One includes the quotes and spaces after its stop, up to a line end. `state` and `hashes` hold an unfinished one.
    """
    starts, sizes, keys = out
    start, size, stopped = state[0], state[1], state[2]
    key, recent, digit = hashes[0], hashes[1], hashes[2]
    at = found = 0
    while at < len(units) + is_last:
        point, after = read_point(units, at, len(units)) if at < len(units) else (0, at + 1)
        flag = flags[np.uint64(point)]
        if size and (point == line_end or at == len(units) or (stopped and flag & WORD)):
            starts[found], sizes[found] = start, size
            keys[found] = key >> np.uint64(1) >> _SHARE_BITS << _SHARE_BITS | digit
            found += 1
            start, size, key, digit = offset + (after if point == line_end else at), 0, np.uint64(0), np.uint64(0)
        if flag & WORD:
            key = extend_hash(key, point)
            recent = recent << np.uint64(16) ^ np.uint64(point)
            digit |= _HAS_DIGIT if flag & _DIGIT else np.uint64(0)
            size += 1
            stopped = np.int64(size >= _LONG and recent * MULTIPLIER >> np.uint64(60) == 0)
        elif flag == _STOP:
            stopped = 1
        at = after
    state[0], state[1], state[2] = start, size, stopped
    hashes[0], hashes[1], hashes[2] = key, recent, digit
    return found


@kernel
def _match(table: U64, taken: U32, keys: U64, shares: I64) -> None:
    """Each old sentence matches at most one new one. Where a run of equal keys starts, `taken` counts its matches."""
    for n in range(len(keys)):
        first = np.searchsorted(table, keys[n])
        at = first + np.int64(taken[first])
        shares[n] = _UNMATCHED
        if at < len(table) and (table[at] ^ keys[n]) >> _SHARE_BITS == 0:
            taken[first] += 1
            shares[n] = np.int64(table[at] ^ keys[n])
