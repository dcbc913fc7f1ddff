"""Which trending words are only variants of another."""

import numpy as np

from taoci.listing.contrast import Contrast, nested_variants


def test_a_term_stands_for_its_variants_and_an_old_word_only_for_its_phrases():
    counts = {  # here, and in as much other text
        "鲸骨钟": (400, 0),
        "骨钟": (410, 5),
        "敲响鲸骨钟": (90, 0),
        "渔夫": (900, 30),
        "出海": (500, 480),
        "渔夫出海": (60, 0),
        "行会": (100, 20),
        "渔夫行会": (60, 0),
        "渔夫节": (60, 0),
        "潮汐": (560, 500),
        "潮汐币": (60, 0),
    }
    words, (count, rest) = list(counts), np.array(list(counts.values())).T
    known = np.isin(words, ["渔夫", "出海", "行会"])
    rates, listed = Contrast(count, rest, 10**6, 10**6, count, 5), np.ones(len(words), bool)
    variant = nested_variants(words, rates, count, listed, known)
    assert np.array(words)[variant].tolist() == ["骨钟", "敲响鲸骨钟", "渔夫出海"]


def test_a_word_that_is_seldom_cut_out_is_a_piece_unless_its_own_phrases_hold_it():
    words = ["十五", "十五五", "鲸骨钟", "敲响鲸骨钟", "鲸骨钟声"]
    count, rest, uses = np.array([(900, 100, 90), (500, 0, 500), (400, 0, 40), (180, 0, 180), (180, 0, 180)]).T
    rates = Contrast(count, rest, 10**6, 10**6, count, 5)
    variant = nested_variants(words, rates, uses, np.ones(len(words), bool), np.isin(words, ["十五"]))
    assert np.array(words)[~variant].tolist() == ["十五五", "鲸骨钟"]
