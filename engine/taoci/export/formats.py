"""The table of formats, and a word list as the bytes of one of them."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

from taoci.errors import UsageError
from taoci.export import input_methods, segmenters
from taoci.export.corpus import Corpus
from taoci.export.job import Job
from taoci.export.matching import Alphabet, matchable
from taoci.export.tables import COLUMNS, Page, delimited_header, delimited_rows, joined, json_rows, rows_of

_ROWS_AT_ONCE = 32_768
_ENTRIES_AT_ONCE = 262_144  # more, since each page of a dictionary costs a pass over the sample


class Format(NamedTuple):
    suffix: str  # of a file in this format
    lines: Callable[[Page], bytes]
    figures: bool = False  # whether it shows a count or another figure. If not, a count only sets a weight.
    separator: str | None = None  # of the header row, where there is one
    alphabet: Alphabet | None = None  # all that the target can match, where that is limited
    entries: Callable[[Iterable[Page], Job], Iterator[Page]] | None = None  # chooses them, where not all words suit


FORMATS = {
    "tsv": Format(".tsv", partial(delimited_rows, separator="\t"), figures=True, separator="\t"),
    "csv": Format(".csv", partial(delimited_rows, separator=","), figures=True, separator=","),
    "jsonl": Format(".jsonl", json_rows, figures=True),
    "plain": Format(".txt", segmenters.plain_lines),
    "jieba": Format(".txt", segmenters.all_columns, alphabet=segmenters.JIEBA, entries=segmenters.jieba_entries),
    "ik": Format(".dic", segmenters.plain_lines, alphabet=segmenters.IK, entries=segmenters.ik_entries),
    "hanlp": Format(
        ".txt", segmenters.all_columns, figures=True, alphabet=segmenters.NO_SPACES, entries=segmenters.hanlp_entries
    ),
    "pkuseg": Format(".txt", segmenters.plain_lines, alphabet=segmenters.NO_SPACES, entries=segmenters.pkuseg_entries),
    "rime": Format(
        ".dict.yaml", input_methods.rime_lines, alphabet=input_methods.RIME, entries=input_methods.rime_entries
    ),
    "sogou": Format(".txt", input_methods.sogou_lines, alphabet=input_methods.SOGOU),
}


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise UsageError(f"There is no `format` {name!r}. Choose from {', '.join(FORMATS)}.")
    return FORMATS[name]


class Rendering:
    """A word list in a format. Iterate once for its bytes; `words` then says how many words they hold."""

    def __init__(
        self,
        pages: Iterable[Page],
        format: str,
        corpus: Corpus,
        name: str,
        to_file: bool,
        notice: Callable[[str], object] | None,
    ) -> None:
        self.words = 0
        self._target = format_named(format)
        self._job = Job(format, corpus)
        self._notice = notice
        self._chunks = self._render(iter(pages), name, to_file)

    def __iter__(self) -> Iterator[bytes]:
        return filter(None, self._chunks)

    def _render(self, pages: Iterator[Page], name: str, to_file: bool) -> Iterator[bytes]:
        format = self._job.format
        first = next(pages, None)  # before any header, so that a failure to list writes nothing
        if format == "csv" and to_file:
            yield codecs.BOM_UTF8  # without it, Excel reads the system's code page
        if format == "rime":
            yield input_methods.rime_header(name)
        if self._target.separator:
            yield delimited_header(list(first or COLUMNS), self._target.separator)
        for page in self._entries(chain([first] if first else [], pages)):
            self.words += len(page["word"])
            lines = self._target.lines(page)
            yield input_methods.as_sogou_imports(lines) if format == "sogou" and to_file else lines
        for message in self._job.notices():
            if self._notice:
                self._notice(message)

    def _entries(self, pages: Iterable[Page]) -> Iterator[Page]:
        """Pages of a bounded size, none empty."""
        target = self._target
        if target.alphabet:
            pages = _filled(
                matchable(_regrouped(map(_for_dictionary, pages), _ENTRIES_AT_ONCE), target.alphabet, self._job)
            )
        if target.entries:
            pages = target.entries(pages, self._job)
        for page in pages:
            for start in range(0, len(page["word"]), _ROWS_AT_ONCE):
                yield rows_of(page, slice(start, start + _ROWS_AT_ONCE))


def _for_dictionary(page: Page) -> Page:
    return {name: page[name] for name in ("word", "count", "kind")}


def _filled(pages: Iterable[Page]) -> Iterator[Page]:
    return (page for page in pages if len(page["word"]))


def _regrouped(pages: Iterable[Page], rows: int) -> Iterator[Page]:
    """The same rows, in pages of about this many."""
    waiting: list[Page] = []
    size = 0
    for page in pages:
        for start in range(0, len(page["word"]), rows // 4):
            waiting.append(rows_of(page, slice(start, start + rows // 4)))
            size += len(waiting[-1]["word"])
            if size >= rows:
                yield joined(waiting)
                waiting, size = [], 0
    if waiting:
        yield joined(waiting)


def render(
    pages: Iterable[Page],
    format: str,
    *,
    corpus: Corpus,
    name: str = "words",
    to_file: bool = False,
    notice: Callable[[str], object] | None = None,
) -> Iterator[bytes]:
    """Stream a word list as UTF-8.

    `name` is a Rime dictionary's. `to_file` gives CSV its BOM, and Sogou its GBK. `notice` is told of words that
    were left out or changed.
    """
    return iter(Rendering(pages, format, corpus, name, to_file, notice))
