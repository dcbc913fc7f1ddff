"""The formats. Each is a module here whose `read(file)` yields one document's text in pieces, or else records."""

from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from types import ModuleType

from taoci.errors import InputError
from taoci.reading.opened import OpenFile
from taoci.reading.records import Records

Content = Iterator[str | Records]

_EXTRAS = {"arrow": "parquet", "pdf": "pdf"}


def read(format: str, file: OpenFile) -> Content:
    try:
        module = _module(format)
    except ModuleNotFoundError as error:
        if format not in _EXTRAS:
            raise
        raise InputError(
            f"{file.label} needs {error.name}. Install taoci with its extra: pip install '.[{_EXTRAS[format]}]'."
        ) from None
    content: Content = module.read(file)
    return content


def markup_reader(read_as: str | None) -> Callable[[str], str]:
    """What turns one field's markup into text."""
    return _module(read_as).text_of if read_as in ("html", "markdown") else str


@cache
def _module(format: str) -> ModuleType:
    """A module is imported only when a file needs it, and its library with it."""
    return import_module(f"{__name__}.{format}")
