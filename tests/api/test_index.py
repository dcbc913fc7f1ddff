"""The public API, on real indexes."""

import math
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import taoci

SAMPLE = Path(__file__).parents[2] / "samples" / "island.txt"
GRAPES = "吃葡萄不吐葡萄皮不吃葡萄倒吐葡萄皮"


@pytest.fixture
def index(tmp_path):
    with taoci.Index(tmp_path / "island.idx", create=True) as index:
        index.add_files([SAMPLE])
        yield index


def test_every_public_name_resolves():
    assert all(getattr(taoci, name) is not None for name in taoci.__all__)
    assert taoci.__version__
    with pytest.raises(AttributeError):
        _ = taoci.no_such_name


def test_query_gives_the_figures_of_the_definitions():
    with taoci.Index.temporary() as index:
        index.add_texts([GRAPES])
        assert index.query("葡萄").as_dict() == {
            "string": "葡萄",
            "count": 4,
            "pmi": pytest.approx(math.log2(17 / 4)),
            "split": ("葡", "萄"),
            "left_entropy": 1.0,
            "right_entropy": 1.5,
            "left": {"吃": 2, "吐": 2},
            "right": {"不": 1, "皮": 2, "倒": 1},
            "left_edges": 0,
            "right_edges": 0,
            "score": None,
            "kind": None,
        }
        path = index.path
    assert not path.exists()


@pytest.mark.parametrize("edges", taoci.EDGES)
def test_lists_agree_with_queries(index, edges):
    words = list(index.words(all=True, edges=edges))
    assert len(words) > 100
    for word in words:
        found = index.query(word.word, edges=edges)
        assert word[1:] == pytest.approx(tuple(getattr(found, name) for name in word._fields[1:]))


def test_explanations_agree_with_the_default_list(index):
    listed = {word.word for word in index.words()}
    assert listed
    for word in list(index.words(all=True))[::7]:
        assert index.query(word.word, explain=True).explanation.listed == (word.word in listed)


def test_examples_come_only_when_asked(index):
    assert index.query("苔灯").examples is None
    examples = index.query("苔灯", examples=2).examples
    assert len(examples) == 2
    assert all(f"{one.before}苔灯{one.after}" in SAMPLE.read_text("utf-8") for one in examples)


def test_a_lower_min_count_leaves_the_default_list_alone(index):
    before = list(index.words())
    assert min(Counter(word.count for word in index.words(all=True, min_count=1))) == 1
    assert list(index.words()) == before


def test_words_are_never_stale_unless_allowed(index):
    before = {word.word: word.count for word in index.words()}
    index.add_texts(["他点亮了苔灯。"])
    assert {word.word: word.count for word in index.words(allow_stale=True)} == before
    assert {word.word: word.count for word in index.words()}["苔灯"] == before["苔灯"] + 1


def test_an_accepted_word_that_the_text_has_lost_is_only_in_the_accepted_list(index):
    index.decisions.accept("苔灯", "比最长的词还要长的词")
    index.decisions.reject("雾屿")
    assert "雾屿" not in {word.word for word in index.words()}
    assert "雾屿" in {word.word for word in index.words(all=True)}
    index.add_texts([GRAPES])
    index.remove([SAMPLE])
    for options in ({}, {"top": 9}, {"all": True}):
        assert "苔灯" not in b"".join(index.words(**options).render("jieba")).decode()
        assert "苔灯" not in {word.word for word in index.words(**options)}
    assert not index.query("苔灯", explain=True).explanation.listed
    assert taoci.Word("苔灯", 0, None, 0, 0, None) in list(index.words(accepted=True))
    assert b"".join(index.words(accepted=True).render("plain")).decode() == "比最长的词还要长的词\n苔灯\n"


def test_an_export_reads_back_as_known(index, tmp_path):
    words = index.words(top=5)
    assert words.export(tmp_path / "top.csv") == 5
    assert (tmp_path / "top.csv").read_text("utf-8-sig").startswith("word,count,")
    rest = list(index.words(known=tmp_path / "top.csv"))
    assert [*words, *rest] == list(index.words())
    assert words.total == 5 + len(rest)
    with pytest.raises(taoci.UsageError):
        index.words(known=tmp_path / "top.csv").export(tmp_path / "top.csv")
    with pytest.raises(taoci.UsageError):
        words.export(index.path / "words.tsv")


def test_tuned_thresholds_become_a_preset(index):
    with pytest.raises(taoci.UsageError, match="taoci tune"):
        index.words(preset="tuned")
    tuned = index.tune(dictionary=True).thresholds
    assert list(index.words(preset="tuned")) == list(index.words(**vars(tuned)))


