"""Each word as a sparse vector of hashed features: the characters and words around it, and its spelling."""

from collections.abc import Iterator

import numpy as np

from taoci.glossary.contexts import CHARS, WORDS, Contexts, sample_contexts
from taoci.glossary.excerpts import Chosen, character_flags
from taoci.glossary.likeness import FEATURE_BITS, FULL_VALUE
from taoci.lexicon.dictionary import general_dictionary, levels, tags
from taoci.listing.columns import Page, take
from taoci.ranking.settings import DEFAULT_MIN_SCORE
from taoci.runtime.arrays import F32, I32, I64, Array
from taoci.runtime.work import Work
from taoci.store.derived import Arrays
from taoci.store.snapshot import Snapshot
from taoci.text.spelling import code_points

_ALL_FEATURES = 20_000_000  # of all words together, since each fit reads them all
_LEAST_FEATURES = 40  # that a word may keep, however many words there are
_SAMPLED_WORDS = 20_000  # that tell how common each feature is
_CONTEXTS_AT_ONCE = 20_000
_DAMPING = 30  # added to a group's squared length, so that a word with two or three contexts gets a shorter vector
_JOINING = character_flags("、和与與或及/")  # between the members of a list
# Each group of context features is scaled to its own length. They are in the order of `_context_features`.
_GROUP_LENGTHS = np.array([1, 0.5, 0.6, 0.5, 1, 0.5, 0.6, 0.5, 0.7, 1], np.float32)
_GROUP_BITS = 4
_FEATURES_A_CONTEXT = 2 * (4 + CHARS + WORDS)
# No one feature may decide alone, or every idiom that follows 吃, such as 闭门羹, would be like a dish.
_LARGEST_VALUE = 0.27


def _context_features(rows: I32) -> Iterator[Array]:
    """A group of features at a time, as columns with a row for each context. 0 stands for none."""
    chars, words = rows[:, : 2 * CHARS].reshape(-1, 2, CHARS), rows[:, 2 * CHARS :].reshape(-1, 2, WORDS)
    for side in range(2):
        yield chars[:, side, :1]
        yield (chars[:, side, :1] << 16 | chars[:, side, 1:2]) * (chars[:, side, 1:2] > 0)
        yield chars[:, side]
        yield words[:, side, :1]
    yield words[:, :, 0] * _JOINING[chars[:, :, 0]]
    yield rows[:, 2 * CHARS :]


def _own_features(vocabulary: Page) -> Iterator[tuple[float, Array]]:
    """What is known of the words themselves, likewise, with each group's length."""
    chars = code_points(vocabulary["word"])
    entries, length = general_dictionary().entries(chars), np.strings.str_len(vocabulary["word"])
    ending = np.take_along_axis(chars, np.maximum(length[:, None] - [1, 2], 0), axis=1)
    yield 0.2, chars[:, 0]
    yield 0.5, ending[:, 0]
    yield 0.3, ending[:, 0] << 16 ^ ending[:, 1]
    yield 0.3, chars
    yield 0.25, np.minimum(length, 7)
    yield 0.25, 1 + vocabulary["kind"]
    yield 0.2, 1 + tags(entries)
    yield 0.3, 1 + levels(entries) // 24
    yield 0.2, 1 + vocabulary["score"] // 0.25


def _hashed(values: Array, group: int) -> Array:
    mixed = (values.astype(np.uint32) + np.uint32(group * 0x632BE59B % 2**32)) * np.uint32(0x9E3779B1)
    return np.asarray((mixed ^ mixed >> 15) * np.uint32(0x85EBCA6B) >> 32 - FEATURE_BITS, np.int64)


def _tally(contexts: Contexts, words: I64) -> tuple[I64, I64, I64]:
    """A row for each feature of each word: the word's place in `words` over the group, the feature, and its count."""
    sizes = contexts.sizes[words]
    owners = np.arange(len(words)).repeat(sizes)
    rows = contexts.rows[np.arange(len(owners)) + (contexts.starts[words] - sizes.cumsum() + sizes)[owners]]
    keys = [
        ((owners[:, None] << _GROUP_BITS | group) << FEATURE_BITS | _hashed(values, group))[values != 0]
        for group, values in enumerate(_context_features(rows))
    ]
    distinct, times = np.unique(np.concatenate(keys), return_counts=True)
    return distinct >> FEATURE_BITS, distinct & (1 << FEATURE_BITS) - 1, times


