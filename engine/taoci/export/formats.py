"""The table of output formats, and the steps from a word list to the bytes of one of them."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, tee
from pathlib import Path
from typing import NamedTuple

from taoci.errors import UsageError
from taoci.export import input_methods, segmenters, tables, workbook
from taoci.export.context import ExportContext
from taoci.export.corpus import Corpus
from taoci.export.matching import Alphabet, matchable
from taoci.export.tables import COLUMNS, Page, joined, rows_of, size_of
from taoci.runtime.groups import in_groups

_ROWS_AT_ONCE = 32_768
_ENTRIES_AT_ONCE = 262_144  # more, since each page of a dictionary costs a pass over the sample


class Format(NamedTuple):
    suffix: str  # of a file in this format
    write: Callable[[Iterable[Page], ExportContext], Iterator[bytes]]
    alphabet: Alphabet | None = None  # the characters that the target program can match, where that is limited
    entries: Callable[[Iterable[Page], ExportContext], Iterator[Page]] | None = None  # turns words into its entries
    columns: tuple[str, ...] | None = ("word", "count", "kind")  # those that it needs; None for a table of any
    figures: bool = False  # whether it shows a count or another figure. If not, a count only sets a weight.
    binary: bool = False  # whether it is no text, and so unfit for a terminal


_table = partial(Format, columns=None, figures=True)

FORMATS = {
    "tsv": _table(".tsv", tables.write_tsv),
    "csv": _table(".csv", tables.write_csv),
    "jsonl": _table(".jsonl", tables.write_jsonl),
    "json": _table(".json", tables.write_json),
    "xlsx": _table(".xlsx", workbook.write_xlsx, binary=True),
    "plain": Format(".txt", segmenters.write_lines, columns=("word",)),
    "jieba": Format(".txt", segmenters.write_lines, segmenters.JIEBA, segmenters.jieba_entries),
    "ik": Format(".dic", segmenters.write_lines, segmenters.IK, segmenters.ik_entries),
    "synonyms": Format(".txt", segmenters.write_lines, None, segmenters.synonym_entries, ("word", "forms")),
    "hanlp": Format(".txt", segmenters.write_lines, segmenters.NO_SPACES, segmenters.hanlp_entries, figures=True),
    "pkuseg": Format(".txt", segmenters.write_lines, segmenters.NO_SPACES, segmenters.pkuseg_entries),
    "rime": Format(".dict.yaml", input_methods.write_rime, input_methods.RIME, input_methods.rime_entries),
    "sogou": Format(".txt", input_methods.write_sogou, input_methods.SOGOU),
    "scel": Format(".scel", input_methods.write_scel, input_methods.SOGOU, binary=True),
}


def format_for(path: str | os.PathLike[str]) -> str:
    """The format that a file's name asks for. Many formats share .txt, so like any other name it gets tsv."""
    suffix = Path(path).suffix.lower()[1:]
    return "rime" if suffix == "yaml" else suffix if suffix in ("csv", "jsonl", "json", "xlsx", "scel") else "tsv"


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise UsageError(f"There is no `format` {name!r}. Choose from {', '.join(FORMATS)}.")
    return FORMATS[name]


def render(
    pages: Iterable[Page],
    format: str,
    *,
    corpus: Corpus,
    name: str = "words",
    to_file: bool = False,
    notice: Callable[[str], object] | None = None,
) -> Iterator[bytes]:
    """Stream a word list in a format. `notice` is told of words that were left out or changed."""
    return chunks_of(iter(pages), format_named(format), ExportContext(format, corpus, name, to_file, notice))


def chunks_of(pages: Iterator[Page], target: Format, context: ExportContext) -> Iterator[bytes]:
    first = next(pages, None)  # before any header, so that a failure to list writes nothing
    context.columns = list(first or COLUMNS)
    if first and (missing := set(target.columns or ()) - set(first)):
        raise UsageError(f"The format {context.format} needs the column {min(missing)}, which this list does not have.")
    yield from filter(None, target.write(_entries(chain([first] if first else [], pages), target, context), context))
    context.send_notices()


def _entries(pages: Iterable[Page], target: Format, context: ExportContext) -> Iterator[Page]:
    """The rows to write, in pages of a bounded size, none empty."""
    if columns := target.columns:
        pages = ({name: page[name] for name in columns} for page in pages)
    if target.alphabet:
        pages = matchable(_regrouped(pages, _ENTRIES_AT_ONCE), target.alphabet, context)
    if target.entries:
        pages = target.entries((page for page in pages if size_of(page)), context)
    for page in _split(pages, _ROWS_AT_ONCE):
        context.words_written += size_of(page)
        yield page


def _split(pages: Iterable[Page], rows: int) -> Iterator[Page]:
    return (rows_of(page, slice(at, at + rows)) for page in pages for at in range(0, size_of(page), rows))


def _regrouped(pages: Iterable[Page], rows: int) -> Iterator[Page]:
    """The same rows, in pages of about this many."""
    pieces, sized = tee(_split(pages, rows // 4))
    return map(joined, in_groups(pieces, map(size_of, sized), rows))
