"""Loading and rescoring tables in the background, and reporting the progress to the page."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import taoci
from taoci_cli.review.problems import Problem, problem_of
from taoci_cli.review.shared_state import SharedState
from taoci_cli.review.tables import Table, TrendTable
from taoci_cli.review.view import Scope

_SHARE_OF_BUDGET = 0.6  # for the tables; the rest is for lists, decisions and glossaries


class ProgressRelay:
    """An index's progress callback. It passes events to `listener`, and keeps the fraction done for the page."""

    def __init__(self, listener: Callable[[taoci.Progress | taoci.Notice], object] | None = None) -> None:
        self.listener = listener
        self.fraction: float | None = None
        self.stopping = False
        self._thread = threading.local()

    def __call__(self, event: taoci.Progress | taoci.Notice) -> None:
        if self.stopping:
            raise taoci.TaociError("The review has ended.")
        if isinstance(event, taoci.Progress):
            self.fraction = event.done / event.total if event.total else None
        elif hasattr(self._thread, "notices"):
            self._thread.notices.append(event.message)
        if self.listener:
            self.listener(event)

    @contextmanager
    def notices(self) -> Iterator[list[str]]:
        """Collect the notices that the engine sends from this thread."""
        self._thread.notices = []
        try:
            yield self._thread.notices
        finally:
            del self._thread.notices


class Loader:
    """Puts tables into the shared state: the first at once, and the others in the background, one at a time."""

    def __init__(self, index: taoci.Index, relay: ProgressRelay, scope: Scope, edges: str | None) -> None:
        self.index, self.relay, self.edges = index, relay, edges
        self.shared = SharedState(index.decisions)
        with index.work() as work:
            self._room = int(work.memory * _SHARE_OF_BUDGET)
        self._lock = threading.Lock()
        self._job: threading.Thread | None = None
        self._is_rescoring = False
        self._failures: dict[tuple[Scope, str] | None, Problem] = {}  # None is for a rescoring.
        try:
            self._load(scope, allow_stale=True)
        except Problem as problem:
            raise taoci.UsageError(
                f"The memory is full at {problem.values['n']:,} candidates. Raise --min-count or --memory."
            ) from problem

    def ask_for(self, scope: Scope, sort: str) -> None:
        """Start to load and sort a table, unless a job is running. If the last try failed, raise that instead, once."""
        if failure := self._failures.pop((scope, sort), None):
            raise failure
        self._start(
            (scope, sort), lambda: (self.shared.serving(scope) or self._load(scope, allow_stale=True)).prepare(sort)
        )

    def rescore(self, name: str) -> None:
        """Renew the table of this list, and let go of the others."""
        if table := self.shared.table_of(name):
            self._start(None, lambda: self.shared.keep_only(self._load(table.scope, allow_stale=False)))

    def close(self) -> None:
        """End a job at its next report of progress, and drop the tables, so that no scratch space is left."""
        self.relay.stopping = True
        if self._job:
            self._job.join()
        self.shared.make_room(0)

    def state(self, info: taoci.Info, name: str) -> dict[str, Any]:
        """Whether this list's scores are out of date, and how a rescoring is going."""
        is_busy = bool(self._job and self._job.is_alive())
        table = self.shared.table_of(name)
        stale = bool(table and table.is_stale(info))
        failure = self._failures.get(None) if stale else None
        return {
            "stale": stale,
            "rescoring": is_busy and (self._is_rescoring or stale),
            "progress": self.relay.fraction if is_busy else None,
            "failure": failure and failure.as_dict(),
        }

    def _start(self, key: tuple[Scope, str] | None, job: Callable[[], object]) -> None:
        def run() -> None:
            try:
                job()
            except Exception as error:  # Whatever it is, a waiting tab must be told, or it would wait for ever.
                self._failures[key] = problem_of(error)

        with self._lock:
            if not (self._job and self._job.is_alive()):
                self._failures.pop(key, None)
                self._is_rescoring, self.relay.fraction = key is None, None
                self._job = threading.Thread(target=run)
                self._job.start()

    def _load(self, scope: Scope, *, allow_stale: bool) -> Table:
        kind = TrendTable if scope.trends else Table
        table = kind(self.index, scope, self.edges or "distinct", self._reserve, allow_stale)
        self.shared.add(table)
        return table

    def _reserve(self, rows: int, memory: int) -> None:
        if memory > self._room:
            raise Problem("tooMany", n=rows)
        self.shared.make_room(self._room - memory)
