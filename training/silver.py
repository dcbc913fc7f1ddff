"""Text that programs have annotated ("silver", not gold): the teachers' cuts and tags, for each character."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from taoci.runtime.arrays import I64, U8, U32, Array, Bools
from taoci.text.characters import CODE_POINTS, ordinary_forms

# LAC's tags. It has two for each kind of name and for times; `load` keeps the first of each pair.
TAGS = (
    "w", "n", "nz", "nw", "PER", "LOC", "ORG", "TIME", "f", "s", "v", "vd",
    "vn", "a", "ad", "an", "d", "m", "q", "r", "p", "c", "u", "xc",
)  # fmt: skip
_SAME_TAGS = {"nr": "PER", "ns": "LOC", "nt": "ORG", "t": "TIME"}


class Silver(NamedTuple):
    chars: U32
    fine: Bools  # whether a word of the fine teacher starts here
    coarse: Bools
    tag: U8  # of the coarse word, as a place in TAGS

    def take(self, index: Array | slice) -> "Silver":
        return Silver(self.chars[index], self.fine[index], self.coarse[index], self.tag[index])

    def tagged(self, *names: str) -> Bools:
        return np.isin(TAGS, names)[self.tag]

    def line_starts(self) -> I64:
        """The last is the text's end."""
        return np.insert(np.flatnonzero(self.chars == ord("\n")) + 1, 0, 0)

    def words(self, cuts: Bools) -> dict[tuple[str, str], list[int]]:
        """Where each word starts, by its spelling and its tag."""
        starts, spelling = np.flatnonzero(cuts), spelled(self.chars)
        found = defaultdict(list)
        for start, stop, tag in zip(starts.tolist(), starts[1:].tolist(), self.tag[starts].tolist(), strict=False):
            found[spelling[start:stop], TAGS[tag]].append(start)
        return found


def points(string: str) -> U32:
    return np.frombuffer(string.encode("utf-32-le"), np.uint32)


def spelled(chars: U32) -> str:
    return chars.tobytes().decode("utf-32-le")


def joined(texts: Iterable[Silver]) -> Silver:
    return Silver(*map(np.concatenate, zip(*texts, strict=True)))


def written(notation: str) -> Silver:
    """From words such as `沿海|城市/n 的/u`, in which a bar is a cut that only the fine teacher makes."""
    rows = [
        (ord(char), place == 0, place == number == 0, TAGS.index(word.rpartition("/")[2]))
        for word in notation.split(" ")
        for number, part in enumerate(word.rpartition("/")[0].split("|"))
        for place, char in enumerate(part)
    ]
    chars, fine, coarse, tag = zip(*rows, strict=True)
    return Silver(np.array(chars, np.uint32), np.array(fine), np.array(coarse), np.array(tag, np.uint8))


def load(path: Path) -> Silver:
    """What annotate.py wrote, in the characters' ordinary forms."""
    fold = np.arange(CODE_POINTS, dtype=np.uint32)
    for point, form in ordinary_forms().items():
        fold[point] = form or ord(" ")
    with np.load(path) as file:
        names, numbers = np.unique(file["tags"], return_inverse=True)
        tags = np.array([TAGS.index(_SAME_TAGS.get(name, name or "w")) for name in names.tolist()], np.uint8)
        return Silver(fold[file["chars"]], file["fine"], file["coarse"], tags[numbers])


class Change(NamedTuple):
    start: int
    size: int  # of what is replaced; 0 inserts
    notation: str  # of what stands there instead, for `written`


def changed(text: Silver, changes: Sequence[Change]) -> Silver:
    """The changes may not overlap."""
    pieces = {notation: written(notation) for notation in dict.fromkeys(change.notation for change in changes)}
    ends = np.cumsum([len(text.chars), *(len(piece.chars) for piece in pieces.values())]).tolist()
    places = {notation: (ends[number], ends[number + 1]) for number, notation in enumerate(pieces)}
    runs, at = [], 0
    for start, size, notation in sorted(changes, key=lambda change: change[:2]):
        runs += [(at, start), places[notation]]
        at = start + size
    starts, stops = np.array([*runs, (at, len(text.chars))]).T
    sizes = stops - starts
    index = np.repeat(stops - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
    return joined([text, *pieces.values()]).take(index)
