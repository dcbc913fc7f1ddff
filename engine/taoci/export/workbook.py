"""A word list as an Excel workbook (.xlsx)."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import partial
from typing import Any

from taoci.export.context import ExportContext
from taoci.export.tables import Page, as_text
from taoci.runtime.scratch import scratch_folder

ROWS_A_SHEET = (1 << 20) - 1  # Excel's limit, less the header. A longer list goes on in another sheet.
_WIDTHS = {"word": 20, "first": 30, "forms": 30, "example": 70}


def write_xlsx(pages: Iterable[Page], context: ExportContext) -> Iterator[bytes]:
    from xlsxwriter import Workbook

    with scratch_folder() as folder:
        # Rows go to scratch files as they come. Closing those, even after a failure, lets the folder be deleted.
        with Workbook(folder / "list.xlsx", {"constant_memory": True, "tmpdir": folder, "use_zip64": True}) as book:
            book.set_properties({"created": datetime(2000, 1, 1)})  # so that the same list is the same file
            decimals = book.add_format({"num_format": "0.0000"})
            sheet, row = _new_sheet(book, context.columns), 0
            for page in pages:
                for values in zip(*(column.tolist() for column in page.values()), strict=True):
                    if (row := row + 1) > ROWS_A_SHEET:
                        sheet, row = _new_sheet(book, context.columns), 1
                    for column, value in enumerate(values):
                        if not isinstance(value, int | float):
                            if text := as_text(value):
                                sheet.write_string(row, column, text)  # never a formula, a number or a link
                        elif value == value:  # NaN stays an empty cell
                            sheet.write_number(row, column, value, decimals if isinstance(value, float) else None)
        with (folder / "list.xlsx").open("rb") as file:
            yield from iter(partial(file.read, 1 << 20), b"")


def _new_sheet(book: Any, names: list[str]) -> Any:
    sheet = book.add_worksheet()
    sheet.write_row(0, 0, names, book.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    for column, name in enumerate(names):
        sheet.set_column(column, column, _WIDTHS.get(name, 13))
    return sheet
