"""Decisions and corrected kinds as a table, and back from one as a spreadsheet may have saved it."""

import os
from collections.abc import Iterator, Mapping

import numpy as np

from taoci.curation.literals import Decision, literal
from taoci.errors import InputError, UsageError
from taoci.export.list_files import HEAD_LINES, layout_of, rows_in, sheets_in
from taoci.export.tables import cell_text, delimited
from taoci.reading.guesses import Guess
from taoci.reading.short_text import Counts
from taoci.text.characters import fold
from taoci.text.choices import KINDS

# Not "kind": a word list to which someone has added a column of decisions has the model's kinds under that name.
_KIND = "corrected_kind"
_DECISIONS: dict[str, Decision] = {"accepted": "accepted", "rejected": "rejected"}


def as_table(decided: Mapping[str, Decision], kinds: Mapping[str, str]) -> bytes:
    words = sorted({*decided, *kinds})
    page = {"word": np.array(words, str), "decision": np.array([decided.get(word, "") for word in words], str)}
    if kinds:
        page[_KIND] = np.array([kinds.get(word, "") for word in words], str)
    return b"".join(delimited([page], list(page), "\t"))


def read_decisions(
    path: str | os.PathLike[str], notices: list[str], counts: Counts | None = None
) -> tuple[dict[str, Decision], dict[str, str]]:
    """The decisions and the corrected kinds in a file."""
    decided: dict[str, Decision] = {}
    kinds: dict[str, str] = {}
    for number, row in (row for lines in sheets_in(path, notices, counts) for row in _rows(list(lines), path)):
        said, kind = (fold(row.get(name, "")).lower() for name in ("decision", _KIND))
        try:
            if "decision" not in row or (said and said not in _DECISIONS):
                raise UsageError("It holds no decision. Each line is a word, a tab, and accepted or rejected.")
            if kind and kind not in KINDS:
                raise UsageError(f"{kind[:40]!r} is not a kind. Choose from {', '.join(KINDS)}.")
            if said or kind:  # else it is a row of a spreadsheet that is still undecided
                word = literal(cell_text(row.get("word", "")))
                if said and decided.setdefault(word, _DECISIONS[said]) != said:
                    raise UsageError(f"{word} is both accepted and rejected. Delete one line.")
                if kind and kinds.setdefault(word, kind) != kind:
                    raise UsageError(f"{word} has two kinds. Delete one line.")
        except UsageError as error:
            raise InputError(f"{path}, line {number}: {error} Nothing was imported.") from error
    return decided, kinds


def _rows(lines: list[str], path: object) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number, and its cells by column name. With no header, a row is a word and its decision."""
    layout = layout_of(lines[:HEAD_LINES], "\t,;", ["decision"])
    names = ["word", "decision"]
    above_header = layout.body_line - 1 if {*names} <= {*layout.names} else 0
    for number, row in rows_in(lines[above_header:], layout.separator, path):
        cells = [cell.strip() for cell in row]
        if {"word", "decision"} <= {*map(str.lower, cells)}:  # the header, which joined files have several times
            names = [cell.lower().replace(" ", "_") for cell in cells]
        elif any(cells):
            yield above_header + number, dict(zip(names, cells, strict=False))


def absent_words(words: list[str], notices: list[str], counts: Counts | None, path: object) -> list[str]:
    """Those that the text lacks. If that is most of them, and the file's encoding is in doubt, it is refused."""
    found = counts(words) if counts else [0] * len(words)
    absent = [word for word, count in zip(words, found, strict=True) if not count]
    if 2 * len(absent) > len(words) and any(isinstance(notice, Guess) for notice in notices):
        raise InputError(
            f"{path} may be misread: its encoding is in doubt, and the index does not hold {absent[0]!r}. "
            "Save it as UTF-8. Nothing was imported."
        )
    if not (absent and counts):
        return []
    shown = ", ".join(absent[:5]) + ", …" * (len(absent) > 5)
    notices.append(f"The index's text lacks {len(absent):,} of the {len(words):,} imported words: {shown}")
    return absent
