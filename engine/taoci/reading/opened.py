"""An open input file, as each format's reader receives it, and the limit on how much may be unpacked from it."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, TYPE_CHECKING

from taoci.errors import InputError, StorageError, TaociError, UsageError
from taoci.reading.chunks import CHUNK_BYTES, decompressed, stored_chunks
from taoci.reading.decoding import decode, with_line_feeds
from taoci.reading.inputs import Input, cannot_read
from taoci.reading.kinds import suffix_of
from taoci.reading.options import ReadOptions

if TYPE_CHECKING:
    from zipfile import ZipFile

MAX_EXPANSION = 200  # times a file's size, for all that is unpacked from it
FREE_EXPANSION = 1 << 28  # bytes that any file may unpack to
OFFICE_WRAPPER = b"\xd0\xcf\x11\xe0"  # the first bytes of .doc and .xls files, and of encrypted .docx and .xlsx
_HELD_IN_MEMORY = 1 << 24


@dataclass
class Origin:
    """A file on disk. If it is an archive, all that is inside shares its options, progress and limit on unpacking."""

    input: Input
    options: ReadOptions
    on_bytes: Callable[[int], object] | None = None
    scratch: Callable[[], Path] | None = None
    _unpacked: int = 0
    _reported: int = 0

    def report(self, count: int) -> None:
        """Tells of bytes read. The total never passes the file's size, though a library may read some twice."""
        if self.input.size:
            count = min(count, self.input.size - self._reported)
        self._reported += count
        if self.on_bytes and count:
            self.on_bytes(count)

    def check_expansion(self, expected: int = 0) -> None:
        if self._unpacked + expected > max(FREE_EXPANSION, MAX_EXPANSION * self.input.size):
            raise InputError(
                f"{self.input.label} unpacks to more than the limit of {MAX_EXPANSION} times its size. "
                "If you trust it, unpack it yourself, or save its text in a plain file."
            )

    def count_unpacked(self, size: int) -> None:
        self._unpacked += size
        self.check_expansion()

    def counted(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self.count_unpacked(len(chunk))
            yield chunk


class OpenFile:
    """Its content can be taken once: as `chunks`, as `texts`, or `seekable`. Nothing is read until a format asks."""

    def __init__(self, origin: Origin, input: Input, stored: Iterator[bytes], notices: list[str] | None = None) -> None:
        self.origin, self.input, self.options = origin, input, origin.options
        self.label, self.suffix = input.label, suffix_of(input.name)
        self.notices = [] if notices is None else notices
        self.refusal: InputError | None = None  # why it cannot be read, if that is known beforehand
        self._stored = stored
        self.chunks = decompressed(stored, self.label)
        if input.archive:
            self.chunks = origin.counted(self.chunks)
        encoding = self.options.encoding
        self._texts = decode(self.chunks, encoding, input, self.notices, look_ahead=not self.options.line_by_line)
        self._first = ""  # the piece that `head` was made of
        self._head: str | None = None

    def member(self, name: str, stored: IO[bytes]) -> OpenFile:
        """A file inside this document, such as a book's chapter. What is noticed in it counts as the document's."""
        input = self.input._replace(name=f"{self.input.name}/{name}", archive=self.input.path)
        return OpenFile(self.origin, input, iter(partial(stored.read, CHUNK_BYTES), b""), self.notices)

    def close(self) -> None:
        if isinstance(self._stored, Generator):
            self._stored.close()

    @property
    def head(self) -> str:
        """The first piece of `texts`, by which to tell the format. It is not used up."""
        if self._head is None:
            self._first = next(self._texts, "")
            self._head = with_line_feeds(self._first)
        return self._head

    def texts(self) -> Iterator[str]:
        """The text in pieces. Every line end is "\\n"."""
        return chain([self.head] if self.head else [], map(with_line_feeds, self._texts))

    def texts_as_saved(self) -> Iterator[str]:
        """The same, with the line ends that the file has."""
        return chain([self._first] if self.head else [], self._texts)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The file itself, or if it is compressed or in an archive, a temporary copy."""
        name, scratch = self.input.name, self.origin.scratch
        if not self.input.archive and name.lower().endswith(self.suffix) and os.path.isfile(name):
            try:
                file = _Reported(name, self.origin)
            except OSError as error:
                raise InputError(cannot_read(name, error)) from None
            with file:
                yield file
            return
        with SpooledTemporaryFile(_HELD_IN_MEMORY, dir=str(scratch()) if scratch else None) as copy:
            try:
                for chunk in self.chunks if self.input.archive else self.origin.counted(self.chunks):
                    copy.write(chunk)
            except OSError as error:
                raise StorageError(
                    f"Cannot unpack {self.label} to scratch space: {error.strerror}. Name another with `temp_dir`."
                ) from None
            copy.seek(0)
            yield copy

    @contextmanager
    def zipped(self) -> Iterator[ZipFile]:
        from zipfile import ZipFile

        with self.seekable() as file:
            if file.read(4) == OFFICE_WRAPPER:
                raise InputError(
                    f"{self.label} is encrypted, or in an older format than its name says. "
                    "Save it again, with no password."
                )
            with ZipFile(file) as archive:
                self.origin.check_expansion(sum(member.file_size for member in archive.infolist()))
                yield archive

    def needs_choice(self, message: str) -> TaociError:
        """A UsageError if the user named this very file. If not, an InputError, which stops no other file."""
        return UsageError(message) if self.input.name == self.input.root else InputError(message)

    def encrypted(self) -> InputError:
        return InputError(f"{self.label} is encrypted. Save a copy with no password.")


@contextmanager
def library_errors(label: str, kind: str) -> Iterator[None]:
    """Given a damaged file, the libraries raise errors of every type, and those written in Rust may panic."""
    try:
        yield
    except (TaociError, MemoryError, ImportError):
        raise
    except BaseException as error:
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        cause = str(error).partition("\n")[0][:200].rstrip(".") or type(error).__name__
        raise InputError(f"{label} is damaged, or is not {kind} ({cause}). Fetch or save it again.") from None


def open_input(origin: Origin) -> OpenFile:
    return OpenFile(origin, origin.input, stored_chunks(origin.input, origin.report, origin.options.line_by_line))


class _Reported(io.BufferedReader):
    """A file that reports progress as a library reads it."""

    def __init__(self, name: str, origin: Origin) -> None:
        super().__init__(io.FileIO(name))
        self._origin = origin

    def read(self, size: int | None = -1) -> bytes:
        data = super().read(size)
        self._origin.report(len(data))
        return data
