"""The inputs of the two networks, by name. A model records the names it was trained on, and refuses others."""

from typing import NamedTuple

import numpy as np

from taoci.lexicon.dictionary import TAGS, levels, tags
from taoci.measuring.grams import LEFT, RIGHT
from taoci.ranking import cuts, surroundings
from taoci.ranking.evidence import Evidence, best_splits
from taoci.ranking.network import Features, Knowledge
from taoci.ranking.visits import Visits
from taoci.runtime.arrays import F32, I64, U8, U32, U64, Array, Bools
from taoci.text.roles import Role, roles
from taoci.text.spelling import code_points

PAIR_ROWS = 1 << 16
_LENGTH_GROUPS = np.array([0, 0, 0, 1, 2, 3, 4, 5, 5, 5, *[6] * 20], np.uint8)


class Guesses(NamedTuple):
    """The first network's answers, for each row of the table."""

    word: F32
    kinds: F32  # [rows, kinds]
    worth: F32  # log2 of its count times `word`: about how often it is used as a word
    within: F32  # [rows, LEFT and RIGHT]: the share of its occurrences that lie in words that reach further that way


def first_features(evidence: Evidence, rows: I64, knowledge: Knowledge) -> Features:
    """What the table and the dictionary tell, without a look at the text."""
    yield from _whole_text(evidence, len(rows))
    yield from _figures(evidence, rows)
    yield from _relatives(evidence, rows)
    yield "own.tag", _one_of(tags(evidence.entries[rows]), TAGS)
    known = evidence.is_known(rows)  # a new string's token would be that of some other word
    yield "own.use", knowledge.words[(evidence.keys[rows] >> 64 - cuts.TOKEN_BITS) * known] * known[:, None]
    for name, chars in (("first", evidence.first[rows]), ("last", evidence.grams.last[rows])):
        yield f"{name}.use", knowledge.inside[evidence.dictionary.places_of(chars)]
        role = roles()[chars]
        yield f"{name}.latin", role == Role.LETTER
        yield f"{name}.number", (role == Role.DIGIT) | (role == Role.NUMERAL)
        yield f"{name}.grammar", role >= Role.GENITIVE


def second_features(evidence: Evidence, rows: I64, knowledge: Knowledge, guesses: Guesses, visits: Visits) -> Features:
    yield from first_features(evidence, rows, knowledge)
    yield "own.burst", np.clip(evidence.burst(rows) - 6, 0, 8) * np.clip(evidence.bits[rows] / 3 - 1, 0, 1)
    yield "own.everyday", np.sqrt(_look_up(knowledge.everyday, knowledge.everyday_use, evidence.keys[rows]))
    yield "own.labels", np.sqrt(_look_up(knowledge.labelled, knowledge.labels, evidence.keys[rows]))
    yield "own.headword", _look_up(knowledge.headwords, knowledge.headword_sorts, evidence.keys[rows])
    yield from spelling_features(evidence, rows, knowledge)
    yield from _guesses(evidence, rows, guesses)
    yield from _visit_features(evidence, rows, knowledge, visits)


def pair_rows(near: Array, far: Array) -> Array:
    """The row of two neighbouring characters, given by `Dictionary.places_of`, in a table of PAIR_ROWS."""
    rows: Array = (near * np.uint32(40_503) + far) % np.uint32(PAIR_ROWS)
    return rows


def _look_up(hashes: U32, table: U8, keys: U64) -> F32:
    """Each string's row of a table that is sorted by the top halves of its strings' hashes, or else zeros."""
    wanted = (keys >> 32).astype(np.uint32)
    places = np.searchsorted(hashes[:-1], wanted)
    found: F32 = table[places] * (hashes[places] == wanted)[:, None].astype(np.float32)
    return found


def _one_of(values: Array, choices: int) -> Bools:
    chosen: Bools = np.arange(choices, dtype=values.dtype)[:, None] == values
    return chosen.T


def _whole_text(evidence: Evidence, size: int) -> Features:
    # Figures that grow with the text are capped at the largest values that training has seen.
    for name, value in {
        "text.size": np.log(np.clip(evidence.grams.characters, 500, 3e6)),
        "text.spread": evidence.spread,
        "text.familiar": 4 * evidence.familiar,
        "text.personal": min(50 * evidence.personal, 2),
    }.items():
        yield name, np.full(size, value, np.float32)


