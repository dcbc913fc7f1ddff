"""The last step of every change: merge small segments and packs, and drop the text that no source holds."""

from taoci.runtime.groups import in_groups
from taoci.store.packs import PackWriter
from taoci.store.sealed import FileRef
from taoci.updating.tiers import choose_merge
from taoci.updating.update import Update

_DEAD_SHARE = 0.25  # a pack is written again once this share of its text has been removed
_SMALL_PACKS = 8


def tidy(update: Update, fully: bool = False) -> None:
    """Finish a run. `fully` leaves one segment, and no byte of any text that has been taken out."""
    writer = update.writer
    manifest = writer.manifest._replace(staged=(), open_batch=None, packs=_tidy_packs(update, fully))

    while True:
        segments = manifest.segments
        if fully:
            chosen = list(range(len(segments))) if len(segments) > 1 else []
        else:
            chosen = choose_merge([segment.rows for segment in segments], update.work.sizes.large_rows)
        if chosen:
            from taoci.updating.merges import merge_segments

            merged = merge_segments([segments[i] for i in chosen], manifest.max_len, update.runner)
            others = tuple(segment for i, segment in enumerate(segments) if i not in chosen)
            manifest = manifest._replace(segments=(*others, merged) if merged.sections else others)
        if manifest != writer.manifest:
            writer.publish(manifest)
        if not chosen:
            return


def _tidy_packs(update: Update, fully: bool) -> tuple[FileRef, ...]:
    packs, sizes = update.packs, update.work.sizes
    live = {name for text in update.catalog.texts.values() for name in text.blocks}

    units = packs.total_units
    # Two packs can hold one block, after a merge. It is alive in the one that readers find it in.
    alive = {
        pack: [name for name in names if name in live and packs.pack_of(name) is pack]
        for pack, names in packs.contents.items()
    }
    kept = [pack for pack in alive if alive[pack]]
    allowed = 0 if fully else _DEAD_SHARE
    redo = [pack for pack in kept if units(alive[pack]) < (1 - allowed) * units(packs.contents[pack])]
    small = [pack for pack in kept if units(alive[pack]) < sizes.pack_units // 4]
    if len(small) > (1 if fully else _SMALL_PACKS):
        chosen = range(len(small)) if fully else choose_merge([units(alive[pack]) for pack in small], sizes.pack_units)
        redo += (small[i] for i in chosen if small[i] not in redo)
    if not redo:
        return tuple(kept)

    names = [name for pack in redo for name in alive[pack]]
    advance = update.work.stage("repacking", units(names), "characters")
    writer = PackWriter(update.writer.data, sizes, update.writer.keep)

    def repack(group: list[bytes]) -> None:
        writer.extend([(name, packs.read(name)) for name in group])
        advance(units(group))

    list(update.work.map(repack, in_groups(names, map(packs.units.__getitem__, names), sizes.record_units)))
    return (*(pack for pack in kept if pack not in redo), *writer.finish())
