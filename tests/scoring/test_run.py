"""Scoring an index of many parts."""

import random
import shutil
from pathlib import Path

import pytest

import taoci
from conftest import TINY
from reference import Reference
from taoci.measuring import walk
from taoci.ranking import judging, settings
from taoci.runtime import sizes
from taoci.store.word_tables import WordTable
from taoci.store.writer import writing

STORY = (Path(__file__).parents[2] / "samples/island.txt").read_text("utf-8")
COINED = ["苔灯", "潮汐币", "岑望舒", "捕雾帆"]


def chapter(number):
    """The story with other coinages, and its clauses in another order."""
    text, choices = STORY, random.Random(number)
    for word in COINED:
        text = text.replace(word, coined(word, number))
    lines = [line.split("，") for line in text.splitlines()]
    return "\n".join("，".join(choices.sample(line, len(line))) for line in lines) + "\n"


def coined(word, number):
    return "".join(random.Random(f"{word}{number}").sample("岚屿砾鹭萤绒藓瑚珀琉璃蜃螺鲸鲛霓霭潋滟缥", 3))


@pytest.fixture(autouse=True)
def many_parts(monkeypatch):
    small = TINY._replace(block_units=300, record_units=2000, pack_units=1 << 20, chunk_units=1 << 20, piece_words=200)
    monkeypatch.setattr(
        sizes, "SIZES", small._replace(shard_rows=3000, block_rows=64, section_rows=9000, ranked_units=3500)
    )
    monkeypatch.setattr(settings, "_SMALL", 0)
    monkeypatch.setattr("taoci.scoring.sums._FAN_IN", 3)


@pytest.fixture
def ranked(monkeypatch):
    """The characters of each part that is ranked."""
    parts, judge = [], judging.judge_part
    monkeypatch.setattr(judging, "judge_part", lambda text, *rest: (parts.append(len(text)), judge(text, *rest))[1])
    return parts


@pytest.fixture
def index(tmp_path):
    (tmp_path / "texts").mkdir()
    for number in range(12):
        (tmp_path / f"texts/{number:02}.txt").write_text(chapter(number), "utf-8")
    with taoci.Index(tmp_path / "index", create=True) as index:
        index.add_files(tmp_path / "texts")
        yield index


def listed(index, **options):
    return {word.word: word for word in index.words(**options)}


def assert_exact(words, texts):
    reference = Reference(texts, max_len=12)
    for word in (word for word in words if word.word in reference.counts):
        expected = reference.pmi(word.word), reference.entropy(word.word, 0), reference.entropy(word.word, 1)
        assert word.count == reference.counts[word.word]
        assert word[2:5] == pytest.approx(expected, abs=1e-9)


def test_each_part_gives_its_own_words_with_the_figures_of_the_whole(index):
    words = listed(index)
    found = [coined(word, number) in words for word in COINED for number in range(12)]
    assert sum(found) > 0.8 * len(found)
    assert_exact(words.values(), map(chapter, range(12)))
    assert words.keys() <= listed(index, all=True).keys()


def test_the_classic_filter_stays_exact(index):
    reference = Reference(map(chapter, range(12)))
    expected = {
        string
        for string, count in reference.counts.items()
        if count >= 3 and len(string) > 1 and reference.pmi(string) >= 6
    }
    assert listed(index, min_pmi=6).keys() == expected


def test_a_night_ranks_only_its_own_text_and_walks_nothing(index, ranked, monkeypatch):
    index.score()
    del ranked[:]
    index.add_texts([chapter(12)])
    with monkeypatch.context() as patch:
        patch.setattr("taoci.measuring.walk.frequent_grams", None)
        head = list(index.words(top=250))
    assert len(ranked) == 1
    assert_exact(head, map(chapter, range(13)))
    assert 0 < index.info().unswept < 0.1
    assert head == list(index.words())[:250]
    assert coined(COINED[2], 12) in listed(index)
    index.score(full=True)
    assert (len(ranked), index.info().unswept) == (1, 0)


def test_figures_follow_each_change_and_only_its_words_are_measured_again(index, tmp_path, monkeypatch):
    index.score()
    stale, measure = [], walk.measure_again
    monkeypatch.setattr("taoci.scoring.run._SWEEP_AFTER", 10)
    monkeypatch.setattr(walk, "frequent_grams", None)
    monkeypatch.setattr(walk, "measure_again", lambda *a: (stale.extend(a[1].spell(a[2])), measure(*a)))
    texts = {path: path.read_text("utf-8") for path in sorted(tmp_path.glob("texts/*"))}
    one_line = chapter(12).replace("\n", "").replace("灯", "𠮷").replace("雾", "𠮷")
    changes = {"12": one_line, "03": None, "11": chapter(11) + chapter(13), "13": chapter(7)[:900] * 3}
    for name, text in changes.items():
        path = tmp_path / f"texts/{name}.txt"
        if text:
            path.write_text(text, "utf-8")
            index.add_files(path)
        else:
            index.remove(path)
        texts[path] = text or ""
        list(index.words().render("plain"))  # It saves a table without figures.
        assert_exact(index.words(min_score=0.01), texts.values())
    assert coined(COINED[2], 12) in stale
    assert coined(COINED[2], 5) in listed(index).keys() - stale


