"""Asks PDFium where the text and the rules of a page stand, and puts the text together into lines.

Text may run in four directions. Each is turned so that it runs from left to right, with the next line below.
Vertical Chinese (竖排) then needs no case of its own: it runs down the page, and its next line is to the left.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_float, c_int
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from pypdfium2 import raw

Box = tuple[float, float, float, float]  # left, top, right, bottom, with y growing downwards
RIGHT, DOWN, LEFT, UP = range(4)

_TOKEN = re.compile(r"\S+")
_THICKEST_RULE = 3  # points
_MAX_PATH_POINTS, _MAX_RULES = 2000, 5000  # more make a drawing, not a table
# In widths of a character. Typesetters leave a quarter between Chinese and Latin, and a space is a half.
_WIDEST_TRACKING, _NARROWEST_GUTTER, _WIDEST_SPACE = 0.45, 0.9, 1.3


@dataclass(slots=True, eq=False)
class Line:
    """Text on one baseline, with no wide gap or rule in it. A row of a table has one for each cell."""

    text: str
    left: float
    right: float
    middle: float  # its height on the page
    size: float  # of its type


class Rules:
    """The horizontal and vertical strokes of a page, found by their height."""

    def __init__(self, boxes: list[Box]) -> None:
        self._bands: dict[int, list[Box]] = defaultdict(list)  # the rules that touch each band of 16 points
        for box in boxes:
            for band in range(max(int(box[1] - 2) >> 4, -1000), min(int(box[3] + 2) >> 4, 1000) + 1):
                self._bands[band].append(box)

    def upright(self, height: float) -> list[float]:
        """Where vertical rules cross this height."""
        near = self._bands.get(int(height) >> 4, ())
        return [
            left
            for left, top, right, bottom in near
            if top - 1 < height < bottom + 1 and bottom - top > right - left + 2
        ]

    def lie_between(self, line: Line, below: Line) -> bool:
        """An underline does not count, and starts no further left than its text."""
        return any(
            line.middle < top and bottom < below.middle and left < line.left - 1 and right > line.right - line.size
            for band in range(int(line.middle) >> 4, (int(below.middle) >> 4) + 1)
            for left, top, right, bottom in self._bands.get(band, ())
        )


class Layer(NamedTuple):
    """The text of a page that runs in one direction."""

    lines: list[Line]  # in the order of the file, which is mostly that of reading
    rules: Rules
    page: Box


Page = list[Layer]  # the one with the most text comes first


class _Token(NamedTuple):
    """Characters with no white space between them."""

    text: str
    first: Box  # of its first character
    last: Box
    start: int  # in the page's text
    after_space: bool  # one that the file has, not one that PDFium has inferred from a gap


def read_page(page: Any) -> Page:
    objects = [raw.FPDFPage_GetObject(page.raw, number) for number in range(raw.FPDFPage_CountObjects(page.raw))]
    strokes = list(_strokes(objects))
    _keep_repeated_lines(objects)
    left, bottom, right, top = page.get_bbox()
    with closing(page.get_textpage()) as stored:
        text = _PageText(stored)
        layers = []
        for direction, tokens in _by_direction(list(text.tokens())):
            rules = Rules([_turned(box, direction) for box in strokes] if len(strokes) <= _MAX_RULES else [])
            lines = _lines(tokens, text, direction, rules)
            # PDFium sorts vertical lines from left to right, which is backwards.
            if direction and 2 * sum(one.middle > then.middle + 1 for one, then in pairwise(lines)) > len(lines):
                lines.reverse()
            layers.append(Layer(lines, rules, _turned((left, -top, right, -bottom), direction)))
    return layers


class _PageText:
    def __init__(self, stored: Any) -> None:
        self._page, self._box = stored.raw, raw.FS_RECTF()
        self._text: str = stored.get_text_range()
        # PDFium counts a character beyond U+FFFF as two.
        self._doubles = [match.start() for match in re.finditer("[\U00010000-\U0010ffff]", self._text)]

    def tokens(self) -> Iterator[_Token]:
        for match in _TOKEN.finditer(self._text):
            start, end = match.span()
            spaced = start > 0 and self._text[start - 1] not in "\r\n"
            first = self._box_at(start)
            last = self._box_at(end - 1) if end - start > 1 else first
            yield _Token(
                match[0],
                first,
                last,
                start,
                spaced and not raw.FPDFText_IsGenerated(self._page, self._index(start - 1)),
            )

    def characters(self, token: _Token) -> Iterator[_Token]:
        for at, char in enumerate(token.text, token.start):
            box = self._box_at(at)
            yield _Token(char, box, box, at, token.after_space and at == token.start)

    def _index(self, at: int) -> Any:
        return raw.FPDFText_GetCharIndexFromTextIndex(self._page, at + bisect_left(self._doubles, at))

    def _box_at(self, at: int) -> Box:
        box = self._box  # if this fails, the character is taken to stand where the last one did
        raw.FPDFText_GetLooseCharBox(self._page, self._index(at), box)
        return box.left, -box.top, box.right, -box.bottom


def _by_direction(tokens: list[_Token]) -> list[tuple[int, list[_Token]]]:
    """The commonest direction first. A lone character shows none, and takes that one."""
    own = [_direction(token.first, token.last) for token in tokens]
    votes: Counter[int | None] = Counter()
    for token, direction, then in zip(tokens, own, [*tokens[1:], None], strict=False):
        # Some programs place each character of vertical text by itself.
        is_lone = then and len(token.text) == len(then.text) == 1 and not token.text.isascii()
        votes[_direction(token.last, then.first) if then and is_lone else direction] += len(token.text)
    del votes[None]
    usual = max(votes, key=votes.__getitem__, default=None) or RIGHT
    groups: dict[int, list[_Token]] = {usual: []} if tokens else {}
    for token, direction in zip(tokens, own, strict=True):
        groups.setdefault(usual if direction is None else direction, []).append(token)
    return list(groups.items())


def _direction(one: Box, then: Box) -> int | None:
    """In which the second box lies from the first. None if it is too near, or askew."""
    across, down = then[0] + then[2] - one[0] - one[2], then[1] + then[3] - one[1] - one[3]  # twice the distances
    size = _size(one)
    if abs(down) < size < abs(across):
        return RIGHT if across > 0 else LEFT
    return (DOWN if down > 0 else UP) if abs(across) < size < abs(down) else None


def _size(box: Box) -> float:
    return max(box[2] - box[0], box[3] - box[1])  # some fonts give only the box of the ink, which for 一 is flat


def _turned(box: Box, direction: int) -> Box:
    for _ in range(direction):
        box = box[1], -box[2], box[3], -box[0]
    return box


def _lines(tokens: list[_Token], text: _PageText, direction: int, rules: Rules) -> list[Line]:
    lines: list[Line] = []
    waiting = tokens[::-1]
    while waiting:
        token = waiting.pop()
        first, last = _turned(token.first, direction), _turned(token.last, direction)
        left, right, middle, size = first[0], last[2], (first[1] + first[3]) / 2, max(_size(first), _size(last))
        walls = rules.upright(middle)
        # PDFium may see no gap between two full cells, or between two lines.
        if len(token.text) > 1 and (
            abs((last[1] + last[3]) / 2 - middle) > size or any(first[2] - 1 < x < last[0] + 1 for x in walls)
        ):
            waiting += reversed(list(text.characters(token)))
            continue
        line = lines[-1] if lines else Line("", right + 1000, 0, 0, 0)
        gap, unit = left - line.right, max(size, line.size)
        reach = _WIDEST_SPACE if token.after_space or len(token.text) == 1 else _NARROWEST_GUTTER
        if (
            not line.text
            or abs(middle - line.middle) > 0.6 * unit
            or not -unit < gap < reach * unit
            or any(line.right - unit / 3 < x < left + unit / 3 for x in walls)
        ):
            lines.append(Line(token.text, left, right, middle, size))
            continue
        is_latin = line.text[-1].isascii() and token.text[0].isascii()
        # A justified line may be stretched so far that each Chinese character stands apart.
        is_stretched = len(token.text) == 1 and min(line.text[-1], token.text) > "\x7f" and line.text[-1].isalpha()
        widest = 0.1 if is_latin else _WIDEST_SPACE if is_stretched else _WIDEST_TRACKING
        is_spaced = token.after_space or gap > widest * unit
        if right - left > line.right - line.left:  # the longer part says more of the line's type than a bullet does
            line.middle, line.size = middle, size
        line.text, line.right = line.text + " " * is_spaced + token.text, right
    return lines


def _strokes(objects: list[Any]) -> Iterator[Box]:
    """The straight lines that are drawn on the page. A filled area, such as a cell's shading, has none."""
    x, y, fill, stroke, matrix = c_float(), c_float(), c_int(), c_int(), raw.FS_MATRIX()
    for path in objects:
        if raw.FPDFPageObj_GetType(path) != raw.FPDF_PAGEOBJ_PATH:
            continue
        if _is_thin(box := _bounds(path)):
            yield from [box] * (_size(box) > _THICKEST_RULE)
            continue
        raw.FPDFPath_GetDrawMode(path, fill, stroke)
        if not (1 if stroke.value else 8) < (count := raw.FPDFPath_CountSegments(path)) <= _MAX_PATH_POINTS:
            continue
        raw.FPDFPageObj_GetMatrix(path, matrix)
        start = (0.0, 0.0)
        for number in range(count):
            raw.FPDFPathSegment_GetPoint(segment := raw.FPDFPath_GetPathSegment(path, number), x, y)
            end = (
                matrix.a * x.value + matrix.c * y.value + matrix.e,
                -(matrix.b * x.value + matrix.d * y.value + matrix.f),
            )
            box = min(start[0], end[0]), min(start[1], end[1]), max(start[0], end[0]), max(start[1], end[1])
            if raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_LINETO and _is_thin(box):
                yield box
            start = end


def _is_thin(box: Box) -> bool:
    return min(box[2] - box[0], box[3] - box[1]) <= _THICKEST_RULE


def _bounds(thing: Any) -> Box:
    left, bottom, right, top = c_float(), c_float(), c_float(), c_float()
    raw.FPDFPageObj_GetBounds(thing, left, bottom, right, top)
    return left.value, -top.value, right.value, -bottom.value


def _keep_repeated_lines(objects: list[Any]) -> None:
    """Text in a font that is neither embedded nor installed has no height, and PDFium then takes a line that is like
    one just above it for a shadow of that, and drops it. A tilt that is too slight to matter gives it a height.
    """
    texts = [thing for thing in objects if raw.FPDFPageObj_GetType(thing) == raw.FPDF_PAGEOBJ_TEXT]
    boxes = map(_bounds, texts[:: len(texts) // 4 + 1])
    if any(bottom <= top or right <= left for left, top, right, bottom in boxes):
        for thing in texts:
            raw.FPDFPageObj_Transform(thing, 1, 1e-4, 1e-4, 1, 0, 0)
