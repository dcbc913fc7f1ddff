"""`taoci compact`: merge all segments, erase removed text, and rebuild damaged counts from the stored text."""

from collections.abc import Container

from taoci.errors import DamagedIndexError
from taoci.store.manifest import Manifest
from taoci.store.sealed import FileRef
from taoci.store.word_tables import WordTable
from taoci.updating.check import damaged_files, describe
from taoci.updating.tidy import tidy
from taoci.updating.update import Update


def compact(update: Update, max_len: int | None) -> None:
    writer = update.writer
    manifest = writer.manifest
    damaged = damaged_files(writer.data, list(manifest.files()), update.work)
    for file in damaged.keys() & {*manifest.packs, manifest.catalog}:
        raise DamagedIndexError(describe(writer.data, file, damaged[file]))
    cleared = _without_traces(manifest, damaged, update)._replace(staged=() if damaged else manifest.staged)
    if max_len not in (None, manifest.longest):
        cleared = cleared._replace(longest=max_len or 0, scores=(), ranked=())
    if cleared != manifest:
        writer.publish(cleared)
    rows_damaged = any(section.file in damaged for segment in manifest.segments for section in segment.sections)
    if rows_damaged or max_len not in (None, manifest.max_len):
        update.commit(max_len=max_len or manifest.max_len)
    tidy(update, fully=True)
    update.close_packs()
    update.work.clear_abandoned_scratch()
    writer.confirm_erased()


def _without_traces(manifest: Manifest, damaged: Container[FileRef], update: Update) -> Manifest:
    """Without the scores that are damaged, or have learned anything from text that is gone."""
    live = set(update.catalog.blocks())

    def is_clean(file: FileRef) -> bool:
        return file not in damaged and live.issuperset(WordTable(update.writer.data, file).blocks)

    ranked = tuple(part for part in manifest.ranked if is_clean(part.file))
    has_all_parts = all(part in ranked for part in manifest.ranked if part.settled)
    usable = (table for table in manifest.scores if has_all_parts and not table.holds_removed)
    scores = (table for table in usable if all(map(is_clean, table.files())))
    return manifest._replace(ranked=ranked, scores=tuple(scores))
