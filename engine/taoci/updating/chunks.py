"""Counting a chunk of stored blocks in memory, and writing its rows as a segment."""

from collections.abc import Iterator, Sequence

import numpy as np

from taoci.counting.chunk import AlphabetOverflowError, load_chunk, runs_of, shards
from taoci.counting.rows import Rows
from taoci.counting.sorting import sort_shard
from taoci.store.manifest import Section, Segment, Staged
from taoci.store.packs import Packs
from taoci.store.row_packing import write_section
from taoci.store.sealed import FileRef
from taoci.text.characters import HAN, classes
from taoci.updating.jobs import Site


def count_chunk(site: Site, files: Sequence[FileRef], blocks: Sequence[bytes], sign: int, max_len: int) -> list[Staged]:
    """A job: count blocks that lie in these packs. A `sign` of -1 makes the rows that take them out again."""
    work, packs = site.work, Packs(site.folder, files)
    units = [packs.units[name] for name in blocks]
    try:
        chunk = load_chunk(units, lambda number: packs.read(blocks[number]), work)
    except AlphabetOverflowError:
        halves = blocks[: len(blocks) // 2], blocks[len(blocks) // 2 :]
        return [staged for half in halves for staged in count_chunk(site, files, half, sign, max_len)]
    characters = len(chunk.positions)

    def sorted_shards(codes: tuple[int, int]) -> Iterator[Rows]:
        for shard in shards(chunk, *codes, max_len, work):
            yield sort_shard(chunk, shard._replace(weight=sign * shard.weight), max_len)
            site.advance(len(shard.positions) * shard.weight)

    def write(codes: tuple[int, int]) -> Section:
        section = write_section(site.folder, sorted_shards(codes), max_len, work.sizes)
        site.keep(section.file)
        return section

    sections = tuple(work.map(write, runs_of(chunk.bounds, work.section_rows), ahead=8))
    site.advance(sum(units) - characters)  # the edges
    han = int(np.diff(chunk.bounds)[classes()[chunk.alphabet] & HAN > 0].sum())
    return [Staged(Segment(sections, sign * characters, sign * han), tuple(blocks), sign, max_len)]
