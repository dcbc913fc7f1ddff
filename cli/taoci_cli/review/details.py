"""The details of one string: its figures, neighbours, explanation and examples."""

import heapq
from collections.abc import Mapping
from typing import Any

import taoci
from taoci_cli.review.problems import refused_as
from taoci_cli.terminal import plain

# Reasons that the page leaves out: they tell the reader to give an option, or to open this page.
ADVICE = ("lower_the_cut", "accept_it")
_BARS = 8
_SENTENCES = 5
SCAN_SECONDS = {"quick": 0.05, "lingering": 1.0, "asked": 10.0}


def details(index: taoci.Index, string: str, edges: str) -> dict[str, Any]:
    """Figures, neighbours and explanation, in this index as it is now."""
    with refused_as("notAWord", string=string):
        found = index.query(string, edges=edges, explain=True)
    reasons = (found.explanation.verdict, *found.explanation.reasons) if found.explanation else ()
    return {
        "word": found.string,
        **{
            name: getattr(found, name)
            for name in ("score", "kind", "count", "pmi", "split", "left_entropy", "right_entropy")
        },
        "entropy": min(found.left_entropy, found.right_entropy),
        "left": _histogram(found.left, found.left_edges),
        "right": _histogram(found.right, found.right_edges),
        "reasons": [vars(each) for each in reasons if each.kind not in ADVICE],
    }


def examples(index: taoci.Index, string: str, batch: tuple[str, ...], scan: str) -> dict[str, Any]:
    found = index.examples(string, limit=_SENTENCES, seconds=SCAN_SECONDS[scan], batch=batch)
    return {"sentences": with_plain_sources([each._asdict() for each in found.sentences]), "complete": found.complete}


def with_plain_sources(lines: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A file's name may hold bytes that are no text."""
    return [line | {"source": plain(line["source"])} for line in lines]


def _histogram(neighbours: Mapping[str, int], edges: int) -> dict[str, Any]:
    commonest = heapq.nsmallest(_BARS, neighbours.items(), key=lambda item: (-item[1], item[0]))
    return {
        "commonest": commonest,
        "edges": edges,
        "others": sum(neighbours.values()) - sum(count for _, count in commonest),
        "other_kinds": len(neighbours) - len(commonest),
    }
