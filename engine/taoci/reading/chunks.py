"""A file's bytes in chunks, decompressed if its first bytes say that it is compressed."""

import io
import re
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import nullcontext
from functools import partial
from itertools import chain
from typing import Any

from taoci.errors import InputError
from taoci.reading.inputs import STDIN, Input, cannot_read

CHUNK_BYTES = 1 << 18  # decoding holds the GIL, and the threads that compress must not wait long for it

_COMPRESSION = re.compile(
    rb"(?P<gzip>\x1f\x8b\x08)|(?P<bzip2>BZh[1-9](?:1AY&SY|\x17rE8P))|(?P<xz>\xfd7zXZ\x00)"
    rb"|(?P<zstd>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
)


def stored_chunks(source: Input, on_bytes: Callable[[int], object], by_line: bool) -> Generator[bytes, None, None]:
    """The bytes as they are stored. With `by_line`, standard input is passed on as soon as whole lines have come."""
    is_stdin = source.name == STDIN
    if is_stdin and not sys.stdin:
        return
    is_live = by_line and is_stdin
    file: Any
    try:
        with nullcontext(sys.stdin.buffer) if is_stdin else open(source.name, "rb") as file:
            while chunk := file.read1(CHUNK_BYTES) if is_live else file.read(CHUNK_BYTES):
                if is_live and not chunk.endswith(b"\n"):
                    chunk += file.readline(CHUNK_BYTES)
                on_bytes(len(chunk))
                yield chunk
                if len(chunk) < CHUNK_BYTES and not is_live:
                    return  # a terminal would wait for a second end of input
    except OSError as error:
        raise InputError(cannot_read(source.label, error)) from None


def decompressed(chunks: Iterator[bytes], label: str) -> Iterator[bytes]:
    first = next(chunks, b"")
    chunks = chain((first,), chunks)
    magic = _COMPRESSION.match(first)
    yield from _inflate(str(magic.lastgroup), chunks, label) if magic else chunks


def _inflate(method: str, chunks: Iterator[bytes], label: str) -> Iterator[bytes]:
    import bz2
    import gzip
    import lzma
    import zlib

    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    decompressors: dict[str, Any] = {
        "bzip2": bz2.BZ2Decompressor,
        "xz": lzma.LZMADecompressor,
        "zstd": zstd.ZstdDecompressor,
    }
    try:
        if method == "gzip":
            with gzip.open(ChunkFile(chunks)) as file:
                yield from iter(partial(file.read, CHUNK_BYTES), b"")
        else:
            yield from iter(partial(ChunkFile(_streams(decompressors[method], chunks)).read, CHUNK_BYTES), b"")
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
        if "too much memory" in str(error):
            raise InputError(
                f"{label} was compressed with a window over the limit of 128 MB. "
                "Unpack it with zstd --long=31 -d, or pipe it in that way."
            ) from None
        raise InputError(f"{label} is damaged or cut short ({method}: {error}). Fetch or compress it again.") from None


def _streams(new_decompressor: Callable[[], Any], chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Every compressed stream in the file. Python's own readers stop silently at padding or a damaged later one."""
    decompressor = None
    for data in chunks:
        while data := data if decompressor else data.lstrip(b"\0"):
            decompressor = decompressor or new_decompressor()
            yield decompressor.decompress(data, CHUNK_BYTES)
            while not (decompressor.eof or decompressor.needs_input):
                yield decompressor.decompress(b"", CHUNK_BYTES)
            data, decompressor = (decompressor.unused_data, None) if decompressor.eof else (b"", decompressor)
    if decompressor:
        raise EOFError("it ends inside a stream")


class ChunkFile(io.BufferedIOBase):
    """Chunks as the file object that a library wants."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._current = io.BytesIO()

    def read(self, size: int | None = -1) -> bytes:
        if size is None or size < 0:
            return self._current.read() + b"".join(self._chunks)
        parts = [self._current.read(size)]
        while (size := size - len(parts[-1])) and (chunk := next(self._chunks, b"")):
            self._current = io.BytesIO(chunk)
            parts.append(self._current.read(size))
        return b"".join(parts)
