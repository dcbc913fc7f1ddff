"""Columns that line up on a terminal, where a Han character is two cells wide."""

import math
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from rich.cells import cell_len

from taoci_cli.terminal import highlighted, plain, styled

_HEADINGS = {"left_entropy": "left ent.", "right_entropy": "right ent.", "rest_count": "elsewhere"}
_DECIMALS = {"score": 3, "likeness": 3}
_TEXT_COLUMNS = ("word", "kind", "batch", "first", "example", "forms")


def pad(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))


def end_of(text: str, cells: int) -> str:
    """As much of the end of `text` as fits."""
    if cell_len(text) <= cells:
        return text
    text = text[-max(cells, 1) :]
    while text and cell_len(text) >= cells:
        text = text[1:]
    return f"…{text}"


def start_of(text: str, cells: int) -> str:
    return end_of(text[::-1], cells)[::-1]


def figure(value: float | None, decimals: int = 2) -> str:
    if value is None or math.isnan(value):
        return "-"
    return f"{value:,}" if isinstance(value, int) else f"{value:z.{decimals}f}"


def bar(cells: float) -> str:
    """A bar of this length, rounded up to an eighth of a cell."""
    whole, part = divmod(math.ceil(8 * cells), 8)
    return ("█" * whole + " ▏▎▍▌▋▊▉"[part]).rstrip()


def facts(rows: Iterable[tuple[str, str]], indent: str = "") -> list[str]:
    """Labels, and their values in a column beside them."""
    rows = list(rows)
    width = max(cell_len(label) for label, _ in rows)
    return [f"{indent}{styled(pad(label, width), dim=True)}  {value}" for label, value in rows]


def table(pages: Iterable[Mapping[str, Any]]) -> Iterator[list[str]]:
    """The lines of each page. Words are numbered, under a heading, in columns that only ever widen."""
    widths: dict[str, int] = {}
    rank = 0
    for page in pages:
        if not (size := len(page["word"])):
            continue
        if "before" in page:
            yield list(_concordance_lines(page))
            continue
        cells = {"#": [str(rank + row + 1) for row in range(size)]}
        cells |= {_HEADINGS.get(name, name): _cells(name, column.tolist()) for name, column in page.items()}
        widths = {name: max(widths.get(name, len(name)), *map(cell_len, column)) for name, column in cells.items()}
        lines = [] if rank else [styled(_line(widths, widths), bold=True)]
        yield lines + [_line(row, widths, dim_rank=True) for row in zip(*cells.values(), strict=True)]
        rank += size


def _cells(name: str, values: list[Any]) -> list[str]:
    if name not in _TEXT_COLUMNS:
        return [figure(value, _DECIMALS.get(name, 2)) for value in values]
    return [plain("; ".join(value) if name == "forms" else value) for value in values]


def _line(cells: Iterable[str], widths: dict[str, int], dim_rank: bool = False) -> str:
    rank, *rest = (
        pad(cell, width) if name in _TEXT_COLUMNS else cell.rjust(width)
        for cell, (name, width) in zip(cells, widths.items(), strict=True)
    )
    return "  ".join([styled(rank, dim=True) if dim_rank else rank, *rest]).rstrip()


def _concordance_lines(page: Mapping[str, Any]) -> Iterator[str]:
    """The string stands in one column down the screen. Widths are fixed, so that lines can be shown as they come."""
    width = max(shutil.get_terminal_size().columns, 60)
    for before, word, after, source, line, batch in zip(*(column.tolist() for column in page.values()), strict=True):
        side = max((width * 6 // 10 - cell_len(plain(word))) // 2, 8)
        place = start_of(plain(f":{line} [{batch}]"), width // 4)
        place = start_of(plain(os.path.basename(source)), width * 4 // 10 - 3 - cell_len(place)) + place
        before, after = end_of(plain(before), side), start_of(plain(after), side)
        yield in_context(before, word, after, place, (side, side))


def in_context(before: str, word: str, after: str, place: str, widths: tuple[int, int]) -> str:
    """A line of a concordance. `widths` are the cells on either side of the word."""
    indent = " " * (widths[0] - cell_len(before))
    return f"{indent}{before}{highlighted(word)}{pad(after, widths[1])}  {styled(place, dim=True)}"
