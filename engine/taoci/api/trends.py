"""The words that set some batches, or an index, apart from other text.

Batches are counted and ranked on their own, in a scratch index of their stored text. So the minimum count follows
their own size, only what is a word in them can trend, and nothing depends on how segments have been merged.
"""

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from taoci.api import query
from taoci.api.glossary import Glossary, with_columns
from taoci.api.lists import Chooser, Refine, chooser, sorted_pages
from taoci.errors import TaociError, UsageError
from taoci.lexicon.dictionary import general_dictionary
from taoci.listing.account import Account
from taoci.listing.columns import Page, join, page_size, take
from taoci.listing.contrast import Contrast, nested_variants
from taoci.listing.filters import Filters
from taoci.listing.order import in_order
from taoci.listing.scan import page_of
from taoci.measuring.uses import find_uses
from taoci.ranking.settings import default_min_count
from taoci.runtime.arrays import I64
from taoci.runtime.work import Work
from taoci.store.batches import Batches
from taoci.store.published import Published
from taoci.store.snapshot import Snapshot
from taoci.store.stretches import count_documents
from taoci.text.characters import is_word


class Side(NamedTuple):
    """Some batches of an index."""

    snapshot: Snapshot
    batches: list[str]
    characters: int

    @property
    def is_whole(self) -> bool:
        return self.characters == self.snapshot.characters

    def counts(self, words: list[str], work: Work, new_work: Callable[[], Work]) -> I64:
        """Searches these batches. If they are most of the index, it searches the others and subtracts."""
        snapshot = self.snapshot
        longest = snapshot.manifest.max_len if 2 * self.characters > snapshot.characters else 0
        in_index = np.array([len(word) <= longest and is_word(word) for word in words], np.bool_)
        looked_up, searched = list(compress(words, in_index)), list(compress(words, ~in_index))
        others = list(snapshot.catalog.batch_characters().keys() - self.batches)
        counts = np.zeros(len(words), np.int64)
        totals = query.counts(snapshot, looked_up, new_work)
        counts[in_index] = totals - find_uses(snapshot, looked_up, [others], work).count[0]
        counts[~in_index] = find_uses(snapshot, searched, [self.batches], work).count[0]
        return counts


def side_of(snapshot: Snapshot, choices: Sequence[str]) -> Side:
    """The chosen batches, or else all."""
    batches = _batches(snapshot)
    names = batches.choose(choices) if choices else list(batches.characters)
    return Side(snapshot, names, batches.total(names))


def _batches(snapshot: Snapshot) -> Batches:
    batches = snapshot.catalog.counted_batches()
    if not batches.characters:
        raise TaociError(f"{snapshot.data.parent} holds no text yet. Add some with `taoci index`.")
    return batches


def sides(index: Snapshot, batch: Sequence[str], other: Snapshot | None, against: Sequence[str]) -> tuple[Side, Side]:
    """The text whose words are listed, and the text that it is set against."""
    if other is not None:
        if other.data.parent.samefile(index.data.parent):
            raise UsageError("`against` names the index itself. Drop it, to set a batch against the rest.")
        if not other.characters:
            raise UsageError(f"{other.data.parent} holds no text to compare with. Add some with `taoci index`.")
        return side_of(index, batch), side_of(other, against)
    batches = _batches(index)
    focus = side_of(index, batch or [batches.latest])
    rest = batches.choose(against) if against else batches.background(focus.batches)
    if rest := [name for name in rest if name not in focus.batches]:
        return focus, Side(index, rest, batches.total(rest))
    if focus.is_whole:
        which = "one batch" if len(focus.batches) == 1 else "the chosen batches"
        raise UsageError(
            f"All the text is in {which}, so there is nothing to compare it with. "
            "Add more with `taoci index`, or name another index with `against`."
        )
    if against:
        raise UsageError("`against_batch` names only batches that `batch` does. Name others to compare them with.")
    raise UsageError(
        f"No text is older than {focus.batches[0]}, so it has no past to be set against. "
        'Name the batches to compare it with: `against_batch=".."` takes all the others.'
    )


def comparisons(
    index: Snapshot, batch: Sequence[str], other: Snapshot | None, against: Sequence[str], each: bool
) -> list[tuple[Side, Side]]:
    """The pairs of `sides`: one, or with `each` one for every batch. The oldest is then set against all the others."""
    if not each:
        return [sides(index, batch, other, against)]
    batches = _batches(index)
    names = side_of(index, batch).batches
    if against and other is None:  # a batch cannot be set against itself alone
        names = [name for name in names if [name] != batches.choose(against)] or names
    return [
        sides(index, [name], other, against or ([] if other or batches.background([name]) else [".."]))
        for name in names
    ]


