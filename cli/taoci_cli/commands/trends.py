"""`taoci trends`: list the words that are commoner in a batch or an index than in other text."""

from __future__ import annotations

from typing import Any

import click

import taoci
from taoci_cli.options import Options, batch_option, filter_options, index_command, output_options
from taoci_cli.output import Output


@index_command(
    "taoci trends news.idx --new --top 30",
    "taoci trends news.idx --batch 2024-01..2024-12",
    "taoci trends news.idx --each --new --top 5",
    "taoci trends medicine.idx --against wikipedia.idx",
)
@batch_option("The batch to look at, if not the latest.")
@batch_option("Compare with this batch.", "--against-batch")
@click.option("--against", metavar="OTHER_STORE", help="Compare with this other index.")
@click.option("--each", is_flag=True, help="The top words of every batch, in one table.  [default --top: 10]")
@filter_options(lambda: taoci.TREND_SORTS, "trend")
@output_options()
def trends(index: taoci.Index, filters: Options, output: Output, **options: Any) -> None:
    """List the words that stand out in a batch (热词).

    A batch named by a date is compared with earlier batches. Any other is compared with the rest of the index.
    A trend of 3 means about 2^3 = 8 times as common as in the other text. Small counts get a lower trend.
    """
    if options["each"]:  # With a `top` given, the table is not cut to one screenful.
        filters.setdefault("top", None)
    output.list_words(index, index.trends, filters | options)
