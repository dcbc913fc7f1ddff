"""`discover`: index some text in scratch space and list its words, in one call."""

import os
import re
from collections.abc import Iterable, Sequence
from typing import Unpack

from taoci.api.index import Index
from taoci.api.wordlist import Word, Words
from taoci.errors import UsageError
from taoci.listing.filters import FilterOptions, StrPath, make_filters
from taoci.runtime.progress import Listener
from taoci.text.characters import HAN_CHARACTER

_PHRASE = re.compile(f"{HAN_CHARACTER}+")


def discover(
    inputs: StrPath | Iterable[StrPath] = (),
    *,
    texts: Iterable[str] | None = None,
    max_len: int | None = None,
    encoding: str | None = None,
    fields: Sequence[str] = (),
    read_as: str | None = None,
    join: str | Sequence[str] = (),
    drop: str | Sequence[str] = (),
    simplify: bool | None = None,
    exclude: Sequence[str] = (),
    cluster: str | None = None,
    memory: str | int = "1G",
    jobs: int | None = None,
    temp_dir: StrPath | None = None,
    progress: Listener | None = None,
    **filters: Unpack[FilterOptions],
) -> Words[Word]:
    """The words in some files and folders, and in `texts`, best first. `filters` are those of `Index.words`.

    The result is a list in memory, which can be exported. To stream a huge one, use `Index.temporary`.
    """
    paths = _paths(inputs)
    if texts is not None and (read_as or join or drop or simplify):
        raise UsageError("`read_as`, `join`, `drop` and `simplify` are for files. Strings are counted as they are.")
    some = [texts] if isinstance(texts, str | os.PathLike) else texts if isinstance(texts, list | tuple) else ()
    if some and all(isinstance(text, os.PathLike) or (_has_suffix(text) and _is_there(text)) for text in some):
        raise UsageError(f"texts is for the text itself. Give files first, as in discover({str(some[0])!r}).")
    checked = check_discovery(paths, None, progress, **filters)
    with Index.temporary(max_len=max_len, memory=memory, jobs=jobs, temp_dir=temp_dir, progress=progress) as index:
        if paths:
            index.add_files(
                paths,
                encoding=encoding,
                fields=fields,
                read_as=read_as,
                join=join,
                drop=drop,
                simplify=simplify,
                exclude=exclude,
                cluster=cluster,
            )
        if texts is not None:
            index.add_texts(texts, cluster=cluster)
        return index.words(**checked)[:]


def _paths(inputs: StrPath | Iterable[StrPath]) -> list[StrPath]:
    """The inputs as a list of paths. It refuses what is clearly the text itself, such as a column of reviews."""
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
    missing = [path for path in paths if not isinstance(path, os.PathLike) and not _is_there(path)]
    is_table = hasattr(inputs, "shape") and len(missing) == len(paths) and not any(map(_has_suffix, missing))
    are_phrases = len(missing) == len(paths) > 1 and all(
        isinstance(path, str) and _PHRASE.fullmatch(path) for path in paths
    )
    if missing and (is_table or are_phrases or any(map(_is_text, missing))):
        raise UsageError(
            "discover's first argument is for the paths of files and folders. "
            'Give text by keyword: discover(texts=df["review"]), or discover(texts=["一句话", "又一句"]).'
        )
    return paths


def _is_there(path: object) -> bool:
    return isinstance(path, str) and (path == "-" or os.path.lexists(path))


def _has_suffix(path: object) -> bool:
    return isinstance(path, str) and bool(re.search(r"\.[a-zA-Z][a-zA-Z0-9]{0,7}$", path))


def _is_text(path: object) -> bool:
    return not isinstance(path, str) or (bool(re.search("[\n。，！？]|[^/\\\\]{80}", path)) and not _has_suffix(path))


def check_discovery(
    inputs: Sequence[StrPath],
    output: StrPath | None = None,
    progress: Listener | None = None,
    **filters: Unpack[FilterOptions],
) -> FilterOptions:
    """Refuse, before any text is read, what would otherwise fail only after indexing.

    Returns `filters` with the `known` files already read, since a pipe can be read only once.
    """
    checked = make_filters(filters, progress)
    if checked.accepted or checked.preset == "tuned":
        option = "`accepted=True`" if checked.accepted else '`preset="tuned"`'
        raise UsageError(f"{option} needs an index that has been reviewed. Use `taoci index`, then `taoci words`.")
    if output is not None:
        from taoci.export import check_destination

        check_destination(output, [*(path for path in inputs if path != "-"), *checked.known])
    return {**filters, "known": (), "known_words": checked.known_words}
