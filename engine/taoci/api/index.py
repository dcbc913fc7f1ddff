"""`Index`, with the methods that ask about one string. It inherits the rest from the index_*.py files.

In all of them most imports wait until a method needs them, since `taoci query` must start quickly.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from taoci.api import query
from taoci.api.index_base import as_strings
from taoci.api.index_lists import IndexLists
from taoci.api.query import QueryResult
from taoci.listing.filters import Filters
from taoci.store.batches import BatchChoice, batch_choices

if TYPE_CHECKING:
    from taoci.api.concordance import Collocate, Rows
    from taoci.api.timeline import Timeline
    from taoci.glossary.concordance import Occurrence
    from taoci.glossary.examples import Examples
    from taoci.listing.columns import Page
    from taoci.measuring.figures import Figures
    from taoci.store.snapshot import Snapshot

_USUAL_EXAMPLES = 5


def _chosen(snapshot: Snapshot, batch: BatchChoice | None) -> frozenset[str] | None:
    """The names of the chosen batches, or None for all."""
    choices = batch_choices(batch)
    return frozenset(snapshot.catalog.counted_batches().choose(choices)) if choices else None


class Index(IndexLists):
    """An index on disk. One object serves many threads, and other processes may use the index meanwhile."""

    def query(
        self, string: str, *, edges: str = "distinct", examples: int | bool = 0, explain: bool = False
    ) -> QueryResult:
        """The figures for any string, with no scoring pass.

        `examples` asks for that many sentences, and `explain` for why the string is listed or not.
        """
        result = self._published.read(lambda snapshot: query.result(snapshot, string, edges, self.work))
        if examples:
            limit = _USUAL_EXAMPLES if examples is True else examples
            result.examples, result.examples_complete = self.examples(string, limit=limit)
        if explain:
            result.explanation = self._published.read(lambda snapshot: query.explanation(snapshot, result, self.work))
        return result

    def figures(self, string: str, *, edges: str = "distinct") -> Figures:
        """Reads a few blocks a segment; or all the text, for an unlisted string that is long or holds an edge."""
        return self._published.read(lambda snapshot: query.figures(snapshot, [string], edges, self.work))[0]

    def look_up(self, words: Sequence[str], *, edges: str = "distinct") -> Page:
        """The rows that a list would give these strings, as columns."""
        from taoci.api.lists import look_up

        return self._published.read(lambda snapshot: look_up(snapshot, words, edges, self.work))

    def examples(
        self, string: str, *, limit: int = _USUAL_EXAMPLES, seconds: float = 0.25, batch: BatchChoice | None = None
    ) -> Examples:
        """Sentences from the blocks that scoring noted, and then from a scan of at most `seconds`."""
        return self._published.read(
            lambda snapshot: query.examples(snapshot, string, limit, seconds, _chosen(snapshot, batch))
        )

    def concordance(
        self,
        string: str,
        *,
        batch: BatchChoice | None = None,
        top: int | None = None,
        sort: str | None = None,
        word: bool = False,
    ) -> Rows[Occurrence]:
        """Every occurrence, in the order of the text, or sorted by what stands to its "left" or "right".

        With `word`, only those that the index's segmenter cuts as this word.
        """
        from taoci.api.concordance import Rows, concordance
        from taoci.glossary.concordance import Occurrence

        snapshot = self._published.pinned()
        as_word = self.glossary() if word else None
        produce = concordance(snapshot, string, _chosen(snapshot, batch), top, sort, as_word, self.work)
        return Rows(Occurrence, produce, partial(self._protected, Filters()), self._notify)

    def collocates(
        self,
        string: str,
        *,
        batch: BatchChoice | None = None,
        top: int | None = None,
        window: int = 5,
        word: bool = False,
    ) -> Rows[Collocate]:
        """The words that keep the string company, within `window` words in a sentence, by logDice."""
        from taoci.api.concordance import Collocate, Rows, collocates

        snapshot, glossary = self._published.pinned(), self.glossary(batch=batch)
        produce = collocates(snapshot, string, _chosen(snapshot, batch), top, window, word, glossary, self.work)
        return Rows(Collocate, produce, partial(self._protected, Filters()), self._notify)

    def timeline(self, strings: str | Iterable[str], *, batch: BatchChoice | None = None) -> Timeline:
        """Each string's count, documents and rate in each batch. It reads those batches' text once for all of them."""
        from taoci.api.timeline import Timeline, timeline_rows

        strings = as_strings(strings)
        with self.work() as work:
            snapshot, rows = self._published.read(
                lambda snapshot: (snapshot, timeline_rows(snapshot, strings, batch_choices(batch), work))
            )
        in_time_order = snapshot.catalog.counted_batches().follow_in_time({row.batch for row in rows})
        return Timeline(rows, in_time_order, lambda: [self.path, *self.input_paths()], self._notify)
