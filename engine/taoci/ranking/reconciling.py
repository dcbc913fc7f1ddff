"""Rules that correct the network's answers about one part's strings, mostly by making them agree with one another.

Each rule is a function that adjusts the network's logits. docs/ranking.md gives an example of each.
"""

import re

import numpy as np

from taoci.ranking.evidence import Evidence, share_within
from taoci.ranking.features import PAIR_ROWS, pair_rows
from taoci.ranking.network import KIND, WORD, logistic, softmax
from taoci.ranking.part import Part
from taoci.ranking.visits import places_to_visit
from taoci.runtime.arrays import F32, F64, I32, I64, U8, Array, Bools
from taoci.runtime.kernels import tight_kernel
from taoci.text.choices import KINDS
from taoci.text.roles import Role, roles
from taoci.text.spelling import code_points, strings_of

TITLES = (
    "先生", "太太", "夫人", "小姐", "医生", "教授", "上校", "神父", "伯爵", "大叔", "老师",
    "同志", "将军", "公爵", "船长", "大师", "中尉", "少校", "队长", "大夫", "律师", "牧师",
    "主教", "和尚", "道长", "老爷", "少爷", "姑娘", "大妈", "爷爷", "经理", "博士",
)  # fmt: skip
OFFICES = (
    "总统", "总理", "主席", "部长", "书记", "市长", "外长", "首相", "国王", "议长", "局长",
    "主任", "董事长", "发言人", "教练", "秘书长", "代表",
)  # fmt: skip
_TITLED = re.compile(f"(.+?)[总副]?(?:{'|'.join(TITLES + OFFICES)})|.*(?:{'|'.join(OFFICES)})(.+)")

# The penalties, the bonuses and the weight are in logits. docs/quality.md says on which texts they were chosen.
_FRAGMENT_PENALTY = 1.5
_INSIDE = (0.65, 0.9)  # between these shares of uses inside listed words, the penalty rises from nothing to all
_ENOUGH_APART = 25  # uses outside them, at which it has fallen to nothing again
_LATIN_BONUS = 0.6
_EVIDENT_BONUS = 1.0
# Each range takes that bonus from nothing to all: PMI over the most that it could be, the lower entropy, and log2 uses.
_COHESIVE, _FREE, _COMMON = (0.6, 0.9), (2, 4), (4, 7)
_TITLE_PENALTY = 3.5
_PEER_WEIGHT = 6.0
UNUSUAL = (3, 7)  # bits by which a word is commoner here than in general: below these, it keeps its usual kind
_LIKELY = 0.15  # a string with a lower score is not taken for a word here
_PRIOR = 2.0  # imaginary words of the usual kinds beside each neighbour, so that a rare neighbour says little


def reconcile(part: Part, evidence: Evidence, rows: I64, logits: F32) -> None:
    """Adjust the logits of these rows in place."""
    for rule in (prefer_names_to_titles, mark_down_fragments, mark_up_evident_words, mark_up_latin_terms):
        rule(evidence, rows, logits)
    adopt_kinds_of_peers(part, evidence, rows, logits)


def prefer_names_to_titles(evidence: Evidence, rows: I64, logits: F32) -> None:
    """Mark down a likely person with a title or an office, as 达西先生 is. A bare surname keeps it, as in 孙小姐."""
    likely, is_person = logistic(logits[:, WORD]) >= _LIKELY, logits[:, KIND].argmax(axis=1) == KINDS.index("person")
    long = np.flatnonzero(likely & (evidence.grams.length[rows] > 3))

    def spelled(some: Array) -> list[str]:
        chars = code_points(evidence.grams.spell(rows[some]))
        return list(strings_of(evidence.dictionary.simplified.take(chars, mode="clip")).tolist())

    names = set(spelled(likely & is_person))
    for number, parts in zip(long.tolist(), map(_TITLED.fullmatch, spelled(long)), strict=True):
        if parts and names.intersection(parts.groups()):
            logits[number, WORD] -= _TITLE_PENALTY


def mark_down_fragments(evidence: Evidence, rows: I64, logits: F32) -> None:
    """Mark a new string down if it seldom occurs outside listed words."""
    listed, within = np.zeros(len(evidence.bits), np.float32), np.zeros((len(evidence.bits), 2), np.float32)
    listed[rows] = logistic(4 * logits[:, WORD])  # nearly 0 or 1, but with no jump at the cut
    share_within(evidence.grams, listed, within)
    inside = np.minimum(within[rows].max(axis=1), 1)
    apart = evidence.grams.occurrences[rows] * (1 - inside)
    penalty = np.interp(inside, _INSIDE, (0, _FRAGMENT_PENALTY)) * np.maximum(1 - apart / _ENOUGH_APART, 0)
    logits[:, WORD] -= penalty * ~evidence.is_known(rows)


