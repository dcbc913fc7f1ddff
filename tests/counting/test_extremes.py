"""Counts, alphabets and tables past the sizes that the engine's fast forms hold."""

import gc
import random
import weakref

import pytest

import taoci
from reference import Reference, assert_figures, assert_scores, random_text
from taoci.runtime import work
from taoci.runtime.budget import MINIMUM, Budget
from taoci.store.writer import writing
from taoci.text.characters import fold, is_word
from taoci.updating import chunks
from taoci.updating.tiers import RATIO, TIER_WIDTH, choose_merge


def test_a_count_past_32_bits(tmp_path):
    index = taoci.Index(tmp_path / "index", create=True)
    index.add_texts(["哈哈哈哈，" * 600])
    for _ in range(23):  # a segment that is named twice counts double
        with writing(index.path) as writer:
            writer.publish(writer.manifest._replace(segments=writer.manifest.segments * 2))
        index.compact()
    figures = index.query("哈哈")
    assert figures.count == 1800 << 23 > 2**32
    assert (figures.left, figures.left_edges) == ({"哈": 1200 << 23}, 600 << 23)
    assert {word.word: word.count for word in index.words(all=True)}["哈哈"] == figures.count


def test_more_characters_than_16_bits_can_number(tmp_path):
    letters = [
        *map(chr, range(0x4E00, 0x9FA5)),
        *map(chr, range(0x20000, 0x2A6D6)),
        *map(chr, range(0xAC00, 0xD7A4)),
    ]
    text = "".join(letters) + "，" + "".join(letters[::-7])
    index = taoci.Index(tmp_path / "index", create=True, max_len=3)
    index.add_texts([text])
    reference = Reference([text], 3)
    assert_figures(index, reference, random.Random(0).sample(sorted(reference.counts), 300))


def test_one_character_for_a_whole_chunk(tmp_path, monkeypatch):
    monkeypatch.setattr("taoci.counting.chunk._LARGE_BUCKET", 1000)
    index = taoci.Index(tmp_path / "index", create=True, temp_dir=tmp_path)
    index.add_texts(["哈" * 700_000])
    figures = index.query("哈" * 6)
    assert (figures.count, figures.right, figures.left_edges) == (699_995, {"哈": 699_994}, 1)


def test_a_table_larger_than_memory_is_mapped(tmp_path, monkeypatch):
    text = random_text(random.Random(0), 2000)
    index = taoci.Index(tmp_path / "index", create=True, temp_dir=tmp_path / "scratch")
    index.add_texts([text])
    monkeypatch.setattr(work.Budget, "of", lambda *_: Budget(50_000, 2))
    assert_scores(index, Reference([text]), 1)
    assert list((tmp_path / "scratch").iterdir()) == []


def test_a_chunk_is_freed_before_the_next_is_loaded(tmp_path, tiny, monkeypatch):
    loaded, load = [], chunks.load_chunk

    def watched(*arguments):
        assert all(earlier() is None for earlier in loaded)
        chunk = load(*arguments)
        loaded.append(weakref.ref(chunk.codes))
        return chunk

    monkeypatch.setattr(chunks, "load_chunk", watched)
    gc.disable()
    try:
        taoci.Index(tmp_path / "index", create=True, jobs=1).add_texts([random_text(random.Random(0), 3000)])
    finally:
        gc.enable()
    assert len(loaded) > 3


def test_too_little_memory_is_refused_with_the_minimum(tmp_path):
    with pytest.raises(taoci.UsageError, match=f"minimum is {MINIMUM >> 20}M"):
        taoci.Index(tmp_path / "index", create=True, memory="100M")
    assert not (tmp_path / "index").exists()


def test_ordinary_forms_and_edges():
    assert fold("５Ｇａ⼈⻄⻓\uf900\U0002f800") == "5Ga人西长\u8c48丽"
    assert fold("\ufeff葡\u200b\u00ad萄\ufe0f\U000e0100") == "葡萄"
    assert all(map(is_word, "〇々𠮷é٣")) and not any(is_word(fold(char)) for char in "™℃①²_，\ufffd\ud800")


def test_the_merge_policy_keeps_segments_few_and_rewrites_little():
    sizes, written = [], 0
    for _ in range(2000):
        sizes.append(1)
        while chosen := choose_merge(sizes, 50):
            merged = sum(sizes[i] for i in chosen)
            sizes, written = (
                [size for i, size in enumerate(sizes) if i not in chosen] + [merged],
                written + merged,
            )
        assert len(sizes) <= TIER_WIDTH + 4
    assert sum(sizes) == 2000
    assert written <= 3 * RATIO * 2000
