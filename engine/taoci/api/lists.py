"""The one path from a request to its rows: filters → `Selection` → the table that it needs → sorted pages."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import cache

from taoci.api import query
from taoci.curation.decisions import Decisions
from taoci.curation.tune import load_tuned
from taoci.listing.account import Account
from taoci.listing.columns import Page
from taoci.listing.filters import Filters
from taoci.listing.order import in_order
from taoci.listing.scan import page_of, scan
from taoci.listing.selection import Selection
from taoci.ranking.settings import candidate_min_count, default_min_count
from taoci.runtime.arrays import Strings
from taoci.runtime.work import Work
from taoci.scoring.access import scores
from taoci.store.published import Published
from taoci.store.snapshot import Snapshot

Chooser = Callable[[int], Selection]
Refine = Callable[[Iterable[Page], Work], Iterator[Page]]

_LOOKED_UP = 300  # up to this many rows are measured one by one, which is quicker than walking the index
_FIGURES = ("count", "pmi", "left_entropy", "right_entropy")


def chooser(filters: Filters, index: Published) -> Chooser:
    """A function from a text's size to the `Selection` for `filters`, with the index's decisions and thresholds."""
    decided = Decisions(index.path).all()
    accepted = {word for word, decision in decided.items() if decision == "accepted"}
    rejected = decided.keys() - accepted
    kinds = Decisions(index.path).kinds()
    tuned = load_tuned(index.path) if filters.preset == "tuned" else None

    @cache
    def choose(characters: int) -> Selection:
        least, every = default_min_count(characters), candidate_min_count(characters)
        return Selection(
            filters, least, candidate_min_count=every, accepted=accepted, rejected=rejected, kinds=kinds, tuned=tuned
        )

    choose(index.snapshot().characters)  # A preset that is not there fails now, before any work.
    return choose


def sorted_pages(
    index: Published,
    new_work: Callable[[], Work],
    choose: Chooser,
    account: Account,
    *,
    allow_stale: bool = False,
    refine: Refine = lambda pages, _: iter(pages),
) -> Generator[Page, None, None]:
    """The listed rows in order. It scores first if need be. `refine` may drop rows and add columns before the sort."""
    selection = choose(characters := index.snapshot().characters)
    filters, sort = selection.filters, selection.filters.sort or "score"
    need = selection.need(shows_figures=account.figures and (filters.top or math.inf) > _LOOKED_UP)

    def look_up_now(words: Strings) -> Page:
        return index.read(lambda snapshot: look_up(snapshot, words.tolist(), selection.edges, new_work))

    # Accepted words can do without a table, which only adds their scores.
    do_without = filters.accepted and (allow_stale or not len(selection.kept))
    with nullcontext() if do_without else scores(index, new_work, need, allow_stale) as table, new_work() as work:
        account.selection = choose(characters if table is None else table.characters)
        pages = scan([] if table is None else table.pieces, look_up_now, account, work)
        for page in in_order(refine(pages, work), sort, filters.top, work):
            if account.figures and table is not None and not table.measured:
                page |= {name: column for name, column in look_up_now(page["word"]).items() if name in _FIGURES}
            yield page


def look_up(snapshot: Snapshot, words: Sequence[str], edges: str, new_work: Callable[[], Work]) -> Page:
    """The row that a list gives each of these strings."""
    # A rarer word has a score only while a table with a lower minimum count happens to be stored. That is left out.
    found = query.figures(snapshot, words, edges, new_work, default_min_count(snapshot.characters))
    return page_of(
        [(f.string, f.count, f.pmi, f.left_entropy, f.right_entropy, f.score, f.kind or "noun") for f in found]
    )
