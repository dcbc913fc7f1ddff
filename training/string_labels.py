"""The committed data: model-labelled strings of the open texts, and the strings that training may not label."""

from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path

import numpy as np

from taoci.runtime.arrays import Bools

PHRASE, FRAGMENT = "phrase", "fragment"  # the labels of strings that are no words. A word's label is its kind.
_DATA = Path(__file__).with_name("data")


def _strings(name: str) -> list[str]:
    return (_DATA / name).read_text("utf-8").split()


@cache
def word_labels() -> dict[str, bool]:
    """Whether a language model took each string for a word, a name or a term."""
    return dict.fromkeys(_strings("accepted.txt"), True) | dict.fromkeys(_strings("rejected.txt"), False)


@cache
def kind_labels() -> dict[str, str]:
    """The kind that a language model gave to common words of the open texts, where the teacher's was wrong."""
    return {
        string: path.stem for path in sorted(_DATA.glob("kinds/*.txt")) for string in _strings(f"kinds/{path.name}")
    }


@cache
def labels_in(name: str) -> dict[str, str]:
    """Those of a text's commonest strings, if it has any. Each line of its file has a label, and then strings."""
    path = _DATA / f"labelled/{name}.txt"
    lines = map(str.split, path.read_text("utf-8").splitlines() if path.exists() else ())
    return {string: label for label, *strings in lines for string in strings}


def digest(string: str) -> str:
    return sha256(string.encode()).hexdigest()[:16]


def withheld(strings: Sequence[str]) -> Bools:
    """Which are kept for checking the model. They are listed by `digest`, so that no code can name them."""
    digests = set(_strings("withheld.txt"))
    return np.array([digest(string) in digests for string in strings], bool)
