"""Filters and order against plain Python, on made-up tables."""

import math
import random
import tracemalloc

import numpy as np
import pytest

from taoci import UsageError
from taoci.curation.tune import Thresholds
from taoci.listing import order
from taoci.listing.account import Account
from taoci.listing.contrast import Contrast
from taoci.listing.filters import USUAL_COLUMNS, make_filters
from taoci.listing.scan import page_of, scan
from taoci.listing.selection import Selection
from taoci.ranking.settings import DEFAULT_MIN_SCORE
from taoci.runtime.work import Work

MIN_COUNT = 5
GONE = "已删"


class Piece:
    def __init__(self, rows):
        self.page = page_of([(*row[:6], "noun") for row in rows]) | {"candidate": np.ones(len(rows), bool)}

    def __len__(self):
        return len(self.page["word"])

    def column(self, name, edges="distinct"):
        return self.page[name]


def random_rows(seed, size=400):
    """Few distinct figures, so that ties and values right on a threshold are common."""
    rng = random.Random(seed)
    words = {"".join(rng.choices("中国人民经济𠮷A", k=rng.randint(2, 5))) for _ in range(size)}
    pmis = [round(joints * math.log2(ratio), 10) for ratio in (10, 20) for joints in (1, 2, 3)] + [4, 7, 30]
    return [
        (
            word,
            rng.choice([2, 5, 30, 31, 200, 201, 2**40]),
            rng.choice(pmis),
            *rng.choices([0.0, 0.8, 1.5, 3.0], k=2),
            rng.choice([None, 0.0, DEFAULT_MIN_SCORE, 0.93, 1.0]),
        )
        for word in sorted(words)
    ]


def unranked(word):
    """The row of a word that the table lacks."""
    return word, int(word != GONE), None, 0.0, 0.0, None, "noun"


@pytest.fixture
def listed(tmp_path):
    def run(rows, options, *, memory=None, **review):
        account = Account()
        filters = make_filters(options)
        account.selection = Selection(filters, MIN_COUNT, **review)
        pieces = [Piece(rows[start : start + 37]) for start in range(0, len(rows), 37)]
        with Work(jobs=2, temp_dir=tmp_path) as work:
            work.memory = memory or work.memory
            pages = scan(pieces, lambda words: page_of(list(map(unranked, words))), account, work)
            ordered = order.in_order(pages, filters.sort or "score", filters.top, work)
            return [word for page in ordered for word in page["word"].tolist()], account

    return run


def by(sort):
    def key(row):
        value = min(row[3:5]) if sort == "entropy" else row[USUAL_COLUMNS.index(sort)]
        return (math.inf if value is None else -value), row[0]

    return key


def above(row, count, ratio):
    return row[1] > count and row[2] > (len(row[0]) - 1) * math.log2(ratio) + 1e-9 and min(row[3:5]) > 1.5


@pytest.mark.parametrize(
    ("options", "passes"),
    [
        ({}, lambda r: r[1] >= 5 and (r[5] or 0) >= DEFAULT_MIN_SCORE),
        ({"all": True}, lambda r: r[1] >= 5),
        ({"all": True, "min_count": 2, "min_len": 4}, lambda r: len(r[0]) >= 4),
        ({"min_score": 0.93, "min_count": 31}, lambda r: r[1] >= 31 and (r[5] or 0) >= 0.93),
        ({"min_pmi": 7}, lambda r: r[1] >= 5 and r[2] >= 7),
        ({"min_pmi": [4, 7, 10]}, lambda r: r[1] >= 5 and r[2] >= {2: 4, 3: 7}.get(len(r[0]), 10)),
        ({"min_entropy": 0.8}, lambda r: r[1] >= 5 and min(r[3:5]) >= 0.8),
        ({"min_entropy": 0}, lambda r: r[1] >= 5),
        ({"preset": "common"}, lambda r: above(r, 200, 10)),
        ({"preset": "rare"}, lambda r: above(r, 30, 20)),
        ({"preset": "rare", "min_count": 2}, lambda r: above(r, 1, 20)),
        ({"preset": "tuned"}, lambda r: r[1] >= 2 and r[2] >= 7 and min(r[3:5]) >= 1.5),
        (
            {"all": True, "known_words": ["人民", "Ａ中", "中国" * 9]},
            lambda r: r[1] >= 5 and r[0] not in ("人民", "A中"),
        ),
    ],
)
def test_filters_equal_plain_python(listed, options, passes):
    rows = random_rows(1, 2000)
    words, account = listed(rows, options, tuned=Thresholds(2, (7.0,), 1.5, "distinct"))
    assert words
    assert words == [row[0] for row in sorted(filter(passes, rows), key=by("score"))]
    assert account.listed + account.removed.total() == len(rows)


