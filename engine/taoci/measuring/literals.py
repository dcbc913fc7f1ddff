"""Exact figures for strings that are too long for the index, or hold punctuation, from one scan of the text."""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from taoci.counting import measures
from taoci.counting.rows import EDGE
from taoci.measuring.figures import CHAR_BITS
from taoci.measuring.grams import LEFT, RIGHT, SIDES, as_stored
from taoci.measuring.matcher import Hits, Matcher
from taoci.measuring.passages import Passage, scan
from taoci.runtime.arrays import I32, I64, U16, Array, Bools, Strings
from taoci.runtime.work import Work
from taoci.store.snapshot import Snapshot
from taoci.text.characters import classes
from taoci.text.spelling import code_points, strings_of, utf16_of

_UNSUMMED = 1 << 21  # so many (string, neighbour) counts may pile up before equal ones are added together


def are_counted(words: Strings, max_len: int) -> Bools:
    """Which strings the stored rows can count: the short ones without an edge."""
    counted: Bools = np.strings.str_len(words) == _plain_start(code_points(words)[:, :max_len])
    return counted


def counted_affixes(words: Strings, max_len: int) -> list[Strings]:
    """The longest start and the longest end of each word that the stored rows can count."""
    return [_affixes(words, sizes, at_end) for at_end, sizes in enumerate(_counted_sizes(words, max_len))]


def count_literals(snapshot: Snapshot, words: Strings, work: Work) -> I64:
    return _tally(snapshot, Matcher.of(words), 0, work)[0]


def measure_literals(
    snapshot: Snapshot, words: Strings, counts_of: Callable[[Strings], I64], work: Work
) -> dict[str, I64]:
    """The words' figures, as the columns of a score table (docs/format.md).

    `words` are distinct. `counts_of` is asked about the substrings that the stored rows can count.
    """
    size, lengths = len(words), np.strings.str_len(words)
    units, starts = utf16_of(words)
    # PMI needs the counts of both halves of every split. The next arrays have an entry for each split of each word.
    word, split = np.nonzero(np.arange(1, lengths.max(initial=1)) < lengths[:, None])
    split += 1
    middle = starts[word] + split + np.cumsum(code_points(words) > 0xFFFF, axis=1, dtype=np.uint8)[word, split - 1]
    # These have a line for the first halves, and one for the second. Halves that the rows lack are sought in the text.
    sizes = np.stack([split, lengths[word] - split])
    is_sought = sizes > np.stack(list(_counted_sizes(words, snapshot.manifest.max_len)))[:, word]
    matcher, same_as = Matcher.of_ranges(
        units,
        np.concatenate([starts[:-1], np.stack([starts[word], middle])[is_sought]]),
        np.concatenate([starts[1:], np.stack([middle, starts[word + 1]])[is_sought]]),
    )
    counts, keys, times = _tally(snapshot, matcher, size, work)
    of_halves = np.zeros(sizes.shape)
    of_halves[is_sought] = counts[same_as[size:]]
    for at_end, short in product(range(2), range(1, snapshot.manifest.max_len + 1)):
        some = np.flatnonzero(~is_sought[at_end] & (sizes[at_end] == short))
        of_halves[at_end, some] = counts_of(_affixes(words[word[some]], sizes[at_end, some], at_end))

    count, products, largest, weakest = counts[:size], of_halves.prod(axis=0), np.zeros(size), np.zeros(size, np.int64)
    np.maximum.at(largest, word, products)
    firsts = np.flatnonzero(products == largest[word])[::-1]  # backwards, so that the first of equal splits wins
    weakest[word[firsts]] = split[firsts]
    some_count = np.maximum(count, 1)
    pmi = np.where(
        (count > 0) & (largest > 0), measures.pmi(some_count, max(snapshot.characters, 1), np.maximum(largest, 1)), 0
    )
    columns = {"count": count, "pmi": as_stored(pmi), "split": weakest}
    owners, chars = np.divmod(keys, 1 << CHAR_BITS)

    def total(values: Array | None, side: int) -> Array:
        return np.bincount(owners, values, 2 * size)[side::2]

    for side, name in enumerate(SIDES):
        entropy = measures.entropy(some_count, total(times * np.log2(times) * (chars != EDGE), side))
        columns[f"{name}_entropy"], columns[f"{name}s"] = as_stored(entropy), total(None, side)
        columns[f"{name}_edges"] = total(times * (chars == EDGE), side).astype(np.int64)
    return columns | {"neighbours": times << CHAR_BITS | chars}


