"""Reads JSON Lines and JSON documents as records, without holding a whole file in memory."""

import json
import re
import string
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import orjson

from taoci.errors import InputError
from taoci.reading.opened import OpenFile
from taoci.reading.records import (
    KEYLESS,
    MAX_NESTING,
    MAX_RECORD_CHARACTERS,
    PLAIN_TEXT_ADVICE,
    Pair,
    Records,
    Soundness,
    field_under,
    too_deep,
    too_long,
    whole_lines,
)

_SURROGATE = re.compile("[\ud800-\udfff]")
_DOCUMENT_START = re.compile(r'\s*(?:\[\s*)*\{\s*"(?:[^"\\\n]|\\.)*"\s*:|\s*\[\s*"(?:[^"\\\n]|\\.)*"\s*,\s*"')
_STARTS_AS_JSON = re.compile(r'\s*(?:\{\s*(?:["}]|$)|\[\s*(?:[\[\]{"]|$))')
# Python writes NaN for an empty cell, though JSON has no such value, and refuses to read a very long number.
_STRING_OR_ODD_NUMBER = re.compile(rb'(?s)("(?:[^"\\]++|\\.)*+"?)|NaN|-?Infinity|-?\d{600}[-+.\deE]*')
_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_QUOTE_AFTER_BACKSLASH = re.compile(rb'"(?<=\\")(?:(?<=(\\)\\"))?')
_TOKEN_BYTES = (string.ascii_letters + string.digits + "\\+-.").encode()
# A text that was clipped inside an emoji holds half a surrogate pair.
_HALF_PAIR = re.compile(rb"\\ud(?<!\\\\ud)(?:[89ab]\w\w(?!\\ud[c-f])|(?<!\\ud[89ab]\w\w\\ud)[c-f]\w\w)", re.IGNORECASE)


def looks_like_json(head: str) -> bool:
    """Whether a file starts as JSON does. One object with prose after it, such as a story's title, does not count."""
    if not _DOCUMENT_START.match(head[:4096]):
        return False
    try:
        end = json.JSONDecoder(strict=False).raw_decode(head.lstrip())[1]
    except (ValueError, RecursionError):
        return True
    first, rest = head.lstrip()[:end], head.lstrip()[end:]
    lines = list(islice(filter(str.strip, rest.split("\n", 100)), 1 if "\n" in first else 10))
    return 2 * sum(1 for line in lines if _STARTS_AS_JSON.match(line)) >= len(lines)


def read(file: OpenFile) -> Iterator[Records]:
    """Suffixes are used loosely, so the first lines decide between JSON Lines and a document."""
    first, second = (*islice(filter(str.strip, file.head.split("\n", 100)), 2), "", "")[:2]
    if second and _is_record(first):
        by_line = True
    elif first.lstrip().startswith("[") or first.strip() == "{":
        by_line = False
    else:  # a first record that is malformed, very long, or the only one
        by_line = file.suffix in ("jsonl", "ndjson") or (first.rstrip()[-1:] != "[" and _is_record(second))
    return _read_lines(file) if by_line else _read_document(file)


def _is_record(line: str) -> bool:
    try:
        return _parse_leniently(line) is not None
    except (ValueError, RecursionError):
        return False


def _parse_leniently(line: str) -> Any:
    """Accepts what programs write and orjson refuses: NaN, a raw tab, half an emoji, a joined file's BOM."""
    record = json.loads(line.strip("\ufeff\x1a\0"), strict=False, parse_int=_short_int)
    return json.loads(_SURROGATE.sub("\ufffd", json.dumps(record, ensure_ascii=False)))


def _short_int(digits: str) -> int | None:
    return int(digits) if len(digits) < 600 else None


def _read_lines(file: OpenFile) -> Iterator[Records]:
    label = file.label
    soundness = Soundness(label, "JSON Lines")
    first_line = 1
    for text in whole_lines(file.texts(), label):
        lines = text.split("\n")
        records = []
        for number, line in enumerate(lines, first_line):
            try:
                records.append(orjson.loads(line))
            except orjson.JSONDecodeError:
                if line.strip("\ufeff\x1a\0 \t\u3000\xa0"):
                    try:
                        records.append(_parse_leniently(line))
                    except RecursionError:
                        raise too_deep(f"{label}, line {number}") from None
                    except ValueError as error:
                        soundness.skip(number, getattr(error, "msg", "not JSON").removesuffix(" at"))
        first_line += len(lines) - 1
        soundness.sound += len(records)
        yield Records(records, label)
    soundness.close(file.notices)