def test_taking_a_part_out_undoes_it(index):
    before = list(index.words())
    index.add_texts([chapter(12)], batch="trial")
    assert list(index.words()) != before
    index.remove(batch="trial")
    assert list(index.words()) == before


def test_compact_leaves_nothing_of_a_removed_text_in_the_scores(index, ranked, tmp_path):
    index.score()
    del ranked[:]
    index.remove(tmp_path / "texts/05.txt")
    index.compact()
    snapshot = index._published.snapshot()
    files = [file for file in snapshot.manifest.files() if file.name.endswith(".scores")]
    words = {word for file in files for piece in WordTable(snapshot.data, file).pieces for word in piece.words()}
    assert coined(COINED[2], 4) in words
    assert not words & {coined(word, 5) for word in COINED}
    assert coined(COINED[2], 4) in listed(index)
    assert len(ranked) <= 1


def test_the_list_depends_on_neither_jobs_nor_memory_nor_a_kill(index, ranked, tmp_path):
    class Killed(Exception):
        pass

    def kill(event):
        if isinstance(event, taoci.Progress) and event.stage == "ranking" and event.done > 0.8 * event.total:
            raise Killed

    copy = shutil.copytree(index.path, tmp_path / "copy")
    with pytest.raises(Killed):
        taoci.Index(copy, jobs=1, progress=kill).score()
    del ranked[:]
    resumed = list(taoci.Index(copy, jobs=1, memory="384M").words())
    assert len(ranked) == 4
    assert resumed == list(index.words())


def test_a_run_that_is_killed_after_ranking_ranks_nothing_again(index, ranked, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr("taoci.scoring.sums.add_up", None)
        taoci.Index(index.path, jobs=4).score()
    del ranked[:]
    index.score()
    assert not ranked


@pytest.mark.parametrize("removed", range(1, 12, 3))
def test_a_dictionary_has_the_same_words_before_and_after_a_walk(index, tmp_path, removed):
    index.score()
    index.remove(tmp_path / f"texts/{removed:02}.txt")
    unmeasured = b"".join(index.words().render("plain")).decode().split()
    assert set(unmeasured) >= {word.word for word in index.words()}


def test_a_thinly_spread_word_is_found(index):
    sides = zip("我你他说看找和对买卖拿用提带要有", "很都也在被来去要就又还不是的了能", strict=True)
    texts = [
        f"{chapter(20 + n)}昨天，{before}霰砂瓶{after}。\n“霰砂瓶”{n}号\n" for n, (before, after) in enumerate(sides)
    ]
    index.add_texts(texts)
    found = index.score() and index.query("霰砂瓶", examples=1)
    assert found.count == 32
    assert found.score >= taoci.DEFAULT_MIN_SCORE
    assert found.examples


@pytest.mark.parametrize("left", [2, 3])
def test_a_dictionary_holds_no_word_that_has_become_too_rare(index, tmp_path, monkeypatch, left):
    monkeypatch.setattr("taoci.scoring.run._SWEEP_AFTER", 10)
    paths = [tmp_path / f"texts/{number}.txt" for number in range(20, 32)]
    for path, before, after in zip(paths, "我你他说看找和对买卖拿用", "很都也在被来去要就又还不", strict=True):
        path.write_text(f"{chapter(path.stem)}第{path.stem}天，{before}霰砂瓶{after}。\n", "utf-8")
    index.add_files(tmp_path / "texts")
    assert "霰砂瓶" in listed(index, min_score=0.15)
    for edited in paths[left::2]:
        edited.write_text(chapter(edited.stem), "utf-8")
    for removed in paths[left + 1 :: 2]:
        index.remove(removed)
        removed.unlink()
    index.add_files(tmp_path / "texts")
    monkeypatch.setattr("taoci.measuring.walk.frequent_grams", None)
    words = b"".join(index.words(min_score=0.15).render("plain")).decode().split()
    text = "\n".join(path.read_text("utf-8") for path in tmp_path.glob("texts/*"))
    assert min(map(text.count, words)) >= index.info().default_min_count == 3
    assert ("霰砂瓶" in words) == (left == 3)


@pytest.mark.parametrize("choose", [lambda it: it.ranked[3].file, lambda it: it.scores[0].last_figures])
def test_damaged_judgements_and_figures_are_made_again(index, choose):
    before = list(index.words())
    snapshot = index._published.snapshot()
    index.close()
    (snapshot.data / choose(snapshot.manifest).name).unlink()
    assert index.check()
    index.score()
    assert (index.check(), list(index.words())) == ([], before)


def test_a_lower_minimum_count_leaves_the_default_scores_alone(index, ranked):
    before = list(index.words())
    del ranked[:]
    assert list(index.words(min_count=2))
    assert ranked
    del ranked[:]
    assert (list(index.words()), ranked) == (before, [])


def test_a_busy_index_reuses_its_judgements_in_scratch_space(index, ranked):
    index.score()
    index.add_texts([chapter(12)])
    del ranked[:]
    with writing(index.path):
        meanwhile = list(index.words())
    assert (len(ranked), index.info().scores_current) == (1, False)
    assert meanwhile == list(index.words())
