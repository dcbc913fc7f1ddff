"""Plain text as the Kanseki Repository (漢籍リポジトリ, Kanripo) keeps it: ¶ ends each line of the printed book."""

import re
from collections import Counter
from collections.abc import Iterator

from taoci.reading.guesses import Guess
from taoci.reading.opened import OpenFile
from taoci.reading.records import whole_lines

_NARROWEST = 10
_NOT_TEXT = re.compile(r"(?m)^#.*\n|<(?:pb|md):[^<>\n]*>(?:¶[ \t]*\n)?")  # properties, comments and page numbers
_MISSING_CHARACTER = re.compile(r"&\w+;")
# A note is printed in two half-width columns, and written as (right column/left column).
_NOTE = re.compile(r"\(([^()/\n]*)/([^()/\n]*)\)")
_LINE_END = re.compile("¶[ \t]*\n?")


def looks_like_kanripo(head: str) -> bool:
    start = head[:2000]
    if "¶" not in start:
        return False
    return "<pb:" in start or start.replace(" ", "").count("¶\n") >= max(5, start.count("\n") / 2)


def read(file: OpenFile) -> Iterator[str]:
    width = joined = 0
    last = ""  # line, which waits to see whether the next goes on from it
    for text in whole_lines(file.texts(), file.label):
        *lines, rest = _LINE_END.split(_MISSING_CHARACTER.sub("〓", _NOT_TEXT.sub("", text)))
        widths = Counter(size for line in lines if (size := _printed_width(line)) >= _NARROWEST)
        width = width or max(widths, key=widths.__getitem__, default=0)
        done: list[str] = []
        for line in (*lines, rest.removesuffix("\n")) if rest else lines:
            goes_on = not file.options.keeps_lines and 0 < width - 1 <= _printed_width(last)
            goes_on = goes_on and _indent(line) <= _indent(last)
            joined += goes_on
            done += ("\n" * bool(last and not goes_on), _NOTE.sub(r"(\1\2)", line[_indent(line) * goes_on :]))
            last = line
        yield "".join(done).replace(")(", "")  # a note that runs on to the next line
    yield "\n"
    if joined:
        file.notices.append(Guess(f"{file.label} marks printed lines with ¶, and {joined:,} full ones were joined."))


def _printed_width(line: str) -> int:
    return len(_NOTE.sub(lambda note: max(note.groups(), key=len), line.rpartition("\n")[2]))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip("\u3000"))