def _in_pieces(contexts: Contexts, words: I64) -> list[I64]:
    pieces = (contexts.sizes[words] + 1).cumsum() // _CONTEXTS_AT_ONCE
    return np.split(words, np.flatnonzero(np.diff(pieces)) + 1)


def build_vectors(snapshot: Snapshot, batches: Chosen, vocabulary: Page, work: Work) -> Arrays:
    """The arrays of a `Likeness`. `vocabulary` has the columns word (in order), count, score, and kind as a number."""
    words, scores = vocabulary["word"], vocabulary["score"]
    contexts = sample_contexts(snapshot, batches, words, vocabulary["count"], scores >= DEFAULT_MIN_SCORE, work)
    sampled = np.arange(0, len(words), len(words) // _SAMPLED_WORDS + 1)
    holders = np.zeros(1 << FEATURE_BITS, np.float32)  # the sampled words that have each feature
    for _, features, _ in work.map(lambda some: _tally(contexts, some), _in_pieces(contexts, sampled)):
        np.add.at(holders, features, np.float32(1))
    # A rare feature tells more. One that a single word has makes that word like no other.
    rarity = np.log1p(len(sampled) / (holders + 0.5)) * (holders + (len(sampled) < len(words)) * 2 > 1)
    most = max(_ALL_FEATURES // max(len(words), 1), _LEAST_FEATURES)

    def vectors_of(some: I64) -> tuple[I64, I64, F32]:
        groups, features, times = _tally(contexts, some)
        squares = times.astype(np.float32) * rarity[features]
        kept = _strongest(groups >> _GROUP_BITS, (times * times) * np.log(2 + holders[features]) * (squares > 0), most)
        groups, features, squares = groups[kept], features[kept], squares[kept]
        values = np.sqrt(squares / (np.bincount(groups, squares) + _DAMPING)[groups])
        parts = [(groups >> _GROUP_BITS, features, values * _GROUP_LENGTHS[groups & (1 << _GROUP_BITS) - 1])]
        for group, (length, own) in enumerate(_own_features(take(vocabulary, some)), len(_GROUP_LENGTHS)):
            owners = np.nonzero(own)[0]
            parts.append((owners, _hashed(own[own != 0], group), length / np.sqrt(np.bincount(owners)[owners])))
        owners, features, values = map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(owners, kind="stable")
        return np.bincount(owners, minlength=len(some)), features[order], np.minimum(values[order], _LARGEST_VALUE)

    room = (
        int(np.minimum(contexts.sizes * _FEATURES_A_CONTEXT, most).sum() + np.strings.str_len(words).sum())
        + 8 * len(words)
        + 1
    )
    features, values = work.mapped_array(room, np.int32), work.mapped_array(room, np.uint8)
    sizes, end, advance = [np.zeros(1, np.int64)], 0, work.stage("comparing", len(words), "words")
    for piece in work.map(vectors_of, _in_pieces(contexts, np.arange(len(words))) if len(words) else []):
        start, end = end, end + len(piece[1])
        features[start:end], values[start:end] = piece[1], np.ceil(piece[2] * FULL_VALUE)
        sizes.append(piece[0])
        advance(len(piece[0]))
    _renumber(features[:end])
    starts = np.concatenate(sizes).cumsum()
    return {"words": words, "scores": scores, "starts": starts, "features": features[:end], "values": values[:end]}


def _renumber(features: Array) -> None:
    """Replace each hash by its rank, the commonest first."""
    pieces = np.array_split(features, len(features) // (1 << FEATURE_BITS) + 1)
    times = np.zeros(1 << FEATURE_BITS, np.int64)
    for piece in pieces:
        times += np.bincount(piece, minlength=len(times))
    ranks = np.argsort(np.argsort(-times, kind="stable"))
    for piece in pieces:
        piece[:] = ranks[piece]


def _strongest(owners: I64, strength: Array, most: int) -> Array:
    """The places of each owner's `most` strongest entries, leaving out those of no strength. `owners` is sorted."""
    places = np.flatnonzero(strength)
    owners, weakness = owners[places], 0xFFFF - (strength[places].astype(np.float32).view(np.int32) >> 15)
    # One sort of packed numbers orders them by owner and then by strength, several times faster than lexsort.
    ordered: I64 = np.sort(owners << 44 | weakness.astype(np.int64) << 28 | places) & (1 << 28) - 1
    sizes = np.bincount(owners)
    return np.extract(np.arange(len(ordered)) - (sizes.cumsum() - sizes)[owners] < most, ordered)
