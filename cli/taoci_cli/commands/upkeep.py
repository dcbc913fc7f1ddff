"""The commands that keep an index in order: `score`, `remove`, `merge`, `compact` and `check`."""

from __future__ import annotations

import os
from typing import Any

import click

import taoci
from taoci_cli.options import Options, batch_option, command, index_command, store_argument
from taoci_cli.session import has_chinese, open_index
from taoci_cli.shell import expand_wildcards
from taoci_cli.terminal import counted, plain, say, write_lines

_HOLDERS_SHOWN = 20


@index_command("taoci score news.idx")
@click.option("--full", is_flag=True, help="Seek thinly spread words now, however little has changed.")
@click.option("--cluster", metavar="ADDRESS", help="Rank on the Dask cluster with this scheduler.")
def score(index: taoci.Index, **options: Any) -> None:
    """Score the text that has changed (打分).

    `words` does this itself when it must. Run it after `index` to have the next list, query or review ready.
    """
    candidates = index.score(**options)
    if has_chinese(index):
        say(f"Scored {counted(candidates, 'candidate')}.")


@index_command("taoci remove news.idx news/spam.txt", "taoci remove news.idx --batch 2026-01")
@click.argument("paths", metavar="[PATH]...", nargs=-1, callback=expand_wildcards)
@batch_option("Take out this batch.")
def remove(index: taoci.Index, paths: tuple[str, ...], batch: tuple[str, ...]) -> None:
    """Remove files or a batch from an index (删除文本).

    A PATH is a file or folder that was indexed, or a name from `taoci info --sources`. It need not exist any
    more, and it is never touched.
    """
    if not paths and not batch:
        raise click.UsageError("Name a PATH to take out, or a --batch.")
    before = index.characters
    removed = index.remove(paths, batch=batch)
    sources = f"{'text from ' * bool(batch)}{counted(removed.sources, 'source')}"
    summary = f"Removed {sources}: {index.characters - before:+,} characters."
    if holders := removed.holders:
        unshown = [f"and {len(holders) - _HOLDERS_SHOWN:,} more"] * (len(holders) > _HOLDERS_SHOWN)
        names = "".join(f"\n  {plain(name)}" for name in (*holders[:_HOLDERS_SHOWN], *unshown))
        say(f"{summary} The text stays in the index, whole or in part, until these are removed too:{names}")
    else:
        say(f"{summary} `taoci compact` erases every trace, and frees the space.")


@command("taoci merge all.idx north.idx south.idx")
@store_argument
@click.argument("others", metavar="OTHER...", nargs=-1, required=True, callback=expand_wildcards)
def merge(store: str, others: tuple[str, ...], resources: Options) -> None:
    """Add other indexes to an index (合并索引).

    Nothing is recounted or replaced. Batches keep their names, review decisions come too, and the OTHER indexes
    stay as they are. STORE is created if need be.
    """
    max_len = None
    if not os.path.exists(store) or (os.path.isdir(store) and not os.listdir(store)):
        with open_index(others[0]) as first:
            max_len = first.chosen_max_len
    with open_index(store, resources, create=True, max_len=max_len) as index:
        try:
            say(str(index.merge(others)))
        except taoci.TaociError:
            index.discard_if_new()
            raise


@index_command("taoci compact news.idx", "taoci compact news.idx --max-len 8")
@click.option("--max-len", type=int, metavar="N", help="Recount from the stored text, for words up to this long.")
def compact(index: taoci.Index, max_len: int | None = None) -> None:
    """Free disk space, and erase removed text (整理索引)."""
    from rich.filesize import decimal

    before = index.bytes_on_disk
    index.compact(max_len=max_len)
    say(f"Compacted: {decimal(before)} before, {decimal(index.bytes_on_disk)} now.")


@command("taoci check news.idx")
@store_argument
def check(store: str, resources: Options) -> None:
    """Check an index for damage (检查索引).

    Each problem is listed with what can be done about it, and the exit status is then 1.
    """
    with open_index(store, resources) as index:
        problems = index.check()
    if problems:
        raise click.ClickException("\n".join([f"{store} has {counted(len(problems), 'problem')}:", *problems]))
    write_lines([f"{plain(store)} is sound."])
