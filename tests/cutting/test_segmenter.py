import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer

import taoci

WHOLE = [
    *("3.14", "12.5%", "１２．５％", "1,234,567.89", "12:30", "COVID-19", "Node.js", "don't", "C++", "C#", "iPhone15"),
    *("café", "cafe\u0301", "ｉＰｈｏｎｅ", "192.168.0.1:8080", "name+tag@example.org", "example.org/a/b?c=1"),
    *(
        "https://example.org/a_b/c.html?d=1&e=%E4#f",
        "👨\u200d👩\u200d👧",
        "👍🏽",
        "🇨🇳",
        "❤\ufe0f",
        "1\ufe0f\u20e3",
        "……",
    ),
]


@pytest.fixture(scope="module")
def island(story):
    with taoci.Index.temporary() as index:
        index.add_texts(story)
        return index.segmenter()


@pytest.mark.parametrize("atom", WHOLE)
def test_numbers_latin_words_addresses_and_emoji_stay_whole(atom):
    assert atom in taoci.cut(f"他写下了{atom}，然后走了。")
    assert taoci.cut(f"{atom} {atom}") == [atom, atom]


def test_what_only_stands_side_by_side_is_parted():
    assert taoci.cut("🇨🇳🇯🇵😀😀") == ["🇨🇳", "🇯🇵", "😀", "😀"]
    assert taoci.cut("1,2，300") == ["1", ",", "2", "，", "300"]
    assert taoci.cut("see https://example.org/a. (https://example.org)") == [
        *("see", "https://example.org/a", ".", "(", "https://example.org", ")")
    ]


def test_traditional_text_is_cut_as_its_simplified_copy():
    simplified, traditional = "我们在图书馆里看着电脑学习计算机网络", "我們在圖書館裡看著電腦學習計算機網絡"
    assert list(map(len, taoci.cut(traditional))) == list(map(len, taoci.cut(simplified)))
    assert "圖書館" in taoci.cut(traditional)


def test_a_given_word_is_favoured_but_not_forced_across_a_boundary():
    segmenter = taoci.Segmenter(["和服", "吃葡萄", "𠮷野家", "5G基站", "卡尔·马克思"], grain="fine")
    assert segmenter.cut("我们提供产品和服务") == ["我们", "提供", "产品", "和", "服务"]
    assert "和服" in segmenter.cut("她穿着和服出门")
    text = "卡尔·马克思在𠮷野家吃葡萄，旁边是５Ｇ基站。"
    assert {"卡尔·马克思", "𠮷野家", "吃葡萄", "５Ｇ基站"} <= set(segmenter.cut(text))
    assert "5G基站" not in segmenter.cut("15G基站")


def test_an_invisible_character_neither_parts_a_word_nor_clings_to_one():
    assert taoci.cut("\ufeff图\u200b书馆\u200b开门") == ["\ufeff", "图\u200b书馆", "\u200b", "开门"]


def test_the_coarse_grain_keeps_listed_terms_whole_and_the_fine_one_divides_them(story):
    terms = ["卡尔·马克思", "中华民族共同体"]
    lines = [f"{line[:at]}{terms[at % 2]}{line[at:]}" for line in story for at in (line.find("，") + 1, len(line))]
    with taoci.Index.temporary() as index:
        index.add_texts(lines)
        assert all(term in index.words() for term in terms)
        text = "他说卡尔·马克思没有谈过中华民族共同体。"
        assert set(terms) <= set(index.segmenter().cut(text))
        assert {"卡尔", "马克思", "共同体"} <= set(index.segmenter(grain="fine").cut(text))


def test_decisions_and_corrected_kinds_hold(story):
    with taoci.Index.temporary() as index:
        index.add_texts(story)
        text = "岑望舒提着苔灯去码头照夜路。"
        assert taoci.Token("岑望舒", 0, 3, "person") in index.segmenter().tokenize(text)
        index.decisions.accept("照夜路")
        index.decisions.reject("苔灯", "码头")
        index.decisions.correct_kind(["岑望舒"], "place")
        tokens = {token.word: token.kind for token in index.segmenter(grain="fine").tokenize(text)}
        assert (tokens["岑望舒"], "照夜路" in tokens, "苔灯" in tokens, "码头" in tokens) == (
            "place",
            True,
            False,
            False,
        )


def test_kinds_come_from_the_model_where_there_is_no_list():
    kinds = {token.word: token.kind for token in taoci.Segmenter().tokenize("王晓岚在北京买了电脑。")}
    assert kinds.items() >= {"王晓岚": "person", "北京": "place", "买": "verb", "电脑": "noun", "。": "other"}.items()


def test_it_is_saved_loaded_and_pickled_without_its_index_or_corpus(island, story, tmp_path):
    text = "\n".join(story)
    island.save(tmp_path / "island")
    assert taoci.Segmenter.load(tmp_path / "island").tokenize(text) == island.tokenize(text)
    assert pickle.loads(pickle.dumps(island)).tokenize(text) == island.tokenize(text)
    assert island.cut(text) != taoci.cut(text)
    assert len(pickle.dumps(island)) < len(text.encode())


def test_a_damaged_file_or_a_wrong_call_gets_a_clear_error(island, tmp_path):
    island.save(path := tmp_path / "island")
    sound = path.read_bytes()
    for data in (b"", b"text", sound[:300], sound[:900] + b"\xff" * 40 + sound[940:]):
        path.write_bytes(data)
        with pytest.raises(taoci.InputError, match="not a saved segmenter"):
            taoci.Segmenter.load(path)
    for call in (lambda: island.cut(None), lambda: island.cut_many("苔灯"), lambda: taoci.Segmenter(grain="tiny")):
        with pytest.raises(taoci.UsageError):
            call()


def test_many_texts_and_many_threads_give_the_same_words(island, story):
    texts = [*story, "", "一行\n又一行\n", "。"] * 60
    expected = list(map(island.cut, texts))
    assert island.cut_many(iter(texts), jobs=2) == island.cut_many(pd.Series(texts), jobs=1) == expected
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(island.cut, texts)) == expected


def test_it_serves_scikit_learn_and_pandas(island, story):
    vectorizer = CountVectorizer(tokenizer=island.cut, token_pattern=None)
    counts = pickle.loads(pickle.dumps(vectorizer.fit(story))).transform(story)
    words = pd.Series(story).map(island.cut).explode()
    assert (
        counts[:, vectorizer.vocabulary_["岑望舒"]].sum() == (words == "岑望舒").sum() == "".join(story).count("岑望舒")
    )


def test_it_serves_dask_workers(island, story, tmp_path):
    island.save(tmp_path / "island")
    (tmp_path / "job.py").write_text(
        "import dask.bag, distributed, sys, taoci\n"
        "if __name__ == '__main__':\n"
        "    segmenter, lines = taoci.Segmenter.load('island'), sys.stdin.buffer.read().decode().split()\n"
        "    with distributed.Client(n_workers=1, host='127.0.0.1', dashboard_address=None, local_directory='.'):\n"
        "        words = dask.bag.from_sequence(lines, npartitions=3).map(segmenter.cut).flatten().compute()\n"
        "    sys.stdout.buffer.write(' '.join(words).encode())\n"
    )
    done = subprocess.run([sys.executable, "job.py"], cwd=tmp_path, input=" ".join(story).encode(), capture_output=True)
    assert done.stdout.decode().split() == island.cut("\n".join(story)), done.stderr.decode()
