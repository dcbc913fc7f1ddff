"""What commands share, as decorators: their examples, the STORE argument, and groups of options."""

import functools
import os
from collections.abc import Callable, Iterable
from typing import Any

import click

import taoci
from taoci_cli.output import Output
from taoci_cli.session import open_index, read_words
from taoci_cli.shell import expand_wildcards

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]
Options = dict[str, Any]


def example(*lines: str) -> str:
    """The end of a command's help. The \\b stops click from rewrapping it."""
    return f"\b\nExample{'s' * (len(lines) > 1)}:\n" + "\n".join(f"  {line}" for line in lines)


def command(*examples: str) -> Callable[[Command], click.Command]:
    """A command that also takes the resource options, as `resources`. They come last in its help."""

    def decorate(function: Command) -> click.Command:
        made = click.command(epilog=example(*examples))(_group("resources", **_resource_options)(function))
        made.params.sort(key=lambda param: param.name in _resource_options)
        return made

    return decorate


def index_command(*examples: str) -> Callable[[Command], click.Command]:
    """A `command` on the index STORE. It gets that index, open, and those of its options that have a value."""

    def decorate(function: Command) -> click.Command:
        @functools.wraps(function)
        def run(store: str, resources: Options, **options: Any) -> None:
            with open_index(store, resources) as index:
                function(index, **_given(options))

        return command(*examples)(store_argument(run))

    return decorate


def _given(options: Options) -> Options:
    return {name: value for name, value in options.items() if value is not None}


class LazyChoice(click.Choice[str]):
    """Choices that the engine names, fetched on first use so that `taoci --help` does not load it."""

    def __init__(self, fetch: Callable[[], Iterable[str]]) -> None:
        self._fetch = fetch
        self.case_sensitive = True

    @property
    def choices(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(self._fetch())


class Numbers(click.ParamType[tuple[float, ...]]):
    name = "numbers"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> tuple[float, ...]:
        try:
            return tuple(float(part) for part in value.replace("，", ",").split(","))
        except ValueError:
            self.fail(f"{value!r} is not a number, or numbers like 4,7,10.", param, ctx)


def _group(name: str, make: Callable[..., object] = dict, /, **options: Decorator) -> Decorator:
    """Add the `options`, and pass what `make` makes of those that were given as the one keyword `name`."""

    def decorate(function: Command) -> Command:
        @functools.wraps(function)
        def gather(*arguments: Any, **given: Any) -> Any:
            values = _given({key: given.pop(key, None) for key in options})
            return function(*arguments, **given, **{name: make(**values)})

        decorated: Command = gather
        for option in reversed(options.values()):
            decorated = option(decorated)
        return decorated

    return decorate


def _whole(*names: str, help: str) -> Decorator:
    return click.option(*names, type=int, metavar="N", help=help)


store_argument = click.argument("store")
inputs_argument = click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, callback=expand_wildcards)
max_len_option = _whole(
    "--max-len", help="Maximum word length (最大词长) of a new index, from 2 to 12.  [default: terms of up to 24]"
)
known_option = click.option(
    "--known", metavar="FILE", multiple=True, help="Hide the words in this file (已知词表). Repeatable."
)
edges_option = click.option(
    "--edges",
    type=LazyChoice(lambda: taoci.EDGES),
    help="For entropy, count each punctuation mark as a new neighbour, or all as one.  [default: distinct]",
)


def batch_option(help: str, name: str = "--batch") -> Decorator:
    return click.option(
        name, metavar="NAME", multiple=True, help=f"{help} Repeatable; FIRST..LAST is a range, as in 2024-01..2024-12."
    )


_resource_options: dict[str, Decorator] = dict(  # noqa: C408
    memory=click.option("--memory", metavar="SIZE", help="Memory limit (内存), such as 512M.  [default: 1G]"),
    jobs=_whole("--jobs", help="Number of threads (线程数).  [default: all cores]"),
    temp_dir=click.option(
        "--temp-dir", metavar="FOLDER", help="Folder for temporary files.  [default: your cache folder]"
    ),
)

