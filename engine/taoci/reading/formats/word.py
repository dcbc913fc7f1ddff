"""Word: the paragraphs of the body, its tables and text boxes, and its notes, with tracked changes accepted."""

import email
import io
import posixpath
import re
from collections.abc import Iterator
from typing import IO
from xml.parsers import expat
from zipfile import ZipFile

from taoci.errors import InputError
from taoci.reading.chunks import CHUNK_BYTES
from taoci.reading.formats import html
from taoci.reading.formats.epub import elements, linked_member
from taoci.reading.formats.xml import MAX_NESTING, too_deep
from taoci.reading.kinds import format_of, suffix_of
from taoci.reading.opened import OpenFile, library_errors

_BODY = re.compile(r"word/document\d*\.xml")
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
_EDGES = {"br": "\n", "cr": "\n", "tc": "\n", "tab": "\t", "noBreakHyphen": "-"}
# A second copy of a text box, for old programs; deleted text; moved text's old place; a ruby's reading; tab stops.
_UNSEEN = frozenset({"Fallback", "del", "moveFrom", "rt", "tabs"})
# The field that Word's phonetic guide (拼音指南) writes, EQ \o\ad(\s\up 9(tái),苔), has the text as its last argument.
_PHONETIC_FIELD = re.compile(r"(?i)\s*EQ\b.*\\o.*[,;]([^,;()]*)\)\s*")
_MAX_EMBEDDING = 3


def read(file: OpenFile, depth: int = 0) -> Iterator[str]:
    with library_errors(file.label, "a Word document"), file.zipped() as archive:
        names = archive.namelist()
        for name in (next(filter(_BODY.fullmatch, names), "word/document.xml"), *(n for n in _NOTES if n in names)):
            collector = _Collector(file.label)
            with archive.open(name) as part:
                yield from collector.texts(part)
            for target in _targets(archive, name, collector.embedded):
                yield from _embedded_text(file, archive, target, depth)


def _targets(archive: ZipFile, part: str, ids: set[str]) -> list[str]:
    """The members that a part refers to by these ids."""
    links = elements(archive, f"word/_rels/{posixpath.basename(part)}.rels", "relationship") if ids else ()
    return [linked_member(part, link["target"]) for link in links if link.get("id") in ids]


def _embedded_text(file: OpenFile, archive: ZipFile, name: str, depth: int) -> Iterator[str]:
    """An altChunk: a web page or another document that Word merges in on opening. Web editors export this way."""
    with archive.open(name) as stored:
        if suffix_of(name) in ("mht", "mhtml"):
            for page in email.message_from_bytes(stored.read()).walk():
                if page.get_content_type() == "text/html" and isinstance(data := page.get_payload(decode=True), bytes):
                    yield from html.read(file.member(name, io.BytesIO(data)))
        elif format_of(name) == "word" and depth < _MAX_EMBEDDING:
            yield from read(file.member(name, stored), depth + 1)
        elif suffix_of(name) == "txt":
            yield from (*file.member(name, stored).texts(), "\n")
        elif format_of(name) in ("html", "xml") or suffix_of(name) == "dat":
            yield from html.read(file.member(name, stored))
        else:
            raise InputError(f"{file.label} has text in {name}, which taoci cannot read. Save it again in Word.")


class _Collector:
    """Gathers the text of one XML part of the document."""

    def __init__(self, label: str) -> None:
        self.embedded: set[str] = set()  # the ids of the altChunks
        self._label = label
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end
        self._found: list[str] = []
        self._instruction: list[str] = []  # of the field that is open
        self._open = [""]  # the names of the open elements
        self._unseen = 0  # how many of those hide their text
        self._runs_on = False  # whether the end of this paragraph is a tracked deletion

    def texts(self, part: IO[bytes]) -> Iterator[str]:
        while True:
            data = part.read(CHUNK_BYTES)
            self._parser.Parse(data, not data)
            yield "".join(self._found)
            self._found.clear()
            if not data:
                self._parser.StartElementHandler = self._parser.EndElementHandler = None  # frees it without the GC
                return

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._open.append(name := name.rpartition(":")[2])
        if len(self._open) > MAX_NESTING:
            raise too_deep(self._label)
        if name in _UNSEEN:
            self._unseen += 1
            self._runs_on = self._runs_on or self._open[-3:-1] == ["pPr", "rPr"]
        elif self._unseen:
            return
        elif name == "t":
            self._parser.CharacterDataHandler = self._found.append
        elif name == "instrText":
            self._parser.CharacterDataHandler = self._instruction.append
        elif name in ("fldChar", "fldSimple"):
            self._instruction += (value for key, value in attributes.items() if key.endswith(":instr"))
            if phonetic := _PHONETIC_FIELD.fullmatch("".join(self._instruction)[:500]):
                self._found.append(phonetic[1])
            self._instruction.clear()
        elif name == "txbxContent":
            self._found.append("\n")
        elif name == "altChunk":
            self.embedded.update(attributes.values())

    def _end(self, _: str) -> None:
        name = self._open.pop()
        if name in ("t", "instrText"):
            self._parser.CharacterDataHandler = None
        elif name in _UNSEEN:
            self._unseen -= 1
        elif name == "p":
            if not (self._unseen or self._runs_on):
                self._found.append("\n")
            self._runs_on = False
        elif name in _EDGES and not self._unseen:
            self._found.append(_EDGES[name])
