"""`Index`: one thin class over the functions that do the work.

Most imports wait until a method needs them, since `taoci query` must start quickly.
"""

from __future__ import annotations

import os
import weakref
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from taoci.api import query
from taoci.api.info import Info, bytes_on_disk, describe
from taoci.api.query import QueryResult
from taoci.errors import InputError, UsageError
from taoci.listing.filters import TREND_SORTS, FilterOptions, Filters, StrPath, make_filters
from taoci.report import Removed, Report
from taoci.runtime.budget import Budget
from taoci.runtime.progress import Listener, Notice
from taoci.scoring.need import Need
from taoci.store.batches import BatchChoice, BatchName, batch_choices, batch_name
from taoci.store.manifest import DATA, is_index, read_manifest
from taoci.store.published import Published
from taoci.store.stretches import batch_text
from taoci.store.writer import create_index, delete_empty_index
from taoci.text.choices import MAX_LENS

if TYPE_CHECKING:
    from taoci.api.concordance import Collocate, Rows
    from taoci.api.glossary import Glossary
    from taoci.api.timeline import Timeline
    from taoci.api.trends import Side
    from taoci.api.wordlist import TrendingWord, Word, WordList
    from taoci.curation.decisions import Decisions
    from taoci.curation.tune import Tuning
    from taoci.cutting.segmenter import Segmenter
    from taoci.glossary.concordance import Occurrence
    from taoci.glossary.examples import Examples
    from taoci.listing.account import Account
    from taoci.listing.columns import Page
    from taoci.measuring.figures import Figures
    from taoci.runtime.work import Work
    from taoci.scoring.table import ScoreTable
    from taoci.store.snapshot import Snapshot
    from taoci.updating.plan import OnLoss
    from taoci.updating.update import Update

_USUAL_EXAMPLES = 5
_TOP_OF_EACH = 10


def _check_max_len(max_len: int | None) -> None:
    if max_len is not None and max_len not in MAX_LENS:
        raise UsageError(f"`max_len` is from {MAX_LENS[0]} to {MAX_LENS[-1]}, not {max_len!r}.")


def as_list(paths: StrPath | Iterable[StrPath]) -> list[str]:
    names = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    for name in (name for name in names if not isinstance(name, str | os.PathLike)):
        raise UsageError(f"{name!r:.40} is no path or name. To count the strings of a column, use add_texts.")
    return [os.fspath(name) for name in names]


def _as_strings(strings: Iterable[str]) -> list[str]:
    """A frame of one column stands for that column, and a row of a list for its word."""
    if isinstance(strings, str):
        return [strings]
    if hasattr(strings, "shape"):
        from taoci.updating.strings import strings_of

        strings = strings_of(strings)
    return [getattr(string, "word", string) for string in strings]


def _chosen(snapshot: Snapshot, batch: BatchChoice | None) -> frozenset[str] | None:
    """The names of the chosen batches, or None for all."""
    choices = batch_choices(batch)
    return frozenset(snapshot.catalog.counted_batches().choose(choices)) if choices else None


