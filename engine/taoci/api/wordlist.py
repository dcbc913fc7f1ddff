"""The rows of a word list, and two lists of them: `WordList` streams from an index, and `Words` is in memory."""

import html
import operator
from abc import ABC, abstractmethod
from collections import namedtuple
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import cache
from itertools import islice, starmap
from typing import Any, Generic, NamedTuple, SupportsIndex, TypeVar, overload

import numpy as np

from taoci import export
from taoci.curation.decisions import Decisions
from taoci.export.corpus import Corpus, sample_of
from taoci.export.formats import Format, format_for, format_named
from taoci.listing.account import Account
from taoci.listing.columns import Page
from taoci.listing.filters import StrPath
from taoci.runtime.arrays import Bools, Strings
from taoci.store.published import Published


class Word(NamedTuple):
    """A row of a list. `pmi` and `score` are None only for an accepted word that has none."""

    word: str
    count: int  # type: ignore[assignment]
    pmi: float | None
    left_entropy: float
    right_entropy: float
    score: float | None
    kind: str = "noun"


class TrendingWord(NamedTuple):
    """A word's figures in the batch, its count in the other text, and how far it stands out."""

    word: str
    count: int  # type: ignore[assignment]
    pmi: float | None
    left_entropy: float
    right_entropy: float
    score: float | None
    rest_count: int
    trend: float
    kind: str = "noun"


Row = TypeVar("Row", bound=Word | TrendingWord)

_ROWS_SHOWN = 20
_BYTES_HELD = 128 << 20
_TYPES: dict[str, Any] = {"word": np.str_, "kind": np.str_, "batch": object, "first": object, "example": object}
_TYPES |= dict.fromkeys(["count", "rest_count", "uses", "documents"], np.int64)  # Any other column holds floats.


@cache
def _row_type(columns: tuple[str, ...]) -> Any:
    """The named tuple with these fields. One that is made here cannot be imported, so it pickles by its fields."""
    if known := [row for row in (Word, TrendingWord) if row._fields == columns]:
        return known[0]
    row = namedtuple("Word", columns)  # type: ignore[misc]
    return type("Word", (row,), {"__slots__": (), "__reduce__": lambda self: (_unpickled, (columns, tuple(self)))})


def _unpickled(columns: tuple[str, ...], values: tuple[object, ...]) -> Any:
    return _row_type(columns)(*values)


class _Origin(NamedTuple):
    """What a list must know of its index, to be exported."""

    corpus: Corpus
    protected: Callable[[], Iterable[StrPath]] = tuple
    notice: Callable[[str], None] | None = None


class _Exportable(ABC, Generic[Row]):
    _columns: tuple[str, ...]
    _origin: _Origin

    @abstractmethod
    def pages(self, *, figures: bool = True) -> Generator[Page, None, None]: ...

    def _pages_for(self, format: Format) -> Generator[Page, None, None]:
        return self.pages(figures=format.figures)

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def __iter__(self) -> Iterator[Row]: ...

    def __contains__(self, item: object) -> bool:
        """`item` may be a row, or just a word."""
        return any(item in (row, row.word) for row in self)

    def render(self, format: str = "tsv", *, name: str = "words", to_file: bool = False) -> Iterator[bytes]:
        """The list in one of `FORMATS`. `name` is a Rime dictionary's; `to_file` gives the bytes of `export`."""
        corpus, _, notice = self._origin
        with closing(self._pages_for(format_named(format))) as pages:
            yield from export.render(pages, format, corpus=corpus, name=name, to_file=to_file, notice=notice)

    def export(self, path: StrPath, format: str | None = None) -> int:
        """Replace the file in one step, and return the number of words written.

        With no `format`, .csv, .xlsx, .json, .jsonl, .scel and .yaml (Rime) files get theirs, and any other gets tsv.
        A file that taoci did not write, or that has changed since, is kept as `path`.bak.
        """
        format = format or format_for(path)
        corpus, protected, notice = self._origin
        with closing(self._pages_for(format_named(format))) as pages:
            return export.write_file(pages, format, path, corpus=corpus, protected=protected(), notice=notice)

    def _repr_html_(self) -> str:
        """The first rows as a table, for a notebook."""
        total, rows = len(self), list(islice(self, _ROWS_SHOWN))
        names = self._columns

        def cell(value: object) -> str:
            value = "; ".join(value) if isinstance(value, tuple) else value
            return html.escape("" if value is None else f"{value:z.4f}" if isinstance(value, float) else str(value))

        head = "".join(f"<th>{name}</th>" for name in names)
        body = "".join(f"<tr>{''.join(f'<td>{cell(getattr(row, name))}</td>' for name in names)}</tr>" for row in rows)
        count = f"{f'The first {len(rows)} of ' * (total > len(rows))}{total:,} word{'s' * (total != 1)}"
        # Those classes stop Jupyter from taking $ in a word for the start of a formula.
        table = '<table class="tex2jax_ignore mathjax_ignore">'
        return f"{table}<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table><p>{count}</p>"


