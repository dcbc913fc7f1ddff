"""Reading input files into stored text, each with the options that apply to it."""

import os
import sys
import time
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from taoci.errors import InputError, UsageError
from taoci.reading import NotText, PatternTooSlow, Reader, readers
from taoci.store.catalog import Source, Text
from taoci.store.sealed import FileRef
from taoci.updating.ingest import Ingester
from taoci.updating.jobs import Site
from taoci.updating.remembered import Request

# A file's times move in ticks. One that changed this recently could change again without a new stamp.
_TICK_NS = 20_000_000
_FILES_AHEAD = 32
_BYTES_AHEAD = 1 << 20  # of each file


class Arrival(NamedTuple):
    """A source that this run has read."""

    source: Source
    text: Text  # its one share has no batch yet, unless its records name the batches
    batch: str | None = None  # the batch that the date in its path names
    chose_field: bool = False
    notices: tuple[str, ...] = ()

    @property
    def digest(self) -> bytes:
        return self.source.text

    @property
    def has_batches(self) -> bool:
        return bool(self.text.shares[0].batch)


Outcomes = dict[str, Arrival | InputError]  # by name: for a file, or for each member of an archive


def read_inputs(
    site: Site, requests: Sequence[Request], stored: Container[bytes], alone: bool
) -> tuple[list[Outcomes], list[FileRef]]:
    """A job. A file that needs a choice, such as of a field, stops the run only if it is `alone`: the only input."""
    ingester = Ingester(site, stored)

    def failure(error: InputError | UsageError) -> InputError:
        if isinstance(error, UsageError if alone else PatternTooSlow):
            raise error
        # Without the traceback, which holds the reader's buffers.
        return error.with_traceback(None) if isinstance(error, NotText) else InputError(*error.args)

    def read(reader: Reader, request: Request, stamp: tuple[int, ...]) -> Arrival | InputError:
        try:
            digest, text = ingester.ingest(reader.runs())
        except (InputError, UsageError) as error:
            return failure(error)
        file, options = reader.input, request.options or None
        source = Source(digest, file.path, stamp, options, reader.fields, None, file.target, request.version)
        return Arrival(source, text, reader.batch, reader.chose_field, tuple(reader.notices))

    def outcomes(request: Request) -> Outcomes:
        stamp = request.input.stamp
        stamp = stamp if stamp and abs(time.time_ns() - stamp[-1]) > _TICK_NS else ()
        members = readers(request.input, request.read_options(), site.advance, site.work.scratch)
        try:
            return {reader.input.name: read(reader, request, stamp) for reader in members}
        except InputError as error:  # An archive's checksum may come last, so none of a damaged one is trusted.
            return {request.input.name: failure(error)}

    return list(map(outcomes, _read_ahead(requests))), ingester.finish()


def _read_ahead(requests: Sequence[Request]) -> Iterator[Request]:
    """The same requests. The disk is asked early for their files, and for many at once, so reading seldom waits."""
    for start in range(0, len(requests), _FILES_AHEAD):
        if sys.platform == "linux":
            for request in requests[start + _FILES_AHEAD : start + 2 * _FILES_AHEAD]:
                if request.input.size:  # A pipe has none, and must be opened only once.
                    with suppress(OSError):
                        descriptor = os.open(request.input.name, os.O_RDONLY | os.O_NONBLOCK)
                        try:
                            os.posix_fadvise(descriptor, 0, _BYTES_AHEAD, os.POSIX_FADV_WILLNEED)
                        finally:
                            os.close(descriptor)
        yield from requests[start : start + _FILES_AHEAD]
