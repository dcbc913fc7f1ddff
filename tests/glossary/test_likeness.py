import pickle

import numpy as np
import pytest

import taoci
from taoci.glossary.vectors import build_vectors
from taoci.runtime import sizes


def test_three_examples_bring_their_sort_to_the_top(index, sentences, sorts, notices):
    index.add_texts(sentences)
    listed = {word.word for word in index.words(min_score=taoci.LIKENESS_MIN_SCORE)}
    for sort in sorts:
        sort = [word for word in sort if word in listed]
        words = list(index.words(like=[*sort[:3], "阿司匹林"]))
        assert len(sort) > 7 and {word.word for word in words} == listed
        assert {word.word for word in words[: len(sort)]} == set(sort)
        assert [word.likeness for word in words] == sorted((word.likeness for word in words), reverse=True)
        assert words[0]._fields == (*taoci.Word._fields, "likeness") and pickle.loads(pickle.dumps(words)) == words
        assert notices[-1].endswith("were not used: 阿司匹林")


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


def test_vectors_are_kept_until_the_text_changes(tmp_path, sentences, sorts):
    events = []
    with taoci.Index(tmp_path / "index", create=True, progress=events.append) as index:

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
