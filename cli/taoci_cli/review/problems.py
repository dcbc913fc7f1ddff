"""Errors as the page gets them: each has a kind, which names its message in static/en.json and zh.json."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import taoci
from taoci_cli.terminal import as_options

# An error gets the kind of the first class that it belongs to. A test checks that each kind has its messages.
KINDS_OF_ERROR: dict[type[Exception], str] = {
    taoci.ReadOnlyError: "readOnly",
    PermissionError: "readOnly",
    taoci.DamagedIndexError: "damaged",
    taoci.NotAnIndexError: "noIndex",
    taoci.StorageError: "storage",
    OSError: "storage",
    MemoryError: "noMemory",
    taoci.UsageError: "refused",
    Exception: "failed",
}


class Problem(Exception):
    """`values` fill the kind's text. `detail` is the engine's own message, which the page shows folded away."""

    def __init__(self, kind: str, status: int = 400, detail: str = "", **values: object) -> None:
        super().__init__(kind)
        self.kind, self.status, self.detail, self.values = kind, status, as_options(detail), values

    def as_dict(self) -> dict[str, Any]:
        return {"kind": self.kind, "values": self.values, "detail": self.detail}


def problem_of(error: Exception) -> Problem:
    if isinstance(error, Problem):
        return error
    kind = next(kind for cause, kind in KINDS_OF_ERROR.items() if isinstance(error, cause))
    return Problem(kind, 400 if kind == "refused" else 500, str(error))


@contextmanager
def refused_as(kind: str, **values: Any) -> Iterator[None]:
    """If the engine refuses the user's input, report this kind of problem in place of the general one."""
    try:
        yield
    except (taoci.UsageError, taoci.InputError) as error:
        raise Problem(kind, 400, str(error), **values) from error