@pytest.mark.parametrize("sort", ["score", "count", "pmi", "entropy"])
@pytest.mark.parametrize("top", [None, 1, 150])
@pytest.mark.parametrize("memory", [None, 20_000])
def test_order_is_the_same_in_any_memory(listed, monkeypatch, sort, top, memory):
    monkeypatch.setattr(order, "PAGE_ROWS", 16)
    rows = random_rows(2)
    words, _ = listed(rows, {"all": True, "min_count": 1, "sort": sort, "top": top}, memory=memory)
    assert words == [row[0] for row in sorted(rows, key=by(sort))][:top]


def test_a_list_larger_than_the_budget_is_sorted_within_it(tmp_path):
    rng = np.random.default_rng(3)
    pages = ({"word": np.full(20_000, "六个字的词语"), "score": rng.random(20_000)} for _ in range(100))
    with Work(temp_dir=tmp_path) as work:
        work.memory = 16_000_000  # A quarter of the list.
        tracemalloc.start()
        last, total = 1.0, 0
        for page in order.in_order(pages, "score", None, work):
            assert (np.diff(page["score"], prepend=last) <= 0).all()
            last, total = page["score"][-1], total + len(page["score"])
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert total == 2_000_000
    assert peak < work.memory


def test_accepted_words_stay_and_rejected_words_go(listed):
    rows = random_rows(4)
    weak = [row[0] for row in rows if row[1] == 2 and not row[5]][:5]
    rare = ["A", "中中国国人人民民", "民众", "𠮷𠮷𠮷𠮷𠮷𠮷"]
    rejected = {row[0] for row in rows if row[1] > 5 and row[5] == 1 and row[2] >= 4}
    review = {"accepted": {*weak, *rare, GONE}, "rejected": rejected}
    with_rare, present = rows + list(map(unranked, rare)), {*weak, *rare}

    default, _ = listed(rows, {"sort": "count"}, **review)
    expected = set(listed(rows, {})[0]) - rejected | present
    assert default == [row[0] for row in sorted(with_rare, key=by("count")) if row[0] in expected]
    assert sorted(listed(rows, {"accepted": True}, **review)[0]) == sorted(review["accepted"])
    assert set(listed(rows, {"all": True}, **review)[0]) == set(listed(rows, {"all": True})[0]) | present
    assert set(listed(rows, {"min_pmi": 4}, **review)[0]) == set(listed(rows, {"min_pmi": 4})[0]) - rejected
    assert "民众" not in listed(rows, {"known_words": ["民众"]}, **review)[0]
    assert listed([], {}, **review)[0] == sorted(present)


def test_an_empty_list_accounts_for_every_candidate(listed):
    rows = [
        ("中国", 9, 8.0, 2.0, 2.0, 1.0),
        ("人民", 9, 1.0, 2.0, 2.0, 1.0),
        ("国人", 9, 1.0, 2.0, 2.0, 1.0),
        ("民经", 9, 8.0, 0.1, 2.0, 1.0),
        ("经济", 6, 8.0, 2.0, 2.0, 1.0),
    ]
    words, account = listed(rows, {"min_count": 7, "min_pmi": 7, "min_entropy": 1, "new": True})
    assert words == []
    assert account.why_empty().splitlines() == [
        "No words to list. Of 5 candidates, the filters removed:",
        "  1 with a count under 7: lower `min_count`",
        "  2 with a PMI under 7: lower `min_pmi`",
        "  1 with an entropy under 1: lower `min_entropy`",
        "  1 in the general dictionary: drop `new`",
    ]


@pytest.mark.parametrize(
    "options",
    [
        {"top": 0},
        {"top": 2.5},
        {"min_count": -1},
        {"min_score": 1.5},
        {"min_entropy": math.nan},
        {"min_pmi": []},
        {"min_pmi": "4,7"},
        {"sort": "length"},
        {"preset": "best"},
        {"edges": "none"},
        {"all": True, "accepted": True},
        {"kind": ["person", "animal"]},
        {"grain": "medium"},
        {"tpo": 3},
    ],
)
def test_wrong_options_are_refused(options):
    with pytest.raises(UsageError):
        make_filters(options)


def test_contrast_allows_for_sizes_and_small_counts():
    count, rest = np.array([30, 2, 1000, 1100, 0, 10]), np.array([0, 0, 10_000, 10_000, 0, 5000])
    contrast = Contrast(count, rest, 1_000_000, 10_000_000, weight=count, prior=5)
    trend = contrast.trend()
    assert trend[0] == pytest.approx(math.log2(35 / 5.05))
    assert trend[0] > trend[1] > trend[3] > 0 > trend[5]
    assert trend[2] == pytest.approx(0, abs=1e-3)
    assert contrast.stands_out().tolist() == [True, False, False, False, False, False]
