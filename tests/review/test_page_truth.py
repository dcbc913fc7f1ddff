"""In real browsers: the page applies what it shows, in any window and in either language."""

import http.server
import re
import shlex
import threading
import webbrowser
from queue import Queue

import pytest
from click.testing import CliRunner

import taoci
from taoci_cli.main import cli
from taoci_cli.review.server import opened_in_browser

Keys = pytest.importorskip("selenium.webdriver.common.keys", reason="no Selenium to drive a browser").Keys


def check_command(page, *parts):
    """The command on show has these parts, and prints the list on show."""
    command = page.run("return $('#command').textContent")
    assert all(part in command for part in parts), command
    result = CliRunner().invoke(cli, [*shlex.split(command.replace("\\", "/"))[1:], "--format", "plain"])
    words, rows = result.stdout.splitlines(), page.texts("#rows .word")
    assert rows
    assert page.text("#total").split()[0] == f"{len(words):,}"
    assert rows == words[words.index(rows[0]) :][: len(rows)]


def test_the_command_on_show_prints_the_list_on_show(store, page):
    page.press("arj")
    page.click("[data-sort=count]")
    check_command(page, store.name, "--sort count")
    page.click("#score-slider", across=0.01)
    page.click("#pmi-slider")
    page.fill("#entropy-number", "1")
    page.click("#new")
    check_command(page, "--min-pmi", "--min-entropy 1", "--new")
    page.reload()
    check_command(page, "--min-pmi", "--min-entropy 1", "--new")
    page.click("#reset")
    page.fill("#count-number", "1")
    page.shows("#count-note", "Press Enter")
    check_command(page, "--min-score 0.5")
    page.press(Keys.ENTER)
    check_command(page, "--min-count 1")
    page.shows("#reasons", ".")
    assert page.text("#figures .score dd") == page.text("#rows [aria-selected=true] .score")
    page.click("[data-show=accepted]")
    check_command(page, "--accepted")


def test_batches_trends_kinds_and_a_words_timeline(dated, site, visit):
    page = visit(site(dated))
    page.choose("#sort", "trend")
    check_command(page, "taoci trends", "--batch 2024-04")
    page.fill("#search", "霓砂瓶")
    page.shows("#timeline-note", "First in 2024-03 · peak in 2024-04")
    heights = page.run("return [...document.querySelectorAll('#timeline-bars span')].map(bar => bar.offsetHeight)")
    assert heights[0] == heights[1] == 0 < heights[2] < heights[3]
    assert page.text("#figures .count dd") == page.text("#rows [aria-selected=true] .count") == "40"
    page.shows("#reasons", "Its score of")
    assert page.text("#figures .score dd") == page.text("#rows [aria-selected=true] .score")
    page.fill("#search", "")
    page.choose("#first-batch", "2024-01")
    page.shows("#empty", "no other or earlier text")
    assert not page.word
    page.click("#trends")
    page.choose("#sort", "count")
    page.choose("#last-batch", "2024-03")
    kind = page.text("#row-0 .kind")
    page.click(f"#kinds button:nth-child({page.texts('#kinds button').index(kind) + 1})")
    check_command(page, "--batch 2024-01..2024-03", "--kind")
    assert set(page.texts("#rows .kind")) == {kind}


def test_a_box_applies_the_number_that_it_shows_or_says_that_it_does_not(page):
    page.fill("#score-number", "0。８")
    check_command(page, "--min-score 0.8 ")
    page.press(Keys.ENTER)
    page.fill("#score-number", "10")
    page.press(Keys.ENTER)
    page.shows("#score-note", "from 0 to 1. Still applied: 0.8.")
    check_command(page, "--min-score 0.8 ")
    page.press(Keys.ESCAPE)
    assert (page.run("return $('#score-number').value"), page.text("#score-note")) == ("0.8", "")


def test_glossaries_have_names_outlive_the_server_and_can_be_removed(index, store, site, visit, tmp_path):
    first, second = (word.word for word in index.words(top=2))
    (tmp_path / "given.txt").write_text(first, "utf-8")
    (tmp_path / "岛上 词表.txt").write_text(second, "utf-8")
    (tmp_path / "bad.txt").write_bytes(b"")
    page = visit(site(store, known=[tmp_path / "given.txt"]))
    page.upload("#known-file", tmp_path / "bad.txt")
    page.shows("#problem", "No words could be read from bad.txt")
    page.upload("#known-file", tmp_path / "岛上 词表.txt")
    page.shows("#command", "岛上 词表.txt")
    page.settle().shows("#problem", "")
    check_command(page, "given.txt")

    page = visit(site(store))
    page.shows("#glossaries bdi", ["岛上 词表.txt"])
    assert second not in page.texts("#rows .word")
    page.click("#glossaries button")
    page.shows("#row-1 .word", [second])
    assert not list((store / "glossaries").iterdir())


