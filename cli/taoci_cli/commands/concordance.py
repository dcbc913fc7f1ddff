"""`taoci concordance`: a string's occurrences, or its collocates."""

from __future__ import annotations

from typing import Any

import click

import taoci
from taoci_cli.options import batch_option, index_command, output_options
from taoci_cli.output import Output
from taoci_cli.terminal import counted, from_argument, say


@index_command(
    "taoci concordance novel.idx 苔灯",
    "taoci concordance news.idx 低空经济 --batch 2024-03 --sort right -o uses.csv",
    "taoci concordance news.idx 低空经济 --collocates --top 20",
)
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
@output_options(lambda: [name for name, format in taoci.FORMATS.items() if format.columns is None])
def concordance(index: taoci.Index, string: str, collocates: bool, output: Output, **options: Any) -> None:
    """Show every use of a string in context (查上下文)."""
    if collocates and "sort" in options:
        raise click.UsageError("--collocates are always sorted by logDice. Drop --sort.")
    if "window" in options and not collocates:
        raise click.UsageError("--window is only for --collocates.")
    string = from_argument(string)
    rows = index.collocates(string, **options) if collocates else index.concordance(string, **options)
    output.send(rows, lambda written: counted(written, "row"))
    if not rows.total:
        what = "has no word near it twice" if collocates else "does not occur" + " as a word" * options["word"]
        say(f"{string} {what} in this text.")
