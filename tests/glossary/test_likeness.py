import pickle

import numpy as np
import pytest

import taoci
from taoci.glossary.vectors import build_vectors
from taoci.runtime import sizes


def test_three_examples_bring_their_sort_to_the_top(index, sentences, sorts, events):
    index.add_texts(sentences)
    listed = {word.word for word in index.words(min_score=taoci.LIKENESS_MIN_SCORE)}
    for sort in sorts:
        sort = [word for word in sort if word in listed]
        words = list(index.words(like=[*sort[:3], "阿司匹林"]))
        assert len(sort) > 7 and {word.word for word in words} == listed
        assert {word.word for word in words[: len(sort)]} == set(sort)
        assert [word.likeness for word in words] == sorted((word.likeness for word in words), reverse=True)
        assert words[0]._fields == (*taoci.Word._fields, "likeness") and pickle.loads(pickle.dumps(words)) == words
        assert [event for event in events if isinstance(event, taoci.Notice)][-1].message.endswith(
            "were not used: 阿司匹林"
        )


def test_decisions_serve_as_examples(index, sentences, sorts):
    fruits, cities = sorts
    index.add_texts(sentences)
    with pytest.raises(taoci.UsageError, match="needs examples"):
        list(index.words(sort="likeness"))
    by_example = [word for word in index.words(like=fruits[:3], unlike=cities[:2]) if word.word not in cities[:2]]
    index.decisions.accept(*fruits[:3])
    index.decisions.reject(*cities[:2])
    assert list(index.words(sort="likeness")) == by_example


def test_unwanted_examples_push_their_sort_down(index, sentences, sorts):
    fruits, cities = sorts
    index.add_texts(sentences)
    likeness = index.glossary().likeness()
    rows, mixed = likeness.rows(np.array(cities[4:])), [*fruits[:3], cities[0]]
    assert (likeness.fit(mixed, cities[1:4])[0][rows] < likeness.fit(mixed)[0][rows]).all()
    with pytest.raises(taoci.UsageError, match="None of the examples"):
        likeness.fit(["阿司匹林"])


def test_vectors_are_kept_until_the_text_changes(index, sentences, sorts, events):
    def reads_the_text():
        events.clear()
        list(index.words(like=sorts[0][:3]))
        return any(getattr(event, "stage", None) == "reading contexts" for event in events)

    index.add_texts(sentences)
    assert [reads_the_text(), reads_the_text()] == [True, False]
    index.add_texts(["他吃了一个柚子。"])
    assert reads_the_text()


def test_vectors_do_not_depend_on_blocks_or_threads(monkeypatch, sentences, sorts):
    def vectors(jobs):
        words = np.sort(np.concatenate(sorts))
        with taoci.Index.temporary(jobs=jobs) as index, index.work() as work:
            index.add_texts(["".join(sentences * 60).replace("了。", "了，")])
            vocabulary = {"word": words, "count": np.array(index.counts(words.tolist())), "score": np.ones(20)}
            built = build_vectors(index._published.pinned(), None, vocabulary | {"kind": np.zeros(20)}, work)
            return [column.tolist() for column in built.values()]

    expected = vectors(1)
    monkeypatch.setattr(sizes, "SIZES", sizes.SIZES._replace(block_units=370, record_units=1000))
    assert vectors(2) == expected


def test_a_batch_is_compared_by_its_own_text(index, story, sentences, sorts):
    index.add_texts(story, batch="story")
    index.add_texts(sentences, batch="notes")
    alone = taoci.discover(texts=sentences, like=sorts[1][:3])
    assert list(index.words(batch="notes", like=sorts[1][:3])) == alone


@pytest.mark.parametrize(
    ("options", "message"),
    [({"like": []}, "no words"), ({"unlike": ["苹果"]}, "needs `like`"), ({"columns": "word,colour"}, "'colour'")],
)
def test_wrong_options_are_refused_at_once(index, options, message):
    with pytest.raises(taoci.UsageError, match=message):
        index.words(**options)


def test_a_word_whose_nearest_words_are_unlike_the_examples_moves_down():
    """The odd word has more of the examples' features than the good ones have, but its nearest words are tools."""
    rng = np.random.default_rng(0)
    vectors = {f"good{n:02}": {1: 60, 2: 60 - n, 3: 100} for n in range(40)} | {"odd": {1: 80, 2: 80, 4: 250}}
    vectors |= {f"tool{n:02}": {1: 30, 4: 250} for n in range(30)} | {f"ex{n}": {1: 100, 2: 100} for n in range(3)}
    vectors |= {f"z{n:04}": dict.fromkeys(rng.integers(10, 2000, 3).tolist(), 50) for n in range(2000)}
    words = sorted(vectors)
    features, values = np.array([pair for word in words for pair in vectors[word].items()]).T
    starts = np.cumsum([0, *(len(vectors[word]) for word in words)])
    likeness = taoci.Likeness(np.array(words), np.ones(len(words)), starts, features, values.astype(np.uint8))
    found = dict(zip(words, likeness.fit(["ex0", "ex1", "ex2"])[0], strict=False))
    assert found["good20"] > found["odd"] > found["z0000"]
