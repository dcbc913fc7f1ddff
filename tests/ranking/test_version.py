"""Stored scores are reused while RANKING_VERSION stays the same, so the ranking's output must stay the same too.

After a change that is meant to alter scores, raise RANKING_VERSION and run this file as a script to record them.
"""

import json
from pathlib import Path
from unittest.mock import patch

import pytest

import taoci
from taoci.ranking.settings import RANKING_VERSION
from taoci.runtime import sizes

RECORD = Path(__file__).with_name(f"scores-of-version-{RANKING_VERSION}.json")
LEAST_SCORE = 0.2
ROUNDING = 0.002  # processors round differently


def judgements():
    """The sample story's new words, ranked as one part, and as many parts with a sweep."""
    story, found = (Path(__file__).parents[2] / "samples" / "island.txt").read_text("utf-8").splitlines(), {}
    for way, changes in {"whole": {}, "in parts": {"block_units": 200, "ranked_units": 800}}.items():
        with patch.object(sizes, "SIZES", sizes.SIZES._replace(**changes)), taoci.Index.temporary() as index:
            index.add_texts(story)
            for word in index.words(new=True, min_score=LEAST_SCORE):
                found[f"{way}: {word.word} {word.kind}"] = round(word.score, 4)
    return found


def test_the_scores_are_those_recorded_for_this_version():
    found, recorded = judgements(), json.loads(RECORD.read_text("utf-8"))
    assert len(recorded) > 20
    for key in found.keys() | recorded.keys():
        assert found.get(key, LEAST_SCORE) == pytest.approx(recorded.get(key, LEAST_SCORE), abs=ROUNDING), key


if __name__ == "__main__":
    with RECORD.open("x", encoding="utf-8") as file:  # a version's record is never overwritten
        print(json.dumps(judgements(), ensure_ascii=False, indent=0), file=file)
