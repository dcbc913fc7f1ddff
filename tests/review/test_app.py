"""The page's server, with no browser."""

import io
import json
import os
import re
import shlex
import time
from collections import Counter
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import taoci
import taoci_cli.review
from taoci.listing.explain import TEMPLATES
from taoci_cli.main import cli
from taoci_cli.review import problems
from taoci_cli.review.details import ADVICE
from taoci_cli.review.loader import ProgressRelay
from taoci_cli.review.search import Search

STATIC = Path(taoci_cli.review.__file__).parent / "static"


@pytest.fixture
def connect(make_app):
    def client_of(store, **options):
        client = make_app(store, **options).test_client()
        client.environ_base["HTTP_X_TAOCI_TOKEN"] = "secret"
        return client

    return client_of


@pytest.fixture
def client(connect, store):
    return connect(store)


def open_list(client, near=(), **view):
    while "loading" in (answer := client.post("/api/list", json={"view": view, "near": near, "replaces": ""}).json):
        time.sleep(0.02)
    return answer


def rows_of(client, listing):
    pages = range(listing["total"] // listing["page_size"] + 1)
    return [row for page in pages for row in client.get(f"/api/rows?list={listing['list']}&page={page}").json["rows"]]


def shown(client, **view):
    return [row["word"] for row in rows_of(client, open_list(client, **view))]


def decide(client, word, decision, **options):
    return client.post("/api/decision", json={"word": word, "decision": decision}, **options)


def check_against_its_command(client, view):
    listing = open_list(client, **view)
    arguments = shlex.split(listing["command"].replace("\\", "/"))[1:]
    result = CliRunner().invoke(cli, [*arguments, "--format", "jsonl"], catch_exceptions=False)
    printed, rows = list(map(json.loads, result.stdout.splitlines())), rows_of(client, listing)
    assert [(row["word"], row["count"]) for row in rows] == [(row["word"], row["count"]) for row in printed], arguments
    assert [row["score"] for row in rows] == pytest.approx([row["score"] for row in printed], abs=1e-4)
    return len(rows)


def test_any_list_is_what_its_command_prints(connect, store, index, tmp_path):
    known = tmp_path / "known words.txt"
    known.write_text("雾屿\n从未出现\n", "utf-8")
    client, sizes = connect(store, known=[known], edges="single"), set()
    words = ["苔灯", "雾屿", "的人", "了一", "岛", "从未出现", "一个很长很长的从未出现的词"]
    views = {
        "min_score": st.sampled_from([None, 0.05, 0.5]),
        "min_count": st.sampled_from([None, 1, 3]),
        "min_pmi": st.sampled_from([None, None, -1, 6.5]),
        "min_entropy": st.sampled_from([None, None, 0, 1]),
        "kind": st.sampled_from([[], [], ["noun"], ["person", "verb"]]),
        "new": st.booleans(),
        "known": st.sampled_from([[], [str(known)]]),
        "sort": st.sampled_from(["score", "count", "pmi", "entropy", "uses", "key"]),
        "show": st.sampled_from(["listed", "listed", "accepted"]),
    }

    @settings(max_examples=60, deadline=None, derandomize=True, database=None)
    @given(st.fixed_dictionaries(views), st.sampled_from(words), st.sampled_from(["accepted", "rejected", None]))
    def check(view, word, decision):
        decide(client, word, decision)
        sizes.add(check_against_its_command(client, view))

    index.decisions.accept(*words)
    check()
    assert len(sizes) > 20


def test_any_list_of_batches_or_trends_is_what_its_command_prints(connect, dated):
    client, sizes = connect(dated), []
    for view, word, decision in (
        ({"min_score": 0.5}, "苔灯", "rejected"),
        ({"min_count": 6, "sort": "count", "new": True}, "从未出现", "accepted"),
        ({"min_pmi": 4, "min_score": 0.1}, "雾屿", "accepted"),
        ({"min_pmi": 4}, "从未出现", None),
        ({"sort": "trend"}, "苔灯", None),
        ({"sort": "trend", "min_score": 0.5, "min_entropy": 1}, "霓砂瓶", "accepted"),
        ({"min_count": 1, "min_score": 0.1}, "霓砂瓶", None),
    ):
        view["batches"] = ["2024-02", "2024-04"]
        sizes.append(check_against_its_command(client, view))
        decide(client, word, decision)
        check_against_its_command(client, view)
    assert all(sizes)
    assert "--batch 2024-02..2024-04" in open_list(client, **view)["command"]
    assert open_list(client, batches=["2024-01", "2024-01"], sort="trend")["kind"] == "noTrend"
    assert open_list(client, batches=["2024-01", "2025"])["kind"] == "batchGone"


def test_a_list_of_trends_and_its_likeness_count_and_rank_the_batches_once(connect, dated, monkeypatch):
    client, stages = connect(dated), Counter()
    monkeypatch.setattr(ProgressRelay, "__call__", lambda _, event: stages.update([event[:2]]))
    assert open_list(client, batches=["2024-04"] * 2, trends=True, min_score=0.5, sort="likeness")["total"]
    assert (stages["reading", 0], stages["ranking", 0]) == (1, 1)


def test_the_classic_filter_alone_reads_the_candidates_that_a_large_index_does_not_keep(connect, tmp_path, monkeypatch):
    monkeypatch.setattr("taoci.ranking.settings._SMALL", 100)
    with taoci.Index(tmp_path / "large.idx", create=True) as index:
        index.add_files([Path(__file__).parents[2] / "samples" / "island.txt"])
    client = connect(tmp_path / "large.idx")
    ranked = open_list(client, min_score=0.5)["table"]
    assert open_list(client, min_score=0.5, min_pmi=1)["table"] == ranked
    for view in ({"min_score": 0.1, "min_pmi": 1, "min_count": 3}, {"min_pmi": 1, "min_count": 2}, {"min_score": 0.5}):
        assert check_against_its_command(client, view)


def test_the_page_alone_searches_reverses_and_leaves_out_the_decided(client):
    words = shown(client)
    decide(client, words[0], "accepted")
    assert shown(client, reverse=True) == words[::-1]
    assert shown(client, search="雾") == [word for word in words if "雾" in word]
    assert shown(client, show="undecided") == words[1:]
    decide(client, "USB线", "rejected")
    assert shown(client, show="rejected", search="ｕsb") == ["USB线"]


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.text("苔灯aAß𠮷 ", min_size=1, max_size=4)), st.text("苔灯aAs𠮷", max_size=3))
def test_a_search_finds_a_part_in_either_case(words, part):
    found = Search(np.array(words, np.str_)).containing(part)
    assert found.tolist() == [part.casefold() in word.casefold() for word in words]


