"""Which lines of a PDF are running heads, and which go on from each other in a paragraph or a table's cell."""

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from operator import attrgetter
from statistics import median
from typing import NamedTuple

from taoci.reading.formats.pdf_page import Layer, Line, Page
from taoci.reading.wrapping import are_separate_items, joint

_PAGES_COMPARED = 4  # on each side of a page, to find its running heads
_MARGIN_SHARE = 0.13  # of the page's height, at the top and at the bottom
_PAGE_NUMBER = re.compile(r"[-—–·\s]*(?:(?:第|[Pp]age)\s*)?\d+\s*页?(?:[\s/,，]*(?:共|of)?\s*\d+\s*页?)?[-—–·\s]*")
_NUMBERING = re.compile(r"[\d\s]+")
_PUNCTUATION = re.compile("[，。；、,]")
_UNFINISHED = re.compile(r"[\w，、]")
# What must fit at the end of a line, or else moves to the next: a Latin word, or a character with its punctuation.
_UNBREAKABLE = re.compile("[（“《(]?(?:[!-~]+|.)[，。、；：）”》]*")
_LIST_ITEM = re.compile(r"[（(]?(?:\d\d?|[一二三四五六七八九十]+)(?:[)）、]|[.．](?!\d))|[•●■□◆√]")
# In widths of a character
_SHORT_OF_MARGIN, _INDENT, _SAME_COLUMN, _NARROWEST, _WIDEST_LEADING = 1.5, 1.5, 4, 8, 3.2
_CELL_PADDING = 7  # points, on each side
_LINES_NEARBY = 60  # in the file's order, among which a line's margin is sought
_TALLEST_CELL = 12  # lines, in a table without rules


def without_running_heads(pages: Iterable[Page]) -> Iterator[Page]:
    """Leaves out page numbers, and text in the top or bottom margin that nearby pages have at the same height."""
    recent: deque[tuple[Page, dict[Line, float]]] = deque(maxlen=2 * _PAGES_COMPARED + 1)
    for page in chain(pages, [[]] * _PAGES_COMPARED):
        recent.append((page, dict(chain.from_iterable(map(_in_margins, page)))))
        if len(recent) > _PAGES_COMPARED:
            page, outer = recent[-_PAGES_COMPARED - 1]
            others = [lines for other, lines in recent if other and other is not page]
            heads = {line for line, place in outer.items() if _is_running_head(line, place, others)}
            yield [layer._replace(lines=[line for line in layer.lines if line not in heads]) for layer in page]


def _in_margins(layer: Layer) -> Iterator[tuple[Line, float]]:
    """The lines that might be running heads, each with its distance from the top, or negative, from the bottom."""
    left, top, right, bottom = layer.page
    usual_size = median(line.size for line in layer.lines)
    for line in layer.lines:
        place = min(line.middle - top, line.middle - bottom, key=abs)
        if abs(place) < _MARGIN_SHARE * (bottom - top) and not _cell_of(line, layer):
            is_slide_title = right - left > bottom - top and line.size > 1.3 * usual_size
            is_prose = _PUNCTUATION.search(line.text) and any(
                line.size / 2 < abs(other.middle - line.middle) < 2.2 * line.size for other in layer.lines
            )
            if not is_slide_title and not is_prose:
                yield line, place


def _is_running_head(line: Line, place: float, other_pages: list[dict[Line, float]]) -> bool:
    if _PAGE_NUMBER.fullmatch(line.text):
        return True
    own = {_NUMBERING.sub("", line.text)}
    level = [
        {_NUMBERING.sub("", other.text) for other, its_place in lines.items() if abs(its_place - place) < line.size / 4}
        for lines in other_pages
    ]
    # A line of the body may recur too, but then most pages have text of their own at its height. The heads need not
    # all be the same: left and right pages may differ, and a new chapter brings a new one.
    recurring = sum(any(texts & other for other in (own, *level) if other is not texts) for texts in level)
    return any(own & texts for texts in level) and recurring >= max(min(2, len(level)), 0.7 * len(level))


class _Unfinished(NamedTuple):
    """A paragraph whose last line may run on to the next page."""

    text: str
    line: Line
    layout: "_Layout"


