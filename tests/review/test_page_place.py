"""In real browsers: the page remembers a word, and not a row's number."""

import random

import pytest

Keys = pytest.importorskip("selenium.webdriver.common.keys", reason="no Selenium to drive a browser").Keys


def listed(index, **options):
    return [word.word for word in index.words(**options)]


def test_another_tab_shifts_no_word_and_loses_no_newer_decision(index, store, site, visit):
    words, server = listed(index), site(store)
    one = visit(server)
    one.click("[data-show=undecided]")
    one.press("aaaaa")
    rows = one.texts("#rows .word")

    other = visit(server)
    for tab in ("undecided", "accepted", "rejected", "listed"):
        other.click(f"[data-show={tab}]")
    other.fill("#search", words[20])
    other.press(Keys.ESCAPE + "a")
    other.fill("#search", words[4])
    other.press(Keys.ESCAPE + "r")

    one.catch_up()
    one.shows("#rows .rejected .word", [words[4]])
    assert (one.word, one.texts("#rows .word")) == (words[5], rows)
    one.click("#reject")
    assert one.word == words[6]
    assert index.decisions.rejected() == {words[4], words[5]}
    one.press("uu")
    one.shows("#last", "not undone")
    one.press("u")
    assert index.decisions.all() == dict.fromkeys([*words[:3], words[20]], "accepted") | {words[4]: "rejected"}


def test_the_word_outlasts_a_search_a_reload_and_a_change_of_language(index, page):
    words = listed(index)
    page.press(Keys.PAGE_DOWN)
    word = page.word
    page.press("a")
    following = words[words.index(word) + 1]
    for search in ("zzz", words[0][0]):
        page.fill("#search", search)
        assert page.word != following
        page.fill("#search", "")
        assert page.word == following
    page.reload()
    assert page.word == following
    page.switch_language()
    assert page.word == following
    page.press("u")
    assert (page.word, index.decisions.all()) == (word, {})
    page.fill("#search", words[-2])
    page.fill("#search", "")
    assert page.texts("#rows [aria-selected=true] .word") == [words[-2]]


def test_the_place_outlasts_a_typed_string_and_a_visit_to_another_tab(index, page):
    words = listed(index)
    page.press("ar")
    page.resize(360, 640)  # A phone has no keys to move by.
    page.click("#position")
    page.hit("４0")
    page.click("#total")
    assert (page.word, page.run("return $('#position').value")) == (words[39], "40")
    for typed in ("从未出现", words[-3]):
        page.fill("#search", typed)
        page.press(Keys.ENTER + "a" + Keys.BACKSPACE)
        assert (index.decisions.get(typed), page.word) == ("accepted", words[39])
    page.press(Keys.ESCAPE + "u")
    assert (index.decisions.get(words[-3]), page.word) == (None, words[39])
    for tab in ("accepted", "rejected"):
        page.click(f"[data-show={tab}]")
        page.press("j")
        page.click("[data-show=listed]")
        assert page.word == words[39]
    page.press("g3" + Keys.ESCAPE)
    assert page.word == words[39]
    page.press("g9999" + Keys.ENTER)
    assert page.word == words[-1]  # a string that the text lacks is only in the tab of accepted words


def test_a_filter_that_drops_the_word_leaves_its_neighbour(index, page):
    words, new = listed(index), set(listed(index, new=True))
    place = next(at for at in range(8, len(words)) if words[at] not in new and words[at + 1] in new)
    page.fill("#search", words[place])
    page.fill("#search", "")
    page.click("#new")
    assert page.word == words[place + 1]
    page.click("#new")
    assert page.word == words[place]


def test_a_click_in_the_plot_goes_to_the_word_or_where_it_would_stand(index, page):
    page.click("[data-sort=pmi]")
    words, everything = listed(index, sort="pmi"), listed(index, sort="pmi", all=True)
    # Hover over the plot until the pointer is on a word that the list lacks, and on one far down the list.
    hover = """const plot = $("#plot"), box = plot.getBoundingClientRect();
      for (let x = 0; x < box.width; x += 4) for (let y = 0; y < box.height; y += 4) {
        plot.onmousemove({offsetX: x, offsetY: y});
        if (arguments[0].includes(plot.title)) return [x / box.width, y / box.height];
      }"""
    for wanted in ([word for word in everything[len(everything) // 3 :] if word not in words], words[-20:-1]):
        page.click("#plot", *page.until(lambda: page.run(hover, wanted)))  # noqa: B023
        later = [word for word in everything[everything.index(page.word) + 1 :] if word in words]
        page.press("j")
        assert page.word == (later or words[-1:])[0] != words[0]


def test_a_rescoring_that_drops_the_word_leaves_its_neighbour(index, store, site, visit):
    pick = random.Random(0).choice
    index.add_texts((f"{pick('我你他买看有')}霓砂瓶{pick('很都也和在被')}。" for _ in range(4)), batch="later")
    words = listed(index, min_score=0, sort="count")
    place = words.index("霓砂瓶")
    page = visit(site(store))
    page.fill("#score-number", "")
    page.click("[data-sort=count]")
    page.fill("#search", "霓砂瓶")
    page.fill("#search", "")
    index.remove(batch="later")
    page.catch_up()
    page.click("#rescore")
    page.shows("#stale", "")
    page.until(lambda: page.word not in ("", "霓砂瓶"))
    assert place > 5
    assert page.word in words[place - 2 : place + 3]


def test_two_tabs_at_random_always_save_the_word_on_show(index, store, site, visit):
    chance, server = random.Random(16), site(store)
    pages = [visit(server), visit(server)]
    # The model: each word's decision and the step that set it, and each tab's steps with what they replaced.
    model, steps, tabs = {}, [[], []], ["listed", "listed"]
    decisions = {"a": "accepted", "r": "rejected", "c": None}
    for number in range(70):
        if number % 4 == 0:
            which = chance.randrange(2)
        page, action = pages[which], chance.choice([*"aaarrcuujk", "range", "tab", "sort", "search", "reload"])
        if action == "range":
            page.press_shifted(Keys.DOWN * 2)
            action = chance.choice("ar")
        if action in decisions:
            words = page.texts("#rows [aria-selected=true] .word") if page.text("#range") else page.texts("#word")
            if page.text("#range") and decisions[action] and tabs[which] not in ("accepted", "rejected"):
                words = [word for word in words if model.get(word, [None])[0] in (None, decisions[action])]
            page.press(action)
            if words:
                steps[which].append((number, {word: model.get(word, (None, None)) for word in words}))
                model |= dict.fromkeys(words, (decisions[action], number))
        elif action == "u" and steps[which]:
            page.press("u")
            step, before = steps[which].pop()
            model |= {word: before[word] for word in before if model[word][1] == step}
        elif action == "tab":
            tabs[which] = chance.choice(["listed", "undecided", "undecided", "accepted", "rejected"])
            page.click(f"[data-show={tabs[which]}]")
        elif action == "sort":
            page.click(f"[data-sort={chance.choice(['score', 'count'])}]")
        elif action == "search":
            page.fill("#search", chance.choice(["", "", "雾", "苔"]))
            page.press(Keys.ESCAPE)
        elif action == "reload":
            page.reload()
        else:
            page.press(action)
        assert index.decisions.all() == {word: decision for word, (decision, _) in model.items() if decision}, number
    assert len(model) > 10
