"""The walk over all stored rows that finds and measures every frequent string."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO

import numpy as np

from taoci.counting import measures
from taoci.counting.rows import Histogram
from taoci.counting.wanted import NOTHING, are_wanted
from taoci.measuring.figures import Side
from taoci.measuring.grams import Grams, is_candidate
from taoci.measuring.key_range import Fragment, Sought, measure_range, record_type
from taoci.measuring.trie import children_size, link
from taoci.runtime.arrays import U64, Array, Bools
from taoci.runtime.work import Work
from taoci.store.ranges import KeyRange, plan_ranges, read_runs
from taoci.store.snapshot import Snapshot
from taoci.text.characters import HAN, classes
from taoci.text.spelling import strings_of

_STEP = 1 << 16


@dataclass
class _Unfinished:
    """A string whose rows may go on in the next range."""

    row: int  # in the spool
    record: Array
    lefts: list[Histogram]
    rights: list[Histogram]


class _Spool:
    """Records in order: in memory while they are few, and then in a scratch file."""

    def __init__(self, max_len: int, work: Work) -> None:
        self.size = 0
        self._type = record_type(max_len)
        self._work = work
        self._file: IO[bytes] = tempfile.SpooledTemporaryFile()  # noqa: SIM115
        self._spilled = False

    def put(self, row: int, records: Array) -> None:
        self.size = max(self.size, row + len(records))
        if not self._spilled and self.size * self._type.itemsize > self._work.memory // 4:
            held, self._file = self._file, tempfile.TemporaryFile(dir=self._work.scratch())  # noqa: SIM115
            held.seek(0)
            self._file.writelines(iter(lambda: held.read(1 << 20), b""))
            held.close()
            self._spilled = True
        self._file.seek(row * self._type.itemsize)
        self._file.write(records.tobytes())

    def drain(self) -> Iterator[Array]:
        with self._file:
            self._file.seek(0)
            while data := self._file.read(_STEP * self._type.itemsize):
                yield np.frombuffer(data, self._type)


def frequent_grams(snapshot: Snapshot, min_count: int, work: Work, wanted: U64 = NOTHING, fewest: int = 1) -> Grams:
    """The strings that occur `min_count` times, and the `wanted` that occur `fewest` times, in code point order."""
    max_len = snapshot.manifest.max_len
    spool = _Spool(max_len, work)

    def belongs(records: Array) -> Bools:
        found: Bools = records["count"] >= min_count
        rare = np.flatnonzero(~found & (records["count"] >= fewest))
        found[rare] = are_wanted(wanted, records["chars"][rare])
        return found

    size = _walk(snapshot, Sought(min_count, wanted, fewest), belongs, spool, work)
    children = work.array(children_size(size), np.int64)  # first, as it gains most from being in memory
    shapes = "u4", "u1", "i8", "2f8", "2i8", "?", "i4", "i4", "f8"
    columns = [work.array((size, 2) if shape[0] == "2" else size, shape.lstrip("2")) for shape in shapes]
    grams = Grams(snapshot.characters, *columns, children)  # type: ignore[call-arg]
    start = 0
    for records in spool.drain():
        work.checkpoint()
        start = _fill(grams, start, records[belongs(records)])
    link(grams, work.checkpoint)
    return grams


def _walk(
    snapshot: Snapshot,
    sought: Sought,
    belongs: Callable[[Array], Bools],
    spool: _Spool,
    work: Work,
) -> int:
    """Spool a record for each string that belongs in the table, and a few others. Returns how many belong."""
    max_len, segments = snapshot.manifest.max_len, snapshot.segments
    advance = work.stage("measuring", snapshot.characters, "characters")

    def measure(keys: KeyRange) -> tuple[Array, list[Fragment]]:
        records, fragments = measure_range(read_runs(segments, keys, max_len), keys, max_len, sought)
        advance(records["count"][records["chars"][:, 1] == 0].sum())
        return records, fragments

    frequent = 0
    unfinished: dict[str, _Unfinished] = {}

    def finish(string: _Unfinished) -> int:
        sides = Side.total(string.lefts), Side.total(string.rights)
        string.record["spread"] = [side.spread() for side in sides]
        string.record["edges"] = [side.edges for side in sides]
        spool.put(string.row, string.record)
        return int(belongs(string.record)[0])

    for records, fragments in work.map(measure, plan_ranges(segments, work.sizes)):
        if not len(records):
            continue
        # Strings that go on from the range before are prefixes of this range's low key, so they come first.
        going_on = {
            fragment.string: unfinished.pop(fragment.string) for fragment in fragments if fragment.string in unfinished
        }
        frequent += sum(map(finish, unfinished.values()))
        unfinished, skipped = going_on, len(going_on)
        for string, row, (left, right) in fragments:
            blank = _Unfinished(spool.size + row - skipped, np.zeros(1, records.dtype), [], [])
            whole = unfinished.setdefault(string, blank)
            whole.record["chars"] = records["chars"][row]
            whole.record["inside"] += records["inside"][row]
            whole.record["count"] += records["count"][row]
            whole.lefts.append(left)
            whole.rights.append(right)
            records["count"][row] = 0  # until it is finished
        frequent += int(np.count_nonzero(belongs(records)))
        spool.put(spool.size, records[skipped:])
    return frequent + sum(map(finish, unfinished.values()))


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
