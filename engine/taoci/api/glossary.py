"""The columns that a list has only on request, each worked out from the stored text when it is first needed."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, closing
from functools import cache, cached_property
from itertools import chain, tee
from typing import TYPE_CHECKING

import numpy as np

from taoci.api.lists import Refine, chooser, sorted_pages
from taoci.curation.decisions import Decisions
from taoci.errors import UsageError
from taoci.glossary.excerpts import Chosen
from taoci.glossary.uses import kept_uses, keyness, uses_of
from taoci.listing.account import Account
from taoci.listing.columns import Page, join, page_size, rows_among
from taoci.listing.filters import GLOSSARY_COLUMNS, Filters, check_choice
from taoci.listing.scan import page_of
from taoci.ranking import settings
from taoci.runtime.arrays import Array, Strings
from taoci.runtime.groups import in_groups
from taoci.runtime.work import Work
from taoci.scoring.access import scores
from taoci.scoring.need import Need
from taoci.store.derived import Arrays, batches_key, kept_arrays
from taoci.store.published import Published
from taoci.text.choices import KINDS

if TYPE_CHECKING:
    from taoci.cutting.segmenter import Segmenter
    from taoci.glossary.likeness import Likeness

_VECTORS_VERSION = 4  # raise it whenever `build_vectors` changes, so that stored vectors are built again
_LEAST_SCORE = 0.05  # of a word with a vector
_LEAST_NAME_SCORE = 0.15  # of a full or titled name that may be a form of a listed one
_BYTES_SURVEYED = 800  # for each word of a survey: its row, first use and example, with room to spare
_NAMED = 20  # examples at most, in a notice


class Glossary:
    """Views of one state of an index, or of some batches. It keeps what it has worked out. See `Index.glossary`."""

    def __init__(
        self,
        index: Published,
        batches: Chosen,
        grain: str | None,
        new_work: Callable[[], Work],
        alone: Callable[[], AbstractContextManager[Published]],
    ) -> None:
        """`alone` gives an index of just these batches, whose scores say which strings are words in them."""
        self._index, self._batches, self._grain = index, batches, grain or "coarse"
        self._snapshot, self._new_work, self._alone = index.pinned(), new_work, alone
        self._survey: Page = {}

    def column(self, name: str, words: Strings) -> Array:
        """One of uses, key, documents, first, example and forms, for each of these folded strings."""
        check_choice("A column", name, [column for column in GLOSSARY_COLUMNS if column != "likeness"])
        words = np.asarray(words, np.str_)
        if name == "uses":
            return uses_of(self._uses, words)
        if name == "key":
            characters = self._snapshot.catalog.batch_characters()
            total = sum(characters[batch] for batch in self._batches or characters)
            return keyness(words, uses_of(self._uses, words), total)
        if name == "forms":
            return np.fromiter((self._forms.get(word, ()) for word in words.tolist()), object, len(words))
        return self._surveyed(name, words)

    @cached_property
    def segmenter(self) -> "Segmenter":
        """The index's segmenter, at this glossary's grain."""
        from taoci.api.vocabulary import vocabulary_of
        from taoci.cutting.segmenter import Segmenter

        return Segmenter(grain=self._grain, listed=vocabulary_of(self._index, self._new_work))

    def _scores_version(self) -> str:
        with scores(self._index, self._new_work, Need(figures=False), False) as table:
            return table.version

    @cached_property
    def _uses(self) -> Arrays:
        def count() -> Arrays:
            from taoci.glossary.cuts import count_uses

            with self._new_work() as work:
                return count_uses(self._snapshot, self._batches, self.segmenter, work)

        return kept_uses(self._snapshot, self._scores_version(), self._batches, self._grain, count) or {}

    def _surveyed(self, name: str, words: Strings) -> Array:
        """One pass over the text gives all of the survey's columns. Words that it did not cover need another."""
        found = self._survey
        if name not in found or (rows_among(found["word"], words) < 0).any():
            from taoci.glossary.survey import survey

            with self._new_work() as work:
                self._survey, found = {}, {"word": np.unique(words)}
                found |= survey(self._snapshot, self._batches, found["word"], self.segmenter, work)
            self._survey = found
        return found[name][rows_among(found["word"], words)]

    def _in_passes(self, pages: Iterable[Page]) -> Iterator[Page]:
        """The same pages, each once the survey covers it. A pass over the text takes as many as fit in memory."""
        with self._new_work() as work:
            room = work.memory // _BYTES_SURVEYED
        pages, sized = tee(pages)
        for group in in_groups(pages, map(page_size, sized), room):
            self._surveyed("order", np.concatenate([page["word"] for page in group]))
            yield from group

    def likeness(self) -> "Likeness":
        """The words' vectors. They cost one search of the text, and are kept in the index until its text changes."""
        return self._likeness

    @cached_property
    def _likeness(self) -> "Likeness":
        from taoci.glossary.likeness import Likeness

        def build() -> Arrays:
            from taoci.glossary.vectors import build_vectors

            with self._new_work() as work:
                return build_vectors(self._snapshot, self._batches, self._vocabulary(), work)

        text = batches_key(self._snapshot, self._batches) or [self._scores_version()]
        key = repr([_VECTORS_VERSION, settings.version(), text])
        name = "batch_vectors" if self._batches else "vectors"
        return Likeness(**kept_arrays(self._snapshot, name, key, build) or {})

    def _vocabulary(self) -> Page:
        """The words that get vectors. Decisions play no part, so the vectors outlast them."""
        pages = [page_of([]) | {"kind": np.zeros(0, np.int8)}]
        with self._alone() as index, scores(index, self._new_work, Need(figures=False), False) as table:
            for piece in table.pieces:
                page = {name: piece.column(name) for name in ("word", "count", "score")}
                rows = (page["score"] >= _LEAST_SCORE) & (page["count"] >= table.ranked_from)
                page["kind"] = piece.stored.numbers("kind").astype(np.int8)
                pages.append({name: column[rows] for name, column in page.items()})
        return join(pages)

    @cached_property
    def _forms(self) -> dict[str, tuple[str, ...]]:
        """Found among the default list, so that a filter never changes a word's forms."""
        from taoci.glossary.forms import find_forms

        choose, likeness = chooser(Filters(min_score=_LEAST_NAME_SCORE), self._index), self.likeness()
        account = Account(("word", "count", "score", "kind"), figures=False)
        with self._alone() as index, self._new_work() as work:
            pages = chain([page_of([])], sorted_pages(index, self._new_work, choose, account))
            ranked = join([{name: page[name] for name in account.columns} | _kind_numbers(page) for page in pages])
            is_accepted = np.isin(ranked["word"], account.selection.kept)
            ranked["listed"] = (ranked["score"] >= settings.DEFAULT_MIN_SCORE) | is_accepted
            rejected = set(Decisions(self._index.path).rejected())
            return find_forms(self._snapshot, self._batches, ranked, rejected, likeness, work)

    def _fitted(self, filters: Filters, work: Work) -> Array:
        """Every word's likeness to the examples, or else to the words that were accepted in review."""
        like, unlike = filters.like, filters.unlike
        if not like:
            decisions = Decisions(self._index.path)
            like, unlike = frozenset(decisions.accepted()), unlike.union(decisions.rejected())
        if not like:
            raise UsageError("Likeness needs examples. Give some words with `like`, or accept some in `taoci review`.")
        values, unused = self.likeness().fit(like, unlike)
        if unused := sorted({word for word in unused if word in like or word in filters.unlike}):
            shown = ", ".join(unused[:_NAMED]) + f" and {len(unused) - _NAMED:,} more" * (len(unused) > _NAMED)
            work.notice(f"These examples are absent, too rare or no words in this text, and were not used: {shown}")
        return values


