"""The whole of training but the teachers, on a made-up annotated text."""

import random
from pathlib import Path

import numpy as np
import pytest
from training.coinage import Mint
from training.disguises import formulas, people, short_lines, terms
from training.disguises.draft import Draft
from training.facts import gather_facts
from training.fitting import averaged
from training.headwords import Sort, sorted_headwords
from training.label_tables import LabelTables
from training.labelled.exercises import LabelledText, exercises
from training.lessons import Text, disguised
from training.model import build_model
from training.sources import FICTION, NEWS, TECHNICAL, Genre
from training.stock import gather_stock

from taoci.lexicon.dictionary import general_dictionary
from taoci.ranking import judging
from taoci.ranking.network import WORD, Model, Network
from taoci.ranking.ranker import shipped_ranker
from training import labels, silver, string_labels

HEADWORDS = sorted_headwords(
    [
        "# CC-CEDICT",
        "問題 问题 [wen4 ti2] /question/",
        "系統 系统 [xi4 tong3] /system/",
        "風力發電 风力发电 [feng1 li4 fa1 dian4] /wind power/",
        "苔蘚鹼 苔藓碱 [tai2 xian3 jian3] /bryotine (chemistry)/",
        "霧嶼鎮 雾屿镇 [Wu4 yu3 Zhen4] /Wuyu town, seat of a college/",
        "霧嶼大學 雾屿大学 [Wu4 yu3 Da4 xue2] /Wuyu University, in Wuyu town/",
    ]
)
WORDS = {
    "PER": "林望舒 赵青岚 周小满 阿廖沙|·|彼得罗夫 玛丽娜|·|索科洛娃",
    "LOC": "北京 上海 青岛市",
    "n": "问题 系统 数据 灯塔 渔民 港口 潮汐|电站 向量|索引 船 网",
    "vn": "管理 建设 研究",
    "v": "喜欢 发现 修理 看见 买 看",
    "a": "重要 安静 大 新",
    "d": "已经 也 都",
}
FRAMES = ("PER d v n", "PER 在/p LOC v 了/u n", "a 的/u n 和/c n", "LOC 的/u n vn d a", "他/r v PER 的/u n")


def annotated(seed, lines=500):
    pick = random.Random(seed).choice

    def word(slot):
        return f"{pick(WORDS[slot].split())}/{slot}" if slot in WORDS else slot

    clauses = (" ".join(map(word, f"{pick(FRAMES)} ，/w {pick(FRAMES)} 。/w".split())) for _ in range(lines))
    return silver.written(" ".join(f"{clause} \n/w" for clause in clauses))


LABELLED = LabelledText(
    "labelled",
    silver.spelled(annotated("labelled").chars),
    {"林望舒": "person", "潮汐电站": "noun", "望舒": "fragment", "发现问题": "phrase"},
)


@pytest.fixture(scope="module")
def texts():
    return [Text((genre.name,), genre, annotated(genre.name)) for genre in (NEWS, TECHNICAL, FICTION)]


def test_a_model_is_fitted_saved_and_used(texts, tmp_path, monkeypatch):
    judged = {
        "林望舒": True,
        "阿廖沙·彼得罗夫": True,
        "潮汐电站": True,
        "向量索引": True,
        "喜欢灯塔": False,
        "发现问题": False,
        "已经发现": False,
    }
    monkeypatch.setattr(labels, "word_labels", lambda: judged)
    build_model(texts, [LABELLED], HEADWORDS, excerpts=[(4_000, 2)], forgotten=()).save(tmp_path / "model.npz")
    ranker = shipped_ranker()._replace(model=Model.load(tmp_path / "model.npz"))
    found = judging.judge_part([(b"", silver.spelled(annotated("unseen").chars))], ranker, 5, 24, 0.5)
    listed = set(found.words.tolist())
    assert listed >= {"林望舒", "潮汐电站", "阿廖沙·彼得罗夫", "问题"}
    assert not listed & {"望舒", "汐电站", "的问题", "发现问题"}


def test_a_labelled_text_teaches_only_strings_as_common_as_those_with_labels():
    whole = next(exercises(LABELLED._replace(labels={"林望舒": "person", "望舒": "fragment"})))
    strings = whole.part.grams.spell(whole.rows).tolist()
    assert [string for string, target in zip(strings, whole.targets[:, WORD], strict=True) if target] == ["林望舒"]
    assert min(map(LABELLED.text.count, strings)) >= LABELLED.text.count("林望舒")
    assert "望舒" in strings
    assert "问题" not in strings  # a word of the dictionary has no label


