"""What has happened to each file that a run has read: which stored text its text comes from, and how."""

import os
from collections import defaultdict
from collections.abc import Container, Iterator
from itertools import accumulate
from typing import TYPE_CHECKING, Literal, NamedTuple

from taoci.reading import VERSION
from taoci.reading.dates import DateError, batch_of_path
from taoci.store.catalog import Source, Text, is_kept
from taoci.store.similarity import most_similar
from taoci.updating.disk import Disk, rotates
from taoci.updating.growth import kept_units, openings
from taoci.updating.sources import Arrival
from taoci.updating.update import Update

if TYPE_CHECKING:  # Importing it loads numba, which a run that finds no change does without.
    from taoci.updating.edits import Edit

Edits = dict[tuple[Text, Text, bool], "Edit"]  # the comparisons that a run has made
_WORTH_COMPARING = 0.3  # the similarity of two sketches
_TELLING = 100  # characters. A shorter text may stand in a far longer one by chance.
_MOST_SEARCHED = 1000  # of a run's new texts, the longest


class Origin(NamedTuple):
    """The stored text that a file's text comes from. "reread" is the same file, or the same words, read differently."""

    how: Literal["reread", "grown", "edited"]
    digest: bytes
    kept: int = 0  # the units that a grown text has in common with it


def _name_two_days(one: str, other: str) -> bool:
    """Whether both paths hold a date, and these differ."""
    try:
        return batch_of_path(one, "", "day") != batch_of_path(other, "", "day")
    except DateError:
        return False


