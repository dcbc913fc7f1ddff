"""Finds text that was hard-wrapped at a fixed width (硬换行), and joins its lines into paragraphs again.

A file is judged a window at a time, since a collection may have wrapped stories among others, each at its own width.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress

import numpy as np

from taoci.reading.guesses import Guess
from taoci.runtime.arrays import U32, Array, Bools

WINDOW_CHARACTERS = 8000
_GLANCE_CHARACTERS = 1000  # at the end of a window, which are enough to show that it is not wrapped
_NARROWEST = 12
_ENOUGH_CUTS = 6  # lines that break off between two Chinese characters
# A paragraph's first line may have lost its indent, and a punctuation mark may hang past the margin.
_SHORTER, _LONGER = 4, 3
_SENTENCE_ENDS = "。！？!?…”」』：；"
_CLOSERS = "，。！？、：；”’」』）》"  # no paragraph starts with one
# Log odds that lines are wrapped rather than separate items: enough to join them. Any above 0 get a warning.
_SURE = math.log(200)
_MARKED_PARAGRAPHS = math.log(20)  # added to those odds, since a list has no paragraphs
_PAIRS_SAMPLED = 300
_IS_SPACE = np.array([chr(point).isspace() for point in range(0x3002)])  # none lies beyond


class _Lines:
    """A window's lines that have text and are followed by another. Each array has a value for each such line."""

    def __init__(self, window: str) -> None:
        self.points = points = np.frombuffer(window.encode("utf-32-le", "surrogatepass"), np.uint32)
        marks, feeds = np.flatnonzero(~_IS_SPACE.take(points, mode="clip")), np.flatnonzero(points == ord("\n"))
        after = np.searchsorted(marks, feeds)
        after, self.line_ends = np.unique(after[(after > 0) & (after < len(marks))], return_counts=True)
        self.end, self.next_start = marks[after - 1] + 1, marks[after]
        self.start = np.concatenate([marks[:1], self.next_start])[:-1]
        self.next_indent = self.next_start - feeds[np.searchsorted(feeds, self.next_start) - 1] - 1
        self.size, self.ascii = self.end - self.start, self.count(points < 128)
        self.cuts_chinese = _is_chinese(points[self.end - 1]) & _is_chinese(points[self.next_start])

    def count(self, chosen: Bools) -> Array:
        """How many of the chosen characters each line has."""
        places = np.flatnonzero(chosen)
        return np.searchsorted(places, self.end) - np.searchsorted(places, self.start)

    def are_full(self, width: int, slack: float) -> Bools:
        """Which reach the margin. `slack` is the share of the width by which they may also miss."""
        narrowed = np.maximum(width, self.size - self.ascii // 2)  # some programs count an ASCII character as half
        excess = np.where(self.size > width + _LONGER, narrowed, self.size) - width
        is_near = (excess >= -max(_SHORTER, slack * width)) & (excess <= max(_LONGER, slack * width))
        return np.asarray(is_near & (self.ascii < self.size))

    def usual_gap(self, chosen: Bools) -> tuple[int, int]:
        """The commonest number of line ends after the chosen lines, and indent after those."""
        gaps = Counter(zip(self.line_ends[chosen].tolist(), self.next_indent[chosen].tolist(), strict=True))
        return max(gaps, key=gaps.__getitem__, default=(1, 0))

    def mark_paragraphs(self, full: Bools) -> bool:
        """Whether a short line is usually followed by a blank line or an indent that a full one is not."""
        within, between = self.usual_gap(full & self.cuts_chinese), self.usual_gap(~full)
        return between[0] > within[0] or between[1] > within[1]

    def wraps(self, window: str, full: Bools) -> Iterator[tuple[int, int]]:
        """Where the white space starts and ends after each full line whose paragraph goes on."""
        line_ends, indent = self.usual_gap(full & self.cuts_chinese)
        are_marked = self.mark_paragraphs(full)
        chosen = full & (self.line_ends <= line_ends) & (self.next_indent <= indent)
        for end, start in zip(self.end[chosen].tolist(), self.next_start[chosen].tolist(), strict=True):
            # Without an indent or a blank line to mark a new paragraph, a sentence that ends here may end one too.
            if are_marked or window[end - 1] not in _SENTENCE_ENDS or window[start] in _CLOSERS:
                yield end, start

    def evidence(self, chosen: Bools) -> float:
        """The log odds that the chosen lines end at random places in running text, as wrapped lines do.

        If they do, the two characters across a line end spell a word as often as two inside a line. Between separate
        items of one length, such as verse or clipped reviews, they do so no more often than with the lines shuffled.
        """
        points, cuts = self.points, chosen & self.cuts_chinese
        lasts, firsts = points[self.end[cuts] - 1], points[self.next_start[cuts]]
        chinese = _is_chinese(points)
        inside = np.flatnonzero(chinese[:-1] & chinese[1:])
        inside = inside[:: len(inside) // _PAIRS_SAMPLED + 1]
        words, pairs = _words_among(lasts, firsts)
        by_chance = max(0.02, _share(*_words_among(np.repeat(lasts, 4), np.tile(firsts[::-1], 4))))
        if_wrapped = max(_share(*_words_among(points[inside], points[inside + 1])), (1 + 19 * by_chance) / 20)
        # No item starts with a comma or a full stop, so each line that does counts as much as a word.
        closers = sum(chr(point) in "，。、；" for point in points[self.next_start[chosen]].tolist())
        for_each_word, against = math.log(if_wrapped / by_chance), math.log((1 - by_chance) / (1 - if_wrapped))
        return (words + closers) * for_each_word - (pairs - words) * against


def _words_among(firsts: U32, seconds: U32) -> tuple[int, int]:
    """How many distinct pairs of these characters are words, and how many there are. A repeated one proves nothing."""
    from taoci.lexicon.dictionary import general_dictionary

    pairs = np.unique(np.column_stack([firsts, seconds]).view(np.uint64)).view(np.uint32).reshape(-1, 2)
    return int(np.count_nonzero(general_dictionary().entries(pairs))), len(pairs)


def _share(words: int, pairs: int) -> float:
    return words / (pairs + 1)  # never 1, and 0 if there are none


class Unwrapper:
    """Joins the wrapped lines of one file, and reports what it did. If `trusting`, it needs less evidence."""

    def __init__(self, trusting: bool = False) -> None:
        self._trusting, self._slack = trusting, 0.3 if trusting else 0
        self._width = 0  # of the last window, if that was wrapped
        self._evidence = 0.0  # with which the wrapped text began
        self._joined: dict[int, int] = defaultdict(int)  # lines, by width
        self._suspected: list[int] = []  # the width of each window that may be wrapped, and was left alone
        self._windows = 0

    def unwrapped(self, pieces: Iterable[str]) -> Iterator[str]:
        """The same text wherever it was cut into pieces."""
        rest = ""
        for piece in pieces:
            rest += piece
            done: list[str] = []
            copied = start = 0
            while (stop := start + WINDOW_CHARACTERS) <= len(rest):
                # The window's last line may be incomplete, so the next window starts with that line again.
                tail = rest[(glanced := max(start + 1, stop - _GLANCE_CHARACTERS)) : stop].rstrip()
                _, has_lines, last_line = tail.rpartition("\n")
                following = glanced + len(tail) - len(last_line.lstrip()) if has_lines else stop
                # Wrapped text that starts inside a long file goes on to the window's end, so a glance there will do.
                if self._width or _may_be_wrapped(tail if self._windows else rest[start:stop]):
                    done += (rest[copied:start], self._joined_text(rest[start:stop], following - start))
                    copied = following
                start = following
                self._windows += 1
            if start:
                yield "".join([*done, rest[copied:start]])
            rest = rest[start:]
        if rest:
            self._windows += 1
            yield self._joined_text(rest, len(rest)) if self._width or _may_be_wrapped(rest) else rest

    def inspect(self, sample: str) -> None:
        """For text that is never joined by default: only prepares a warning."""
        list(self.unwrapped([sample]))
        self._suspected += Counter(self._joined).elements()
        self._joined.clear()

    def notices(self, label: str) -> Iterator[Guess]:
        if lines := sum(self._joined.values()):
            width = max(self._joined, key=self._joined.__getitem__)
            yield Guess(
                f"{label} has text that is wrapped at about {width} characters, so {lines:,} lines were joined to the "
                'next. `join="none"` keeps the lines as they are.'
            )
        elif 2 * len(self._suspected) > self._windows:
            yield Guess(
                f"{label} seems to have lines that are wrapped at about {Counter(self._suspected).most_common()[0][0]} "
                'characters, which cuts words in two. If so, give `join="lines"`.'
            )

    def _joined_text(self, window: str, size: int) -> str:
        """The window's first `size` characters, with any wrapped lines joined."""
        lines = _Lines(window)
        self._width = self._find_width(lines)
        done: list[str] = []
        copied = 0
        for end, start in lines.wraps(window, lines.are_full(self._width, self._slack)) if self._width else ():
            done.append(window[copied:end] + joint(window[end - 1], window[start]))
            copied = start
        self._joined[self._width] += len(done)
        return "".join([*done, window[copied:size]])

    def _find_width(self, lines: _Lines) -> int:
        """The width at which the lines are plainly wrapped, or 0."""
        cuts = lines.cuts_chinese & (lines.size >= _NARROWEST)
        width = int(np.convolve(np.bincount(lines.size[cuts], minlength=1), [2, 1, 1]).argmax())
        goes_on = self._width and (not width or abs(width - self._width) <= _SHORTER)
        width = max(width, self._width) if goes_on else width
        full = lines.are_full(width, self._slack)
        is_even = (cuts & full).sum() >= 0.8 * (cuts & (lines.size > 0.75 * width)).sum()
        if goes_on and is_even:  # a start that was no more than sure enough is checked again in each window
            is_settled = self._trusting or self._evidence > 3 * _SURE
            return width if is_settled or lines.evidence(full) > -_SURE else 0
        near = abs(lines.size - width) <= 0.2 * width
        if (cuts & near).sum() < _ENOUGH_CUTS or lines.size[near].sum() < lines.size.sum() / 4:
            return 0
        self._evidence = lines.evidence(near) + lines.mark_paragraphs(full) * _MARKED_PARAGRAPHS
        if is_even and self._evidence > (-_SURE if self._trusting else _SURE):
            return width
        if self._evidence > 0 and (cuts & near).sum() >= cuts.sum() / 2:
            self._suspected.append(width)
        return 0


def are_separate_items(lines: Sequence[str], chosen: Sequence[bool]) -> bool:
    """Whether the chosen lines end where they were meant to, as in verse or a list. None may be blank."""
    is_prose = any("。" in line for line in compress(lines, chosen))  # then it takes much more to show that
    limit = -_SURE if is_prose else 0
    return sum(chosen) >= _ENOUGH_CUTS and _Lines("\n".join(lines)).evidence(np.array(chosen[:-1])) < limit


def joint(above: str, below: str) -> str:
    """What stands for the line end between two joined lines. Only Latin text is wrapped at a space."""
    pair = above[-1] + below[0]
    return " " if pair.isascii() and pair[1].isalnum() and not pair.isdigit() else ""


def _may_be_wrapped(text: str) -> bool:
    """A quick test that nearly all text fails: do three long lines, of like length, end in a Chinese character?"""
    lines = map(str.rstrip, text.split("\n")[:-1])
    sizes = [len(line) for line in lines if line and "\u3400" <= line[-1] < "\ua000" and len(line) >= _NARROWEST]
    if sum(sizes) <= len(text) / 8:
        return False
    sizes.sort()
    return any(third <= 1.2 * size for size, third in zip(sizes, sizes[2:], strict=False))


def _is_chinese(points: U32) -> Bools:
    return ((points >= 0x3400) & (points < 0xA000)) | (points >= 0x20000)
