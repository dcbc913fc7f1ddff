"""In real browsers: keys decide only what the user has seen."""

import signal

import pytest

Keys = pytest.importorskip("selenium.webdriver.common.keys", reason="no Selenium to drive a browser").Keys


def listed(index, **options):
    return [word.word for word in index.words(**options)]


def test_one_press_or_click_decides_one_word(index, page):
    words = listed(index)
    page.click("#accept")
    page.press(Keys.SPACE + Keys.ENTER)
    assert index.decisions.accepted() == set(words[:1])
    page.run("$('#accept').focus()")
    page.hold(Keys.ENTER, 3)
    assert index.decisions.accepted() == set(words[:2])
    page.hold("a", 3)
    assert index.decisions.accepted() == set(words[:3])
    page.click("#reject", times=2)
    assert index.decisions.rejected() == {words[3]}


@pytest.mark.posix
def test_keys_wait_for_no_suspended_server_and_a_dead_one_loses_nothing(index, store, serve, visit):
    words, server = listed(index), serve(store)
    page = visit(server)
    page.shows("#examples mark", words[0])
    server.process.send_signal(signal.SIGSTOP)
    try:
        page.run("window.onfocus()")
        page.shows("#problem", "Ctrl-Z")  # although nothing is being saved
        page.hit("aaraa")
        assert page.text("#last") == f"Saving: {words[0]}…"
    finally:
        server.process.send_signal(signal.SIGCONT)
    page.shows("#word", words[1])
    page.settle().shows("#problem", "")
    page.shows("#last", "during the save, and did nothing")
    assert index.decisions.all() == {words[0]: "accepted"}

    page.press("r")
    server.stop(signal.SIGKILL)
    page.press("a")
    page.shows("#problem", "not answering")
    assert (page.word, page.text("#last")) == (words[2], f"Not saved: {words[2]}")
    assert index.decisions.all() == {words[0]: "accepted", words[1]: "rejected"}


def test_the_key_that_ends_a_composition_in_safari_stays_in_the_box(index, page):
    page.press("a/")
    key = "{key: arguments[0], keyCode: 229, isComposing: false, bubbles: true}"
    for name in ("Enter", "Escape"):
        page.run(f"$('#search').dispatchEvent(new KeyboardEvent('keydown', {key}))", name)
    page.hit("cuan")
    assert page.settle().run("return $('#search').value") == "cuan"
    assert index.decisions.all() == {listed(index)[0]: "accepted"}


def test_a_second_key_does_not_flip_the_last_word(index, page):
    last = listed(index)[-1]
    page.press(Keys.END + "ar")
    page.shows("#no-details", "last word")
    assert index.decisions.all() == {last: "accepted"}
    page.press("k")
    assert (page.word, page.text("#decision")) == (last, "Accepted")


def test_a_range_spares_opposite_decisions_and_is_undone_in_one_step(index, page):
    words = listed(index)
    page.press("jar")
    before = index.decisions.all()
    page.click("#row-1")
    page.click("#row-6", shift=True)
    page.press_shifted(Keys.DOWN)
    page.shows("#range", "7 words")
    page.press("r")
    assert (index.decisions.all(), page.word) == (dict.fromkeys(words[2:8], "rejected") | before, words[8])
    page.shows("#rows .rejected .word", words[2:8])
    page.shows("#last", "Saved: 6 words rejected. Left as accepted: 1.")
    page.press("u")
    assert (index.decisions.all(), page.word) == (before, words[2])
    page.press_shifted(Keys.END)
    page.press(Keys.ESCAPE + "a")
    assert index.decisions.all() == before | {words[-1]: "accepted"}
    page.click("[data-show=accepted]")
    page.press(Keys.HOME)
    page.press_shifted(Keys.END)
    page.press("r")
    assert index.decisions.all() == dict.fromkeys([*before, words[-1]], "rejected")
