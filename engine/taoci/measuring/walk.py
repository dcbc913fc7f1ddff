"""The walk: one pass over all stored rows, a range of keys at a time, that measures every frequent string."""

from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple

import numpy as np

from taoci.counting import measures
from taoci.counting.rows import Histogram
from taoci.measuring.figures import added_up
from taoci.measuring.grams import Grams, is_candidate
from taoci.measuring.key_range import Partial, Sought, measure_range, record_type
from taoci.measuring.substrings import are_wanted
from taoci.measuring.trie import children_size, link
from taoci.runtime.arrays import U64, Array, Bools
from taoci.runtime.slices import ROWS_AT_ONCE
from taoci.runtime.work import Work
from taoci.store.ranges import KeyRange, plan_ranges, read_runs
from taoci.store.snapshot import Snapshot
from taoci.text.characters import HAN, classes
from taoci.text.spelling import strings_of


class _Unfinished(NamedTuple):
    """A string whose rows may go on in the next range, with its histograms from the ranges so far."""

    place: int  # in the spool, in bytes
    record: Array
    sides: list[tuple[Histogram, Histogram]]


def frequent_grams(snapshot: Snapshot, min_count: int, work: Work, wanted: U64, fewest: int) -> Grams:
    """The strings that occur `min_count` times, and the `wanted` that occur `fewest` times, in code point order."""
    sought, record = Sought(min_count, wanted, fewest), record_type(snapshot.manifest.max_len)
    # The table's size is known only after the walk. Until then its rows wait in memory or, if many, in a file.
    with SpooledTemporaryFile(work.memory // 4, dir=str(work.scratch())) as spool:
        size = _walk(snapshot, sought, spool, work)
        children = work.array(children_size(size), np.int64)  # first, as it gains most from being in memory
        shapes = "u4", "u1", "i8", "2f8", "2i8", "?", "i4", "i4", "f8"
        columns = [work.array((size, 2) if shape[0] == "2" else size, shape.lstrip("2")) for shape in shapes]
        grams = Grams(snapshot.characters, *columns, children)  # type: ignore[call-arg]
        start = spool.seek(0)
        while len(records := np.frombuffer(spool.read(ROWS_AT_ONCE * record.itemsize), record)):
            work.checkpoint()
            start = _fill(grams, start, records[_belongs(records, sought)])
    link(grams, work.checkpoint)
    return grams


def _belongs(records: Array, sought: Sought) -> Bools:
    found: Bools = records["count"] >= sought.frequent
    rare = np.flatnonzero(~found & (records["count"] >= sought.fewest))
    found[rare] = are_wanted(sought.wanted, records["chars"][rare])
    return found


def _walk(snapshot: Snapshot, sought: Sought, spool: IO[bytes], work: Work) -> int:
    """Write a record for each string that belongs in the table, and a few others. Returns how many belong."""
    max_len, segments = snapshot.manifest.max_len, snapshot.segments
    advance = work.stage("measuring", snapshot.characters, "characters")

    def measure(keys: KeyRange) -> tuple[Array, list[Partial]]:
        records, partials = measure_range(read_runs(segments, keys, max_len), keys, max_len, sought)
        advance(records["count"][records["chars"][:, 1] == 0].sum())
        return records, partials

    def finish(string: _Unfinished) -> int:
        sides = added_up(string.sides)
        string.record["spread"], string.record["edges"] = [side.spread() for side in sides], [s.edges for s in sides]
        spool.seek(string.place)
        spool.write(string.record.tobytes())
        return int(_belongs(string.record, sought)[0])

    size = end = 0
    unfinished: dict[str, _Unfinished] = {}
    for records, partials in work.map(measure, plan_ranges(segments, work.sizes)):
        if not len(records):
            continue
        # Strings that go on from the range before are prefixes of this range's low key, so they come first.
        going_on = {string: unfinished.pop(string) for string, _, _ in partials if string in unfinished}
        size += sum(map(finish, unfinished.values()))
        unfinished, skipped = going_on, len(going_on)
        for string, row, sides in partials:
            blank = _Unfinished(end + (row - skipped) * records.itemsize, np.zeros(1, records.dtype), [])
            whole = unfinished.setdefault(string, blank)
            whole.record["chars"] = records["chars"][row]
            whole.record["inside"] += records["inside"][row]
            whole.record["count"] += records["count"][row]
            whole.sides.append(sides)
            records["count"][row] = 0  # until it is finished
        size += int(np.count_nonzero(_belongs(records, sought)))
        end = spool.seek(end) + spool.write(records[skipped:].tobytes())
    return size + sum(map(finish, unfinished.values()))


def _fill(grams: Grams, start: int, records: Array) -> int:
    rows = slice(start, start + len(records))
    chars, count = records["chars"], records["count"]
    length = np.strings.str_len(strings_of(chars))
    grams.last[rows], grams.length[rows] = chars[np.arange(len(chars)), length - 1], length
    grams.occurrences[rows], grams.edges[rows] = count, records["edges"]
    grams.entropy[rows] = measures.entropy(count[:, None], records["spread"])
    has_han = np.bitwise_or.reduce(classes()[chars.T]) & HAN > 0
    grams.candidate[rows] = is_candidate(length, has_han, records["inside"], count)
    return start + len(records)
