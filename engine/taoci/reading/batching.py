"""Names the batch that text goes to: a file's from the date in its path, and a record's from one of its fields."""

from collections.abc import Sequence

from taoci.errors import InputError
from taoci.reading.dates import DateError, batch_of_path, batch_of_value
from taoci.reading.fields import name_fields
from taoci.reading.opened import OpenFile
from taoci.reading.records import Records
from taoci.text.choices import UNDATED, UNLABELLED

MAX_NAME_CHARACTERS = 200
MAX_LABELS = 100_000  # in one file; more are surely ids or texts


def batch_of_file(file: OpenFile) -> str | None:
    if not file.options.batch_by or file.options.batch_field:
        return None
    try:
        return batch_of_path(file.input.name, file.input.root, file.options.batch_by)
    except DateError as error:
        raise InputError(
            f"The path of {file.label} {error}. Put one date such as 2024-03-01 in it, take the date from a column "
            "with `batch_field`, or index it alone with `batch` and "
            '`batch_by="none"`.'
        ) from None


class RecordBatches:
    """Names the batches of one file's records, and reports those records that lack the field."""

    def __init__(self, file: OpenFile, field: str) -> None:
        self._file, self._field, self._by = file, field, file.options.batch_by
        self._fallback = UNDATED if self._by else UNLABELLED
        self._names: set[str | None] = set()
        self._records = self._missing = self._first_missing = 0
        self._present: list[str] = []

    def of(self, records: Records, documents: Sequence[str | None]) -> list[str]:
        """A batch for each document that has text."""
        names: list[str | None] = []
        for number, (value, text) in enumerate(zip(records.values(self._field), documents, strict=True), 1):
            if text:
                names.append(self._name(value, self._records + number))
        self._records += len(documents)
        self._names.update(names)
        if len(self._names) > MAX_LABELS:
            raise self._refusal(f"has more different values than the limit of {MAX_LABELS:,}", "Name another field.")
        if self._missing and not self._present:
            self._present = list(records.columns())
        return [name or self._fallback for name in names]

    def close(self) -> None:
        label, field = self._file.label, name_fields([self._field])
        if self._names == {None}:
            raise self._file.needs_choice(
                f"{label} has no value in {field} beside its text. It has {name_fields(self._present)}. "
                "Name one of those with `batch_field`."
            )
        if self._missing:
            self._file.notices.append(
                f"{label} has no {field} in {self._missing:,} of its records, the first being record "
                f"{self._first_missing:,}. They are in the batch {self._fallback!r}."
            )

    def _name(self, value: object, number: int) -> str | None:
        if isinstance(value, list):
            raise self._refusal(f"has several values in record {number:,}", "Give each record one.")
        if self._by:
            try:
                name = batch_of_value(value, self._by)
            except DateError as error:
                problem = f"has {str(value)[:60]!r} in record {number:,}, which {error}"
                raise self._refusal(problem, "Write dates as 2024-03-01.") from None
        elif (name := _label(value)) and not (len(name) <= MAX_NAME_CHARACTERS and name.isprintable()):
            problem = f"has {name[:60]!r} in record {number:,}"
            raise self._refusal(problem, f"A batch's name is 1 to {MAX_NAME_CHARACTERS} printable characters.")
        if not name:
            self._missing += 1
            self._first_missing = self._first_missing or number
        return name

    def _refusal(self, problem: str, remedy: str) -> InputError:
        return InputError(f"{self._file.label}: the field {name_fields([self._field])} {problem}. {remedy}")


def _label(value: object) -> str | None:
    if value is None or value != value:  # NaN
        return None
    # A column of whole numbers that has gaps is often saved as floats.
    return " ".join(str(int(value) if isinstance(value, float) and value.is_integer() else value).split()) or None
