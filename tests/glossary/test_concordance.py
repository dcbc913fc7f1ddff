import csv
import random

import pytest

import taoci


def plain_search(documents, string):
    """Each occurrence in (source, batch, text) documents, as the concordance gives it."""
    for source, batch, text in documents:
        for number, line in enumerate(text.split("\n"), 1):
            for at in (at for at in range(len(line)) if line.startswith(string, at)):
                yield line[:at], string, line[at + len(string) :], source, number, batch


def clipped(row):
    before, word, after, *place = row
    before, after = before.encode("utf-16-le")[-80:], after.encode("utf-16-le")[:80]
    return before.decode("utf-16-le", "ignore"), word, after.decode("utf-16-le", "ignore"), *place


@pytest.mark.parametrize("seed", range(3))
def test_a_concordance_equals_a_plain_search_across_block_ends(tiny, tmp_path, seed):
    rng, documents = random.Random(seed), []
    with taoci.Index(tmp_path / "index", create=True, jobs=1 + seed % 2) as index:
        for number in range(4):
            lines = ["".join(rng.choices("苔苔灯𠮷，", k=rng.choice([1, 5, 39, 40, 41, 400]))) for _ in range(6)]
            (path := tmp_path / f"{number}.txt").write_bytes("\n".join(lines).encode())
            index.add_files(path, batch="甲乙"[number // 2])
            documents.append((str(path), "甲乙"[number // 2], "\n".join(lines)))
        for string in ["苔苔", "𠮷", "灯，苔", max(lines, key=len)[3:50], "没有"]:
            expected = list(map(clipped, plain_search(documents, string)))
            assert list(index.concordance(string)) == expected
            assert list(index.concordance(string, top=7)) == expected[:7]
            assert list(index.concordance(string, batch="乙")) == [row for row in expected if row[-1] == "乙"]
            assert list(index.concordance(string, sort="right")) == sorted(expected, key=lambda row: row[2])
            assert list(index.concordance(string, sort="left", top=5)) == sorted(expected, key=lambda r: r[0][::-1])[:5]


def test_the_batches_of_one_file_are_told_apart(tiny, tmp_path):
    rows = [("酒店" if n % 3 else "书籍", f"第{n}条说苔灯很好，苔灯不贵。") for n in range(30)]
    with (tmp_path / "reviews.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("cat", "text"), *rows])
    with taoci.Index(tmp_path / "index", create=True) as index:
        index.add_files(tmp_path / "reviews.csv", fields="text", batch_field="cat")
        assert [found.batch for found in index.concordance("苔灯很")] == [batch for batch, _ in rows]
        assert [found.line for found in index.concordance("苔灯很", batch="书籍")] == list(range(1, 31, 3))
        examples = index.examples("苔灯很", limit=50, batch="书籍").sentences
        assert [example.before for example in examples] == [f"第{n}条说" for n in range(0, 30, 3)]


def test_examples_keep_equal_sentences_when_there_are_too_few_others():
    with taoci.Index.temporary() as index:
        index.add_texts(["点起苔灯。"] * 6 + ["苔灯灭了。"])
        result = index.query("苔灯", examples=20)
        assert (len(result.examples), result.examples_complete) == (7, True)
        assert [example.after for example in index.query("苔灯", examples=2).examples] == ["。", "灭了。"]


def test_a_concordance_is_written_as_a_table(tmp_path):
    with taoci.Index.temporary() as index:
        index.add_texts(["=1+1,点起\t苔灯。"])
        assert index.concordance("苔灯").export(tmp_path / "uses.csv") == 1
        with (tmp_path / "uses.csv").open(encoding="utf-8-sig", newline="") as file:
            header, row = csv.reader(file)
        assert (tuple(header), row[:3]) == (taoci.Occurrence._fields, ["'=1+1,点起\t", "苔灯", "。"])
        assert b"".join(index.concordance("没有").render()) == b"before\tword\tafter\tsource\tline\tbatch\n"
        for wrong in (lambda: index.concordance("苔\n灯"), lambda: index.concordance("苔灯").export("x", "jieba")):
            with pytest.raises(taoci.UsageError):
                wrong()


def test_a_search_that_finds_nothing_for_long_can_be_paused(tiny):
    with taoci.Index.temporary() as index:
        index.add_texts([*(f"第{number}天没有雾。" for number in range(1000)), "苔灯"])
        sizes = [len(page["word"]) for page in index.concordance("苔灯").pages()]
    assert (sizes[:2], sum(sizes)) == ([0, 0], 1)


def test_a_word_of_one_source_is_found_without_reading_the_others(index, story, events):
    index.add_texts(["别的故事。" * 2000])
    index.add_texts(story)
    index.score()
    index.add_texts(["又见苔灯。"])
    for word, reads_all in [("岑望舒", False), ("苔灯", True)]:
        events.clear()
        assert len(list(index.concordance(word))) == index.count(word)
        assert any(event.total > 10_000 for event in events) == reads_all
