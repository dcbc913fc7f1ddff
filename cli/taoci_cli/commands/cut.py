"""`taoci cut`: cut files or a pipe into words."""

import click

import taoci
from taoci_cli.options import LazyChoice, Options, example, input_options, inputs_argument, resource_options
from taoci_cli.session import show
from taoci_cli.terminal import complain, say, write


@click.command(
    epilog=example(
        "taoci cut novel.txt -o words.txt",
        "taoci cut posts.csv --field body --index posts.idx --format jsonl",
        "echo 今天天气很好 | taoci cut - --general",
    )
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
@resource_options
def cut(
    inputs: tuple[str, ...],
    index: str | None,
    general: bool,
    words: tuple[str, ...],
    grain: str,
    format: str | None,
    path: str,
    reading: Options,
    resources: Options,
) -> None:
    """Cut text into words (分词).

    An INPUT is a file, a folder, or - for standard input. With --index or --general, each line of a pipe is answered
    at once.
    """
    notices: list[str] = []
    given = {word for file in words for word in taoci.read_words(file, notices)}
    for notice in notices:
        say(notice)
    if path != "-":
        taoci.check_destination(path, words)
    try:
        taoci.cut_files(
            inputs,
            write if path == "-" else path,
            index=index,
            general=general,
            words=given,
            grain=grain,
            format=format or ("jsonl" if path.lower().endswith(".jsonl") else "text"),
            progress=show,
            **reading,
            **resources,
        )
    except taoci.IncompleteError as error:
        for failure in error.report.failures:
            complain(failure)
        raise click.exceptions.Exit(1) from None
