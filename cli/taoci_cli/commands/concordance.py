"""`taoci concordance`: a string's occurrences, aligned on a terminal, or its collocates."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import click
from rich.cells import cell_len

import taoci
from taoci_cli.options import LazyChoice, Options, batch_option, example, resource_options, store_argument
from taoci_cli.output import Output
from taoci_cli.session import open_index
from taoci_cli.tables import end_of, pad, start_of, word_table
from taoci_cli.terminal import counted, from_argument, plain, say, styled, write, write_lines

_LEAST_WIDTH = 60


@click.command(
    epilog=example(
        "taoci concordance novel.idx 苔灯",
        "taoci concordance news.idx 低空经济 --batch 2024-03 --sort right -o uses.csv",
        "taoci concordance news.idx 低空经济 --collocates --top 20",
    )
)
@store_argument
@click.argument("string")
@batch_option("Only this batch.")
@click.option("--top", type=int, metavar="N", help="Only the first N lines.")
@click.option(
    "--sort",
    type=click.Choice(["left", "right"]),
    help="Sort by the text on this side of the string.  [default: the order of the text]",
)
@click.option("--word", is_flag=True, help="Only where it is cut as a word, and is not part of another.")
@click.option("--collocates", is_flag=True, help="Show the words that often come near it, and not the places.")
@click.option("--window", type=int, metavar="N", help="For --collocates: the words on each side.  [default: 5]")
@click.option(
    "--format",
    type=LazyChoice(lambda: ("table", *(name for name, its in taoci.FORMATS.items() if its.columns is None))),
    help="[default: table on a terminal, tsv otherwise]",
)
@click.option("-o", "--output", "path", metavar="FILE", help="Write to this file. Its suffix chooses the format.")
@resource_options
def concordance(
    store: str, string: str, collocates: bool, format: str | None, path: str | None, resources: Options, **options: Any
) -> None:
    """Show every use of a string in context (查上下文)."""
    output, given = Output(path, format), {name: value for name, value in options.items() if value is not None}
    if collocates and "sort" in given:
        raise click.UsageError("--collocates are always sorted by logDice. Drop --sort.")
    if "window" in given and not collocates:
        raise click.UsageError("--window is only for --collocates.")
    with open_index(store, resources) as index:
        find: Callable[..., taoci.Rows[Any]] = index.collocates if collocates else index.concordance
        rows = find(from_argument(string), **given)
        if output.path is not None:
            say(f"Wrote {counted(rows.export(output.path, format), 'row')} to {path}.")
        elif output.format == "table":
            for lines in word_table(rows.pages()) if collocates else map(_aligned, rows.pages()):
                write_lines(list(lines))
        else:
            for chunk in rows.render(format or "tsv"):
                write(chunk)
        if not rows.total:
            what = "has no word near it twice" if collocates else "does not occur" + " as a word" * given["word"]
            say(f"{from_argument(string)} {what} in this text.")


def _aligned(page: Mapping[str, Any]) -> Iterator[str]:
    """The string stands in one column down the screen. Widths are fixed, so that lines can be shown as they come."""
    width = max(shutil.get_terminal_size().columns, _LEAST_WIDTH)
    for before, word, after, source, line, batch in zip(*(column.tolist() for column in page.values()), strict=True):
        side = max((width * 6 // 10 - cell_len(plain(word))) // 2, 8)
        place = start_of(plain(f":{line} [{batch}]"), width // 4)
        place = start_of(plain(os.path.basename(source)), width * 4 // 10 - 3 - cell_len(place)) + place
        before, after = end_of(plain(before), side), start_of(plain(after), side)
        marked = styled(plain(word), bold=True, fg="cyan")
        yield f"{' ' * (side - cell_len(before))}{before}{marked}{pad(after, side)}  {styled(place, dim=True)}"
