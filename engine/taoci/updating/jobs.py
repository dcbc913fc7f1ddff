"""Jobs: the heavy steps, as functions from sealed files to sealed files, so that a cluster can also run them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from taoci.reading import Input
from taoci.runtime.sizes import Sizes
from taoci.runtime.work import Work
from taoci.store.sealed import FileRef
from taoci.store.writer import Writer

Result = TypeVar("Result")
Item = TypeVar("Item")


class Site(NamedTuple):
    """What a job gets from the machine on which it runs."""

    folder: Path  # holds the files that it needs, and takes those that it writes
    work: Work
    advance: Callable[[int], None]  # reports progress
    keep: Callable[[FileRef], None]  # to be told of each file that it seals


@dataclass
class Job(Generic[Result]):
    function: Callable[..., Result]  # takes a Site, then the arguments
    arguments: tuple[Any, ...]
    units: int  # how much progress it stands for
    needs: Sequence[FileRef] = ()
    inputs: Sequence[Input] = ()  # the user's files that it reads

    def run_alone(
        self, folder: Path, sizes: Sizes, temp_dir: Path | None, advance: Callable[[int], None]
    ) -> tuple[Result, list[FileRef]]:
        """Run on one thread. Returns the result, and the files that were sealed."""
        sealed: list[FileRef] = []
        with Work(jobs=1, temp_dir=temp_dir) as work:
            work.sizes = sizes
            return self.function(Site(folder, work, advance, sealed.append), *self.arguments), sealed


class Runner:
    """Runs jobs here, one after another. Each job uses all the threads."""

    width = 1  # jobs that run at once
    is_cluster = False

    def __init__(self, writer: Writer, work: Work) -> None:
        self.writer, self.work = writer, work
        self.chunk_units = work.chunk_units  # the most text for one job to count

    def site(self, advance: Callable[[int], None]) -> Site:
        return Site(self.writer.data, self.work, advance, self.writer.keep)

    def run(self, jobs: Iterable[Job[Result]], advance: Callable[[int], None]) -> Iterator[Result]:
        """Results in order. The files that a job sealed are in the index's folder by the time it yields."""
        for job in jobs:
            yield job.function(self.site(advance), *job.arguments)

    def share_out(self, items: Sequence[Item], weights: Sequence[int], limit: int) -> list[list[Item]]:
        """Divide items into groups, one for each job. `limit` caps the weight of a job for another machine."""
        return [list(items)]
