"""The options that commands share, as decorators. A group reaches its command as one dict of API keywords."""

import functools
from collections.abc import Callable, Iterable
from typing import Any

import click

import taoci
from taoci_cli.shell import expand_wildcards
from taoci_cli.terminal import say

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]
Options = dict[str, Any]


def example(*lines: str) -> str:
    """The end of a command's help. The \\b stops click from rewrapping it."""
    return f"\b\nExample{'s' * (len(lines) > 1)}:\n" + "\n".join(f"  {line}" for line in lines)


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


def _group(name: str, **options: Decorator) -> Decorator:
    """Add the `options`, and pass those that were given as the one keyword `name`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gather(**given: Any) -> Any:
            values = {key: given.pop(key) for key in options}
            return command(**given, **{name: {key: value for key, value in values.items() if value is not None}})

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
    "--max-len", help="The longest word, from 2 to 12; set when the index is created.  [default: terms of up to 24]"
)
known_option = click.option("--known", metavar="FILE", multiple=True, help="Leave out this file's words. Repeatable.")
edges_option = click.option(
    "--edges",
    type=LazyChoice(lambda: taoci.EDGES),
    help="In entropies, each edge is a new neighbour, or all are the same one.  [default: distinct]",
)


def batch_option(help: str, name: str = "--batch") -> Decorator:
    return click.option(
        name, metavar="NAME", multiple=True, help=f"{help} Repeatable; FIRST..LAST is a range, as in 2024-01..2024-12."
    )


resource_options = _group(
    "resources",
    memory=click.option("--memory", metavar="SIZE", help="The memory budget, such as 512M.  [default: 1G]"),
    jobs=_whole("--jobs", help="Threads to work with.  [default: the cores available]"),
    temp_dir=click.option("--temp-dir", metavar="FOLDER", help="Scratch space.  [default: your cache folder]"),
)

_input_options: dict[str, Decorator] = dict(  # noqa: C408
    batch=click.option("--batch", metavar="NAME", help="Name this run's batch; a repeated name continues it."),
    batch_by=click.option(
        "--batch-by",
        type=click.Choice(["day", "month", "year", "none"]),
        help="Make batches by the date in each file's path, or in --batch-field.",
    ),
    batch_field=click.option(
        "--batch-field",
        metavar="NAME",
        help="The column or key that holds each record's date, or a label for its batch.",
    ),
    encoding=click.option("--encoding", metavar="NAME", help="Such as gb18030.  [default: auto]"),
    fields=click.option(
        "--field",
        "fields",
        metavar="NAME",
        multiple=True,
        help="The column or key that holds the text. Repeatable.",
    ),
    read_as=click.option(
        "--as",
        "read_as",
        type=click.Choice(["text", "html", "markdown", "auto"]),
        help="The markup of text files whatever their suffix, or of a field.",
    ),
    join=click.option(
        "--join",
        type=click.Choice(["spaces", "lines", "none", "auto"]),
        multiple=True,
        help="Mend words that spaces or line ends have cut. Repeatable.  [default: auto, only plainly wrapped lines]",
    ),
    drop=click.option("--drop", metavar="REGEX", multiple=True, help="Leave out the text that matches. Repeatable."),
    simplify=click.option("--simplify/--no-simplify", default=None, help="Count Traditional text as Simplified."),
    exclude=click.option("--exclude", metavar="GLOB", multiple=True, help="Pass over matching files. Repeatable."),
)
input_options = _group("reading", **_input_options)
reading_options = _group(
    "reading",
    **_input_options,
    replace=click.option("--replace", is_flag=True, help="Let an overwritten file replace its old text."),
    keep_old=click.option("--keep-old", is_flag=True, help="Keep an overwritten file's old text beside the new."),
    cluster=click.option("--cluster", metavar="ADDRESS", help="Count on the Dask cluster with this scheduler."),
)


def _words_in(_context: click.Context, _option: click.Parameter, path: str | None) -> set[str] | None:
    if path is None:
        return None
    notices: list[str] = []
    words = taoci.read_words(path, notices)
    for notice in notices:
        say(notice)
    return words


def filter_options(sorts: Callable[[], Iterable[str]], default_sort: str) -> Decorator:
    return _group(
        "filters",
        top=_whole("--top", help="Only the first N words."),
        new=click.option("--new", is_flag=True, help="Leave out the words of a general dictionary (jieba's)."),
        known=known_option,
        kind=click.option(
            "--kind", type=LazyChoice(lambda: taoci.KINDS), multiple=True, help="Only words of this kind. Repeatable."
        ),
        grain=click.option(
            "--grain",
            type=LazyChoice(lambda: taoci.GRAINS),
            help="fine leaves out what is only words side by side.  [default: coarse]",
        ),
        min_len=_whole("--min-len", help="Only words of N characters or more."),
        min_count=_whole("--min-count", help="The least count.  [default: follows the text's size]"),
        min_score=click.option(
            "--min-score", type=float, metavar="X", help="Replace the default cut on score, 0 to 1."
        ),
        all=click.option("--all", is_flag=True, help="Every candidate, with no cut."),
        min_pmi=click.option(
            "--min-pmi",
            type=Numbers(),
            metavar="X[,X...]",
            help="The classic filter, in place of the cut on score: the least PMI, or one a length from 2.",
        ),
        min_entropy=click.option(
            "--min-entropy",
            type=float,
            metavar="X",
            help="The classic filter: the least entropy on either side.",
        ),
        preset=click.option(
            "--preset",
            type=LazyChoice(lambda: taoci.PRESETS),
            help="Classic thresholds: two rules of thumb for 30 MB of text, or those from `taoci tune`.",
        ),
        edges=edges_option,
        accepted=click.option("--accepted", is_flag=True, help="Only the words accepted in review."),
        sort=click.option("--sort", type=LazyChoice(sorts), help=f"The order of the words.  [default: {default_sort}]"),
        like=click.option(
            "--like", metavar="FILE", callback=_words_in, help="Put first the words that are like this file's."
        ),
        unlike=click.option("--unlike", metavar="FILE", callback=_words_in, help="Examples that you do not want."),
        columns=click.option(
            "--columns",
            metavar="A,B,C",
            help="The columns of a table: any usual ones, and uses, key, likeness, documents, first, example, forms.",
        ),
    )


output_options = _group(
    "output",
    format=click.option(
        "--format",
        type=LazyChoice(lambda: ("table", *taoci.FORMATS)),
        help="[default: table on a terminal, tsv otherwise]",
    ),
    path=click.option(
        "-o",
        "--output",
        "path",
        metavar="FILE",
        help="Write to this file. One that taoci did not write is kept as FILE.bak.",
    ),
)

report_format_option = click.option(
    "--format",
    type=click.Choice(["table", "jsonl"]),
    default="table",
    help="For people, or for scripts.",
    show_default=True,
)