class Changes:
    """Texts are named by their digests. A name is `gone` if it has no file any more, and otherwise it is living."""

    def __init__(
        self, update: Update, arrivals: dict[str, Arrival], gone: Container[str], disk: Disk, edits: Edits
    ) -> None:
        self._sources, self._texts, self._packs = update.catalog.sources, update.catalog.texts, update.packs
        self._gone, self._disk, self._edits, self._work = gone, disk, edits, update.work
        self._labelled = update.catalog.labelled_texts()
        self.holders: dict[bytes, list[str]] = defaultdict(list)  # the names that held each text before this run
        for name, source in self._sources.items():
            self.holders[source.text].append(name)
        untouched = [source for name, source in self._sources.items() if name not in arrivals and name not in gone]

        self.arrivals = dict(arrivals)
        # For each new text, the name that decides its batches: if possible one that the index knows, and no copy.
        self.bringers: dict[bytes, str] = {}
        self.stands_for: dict[bytes, bytes] = {}  # a new text, and the stored one that it replaces under every name
        self._unite_copies(untouched)
        digests = {name: new.digest for name, new in self.arrivals.items()}
        known = self._sources.keys() & digests.keys()
        self.rewritten = sorted(name for name in known if self._sources[name].text != digests[name])
        self.changed = (digests.keys() - known).union(self.rewritten)  # the new names too
        self.living = {source.text for source in untouched}.union(digests.values())

        self.origins = dict(self._rereads_and_growths())
        self.carried_on = {digest for name, digest in digests.items() if name in self.changed}
        self.carried_on.update(origin.digest for origin in self.origins.values())
        self.origins.update(dict(self._edits_in_place()))
        # Each text that no living name holds, with the name of its edited version, and the characters that were lost.
        self.edited_into: dict[bytes, tuple[str, int]] = {}
        self._find_edited_versions()

    def _unite_copies(self, untouched: list[Source]) -> None:
        """Texts with the same wording are one. The stored one stays, unless no file would be read that way now."""
        current = {new.digest for new in self.arrivals.values()}
        current.update(source.text for source in untouched if source.reader_version == VERSION or not source.path)
        by_wording: dict[bytes, list[tuple[bytes, Text]]] = defaultdict(list)
        for digest, text in self._texts.items():
            by_wording[text.wording].append((digest, text))
        known = [name for name in self.arrivals if name in self._sources]
        for name in dict.fromkeys([*sorted(known, key=lambda name: bool(self._sources[name].copy_in)), *self.arrivals]):
            new = self.arrivals[name]
            if new.digest in self._texts:
                continue
            equals, same = by_wording[new.text.wording], []
            for digest, text in equals:
                # Records with the same words under other dates or labels are another text.
                if not new.has_batches or text.shares == new.text.shares:
                    same.append(digest)
            if same and (digest := next(filter(current.__contains__, same), b"")):
                self.arrivals[name] = new._replace(source=new.source._replace(text=digest))
            else:
                self.bringers[new.digest] = name
                equals.append((new.digest, new.text))
                if same:
                    self.stands_for[new.digest] = same[0]

    def _rereads_and_growths(self) -> Iterator[tuple[str, Origin]]:
        left_behind, namesakes = defaultdict(list), {}
        for digest in self._texts.keys() - self.living:
            left_behind[self._texts[digest].opening].append(digest)
        for name, source in self._sources.items():
            if source.stamp and (name in self._gone or source.reader_version != VERSION):
                namesakes[os.path.basename(name), source.stamp[0]] = name

        # A new name can only go on from a text that one of these holds.
        for name in sorted(self.changed) if left_behind or namesakes or self.stands_for else self.rewritten:
            source, text = self.arrivals[name].source, self.arrivals[name].text
            digest, old, is_new = source.text, self._sources.get(name), source.text not in self._texts
            if old and old.stamp and old.stamp == source.stamp:
                if is_new and old.reader_version != VERSION and old.options == source.options:
                    self.stands_for.setdefault(digest, old.text)
                yield name, Origin("reread", old.text)
                continue
            other = namesakes.get((os.path.basename(name), source.stamp[0])) if namesakes and source.stamp else None
            if is_new and other and not old and self._is_same_file(other, name):
                self.stands_for.setdefault(digest, self._sources[other].text)
            if digest in self.stands_for:
                yield name, Origin("reread", self.stands_for[digest])
            elif source.path and text.blocks and (old or left_behind):
                olds = [old.text] if old else []
                if left_behind and is_new:
                    alike = sorted(old for key in openings(text.blocks, self._packs) for old in left_behind[key])
                    olds += (old for old in alike if not self._has_other_batches(old, text))
                for earlier in sorted(dict.fromkeys(olds), key=lambda old: -self._texts[old].units):
                    if kept := kept_units(self._texts[earlier], text.blocks, self._packs):
                        yield name, Origin("grown", earlier, kept)
                        break

    def _is_same_file(self, other: str, name: str) -> bool:
        """Whether two files of one name and size are one, although options or a newer reader gave other texts."""
        old, new, new_text = self._sources[other], self.arrivals[name].source, self.arrivals[name].text
        if other in self._gone and old.stamp == new.stamp:  # its folder was moved
            return old.text not in self.living
        if old.reader_version == VERSION or old.options != new.options or _name_two_days(other, name):
            return False
        text = self._texts[old.text]  # The newer reader may leave text out, or find more.
        return any(self._compare(*pair).keeps_nearly_all for pair in ((text, new_text), (new_text, text)))

    def _has_other_batches(self, old: bytes, new: Text) -> bool:
        """Records on other dates, or under other labels, do not come from these, even if their words are the same."""
        return old in self._labelled and not self._texts[old].batches <= new.batches

    def _edits_in_place(self) -> Iterator[tuple[str, Origin]]:
        for name in (name for name in self.rewritten if name not in self.origins):
            own = self._sources[name].text
            if self.arrivals[name].digest in self._texts and self.lives_on(own):
                continue
            # However alike two days' logs are, one is no edit of the other.
            has_rotated = (own in self.carried_on or self._is_handed_on(name)) and self._is_log(name)
            if not has_rotated and not self.edit(own, name).loses_most:
                yield name, Origin("edited", own)

    def _find_edited_versions(self) -> None:
        """A file that was both moved and edited, or a backup that was deleted after its original was edited."""
        # An orphan is a stored text that no living name holds or continues.
        settled = self.living | self.carried_on | {origin.digest for origin in self.origins.values()}
        orphans = [digest for digest in self._texts if digest not in settled and not self._is_archived(digest)]
        if not orphans:
            return
        files = {name: source for name, source in self._sources.items() if source.path and name not in self._gone}
        names = {source.text: name for name, source in files.items() if name not in self.arrivals}
        names |= {new.digest: name for name, new in self.arrivals.items() if new.source.path}
        names |= {digest: name for digest, name in self.bringers.items() if digest in names}
        texts = self._texts | {digest: self.arrivals[name].text for digest, name in self.bringers.items()}
        sketches = {digest: text.sketch for digest, text in texts.items()}
        unlike = set()  # Comparing is slow, so a text is not tried again once its best match has failed.
        for old, new in most_similar(sketches, orphans, list(names), _WORTH_COMPARING):
            if new not in unlike and self._may_become(old, names[new], texts[new]):
                if (edit := self._compare(texts[old], texts[new])).keeps_nearly_all:
                    self._note_edit(old, names[new], edit.lost)
                else:
                    unlike.add(new)

        # Sketches miss a text inside a far longer one, such as a chapter in a book. So search this run's new texts for
        # the latest orphans, but for no more of them than those texts could hold.
        news = [new for new, name in self.bringers.items() if new in names and self._is_mostly_new(name)]
        news = sorted(news, key=lambda new: -texts[new].units)[:_MOST_SEARCHED]
        room = sum(texts[new].characters for new in news) / 0.9
        olds = [old for old in reversed(orphans) if old not in self.edited_into and 0 < texts[old].characters <= room]
        totals = accumulate(texts[old].characters for old in olds)
        olds = [old for old, total in zip(olds, totals, strict=True) if total <= room]
        if not olds:
            return
        from taoci.updating.edits import find_within

        found = find_within(map(texts.__getitem__, olds), [texts[new] for new in news], self._packs, self._work)
        for old, new, lost in ((olds[i], news[j], lost) for i, j, lost in found):
            is_telling = texts[old].characters >= min(_TELLING, texts[new].characters / 4)
            if is_telling and self._may_become(old, names[new], texts[new]):
                self._note_edit(old, names[new], lost)

    def _is_mostly_new(self, name: str) -> bool:
        origin = self.origins.get(name)
        return not origin or 0 < 2 * origin.kept <= self.arrivals[name].text.units

    def _may_become(self, old: bytes, name: str, new: Text) -> bool:
        return not _name_two_days(self.holders[old][0], name) and not self._has_other_batches(old, new)

    def _note_edit(self, old: bytes, name: str, lost: int) -> None:
        self.edited_into[old] = name, lost
        if name in self.arrivals and self.arrivals[name].digest in self.bringers:
            self.origins.setdefault(name, Origin("edited", old))

    def _is_archived(self, digest: bytes) -> bool:
        """Whether it is kept on purpose as PATH@HASH, or is about to be."""
        names = self.holders[digest]
        return any(self.rotates(name) if name in self.changed else is_kept(name, self._sources[name]) for name in names)

    def lives_on(self, digest: bytes) -> bool:
        """Whether a living name has this text after the run: whole, grown or reread."""
        return digest in self.living or digest in self.carried_on or not self._texts[digest].characters

    def rotates(self, name: str) -> bool:
        return self._is_log(name) or self._is_handed_on(name)

    def _is_log(self, name: str) -> bool:
        return rotates(name, self._sources, self.arrivals[name].source, self.changed, self._disk)

    def _is_handed_on(self, name: str) -> bool:
        """Whether its new text is one that another file had, and no longer has."""
        origin = self.origins.get(name)
        digest = origin.digest if origin and origin.how == "grown" else self.arrivals[name].digest
        return any(other in self.changed for other in self.holders[digest])

    def _compare(self, old: Text, new: Text, reread: bool = False) -> "Edit":
        from taoci.updating.edits import compare

        if (key := (old, new, reread)) not in self._edits:
            self._edits[key] = compare(*key, self._packs, self._work)
        return self._edits[key]

    def edit(self, old: bytes, name: str) -> "Edit":
        """How the text that has arrived under this name differs from an old one."""
        is_reread = self.origins.get(name) == Origin("reread", old)
        return self._compare(self.as_held(old, name), self.arrivals[name].text, is_reread)

    def as_held(self, digest: bytes, name: str) -> Text:
        """A stored text. If this name was a copy of it and now differs, the text starts in the batch of that copy."""
        source, text = self._sources.get(name), self._texts[digest]
        is_shared = self.stands_for.get(self.arrivals[name].digest) == digest
        if source and source.text == digest and source.copy_in and not is_shared:
            return text.in_batch(source.copy_in)
        return text