def paragraphs(pages: Iterable[Page], joins: bool) -> Iterator[str]:
    """Each on a line of its own."""
    held: _Unfinished | None = None
    for page in pages:
        for layer in page:
            if not layer.lines:
                continue
            layout = _Layout(layer)
            chains = list(layout.chains()) if joins else [[line] for line in layer.lines]
            texts = ["".join([one[0].text, *map(_continuation, pairwise(one))]) for one in chains]
            if layer is page[0] and joins:
                if held:
                    first = next((n for n, one in enumerate(chains) if _are_alike(held.line, one[0])), 0)
                    if held.layout.runs_on(held.line, chains[first][0]) and not _cell_of(chains[first][0], layer):
                        texts[first] = held.text + joint(held.text, texts[first]) + texts[first]
                    else:
                        yield held.text + "\n"
                # Footnotes, in smaller type, may follow the last line of the body.
                longest = max(layer.lines, key=lambda line: len(line.text) * line.size**2)
                last = max(n for n, one in enumerate(chains) if not n or one[-1].size > 0.92 * longest.size)
                is_finished = texts[last][-1] in "。！？"
                held = None if is_finished else _Unfinished(texts.pop(last), chains[last][-1], layout)
            yield "".join(text + "\n" for text in texts)
    if held:
        yield held.text + "\n"


def _continuation(pair: tuple[Line, Line]) -> str:
    return joint(pair[0].text, pair[1].text) + pair[1].text


