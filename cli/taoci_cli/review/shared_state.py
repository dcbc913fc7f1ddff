"""What the server keeps for all browser tabs: the tables in memory, each tab's list, and the decisions."""

import secrets
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from typing import Any

import numpy as np

import taoci
from taoci_cli.review.candidates import DECISIONS, DecisionsByWord
from taoci_cli.review.decision_cache import DecisionCache
from taoci_cli.review.likeness import Learned
from taoci_cli.review.listing import Listing, Spot
from taoci_cli.review.problems import Problem
from taoci_cli.review.tables import Table
from taoci_cli.review.undo import UndoSteps
from taoci_cli.review.view import Scope, View

Answer = dict[str, Any]

PAGE_SIZE = 200
_LISTS_KEPT = 16
_TABLES_KEPT = 4


class SharedState:
    """Safe across threads. A list's name is never reused, so a tab with a dropped list cannot decide wrong rows."""

    def __init__(self, decisions: taoci.Decisions) -> None:
        self._tables: list[Table] = []  # The one used last comes last.
        self._lock = threading.RLock()
        self.steps = UndoSteps()
        self._listings: dict[str, Listing] = {}
        self._decisions = DecisionCache(decisions, self._mark)

    def add(self, table: Table) -> None:
        with self._current():
            table.mark(dict.fromkeys(table.decided) | self._decisions.by_word)
            self._keep([*self._tables, table][-_TABLES_KEPT:])

    def make_room(self, room: int) -> None:
        """Drop the least recently used tables until they hold at most `room` bytes."""
        with self._lock:
            while sum(table.memory for table in self._tables) > room:
                self._keep(self._tables[1:])

    def keep_only(self, table: Table) -> None:
        with self._lock:
            self._keep([table])

    def table_of(self, name: str) -> Table | None:
        """The table behind the list of this name. With no name, the table that was used last."""
        with self._current():
            if not name and self._tables:
                return self._tables[-1]
            return self._listings[name].table if name in self._listings else None

    def serving(self, scope: Scope) -> Table | None:
        with self._lock:
            return next((table for table in reversed(self._tables) if table.serves(scope)), None)

    def state(self, name: str = "") -> Answer:
        with self._current():
            totals: Answer = {decision: len(words) for decision, words in self._decisions.versions.items()}
            return {"version": self._decisions.version, "has_list": name in self._listings, **totals}

    def open(self, view: View, known: frozenset[str], near: Sequence[str], replaces: str) -> Answer | None:
        """Make a list, and open it at the first of the words `near`. None if no table in memory serves the view."""
        with self._current():
            self._listings.pop(replaces, None)
            if not (table := self.serving(view.scope)) or not table.can_sort(view.sort):
                return None
            self._tables.sort(key=lambda each: each is table)
            table.candidates.admit_extras()
            listing = Listing(table, view, known, self._decisions.kinds, self._learn(table, view))
            name = self._name(listing)
            spot = listing.find(near, or_between=not view.search) or Spot(listing.first_undecided(), False)
            return {
                "list": name,
                "table": table.name,
                "total": len(listing.rows),
                "filtered": listing.filtered,
                "all_decided": listing.all_decided,
                "candidates": table.candidates.size,
                "min_count": listing.min_count,
                "last_column": listing.last_column,
                "examples": listing.learned and listing.learned.summary,
                "ranges": table.candidates.ranges,
                "points": table.candidates.points(listing.mask),
                "place": spot.place,
                "page_size": PAGE_SIZE,
                "page": self.page(name, spot.place // PAGE_SIZE),
            }

    def reorder(self, name: str, after: int, replaces: str) -> Answer:
        """Make a second list that has learned from the latest decisions. The first stays, for the tab to choose."""
        with self._current():
            listing = self._listing(name)
        if not (learned := self._learn(listing.table, listing.view)):  # No decision waits for the learning.
            raise Problem("listGone", 410)
        with self._current():
            self._listings.pop(replaces, None)
            name = self._name(listing.reordered(after, learned))
            in_sight = {max(after + distance, 0) // PAGE_SIZE for distance in (-PAGE_SIZE // 4, PAGE_SIZE // 4)}
            pages = [self.page(name, number) for number in in_sight]
            return {"list": name, "pages": pages, "examples": learned.summary}

    def page(self, name: str, number: int) -> Answer:
        with self._current():
            listing = self._listing(name)
            rows = listing.figures(listing.rows[number * PAGE_SIZE : (number + 1) * PAGE_SIZE])
            return {"number": number, "version": self._decisions.version, "rows": list(map(self.reviewed, rows))}

    def find(self, name: str, word: str) -> Answer:
        """Where a word is or would be in a list, and its figures in that list's table."""
        with self._current():
            listing = self._listing(name)
            spot, number = listing.find([word]), listing.candidates.rows_of([word])[0]
            is_held = number is not None and number < len(listing.mask)
            row = listing.figures(np.array([number]))[0] if is_held else {"word": word}
            return {"row": self.reviewed(row), **(spot._asdict() if spot else {"place": None, "listed": False})}

    def reviewed(self, row: Answer) -> Answer:
        """A word's row, with the user's decision and corrected kind."""
        word, cache = row["word"], self._decisions
        return row | {"decision": cache.by_word.get(word), "corrected": cache.kinds.get(word)}

    def plot(self, name: str) -> Answer:
        with self._current():
            candidates = self._listing(name).candidates
            decided: Answer = {decision: candidates.points(candidates.having(decision)) for decision in DECISIONS}
            return {"others": candidates.points(), **decided}

    def words_between(self, name: str, ends: Sequence[str], decision: object = None) -> tuple[list[str], int]:
        """The words of a range, and the number of those left out because they have the opposite of `decision`.

        The lists of decided words leave none out: a range is selected there in order to change its decisions.
        """
        with self._current():
            listing = self._listing(name)
            words = listing.between(ends)
            spares = decision and listing.view.show not in DECISIONS
            chosen = [word for word in words if not spares or self._decisions.by_word.get(word, decision) == decision]
            return chosen, len(words) - len(chosen)

    def decide(self, words: list[str], decision: taoci.Decision | None) -> Answer:
        with self._current():
            step = self._decisions.decide(words, decision)
        return self.undoable(step)

    def correct(self, words: list[str], kind: str | None) -> Answer:
        with self._current():
            step = self._decisions.correct(words, kind)
        return self.undoable(step)

    def undoable(self, step: taoci.Step) -> Answer:
        """Keep a step that has been saved. Returns its name, for the tab to undo it by."""
        words = list(step.previous | step.previous_kinds)

        def undo() -> Answer:
            with self._current():
                undone = self._decisions.undo(step)
                counts = {"undone": len(undone), "kept": len(words) - len(undone)}
                return {"word": (undone or words)[0], **counts, "state": self.state()}

        name = self.steps.add(len(words), undo) if words else None
        return {"step": name, "words": len(words), "state": self.state()}

    @contextmanager
    def _current(self) -> Iterator[None]:
        """Take the lock, and read any decisions that another process has made."""
        with self._lock:
            self._decisions.follow()
            yield

    def _listing(self, name: str) -> Listing:
        if name not in self._listings:
            raise Problem("listGone", 410)
        self._listings[name] = self._listings.pop(name)  # The one used last comes last.
        return self._listings[name]

    def _name(self, listing: Listing) -> str:
        self._listings[name := secrets.token_hex(8)] = listing
        if len(self._listings) > _LISTS_KEPT:
            del self._listings[next(iter(self._listings))]
        return name

    def _learn(self, table: Table, view: View) -> Learned | None:
        if view.sort != "likeness" or not table.learner:
            return None
        (word, since), decided = view.like, self._decisions.versions.values()
        with self._lock:
            if word:  # "More like this" learns from that word, and from the decisions made since it was asked for.
                latest = (takewhile(lambda entry: entry[1] > since, reversed(some.items())) for some in decided)
                like, unlike = ([each for each, _ in some if each != word] for some in latest)
                like.append(word)
            else:
                like, unlike = map(list, decided)
        return table.learner.learn(like, unlike)

    def _keep(self, tables: list[Table]) -> None:
        self._tables = tables
        self._listings = {name: listing for name, listing in self._listings.items() if listing.table in tables}

    def _mark(self, changes: DecisionsByWord) -> None:
        for table in self._tables:
            table.mark(changes)
