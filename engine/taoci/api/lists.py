"""From an index to the sorted pages of a list."""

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
from taoci.measuring.figures import Figures
from taoci.ranking.settings import candidate_min_count, default_min_count
from taoci.runtime.arrays import Strings
from taoci.runtime.work import Work
from taoci.scoring.access import scores
from taoci.scoring.stored import Need
from taoci.store.published import Published
from taoci.store.snapshot import Snapshot

Chooser = Callable[[int], Selection]

_LOOKED_UP = 300  # so few rows are measured one by one, which is quicker than a walk
_FIGURES = ("count", "pmi", "left_entropy", "right_entropy")


def chooser(filters: Filters, index: Published) -> Chooser:
    """Settles `filters` for a text of any size, with the decisions and tuned thresholds of `index`."""
    decided = Decisions(index.path).all()
    accepted = {word for word, verdict in decided.items() if verdict == "accepted"}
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
    refine: Callable[[Iterable[Page], Work], Iterator[Page]] = lambda pages, _: iter(pages),
) -> Generator[Page, None, None]:
    """`refine` may drop rows and add columns before the sort."""
    selection = choose(characters := index.snapshot().characters)
    filters, sort = selection.filters, selection.filters.sort or "score"
    choosing_needs_figures = not selection.is_default_list or sort != "score" or filters.min_count is not None
    shows_few = (filters.top or math.inf) <= _LOOKED_UP
    figures = choosing_needs_figures or (account.figures and not shows_few)
    need = Need(None if filters.accepted else selection.min_count, figures, selection.every)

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
            yield {name: page[name] for name in sorted(page, key="kind".__eq__)}  # `kind` came last to the tables


def look_up(snapshot: Snapshot, words: Sequence[str], edges: str, new_work: Callable[[], Work]) -> Page:
    """The row that a list gives each of these strings."""
    least, kinds = default_min_count(snapshot.characters), Decisions(snapshot.data.parent).kinds()

    def row(found: Figures) -> tuple[object, ...]:
        # A rarer word has a score only while a table with a lower minimum count happens to be stored.
        verdict = (
            (found.score, found.kind or "noun") if found.count >= least else (None, kinds.get(found.string, "noun"))
        )
        return found.string, found.count, found.pmi, found.left_entropy, found.right_entropy, *verdict

    return page_of(list(map(row, query.figures(snapshot, words, edges, new_work))))