def test_an_error_is_in_chinese_hides_the_last_words_examples_and_goes_with_its_cause(store, site, visit, tmp_path):
    server = site(store)
    page = visit(server)
    page.switch_language()
    for path in ("/api/details", "/api/examples"):
        page.shows("#examples mark", page.word)
        server.failing = {path}
        page.press("j")
        page.shows("#details-problem", "出错了")
        assert not page.texts("#examples li")
        server.failing = set()
        page.catch_up()
        page.shows("#details-problem", "")
    server.failing = {"/api/decision", "/api/state"}
    page.press("a")
    page.shows("#problem", "出错了")
    assert not re.search("[A-Za-z]", page.text("#problem"))
    server.failing = set()
    page.catch_up()
    page.press("a")
    page.shows("#problem", "")
    (tmp_path / "坏.tsv").write_text("苔灯\taccepted\n眠舱\n", "utf-8")
    page.click("#open-files")
    page.upload("#import-file", tmp_path / "坏.tsv")
    page.shows("#files-result", "坏.tsv 第 2 行有误")


def test_everything_is_within_reach_in_small_windows(index, page):
    reach = """const node = $(arguments[0]); node.scrollIntoView({block: "center"});
      const {x, y, width, height} = node.getBoundingClientRect();
      return height > 8 && node.contains(document.elementFromPoint(x + width / 2, y + height / 2))"""
    # 1366×768 at 200%, less the browser's own bars; a phone on its side, and upright.
    for size in ((683, 320), (568, 280), (360, 640)):
        page.resize(*size)
        page.shows("#examples mark", page.word)
        page.shows("#reasons", ".")
        for css in ("#rows [aria-selected=true] .word", "#word", "#examples li", "#left-heading", "#accept", "#search"):
            assert page.run(reach, css), (size, css)
        page.click("#open-filters")
        assert page.run("return $('#filters').clientHeight") > 150
        for css in ("#score-slider", "#entropy-number", "#choose-known", "#command span"):
            assert page.run(reach, css), (size, css)
        page.press("a" + Keys.ESCAPE)  # The word is out of sight, so it is not decided.
        assert page.run("return [document.body.scrollWidth, document.body.scrollHeight]") == list(size)
    assert not index.decisions.all()


def test_decisions_are_downloaded_exported_and_imported(index, page):
    first, second = page.texts("#rows .word")[:2]
    page.press("ar")
    term = "维生素 B12·一个从未出现过的很长很长的词+"
    page.fill("#search", term)
    page.press(Keys.ENTER + "a")
    expected = {first: "accepted", second: "rejected", term: "accepted"}
    assert index.decisions.all() == expected
    page.click("#open-files")
    assert set(page.download("#download").read_text("utf-8").splitlines()) == {first, term}
    exported = page.download("#export")
    index.decisions.clear(first)
    index.decisions.accept(second)
    page.upload("#import-file", exported)
    page.shows("#files-result", second)
    page.click("#import-replace")
    page.shows("#rejected-total", ["1"])
    assert index.decisions.all() == expected


def test_markup_in_a_corpus_or_a_name_is_only_text(tmp_path, site, visit):
    markup = ["<script>document.title=1</script>", "<img src=x onerror=alert(1)>", "</li><b>&amp;"]
    with taoci.Index(tmp_path / "&lt;u.idx", create=True) as index:
        index.add_texts(f"{each}苔灯{each}\n" for each in markup)
    page = visit(site(tmp_path / "&lt;u.idx"))
    page.fill("#search", "苔灯")
    page.press(Keys.ENTER)
    page.shows("#examples mark", ["苔灯"] * 3)
    assert all(part in page.text("#examples") for part in ("</script>苔灯<script>", "苔灯<img src=x", "<b>&amp;"))
    page.fill("#search", markup[1])
    page.press(Keys.ENTER + "a")
    page.click("[data-show=accepted]")
    assert (page.texts("#rows .word"), page.text("#index-name")) == ([markup[1]], "&lt;u.idx")
    assert not page.run("return $('body script, img, #examples b')")


def test_only_the_whole_address_opens_the_page_and_no_other_site_can_use_it(index, store, site, visit, monkeypatch):
    server, opened = site(store), Queue()
    page = visit(server, address=server.root)
    page.shows("#problem", "Open the whole address")
    assert not page.texts("#rows .word")
    monkeypatch.setattr(webbrowser, "open", opened.put)
    with opened_in_browser(server.address):
        page.driver.get(opened.get(timeout=30))
        assert page.settle().word
    assert not page.driver.get_cookies()

    class OtherSite(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

    attempts = """const body = JSON.stringify({word: "苔灯", decision: "rejected"});
      const headers = {"X-Taoci-Token": "secret", "Content-Type": "application/json"};
      const read = (path, options) => fetch(arguments[0] + path, options).then((r) => r.text(), () => "");
      return Promise.all([
        read("api/state", {}),
        read("api/state", {headers}),
        read("api/decision", {method: "POST", headers, body}),
        read("api/decision", {method: "POST", headers, body, mode: "no-cors"}),
      ])"""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), OtherSite) as other:
        threading.Thread(target=other.serve_forever, args=(0.01,), daemon=True).start()
        page.driver.get(f"http://127.0.0.1:{other.server_port}/")
        assert page.run(attempts, server.root) == [""] * 4
        other.shutdown()
    assert not index.decisions.all()
