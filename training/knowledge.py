"""The model's tables: how characters and words are used, which strings are common everywhere, and CC-CEDICT's words."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set

import numpy as np

from taoci.lexicon.dictionary import Dictionary, levels
from taoci.lexicon.traits import TRAITS_RANGE
from taoci.ranking.cleaning import clean
from taoci.ranking.cuts import TOKEN_BITS
from taoci.ranking.features import PAIR_ROWS, pair_rows
from taoci.ranking.network import Knowledge
from taoci.ranking.part import count_part
from taoci.runtime.arrays import F32, U8, U32, Array, Bools
from taoci.runtime.hashing import hashes
from taoci.text.spelling import code_points
from training.facts import occurrences
from training.headwords import Headwords, Sort
from training.label_tables import LAST_KEY, LabelTables, string_hashes, string_keys
from training.silver import Silver, joined, points, spelled
from training.string_labels import PHRASE, kind_labels, withheld, word_labels

_PRIOR = 12  # made-up ordinary uses of each character, so that a rare one says little
_HEADWORD_PRIOR = 3
_STEPS = 24  # between 0 and 1, in a rounded table
_STORED_SORTS = 5
_LEAST_TEXTS = 3  # in which an everyday string occurs twice
_LONGEST_EVERYDAY = 6
_WORD_STEPS = 8
_LABELLED_USES = 4  # from which a labelled string counts as one of an annotated text's
_LONGEST_WORD = 4


class Library:
    """The counts from which the model's tables are made, with or without some of the texts and headwords."""

    def __init__(
        self,
        texts: Mapping[str, Silver],
        labels: Mapping[str, Mapping[str, str]],
        headwords: Headwords,
        planted: Set[str],
        dictionary: Dictionary,
    ) -> None:
        """`labels` are the labelled texts'. The `planted` headwords are left out of the counts of words."""
        text, self._headwords, self._dictionary = joined(texts.values()), headwords, dictionary
        places = dictionary.places_of(text.chars)
        counted = {word: sort for word, sort in headwords.items() if word not in planted}
        words = np.hstack([_words(text, dictionary), _words_in_headwords(counted, dictionary)])
        self._tables = _inside(text, places), _in_headwords(counted, dictionary), *_hints(text, places), _rounded(words)
        repeated = {name: _repeated_strings(text, dictionary) for name, text in texts.items()}
        keys, times = np.unique(np.concatenate([keys for keys, _ in repeated.values()]), return_counts=True)
        self._keys = np.append(keys[times >= _LEAST_TEXTS], LAST_KEY)
        self._uses = {name: np.zeros((len(self._keys), 2), np.float32) for name in texts}
        for name, (keys, as_word) in repeated.items():
            kept = np.isin(keys, self._keys)
            self._uses[name][np.searchsorted(self._keys, keys[kept])] = np.c_[np.ones(len(keys)), as_word][kept]
        recurring = {name: _labels_in(text) for name, text in texts.items()}
        self._labels = LabelTables(recurring | {n: recurring.get(n, {}) | dict(labels[n]) for n in labels}, dictionary)
        self._all_headwords = self.headword_table(set())

    def knowledge(self, without: Sequence[str] = (), headwords: tuple[U32, U8] | None = None) -> Knowledge:
        """A lesson is given the tables `without` its own texts, or it would find all its strings common."""
        texts, as_word = sum(uses * (name not in without) for name, uses in self._uses.items()).T  # type: ignore[union-attr]
        uses = np.c_[texts, np.rint(_WORD_STEPS * as_word / np.maximum(texts, 1))] * (texts >= _LEAST_TEXTS)[:, None]
        by_word, by_character, labelled, labels = self._labels.without(without)
        label_tables = _rounded(by_word), _rounded(by_character), labelled, labels
        everyday = self._keys, uses.astype(np.uint8)
        return Knowledge(*self._tables, *label_tables, *everyday, *(headwords or self._all_headwords))

    def headword_table(self, hidden: Set[str]) -> tuple[U32, U8]:
        words = [word for word in self._headwords if word not in hidden]
        words = [word for word, is_withheld in zip(words, withheld(words), strict=True) if not is_withheld]
        keys, firsts = np.unique(string_keys(words, self._dictionary), return_index=True)
        sorts = np.array([*(self._headwords[words[number]] for number in firsts.tolist()), 0])
        return np.append(keys, LAST_KEY), (sorts[:, None] >> np.arange(_STORED_SORTS) & 1).astype(np.uint8)


