"""EPUB: its pages in reading order, without the table of contents."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote
from zipfile import ZipFile, ZipInfo

from selectolax.lexbor import LexborHTMLParser

from taoci.errors import InputError
from taoci.reading.archives import decoded_names, zip_names
from taoci.reading.formats import html
from taoci.reading.opened import OpenFile, library_errors

_MAX_LIST_BYTES = 1 << 24
_NO_PAGE = re.compile("image/|audio/|video/|ncx|pdf")  # of media types, which many books get wrong for their pages


def read(file: OpenFile) -> Iterator[str]:
    with library_errors(file.label, "an EPUB book"), file.zipped() as book:
        members = dict(zip(zip_names(book), book.infolist(), strict=True))
        members = {name.lower(): info for name, info in members.items()} | members  # Windows ignores case
        pages = _pages(book, members)
        if "META-INF/encryption.xml" in members:  # many books lock only their fonts
            locked = elements(book, "META-INF/encryption.xml", "cipherreference")
            if {unquote(item.get("uri", "")) for item in locked} & set(pages):
                raise InputError(f"{file.label} is encrypted (DRM). Use a copy that is not.")
        missing = [name for name in pages if name.lower() not in members]
        if len(missing) == len(pages):
            raise ValueError("it has none of its pages")
        if missing:
            file.notices.append(
                f"{file.label} lacks {len(missing):,} of the pages that it lists, such as {missing[0]}."
            )
        for name in pages:
            if member := members.get(name) or members.get(name.lower()):
                with book.open(member) as stored:
                    yield from html.read(file.member(name, stored))


def _pages(book: ZipFile, members: dict[str, ZipInfo]) -> list[str]:
    package = unquote(elements(book, "META-INF/container.xml", "rootfile")[0]["full-path"])
    paths = {
        item.get("id"): linked_member(package, item["href"].partition("#")[0])
        for item in elements(book, members[package], "item")
        if not _NO_PAGE.search(item.get("media-type", "")) and "nav" not in item.get("properties", "").split()
    }
    order = (item.get("idref") for item in elements(book, members[package], "itemref"))
    return list(dict.fromkeys(paths[name] for name in order if name in paths))


def linked_member(source: str, link: str) -> str:
    """The member to which a link in the member `source` leads."""
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(source), unquote(link))).lstrip("/")


def elements(archive: ZipFile, member: str | ZipInfo, tag: str) -> list[dict[str, str]]:
    """The attributes of each such element in a small XML member. All names are in lower case, with no prefix.

    The parser is HTML's, since real books have undeclared prefixes and bare ampersands, which XML forbids.
    """
    with archive.open(member) as part:
        data = part.read(_MAX_LIST_BYTES)
    text = data.decode("utf-16", "replace") if b"\0" in data[:4] else decoded_names([data])[0]
    tree = LexborHTMLParser(html.with_closing_tags(text))
    found = (node for node in tree.css("*") if (node.tag or "").rpartition(":")[2] == tag)
    return [{name: value or "" for name, value in node.attributes.items()} for node in found]
