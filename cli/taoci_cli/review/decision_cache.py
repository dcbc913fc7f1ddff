"""The index's decisions, kept in memory and in step with the disk, and the steps that can be undone."""

import secrets
from collections import Counter
from collections.abc import Callable
from functools import partial

import taoci
from taoci_cli.review.candidates import DecisionsByWord
from taoci_cli.review.problems import Problem

MOST_AT_ONCE = 100_000
_UNDOABLE_WORDS = 3 * MOST_AT_ONCE


class DecisionCache:
    """`changed` is called with every change, whether this server or another process made it."""

    def __init__(self, decisions: taoci.Decisions, changed: Callable[[DecisionsByWord], None]) -> None:
        self.version = 0
        self.by_word: dict[str, taoci.Verdict] = {}
        self.totals: Counter[str | None] = Counter()
        self._decisions, self._changed = decisions, changed
        self._steps: dict[str, tuple[DecisionsByWord, Callable[[], list[str]]]] = {}

    def follow(self) -> None:
        # Read the version before the decisions: a write between the two reads is then noticed by the next call.
        if (version := self._decisions.version) != self.version:
            now, before = self._decisions.all(), self.by_word
            self._note({word: now.get(word) for word in now | before if now.get(word) != before.get(word)}, version)

    def decide(self, words: list[str], decision: taoci.Verdict | None) -> str:
        """Put the decisions on disk. Returns the step's name, with which to undo it."""
        step = self._decisions.decide_all(words, decision)
        self._note_own(dict.fromkeys(step.previous, decision), step.version)
        name = secrets.token_hex(8)
        self._steps[name] = step.previous, partial(self._decisions.undo, step)
        while sum(len(previous) for previous, _ in self._steps.values()) > _UNDOABLE_WORDS:
            del self._steps[next(iter(self._steps))]
        return name

    def undo(self, name: str) -> tuple[list[str], list[str]]:
        """Returns the step's words, and those of them that were put back: the others have newer decisions."""
        if name not in self._steps:
            raise Problem("stepGone", 410)
        previous, undo = self._steps[name]
        undone = undo()
        del self._steps[name]
        self._note_own({word: previous[word] for word in undone}, self._decisions.version)
        return list(previous), undone

    def _note_own(self, changes: DecisionsByWord, version: int) -> None:
        # If nobody else has written, there is no need to read them all again.
        if changes and version == self.version + 1:
            self._note(changes, version)
        else:
            self.follow()

    def _note(self, changes: DecisionsByWord, version: int) -> None:
        for word, decision in changes.items():
            self.totals[self.by_word.pop(word, None)] -= 1
            self.totals[decision] += 1
            if decision:
                self.by_word[word] = decision
        self.version = version
        self._changed(changes)
