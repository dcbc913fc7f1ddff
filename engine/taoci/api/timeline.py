"""Strings through time: their exact figures in each batch."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from taoci.api.query import one_line
from taoci.errors import TaociError, UsageError
from taoci.listing.filters import StrPath
from taoci.measuring.uses import find_uses
from taoci.runtime.work import Work
from taoci.store.snapshot import Snapshot
from taoci.text.choices import TIMELINE_FORMATS

_NO_DOCUMENTS = (
    "An earlier taoci stored some of this text without its documents, so their number is unknown in {batches}. "
    "Index the same files again to record them. That changes no batch."
)


class TimelineRow(NamedTuple):
    string: str
    batch: str
    count: int  # type: ignore[assignment]
    documents: int | None  # None where the index cannot tell
    per_million: float  # word characters of the batch


class Timeline(list[TimelineRow]):
    """A row for each string and batch, zeros included: by string, and then oldest first."""

    def __init__(
        self,
        rows: Iterable[TimelineRow] = (),
        in_time_order: bool = True,
        protected: Callable[[], Iterable[StrPath]] = tuple,
        notice: Callable[[str], object] | None = None,
    ) -> None:
        super().__init__(rows)
        self.in_time_order = in_time_order  # the batches are dated or numbered, and not mere labels
        self._protected, self._notice = protected, notice

    def by_string(self) -> dict[str, list[TimelineRow]]:
        series: dict[str, list[TimelineRow]] = {}
        for row in self:
            series.setdefault(row.string, []).append(row)
        return series

    def render(self, format: str = "tsv", *, to_file: bool = False) -> Iterator[bytes]:
        """As tsv, csv, jsonl, or a chart in svg. `to_file` gives CSV its BOM."""
        from taoci.export import Corpus, chart, render

        if format not in TIMELINE_FORMATS:
            raise UsageError(f"A timeline's `format` is one of {', '.join(TIMELINE_FORMATS)}, not {format!r}.")
        if format == "svg":
            rates = {string: [row.per_million for row in rows] for string, rows in self.by_string().items()}
            batches = list(dict.fromkeys(row.batch for row in self))
            return iter([chart.draw(batches, rates, "per million characters", bars=not self.in_time_order)])
        page = {name: np.array([row[n] for row in self], object) for n, name in enumerate(TimelineRow._fields)}
        page["per_million"] = page["per_million"].astype(float)
        return render([page], format, corpus=Corpus(0), to_file=to_file)

    def export(self, path: StrPath, format: str | None = None) -> None:
        """Replace the file in one step. With no `format`, its suffix chooses, and else it is tsv."""
        from taoci.export import check_destination
        from taoci.export.safe_save import is_stream, save

        suffix = Path(path).suffix.lower()[1:]
        if not format and suffix in ("png", "jpg", "jpeg", "pdf", "xlsx"):
            raise UsageError(f"A timeline cannot be saved as .{suffix}. Name a .svg, .csv, .tsv or .jsonl file.")
        chunks = self.render(format or (suffix if suffix in TIMELINE_FORMATS else "tsv"), to_file=not is_stream(path))
        check_destination(path, self._protected())
        save(path, chunks, "timeline", lambda _: True, self._notice)


def timeline_rows(snapshot: Snapshot, strings: Iterable[str], choices: Sequence[str], work: Work) -> list[TimelineRow]:
    literals = list(dict.fromkeys(map(one_line, strings)))
    catalog = snapshot.catalog
    batches = catalog.counted_batches()
    if not batches.characters:
        raise TaociError(f"{snapshot.folder} holds no text yet. Add some with `taoci index`.")
    names = batches.choose(choices) if choices else list(batches.characters)
    uses = find_uses(snapshot, literals, [[name] for name in names], work)

    unknown = {batch for text in catalog.texts.values() if not text.has_documents for batch in text.batches}
    if shown := [name for name in names if name in unknown]:
        which = f"batch {shown[0]}" if len(shown) == 1 else f"{len(shown):,} batches"
        work.notice(_NO_DOCUMENTS.format(batches=which))
    return [
        TimelineRow(string, name, count, None if name in unknown else documents, count * 1e6 / batches.characters[name])
        for string, counts, in_documents in zip(literals, uses.count.T.tolist(), uses.documents.T.tolist(), strict=True)
        for name, count, documents in zip(names, counts, in_documents, strict=True)
    ]
