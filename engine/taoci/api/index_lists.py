"""The methods of `Index` that list its words, or those of some batches."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import partial
from typing import TYPE_CHECKING, Self, Unpack

from taoci.api.index_base import IndexBase
from taoci.api.index_changes import IndexChanges
from taoci.listing.filters import TREND_SORTS, FilterOptions, StrPath, make_filters
from taoci.scoring.need import Need
from taoci.store.batches import BatchChoice, batch_choices
from taoci.store.published import Published
from taoci.store.stretches import batch_text

if TYPE_CHECKING:
    from taoci.api.glossary import Glossary
    from taoci.api.trends import Side
    from taoci.api.wordlist import TrendingWord, Word, WordList
    from taoci.curation.tune import Tuning
    from taoci.cutting.segmenter import Segmenter
    from taoci.listing.account import Account
    from taoci.listing.columns import Page
    from taoci.scoring.table import ScoreTable
    from taoci.store.snapshot import Snapshot

_TOP_OF_EACH = 10


def _contents(snapshot: Snapshot) -> tuple[object, ...]:
    """What the words of a batch depend on. The generation is not enough: it stays when a text changes its batch."""
    return snapshot.manifest.catalog, snapshot.manifest.longest


class IndexLists(IndexChanges):
    def words(
        self, *, batch: BatchChoice | None = None, allow_stale: bool = False, **filters: Unpack[FilterOptions]
    ) -> WordList[Word]:
        """The words that pass the filters, best first. Wrong filters raise UsageError here and now.

        Reading the list scores the index first if need be, unless `allow_stale` lets the last scores do.
        With `batch`, those batches are counted and scored alone, in scratch space.
        """
        from taoci.api.glossary import with_columns
        from taoci.api.lists import Refine, chooser, sorted_pages
        from taoci.api.wordlist import Word, WordList

        checked = make_filters(filters, self._settings["progress"])
        choose = chooser(checked, self._published)
        side = self._side(batch)

        def produce(account: Account) -> Generator[Page, None, None]:
            with self._alone(side) as alone:

                def list_pages(refine: Refine) -> Generator[Page, None, None]:
                    return sorted_pages(alone, self.work, choose, account, allow_stale=allow_stale, refine=refine)

                glossary = partial(self._glossary, side, checked.grain, lambda: nullcontext(alone))
                yield from with_columns(glossary, checked, account, list_pages)

        return WordList(
            checked.shown(Word._fields),
            produce,
            characters=side.characters if side else self.characters,
            hides=choose(self.characters).hides,
            protected=partial(self._protected, checked),
            index=self._published,
            notice=self._notify,
        )

    def trends(
        self,
        *,
        batch: BatchChoice | None = None,
        against: IndexBase | StrPath | None = None,
        against_batch: BatchChoice | None = None,
        each: bool = False,
        **filters: Unpack[FilterOptions],
    ) -> WordList[TrendingWord]:
        """The words that set the latest batch, or `batch`, apart: from its past if it is dated, or else from the rest.

        `against_batch` names other batches to set it against. With `against`, the whole index, or `batch`, is set
        against that other index. Reading the list costs what `discover` on the batch's text would.
        With `each`, every batch, or each of `batch`, gives its own `top` words in turn, under a column `batch`.
        """
        from taoci.api.lists import chooser
        from taoci.api.trends import Trends, comparisons
        from taoci.api.wordlist import TrendingWord, WordList

        checked = make_filters(filters, self._settings["progress"], sorts=TREND_SORTS)
        checked = checked._replace(sort=checked.sort or "trend", top=checked.top or (_TOP_OF_EACH if each else None))
        other = against if against is None or isinstance(against, IndexBase) else IndexBase(against)
        pairs = comparisons(
            self._published.pinned(),
            batch_choices(batch),
            other._published.pinned() if other else None,
            batch_choices(against_batch),
            each,
        )
        if not (other or batch_choices(batch) or each):
            latest = pairs[0][0].batches[0]
            self._notify(f"These words set the latest batch, {latest}, apart. `batch` chooses another.")
        choose = chooser(checked._replace(sort="count", top=None), self._published)

        def glossary(side: Side) -> Glossary:
            return self._glossary(side, checked.grain, partial(self._alone, side))

        return WordList(
            checked.shown(("batch",) * each + TrendingWord._fields),
            partial(Trends(checked, choose, self._alone, glossary, self.work).pages, pairs),
            characters=sum(focus.characters for focus, _ in pairs),
            hides=choose(self.characters).hides,
            protected=lambda: [*self._protected(checked), (other or self).path],
            index=self._published,
            notice=self._notify,
        )

    def scores(
        self, *, min_count: int | None = None, allow_stale: bool = False, every: bool = True
    ) -> AbstractContextManager[ScoreTable]:
        """A table of the ranked words and, with `every`, all other candidates. It scores first if need be."""
        from taoci.scoring.access import scores

        return scores(self._published, self.work, Need(min_count, True, every), allow_stale)

    def segmenter(self, *, grain: str = "coarse", words: Iterable[str] = ()) -> Segmenter:
        """A segmenter that knows the default list, the review's decisions, and `words`. It scores first if need be."""
        from taoci.api.vocabulary import vocabulary_of
        from taoci.cutting.segmenter import Segmenter

        return Segmenter(words, grain=grain, listed=vocabulary_of(self._published, self.work))

    def tune(
        self,
        *,
        known: StrPath | Iterable[StrPath] = (),
        known_words: Iterable[str] = (),
        dictionary: bool = False,
        edges: str = "distinct",
        save: bool = True,
    ) -> Tuning:
        """Learn the classic thresholds, and save them for `words(preset="tuned")`.

        The examples are the review decisions, the `known` files and words, or the general dictionary.
        """
        from taoci.curation.tune import tune

        checked = make_filters({"known": known, "known_words": known_words, "edges": edges}, self._settings["progress"])
        words = checked.known_words if checked.known or checked.known_words else None
        with self.scores() as table:
            return tune(table, self.path, known=words, dictionary=dictionary, edges=edges, save=save)

    def glossary(self, *, batch: BatchChoice | None = None, grain: str | None = None) -> Glossary:
        """The columns that a list has only on request, for any words. Make a new one when the index has changed."""
        side = self._side(batch)
        return self._glossary(side, make_filters({"grain": grain}).grain, partial(self._alone, side))

    def subset(self, batch: BatchChoice) -> Self:
        """A scratch index of these batches alone, which is deleted once nothing holds it.

        Until then, `words`, `trends` and `glossary` of those batches use it, and so do not count and score them again.
        """
        from taoci.api.trends import side_of

        side, exits = side_of(self._published.pinned(), batch_choices(batch)), ExitStack()
        with exits:
            subset = type(self)(self._counted_alone(side, exits).path, **self._settings)
            exits.callback(subset._published.close)
            weakref.finalize(subset, exits.pop_all().close)
        subset._contents_as_subset = _contents(subset._published.snapshot())
        self._subsets[_contents(side.snapshot), *side.batches] = subset
        return subset

    def _side(self, batch: BatchChoice | None) -> Side | None:
        if not (choices := batch_choices(batch)):
            return None
        from taoci.api.trends import side_of

        return side_of(self._published.pinned(), choices)

    def _glossary(
        self, side: Side | None, grain: str | None, alone: Callable[[], AbstractContextManager[Published]]
    ) -> Glossary:
        from taoci.api.glossary import Glossary

        batches = None if side is None or side.is_whole else frozenset(side.batches)
        return Glossary(self._published, batches, grain, self.work, alone)

    @contextmanager
    def _alone(self, side: Side | None) -> Iterator[Published]:
        """An index of these batches and no others."""
        if side is None or side.is_whole:
            yield self._published
        elif subset := self._unchanged_subset(side):
            yield subset._published
        else:
            with ExitStack() as exits:
                yield self._counted_alone(side, exits)._published

    def _unchanged_subset(self, side: Side) -> IndexBase | None:
        subset = self._subsets.get((_contents(side.snapshot), *side.batches))
        return subset if subset and subset._contents_as_subset == _contents(subset._published.snapshot()) else None

    def _counted_alone(self, side: Side, exits: ExitStack) -> Self:
        """`exits` deletes it. That must not hold `side`, whose open files Windows would not let `compact` delete."""
        index = exits.enter_context(self.temporary(max_len=self.chosen_max_len, **self._settings))
        index.add_texts(batch_text(side.snapshot.catalog.texts.values(), set(side.batches), side.snapshot.packs))
        return index