def test_a_texts_own_labels_are_left_out_of_its_tables():
    tables = LabelTables({"a": {"苔灯": "noun", "B树": "noun"}, "b": {"苔灯": "phrase"}}, general_dictionary())
    words_and_phrases = [tables.without(texts)[3][:, :2].sum(axis=0).tolist() for texts in ([], ["a"], ["b"])]
    assert words_and_phrases == [[3, 1], [0, 1], [3, 0]]  # B树 is also there as B 树


def test_facts_are_shares_of_a_strings_occurrences():
    text = silver.written("看/v B|超/n 。/w 看/v B/nz 超过/v 。/w 看/v B|超/n \n/w")
    always_spaced = Genre("spaced", spaced=1)
    stock = gather_stock([annotated(0)], HEADWORDS)
    lesson = next(
        lesson
        for seed in range(200)
        if silver.spelled((lesson := disguised(Text((), always_spaced, text), stock, random.Random(seed))).shown)
        == "看 B 超。看 B 超过。看 B 超\n"
    )
    facts = gather_facts(lesson, ["B 超", "看 B"])
    assert (facts.spellings, facts.uses.tolist()) == (["B超", "看B"], [3, 3])
    assert facts.shares["coarse"] == pytest.approx([2 / 3, 0])
    assert facts.shares["fine_ends"] == pytest.approx([2 / 3, 1])


def test_headwords_are_sorted_by_the_first_telling_word_of_the_gloss():
    assert HEADWORDS["雾屿镇"] == Sort.PROPER | Sort.PLACE
    assert HEADWORDS["雾屿大学"] == Sort.PROPER | Sort.ORGANIZATION
    assert HEADWORDS["苔藓碱"] == Sort.COMMON | Sort.NOUN | Sort.SCIENCE


@pytest.mark.parametrize(
    "change",
    [
        *(people.cast, people.places_and_groups, people.bylines, formulas.forms, formulas.litter),
        *(terms.terms, short_lines.comments, short_lines.queries),
    ],
)
def test_a_disguise_changes_the_text_and_keeps_its_lines_whole(texts, change):
    changed, stock = 0, gather_stock([texts[2].silver], HEADWORDS)
    for seed in range(6):
        draft = Draft(texts[2].silver, FICTION, Mint(stock, random.Random(seed)))
        change(draft)
        text = draft.text
        changed += not np.array_equal(text.chars, texts[2].silver.chars)
        assert text.chars[-1] == ord("\n")
        assert text.coarse[text.line_starts()[:-1]].all()
    assert changed


def test_changes_replace_and_insert():
    text = silver.written("他/r 买/v 船/n")
    changes = [silver.Change(2, 1, "渔|网/n"), silver.Change(1, 0, "也/d")]
    expected = silver.written("他/r 也/d 买/v 渔|网/n")
    assert all(map(np.array_equal, silver.changed(text, changes), expected))


def test_no_withheld_string_is_labelled_or_written_in_the_package():
    files = Path(string_labels.__file__).parent.glob("data/labelled/*.txt")
    labelled = [string for path in files for string in string_labels.labels_in(path.stem)]
    assert not string_labels.withheld([*string_labels.word_labels(), *labelled]).any()
    for path in Path(string_labels.__file__).parent.rglob("*.py"):
        runs = [run for run in path.read_text("utf-8").split() if not run.isascii()]
        strings = {run[at : at + size] for run in runs for at in range(len(run)) for size in range(2, 12)}
        assert not string_labels.withheld(list(strings)).any(), path


def test_an_averaged_network_gives_the_mean_of_its_members():
    normal = np.random.default_rng(0).normal
    shapes = (4, 5), (6, 2), (3, 2)
    members = [Network(("x:3",), [normal(size=shape).astype(np.float32) for shape in shapes]) for _ in range(3)]
    inputs = normal(size=(20, 3))
    *each, merged = (network.logits(iter([("x", inputs)])) for network in (*members, averaged(members)))
    assert merged == pytest.approx(np.mean(each, axis=0), abs=1e-4)
