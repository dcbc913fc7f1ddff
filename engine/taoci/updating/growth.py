"""Finding whether a new text is an old one with more appended, and giving the tail its batch."""

from collections.abc import Sequence

import numpy as np
from xxhash import xxh3_64_digest

from taoci.store.catalog import Share, Text
from taoci.store.packs import Packs
from taoci.store.stretches import Stretches, share_stretches, with_shares
from taoci.text import blocks

# A file that ends inside a record or a character reads as if it ended in one of these, until it grows.
_LOOSE_ENDS = blocks.encode("\n"), blocks.encode("\ufffd")
_OPENING_BITS = 10


def opening_of(first_block: bytes) -> bytes:
    """A fingerprint of a text's start, which is among the `openings` of any text that grows from it."""
    start = _without_loose_end(blocks.body(first_block))
    size = min(len(start) // 2, 1 << _OPENING_BITS)
    return _fingerprint(start, size.bit_length() - 1) if size else b""


def openings(names: Sequence[bytes], packs: Packs) -> list[bytes]:
    start = _start_of(names, 1 << _OPENING_BITS, packs)  # growth can cut the first block short, at a line end
    return [_fingerprint(start, bits) for bits in range(_OPENING_BITS + 1)]


def _start_of(names: Sequence[bytes], units: int, packs: Packs) -> bytes:
    """At least so many units of these blocks' text, or else all of it."""
    start = b""
    for name in names:
        if len(start) >= 2 * units:
            break
        start += packs.body(name)
    return start


def _without_loose_end(units: bytes) -> bytes:
    end = len(units)
    while units.endswith(_LOOSE_ENDS, 0, end):
        end -= 2
    return units[:end]


def _fingerprint(units: bytes, bits: int) -> bytes:
    return xxh3_64_digest(units[: 2 << bits])


def kept_units(old: Text, new: Sequence[bytes], packs: Packs) -> int | None:
    """If the new blocks begin with all the old text but a loose end, the units that they have in common."""
    same = 0
    while same < min(len(old.blocks), len(new)) and old.blocks[same] == new[same]:
        same += 1
    # Growth changes the last block, and any before it whose context reaches the old end.
    if packs.total_units(old.blocks[same + 1 : -1]) > 2 * blocks.AFTER:
        return None
    old_end = b"".join(map(packs.body, old.blocks[same:]))
    new_end = _start_of(new[same:], len(old_end) // 2, packs)
    kept = old_end if new_end.startswith(old_end) else _without_loose_end(old_end)
    return old.units - (len(old_end) - len(kept)) // 2 if new_end.startswith(kept) else None


def extended(old: Text, kept: int, new: Text, batch: str, packs: Packs) -> Text:
    """The new text with the old one's batches for its first `kept` units, and its tail in `batch`."""
    before = share_stretches(old, packs)
    tail = Stretches.of_one_document([kept], np.array([len(old.shares)]))
    places = Stretches.joined([before.take(before.starts < kept), tail])
    return with_shares(new, [*old.shares, Share(batch, new.characters - old.characters)], places, packs)
