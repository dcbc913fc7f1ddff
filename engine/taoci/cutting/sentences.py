"""Where text may be divided before it is cut. The cut of a sentence depends on that sentence alone.

So a text gives the same words however it arrives: as one string, in blocks, or shared among threads.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from taoci.runtime.arrays import U32, Array
from taoci.runtime.kernels import kernel

STOPS = "\n。！？"
LONGEST_SENTENCE = 4096  # characters

_LINE_END, _FULL_STOP, _EXCLAMATION, _QUESTION = map(ord, STOPS)
_COMMA, _SPACE = ord("，"), ord(" ")


@kernel
def next_break(text: U32, start: int) -> int:
    """Where the next run of whole sentences ends, at most LONGEST_SENTENCE after the sentence start `start`.

    A longer sentence is divided after its last comma or space, or else at the limit. If the text ends first, in
    the middle of a sentence, this returns `start`.
    """
    limit = min(start + LONGEST_SENTENCE, len(text))
    for at in range(limit, start, -1):
        if text[at - 1] in (_LINE_END, _FULL_STOP, _EXCLAMATION, _QUESTION):
            return at
    if limit < start + LONGEST_SENTENCE:
        return start
    for at in range(limit, start, -1):
        if text[at - 1] in (_COMMA, _SPACE):
            return at
    return limit


@kernel
def _last_break(text: U32) -> int:
    at, further = -1, 0
    while further > at:
        at, further = further, next_break(text, further)
    return at


def points_of(text: str) -> U32:
    """Its code points, read-only."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def text_of(points: Array) -> str:
    return str(points.data, "utf-32-le", "surrogatepass")


def whole_sentences(pieces: Iterable[str]) -> Iterator[U32]:
    """One text's pieces as code points, divided again so that each can be cut alone. It does not read ahead."""
    rest = ""
    for piece in pieces:
        points = points_of(text := rest + piece)
        if end := _last_break(points):
            yield points[:end]
        rest = text[end:]
    if rest:
        yield points_of(rest)
