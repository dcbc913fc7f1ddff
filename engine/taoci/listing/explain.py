"""Why a string is in the default list, or why it is not. It needs only a few strings' figures and sentences."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from taoci.lexicon.dictionary import general_dictionary
from taoci.measuring.figures import Figures
from taoci.measuring.grams import is_candidate
from taoci.ranking.settings import DEFAULT_MIN_SCORE, default_min_count, spread_min_count
from taoci.store.manifest import Manifest
from taoci.text.characters import HAN, LATIN, WORD, classes
from taoci.text.roles import FUNCTION_ROLES, MEMBERS, Role

_NEARLY_ALWAYS = 0.8
_WEAK_PMI = 5.0
_LOW_ENTROPY = 1.0
_FEW_OCCURRENCES = 10
_WORTH_A_LOWER_CUT = 0.2
_JOINERS = " " + MEMBERS[Role.DOT] + MEMBERS[Role.SIGN]
_NUMBER_CHARACTERS = frozenset(MEMBERS[Role.NUMERAL] + MEMBERS[Role.DATE])
_FUNCTION_CHARACTERS = frozenset("".join(MEMBERS[kind] for kind in FUNCTION_ROLES))

TEMPLATES = {
    # Whether it is listed
    "rejected": "Not listed: it was rejected in review.",
    "accepted": "Listed: it was accepted in review.",
    "absent": "Not listed: it never occurs in the indexed text.",
    "one_character": "Not listed: a listed word has two characters or more.",
    "no_han": "Not listed: it has no Han character.",
    "starts_in_run": "Not listed: it mostly starts inside a run of Latin letters or digits.",
    "ends_in_run": "Not listed: it mostly ends inside a run of Latin letters or digits.",
    "too_rare": "Not listed: too rare. Its count is {count}, and `min_count` is {min_count} for this index.",
    "too_long": "Not listed: it has {length} characters, and a word of this index has at most {longest}.",
    "no_term": "Not listed: no word spans {char}.",
    "too_spread": "Not listed: its {count} uses lie far apart or tell little. So spread, a word needs {spread}.",
    "dismissed": "Not listed: the ranking found it so unlike a word that it kept no score.",
    "unscored": "A candidate with no current score. `taoci score` will settle whether it is listed.",
    "above_cut": "Listed: its score of {score:.4f} reaches the minimum of {cut}.",
    "below_cut": "Not listed: its score of {score:.4f} is below the minimum of {cut}.",
    # For it
    "cohesive": "It holds together: even at its weakest split, {head} | {tail}, it is {ratio:,} times as "
    "common as chance would make it.",
    "free": "It stands free: what comes before it and after it varies.",
    # Against it
    "part_of": "Mostly a part of {whole}: {times:,} of its {count:,} occurrences.",
    "preceded": "Nearly always preceded by {char}: {times:,} of {count:,} times.",
    "followed": "Nearly always followed by {char}: {times:,} of {count:,} times.",
    "bound_left": "Little freedom on the left: its entropy there is {entropy:.2f}.",
    "bound_right": "Little freedom on the right: its entropy there is {entropy:.2f}.",
    "weak_split": "Weakest at the split {head} | {tail}, where its PMI is only {pmi:.2f}.",
    "number": "It looks like a number or a date.",
    "phrase": "It looks like a phrase: {char} at its edge mostly serves as a word by itself.",
    "little_evidence": "Weakest at the split {head} | {tail}, and {count} occurrences are little evidence.",
    "other_cut": "The segmenter cuts it as {cut} in {times} of {sampled} sampled sentences.",
    "unlike_word": "The segmenter keeps it whole in {times} of {sampled} sampled sentences, but its spelling and "
    "its neighbours are unlike a word's.",
    "known": "A known word: the general dictionary has it, so `new=True` leaves it out.",
    # What to do
    "lower_the_cut": "To list it, give `min_score={cut}`, or accept it in `taoci review`.",
    "accept_it": "To list it all the same, accept it in `taoci review`.",
}


@dataclass(frozen=True)
class Reason:
    """`text` is TEMPLATES[kind], filled with `values`."""

    kind: str
    values: dict[str, object]
    text: str


@dataclass(frozen=True)
class Explanation:
    """`listed` is about the default list, and is None where only a scoring pass could tell."""

    listed: bool | None
    known: bool  # the general dictionary has it, so --new leaves it out
    verdict: Reason
    reasons: tuple[Reason, ...]

    def __str__(self) -> str:
        return "\n".join(reason.text for reason in (self.verdict, *self.reasons))


def explain(
    figures: Figures,
    figures_of: Callable[[str], Figures | None],
    sentences: Callable[[], Sequence[tuple[str, str]]],
    manifest: Manifest,
    *,
    is_scored: bool,
    decision: str | None = None,
) -> Explanation:
    """Explain one folded string. `figures_of` is asked about a few longer ones, and may decline.

    `sentences` gives the text before and after some of its occurrences. It is called only if the figures tell nothing.
    """
    string = figures.string
    known = bool(general_dictionary().contains(np.array([string]))[0])
    decides = decision == "rejected" or figures.count  # an accepted word is listed only while the text holds it
    verdict = _reason(decision) if decision and decides else _verdict(figures, manifest, is_scored)
    listed = None if verdict.kind == "unscored" else verdict.kind in ("accepted", "above_cut")

    reasons: list[Reason] = []
    if figures.count > 1 and len(string) > 1:
        reasons += _strengths(figures) if listed else _weaknesses(figures, figures_of)
    if verdict.kind in ("below_cut", "dismissed") and not reasons:
        sample = sentences() if figures.count >= _FEW_OCCURRENCES else ()
        weakest = _reason("little_evidence", **_split(figures), count=figures.count)
        reasons.append(_commonest_cut(string, sample) if sample else weakest)
    if verdict.kind == "below_cut" and (figures.score or 0) >= _WORTH_A_LOWER_CUT:
        reasons.append(_reason("lower_the_cut", cut=math.floor(10 * (figures.score or 0)) / 10))
    elif verdict.kind in ("below_cut", "dismissed", "too_spread", "too_rare", "no_term"):
        reasons.append(_reason("accept_it"))
    if known:
        reasons.append(_reason("known"))
    return Explanation(listed, known, verdict, tuple(reasons))


def _reason(kind: str, **values: object) -> Reason:
    return Reason(kind, values, TEMPLATES[kind].format(**values))


def _split(figures: Figures) -> dict[str, str]:
    return dict(zip(("head", "tail"), figures.split or ("", ""), strict=True))


def _verdict(figures: Figures, manifest: Manifest, is_scored: bool) -> Reason:
    count, score = figures.count, figures.score
    least, spread = default_min_count(manifest.characters), spread_min_count(manifest.characters)
    if score is not None and score >= DEFAULT_MIN_SCORE and count >= least:
        return _reason("above_cut", score=score, cut=DEFAULT_MIN_SCORE)
    if refusal := _no_candidate(figures, manifest.longest):
        return refusal
    if count < least:
        return _reason("too_rare", count=count, min_count=least)
    if not is_scored:
        return _reason("unscored")
    if score is not None:
        return _reason("below_cut", score=score, cut=DEFAULT_MIN_SCORE)
    return _reason("too_spread", count=count, spread=spread) if count < spread else _reason("dismissed")


def _has(char: str, flag: int) -> bool:
    return bool(classes()[ord(char)] & flag)


def _no_candidate(figures: Figures, longest: int) -> Reason | None:
    string, count = figures.string, figures.count
    if not count:
        return _reason("absent")
    if len(string) > longest:
        return _reason("too_long", length=len(string), longest=longest)
    if edges := [char for char in string if not _has(char, WORD) and char not in _JOINERS]:
        return _reason("no_term", char=edges[0])
    has_han = any(_has(char, HAN) for char in string)
    starts, ends = (
        _has(end, LATIN) * sum(times for char, times in neighbours.items() if _has(char, LATIN))
        for end, neighbours in ((string[0], figures.left), (string[-1], figures.right))
    )
    if is_candidate(len(string), has_han, max(starts, ends), count):
        return None
    run = "starts_in_run" if starts >= ends else "ends_in_run"
    return _reason("one_character" if len(string) < 2 else run if has_han else "no_han")


def _strengths(figures: Figures) -> Iterator[Reason]:
    if figures.pmi is not None and figures.pmi >= 1:
        yield _reason("cohesive", **_split(figures), ratio=round(2**figures.pmi))
    if min(figures.left_entropy, figures.right_entropy) >= _LOW_ENTROPY:
        yield _reason("free")


def _weaknesses(figures: Figures, figures_of: Callable[[str], Figures | None]) -> Iterator[Reason]:
    string, count = figures.string, figures.count
    if whole := _whole(figures, figures_of):
        yield _reason("part_of", whole=whole.string, times=whole.count, count=count)
    for tied, bound, neighbours, entropy in (
        ("preceded", "bound_left", figures.left, figures.left_entropy),
        ("followed", "bound_right", figures.right, figures.right_entropy),
    ):
        char, times = _commonest(neighbours)
        if times >= _NEARLY_ALWAYS * count:
            yield _reason(tied, char=char, times=times, count=count)
        elif char and entropy < _LOW_ENTROPY:
            yield _reason(bound, entropy=entropy)
    if figures.pmi is not None and figures.pmi < _WEAK_PMI:
        yield _reason("weak_split", **_split(figures), pmi=figures.pmi)
    if all(char.isdecimal() or char in _NUMBER_CHARACTERS for char in string):
        yield _reason("number")
    elif ends := [char for char in (string[-1], string[0]) if char in _FUNCTION_CHARACTERS]:
        yield _reason("phrase", char=ends[0])


def _commonest_cut(string: str, sentences: Sequence[tuple[str, str]]) -> Reason:
    """The words that most often cover the string, by the segmenter that the ranking consults."""
    from taoci.cutting.segmenter import Segmenter

    segmenter, cuts = Segmenter(grain="fine"), Counter[str]()
    for before, after in sentences:
        start, end = len(before), len(before) + len(string)
        tokens = segmenter.tokenize(before + string + after)
        cuts[" | ".join(token.word for token in tokens if token.end > start and token.start < end)] += 1
    cut, times = cuts.most_common(1)[0]
    return _reason("unlike_word" if cut == string else "other_cut", cut=cut, times=times, sampled=len(sentences))


def _commonest(neighbours: Mapping[str, int]) -> tuple[str, int]:
    return max(neighbours.items(), key=lambda item: (item[1], item[0]), default=("", 0))


def _whole(figures: Figures, figures_of: Callable[[str], Figures | None]) -> Figures | None:
    """The longer string that holds most occurrences of this one: the first that is listed, or the longest."""
    whole = figures
    while True:
        (before, left), (after, right) = _commonest(whole.left), _commonest(whole.right)
        if 2 * max(left, right) <= figures.count:
            break
        if not (longer := figures_of(before + whole.string if left > right else whole.string + after)):
            break
        whole = longer
        if (whole.score or 0) >= DEFAULT_MIN_SCORE:
            break
    return None if whole is figures else whole
