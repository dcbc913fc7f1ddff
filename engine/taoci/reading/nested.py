"""Records with nested values. A field is a path of keys, such as `post.text`; lists add nothing to it."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from taoci.errors import InputError
from taoci.reading.records import as_document

MAX_NESTING = 200
KEYLESS = "."  # the field of strings that lie under no key, as in ["…", "…"]

Pair = tuple[str, Any]  # a field, and one of its values


def field_under(path: str, key: str) -> str:
    """The field of a key inside `path`. A key that is a number, as pandas gives its rows, is left out of it."""
    if not path or path.isdecimal():
        return key
    return path if key.isdecimal() else f"{path}.{key}"


def too_deep(place: str) -> InputError:
    return InputError(f"{place}: JSON is nested deeper than the limit of {MAX_NESTING}. Flatten it first.")


class Flattened:
    """Records, each as a list of (field, value) pairs."""

    def __init__(self, records: list[list[Pair]], are_whole: bool = True) -> None:
        self._records, self.are_whole = records, are_whole

    def columns(self) -> dict[str, list[str]]:
        columns = defaultdict(list)
        for record in self._records:
            for field, text in record:
                if isinstance(text, str):
                    columns[field].append(text)
        return columns

    def documents(self, fields: Sequence[str]) -> Sequence[str | None]:
        return [
            as_document([text for field, text in record if field in fields and isinstance(text, str)])
            for record in self._records
        ]

    def only(self, numbers: Sequence[int]) -> "Flattened":
        return Flattened([self._records[number] for number in numbers], self.are_whole)

    def values(self, field: str) -> Sequence[object]:
        found = (list({value for name, value in record if name == field}) for record in self._records)
        return [values if len(values) > 1 else next(iter(values), None) for values in found]


class Objects:
    """Records as parsed JSON, which are flattened only where that cannot be avoided."""

    are_whole = True

    def __init__(self, records: list[Any], label: str) -> None:
        self._records, self._label = records, label

    def columns(self) -> dict[str, list[str]]:
        return self._flattened(None).columns()

    def documents(self, fields: Sequence[str]) -> Sequence[str | None]:
        with suppress(KeyError, TypeError):  # the usual case, with no walk: every record has a string under each key
            columns = [[record[field] for record in self._records] for field in fields]
            if all(set(map(type, column)) == {str} for column in columns):
                return columns[0] if len(columns) == 1 else list(map(as_document, zip(*columns, strict=True)))
        return self._flattened(fields).documents(fields)

    def only(self, numbers: Sequence[int]) -> "Objects":
        return Objects([self._records[number] for number in numbers], self._label)

    def values(self, field: str) -> Sequence[object]:
        with suppress(KeyError, TypeError):
            values = [record[field] for record in self._records]
            if not {dict, list} & set(map(type, values)):
                return values
        return self._flattened([field]).values(field)

    def _flattened(self, fields: Sequence[str] | None) -> Flattened:
        wanted = None if fields is None else {field[:end] for field in fields for end in range(len(field) + 1)}
        return Flattened([self._pairs([record], "", 0, wanted) for record in self._records])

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
