"""A page of words with all its figures, as TSV, CSV, JSON Lines or JSON."""

import codecs
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat
from typing import Any

import numpy as np
import orjson

from taoci.export.context import ExportContext
from taoci.runtime.arrays import Array

Page = Mapping[str, Array]  # columns of equal length, in output order; NaN stands for no value

COLUMNS = ("word", "count", "pmi", "left_entropy", "right_entropy", "score", "kind")
# A spreadsheet would run such a cell, so it gets a leading '. So does one that looks as if it had got one.
_FORMULA = re.compile("'*[-=+@－＝＋＠\t\r]")
_SPECIAL = re.compile('[-=+@－＝＋＠,"\t\r\n]')


def size_of(page: Page) -> int:
    return len(next(iter(page.values())))


def rows_of(page: Page, rows: Array | slice) -> Page:
    return {name: column[rows] for name, column in page.items()}


def joined(pages: list[Page]) -> Page:
    return {name: np.concatenate([page[name] for page in pages]) for name in pages[0]}


def write_tsv(pages: Iterable[Page], context: ExportContext) -> Iterator[bytes]:
    return delimited(pages, context.columns, "\t")


def write_csv(pages: Iterable[Page], context: ExportContext) -> Iterator[bytes]:
    if context.to_file:
        yield codecs.BOM_UTF8  # without it, Excel reads the system's code page
    yield from delimited(pages, context.columns, ",")


def write_jsonl(pages: Iterable[Page], context: ExportContext) -> Iterator[bytes]:
    for page in pages:
        rows = zip(*(column.tolist() for column in page.values()), strict=True)
        lines = bytearray()
        for record in map(dict, map(zip, repeat(list(page)), rows)):
            lines += orjson.dumps(record)  # joined one by one: each result holds a kilobyte of spare room
            lines += b"\n"
        yield bytes(lines)


def write_json(pages: Iterable[Page], context: ExportContext) -> Iterator[bytes]:
    """One array, with an object on each line."""
    yield b"["
    for number, lines in enumerate(write_jsonl(pages, context)):
        yield (b",\n" if number else b"\n") + lines[:-1].replace(b"\n", b",\n")
    yield b"\n]\n"


def delimited(pages: Iterable[Page], names: list[str], separator: str) -> Iterator[bytes]:
    """A header, and then the rows of each page."""
    yield (separator.join(_text_cell(name, separator) for name in names) + "\n").encode()
    for page in pages:
        patterns, columns = zip(*(_cells(column, separator) for column in page.values()), strict=True)
        line = separator.join(patterns) + "\n"
        yield "".join(map(line.__mod__, zip(*columns, strict=True))).encode()


def _cells(column: Array, separator: str) -> tuple[str, list[Any]]:
    """A column's values, and the % pattern that prints them."""
    if column.dtype.kind in "iub":
        return "%d", column.tolist()
    if column.dtype.kind == "f":
        numbers = np.where(np.abs(column) < 0.00005, 0, column).tolist()  # never -0.0000
        if np.isnan(column).any():
            return "%s", [f"{number:.4f}" if number == number else "" for number in numbers]
        return "%.4f", numbers
    texts = list(map(as_text, column.tolist())) if column.dtype == object else column.tolist()
    if _SPECIAL.search("".join(texts)):
        texts = [_text_cell(text, separator) if _SPECIAL.search(text) else text for text in texts]
    return "%s", texts


def as_text(value: object) -> str:
    """A cell of a table. A tuple is a word's other forms."""
    return "" if value is None else "; ".join(value) if isinstance(value, tuple) else str(value)


def _text_cell(text: str, separator: str) -> str:
    if _FORMULA.match(text):
        text = "'" + text
    if any(special in text for special in (separator, '"', "\r", "\n")):
        text = '"' + text.replace('"', '""') + '"'
    return text


def cell_text(cell: str) -> str:
    """The text that a cell stands for, without the ' that kept it from being a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
