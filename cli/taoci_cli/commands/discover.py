"""`taoci discover`: from text to a list of words, with no index kept."""

import click

import taoci
from taoci_cli import options
from taoci_cli.commands.index import add_inputs
from taoci_cli.options import Options
from taoci_cli.output import Output
from taoci_cli.session import show
from taoci_cli.terminal import say


@options.command(
    "taoci discover novel.txt --new",
    "taoci discover posts.csv --field body --new --format jieba -o userdict.txt",
)
@options.inputs_argument
@options.filter_options(lambda: taoci.SORTS, "score")
@options.output_options()
@options.max_len_option
@options.reading_options
def discover(
    inputs: tuple[str, ...], max_len: int | None, filters: Options, output: Output, reading: Options, resources: Options
) -> None:
    """Find the words in text, in one step (找词).

    An INPUT is a file, a folder, or - for standard input. This is `index` and `words` in a temporary index.
    To try several filters on a large text, use those two instead.
    """
    checked = taoci.check_discovery(inputs, output.path, show, **filters)
    with taoci.Index.temporary(max_len=max_len, progress=show, **resources) as index:
        report = add_inputs(index, inputs, reading)
        if report.failures or report.passed_over or report.duplicates:
            say(str(report))
        if index.characters or not report.failures:
            output.list_words(index, index.words, dict(checked))
    if report.failures:
        raise click.exceptions.Exit(1)
