"""A copy in memory of the index's decisions, kept in step with the disk."""

from collections.abc import Callable

import taoci
from taoci_cli.review.candidates import DECISIONS, DecisionsByWord


class DecisionCache:
    """`changed` is called with every change, whether this server or another process made it."""

    def __init__(self, decisions: taoci.Decisions, changed: Callable[[DecisionsByWord], None]) -> None:
        self.version = 0
        self.by_word: dict[str, taoci.Decision] = {}
        self.kinds: dict[str, str] = {}  # only those that were corrected
        # For each decision, its words, oldest first, with the version at which this server saw each get it.
        self.versions: dict[taoci.Decision, dict[str, int]] = {decision: {} for decision in DECISIONS}
        self._decisions, self._changed = decisions, changed

    def follow(self) -> None:
        # Read the version before the decisions: a write between the two reads is then noticed by the next call.
        if (version := self._decisions.version) != self.version:
            now, before, self.kinds = self._decisions.all(), self.by_word, self._decisions.kinds()
            self._note({word: now.get(word) for word in now | before if now.get(word) != before.get(word)}, version)

    def decide(self, words: list[str], decision: taoci.Decision | None) -> taoci.Step:
        step = self._decisions.decide_all(words, decision)
        self._note_own(step, dict.fromkeys(step.previous, decision), step.version)
        return step

    def correct(self, words: list[str], kind: str | None) -> taoci.Step:
        step = self._decisions.correct_kind(words, kind)
        self._note_own(step, {}, step.version)
        return step

    def undo(self, step: taoci.Step) -> list[str]:
        """Returns the words that were put back. The step's other words have changed again since."""
        undone = self._decisions.undo(step)
        if undone and not (step.previous and step.previous_kinds):
            changes = {word: step.previous[word] for word in undone if word in step.previous}
            self._note_own(step, changes, self._decisions.version)
        return undone

    def _note_own(self, step: taoci.Step, changes: DecisionsByWord, version: int) -> None:
        """If nobody else has written meanwhile, this spares `follow` reading every decision again."""
        if step.previous_records and version == self.version + 1:
            self.kinds = self._decisions.kinds() if step.previous_kinds else self.kinds
            self._note(changes, version)

    def _note(self, changes: DecisionsByWord, version: int) -> None:
        for word, decision in changes.items():
            if before := self.by_word.pop(word, None):
                del self.versions[before][word]
            if decision:
                self.by_word[word], self.versions[decision][word] = decision, version
        self.version = version
        self._changed(changes)
