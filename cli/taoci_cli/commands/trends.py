"""`taoci trends`."""

import click

import taoci
from taoci_cli.options import (
    Options,
    batch_option,
    example,
    filter_options,
    output_options,
    resource_options,
    store_argument,
)
from taoci_cli.output import Output
from taoci_cli.session import open_index


@click.command(
    epilog=example(
        "taoci trends news.idx --new --top 30",
        "taoci trends news.idx --batch 2024-01..2024-12",
        "taoci trends news.idx --each --new --top 5",
        "taoci trends medicine.idx --against wikipedia.idx",
    )
)
@store_argument
@batch_option("The batch to set apart, if not the latest.")
@batch_option("Set it against this batch, and not its past or the rest.", "--against-batch")
@click.option("--against", metavar="OTHER_STORE", help="Set the whole index, or --batch, against this one.")
@click.option("--each", is_flag=True, help="The top words of every batch, in one table.  [default --top: 10]")
@filter_options(lambda: taoci.TREND_SORTS, "trend")
@output_options
@resource_options
def trends(
    store: str,
    batch: tuple[str, ...],
    against_batch: tuple[str, ...],
    against: str | None,
    each: bool,
    filters: Options,
    output: Options,
    resources: Options,
) -> None:
    """List the words that set a batch, or an index, apart.

    Each word comes with its figures in the batch, its count elsewhere, and its trend: how many doublings
    more often it occurs than the other text would lead one to expect, with small counts discounted.
    A batch with a date for its name is set against its past, and any other against the rest of the index.
    """
    destination = Output(**output)
    texts: Options = {"batch": batch, "against": against, "against_batch": against_batch}
    if each:  # With a `top` given, the table is not cut to one screenful.
        texts |= {"each": True, "top": filters.get("top")}
    with open_index(store, resources) as index:
        destination.send(index, index.trends, filters | texts)
