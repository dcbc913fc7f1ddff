"""What the formats with fields share: records, their limits, and the count of malformed ones."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from taoci.errors import InputError

MAX_RECORD_CHARACTERS = 16_000_000
FEW_MALFORMED = 10
MAX_MALFORMED_SHARE = 0.05
_LINES_NAMED = 5
PLAIN_TEXT_ADVICE = 'If it is plain text, give it a name that ends in .txt, and `read_as="text"`.'


class Records(Protocol):
    """Some consecutive records of a file: rows of a table, or JSON objects."""

    are_whole: bool  # false for JSON that comes a column at a time, where other fields may be yet to come

    def columns(self) -> dict[str, list[str]]:
        """The strings of every field. Slow: for choosing a field."""

    def documents(self, fields: Sequence[str]) -> Sequence[str | None]:
        """For each record, its strings in these fields, one to a line. None if it lacks them all."""

    def only(self, numbers: Sequence[int]) -> "Records":
        """The records at these places."""

    def values(self, field: str) -> Sequence[object]:
        """For each record, its value of any type in this field: None if it has none, and a list if it has several."""


def as_document(texts: Sequence[str]) -> str | None:
    return "\n".join(filter(None, texts)) if texts else None


class Soundness:
    """Counts one file's sound and malformed records."""

    def __init__(self, label: str, kind: str) -> None:
        self.label = label
        self.sound = 0
        self._kind = kind
        self._malformed = 0
        self._lines: list[int] = []
        self._first_cause = ""

    def skip(self, line: int, cause: str) -> None:
        self._malformed += 1
        self._first_cause = self._first_cause or cause
        if len(self._lines) < _LINES_NAMED:
            self._lines.append(line)
        if self._malformed > max(self.sound, 10_000):
            raise self._refusal()

    def close(self, notices: list[str]) -> None:
        """Refuse the file if many of its records were malformed, and report a few."""
        tolerated = max(FEW_MALFORMED, MAX_MALFORMED_SHARE * (self.sound + self._malformed))
        if self._malformed > min(tolerated, self.sound):
            raise self._refusal()
        if self._malformed:
            records = "record" if self._malformed == 1 else "records"
            notices.append(f"{self.label}: skipped {self._malformed:,} malformed {records}, {self._where()}.")

    def _refusal(self) -> InputError:
        return InputError(
            f"{self.label} is not sound {self._kind}: {self._malformed:,} of the "
            f"{self.sound + self._malformed:,} records read are malformed, {self._where()}. "
            f"Mend them. {PLAIN_TEXT_ADVICE}"
        )

    def _where(self) -> str:
        first, *others = self._lines
        places = [f"at line {first} ({self._first_cause})", *(f"line {line}" for line in others)]
        return ", ".join(places) + (" and others" if self._malformed > len(self._lines) else "")


def too_long(label: str, line: int) -> InputError:
    return InputError(
        f"{label}, line {line}: a record is longer than the limit of {MAX_RECORD_CHARACTERS:,} characters. "
        "Look for a quote that is never closed, or save such a text as a plain file."
    )


def whole_lines(pieces: Iterator[str], label: str) -> Iterator[str]:
    """The same text, cut only at line ends, and ending in one."""
    rest = ""
    line = 1
    for piece in pieces:
        first_end = piece.find("\n")
        if len(rest) + (len(piece) if first_end < 0 else first_end) > MAX_RECORD_CHARACTERS:
            raise too_long(label, line)
        if first_end < 0:
            rest += piece
            continue
        end = piece.rfind("\n") + 1
        yield rest + piece[:end]
        rest = piece[end:]
        line += piece.count("\n")
    if rest := rest.rstrip("\ufffd"):  # half a character, where a file was cut short
        yield rest + "\n"
