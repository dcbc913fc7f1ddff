"""Changes to an excerpt that teach what the open texts have too little of. What they plant has a sure label."""

from training.disguises import formulas, people, short_lines, terms
from training.disguises.draft import Draft


def disguise(draft: Draft) -> None:
    """Apply each disguise with a chance that suits the text's genre."""
    story = draft.genre.narrative
    for chance, change in (
        (0.9 if story else 0.3, people.cast),
        (0.85 if story else 0.2, people.places_and_groups),
        (0.45 if story else 0.7, terms.terms),
        (0.05 if story else 0.4, formulas.forms),
        (0.25 if draft.genre.informal else 0.1, short_lines.comments),
        (0.05 if story else 0.2, short_lines.queries),
        (0.2, formulas.litter),
    ):
        if draft.random.random() < chance:
            change(draft)
