"""Dividing an index's text into parts, the stretches that are ranked alone. It reads no file."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from taoci.runtime.groups import in_groups

Blocks = tuple[bytes, ...]

# Both are shares of the largest size of a part.
# A part under this size is ranked again together with the next new text. A text over it starts a part of its own.
_SMALL = 1 / 3
# This much of the preceding text is read with a part, so that a burst of uses at a boundary is still seen whole.
_LEAD = 1 / 40


class PartText(NamedTuple):
    """The ids of the blocks that are ranked together."""

    lead: Blocks  # the end of the text before it, which belongs to another part
    own: Blocks


def divide_into_parts(
    texts: Sequence[Blocks], units: Mapping[bytes, int], ranked: Sequence[PartText], limit: int
) -> list[PartText]:
    """Parts of at most about `limit` units that own each block once. Those already `ranked` are kept where possible."""
    blocks = list(chain.from_iterable(texts))

    def size(some: Sequence[bytes]) -> int:
        return sum(map(units.__getitem__, some))

    if size(blocks) <= limit:
        return [PartText((), tuple(blocks))] if blocks else []
    free, kept = Counter(blocks), []
    for part in ranked:
        own = Counter(part.own)
        if all(name in free for name in part.lead) and all(free[name] >= times for name, times in own.items()):
            free.subtract(own)
            kept.append(part)
    if not free.total():
        return kept
    free.update(name for part in kept if size(part.own) < _SMALL * limit for name in part.own)
    kept = [part for part in kept if size(part.own) >= _SMALL * limit]

    # `free` now counts the blocks that no kept part owns. Of a repeated block, the last occurrences are the free ones.
    owners = [number for number, text in enumerate(texts) for _ in text]
    places = [place for place in reversed(range(len(blocks))) if _take(free, blocks[place])][::-1]
    groups: list[list[int]] = []
    load = limit
    for _, of_one_text in groupby(places, owners.__getitem__):
        text = list(of_one_text)
        sizes = [units[blocks[place]] for place in text]
        total = sum(sizes)
        if load + total <= limit and (total < _SMALL * limit or load < _SMALL * limit / 2):
            groups[-1] += text
            load += total
        else:
            groups += in_groups(text, sizes, total / -(-total // limit) + max(sizes))
            load = size([blocks[place] for place in groups[-1]])

    def lead(start: int) -> Blocks:
        first, taken = start, 0
        while first and (taken := taken + units[blocks[first - 1]]) <= _LEAD * limit:
            first -= 1
        return tuple(blocks[first:start])

    return kept + [PartText(lead(group[0]), tuple(blocks[place] for place in group)) for group in groups]


def _take(free: Counter[bytes], name: bytes) -> bool:
    free[name] -= 1
    return free[name] >= 0
