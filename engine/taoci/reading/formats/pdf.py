"""PDF: its text layer, without running heads, and with lines joined into paragraphs.

pdf_page.py finds where the lines of a page stand, and pdf_layout.py which of them belong together.
"""

import base64
import mmap
import re
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import IO, Any

import pypdfium2 as pdfium

from taoci.errors import InputError
from taoci.reading.formats.pdf_layout import paragraphs, without_running_heads
from taoci.reading.formats.pdf_page import Page, read_page
from taoci.reading.opened import OpenFile, library_errors

# PDFium unpacks a stream whole, and then takes up to 200 bytes for each of its bytes. Real ones shrink 3 to 20 times.
FREE_STREAM_BYTES, MAX_STREAM_EXPANSION = 1 << 22, 100

_ONE_AT_A_TIME = threading.RLock()  # PDFium is not safe in threads, and a cluster's workers have several
_STREAM_START = re.compile(rb"stream(?<!endstream)\r?\n")
_DEFLATED, _BEST_RATIO = b"/FlateDecode", 1032
_IMAGE = re.compile(rb"/Subtype\s*/Image|/EmbeddedFile")  # PDFium does not unpack these to find text


def read(file: OpenFile) -> Iterator[str]:
    with _ONE_AT_A_TIME, library_errors(file.label, "a PDF document"), file.seekable() as stored:
        _check_streams(stored, file.label)
        try:
            document = pdfium.PdfDocument(stored)
        except pdfium.PdfiumError as error:
            if "password" in str(error).lower():
                raise file.encrypted() from None
            raise
        with closing(document):
            pages = _checked_for_scans(without_running_heads(_pages(document)), file)
            yield from paragraphs(pages, joins=not file.options.keeps_lines)


def _pages(document: Any) -> Iterator[Page]:
    for number in range(len(document)):
        with closing(document[number]) as stored:
            page = read_page(stored)
        yield page


def _checked_for_scans(pages: Iterator[Page], file: OpenFile) -> Iterator[Page]:
    count = blank = 0
    for page in pages:
        count, blank = count + 1, blank + (not any(layer.lines for layer in page))
        yield page
    if blank == count:
        raise InputError(f"{file.label} has no text layer: it may be a scan. Run it through OCR first.")
    if 2 * blank > count:
        file.notices.append(f"{file.label} has no text on {blank:,} of its pages, which may be scans.")


def _check_streams(stored: IO[bytes], label: str) -> None:
    end = 0
    with mmap.mmap(stored.fileno(), 0, access=mmap.ACCESS_READ) as data:
        while (start := _STREAM_START.search(data, end)) and (end := data.find(b"endstream", start.end())) > 0:
            about = data[max(0, start.start() - 1000) : start.start()].rpartition(b" obj")[2]
            limit = max(FREE_STREAM_BYTES, MAX_STREAM_EXPANSION * (size := end - start.end()))
            could_be = size < FREE_STREAM_BYTES and size * _BEST_RATIO ** about.count(_DEFLATED) > limit
            if could_be and not _IMAGE.search(about) and _unpacked_size(data[start.end() : end], about, limit) > limit:
                raise InputError(
                    f"{label} has a part that unpacks to more than the limit of {MAX_STREAM_EXPANSION} times its size. "
                    "Save its text in a plain file."
                )


def _unpacked_size(data: bytes, about: bytes, limit: int) -> int:
    """Counted no further than just past the limit. 0 if it is encrypted or damaged, which is PDFium's to judge."""
    with suppress(ValueError, zlib.error):
        if b"/ASCII85Decode" in about:
            data = base64.a85decode(data.strip().removesuffix(b"~>"))
        for _ in range(about.count(_DEFLATED) - 1):
            data = zlib.decompressobj().decompress(data, limit)
        inflate, size = zlib.decompressobj(), 0
        while size <= limit and (chunk := inflate.decompress(data, 1 << 20)):
            data, size = inflate.unconsumed_tail, size + len(chunk)
        return size
    return 0
