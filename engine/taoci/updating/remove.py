"""Removing sources and batches from an index. It works from the stored text, and needs no original."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np
from xxhash import xxh3_128_digest

from taoci.errors import InputError
from taoci.report import Removed, first_of
from taoci.store.batches import Batches
from taoci.store.catalog import Catalog, Share, Source, Text, lineage
from taoci.store.packs import Packs
from taoci.store.stretches import pieces_of, share_stretches
from taoci.updating.disk import Disk, Identity
from taoci.updating.ingest import Ingester
from taoci.updating.migration import migrate
from taoci.updating.tidy import tidy
from taoci.updating.update import Update


def remove(update: Update, paths: Sequence[str], batch_choices: Sequence[str]) -> Removed:
    """Nothing changes if any path or batch is unknown."""
    catalog = update.catalog
    migrate(catalog, update)
    before = dict(catalog.sources)
    names, used = _names(catalog, paths), catalog.batch_names()
    batches = set(Batches({name: 0 for name in catalog.batches if name in used}, catalog.batches).choose(batch_choices))
    going = {source.text: catalog.texts[source.text] for source in map(before.__getitem__, names)}
    outgrown = {version.digest for text in going.values() for version in text.earlier}
    for name in names:
        del catalog.sources[name]
    if batches:
        _remove_batches(update, batches)

    after = {name: source.text for name, source in catalog.sources.items()}
    touched = {name: source for name, source in before.items() if after.get(name) != source.text}
    for source in touched.values():
        catalog.archives.pop(source.path or "", None)
    holders = _holders(catalog, {source.text for source in touched.values()}, outgrown, touched)
    update.commit()
    tidy(update)
    _mention_returning(update, touched.values())
    return Removed(len(touched), sorted(holders))


def _mention_returning(update: Update, removed: Iterable[Source]) -> None:
    paths = {source.path for source in removed if source.path}
    folders = update.catalog.inputs.keys() - paths
    if there := sorted(path for path in paths if not folders.isdisjoint(lineage(path)) and os.path.exists(path)):
        update.work.notice(
            f"Still on the disk, so the next `taoci index` of its folder adds it again: {first_of(there)}."
        )


def _holders(catalog: Catalog, removed: set[bytes], outgrown: set[bytes], touched: Collection[str]) -> Iterable[str]:
    """The other names that hold one of the `removed` texts, or that text before or after it grew."""
    holding = {
        digest
        for digest, text in catalog.texts.items()
        if text.characters
        and (digest in removed or digest in outgrown or any(version.digest in removed for version in text.earlier))
    }
    return [name for name, source in catalog.sources.items() if source.text in holding and name not in touched]


def _names(catalog: Catalog, paths: Iterable[str]) -> set[str]:
    """The sources with these names, from these files, or from under these folders, by whatever path."""
    disk = Disk()
    names = {path for path in paths if path in catalog.sources}
    wanted: dict[str | Identity | None, set[str]] = defaultdict(set)
    for path in paths:
        if path not in names or os.path.isabs(path):
            for place in filter(None, (os.path.abspath(path), os.path.realpath(path), disk.identity(path))):
                wanted[place].add(path)
    unmatched = set(paths) - names
    for name, source in catalog.sources.items() if wanted else ():
        for asked in filter(None, map(wanted.get, _places(name, source, disk))):
            names.add(name)
            unmatched -= asked
    for path in sorted(unmatched):
        raise InputError(
            f"The index has no source at {path}, so nothing was removed. `taoci info --sources` lists them."
        )
    return names


def _places(name: str, source: Source, disk: Disk) -> Iterator[str | Identity | None]:
    """Every path by which a user may mean this source: its name, its file, where that leads, and their folders."""
    if source.path:
        yield from lineage(name)
        yield source.path
        for place in lineage(source.target or source.path):
            yield from (place, disk.identity(place))


def _remove_batches(update: Update, batches: set[str]) -> None:
    """Cut these batches out of every text. A copy goes only if the batch in which it came is one of them."""
    catalog = update.catalog
    ingester = Ingester(update.runner.site(lambda _: None), update.packs.units)
    owners = {source.text: source for source in catalog.sources.values() if not source.copy_in}
    touched = {digest for digest in owners if any(share.batch in batches for share in catalog.texts[digest].shares)}
    labelled = catalog.labelled_texts()
    by_wording = {catalog.texts[digest].wording: digest for digest in catalog.texts.keys() - touched - labelled}
    remains = {}  # for each text that loses only some of itself, the digest and text of the rest
    for digest, text in catalog.texts.items():
        if digest in touched and text.batches - batches:
            left = _without(text, batches, ingester, update.packs)
            if digest in labelled:
                remains[digest] = xxh3_128_digest(digest + left.wording), left
            else:
                remains[digest] = by_wording.get(left.wording, left.wording), left
    update.packs.extend(ingester.finish())

    # What is left may be a text that other names hold, in a batch of their own. They are then copies of it.
    their_batch = {}
    for rest, text in remains.values():
        if rest in owners and rest not in touched and (theirs := catalog.texts[rest].batches - text.batches):
            their_batch[rest] = max(theirs, key=list(catalog.batches).index)
    texts: dict[bytes, Text] = {}
    for digest, text in catalog.texts.items():
        texts.setdefault(digest, text)
        texts.update([remains[digest]] if digest in remains else [])
    catalog.texts = texts

    for name, source in list(catalog.sources.items()):
        if not source.copy_in and source.text in remains:
            catalog.sources[name] = source._replace(text=remains[source.text][0], stamp=())
        elif source.copy_in in batches or (not source.copy_in and source.text in touched):
            del catalog.sources[name]
        elif not source.copy_in and source.text in their_batch:
            catalog.sources[name] = source._replace(copy_in=their_batch[source.text])


def _without(text: Text, batches: set[str], ingester: Ingester, packs: Packs) -> Text:
    """What is left of a text without these batches."""
    rest = ingester.store(pieces_of(text, {share.batch for share in text.shares} - batches, packs))
    places = share_stretches(text, packs)
    gone = [number for number, share in enumerate(text.shares) if share.batch in batches]
    intact = int(places.starts[np.isin(places.shares, gone)].min(initial=text.units))
    earlier = tuple(version for version in text.earlier if version.units <= intact and version.units < rest.units)
    # The shares keep their numbers, and those that went lose their names.
    shares = tuple(Share("", 0) if share.batch in batches else share for share in text.shares)
    return rest._replace(shares=shares, earlier=earlier, has_documents=text.has_documents)
