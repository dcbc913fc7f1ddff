"""Where a command's rows go: a table on the screen, a format in a pipe, or a file."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Callable
from typing import Any

import taoci
from taoci_cli.session import has_chinese
from taoci_cli.terminal import counted, say, write, write_lines

# The heading, the closing line and the prompts before and after.
_OTHER_LINES = 5
_LEAST_ROWS = 10


class Output:
    """The choice that `--format` and `-o` make."""

    def __init__(self, path: str | None = None, format: str | None = None) -> None:
        self.path = None if path == "-" else path
        self.on_screen = self.path is None and sys.stdout.isatty()
        self.format = format or ("table" if self.on_screen else None)
        if self.path is not None and self.format == "table":
            raise taoci.UsageError("--format table is for the screen. With -o, choose another, such as tsv or csv.")
        if self.on_screen and format in taoci.FORMATS and taoci.FORMATS[format].binary:
            raise taoci.UsageError(f"--format {format} cannot be shown on the screen. Save it with -o FILE.")

    def send(self, rows: Any, name: Callable[[Any], str]) -> None:
        """`name` says what was written, from the result of `rows.export`."""
        if self.path is not None:
            say(f"Wrote {name(rows.export(self.path, self.format))} to {self.path}.")
        elif self.format == "table":
            from taoci_cli.chart import chart
            from taoci_cli.tables import table

            for lines in chart(rows) if isinstance(rows, taoci.Timeline) else table(rows.pages()):
                write_lines(lines)
        else:
            for chunk in rows.render(self.format or "tsv"):
                write(chunk)

    def list_words(
        self, index: taoci.Index, make_list: Callable[..., taoci.WordList[Any]], filters: dict[str, Any]
    ) -> None:
        screenful = self.format == "table" and self.on_screen and "top" not in filters
        if screenful:
            filters = filters | {"top": max(shutil.get_terminal_size().lines - _OTHER_LINES, _LEAST_ROWS)}
        words = make_list(**filters)
        try:
            self.send(words, lambda written: counted(written, "word"))
        finally:
            # Also when an empty list was not allowed to replace a file.
            if words.total == 0 and (filters.get("accepted") or has_chinese(index)):
                say(words.why_empty())
        if words.total and (filters.get("known") or filters.get("known_words")):
            say(f"The known words hid {counted(words.hidden or 0, 'word')} of this list.")
        if screenful and (words.total or 0) > filters["top"]:
            say(f"The first {filters['top']} of {words.total:,} words. --top N shows more; -o FILE saves all.")
