import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import taoci
from taoci.glossary.survey import survey

EXTRA = ["他在𠮷野家吃饭，𠮷野家很近。运行 Python 脚本，再看 Python 脚本语言。", "产品和服务都好。她穿着和服。"]


@pytest.fixture
def texts(index, story, tmp_path):
    """Two files in two batches, by path. The second is one long line, so that blocks end inside its sentences."""
    texts = {tmp_path / "a.txt": "\n".join(EXTRA + story[:14]), tmp_path / "b.txt": "".join(story[14:22] + EXTRA)}
    for path, text in texts.items():
        path.write_bytes(text.encode())
    return {str(path): taoci.fold(text) for path, text in texts.items()}


@pytest.fixture
def filled(tiny, index, texts):
    for path, batch in zip(texts, "甲乙", strict=True):
        index.add_files(path, batch=batch)
    index.decisions.accept("𠮷野家", "Python 脚本", "苔灯")
    return index


@pytest.mark.parametrize(("grain", "batch"), [("coarse", None), ("fine", "乙")])
def test_the_columns_equal_a_plain_reading_of_the_cut(filled, texts, grain, batch):
    chosen = dict(list(texts.items())[bool(batch) :])
    segmenter = filled.segmenter(grain=grain)
    cut = [
        (word, source, number)
        for source, text in chosen.items()
        for number, line in enumerate(text.split("\n"), 1)
        for word in segmenter.cut(line)
    ]
    uses = Counter(word for word, _, _ in cut)
    glossary, words = filled.glossary(grain=grain, batch=batch), np.array(list(uses))
    assert glossary.column("uses", words).tolist() == list(uses.values())
    documents = Counter(word for word, _ in {row[:2] for row in cut})
    assert glossary.column("documents", words).tolist() == [documents[word] for word in uses]
    first = {word: f"{Path(source).name}:{number}" for word, source, number in reversed(cut)}
    assert glossary.column("first", words).tolist() == [first[word] for word in uses]
    for word, example in zip(uses, glossary.column("example", words), strict=True):
        assert word in example and any(example in text for text in chosen.values())
    pairs = sum(one[0] == "Python" and other[0] == "脚本" for one, other in zip(cut, cut[1:], strict=False))  # noqa: RUF007
    assert glossary.column("uses", np.array(["Python 脚本", "没有这个词"])).tolist() == [pairs, 0] and pairs
    for word in ["苔灯", "和服", "𠮷野家", "的", "Python 脚本"]:
        if grain == "coarse":
            assert len(list(filled.concordance(word, word=True))) == uses.get(word, pairs * (" " in word))


def test_lists_sort_by_uses_key_and_first(index, story):
    index.add_texts(story)
    assert index.query("苔灯").uses is None
    words = list(index.words(sort="uses"))
    assert [word.uses for word in words] == sorted((word.uses for word in words), reverse=True)
    assert index.query(words[0].word).uses == words[0].uses <= words[0].count
    keys = [word.word for word in index.words(sort="key")]
    assert keys.index("苔灯") < 10 < keys.index("没有")
    in_order = list(index.words(sort="first", columns="first,uses"))
    lines = [int(word.first.rpartition(":")[2]) for word in in_order]
    assert lines == sorted(lines) and {word.word for word in in_order} == set(keys)
    index.decisions.reject(words[0].word)
    assert index.query(words[0].word).uses is None
    assert index.glossary().column("uses", np.array([words[0].word])).tolist() == [0]


def test_a_list_too_long_for_memory_is_surveyed_in_passes_to_the_same_result(index, story, monkeypatch):
    index.add_texts(story)
    whole = list(index.words(columns="first,example,documents"))
    monkeypatch.setattr("taoci.listing.order.PAGE_ROWS", len(whole) // 3 + 1)
    monkeypatch.setattr("taoci.api.glossary._BYTES_SURVEYED", 1 << 30)
    surveyed = []
    monkeypatch.setattr("taoci.glossary.survey.survey", lambda *given: surveyed.append(len(given[2])) or survey(*given))
    assert list(index.words(columns="first,example,documents")) == whole
    assert (len(surveyed), sum(surveyed)) == (3, len(whole))


def test_an_example_is_a_whole_short_plain_sentence(index):
    best = "“天黑以后，家家户户都把苔灯挂在门口的墙上。”"
    others = [
        "苔灯",
        "苔灯。",
        "他说：“今天晚上我们大家都要把苔灯挂在门口。别忘了。”",
        f"{'很久很久以前，' * 12}就有苔灯了。",
    ]
    index.add_texts([*others, "苔灯#12（型号XK-77/B，￥35.00）见表3-2。", f"风停了。{best}她说。", *others])
    index.decisions.accept("苔灯")
    assert list(index.words(accepted=True, columns="example,documents")) == [("苔灯", best, 10)]


def test_collocates_follow_the_definition_of_log_dice(filled, texts):
    segmenter, near, uses = filled.segmenter(), Counter(), Counter()
    for text in texts.values():
        for sentence in text.translate(dict.fromkeys(map(ord, "。！？"), "\n")).split("\n"):
            uses.update(words := [word for word in segmenter.cut(sentence) if word[0].isalnum()])
            for at in (at for at, word in enumerate(words) if word == "苔灯"):
                near.update(words[max(at - 3, 0) : at] + words[at + 1 : at + 4])
    expected = [
        (word, times, uses[word], pytest.approx(14 + math.log2(2 * times / (uses["苔灯"] + uses[word]))))
        for word, times in sorted(near.items())
        if times > 1 and word != "苔灯"
    ]
    found = list(filled.collocates("苔灯", window=3, word=True))
    assert sorted(found) == expected and len(found) > 2
    assert [row.log_dice for row in found] == sorted((row.log_dice for row in found), reverse=True)