def _plain_start(chars: Array) -> I64:
    """How many word characters each row starts with."""
    sizes: I64 = np.logical_and.accumulate(classes()[chars] > 0, axis=1).sum(axis=1)
    return sizes


def _counted_sizes(words: Strings, max_len: int) -> Iterator[I64]:
    """The length of each word's longest start that the index counts, and then of its longest such end."""
    chars, lengths = code_points(words), np.strings.str_len(words)
    yield _plain_start(chars[:, :max_len])
    places = lengths[:, None] - 1 - np.arange(max_len)
    yield _plain_start(np.take_along_axis(chars, np.maximum(places, 0), axis=1) * (places >= 0))


def _affixes(words: Strings, sizes: I64, at_end: int) -> Strings:
    chars, steps = code_points(words), np.arange(sizes.max(initial=1))
    places = np.minimum(((np.strings.str_len(words) - sizes) * at_end)[:, None] + steps, chars.shape[1] - 1)
    return strings_of(np.take_along_axis(chars, places, axis=1) * (steps < sizes[:, None]))


def _tally(snapshot: Snapshot, matcher: Matcher, words: int, work: Work) -> tuple[I64, I64, I64]:
    """Every string's count; and for the first `words`, sorted keys of (string, side, neighbour) with their counts."""

    def search(passages: list[Passage]) -> tuple[I32, tuple[Array, Array]]:
        found = [matcher.find(units, start, stop) for _, units, start, stop in passages]
        offsets = np.cumsum([0, *(len(passage.units) for passage in passages)])
        strings = np.concatenate([hits.string for hits in found])
        starts = np.concatenate([hits.start + offset for hits, offset in zip(found, offsets, strict=False)])
        hits, text = Hits(strings, starts).take(strings < words), np.concatenate([each.units for each in passages])
        keys = [
            (2 * hits.string.astype(np.int64) + side) << CHAR_BITS | _neighbours(text, places)
            for side, places in ((LEFT, hits.start.astype(np.int64) - 1), (RIGHT, matcher.ends(hits)))
        ]
        return strings, np.unique(np.concatenate(keys), return_counts=True)

    def summed(pairs: list[tuple[Array, Array]]) -> tuple[I64, I64]:
        keys, places = np.unique(np.concatenate([keys for keys, _ in pairs]), return_inverse=True)
        return keys, np.bincount(places, np.concatenate([times for _, times in pairs]), len(keys)).astype(np.int64)

    counts, waiting = np.zeros(len(matcher.starts), np.int64), 0
    pairs: list[tuple[Array, Array]] = [(np.zeros(0, np.int64), np.zeros(0, np.int64))]
    texts = snapshot.catalog.texts.values() if len(counts) else ()
    for found, pair in scan(texts, snapshot.packs, search, work, "searching"):
        np.add.at(counts, found, 1)
        pairs.append(pair)
        if (waiting := waiting + len(pair[0])) > max(_UNSUMMED, len(pairs[0][0])):
            pairs, waiting = [summed(pairs)], 0
    return counts, *summed(pairs)


def _neighbours(units: U16, places: Array) -> I64:
    """The word character that each of these units is, or is half of; or else EDGE."""
    places = places - (units[places] & 0xFC00 == 0xDC00)
    first, second = units[places].astype(np.int64), units[places + 1]
    points: I64 = np.where(first & 0xFC00 == 0xD800, 0x10000 + ((first & 0x3FF) << 10) + (second & 0x3FF), first)
    return points * (classes()[points] > 0)
