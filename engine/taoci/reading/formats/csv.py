"""The records of a CSV or TSV file."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain

from taoci.reading.decoding import with_line_feeds
from taoci.reading.formats.csv_layout import Layout, Row, column_names, find_layout, is_later_header
from taoci.reading.guesses import Guess
from taoci.reading.opened import OpenFile
from taoci.reading.records import MAX_RECORD_CHARACTERS, Records, Soundness, too_long, whole_lines

_MAX_CUT_LINES = 50  # with more after it, an unclosed quote is a slip, not a file that was cut short
_BARE_CR = re.compile(r"\r(?!\r?\n|\ufffd*\Z)")  # A file may be cut short inside a line end.
_BREAK_IN_CELL = "\udc0d"  # It hides a bare CR from the csv module. No decoded text holds a lone surrogate.


def read(file: OpenFile) -> Iterator[Records]:
    return read_table(file, _texts(file), file.label, "\t,;|" if file.suffix == "tsv" else ",\t;|")


def _texts(file: OpenFile) -> Iterator[str]:
    """The first row shows how rows end. If that is with a line feed, a bare CR is a line break inside a cell."""
    first = next(pieces := file.texts_as_saved(), "")
    unquoted = "".join(first.split('"', 200)[::2])
    rows_end_in_cr = _BARE_CR.search(unquoted, 0, unquoted.find("\n") + 1 or len(unquoted))
    for piece in chain([first], pieces):
        yield with_line_feeds(piece if rows_end_in_cr else _BARE_CR.sub(_BREAK_IN_CELL, piece))


def read_table(file: OpenFile, pieces: Iterator[str], label: str, separators: str) -> Iterator[Records]:
    notices, fields = file.notices, file.options.fields
    # The csv module has one limit for the whole process, so it is only ever raised. Ours is checked below.
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_RECORD_CHARACTERS))
    texts = (text.replace("\ufeff", "") for text in whole_lines(pieces, label))  # joined files keep BOMs
    head = next(texts, "")
    layout = find_layout(head, separators, fields)
    if not layout.header and not fields and head.strip():
        notices.append(Guess(f"{label} seems to have no header, so its first row counts, and columns go by number."))
    if layout.body_line > 1 and head.split("\n", 1)[0].strip(f' "{layout.separator}'):
        notices.append(Guess(f"{label}: the header is at line {layout.body_line}, and what is above it is left out."))
    parser = _Parser(layout, Soundness(label, "TSV" if layout.separator == "\t" else "CSV"))
    for text in chain((head.split("\n", layout.body_line)[-1],), texts):
        yield parser.feed(text)
    yield parser.feed("", final=True)
    parser.soundness.close(notices)


class _Parser:
    """Feeds lines to the csv module. After a malformed record, it starts again at the next line."""

    def __init__(self, layout: Layout, soundness: Soundness) -> None:
        self.soundness = soundness
        self._separator = layout.separator
        self._header = layout.header  # Joined files change it, and the names.
        self._names = [name.replace(_BREAK_IN_CELL, "\n") for name in layout.names]
        self._rows: list[dict[str, str]] = []
        self._open_lines: list[str] = []  # of a record whose closing quote is yet to come
        self._awaited = 0  # characters
        self._first_line = layout.body_line + 1

    def feed(self, text: str, *, final: bool = False) -> Records:
        if _BREAK_IN_CELL in text:  # In a file that was joined on, rows may end in a bare CR after all.
            split = (line.split(_BREAK_IN_CELL) for line in text.split("\n"))
            text = "\n".join(("\n" if self._are_records(parts) else _BREAK_IN_CELL).join(parts) for parts in split)
        lines = self._open_lines
        lines += io.StringIO(text).readlines()
        self._awaited -= len(text)
        if self._awaited > 0 and not final:
            return Records([], self.soundness.label)
        done = 0
        while done < len(lines):
            done, ran_out = self._parse(lines, done)
            if done == len(lines):
                break
            if ran_out and not final and sum(map(len, lines[done:])) <= MAX_RECORD_CHARACTERS:
                break
            line = self._first_line + done
            if ran_out and not self._are_records(lines[done + 1 :]):
                if not final:
                    raise too_long(self.soundness.label, line)
                if len(lines) - done <= _MAX_CUT_LINES:
                    self.soundness.skip(line, "the file ends inside quotes")
                    break
            if self._separator == "\t":  # many programs write TSV with no quoting: the quote is text
                self._add_irregular(lines[done][:-1].split("\t"), line)
            else:
                self.soundness.skip(line, "a stray quote")
            done += 1
        self._open_lines = lines[done:]
        # A long record is parsed again only once it has doubled or passed the limit, or that would be quadratic.
        size = sum(map(len, self._open_lines))
        self._awaited = min(size, MAX_RECORD_CHARACTERS - size)
        self._first_line += done
        rows, self._rows = self._rows, []
        if _BREAK_IN_CELL in "".join(lines[:done]):
            rows = [{name: cell.replace(_BREAK_IN_CELL, "\n") for name, cell in row.items()} for row in rows]
        self.soundness.sound += len(rows)
        return Records(rows, self.soundness.label)

    def _parse(self, lines: list[str], start: int) -> tuple[int, bool]:
        """Add rows until one fails. Returns where that starts, and whether it failed for want of lines."""
        source = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(source, delimiter=self._separator, skipinitialspace=True, strict=True)
        is_plain = frozenset(filter(None, self._header)).isdisjoint
        done = 0
        try:
            for row in reader:
                if not is_plain(row) and is_later_header(row, self._header):
                    self._header, self._names = row, column_names(row)
                    is_plain = frozenset(filter(None, row)).isdisjoint
                elif len(row) == len(self._names):
                    self._rows.append(dict(zip(self._names, row, strict=False)))
                else:
                    self._add_irregular(row, self._first_line + start + done)
                done = reader.line_num
        except csv.Error as error:
            return start + done, "end of data" in str(error)
        return len(lines), False

    def _add_irregular(self, row: Row, line: int) -> None:
        width = len(self._names)
        if not "".join(row).strip("\x1a \t"):
            return
        if width == 1:  # one column needs no separator, so these are punctuation
            self._rows.append({self._names[0]: self._separator.join(row)})
        elif "".join(row[width:]).strip():
            self.soundness.skip(line, f"{len(row)} cells under {width} columns")
        else:  # spreadsheets leave out empty cells at the end
            self._rows.append(dict(zip(self._names, row + [""] * width, strict=False)))

    def _are_records(self, lines: list[str]) -> bool:
        """Whether these lines, such as those after an unclosed quote, are records in their own right."""
        separators = [line.count(self._separator) for line in lines[:5] if line.strip()]
        return 0 < len(self._names) - 1 <= min(separators, default=0)