def _figures(evidence: Evidence, rows: I64) -> Features:
    grams, own = evidence.grams, evidence.bits[rows]
    count, entropy, pmi = grams.occurrences[rows], grams.entropy[rows].astype(np.float32), grams.pmi[rows]
    rarity = np.log2(np.float32(grams.characters)) - own
    yield "length", _one_of(_LENGTH_GROUPS[grams.length[rows]], 7)
    yield "count.bits", np.minimum(own, 12)
    yield "count.inverse", 1 / count
    yield "count.rarity", np.minimum(rarity, 21)
    yield "count.repeated", np.log2(evidence.uses[rows] / count)
    yield "pmi", pmi
    yield "pmi.normal", pmi / (rarity + 1)
    yield "entropy", entropy
    yield "entropy.normal", entropy / (own[:, None] + 1)
    yield "entropy.least", np.exp2(-np.minimum(entropy[:, LEFT], entropy[:, RIGHT]))
    yield "edges", grams.edges[rows] / count[:, None]
    yield "known", evidence.is_known(rows)
    yield "known.level", levels(evidence.entries[rows]) / 100


def _relatives(evidence: Evidence, rows: I64) -> Features:
    """The strings that are one character shorter, and the commonest that are one longer."""
    grams, own = evidence.grams, evidence.bits[rows]
    for name, shorter in (("prefix", grams.prefix[rows]), ("suffix", grams.suffix[rows])):
        yield f"{name}.commoner", evidence.bits[shorter] - own
        yield f"{name}.entropy", grams.entropy[shorter]
        yield f"{name}.level", levels(evidence.entries[shorter]) / 100
    for name, side in (("left_extension", LEFT), ("right_extension", RIGHT)):
        longer, share = evidence.extension[rows, side], evidence.extended[rows, side]
        yield f"{name}.share", share
        yield f"{name}.apart", np.minimum(np.log1p(grams.occurrences[rows] * (1 - share)), 6)
        yield f"{name}.known", share * evidence.is_known(longer)
        yield f"{name}.entropy", share * grams.entropy[longer, side]


def spelling_features(evidence: Evidence, rows: I64, knowledge: Knowledge) -> Features:
    """The string's characters, and how the dictionary would cut it if it did not know it."""
    dictionary, length = evidence.dictionary, evidence.grams.length[rows]
    chars = code_points(evidence.grams.spell(rows))
    for end, (name, char) in enumerate((("first", chars[:, 0]), ("last", evidence.grams.last[rows]))):
        yield f"{name}.labels", knowledge.labels_by_character[end, dictionary.places_of(char)]
        yield f"{name}.traits", dictionary.traits[dictionary.places_of(char)]
        yield f"{name}.in_headwords", knowledge.in_headwords[dictionary.places_of(char)]
        yield f"{name}.role", _one_of(np.maximum(roles()[char], Role.SIGN) - Role.SIGN, len(Role) - Role.SIGN)
    # The inner characters are averaged as visits are.
    inner = chars[:, 1:][np.arange(2, chars.shape[1] + 1) < length[:, None]]
    inside = Visits(np.empty(0, np.uint16), length - np.uint8(2))
    yield "inner.traits", inside.mean_row(dictionary.traits, dictionary.places_of(inner))
    # Only marks, letters and numbers are noted. The cut below tells whether an inner 过 or 和 is a word by itself.
    yield "inner.role", inside.shares(roles()[inner], len(Role))[:, : Role.MEASURE] > 0
    for name, low, high in (("capitals", "A", "Z"), ("small_letters", "a", "z"), ("digits", "0", "9")):
        yield name, np.minimum(np.count_nonzero(chars - np.uint32(ord(low)) <= ord(high) - ord(low), axis=1), 3)

    cut = cuts.best_cuts(chars, length, evidence.lookup)
    # How much commoner the string is here than general Chinese would make its words in a row.
    lift = evidence.bits[rows] - np.log2(np.float32(evidence.grams.characters)) + cut.bits
    yield "cut.lift", np.minimum(lift, 40)
    yield "cut.small_lift", np.minimum(lift, 12)
    yield "cut.words", np.minimum(cut.words, 6)
    yield "cut.singles", cut.singles / cut.words
    yield "cut.tags", np.minimum(cut.tags, 2)
    for name, end in (("first_word", 0), ("last_word", 1)):
        yield f"{name}.use", knowledge.words[cut.tokens[:, end]]
        yield f"{name}.labels", knowledge.labels_by_word[end, cut.tokens[:, end]]
        yield f"{name}.tag", _one_of(tags(cut.ends[:, end]), TAGS)
        yield f"{name}.size", _one_of(np.minimum(cut.sizes[:, end], 3) - 1, 3)
        yield f"{name}.level", levels(cut.ends[:, end]) / 100


