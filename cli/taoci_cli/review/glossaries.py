"""The word lists that the page can hide: those of --known, and those added in the page, which the index keeps."""

import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import taoci
from taoci_cli.review.problems import Problem, refused_as
from taoci_cli.review.undo import Undo
from taoci_cli.terminal import plain


class Glossary(NamedTuple):
    size: int
    hidden: frozenset[str]  # Its words, and their other spellings.


class Glossaries:
    """Each is known by its absolute path, which is what the page's command gives to --known."""

    def __init__(self, store: Path, given: Sequence[str], listener: Callable[[Any], object] | None = None) -> None:
        self._folder = store / "glossaries"
        self._lock = threading.RLock()
        self._given = {str(Path(path).absolute()): _read(path, listener) for path in given}
        self._kept: dict[str, Glossary | None] = {}
        for path in sorted(self._folder.glob("[!.]*")):
            try:
                self._kept[str(path)] = _read(path)
            except (taoci.TaociError, OSError):  # It stays on the page, to be removed there.
                self._kept[str(path)] = None

    def describe(self) -> list[dict[str, Any]]:
        with self._lock:
            return [
                {
                    "path": path,
                    "name": plain(Path(path).name),
                    "words": glossary and glossary.size,
                    "removable": path not in self._given,
                }
                for path, glossary in (self._kept | self._given).items()
            ]

    def words(self, paths: Any) -> frozenset[str]:
        with self._lock:
            lists = [(self._kept | self._given).get(path) for path in paths]
        if not all(lists):
            raise Problem("glossaryGone", 410)
        return _union(*filter(None, lists))

    def add(self, file: Path) -> str:
        """Keep a copy under the file's name, or under a numbered one if another list has that. Returns its path."""
        with refused_as("badGlossary", name=file.name):
            glossary = _read(file)
        if not glossary.size:
            raise Problem("badGlossary", name=file.name)
        return self._keep(file.name, file.read_bytes(), glossary)

    def remove(self, path: str) -> tuple[int, Undo]:
        """Delete the copy. Returns its number of words, and a function that brings it back."""
        with self._lock:
            if path not in self._kept or path in self._given:
                raise Problem("glossaryGone", 410)
            file, glossary = Path(path), self._kept[path]
            data = file.read_bytes() if file.is_file() else b""
            file.unlink(missing_ok=True)
            del self._kept[path]
        return glossary.size if glossary else 0, lambda: {"glossary": self._keep(file.name, data, glossary)}

    def _keep(self, name: str, data: bytes, glossary: Glossary | None) -> str:
        with self._lock:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            paths = (self._folder / (f"{number}-{name}" if number > 1 else name) for number in count(1))
            path = next(path for path in paths if not path.exists() or path.read_bytes() == data)
            (partial := self._folder / ".partial").write_bytes(data)
            partial.replace(path)
            self._kept[str(path)] = glossary
            return str(path)


@lru_cache(1)  # It gives the same object again, so that a table need not look the words up again.
def _union(*glossaries: Glossary) -> frozenset[str]:
    return frozenset().union(*(glossary.hidden for glossary in glossaries))


def _read(path: str | Path, listener: Callable[[Any], object] | None = None) -> Glossary:
    hidden = taoci.make_filters({"known": path}, listener).known_words
    return Glossary(len(taoci.read_words(path, [])), hidden)
