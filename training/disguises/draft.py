"""A text that is being disguised, and the labels of the strings that were planted in it."""

from collections.abc import Sequence
from typing import NamedTuple

from training.coinage import Mint
from training.silver import Change, Silver, changed, spelled, written
from training.sources import Genre


class Truth(NamedTuple):
    tag: str | None  # None if the string is no word


class Draft:
    def __init__(self, text: Silver, genre: Genre, mint: Mint) -> None:
        self.text, self.genre, self.mint, self.random = text, genre, mint, mint.random
        self.truths: dict[str, Truth] = {}

    def plant(self, parts: str, tag: str) -> str:
        """Label a string as a word, and return its notation for `silver.written`."""
        self.truths[parts.replace("|", "")] = Truth(tag)
        return f"{parts}/{tag}"

    def refuse(self, notation: str) -> str:
        """Label the string with this notation as no word."""
        self.truths[spelled(written(notation).chars)] = Truth(None)
        return notation

    def change(self, changes: Sequence[Change]) -> None:
        self.text = changed(self.text, changes)

    def words(self) -> list[tuple[str, str, list[int]]]:
        """Each word of the coarse teacher, with its tag and the places where it starts."""
        return [(word, tag, starts) for (word, tag), starts in self.text.words(self.text.coarse).items()]
