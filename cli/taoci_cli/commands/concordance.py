"""`taoci concordance`: a string's occurrences, or its collocates."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import click

import taoci
from taoci_cli.options import LazyChoice, Options, batch_option, example, resource_options, store_argument
from taoci_cli.output import Output
from taoci_cli.session import open_index
from taoci_cli.terminal import counted, from_argument, say, write, write_lines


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
            from taoci_cli.tables import concordance_lines, word_table

            for lines in word_table(rows.pages()) if collocates else map(concordance_lines, rows.pages()):
                write_lines(list(lines))
        else:
            for chunk in rows.render(format or "tsv"):
                write(chunk)
        if not rows.total:
            what = "has no word near it twice" if collocates else "does not occur" + " as a word" * given["word"]
            say(f"{from_argument(string)} {what} in this text.")
