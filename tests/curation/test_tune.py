from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest

from taoci.curation.decisions import Decisions
from taoci.curation.thresholds import Grid
from taoci.curation.tune import TooFewExamplesError, load_tuned, tune
from taoci.errors import TaociError


def random_columns(seed, size):
    """Figures on a few levels, so that every distinct filter can be tried."""
    random = np.random.default_rng(seed)
    lengths = random.integers(2, 4, size)
    return {
        "word": np.array([chr(0x4E00 + n) + "词" * (length - 1) for n, length in enumerate(lengths)]),
        "length": lengths,
        "candidate": np.ones(size, bool),
        "count": random.choice([5, 10, 20], size),
        "pmi": random.choice([1.0, 3.0, 5.0, 7.0], size),
        "entropy": random.choice([0.5, 1.5, 2.5], size),
    }


def passes(columns, count, pmi, entropy):
    by_length = np.array(pmi)[np.minimum(columns["length"] - 2, len(pmi) - 1)]
    return (columns["count"] >= count) & (columns["pmi"] >= by_length) & (columns["entropy"] >= entropy)


def passes_tuned(columns, found):
    return passes(columns, found.min_count, found.min_pmi, found.min_entropy)


def f1(listed, is_word):
    return 2 * (listed & is_word).sum() / (listed.sum() + is_word.sum())


def table_of(columns, piece_size=97):
    def piece(rows):
        return SimpleNamespace(column=lambda name, edges="": columns[name.split("_")[-1]][rows])

    starts = range(0, len(columns["word"]), piece_size)
    return SimpleNamespace(
        max_len=4, candidate_min_count=5, pieces=[piece(slice(at, at + piece_size)) for at in starts]
    )


@pytest.mark.parametrize("seed", range(5))
def test_no_thresholds_have_a_better_f1(seed):
    columns = random_columns(seed, 400)
    noise = np.random.default_rng(seed + 100).normal(0, 2, 400)
    is_word = columns["pmi"] - 2 * columns["length"] + 2 * columns["entropy"] + noise > 3
    tally = Grid(5, 3)
    tally.add(is_word, *(columns[name] for name in ("length", "count", "entropy", "pmi")))
    found = tally.best("distinct")
    every = product([5, 10, 20], product([1, 3, 5, 7, 9], repeat=2), [0.5, 1.5, 2.5])
    listed = passes_tuned(columns, found)
    assert f1(listed, is_word) == pytest.approx(max(f1(passes(columns, *each), is_word) for each in every))
    assert tally.passing(found) == ((listed & ~is_word).sum(), (listed & is_word).sum())


def test_a_rule_is_recovered_from_known_words_and_saved(tmp_path):
    columns = random_columns(0, 1000)
    is_word = passes(columns, 10, (3, 7), 1.5)
    tuning = tune(table_of(columns), tmp_path, known=columns["word"][is_word].tolist(), edges="single")
    assert (passes_tuned(columns, tuning.thresholds) == is_word).all()
    assert (tuning.source, tuning.words, tuning.precision, tuning.recall) == ("known", is_word.sum(), 1, 1)
    assert load_tuned(tmp_path) == tuning.thresholds
    assert tuning.thresholds.edges == "single"
    assert not Decisions(tmp_path).all()


def test_the_figures_come_from_every_fourth_example_which_learning_never_sees(tmp_path):
    columns = random_columns(1, 600)
    is_word = np.random.default_rng(2).random(600) < columns["pmi"] / 10
    known = columns["word"][is_word].tolist()
    held = np.concatenate([np.flatnonzero(is_word == kind)[3::4] for kind in (False, True)])
    tuning = tune(table_of(columns), tmp_path, known=known, save=False)
    listed = passes_tuned(columns, tuning.thresholds)[held]
    assert tuning.held_out == len(held)
    assert tuning.precision == pytest.approx(is_word[held][listed].mean())
    assert tuning.recall == pytest.approx(listed[is_word[held]].mean())
    columns["pmi"][held] = 8 - columns["pmi"][held]
    assert tune(table_of(columns), tmp_path, known=known, save=False).thresholds == tuning.thresholds
    assert load_tuned(tmp_path) is None


def test_only_decided_words_are_examples_and_a_shortage_is_counted(tmp_path):
    columns = random_columns(3, 500)
    good, bad = (columns["word"][(columns["pmi"] > 4) == kind].tolist() for kind in (True, False))
    Decisions(tmp_path).accept(*good[:25], "从未出现")
    Decisions(tmp_path).reject(*bad[:13])
    with pytest.raises(TooFewExamplesError, match=r"has 25 and 13\. It needs 7 more rejected\."):
        tune(table_of(columns), tmp_path)
    assert load_tuned(tmp_path) is None
    Decisions(tmp_path).reject(*bad[:20])
    tuning = tune(table_of(columns), tmp_path)
    assert (tuning.source, tuning.words, tuning.non_words, tuning.f1) == ("decisions", 25, 20, 1)


def test_a_decision_overrules_the_known_list(tmp_path):
    columns = random_columns(4, 200)
    words = columns["word"].tolist()
    Decisions(tmp_path).reject(*words[:10])
    Decisions(tmp_path).accept(*words[-3:])
    assert tune(table_of(columns), tmp_path, known=words[:50], save=False).words == 43


@pytest.mark.parametrize("share", [0.02, 0.5, 0.9])
def test_thresholds_that_tell_nothing_apart_are_not_saved(tmp_path, share):
    columns = random_columns(5, 2000)
    table = table_of(columns)
    earlier = tune(table, tmp_path, known=columns["word"][columns["pmi"] > 4].tolist()).thresholds
    known = columns["word"][np.random.default_rng(6).random(2000) < share].tolist()
    with pytest.raises(TaociError, match=r"No thresholds tell .* --like"):
        tune(table, tmp_path, known=known)
    assert load_tuned(tmp_path) == earlier
    assert not tune(table, tmp_path, known=known, save=False).useful