class _Ranked(NamedTuple):
    """The words of some batches alone."""

    page: Page  # those that pass the filters, in word order
    scores: dict[str, float]  # of those, and then of the other words of the default list
    usual: list[str]  # the default list. It decides which words are variants, so that a filter only ever removes rows.
    uses: I64  # of the words in `scores`


class Trends(NamedTuple):
    """One request for trends. `choose` has its filters, but not its order or `top`."""

    filters: Filters
    choose: Chooser
    alone: Callable[[Side], AbstractContextManager[Published]]  # a scratch index of some batches
    glossary: Callable[[Side], Glossary]
    new_work: Callable[[], Work]

    def pages(self, pairs: Sequence[tuple[Side, Side]], account: Account) -> Generator[Page, None, None]:
        """For each pair in turn, the words of its first side that stand out, with `rest_count` and `trend`."""
        account.figures = True
        ranked = [self._ranked(focus, account) for focus, _ in pairs]
        words = np.array(sorted({word for each in ranked for word in each.scores}), np.str_)
        with self.new_work() as work:
            in_rest = self._rest_counts([rest for _, rest in pairs], words.tolist(), work)
            for (focus, rest), own, counts in zip(pairs, ranked, in_rest, strict=True):
                rest_count = counts[words.searchsorted(np.array(list(own.scores), np.str_))]
                page = self._standing_out(own, _rates(own.scores, focus, rest, rest_count, work), account)
                page["batch"] = np.full(page_size(page), focus.batches[0])
                list_pages = partial(self._sorted, page, work)
                yield from with_columns(partial(self.glossary, focus), self.filters, account, list_pages)

    def _ranked(self, focus: Side, account: Account) -> _Ranked:
        with self.alone(focus) as alone:
            page = join([page_of([]), *sorted_pages(alone, self.new_work, self.choose, account)])
            page = take(page, np.argsort(page["word"]))
            if self.filters.all:
                return _Ranked(page, _scores(page), [], np.zeros(0, np.int64))
            pages = sorted_pages(alone, self.new_work, chooser(Filters(), alone), Account())
            usual = {word: score for some in pages for word, score in _scores(some).items()}
            scores = _scores(page) | usual
            glossary = Glossary(alone, None, "coarse", self.new_work, lambda: nullcontext(alone))
            return _Ranked(page, scores, list(usual), glossary.column("uses", np.array(list(scores), np.str_)))

    def _rest_counts(self, rests: Sequence[Side], words: list[str], work: Work) -> Iterator[I64]:
        """The words' counts in each of `rests`. After the first, only the batches that differ are searched."""
        counts = rests[0].counts(words, work, self.new_work)
        yield counts
        for last, rest in pairwise(rests):
            changes = [list(set(one.batches) - set(other.batches)) for one, other in ((rest, last), (last, rest))]
            came, went = find_uses(rest.snapshot, words, changes, work).count
            yield (counts := counts + came - went)

    def _standing_out(self, ranked: _Ranked, rates: Contrast, account: Account) -> Page:
        size = page_size(ranked.page)
        page = ranked.page | {"rest_count": rates.rest_count[:size], "trend": rates.trend()[:size]}
        if not self.filters.all:
            words = np.array(list(ranked.scores), np.str_)
            listed, known = np.isin(words, ranked.usual), general_dictionary().contains(words)
            # The segmenter knows only the default list, so it would never cut out a word from below that.
            uses = np.where(listed, ranked.uses, rates.count)
            variant = nested_variants(words.tolist(), rates, uses, listed, known)
            variant &= ~np.isin(words, account.selection.kept)
            page = take(page, (rates.stands_out() & ~variant)[:size])
        account.listed -= size - page_size(page)
        account.removed["trend"] += size - page_size(page)
        return page

    def _sorted(self, page: Page, work: Work, refine: Refine) -> Generator[Page, None, None]:
        yield from in_order(refine([page], work), self.filters.sort or "trend", self.filters.top, work)


def _scores(page: Page) -> dict[str, float]:
    """Each word's score. An accepted word that has none counts as certain."""
    return dict(zip(page["word"].tolist(), np.nan_to_num(page["score"], nan=1).tolist(), strict=True))


def _rates(scores: dict[str, float], focus: Side, rest: Side, rest_count: I64, work: Work) -> Contrast:
    snapshot = focus.snapshot
    uses = find_uses(snapshot, list(scores), [focus.batches], work)
    count, prior = uses.count[0], default_min_count(focus.characters)
    rates = Contrast(count, rest_count, focus.characters, rest.characters, count, prior)
    documents = count_documents(snapshot.catalog.texts.values(), set(focus.batches), snapshot.packs)
    if documents > 1:
        # Stock phrases occur in more documents than words do, and would win. A low score therefore lowers the weight.
        weight = uses.damped[0] * np.array(list(scores.values())) ** 2
        rates = rates._replace(weight=weight, prior=min(prior, 1 + math.log2(documents)))
    return rates
