"""The changes that can still be undone: decisions, imports and removed glossaries."""

import secrets
import threading
from collections.abc import Callable
from typing import Any

from taoci_cli.review.problems import Problem

_WORDS_KEPT = 300_000  # Each step holds its words in memory, so the oldest steps go when they total more.

Undo = Callable[[], dict[str, Any]]  # It takes a change back, and returns the answer for the page.


class UndoSteps:
    """Each tab remembers the names of its own steps, and so undoes only those."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._steps: dict[str, tuple[int, Undo]] = {}

    def add(self, words: int, undo: Undo) -> str:
        """Returns the step's name."""
        with self._lock:
            while self._steps and words + sum(size for size, _ in self._steps.values()) > _WORDS_KEPT:
                del self._steps[next(iter(self._steps))]
            self._steps[name := secrets.token_hex(8)] = words, undo
            return name

    def undo(self, name: str) -> dict[str, Any]:
        with self._lock:
            if name not in self._steps:
                raise Problem("stepGone", 410)
            answer = self._steps[name][1]()
            del self._steps[name]  # Only now, so that an undo that failed can be tried again.
            return answer
