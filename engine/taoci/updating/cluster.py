"""Jobs on a Dask cluster. Workers need no shared disk: sealed files travel both ways, one at a time."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable, Coroutine, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, wait
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from xxhash import xxh3_128_digest

from taoci.errors import ClusterError, TaociError
from taoci.runtime.groups import in_groups
from taoci.runtime.scratch import scratch_folder
from taoci.runtime.sizes import Sizes
from taoci.runtime.work import Work
from taoci.store.manifest import FORMAT_VERSION
from taoci.store.sealed import FILE_NAME, FileRef
from taoci.store.writer import Writer
from taoci.updating.jobs import Item, Job, Result, Runner

try:
    import distributed
except ImportError as error:
    raise ClusterError("`cluster` needs Dask. Install taoci with its extra: pip install '.[cluster]'.") from error

_ATTEMPTS = 4
_WAIT_SECONDS = 20
_POLL_SECONDS = 1
# A worker holds all that it has made of its input in memory, so a larger file is read by the client.
_LARGEST_INPUT = 1 << 28


class _StaleOutcomeError(Exception):
    """The job was run again while its files were being fetched, and so they have other names."""


_LOST_JOB = CancelledError, distributed.KilledWorker, _StaleOutcomeError


_Outcome = tuple[Any, list[FileRef]]  # a job's result, and the files that it sealed


def _run_on_worker(
    job: Job[Any], contents: list[bytes], sizes: Sizes, version: int
) -> tuple[_Outcome | None, dict[str, bytes]]:
    if version != FORMAT_VERSION:
        raise ClusterError("A worker has another version of taoci. Install the same one everywhere.")
    if not all(source.is_same_here() for source in job.inputs):
        return None, {}
    with scratch_folder(temp_dir := Path(distributed.get_worker().local_directory)) as folder:
        for file, data in zip(job.needs, contents, strict=True):
            (folder / file.name).write_bytes(data)
        result, sealed = job.run_alone(folder, sizes, temp_dir, lambda _: None)
        return (result, sealed), {file.name: (folder / file.name).read_bytes() for file in sealed}


def _pick(done: tuple[_Outcome | None, dict[str, bytes]], name: str | None) -> object:
    return done[1].get(name) if name else done[0]


class ClusterRunner(Runner):
    is_cluster = True

    def __init__(self, client: Any, address: str, writer: Writer, work: Work) -> None:
        super().__init__(writer, work)
        self._client, self._address = client, address
        self.width = self._threads()
        self.chunk_units //= 2  # A worker holds the text's packs and all its rows in memory too.

    def _threads(self) -> int:
        """Those of all the workers. If there are none, some get a while to join."""
        deadline = time.monotonic() + _WAIT_SECONDS
        with self._asking():
            # The timeout is for a scheduler that falls silent without closing its connections.
            while not (threads := sum(self._client.nthreads(callback_timeout=3 * _WAIT_SECONDS).values())):
                if time.monotonic() > deadline:
                    raise ClusterError(
                        f"The cluster has no workers. Start some with `dask worker {self._address}`, "
                        "and run the command again."
                    )
                time.sleep(_POLL_SECONDS)
        return int(threads)

    @contextmanager
    def _asking(self) -> Iterator[None]:
        """Around each call to Dask, which reports a lost scheduler as any of several unrelated exceptions."""
        try:
            yield
        except (TaociError, *_LOST_JOB):
            raise
        except Exception as error:
            raise ClusterError(f"Lost the cluster at {self._address}. Run the command again to go on.") from error

    def _awaited(self, call: Coroutine[Any, Any, Any]) -> Any:
        """Dask itself would wait for ever for a worker, or for a scheduler that has fallen silent."""
        answer = asyncio.run_coroutine_threadsafe(call, self._client.loop.asyncio_loop)
        try:
            while not wait([answer], _POLL_SECONDS).done:
                self._threads()
            return answer.result()
        finally:
            answer.cancel()

    def share_out(self, items: Sequence[Item], weights: Sequence[int], limit: int) -> list[list[Item]]:
        return list(in_groups(items, weights, min(limit, sum(weights) / self.width)))

    def run(self, jobs: Iterable[Job[Result]], advance: Callable[[int], None]) -> Iterator[Result]:
        begun: deque[tuple[Job[Result], Any]] = deque()
        for job in jobs:
            begun.append((job, self._submit(job)))
            if len(begun) > self.width:
                yield self._finish(*begun.popleft(), advance)
        while begun:
            yield self._finish(*begun.popleft(), advance)

    def _submit(self, job: Job[Any]) -> Any:
        """A future, or None for a job that must run here."""
        if any(not 0 < source.size <= _LARGEST_INPUT for source in job.inputs):
            return None
        contents = [self._send((self.writer.data / file.name).read_bytes()) for file in job.needs]
        with self._asking():
            return self._client.submit(_run_on_worker, job, contents, self.work.sizes, FORMAT_VERSION, pure=False)

    def _send(self, data: bytes) -> Any:
        scatter = partial(self._client.scatter, data, hash=False, asynchronous=True)
        with self._asking():
            for pause in range(1, _ATTEMPTS):
                # Sending to a worker that has just died fails, until the scheduler notices.
                with suppress(OSError):
                    return self._awaited(scatter(timeout=_POLL_SECONDS))
                time.sleep(pause * _POLL_SECONDS)
                self._threads()
            return self._awaited(scatter())

    def _finish(self, job: Job[Result], future: Any, advance: Callable[[int], None]) -> Result:
        for _ in range(_ATTEMPTS):
            try:
                outcome = self._fetch(future) if future else None
                break
            # Dask runs a lost task again, but cannot send again the files that were lost with it.
            except _LOST_JOB:
                self._threads()
                future = self._submit(job)
        else:
            raise ClusterError(
                f"A job was lost {_ATTEMPTS} times. Give each worker thread as much memory as `memory`, "
                "and run the command again."
            )
        if outcome is None:
            return job.function(self.site(advance), *job.arguments)
        advance(job.units)
        result: Result = outcome[0]
        return result

    def _fetch(self, future: Any) -> _Outcome | None:
        outcome: _Outcome | None = self._result(future, None)
        for file in outcome[1] if outcome else ():
            data = self._result(future, file.name)
            if not (data and FILE_NAME.fullmatch(file.name) and xxh3_128_digest(data) == file.digest):
                raise _StaleOutcomeError
            (self.writer.data / file.name).write_bytes(data)
            self.writer.keep(file)
        return outcome

    def _result(self, future: Any, name: str | None) -> Any:
        with self._asking():
            picked = self._client.submit(_pick, future, name)
            try:
                return self._awaited(self._client.gather(picked, asynchronous=True))
            except Exception as error:
                if picked.status != "error" or isinstance(error, (TaociError, *_LOST_JOB)):
                    raise
                raise ClusterError(f"A job failed on a worker: {error!r}. See that worker's log.") from error


@contextmanager
def connect(address: str, writer: Writer, work: Work) -> Iterator[Runner]:
    try:
        client = distributed.Client(address, timeout=_WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(f"No Dask scheduler answers at {address}. Start one with `dask scheduler`.") from error
    # A ClusterError says in a sentence what the client would print as several tracebacks.
    log, silence = logging.getLogger("distributed.client"), logging.Filter("nothing")
    log.addFilter(silence)
    try:
        yield ClusterRunner(client, address, writer, work)
    finally:
        with suppress(OSError):  # a silent scheduler does not answer this either
            client.close(timeout=_WAIT_SECONDS)
        log.removeFilter(silence)