_input_options: dict[str, Decorator] = dict(  # noqa: C408
    batch=click.option("--batch", metavar="NAME", help="Put the text in the batch (批次) with this name."),
    batch_by=click.option(
        "--batch-by",
        type=click.Choice(["day", "month", "year", "none"]),
        help="Make batches by date (按日期分批). The date comes from the file's path, or from --batch-field.",
    ),
    batch_field=click.option(
        "--batch-field",
        metavar="NAME",
        help="The column or JSON key that has each record's date or batch name.",
    ),
    encoding=click.option("--encoding", metavar="NAME", help="Text encoding (编码), such as gb18030.  [default: auto]"),
    fields=click.option(
        "--field",
        "fields",
        metavar="NAME",
        multiple=True,
        help="The column or JSON key that has the text (文本字段). Repeatable.",
    ),
    read_as=click.option(
        "--as",
        "read_as",
        type=click.Choice(["text", "html", "markdown", "auto"]),
        help="Read files or fields as this format.  [default: auto, by the file's suffix]",
    ),
    join=click.option(
        "--join",
        type=click.Choice(["spaces", "lines", "none", "auto"]),
        multiple=True,
        help="Remove spaces or line breaks (空格, 换行) inside the text. Repeatable.  [default: auto, wrapped lines]",
    ),
    drop=click.option(
        "--drop", metavar="REGEX", multiple=True, help="Skip text that matches this pattern (正则表达式). Repeatable."
    ),
    simplify=click.option("--simplify/--no-simplify", default=None, help="Convert Traditional to Simplified (繁转简)."),
    exclude=click.option(
        "--exclude", metavar="GLOB", multiple=True, help="Skip these files, such as '*.log'. Repeatable."
    ),
)
input_options = _group("reading", **_input_options)
reading_options = _group(
    "reading",
    **_input_options,
    replace=click.option("--replace", is_flag=True, help="If a file was overwritten, drop its old text."),
    keep_old=click.option("--keep-old", is_flag=True, help="If a file was overwritten, keep its old text too."),
    cluster=click.option("--cluster", metavar="ADDRESS", help="Run on the Dask cluster (集群) at this address."),
)


def _words_in(_context: click.Context, _option: click.Parameter, path: str | None) -> set[str] | None:
    if path is None:
        return None
    if path != "-" and not os.path.exists(path):
        raise click.BadParameter(f"There is no file {path}. Put the words in a file, one on each line.")
    return read_words(path)


def filter_options(sorts: Callable[[], Iterable[str]], default_sort: str) -> Decorator:
    return _group(
        "filters",
        top=_whole("--top", help="Only the first N words."),
        new=click.option("--new", is_flag=True, help="Only new words (新词): those not in jieba's dictionary."),
        known=known_option,
        kind=click.option(
            "--kind",
            type=LazyChoice(lambda: taoci.KINDS),
            multiple=True,
            help="Only this kind of word (类别). Repeatable.",
        ),
        grain=click.option(
            "--grain",
            type=LazyChoice(lambda: taoci.GRAINS),
            help="fine (细粒度) hides compounds, such as 领导干部.  [default: coarse]",
        ),
        min_len=_whole("--min-len", help="Only words of N characters or more."),
        min_count=_whole("--min-count", help="Minimum count (最低词频).  [default: depends on the text's size]"),
        min_score=click.option(
            "--min-score", type=float, metavar="X", help="Minimum score (最低得分), from 0 to 1.  [default: 0.5]"
        ),
        all=click.option("--all", is_flag=True, help="All candidates (全部候选词), whatever their score."),
        min_pmi=click.option(
            "--min-pmi",
            type=Numbers(),
            metavar="X[,X...]",
            help="Filter by minimum PMI (凝固度), not by score. 4,7,10 is for words of 2, 3 and 4+ characters.",
        ),
        min_entropy=click.option(
            "--min-entropy",
            type=float,
            metavar="X",
            help="Filter by minimum left and right entropy (自由度), not by score.",
        ),
        preset=click.option(
            "--preset",
            type=LazyChoice(lambda: taoci.PRESETS),
            help="Ready-made PMI and entropy limits. common and rare suit 30 MB of text. tuned: see `taoci tune`.",
        ),
        edges=edges_option,
        accepted=click.option("--accepted", is_flag=True, help="Only the words that you accepted in `taoci review`."),
        sort=click.option(
            "--sort", type=LazyChoice(sorts), help=f"Sort (排序) by this column.  [default: {default_sort}]"
        ),
        like=click.option(
            "--like", metavar="FILE", callback=_words_in, help="Find words like the examples in this file (找同类词)."
        ),
        unlike=click.option(
            "--unlike", metavar="FILE", callback=_words_in, help="A file of examples that you do not want (反例)."
        ),
        columns=click.option(
            "--columns",
            metavar="A,B,C",
            help="Columns to show (输出列). Extra ones: uses, key, likeness, documents, first, example, forms.",
        ),
    )


def output_options(formats: Callable[[], Iterable[str]] = lambda: taoci.FORMATS) -> Decorator:
    return _group(
        "output",
        Output,
        format=click.option(
            "--format",
            type=LazyChoice(lambda: ("table", *formats())),
            help="Output format (输出格式).  [default: by the file's suffix; table on a terminal; tsv otherwise]",
        ),
        path=click.option(
            "-o",
            "--output",
            "path",
            metavar="FILE",
            help="Write to this file. If it exists and taoci did not write it, it is saved as FILE.bak.",
        ),
    )


report_format_option = click.option(
    "--format",
    type=click.Choice(["table", "jsonl"]),
    default="table",
    help="table is for people, and jsonl for programs.",
    show_default=True,
)
