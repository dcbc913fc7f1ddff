"""`Segmenter`: the shipped model and one word list, as a value that can be saved, pickled and shared."""

import io
import os
import zipfile
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from xxhash import xxh3_64_hexdigest

from taoci.cutting.bonuses import weigh_words
from taoci.cutting.decoding import mark_words
from taoci.cutting.listed import SUREST, Vocabulary
from taoci.cutting.model import model_version, shipped_model
from taoci.cutting.sentences import points_of
from taoci.cutting.tokens import find_tokens, spaced_utf8
from taoci.errors import InputError, StorageError, UsageError
from taoci.runtime.arrays import I64, U8, U32
from taoci.runtime.files import replacing
from taoci.runtime.groups import in_groups
from taoci.runtime.work import Work
from taoci.text.choices import GRAINS, KINDS

_CHARACTERS_A_TASK = 1 << 17


class Token(NamedTuple):
    word: str  # text[start:end]
    start: int
    end: int
    kind: str


class Segmenter:
    """Cuts text into words. It holds no corpus and needs no index, and any number of threads may share it."""

    def __init__(self, words: Iterable[str] = (), *, grain: str = "coarse", listed: Vocabulary | None = None) -> None:
        """`words` are favoured as the surest words are. `listed` is an index's list: `Index.segmenter` passes it."""
        if grain not in GRAINS:
            raise UsageError(f"`grain` takes {' or '.join(GRAINS)}, not {grain!r}.")
        if isinstance(words, str | os.PathLike):
            raise UsageError("`words` takes several words. For a file's, pass taoci.read_words(path, []).")
        strings = [getattr(word, "word", word) for word in words]
        given = Vocabulary.of(np.array(sorted(map(_text_of, strings)), np.str_), SUREST, 0, -1, True)
        self.grain, self._words = grain, given if listed is None else Vocabulary.joined(listed, given)
        self._model = shipped_model()
        self._listed = weigh_words(self._words, self._model, grain == "coarse")

    def cut(self, text: str) -> list[str]:
        """The words of a text. Joined, they are the text without its white space."""
        return str(self.spaced(points_of(_text_of(text))), "utf-8", "surrogatepass").split()

    __call__ = cut

    def tokenize(self, text: str) -> list[Token]:
        """The same words, each with its place in the text and its kind."""
        rows = self.places(points_of(_text_of(text))).tolist()
        return [Token(text[start:end], start, end, KINDS[kind]) for start, end, kind in rows]

    def cut_many(self, texts: Iterable[str], *, jobs: int | None = None) -> list[list[str]]:
        """`cut` for each text, on `jobs` threads or on all the cores."""
        if isinstance(texts, str):
            raise UsageError("cut_many takes several texts, as a list or a column. For one, use cut.")

        def spaced(group: list[str]) -> memoryview:
            return self.spaced(points_of("\n".join(group)))

        def split(group: list[str], result: memoryview) -> Iterator[list[str]]:
            lines = iter(str(result, "utf-8", "surrogatepass").split("\n"))
            for text in group:
                yield " ".join([next(lines) for _ in range(text.count("\n") + 1)]).split()

        strings = list(map(_text_of, texts))
        groups = list(in_groups(strings, map(len, strings), _CHARACTERS_A_TASK))
        with Work(jobs=jobs) as work:
            return [words for done in zip(groups, work.map(spaced, groups), strict=True) for words in split(*done)]

    def spaced(self, points: U32) -> memoryview:
        """The lines of some code points as UTF-8, with a space between words. It runs without the GIL."""
        return spaced_utf8(points, self._model, self._listed).data

    def places(self, points: U32) -> I64:
        """A row for each word: its start, its end, and its kind as a place in KINDS. Likewise."""
        return find_tokens(points, self._model, self._listed)

    def starts(self, points: U32) -> U8:
        """1 at each code point that starts a word or a run of white space, and 1 after the last. Likewise."""
        points = np.ascontiguousarray(points, np.uint32).view()
        points.flags.writeable = False  # or numba would compile the kernels a second time
        return mark_words(points, self._model, self._listed)

    @cached_property
    def fingerprint(self) -> str:
        """Segmenters with the same one give the same words."""
        return xxh3_64_hexdigest(b"".join([model_version().encode(), self._listed.slots.data, self._listed.rows.data]))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the word list and the grain to one file. The model is not in it."""
        try:
            with replacing(Path(path)) as partial, partial.open("wb") as file:
                np.savez(file, grain=self.grain, **self._words._asdict())
        except OSError as error:
            raise StorageError(f"Cannot write {path}: {error.strerror}.") from None

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Segmenter":
        """What `save` wrote. Unlike a pickle, the file can run no code."""
        try:
            with np.load(io.BytesIO(Path(path).read_bytes())) as file:
                words, grain = Vocabulary(*(file[name] for name in Vocabulary._fields)), str(file["grain"])
            words.check()
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from None
        except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
            raise InputError(f"{path} is not a saved segmenter, or is damaged.") from None
        return cls(grain=grain, listed=words)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.grain, tuple(self._words))

    def __deepcopy__(self, _: object) -> "Segmenter":
        return self  # it never changes, and scikit-learn copies its parameters for every fit

    def __repr__(self) -> str:
        return f"<Segmenter of {len(self._words.score):,} listed words, {self.grain} grain>"


def _restore(grain: str, columns: tuple[Any, ...]) -> Segmenter:
    return Segmenter(grain=grain, listed=Vocabulary(*columns))


def _text_of(text: object) -> str:
    if not isinstance(text, str):
        raise UsageError(f"A segmenter takes strings, not {text!r:.40}. In a column, fill or drop the missing values.")
    return text


@cache
def _general() -> Segmenter:
    return Segmenter()


def cut(text: str) -> list[str]:
    """The words of a text, by the shipped model alone."""
    return _general().cut(text)
