"""The one way in which an index changes: say what the catalog is to be, and the counts follow.

The counts are always those of the blocks of the catalog's texts. So adding, replacing and removing are
all the same step: count the blocks that come, and count negatively those that go.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

from taoci.runtime.groups import in_groups
from taoci.runtime.work import Work
from taoci.store.catalog import Catalog, Text
from taoci.store.manifest import Segment, Staged
from taoci.store.packs import Packs
from taoci.store.privacy import narrow_to_sources
from taoci.store.writer import Writer, new_generation, writing
from taoci.text.blocks import AFTER, BEFORE
from taoci.updating.jobs import Job, Runner

Blocks = Counter[bytes]  # how often each block is to be added or, if negative, taken out


class Update:
    """One writer's changes. Change `catalog` as needed, and call `commit` to count the difference and publish it."""

    def __init__(self, writer: Writer, work: Work, runner: Runner) -> None:
        self.writer, self.work, self.runner = writer, work, runner
        self.catalog = Catalog.read(writer.data, writer.manifest.catalog)
        self.open_batch = writer.manifest.open_batch
        self._counted = dict(self.catalog.texts)

    @cached_property
    def packs(self) -> Packs:
        return Packs(self.writer.data, self.writer.manifest.packs)

    def close_packs(self) -> None:
        """Call it once all is published, since Windows cannot delete a file that is open."""
        vars(self).pop("packs", None)

    def keep_private(self, sources: Iterable[str | Path | None]) -> None:
        """Close the index to all who cannot read these paths. Call it before writing their text.

        "-" is standard input, and None is text from memory.
        """
        in_use = self.writer.manifest.catalog is not None
        if (cause := narrow_to_sources(self.writer.folder, sources, in_use)) and in_use:
            self.work.notice(f"The index is now closed to the users who cannot read {cause}.")

    def commit(
        self,
        advance: Callable[[int], None] | None = None,
        offered: tuple[Blocks, Callable[[], Iterable[Segment]]] | None = None,
        max_len: int | None = None,
    ) -> None:
        """Publish the catalog with its counts. Finished chunks are staged on the way, in case of a crash.

        `offered` is some blocks that another index has counted, and a function that copies those counts.
        With a `max_len`, everything is counted again.
        """
        manifest, catalog = self.writer.manifest, self.catalog
        catalog.settle()
        owed = Counter(_blocks_not_in(catalog.texts, self._counted))
        owed.subtract(_blocks_not_in(self._counted, catalog.texts))
        changed = bool(max_len or owed) or catalog.texts.keys() != self._counted.keys()

        segments = list(manifest.segments)
        # Where most of the text goes, counting what stays is less work than counting what goes.
        if max_len or (owed and self._units(owed) > sum(text.units for text in catalog.texts.values())):
            segments, owed = [], Counter(catalog.blocks())
        max_len = max_len or manifest.max_len
        unused = []
        for staged in manifest.staged:
            covered = Counter({name: count * staged.sign for name, count in Counter(staged.blocks).items()})
            if staged.max_len == max_len and self._take(covered, owed, advance):
                segments.append(staged.segment)
            else:
                unused.append(staged)
        if offered and self._take(offered[0], owed, advance):
            segments += offered[1]()
        segments += self._count(owed, max_len, advance)

        self.writer.publish(
            manifest._replace(
                max_len=max_len,
                generation=new_generation() if changed else manifest.generation,
                segments=tuple(segment for segment in segments if segment.sections),
                packs=tuple(self.packs.contents),
                catalog=catalog.write(self.writer.data),
                staged=tuple(unused),
                open_batch=self.open_batch,
            )
        )
        self._counted = dict(catalog.texts)

    def _units(self, blocks: Blocks) -> int:
        return sum(abs(count) * self.packs.units[name] for name, count in blocks.items())

    def _take(self, covered: Blocks, owed: Blocks, advance: Callable[[int], None] | None) -> bool:
        """Subtract blocks that are already counted from those `owed`, but only if that leaves less to count."""
        before = Counter({name: owed[name] for name in covered})
        after = Counter({name: owed[name] - count for name, count in covered.items()})
        if (saved := self._units(before) - self._units(after)) <= 0:
            return False
        owed.subtract(covered)
        if advance:
            advance(saved)
        return True

    def _count(self, owed: Blocks, max_len: int, advance: Callable[[int], None] | None) -> list[Segment]:
        jobs = [
            job
            for sign, blocks in ((1, +owed), (-1, -owed))
            for job in self._jobs(list(blocks.elements()), sign, max_len)
        ]
        if not jobs:
            return []
        advance = advance or self.work.stage("counting", self._units(owed), "characters")
        segments: list[Segment] = []
        for number, counted in enumerate(self.runner.run(jobs, advance), 1):
            segments += (staged.segment for staged in counted)
            if number < len(jobs):
                manifest = self.writer.manifest
                staged = (*manifest.staged, *counted)
                packs = tuple(self.packs.contents)
                self.writer.publish(manifest._replace(staged=staged, packs=packs, open_batch=self.open_batch))
        return segments

    def _jobs(self, blocks: Sequence[bytes], sign: int, max_len: int) -> Iterator[Job[list[Staged]]]:
        """A job for each chunk: as few as fit in memory, but enough to occupy every worker."""
        if not blocks:
            return
        from taoci.updating.chunks import count_chunk

        packs = self.packs
        blocks = packs.in_stored_order(blocks)
        weights = [packs.units[name] + BEFORE + AFTER for name in blocks]
        spread = min(self.runner.width, sum(weights) // self.work.sizes.shard_rows)
        chunks = max(spread, -(-sum(weights) // self.runner.chunk_units))
        for chunk in in_groups(blocks, weights, sum(weights) / chunks + max(weights)):
            files = list(dict.fromkeys(map(packs.pack_of, chunk)))
            yield Job(count_chunk, (files, chunk, sign, max_len), packs.total_units(chunk), files)


def _blocks_not_in(texts: dict[bytes, Text], others: dict[bytes, Text]) -> Iterator[bytes]:
    for digest, text in texts.items():
        if digest not in others or others[digest].blocks != text.blocks:
            yield from text.blocks


@contextmanager
def updating(folder: Path, work: Work, cluster: str | None = None) -> Iterator[Update]:
    with writing(folder) as writer, work, ExitStack() as stack:
        runner = Runner(writer, work)
        if cluster:
            from taoci.updating.cluster import connect

            runner = stack.enter_context(connect(cluster, writer, work))
        update = Update(writer, work, runner)
        stack.callback(update.close_packs)
        yield update
