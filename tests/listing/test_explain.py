import pytest

import taoci


@pytest.fixture(scope="module")
def index(story):
    with taoci.Index.temporary() as index:
        index.add_texts([*story, "新建5G基站", "关闭5G基站", "Linux和Linux"])
        index.score()
        yield index


def explained(index, string):
    explanation = index.query(string, explain=True).explanation
    return {reason.kind: reason.values for reason in (explanation.verdict, *explanation.reasons)}


def test_the_verdict_agrees_with_the_default_list(index):
    listed = {word.word for word in index.words()}
    for word in index.words(all=True):
        explanation = index.query(word.word, explain=True).explanation
        assert explanation.listed == (word.word in listed)
        assert explanation.listed or explanation.reasons


@pytest.mark.parametrize(
    ("string", "kind"),
    [
        ("苔灯", "above_cut"),
        ("苔灯", "cohesive"),
        ("恐龙", "absent"),
        ("雾", "one_character"),
        ("Linux", "no_han"),
        ("G基站", "starts_in_run"),
        ("关闭5G", "too_rare"),
        ("她的", "phrase"),
        ("孩子", "known"),
    ],
)
def test_each_cause_is_named(index, string, kind):
    assert kind in explained(index, string)


def test_a_fragment_names_its_whole_and_its_neighbour(index):
    reasons = explained(index, "萤绒")
    assert (reasons["part_of"]["whole"], reasons["followed"]["char"]) == ("萤绒藓", "藓")
    assert "Mostly a part of 萤绒藓" in str(index.query("萤绒", explain=True).explanation)


def test_without_current_scores_it_does_not_guess(story):
    with taoci.Index.temporary() as index:
        index.add_texts(story)
        explanation = index.query("苔灯", explain=True).explanation
        assert (explanation.listed, explanation.verdict.kind) == (None, "unscored")


def test_a_cohesive_phrase_is_explained_by_the_cut_that_won(story):
    lines = [
        f"{who}{when}打开窗户{then}。" for who in "我你他她" for when in "就才又也" for then in ("看", "听", "喊", "")
    ]
    with taoci.Index.temporary() as index:
        index.add_texts([*story, *lines])
        index.score()
        cut = explained(index, "打开窗户")["other_cut"]
    assert cut["cut"] == "打开 | 窗户"
    assert 25 < cut["times"] <= cut["sampled"] <= 50
