"""Refuses a small workbook that would take gigabytes, before calamine loads it.

calamine holds a sheet as a full rectangle of 32-byte cells, and copies a shared string into each cell that uses it.
If that fails, it aborts the whole process.
"""

import re
from collections.abc import Iterator
from functools import partial, reduce
from zipfile import ZipFile, ZipInfo

from taoci.errors import InputError
from taoci.reading.chunks import CHUNK_BYTES
from taoci.reading.opened import OpenFile

MAX_SHEET_BYTES = 1 << 30  # unpacked, and with its shared strings written out
FREE_CELLS = 10_000_000  # from corner to corner, in any sheet
MAX_CELLS_PER_VALUE = 20  # in a larger one

_CELL_WITH_VALUE = re.compile(rb' r="([A-Z]{1,3})(\d+)"[^<>]*+(?<!/)>\s*+<[^/]')
_SHARED_STRING_USE = re.compile(rb' t="s"[^<>]*+>\s*+<[\w:]*v>(\d+)')
_SHARED_STRING = re.compile(rb"<(?:\w+:)?si[\s/>]")
_SHORT_STRING_BYTES = 200  # with its tags; a string that is shorter takes little more room than its cell's own tags
_ODS_ROW_OR_CELL = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^<>]*)?>")
_ODS_REPEATS = re.compile(rb'-repeated="(\d+)"')


def too_sparse(label: str) -> InputError:
    return InputError(
        f"{label} has a sheet that spans more than the limit of {FREE_CELLS:,} cells, nearly all empty. "
        "Delete any stray value far from the table (Ctrl+End goes to the last cell), or save the sheet as CSV."
    )


def check_size(book: ZipFile, file: OpenFile) -> None:
    parts = book.infolist()
    file.origin.check_expansion(sum(part.file_size for part in parts))
    _check_bytes(max((part.file_size for part in parts), default=0), file)
    shared = next((part for part in parts if part.filename.lower().endswith("sharedstrings.xml")), None)
    long_strings = _long_strings(book, shared) if shared else {}
    for part in parts:
        if "worksheets/" in part.filename and part.filename.endswith(".xml"):
            _check_xlsx_sheet(_pieces(book, part, b"row>"), long_strings, file)
        elif part.filename == "content.xml":
            _check_ods(_pieces(book, part, b"row>"), file)


def _check_bytes(size: int, file: OpenFile) -> None:
    if size > MAX_SHEET_BYTES:
        raise InputError(f"{file.label} has a sheet over the limit of 1 GB, unpacked. Save it as CSV.")
    file.origin.check_expansion(size)


def _check_cells(cells: int, values: int, file: OpenFile) -> None:
    if cells > max(FREE_CELLS, MAX_CELLS_PER_VALUE * values):
        raise too_sparse(file.label)


def _pieces(book: ZipFile, part: ZipInfo, end_tag: bytes) -> Iterator[bytes]:
    """The part in pieces that each end in this tag, where there is one."""
    rest = b""
    with book.open(part) as stored:
        for chunk in iter(partial(stored.read, CHUNK_BYTES), b""):
            whole, tag, rest = (rest + chunk).rpartition(end_tag)
            if not tag and len(rest) > 16 * CHUNK_BYTES:
                whole, rest = rest, b""
            yield whole + tag
    yield rest


def _long_strings(book: ZipFile, part: ZipInfo) -> dict[bytes, int]:
    """The size of each long shared string, by its number as a cell spells it."""
    pieces = (_SHARED_STRING.split(piece)[1:] for piece in _pieces(book, part, b"</si>"))
    sizes = enumerate(len(string) for strings in pieces for string in strings)
    return {b"%d" % number: size for number, size in sizes if size > _SHORT_STRING_BYTES}


def _check_xlsx_sheet(pieces: Iterator[bytes], long_strings: dict[bytes, int], file: OpenFile) -> None:
    columns: set[bytes] = set()
    rows: list[int] = []  # the first and the last of each piece
    values = size = 0
    for piece in pieces:
        if cells := _CELL_WITH_VALUE.findall(piece):
            columns.update(dict(cells))
            rows += (int(cells[0][1]), int(cells[-1][1]))
            values += len(cells)
        if long_strings:
            size += sum(filter(None, map(long_strings.get, _SHARED_STRING_USE.findall(piece))))
            _check_bytes(size, file)
    if values:
        numbers = [reduce(lambda number, letter: 26 * number + letter - 64, column, 0) for column in columns]
        _check_cells((max(rows) - min(rows) + 1) * (max(numbers) - min(numbers) + 1), values, file)


def _check_ods(pieces: Iterator[bytes], file: OpenFile) -> None:
    """OpenDocument gives no addresses, but says how many times a row or a cell is repeated."""
    row = column = width = values = 0
    for piece in pieces:
        for tag, attributes in _ODS_ROW_OR_CELL.findall(piece):
            times = int(repeats[1]) if (repeats := _ODS_REPEATS.search(attributes)) else 1
            if tag == b"table":
                row = width = values = 0
            elif tag == b"table-row":
                row, column = row + times, 0
            else:
                column += times
                if b"value-type" in attributes:
                    width, values = max(width, column), values + 1
                    _check_cells(row * width, values, file)
