"""In real browsers: no work is lost, each message names the true cause, and each control does what it seems to."""

import os

import pytest

import taoci

selenium = pytest.importorskip("selenium.webdriver", reason="no Selenium to drive a browser")
Keys = selenium.Keys


def listed(index, **options):
    return [word.word for word in index.words(**options)]


def test_glossaries_are_all_added_removed_one_at_a_time_and_brought_back(index, store, page, tmp_path):
    words, files = listed(index), [tmp_path / name for name in ("a.txt", "bad.txt", "b.txt", "worse.txt")]
    for file, text in zip(files, (words[0], "", words[1], ""), strict=True):
        file.write_text(text, "utf-8")
    page.upload("#known-file", "\n".join(map(str, files)))
    page.shows("#glossaries bdi", ["a.txt", "b.txt"])
    assert all(name in page.text("#problem") for name in ("bad.txt", "worse.txt"))
    page.settle().click("#glossaries input")
    page.shows("#row-0 .word", [words[0]])
    page.upload("#known-file", files[0])
    page.shows("#row-0 .word", [words[2]])

    page.settle().press("a")
    page.click("#glossaries button")
    page.shows("#glossaries bdi", ["b.txt"])
    # The second half of a double click, which comes after the next glossary has moved under the pointer.
    page.run("$('#glossaries button').dispatchEvent(new MouseEvent('click', {bubbles: true, detail: 2}))")
    page.settle().press("u")
    page.shows("#glossaries bdi", ["b.txt", "a.txt"])
    assert (store / "glossaries" / "a.txt").read_bytes() == files[0].read_bytes()
    assert len(index.decisions.all()) == 1


def test_an_import_is_one_step_and_a_file_that_was_saved_again_is_not_blamed_on_the_server(index, page, tmp_path):
    words, file = listed(index), tmp_path / "mine.tsv"
    file.write_text(f"{words[0]}\trejected\n{words[5]}\trejected\n{words[6]}\taccepted\n", "utf-8")
    page.press("a")
    page.click("#open-files")
    page.upload("#import-file", file)
    page.shows("#files-result", "Imported: 2")
    file.write_text(f"{words[7]}\trejected\n", "utf-8")
    os.utime(file, (0, file.stat().st_mtime + 60))
    page.click("#import-replace")
    page.shows("#files-result", "mine.tsv was changed")
    page.press(Keys.ESCAPE + "u")
    page.shows("#last", "Import undone: 2 words.")
    assert index.decisions.all() == {words[0]: "accepted"}


def test_after_a_typed_string_is_decided_the_next_letters_go_to_the_search_box(index, page):
    for typed in ("从未出现", listed(index)[3]):
        page.fill("#search", typed)
        page.press(Keys.ENTER)
        page.hit("arengong")
        assert page.settle().run("return $('#search').value") == "rengong"
        assert index.decisions.get(typed) == "accepted"
    assert len(index.decisions.all()) == 2


def test_with_a_batch_chosen_the_details_are_of_that_batch(dated, site, visit):
    page = visit(site(dated))
    page.shows("#whose", "all the text")
    page.fill("#search", "霓砂瓶")
    page.press(Keys.ENTER)
    page.shows("#figures .count dd", ["50"])
    page.choose("#first-batch", "2024-02")
    page.fill("#search", "霓砂瓶")
    page.press(Keys.ENTER)
    page.shows("#examples-text", "does not occur")
    assert page.text("#whose") == "Figures and examples of the batch 2024-02 · Not in the list on show"
    assert (page.text("#figures .count dd"), page.text("#reasons")) == ("0", "It does not occur in this text.")
    page.choose("#first-batch", "2024-03")
    page.shows("#examples mark", "霓砂瓶")
    with taoci.Index(dated) as index:
        march = "".join(index.batch_text("2024-03"))
    assert all(sentence in march for sentence in page.texts("#examples li span"))
    assert sum(map(int, page.texts("#left > :nth-child(3n)"))) == 10


def test_labels_have_no_first_batch(index, store, site, visit):
    index.add_texts(["苔灯亮了。"], batch="books")
    page = visit(site(store))
    page.fill("#search", "苔灯")
    page.shows("#timeline-note", "Commonest in books")
    assert "First" not in page.text("#timeline-note")


