"""What the formats with fields share: records, their limits, and the count of malformed ones.

A record is a value as JSON would hold it, and a row of a table is an object. A *field* is a path of keys, such as
`post.text`. Lists add nothing to it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from types import NoneType
from typing import Any

from taoci.errors import InputError

MAX_RECORD_CHARACTERS = 16_000_000
MAX_NESTING = 200
FEW_MALFORMED = 10
MAX_MALFORMED_SHARE = 0.05
_LINES_NAMED = 5
PLAIN_TEXT_ADVICE = 'If it is plain text, give it a name that ends in .txt, and `read_as="text"`.'
KEYLESS = "."  # the field of strings that lie under no key, as in ["…", "…"]

Pair = tuple[str, Any]  # a field, and one of its values


def field_under(path: str, key: str) -> str:
    """The field of a key inside `path`. A key that is a number, as pandas gives its rows, is left out of it."""
    if not path or path.isdecimal():
        return key
    return path if key.isdecimal() else f"{path}.{key}"


def too_deep(place: str) -> InputError:
    return InputError(f"{place}: JSON is nested deeper than the limit of {MAX_NESTING}. Flatten it first.")


class Records:
    """Some consecutive records of a file. One that is a tuple has been flattened to its pairs already.

    `are_whole` is false for JSON that comes a column at a time, where other fields may be yet to come.
    """

    def __init__(self, records: list[Any], label: str, are_whole: bool = True) -> None:
        self._records, self._label, self.are_whole = records, label, are_whole

    def columns(self) -> dict[str, list[str]]:
        """The strings of every field. Slow: for choosing a field."""
        columns = defaultdict(list)
        for pairs in self._flattened(None):
            for field, text in pairs:
                if isinstance(text, str):
                    columns[field].append(text)
        return columns

    def documents(self, fields: Sequence[str]) -> Sequence[str | None]:
        """For each record, its strings in these fields, one to a line. None if it lacks them all."""
        with suppress(KeyError, TypeError):  # the usual case, with no walk: every record has each key at its top
            columns = [[record[field] for record in self._records] for field in fields]
            if columns and all(set(map(type, column)) <= {str, NoneType} for column in columns):
                return columns[0] if len(columns) == 1 else list(map(_as_document, zip(*columns, strict=True)))
        return [_as_document([text for field, text in pairs if field in fields]) for pairs in self._flattened(fields)]

    def only(self, numbers: Sequence[int]) -> "Records":
        """The records at these places."""
        return Records([self._records[number] for number in numbers], self._label, self.are_whole)

    def values(self, field: str) -> Sequence[object]:
        """For each record, its value of any type in this field: None if it has none, and a list if it has several."""
        with suppress(KeyError, TypeError):
            values = [record[field] for record in self._records]
            if not {dict, list} & set(map(type, values)):
                return values
        found = (list({value for name, value in pairs if name == field}) for pairs in self._flattened([field]))
        return [values if len(values) > 1 else next(iter(values), None) for values in found]

    def _flattened(self, fields: Sequence[str] | None) -> Iterator[Sequence[Pair]]:
        wanted = None if fields is None else {field[:end] for field in fields for end in range(len(field) + 1)}
        return (one if isinstance(one, tuple) else self._pairs([one], "", 0, wanted) for one in self._records)

    def _pairs(self, value: Any, path: str, depth: int, wanted: set[str] | None) -> list[Pair]:
        """Each plain value in `value` with its field, on the paths that are `wanted`."""
        if depth > MAX_NESTING:
            raise too_deep(self._label)
        found = []
        if isinstance(value, dict):
            items = [(field_under(path, key), item) for key, item in value.items()]
        else:
            items = [(path, item) for item in value]
        for field, item in items:
            if wanted is None or field in wanted or field.isdecimal():
                if isinstance(item, dict | list):
                    found += self._pairs(item, field, depth + 1, wanted)
                elif item is not None:
                    found.append((field or KEYLESS, item))
        return found


def _as_document(values: Sequence[object]) -> str | None:
    texts = [value for value in values if isinstance(value, str)]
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