def _read_document(file: OpenFile) -> Iterator[Records]:
    """Works on the parser's events, so an array of any size streams, however deep it lies."""
    import ijson

    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True)
    label, splitter = file.label, _Splitter(file.label, file.options.batch_field)
    line = 1
    unparsed = 0
    started = False
    for piece in chain(_mended(file.texts()), (b"",)):
        try:
            # By line, since the parser's errors name none.
            for part in piece.splitlines(keepends=True):
                parser.send(part)
                line += part.endswith(b"\n")
            if not piece and started:
                parser.close()
        except (ijson.JSONError, ValueError, ArithmeticError) as error:
            raise _not_json(label, line, error) from None
        started = started or not piece.isspace()
        unparsed = 0 if events else unparsed + len(piece.decode())
        if unparsed > MAX_RECORD_CHARACTERS:
            raise too_long(label, line)
        yield splitter.feed(events)
        events.clear()


class _Splitter:
    """Cuts a document into records: the items of its outermost lists of objects, or else the whole of it.

    With a `batch_field`, a list that lies beside that field belongs to the record that has the field.
    """

    def __init__(self, label: str, batch_field: str | None) -> None:
        self._label, self._batch_field = label, batch_field
        self._parents: list[tuple[str, bool]] = []  # the field of each open container, and whether it is in a list
        self._field = ""
        self._in_list = False  # an array, or an object keyed by number
        self._record_depth = 0
        self._record: list[Pair] = []
        self._size = 0

    def feed(self, events: list[tuple[str, Any]]) -> Records:
        parents, field, in_list, record = self._parents, self._field, self._in_list, self._record
        records: list[tuple[Pair, ...]] = []
        are_whole = True
        for event, value in events:
            if event == "map_key":
                field, in_list = field_under(parents[-1][0], value), value.isdecimal()
                continue
            ends = False
            if event == "string":
                record.append((field or KEYLESS, value))
                self._size += len(value) + 1
                # A long list of bare strings, such as one column of a table, is not held whole.
                ends = not self._record_depth and not self._batch_field and (in_list or not parents)
                are_whole = are_whole and not ends
            elif event in ("number", "boolean"):
                if field == self._batch_field:
                    record.append((field, value if event == "boolean" or isinstance(value, int) else float(value)))
            elif event in ("start_map", "start_array"):
                parents.append((field, in_list))
                if len(parents) > MAX_NESTING:
                    raise too_deep(self._label)
                if in_list and event == "start_map" and not self._record_depth and self._can_hold_batch(field):
                    self._record_depth = len(parents)
                in_list = event == "start_array"
            elif event in ("end_map", "end_array"):
                if ends := len(parents) == (self._record_depth or 1):
                    self._record_depth = 0
                field, in_list = parents.pop()
            if record and (ends or self._size > MAX_RECORD_CHARACTERS):
                records.append(tuple(record))
                record, self._size = [], 0
        self._field, self._in_list, self._record = field, in_list, record
        return Records(records, self._label, are_whole)

    def _can_hold_batch(self, field: str) -> bool:
        return not self._batch_field or not field or field.isdecimal() or self._batch_field.startswith(f"{field}.")


def _mended(texts: Iterator[str]) -> Iterator[bytes]:
    """The JSON with NaN, huge numbers and half surrogate pairs replaced: programs write them, and ijson refuses."""
    rest, quote = b"", b""  # `quote` is the opening one of a string that an earlier piece began
    for text in chain(texts, ("",)):
        # A token or an escape that may go on in the next piece waits for it.
        data = rest + text.encode()
        cut = len(data.rstrip(_TOKEN_BYTES)) if text and len(rest) < MAX_RECORD_CHARACTERS else len(data)
        data, rest = data[:cut], data[cut:]
        if b"NaN" in data or b"Infinity" in data or b"0" * 600 in data.translate(_DIGITS_AS_ZEROS):
            data = _STRING_OR_ODD_NUMBER.sub(lambda match: match[1] or b"null", quote + data)[len(quote) :]
        quote = b'"' * ((len(quote) + _bare_quotes(data)) % 2)
        if data:
            yield _HALF_PAIR.sub(rb"\\ufffd", data)


def _bare_quotes(data: bytes) -> int:
    """How many quotes open or close a string, rather than being escaped in one."""
    after_backslash = _QUOTE_AFTER_BACKSLASH.findall(data)
    if any(after_backslash):  # some quote follows two backslashes, and the first may escape the second
        after_backslash = _QUOTE_AFTER_BACKSLASH.findall(data.replace(b"\\\\", b""))
    return data.count(b'"') - len(after_backslash)


def _not_json(label: str, line: int, error: Exception) -> InputError:
    cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
    cause = cause.partition("\n")[0].rpartition("error: ")[2].rstrip(".")
    return InputError(f"{label} is not valid JSON at line {line} ({cause}). Mend it. {PLAIN_TEXT_ADVICE}")
