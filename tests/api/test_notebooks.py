import pickle
from pathlib import Path

import pytest

import taoci

STORY = Path(__file__).parents[2] / "samples" / "island.txt"


@pytest.fixture(scope="module")
def found():
    return taoci.discover(STORY)


@pytest.fixture(scope="module")
def index():
    with taoci.Index.temporary() as index:
        index.add_files(STORY)
        yield index


def test_a_word_list_has_a_length_and_slices_as_a_list_does(index, found):
    words = index.words()
    assert (len(words), len(index.words(top=3))) == (len(found), 3)
    for key in (
        0,
        7,
        -1,
        slice(5),
        slice(3, 30, 4),
        slice(-4, None),
        slice(None, None, -3),
        slice(9, 2, -2),
        slice(5, -500),
    ):
        assert words[key] == list(found)[key]
    with pytest.raises(IndexError):
        words[len(found)]


@pytest.mark.parametrize("format", [name for name in taoci.FORMATS if name != "synonyms"])
def test_what_discover_returns_is_a_list_that_exports_as_the_index_does(index, found, tmp_path, format):
    assert isinstance(found, list)
    found[:40].export(tmp_path / "list", format)
    assert (tmp_path / "list").read_bytes() == b"".join(index.words(top=40).render(format, name="list", to_file=True))


def test_a_pickle_holds_the_words_and_none_of_the_text(found):
    pickled = pickle.dumps(found[:3])
    assert pickle.loads(pickled) == found[:3] and len(pickled) < 1000


def test_the_display_is_a_table_in_which_text_stays_text(tmp_path, index, found):
    assert index.words()._repr_html_() == found._repr_html_()
    assert found._repr_html_().count("<tr>") == 21 and f"of {len(found)} words" in found._repr_html_()
    marked = found[:1]
    marked[0] = marked[0]._replace(word="<b>苔灯")
    assert "&lt;b&gt;苔灯" in marked._repr_html_()


def test_known_words_are_counted(index, found):
    words = index.words(known_words=[found[0].word, found[1].word, "没有这个词"])
    assert (len(words), words.hidden) == (len(found) - 2, 2)


def test_a_column_given_as_paths_gets_the_right_call(found):
    pandas = pytest.importorskip("pandas")
    table = pandas.DataFrame({"review": ["很好", None, "不错"], "path": str(STORY)})
    for wrong in (table.review, table.review.dropna(), table[["review"]], ["面料不错，很舒服。"], "一句话。"):
        with pytest.raises(taoci.UsageError, match=r"discover\(texts="):
            taoci.discover(wrong)
    assert taoci.discover(table.path[:1]) == found
    with pytest.raises(taoci.InputError):
        taoci.discover("小说")


def test_a_length_costs_no_second_reading_and_leaves_nothing_stale(tmp_path):
    events = []
    with taoci.Index(tmp_path / "index", create=True, progress=events.append) as index:
        index.add_files(STORY)
        words = index.words(top=1, sort="count")
        [first] = (word for word in words)
        assert len(words) == 1
        events.clear()
        assert [word for word in words] == [first] and not events  # noqa: C416
        len(words)
        index.add_texts([first.word])
        assert next(iter(words)).count == first.count + 1


def test_words_may_come_as_a_frame_or_as_rows(index, found):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"术语": [word.word for word in found[:3]]})
    assert index.counts(frame) == index.counts(found[:3]) == [word.count for word in found[:3]]
    assert {row.string for row in index.timeline(frame)} == set(frame["术语"])
    assert list(index.words(known_words=found[:3])) == found[3:]


def test_slips_get_the_right_call(index):
    column = pytest.importorskip("pandas").Series(["很好", None])
    for slip, advice in [
        (lambda: taoci.discover(texts=str(STORY)), "Give files first"),
        (lambda: taoci.discover(["质量很好", "物流很快"]), "texts="),
        (lambda: index.words(known=column), "known_words="),
        (lambda: index.add_files(column), "add_texts"),
        (lambda: index.count(["苔灯"]), "use counts"),
        (lambda: index.decisions.accept(["苔灯"]), r"accept\(\*words\)"),
    ]:
        with pytest.raises(taoci.UsageError, match=advice):
            slip()


def test_the_key_that_named_a_batch_chooses_it():
    keys = [("书籍", 0), pytest.importorskip("pandas").Interval(0, 1.5)]
    with taoci.Index.temporary() as index:
        for key in keys:
            index.add_texts([f"{key}苔灯"], batch=key)
        assert ["".join(index.batch_text(key)) for key in keys] == [f"{key}苔灯\n" for key in keys]
