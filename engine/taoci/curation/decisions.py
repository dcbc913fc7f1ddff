"""The words that a user has accepted or rejected, and the kinds that they have corrected.

Both are stored by word, so they outlive any scores.
"""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from taoci.curation import records
from taoci.curation.literals import Decision as Decision
from taoci.curation.literals import literal
from taoci.errors import InputError, TaociError, UsageError
from taoci.text.choices import KINDS

StrPath = str | os.PathLike[str]
Verdict = Decision  # its name in release 0.2.0's API
Counts = Callable[[list[str]], list[int]]
_When = Literal["always", "if different", "if unset"]

# A record is a value, and then the version that set it. A cleared word keeps its record, so that undo can check it.
_SIGNS: dict[str | None, bytes] = {"accepted": b"+", "rejected": b"-", None: b"0"}
_DECISIONS: dict[bytes, Decision] = {b"+": "accepted", b"-": "rejected"}
_VERSION_BYTES = 8
_KIND = b" kind "  # starts the key of a corrected kind; no word starts with a space


class Change(NamedTuple):
    """One word's decision as it was, and the `Decisions.version` that changing it led to."""

    word: str
    previous: Decision | None
    version: int


class Step(NamedTuple):
    """One change to many words: the version that it led to, and what `Decisions.undo` would put back."""

    version: int
    previous: dict[str, Decision | None]
    previous_kinds: dict[str, str | None]
    previous_records: dict[bytes, bytes | None]


class Imported(NamedTuple):
    """What an import did. `Decisions.undo` takes its `step`."""

    changed: int
    unchanged: int
    conflicts: list[str]  # words on which the index already has another decision or kind, and keeps it
    absent: list[str]  # words of the file that the index's text lacks
    step: Step


def _several(words: str | Iterable[str]) -> Iterable[str]:
    return map(literal, [words] if isinstance(words, str) else words)


def _word(key: bytes) -> str:
    return key.removeprefix(_KIND).decode()


def _decision(record: bytes | None) -> Decision | None:
    return _DECISIONS.get((record or b"")[:1])


def _kind(record: bytes | None) -> str | None:
    return (record or b"")[:-_VERSION_BYTES].decode() or None


def _all_decisions(stored: records.Records) -> dict[str, Decision]:
    return {key.decode(): decision for key, record in stored.items() if (decision := _decision(record))}


def _all_kinds(stored: records.Records) -> dict[str, str]:
    return {_word(key): kind for key, record in stored.items(_KIND) if (kind := _kind(record))}


