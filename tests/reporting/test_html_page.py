import re
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def browser(program):
    path = program("chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, written):
    """In every test, the page raises no error, opens no dialog and asks for no other file."""
    page, address, events = browser.new_page(), written.files[0].as_uri(), []
    page.on("request", lambda request: events.append(request.url))
    for event in ("pageerror", "dialog", "console"):
        page.on(event, lambda news: events.append(str(news)))
    page.goto(address)
    yield page
    page.close()
    assert [event for event in events if not event.startswith("data:")] == [address]


def shown(page):
    return page.locator("article.claim:visible").evaluate_all("all => all.map(e => e.id)")


def test_search_and_filter_combine(page):
    assert len(shown(page)) == 8
    page.fill("input", "THEOREM 3")
    assert {"mine.square", "mine.square.corrected"} <= set(shown(page))
    assert "mine.tangent" not in shown(page)
    page.select_option("select", "refuted")
    assert shown(page) == ["mine.square"]
    page.fill("input", "")
    assert shown(page) == ["mine.square", "mine.guess"]
    page.fill("input", "zebra")
    assert page.inner_text("[role=status]") == "0 of 8 entries match."


def test_search_ranks_titles_first_and_covers_papers_errata_and_steps(page):
    page.fill("input", "Lemma 1")
    assert shown(page) == ["mine.tangent", "mine.main"]  # which cites it
    page.fill("input", "a paper of mine's theorem 2")
    assert shown(page)[0] == "mine.main"
    page.fill("input", "fractions shrink")
    assert shown(page) == ["mine.square"]
    page.fill("input", "erdos")
    assert shown(page) == ["mine.hostile", "mine.main"]


def test_back_reload_and_a_copied_address_keep_the_search_and_filter(page, browser):
    page.locator("input").press_sequentially("theorem")
    page.select_option("select", "proved")
    found, address = shown(page), page.url
    page.click("[id='mine.main'] .evidence a[href='#mine.tangent']")
    page.wait_for_selector("[id='mine.aside']")
    assert 0 <= page.locator("[id='mine.tangent']").bounding_box()["y"] < 720
    page.go_back()
    page.wait_for_selector("[role=status]")
    copy = browser.new_page()
    for load in (lambda: copy.goto(address), copy.reload):
        load()
        for each in (page, copy):
            state = shown(each), each.input_value("input"), each.input_value("select")
            assert state == (found, "theorem", "proved")
    copy.close()
    page.go_back()  # the filter
    page.go_back()  # and all seven letters
    page.wait_for_selector("h1")
    assert len(shown(page)) == 8 and page.input_value("input") == ""


def test_a_refuted_claim_keeps_its_correction_under_the_filter(page):
    page.select_option("select", "refuted")
    text = page.inner_text("[id='mine.square']")
    assert "Theorem 3, corrected" in text and "It holds from 1 on." in text


def test_it_prints_the_summary_and_errata_alone_or_everything(page):
    page.evaluate("() => { print = () => dispatchEvent(new Event('beforeprint')) }")
    for button, claims in (("brief", 0), ("everything", 8)):
        page.emulate_media(media="screen")
        page.click(f"button[value={button}]")
        page.emulate_media(media="print")
        assert page.is_visible("h1") and page.is_visible(".erratum")
        assert len(shown(page)) == claims
    assert page.locator("[id='mine.main'] ol").is_visible()


def test_every_link_has_one_target_without_scripts_too(browser, written):
    page = browser.new_page(java_script_enabled=False)
    page.goto(written.files[0].as_uri())
    ids = page.locator("[id]").evaluate_all("all => all.map(e => e.id)")
    links = page.locator("a").evaluate_all("all => all.map(e => e.getAttribute('href'))")
    assert len(ids) == len(set(ids)) and "d:1" in ids
    assert {link.removeprefix("#") for link in links} <= set(ids)
    page.close()


def test_the_committed_page_finds_theorems_and_authors_and_fits_a_phone(browser):
    page = browser.new_page(viewport={"width": 360, "height": 700})
    page.goto((Path(__file__).parents[2] / "reports" / "index.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("nav ul").evaluate("bar => bar.scrollWidth <= bar.clientWidth")
    assert page.locator("img").first.bounding_box()["width"] > 500  # it scrolls, and stays legible
    prose = page.locator("main p, main dd, svg text").all_text_contents()
    assert not [text for text in prose if re.search(r"\b(painsky|od|lemma|own)\.[a-z]", text)]
    for words in ("Theorem 6", "Painsky's Theorem 6"):
        page.fill("input", words)
        assert shown(page)[0] == "painsky.thm6"
    for words, id in {"Ohannessian": "od.thm1", "Drukh": "painsky.rate"}.items():
        page.fill("input", words)
        assert id in shown(page)
    page.close()


def test_users_words_stay_text(page, hostile):
    assert page.text_content("[id='mine.hostile'] h4") == hostile
    assert r"\input{a}<b>%é中" in page.text_content("[id='mine.hostile'] .f")
    assert page.locator("script").count() == 1


def test_formulas_are_set_in_the_embedded_font(page):
    loaded = "document.fonts.ready.then(fonts => [...fonts].map(font => font.status))"
    assert page.evaluate(loaded) == ["loaded"]
    above, below = (part.bounding_box() for part in page.locator("mfrac:visible > *").all()[:2])
    assert above["y"] + above["height"] <= below["y"]


def test_a_short_side_stays_level_with_the_start_of_a_long_one(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.locator("[id='mine.long']").scroll_into_view_if_needed()
    short, long = page.locator("[id='mine.long'] > .m .f >> nth=1").locator("math").all()[:2]
    assert short.bounding_box()["y"] < long.bounding_box()["y"] + long.bounding_box()["height"]


def test_a_phone_needs_no_sideways_scrolling(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach(d => { d.open = true })")
    page.wait_for_selector("[id='mine.main'] ol", state="attached")
    page.locator("[id='mine.long']").scroll_into_view_if_needed()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    formula = page.locator("[id='mine.long'] > .m .f").first
    assert formula.evaluate("f => f.scrollWidth <= f.clientWidth && f.clientHeight > 200")
