"""HTML: the text that a reader sees."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from selectolax.lexbor import LexborHTMLParser

from taoci.errors import InputError
from taoci.reading.opened import OpenFile
from taoci.reading.records import MAX_RECORD_CHARACTERS

SECTION_CHARACTERS = 1 << 20  # a parsed page takes many times its size, so a longer one is parsed in sections
_MAX_OPEN_TAGS = 1000  # in a section, since the parser's time grows with their square
# Put before each later section, which may start in the middle of a table. After it, both rows and paragraphs parse.
_GOING_ON = "<table><td>"

# The tags that do not cut a word. Any other does.
_INLINE = (
    "a,abbr,acronym,b,bdi,bdo,big,cite,code,data,del,dfn,em,font,i,ins,kbd,label,mark,nobr,q,rb,ruby,s,samp,small,"
    "span,strike,strong,sub,sup,time,tt,u,var,wbr"
)
_UNSEEN = (
    "script,style,template,title,noscript,noembed,noframes,iframe,rt,rp,.footnote-reference,.footnote-definition-label,"
    "[hidden],[style*='display:none' i],[style*='display: none' i]"
)
# The parser does not look for tags in what these enclose.
RAW_TAGS = "script|style|title|textarea|iframe|noscript|noembed|noframes|template|xmp|plaintext"
_SELF_CLOSED = re.compile(r"<([A-Za-z][\w:.-]*+)([^<>]*+)(?<=/)>")
# Comments, and Word's own tags such as <o:p>, mean nothing to a browser and must not cut a word.
_MEANINGLESS = re.compile(r"<(?:!--[^<>]*--|/?(?:o|st\d):[^<>]*)>")
_CDATA = re.compile(r"(?s)<!\[CDATA\[(.*?)(?:]]>|\Z)")  # text in XHTML, which an HTML parser takes for a comment
# It ends a line but no paragraph, so that wrapped text can be joined.
_BREAK = re.compile(r"<(?:br|BR)\b[^<>]*>[ \t]*\n?")
_TAG_NAME = re.compile(r"<(/?[A-Za-z]\w*)")
# These are never closed, or close by themselves.
_NEVER_NESTED = {"br", "img", "hr", "input", "meta", "link", "p", "li", "td", "th", "tr", "dd", "dt", "option"}
# The parser opens these again in every later paragraph until they are closed.
_FORMATTING = ("a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u")
_VISIBLE_FORMATTING = re.compile(rf"(?i)<(?:{'|'.join(_FORMATTING)})(?:\s(?![^<>]*(?:hidden|: ?none))[^<>]*)?>")
_MAX_OPEN_FORMATTING = 20
_BLOCK_START = re.compile(r"(?is).*(?=<(?:p|div|br|li|tr|h\d)[\s/>])")
_INDENT = re.compile(r"\n[ \t]+")


def read(file: OpenFile) -> Iterator[str]:
    for number, section in enumerate(sections(file, _last_cut)):
        yield text_of(_GOING_ON + section if number else section)


def text_of(html: str) -> str:
    """The page's text, with a blank line after each paragraph."""
    html = _CDATA.sub(r"\1", html)
    return _parsed_text(with_closing_tags(_BREAK.sub("\n", _MEANINGLESS.sub("", html))))


def with_closing_tags(markup: str) -> str:
    """XHTML may close any element as <a/>. To an HTML parser that leaves it open, and it swallows all that follows."""
    return _SELF_CLOSED.sub(r"<\1\2></\1>", markup) if "/>" in markup else markup


def _parsed_text(html: str) -> str:
    half = html[: len(html) // 2]
    unclosed = _unclosed(half) | _unclosed(html) if html.count("<") > _MAX_OPEN_TAGS else Counter()
    if sum(unclosed[name] for name in _FORMATTING) > _MAX_OPEN_FORMATTING:  # old pages leave a <font> open on each line
        html = _VISIBLE_FORMATTING.sub("", html)
        half = html[: len(html) // 2]
        unclosed = _unclosed(half) | _unclosed(html)
    if unclosed.total() > _MAX_OPEN_TAGS:
        cut = _last_cut(half)
        if cut < len(half) // 2 and "<script" not in half:
            cut = half.rfind("<")
        if cut > len(html) // 8 + len(_GOING_ON):
            return _parsed_text(html[:cut]) + _parsed_text(_GOING_ON + html[cut:])
    tree = LexborHTMLParser(html)
    if tree.body is None:
        return ""
    for node in reversed(tree.body.css(_UNSEEN)):
        if node.tag != "body":  # some pages hide their body until a script has run
            node.decompose()
    for node in tree.body.css(_INLINE):
        node.unwrap(delete_empty=True)
    tree.merge_text_nodes()
    paragraphs = filter(None, map(str.strip, tree.body.text(separator="\0").split("\0")))
    return _INDENT.sub("\n", "\n\n".join([*paragraphs, ""]))


def sections(file: OpenFile, last_cut: Callable[[str], int]) -> Iterator[str]:
    """The file's text in parts that can be parsed alone. `last_cut` finds where one may end, or gives 0."""
    rest, wanted = "", SECTION_CHARACTERS
    for piece in file.texts():
        rest += piece
        if len(rest) >= wanted:
            if cut := last_cut(rest):
                yield rest[:cut]
                rest = rest[cut:]
            elif len(rest) > MAX_RECORD_CHARACTERS:
                raise InputError(
                    f"{file.label} has a paragraph, a script or a block of code that is longer than the limit of "
                    f'{MAX_RECORD_CHARACTERS:,} characters. Read it with `read_as="text"`.'
                )
            wanted = len(rest) + SECTION_CHARACTERS
    yield rest


def _unclosed(html: str) -> Counter[str]:
    """By the name of a tag, how many more open than close."""
    excess: Counter[str] = Counter()
    for name, count in Counter(_TAG_NAME.findall(html)).items():
        if (tag := name.lower().lstrip("/")) not in _NEVER_NESTED:
            excess[tag] += -count if name[0] == "/" else count
    return +excess


def _last_cut(html: str) -> int:
    """Where the last paragraph or row starts that is in no script, style or comment."""
    block = _BLOCK_START.match(html)
    cut = block.end() if block else 0
    lower = html[:cut].replace("İ", "i").lower()  # the one letter whose lower case is longer
    for opener, closer in (("<script", "</script"), ("<style", "</style"), ("<!--", "-->")):
        if (start := lower.rfind(opener, 0, cut)) > lower.rfind(closer, 0, cut):
            cut = start
    return cut
