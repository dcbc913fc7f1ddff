"""`taoci review`: serve the review page, or export and import its decisions."""

import secrets
from contextlib import closing

import click

import taoci
from taoci_cli.options import Options, command, edges_option, known_option, store_argument
from taoci_cli.session import open_index, show
from taoci_cli.terminal import counted, say, write

_CONFLICTS_NAMED = 5


@command(
    "taoci review news.idx --new",
    "taoci review news.idx --export decisions.tsv",
)
@store_argument
@click.option("--new", is_flag=True, help="Start with the general dictionary's words hidden.")
@known_option
@click.option("--min-count", type=click.IntRange(1), metavar="N", help="The least count of a candidate.")
@edges_option
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="0 is any.  [default: 8642 if free]")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@click.option("-o", "--export", metavar="FILE", help="Write the decisions to a file (- for stdout), and exit.")
@click.option("--import", "import_", metavar="FILE", help="Add the decisions in a file, and exit.")
@click.option("--replace", is_flag=True, help="With --import, let the file overrule opposite decisions.")
def review(
    store: str,
    new: bool,
    known: tuple[str, ...],
    min_count: int | None,
    edges: str | None,
    port: int | None,
    no_browser: bool,
    export: str | None,
    import_: str | None,
    replace: bool,
    resources: Options,
) -> None:
    """Accept and reject words in the browser (审核).

    The page is served on 127.0.0.1 only, to whoever has the printed address. Decisions are kept in the index.
    """
    if replace and import_ is None:
        raise click.UsageError("--replace goes with --import FILE.")
    if export is not None or import_ is not None:
        with open_index(store, resources) as index:
            if import_ is not None:
                _import(index, import_, replace)
            if export is not None:
                _export(index, export)
        return

    from taoci_cli.review.app import create_app
    from taoci_cli.review.glossaries import Glossaries
    from taoci_cli.review.loader import Loader, ProgressRelay
    from taoci_cli.review.server import listen, serve
    from taoci_cli.review.view import Scope

    relay, token = ProgressRelay(show), secrets.token_hex(24)
    with taoci.Index(store, progress=relay, **resources) as index, listen(port) as listener:
        glossaries = Glossaries(index.path.absolute(), known, show)
        with closing(Loader(index, relay, Scope(min_count=min_count), edges)) as loader:
            relay.listener = None  # From here on, the page shows progress and notices.
            app = create_app(loader, glossaries, {"new": new, "min_count": min_count}, token)
            serve(app, listener, token, browser=not no_browser)


def _import(index: "taoci.Index", path: str, replace: bool) -> None:
    changed, unchanged, conflicts, *_ = index.decisions.import_file(path, replace=replace)
    say(f"Imported {counted(changed, 'decision')}; the index had {unchanged:,} already.")
    if conflicts:
        named = ", ".join(conflicts[:_CONFLICTS_NAMED]) + ", …" * (len(conflicts) > _CONFLICTS_NAMED)
        say(
            f"The index keeps its opposite decision on {counted(len(conflicts), 'word')}: {named}. "
            "--replace lets the file win."
        )


def _export(index: "taoci.Index", path: str) -> None:
    if path == "-":
        write(index.decisions.export_bytes())
        return
    taoci.check_destination(path, [index.path, *index.input_paths()])
    say(f"Wrote {counted(index.decisions.export_file(path), 'decision')} to {path}.")
