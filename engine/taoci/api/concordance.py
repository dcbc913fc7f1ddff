"""Concordances and collocates, as rows that can be iterated over or written as a table."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import numpy as np

from taoci import export
from taoci.api import query
from taoci.errors import UsageError
from taoci.export import FORMATS, Corpus
from taoci.export.formats import format_for
from taoci.glossary.concordance import Find, Occurrence, find_string, occurrences
from taoci.glossary.excerpts import Chosen, Excerpt, search_in_order
from taoci.listing.columns import Page
from taoci.listing.filters import StrPath, check_choice, whole_number
from taoci.runtime.work import Work
from taoci.store.snapshot import Snapshot

if TYPE_CHECKING:
    from taoci.api.glossary import Glossary

Row = TypeVar("Row", bound=NamedTuple)

_MOST_SORTED = 1_000_000  # occurrences, at about 600 bytes each
_WIDEST_WINDOW = 50


class Collocate(NamedTuple):
    word: str
    together: int  # times that it is within the window
    uses: int  # in all the chosen text
    log_dice: float


class Rows(Generic[Row]):
    """Iterate over it or export it. Each reading searches the text afresh, and gives rows as soon as it finds them."""

    def __init__(
        self,
        row: type[Row],
        produce: Callable[[], Generator[list[Row], None, None]],
        protected: Callable[[], Iterable[StrPath]],
        notice: Callable[[str], None],
    ) -> None:
        self._row, self._protected, self._notice = row, protected, notice
        self._produce = produce
        self.total = 0  # the rows that `pages`, `render` or `export` last gave

    def __iter__(self) -> Iterator[Row]:
        with closing(self._produce()) as groups:
            yield from chain.from_iterable(groups)

    def pages(self) -> Generator[Page, None, None]:
        """The rows as dicts of numpy columns. A page may be empty."""
        types = {name: object if kind is str else kind for name, kind in self._row.__annotations__.items()}
        with closing(self._produce()) as groups:
            self.total = 0
            for rows in chain(groups, [[]]):
                self.total += len(rows)
                yield {name: np.array([row[at] for row in rows], types[name]) for at, name in enumerate(types)}

    def render(self, format: str = "tsv") -> Iterator[bytes]:
        """The rows as a table in this format."""
        with closing(self.pages()) as pages:
            yield from export.render(pages, _table_format(format), corpus=Corpus(0))

    def export(self, path: StrPath, format: str | None = None) -> int:
        """Replace the file in one step, and return the number of rows. With no `format`, its suffix chooses."""
        format = _table_format(format or format_for(path))
        with closing(self.pages()) as pages:
            protected = self._protected()
            return export.write_file(pages, format, path, corpus=Corpus(0), protected=protected, notice=self._notice)


def _table_format(format: str) -> str:
    check_choice("`format`", format, [name for name, its in FORMATS.items() if its.columns is None])
    return format


def _finder(glossary: "Glossary | None") -> Find:
    """With a glossary, it finds a string only where the glossary's segmenter cuts it as a word."""
    if glossary is None:
        return find_string
    from taoci.glossary.cuts import find_word

    return partial(find_word, segmenter=glossary.segmenter)


def concordance(
    snapshot: Snapshot,
    string: str,
    batches: Chosen,
    top: int | None,
    sort: str | None,
    as_word: "Glossary | None",
    new_work: Callable[[], Work],
) -> Callable[[], Generator[list[Occurrence], None, None]]:
    """Checks the arguments now. The result starts a search each time that it is called."""
    literal, top = query.one_line(string), whole_number("`top`", top)
    check_choice("`sort`", sort, ("left", "right"))

    def produce() -> Generator[list[Occurrence], None, None]:
        # The stored counts often say when the last occurrence has been found, so the rest need not be read.
        count, likely = query.known_count(snapshot, literal), query.likely_block(snapshot, literal)
        left = min(count, top if top and not sort else np.inf)
        with new_work() as work:
            for found in occurrences(snapshot, literal, batches, _finder(as_word), count, likely, work) if left else ():
                yield found[: int(min(left, len(found)))]
                if (left := left - len(found)) <= 0:
                    return

    def produce_sorted() -> Generator[list[Occurrence], None, None]:
        with closing(produce()) as groups:
            yield _sorted(chain.from_iterable(groups), sort == "left", top)

    return produce_sorted if sort else produce


def _sorted(found: Iterator[Occurrence], by_left: bool, top: int | None) -> list[Occurrence]:
    def key(occurrence: Occurrence) -> Any:
        return occurrence.before[::-1] if by_left else occurrence.after

    if top and top <= _MOST_SORTED:
        return heapq.nsmallest(top, found, key)
    held = list(islice(found, _MOST_SORTED + 1))
    if len(held) > _MOST_SORTED:
        raise UsageError(f"There are over {_MOST_SORTED:,} occurrences: too many to sort. Give `top` or `batch`.")
    return sorted(held, key=key)


def collocates(
    snapshot: Snapshot,
    string: str,
    batches: Chosen,
    top: int | None,
    window: int,
    word: bool,
    glossary: "Glossary",
    new_work: Callable[[], Work],
) -> Callable[[], Generator[list[Collocate], None, None]]:
    """As `concordance`, for the words that come near the string at least twice, by logDice."""
    literal, top = query.one_line(string), whole_number("`top`", top)
    if (whole_number("`window`", window) or 0) not in range(1, _WIDEST_WINDOW + 1):
        raise UsageError(f"`window` is from 1 to {_WIDEST_WINDOW} words, not {window!r}.")

    def produce() -> Generator[list[Collocate], None, None]:
        from taoci.glossary.cuts import words_near

        find, segmenter = _finder(glossary if word else None), glossary.segmenter

        def search(excerpt: Excerpt) -> tuple[int, Counter[str]]:
            starts, stops = find(excerpt, literal)
            return len(starts), words_near(excerpt, starts, stops, segmenter, window) if len(starts) else Counter()

        count, near = 0, Counter[str]()
        with new_work() as work:
            for _, _, (found, words) in search_in_order(snapshot, batches, search, work, "searching"):
                count += found
                near.update(words)
        others = sorted(other for other, together in near.items() if together > 1 and other != literal)
        uses = glossary.column("uses", np.array(others, np.str_)).tolist() if others else []
        rows = (
            Collocate(other, near[other], own, 14 + math.log2(2 * near[other] / (count + own)))
            for other, own in zip(others, uses, strict=True)
        )
        yield sorted(rows, key=lambda row: -row.log_dice)[:top]

    return produce
