"""The events that a long operation sends to the `progress` callback."""

from collections.abc import Callable
from typing import NamedTuple


class Progress(NamedTuple):
    """`done` of `total` units of a stage are finished. `total` is None where it cannot be known."""

    stage: str
    done: int
    total: int | None
    unit: str


class Notice(NamedTuple):
    """Something that the user should read, though the work goes on."""

    message: str


Listener = Callable[[Progress | Notice], object]
