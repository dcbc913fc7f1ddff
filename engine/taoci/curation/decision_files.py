"""Decisions as a table, and back from one as a spreadsheet may have saved it."""

import csv
import os
import re
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from taoci.curation.decisions import Counts, Decision
from taoci.curation.literals import literal
from taoci.errors import InputError, UsageError
from taoci.export.tables import cell_text, delimited
from taoci.lexicon.dictionary import general_dictionary
from taoci.reading import read_lines
from taoci.text.characters import fold

_COLUMNS = ["word", "decision"]
_KIND = "corrected_kind"  # not "kind": a list with a column of decisions added has the model's kinds under that name
_SEPARATOR = re.compile(r'(?i)([\t,;])[ "]*(?:decision|accepted|rejected)\b')
_HEADER = re.compile(r"(?i)(?!.*(?:accepted|rejected))(?=.*\bword\b).*\bdecision\b")
_CHINESE_OR_LATIN = re.compile("[\u3000-\u9fff\U00020000-\U0003ffff]|[a-z]{2}")
_TITLE_LINES = 6
_WORDS_CHECKED = 16
_DECISIONS: dict[str, Decision] = {"accepted": "accepted", "rejected": "rejected"}


def as_table(decided: Mapping[str, Decision], kinds: Mapping[str, str]) -> bytes:
    words = sorted({*decided, *kinds})
    page = {"word": np.array(words, str), "decision": np.array([decided.get(word, "") for word in words], str)}
    if kinds:
        page[_KIND] = np.array([kinds.get(word, "") for word in words], str)
    return b"".join(delimited([page], list(page), "\t"))


def read_decisions(path: str | os.PathLike[str], doubts: list[str]) -> tuple[dict[str, Decision], dict[str, str]]:
    """`doubts` gets the reader's notices about the encoding."""
    decided: dict[str, Decision] = {}
    kinds: dict[str, str] = {}
    for number, cell, said, kind in _rows(list(read_lines(path, doubts)), path):
        if kind:
            kinds[literal(cell_text(cell))] = kind.lower()
        if said == "":  # a row of a spreadsheet that is still undecided
            continue
        if (decision := _DECISIONS.get(fold(said or "").lower())) is None:
            raise InputError(
                f"{path}, line {number}, holds no decision. Each line is a word, a tab, and accepted or rejected. "
                "Nothing was imported."
            )
        try:
            word = literal(cell_text(cell))
        except UsageError as error:
            raise InputError(f"{path}, line {number}: {error} Nothing was imported.") from error
        if decided.setdefault(word, decision) != decision:
            raise InputError(f"{path}, line {number}: {word} is both accepted and rejected. Delete one line.")
    return decided, kinds


def check_not_misread(words: Iterable[str], doubts: list[str], counts: Counts | None, path: object) -> None:
    """A few words in GBK or Big5 can pass for the other, or even for UTF-8. Misread, no text would hold them."""
    wide = sorted((word for word in words if not word.isascii()), key=len)
    if not wide or (not doubts and any(map(_CHINESE_OR_LATIN.search, wide))):
        return
    asked = wide[:_WORDS_CHECKED]
    real = general_dictionary().contains(np.array(asked))
    if counts:
        real |= np.array(counts(asked)) > 0
    if 2 * real.sum() < len(asked):
        raise InputError(
            f"{path} may be misread: its encoding is in doubt, and the index does not hold {asked[real.argmin()]!r}. "
            "Save it as UTF-8. Nothing was imported."
        )


def _rows(lines: list[str], path: object) -> Iterator[tuple[int, str, str | None, str | None]]:
    """Each line's number, word and decision. A header may put those two columns anywhere."""
    # A tab comes first, since a word may hold the other two.
    found = [separator for line in lines[:_TITLE_LINES] for separator in _SEPARATOR.findall(line)]
    separator = "\t" if "\t" in found or not found else found[0]
    columns = [0, 1, 1 << 30]
    first = next((number for number, line in enumerate(lines[:_TITLE_LINES]) if _SEPARATOR.search(line)), 0)
    start = first if lines and _HEADER.match(lines[first]) else 0  # a title may stand above a header
    for number, line in enumerate(lines[start:], start + 1):
        try:
            cells = [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
        except csv.Error as error:
            raise InputError(f"{path}, line {number}: {error}. Nothing was imported.") from None
        names = [cell.lower() for cell in cells]
        if all(name in names for name in _COLUMNS):
            columns = [names.index(name) for name in _COLUMNS] + [names.index(_KIND) if _KIND in names else 1 << 30]
        elif any(cells):
            word, said, kind = (cells[column] if column < len(cells) else None for column in columns)
            yield number, word or "", said, kind
