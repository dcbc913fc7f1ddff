"""Batches by name: their order, the dates that names stand for, and choosing some of them."""

import re
from collections.abc import Collection, Iterable, Mapping
from datetime import date, datetime, time
from numbers import Real
from typing import NamedTuple

from taoci.errors import UsageError
from taoci.text.choices import UNDATED, UNLABELLED

BatchName = str | float | date
BatchChoice = BatchName | Iterable[BatchName]

_LONGEST_NAME = 200
_KEY_TYPES = ("Period", "Decimal", "bool", "datetime64", "Interval")
_DATE = re.compile(r"[12][0-9]{3}(-(0[1-9]|1[0-2])(-(0[1-9]|[12][0-9]|3[01]))?)?")


class Period(NamedTuple):
    """Days as ISO dates, which sort as strings. Every month may be taken to have 31."""

    first: str
    last: str


def period_of(name: str) -> Period | None:
    """For a name such as 2024, 2024-03 or 2024-03-01."""
    if not _DATE.fullmatch(name):
        return None
    return Period(name + "0000-01-01"[len(name) :], name + "0000-12-31"[len(name) :])


def batch_name(value: object) -> str:
    """A name, or what a groupby gives for one: a number, a date, a pandas Period, or a tuple of those."""
    name = None
    if isinstance(value, str):
        name = value
    elif isinstance(value, tuple):
        name = "-".join(map(batch_name, value))
    elif isinstance(value, date) and value != value:  # NaT
        name = UNDATED
    elif value is None or type(value).__name__ == "NAType" or (isinstance(value, Real) and value != value):
        name = UNLABELLED
    elif isinstance(value, datetime):
        name = str(value.date() if value.time() == time() else value)
    elif isinstance(value, Real | date) or type(value).__name__ in _KEY_TYPES:
        name = str(value).removesuffix(".0")
    if not (name and name.strip() and name.isprintable() and len(name) <= _LONGEST_NAME):
        raise UsageError(f"`batch` takes a name of 1 to {_LONGEST_NAME} printable characters, not {value!r}.")
    return name


def batch_choices(choice: BatchChoice | None) -> list[str]:
    if choice is None:
        return []
    several = isinstance(choice, Iterable) and not isinstance(choice, str | bytes)
    return list(map(batch_name, choice)) if several else [batch_name(choice)]  # type: ignore[arg-type]


class Batches:
    """Oldest first: by arrival, except that those with dates for names stand in the order of their dates."""

    def __init__(self, characters: Mapping[str, int], numbered: Mapping[str, bool]) -> None:
        self._periods = {name: period for name in characters if not numbered[name] and (period := period_of(name))}
        self._numbered = numbered
        by_date = iter(sorted(self._periods, key=self._periods.__getitem__))
        names = [next(by_date) if name in self._periods else name for name in characters]
        self.characters = {name: characters[name] for name in names}

    @property
    def latest(self) -> str:
        return next((name for name in reversed(self.characters) if name != UNDATED), UNDATED)

    def total(self, names: Iterable[str]) -> int:
        return sum(map(self.characters.__getitem__, names))

    def choose(self, choices: Iterable[str]) -> list[str]:
        """Each choice is a name, a year or month that holds dated batches, or a range FIRST..LAST of either."""
        chosen: set[str] = set()
        choices = list(choices)
        if "-".join(choices) in self.characters and not all(map(self._meant_by, choices)):
            choices = ["-".join(choices)]  # one key of a groupby over several columns
        for choice in choices:
            if not (names := self._meant_by(choice)):
                latest = ", ".join(map(repr, list(self.characters)[-5:])) or "none"
                raise UsageError(f"There is no batch {'in ' * ('..' in choice)}{choice!r}. The latest are: {latest}.")
            chosen.update(names)
        return [name for name in self.characters if name in chosen]

    def _meant_by(self, choice: str) -> list[str]:
        if choice in self.characters:
            return [choice]
        first, dots, last = choice.partition("..")
        last = last if dots else first
        low, high = period_of(first or "1000"), period_of(last or "2999")
        if low and high and (first or last) and self._periods:
            return [name for name, days in self._periods.items() if low.first <= days.first and days.last <= high.last]
        names = list(self.characters)
        if dots and all(end.isdecimal() for end in (first, last) if end) and (first or last):
            numbers = (name for name in names if name.isdecimal())
            return [name for name in numbers if int(first or name) <= int(name) <= int(last or name)]
        if all(end in self.characters for end in (first, last) if end):
            return names[names.index(first) if first else 0 : names.index(last) + 1 if last else None]
        return []

    def are_dated(self, names: Iterable[str]) -> bool:
        return all(name in self._periods for name in names)

    def follow_in_time(self, names: Iterable[str]) -> bool:
        """Whether they are in order of time. A shop's categories, for example, are not."""
        return all(name in self._periods or self._numbered[name] or name == UNDATED for name in names)

    def background(self, chosen: Collection[str]) -> list[str]:
        """The batches to compare these with: for dated batches the earlier ones, and otherwise all the rest."""
        names = list(self.characters)
        if not self.are_dated(chosen):
            return [name for name in names if name not in chosen]
        start = min(self._periods[name].first for name in chosen)
        # A batch without a date is past if it had arrived when the first of them did.
        before = [name for name in names[: min(map(names.index, chosen))] if name != UNDATED]
        return [name for name in before if name not in self._periods or self._periods[name].last < start]
