"""Folding the text that a reader gives, and marking where its documents and batches start."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

import numpy as np
from xxhash import xxh3_128, xxh3_128_digest

from taoci.reading import Run
from taoci.runtime.arrays import I64, U8, U16
from taoci.runtime.kernels import kernel
from taoci.store.catalog import Share
from taoci.store.stretches import Piece, Stretches
from taoci.text import blocks
from taoci.text.characters import WORD, classes
from taoci.text.utf16 import fold_units, read_point

PIECE = 1 << 18  # characters handled at a time: few enough to stay in the cache
NO_BATCH = ""


class Documents:
    """Iterate for the pieces. `digest` and `shares` are complete once they end."""

    def __init__(self, runs: Iterable[Run]) -> None:
        self._runs = runs
        self._text_hash, self._batch_hash = xxh3_128(), xxh3_128()
        self._places: dict[str, int] = {}  # the number of each batch's share
        self._characters: dict[int, int] = defaultdict(int)

    @property
    def digest(self) -> bytes:
        """It covers the records' batches too, so the same words on other dates are another text."""
        digest = self._text_hash.digest()
        return xxh3_128_digest(digest + self._batch_hash.digest()) if self._places else digest

    @property
    def shares(self) -> tuple[Share, ...]:
        return tuple([Share(batch, self._characters[n]) for n, batch in enumerate(self._places or [NO_BATCH])])

    def __iter__(self) -> Iterator[Piece]:
        opens_another = False
        for text, ends, batches in chain.from_iterable(map(_in_pieces, self._runs)):
            units = blocks.encode(text)
            self._text_hash.update(units)
            units, characters = fold_units(units)
            if not batches:
                self._characters[0] += characters
            marked = ends or batches or opens_another
            yield Piece(units, self._mark(text, ends, batches, units, opens_another) if marked else None)
            opens_another = bool(ends) and ends[-1] == len(text)

    def _mark(self, text: str, ends: Sequence[int], batches: Sequence[str], folded: bytes, opens: bool) -> Stretches:
        # Folding moves every offset, but a document ends with a line, and lines keep their numbers.
        units = np.frombuffer(folded, np.uint16)
        stops = np.flatnonzero(units == ord("\n")) + 1
        if len(stops) != len(ends):
            lines = [text.count("\n", start, stop) for start, stop in pairwise((0, *ends))]
            stops = stops[np.cumsum(lines, dtype=np.int64) - 1]
        starts = np.append(0, stops[:-1] if ends and ends[-1] == len(text) else stops)
        shares = np.zeros(len(starts), np.int64)
        if batches:
            self._batch_hash.update(blocks.encode("\n".join([*batches[: len(ends)], ""])))
            for batch in dict.fromkeys(batches):
                self._places.setdefault(batch, len(self._places))
            shares[:] = list(map(self._places.__getitem__, batches))
            characters = np.zeros(len(self._places), np.int64)
            _count_characters(units, np.append(starts, len(units)), shares, classes(), characters)
            for share in np.flatnonzero(characters).tolist():
                self._characters[share] += int(characters[share])
        return Stretches(starts, shares, (starts > 0) | opens)


def _in_pieces(run: Run) -> Iterator[Run]:
    """Where a piece ends inside a document, that document's batch comes with it too."""
    text, ends, batches = run
    if 0 < len(text) <= PIECE:
        yield run
        return
    for start in range(0, len(text), PIECE):
        stop = min(start + PIECE, len(text))
        first, last = bisect_right(ends, start), bisect_right(ends, stop)
        own = [end - start for end in ends[first:last]] if start else ends[:last]
        unfinished = bool(ends) and not (own and own[-1] == stop - start)
        yield Run(text[start:stop], own, batches[first : last + unfinished])


@kernel
def _count_characters(units: U16, bounds: I64, shares: I64, flags: U8, characters: I64) -> None:
    for stretch in range(len(shares)):
        at, stop, found = bounds[stretch], bounds[stretch + 1], 0
        while at < stop:
            point, at = read_point(units, at, stop)
            found += flags[np.uint64(point)] & WORD
        characters[shares[stretch]] += found
