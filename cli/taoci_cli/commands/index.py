"""`taoci index`: add files to an index, and report what was added and what failed."""

from __future__ import annotations

import click

import taoci
from taoci_cli.options import Options, command, inputs_argument, max_len_option, reading_options, store_argument
from taoci_cli.session import has_chinese, open_index
from taoci_cli.terminal import complain, say


@command(
    "taoci index news.idx news/",
    "taoci index news.idx news/ --batch-by month",
    "taoci index news.idx posts.jsonl.gz --field body --batch 2026-01",
)
@store_argument
@inputs_argument
@max_len_option
@reading_options
def index(store: str, inputs: tuple[str, ...], max_len: int | None, reading: Options, resources: Options) -> None:
    """Create an index, or add text to it (建索引).

    STORE is the index, a folder. An INPUT is a file, a folder, or - for standard input: text, web pages, documents,
    tables, subtitles or archives of them. Only what is new since the last run is counted, and how each INPUT is to
    be read is remembered.
    """
    with open_index(store, resources, create=True, max_len=max_len) as opened:
        try:
            report = add_inputs(opened, inputs, reading)
        except taoci.TaociError:
            opened.discard_if_new()
            raise
        say(str(report))
        if report.failures:
            opened.discard_if_new()
            raise click.exceptions.Exit(1)
        has_chinese(opened)


def add_inputs(index: taoci.Index, inputs: tuple[str, ...], reading: Options) -> taoci.Report:
    """Index all that can be read, and name each file that cannot."""
    try:
        return index.add_files(inputs, **reading)
    except taoci.IncompleteError as error:
        report: taoci.Report = error.report
        for failure in report.failures:
            complain(failure)
        return report
