"""Excel and OpenDocument spreadsheets: each visible sheet is read as the CSV file that it would save."""

import csv
import io
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any
from zipfile import ZipFile, is_zipfile

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

from taoci.errors import InputError
from taoci.reading.decoding import with_line_feeds
from taoci.reading.formats.csv import read_table
from taoci.reading.formats.excel_limits import check_size, too_sparse
from taoci.reading.opened import OFFICE_WRAPPER, OpenFile, library_errors
from taoci.reading.records import Records

_ROWS_AT_ONCE = 200  # enough for the first piece to show the header and the field
_KIND = "a spreadsheet"

Rows = Iterator[list[Any]]
Sheet = tuple[str, Rows | None]  # its name, and its rows unless it is hidden


def read(file: OpenFile) -> Iterator[Records]:
    for label, texts in sheets(file):
        yield from read_table(file, texts, label, ",")


def sheets(file: OpenFile) -> Iterator[tuple[str, Iterator[str]]]:
    """Each visible sheet: what a message calls it, and its rows as pieces of CSV, to be read before the next sheet."""
    with library_errors(file.label, _KIND), file.seekable() as stored:
        start = stored.read(1024)
        if file.suffix == "xls" and b"\0" not in start and not start.startswith(b"PK"):
            raise InputError(
                f"{file.label} is a web page or a text table, saved under a spreadsheet's name. "
                "Rename it to .html or .csv."
            )
        for name, rows in (_xls_sheets if start.startswith(OFFICE_WRAPPER) else _zipped_sheets)(file, stored):
            if rows is None:
                file.notices.append(f"{file.label}: the sheet {name} is hidden, and was not read.")
            else:
                yield f"{file.label} (sheet {name})", _as_csv(rows, file)


def _zipped_sheets(file: OpenFile, stored: IO[bytes]) -> Iterator[Sheet]:
    if is_zipfile(stored):
        check_size(ZipFile(stored), file)
    stored.seek(0)
    try:
        with CalamineWorkbook.from_filelike(stored) as book:
            for about in book.sheets_metadata:
                if about.visible != SheetVisibleEnum.Visible:
                    yield about.name, None
                elif (sheet := book.get_sheet_by_name(about.name, load_merged_cells=False)).height:
                    yield about.name, sheet.iter_rows()
    except PasswordError:
        raise file.encrypted() from None
    except CalamineError as error:
        raise too_sparse(file.label) if "limit" in str(error) else error from None


def _xls_sheets(file: OpenFile, stored: IO[bytes]) -> Iterator[Sheet]:
    """By xlrd, which unlike calamine accepts the slightly irregular files that Java and PHP libraries write."""
    import xlrd

    stored.seek(0)
    try:
        book = xlrd.open_workbook(
            file_contents=stored.read(),
            logfile=io.StringIO(),
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
        )
    except Exception as error:
        # An encrypted .xlsx has the same wrapper as an .xls, but no workbook in it.
        raise file.encrypted() if file.suffix != "xls" or "encrypted" in str(error) else error from None

    def value(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < 2_900_000:  # a later day would be after 9999
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        return "" if cell.ctype == xlrd.XL_CELL_ERROR else cell.value

    def rows(sheet: Any) -> Rows:
        # Many cells can share one long string.
        file.origin.count_unpacked(sum(len(str(cell)) for row in range(sheet.nrows) for cell in sheet.row_values(row)))
        for row in filter(None, sheet.get_rows()):
            yield [*map(value, row), *[""] * (sheet.ncols - len(row))]

    for number in range(book.nsheets):
        sheet = book.sheet_by_index(number)
        yield sheet.name, None if sheet.visibility else rows(sheet)
        book.unload_sheet(number)


def _as_csv(rows: Rows, file: OpenFile) -> Iterator[str]:
    with library_errors(file.label, _KIND):
        while some := list(islice(rows, _ROWS_AT_ONCE)):
            text = io.StringIO()
            # With the default line ending, CR LF, every version of Python quotes a cell that holds either character.
            csv.writer(text).writerows(
                [int(cell) if type(cell) is float and cell.is_integer() else cell for cell in row] for row in some
            )
            yield with_line_feeds(text.getvalue())
