"""Reading many files in several processes. Reading is mostly Python, so threads would only wait for each other."""

import gc
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any

from taoci.runtime.budget import INTERPRETER
from taoci.runtime.sizes import Sizes
from taoci.updating.jobs import Item, Job, Result, Runner

# The cost of reading is estimated in bytes of plain text.
_FILE_BYTES = 12_000  # what each file costs besides its text
_HEAD_START_BYTES = 25_000_000  # what this process reads while a child is starting
_LEAST_SHARE_BYTES = 100_000_000  # Less is not worth a process.
_REPORT_SECONDS = 0.1


class ProcessRunner(Runner):
    """Runs the first job here and each other one in a child process, all at once and each on one thread."""

    def share_out(self, items: Sequence[Item], weights: Sequence[int], limit: int) -> list[list[Item]]:
        """One share, unless there is enough to read and it divides evenly. `weights` are the files' sizes."""
        work, total = self.work, sum(weights) + _FILE_BYTES * len(weights)
        processes = min(work.jobs, 1 + work.memory // INTERPRETER, total // _LEAST_SHARE_BYTES)
        if processes < 2 or not _can_start_python() or max(weights) > total / processes / 2:
            return [list(items)]
        shares: list[list[Item]] = [[] for _ in range(processes)]
        done = -_HEAD_START_BYTES
        for item, weight in zip(items, weights, strict=True):
            shares[max(done, 0) * processes // (total - _HEAD_START_BYTES)].append(item)
            done += weight + _FILE_BYTES
        return shares

    def run(self, jobs: Iterable[Job[Result]], advance: Callable[[int], None]) -> Iterator[Result]:
        own, *others = jobs
        if not others:
            yield from super().run([own], advance)
            return
        setting = self.writer.data, self.work.sizes, self.work.temp_dir
        with ThreadPoolExecutor(len(others), "taoci-child") as pool, ExitStack() as stack:
            answers = [None, *(pool.submit(_ask, _start_child(stack), (job, *setting), advance) for job in others)]
            for job, answer in zip([own, *others], answers, strict=True):
                # A job that its child did not finish runs here. If the job itself is at fault, that raises its error.
                result, sealed = (answer and answer.result()) or job.run_alone(*setting, advance)
                for file in sealed:
                    self.writer.keep(file)
                yield result


def _can_start_python() -> bool:
    """In a frozen program, or one that embeds Python, `sys.executable` would start that program again."""
    return Path(sys.executable or "").name.startswith("python") and not getattr(sys, "frozen", False)


def _ask(child: "subprocess.Popen[bytes] | None", question: object, advance: Callable[[int], None]) -> Any:
    """Send `_serve` its arguments. Returns what `Job.run_alone` does, or None if the child did not finish."""
    reported = 0
    if child and child.stdin and child.stdout:
        with suppress(OSError), child.stdin:
            child.stdin.write(pickle.dumps(question))
        for done, outcome in _messages(child.stdout):
            advance(done - reported)
            reported = done
            if outcome:
                return outcome
        child.kill()
    advance(-reported)
    return None


def _messages(pipe: IO[bytes]) -> Iterator[tuple[int, Any]]:
    """They end when the child dies, or when something in it prints: unpickling such text can raise any error."""
    with suppress(Exception):
        while True:
            done, outcome = pickle.load(pipe)
            yield done, outcome


def _start_child(stack: ExitStack) -> "subprocess.Popen[bytes] | None":
    """Not by multiprocessing, whose children would run the user's script again."""
    # A relative entry, such as a notebook's "", would let files in the current folder replace standard modules.
    folders = filter(os.path.isabs, map(str, sys.path))
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(folders), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-Pm", __name__, __file__]
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with suppress(OSError):
        child = stack.enter_context(subprocess.Popen(command, env=environment, **pipes))
        stack.callback(child.kill)
        return child
    return None


def _serve(job: Job[Any], folder: Path, sizes: Sizes, temp_dir: Path | None) -> None:
    """In the child. Each message to the parent has the progress so far, and the last one has the outcome too."""
    done, last_report = 0, time.monotonic()

    def send(outcome: object) -> None:
        try:
            sys.stdout.buffer.write(pickle.dumps((done, outcome)))
            sys.stdout.buffer.flush()
        except OSError:  # The parent has died and its lock on the index is gone, so write nothing more.
            os._exit(1)

    def advance(units: int) -> None:
        nonlocal done, last_report
        done += units
        if time.monotonic() > last_report + _REPORT_SECONDS:
            last_report = time.monotonic()
            send(None)

    if all(source.is_same_here() for source in job.inputs):
        send(job.run_alone(folder, sizes, temp_dir, advance))


if __name__ == "__main__" and sys.argv[1:] == [__file__]:  # Only the parent's own copy of taoci may write for it.
    gc.set_threshold(1_000_000)  # Reading makes many objects and few cycles.
    _serve(*pickle.load(sys.stdin.buffer))
