"""Notices of what the reader had to guess. A folder of small files can give thousands."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

_SHOWN = 3  # of each kind
_PARTICULARS = re.compile(r"“.*”|\d[\d,]*")


class Guess(str):
    """A notice that starts with its file's label. Unlike others, it reports no fault."""


def summed_up(notices: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Of these (label, notice) pairs, every fault, and the first few guesses of each kind with a count of the rest."""
    kinds: Counter[str] = Counter()
    last: dict[str, str] = {}
    for label, notice in notices:
        if isinstance(notice, Guess):
            kind = _PARTICULARS.sub("", notice.removeprefix(label))
            kinds[kind] += 1
            if kinds[kind] >= _SHOWN:
                last.setdefault(kind, notice)
                continue
        yield notice
    for kind, notice in last.items():
        others = kinds[kind] - _SHOWN
        yield f"{notice} The like holds for {others:,} more of the files." if others else notice
