"""What a user can ask of a list, checked before any work is done."""

import math
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, NamedTuple, TypedDict

from taoci.errors import UsageError
from taoci.runtime.progress import Listener, Notice
from taoci.text.choices import EDGES, GRAINS, KINDS

PRESETS = ("common", "rare", "tuned")
SORTS = ("score", "count", "pmi", "entropy", "uses", "key", "first", "likeness")
TREND_SORTS = ("trend", *SORTS)
USUAL_COLUMNS = ("word", "count", "pmi", "left_entropy", "right_entropy", "score", "kind")
GLOSSARY_COLUMNS = ("uses", "key", "likeness", "documents", "first", "example", "forms")  # only on request
LIKENESS_MIN_SCORE = 0.25  # Examples vouch for the words like them, so that order reaches below the default cut.

StrPath = str | os.PathLike[str]


class FilterOptions(TypedDict, total=False):
    """The options of `taoci words`, as the keywords of `Index.words`, `Index.trends` and `discover`."""

    all: bool
    min_count: int | None
    min_score: float | None
    min_pmi: float | Sequence[float] | None  # one value for each length from 2; the last repeats
    min_entropy: float | None
    preset: str | None
    min_len: int | None
    top: int | None
    sort: str | None
    edges: str | None
    new: bool
    known: StrPath | Iterable[StrPath]  # files of words to leave out
    known_words: Iterable[str]  # likewise, the words themselves
    accepted: bool
    kind: str | Iterable[str]
    grain: str | None
    like: Iterable[str]  # examples of the words wanted
    unlike: Iterable[str]
    columns: str | Iterable[str]  # as names, or as one string with commas


class Filters(NamedTuple):
    """Checked options. None leaves the choice to the preset or the index. Build it with `make_filters`."""

    all: bool = False
    min_count: int | None = None
    min_score: float | None = None
    min_pmi: tuple[float, ...] | None = None
    min_entropy: float | None = None
    preset: str | None = None
    min_len: int | None = None
    top: int | None = None
    sort: str | None = None
    edges: str | None = None
    new: bool = False
    known: tuple[StrPath, ...] = ()
    known_words: frozenset[str] = frozenset()  # folded, the words of the `known` files included
    accepted: bool = False
    kind: tuple[str, ...] = ()
    grain: str | None = None
    like: frozenset[str] = frozenset()
    unlike: frozenset[str] = frozenset()
    columns: tuple[str, ...] = ()

    def shown(self, usual: Sequence[str]) -> tuple[str, ...]:
        """The columns of a table: those chosen, or else the `usual` ones and any that the order or `like` adds."""
        if not self.columns:
            added = (name for name in GLOSSARY_COLUMNS if name == self.sort or (name == "likeness" and self.like))
            return (*usual, *added)
        for name in self.columns:
            check_choice("A name in `columns`", name, (*usual, *GLOSSARY_COLUMNS))
        return self.columns if "word" in self.columns else ("word", *self.columns)


