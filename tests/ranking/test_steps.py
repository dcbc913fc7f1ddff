"""Each step of the ranking, against a few lines of plain code."""

import math
import re
from collections import Counter
from itertools import combinations, compress, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from taoci.cutting.segmenter import Segmenter
from taoci.errors import TaociError
from taoci.lexicon.dictionary import general_dictionary, levels, probabilities
from taoci.ranking import cuts, surroundings
from taoci.ranking.cleaning import MARGIN, Cleaned, clean
from taoci.ranking.evidence import share_within
from taoci.ranking.joiners import term_characters
from taoci.ranking.network import Network
from taoci.ranking.part import count_part
from taoci.ranking.reconciling import peer_kinds
from taoci.ranking.visits import Visits
from taoci.text.spelling import code_points

quick = settings(max_examples=40, derandomize=True, deadline=None)


def points(text):
    return np.frombuffer(("\n" * MARGIN + text + "\n" * MARGIN).encode("utf-32-le"), np.uint32).copy()


def cleaned(*blocks):
    return clean(blocks).text.tobytes().decode("utf-32-le").strip("\n")


def test_a_long_clause_is_read_once_and_a_short_one_in_each_setting():
    footer = "本文未经授权不得转载。"
    assert cleaned(f"下雨了，{footer}\n天晴了，{footer}\n起风了。") == f"下雨了，{footer}\n天晴了\n起风了。"
    assert cleaned("早上，很好，走吧。\n晚上，很好，睡吧。").count("很好") == 2


@pytest.mark.parametrize(
    ("clause", "stands_for"),
    [("好耶\n", [1, 2, 4, 8, 5]), ("今天的天气和昨天的一样好耶。", [3, 4, 8, 5]), ("很" * 40 + "好耶。", [20])],
    ids=["short line", "clause of a form", "long clause"],
)
def test_a_repeated_clause_is_read_once_for_each_doubling_and_stands_for_all_its_copies(clause, stands_for):
    text, copies, _ = clean([clause * 20])
    assert copies[np.flatnonzero(text == ord("耶"))].tolist() == stands_for


@pytest.mark.parametrize("litter", ['<a href="x">', "@小猫猫:", "[微笑]", "://t.example/a.b"])
def test_markup_parts_the_text_and_is_not_read(litter):
    assert re.findall(r"\w+", cleaned(f"苔灯{litter}雾屿")) == ["苔灯", "雾屿"]


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        ("约翰·史密斯，·目录", ["约翰·史密斯", "目录"]),
        ("用 B 树 和 the tree", ["用 B 树", "和 the"]),
        ("读J·K·罗琳", ["读J·K·罗琳"]),
        ("学C++和C#语言", ["学C++和C#语言"]),
        ("文旅+，**粗体**", ["文旅+", "粗体"]),
        ("only Latin，汉字", ["汉字"]),
    ],
)
def test_dots_spaces_and_signs_count_only_where_they_join(text, runs):
    usable = term_characters(points(text))[MARGIN:-MARGIN]
    marked = "".join(char if used else "|" for char, used in zip(text, usable, strict=True))
    assert re.findall("[^|]+", marked) == runs


@quick
@given(st.text("雾屿苔灯，", min_size=1, max_size=200), st.integers(1, 4), st.integers(2, 8))
def test_a_part_counts_and_locates_every_frequent_string(text, min_count, longest):
    chars, places = points(text), {}
    for start in range(len(text)):
        for stop in range(start + 1, min(start + longest, len(text)) + 1):
            if "，" not in text[start:stop]:
                places.setdefault(text[start:stop], []).append(start)
    part = count_part(Cleaned(chars, np.ones(len(chars), np.int32), np.array([len(chars)])), min_count, longest)
    strings = part.grams.spell(np.arange(len(part.first))).tolist()
    assert sorted(strings) == sorted(string for string, starts in places.items() if len(starts) >= min_count)
    for row, string in enumerate(strings):
        starts = places[string]
        assert sorted(part.positions[part.first[row] :][: part.grams.occurrences[row]] - MARGIN) == starts
        # Each edge is a neighbour of its own.
        after = Counter((text + "，")[at + len(string)].replace("，", str(at)) for at in starts)
        entropy = -sum(n / len(starts) * math.log2(n / len(starts)) for n in after.values())
        assert part.grams.entropy[row, 1] == pytest.approx(entropy, abs=1e-6)


def all_cuts(text, without):
    """Each way to cut a text into the dictionary's words, as its cuts and its probability."""
    for mask in range(1 << len(text) - 1):
        ends = [0, *(at for at in range(1, len(text)) if mask >> at - 1 & 1), len(text)]
        spans = list(pairwise(ends))
        entries = general_dictionary().entries(code_points(np.array([text[a:b] for a, b in spans])))
        if all(
            b - a == 1 or (known and (a, b) != without) for (a, b), known in zip(spans, levels(entries), strict=True)
        ):
            yield ends, np.maximum(probabilities(entries).astype(float), 1e-8).prod()


