"""`taoci timeline`: strings' counts in each batch, as a chart or a table."""

import sys

import click

import taoci
from taoci_cli.options import LazyChoice, Options, batch_option, example, resource_options, store_argument
from taoci_cli.session import open_index
from taoci_cli.terminal import counted, from_argument, say, write, write_lines


@click.command(
    epilog=example(
        "taoci timeline news.idx 新质生产力 低空经济",
        "taoci timeline news.idx 新质生产力 --batch 2024-01..2024-12 -o chart.svg",
    )
)
@store_argument
@click.argument("strings", metavar="STRING...", nargs=-1, required=True)
@batch_option("Only this batch.")
@click.option(
    "--format",
    type=LazyChoice(lambda: ("table", *taoci.TIMELINE_FORMATS)),
    help="[default: by the file's suffix; a chart on a terminal; tsv otherwise]",
)
@click.option("-o", "--output", "path", metavar="FILE", help="Write to this file. FILE.svg gets a chart.")
@resource_options
def timeline(
    store: str,
    strings: tuple[str, ...],
    batch: tuple[str, ...],
    format: str | None,
    path: str | None,
    resources: Options,
) -> None:
    """Show how often a string occurs over time (时间线).

    For each batch it gives the count, the documents that hold the string, and the count for each million
    characters. A document is a file or a record. `taoci index --batch-by month` makes a batch of each month.
    """
    path = None if path == "-" else path
    if path is not None and format == "table":
        raise click.UsageError("--format table is for the screen. With -o, choose another, such as svg or csv.")
    with open_index(store, resources) as index:
        rows = index.timeline(map(from_argument, strings), batch=batch)
        if path is not None:
            rows.export(path, format)
            say(f"Wrote the timeline of {counted(len(rows.by_string()), 'string')} to {path}.")
        elif format == "table" or (format is None and sys.stdout.isatty()):
            from taoci_cli.chart import chart

            write_lines(chart(rows))
        else:
            for chunk in rows.render(format or "tsv"):
                write(chunk)