def _guesses(evidence: Evidence, rows: I64, guesses: Guesses) -> Features:
    """What the first network made of the string, of its likeliest two parts, and of its relatives."""
    grams = evidence.grams
    yield "guess", np.log((guesses.word[rows] + 1e-4) / (1.0001 - guesses.word[rows]))
    for name, half in zip(("head", "tail"), best_splits(evidence, rows, guesses.worth), strict=True):
        yield f"{name}.guess", guesses.word[half]
        yield f"{name}.kind", guesses.kinds[half] * guesses.word[half, None]
        yield f"{name}.commoner", evidence.bits[half] - evidence.bits[rows]
        yield f"{name}.entropy", grams.entropy[half]
        yield f"{name}.single", grams.length[half] == 1
        yield f"{name}.known", evidence.is_known(half)
    yield "prefix.guess", guesses.word[grams.prefix[rows]]
    yield "suffix.guess", guesses.word[grams.suffix[rows]]
    yield "within", guesses.within[rows]
    yield "within.most", guesses.within[rows].max(axis=1) ** 4
    yield "within.apart", np.log1p(grams.occurrences[rows] * np.maximum(1 - guesses.within[rows].max(axis=1), 0))
    yield "extension.guess", guesses.word[evidence.extension[rows]] * evidence.extended[rows]


def _visit_features(evidence: Evidence, rows: I64, knowledge: Knowledge, visits: Visits) -> Features:
    notes, places_of = visits.notes, evidence.dictionary.places_of
    left, right = roles()[notes[:, surroundings.LEFT_1]], roles()[notes[:, surroundings.RIGHT_1]]
    yield "visits", 1 / (1 + visits.made.astype(np.float32))
    yield "before.role", np.sqrt(visits.shares(left, len(Role)))
    yield "after.role", np.sqrt(visits.shares(right, len(Role)))
    yield "before.tag", np.sqrt(visits.shares(notes[:, surroundings.TAG_BEFORE], TAGS + 1))
    yield "after.tag", np.sqrt(visits.shares(notes[:, surroundings.TAG_AFTER], TAGS + 1))
    for side, near, far, by_one, by_two in (
        ("before", surroundings.LEFT_1, surroundings.LEFT_2, knowledge.before, knowledge.pair_before),
        ("after", surroundings.RIGHT_1, surroundings.RIGHT_2, knowledge.after, knowledge.pair_after),
    ):
        nearest = places_of(notes[:, near])
        hints = visits.mean_row(by_one, nearest), visits.mean_row(by_two, pair_rows(nearest, places_of(notes[:, far])))
        yield f"{side}.hint", 4 * np.hstack(hints)  # scaled to vary about as much as other features
        yield f"{side}.edge_beyond", visits.mean(roles()[notes[:, far]] < Role.PLAIN)
    for name, role in (("title", Role.TITLE_MARK), ("quotation", Role.QUOTE), ("line", Role.LINE_END)):
        yield f"fills.{name}", visits.mean((left == role) & (right == role))
    yield "fills.clause", visits.mean(np.maximum(left, right) < Role.PLAIN)
    starts, ends, inner = (
        notes[:, note] for note in (surroundings.STARTS_WORD, surroundings.ENDS_WORD, surroundings.INNER_CUTS)
    )
    yield "segmenter.starts", visits.mean(starts)
    yield "segmenter.ends", visits.mean(ends)
    # The shares of its uses that are one word, two, or more; and that lie within a word, or across a cut.
    outcomes = np.where(starts & ends, np.minimum(inner, 2), 3 + (inner > 0))
    shares = visits.shares(outcomes, 5)
    yield "segmenter.outcome", np.sqrt(shares)
    yield "segmenter.uses", np.minimum(np.log1p(shares[:, 0] * evidence.grams.occurrences[rows]), 3)
    yield "settings", visits.variety(notes[:, surroundings.SETTING])
