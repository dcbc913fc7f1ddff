"""The kernels against a plain reading of the model, and the properties that hold for any text."""

import random
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import taoci
from taoci.cutting import model as layout
from taoci.cutting.listed import SUREST, Vocabulary
from taoci.cutting.sentences import LONGEST_SENTENCE, points_of, text_of, whole_sentences
from taoci.lexicon.lexicon import Lexicon

AWKWARD = "的了苔灯岛和服务𠮷５Ｇ5aZ.,%+#:/@-_·…。！，\n\r\t 　\0\x1c\u200b\u200d\ufe0f\u0301👨👍🏽🇨🇳\ud800"


def plain_scorer(text):
    """The score of a word text[start:stop], in a sentence of Simplified Han characters alone."""
    model, padded = layout.shipped_model(), f"\n\n{text}\n\n"
    tags, weights = np.zeros((len(padded) + 4, 3), int), {}
    for at, char in enumerate(padded[2:], 2):
        tags[at - 2 : at + 3] += model.symbols[ord(char), :15].reshape(5, 3)
    for at in (0, 1):
        tags[: at + 3] += model.symbols[ord("\n"), :15].reshape(5, 3)[2 - at :]
    for start in range(1, len(padded)):
        for stop in range(start + 2, min(start + layout.LONGEST_PATTERN, len(padded)) + 1):
            rows = [Lexicon(model.slots).values(points_of(padded[start:stop])[None])[0]]
            rows += [stop - start - 1] * (stop - start <= 3 and padded[start] == padded[stop - 1] != "\n")
            for row in filter(None, rows):
                for place, at in enumerate((start - 1, start, stop - 1, stop)):
                    tags[at] += model.patterns[row, 3 * place : 3 * place + 3]
                weights[start, stop] = weights.get((start, stop), 0) + int(model.patterns[row, layout.WEIGHT])

    def score(start, stop):
        start, stop = start + 2, stop + 2
        if stop - start == 1:
            return tags[start, layout.SINGLE]
        weight = weights.get((start, stop), 0)
        if stop - start > layout.DENSE:  # only the longest that ends here, which may also pass as an unknown word
            weight = max(weight, 0) * all((earlier, stop) not in weights for earlier in range(start))
        by_length = int(model.length_weights[min(stop - start, layout.DENSE + 1) - 2])
        return tags[start, layout.FIRST] + tags[stop - 1, layout.LAST] + weight + by_length

    return score


def test_the_cut_has_the_highest_score_of_all(story):
    han = "".join(
        char for char in "".join(story) + "看看说一说中华人民共和国布宜诺斯艾利斯" * 20 if "一" <= char <= "鿿"
    )
    for start in random.Random(0).sample(range(len(han) - 14), 80):
        text = han[start : start + 14]
        score, best = plain_scorer(text), [0]
        for stop in range(1, len(text) + 1):
            best.append(max(best[start] + score(start, stop) for start in range(stop)))
        ends = np.cumsum([0, *map(len, taoci.cut(text))]).tolist()
        assert sum(score(*span) for span in pairwise(ends)) == best[-1], text


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.text(AWKWARD, max_size=30) | st.text(max_size=20), st.lists(st.text(AWKWARD, max_size=4), max_size=5))
def test_the_words_are_the_text_less_its_white_space(text, words):
    segmenter = taoci.Segmenter(words)
    tokens = segmenter.tokenize(text)
    assert "".join(segmenter.cut(text)) == "".join(text.split())
    assert [token.word for token in tokens] == segmenter.cut(text) == [text[t.start : t.end] for t in tokens]
    assert {token.kind for token in tokens} <= set(taoci.KINDS)


@pytest.mark.parametrize("separator", ["\n", "，", ""])
def test_the_words_do_not_depend_on_where_the_pieces_end(story, separator):
    text = "".join(story) * 4
    text = text if separator == "\n" else separator.join("".join(c if c.isalpha() else " " for c in text).split())
    assert len(text) > 2 * LONGEST_SENTENCE
    segmenter, ends = taoci.Segmenter(["苔灯", "岑望舒"]), sorted(random.Random(1).sample(range(len(text)), 40))
    pieces = (text[start:stop] for start, stop in pairwise([0, *ends, len(text)]))
    assert [word for some in whole_sentences(pieces) for word in segmenter.cut(text_of(some))] == segmenter.cut(text)


def test_a_sentence_is_cut_alike_whatever_stands_beside_it(story):
    sentences = [f"{sentence}。" for sentence in "".join(story).split("。")]
    assert [word for sentence in sentences for word in taoci.cut(sentence)] == taoci.cut("".join(sentences))


def test_a_rejected_word_is_never_given_and_nor_are_its_rejected_pieces(story):
    text, rejected = "".join(story) + "他飞到布宜诺斯艾利斯，见了克里斯托弗斯基。", set()
    for _ in range(6):
        listed = Vocabulary.of(np.array(sorted(rejected), np.str_), -1, 0, -1, True)
        words = {word for word in taoci.Segmenter(listed=listed).cut(text) if len(word) > 1 and word.isalpha()}
        assert not words & rejected
        rejected |= words


def test_a_listed_piece_does_not_break_a_longer_word_that_the_model_knows():
    listed = Vocabulary.of(np.array(["葛亮", "诸葛亮"]), np.array([1.0, 0.4]), 200, 0, True)
    assert taoci.Segmenter(grain="fine", listed=listed).cut("诸葛亮说葛亮来了")[::2] == ["诸葛亮", "葛亮", "了"]


def test_the_coarse_grain_joins_a_listed_pair_unless_the_context_parts_it():
    listed = Vocabulary.of(np.array(["不是", "个人"]), 1.0, 200, -1, True)
    assert taoci.Segmenter(listed=listed).cut("他不是两个人") == ["他", "不是", "两", "个", "人"]


def test_nested_words_over_a_long_run_of_one_character_fit():
    words = np.array(["哈" * length for length in range(2, 70)])
    segmenter = taoci.Segmenter(listed=Vocabulary.of(words, SUREST, 0, -1, True))
    assert "".join(segmenter.cut("哈" * 9000)) == "哈" * 9000
