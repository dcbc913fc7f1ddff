"""`taoci merge`: adding another index's sources, by copying its files instead of counting its text again."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from taoci.errors import DamagedIndexError, InputError
from taoci.report import Report
from taoci.store.catalog import Catalog, Share, Source, Text, Version, is_kept, kept_name
from taoci.store.manifest import Segment
from taoci.store.packs import Packs
from taoci.store.sealed import FileRef, MissingFileError, damage, file_digest, new_name
from taoci.store.snapshot import Snapshot
from taoci.updating.disk import Disk
from taoci.updating.growth import extended, kept_units, openings
from taoci.updating.migration import migrate
from taoci.updating.update import Update


def check_compatible(other: Snapshot, max_len: int) -> None:
    if other.manifest.max_len != max_len:
        path = other.folder
        raise InputError(
            f"{path} has `max_len={other.manifest.max_len}`, and this index has {max_len}. "
            f"Run `taoci compact {path} --max-len {max_len}` first."
        )


def absorb(update: Update, other: Snapshot, report: Report) -> None:
    catalog, theirs = update.catalog, other.catalog
    has_new_text = not theirs.texts.keys() <= catalog.texts.keys()
    characters = update.writer.manifest.characters

    segments = other.manifest.segments
    files = [*other.manifest.packs, *(section.file for segment in segments for section in segment.sections)]
    advance = update.work.stage("copying", sum(file.size for file in files), "bytes")

    def copy(file: FileRef) -> FileRef:
        source, copied = other.data / file.name, file._replace(name=new_name(file.name.partition(".")[2]))
        if not source.exists():
            raise MissingFileError(damage(source, "is missing"))
        if file_digest(shutil.copyfile(source, update.writer.data / copied.name)) != file.digest:
            raise DamagedIndexError(damage(source, "is not as it was written"))
        update.writer.keep(copied)
        advance(file.size)
        return copied

    def copy_segments() -> Iterator[Segment]:
        for segment in segments:
            yield segment._replace(
                sections=tuple(section._replace(file=copy(section.file)) for section in segment.sections)
            )

    if has_new_text:
        update.packs.extend(map(copy, other.manifest.packs))
    counted = Counter(theirs.blocks())
    migrate(catalog, update)
    migrate(theirs, update)
    theirs.rename_texts(_read_by_both(catalog, theirs) | theirs.equal_texts(catalog))
    _join_catalogs(catalog, theirs, update.packs, report)
    update.commit(offered=(counted, copy_segments) if has_new_text else None)
    report.characters += update.writer.manifest.characters - characters


def _read_by_both(catalog: Catalog, theirs: Catalog) -> dict[bytes, bytes]:
    """Their texts of the very files that this index has read with another version of the reader, each with ours."""
    return {
        source.text: held.text
        for name, source in theirs.sources.items()
        if (held := catalog.sources.get(name)) and held.reader_version != source.reader_version
        if source.stamp and (held.stamp[:2], held.options) == (source.stamp[:2], source.options)
    }


def _join_catalogs(catalog: Catalog, theirs: Catalog, packs: Packs, report: Report) -> None:
    ours = set(catalog.texts)
    left_out, superseded = _outgrown(theirs, catalog, packs), _outgrown(catalog, theirs, packs)
    for name in superseded:
        del catalog.sources[name]
    grown_from = dict(superseded.values())
    taken = {
        name: source
        for name, source in theirs.sources.items()
        if name not in left_out and not _has(catalog, theirs, name, source, packs)
    }
    report.unchanged += len(theirs.sources) - len(taken)
    rename = _join_batches(catalog, theirs, taken, report)
    held = {source.text for source in taken.values()}
    for digest, text in theirs.texts.items():
        if digest in held and digest not in ours:
            catalog.texts[digest] = text._replace(shares=tuple(Share(rename(b), n) for b, n in text.shares))

    seen = set(ours)
    for name, source in taken.items():
        text, old = catalog.texts[source.text], catalog.sources.get(name)
        copy_in = source.copy_in and rename(source.copy_in)
        if source.text in ours and not copy_in:
            batches = [rename(share.batch) for share in theirs.texts[source.text].shares if share.characters]
            copy_in = batches[-1] if batches and set(batches) != text.batches else None
        version = grown_from.get(source.text)
        if old and (kept := kept_units(catalog.texts[old.text], text.blocks, packs)):
            version, old = Version(kept, old.text), None
        if version:
            report.grown += 1
            if source.text not in seen:
                catalog.texts[source.text] = _grown(catalog.texts[version.digest], version, text, packs)
        else:
            report.added += source.text not in seen
            report.duplicates += source.text in seen
        if old:
            name, source = kept_name(name, source.text), source._replace(path=name, stamp=())
        catalog.sources[name] = source._replace(copy_in=copy_in)
        seen.add(source.text)
    catalog.inputs = theirs.inputs | catalog.inputs
    for source in taken.values():
        catalog.archives.pop(source.path or "", None)


def _outgrown(one: Catalog, other: Catalog, packs: Packs) -> dict[str, tuple[bytes, Version]]:
    """The files of `one` that `other` holds grown, under another name. Each comes with the longer text's digest."""
    only_other = {digest: text for digest, text in other.texts.items() if digest not in one.texts}
    found = {version.digest: (digest, version) for digest, text in only_other.items() for version in text.earlier}
    files = {name: source for name, source in one.sources.items() if source.path and source.text not in other.texts}
    # After a rotation, the other index may never have seen the shorter text. Find it by how it begins.
    replaced: dict[bytes, set[bytes]] = defaultdict(set)
    for name, source in files.items():
        if name in other.sources and source.text not in found:
            replaced[one.texts[source.text].opening].add(source.text)
    for digest, text in only_other.items() if replaced else ():
        for old in (old for key in openings(text.blocks, packs) for old in replaced.get(key, ())):
            if kept := kept_units(one.texts[old], text.blocks, packs):
                found[old] = digest, Version(kept, old)
    disk = Disk()
    return {
        name: found[source.text]
        for name, source in files.items()
        if source.text in found and (name in other.sources or is_kept(name, source) or not disk.has(source.path or ""))
    }


