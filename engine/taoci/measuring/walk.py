"""The walk: one pass over the stored rows, a range of keys at a time, that measures many strings at once."""

from collections.abc import Iterator
from tempfile import SpooledTemporaryFile

import numpy as np

from taoci.counting import measures
from taoci.measuring.figures import added_up
from taoci.measuring.grams import Grams, is_candidate
from taoci.measuring.key_range import DESCEND, MEASURE, Partial, Sought, measure_range, record_type, spelled
from taoci.measuring.trie import Trie, children_size, link
from taoci.runtime.arrays import I64, U8, Array
from taoci.runtime.slices import ROWS_AT_ONCE
from taoci.runtime.work import Work
from taoci.store.ranges import KeyRange, RangeReader
from taoci.store.snapshot import Snapshot
from taoci.text.characters import HAN, classes

_ANY = -(1 << 62)  # as a least count. Where blocks are skipped, a prefix can seem to have a negative one.


def frequent_grams(snapshot: Snapshot, min_count: int, work: Work, wanted: Trie, fewest: int) -> Grams:
    """The strings that occur `min_count` times, and the `wanted` that occur `fewest` times, in code point order."""
    max_len = snapshot.manifest.max_len
    sought = Sought(min_count, fewest, wanted.children, _marks(wanted.prefix, np.arange(len(wanted.prefix))))
    record, size, found_spanning = record_type(max_len), 0, []
    # The table's size is known only after the walk. Until then its rows wait in memory or, if many, in a file.
    with SpooledTemporaryFile(work.memory // 4, dir=str(work.scratch())) as spool:
        for records, spanning in _walk(RangeReader(snapshot.segments, max_len), max_len, sought, work):
            count = spanning["count"]
            found_spanning.append(spanning[(count >= min_count) | (count >= fewest) & (spanning["row"] >= 0)])
            size += len(records) + len(found_spanning[-1])
            spool.write(records.data)
        grams = empty_grams(snapshot.characters, size, work.array(children_size(size), np.int64), work)
        # A string that spans ranges was finished after its extensions, and now takes its place before them.
        waiting = np.concatenate(found_spanning)
        waiting = waiting[spelled(waiting).argsort()]

        def in_order() -> Iterator[tuple[int, Array, Array]]:
            """The first row of each batch from the spool, the batch, and the spanning strings that fall among it."""
            start = taken = spool.seek(0)
            while start < size:
                records = np.frombuffer(spool.read(ROWS_AT_ONCE * record.itemsize), record)
                due = spelled(waiting).searchsorted(spelled(records[-1:]).item()) if len(records) else len(waiting)
                yield start, records, waiting[taken:due]
                start, taken = start + len(records) + int(due) - taken, int(due)

        def fill(batch: tuple[int, Array, Array]) -> None:
            start, records, others = batch
            whole = f"V{record.itemsize}"  # numpy would copy a record field by field
            places = spelled(records).searchsorted(spelled(others))
            records = np.insert(records.view(whole), places, others.view(whole)).view(record)
            _fill(grams, slice(start, start + len(records)), records)

        list(work.map(fill, in_order()))
    link(grams, work.map)
    return grams


def measure_again(snapshot: Snapshot, grams: Grams, rows: I64, work: Work) -> None:
    """Fill in these rows' figures, except for PMI. It reads only the blocks that hold their strings."""
    max_len = snapshot.manifest.max_len
    reader = RangeReader(snapshot.segments, max_len, grams.spell(rows).tolist())
    grams.occurrences[rows] = 0
    for found in _walk(reader, max_len, Sought(0, _ANY, grams.children, _marks(grams.prefix, rows)), work):
        records = np.concatenate(found)
        records = records[records["count"] > 0]
        _fill(grams, records["row"], records)


def empty_grams(characters: int, size: int, children: I64, work: Work) -> Grams:
    shapes = "u4", "u1", "i8", "2f8", "2i8", "?", "i4", "i4", "f8"
    columns = [work.array((size, 2) if shape[0] == "2" else size, shape.lstrip("2")) for shape in shapes]
    return Grams(characters, *columns, children)  # type: ignore[call-arg]


def _marks(prefix: Array, rows: I64) -> U8:
    """Marks that lead the walk to these rows of a trie."""
    marks = np.zeros(len(prefix), np.uint8)
    marks[rows] = MEASURE
    while len(rows):
        rows = prefix[rows]
        rows = rows[rows >= 0]
        marks[rows] |= DESCEND
    return marks


def _walk(reader: RangeReader, max_len: int, sought: Sought, work: Work) -> Iterator[tuple[Array, Array]]:
    """For each range: its own strings' records in order, and those of the strings that span ranges and end in it.

    The latter may be rarer than was sought.
    """
    ranges = reader.plan(work)
    advance = work.stage("measuring", len(ranges), "shards")

    def measure(keys: KeyRange) -> tuple[Array, list[Partial]]:
        return measure_range(reader.runs(keys), keys, max_len, sought)

    unfinished: dict[str, list[Partial]] = {}
    for (_, high), (records, partials) in zip(ranges, work.map(measure, ranges), strict=True):
        for partial in partials:
            unfinished.setdefault(spelled(partial.record).item(), []).append(partial)
        ended = [_added_up(unfinished.pop(string)) for string in list(unfinished) if not high.startswith(string)]
        advance(1)
        yield records, np.array(ended, records.dtype)


def _added_up(partials: list[Partial]) -> np.void:
    record: np.void = partials[0].record[0]
    if len(partials) > 1:
        sides = added_up([partial.sides for partial in partials])
        record["inside"] = sum(partial.record["inside"][0] for partial in partials)
        record["count"], record["edges"] = sides[0].occurrences(), [side.edges for side in sides]
        record["spread"] = [side.spread() for side in sides]
    return record


def _fill(grams: Grams, rows: slice | I64, records: Array) -> None:
    chars, count = records["chars"], records["count"]
    length = np.strings.str_len(spelled(records))
    grams.last[rows], grams.length[rows] = chars[np.arange(len(chars)), length - 1], length
    grams.occurrences[rows], grams.edges[rows] = count, records["edges"]
    grams.entropy[rows] = measures.entropy(count[:, None], records["spread"])
    has_han = np.bitwise_or.reduce(classes()[chars.T]) & HAN > 0
    grams.candidate[rows] = is_candidate(length, has_han, records["inside"], count)
