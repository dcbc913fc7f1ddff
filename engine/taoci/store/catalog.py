"""The catalog: which names hold which texts, and which batches each text came in."""

import os
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from taoci.store.batches import Batches
from taoci.store.old_formats import catalog_fields
from taoci.store.sealed import FileRef, SealedFile, SealedWriter
from taoci.store.similarity import most_similar

Options = dict[str, Any]  # for reading, by the keywords of `add_files`
_NEARLY_THE_SAME = 0.8  # the similarity of two sketches, and the ratio of two lengths


class Share(NamedTuple):
    """How much of a text belongs to one batch."""

    batch: str
    characters: int


class Version(NamedTuple):
    """A text that another has grown from."""

    units: int  # how many UTF-16 units the two have in common
    digest: bytes


class Text(NamedTuple):
    """A stored text. It counts once, however many sources hold it."""

    blocks: tuple[bytes, ...]
    opening: bytes  # a hash of how it begins, by which it is found after its file has moved and grown
    units: int
    shares: tuple[Share, ...]
    # Where its documents and shares lie: packed `Stretches` for each block. One document whose shares lie
    # end to end needs none, and has only the unit at which each share starts.
    stretches: tuple[bytes, ...] = ()
    starts: tuple[int, ...] = (0,)
    earlier: tuple[Version, ...] = ()
    has_documents: bool = True  # whether `stretches` tells where its documents lie. The first release did not.
    wording: bytes = b""  # a hash of its word characters alone: texts that share it count as one
    sketch: bytes = b""  # for finding similar texts: see similarity.py

    @property
    def characters(self) -> int:
        return sum(share.characters for share in self.shares)

    @property
    def batches(self) -> set[str]:
        return {share.batch for share in self.shares if share.characters}

    def in_batch(self, batch: str) -> "Text":
        return self._replace(shares=tuple([Share(batch, share.characters) for share in self.shares]))


class Source(NamedTuple):
    """A file, a member of an archive, or text from a pipe or a program."""

    text: bytes  # the digest of its text, a key of `Catalog.texts`
    path: str | None = None  # the file that it came from: its name, unless it is in an archive or is `kept`
    stamp: tuple[int, ...] = ()  # while the file has this size and these times, it is not read again
    options: Options | None = None  # the reading options that it was read with
    fields: tuple[str, ...] = ()  # the columns or keys that were read
    copy_in: str | None = None  # the batch that this name came in, if its text counts in another
    target: str | None = None  # where `path` led, if that was through a link
    reader_version: int = 1  # `reading.VERSION` when it was read. A newer reader reads the file again.


class Archive(NamedTuple):
    """The state of a zip or tar file whose members are all indexed. While that holds, it is not read again."""

    stamp: tuple[int, ...]
    options: Options


def kept_name(name: str, text: bytes) -> str:
    """PATH@HASH: the name under which a file's old text is kept, once the file holds another."""
    return f"{name}@{text.hex()[:12]}"


def is_kept(name: str, source: Source) -> bool:
    """Whether this is a `kept_name`."""
    return bool(source.path) and name != source.path and name.startswith(f"{source.path}@")


def lineage(path: str) -> Iterator[str]:
    """The path, and then each folder above it."""
    tail = path
    while tail:
        yield path
        path, tail = os.path.split(path)


