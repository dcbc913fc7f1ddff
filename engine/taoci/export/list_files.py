"""Opening a file that holds a word list or review decisions. `reading` decodes it, and finds any table's header."""

import codecs
import csv
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain

from taoci.errors import InputError
from taoci.export import scel
from taoci.reading.formats.csv_layout import Layout, find_layout
from taoci.reading.guesses import Guess
from taoci.reading.inputs import Input
from taoci.reading.kinds import format_of, has_binary_suffix, has_text_suffix, not_text
from taoci.reading.opened import OpenFile, Origin, open_input
from taoci.reading.options import ReadOptions
from taoci.reading.records import whole_lines
from taoci.reading.short_text import Counts, likeliest_encoding

HEAD_LINES = 200  # from which a layout is told
_SHORT_BYTES = 4096


def sheets_in(
    path: str | os.PathLike[str], notices: list[str], counts: Counts | None = None
) -> Iterator[Iterator[str]]:
    """The lines of a file, or of each sheet of a workbook as CSV. `counts` counts strings in the user's own text."""
    source = Input(os.fspath(path), "", 0, ())
    format = format_of(source.name)
    if has_binary_suffix(source.name):
        raise not_text(source.name)
    if format not in ("text", "excel") and not has_text_suffix(source.name):
        raise InputError(f"{source.name} is not a word list. Save it as plain text, CSV or .xlsx first.")
    with closing(open_input(Origin(source, ReadOptions()))) as stored:
        start = next(stored.chunks, b"")
        if start.startswith(scel.SIGNATURE):
            yield chain(["word"], scel.scel_words(start + b"".join(stored.chunks), source.name))
            return
        is_workbook = format == "excel" or start.startswith(b"PK\3\4")
        if len(start) < _SHORT_BYTES and not is_workbook:
            start = _as_utf8(start, source.name, notices, counts)
        file = OpenFile(stored.origin, source, chain([start], stored.chunks))
        if is_workbook:
            from taoci.reading.formats.excel import sheets
        for label, pieces in sheets(file) if is_workbook else [(source.name, file.texts())]:
            yield (line for text in whole_lines(pieces, label) for line in text[:-1].split("\n"))
    notices += file.notices


def _as_utf8(data: bytes, label: str, notices: list[str], counts: Counts | None) -> bytes:
    """A short file with a BOM, which settles its encoding, if known words show what that is."""
    if data.isascii() or b"\0" in data or data.startswith((codecs.BOM_UTF8, codecs.BOM_LE, codecs.BOM_BE)):
        return data
    encoding, is_sure = likeliest_encoding(data, counts)
    if is_sure:
        with suppress(UnicodeError):
            return data.decode(encoding).encode("utf-8-sig")
    notices.append(Guess(f"{label} is too short to show its encoding. If its words look wrong, save it as UTF-8."))
    return data


def layout_of(head: Iterable[str], separators: str, names: Sequence[str] = ()) -> Layout:
    """A table's separator and header, in lower case, by its first lines. A line with one of `names` is the header."""
    return find_layout("\n".join(line[:512] for line in head).lower(), separators, names)


def rows_in(lines: Iterable[str], separator: str, path: object) -> Iterator[tuple[int, list[str]]]:
    """Each row's cells, with the number of the line on which it ends."""
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        yield from ((reader.line_num, row) for row in reader)
    except csv.Error as error:
        raise InputError(f"{path} is not a sound table: {error}. Look for a stray quote.") from None
