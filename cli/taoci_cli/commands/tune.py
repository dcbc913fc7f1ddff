"""`taoci tune`: learn the classic filter's thresholds, and print how well they do."""

import json

import click

import taoci
from taoci_cli.options import (
    Options,
    edges_option,
    example,
    report_format_option,
    resource_options,
    store_argument,
)
from taoci_cli.session import open_index
from taoci_cli.terminal import say, write_lines

_SOURCES = {
    "decisions": "review decisions",
    "known": "the known words",
    "dictionary": "the general dictionary",
}


@click.command(
    epilog=example(
        "taoci tune news.idx --known glossary.txt",
        "taoci words news.idx --preset tuned",
    )
)
@store_argument
@click.option("--known", metavar="FILE", multiple=True, help="Learn from this file's words. Repeatable.")
@click.option("--dictionary", is_flag=True, help="Learn from a general dictionary (jieba's).")
@edges_option
@click.option("--dry-run", is_flag=True, help="Print the thresholds, and do not save them.")
@report_format_option
@resource_options
def tune(
    store: str,
    known: tuple[str, ...],
    dictionary: bool,
    edges: str | None,
    dry_run: bool,
    format: str,
    resources: Options,
) -> None:
    """Learn PMI and entropy limits from examples (调阈值).

    It finds the count, PMI and entropy that best tell words from other candidates, and saves them for
    `words --preset tuned`. It learns from review decisions, or from the general dictionary if there are
    none yet. With --known or --dictionary, a candidate that is not listed there counts as no word.

    To find words of one sort, such as diseases, use `words --like FILE` instead.
    """
    with open_index(store, resources) as index:
        tuning = index.tune(known=known, dictionary=dictionary, edges=edges or "distinct", save=not dry_run)
    if format == "jsonl":
        figures = vars(tuning) | {"f1": tuning.f1}
        write_lines([json.dumps(vars(figures.pop("thresholds")) | figures)])
    else:
        write_lines(_report(tuning))
    if not dry_run:
        say("Saved. List what passes with `taoci words STORE --preset tuned`.")
    elif not tuning.useful:
        say(
            "These thresholds do not tell the words apart, and would not be saved. Try `taoci words STORE --like FILE`."
        )


def _report(tuning: "taoci.Tuning") -> list[str]:
    found = tuning.thresholds
    pmi = ",".join(f"{value:g}" for value in found.min_pmi)
    edges = "" if found.edges == "distinct" else f" --edges {found.edges}"
    return [
        f"Examples    {tuning.words:,} words and {tuning.non_words:,} others, by {_SOURCES[tuning.source]}",
        f"Thresholds  --min-count {found.min_count} --min-pmi {pmi} --min-entropy {found.min_entropy:g}{edges}",
        f"Held out    {tuning.held_out:,} examples: "
        f"precision {tuning.precision:.3f}, recall {tuning.recall:.3f}, F1 {tuning.f1:.3f}",
    ]