@pytest.mark.parametrize("string", ["研究生命", "中国人民", "苔灯", "发展中国家"])
def test_the_best_cut_is_the_likeliest_but_for_the_strings_own_entry(string):
    ends, probability = max(all_cuts(string, (0, len(string))), key=lambda cut: cut[1])
    chars, lookup = code_points(np.array([string])), cuts.Lookup.of(general_dictionary())
    cut = cuts.best_cuts(chars, np.array([len(string)], np.uint8), lookup)
    assert (cut.words[0], cut.sizes[0].tolist()) == (len(ends) - 1, [ends[1], ends[-1] - ends[-2]])
    assert cut.bits[0] == pytest.approx(-math.log2(probability), rel=1e-4)


@pytest.mark.parametrize("line", ["他研究生命起源", "省委书记说，好", "产品和服务", "用𠮷野家的Wi-Fi"])
def test_a_visit_notes_the_neighbours_and_the_segmenters_cuts(line):
    text, segmenter = points(line), Segmenter(grain="fine")
    spans = np.array([(MARGIN + start, MARGIN + stop) for start, stop in combinations(range(len(line) + 1), 2)])
    lengths, lookup = np.diff(spans)[:, 0].astype(np.uint8), cuts.Lookup.of(general_dictionary())
    notes = surroundings.look_around(text, spans[:, 0], lengths, lookup, segmenter)
    for (start, stop), note in zip(spans, notes.tolist(), strict=True):
        is_cut = segmenter.starts(text[start - 3 : stop + 3])[3:-3].tolist()
        assert note[: surroundings.SETTING] == np.minimum(text[[start - 2, start - 1, stop, stop + 1]], 0xFFFF).tolist()
        assert note[surroundings.STARTS_WORD : surroundings.TAG_BEFORE] == [is_cut[0], is_cut[-1], sum(is_cut[1:-1])]


def test_a_network_is_a_matrix_product_and_serves_only_the_features_it_knows():
    random = np.random.default_rng(0)
    numbers = random.normal(size=(700, 5))
    first, second = (random.normal(size=shape).astype(np.float32) for shape in ((6, 4), (5, 2)))
    network = Network(("pmi:1", "entropy:4"), [first, second])
    hidden = np.maximum(numbers @ first[:-1] + first[-1], 0)
    logits = network.logits(iter([("pmi", numbers[:, 0]), ("entropy", numbers[:, 1:])]))
    assert logits == pytest.approx(hidden @ second[:-1] + second[-1], abs=1e-4)
    with pytest.raises(TaociError, match="trained on the input pmi:1, and is given entropy:4"):
        network.logits(iter([("entropy", numbers[:, 1:]), ("pmi", numbers[:, 0])]))


def test_uses_inside_longer_words_are_shared_out_by_side():
    chars = points("甲诺娜，乙耶娜，耶娜，娜甲，" * 2)
    grams = count_part(Cleaned(chars, np.ones(len(chars), np.int32), np.array([len(chars)])), 2, 4).grams
    strings = grams.spell(np.arange(len(grams.length))).tolist()
    word = np.array([{"甲诺娜": 1, "乙耶娜": 0.5}.get(string, 0) for string in strings], np.float32)
    share_within(grams, word, within := np.zeros((len(strings), 2), np.float32))
    found = {string: tuple(shares) for string, shares in zip(strings, within.tolist(), strict=True) if any(shares)}
    assert found == {"诺娜": (1, 0), "甲诺": (0, 1), "耶娜": (0.25, 0), "乙耶": (0, 0.5)}


neighbour_lists = st.lists(st.lists(st.integers(0, 4), min_size=1, max_size=6), min_size=1, max_size=6)


@quick
@given(neighbour_lists)
def test_visits_are_summarised_for_each_string(lists):
    visits, values = Visits(None, np.array(list(map(len, lists)), np.uint8)), np.concatenate(lists)
    assert visits.mean(values) == pytest.approx([sum(own) / len(own) for own in lists])
    assert visits.shares(values, 5)[:, 2] == pytest.approx([own.count(2) / len(own) for own in lists])
    assert visits.variety(values) == pytest.approx([len(set(own)) / len(own) for own in lists])


@quick
@given(neighbour_lists)
def test_a_word_takes_the_kinds_of_the_other_words_with_its_neighbours(lists):
    kinds, usual = np.random.default_rng(0).random((len(lists), 3)), np.array([0.5, 0.3, 0.2])
    asked = np.arange(len(lists)) != 1
    found = peer_kinds(np.concatenate(lists), np.array(list(map(len, lists)), np.uint8), kinds, usual, asked)
    for word, own in compress(enumerate(lists), asked):
        others = [(kinds[n] / len(its) ** 0.5, its) for n, its in enumerate(lists) if n != word]
        votes = [2 * usual + sum(vote * its.count(neighbour) for vote, its in others) for neighbour in own]
        assert found[word] == pytest.approx(np.mean([np.sqrt(each / each.sum()) for each in votes], axis=0), rel=1e-4)
