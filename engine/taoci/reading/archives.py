"""The members of zip and tar files, as files in a folder. None is ever written out under its name."""

import os
import stat
import tarfile
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate
from typing import IO, Any
from zipfile import ZipFile, ZipInfo

from taoci.errors import InputError
from taoci.reading.chunks import CHUNK_BYTES, ChunkFile
from taoci.reading.inputs import exclusion_test, is_hidden
from taoci.reading.kinds import NotText, format_of, has_binary_suffix, suffix_of
from taoci.reading.opened import OpenFile, library_errors
from taoci.reading.short_text import is_plainly_utf8, likeliest_encoding

MAX_MEMBERS = 1_000_000  # of one archive

Member = tuple[str, int, Callable[[], IO[bytes] | None] | None]  # name, size, and how to open it if it is a file


def members(archive: OpenFile) -> Iterator[OpenFile]:
    """Each must be read before the next is taken."""
    kind, is_excluded = format_of(archive.input.name), exclusion_test(archive.options.exclude)
    with library_errors(archive.label, f"a {kind} archive"):
        listed = _zip_members(archive) if kind == "zip" else _tar_members(archive)
        times_named: dict[str, int] = {}
        for count, (inner, size, opener) in enumerate(listed):
            if count >= MAX_MEMBERS:
                raise InputError(f"{archive.label} has more members than the limit of {MAX_MEMBERS:,}. Unpack it.")
            parts = [part for part in inner.replace("\\", "/").split("/") if part not in ("", ".", "..")] or ["_"]
            paths = list(accumulate(parts, os.path.join, initial=archive.input.name))[1:]
            if any(is_hidden(part) or part == "__MACOSX" for part in parts):
                reason = "hidden"
            elif any(map(is_excluded, paths)):
                reason = "excluded"
            else:
                reason = "not a regular file" if not opener else "binary" if has_binary_suffix(inner) else ""
            name = _unused_name(paths[-1], times_named)
            member = archive.input._replace(name=name, size=size, archive=archive.input.path)
            file = OpenFile(archive.origin, member, _chunks(opener, member.name) if opener else iter(()))
            if reason:
                file.refusal = NotText(f"{member.name} is passed over: {reason}.", reason)
            yield file
            archive.origin.check_expansion()


def _unused_name(path: str, times_named: dict[str, int]) -> str:
    """An archive may hold several members of one name. The second a.txt is called "a (2).txt"."""
    while (times := times_named.get(path, 0) + 1) > 1:
        times_named[path] = times
        stem, suffix = os.path.splitext(path)
        if suffix_of(path) != suffix[1:].lower():  # as in a.csv.gz
            stem, inner = os.path.splitext(stem)
            suffix = inner + suffix
        path = f"{stem} ({times}){suffix}"
    times_named[path] = 1
    return path


def _chunks(opener: Callable[[], IO[bytes] | None], label: str) -> Iterator[bytes]:
    with library_errors(label, "readable in its archive"):
        file = opener()
        assert file
        with file:
            yield from iter(partial(file.read, CHUNK_BYTES), b"")


def _zip_members(archive: OpenFile) -> Iterator[Member]:
    def opened(file: ZipFile, info: ZipInfo, name: str) -> IO[bytes]:
        if info.flag_bits & 1:
            raise InputError(f"{archive.label}: {name} is encrypted. Unpack it with its password.")
        try:
            return file.open(info)
        except NotImplementedError:
            raise InputError(f"{archive.label}: {name} is packed by an unusual method. Unpack it first.") from None

    with archive.zipped() as file:
        for info, name in zip(file.infolist(), zip_names(file), strict=True):
            if not name.endswith(("/", "\\")):
                is_link = stat.S_ISLNK(info.external_attr >> 16)
                yield name, info.file_size, None if is_link else partial(opened, file, info, name)


def _tar_members(archive: OpenFile) -> Iterator[Member]:
    class Header(tarfile.TarInfo):
        """tarfile takes a damaged or missing header for the archive's end."""

        ended = False

        @classmethod
        def fromtarfile(cls, file: tarfile.TarFile) -> Any:
            try:
                header = super().fromtarfile(file)
            except tarfile.HeaderError as error:
                # A block of zeros marks an end, and only after one may the data stop.
                zeros, nothing = tarfile.EOFHeaderError, tarfile.EmptyHeaderError  # type: ignore[attr-defined]
                cls.ended = isinstance(error, zeros) or (cls.ended and isinstance(error, nothing))
                if cls.ended:
                    raise
                raise tarfile.ReadError(str(error)) from None
            cls.ended = False
            return header

    stream: Any = ChunkFile(archive.chunks)
    # Reading on past the blocks of zeros finds archives that were joined, and reaches the compression's checksum.
    with tarfile.open(
        fileobj=stream, mode="r|", tarinfo=Header, ignore_zeros=True, encoding="utf-8", bufsize=1 << 16
    ) as file:
        while info := file.next():
            file.members.clear()  # type: ignore[attr-defined]
            archive.origin.check_expansion(info.size)
            if not info.isdir():
                (name,) = decoded_names([info.name.encode(errors="surrogateescape")])
                yield name, info.size, partial(file.extractfile, info) if info.isfile() else None


def zip_names(file: ZipFile) -> list[str]:
    """The members' names as their author saw them. `ZipInfo.filename` is garbled, and differs between Pythons."""
    return decoded_names(list(map(_stored_name, file.infolist())))


def _stored_name(info: ZipInfo) -> bytes:
    """With a BOM, if the archive declares it to be UTF-8."""
    if info.flag_bits & 0x800:
        return info.orig_filename.encode("utf-8-sig")
    name = info.orig_filename.encode("cp437")
    # WinRAR adds the name in UTF-8, in an extra field: "up", a length, a version, and a checksum of the plain name.
    at = info.extra.find(b"\1" + zlib.crc32(name).to_bytes(4, "little"))
    if at >= 4 and info.extra[at - 4 : at - 2] == b"up":
        declared = info.extra[at + 5 : at + int.from_bytes(info.extra[at - 2 : at], "little")]
        return BOM_UTF8 + declared if declared else name
    return name


def decoded_names(names: list[bytes]) -> list[str]:
    """Archives do not say how names are encoded. Chinese Windows writes GBK or Big5, and other systems UTF-8."""
    doubtful = {name: None for name in names if not is_plainly_utf8(name)}
    encoding, _ = likeliest_encoding(b"/".join(doubtful))
    return [name.decode(encoding if name in doubtful else "utf-8-sig", "backslashreplace") for name in names]
