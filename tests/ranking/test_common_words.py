"""A text's commonest words are the first that a user looks for, so they and their kinds must be right."""

import random
import re
from collections import Counter

import pytest

import taoci


def kinds(lines, **options):
    return {word.word: word.kind for word in taoci.discover(texts=["\n".join(lines)], **options)}


def renamed(story, name, forms):
    pick = random.Random(0).choice
    return [re.sub(f"{name}|她(?!们)", lambda _: pick(forms), line) for line in story]


def test_the_terms_of_a_form_are_listed_and_its_clauses_are_not():
    pick = random.Random(0).choice
    terms = {
        "制动盘": ("正常", "偏薄"),
        "正时链条": ("完好", "松动", "正常"),
        "节气门": ("清洁", "较脏"),
        "雨刮片": ("老化", "良好"),
    }
    lines = [
        f"第{number}号车，行驶{pick(range(900))}公里。"
        + "，".join(term + pick(states) for term, states in terms.items())
        + "。"
        for number in range(150)
    ]
    found = kinds(lines)
    assert len(found.keys() & terms.keys()) >= len(terms) - 1
    assert not found.keys() & {term + state for term, states in terms.items() for state in states}


def test_a_common_free_string_is_listed_in_a_language_that_the_dictionary_lacks():
    chance = random.Random(0)
    words = ["".join(chr(chance.randrange(0x4E00, 0x5200)) for _ in range(2)) for _ in range(400)]
    lines = ["".join(chance.sample([*chance.choices(words, k=6), "邝小满"], 6)) + "。" for _ in range(500)]
    assert "邝小满" in kinds(lines)


def test_a_name_that_stands_only_in_credits_is_listed(story):
    found = kinds(f"编曲：骆青帆。{line}" for line in story)
    assert found.get("骆青帆") == "person"
    assert "青帆" not in found


def test_a_full_name_is_listed_though_the_given_name_is_far_commoner(story):
    found = kinds(renamed(story, "岑望舒", ["望舒"] * 4 + ["方望舒"]))
    assert (found.get("望舒"), found.get("方望舒")) == ("person", "person")


def test_an_ordinary_noun_is_a_person_where_it_is_used_as_a_name(story):
    nouns = ["石榴", "海棠", "杏仁", "豆芽", "铁蛋"]
    assert Counter(kinds(renamed(story, "岑望舒", [noun])).get(noun) for noun in nouns)["person"] >= len(nouns) - 1


@pytest.mark.parametrize("frame", ["详见表 {}。", "先运行 {} 命令。"])
def test_a_noun_with_serial_numbers_or_many_latin_names_makes_no_terms(story, frame):
    pick = random.Random(0).choice
    tags = "1234" if "表" in frame else ["rpm", "grep", "mount", "tar", "find"]
    found = kinds(f"{frame.format(pick(tags))}{line}" for line in story)
    assert [word for word in found if " " in word] == []
