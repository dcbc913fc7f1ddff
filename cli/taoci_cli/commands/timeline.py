"""`taoci timeline`: strings' counts in each batch, as a chart or a table."""

from __future__ import annotations

import click

import taoci
from taoci_cli.options import batch_option, index_command, output_options
from taoci_cli.output import Output
from taoci_cli.terminal import counted, from_argument


@index_command(
    "taoci timeline news.idx 新质生产力 低空经济",
    "taoci timeline news.idx 新质生产力 --batch 2024-01..2024-12 -o chart.svg",
)
@click.argument("strings", metavar="STRING...", nargs=-1, required=True)
@batch_option("Only this batch.")
@output_options(lambda: taoci.TIMELINE_FORMATS)
def timeline(index: taoci.Index, strings: tuple[str, ...], batch: tuple[str, ...], output: Output) -> None:
    """Show how often a string occurs over time (时间线).

    For each batch it gives the count, the documents that hold the string, and the count for each million
    characters. A document is a file or a record. `taoci index --batch-by month` makes a batch of each month.
    A terminal, or a file whose name ends in .svg, gets a chart.
    """
    rows = index.timeline(map(from_argument, strings), batch=batch)
    output.send(rows, lambda _: f"the timeline of {counted(len(rows.by_string()), 'string')}")
