"""From what has happened to each file (changes.py) to the steps that change the catalog, and the run's report."""

from collections.abc import Container, Iterable, Iterator
from typing import Literal, NamedTuple

from taoci.report import Report, first_of
from taoci.store.catalog import Source, Text, Version, is_kept, kept_name
from taoci.updating.changes import Changes, Edits
from taoci.updating.disk import Disk
from taoci.updating.growth import extended
from taoci.updating.sources import Arrival
from taoci.updating.update import Update

GUARDED_CHARACTERS = 500
_LOSS = (
    "{name} was not indexed: it has lost {lost:,} of its {characters:,} characters, and the index may be their only "
    "copy. Use `replace=True` to drop them, or `keep_old=True` to keep both texts."
)

OnLoss = Literal["refuse", "replace", "keep"]  # what to do about a file that has lost most of its text


class Step(NamedTuple):
    """A change that readers see all at once."""

    sources: dict[str, Source | None]  # None drops a name
    texts: dict[bytes, Text]
    units: int  # how much text has to be counted


class Planner:
    """`refused` are the files that were left out to protect their old text. `gone` are the names that have no file."""

    def __init__(
        self, update: Update, arrivals: dict[str, Arrival], gone: Container[str], disk: Disk, on_loss: OnLoss
    ) -> None:
        self._update, self._gone, self._on_loss = update, gone, on_loss
        self._sources, self._texts = update.catalog.sources, update.catalog.texts
        self.refused: dict[str, str] = {}
        edits: Edits = {}
        while True:  # A refused file may have been the one to carry another's old text on.
            taken = {name: arrival for name, arrival in arrivals.items() if name not in self.refused}
            self.changes = Changes(update, taken, gone, disk, edits)
            if not (losses := dict(self._losses()) if on_loss == "refuse" else {}):
                break
            self.refused |= losses

    def _is_overwritten(self, name: str) -> bool:
        """Whether this file has another text now, and no other name, living or gone, will have its old one."""
        changes, old = self.changes, self._sources.get(name)
        if not old or changes.lives_on(old.text) or old.text in changes.edited_into:
            return False
        origin = changes.origins.get(name)
        return not (origin and origin.digest == old.text) and not self._gone_holders([old.text])

    def _losses(self) -> Iterator[tuple[str, str]]:
        for name in filter(self._is_overwritten, self.changes.rewritten):
            old = self._sources[name].text
            characters = self._texts[old].characters
            if characters >= GUARDED_CHARACTERS and not self.changes.rotates(name):
                edit = self.changes.edit(old, name)
                if edit.loses_most and edit.lost >= GUARDED_CHARACTERS:
                    yield name, _LOSS.format(name=name, lost=edit.lost, characters=characters)

    def _gone_holders(self, digests: Iterable[bytes]) -> list[str]:
        return [name for digest in digests for name in self.changes.holders.get(digest, ()) if name in self._gone]

    def steps(self, batch: str, report: Report) -> list[Step]:
        """New text goes to `batch`, unless it names its own."""
        changes = self.changes
        report.failures += self.refused.values()
        texts, gaining = {}, dict.fromkeys(report.batches)
        for digest, name in changes.bringers.items():
            texts[digest] = self._new_text(name, batch)
            gaining |= dict.fromkeys(self._gaining_batches(texts[digest], name, batch))
        report.batches = list(gaining)
        dropped = {old: lost for old, (_, lost) in changes.edited_into.items()}
        steps = {name: self._step(name, texts, batch, report, dropped) for name in changes.arrivals}
        report.dropped += sum(dropped.values())

        # A deleted copy is forgotten if another text has grown from it, or is an edited version of it.
        earlier = {version.digest for text in self._texts.values() for version in text.earlier}
        outgrown = (digest for digest in earlier if changes.changed.isdisjoint(changes.holders.get(digest, ())))
        forgotten = Step(dict.fromkeys(self._gone_holders(outgrown)), {}, 0)
        for old, (name, _) in changes.edited_into.items():
            steps.get(name, forgotten).sources.update(dict.fromkeys(self._gone_holders([old])))
        if pairs := [f"{name} (was {changes.holders[old][0]})" for old, (name, _) in changes.edited_into.items()]:
            self._update.work.notice(f"Only the version that is on the disk counts now: {first_of(pairs)}.")
        # Texts that only change hands go first, so that none is taken out and then counted again.
        needed = (step for step in (*steps.values(), forgotten) if step.sources)
        return sorted(needed, key=lambda step: not step.texts.keys() <= self._texts.keys())

    def _new_text(self, name: str, batch: str) -> Text:
        """With its batches: what it has from an old text stays in that one's."""
        new, origin = self.changes.arrivals[name], self.changes.origins.get(name)
        text = new.text
        if origin and origin.how == "grown":
            text = text._replace(earlier=(*self._texts[origin.digest].earlier, Version(origin.kept, origin.digest)))
        if new.has_batches:
            return text
        if new.batch or not origin:
            return text.in_batch(new.batch or batch)
        if origin.how == "grown":
            return extended(self.changes.as_held(origin.digest, name), origin.kept, text, batch, self._update.packs)
        return self.changes.edit(origin.digest, name).text(batch)

    def _gaining_batches(self, text: Text, name: str, batch: str) -> list[str]:
        new, origin = self.changes.arrivals[name], self.changes.origins.get(name)
        if not (new.has_batches or new.batch):
            return [batch] if batch in text.batches else []
        had = set(self._texts[origin.digest].shares if origin else ())
        return [share.batch for share in text.shares if share.characters and share not in had]

    def _step(self, name: str, texts: dict[bytes, Text], batch: str, report: Report, dropped: dict[bytes, int]) -> Step:
        """One file's step, which is also counted in the report. `texts` are the new texts, with their batches."""
        changes = self.changes
        new, origin, old = changes.arrivals[name], changes.origins.get(name), self._sources.get(name)
        brings, text = changes.bringers.get(new.digest) == name, texts.get(new.digest) or self._texts[new.digest]
        former = changes.stands_for.get(new.digest) if brings else None  # the stored text that this one stands for
        is_holder = old is not None and old.text == former
        copy_in = None if brings and not is_holder else self._copy_in(name, batch)
        names: dict[str, Source | None] = {name: new.source._replace(copy_in=copy_in) if copy_in else new.source}
        if name not in changes.changed:
            report.unchanged += 1
            return Step(names, {new.digest: text}, 0)

        if former:  # Its other names follow.
            others = (other for other in changes.holders[former] if other not in changes.arrivals)
            names |= {other: self._sources[other]._replace(text=new.digest) for other in others}
        # A name that is gone, whose text turns up under another, was moved or copied.
        if new.source.path and self._gone:
            olds = [new.digest, *(version.digest for version in text.earlier)]
            names |= dict.fromkeys(self._gone_holders([*olds, former] if former and not is_holder else olds))
        is_replaced = is_holder or (old is not None and self._leave_old_text(name, names, dropped))
        kept = origin.kept if origin else 0
        if kept and (new.text.units > kept or brings):
            report.grown += 1
        elif is_replaced or (origin and origin.how == "edited" and origin.digest in changes.edited_into):
            report.replaced += 1
        elif brings and not (origin and origin.how == "reread"):
            report.added += 1
        else:
            report.duplicates += 1
        return Step(names, {new.digest: text}, brings * (text.units - kept))

    def _leave_old_text(self, name: str, names: dict[str, Source | None], dropped: dict[bytes, int]) -> bool:
        """Settle what becomes of the text that this file had. Returns False if it goes on under another name."""
        changes, old, origin = self.changes, self._sources[name], self.changes.origins.get(name)
        is_own = bool(origin and origin.digest == old.text)
        is_reread = is_own and origin is not None and origin.how == "reread"
        if old.text in changes.living or (changes.lives_on(old.text) and not is_reread):
            return is_reread or old.text not in changes.carried_on
        if is_own:  # Its deleted copies go too, or the old text would count beside the new.
            gone = self._gone_holders([old.text])
            names |= {other: None for other in gone if not is_kept(other, self._sources[other])}
        elif not self._is_overwritten(name):
            return False
        elif self._on_loss == "keep" or (self._on_loss == "refuse" and changes.rotates(name)):
            kept = kept_name(name, old.text)
            names[kept] = Source(old.text, name, copy_in=old.copy_in, target=old.target)
            self._update.work.notice(f"The old text is kept as {kept}.")
            return False
        dropped.setdefault(old.text, changes.edit(old.text, name).lost)
        return True

    def _copy_in(self, name: str, batch: str) -> str | None:
        """The batch in which this name came, for a text that another name brings or has brought."""
        changes = self.changes
        new, origin = changes.arrivals[name], changes.origins.get(name)
        if new.has_batches or not new.text.characters:
            return None
        if new.batch:
            return new.batch
        if name in self._sources and (name not in changes.changed or (origin and origin.how == "reread")):
            return self._sources[name].copy_in
        for other in changes.holders.get(new.digest, ()):
            if other in changes.changed or other in self._gone:  # a move, which changes no batch
                return self._sources[other].copy_in
        return batch
