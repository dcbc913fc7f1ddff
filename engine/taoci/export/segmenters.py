"""Dictionaries for segmenters and search engines: which entries each gets, with what tag and frequency.

The modules that load numba are imported late, since the command line's help reads the table of formats.
"""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from taoci.export.context import ExportContext
from taoci.export.matching import Alphabet
from taoci.export.tables import Page, joined, rows_of
from taoci.runtime.arrays import I64, Bools, Strings
from taoci.runtime.hashing import hashes
from taoci.text.spelling import code_points

if TYPE_CHECKING:
    from taoci.export.trial import Uses

JIEBA = Alphabet("\u4e00-\u9fd5a-zA-Z0-9+#&._%-")
IK = Alphabet(
    "a-zA-Z0-9\u1100-\u11ff\u3040-\u30ff\u3130-\u318f\u31f0-\u31ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
    "\uf900-\ufaff\uff00-\uffef\U00010000-\U0003ffff"
)
NO_SPACES = Alphabet("!-~\xa1-\u1fff\u2010-\u2027\u2030-\u205e\u2070-\u2fff\u3001-\U0003ffff")

# jieba's textrank takes n and v, but not nz. Its l is for set phrases.
_TAGS = {"person": "nr", "place": "ns", "organization": "nt", "verb": "v", "other": "l"}
_NAMES = ("person", "place", "organization")
_HANLP_TAGS = {"nrfg": "nr", "nrt": "nrf", "df": "d", "vq": "v", "zg": "z", "g": "n"}  # for jieba's that HanLP lacks
_JAVA_INT_MAX = 2**31 - 1
_SOLR_SYNTAX = re.compile(r"[\\,]|=(?=>)|^#")  # an escape, a separator, a one-way rule or a comment


def write_lines(pages: Iterable[Page], context: ExportContext) -> Iterator[bytes]:
    """An entry a line, with a space between its columns."""
    for page in pages:
        line = " ".join(["%s"] * len(page)) + "\n"
        yield "".join(map(line.__mod__, zip(*(column.tolist() for column in page.values()), strict=True))).encode()


def _tags(page: Page, own: Strings, context: ExportContext) -> Strings:
    """jieba's `own` tag for a word that it knows, unless the user corrected its kind. Otherwise the kind's tag."""
    keeps_own = (own != "") & ~np.isin(page["word"], list(context.corpus.corrected_kinds()))
    return np.where(keeps_own, own, _replaced(page["kind"], _TAGS, np.full(len(own), "n", "U2")))


def _replaced(keys: Strings, table: dict[str, str], default: Strings) -> Strings:
    for key, value in table.items():
        default[keys == key] = value
    return default


def _with_uses(pages: Iterable[Page], context: ExportContext) -> Iterator[tuple[Page, "Uses"]]:
    """Each page, with what its words would do to the cuts of a sample of the text."""
    from taoci.export.trial import Trial

    trial = None
    for page in pages:
        trial = trial or Trial(context.corpus.sample())
        yield page, trial.uses(page["word"])


def _without_harmful(page: Page, harmful: Bools, context: ExportContext) -> Page:
    if harmful.any():
        accepted = context.corpus.accepted()
        harmful[harmful] = [word not in accepted for word in page["word"][harmful].tolist()]
        context.note(
            "Left out {words} that would make {format} cut through other words", page["word"][harmful].tolist()
        )
        return rows_of(page, ~harmful)
    return page


def jieba_entries(pages: Iterable[Page], context: ExportContext) -> Iterator[Page]:
    """A word's frequency is its rate in the text, lowered if jieba would then cut through fewer neighbouring words.

    A word that does more harm than good at any frequency is left out.
    """
    from taoci.lexicon.frequencies import rates, standing

    for page, uses in _with_uses(pages, context):
        own, tags, least = standing(page["word"])
        most = np.maximum(rates(page["count"], context.corpus.characters), least)
        # When jieba splits a word that it knows, it is usually right: 不大 is often 不/大. So unless such a word is a
        # name, its frequency is raised only where jieba joins its characters to the neighbouring words.
        settled = (own > 0) & ~np.isin(page["kind"], _NAMES)
        uses.gain[settled[uses.entry] & uses.joins] = -1
        least[settled] = own[settled]
        most = np.where(settled & (uses.balance(len(own), uses.gain > 0) == 0), own, most)
        frequency = uses.best_frequencies(least, most)
        balance = uses.balance(len(own), uses.needs < frequency[uses.entry])
        entries = {"word": page["word"], "frequency": frequency, "tag": _tags(page, tags, context)}
        yield _without_harmful(entries, (balance < 0) & (own == 0), context)


