"""Opening an index or a word list for a command, with the library's progress and notices shown."""

from __future__ import annotations

from functools import cache
from typing import Any

import taoci
from taoci_cli.progress import bar
from taoci_cli.terminal import say

_say_once = cache(say)  # `--like FILE --known FILE` reads one file twice


def show(event: taoci.Progress | taoci.Notice) -> None:
    if isinstance(event, taoci.Notice):
        _say_once(event.message)
        bar.resume()
    else:
        bar.update(event)


def open_index(store: str, resources: dict[str, Any] | None = None, **options: Any) -> taoci.Index:
    return taoci.Index(store, progress=show, **(resources or {}), **options)


def read_words(path: str) -> set[str]:
    notices: list[str] = []
    words = taoci.read_words(path, notices)
    for notice in notices:
        _say_once(notice)
    return words


def has_chinese(index: taoci.Index) -> bool:
    """Whether the index holds any Han character. If not, the user is told."""
    if index.han_characters:
        return True
    remedy = "If you indexed some, check --encoding and --field." if index.sources() else "The index holds no text."
    say(f"No Chinese text was found. {remedy}")
    return False