@dataclass
class Catalog:
    sources: dict[str, Source] = field(default_factory=dict)  # by name
    texts: dict[bytes, Text] = field(default_factory=dict)  # those that some source holds, by hash
    batches: dict[str, bool] = field(default_factory=dict)  # the latest last: whether taoci numbered it
    inputs: dict[str, Options] = field(default_factory=dict)  # each INPUT, and the options given for it
    archives: dict[str, Archive] = field(default_factory=dict)
    batches_made: int = 0  # removed ones included

    @classmethod
    def read(cls, folder: Path, ref: FileRef | None) -> "Catalog":
        if not ref:
            return cls()
        sources, texts, batches, inputs, archives, batches_made = catalog_fields(SealedFile(folder, ref).directory())
        return cls(
            {name: Source(*source) for name, source in sources.items()},
            {digest: _text(*text) for digest, text in texts.items()},
            batches,
            inputs,
            dict(zip(archives, map(Archive._make, archives.values()), strict=True)),
            batches_made,
        )

    def write(self, folder: Path) -> FileRef:
        """Names of batches and inputs that hold nothing any more are left out, so that no trace stays."""
        used = self.batch_names()
        batches = {name: numbered for name, numbered in self.batches.items() if name in used}
        with SealedWriter(folder, "catalog") as writer:
            return writer.seal(
                (self.sources, self.texts, batches, self.used_inputs(), self.archives, self.batches_made)
            )

    def blocks(self) -> Iterator[bytes]:
        """All that is counted, in the order of arrival. A block comes as often as texts hold it."""
        return (block for text in self.texts.values() for block in text.blocks)

    def settle(self) -> None:
        """Drop the texts that no name holds. One that only copies hold passes to the batch of the first."""
        held = {source.text for source in self.sources.values()}
        self.texts = {digest: text for digest, text in self.texts.items() if digest in held}
        copies = {name: source for name, source in self.sources.items() if source.copy_in}
        owned = {source.text for source in self.sources.values() if not source.copy_in} if copies else set()
        for name, source in copies.items():
            assert source.copy_in
            if source.text not in owned:
                self.texts[source.text] = self.texts[source.text].in_batch(source.copy_in)
                owned.add(source.text)
            if self.texts[source.text].batches <= {source.copy_in}:
                self.sources[name] = source._replace(copy_in=None)

    def labelled_texts(self) -> set[bytes]:
        """Those whose records name their batches. The same words under other dates or labels are another text."""
        return {source.text for source in self.sources.values() if (source.options or {}).get("batch_field")}

    def equal_texts(self, other: "Catalog") -> dict[bytes, bytes]:
        """For each text, the first of `other`'s that has the same wording, where that is another text."""
        first = {text.wording: digest for digest, text in reversed(other.texts.items())}
        labelled = self.labelled_texts()
        return {
            digest: equal
            for digest, text in self.texts.items()
            if (equal := first.get(text.wording, digest)) != digest
            and (digest not in labelled or text.shares == other.texts[equal].shares)
        }

    def rename_texts(self, digests: Mapping[bytes, bytes]) -> None:
        """Give texts other digests. If a text has that digest already, it stays, and the names become copies of it."""
        for name, source in self.sources.items():
            if digest := digests.get(source.text):
                own = max(self.texts[source.text].batches, default=None) if digest in self.texts else None
                self.sources[name] = source._replace(text=digest, copy_in=source.copy_in or own)
        self.texts = {
            digests.get(old, old): self.texts.get(digests.get(old, old), text) for old, text in self.texts.items()
        }

    def similar_to(self, asked: Sequence[bytes]) -> list[tuple[str, str]]:
        """Pairs of names whose texts are nearly the same, and both count. One text of each pair is from `asked`."""
        sketches = {digest: text.sketch for digest, text in self.texts.items()}
        names = {source.text: name for name, source in reversed(self.sources.items())}
        pairs = set()
        for pair in most_similar(sketches, asked, list(sketches), _NEARLY_THE_SAME):
            shorter, longer = sorted(self.texts[digest].characters for digest in pair)
            if shorter >= _NEARLY_THE_SAME * longer:
                first, second = sorted(names[digest] for digest in pair)
                pairs.add((first, second))
        return sorted(pairs)

    @cached_property
    def similar(self) -> list[tuple[str, str]]:
        """All such pairs, for a catalog that no longer changes."""
        return self.similar_to(list(self.texts))

    def used_inputs(self) -> dict[str, Options]:
        """The INPUTs that still have a source at or under them."""
        paths = {source.path for source in self.sources.values() if source.path}
        folders = {path.rpartition(os.sep)[0] + os.sep for path in paths}
        paths.update(place for folder in folders for place in lineage(os.path.dirname(folder)))
        return {path: options for path, options in self.inputs.items() if path in paths}

    def batch_names(self) -> set[str]:
        """The names of the batches that hold text, or a copy of a text."""
        names = {batch for text in self.texts.values() for batch, characters in text.shares if characters}
        return names | {source.copy_in for source in self.sources.values() if source.copy_in}

    def counted_batches(self) -> Batches:
        characters: Counter[str] = Counter()
        for text in self.texts.values():
            for batch, found in text.shares:
                characters[batch] += found
        return Batches({name: characters[name] for name in self.batches if characters[name]}, self.batches)

    def batch_characters(self) -> dict[str, int]:
        """The batches that hold text, oldest first."""
        return self.counted_batches().characters

    def free_number(self, taken: Container[str] = ()) -> str:
        """A name for a batch that the user has not named: its place among all that there have been."""
        numbers = map(str, count(self.batches_made + 1))
        return next(name for name in numbers if name not in self.batches and name not in taken)

    def make_latest(self, batch: str, numbered: bool = False) -> None:
        self.batches_made += batch not in self.batches
        self.batches[batch] = self.batches.pop(batch, numbered)


def _text(blocks: Any, opening: bytes, units: int, shares: Any, stretches: Any, starts: Any, *rest: Any) -> Text:
    earlier = rest[0] and tuple(map(Version._make, rest[0]))
    return Text(blocks, opening, units, tuple(map(Share._make, shares)), stretches, starts, earlier, *rest[1:])
