"""Where a word list may be written, and writing it there."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from taoci.errors import InputError, TaociError, UsageError
from taoci.export.context import ExportContext
from taoci.export.corpus import Corpus
from taoci.export.formats import FORMATS, chunks_of, format_named
from taoci.export.safe_save import StrPath, is_stream, save
from taoci.export.tables import Page


def check_destination(path: StrPath, protected: Iterable[StrPath]) -> None:
    """Raise UsageError if `path` cannot take a list, or is, or lies inside, one of `protected`."""
    target = Path(os.path.realpath(path))
    if os.path.isdir(target):
        raise UsageError(f"{path} is a folder. Give the name of a file.")
    if is_stream(path):
        return
    if not os.path.isdir(target.parent) or os.fspath(path).endswith(os.sep):
        raise UsageError(f"Cannot write {path}: its folder does not exist. Create that first.")
    # By identity, so that no link or other spelling gets round it. By name too, for what is yet to exist.
    places = {target, *target.parents, *Path(os.path.abspath(path)).parents}
    identities = {_identity(place) for place in places} - {None}
    names = set(map(str, places))
    for other in protected:
        if other != "-" and (_identity(other) in identities or os.path.abspath(other) in names):
            relation = "lies inside" if os.path.isdir(other) else "would replace"
            raise UsageError(f"{path} {relation} {other}, which taoci reads. Write to another path.")


def _identity(path: StrPath) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if status.st_ino else None


def write_file(
    pages: Iterable[Page],
    format: str,
    path: StrPath,
    *,
    corpus: Corpus,
    protected: Iterable[StrPath],
    notice: Callable[[str], object] | None = None,
) -> int:
    """Replace `path` atomically with a word list, and return the number of words written.

    A file that would not change is not touched. An empty list never replaces a file that has words.
    """
    check_destination(path, protected)
    file_name = os.path.basename(path)
    name = file_name.removesuffix(FORMATS["rime"].suffix)
    stream = is_stream(path)
    if name == file_name:
        name = Path(file_name).stem
        if format == "rime" and notice and not stream:
            notice(f"Rime will find this dictionary only under the name {name}{FORMATS['rime'].suffix}.")
    context = ExportContext(format, corpus, name, not stream, notice)

    def may_discard(old: Path) -> bool:
        if not context.words_written and _has_words(old):
            raise TaociError(
                f"The list is empty, so {path} was left as it is. Loosen the filters, or delete that file."
            )
        return True

    save(path, chunks_of(iter(pages), format_named(format), context), "words", may_discard, notice)
    return context.words_written


def _has_words(path: Path) -> bool:
    from taoci.export.known import listed_words

    try:
        return any(listed_words(path, []))
    except InputError:
        return True  # whatever it is, an empty list is no better