class Words(list[Row], _Exportable[Row]):
    """An ordinary list of words that can also be exported, as can a slice of it. It needs no open index."""

    def __init__(self, rows: Iterable[Row], columns: tuple[str, ...], origin: _Origin) -> None:
        super().__init__(rows)
        self._columns, self._origin = columns, origin

    __contains__ = _Exportable.__contains__

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the words, and none of the text."""
        return Words, (list(self), self._columns, _Origin(Corpus(self._origin.corpus.characters)))

    @overload
    def __getitem__(self, key: SupportsIndex) -> Row: ...
    @overload
    def __getitem__(self, key: slice) -> "Words[Row]": ...
    def __getitem__(self, key: SupportsIndex | slice) -> "Row | Words[Row]":
        if isinstance(key, slice):
            return Words(super().__getitem__(key), self._columns, self._origin)
        return super().__getitem__(key)

    def pages(self, *, figures: bool = True) -> Generator[Page, None, None]:
        """The list as a dict of numpy columns. A missing figure is NaN."""
        cells = {name: list(map(operator.attrgetter(name), self)) for name in self._columns}
        yield {
            name: np.fromiter(column, object) if name == "forms" else np.array(column, _TYPES.get(name, np.float64))
            for name, column in cells.items()
        }


class WordList(_Exportable[Row]):
    """Iterate over it, slice it or export it, while its index is open. Each reading works the list out afresh."""

    def __init__(
        self,
        columns: tuple[str, ...],
        produce: Callable[[Account], Generator[Page, None, None]],
        *,
        characters: int,
        hides: Callable[[Strings], Bools],
        protected: Callable[[], Iterable[StrPath]],
        notice: Callable[[str], None],
        index: Published,
    ) -> None:
        self._columns = columns
        self._produce = produce
        self._index = index
        self._account = Account()
        decisions = Decisions(index.path)
        corpus = Corpus(characters, lambda: index.read(sample_of), decisions.accepted, hides, decisions.kinds)
        self._origin = _Origin(corpus, protected, notice)
        # `list(words)` asks for the length first. Its pages are kept for the next reading, unless the index changes.
        self._held: tuple[object, list[Page]] | None = None

    def __iter__(self) -> Iterator[Row]:
        for page in self.pages():
            columns = (page[name] for name in self._columns)
            cells = (np.where(np.isnan(c), np.array(None), c) if c.dtype.kind == "f" else c for c in columns)
            yield from starmap(_row_type(self._columns), zip(*(column.tolist() for column in cells), strict=True))

    def __len__(self) -> int:
        """The number of words, after `top`. The whole list is worked out to find it."""
        held, rows, size = [], 0, 0
        for page in self.pages():
            rows += len(page["word"])
            size += sum(column.nbytes for column in page.values())
            if size <= _BYTES_HELD:
                held.append(page)
        self._held = (self._index.snapshot().manifest, held) if size <= _BYTES_HELD else None
        return rows

    @overload
    def __getitem__(self, key: SupportsIndex) -> Row: ...
    @overload
    def __getitem__(self, key: slice) -> Words[Row]: ...
    def __getitem__(self, key: SupportsIndex | slice) -> Row | Words[Row]:
        if not isinstance(key, slice):
            place = operator.index(key)
            return self[place : place + 1 or None][0]
        backwards = key.step is not None and key.step < 0
        if backwards or any(end is not None and end < 0 for end in (key.start, key.stop)):
            places = range(len(self))[key][:: -1 if backwards else 1]
            key = slice(places.start, places.stop, places.step) if places else slice(0)
        rows = list(islice(self, key.start, key.stop, key.step))
        corpus, protected, notice = self._origin
        sample, accepted, paths = corpus.sample(), corpus.accepted(), list(protected())
        corrected = corpus.corrected_kinds()
        corpus = corpus._replace(sample=lambda: sample, accepted=lambda: accepted, corrected_kinds=lambda: corrected)
        origin = _Origin(corpus, lambda: paths, notice)
        return Words(reversed(rows) if backwards else rows, self._columns, origin)

    def pages(self, *, figures: bool = True) -> Generator[Page, None, None]:
        """The list as dicts of numpy columns, some thousands of rows at a time. A missing figure is NaN.

        Without `figures`, a large index that has changed is not walked: counts are estimates, and PMI is left out.
        """
        held, self._held = self._held, None
        if held and held[0] == self._index.snapshot().manifest:
            return (page for page in held[1])
        self._account = Account(self._columns, figures)
        return self._produce(self._account)

    def _pages_for(self, format: Format) -> Generator[Page, None, None]:
        if format.columns is None:
            return self.pages()
        self._account = Account(format.columns, format.figures)
        return self._produce(self._account)

    @property
    def total(self) -> int | None:
        """How many words passed the filters, before `top`. None until the list has been read."""
        return self._account.listed if self._account.complete else None

    @property
    def hidden(self) -> int | None:
        """How many words `known` and `known_words` kept out of the list. None until it has been read."""
        return self._account.removed["known"] if self._account.complete else None

    def why_empty(self) -> str:
        """How many candidates each filter removed, and the option to lower. Empty if there are words."""
        if self.total is None:
            with closing(self.pages()) as pages:
                next(pages, None)
        return "" if self.total else self._account.why_empty()
