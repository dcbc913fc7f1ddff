"""`taoci info`: print an index's sources, batches, size and settings."""

from __future__ import annotations

import click

import taoci
from taoci_cli.options import example, report_format_option, store_argument
from taoci_cli.session import open_index
from taoci_cli.terminal import counted, plain, write_json, write_lines

_BATCHES_SHOWN = _SOURCES_SHOWN = 8


@click.command(epilog=example("taoci info news.idx", "taoci info news.idx --format jsonl"))
@store_argument
@click.option("--sources", is_flag=True, help="List every source and batch, and not only a few.")
@report_format_option
def info(store: str, sources: bool, format: str) -> None:
    """Show what an index holds (索引信息)."""
    with open_index(store) as index:
        about = index.info()
        names = index.sources()[: None if sources else _SOURCES_SHOWN]
        decisions = list(index.decisions.all().values())
    accepted, rejected = decisions.count("accepted"), decisions.count("rejected")
    if format == "jsonl":
        record = vars(about) | {"accepted": accepted, "rejected": rejected}
        record["batches"] = [{"name": batch.name, "characters": batch.characters} for batch in about.batches]
        if sources:
            record["source_names"] = names
        # A name that is not UTF-8 comes out as JSON's own escapes.
        write_json(record)
    else:
        review = f"{accepted:,} accepted, {rejected:,} rejected" if decisions else "no decisions yet"
        write_lines(_describe(store, about, names, review, sources))


def _describe(store: str, about: taoci.Info, names: list[str], review: str, in_full: bool) -> list[str]:
    from rich.filesize import decimal

    from taoci_cli.tables import facts

    latest = about.batches[None if in_full else -_BATCHES_SHOWN :]
    batches = facts((plain(batch.name), counted(batch.characters, "character")) for batch in latest) if latest else []
    unshown = f", of which the latest {len(latest)}:" if len(latest) < len(about.batches) else ""
    similar = about.similar[: None if in_full else _SOURCES_SHOWN]
    is_spread = about.spread_min_count > about.default_min_count
    thin = f", or {about.spread_min_count} for a word that is spread thinly" if is_spread else ""
    lag = f"{about.unswept:.1%} of the text has changed since they were sought; `taoci score --full` seeks them now"
    return facts(
        [
            ("Index", f"{plain(store)} (format {about.format_version})"),
            ("Characters", f"{about.characters:,} ({about.han_characters:,} Han)"),
            ("Size on disk", f"{decimal(about.bytes_on_disk)} in {counted(about.segments, 'segment')}"),
            ("Settings", f"words of up to {about.longest_term} characters, counted up to {about.max_len}"),
            ("Least count", f"{about.default_min_count}{thin}"),
            ("Scores", "current" if about.scores_current else "not current; `taoci score` or `words` renews them"),
            *([("Thin words", lag)] if about.unswept else []),
            ("Review", review),
            ("Batches", f"{len(about.batches):,}{unshown}"),
            *(("", line) for line in batches),
            *([("", "… --sources lists them all")] if unshown else []),
            ("Sources", f"{about.sources:,}"),
            *(("", plain(name)) for name in names),
            *([("", "… --sources lists them all")] if len(names) < about.sources else []),
            *([("Nearly the same", f"{counted(len(about.similar), 'pair')}; both files count")] if similar else []),
            *(("", f"{plain(one)} and {plain(other)}") for one, other in similar),
            *([("", "… --sources lists them all")] if len(similar) < len(about.similar) else []),
        ]
    )
