"""Adding files and strings to an index: read them, plan the changes, and then count and publish those."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from taoci.errors import IncompleteError
from taoci.reading import Found, Input, NotText, Run, is_stream, summed_up
from taoci.report import Report, first_of
from taoci.runtime.groups import in_groups
from taoci.store.catalog import Archive, Catalog, Options, Source, Text, is_kept
from taoci.updating.disk import Disk, follow_links, follow_moved_folders, gone_names
from taoci.updating.ingest import Ingester
from taoci.updating.jobs import Job
from taoci.updating.migration import migrate
from taoci.updating.plan import OnLoss, Planner, Step
from taoci.updating.processes import ProcessRunner
from taoci.updating.remembered import RememberedOptions, Request, check_one_way, remember
from taoci.updating.sources import Arrival, Outcomes, read_inputs
from taoci.updating.strings import runs_of
from taoci.updating.tidy import tidy
from taoci.updating.update import Update

_BYTES_SENT = 1 << 26  # the most input in one job for another machine
_FILL = 0.97  # the share of a chunk that text may fill, since it also holds each block's context


@dataclass
class _Intake:
    """Collects what a run has read: the sources, the failures, and the messages for the user."""

    catalog: Catalog
    report: Report
    disk: Disk
    batch: str | None
    arrivals: dict[str, Arrival] = field(default_factory=dict)
    archives: dict[str, Archive] = field(default_factory=dict)  # those that were read to the end without a fault
    notices: list[tuple[str, str]] = field(default_factory=list)
    chosen_fields: Counter[str] = field(default_factory=Counter)
    failed: set[str] = field(default_factory=set)  # paths of the files that could not be read
    suited: set[str] = field(default_factory=set)  # paths that had the fields that were asked for, if any were

    def take(self, request: Request, outcomes: Outcomes) -> None:
        file, stamp = request.input, None
        for name, outcome in outcomes.items():
            if isinstance(outcome, Arrival):
                self._take_arrival(file, name, outcome)
                stamp = outcome.source.stamp
            elif isinstance(outcome, NotText) and name != file.root and name not in self.catalog.sources:
                self.report.passed_over[outcome.reason] += 1
            else:
                self.report.failures.append(str(outcome))
                self.failed.add(file.name)
        if stamp is not None and file.name not in outcomes and file.name not in self.failed:
            self.archives[file.name] = Archive(stamp, request.archive_options())

    def _take_arrival(self, file: Input, name: str, arrival: Arrival) -> None:
        source, label = arrival.source, file.label if name == file.name else name
        for notice in arrival.notices:
            self.notices.append((label, notice))
        if arrival.chose_field:
            self.chosen_fields.update(source.fields)
        if source.fields or "fields" not in (source.options or ()):
            self.suited.add(file.name)
        if name == file.name and is_stream(file):
            self.arrivals |= _unnamed(self.catalog, "stdin", source.text, arrival.text, self.batch, source.options)
        else:
            self.arrivals[name] = arrival

    def messages(self) -> Iterator[str]:
        yield from summed_up(self.notices)
        for name, files in self.chosen_fields.items():
            where = "" if len(self.arrivals) == 1 else f" in {files:,} of the files"
            yield f"Reading the field {name!r}{where}. Choose others with `fields`."

    def planner(self, update: Update, on_loss: OnLoss) -> Planner:
        read = {name: arrival.source for name, arrival in self.arrivals.items()}
        gone = gone_names(self.catalog, read, self.archives, self.disk) if self.disk.present else set()
        return Planner(update, self.arrivals, gone, self.disk, on_loss)


def add_files(
    update: Update,
    paths: Sequence[str],
    found: Found,
    given: Options,
    exclude: tuple[str, ...],
    batch: str | None,
    on_loss: OnLoss,
) -> Report:
    catalog = update.catalog
    report = Report(passed_over=Counter(found.passed_over), failures=list(found.failures), characters=_upgrade(update))
    files = [file for file in found.inputs if not is_stream(file)]
    roots = list(dict.fromkeys(file.root for file in files))
    disk = Disk({file.name for file in files})
    published = dict(catalog.inputs), dict(catalog.archives)
    followed = follow_links(catalog, files, roots, disk)
    follow_moved_folders(catalog, files, disk)
    inputs_before = dict(catalog.inputs)
    remember(catalog, roots, given)
    remembered = RememberedOptions(catalog, given, disk)
    requests, report.unchanged = remembered.requests(found.inputs, exclude)
    for request in requests:
        check_one_way(batch, request.options, request.input.label)

    if former := list(filter(None, map(remembered.former_way, requests))):
        unproven, catalog.inputs = catalog.inputs, dict(inputs_before)
        _catch_up(update, former, disk, batch, report)
        catalog.inputs = unproven

    intake = _Intake(catalog, report, disk, batch)
    for request, outcomes in zip(requests, _read(update, requests, len(found.inputs) == 1), strict=True):
        catalog.archives.pop(request.input.name, None)
        intake.take(request, outcomes)
    for message in intake.messages():
        update.work.notice(message)
    if not (intake.arrivals or report.unchanged or report.failures):
        report.failures += _nothing_to_read(catalog, paths, report)
    # Options with which nothing could be read may be mistyped, and are forgotten.
    doubted = {file.root for file in files if file.name in intake.failed}
    if doubted := doubted - {file.root for file in files if file.name in intake.suited}:
        catalog.inputs = inputs_before | {root: inputs_before.get(root, {}) for root in doubted}
        remember(catalog, [root for root in roots if root not in doubted], given)

    planner = intake.planner(update, on_loss)
    if _publish(update, planner, batch, report):
        published, followed = (dict(catalog.inputs), dict(catalog.archives)), False
    # Only now that all their members are in can archives be skipped the next time.
    unfinished = {intake.arrivals[name].source.path for name in planner.refused}
    catalog.archives |= {path: archive for path, archive in intake.archives.items() if path not in unfinished}
    if catalog.sources and (followed or (catalog.inputs, catalog.archives) != published):
        update.commit()
    tidy(update)
    if report.added or report.grown or report.replaced:
        _mention_vanished(update, roots, disk)
    if report.failures:
        raise IncompleteError(report)
    return report


def _upgrade(update: Update) -> int:
    """Migrate an index of an earlier release. Returns the word characters that it gains, which is 0 or less."""
    before = update.writer.manifest.characters
    if migrate(update.catalog, update):
        update.commit()
    return update.writer.manifest.characters - before


def _catch_up(update: Update, requests: Sequence[Request], disk: Disk, batch: str | None, report: Report) -> None:
    """Read changed files in their former way first. In the new way, their old text would seem to be lost.

    Failures are ignored, since the second reading reports them.
    """
    intake = _Intake(update.catalog, Report(), disk, batch)
    for request, outcomes in zip(requests, _read(update, requests, alone=False), strict=True):
        intake.take(request, outcomes)
    for name, arrival in intake.arrivals.items():
        # Record options that match no request, so that after an interruption the next run reads these files again.
        options = (arrival.source.options or {}) | {"read_as": None}
        intake.arrivals[name] = arrival._replace(source=arrival.source._replace(options=options))
    _publish(update, intake.planner(update, "refuse"), batch, intake.report)
    report.characters += intake.report.characters
    report.dropped, report.batches = intake.report.dropped, intake.report.batches


def _nothing_to_read(catalog: Catalog, paths: Sequence[str], report: Report) -> list[str]:
    """The failure for a run that found nothing. It is none if the folders have had text before, and are empty now."""
    reasons = +report.passed_over
    if reasons.keys() <= {"hidden", "excluded"} and all(os.path.abspath(path) in catalog.inputs for path in paths):
        return []
    why = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items())
    where = paths[0] if len(paths) == 1 else f"{paths[0]} and the other inputs"
    return [f"Nothing in {where} could be read: {f'all was passed over ({why})' if why else 'there are no files'}."]


def _mention_vanished(update: Update, roots: Sequence[str], disk: Disk) -> None:
    """A file that was moved and much edited looks like a new one, so say that its old text still counts."""
    folders = tuple(os.path.join(root, "") for root in roots if root not in disk.present)
    gone = [
        name
        for name, source in update.catalog.sources.items()
        if source.path and name.startswith(folders) and not is_kept(name, source) and not disk.has(source.path)
    ]
    if gone:
        update.work.notice(
            f"Gone from the disk, but still counted: {first_of(gone[::-1])}. `taoci remove` takes it out."
        )


def add_texts(update: Update, strings: Iterable[Any], batch: str | None) -> Report:
    report = Report(characters=_upgrade(update))
    update.keep_private([None])
    advance = update.work.stage("reading", None, "characters")

    def runs() -> Iterator[Run]:
        for run in runs_of(strings):
            advance(len(run.text))
            yield run

    ingester = Ingester(update.runner.site(advance), update.packs.units)
    arrivals = _unnamed(update.catalog, "texts", *ingester.ingest(runs()), batch, None)
    update.packs.extend(ingester.finish())
    _publish(update, Planner(update, arrivals, (), Disk(), "refuse"), batch, report)
    tidy(update)
    return report


def _unnamed(
    catalog: Catalog, kind: str, digest: bytes, text: Text, batch: str | None, options: Options | None
) -> dict[str, Arrival]:
    """A text without a file is named by its hash. If it comes again for another batch, that copy gets its own name."""
    name = f"{kind}:{digest.hex()}"
    if batch and (held := catalog.sources.get(name)):
        batches = {held.copy_in} if held.copy_in else catalog.texts[held.text].batches
        name += f"@{batch}" if batches - {batch} else ""
    return {name: Arrival(Source(digest, options=options), text)}


def _read(update: Update, requests: Sequence[Request], alone: bool) -> list[Outcomes]:
    if not requests:
        return []
    update.keep_private(request.input.path for request in requests)
    runner = update.runner if update.runner.is_cluster else ProcessRunner(update.writer, update.work)
    stored = set(update.packs.units)
    sizes = [request.input.size for request in requests]
    advance = update.work.stage("reading", sum(sizes) or None, "bytes")
    jobs = [
        Job(
            read_inputs,
            (share, stored, alone),
            sum(request.input.size for request in share),
            inputs=[r.input for r in share],
        )
        for share in runner.share_out(requests, sizes, _BYTES_SENT)
    ]
    outcomes = []
    for some, packs in runner.run(jobs, advance):
        outcomes += some
        update.packs.extend(packs)
    return outcomes


def _publish(update: Update, planner: Planner, batch: str | None, report: Report) -> bool:
    """Count the arrivals and publish them, a chunk's worth of whole sources at a time. Returns whether any were."""
    catalog, work = update.catalog, update.work
    characters, number = update.writer.manifest.characters, catalog.free_number()
    name = batch or update.open_batch or number
    steps = planner.steps(name, report)
    copied = (source.copy_in for step in steps for source in step.sources.values() if source and source.copy_in)
    for other in dict.fromkeys([*(other for other in copied if other not in catalog.batches), *report.batches]):
        catalog.make_latest(other, numbered=other == name == number and not batch)
    update.open_batch = name if name in report.batches else update.open_batch

    units = [step.units for step in steps]
    advance = work.stage("counting", sum(units), "characters") if any(units) else None
    for group in in_groups(steps, units, _FILL * update.runner.chunk_units * update.runner.width):
        for step in group:
            _apply(step, catalog)
        update.commit(advance)
    report.characters += update.writer.manifest.characters - characters
    new = [digest for digest in planner.changes.bringers if digest in catalog.texts]
    if pairs := [f"{one} and {other}" for one, other in catalog.similar_to(new)] if new else []:
        work.notice(f"These are nearly the same, and both count: {first_of(pairs)}. `taoci remove` takes one out.")
    return bool(steps)


def _apply(step: Step, catalog: Catalog) -> None:
    for name, source in step.sources.items():
        if source:
            catalog.sources[name] = source
        else:
            catalog.sources.pop(name, None)
    catalog.texts |= step.texts
