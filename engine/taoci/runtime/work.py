"""The resources of one heavy operation: threads, memory, scratch space and progress reports."""

import os
import tempfile
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import ClassVar, Self, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from taoci.runtime import sizes
from taoci.runtime.arrays import Array
from taoci.runtime.budget import MIB, PER_JOB, Budget
from taoci.runtime.progress import Listener, Notice, Progress
from taoci.runtime.scratch import clear_abandoned, scratch_folder

_BESIDE_ARRAYS = 296 * MIB  # the memory that a sweep of gigabytes needs besides its large arrays

Item = TypeVar("Item")
Result = TypeVar("Result")


class TaskQueue:
    """Runs tasks in the background. `add` waits while more than `room` are unfinished, or with none, runs it."""

    def __init__(self, pool: ThreadPoolExecutor, room: int) -> None:
        self._pool, self._room = pool, room
        self._begun: deque[Future[None]] = deque()

    def add(self, task: Callable[[], None]) -> None:
        if self._room:
            self._begun.append(self._pool.submit(task))
            self.wait(self._room)
        else:
            task()

    def wait(self, room: int = 0) -> None:
        while len(self._begun) > room:
            self._begun.popleft().result()


class Work:
    """Use it in a `with` block: leaving that stops the threads and clears the scratch space."""

    running: ClassVar[list["Work"]] = []

    def __init__(
        self,
        memory: str | int = "1G",
        jobs: int | None = None,
        temp_dir: str | os.PathLike[str] | None = None,
        progress: Listener | None = None,
    ) -> None:
        self.memory, self.jobs = Budget.of(memory, jobs)
        self.sizes = sizes.SIZES
        self.temp_dir = Path(temp_dir) if temp_dir else None
        self.listener = progress
        self._threads = threading.local()
        self._pool = ThreadPoolExecutor(self.jobs, "taoci", setattr, (self._threads, "in_pool", True))
        self._exits = ExitStack()
        self._lock = threading.RLock()
        self._stopping = False
        self._array_bytes = 0
        self._array_folder: Path | None = None

    def __enter__(self) -> Self:
        Work.running.append(self)
        # glibc keeps freed blocks up to the largest that it has seen freed. Without this, each shard's
        # arrays would go back to the system and be faulted in again, which costs a fifth of the time.
        np.empty(24 * MIB, np.uint8)
        return self

    def __exit__(self, *_: object) -> None:
        Work.running.remove(self)
        with self._exits:  # The scratch space goes only once no task is running.
            self._stopping = True
            self._pool.shutdown(cancel_futures=True)

    def checkpoint(self) -> None:
        """A long task calls this often, so that Ctrl-C or another task's failure ends it soon."""
        if self._stopping:
            raise CancelledError

    def map(self, task: Callable[[Item], Result], items: Iterable[Item], ahead: int = 2) -> Iterator[Result]:
        """Results in order, with at most `ahead` tasks a thread begun and not yet consumed.

        A task may call this too. Its own thread then runs the new tasks, and any idle thread helps.
        """
        if self.jobs == 1:
            yield from map(task, items)
            return

        def next_result() -> Result:
            self.checkpoint()
            # A task must not wait for a free thread, since all of them could be waiting. So it takes tasks back.
            for number in range(len(begun)) if hasattr(self._threads, "in_pool") else ():
                future, call = begun[number]
                if not begun[0][0].done() and future.cancel():
                    begun[number] = Future(), call
                    begun[number][0].set_result(call.pop()())
            return begun.popleft()[0].result()

        begun: deque[tuple[Future[Result], list[Callable[[], Result]]]] = deque()
        for item in items:
            # In a list, so that a cancelled future that stays in the pool's queue keeps no data alive.
            call: list[Callable[[], Result]] = [partial(task, item)]
            begun.append((self._pool.submit(lambda call: call.pop()(), call), call))
            if len(begun) >= ahead * self.jobs:
                yield next_result()
        while begun:
            yield next_result()

    def section_rows(self, rows: int) -> int:
        """How many of these rows to put in the next file, so that every thread has some files to write."""
        return min(self.sizes.section_rows, max(self.sizes.shard_rows, rows // (2 * self.jobs)))

    @property
    def chunk_units(self) -> int:
        """The text that can be counted at once. A unit takes 2 bytes as text, 0.5 as positions, and 0.3 to spare."""
        return min(self.sizes.chunk_units, int((self.memory - self.jobs * PER_JOB) / 2.8))

    @property
    def pass_positions(self) -> int:
        """How many of a chunk's positions are held at once, at four bytes each."""
        return self.chunk_units // 8

    def queue(self) -> "TaskQueue":
        """Background tasks for a caller that is busy itself, and so counts as one of the jobs."""
        return TaskQueue(self._pool, 8 * min(self.jobs - 1, 2))

    def array(self, shape: int | tuple[int, ...], dtype: DTypeLike) -> Array:
        """Zeros. Once such arrays fill their share of the budget, further ones are mapped from scratch files."""
        size = int(np.prod(shape)) * np.dtype(dtype).itemsize
        share = min(self.memory // 2, max(self.memory - _BESIDE_ARRAYS, 16 * MIB))
        with self._lock:
            if self._array_bytes + size <= share or not size:
                self._hold(size)
                array = np.zeros(shape, dtype)
                weakref.finalize(array, self._hold, -size)
                return array
        return self.mapped_array(shape, dtype)

    def mapped_array(self, shape: int | tuple[int, ...], dtype: DTypeLike) -> Array:
        """Zeros mapped from a scratch file. They do not count against the memory budget."""
        size = int(np.prod(shape)) * np.dtype(dtype).itemsize
        with self._lock:
            self._array_folder = self._array_folder or self.scratch()
        with tempfile.TemporaryFile(dir=self._array_folder) as file:
            # A full disk must fail here: on touching a hole in a mapped file, it would be a SIGBUS.
            for start in range(0, size, 1 << 22):
                file.write(bytes(min(1 << 22, size - start)))
            file.flush()
            return np.asarray(np.memmap(file, dtype, "r+", shape=shape))

    def _hold(self, size: int) -> None:
        with self._lock:
            self._array_bytes += size

    def scratch(self) -> Path:
        """A new, empty folder that lasts as long as this work."""
        return self._exits.enter_context(scratch_folder(self.temp_dir))

    def clear_abandoned_scratch(self) -> None:
        """What a killed command left may hold text, in the cache as well as in `temp_dir`."""
        for parent in {None, self.temp_dir}:
            clear_abandoned(parent)

    def stage(self, name: str, total: int | None, unit: str) -> Callable[[int], None]:
        """Begin a stage. Any thread may call the result with the units that it has just finished."""
        done = 0

        def advance(units: int) -> None:
            nonlocal done
            self.checkpoint()
            if self.listener:
                with self._lock:
                    done += int(units)
                    self.listener(Progress(name, done, total, unit))

        advance(0)
        return advance

    def notice(self, message: str) -> None:
        if self.listener:
            with self._lock:
                self.listener(Notice(message))