def _has(catalog: Catalog, theirs: Catalog, name: str, source: Source, packs: Packs) -> bool:
    """Whether the name has this text already, or what it has since grown to."""
    if not (held := catalog.sources.get(name)):
        return False
    if held.text == source.text or kept_name(name, source.text) in catalog.sources:
        return True
    return bool(kept_units(theirs.texts[source.text], catalog.texts[held.text].blocks, packs))


def _grown(old: Text, version: Version, new: Text, packs: Packs) -> Text:
    """The longer text. Its start keeps this index's batches, unless the other index has several for it."""
    new = new if version in new.earlier else new._replace(earlier=(*old.earlier, version))
    return extended(old, version.units, new, new.shares[0].batch, packs) if len(new.shares) == 1 else new


def _join_batches(catalog: Catalog, theirs: Catalog, taken: dict[str, Source], report: Report) -> Callable[[str], str]:
    """Add their batches, and return a function that gives each one's name here. Numbered ones get new numbers."""
    texts = {source.text for source in taken.values()}
    gaining = {batch for digest in texts - catalog.texts.keys() for batch in theirs.texts[digest].batches}
    used = {batch for digest in texts for batch in theirs.texts[digest].batches}
    used.update(source.copy_in for source in taken.values() if source.copy_in)
    named = {batch for batch, numbered in theirs.batches.items() if not numbered}
    names: dict[str, str] = {}
    for batch, numbered in theirs.batches.items():
        if batch in used:
            names[batch] = name = catalog.free_number(named) if numbered else batch
            if batch in gaining or name not in catalog.batches:
                catalog.make_latest(name, numbered)
            report.batches += [name] * (batch in gaining and name not in report.batches)
    return lambda batch: names.get(batch, "")
