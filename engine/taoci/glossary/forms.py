"""Groups of listed words that write one thing in different ways: spellings, short names and abbreviations."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import combinations, compress

import numpy as np

from taoci.glossary.abbreviations import abbreviations
from taoci.glossary.excerpts import Chosen
from taoci.glossary.likeness import Likeness
from taoci.glossary.names import COMMON, name_links, simplified
from taoci.lexicon.dictionary import general_dictionary
from taoci.lexicon.pinyin import readings
from taoci.listing.columns import Page
from taoci.runtime.work import Work
from taoci.store.snapshot import Snapshot
from taoci.text.choices import KINDS
from taoci.text.roles import MEMBERS, Role

_UNWRITTEN = dict.fromkeys(map(ord, " -" + MEMBERS[Role.DOT]))
_CLOSED_CLASSES = frozenset(MEMBERS[Role.NUMERAL] + MEMBERS[Role.PRONOUN])  # 他 and 她 sound alike, and differ


def find_forms(
    snapshot: Snapshot, batches: Chosen, ranked: Page, rejected: Set[str], likeness: Likeness, work: Work
) -> dict[str, tuple[str, ...]]:
    """For each word that has any, its other forms, commonest first.

    `ranked` has the columns word, count, kind (a number) and listed. Unlisted words serve only as names.
    """
    every = dict(zip(ranked["word"].tolist(), map(KINDS.__getitem__, ranked["kind"].tolist()), strict=True))
    kinds = dict(compress(every.items(), ranked["listed"].tolist()))
    parents: dict[str, str] = {}

    def group_of(word: str) -> str:
        while parents.get(word, word) != word:
            word = parents[word]
        return word

    def join(pairs: Iterable[tuple[str, str]]) -> None:
        for one, other in pairs:
            parents[group_of(one)] = parents[group_of(other)] = group_of(other)

    if kinds:
        join(_spellings(kinds))
        join(_homophones(kinds))
        common = compress(every, (ranked["count"] >= COMMON).tolist())
        join(name_links(snapshot, batches, every, kinds.keys(), common, group_of, work))
        join(abbreviations(kinds, likeness))
    groups = defaultdict(list)
    counts = {word: count for word, count in zip(every, ranked["count"].tolist(), strict=True) if word in parents}
    for word in sorted(parents.keys() - rejected, key=lambda word: (-counts.get(word, 0), word)):
        groups[group_of(word)].append(word)
    return {word: tuple(form for form in group if form != word) for group in groups.values() for word in group}


def _spellings(kinds: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Words that differ only in case, in spaces, hyphens and dots, or as Traditional and Simplified."""
    first: dict[str, str] = {}
    for word in kinds:
        if (key := simplified(word).casefold().translate(_UNWRITTEN)) != word:
            yield word, key if key in kinds else first.setdefault(key, word)


def _homophones(kinds: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Words of four characters or more that differ in one, which sounds the same, as transliterations often do.

    Shorter ones are too often two people (王小明, 王晓明).
    """
    for at in range(max(map(len, kinds))):
        alike = defaultdict(list)
        for word in (word for word in kinds if len(word) >= 4 and len(word) > at):
            if word[at] not in _CLOSED_CLASSES and (sounds := readings(word[at])):
                alike[f"{word[:at]}{sounds[0]} {word[at + 1 :]}"].append(word)
        for pair in (pair for words in alike.values() for pair in combinations(words, 2)):
            # Where the character makes a known word in both, they mean different things: 期中考试, 期终考试.
            around = [word[start : start + 2] for word in pair for start in (max(at - 1, 0), min(at, len(word) - 2))]
            known = general_dictionary().contains(np.array(around)).reshape(2, 2)
            if not known.all(axis=0).any() or all(kinds[word] == "person" for word in pair):
                yield pair
