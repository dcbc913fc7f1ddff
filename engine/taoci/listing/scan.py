"""One pass over a table of scores that keeps the listed rows, and counts what each filter removes."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from taoci.listing.account import Account
from taoci.listing.columns import FLAGS, Columns, Page, join, page_size, take
from taoci.listing.filters import USUAL_COLUMNS
from taoci.runtime.arrays import Strings
from taoci.scoring.table import Piece

if TYPE_CHECKING:
    from taoci.runtime.work import Work


def scan(pieces: Sequence[Piece], look_up: Callable[[Strings], Page], account: Account, work: "Work") -> Iterator[Page]:
    """The listed rows, in word order. `look_up` gives the figures of accepted words that the table lacks."""
    selection = account.selection
    is_sorted_by_figures = selection.filters.sort in ("pmi", "entropy", "trend")
    names = USUAL_COLUMNS if account.figures or is_sorted_by_figures else ("word", "count", "score", "kind")

    def sift(columns: Columns) -> tuple[Page | None, Counter[str]]:
        removed: Counter[str] = Counter()
        rows = np.flatnonzero(selection.mask(columns, removed))
        page = columns.page(rows, names) | {"kind": selection.kinds(columns)[rows]} if len(rows) else None
        return page, removed

    def sift_piece(piece: Piece) -> tuple[Page | None, Counter[str], Strings]:
        columns = Columns(len(piece), lambda name: piece.column(name, selection.edges))
        words = columns["word"] if len(selection.kept) else selection.kept
        return *sift(columns), words

    def with_absent(page: Page | None, absent: Strings) -> Iterator[Page]:
        if len(absent):
            figures = look_up(absent) | dict.fromkeys(FLAGS, np.ones(len(absent), np.bool_))
            extra, removed = sift(Columns(len(absent), figures.__getitem__))
            account.removed.update(removed)
            if extra is not None:
                page = join([page, extra]) if page else extra
                page = take(page, np.argsort(page["word"]))
        if page is not None:
            account.listed += page_size(page)
            yield page

    pending = selection.kept  # accepted words, each looked up if the piece where it belongs lacks it
    advance = work.stage("listing", sum(map(len, pieces)), "candidates")
    for piece, (page, removed, words) in zip(pieces, work.map(sift_piece, pieces), strict=True):
        account.removed.update(removed)
        due = int(np.searchsorted(pending, words[-1], "right")) if len(words) else 0
        here, pending = pending[:due], pending[due:]
        yield from with_absent(page, here[words[np.searchsorted(words, here)] != here])
        advance(len(piece))
    yield from with_absent(None, pending)
    account.complete = True


def page_of(rows: Sequence[Sequence[object]]) -> Page:
    """Rows of the columns in USUAL_COLUMNS, with None for a missing figure, as a page."""
    types = (np.str_, np.int64, np.float64, np.float64, np.float64, np.float64, np.str_)
    return {name: np.array([row[at] for row in rows], types[at]) for at, name in enumerate(USUAL_COLUMNS)}
