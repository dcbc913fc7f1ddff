"""Chooses which columns or keys of a file's records hold its text, and takes the text from them."""

import pickle
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain

from taoci.errors import InputError
from taoci.reading.opened import OpenFile
from taoci.reading.records import Records
from taoci.text.characters import HAN_CHARACTER

_MAX_UNDECIDED_CHARACTERS = 16_000_000
_HAN = re.compile(f"{HAN_CHARACTER}+")
_PUNCTUATED = re.compile("[，。！？；]")
_VALUES_JUDGED = 500  # of a field, to tell whether it is prose
_RECORDS_WATCHED = 8  # of each later chunk, for prose in a field that was not chosen
_PROSE_HAN = 8  # Chinese characters in the average value: headlines have more, and names, places and dates fewer
_NAMES_SHOWN = 12


class FieldReader:
    """Takes one file's text from the fields that were given, or else from those that it chooses."""

    def __init__(self, file: OpenFile) -> None:
        self.names = tuple(dict.fromkeys(file.options.fields))
        self.chosen = False
        self._file = file
        self._passed_over: set[str] = set()  # fields with Chinese that share records with the chosen ones
        self._weighed: set[str] = set()  # fields whose Chinese was already considered, or warned of
        self._unread: Counter[str] = Counter()  # by field, the records whose only prose is there, and was missed

    def read(self, stream: Iterator[Records]) -> Iterator[tuple[Records, Sequence[str | None]]]:
        """The records, with the document of each."""
        unseen = self.names
        present: dict[str, None] = {}
        for records in chain(() if self.names else self._read_until_chosen(stream), stream):
            unseen = tuple(field for field in unseen if set(records.documents([field])) <= {None})
            if unseen and not present:
                present = dict.fromkeys(name for name, values in records.columns().items() if values)
            documents = records.documents(self.names)
            if not all(documents) and self._adopt_other_field(records, documents):
                documents = records.documents(self.names)
            if self.chosen:
                self._mention_late_prose(records, len(documents))
            yield records, documents
        if unseen and present:
            self._report_missing(unseen, present)
        if self._unread:
            self._file.notices.append(
                f"{self._file.label}: {max(self._unread.values()):,} records lack {name_fields(self.names)}, and their "
                f"Chinese in {name_fields(self._unread)} was not read. To read it too, name each field with `fields`."
            )

    def _mention_late_prose(self, records: Records, size: int) -> None:
        """A field may be empty in the records by which the choice was made, and hold the main text further on."""
        some = records.only(range(0, size, size // _RECORDS_WATCHED + 1))
        for name, values in self._chinese_values(some.columns()).items():
            if name not in (*self.names, *self._weighed, *self._unread) and _is_prose(values):
                self._weighed.add(name)
                self._file.notices.append(
                    f"{self._file.label}: later records also have Chinese in {name_fields([name])}, which was not "
                    "read. To read it too, name each field with `fields`."
                )

    def _adopt_other_field(self, records: Records, documents: Sequence[str | None]) -> bool:
        """Records that lack the chosen field may have their text under another name, as in files that were joined."""
        lacking = records.only([number for number, text in enumerate(documents) if not text])
        columns = lacking.columns()
        prose = [name for name, values in self._chinese_values(columns).items() if _is_prose(values)]
        others = [name for name in prose if name not in self._passed_over]
        if self.chosen and others and _are_alternatives(records, [*self.names, *others]):
            self.names += tuple(others)
            return True
        self._unread.update({name: sum(map(bool, lacking.documents([name]))) for name in prose})
        return False

    def _read_until_chosen(self, stream: Iterator[Records]) -> Iterator[Records]:
        """Holds the records back until some Chinese shows which field is wanted."""
        held: list[bytes] = []  # pickled, since parsed records take many times the room of their text
        present: set[str] = set()
        evidence: dict[str, list[str]] = {}
        size = 0
        for records in stream:
            columns = records.columns()
            chinese = self._chinese_values(columns)
            evidence |= chinese
            if size > _MAX_UNDECIDED_CHARACTERS:
                if evidence:
                    raise InputError(
                        f"{self._file.label} starts with too much that is not Chinese for a field to be chosen. "
                        f"Give `fields`: it has Chinese in {name_fields(evidence)}."
                    )
                continue
            held.append(pickle.dumps(records))
            present |= columns.keys()
            size += max(sum(sum(map(len, values)) for values in columns.values()), len(held[-1]) // 8)
            # A JSON document may give one column after another, so its prose may be yet to come.
            last_chance = records.are_whole or size > _MAX_UNDECIDED_CHARACTERS
            if evidence and (last_chance or any(map(_is_prose, chinese.values()))):
                break
        if evidence:
            self.names, self.chosen = self._choose(evidence, present, records), True
            self._weighed.update(evidence)
            self._passed_over = {
                name
                for name in evidence.keys() - set(self.names)
                if not _are_alternatives(records, [*self.names, name])
            }
            yield from map(pickle.loads, held)

    def _choose(self, chinese: dict[str, list[str]], present: set[str], records: Records) -> tuple[str, ...]:
        """The field that holds Chinese prose, or failing that, any Chinese. Several only if no record has two."""
        prose = [name for name, values in chinese.items() if _is_prose(values)]
        # With no prose, the usual field may just be empty here, and the Chinese an author's name.
        for fields in self._file.options.likely:
            if any(field in (prose or present) for field in fields):
                return fields
        choices = prose or list(chinese)
        if len(choices) > 1 and not _are_alternatives(records, choices):
            raise self._file.needs_choice(
                f"{self._file.label} has Chinese text in several fields: {name_fields(choices)}. "
                "Choose one or more with `fields`."
            )
        return tuple(choices)

    def _chinese_values(self, columns: dict[str, list[str]]) -> dict[str, list[str]]:
        """For each field that has any, a sample of its values that hold Chinese."""
        return {
            name: found[:: len(found) // _VALUES_JUDGED + 1]
            for name, values in columns.items()
            if name != self._file.options.batch_field
            and (found := [value for value in values if not value.isascii() and _HAN.search(value)])
        }

    def _report_missing(self, missing: Sequence[str], present: Iterable[str]) -> None:
        message = f"{self._file.label} has no text in {name_fields(missing)}. It has {name_fields(present)}."
        if len(missing) == len(self.names):
            raise self._file.needs_choice(f"{message} Name one of those with `fields`.")
        self._file.notices.append(message)


def han_count(text: str) -> int:
    return sum(map(len, _HAN.findall(text)))


def _are_alternatives(records: Records, fields: Sequence[str]) -> bool:
    """Whether no record has text in more than one of the fields."""
    having = sum(map(bool, records.documents(fields)))
    counts = (sum(map(bool, records.documents([field]))) for field in fields)
    return records.are_whole and all(total <= having for total in accumulate(counts))


def _is_prose(values: list[str]) -> bool:
    if len(values) >= 5 and len(set(values)) == 1:  # a label, however long
        return False
    punctuated = sum(1 for value in values if _PUNCTUATED.search(value))
    return 2 * punctuated >= len(values) or han_count("".join(values)) >= _PROSE_HAN * len(values)


def name_fields(fields: Iterable[str]) -> str:
    names = [f'"{field[:60]}"' for field in fields]
    more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(names[:_NAMES_SHOWN]) + more
