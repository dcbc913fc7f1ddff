"""A string's concordance for the page. It may take a scan of all the text, so each request does only a little of it."""

import threading
import time
from typing import Any

import taoci
from taoci_cli.review.details import with_plain_sources

_SECONDS_A_REQUEST = 0.03
_SENTENCES_AHEAD, _SECONDS_AHEAD = 30, 0.015


class Concordance:
    """A search that goes on from where the last request left it, and stops when the page stops asking."""

    def __init__(self, index: taoci.Index, string: str, batch: tuple[str, ...]) -> None:
        self._pages = index.concordance(string, batch=batch).pages()
        self._found: list[dict[str, Any]] = []
        self._is_done = False
        self._lock = threading.Lock()
        # These come from where the index knows the string to be, so a rare word has something to show at once.
        examples = index.examples(string, limit=_SENTENCES_AHEAD, seconds=_SECONDS_AHEAD, batch=batch)
        self._ahead = [example._asdict() for example in examples.sentences]

    def lines(self, start: int, end: int) -> dict[str, Any]:
        """Lines `start` to `end`, as far as they are found. While the search goes on, `ahead` has later sentences."""
        deadline = time.monotonic() + _SECONDS_A_REQUEST
        with self._lock:
            while (is_searching := not self._is_done and len(self._found) <= end) and time.monotonic() < deadline:
                page = next(self._pages, {})
                rows = zip(*(column.tolist() for column in page.values()), strict=True)
                self._found += (dict(zip(page, row, strict=True)) for row in rows)
                self._is_done = not page
            reached = {line["source"] for line in self._found}
            ahead = [each for each in self._ahead if is_searching and each["source"] not in reached]
            return {
                "lines": with_plain_sources(self._found[start:end]),
                "ahead": with_plain_sources(ahead),
                "has_more": len(self._found) > end,
                "is_searching": is_searching,
            }
