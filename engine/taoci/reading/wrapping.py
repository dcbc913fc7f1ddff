"""Finds text that was hard-wrapped at a fixed width (硬换行), and joins its lines into paragraphs again.

A file is judged a window at a time, since a collection may have wrapped stories among others, each at its own width.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from taoci.reading.guesses import Guess

WINDOW_CHARACTERS = 8000
_NARROWEST = 12
_ENOUGH_CUTS = 6  # lines that break off between two Chinese characters
# A paragraph's first line may have lost its indent, and a punctuation mark may hang past the margin.
_SHORTER, _LONGER = 4, 3
_SENTENCE_ENDS = "。！？!?…”」』：；"
_CLOSERS = "，。！？、：；”’」』）》"  # no paragraph starts with one


class _Break(NamedTuple):
    """The end of a line that has text, with the white space between it and the next such line."""

    above: str  # both lines without white space around them
    below: str
    line_ends: int  # 2 where the text is double-spaced
    indent: int  # of the line below
    end: int  # where `above` ends in the window
    start: int  # where `below` starts

    @property
    def cuts_chinese(self) -> bool:
        return _is_chinese(self.above[-1]) and _is_chinese(self.below[0])

    def is_full(self, width: int, slack: float) -> bool:
        """Whether the line reaches the margin. `slack` is the share of the width by which it may also miss."""
        size = len(self.above)
        if size > width + _LONGER:  # some programs count an ASCII character as half
            size = max(width, size - len(self.above.encode("ascii", "ignore")) // 2)
        is_near = -_SHORTER <= size - width <= _LONGER or abs(size - width) <= slack * width
        return is_near and not self.above.isascii()


class Unwrapper:
    """Joins the wrapped lines of one file, and reports what it did. If `trusting`, it needs less evidence."""

    def __init__(self, trusting: bool = False) -> None:
        self._trusting, self._slack = trusting, 0.3 if trusting else 0
        self._width = 0  # of the last window, if that was wrapped
        self._joined: Counter[int] = Counter()  # lines, by width
        self._suspected: Counter[int] = Counter()  # windows that may be wrapped and were left alone, by width
        self._windows = 0
        self._across = self._within = 0  # see `_cuts_words`

    def unwrapped(self, pieces: Iterable[str]) -> Iterator[str]:
        """The same text wherever it was cut into pieces."""
        rest = ""
        for piece in pieces:
            rest += piece
            done, start = [], 0
            while len(rest) - start >= WINDOW_CHARACTERS:
                window = rest[start : start + WINDOW_CHARACTERS]
                # Its last line may be incomplete, so the next window starts with that line again.
                text = window.rstrip()
                last_line = text[text.rfind("\n") + 1 :].lstrip()
                size = len(text) - len(last_line) or len(window)
                done.append(self._joined_text(window, size))
                start += size
            rest = rest[start:]
            if done:
                yield "".join(done)
        if rest:
            yield self._joined_text(rest, len(rest))

    def inspect(self, sample: str) -> None:
        """For text that is never joined by default: only prepares a warning."""
        self._joined_text(sample, len(sample))
        self._suspected.update(self._joined)
        self._joined.clear()

    def notices(self, label: str) -> Iterator[Guess]:
        if self._joined:
            yield Guess(
                f"{label} has text that is wrapped at about {self._joined.most_common(1)[0][0]} characters, so "
                f'{self._joined.total():,} lines were joined to the next. `join="none"` keeps the lines as they are.'
            )
        elif 2 * self._suspected.total() > self._windows:
            yield Guess(
                f"{label} seems to have lines that are wrapped at about {self._suspected.most_common(1)[0][0]} "
                'characters, which cuts words in two. If so, give `join="lines"`.'
            )

    def _joined_text(self, window: str, size: int) -> str:
        """The window's first `size` characters, with any wrapped lines joined."""
        self._windows += 1
        # Wrapped text that starts inside a long file goes on to the window's end, so only that need be looked at.
        is_inside = self._windows > 1 and size < len(window)
        if not self._width and not _may_be_wrapped(window[-len(window) // 4 :] if is_inside else window):
            return window[:size]
        breaks = list(_breaks(window.split("\n")))
        self._width = self._find_width(window, breaks)
        done: list[str] = []
        start = 0
        for wrap in _wraps(breaks, self._width, self._slack) if self._width else ():
            done += (window[start : wrap.end], joint(wrap.above, wrap.below))
            start = wrap.start
            self._joined[self._width] += 1
        return "".join([*done, window[start:size]])

    def _find_width(self, window: str, breaks: list[_Break]) -> int:
        """The width at which the window is plainly wrapped, or 0."""
        cuts = [cut for cut in breaks if len(cut.above) >= _NARROWEST and cut.cuts_chinese]
        sizes = Counter(len(cut.above) for cut in cuts)
        width = max(sizes, key=lambda size: 2 * sizes[size] + sizes[size - 1] + sizes[size - 2], default=0)
        if self._width and abs(width - self._width) <= _SHORTER:
            width = max(width, self._width)
        full = [cut for cut in cuts if cut.is_full(width, self._slack)]
        is_even = len(full) >= 0.8 * sum(len(cut.above) > width / 2 for cut in cuts)
        if self._width and abs(width - self._width) <= _SHORTER and is_even:  # the wrapped text goes on
            return width if self._cuts_words(window, full) else 0
        near = [cut for cut in cuts if 0.8 * width <= len(cut.above) <= 1.2 * width]
        if len(near) < _ENOUGH_CUTS:
            return 0
        # Prose has a full stop inside one line in five, or one in 250 characters. Verse, headlines and lists have none.
        is_prose = max(5, 250 / width) * sum("。" in cut.above for cut in near) >= len(near)
        is_unpunctuated = len(full) >= 5 * _ENOUGH_CUTS and all(cut.above.isalpha() for cut in full[::4])
        in_full_lines = sum(len(one.above) for one in breaks if one.is_full(width, self._slack))
        share = in_full_lines / sum(len(one.above) for one in breaks)
        looks_wrapped = is_even and len(full) >= _ENOUGH_CUTS and share >= 0.25 and (is_prose or is_unpunctuated)
        if looks_wrapped and self._cuts_words(window, full, 0 if is_prose else _ENOUGH_CUTS):
            return width
        if is_prose and len(near) >= len(breaks) / 4 and len(near) >= len(cuts) / 2:
            self._suspected[width] += 1
        return 0

    def _cuts_words(self, window: str, cuts: list[_Break], least: int = 0) -> bool:
        """Whether the pairs of characters across these line ends recur about as often as the pairs just before them.

        They do if the lines were cut at random places. Separate items that only happen to be of one length, such as
        verse or clipped reviews, have far fewer across. The counts add up over the file, since one window's are small.
        """
        text = "\n".join(dict.fromkeys(window.split("\n")))  # a line that is repeated whole proves nothing
        for cut in {cut.above: cut for cut in cuts}.values():
            self._across += cut.above[-1] + cut.below[0] in text
            self._within += text.count(cut.above[-2:]) > 1
        return self._trusting or self._across >= max(least, 0.8 * self._within - 1.3 * math.sqrt(self._within))


def joint(above: str, below: str) -> str:
    """What stands for the line end between two joined lines. Only Latin text is wrapped at a space."""
    pair = above[-1] + below[0]
    return " " if pair.isascii() and pair[1].isalnum() and not pair.isdigit() else ""


def _may_be_wrapped(text: str) -> bool:
    """A quick test that nearly all text fails: do two lines of prose, of like length, end without punctuation?"""
    lines = map(str.rstrip, text.split("\n"))
    unfinished = [line for line in lines if len(line) >= _NARROWEST and line[-1].isalpha()]
    if len(unfinished) < 2:
        return False
    if "。" not in text:  # classical text may have no punctuation at all
        return "，" not in text and not text.isascii()
    sizes = sorted(len(line) for line in unfinished if "。" in line)
    return any(longer <= 1.2 * size for size, longer in pairwise(sizes))


def _is_chinese(char: str) -> bool:
    return char >= "\u3400" and char.isalpha()


def _breaks(lines: list[str]) -> Iterator[_Break]:
    above, above_number, end, line_start = "", 0, 0, 0
    for number, line in enumerate(lines):
        if text := line.strip():
            indent = line.index(text[0])
            if above:
                yield _Break(above, text, number - above_number, indent, end, line_start + indent)
            above, above_number, end = text, number, line_start + indent + len(text)
        line_start += len(line) + 1


def _wraps(breaks: list[_Break], width: int, slack: float) -> Iterator[_Break]:
    """The breaks that lie inside a paragraph."""
    full = [one for one in breaks if one.is_full(width, slack)]
    line_ends, indent = _usual_gap(one for one in full if one.cuts_chinese)
    # Without an indent or a blank line to mark a new paragraph, a sentence that ends at the margin may end one too.
    paragraph_gap = _usual_gap(one for one in breaks if not one.is_full(width, slack))
    are_marked = paragraph_gap[0] > line_ends or paragraph_gap[1] > indent
    for one in full:
        may_end = one.above[-1] in _SENTENCE_ENDS and one.below[0] not in _CLOSERS
        if one.line_ends <= line_ends and one.indent <= indent and (are_marked or not may_end):
            yield one


def _usual_gap(breaks: Iterable[_Break]) -> tuple[int, int]:
    gaps = Counter((one.line_ends, one.indent) for one in breaks)
    return max(gaps, key=gaps.__getitem__, default=(1, 0))
