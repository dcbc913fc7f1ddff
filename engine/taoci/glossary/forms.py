"""Groups of listed words that write one thing in different ways: spellings, short names and abbreviations."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import combinations

import numpy as np

from taoci.glossary.abbreviations import abbreviations
from taoci.glossary.excerpts import Chosen
from taoci.glossary.likeness import Likeness
from taoci.glossary.names import name_links
from taoci.lexicon.dictionary import general_dictionary
from taoci.lexicon.pinyin import readings
from taoci.listing.columns import Page, take
from taoci.runtime.work import Work
from taoci.store.snapshot import Snapshot
from taoci.text.roles import MEMBERS, Role
from taoci.text.spelling import code_points, strings_of

_UNWRITTEN = dict.fromkeys(map(ord, " -" + MEMBERS[Role.DOT]))
_CLOSED_CLASSES = frozenset(MEMBERS[Role.NUMERAL] + MEMBERS[Role.PRONOUN])  # 他 and 她 sound alike, and differ


def find_forms(
    snapshot: Snapshot, batches: Chosen, ranked: Page, rejected: Set[str], likeness: Likeness, work: Work
) -> dict[str, tuple[str, ...]]:
    """For each word that has any, its other forms, commonest first.

    `ranked` has the columns word, count, kind and listed. Its words that are not listed serve only as names.
    """
    listed = take(ranked, ranked["listed"])
    kinds = dict(zip(listed["word"].tolist(), listed["kind"].tolist(), strict=True))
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
        join(name_links(snapshot, batches, ranked, group_of, work))
        join(abbreviations(kinds, likeness))
    groups = defaultdict(list)
    counts = dict(zip(ranked["word"].tolist(), ranked["count"].tolist(), strict=True))
    for word in sorted(parents.keys() - rejected, key=lambda word: (-counts.get(word, 0), word)):
        groups[group_of(word)].append(word)
    return {word: tuple(form for form in group if form != word) for group in groups.values() for word in group}


def _spellings(kinds: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Words that differ only in case, in spaces, hyphens and dots, or as Traditional and Simplified."""
    simplified = general_dictionary().simplified.take(code_points(np.array(list(kinds))), mode="clip")
    first: dict[str, str] = {}
    for word, key in zip(kinds, strings_of(simplified).tolist(), strict=True):
        if (other := first.setdefault(key.casefold().translate(_UNWRITTEN), word)) != word:
            yield word, other


def _homophones(kinds: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Words of four characters or more that differ in one, which sounds the same, as transliterations often do.

    Shorter ones are too often two people (王小明, 王晓明).
    """
    alike = defaultdict(list)
    for word in (word for word in kinds if len(word) >= 4):
        for at, char in enumerate(word):
            if char not in _CLOSED_CLASSES and (sounds := readings(char)):
                alike[word[:at], sounds[0], word[at + 1 :]].append(word)
    for (before, _, _), words in alike.items():
        for pair in combinations(words, 2):
            # Where the character makes a known word in both, they mean different things: 期中考试, 期终考试.
            at = len(before)
            around = [word[start : start + 2] for word in pair for start in (max(at - 1, 0), min(at, len(word) - 2))]
            known = general_dictionary().contains(np.array(around)).reshape(2, 2)
            if not known.all(axis=0).any() or all(kinds[word] == "person" for word in pair):
                yield pair
