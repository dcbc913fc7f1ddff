"""Applies the options that change the text: `join`, `drop` and `simplify`. Also notices text that is spaced out."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from taoci.reading.dropping import dropped
from taoci.reading.guesses import Guess
from taoci.reading.options import ReadOptions
from taoci.text.characters import HAN_CHARACTER

_WIDE = "[\u3001-\U0003ffff]"
_SPACE = "[ \t\xa0\u2002-\u200a\u3000]"
_WRAP = re.compile(rf"(?<=\S){_SPACE}*+\n(?=\S)")
_LATIN_WRAP = re.compile(rf"(?<=[!-~]){_SPACE}*+\n(?=[A-Za-z0-9])")
_GAP = re.compile(rf"(?<={_WIDE}){_SPACE}++(?=\S)|(?<=\S){_SPACE}++(?={_WIDE})")
# Joining and simplifying never look past a punctuation mark that has no space after it, so text can be cut there.
_LAST_CUT = re.compile(r"(?s).*[，。！？、,.](?=\S)")
_LONGEST_UNCUT = 1 << 20
_CLAUSE_WITH_ZHE = re.compile(r"(?<![^\n，。！？、,.])[^\n，。！？、,.著]*+著[^\n，。！？、,.]*")

_HAN_RUN = re.compile(f"{HAN_CHARACTER}+")
_SPACED_RUN = re.compile(f"{_SPACE}(?<={HAN_CHARACTER}.){_SPACE}*+(?={HAN_CHARACTER})")
_ENOUGH_GAPS = 100
_SPACED_SHARE = 0.25  # segmented prose has about 0.5, and subtitles, which use spaces for commas, about 0.1


def mend(text: str, options: ReadOptions) -> str:
    return _converted(_joined(text, options), options)


def mend_pieces(pieces: Iterable[str], options: ReadOptions) -> Iterator[str]:
    """What `mend` gives for the whole text, wherever it was cut into pieces."""
    if "lines" in options.join or "spaces" in options.join:
        pieces = (_joined(text, options) for text in _recut(pieces, _after_last_punctuation))
    if options.drop or options.simplify:
        last_cut = _after_last_line if options.drop else _after_last_punctuation
        pieces = (_converted(text, options) for text in _recut(pieces, last_cut))
    return iter(pieces)


def _joined(text: str, options: ReadOptions) -> str:
    if "lines" in options.join:
        text = _WRAP.sub("", _LATIN_WRAP.sub(" ", text))
    return _GAP.sub("", text) if "spaces" in options.join else text


def _converted(text: str, options: ReadOptions) -> str:
    if options.drop:
        text = dropped(text, options.drop)
    if options.simplify:
        text = "\0".join(map(_simplified, text.split("\0")))  # older versions of OpenCC stop at a NUL
        if options.drop:  # so that a pattern may be in either script
            text = dropped(text, options.drop)
    return text


def _recut(pieces: Iterable[str], last_cut: Callable[[str], int]) -> Iterator[str]:
    """The same text, cut only where `last_cut` allows, unless that would hold back too much."""
    rest = ""
    for piece in pieces:
        rest += piece
        if cut := last_cut(rest) or (len(rest) if len(rest) > _LONGEST_UNCUT else 0):
            yield rest[:cut]
            rest = rest[cut:]
    yield rest


def _after_last_punctuation(text: str) -> int:
    last = _LAST_CUT.match(text)
    return last.end() if last else 0


def _after_last_line(text: str) -> int:
    return text.rfind("\n") + 1


@cache
def _converter(name: str) -> Callable[[str], str]:
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC(name).convert
    return convert


def _simplified(text: str) -> str:
    plain, taiwanese = _converter("t2s"), _converter("tw2s")

    def clause(match: re.Match[str]) -> str:
        # Taiwan writes 隨著 for 随着, which only OpenCC's table for Taiwan converts. That table would spoil
        # Simplified text (显著 to 显着, 什么 to 什幺), so it gets only the clauses that are Traditional.
        return taiwanese(match[0]) if plain(match[0]) != match[0] and "么" not in match[0] else match[0]

    return plain(_CLAUSE_WITH_ZHE.sub(clause, text) if "著" in text else text)


def spacing_notices(sample: str, label: str) -> Iterator[Guess]:
    """A warning if many of the sample's Chinese characters have spaces between them."""
    if sum(map(sample.count, " \t\xa0\u3000")) < max(len(sample) / 4, _ENOUGH_GAPS) * _SPACED_SHARE:
        return
    if (spaced := len(_SPACED_RUN.findall(sample))) <= _ENOUGH_GAPS * _SPACED_SHARE:
        return
    gaps = spaced + sum(len(run) - 1 for run in _HAN_RUN.findall(sample))
    if gaps >= _ENOUGH_GAPS and spaced / gaps > _SPACED_SHARE:
        yield Guess(
            f"{label} has spaces in {spaced / gaps:.0%} of the gaps between Chinese characters, as scanned or "
            'segmented text has. No word spans a space, so give `join="spaces"`.'
        )
