"""`taoci words`: list or export an index's words."""

from __future__ import annotations

import taoci
from taoci_cli.options import Options, batch_option, filter_options, index_command, output_options
from taoci_cli.output import Output


@index_command(
    "taoci words news.idx --new --top 100",
    "taoci words news.idx --new --format jieba -o userdict.txt",
    "taoci words notes.idx --like drugs.txt --top 200",
    "taoci words novel.idx --sort key --columns word,uses,forms,example -o glossary.xlsx",
    "taoci words news.idx --min-pmi 4,7,10 --min-entropy 1.5 --sort count",
)
@batch_option("List the words of this batch alone.")
@filter_options(lambda: taoci.SORTS, "score")
@output_options()
def words(index: taoci.Index, batch: tuple[str, ...], filters: Options, output: Output) -> None:
    """List the words of an index, best first (列词表).

    STORE is the folder that `taoci index` made. If its text has changed, it is scored first.
    """
    output.list_words(index, index.words, filters | {"batch": batch})