def mark_up_evident_words(evidence: Evidence, rows: I64, logits: F32) -> None:
    """A common string that never comes apart and stands anywhere is a word, however strange the text is."""
    grams, bits = evidence.grams, evidence.bits[rows]
    cohesion = grams.pmi[rows] / (np.log2(2 + grams.characters) - bits)
    figures = (cohesion, _COHESIVE), (grams.entropy[rows].min(axis=1), _FREE), (bits, _COMMON)
    shares = [np.interp(values, span, (0, 1)) for values, span in figures]
    logits[:, WORD] += _EVIDENT_BONUS * np.prod(shares, axis=0) * ~evidence.is_known(rows)


def mark_up_latin_terms(evidence: Evidence, rows: I64, logits: F32) -> None:
    """The labels mostly call a Latin name with a noun a phrase, but readers of technical text want many such pairs."""
    has_letter = (roles()[code_points(evidence.grams.spell(rows))] == Role.LETTER).any(axis=1)
    logits[:, WORD] += _LATIN_BONUS * has_letter


def adopt_kinds_of_peers(part: Part, evidence: Evidence, rows: I64, logits: F32) -> None:
    """Add to each word's logits for the kinds. The commoner the word, the more its neighbours count."""
    likely = np.flatnonzero(logistic(logits[:, WORD]) >= _LIKELY)
    rows, kinds = rows[likely], softmax(logits[likely, KIND]) * logistic(logits[likely, WORD, None]).astype(np.float64)
    usual = (kinds.sum(axis=0) + 1) / (kinds.sum() + kinds.shape[1])
    starts, made = places_to_visit(part, rows, evidence.is_known(rows))
    stops = starts + np.repeat(part.grams.length[rows], made)
    before, after, beyond = (evidence.dictionary.places_of(part.text[at]) for at in (starts - 1, stops, stops + 1))
    sides = before, after, pair_rows(after, beyond)
    trust = np.interp(np.log2(part.grams.occurrences[rows]), (2, 6), (0, _PEER_WEIGHT))
    trust *= np.interp(evidence.burst(rows), UNUSUAL, (0, 1))
    leaning = sum(peer_kinds(neighbours, made, kinds, usual, trust > 0) - np.sqrt(usual) for neighbours in sides)
    logits[likely, KIND] += trust[:, None] * leaning


def peer_kinds(neighbours: Array, made: U8, kinds: Array, usual: F64, asked: Bools) -> F32:
    """How common each kind is among the other words that have a word's neighbours.

    Word n has the next made[n] of `neighbours`, and its vote weighs sqrt(made[n]) in all. The result is the square
    root of a kind's share of the votes beside one neighbour, averaged over the word's neighbours. Only the
    `asked` words get one.
    """
    means, table = np.zeros(kinds.shape, np.float32), np.tile(_PRIOR * usual, (PAIR_ROWS, 1))
    votes = kinds / np.sqrt(made, dtype=np.float64)[:, None]
    _peer_kinds(neighbours.astype(np.int32), made, votes, asked, table, means)
    return means


@tight_kernel
def _peer_kinds(neighbours: I32, made: U8, votes: F64, asked: Bools, table: F64, means: F32) -> None:
    def add(word: int, own: I32, sign: int) -> None:
        for neighbour in own:
            for kind in range(table.shape[1]):
                table[neighbour, kind] += sign * votes[word, kind]

    at = 0
    for word in range(len(made)):
        add(word, neighbours[at : at + made[word]], 1)
        at += made[word]
    at = 0
    for word in range(len(made)):
        own, at = neighbours[at : at + made[word]], at + made[word]
        if not asked[word]:
            continue
        add(word, own, -1)  # a word is no evidence about itself
        for neighbour in own:
            total = 0.0
            for kind in range(table.shape[1]):
                total += table[neighbour, kind]
            for kind in range(table.shape[1]):
                means[word, kind] += np.sqrt(np.float32(table[neighbour, kind] / total))
        for kind in range(table.shape[1]):
            means[word, kind] /= len(own)
        add(word, own, 1)
