"""XML: the text of its elements. A tag cuts a word unless it stands within running text. TEI has rules of its own."""

import re
from collections.abc import Iterator
from html.entities import html5
from itertools import chain
from xml.parsers import expat

from taoci.errors import InputError
from taoci.reading.formats import html
from taoci.reading.opened import OpenFile
from taoci.reading.wrapping import joint

MAX_NESTING = 1000

Attributes = dict[str, str]

_STYLES = frozenset({"b", "i", "u", "em", "strong", "span", "font", "hi", "ruby", "rb", "rt", "rp"})
_BLOCKS = frozenset(
    {"p", "para", "div", "br", "lb", "l", "li", "item", "td", "th", "title", "head", "note", "h1", "h2", "h3", "h4"}
)
_HAS_HTML = re.compile(r"(?i)</[a-z]\w*>|<(?:br|img|p|div)\b|&(?:nbsp|#\d+);")

# In TEI, and CBETA's extension of it, these cut a word and all other tags do not.
_TEI_BLOCK = re.compile(
    r"div\d?|p|ab|head|l|lg|caesura|space|gap|u|sp|speaker|stage|list|item|label|cell|entry|form|def|sense|bibl|figure"
    r"|byline|dateline|trailer|opener|closer|salute|signed|titlePart|docAuthor|castItem|juan|jhead|t|text|body"
)
# What editors have added: the header, notes, variant readings, a table of contents, running heads and descriptions.
_TEI_UNSEEN = re.compile("teiHeader|note|rdg|del|fw|figDesc|desc|mulu|docNumber|rt|rp")
_TEI_APPARATUS = re.compile(r"apparatus|(?:.*-)?notes|tt")  # the type of a division
_SOURCE_LINE_END = re.compile(r"[ \t]*\n[ \t\n]*")


def read(file: OpenFile) -> Iterator[str]:
    parser = expat.ParserCreate("utf-8")  # the text is decoded already, whatever its declaration says
    parser.buffer_text, parser.buffer_size = True, 1 << 20
    parser.UseForeignDTD(True)  # makes &nbsp; a skipped entity, not an error; no DTD is ever fetched
    collector = _Collector(file)

    def start_root(name: str, attributes: Attributes) -> None:
        nonlocal collector
        if name.rpartition(":")[2] in ("TEI", "TEI.2", "teiCorpus") or "tei-c.org" in attributes.get("xmlns", ""):
            collector = _TeiCollector(file)
        parser.StartElementHandler, parser.EndElementHandler = collector.start, collector.end
        parser.CharacterDataHandler = collector.data
        collector.start(name, attributes)

    parser.StartElementHandler = start_root
    parser.SkippedEntityHandler = lambda name, _: collector.data(html5.get(f"{name};", " "))
    started = False
    for piece in chain(file.texts(), ("",)):
        try:
            text = piece if started else piece.lstrip()
            started = started or bool(text)
            parser.Parse(text, started and not piece)
        except expat.ExpatError as error:
            raise InputError(
                f'{file.label} is not sound XML ({error}). Mend it, or read it leniently with `read_as="html"`.'
            ) from None
        yield collector.take()
    yield "\n"


def too_deep(label: str) -> InputError:
    return InputError(f"{label}: XML is nested deeper than the limit of {MAX_NESTING:,}.")


class _Collector:
    """Gathers the text of XML whose tags are unknown."""

    def __init__(self, file: OpenFile) -> None:
        self._file = file
        self._done: list[str] = []
        self._text = ""  # since the last tag
        self._open: list[str] = []  # the names of the open elements, outermost first
        self._unseen_depth = 0  # of the outermost open element whose text is left out, or 0
        self._closed = ""  # the last element that has closed since there was text
        self._cut = False  # whether a tag since the last text keeps a word from going on

    def start(self, name: str, attributes: Attributes) -> None:
        self._flush()
        self._open.append(name := name.rpartition(":")[2])
        if len(self._open) > MAX_NESTING:
            raise too_deep(self._file.label)
        if not self._unseen_depth:
            self._unseen_depth = len(self._open) if self._is_unseen(name, attributes) else 0
            self._cut = self._cut or self._starts_block(name, attributes)

    def end(self, _: str) -> None:
        self._flush()
        name = self._open.pop()
        if not self._unseen_depth:
            self._cut = self._cut or self._ends_block(name)
            self._closed = name if name not in _STYLES or not self._closed else self._closed
        elif self._unseen_depth > len(self._open):
            self._unseen_depth = 0

    def data(self, text: str) -> None:
        if not self._unseen_depth:
            self._text += text

    def take(self) -> str:
        if len(self._text) > html.SECTION_CHARACTERS:
            self._flush()
        text, self._done = "".join(self._done), []
        return text

    def _is_unseen(self, name: str, attributes: Attributes) -> bool:
        if name in ("script", "style"):  # outside a web page, such an element may well hold a dress's style
            return "html" in self._open or "svg" in self._open or attributes.get("type", "").startswith("text/")
        return name in ("rt", "rp")

    def _starts_block(self, name: str, attributes: Attributes) -> bool:
        """Elements that follow each other with no text between are separate values, unless they only style text."""
        if name in _BLOCKS or "who" in attributes:
            return True
        if name in _STYLES:  # but <i>…</i><i>…</i> are items, more likely than italics twice over
            return name == self._closed and len(name) == 1
        return bool(self._closed) and self._closed not in _STYLES

    def _ends_block(self, name: str) -> bool:
        return name in _BLOCKS

    def _flush(self) -> None:
        text, self._text = self._text, ""
        if text.isspace():
            self._cut = True
        elif text:
            # Feeds and exports of blogs hold their posts as escaped HTML.
            self._add(html.text_of(text) if ("<" in text or "&" in text) and _HAS_HTML.search(text) else text)

    def _add(self, text: str) -> None:
        self._done += ("\n\n", text) if self._cut else (text,)
        self._closed, self._cut = "", False


class _TeiCollector(_Collector):
    """Gathers the text of a TEI edition, where neither a printed line (<lb/>) nor a line of the file ends a word."""

    _last = ""  # the last text that was added
    _after_line_end = False
    _choice_is_made = False

    def _is_unseen(self, name: str, attributes: Attributes) -> bool:
        if self._open[-2:-1] == ["choice"]:  # of its alternatives, only one is read
            is_unseen = self._choice_is_made or name in ("sic", "abbr")
            self._choice_is_made = self._choice_is_made or not is_unseen
            return is_unseen
        self._choice_is_made = self._choice_is_made and name != "choice"
        return bool(
            _TEI_UNSEEN.fullmatch(name)
            or (name in ("app", "tt") and "from" in attributes)  # it repeats a stretch that stands elsewhere
            or (name == "div" and _TEI_APPARATUS.fullmatch(attributes.get("type", "")))
            or (name == "t" and "foot" in attributes.get("place", ""))
        )

    def _starts_block(self, name: str, attributes: Attributes) -> bool:
        if name == "lb":
            return attributes.get("break") == "yes" or self._file.options.keeps_lines
        return self._ends_block(name) and not self._unseen_depth

    def _ends_block(self, name: str) -> bool:
        return _TEI_BLOCK.fullmatch(name) is not None

    def _flush(self) -> None:
        if self._text:
            for number, text in enumerate(_SOURCE_LINE_END.split(self._text)):
                self._after_line_end = self._after_line_end or number > 0
                if text:
                    self._add(joint(self._last, text) + text if self._after_line_end and self._last else text)
                    self._last, self._after_line_end = text, False
            self._text = ""