def test_a_list_never_shifts_and_once_let_go_decides_nothing(client, index):
    listing = open_list(client, show="undecided")
    words = [row["word"] for row in rows_of(client, listing)]
    decide(client, words[0], "accepted")
    assert shown(client, show="undecided") == words[1:]
    assert [row["word"] for row in rows_of(client, listing)] == words
    for _ in range(20):
        open_list(client)
    answer = client.post("/api/decision", json={"list": listing["list"], "ends": words[1:3], "decision": "rejected"})
    assert (answer.json["kind"], index.decisions.rejected()) == ("listGone", set())


def test_a_list_opens_at_a_word_or_its_neighbour_or_the_first_undecided(client):
    everything, words = shown(client, sort="pmi"), shown(client, sort="pmi", min_score=0.5)
    absent = next(word for word in everything[100:] if word not in words)
    decide(client, words[0], "accepted")
    before = sum(word in words for word in everything[: everything.index(absent)])
    for near, place in (([words[7]], 7), ([absent, words[9]], 9), ([absent], before), (["从未出现"], 1), ([], 1)):
        assert open_list(client, near, sort="pmi", min_score=0.5)["place"] == place


def test_undoing_a_range_spares_newer_decisions_and_a_long_range_is_refused(client, index, monkeypatch):
    listing, words = open_list(client), shown(client)
    request = {"list": listing["list"], "ends": [words[250], words[1]], "decision": "accepted"}
    step = client.post("/api/decision", json=request).json["step"]
    assert index.decisions.accepted() == set(words[1:251])
    index.decisions.accept(words[5])
    answer = client.post(f"/api/undo?step={step}").json
    assert (answer["undone"], answer["kept"], answer["state"]["accepted"]) == (249, 1, 1)
    assert client.post(f"/api/undo?step={step}").json["kind"] == "stepGone"
    monkeypatch.setattr("taoci_cli.review.listing.MOST_AT_ONCE", 249)
    assert client.post("/api/decision", json=request).json["kind"] == "longRange"
    assert index.decisions.accepted() == {words[5]}


