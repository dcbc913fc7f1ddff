"""Finding and parsing jieba's dict.txt."""

from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from taoci.errors import TaociError
from taoci.runtime.arrays import F64, Strings

_LINES_AT_ONCE = 20_000


class Entries(NamedTuple):
    words: list[str]
    frequency: F64
    tag: Strings


def package_folder(name: str) -> Path:
    """Found without importing the package, which would take longer than reading its data."""
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise TaociError(f"The package {name} is missing. Install it: pip install {name}")
    return Path(spec.origin).parent


def source_file() -> Path:
    return package_folder("jieba") / "dict.txt"


def source_lines() -> Iterator[str]:
    with source_file().open(encoding="utf-8") as lines:
        yield from lines


def parse(lines: Iterable[str]) -> Iterator[Entries]:
    """Each line is a word, its frequency and its part of speech."""
    lines = iter(lines)
    while fields := " ".join(islice(lines, _LINES_AT_ONCE)).split():
        yield Entries(fields[::3], np.array(fields[1::3], float), np.array(fields[2::3]))
