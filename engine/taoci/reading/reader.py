"""The way in to reading: turns one input file into text, whatever its compression, encoding and format."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple, cast

from taoci.errors import InputError
from taoci.reading import formats
from taoci.reading.batching import RecordBatches, batch_of_file
from taoci.reading.decoding import with_line_feeds
from taoci.reading.fields import FieldReader
from taoci.reading.inputs import STDIN, Input
from taoci.reading.kinds import ARCHIVES, format_of, is_markup
from taoci.reading.mending import mend, mend_pieces, spacing_notices
from taoci.reading.opened import OpenFile, Origin, open_input
from taoci.reading.options import Fields, ReadOptions
from taoci.reading.records import Records
from taoci.reading.wrapping import Unwrapper
from taoci.text.characters import HAN_CHARACTER

MAX_ARCHIVE_DEPTH = 3

_HAN = re.compile(HAN_CHARACTER)
_SAMPLE_CHARACTERS = 4000  # from a file's first Chinese on, in which to look for split words
# Where these formats end a line, the line was meant to end, or their own reader has joined it already.
_NEVER_WRAPPED = ("subtitles", "pdf")


class Run(NamedTuple):
    """A piece of a file's text. It holds whole records, or if the file has none, any stretch of it and no `ends`."""

    text: str
    ends: Sequence[int] = ()  # where in `text` each record ends
    batches: Sequence[str] = ()  # one for each record, if there is a `batch_field`


class Reader:
    """Gives one file's text as runs. Each line and field ends in "\\n", and an undecodable byte is U+FFFD.

    InputError may come at any point, the end included, and then none of the text is to be trusted.
    UsageError asks for a choice of field. The attributes are complete once the runs end.
    """

    def __init__(self, file: OpenFile) -> None:
        self._file, self.input, self.notices = file, file.input, file.notices
        self.fields: Fields = ()
        self.chose_field = False
        self.batch: str | None = None  # by the file's path
        self._format = format_of(file.input.name, file.options.read_as)
        self._unwrapper = Unwrapper(trusting="lines" in file.options.join)
        self._sample = ""

    def runs(self) -> Iterator[Run]:
        is_empty = True
        with closing(self._file):
            for run in self._runs():
                is_empty = is_empty and not run.text
                if len(self._sample) < _SAMPLE_CHARACTERS and (han := _HAN.search(run.text)):
                    start = 0 if self._sample else han.start()
                    self._sample += run.text[start : start + _SAMPLE_CHARACTERS]
                yield run
        self.notices += self._closing_notices(is_empty)

    def _closing_notices(self, is_empty: bool) -> Iterator[str]:
        label, options = self._file.label, self._file.options
        if not self._sample:
            if self.input.size or not is_empty:
                yield f"{label} has no Chinese text that could be read."
            return
        if "spaces" not in options.join:
            yield from spacing_notices(self._sample, label)
        if "lines" not in options.join and not options.keeps_lines:
            if self.fields:
                self._unwrapper.inspect(self._sample)
            yield from self._unwrapper.notices(label)

    def _runs(self) -> Iterator[Run]:
        file = self._file
        if file.refusal:
            raise file.refusal
        content = formats.read(self._format, file)
        if (first := next(content, None)) is None:
            return iter(())
        self.batch = batch_of_file(file)  # only now, since a file that is empty or binary needs no date
        content = chain((first,), content)
        if isinstance(first, str):
            return self._document(cast(Iterator[str], content))
        return self._records(cast(Iterator[Records], content))

    def _document(self, pieces: Iterator[str]) -> Iterator[Run]:
        options = self._file.options
        if options.batch_field:
            raise self._file.needs_choice(
                f"{self._file.label} has no fields to take a batch from. Index it without `batch_field`."
            )
        if options.line_by_line and self.input.name == STDIN and "lines" not in options.join:
            return (Run(mend(piece, options)) for piece in pieces)
        if not options.keeps_lines and format_of(self.input.name) not in _NEVER_WRAPPED:
            pieces = self._unwrapper.unwrapped(pieces)
        return map(Run, mend_pieces(pieces, options))

    def _records(self, stream: Iterator[Records]) -> Iterator[Run]:
        options, fields = self._file.options, FieldReader(self._file)
        batches = RecordBatches(self._file, options.batch_field) if options.batch_field else None
        for records, documents in fields.read(stream):
            if options.read_as in ("html", "markdown") or options.join or options.drop or options.simplify:
                documents = self._mended(records, fields.names)
            if options.keeps_empty:
                documents = [text or " " for text in documents]
            if texts := list(filter(None, documents)):
                if "\r" in (text := "\n".join([*texts, ""])):
                    texts = [with_line_feeds(text.removesuffix("\r")) for text in texts]
                    text = "\n".join([*texts, ""])
                ends = list(accumulate(len(text) + 1 for text in texts))
                yield Run(text, ends, batches.of(records, documents) if batches else ())
        if batches:
            batches.close()
        self.fields, self.chose_field = fields.names, fields.chosen

    def _mended(self, records: Records, fields: Fields) -> Sequence[str | None]:
        """Field by field, so that neither an open tag nor a joined line reaches into the next."""
        options = self._file.options
        text_of = formats.markup_reader(options.read_as)

        def mended(field: str) -> str:
            text = text_of(with_line_feeds(field))
            if "lines" in options.join and "\n" in text:
                text = "".join(Unwrapper(trusting=True).unwrapped([text]))
            return mend(text, options).rstrip("\n")

        columns = [[text and mended(text) for text in records.documents([field])] for field in fields]
        return ["\n".join(filter(None, texts)) for texts in zip(*columns, strict=True)]


def readers(
    input: Input,
    options: ReadOptions,
    on_bytes: Callable[[int], object] | None = None,
    scratch: Callable[[], Path] | None = None,
) -> Iterator[Reader]:
    """A reader for a file, or one for each member of an archive. Each must be done with before the next is taken.

    InputError from here, not from a reader, means that the whole archive is bad. `on_bytes` is told of the stored
    bytes as they are read. `scratch` gives a folder for the copies that some formats need.
    """
    origin = Origin(input, options, on_bytes, scratch)
    try:
        yield from _readers(open_input(origin), 0)
    except InputError:  # Not `finally`: after Ctrl-C it would run late, when nothing may be reported any more.
        origin.report(input.size)
        raise
    origin.report(input.size)  # what there was no need to read


def _readers(file: OpenFile, depth: int) -> Iterator[Reader]:
    if file.refusal or format_of(file.input.name) not in ARCHIVES:
        yield Reader(file)
    elif depth == MAX_ARCHIVE_DEPTH:
        file.refusal = InputError(f"{file.label} lies past the limit of {depth} archives within each other. Unpack it.")
        yield Reader(file)
    else:
        from taoci.reading.archives import members

        started = False
        try:
            for member in members(file):
                started = True
                yield from _readers(member, depth + 1)
        except InputError as error:
            if started or not depth:
                raise
            file.refusal = error  # nothing of it was read, so the outer archive can still be trusted
            yield Reader(file)
        finally:
            file.close()


def without_markup(name: str, text: str) -> str:
    """The text that a reader sees, if a file of this name and content is a page, XML or subtitles. Else all of it."""
    if is_markup(name):
        source = Input(name, name, 0, ())
        file = OpenFile(Origin(source, ReadOptions(encoding="utf-8")), source, iter([text.encode(errors="replace")]))
        with suppress(InputError):
            return "".join(run.text for run in Reader(file).runs())
    return text
