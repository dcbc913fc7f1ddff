"""In real browsers: the orders that need the text cut into words, likeness, concordances and forms."""

import pytest

Keys = pytest.importorskip("selenium.webdriver.common.keys", reason="no Selenium to drive a browser").Keys


def listed(index, **options):
    return [word.word for word in index.words(**options)]


def shows_first(page, words):
    page.until(lambda: page.texts("#rows .word")[:12] == words[:12])


def test_the_orders_by_uses_and_key_show_their_figure(index, page):
    for sort, heading in (("uses", "Uses"), ("key", "Keyness")):
        page.choose("#sort", sort)
        shows_first(page, listed(index, sort=sort))
        assert page.text("#last-column") == heading
        assert page.text("#row-0 .last") == page.text(f"#figures .{sort} dd") != "–"


def test_under_likeness_each_decision_orders_the_words_below_the_one_on_show(index, page):
    page.choose("#sort", "likeness")
    page.press(Keys.ESCAPE)
    page.shows("#learning", "Accept a few words")
    seen = []
    for key in "aarja":
        seen.append(page.word)
        following = page.text(f"#row-{len(seen)} .word")
        page.press(key)
        rest = [word for word in listed(index, sort="likeness") if word not in (*seen, following)]
        shows_first(page, [*seen, following, *rest])
        assert page.word == following
    page.shows("#learning", "3 accepted and 1 rejected")
    page.shows("#figures .likeness dd", page.texts("#rows [aria-selected=true] .last"))


def test_more_like_this_learns_from_one_word_and_later_decisions_and_leads_back(index, store, site, visit):
    words = listed(index)
    index.decisions.accept(words[-1])
    page = visit(site(store))
    page.press("jjjm")
    page.shows("#learning", f"Words like {words[3]}")
    shows_first(page, listed(index, like=[words[3]]))
    page.press("j")
    rejected, kept = page.word, page.texts("#rows .word")[:3]
    page.press("r")
    shows_first(page, kept + [word for word in listed(index, like=[words[3]], unlike=[rejected]) if word not in kept])
    page.click("#end-like")
    assert (page.word, page.text("#learning")) == (words[3], "")


def test_a_concordance_has_every_occurrence_in_the_order_of_the_text(index, store, site, visit):
    index.add_texts(f"第{number}天的雾。" for number in range(250))
    page = visit(site(store))
    page.fill("#search", "的")
    page.press(Keys.ENTER + "o")
    page.shows("#lines-note", "first 100")
    while page.text("#more-lines"):
        page.click("#more-lines")
        page.until(lambda: "Searching" not in page.text("#lines-note"))
    page.shows("#lines-note", f"in all: {index.count('的')}.")
    after = page.run("return [...document.querySelectorAll('#lines .after')].map((node) => node.textContent)")
    assert after == [line.after for line in index.concordance("的")]
    page.press("o")
    assert (page.text("#lines"), page.text("#examples-heading")) == ("", "Examples")


def test_a_rare_words_concordance_shows_sentences_while_the_search_goes_on(index, store, site, visit, monkeypatch):
    index.add_texts(["苔灯又亮了。"])
    page, seconds = visit(site(store)), "taoci_cli.review.concordance._SECONDS_A_REQUEST"
    monkeypatch.setattr(seconds, 0)  # so the search gets nowhere
    page.fill("#search", "苔灯")
    page.press(Keys.ENTER + "o")
    page.shows("#lines-ahead", "又亮了")
    assert (page.text("#lines"), page.text("#lines-note")) == ("", "Searching…")
    monkeypatch.setattr(seconds, 1)
    page.shows("#lines-note", f"in all: {index.count('苔灯')}.")
    assert page.text("#lines-ahead") == ""


def test_a_words_other_forms_are_shown_and_lead_to_them(index, store, site, visit):
    index.add_texts(frame.format(word) for word in ("B超", "b超") for frame in ("做{}。", "{}正常。", "去看{}了。") * 3)
    index.decisions.accept("B超", "b超")
    index.score()
    page = visit(site(store))
    page.fill("#search", "B超")
    page.shows("#forms button", ["b超"])
    page.click("#forms button")
    assert page.word == "b超"