class _Layout:
    """Judges the lines of one layer of a page."""

    def __init__(self, layer: Layer) -> None:
        self._layer, self._lines = layer, layer.lines
        self._numbers = {line: number for number, line in enumerate(layer.lines)}
        self._by_height = sorted(layer.lines, key=attrgetter("middle"))
        # A double-spaced page has wider steps from line to line, and then has them throughout.
        steps = [(then.middle - one.middle) / (one.size or 1) for one, then in pairwise(layer.lines)]
        self._widest_leading = max(_WIDEST_LEADING, min(1.1 * median(steps), 5)) if len(steps) > 4 else _WIDEST_LEADING
        self._below = {line: self._find_below(line) for line in layer.lines}

    def chains(self) -> Iterator[list[Line]]:
        """The lines of each paragraph."""
        following: dict[Line, Line] = {}
        taken: set[Line] = set()
        for line, then in zip(self._lines, [*self._lines[1:], None], strict=True):
            if below := self._below[line]:
                goes_on = self._wraps(line, below)
            else:  # from the foot of a column to the head of the next
                below = then if then and then.left > line.right and then.middle < line.middle - line.size else None
                goes_on = below is not None and self.runs_on(line, below)
            if below and goes_on and below not in taken:
                following[line] = below
                taken.add(below)
        # Verse and lists may have lines of one length, which look as if they reached a margin.
        in_cells = {
            line: below
            for line, below in following.items()
            if _cell_of(line, self._layer) or self._fills_unruled_cell(line, below)
        }
        at_margin = [line in following and line not in in_cells for line in self._lines]
        if are_separate_items([line.text for line in self._lines], at_margin):
            following = in_cells
        # On an odd page the links could form a ring, in which no line is the first. Those come last, and are not lost.
        waiting = set(self._lines)
        for line in sorted(self._lines, key=taken.__contains__):
            lines = []
            while line in waiting:
                waiting.remove(line)
                lines.append(line)
                line = following.get(line, line)
            if lines:
                yield lines

    def runs_on(self, line: Line, then: Line) -> bool:
        """Whether a line of prose had no room for the start of this one, at the top of another column or page."""
        return not _cell_of(line, self._layer) and _can_go_on(line, then) and self._reaches_margin(line, then)

    def _find_below(self, line: Line) -> Line | None:
        then = self._lines[(self._numbers[line] + 1) % len(self._lines)]
        start = bisect_right(self._by_height, line.middle + 0.6 * line.size, key=attrgetter("middle"))
        for other in self._by_height[start : start + _LINES_NEARBY]:
            if other.middle > line.middle + self._widest_leading * line.size:
                break
            # A short last line may end before the indented line above it starts.
            is_outdented = other is then and 0 < line.left - other.left < (_SAME_COLUMN - 1) * line.size
            if other.left < line.right and (other.right > line.left or is_outdented):
                return other
        return None

    def _wraps(self, line: Line, below: Line) -> bool:
        if not _can_go_on(line, below) or self._layer.rules.lie_between(line, below):
            return False
        if (cell := _cell_of(line, self._layer)) != _cell_of(below, self._layer):
            return False
        if cell:
            room = cell[1] - line.right + min(line.left, below.left) - cell[0] - 2 * _CELL_PADDING
            if room < _needed(below) + line.size / 2:
                return True
        elif self._fills_unruled_cell(line, below):
            return True
        is_indented = _INDENT * line.size < below.left - line.left < _SAME_COLUMN * line.size
        if is_indented and not _UNFINISHED.match(line.text[-1]):  # otherwise it is a hanging indent
            return False
        return self._reaches_margin(line, below, 0 if is_indented else _SHORT_OF_MARGIN)

    def _reaches_margin(self, line: Line, then: Line, slack: float = _SHORT_OF_MARGIN) -> bool:
        size = line.size
        if line.right - line.left < _NARROWEST * size:
            return False
        column = [other for other in self._nearby(line) if abs(other.left - line.left) <= 2 * _SAME_COLUMN * size]
        reach = line.right + _needed(then) + slack * size
        level = [other for other in column if line.right - size / 2 < other.right < reach]
        flush = [other for other in level if abs(other.right - line.right) < size / 2]
        prose = sum(1 for other in level if _PUNCTUATION.search(other.text, 0, len(other.text) - 1))
        # The longest items of a list are at no margin. Nor is a line much shorter than others that start where it
        # does, unless those span several columns: then several lines of prose end where this one does.
        if all(other.right < reach for other in column):
            left, _, right, _ = self._layer.page
            return prose > 0 or len(flush) >= max(5, len(column) / 2) or line.right > right - (right - left) / 5
        return prose >= 2 and sum(_UNFINISHED.match(other.text[-1]) is not None for other in flush) >= 3

    def _fills_unruled_cell(self, line: Line, below: Line) -> bool:
        """Files give a table cell by cell: a few lines, one below the other, and then a step to the right."""
        lines = self._lines
        first = last = self._numbers[line]
        while last + 1 < len(lines) and self._below[lines[last]] is lines[last + 1] and last - first < _TALLEST_CELL:
            last += 1
        if last == first:
            return False
        while first and self._below[lines[first - 1]] is lines[first] and last - first < _TALLEST_CELL:
            first -= 1
        steps = [pair for at in (first - 1, last) if at >= 0 and len(pair := lines[at : at + 2]) == 2]
        in_row = any(one.right < then.left and then.middle < one.middle + _INDENT * one.size for one, then in steps)
        if not in_row or last - first >= _TALLEST_CELL or below.middle - line.middle > 2 * line.size:
            return False
        widths = (
            other.right - other.left
            for other in self._nearby(line)
            if min(abs(other.left - line.left), abs(other.left + other.right - line.left - line.right)) < 1
            and (other in lines[first : last + 1] or other.right < line.right + _SAME_COLUMN * line.size)
        )
        return max(widths) < line.right - line.left + _needed(below) - 1

    def _nearby(self, line: Line) -> list[Line]:
        number = self._numbers[line]
        return self._lines[max(0, number - _LINES_NEARBY) : number + _LINES_NEARBY]


def _cell_of(line: Line, layer: Layer) -> tuple[int, int] | None:
    """Where the nearest vertical rules stand on each side of the line."""
    walls = layer.rules.upright(line.middle)
    centre = (line.left + line.right) / 2
    left, right = max((x for x in walls if x < centre), default=0), min((x for x in walls if x > centre), default=0)
    return (round(left), round(right)) if left and right else None


def _can_go_on(line: Line, then: Line) -> bool:
    """Not after the end of a sentence, where it makes no difference, and not into a heading or the next of a list."""
    is_item = _LIST_ITEM.match(then.text) and line.text[-1] != "（"
    return line.text[-1] not in "。！？" and not is_item and (len(then.text) < 3 or _are_alike(line, then))


def _are_alike(line: Line, other: Line) -> bool:
    return 0.75 * line.size < other.size < 1.33 * line.size


def _needed(line: Line) -> float:
    """The room that the start of this line would have taken at the end of the one above."""
    start = _UNBREAKABLE.match(line.text)
    return line.size * sum(0.6 if char.isascii() else 1 for char in start[0]) if start else 0