def test_decisions_made_elsewhere_are_followed(client, index):
    decide(client, "苔灯", "accepted")
    index.decisions.reject("苔灯", "雾屿")
    index.decisions.accept("比六个字更长的一个词")
    assert decide(client, "雾屿", "accepted").json["state"]["rejected"] == 1
    assert shown(client, show="accepted", min_score=1) == ["雾屿", "比六个字更长的一个词"]
    plot = client.get(f"/api/plot?list={open_list(client)['list']}").json
    assert [point[0] for point in plot["rejected"]] == ["苔灯"]


def test_a_glossary_is_kept_privately_and_replaces_none_of_the_same_name(client, store):
    def add(text):
        return client.post("/api/glossaries", data={"file": (io.BytesIO(text.encode()), "../词典.txt")}).json["path"]

    paths = [add("苔灯 3 n\n"), add("雾屿 9\n"), add("苔灯 3 n\n")]
    assert paths == [str(store / "glossaries" / name) for name in ("词典.txt", "2-词典.txt", "词典.txt")]
    assert set(shown(client)) - set(shown(client, known=paths)) == {"苔灯", "雾屿"}
    for path in (paths[0], store / "manifest"):
        client.delete("/api/glossaries", query_string={"path": path})
    assert open_list(client, known=paths)["kind"] == "glossaryGone"
    assert (store / "manifest").exists()


def test_too_many_candidates_are_refused_and_the_others_stay(client, monkeypatch):
    listing = open_list(client)
    monkeypatch.setattr("taoci_cli.review.tables._BYTES_PER_ROW", 1 << 30)
    assert open_list(client, min_count=1)["kind"] == "tooMany"
    assert rows_of(client, listing)


def test_details_are_those_of_query(client, index):
    found, answer = index.query("苔灯", explain=True), client.get("/api/details?string=苔灯").json
    assert (answer["count"], answer["pmi"], answer["score"]) == (found.count, found.pmi, found.score)
    assert (
        [reason["text"] for reason in answer["reasons"]]
        == str(found.explanation).splitlines()[: len(answer["reasons"])]
        != []
    )
    for side in (answer["left"], answer["right"]):
        assert sum(count for _, count in side["commonest"]) + side["others"] + side["edges"] == found.count
    assert client.get("/api/details?string=" + "苔" * 65).json["kind"] == "notAWord"


@pytest.mark.parametrize("format", [name for name in taoci.FORMATS if name != "synonyms"])
def test_a_download_is_the_export_of_the_accepted_words(client, index, format, tmp_path):
    index.decisions.accept("苔灯", "雾屿")
    index.decisions.reject("眠舱")
    path = tmp_path / f"accepted-{format}{taoci.FORMATS[format].suffix}"
    assert index.words(accepted=True).export(path, format) == 2
    response = client.get(f"/api/accepted?format={format}")
    assert response.data == path.read_bytes()
    assert response.headers["Content-Disposition"].endswith(path.name)


def test_a_download_says_what_its_format_left_out(client, index):
    index.decisions.accept("苔灯", "𠮷野家")
    (notice,) = json.loads(client.get("/api/accepted?format=jieba").headers["X-Taoci-Notices"])
    assert "𠮷野家" in notice


def test_only_rescoring_scores(connect, store, index):
    index.add_texts(["苔灯又亮了。"])
    client = connect(store)
    decide(client, "苔灯", "accepted")
    assert client.get("/api/state").json["stale"]
    assert rows_of(client, open_list(client, search="苔灯"))[0]["score"] > 0
    assert client.get("/api/accepted?format=plain").text == "苔灯\n"
    assert not index.info().scores_current


