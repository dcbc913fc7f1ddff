"""A timeline for people to read: a bar for each of a few batches, or columns for many."""

from __future__ import annotations

import math
import shutil
from collections.abc import Iterator

from rich.cells import cell_len

import taoci
from taoci_cli.tables import bar, figure, pad, start_of
from taoci_cli.terminal import counted, highlighted, plain, styled

_BARS = 16  # batches at most that get a line each
_LABEL_CELLS = 24
_ROWS = 5
_UP = " ▁▂▃▄▅▆▇█"
_LEAST_WIDTH, _MOST_WIDTH = 50, 140


def chart(timeline: taoci.Timeline) -> Iterator[list[str]]:
    width = min(max(shutil.get_terminal_size().columns, _LEAST_WIDTH), _MOST_WIDTH) - 1
    ordered = timeline.in_time_order
    for number, (string, rows) in enumerate(timeline.by_string().items()):
        yield [*[""] * bool(number), f"{highlighted(string)}  {_summary(rows, ordered)}"]
        if any(row.count for row in rows):
            yield _bars(rows, width) if len(rows) <= _BARS or not ordered else _columns(rows, width)


def _summary(rows: list[taoci.TimelineRow], ordered: bool) -> str:
    if not (found := [row for row in rows if row.count]):
        return "does not occur"
    peak = max(found, key=lambda row: row.per_million)
    total = counted(sum(row.count for row in found), "time")
    first = next((row for row in found if row.batch != "undated"), None) if ordered else None
    where = f"first in {plain(first.batch)}" if first else f"in {len(found):,} of {counted(len(rows), 'batch')}"
    return f"{total}, {where}, at the highest rate in {plain(peak.batch)}"


def _bars(rows: list[taoci.TimelineRow], width: int) -> list[str]:
    labels = [plain(row.batch) for row in rows]
    label_cells = min(max(map(cell_len, labels)), _LABEL_CELLS, width // 5)
    figures = [("count", "documents", "per million")]
    figures += [(figure(row.count), figure(row.documents), figure(row.per_million, 1)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*figures, strict=True)]
    heading, *numbers = ("  ".join(map(str.rjust, cells, widths)) for cells in figures)
    room = min(width - label_cells - len(heading) - 6, 50)
    highest = max(row.per_million for row in rows)
    lines = [styled(f"  {' ' * label_cells}  {heading}", dim=True)]
    for row, label, cells in zip(rows, labels, numbers, strict=True):
        marks = styled(bar(room * row.per_million / highest), fg="cyan")
        lines.append(f"  {pad(start_of(label, label_cells), label_cells)}  {cells}  {marks}".rstrip())
    return lines


def _columns(rows: list[taoci.TimelineRow], width: int) -> list[str]:
    """Where the batches outnumber the cells, a column shows the highest of several."""
    highest = max(row.per_million for row in rows)
    scale = [figure(highest, 1), "per million", *[""] * (_ROWS - 3), "0"]
    margin = max(map(len, scale)) + 2
    room = width - margin - 2
    together, cells = math.ceil(len(rows) / room), max(room // len(rows), 1)
    heights = [
        math.ceil(8 * _ROWS * max(row.per_million for row in rows[start : start + together]) / highest)
        for start in range(0, len(rows), together)
    ]
    lines = []
    for level, label in zip(reversed(range(_ROWS)), scale, strict=True):
        marks = "".join(_UP[min(max(height - 8 * level, 0), 8)] * cells for height in heights).rstrip()
        lines.append(f"{styled(label.rjust(margin) + ' │', dim=True)}{styled(marks, fg='cyan')}")

    labels = [start_of(plain(row.batch), _LABEL_CELLS) for row in rows[::together]]
    label_cells, span = max(map(cell_len, labels)), len(heights) * cells
    apart = math.ceil((label_cells + 3) / cells)
    shown = labels[: max(room - label_cells, 0) // cells + 1 : apart]
    axis = "".join("┬".ljust(apart * cells, "─") for _ in shown).ljust(span, "─")[:span]
    names = "".join(pad(label, apart * cells) for label in shown).rstrip()
    return [*lines, styled(f"{' ' * margin} └{axis}", dim=True), styled(f"{' ' * margin}  {names}", dim=True)]
