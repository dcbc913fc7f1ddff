"""Cutting files: choose the segmenter, read the inputs as `index` would, and write their words."""

import os
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, Any

from taoci.api.index import Index
from taoci.api.index_changes import as_list
from taoci.cutting.output import FORMATS, Passage, passages_of
from taoci.cutting.segmenter import Segmenter
from taoci.cutting.sentences import text_of
from taoci.errors import IncompleteError, InputError, UsageError
from taoci.export import check_destination
from taoci.export.safe_save import StrPath, save
from taoci.reading import Input, NotText, PatternTooSlow, ReadOptions, find_inputs, is_stream, readers, summed_up
from taoci.report import Report
from taoci.runtime.progress import Listener, Progress
from taoci.runtime.work import Work
from taoci.store.batches import batch_name
from taoci.updating.remembered import check_one_way, given_options, in_force


def cut_files(
    inputs: StrPath | Iterable[StrPath],
    output: StrPath | Callable[[bytes], object],
    *,
    index: StrPath | None = None,
    general: bool = False,
    words: Iterable[str] = (),
    grain: str = "coarse",
    format: str = "text",
    batch: str | None = None,
    exclude: str | Sequence[str] = (),
    memory: str | int = "1G",
    jobs: int | None = None,
    temp_dir: StrPath | None = None,
    progress: Listener | None = None,
    **reading: Any,
) -> None:
    """Write the words of some files to the file `output`, or pass them to it in pieces of UTF-8.

    The word list is that of `index`; or none, if `general`; or else the inputs' own, which are learned first.
    `reading` are the options of `Index.add_files`. If some files cannot be read, the rest are cut and
    IncompleteError is raised.
    """
    if index is not None and general:
        raise UsageError("`general` cuts without a word list, and `index` gives one. Give one of them.")
    if format not in FORMATS:
        raise UsageError(f"`format` takes {' or '.join(FORMATS)}, not {format!r}.")
    paths, globs, given = as_list(inputs), tuple(as_list(exclude)), given_options(**reading)
    check_one_way(batch, given)
    if not callable(output):
        if os.fspath(output).lower().endswith((".xlsx", ".csv", ".json")):
            raise UsageError(f"Cut text is no table, so {output} would not open. Let the name end in .txt or .jsonl.")
        check_destination(output, [*paths, *filter(None, [index])])
    found = find_inputs(paths, exclude=globs)
    report, learns = Report(failures=found.failures), index is None and not general
    options = ReadOptions(**in_force(given), exclude=globs, line_by_line=not learns, keeps_empty=True)
    resources: dict[str, Any] = {"memory": memory, "jobs": jobs, "temp_dir": temp_dir}
    with Work(**resources, progress=progress) as work, ExitStack() as stack:
        streams = [source for source in found.inputs if is_stream(source)]
        reader = _Reader(options, None if batch is None else batch_name(batch), len(found.inputs) == 1, report, work)
        if general:
            segmenter = Segmenter(words, grain=grain)
        elif index is not None:
            with Index(index, **resources, progress=progress) as opened:
                segmenter = opened.segmenter(grain=grain, words=words)
        else:
            with Index.temporary(**resources, progress=_without_notices(progress)) as learned:
                if files := [source.root for source in found.inputs if source not in streams]:
                    with suppress(IncompleteError):  # the second reading names the files
                        learned.add_files(list(dict.fromkeys(files)), exclude=globs, **reading)
                for stream in streams:
                    learned.add_texts(reader.spool(stream, stack.enter_context((work.scratch() / "spool").open("w+b"))))
                segmenter = learned.segmenter(grain=grain, words=words)

        # Threads would wait for more of a pipe before they answered what has come.
        each = map if streams and not learns else work.map
        chunks = FORMATS[format](reader.passages(found.inputs), segmenter, each)
        if callable(output):
            for chunk in chunks:
                output(chunk)
        else:
            save(output, chunks, "cut", lambda _: True, work.notice)
    if report.failures:
        raise IncompleteError(report)


def _without_notices(progress: Listener | None) -> Listener | None:
    """The inputs are read twice, and each notice is to come once."""
    return progress and (lambda event: progress(event) if isinstance(event, Progress) else None)


class _Reader:
    """Reads the inputs as passages. A file that fails is noted in the report, and passed over."""

    def __init__(self, options: ReadOptions, batch: str | None, is_alone: bool, report: Report, work: Work) -> None:
        self._options, self._batch, self._is_alone, self._report, self._work = options, batch, is_alone, report, work
        self._spools: dict[Input, IO[bytes]] = {}
        self._notices: list[tuple[str, str]] = []
        self._advance: Callable[[int], None] | None = None

    def spool(self, stream: Input, file: IO[bytes]) -> Iterator[str]:
        """A pipe's text. It can be read only once, so its passages are kept in `file` to be cut later."""
        self._spools[stream] = file
        for passage in self._read(stream):
            pickle.dump(passage, file)
            yield text_of(passage.points)
        file.seek(0)

    def passages(self, inputs: Sequence[Input]) -> Iterator[Passage]:
        if not any(map(is_stream, inputs)):
            self._advance = self._work.stage("cutting", sum(source.size for source in inputs), "bytes")
        is_empty = True
        for source in inputs:
            for passage in _unpickled(self._spools[source]) if source in self._spools else self._read(source):
                is_empty = False
                yield passage
        for message in summed_up(self._notices):
            self._work.notice(message)
        if is_empty and (self._report.failures or not inputs):  # so that no earlier output is replaced by nothing
            raise InputError("\n".join(self._report.failures) or "Found no file to cut.")

    def _read(self, source: Input) -> Iterator[Passage]:
        with self._noting_failure(source):
            for reader in readers(source, self._options, self._advance, self._work.scratch):
                with self._noting_failure(reader.input):
                    yield from passages_of(reader, self._batch, by_line=is_stream(source))
                    self._notices += ((reader.input.label, notice) for notice in reader.notices)

    @contextmanager
    def _noting_failure(self, source: Input) -> Iterator[None]:
        try:
            yield
        except (InputError, UsageError) as error:
            if isinstance(error, UsageError if self._is_alone else PatternTooSlow):
                raise
            if not isinstance(error, NotText) or source.name == source.root:
                self._report.failures.append(str(error))


def _unpickled(file: IO[bytes]) -> Iterator[Passage]:
    with suppress(EOFError):
        while True:
            yield pickle.load(file)
