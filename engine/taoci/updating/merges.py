"""Merging several segments into one, a range of keys at a time."""

from collections.abc import Iterator, Sequence
from itertools import chain

from taoci.counting.rows import Rows
from taoci.store.manifest import Section, Segment
from taoci.store.ranges import KeyRange, RangeReader
from taoci.store.row_packing import write_section
from taoci.store.snapshot import open_segments
from taoci.updating.jobs import Job, Runner, Site

_SECTIONS_SENT = 4  # in a job for another machine


def merge_segments(segments: Sequence[Segment], max_len: int, runner: Runner) -> Segment:
    work = runner.work
    ranges = RangeReader(open_segments(runner.writer.data, segments), max_len).plan(work)
    sections, rest = [], ranges
    while rest:
        taken = work.section_rows(len(rest) * work.sizes.shard_rows) // work.sizes.shard_rows
        sections.append(rest[:taken])
        rest = rest[taken:]

    def job(share: list[list[KeyRange]]) -> Job[list[Section]]:
        low, high = share[0][0][0], share[-1][-1][1]
        inputs = [
            segment._replace(sections=tuple(p for p in segment.sections if p.lasts[-1] >= low and p.firsts[0] < high))
            for segment in segments
        ]
        files = [section.file for segment in inputs for section in segment.sections]
        return Job(merge_sections, (inputs, share, max_len), sum(map(len, share)), files)

    jobs = map(job, runner.share_out(sections, [1] * len(sections), _SECTIONS_SENT))
    written = chain.from_iterable(runner.run(jobs, work.stage("merging", len(ranges), "shards")))
    return Segment(
        tuple(section for section in written if section.rows),
        sum(segment.characters for segment in segments),
        sum(segment.han_characters for segment in segments),
    )


def merge_sections(
    site: Site, segments: Sequence[Segment], sections: list[list[KeyRange]], max_len: int
) -> list[Section]:
    """A job: write a section for each list of key ranges."""
    reader = RangeReader(open_segments(site.folder, segments), max_len)

    def merged(ranges: list[KeyRange]) -> Iterator[Rows]:
        for keys in ranges:
            yield reader.merged(keys)
            site.advance(1)

    def write(ranges: list[KeyRange]) -> Section:
        section = write_section(site.folder, merged(ranges), max_len, site.work.sizes)
        site.keep(section.file)
        return section

    return list(site.work.map(write, sections, ahead=8))