class Index:
    """An index on disk. One object serves many threads, and other processes may use the index meanwhile."""

    def __init__(
        self,
        path: StrPath,
        *,
        create: bool = False,
        max_len: int | None = None,
        memory: str | int = "1G",
        jobs: int | None = None,
        temp_dir: StrPath | None = None,
        progress: Listener | None = None,
    ) -> None:
        _check_max_len(max_len)
        Budget.of(memory, jobs)
        self._settings: dict[str, Any] = {
            "memory": memory,
            "jobs": jobs,
            "temp_dir": temp_dir,
            "progress": progress,
        }
        self._made_folder = create and not os.path.lexists(path)
        self._made_index = create and create_index(Path(path), max_len)
        if create and not self._made_index:
            read_manifest(Path(path), "Name a new or empty folder for the index.")
        self._published = Published(path)
        self.path = self._published.path
        self._subsets = weakref.WeakValueDictionary[tuple[object, ...], Index]()
        if max_len not in (None, self.max_len):
            raise UsageError(
                f"The index was made with `max_len={self.max_len}`. "
                f"`taoci compact {path} --max-len {max_len}` changes that."
            )
        if max_len not in (None, self.chosen_max_len):
            self._notify(f"The index lists longer terms too. `taoci compact {path} --max-len {max_len}` caps them.")

    @classmethod
    @contextmanager
    def temporary(
        cls,
        *,
        max_len: int | None = None,
        memory: str | int = "1G",
        jobs: int | None = None,
        temp_dir: StrPath | None = None,
        progress: Listener | None = None,
    ) -> Iterator[Self]:
        """An empty index in scratch space, deleted at the end of the `with` block."""
        from taoci.runtime.work import Work

        settings: dict[str, Any] = {"memory": memory, "jobs": jobs, "temp_dir": temp_dir, "progress": progress}
        with Work(**settings) as work, cls(work.scratch() / "index", create=True, max_len=max_len, **settings) as index:
            yield index

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the index's files. A later call opens them again."""
        self._published.close()

    def discard_if_new(self) -> None:
        """Take the index away again, if this object made it and it is still empty."""
        if self._made_index:
            self.close()
            delete_empty_index(self.path, self._made_folder)

    def work(self) -> Work:
        """Threads, memory and scratch space by this object's settings."""
        from taoci.runtime.work import Work

        return Work(**self._settings)

    @contextmanager
    def _updating(self, cluster: str | None = None) -> Iterator[Update]:
        from taoci.updating.update import updating

        self.close()  # Windows deletes no file that is open
        with updating(self.path, self.work(), cluster) as update:
            yield update
        self.close()  # so that files which the update deleted give their space back

    def add_files(
        self,
        paths: StrPath | Iterable[StrPath],
        *,
        batch: BatchName | None = None,
        batch_by: str | None = None,
        batch_field: str | None = None,
        encoding: str | None = None,
        fields: str | Sequence[str] = (),
        read_as: str | None = None,
        join: str | Sequence[str] = (),
        drop: str | Sequence[str] = (),
        simplify: bool | None = None,
        exclude: str | Sequence[str] = (),
        replace: bool = False,
        keep_old: bool = False,
        cluster: str | None = None,
    ) -> Report:
        """Add files, folders, or "-" for standard input. Only text that is new gets counted.

        The options from `batch_by` to `simplify` are remembered for these paths. "auto", "none" or False forgets one.
        If some files cannot be taken, the rest are added and IncompleteError is raised.
        """
        from taoci.reading import find_inputs
        from taoci.updating.add import add_files
        from taoci.updating.remembered import check_one_way, given_options

        if replace and keep_old:
            raise UsageError("`replace` drops a file's old text and `keep_old` keeps it. Give one of them.")
        name = None if batch is None else batch_name(batch)
        given = given_options(
            encoding=encoding,
            fields=fields,
            read_as=read_as,
            join=join,
            drop=drop,
            simplify=simplify,
            batch_by=batch_by,
            batch_field=batch_field,
        )
        check_one_way(name, given)
        paths, globs = as_list(paths), tuple(as_list(exclude))
        for path in paths:
            if is_index(Path(path)):
                raise InputError(f"{path} is an index, not text. `taoci words` lists its words, and `merge` adds it.")
        found = find_inputs(paths, exclude=globs, index=self.path)
        with self._updating(cluster) as update:
            on_loss: OnLoss = "replace" if replace else "keep" if keep_old else "refuse"
            return add_files(update, paths, found, given, globs, name, on_loss)

    def add_texts(
        self, texts: str | Iterable[str | None], *, batch: BatchName | None = None, cluster: str | None = None
    ) -> Report:
        """Add strings, streamed, as one source that is named by its hash. Each is a document, and ends in an edge.

        They may be a column of a data frame, or a frame of one column. Missing values are skipped.
        """
        from taoci.updating.add import add_texts
        from taoci.updating.strings import strings_of

        strings, name = strings_of(texts), None if batch is None else batch_name(batch)
        with self._updating(cluster) as update:
            return add_texts(update, strings, name)

    def remove(self, paths: StrPath | Iterable[StrPath] = (), *, batch: BatchChoice | None = None) -> Removed:
        """Take out sources, by name or folder, or batches. Returns how many sources that touched."""
        from taoci.updating.remove import remove

        names, batches = as_list(paths), batch_choices(batch)
        if not all(names) or not (names or batches):
            raise UsageError("Name the sources to remove, or give `batch`.")
        with self._updating() as update:
            return remove(update, names, batches)

    def merge(self, others: StrPath | Iterable[StrPath]) -> Report:
        """Add the sources and review decisions of other indexes. Where a name has two texts, both stay."""
        from taoci.curation.decisions import Decisions
        from taoci.updating.absorb import absorb, check_compatible
        from taoci.updating.tidy import tidy

        report, readers = Report(), [Published(path) for path in as_list(others)]
        with self._updating() as update:
            for reader in readers:
                check_compatible(reader.snapshot(), update.writer.manifest.max_len)
            update.keep_private(reader.path for reader in readers)
            for reader in readers:
                absorb(update, reader.snapshot(), report)
                theirs = Decisions(reader.path)
                imported = self.decisions.adopt(theirs.all(), theirs.kinds())
                report.decisions += imported.changed
                if conflicts := imported.conflicts:
                    shown = ", ".join(conflicts[:5]) + (f" and {len(conflicts) - 5:,} more" * (len(conflicts) > 5))
                    self._notify(f"{reader.path} has the opposite decision on {shown}. This index keeps its own.")
            tidy(update)
        return report

    def compact(self, *, max_len: int | None = None) -> None:
        """Merge all segments and give space back. Another `max_len`, or damaged counts, means a recount."""
        from taoci.updating.compact import compact

        _check_max_len(max_len)
        with self._updating() as update:
            compact(update, max_len)

    def check(self) -> list[str]:
        """Hash every file. Returns a message, with a remedy, for each that is damaged."""
        from taoci.updating.check import damaged_files, describe

        manifest, _ = read_manifest(self.path)
        with self.work() as work:
            damaged = damaged_files(self.path / DATA, list(manifest.files()), work)
        named = set(read_manifest(self.path)[0].files())  # a writer may have deleted some meanwhile
        return [describe(self.path / DATA, file, fault) for file, fault in damaged.items() if file in named]

    def score(self, *, full: bool = False, cluster: str | None = None) -> int:
        """Rank what has changed, and measure every ranked string. Returns the number of strings in the table.

        `full` seeks thinly spread words now, which otherwise waits until a tenth of the text has changed.
        """
        from taoci.scoring.access import score_in_place

        return len(score_in_place(self.path, Need(), self.work(), full, cluster))

    def scores(
        self, *, min_count: int | None = None, allow_stale: bool = False, every: bool = True
    ) -> AbstractContextManager[ScoreTable]:
        """A table of the ranked words and, with `every`, all other candidates. It scores first if need be."""
        from taoci.scoring.access import scores

        return scores(self._published, self.work, Need(min_count, True, every), allow_stale)

    @property
    def max_len(self) -> int:
        return self._published.snapshot().manifest.max_len

    @property
    def chosen_max_len(self) -> int | None:
        """`max_len` if it was given, and so caps the listed words too."""
        return self._published.snapshot().manifest.chosen_max_len

    @property
    def characters(self) -> int:
        """N, the number of word characters."""
        return self._published.snapshot().characters

    @property
    def han_characters(self) -> int:
        return self._published.snapshot().manifest.han_characters

    @property
    def bytes_on_disk(self) -> int:
        return bytes_on_disk(self._published.snapshot())

    def info(self) -> Info:
        return self._published.read(describe)

    def sources(self) -> list[str]:
        """Their names: absolute paths, or a kind and a hash for text that came from no file."""
        return self._published.read(lambda snapshot: sorted(snapshot.catalog.sources))

    def input_paths(self) -> list[str]:
        """Every file and folder that has been indexed."""
        catalog = self._published.read(lambda snapshot: snapshot.catalog)
        return sorted({*catalog.used_inputs(), *(source.path for source in catalog.sources.values() if source.path)})

    def batch_text(self, batch: BatchChoice | None = None) -> Iterator[str]:
        """The stored text of some batches, by default the latest, in pieces that each end at an edge."""
        catalog, packs = self._published.read(lambda snapshot: (snapshot.catalog, snapshot.packs))
        batches = catalog.counted_batches()
        wanted = batches.choose(choices) if (choices := batch_choices(batch)) else [batches.latest]
        return batch_text(catalog.texts.values(), set(wanted), packs)

    def count(self, string: str) -> int:
        """Occurrences, overlapping ones included."""
        return self.counts([string])[0]

    def counts(self, strings: Iterable[str]) -> list[int]:
        """`count` for many strings, all from one state of the index."""
        if isinstance(strings, str):
            raise UsageError(f"counts takes several strings: counts([{strings[:40]!r}]). For one, use count.")
        return self._published.read(partial(query.counts, strings=_as_strings(strings), new_work=self.work))

    def figures(self, string: str, *, edges: str = "distinct") -> Figures:
        """Reads a few blocks a segment; or all the text, for an unlisted string that is long or holds an edge."""
        return self._published.read(lambda snapshot: query.figures(snapshot, [string], edges, self.work))[0]

    def look_up(self, words: Sequence[str], *, edges: str = "distinct") -> Page:
        """The rows that a list would give these strings, as columns."""
        from taoci.api.lists import look_up

        return self._published.read(lambda snapshot: look_up(snapshot, words, edges, self.work))

    def examples(
        self, string: str, *, limit: int = _USUAL_EXAMPLES, seconds: float = 0.25, batch: BatchChoice | None = None
    ) -> Examples:
        """Sentences from the blocks that scoring noted, and then from a scan of at most `seconds`."""
        return self._published.read(
            lambda snapshot: query.examples(snapshot, string, limit, seconds, _chosen(snapshot, batch))
        )

    def concordance(
        self,
        string: str,
        *,
        batch: BatchChoice | None = None,
        top: int | None = None,
        sort: str | None = None,
        word: bool = False,
    ) -> Rows[Occurrence]:
        """Every occurrence, in the order of the text, or sorted by what stands to its "left" or "right".

        With `word`, only those that the index's segmenter cuts as this word.
        """
        from taoci.api.concordance import Rows, concordance
        from taoci.glossary.concordance import Occurrence

        snapshot = self._published.pinned()
        as_word = self.glossary() if word else None
        produce = concordance(snapshot, string, _chosen(snapshot, batch), top, sort, as_word, self.work)
        return Rows(Occurrence, produce, partial(self._protected, Filters()), self._notify)

    def collocates(
        self,
        string: str,
        *,
        batch: BatchChoice | None = None,
        top: int | None = None,
        window: int = 5,
        word: bool = False,
    ) -> Rows[Collocate]:
        """The words that keep the string company, within `window` words in a sentence, by logDice."""
        from taoci.api.concordance import Collocate, Rows, collocates

        snapshot, glossary = self._published.pinned(), self.glossary(batch=batch)
        produce = collocates(snapshot, string, _chosen(snapshot, batch), top, window, word, glossary, self.work)
        return Rows(Collocate, produce, partial(self._protected, Filters()), self._notify)

    def query(
        self, string: str, *, edges: str = "distinct", examples: int | bool = 0, explain: bool = False
    ) -> QueryResult:
        """The figures for any string, with no scoring pass.

        `examples` asks for that many sentences, and `explain` for why the string is listed or not.
        """
        result = self._published.read(lambda snapshot: query.result(snapshot, string, edges, self.work))
        if examples:
            limit = _USUAL_EXAMPLES if examples is True else examples
            result.examples, result.examples_complete = self.examples(string, limit=limit)
        if explain:
            result.explanation = self._published.read(lambda snapshot: query.explanation(snapshot, result, self.work))
        return result

    def timeline(self, strings: str | Iterable[str], *, batch: BatchChoice | None = None) -> Timeline:
        """Each string's count, documents and rate in each batch. It reads those batches' text once for all of them."""
        from taoci.api.timeline import Timeline, timeline_rows

        strings = _as_strings(strings)
        with self.work() as work:
            snapshot, rows = self._published.read(
                lambda snapshot: (snapshot, timeline_rows(snapshot, strings, batch_choices(batch), work))
            )
        in_time_order = snapshot.catalog.counted_batches().follow_in_time({row.batch for row in rows})
        return Timeline(rows, in_time_order, lambda: [self.path, *self.input_paths()], self._notify)

    def words(
        self, *, batch: BatchChoice | None = None, allow_stale: bool = False, **filters: Unpack[FilterOptions]
    ) -> WordList[Word]:
        """The words that pass the filters, best first. Wrong filters raise UsageError here and now.

        Reading the list scores the index first if need be, unless `allow_stale` lets the last scores do.
        With `batch`, those batches are counted and scored alone, in scratch space.
        """
        from taoci.api.glossary import with_columns
        from taoci.api.lists import Refine, chooser, sorted_pages
        from taoci.api.trends import side_of
        from taoci.api.wordlist import Word, WordList

        checked = make_filters(filters, self._settings["progress"])
        choose = chooser(checked, self._published)
        side = side_of(self._published.pinned(), choices) if (choices := batch_choices(batch)) else None

        def produce(account: Account) -> Generator[Page, None, None]:
            with self._alone(side) as alone:

                def list_pages(refine: Refine) -> Generator[Page, None, None]:
                    return sorted_pages(alone, self.work, choose, account, allow_stale=allow_stale, refine=refine)

                glossary = partial(self._glossary, side, checked.grain, lambda: nullcontext(alone))
                yield from with_columns(glossary, checked, account, list_pages)

        return WordList(
            checked.shown(Word._fields),
            produce,
            characters=side.characters if side else self.characters,
            hides=choose(self.characters).hides,
            protected=partial(self._protected, checked),
            index=self._published,
            notice=self._notify,
        )

    def segmenter(self, *, grain: str = "coarse", words: Iterable[str] = ()) -> Segmenter:
        """A segmenter that knows the default list, the review's decisions, and `words`. It scores first if need be."""
        from taoci.api.vocabulary import vocabulary_of
        from taoci.cutting.segmenter import Segmenter

        return Segmenter(words, grain=grain, listed=vocabulary_of(self._published, self.work))

    def trends(
        self,
        *,
        batch: BatchChoice | None = None,
        against: Index | StrPath | None = None,
        against_batch: BatchChoice | None = None,
        each: bool = False,
        **filters: Unpack[FilterOptions],
    ) -> WordList[TrendingWord]:
        """The words that set the latest batch, or `batch`, apart: from its past if it is dated, or else from the rest.

        `against_batch` names other batches to set it against. With `against`, the whole index, or `batch`, is set
        against that other index. Reading the list costs what `discover` on the batch's text would.
        With `each`, every batch, or each of `batch`, gives its own `top` words in turn, under a column `batch`.
        """
        from taoci.api.lists import chooser
        from taoci.api.trends import Trends, comparisons
        from taoci.api.wordlist import TrendingWord, WordList

        checked = make_filters(filters, self._settings["progress"], sorts=TREND_SORTS)
        checked = checked._replace(sort=checked.sort or "trend", top=checked.top or (_TOP_OF_EACH if each else None))
        other = against if against is None or isinstance(against, Index) else Index(against)
        pairs = comparisons(
            self._published.pinned(),
            batch_choices(batch),
            other._published.pinned() if other else None,
            batch_choices(against_batch),
            each,
        )
        if not (other or batch_choices(batch) or each):
            latest = pairs[0][0].batches[0]
            self._notify(f"These words set the latest batch, {latest}, apart. `batch` chooses another.")
        choose = chooser(checked._replace(sort="count", top=None), self._published)

        def glossary(side: Side) -> Glossary:
            return self._glossary(side, checked.grain, partial(self._alone, side))

        return WordList(
            checked.shown(("batch",) * each + TrendingWord._fields),
            partial(Trends(checked, choose, self._alone, glossary, self.work).pages, pairs),
            characters=sum(focus.characters for focus, _ in pairs),
            hides=choose(self.characters).hides,
            protected=lambda: [*self._protected(checked), (other or self).path],
            index=self._published,
            notice=self._notify,
        )

    def glossary(self, *, batch: BatchChoice | None = None, grain: str | None = None) -> Glossary:
        """The columns that a list has only on request, for any words. Make a new one when the index has changed."""
        from taoci.api.trends import side_of

        side = side_of(self._published.pinned(), choices) if (choices := batch_choices(batch)) else None
        return self._glossary(side, make_filters({"grain": grain}).grain, partial(self._alone, side))

    def _glossary(
        self, side: Side | None, grain: str | None, alone: Callable[[], AbstractContextManager[Published]]
    ) -> Glossary:
        from taoci.api.glossary import Glossary

        batches = None if side is None or side.is_whole else frozenset(side.batches)
        return Glossary(self._published, batches, grain, self.work, alone)

    def subset(self, batch: BatchChoice) -> Index:
        """A scratch index of these batches alone, which is deleted once nothing holds it.

        Until then, `words`, `trends` and `glossary` of those batches use it, and so do not count and score them again.
        """
        from taoci.api.trends import side_of

        side, exits = side_of(self._published.pinned(), batch_choices(batch)), ExitStack()
        with exits:
            subset = Index(exits.enter_context(self._counted_alone(side)).path, **self._settings)
            exits.callback(subset._published.close)
            weakref.finalize(subset, exits.pop_all().close)
        self._subsets[side.snapshot.manifest.generation, *side.batches] = subset
        return subset

    @contextmanager
    def _alone(self, side: Side | None) -> Iterator[Published]:
        """An index of these batches and no others."""
        if side is None or side.is_whole:
            yield self._published
        elif subset := self._subsets.get((side.snapshot.manifest.generation, *side.batches)):
            yield subset._published
        else:
            with self._counted_alone(side) as index:
                yield index._published

    @contextmanager
    def _counted_alone(self, side: Side) -> Iterator[Index]:
        with self.temporary(max_len=self.chosen_max_len, **self._settings) as index:
            snapshot = side.snapshot
            index.add_texts(batch_text(snapshot.catalog.texts.values(), set(side.batches), snapshot.packs))
            yield index

    @property
    def decisions(self) -> Decisions:
        """What was accepted and rejected in review: to read, change, export or import."""
        from taoci.curation.decisions import Decisions

        return Decisions(self.path, self._notify, self.counts)

    def tune(
        self,
        *,
        known: StrPath | Iterable[StrPath] = (),
        known_words: Iterable[str] = (),
        dictionary: bool = False,
        edges: str = "distinct",
        save: bool = True,
    ) -> Tuning:
        """Learn the classic thresholds, and save them for `words(preset="tuned")`.

        The examples are the review decisions, the `known` files and words, or the general dictionary.
        """
        from taoci.curation.tune import tune

        checked = make_filters({"known": known, "known_words": known_words, "edges": edges}, self._settings["progress"])
        words = checked.known_words if checked.known or checked.known_words else None
        with self.scores() as table:
            return tune(table, self.path, known=words, dictionary=dictionary, edges=edges, save=save)

    def _protected(self, filters: Filters) -> list[StrPath]:
        """What an export must neither replace nor be written into."""
        return [self.path, *self.input_paths(), *filters.known]

    def _notify(self, message: str) -> None:
        if progress := self._settings["progress"]:
            progress(Notice(message))
