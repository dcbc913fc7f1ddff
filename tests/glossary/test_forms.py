"""The lists are made here, so that these tests hold whatever the ranking makes of so short a text."""

import numpy as np
import pytest

from taoci.glossary.forms import find_forms
from taoci.glossary.likeness import Likeness
from taoci.glossary.vectors import build_vectors
from taoci.text.choices import KINDS

FRAMES = "{}走进屋里。 大家看着{}。 这是{}的事。 {}没有回答。 有人问{}去哪里。 他们请{}坐下。 据{}介绍，会议如期举行。"


@pytest.fixture
def groups(index):
    def find(kind, listed, unlisted="", rejected=()):
        words = sorted(listed.split("|") + unlisted.split())
        index.add_texts([frame.format(word) for word in words for frame in FRAMES.split()] * 2)
        ranked = {"word": np.array(words), "count": np.array(index.counts(words)), "score": np.ones(len(words))}
        snapshot, is_listed = index._published.pinned(), np.isin(words, listed.split("|"))
        with index.work() as work:
            likeness = Likeness(**build_vectors(snapshot, None, ranked | {"kind": np.zeros(len(words))}, work))
            ranked |= {"kind": np.full(len(words), KINDS.index(kind)), "listed": is_listed}
            forms = find_forms(snapshot, None, ranked, set(rejected), likeness, work)
        assert all(word in forms[form] for word, others in forms.items() for form in others)
        return {frozenset([word, *others]) for word, others in forms.items() if others}

    return find


def sets(text):
    return {frozenset(group.split("|")) for group in text.split(";")}


def test_short_and_titled_names_join_their_person(groups):
    expected = "岑望舒|望舒|望舒兄;静虚|静虚师太;汉斯·莫里茨|莫里茨;上官云岫|云岫"
    assert groups("person", expected.replace(";", "|")) == sets(expected)


def test_a_name_that_two_people_could_bear_joins_neither(groups):
    names = "岑望舒|邝望舒|望舒|岑望海|王晓明|王小明|汉斯·莫里茨|安娜·莫里茨|莫里茨|布朗|布朗先生|布朗太太|胡堡主|堡主"
    assert groups("person", names) == set()


def test_a_full_name_below_the_cut_is_a_form_unless_it_is_a_phrase_or_rejected(groups):
    found = groups("person", "望舒|佩芳|白赵氏", "岑望舒 吴佩芳 母亲白赵氏 望舒道", rejected=["吴佩芳"])
    assert found == sets("望舒|岑望舒")


def test_spellings_join_and_different_words_that_sound_alike_do_not(groups):
    expected = "B超|b超;5G基站|5G 基站;莫沙必利|莫沙比利;发动机|發動機"
    assert groups("noun", expected.replace(";", "|") + "|期中考试|期终考试|4G基站|十六进制|十进制") == sets(expected)


def test_abbreviations_join_their_terms(groups):
    expected = "国家发展改革委|发改委;北京大学|北大"
    assert groups("organization", expected.replace(";", "|") + "|中国人民银行|中国银行") == sets(expected)


def test_forms_reach_lists_and_synonyms(index, sentences):
    index.add_texts([*sentences, *(frame.format(word) for word in ("B超", "b超") for frame in FRAMES.split())])
    index.decisions.accept("B超", "b超")
    words = index.words(columns="forms")
    assert {word for word in words if word.forms} == {("B超", ("b超",)), ("b超", ("B超",))}
    assert b"".join(index.words().render("synonyms")) == b"".join(words[:].render("synonyms")) != b""
    assert b"".join(index.words(columns="forms,count", min_len=20).render()) == b"word\tforms\tcount\n"


def test_an_ordinary_word_is_a_given_name_only_if_it_speaks(groups, index):
    index.add_texts(["小舟说：好。"])
    assert groups("person", "唐小舟|小舟|王建设|建设|布隆迪|布隆迪总统") == sets("唐小舟|小舟")