def _labels_in(text: Silver) -> dict[str, str]:
    """The model-labelled strings that recur in an annotated text. Most words among them have no kind."""
    strings = list(word_labels())
    found = np.concatenate([numbers for numbers, _, _ in occurrences(text.chars, strings)])
    recurring = (strings[number] for number in np.flatnonzero(np.bincount(found) >= _LABELLED_USES).tolist())
    return {string: kind_labels().get(string, "word") if word_labels()[string] else PHRASE for string in recurring}


def _rounded(table: F32) -> F32:
    """Fewer distinct values make the model's file smaller."""
    rounded: F32 = np.round(_STEPS * table).astype(np.float32) / np.float32(_STEPS)
    return rounded


def _in_headwords(headwords: Headwords, dictionary: Dictionary) -> F32:
    """For each character: the sorts of the longer headwords that hold it, and of those that end with it."""
    words = [word for word in headwords if len(word) > 2]
    chars, sorts = code_points(np.array(words)), np.array([headwords[word] for word in words])
    which, place = np.nonzero(chars)
    places, is_last = dictionary.places_of(chars[which, place]), np.diff(which, append=-1) != 0

    def among(chosen: Bools | None, *wanted: Sort) -> F32:
        return _shares(places, [sorts[which] & sort > 0 for sort in wanted], chosen, prior=_HEADWORD_PRIOR)

    held = among(None, Sort.SCIENCE, Sort.PERSON, Sort.PLACE)
    ended = among(is_last, Sort.NOUN, Sort.PERSON, Sort.PLACE, Sort.ORGANIZATION)
    return _rounded(np.column_stack([held, ended, np.log1p(np.bincount(places[is_last], minlength=len(held))) / 4]))


def _words_in_headwords(headwords: Headwords, dictionary: Dictionary) -> F32:
    """For each word, by its token: how many headwords start with it, and how many of some sorts end with it."""

    def counts(sort: Sort, start: int | None, stop: int | None) -> Array:
        parts = [word[start:stop] for word in headwords if len(word) > 3 and headwords[word] & sort]
        parts = [part for part in parts if part in headwords]
        tokens = string_hashes(parts, dictionary) >> 64 - TOKEN_BITS
        return np.bincount(tokens.astype(np.int64), minlength=1 << TOKEN_BITS)

    ends = (counts(sort, -2, None) + counts(sort, -3, None) for sort in (Sort.NOUN, Sort.PLACE, Sort.ORGANIZATION))
    table: F32 = np.log1p(np.column_stack([counts(Sort.NOUN, None, 2), *ends]), dtype=np.float32) / 3
    return table


def _repeated_strings(text: Silver, dictionary: Dictionary) -> tuple[U32, F32]:
    """Their keys, and the share of each one's uses in which the teachers make it one word."""
    part = count_part(clean([spelled(text.chars)]), 2, _LONGEST_EVERYDAY)
    rows = np.flatnonzero(part.grams.candidate)
    strings = part.grams.spell(rows).tolist()
    as_word = Counter[str]()
    for cuts in (text.fine, text.coarse):
        for (word, _), starts in text.words(cuts).items():
            as_word[word] += len(starts)
    shares = np.minimum(np.array([as_word[string] for string in strings]) / (2 * part.uses[rows]), 1)
    keys = string_keys(strings, dictionary)
    free = ~withheld(strings)
    return keys[free], shares[free].astype(np.float32)


def _shares(
    places: Array,
    facts: Sequence[Bools],
    among: Bools | None = None,
    size: int = len(TRAITS_RANGE),
    prior: int = _PRIOR,
) -> F32:
    """For each character or word, the root of the share of its uses of which each fact is true."""
    places, facts = (places, facts) if among is None else (places[among], [fact[among] for fact in facts])
    uses = np.bincount(places, minlength=size)
    true = np.stack([np.bincount(places[fact], minlength=len(uses)) for fact in facts], axis=1)
    usual = true.sum(axis=0) / max(len(places), 1)
    shares: F32 = np.sqrt((true + prior * usual) / (uses[:, None] + prior)).astype(np.float32)
    return shares


