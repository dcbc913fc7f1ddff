"""Finding similar texts by their MinHash sketches, without reading them.

A text's strings of eight word characters are hashed into 32 buckets, and its sketch has one byte of the least hash in
each, or 0. The share of bytes on which two sketches agree estimates the share of strings that the texts have in common.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce

import numpy as np

from taoci.runtime.arrays import Array, Bools

SKETCH_BYTES = 32


def most_similar(
    sketches: Mapping[bytes, bytes], asked: Sequence[bytes], among: Sequence[bytes], least: float
) -> Iterator[tuple[bytes, bytes]]:
    """Each text of `asked` with the most similar other one `among` those, if it reaches `least`. The best pairs first.

    Sketches are sorted by eight of their bytes, in eight ways, and only neighbours are compared: an LSH forest.
    """
    if not (asked and among):
        return
    ours, theirs = (_as_rows([sketches[digest] for digest in digests]) for digests in (asked, among))
    places = {digest: place for place, digest in enumerate(among)}
    itself = np.array([places.get(digest, -1) for digest in asked])
    best, scores = np.zeros(len(asked), np.int64), np.zeros(len(asked))
    for start in range(0, SKETCH_BYTES, 4):
        columns = np.arange(start, start + 8) % SKETCH_BYTES
        wanted, keys = (some.take(columns, axis=1).view(">u8")[:, 0].astype(np.uint64) for some in (ours, theirs))
        order = keys.argsort()
        found = keys[order].searchsorted(wanted)
        for step in (-1, 0, 1):
            other = order.take(found + step, mode="clip")
            beside = theirs.take(other, axis=0)
            used = (ours | beside) > 0
            score = _trues((ours == beside) & used) / np.maximum(_trues(used), 1) * (other != itself)
            best, scores = np.where(score > scores, other, best), np.maximum(score, scores)
    for place in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores >= least)].tolist():
        yield asked[place], among[best[place]]


def _as_rows(sketches: list[bytes]) -> Array:
    """An index of an earlier release has no sketches until it is first added to."""
    joined = b"".join([sketch or bytes(SKETCH_BYTES) for sketch in sketches])
    return np.frombuffer(joined, np.uint8).reshape(-1, SKETCH_BYTES)


def _trues(flags: Bools) -> Array:
    """How many each row has. It is ten times as fast as a sum along the rows."""
    counts: Array = reduce(np.add, np.bitwise_count(flags.view(np.uint64)).T)
    return counts