def hanlp_entries(pages: Iterable[Page], context: ExportContext) -> Iterator[Page]:
    from taoci.lexicon.frequencies import standing

    for page in pages:
        tags = _tags(page, standing(page["word"]).tag, context)
        # A number that overflows is a bad line, and HanLP abandons the file at a bad line.
        frequencies = np.clip(page["count"].astype(np.int64), 1, _JAVA_INT_MAX)
        yield {"word": page["word"], "tag": _replaced(tags, _HANLP_TAGS, tags.copy()), "frequency": frequencies}


def ik_entries(pages: Iterable[Page], context: ExportContext) -> Iterator[Page]:
    cased: set[str] = set()  # only words with Latin letters can become duplicates
    for page in pages:
        words = []
        for word in map(str.lower, page["word"].tolist()):
            if word.islower():
                if word in cased:
                    continue
                cased.add(word)
            words.append(word)
        yield {"word": np.array(words, str)}


def synonym_entries(pages: Iterable[Page], context: ExportContext) -> Iterator[Page]:
    """Each group of forms once, as a line of equivalent terms in Solr's syntax, which Elasticsearch also reads."""
    written: set[str] = set()
    for page in pages:
        lines = []
        for word, forms in zip(page["word"].tolist(), page["forms"].tolist(), strict=True):
            if forms and word not in written:
                written.update(forms)
                context.words_written += len(forms)  # besides the one word that each line counts for
                lines.append(", ".join(_SOLR_SYNTAX.sub(r"\\\g<0>", form) for form in (word, *forms)))
        yield {"word": np.array(lines, object)}


def pkuseg_entries(pages: Iterable[Page], context: ExportContext) -> Iterator[Page]:
    """pkuseg has no frequencies and takes every match. So an entry must correct as many cuts as it spoils."""
    from taoci.lexicon.frequencies import standing

    kept = []
    for page, uses in _with_uses(pages, context):
        entries = {"word": page["word"], "count": page["count"], "general": standing(page["word"]).frequency > 0}
        kept.append(_without_harmful(entries, uses.balance(len(page["word"])) < 0, context))
    if kept:
        page = joined(kept)
        overrun = _overrunning(page["word"], page["count"], page["general"])
        context.note("Left out {words} that would make {format} overrun a match", page["word"][overrun].tolist())
        yield {"word": page["word"][~overrun]}


def _overrunning(words: Strings, counts: I64, general: Bools) -> Bools:
    """What to leave out, so that no entry starts another that is two or more characters longer with none between.

    pkuseg does not step back from a match that fails: with 苔灯 and 苔灯节日, it cuts 苔灯节能 as 苔灯节/能.
    """
    lengths, stems = np.strings.str_len(words), _stems(words)
    dropped = np.zeros(len(words), bool)
    longer = np.flatnonzero((stems >= 0) & (lengths - lengths[stems] > 1))
    shorter = stems[longer]
    # Drop the shorter word if it is mostly a piece of the longer, or if pkuseg probably knows it already.
    dropped[shorter[(2 * counts[longer] > counts[shorter]) | (general[shorter] & ~general[longer])]] = True
    for length in np.unique(lengths):
        rows = np.flatnonzero((lengths == length) & (stems >= 0))
        stems[rows] = np.where(dropped[stems[rows]], stems[stems[rows]], stems[rows])
        dropped[rows] |= (stems[rows] >= 0) & (length - lengths[stems[rows]] > 1)
    return dropped


def _stems(words: Strings) -> I64:
    """For each word, the row of the longest other that starts it, or -1."""
    chars = code_points(words)
    keys = hashes(chars)
    order = np.argsort(keys)
    keys, stems = keys[order], np.full(len(words), -1)
    rows = np.arange(len(words))
    for length in range(1, chars.shape[1]):
        rows = rows[chars[rows, length] != 0]
        starts = hashes(chars[rows, :length])
        places = np.searchsorted(keys[:-1], starts)
        found = keys[places] == starts
        stems[rows[found]] = order[places[found]]
    return stems
