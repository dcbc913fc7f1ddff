"""Print the commonest plausible new strings of a text, for a language model to label.

If most of a string's uses have the same characters beside them, those are shown too: 葡萄酒 gives 葡萄〔酒〕.
"""

import argparse
from pathlib import Path

import numpy as np

from taoci.measuring.grams import LEFT, RIGHT
from taoci.measuring.trie import rows_of
from taoci.ranking.cleaning import clean
from taoci.ranking.evidence import Evidence, gather_evidence
from taoci.ranking.judging import judge_part
from taoci.ranking.part import count_part
from taoci.ranking.ranker import shipped_ranker
from taoci.text.choices import LONGEST_TERM
from training.string_labels import withheld

MIN_COUNT = 5
_PLAUSIBLE = 0.02  # the shipped model's score
_COHESIVE, _FREE = 6, 1  # a PMI and an entropy that make a string plausible whatever its score
_USUAL = 0.6  # the share of uses from which a neighbour is shown
_SHOWN = 3  # characters on each side


def plausible_strings(text: str, most: int) -> list[str]:
    ranker, part = shipped_ranker(), count_part(clean([text]), MIN_COUNT, LONGEST_TERM)
    grams, evidence = part.grams, gather_evidence(part.grams, part.uses, False, ranker.dictionary, ranker.segmenter)
    plausible = grams.candidate & (grams.pmi >= _COHESIVE) & (grams.entropy.min(axis=1) >= _FREE)
    plausible[rows_of(grams, judge_part([(b"", text)], ranker, MIN_COUNT, LONGEST_TERM, _PLAUSIBLE).words)] = True
    rows = np.flatnonzero(plausible & ~evidence.is_known(slice(None)))
    rows = rows[np.argsort(-grams.occurrences[rows], kind="stable")[:most]]
    rows = rows[~withheld(grams.spell(rows).tolist())]
    return [_with_neighbours(evidence, row) for row in rows[np.argsort(grams.spell(rows))].tolist()]


def _with_neighbours(evidence: Evidence, row: int) -> str:
    grams, longer = evidence.grams, [row, row]
    for side in [LEFT, RIGHT] * _SHOWN:
        if grams.occurrences[further := evidence.extension[longer[side], side]] >= _USUAL * grams.occurrences[row]:
            longer[side] = further
    string, left, right = grams.spell(np.array([row, *longer])).tolist()
    return f"〔{left.removesuffix(string)}〕{string}〔{right.removeprefix(string)}〕".replace("〔〕", "")


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m training.labelled.to_label", description=__doc__)
    parser.add_argument("text", type=Path, help="a file of WORK_FOLDER/texts")
    parser.add_argument("--most", type=int, default=4_000)
    options = parser.parse_args()
    print(*plausible_strings(options.text.read_text("utf-8"), options.most), sep="\n")
