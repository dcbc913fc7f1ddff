"""`taoci cut`: cut files or a pipe into words."""

from typing import Any

import click

import taoci
from taoci_cli.options import LazyChoice, Options, command, input_options, inputs_argument
from taoci_cli.session import read_words, show
from taoci_cli.terminal import complain, write


@command(
    "taoci cut novel.txt -o words.txt",
    "taoci cut posts.csv --field body --index posts.idx --format jsonl",
    "echo 今天天气很好 | taoci cut - --general",
)
@inputs_argument
@click.option("--index", metavar="STORE", help="Use this index's words.  [default: learn the input's words first]")
@click.option("--general", is_flag=True, help="Learn no words: use only the built-in model.")
@click.option("--words", metavar="FILE", multiple=True, help="Prefer this file's words (用户词典). Repeatable.")
@click.option(
    "--grain",
    type=LazyChoice(lambda: taoci.GRAINS),
    default="coarse",
    help="coarse keeps long terms whole. fine gives the words inside them.  [default: coarse]",
)
@click.option(
    "--format",
    type=click.Choice(["text", "jsonl"]),
    help="text puts a space between words. jsonl adds offsets and kinds.  [default: text; jsonl for a .jsonl file]",
)
@click.option("-o", "--output", "path", metavar="FILE", default="-", help="Write to this file.")
@input_options
def cut(
    words: tuple[str, ...], format: str | None, path: str, reading: Options, resources: Options, **options: Any
) -> None:
    """Cut text into words (分词).

    An INPUT is a file, a folder, or - for standard input. With --index or --general, each line of a pipe is answered
    at once.
    """
    options["words"] = {word for file in words for word in read_words(file)}
    options["format"] = format or ("jsonl" if path.lower().endswith(".jsonl") else "text")
    if path != "-":
        taoci.check_destination(path, words)
    try:
        taoci.cut_files(output=write if path == "-" else path, progress=show, **options, **reading, **resources)
    except taoci.IncompleteError as error:
        for failure in error.report.failures:
            complain(failure)
        raise click.exceptions.Exit(1) from None
