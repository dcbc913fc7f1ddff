"""A kind that the user corrected holds wherever the word is shown."""

from pathlib import Path

import taoci

SAMPLE = Path(__file__).parents[2] / "samples/island.txt"


def test_a_corrected_kind_holds_in_lists_exports_queries_and_a_merge(tmp_path):
    with taoci.Index(tmp_path / "index", create=True) as index:
        index.add_files(SAMPLE, batch="all")
        index.add_texts("山下的集市很热闹。", batch="more")
        known_to_jieba = next(word.word for word in index.words() if word.word not in index.words(new=True))
        corrected = {"苔灯": "organization", known_to_jieba: "organization", "集市很": "organization"}
        index.decisions.accept("集市很")  # too rare to have a kind of its own
        index.decisions.correct_kind(corrected, "organization")

        assert corrected.items() <= {word.word: word.kind for word in index.words(kind="organization")}.items()
        assert "苔灯" not in index.words(kind=["noun", "person", "place", "verb", "other"])
        assert "苔灯" in index.words(batch="all", kind="organization")
        assert {word: index.query(word).kind for word in corrected} == corrected
        assert index.look_up(list(corrected))["kind"].tolist() == list(corrected.values())
        for words in (index.words(kind="organization"), index.words(kind="organization")[:]):
            for format, place in (("jieba", 2), ("hanlp", 1)):
                lines = b"".join(words.render(format)).decode().splitlines()
                assert {line.split()[place] for line in lines if line.split()[0] in corrected} == {"nt"}

        with taoci.Index(tmp_path / "other", create=True) as other:
            other.merge(index.path)
            assert other.decisions.kinds() == corrected
