"""What the teachers made of each string of a lesson, over all its occurrences."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from taoci.runtime.arrays import F32, I64, U32, Array
from taoci.runtime.hashing import extend_hash
from taoci.text.characters import classes
from taoci.text.spelling import code_points
from training.lessons import Lesson
from training.silver import TAGS, spelled

NAME_TAGS = ("PER", "LOC", "ORG", "nz", "nw")
NOUN_TAGS = (*NAME_TAGS, "n", "vn", "an")
_GRAMMAR_TAGS = ("w", "r", "p", "c", "u", "xc", "d", "f")


class Facts(NamedTuple):
    spellings: list[str]  # in Simplified script, without spaces
    uses: I64
    shares: dict[str, F32]  # of the occurrences of which each thing is true
    first_tag: Array  # a column for each of TAGS: the share of the occurrences that start with it
    last_tag: Array
    freedom: F32  # the entropies of the characters before and after; every edge counts as a new one


def occurrences(text: U32, strings: Sequence[str]) -> Iterator[tuple[I64, I64, int]]:
    """For each length: the numbers of the strings that occur, where they start, and the length."""
    chars, sizes = code_points(np.array(strings)), np.array(list(map(len, strings)))
    padded = np.r_[text, np.zeros(chars.shape[1], np.uint32)]
    starts, found, wanted = np.arange(len(text)), np.zeros(len(text), np.uint64), np.zeros(len(sizes), np.uint64)
    for size in range(1, chars.shape[1] + 1):
        wanted, found = extend_hash(wanted, chars[:, size - 1]), extend_hash(found, padded[starts + size - 1])
        # Among the strings with one beginning, that which ends here comes first.
        rows = np.flatnonzero(sizes >= size)
        rows = rows[np.lexsort((sizes[rows], wanted[rows]))]
        matches = rows[np.searchsorted(wanted[rows], found) % len(rows)]
        alive = wanted[matches] == found
        starts, found, matches = starts[alive], found[alive], matches[alive]
        yield matches[sizes[matches] == size], starts[sizes[matches] == size], size


def gather_facts(lesson: Lesson, strings: Sequence[str]) -> Facts:
    """The strings are distinct, and occur in the text as it is shown."""
    found = list(occurrences(lesson.shown, strings))
    rows, starts = (np.concatenate([each[column] for each in found]) for column in (0, 1))
    stops = np.concatenate([at + size for _, at, size in found])
    count = np.bincount(rows, minlength=len(strings))
    freedom = np.stack([_entropy(rows, lesson.shown[at], count) for at in (starts - 1, stops)], axis=1)

    text, start, stop = lesson.silver, lesson.places[starts], lesson.places[stops - 1] + 1

    def inside(flags: Array) -> I64:
        before = np.r_[0, np.cumsum(flags, dtype=np.int32)]
        return before[stop] - before[start]  # type: ignore[no-any-return]

    def tag_shares(at: I64) -> Array:
        # Within a longer word a string bears that word's tag, which says little.
        weights = np.where(coarse_ends, 1, 0.02)
        table = np.bincount(rows * len(TAGS) + text.tag[at], weights, len(strings) * len(TAGS)).reshape(-1, len(TAGS))
        shares: Array = table / np.maximum(table.sum(axis=1, keepdims=True), 1e-6)
        return shares.astype(np.float16)

    lone = text.fine & np.roll(text.fine, -1)
    fine_ends, coarse_ends = text.fine[start] & text.fine[stop], text.coarse[start] & text.coarse[stop]
    fine_words, lone_words = inside(text.fine), inside(lone)
    token = coarse_ends & (inside(text.coarse) == 1)
    aligned = fine_ends | coarse_ends
    nominal = inside(~text.tagged(*NOUN_TAGS)) == (lone & text.tagged("a"))[start]
    noun_run = aligned & (fine_words > 1) & nominal & (inside(text.tagged("PER")) == 0)
    truths = {
        "fine": fine_ends & (fine_words == 1),
        "coarse": token,
        "aligned": aligned,
        "fine_ends": fine_ends,
        "coarse_ends": coarse_ends,
        "noun": token & text.tagged(*NOUN_TAGS)[start],
        "name": token & text.tagged(*NAME_TAGS)[start],
        "person": aligned & (inside(text.tagged("PER")) == stop - start),
        "number": aligned & (inside(text.tagged("m", "q", "TIME")) == stop - start),
        "nominal": nominal,
        "noun_run": noun_run & (lone_words == 0),
        "short_run": noun_run & (lone_words == 1),
        "grammar": inside(text.tagged(*_GRAMMAR_TAGS)) > 0,
        "has_person": inside(text.tagged("PER")) > 0,
        "has_place": inside(text.tagged("LOC")) > 0,
        "has_verb": inside(text.tagged("v")) > 0,
        "has_adjective": inside(text.tagged("a", "ad")) > 0,
        "has_number": inside(text.tagged("m", "q", "TIME")) > 0,
        "two_words": fine_words == 2,
        "lone_first": lone[start],
        "lone_last": lone[stop - 1],
    }
    shares = {
        name: (np.bincount(rows, truth, len(strings)) / np.maximum(count, 1)).astype(np.float32)
        for name, truth in truths.items()
    }
    example = np.zeros((len(strings), 2), np.int64)
    example[rows] = np.stack([start, stop], axis=1)
    spelling = spelled(text.chars)
    spellings = [spelling[first:last] for first, last in example.tolist()]
    return Facts(spellings, count, shares, tag_shares(start), tag_shares(stop - 1), freedom)


def _entropy(rows: I64, neighbours: U32, count: I64) -> F32:
    pairs, times = np.unique((rows << 21 | neighbours)[classes()[neighbours] > 0], return_counts=True)
    repeats = np.bincount(pairs >> 21, times * np.log2(times), len(count))
    total = np.maximum(count, 1)
    return (np.log2(total) - repeats / total).astype(np.float32)
