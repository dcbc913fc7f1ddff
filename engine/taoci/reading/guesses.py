"""Warnings that say what a reader guessed about a file. A folder can give thousands, so like ones are summed up."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

_SHOWN = 3  # of each kind
_PARTICULARS = re.compile(r"“.*”|\d[\d,]*")  # quotations and numbers, in which guesses of one kind differ


class Guess(str):
    """A notice that reports no fault, so that not every one need be shown. It starts with its file's label."""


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
