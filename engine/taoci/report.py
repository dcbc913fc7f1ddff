"""The results that adding, merging and removing return."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass
class Report:
    added: int = 0
    grown: int = 0
    replaced: int = 0
    unchanged: int = 0
    duplicates: int = 0  # moved or copied: the index had their text under another name
    passed_over: Counter[str] = field(default_factory=Counter)  # files by reason
    failures: list[str] = field(default_factory=list)
    characters: int = 0  # word characters gained
    dropped: int = 0  # word characters that replaced files had, and the index no longer has
    batches: list[str] = field(default_factory=list)  # that gained text
    decisions: int = 0  # that a merge carried over

    @property
    def batch(self) -> str | None:
        return self.batches[-1] if self.batches else None

    def __str__(self) -> str:
        skipped = {"unchanged": self.unchanged, "moved or copied": self.duplicates, **self.passed_over}
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped.items() if count)
        parts = [f"Added {self.added:,} source{'' if self.added == 1 else 's'}"]
        parts += [f"extended {self.grown:,}"] if self.grown else []
        parts += [f"replaced {self.replaced:,}" + (f" (dropping {self.dropped:,} characters)" if self.dropped else "")]
        parts += [f"skipped {sum(skipped.values()):,}" + (f" ({reasons})" if reasons else "")]
        parts += [f"left out {len(self.failures):,}"] if self.failures else []
        several = f" in {len(self.batches):,} batches" if self.batches else ""
        where = f" in batch {self.batch}" if len(self.batches) == 1 else several
        carried = f" Carried over {self.decisions:,} review decision{'s' * (self.decisions != 1)}." * bool(
            self.decisions
        )
        return f"{', '.join(parts)}: {self.characters:+,} characters{where}.{carried}"


@dataclass
class Removed:
    sources: int  # how many went, or lost a part
    holders: list[str]  # the other sources that still hold some of the removed text


def first_of(items: Sequence[str], shown: int = 3) -> str:
    """The first few, for a message."""
    return "; ".join([*items[:shown], *([f"and {len(items) - shown:,} more"] if len(items) > shown else [])])