def make_filters(
    options: FilterOptions, progress: Listener | None = None, *, sorts: Collection[str] = SORTS
) -> Filters:
    """Check the options and read the `known` files. Notices about those files go to `progress`."""
    if unknown := sorted(set(options) - set(Filters._fields)):
        raise UsageError(f"There is no option {unknown[0]!r}. The options are: {', '.join(Filters._fields)}.")
    check_choice("`preset`", options.get("preset"), PRESETS)
    check_choice("`sort`", options.get("sort"), sorts)
    check_choice("`edges`", options.get("edges"), EDGES)
    check_choice("`grain`", options.get("grain"), GRAINS)
    kinds = options.get("kind") or ()
    for kind in (kinds := (kinds,) if isinstance(kinds, str) else tuple(kinds)):
        check_choice("`kind`", kind, KINDS)
    if options.get("all") and options.get("accepted"):
        raise UsageError("`all` lists every candidate, and `accepted` only the accepted words. Drop one.")
    files = options.get("known")
    if hasattr(files, "shape"):
        raise UsageError('`known` is for the paths of files. Give the words themselves as known_words=df["术语"].')
    known = () if not files else (files,) if isinstance(files, str | os.PathLike) else tuple(files)
    like, unlike, sort = _examples(options, "like"), _examples(options, "unlike"), options.get("sort")
    names = options.get("columns", ())
    names = names.replace("，", ",").replace(",", " ").split() if isinstance(names, str) else names
    columns = tuple(dict.fromkeys(() if names is None else names))
    if unlike and not like and "likeness" not in (sort, *columns):
        raise UsageError('`unlike` needs `like`, or `sort="likeness"` to learn from the review as well.')
    return Filters(
        all=bool(options.get("all")),
        min_count=whole_number("`min_count`", options.get("min_count")),
        min_score=_number("`min_score`", options.get("min_score"), 0, 1),
        min_pmi=_pmi_by_length(options.get("min_pmi")),
        min_entropy=_number("`min_entropy`", options.get("min_entropy"), 0),
        preset=options.get("preset"),
        min_len=whole_number("`min_len`", options.get("min_len")),
        top=whole_number("`top`", options.get("top")),
        sort=sort or ("likeness" if like else None),
        edges=options.get("edges"),
        new=bool(options.get("new")),
        known=known,
        known_words=_known_words(known, options.get("known_words", ()), progress),
        accepted=bool(options.get("accepted")),
        kind=kinds,
        grain=options.get("grain"),
        like=like,
        unlike=unlike,
        columns=columns,
    )


def check_choice(option: str, value: str | None, choices: Collection[str]) -> None:
    if value is not None and value not in choices:
        raise UsageError(f"{option} cannot be {value!r}. Choose from {', '.join(choices)}.")


def whole_number(option: str, value: object) -> int | None:
    if value is None:
        return None
    if not isinstance(value, Integral) or not 1 <= int(value) < 2**63:
        raise UsageError(f"{option} must be a whole number from 1 up, not {value!r}.")
    return int(value)


def _number(option: str, value: object, low: float = -math.inf, high: float = math.inf) -> float | None:
    if value is None:
        return None
    if not isinstance(value, Real) or not math.isfinite(value) or not low <= float(value) <= high:
        span = "" if low == -math.inf else f" from {low} " + ("up" if high == math.inf else f"to {high}")
        raise UsageError(f"{option} must be a number{span}, not {value!r}.")
    return float(value)


def _pmi_by_length(value: object) -> tuple[float, ...] | None:
    if value is None:
        return None
    values = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    checked = tuple(number for each in values if (number := _number("`min_pmi`", each)) is not None)
    if not checked:
        raise UsageError("`min_pmi` needs a number, or one for each length from 2.")
    return checked


def _folded(words: Iterable[str]) -> frozenset[str]:
    if isinstance(words, tuple | frozenset) and not words:
        return frozenset()  # spares the imports
    from taoci.text.characters import fold
    from taoci.updating.strings import words_of

    return frozenset(map(fold, words_of(words)))


def _examples(options: Mapping[str, Any], name: str) -> frozenset[str]:
    if isinstance(words := options.get(name), os.PathLike):
        raise UsageError(f"`{name}` takes the words themselves. For a file, give {name}=taoci.read_words(path, []).")
    examples = frozenset() if words is None else _folded(words)
    if name == "like" and words is not None and not examples:
        raise UsageError("`like` has no words. Give three or more examples of the words that you want.")
    return examples


def _known_words(files: Sequence[StrPath], words: Iterable[str], progress: Listener | None) -> frozenset[str]:
    known = set(_folded(words))
    notices: list[str] = []
    for file in files:
        from taoci.export.known import read_known

        known |= read_known(file, notices)
    if progress:
        for notice in notices:
            progress(Notice(notice))
    return frozenset(known)
