"""The records that earlier releases wrote, in today's shape. Reading them changes nothing on disk.

Format 2 differs only in lacking some fields, which have defaults. updating/migration.py fills those in.
"""

from itertools import accumulate
from typing import Any

from taoci.text.choices import DEFAULT_MAX_LEN, LONGEST_TERM


def manifest_fields(version: int, fields: tuple[Any, ...]) -> tuple[Any, ...]:
    if version > 1:
        return fields
    # Its scores are those of another ranking. It did not record whether `max_len` was the user's choice.
    max_len, generation, segments, packs, catalog, _, staged, open_batch = fields
    longest = LONGEST_TERM if max_len == DEFAULT_MAX_LEN else max_len
    return max_len, generation, segments, packs, catalog, (), staged, open_batch, (), longest


def catalog_fields(fields: tuple[Any, ...]) -> tuple[Any, ...]:
    """The catalog is known by its own shape, since saving scores writes a newer manifest and leaves it as it is."""
    if len(fields) > 4:
        return fields
    sources, texts, batches, inputs = fields
    numbers = set(map(str, range(1, len(batches) + 1)))
    return (
        {
            name: (digest, path, stamp, {"encoding": encoding} if encoding else None, read)
            for name, (digest, path, stamp, encoding, read) in sources.items()
        },
        {digest: _text_fields(*text) for digest, text in texts.items()},
        {name: name in numbers for name in batches},
        {path: {"fields": read} if read else {} for path, read in inputs.items()},
        {},
        len(batches),
    )


def _text_fields(blocks: Any, stretches: Any, opening: bytes) -> tuple[Any, ...]:
    names, sizes, characters, digests = zip(*stretches, strict=True)
    *starts, units = accumulate(sizes, initial=0)
    earlier = tuple(pair for pair in zip(starts[1:], digests, strict=False) if pair[1])
    return blocks, opening, units, zip(names, characters, strict=True), (), tuple(starts), earlier, False