def test_deciding_and_rescoring_work_while_a_writer_holds_the_index(client, index):
    def texts():
        assert decide(client, "苔灯", "accepted").status_code == 200
        assert client.get("/api/state").json["stale"]
        client.post("/api/rescore")
        while (state := client.get("/api/state").json)["rescoring"]:
            time.sleep(0.05)
        assert (state["stale"], state["failure"]) == (False, None)
        yield "雾散了。"

    index.add_texts(["苔灯又亮了。"])
    index.add_texts(texts())
    assert client.get("/api/state").json["stale"]
    assert shown(client, show="accepted") == ["苔灯"]


def test_decisions_outlive_additions_and_compaction(client, index):
    decide(client, "苔灯", "accepted")
    index.add_texts(["苔灯又亮了。"])
    # The page has the old files open, so Windows compacts and then says that it cannot delete them.
    with pytest.raises(taoci.BusyError) if os.name == "nt" else nullcontext():
        index.compact(max_len=4)
    index.score()
    assert index.check() == []
    assert [word.word for word in index.words(accepted=True)] == ["苔灯"]
    assert client.get("/api/state").json["stale"]


def test_an_index_with_no_candidates_has_a_page(connect, tmp_path):
    with taoci.Index(tmp_path / "empty.idx", create=True) as index:
        index.add_texts(["only English"])
    client = connect(tmp_path / "empty.idx")
    decide(client, "苔灯", "accepted")
    assert shown(client, min_pmi=1, new=True) == []
    assert shown(client, show="accepted") == ["苔灯"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example:8642"},
        {"Host": "localhost.other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
    ],
)
def test_other_sites_are_refused(client, index, headers):
    assert client.get("/api/state", headers=headers).status_code == 403
    assert decide(client, "苔灯", "rejected", headers=headers).status_code == 403
    assert not index.decisions.all()


@pytest.mark.parametrize("header", [{}, {"HTTP_X_TAOCI_TOKEN": "secre"}, {"HTTP_X_TAOCI_TOKEN": "é"}])
def test_only_the_static_files_are_served_without_the_token(client, index, header):
    client.environ_base = header
    for rule in client.application.url_map.iter_rules():
        for method in rule.methods if rule.endpoint not in ("page", "static") else ():
            assert client.open(rule.rule, method=method).status_code == 401
    page = client.get("/")
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert "Set-Cookie" not in page.headers


@pytest.mark.parametrize("view", [{"min_count": "x"}, {"min_score": 2}, {"sort": "word"}, {"show": "x"}])
def test_a_bad_view_is_refused(client, view):
    assert open_list(client, **view)["kind"] == "refused"


def test_bad_changes_are_refused(client, index):
    for body in ([], {"word": 1, "decision": None}, {"word": "苔灯", "decision": "x"}, {"word": "苔灯"}):
        assert client.post("/api/decision", json=body).status_code == 400
    assert decide(client, "苔\n灯", "accepted").json["kind"] == "notAWord"
    answer = client.post("/api/decisions", data={"file": (io.BytesIO(b"nonsense"), "mine.tsv")}).json
    assert (answer["kind"], answer["values"]) == ("badDecision", {"name": "mine.tsv", "line": "1"})
    assert answer["detail"].startswith("mine.tsv, line 1")
    assert not index.decisions.all()


def test_both_languages_have_every_text():
    english, chinese = (json.loads((STATIC / f"{name}.json").read_text("utf-8")) for name in ("en", "zh"))
    code = "".join(path.read_text("utf-8") for path in [*STATIC.glob("*.js"), STATIC / "index.html"])
    assert set(re.findall(r'(?:\bt\(|data-(?:text|label|placeholder)=)"([\w.]+)"', code)) <= english.keys()
    server = "".join(path.read_text("utf-8") for path in STATIC.parent.glob("*.py"))
    kinds = [*re.findall(r'(?:Problem|refused_as)\("(\w+)"', server), *problems.KINDS_OF_ERROR.values()]
    assert {f"problem.{kind}" for kind in kinds} <= english.keys()
    assert {f"format.{name}" for name in taoci.FORMATS} <= english.keys()
    english = {f"reason.{kind}": text for kind, text in TEMPLATES.items() if kind not in ADVICE} | english
    assert not [
        text for text in [*english.values(), *chinese.values()] if re.search("--|`", text)
    ]  # It has no options.
    assert english.keys() == chinese.keys()
    for key, text in english.items():
        assert set(re.findall(r"{\w+", text)) == set(re.findall(r"{\w+", chinese[key]))
