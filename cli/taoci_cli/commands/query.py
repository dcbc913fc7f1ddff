"""`taoci query`: the figures of any string."""

from __future__ import annotations

import sys
from collections.abc import Iterator

import click

import taoci
from taoci_cli.options import edges_option, example, report_format_option, store_argument
from taoci_cli.session import open_index
from taoci_cli.terminal import complain, from_argument, write_json, write_lines

_READABLE_EXAMPLES = 5


@click.command(
    epilog=example("taoci query news.idx 区块链 元宇宙", "taoci query news.idx - --format jsonl < strings.txt")
)
@store_argument
@click.argument("strings", metavar="STRING...", nargs=-1, required=True)
@edges_option
@click.option(
    "--examples",
    type=click.IntRange(0),
    metavar="N",
    help=f"Example sentences to fetch.  [default: {_READABLE_EXAMPLES}; none in jsonl]",
)
@click.option("--explain", is_flag=True, help="In jsonl too, say why the string is listed or not.")
@report_format_option
def query(
    store: str, strings: tuple[str, ...], edges: str | None, examples: int | None, explain: bool, format: str
) -> None:
    """Show a string's count, score and examples (查词).

    It also says why the string is in the word list or not. Give - to read strings from standard input, one on each
    line.
    """
    readable = format == "table"
    if examples is None:
        examples = _READABLE_EXAMPLES if readable else 0
    refused = answered = False
    with open_index(store) as index:
        for string in _each(strings):
            try:
                result = index.query(string, edges=edges or "distinct", examples=examples, explain=explain or readable)
            except taoci.UsageError as error:
                complain(str(error))
                refused = True
                continue
            if readable:
                from taoci_cli.portrait import portrait

                write_lines([""] * answered + portrait(result))
            else:
                write_json(result.as_dict())
            answered = True
    if refused:
        raise click.exceptions.Exit(2)


def _each(strings: tuple[str, ...]) -> Iterator[str]:
    for string in strings:
        if string == "-":
            yield from filter(None, (line.decode("utf-8-sig", "replace").strip() for line in sys.stdin.buffer))
        else:
            yield from_argument(string)
