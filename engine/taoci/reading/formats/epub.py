"""EPUB: its pages in reading order, without the table of contents."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote
from zipfile import ZipFile, ZipInfo

from selectolax.lexbor import LexborHTMLParser

from taoci.errors import InputError
from taoci.reading.archives import zip_names
from taoci.reading.formats import html
from taoci.reading.opened import OpenFile, library_errors

_MAX_LIST_BYTES = 1 << 24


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
    package = elements(book, "META-INF/container.xml", "rootfile")[0]["full-path"]
    paths = {
        item.get("id"): posixpath.normpath(posixpath.join(posixpath.dirname(package), unquote(item["href"])))
        for item in elements(book, members[package], "item")
        if "html" in item.get("media-type", "html") and "nav" not in item.get("properties", "").split()
    }
    order = (item.get("idref") for item in elements(book, members[package], "itemref"))
    return list(dict.fromkeys(paths[name] for name in order if name in paths))


def elements(archive: ZipFile, member: str | ZipInfo, tag: str) -> list[dict[str, str]]:
    """The attributes of each such element in a small XML member. All names are in lower case, with no prefix.

    The parser is HTML's, since real books have undeclared prefixes and bare ampersands, which XML forbids.
    """
    with archive.open(member) as part:
        tree = LexborHTMLParser(html.with_closing_tags(part.read(_MAX_LIST_BYTES).decode(errors="replace")))
    found = (node for node in tree.css("*") if (node.tag or "").rpartition(":")[2] == tag)
    return [{name: value or "" for name, value in node.attributes.items()} for node in found]
