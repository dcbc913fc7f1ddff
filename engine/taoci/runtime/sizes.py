"""How large the engine's units of work are. Tests make them tiny. Only `ranked_units` affects results."""

from typing import NamedTuple


class Sizes(NamedTuple):
    block_units: int = 1 << 16  # UTF-16 units in a block of text
    record_units: int = 1 << 19  # ... in the blocks that one thread compresses at a time
    pack_units: int = 1 << 25  # ... in a file of text
    chunk_units: int = 1 << 31  # ... in a chunk that is sorted in memory, if the budget allows
    block_rows: int = 1 << 10  # rows that a query decodes at a time
    shard_rows: int = 1 << 18  # rows that a thread sorts, merges or walks at a time
    section_rows: int = 12 << 20  # rows in a file
    large_rows: int = 1 << 23  # segments of this many rows are merged only once there are many of them
    counted_rows: int = 1 << 9  # a string that spans this many rows of a shard has its count stored
    summarised_rows: int = 1 << 12  # ... and its histograms
    piece_words: int = 1 << 14  # candidates in a piece of a score table
    ranked_units: int = 3_000_000  # UTF-16 units in a part of the text that is ranked alone


SIZES = Sizes()
