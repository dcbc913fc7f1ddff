"""One scoring run: rank the parts that have changed, add up their judgements, and sweep and measure if need be."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path

from taoci.measuring import walk
from taoci.measuring.grams import Grams
from taoci.ranking import settings
from taoci.ranking.ranker import Ranker
from taoci.runtime.groups import in_groups
from taoci.runtime.scratch import is_scratch
from taoci.runtime.work import Work
from taoci.scoring import sums
from taoci.scoring.division import PartText, divide_into_parts
from taoci.scoring.earlier import Parts, open_earlier
from taoci.scoring.exact import recount_doubtful, with_figures
from taoci.scoring.last_figures import keep_figures, updated_grams, wanted_by
from taoci.scoring.need import Need, is_current
from taoci.scoring.parts import Method, rank_on_worker, rank_parts, text_of
from taoci.scoring.saving import Saver
from taoci.scoring.sweep import other_candidates, sweep
from taoci.scoring.table import ScoreTable
from taoci.store.manifest import RankedPart, StoredScores
from taoci.store.sealed import FileRef
from taoci.store.snapshot import Snapshot
from taoci.store.word_tables import WordTable
from taoci.updating.jobs import Job, Runner, Site

_SWEEP_AFTER = 0.1  # the share of the text that must change before the sweep runs again
_KEPT_IN_A_SOLE_PART = 0.002  # a small text has room for low scores too, by which `all` sorts its list
_PARTS_A_THREAD = 8  # are ranked between two saves
_PARTS_A_JOB = 10  # on a cluster
_NEVER = 1 << 62  # more than any count


class ScoringRun:
    def __init__(
        self, snapshot: Snapshot, need: Need, ranker: Ranker, work: Work, saver: Saver, cluster: Runner | None = None
    ) -> None:
        self._snapshot, self._ranker, self._work, self._saver, self._cluster = snapshot, ranker, work, saver, cluster
        self._asked = need
        self._min_count = need.ranked_from(snapshot.characters)
        # A lower minimum count has a ranking of its own, whose parts are not kept.
        self._is_default = self._min_count == settings.default_min_count(snapshot.characters)
        self._scratch = work.scratch()
        self._blocks = list(dict.fromkeys(snapshot.catalog.blocks()))
        self._earlier = open_earlier(snapshot, work)
        self._settled = {
            part: table for part, table in self._earlier.parts.items() if part.settled and self._is_default
        }

    def table(self, full: bool = False) -> ScoreTable:
        """`full` sweeps after any change to the text, however small."""
        snapshot, manifest = self._snapshot, self._snapshot.manifest
        need = self._asked._replace(every=self._asked.every or settings.is_small(snapshot.characters))
        parts = self._current_parts()
        addends, last, unswept, holds_removed = self._changes(parts)
        is_due = unswept > (0 if full else _SWEEP_AFTER * snapshot.packs.total_units(self._blocks))
        sweeps = is_due and len(parts) > 1  # a sole part has already seen all the text
        if last and not sweeps and is_current(last, manifest) and need.is_met_by(last):
            return ScoreTable(snapshot.data, last, manifest, self._asked)
        measures, every_from = sweeps or need.figures or need.every, need.every_from(snapshot.characters)
        if measures:
            # After a dictionary export, the last table lacks only its figures.
            is_summed = bool(last and len(addends) == 1 and is_current(last, manifest) and not last.every_from)
            file, last_figures = self._measure(addends, is_summed, sweeps, every_from)
        else:
            recount = partial(recount_doubtful, snapshot, self._min_count)
            file = sums.add_up(addends, self._blocks, self._saver.folder, self._work, recount)
            last_figures = last.last_figures if last else None
        text = manifest.generation, self._ranker.version, snapshot.characters, manifest.max_len
        since_sweep = (0, False) if is_due else (unswept, holds_removed)
        scores = StoredScores(file, *text, self._min_count, measures, every_from, *since_sweep, last_figures)
        self._saver.save_scores(scores, parts, self._earlier.damaged)
        return ScoreTable(self._saver.folder, scores, manifest, self._asked)

    def _changes(self, parts: Parts) -> tuple[list[sums.Addend], StoredScores | None, int, bool]:
        """What to add up: the last total and the parts that came or went, or else all the parts.

        With that come the last total's record, if it is used, and the new `unswept` and `holds_removed`.
        """
        added = [table for part, table in parts.items() if part not in self._settled]
        if not self._earlier.total or len(added) == len(parts):
            return [sums.part_addend(table, 1) for table in parts.values()], None, _NEVER, False
        last, total = self._earlier.total
        dropped = [table for part, table in self._settled.items() if part not in parts]
        gained, lost = ({name for table in tables for name in text_of(table).own} for tables in (added, dropped))
        units, unknown = self._snapshot.packs.units, self._work.sizes.block_units
        unswept = last.unswept + sum(units.get(name, unknown) for name in gained ^ lost)
        addends = [sums.columns_addend(total, sums.SUMS), *(sums.part_addend(table, -1) for table in dropped)]
        addends += (sums.part_addend(table, 1) for table in added)
        return addends, last, unswept, last.holds_removed or bool(lost - gained)

    def _current_parts(self) -> Parts:
        """The parts of the text as it is now. Only those that no earlier run has ranked are ranked."""
        snapshot = self._snapshot
        method = Method(self._ranker.version, self._min_count, snapshot.manifest.longest, sums.WORTH_KEEPING)
        usable = [text for part, table in self._settled.items() if part.key == method.key(text := text_of(table))]
        texts = [text.blocks for text in snapshot.catalog.texts.values()]
        division = divide_into_parts(texts, snapshot.packs.units, usable, self._work.sizes.ranked_units)
        method = method._replace(least=_KEPT_IN_A_SOLE_PART) if len(division) == 1 else method
        wanted = {method.key(text): text for text in division}
        done = {part.key: (part, table) for part, table in self._earlier.parts.items()}
        missing = [text for key, text in wanted.items() if key not in done]
        folder = self._saver.folder if self._is_default else self._scratch
        for ranked in self._rank(missing, method, folder) if missing else ():
            done |= {part.key: (part, WordTable(folder, part.file)) for part in ranked}
            if self._is_default and len(missing) > 1:
                self._saver.save_parts(ranked)
        return dict(done[key] for key in wanted)

    def _rank(self, texts: Sequence[PartText], method: Method, folder: Path) -> Iterator[list[RankedPart]]:
        """Rank the parts, here or on the cluster. They come some at a time, and the ranking goes on meanwhile."""
        packs, work = self._snapshot.packs, self._work
        advance = work.stage("ranking", sum(packs.total_units(text.own) for text in texts), "characters")

        def job(share: list[PartText]) -> Job[list[RankedPart]]:
            files = list(dict.fromkeys(packs.pack_of(name) for text in share for name in text.lead + text.own))
            return Job(rank_on_worker, (files, share, method), sum(packs.total_units(t.own) for t in share), files)

        if cluster := self._cluster:
            return cluster.run(map(job, cluster.share_out(texts, [1] * len(texts), _PARTS_A_JOB)), advance)
        ranked = rank_parts(Site(folder, work, advance, lambda _: None), packs, texts, self._ranker, method)
        return in_groups(ranked, [1] * len(texts), _PARTS_A_THREAD * work.jobs)

    def _measure(
        self, addends: list[sums.Addend], is_summed: bool, sweeps: bool, every_from: int
    ) -> tuple[FileRef, FileRef | None]:
        """The table with every string's figures, and the figures to keep. If `is_summed`, the one addend is the sum."""
        snapshot, folder, work = self._snapshot, self._saver.folder, self._work
        table = addends[0].table if is_summed else self._added_up(addends)
        if sweeps or every_from:
            table, grams = self._with_frequent_strings(table, sweeps, every_from)
        else:
            grams = updated_grams(snapshot, table, self._earlier.last_figures, work)
        file = with_figures(snapshot, table, grams, min(self._min_count, every_from or _NEVER), folder, work)
        # A small text's table has every candidate, so it is always measured in full. A scratch index seldom changes.
        is_worth_keeping = self._is_default and not (
            settings.is_small(snapshot.characters) or is_scratch(snapshot.folder)
        )
        return file, keep_figures(snapshot, table, grams, folder, work) if is_worth_keeping else None

    def _with_frequent_strings(self, table: WordTable, sweeps: bool, every_from: int) -> tuple[WordTable, Grams]:
        """Walk all the stored counts, and add the sweep's words, or the unranked candidates, or both."""
        snapshot, scratch, work = self._snapshot, self._scratch, self._work
        spread, max_len = settings.spread_min_count(snapshot.characters), snapshot.manifest.max_len
        grams: Callable[[int], Grams] = lru_cache(1)(
            lambda least: walk.frequent_grams(snapshot, least, work, wanted_by(table, max_len, work), self._min_count)
        )
        addends = [sums.columns_addend(table, [name for name in sums.SUMS if not (sweeps and name in sums.OF_SWEEP)])]
        if sweeps:
            swept = sweep(snapshot, table, grams(spread), self._ranker, spread, self._blocks, scratch, work)
            addends.append(sums.columns_addend(WordTable(scratch, swept), (*sums.OF_SWEEP, "example")))
        if every_from:
            others = other_candidates(grams(every_from), every_from, scratch, work)
            addends.append(sums.columns_addend(WordTable(scratch, others), ["candidate"]))
        return self._added_up(addends), grams(every_from or spread)

    def _added_up(self, addends: list[sums.Addend]) -> WordTable:
        return WordTable(self._scratch, sums.add_up(addends, self._blocks, self._scratch, self._work))
