"""Counting a chunk of stored blocks in memory, and writing its rows as a segment."""

from collections.abc import Iterator, Sequence

from taoci.counting.chunk import AlphabetOverflowError, Shard, load_chunk, passes, runs_of, shards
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

    def sort(shard: Shard) -> Rows:
        site.advance(len(shard.positions) * shard.weight)
        return sort_shard(chunk, shard._replace(weight=sign * shard.weight), max_len)

    def write(own: Iterator[Shard]) -> Section:
        # A thread that has no file left to write helps with the sorting.
        section = write_section(site.folder, work.map(sort, own, ahead=1), max_len, work.sizes)
        site.keep(section.file)
        return section

    sections: list[Section] = []
    for positions, bounds in passes(chunk, work):
        ranges = runs_of(bounds, work.section_rows(bounds[-1]))
        tasks = (shards(chunk, positions, bounds[first : last + 1], max_len, work) for first, last in ranges)
        sections += work.map(write, tasks, ahead=8)
    characters, han = int(chunk.counts.sum()), int(chunk.counts[:, classes()[chunk.alphabet] & HAN > 0].sum())
    site.advance(sum(units) - characters)  # the edges
    return [Staged(Segment(tuple(sections), sign * characters, sign * han), tuple(blocks), sign, max_len)]
