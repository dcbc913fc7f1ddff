"""Trends, on batches drawn from one made-up language."""

import random

import pytest

import taoci

COINED = "蜃楼券"
_rng = random.Random(0)
VOCABULARY = ["".join(chr(_rng.randrange(0x4E00, 0x5200)) for _ in range(2)) for _ in range(400)]


def sentences(seed, count, planted=0):
    rng = random.Random(seed)
    weights = [1 / (rank + 10) for rank in range(len(VOCABULARY))]
    lines = [rng.choices(VOCABULARY, weights, k=rng.randint(4, 9)) for _ in range(count)]
    for line in rng.sample(lines, planted):
        line.insert(rng.randrange(len(line)), COINED)
    return ["".join(line) + "。" for line in lines]


@pytest.fixture
def index(tmp_path):
    with taoci.Index(tmp_path / "news.idx", create=True) as index:
        index.add_texts(sentences(1, 3000, planted=2), batch="january")
        index.add_texts(sentences(2, 1500, planted=30), batch="february")
        yield index


def test_a_planted_word_leads_with_both_counts_and_no_fragments(index):
    words = list(index.trends())
    assert (words[0].word, words[0].count, words[0].rest_count) == (COINED, 30, 2)
    assert len(words) <= 3
    assert not [word for word in words[1:] if word.word in COINED]
    index.compact()
    assert list(index.trends(batch="february")) == words
    assert COINED not in [word.word for word in index.trends(batch="january")]


def test_filters_and_formats_are_those_of_words(index):
    every = list(index.trends(all=True, sort="count"))
    assert len(every) > 300
    assert all(word.count + word.rest_count == index.count(word.word) for word in every)
    assert [word.count for word in every] == sorted((word.count for word in every), reverse=True)
    index.decisions.reject(COINED)
    empty = index.trends(min_len=3)
    assert b"".join(empty.render("tsv")).split()[-4:] == [b"score", b"rest_count", b"trend", b"kind"]
    assert "1 rejected in review" in empty.why_empty()


def test_against_another_index(index, tmp_path):
    with taoci.Index(tmp_path / "general.idx", create=True) as general:
        general.add_texts(sentences(3, 3000))
        first = next(iter(index.trends(against=general)))
        assert (first.word, first.count, first.rest_count) == (COINED, 32, 0)
        first = next(iter(index.trends(against=general.path, batch="february")))
        assert (first.word, first.count, first.rest_count) == (COINED, 30, 0)
        general.compact(max_len=2)
        general.add_texts([COINED] * 3)
        first = next(iter(index.trends(against=general)))
        assert (first.word, first.rest_count) == (COINED, 3)


def test_nothing_to_compare_with_is_an_error_with_a_remedy(index):
    with pytest.raises(taoci.UsageError, match="'january', 'february'"):
        index.trends(batch="march")
    with pytest.raises(taoci.UsageError, match="itself"):
        index.trends(against=index.path)
    index.remove(batch="january")
    with pytest.raises(taoci.UsageError, match="`against`"):
        index.trends()


def planting(lines, phrases, times):
    """The lines, with one of the phrases put between two words in `times` of them."""
    rng = random.Random(times)
    for number in rng.sample(range(len(lines)), times):
        cut = 2 * rng.randrange(1, 4)
        lines[number] = lines[number][:cut] + rng.choice(phrases) + lines[number][cut:]
    return lines


def test_a_dated_batch_is_set_against_its_past(tmp_path):
    with taoci.Index(tmp_path / "index", create=True) as index:
        for month, planted in ((4, 400), (1, 1), (2, 20), (3, 10)):
            index.add_texts(sentences(month, 1000, planted), batch=f"2024-0{month}")

        def coined(**options):
            return [(word.count, word.rest_count) for word in index.trends(**options) if word.word == COINED]

        assert coined() == [(400, 31)]
        assert coined(batch="2024-02") == [(20, 1)]
        assert coined(batch="2024-02..2024-03") == coined(batch=["2024-03", "2024-02"]) == [(30, 1)]
        assert coined(batch="2024-02", against_batch="..") == []
        assert coined(batch="2024-04", against_batch="2024-03") == [(400, 10)]
        with pytest.raises(taoci.UsageError, match=r"no past.*against_batch"):
            index.trends(batch="2024-01")
        alone = taoci.discover(texts=sentences(2, 1000, 20) + sentences(3, 1000, 10))
        assert list(index.words(batch="2024-02..2024-03")) == list(alone)


def test_one_long_document_does_not_outweigh_many(index):
    novel = "\n".join(planting(sentences(4, 1000), ["岑望舒"], 400))
    index.add_texts([novel, *planting(sentences(5, 200), ["鲸骨钟"], 25)], batch="march")
    assert [word.word for word in index.trends(top=2)] == ["鲸骨钟", "岑望舒"]


def test_a_term_is_listed_once_whatever_the_filters(index):
    lines = planting(sentences(4, 2000), ["鲸骨钟", "鲸骨钟", "鲸骨钟表行", "潮汐鲸骨钟"], 240)
    index.add_texts(lines, batch="march")
    assert {"鲸骨钟", "鲸骨钟表行"} <= {word.word for word in index.trends(all=True)}
    assert [word.word for word in index.trends() if "骨钟" in word.word] == ["鲸骨钟"]
    assert not [word for word in index.trends(min_len=4) if "骨钟" in word.word]


@pytest.mark.parametrize("names", [("2024-01", "2024-02", "2024-03"), ("books", "hotels", "phones")])
def test_each_batch_gives_the_words_that_it_would_give_alone(tmp_path, names):
    with taoci.Index(tmp_path / "index", create=True) as index:
        for seed, (name, coined) in enumerate(zip(names, ("鲸骨钟", COINED, "捕雾帆"), strict=True)):
            lines = [line.replace(COINED, coined) for line in sentences(seed, 400, planted=30)]
            index.add_texts([*lines, COINED], batch=name)
        against = {names[0]: ".."}  # the oldest has no past
        alone = [(name, *word) for name in names for word in index.trends(batch=name, against_batch=against.get(name))]
        each = list(index.trends(each=True))
    assert each == alone and {(word.batch, word.word) for word in each} >= {(names[0], "鲸骨钟"), (names[1], COINED)}
