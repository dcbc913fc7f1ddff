"""Reading input files into stored text, each with the options that apply to it."""

import os
import sys
import time
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from taoci.errors import InputError, UsageError
from taoci.reading import Input, NotText, PatternTooSlow, Reader, readers
from taoci.store.sealed import FileRef
from taoci.updating.ingest import Ingested, Ingester
from taoci.updating.jobs import Site
from taoci.updating.remembered import Request

# A file's times move in ticks. One that changed this recently could change again without a new stamp.
_TICK_NS = 20_000_000
_FILES_AHEAD, _BYTES_AHEAD = 32, 1 << 20  # The bytes are those of each file.


class Reading(NamedTuple):
    """What reading one file or member gave."""

    read: Ingested
    stamp: tuple[int, ...]
    batch: str | None  # the batch that the date in its path names
    fields: tuple[str, ...]
    chose_field: bool
    notices: list[str]


# For a file, or for each member of an archive. One that cannot be read has its error in place of a reading.
Outcomes = list[tuple[Input, Reading | InputError]]


def read_inputs(
    site: Site, requests: Sequence[Request], stored: Container[bytes], alone: bool
) -> tuple[list[Outcomes], list[FileRef]]:
    """A job. A file that needs a choice, such as of a field, stops the run only if it is `alone`: the only input."""
    ingester = Ingester(site, stored)

    def failure(source: Input, error: InputError | UsageError) -> tuple[Input, InputError]:
        if isinstance(error, UsageError if alone else PatternTooSlow):
            raise error
        # Without the traceback, which holds the reader's buffers.
        return source, error.with_traceback(None) if isinstance(error, NotText) else InputError(*error.args)

    def read(reader: Reader, stamp: tuple[int, ...]) -> tuple[Input, Reading | InputError]:
        try:
            text = ingester.ingest(reader.runs())
        except (InputError, UsageError) as error:
            return failure(reader.input, error)
        return reader.input, Reading(text, stamp, reader.batch, reader.fields, reader.chose_field, reader.notices)

    def outcomes(request: Request) -> Outcomes:
        stamp = request.input.stamp
        settled = stamp and abs(time.time_ns() - stamp[-1]) > _TICK_NS
        members = readers(request.input, request.read_options(), site.advance, site.work.scratch)
        try:
            return [read(reader, stamp if settled else ()) for reader in members]
        except InputError as error:  # An archive's checksum may come last, so none of a damaged one is trusted.
            return [failure(request.input, error)]

    return list(map(outcomes, _read_ahead(requests))), ingester.finish()


def _read_ahead(requests: Sequence[Request]) -> Iterator[Request]:
    """The same requests. The disk is asked early for their files, and for many at once, so reading seldom waits."""
    for start in range(0, len(requests), _FILES_AHEAD):
        if sys.platform == "linux":
            for request in requests[start + _FILES_AHEAD : start + 2 * _FILES_AHEAD]:
                if request.input.size:  # and so is no pipe
                    with suppress(OSError), open(request.input.name, "rb", buffering=0) as file:
                        os.posix_fadvise(file.fileno(), 0, _BYTES_AHEAD, os.POSIX_FADV_WILLNEED)
        yield from requests[start : start + _FILES_AHEAD]
