"""Long and joined terms, and kinds, through the public API."""

import math
import pickle

import pytest

import taoci

TERMS = ["阿廖娜·伊万诺芙娜", "青岚海洋环境监测中心"]
FRAMES = (
    "{}今天来了。 我们都知道{}。 这是{}的主意。 他问{}有没有空。 "
    "关于{}，大家说了很多。 昨天{}也在。 我给{}写了信。 {}和渔民一起回港。"
)


@pytest.fixture
def lines(story):
    return story + [frame.format(term) for term in TERMS for frame in FRAMES.split()]


def test_terms_are_listed_whole_unless_max_len_caps_them(lines):
    words = {word.word: word for word in taoci.discover(texts=lines)}
    assert [(words[term].count, words[term].kind) for term in TERMS] == [(8, "person"), (8, "organization")]
    assert max(len(word.word) for word in taoci.discover(texts=lines, max_len=6)) <= 6
    assert {word.word for word in taoci.discover(texts=lines, max_len=9)} & set(TERMS) == {TERMS[0]}


def test_compacting_with_max_len_caps_an_index_that_had_no_cap(lines):
    with taoci.Index.temporary() as index:
        index.add_texts(lines)
        assert TERMS[0] in [word.word for word in index.words(all=True)]
        assert TERMS[0] not in [word.word for word in index.words(min_pmi=0)]
        index.compact(max_len=6)
        assert (index.chosen_max_len, max(len(word.word) for word in index.words())) <= (6, 6)
        assert index.count(TERMS[0]) == 8


def test_kind_makes_a_cast_list_and_is_a_field(lines):
    cast = taoci.discover(texts=lines, kind="person", sort="count")
    assert {"岑望舒", "邝小满", TERMS[0]} <= {word.word for word in cast}
    assert {word.kind for word in cast} == {"person"}
    assert pickle.loads(pickle.dumps(cast[0]))._replace(count=1)._asdict()["kind"] == "person"


def test_any_literal_can_be_accepted_or_known(lines):
    with taoci.Index.temporary() as index:
        index.add_texts([*lines, "“苔灯”计划开始了。"])
        index.decisions.accept("“苔灯”计划")
        words = {word.word: word.count for word in index.words(known_words=TERMS)}
        assert words["“苔灯”计划"] == 1
        assert not words.keys() & set(TERMS)


def test_a_blank_cell_among_words_is_skipped_or_named(lines):
    assert TERMS[0] not in [word.word for word in taoci.discover(texts=lines, known_words=[None, TERMS[0], math.nan])]
    with taoci.Index.temporary() as index, pytest.raises(taoci.UsageError, match="nan is no string"):
        index.counts(["苔灯", math.nan])