def test_discover_equals_index_then_words(index):
    expected = list(index.words(top=20, new=True))
    assert taoci.discover([SAMPLE], top=20, new=True) == expected
    assert taoci.discover(str(SAMPLE), top=20, new=True) == expected
    assert taoci.discover(texts=SAMPLE.read_text("utf-8").splitlines(), top=20, new=True) == expected


def test_discover_checks_its_options_before_reading():
    def texts():
        pytest.fail("The text was read.")
        yield

    for options in ({"sort": "length"}, {"accepted": True}, {"preset": "tuned"}, {"memory": "1M"}):
        with pytest.raises(taoci.UsageError):
            taoci.discover(texts=texts(), **options)


def test_a_script_needs_no_main_guard_and_prints_nothing(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import sys, taoci\nevents = []\n"
        "assert taoci.discover([sys.argv[1]], jobs=2, progress=events.append)\n"
        "assert any(isinstance(event, taoci.Progress) for event in events)\n"
        "assert 'click' not in sys.modules\n"
    )
    done = subprocess.run([sys.executable, script, SAMPLE], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_examples_come_from_as_many_sources_as_they_can(tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text("".join(f"{name}第{n}盏苔灯。" for n in range(9)), "utf-8")
    with taoci.Index.temporary() as index:
        index.add_files(tmp_path.glob("*.txt"))
        sources = [example.source for example in index.examples("苔灯", limit=5).sentences]
    assert (len(sources), len(set(sources[:3]))) == (5, 3)


@pytest.mark.parametrize("format", ["jieba", "ik", "rime", "sogou"])
def test_a_hidden_word_does_not_return_as_a_part_of_a_term(format):
    with taoci.Index.temporary() as index:
        index.add_texts(["亨利·岑望舒·闻人棠·苔灯来了。"])
        index.decisions.accept("亨利·岑望舒·闻人棠·苔灯")
        index.decisions.reject("岑望舒")
        words = index.words(accepted=True, new=True, known_words=["闻人棠"])
        for each in (words, words[:]):
            assert set(re.findall("[一-鿿·]{2,}", b"".join(each.render(format)).decode())) - {words[0].word} == {"苔灯"}


def test_a_list_holds_its_words_and_its_rows(index):
    for words in (index.words(), index.words()[:]):
        assert ["苔灯" in words, words[0] in words, "灯苔" in words] == [True, True, False]


@pytest.mark.parametrize(("name", "start"), [("words.xlsx", b"PK"), ("words.JSON", b"["), ("words.txt", b"word\t")])
def test_the_suffix_chooses_the_format(index, tmp_path, name, start):
    index.words().export(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize("change", ["batch", "subset", "max_len"])
def test_a_subset_stands_for_its_batch_only_until_either_changes(tmp_path, change):
    story = SAMPLE.read_text("utf-8").replace("捕雾帆", "捕雾帆联合研究总会")
    other = story.replace("苔灯", "萤壶")
    for name, text in {"a": story, "b": other, "c": GRAPES}.items():
        (tmp_path / f"{name}.txt").write_text(text, "utf-8")
    with taoci.Index(tmp_path / "index", create=True) as index:
        for name in "abc":
            index.add_files(tmp_path / f"{name}.txt", batch=name)
        subset = index.subset("a")
        if change == "batch":
            (tmp_path / "copy.txt").write_text(other, "utf-8")
            index.add_files(tmp_path / "copy.txt", batch="a")
            index.remove(tmp_path / "b.txt")
        elif change == "subset":
            subset.add_texts([other])
        else:
            index.compact(max_len=index.max_len)
        assert list(index.words(batch="a")) == list(taoci.Index(index.path).words(batch="a"))


def test_stored_uses_and_vectors_follow_a_text_to_another_batch(tmp_path):
    story = SAMPLE.read_text("utf-8")
    other = story.replace("苔灯", "萤壶")
    for name, text in {"a": story, "b": other, "c": GRAPES, "copy": other}.items():
        (tmp_path / f"{name}.txt").write_text(text, "utf-8")

    def rows():
        return list(index.words(batch="a", like=["苔灯"], columns=["word", "uses", "likeness"]))

    with taoci.Index(tmp_path / "index", create=True) as index:
        for name in "abc":
            index.add_files(tmp_path / f"{name}.txt", batch=name)
        rows()
        index.add_files(tmp_path / "copy.txt", batch="a")
        index.remove(tmp_path / "b.txt")
        moved = rows()
        shutil.rmtree(index.path / "derived")
        assert moved == rows()
