"""`taoci words`: list or export an index's words."""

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
        "taoci words news.idx --new --top 100",
        "taoci words news.idx --new --format jieba -o userdict.txt",
        "taoci words notes.idx --like drugs.txt --top 200",
        "taoci words novel.idx --sort key --columns word,uses,forms,example -o glossary.xlsx",
        "taoci words news.idx --min-pmi 4,7,10 --min-entropy 1.5 --sort count",
    )
)
@store_argument
@batch_option("List the words of this batch alone.")
@filter_options(lambda: taoci.SORTS, "score")
@output_options
@resource_options
def words(store: str, batch: tuple[str, ...], filters: Options, output: Options, resources: Options) -> None:
    """List the words of an index, best first (列词表).

    STORE is the folder that `taoci index` made. If its text has changed, it is scored first.
    """
    destination = Output(**output)
    with open_index(store, resources) as index:
        destination.send(index, index.words, filters | {"batch": batch})
