"""A tally of one reading of a list: how many candidates passed, and how many each filter removed."""

from collections import Counter

from taoci.listing.filters import USUAL_COLUMNS
from taoci.listing.selection import Selection


class Account:
    selection: Selection

    def __init__(self, columns: tuple[str, ...] = USUAL_COLUMNS, figures: bool = True) -> None:
        self.columns = columns  # that the reader wants
        self.listed = 0  # before `top`
        self.removed: Counter[str] = Counter()
        self.complete = False
        # Whether the reader needs exact counts, PMI or entropies. If not, a changed index need not be walked.
        self.figures = figures and not {"count", "pmi", "left_entropy", "right_entropy"}.isdisjoint(columns)

    def why_empty(self) -> str:
        """A line for each filter that removed candidates, with the option to lower."""
        chosen = self.selection
        if chosen.filters.accepted and not len(chosen.kept):
            return "No words have been accepted yet. Accept some with `taoci review STORE`."
        removed = {
            name: count for name, count in self.removed.items() if count and name not in ("accepted", "candidate")
        }
        if not removed:
            remedy = "Lower `min_count`, or add more text." if chosen.min_count > 1 else "Add more text."
            return f"No words to list: 0 candidates have a count of {chosen.min_count} or more. {remedy}"
        total = sum(removed.values())
        lines = [f"No words to list. Of {total:,} candidate{'s' * (total != 1)}, the filters removed:"]
        width = len(f"{max(removed.values()):,}")
        lines += [f"  {count:>{width},} {self._reason(name)}" for name, count in removed.items()]
        if "min_count" not in removed and chosen.min_count > 1:
            lines.append(f"A candidate needs a count of {chosen.min_count}; lower `min_count` for more of them.")
        return "\n".join(lines)

    def _reason(self, name: str) -> str:
        chosen = self.selection
        pmi = ",".join(f"{value:.4g}" for value in (chosen.min_pmi or ())[:5])
        return {
            "min_count": f"with a count under {chosen.min_count}: lower `min_count`",
            "min_score": f"with a score under {chosen.min_score or 0:g}: lower `min_score`, or use `all`",
            "min_pmi": f"with a PMI under {pmi}: lower `min_pmi`",
            "min_entropy": f"with an entropy under {chosen.min_entropy or 0:g}: lower `min_entropy`",
            "min_len": f"with under {chosen.filters.min_len} characters: lower `min_len`",
            "kind": f"that are no {' or '.join(chosen.filters.kind)}: drop `kind`",
            "grain": 'that are only words side by side: drop `grain="fine"`',
            "rejected": "rejected in review: `all` lists them",
            "known": "in a `known` file: drop `known`",
            "new": "in the general dictionary: drop `new`",
            "trend": "not clearly commoner here than in the other text: `all` lists them",
        }[name]
