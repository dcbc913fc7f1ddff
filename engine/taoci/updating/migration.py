"""The one migration: bringing the texts that an earlier release stored up to date, from the stored text alone.

It changes a catalog in memory. The caller publishes that in one step, so a kill leaves the old index or the new one.
The files themselves are read again by the next `index`, like any that an older reader has read.
"""

from xxhash import xxh3_128_digest

from taoci.reading import Run, is_markup, without_markup
from taoci.store.catalog import Catalog, Text, is_kept
from taoci.text import blocks
from taoci.updating.ingest import Ingester
from taoci.updating.update import Update


def migrate(catalog: Catalog, update: Update) -> bool:
    """`update` must have the catalog's blocks in its packs. Returns whether there was anything to do."""
    if not (old := {digest: text for digest, text in catalog.texts.items() if not text.wording}):
        return False
    from taoci.updating.edits import compare
    from taoci.updating.fingerprints import Fingerprints

    advance = update.work.stage("upgrading", sum(text.units for text in old.values()), "characters")
    names = {s.text: s.path if is_kept(name, s) else name for name, s in catalog.sources.items()}
    ingester, packs = Ingester(update.runner.site(advance), update.packs.units), update.packs

    def upgraded(digest: bytes, text: Text) -> Text:
        name = names[digest] or ""
        if not text.has_documents and is_markup(name):  # Format 1 stored such files with their markup.
            stored = blocks.decode(b"".join(map(packs.body, text.blocks)))
            return ingester.ingest([Run(without_markup(name, stored))])[1]
        prints = Fingerprints()
        for block in text.blocks:
            prints.update(packs.body(block))
        return text._replace(wording=prints.wording, sketch=prints.sketch)

    for digest, text in old.items():
        catalog.texts[digest] = upgraded(digest, text)
        advance(text.units)
    packs.extend(ingester.finish())
    for digest, text in old.items():
        if (new := catalog.texts[digest]).shares != text.shares:
            batch = text.shares[-1].batch
            catalog.texts[digest] = compare(text, new, True, packs, update.work).text(batch)

    # Format 1 recorded no documents. Under a digest that no reading gives, a text is replaced by the next reading.
    catalog.rename_texts({digest: xxh3_128_digest(digest) for digest, text in old.items() if not text.has_documents})
    catalog.rename_texts(catalog.equal_texts(catalog))
    catalog.archives.clear()
    return True