def _inside(text: Silver, places: Array) -> F32:
    opens, closes = text.coarse, np.roll(text.coarse, -1)
    alone, first, last = opens & closes, opens & ~closes, closes & ~opens
    person, noun, verb = text.tagged("PER"), text.tagged("n", "nz", "vn"), text.tagged("v", "vd")
    long_first, long_last = first & ~np.roll(closes, -1), last & ~np.roll(opens, 1)
    facts = [
        alone & text.tagged("r", "p", "c", "u", "xc", "d", "f"),
        alone & verb,
        alone & noun,
        alone & text.tagged("a", "ad"),
        text.tagged("m", "q", "TIME"),
        text.fine & np.roll(text.fine, -1),
        first & person,
        ~opens & person,
        last & text.tagged("LOC"),
        last & text.tagged("ORG"),
        first & noun,
        last & noun,
        long_first & noun,
        long_last & noun,
        first & verb,
        last & verb,
    ]
    uses = np.bincount(places, minlength=len(TRAITS_RANGE))
    return np.column_stack([_shares(places, facts), np.log1p(uses) / 10]).astype(np.float32)


def _hints(text: Silver, places: Array) -> tuple[F32, F32, F32, F32]:
    """Whether a word starts after each character, and of what class; likewise for one that ends before it.

    Then the same for pairs of characters. 他 and 她 count as people, since a story's names stand where they do.
    """
    pronoun = np.isin(text.chars, points("他她")) & text.coarse & np.roll(text.coarse, -1)
    classes = [text.tagged("PER") | pronoun, text.tagged("LOC", "s"), text.tagged("ORG")]
    classes += [text.tagged("n", "nz", "nw", "vn"), text.tagged("v"), text.tagged("m", "TIME")]

    def hints(step: int, cut: Bools, by_pairs: bool) -> F32:
        near = np.roll(places, step)
        keys, size = (pair_rows(near, np.roll(places, 2 * step)), PAIR_ROWS) if by_pairs else (near, len(TRAITS_RANGE))
        table = np.hstack([_shares(keys, [cut], size=size), _shares(keys, classes[: 4 if by_pairs else 6], cut, size)])
        return _rounded(table) if by_pairs else table

    opens, closes = text.coarse, np.roll(text.coarse, -1)
    return hints(1, opens, False), hints(-1, closes, False), hints(1, opens, True), hints(-1, closes, True)


def _words(text: Silver, dictionary: Dictionary) -> F32:
    """How the dictionary's words are used where the fine teacher finds them, by their tokens."""
    cuts = np.flatnonzero(text.fine)
    start, stop = cuts[:-1], cuts[1:]
    offsets = np.arange(_LONGEST_WORD)
    chars = text.chars.take(start[:, None] + offsets, mode="clip") * (offsets < (stop - start)[:, None])
    kept = (stop - start <= _LONGEST_WORD) & (levels(dictionary.entries(chars)) > 0)
    tokens = (hashes(dictionary.simplified.take(chars, mode="clip")) >> 64 - TOKEN_BITS).astype(np.int64)
    opens, closes, person = text.coarse[start], text.coarse[stop], text.tagged("PER")
    classes = (["PER"], ["LOC"], ["n", "nz"], ["vn"], ["v"], ["a", "ad", "d"])
    facts = [opens & closes & text.tagged(*tags)[start] for tags in classes]
    facts += [opens & ~closes, closes & ~opens, text.tagged("w")[stop], person[stop] & ~person[start]]
    facts += [text.tagged("n", "vn", "nz")[stop] & text.tagged("n", "vn", "nz", "a")[start]]
    facts += [closes & ~opens & text.tagged(tag)[start] for tag in ("LOC", "ORG")]
    return _shares(tokens, facts, kept, 1 << TOKEN_BITS)