def test_an_address_may_end_in_punctuation_and_a_finished_list_says_so(index, store, site, visit):
    server = site(store)
    index.decisions.reject(*listed(index))
    page = visit(server, address=f"{server.address}。").settle()
    page.shows("#empty", "has been rejected")
    page.click("[data-show=undecided]")
    page.shows("#empty", "has been decided")
    page.fill("#count-number", "99999")
    page.shows("#empty", "No word passes")


def test_a_score_that_is_being_typed_starts_no_pass(page):
    page.run("""const post = fetch; window.asked = [];
      window.fetch = async (request) => (asked.push(await request.clone().text()), post(request))""")
    page.fill("#score-number", "")
    page.press("0.06")
    page.shows("#command", "--min-score 0.06")
    assert not page.run("return asked.filter((body) => /.min_score.:(0|null),/.test(body))")
    page.fill("#score-number", "0")
    page.shows("#score-note", "Press Enter")
    page.press(Keys.ENTER)
    page.shows("#command", "--min-score 0 ")


def test_quick_clicks_each_decide_a_word_and_one_during_a_save_is_refused_in_words(index, page):
    for number in range(8):  # A browser counts clicks that are 300 ms apart as one series.
        click = "const click = new MouseEvent('click', {bubbles: true, detail: arguments[0]});"
        later = "Object.defineProperty(click, 'timeStamp', {value: 1e9 + 300 * arguments[0]});"
        page.run(f"{click} {later} $('#accept').dispatchEvent(click)", number + 1)
        page.settle()
    words = listed(index)
    assert index.decisions.accepted() == set(words[:8])

    page.run("$('#accept').click(); $('#accept').click()")
    page.settle().shows("#last", f"during the save, and did nothing. Saved: {words[8]}")
    page.press("a")
    assert page.text("#last").startswith(f"Saved: {words[9]}")
    assert index.decisions.accepted() == set(words[:10])


def test_a_heading_sorts_a_list_of_trends(dated, site, visit):
    page = visit(site(dated))
    page.choose("#sort", "trend")
    page.click("[data-sort=count]")
    with taoci.Index(dated) as index:
        page.shows("#rows .word", [word.word for word in index.trends(sort="count")])
    page.shows("#command", "taoci trends")


def test_at_double_zoom_no_total_is_cut_off_and_keys_scroll_the_panels(index, store, site, visit):
    index.decisions.accept(*(f"词{number}" for number in range(1300)))
    index.decisions.reject(*(f"字{number}" for number in range(1300)))
    page = visit(site(store), size=(683, 320))
    edges = "return ['#rejected-total', '#listing'].map((css) => $(css).getBoundingClientRect().right)"
    assert page.run(edges) == sorted(page.run(edges))
    page.shows("#reasons", ".")
    word = page.word
    page.press(Keys.TAB + Keys.PAGE_DOWN)
    page.until(lambda: page.run("return $('#details').scrollTop"))
    page.click("#open-filters")
    page.run("$('#filters').focus()")
    page.press(Keys.END)
    page.until(lambda: page.run("return $('#filters').scrollTop"))
    page.press(Keys.ESCAPE)
    assert (page.word, page.run("return getComputedStyle($('#list')).outlineStyle")) == (word, "solid")


def test_a_digit_corrects_the_kind_in_every_list_until_it_is_undone(index, page):
    word = next(each for each in index.words() if each.kind == "noun").word
    page.fill("#search", word)
    page.fill("#search", "")
    page.press(Keys.ESCAPE + "2")
    assert (page.word, page.texts("#rows .corrected")) == (word, ["Place"])
    assert word in listed(index, kind="place")
    page.click("#kinds [value=place]")
    page.shows("#rows .word", listed(index, kind="place"))
    page.choose("#kind", "verb")
    assert index.decisions.kinds() == {word: "verb"}
    page.press(Keys.ESCAPE + "0")
    assert (page.text("#rows [aria-selected=true] .kind"), index.decisions.kinds()) == ("Noun", {})
    page.press("uu")
    page.shows("#rows .corrected", ["Place"])
    assert index.decisions.kinds() == {word: "place"}
