"""Turning the page's controls into the engine's options, and into the command that prints the same list."""

import os
import re
import shlex
import subprocess
from typing import Any, NamedTuple

import taoci
from taoci_cli.review.problems import Problem

TABS = ("listed", "undecided", "accepted", "rejected")
_FILTERS = ("min_score", "min_count", "min_pmi", "min_entropy", "kind", "new", "known", "sort")


class Scope(NamedTuple):
    """The options that decide which table must be in memory. Any other option only filters its rows."""

    batch: tuple[str, ...] = ()
    trends: bool = False
    min_count: int | None = None
    every: bool = False  # There is no cut on score, so a string that the ranking dismissed may pass.
    classic: bool = False  # With no cut on score, there is a threshold on PMI or entropy.


class View(NamedTuple):
    """`options` and `batch` are the keywords of `Index.words` or `trends`. The rest act in the page alone."""

    options: taoci.FilterOptions
    batch: tuple[str, ...] = ()
    show: str = "listed"
    search: str = ""
    reverse: bool = False
    trends: bool = False  # list only the words that set the batches apart
    # For "more like this": the word, and the version of the decisions after which they count as examples too.
    like: tuple[str | None, int] = (None, 0)

    @property
    def sort(self) -> str:
        return self.options.get("sort") or "score"

    @property
    def filters(self) -> taoci.Filters:
        """Checked by the engine, but without reading the glossaries again."""
        return taoci.make_filters(self.options | {"known": ()}, sorts=taoci.TREND_SORTS)

    @property
    def scope(self) -> Scope:
        filters = self.filters
        every = taoci.Selection(filters, 0).every
        classic = every and (filters.min_pmi, filters.min_entropy) != (None, None)
        return Scope(self.batch, self.trends, filters.min_count, every, classic)

    def command(self, store: str) -> str | None:
        """None for the rejected words, which no command lists."""
        if self.show == "rejected":
            return None
        arguments = ["taoci", "trends" if self.trends else "words", store]
        given: dict[str, Any] = {"batch": self.batch, **self.options} | ({"like": "like.txt"} if self.like[0] else {})
        for name, value in given.items():
            for each in value if isinstance(value, list | tuple) else [value]:
                arguments += [f"--{name.replace('_', '-')}", *([] if each is True else [str(each)])]
        return subprocess.list2cmdline(arguments) if os.name == "nt" else shlex.join(arguments)


def view_of(values: dict[str, Any], edges: str | None, batch: tuple[str, ...]) -> View:
    """From the values of the page's controls, which have the options' names. The engine checks their ranges."""
    show = values.get("show", "listed")
    if show not in TABS:
        raise Problem("refused", detail=f"There is no list {show!r}.")
    options: Any = {
        name: values[name] for name in _FILTERS if values.get(name) is not None and values[name] is not False
    }
    if show in ("accepted", "rejected"):  # These hold every decision, whatever the filters say.
        sort = options.get("sort")
        batch, options = (), {"accepted": True, "sort": None if sort in ("trend", "likeness") else sort}
    elif "min_pmi" not in options and "min_entropy" not in options:
        options = {"min_score": 0} | options  # An empty box is no cut, where no option would be the default one.
    options = {name: value for name, value in (options | {"edges": edges}).items() if value is not None}
    trends = options.get("sort") == "trend" or bool(values.get("trends") and "accepted" not in options)
    if trends and not batch:
        raise Problem("noTrend")
    word, version = (options.get("sort") == "likeness" and values.get("like")) or (None, 0)
    like = word and str(word), int(version)
    return View(options, batch, show, str(values.get("search", "")), bool(values.get("reverse")), trends, like)


def batches_between(names: list[str], first: str, last: str) -> tuple[str, ...]:
    """As `batch` takes them: a range where they are rising dates or numbers, and else one by one.

    All of them are the whole index, which needs no `batch`.
    """
    if first not in names or last not in names[names.index(first) :]:
        raise Problem("batchGone", 410)
    chosen = names[names.index(first) : names.index(last) + 1]
    if chosen == names:
        return ()
    numbered = [name for name in names if re.fullmatch("[0-9-]+", name)]
    is_range = (
        len(chosen) > 2
        and set(chosen) <= set(numbered)
        and numbered == sorted(numbered, key=lambda name: (len(name), name))
    )
    return (f"{first}..{last}",) if is_range and len({name.count("-") for name in numbered}) == 1 else tuple(chosen)
