"""`taoci tune`: learn the classic filter's thresholds, and print how well they do."""

from __future__ import annotations

from typing import Any

import click

import taoci
from taoci_cli.options import edges_option, index_command, report_format_option
from taoci_cli.terminal import say, write_json, write_lines

_SOURCES = {"decisions": "review decisions", "known": "the known words", "dictionary": "the general dictionary"}


@index_command(
    "taoci tune news.idx --known glossary.txt",
    "taoci words news.idx --preset tuned",
)
@click.option("--known", metavar="FILE", multiple=True, help="Learn from this file's words. Repeatable.")
@click.option("--dictionary", is_flag=True, help="Learn from a general dictionary (jieba's).")
@edges_option
@click.option("--dry-run", is_flag=True, help="Print the thresholds, and do not save them.")
@report_format_option
def tune(index: taoci.Index, dry_run: bool, format: str, **options: Any) -> None:
    """Learn PMI and entropy limits from examples (调阈值).

    It finds the count, PMI and entropy that best tell words from other candidates, and saves them for
    `words --preset tuned`. It learns from review decisions, or from the general dictionary if there are
    none yet. With --known or --dictionary, a candidate that is not listed there counts as no word.

    To find words of one sort, such as diseases, use `words --like FILE` instead.
    """
    tuning = index.tune(**options, save=not dry_run)
    if format == "jsonl":
        figures = vars(tuning) | {"f1": tuning.f1}
        write_json(vars(figures.pop("thresholds")) | figures)
    else:
        write_lines(_report(tuning))
    if not dry_run:
        say("Saved. List what passes with `taoci words STORE --preset tuned`.")
    elif not tuning.useful:
        say(
            "These thresholds do not tell the words apart, and would not be saved. Try `taoci words STORE --like FILE`."
        )


def _report(tuning: taoci.Tuning) -> list[str]:
    found = tuning.thresholds
    pmi = ",".join(f"{value:g}" for value in found.min_pmi)
    edges = "" if found.edges == "distinct" else f" --edges {found.edges}"
    return [
        f"Examples    {tuning.words:,} words and {tuning.non_words:,} others, by {_SOURCES[tuning.source]}",
        f"Thresholds  --min-count {found.min_count} --min-pmi {pmi} --min-entropy {found.min_entropy:g}{edges}",
        f"Held out    {tuning.held_out:,} examples: "
        f"precision {tuning.precision:.3f}, recall {tuning.recall:.3f}, F1 {tuning.f1:.3f}",
    ]