def _kind_numbers(page: Page) -> Page:
    """As strings, kinds would take more memory than the words."""
    return {"kind": (page["kind"][:, None] == KINDS).argmax(axis=1).astype(np.int8)}


def with_columns(
    new_glossary: Callable[[], Glossary],
    filters: Filters,
    account: Account,
    list_pages: Callable[[Refine], Generator[Page, None, None]],
) -> Generator[Page, None, None]:
    """The pages of a list, with the columns in `account.columns`. Only the sort's column is found for every word."""
    names, sort, glossary = account.columns, filters.sort, cache(new_glossary)

    def refine(pages: Iterable[Page], work: Work) -> Iterator[Page]:
        if "likeness" in (sort, *names):
            values, rows = glossary()._fitted(filters, work), glossary().likeness().rows
            pages = (page | {"likeness": values[rows(page["word"])]} for page in pages)
        if sort in ("uses", "key"):
            pages = (page | {sort: glossary().column(sort, page["word"])} for page in pages)
        if sort == "first":  # a number until the rows are sorted
            pages = (
                page | {sort: glossary()._surveyed("order", page["word"])} for page in glossary()._in_passes(pages)
            )
        return iter(pages)

    with closing(list_pages(refine)) as sorted_rows:
        pages: Iterable[Page] = sorted_rows
        if not {"documents", "first", "example"}.isdisjoint(names):
            pages = glossary()._in_passes(pages)
        later = [name for name in names if name in GLOSSARY_COLUMNS and name != "likeness"]
        is_empty = True
        for page in pages:
            page |= {name: glossary().column(name, page["word"]) for name in later}
            is_empty = False
            yield {name: page[name] for name in names if name in page}
        if is_empty:
            yield dict.fromkeys(names, np.zeros(0, np.str_))  # for the header
