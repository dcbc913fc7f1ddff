"""Sorting a list within the memory budget: sorted runs spill to scratch files and are merged."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from taoci.listing.columns import Columns, Page, join, page_size, take
from taoci.runtime.arrays import Array

if TYPE_CHECKING:
    from pathlib import Path

    from taoci.runtime.work import Work

PAGE_ROWS = 1 << 16
# Pages may fill only a quarter of the budget, since sorting copies them while more of the table is being decoded.
_SHARE_OF_BUDGET = 4


def sort_key(columns: Columns | Page, sort: str) -> Array:
    """A stable ascending sort by this puts the best first, ties in word order and missing figures last."""
    values = np.minimum(columns["left_entropy"], columns["right_entropy"]) if sort == "entropy" else columns[sort]
    key: Array = np.where(np.isnan(values), np.inf, -values) if values.dtype.kind == "f" else -values.astype(np.int64)
    return key


def in_order(pages: Iterable[Page], sort: str, top: int | None, work: "Work") -> Iterator[Page]:
    """Turn pages in word order into the `top` rows by `sort`. It reads all of `pages` before it yields."""
    room = work.memory // _SHARE_OF_BUDGET
    held: list[Page] = []
    runs: list[Page] = []
    rows = size = 0
    folder = None
    for page in pages:
        held.append(page)
        rows += page_size(page)
        size += _bytes(page)
        if size > room or (top and rows > 2 * top + PAGE_ROWS):
            best = _sorted(held, sort, top)
            held, rows, size = [best], page_size(best), _bytes(best)
            if size > room // 2:
                folder = folder or work.scratch()
                runs.append(_spill(best, folder, len(runs)))
                held, rows, size = [], 0, 0
            del best
    if held:
        runs.append(_sorted(held, sort, top))
        held.clear()
    if runs and not any(map(page_size, runs)):
        yield runs[0]  # An empty page, so that a table still gets its header.
    left = top or sum(map(page_size, runs))
    for merged in _merge(runs, sort):
        for start in range(0, min(left, page_size(merged)), PAGE_ROWS):
            yield take(merged, slice(start, min(left, start + PAGE_ROWS)))
        left -= page_size(merged)
        if left <= 0:
            return


def _bytes(page: Page) -> int:
    return sum(column.nbytes for column in page.values())


def _sorted(pages: list[Page], sort: str, top: int | None) -> Page:
    order = np.argsort(np.concatenate([sort_key(page, sort) for page in pages]), kind="stable")
    if top and top < len(order):
        return take(join(pages), order[:top])
    # Each row goes straight to its place, since copying wide words is most of the cost.
    places, at = np.empty(len(order), np.int64), 0
    places[order] = np.arange(len(order))
    whole = {name: np.empty(len(order), np.result_type(*{page[name].dtype for page in pages})) for name in pages[0]}
    for page in pages:
        for name, column in page.items():
            whole[name][places[at : at + len(column)]] = column
        at += page_size(page)
    return whole


def _spill(run: Page, folder: "Path", number: int) -> Page:
    # All of a run's columns share one file, since each memory map keeps a file descriptor open.
    path = folder / f"run-{number}"
    places = {}
    with path.open("wb") as file:
        for name, column in run.items():
            places[name] = slice(file.tell(), file.tell() + column.nbytes)
            file.write(column.data)
    mapped = np.asarray(np.memmap(path, np.uint8, "r"))
    return {name: mapped[places[name]].view(column.dtype) for name, column in run.items()}


def _merge(runs: list[Page], sort: str) -> Iterator[Page]:
    """Merges sorted runs. Each run's words come after the previous run's, so on a tie the earlier run goes first."""
    while runs := [run for run in runs if page_size(run)]:
        if len(runs) == 1:
            yield runs[0]
            return
        window = max(PAGE_ROWS // len(runs), 1)
        keys = [sort_key(take(run, slice(window)), sort) for run in runs]
        # Look at the first `window` rows of each run. Every row up to the smallest of their last keys can go now.
        first = min(range(len(runs)), key=lambda number: keys[number][-1])
        ends = [
            np.searchsorted(key, keys[first][-1], "right" if number <= first else "left")
            for number, key in enumerate(keys)
        ]
        yield _sorted([take(run, slice(end)) for run, end in zip(runs, ends, strict=True)], sort, None)
        runs = [take(run, slice(end, None)) for run, end in zip(runs, ends, strict=True)]
