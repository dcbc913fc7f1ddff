"""What `taoci query` prints for one string: its figures, its neighbours as bars, and example sentences."""

from __future__ import annotations

import heapq
import os
import shutil
import textwrap
from itertools import zip_longest

from rich.cells import cell_len

import taoci
from taoci_cli.tables import bar, end_of, facts, figure, in_context, pad, start_of
from taoci_cli.terminal import as_options, highlighted, plain, styled

_NEIGHBOURS = 6
_BAR_CELLS = 14
_SIDE_CELLS = 34
_LEAST_WIDTH, _MOST_WIDTH = 40, 120


def portrait(result: taoci.QueryResult) -> list[str]:
    width = min(max(shutil.get_terminal_size().columns, _LEAST_WIDTH), _MOST_WIDTH)
    lines = [highlighted(result.string)]
    if result.explanation:
        for sentence in map(plain, as_options(str(result.explanation)).splitlines()):
            # textwrap counts characters, so leave room for the second cell of each wide one.
            room = max(width - (cell_len(sentence) - len(sentence)), _LEAST_WIDTH // 2)
            lines += textwrap.wrap(sentence, room, initial_indent="  ", subsequent_indent="    ")
    if not result.count:
        return [*lines, *facts([("count", "0")], "  ")]
    split = f"  weakest at {' | '.join(result.split)}" if result.split else ""
    rows = [
        ("count", figure(result.count)),
        *([] if result.uses is None else [("uses", figure(result.uses))]),
        ("pmi", figure(result.pmi, 3) + split),
        ("score", figure(result.score, 4)),
        *([("kind", result.kind)] if result.kind and result.explanation and result.explanation.listed else []),
    ]
    lines += ["", *facts(rows, "  "), ""]
    left = _side("left", result.left_entropy, result.left, result.left_edges, result.count)
    right = _side("right", result.right_entropy, result.right, result.right_edges, result.count)
    blank = " " * _SIDE_CELLS
    if width > 2 * _SIDE_CELLS + 6:
        lines += [f"  {one}   {other}".rstrip() for one, other in zip_longest(left, right, fillvalue=blank)]
    else:
        lines += [f"  {line}".rstrip() for line in [*left, "", *right]]
    if result.examples:
        lines += ["", styled("  examples", bold=True), *_examples(result.examples, width)]
    if not result.examples_complete:
        lines.append(styled("  The search for examples stopped early, at its time limit.", dim=True))
    return lines


def _side(name: str, entropy: float, neighbours: dict[str, int], edges: int, count: int) -> list[str]:
    """Lines of `_SIDE_CELLS` cells: a heading, then a bar for each of the commonest neighbours."""
    everyone = [*neighbours.items(), *[("edge", edges)] * bool(edges)]
    commonest = heapq.nsmallest(_NEIGHBOURS, everyone, key=lambda pair: (-pair[1], pair[0]))
    lines = [styled(pad(f"{name} entropy {figure(entropy, 3)}", _SIDE_CELLS), bold=True)]
    digits = len(figure(commonest[0][1]))
    for neighbour, times in commonest:
        marks = pad(bar(_BAR_CELLS * times / commonest[0][1]), _BAR_CELLS)
        numbers = pad(f"{figure(times):>{digits}} {times / count:4.0%}", _SIDE_CELLS - _BAR_CELLS - 6)
        at_edge = neighbour == "edge"
        lines.append(f"{styled(pad(neighbour, 4), dim=at_edge)} {styled(marks, fg='cyan', dim=at_edge)} {numbers}")
    if others := len(everyone) - len(commonest):
        lines.append(styled(pad(f"and {others:,} more", _SIDE_CELLS), dim=True))
    return lines


def _examples(examples: list[taoci.Example], width: int) -> list[str]:
    """A line a sentence, with the word in one column down the page and the source at the end."""
    sources = [end_of(plain(os.path.basename(example.source)), width // 4) for example in examples]
    room = width - 5 - cell_len(examples[0].word) - max(map(cell_len, sources))
    befores = [end_of(plain(example.before), room // 2) for example in examples]
    indent = max(map(cell_len, befores))
    afters = [start_of(plain(example.after), room - indent) for example in examples]
    word, widths = examples[0].word, (2 + indent, max(map(cell_len, afters)))
    return [
        in_context(left, word, right, name, widths) for left, right, name in zip(befores, afters, sources, strict=True)
    ]