class Decisions:
    """The decisions of one index. Safe across threads and processes; a change is on disk when it returns.

    A word is any literal of up to 64 characters. `notice` receives messages for the user. `counts` counts strings in
    the index's text, so that an import can check its words.
    """

    def __init__(
        self, index_path: StrPath, notice: Callable[[str], object] | None = None, counts: Counts | None = None
    ) -> None:
        self._counts = counts
        self._path = Path(index_path).absolute()
        self._notice = notice or (lambda _: None)

    @property
    def version(self) -> int:
        """Grows with every change, by any process."""
        return records.read(self._path, lambda stored: stored.version, 0)

    def all(self) -> dict[str, Decision]:
        """Every decision, in word order."""
        return records.read(self._path, _all_decisions, {})

    def get(self, word: str) -> Decision | None:
        """One word's decision, without reading the others."""
        key = literal(word).encode()
        return records.read(self._path, lambda stored: _decision(stored.get(key)), None)

    def kinds(self, words: Iterable[str] | None = None) -> dict[str, str]:
        """The kinds that were corrected: all of them, or only those of `words`, which must be folded."""
        kinds: dict[str, str] = records.read_cached(self._path, _all_kinds, {})  # every query asks for them
        return dict(kinds) if words is None else {word: kinds[word] for word in words if word in kinds}

    def accepted(self) -> set[str]:
        return {word for word, decision in self.all().items() if decision == "accepted"}

    def rejected(self) -> set[str]:
        return {word for word, decision in self.all().items() if decision == "rejected"}

    def accept(self, *words: str) -> None:
        self.decide_all(words, "accepted")

    def reject(self, *words: str) -> None:
        self.decide_all(words, "rejected")

    def clear(self, *words: str) -> None:
        """Leave these words undecided."""
        self.decide_all(words, None)

    def decide(self, word: str, verdict: Decision | None) -> Change:
        """Set one decision, or clear it with None. The result has the one before."""
        step = self.decide_all([word], verdict)
        return Change(*step.previous.popitem(), step.version)

    def decide_all(self, words: str | Iterable[str], verdict: Decision | None) -> Step:
        """`decide` for many words in one transaction, so for all or none. `undo` takes the result."""
        return self._store(dict.fromkeys(_several(words), verdict), {}, "always").step

    def correct_kind(self, words: str | Iterable[str], kind: str | None) -> Step:
        """Set the kind that lists, exports and queries give these words. None goes back to the model's kind."""
        return self._store({}, dict.fromkeys(_several(words), kind), "always").step

    def undo(self, step: Step) -> list[str]:
        """Take a step back in one transaction, except for what has changed again since. Returns the words undone."""
        version = step.version.to_bytes(_VERSION_BYTES)

        def take_back(stored: records.Records) -> list[str]:
            keys = [key for key in step.previous_records if (stored.get(key) or b"").endswith(version)]
            for key in keys:
                # The old record has its old version, so the step before this one can be undone next.
                stored.put(key, step.previous_records[key] or bytes(_VERSION_BYTES))
            return list(dict.fromkeys(map(_word, keys)))

        return records.write(self._path, take_back)

    def adopt(
        self, decided: Mapping[str, Decision], kinds: Mapping[str, str] | None = None, *, replace: bool = False
    ) -> Imported:
        """Add another index's `all()` and `kinds()`. Where this one differs it stays, unless `replace` is set."""
        return self._store(decided, kinds or {}, "if different" if replace else "if unset")

    def _store(self, decided: Mapping[str, Decision | None], kinds: Mapping[str, str | None], write: _When) -> Imported:
        """Set decisions and kinds in one transaction. `write` says when a value replaces the stored one."""
        for decision in (each for each in decided.values() if each not in tuple(_SIGNS)):
            raise UsageError(f"A decision is 'accepted', 'rejected' or None, not {decision!r}.")
        for kind in (each for each in kinds.values() if each not in (*KINDS, None)):
            raise UsageError(f"A kind is one of {', '.join(KINDS)} or None, not {kind!r}.")
        values = {literal(word).encode(): _SIGNS[decision] for word, decision in decided.items()}
        values |= {_KIND + literal(word).encode(): (kind or "").encode() for word, kind in kinds.items()}

        def change(stored: records.Records) -> Imported:
            step, conflicts = Step(stored.version, {}, {}, {}), []
            for key, value in values.items():
                old, new = stored.get(key), value + step.version.to_bytes(_VERSION_BYTES)
                is_kind = key.startswith(_KIND)
                meaning = _kind if is_kind else _decision
                previous: dict[str, Any] = step.previous_kinds if is_kind else step.previous
                if write != "always" and meaning(old) == meaning(new):
                    continue
                if write == "if unset" and meaning(old):
                    conflicts.append(_word(key))
                else:
                    previous[_word(key)], step.previous_records[key] = meaning(old), old
                    stored.put(key, new)
            changed = len(step.previous_records)
            return Imported(changed, len(values) - changed - len(conflicts), list(dict.fromkeys(conflicts)), [], step)

        # With nothing to store, nothing is created, so that works in a read-only index too.
        return records.write(self._path, change) if values else Imported(0, 0, [], [], Step(self.version, {}, {}, {}))

    def import_file(self, path: StrPath, *, replace: bool = False) -> Imported:
        """`adopt` the decisions and kinds of an export: all of them, or none if a line is wrong."""
        from taoci.curation.decision_files import absent_words, read_decisions

        notices: list[str] = []
        decided, kinds = read_decisions(path, notices, self._counts)
        absent = absent_words(list(dict.fromkeys([*decided, *kinds])), notices, self._counts, path)
        imported = self.adopt(decided, kinds, replace=replace)._replace(absent=absent)
        for notice in notices:
            self._notice(notice)
        return imported

    def export_bytes(self) -> bytes:
        """All decisions as UTF-8 TSV, with the columns `word` and `decision`, and `corrected_kind` if there is any."""
        from taoci.curation.decision_files import as_table

        return as_table(self.all(), self.kinds())

    def export_file(self, path: StrPath) -> int:
        """Write `export_bytes` in one step, and return the number of words in it.

        A file that is not this index's own earlier export is kept beside the new one.
        """
        from taoci.curation.decision_files import as_table, read_decisions
        from taoci.export.destination import check_destination
        from taoci.export.safe_save import save

        def is_superseded(old: Path) -> bool:
            if not (decided or kinds):
                raise TaociError(f"This index has no decisions, so {path} was kept. Did you mean to import it?")
            try:
                old_decided, old_kinds = read_decisions(old, [])
            except InputError:
                return False
            # An index that was deleted and made again under the same name has no record of some of these words.
            keys = [*map(str.encode, old_decided), *(_KIND + word.encode() for word in old_kinds)]
            return records.read(self._path, lambda stored: all(map(stored.get, keys)), False)

        check_destination(path, [self._path / records.FOLDER])
        decided, kinds = self.all(), self.kinds()
        save(path, [as_table(decided, kinds)], f"decisions of {self._path.resolve()}", is_superseded, self._notice)
        return len(decided.keys() | kinds)
