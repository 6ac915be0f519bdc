"""The page, in a real browser: `chromium` on the PATH."""

import shutil

import pytest

from coref_plugin import CorefError, Document, Result
from coref_plugin.inference.page import render
from coref_plugin.inference.page.view import view
from coref_plugin.text.tokenise import tokenise

TEXT = "Ada sold her van. Bo washed it, and he thanked her."
ADA, HER, HER_VAN, BO, IT, HE, HER_AGAIN = (
    (0, 3), (9, 12), (9, 16), (18, 20), (28, 30), (36, 38), (47, 50)
)  # fmt: skip
CLUSTERS = [[ADA, HER, HER_AGAIN], [HER_VAN, IT], [BO, HE]]
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def result(clusters=CLUSTERS, text=TEXT, id="story", singletons=False):
    document = tokenise(text, id=id, char_clusters=clusters)
    return Result(document, dict.fromkeys(document.mentions, 1.0), "en", singletons)


@pytest.fixture(scope="module")
def tab():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=OFFLINE)
        yield browser.new_page(offline=True)
        browser.close()


@pytest.fixture
def show(tab, tmp_path):
    """Opens HTML from a file. The page must raise no error and ask for nothing else."""
    problems = []
    listeners = dict.fromkeys(("pageerror", "console", "dialog"), lambda x: problems.append(x))
    listeners["request"] = lambda r: r.is_navigation_request() or problems.append(r.url)

    def open_html(html):
        (tmp_path / "page.html").write_text(html, encoding="utf-8")
        tab.goto((tmp_path / "page.html").as_uri())
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_html
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert problems == []


def texts(page, selector):
    return page.locator(f".coref-text {selector}").all_text_contents()


def test_a_click_follows_the_innermost_entity(show):
    page = show(result().to_html())
    inner = page.locator(".coref-mention .coref-mention")
    outer = inner.locator("..")
    assert inner.bounding_box()["height"] + 4 < outer.bounding_box()["height"]
    inner.click()
    assert texts(page, ".followed") == ["Ada", "her", "her"]
    page.get_by_text("it", exact=True).click()
    assert texts(page, ".followed") == ["her van", "it"]
    page.locator("h2").click()
    assert texts(page, ".followed") == []


def test_an_entitys_button_steps_through_its_mentions(show):
    page = show(result().to_html())
    visited = []
    for _ in range(3):
        page.get_by_role("button", name="Bo").press("Enter")
        visited += texts(page, ".current")
    assert visited == ["Bo", "he", "Bo"]


def test_entities_are_listed_by_count_and_can_be_searched(show):
    found = result([[HER_VAN, IT], [ADA, HER, HER_AGAIN]])
    found.document.entity_types = [(0, 0, "person")]
    page = show(found.to_html())
    listed = page.locator("nav button:visible span")
    assert listed.all_text_contents() == ["Ada", "her van"]
    for wanted, names in ("VAN", ["her van"]), ("person", ["Ada"]):
        page.get_by_role("searchbox").fill(wanted)
        assert listed.all_text_contents() == names


def test_a_long_text_is_whole_and_its_last_mention_can_be_reached(show):
    text = "Ada ran.\n" + "The rain fell.\n" * 1000 + "She rested."
    page = show(result([[(0, 3), (len(text) - 11, len(text) - 8)]], text).to_html())
    assert page.locator(".coref-text").text_content() == text
    assert page.locator(".coref-later").count() == 1
    page.get_by_text("She", exact=True).click()
    assert texts(page, ".followed") == ["Ada", "She"]


def test_gold_shows_each_kind_of_mistake(show):
    predicted = result([[ADA, HER], [BO, HE, HER_AGAIN], [(4, 8), IT]])
    page = show(predicted.to_html(gold=result().document))
    assert texts(page, ".missed") == ["her van"]
    assert texts(page, ".spurious") == ["sold"]
    assert texts(page, ".mislinked") == ["her"]
    wrong = page.locator(".coref-text .mislinked")
    assert wrong.get_attribute("title") == "linked to Bo, but belongs to Ada"


@pytest.mark.parametrize("method", ["to_html", "_repr_html_"])
def test_users_text_stays_text(show, method):
    text = '\n"><img src=x onerror=alert(1)> &amp; {{ 7 }}\n  </div><script>alert(2)</script>'
    page = show(getattr(result([[(1, 31), (32, 37)]], text, id="<b>id</b>"), method)())
    assert page.locator(".coref-text").text_content() == text
    assert page.locator("h2").text_content() == "<b>id</b>"
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)


def test_notebook_cells_do_not_disturb_each_other(show):
    page = show(result()._repr_html_() * 2)
    page.get_by_text("he", exact=True).last.click()
    assert texts(page, ".followed") == ["Bo", "he"]


def test_crossing_mentions_both_cover_their_words(show):
    document = Document("", [["a", "b", "c"], ["d"]], [[(0, 1)], [(1, 2)]])
    page = show("".join(render([view(document)])))
    assert page.locator(".coref-text").text_content() == "a b c\nd"
    assert ["".join(texts(page, f'[data-entity="{n}"]')) for n in (1, 2)] == ["a b", "b c"]


def test_gold_singletons_are_missed_only_if_singletons_were_asked_for():
    predicted, gold = result([[BO, HE]]).document, result([[BO, HE], [ADA]]).document
    assert [view(predicted, gold, asked).faults["missed"] for asked in (False, True)] == [0, 1]


def test_gold_of_another_text_is_refused():
    with pytest.raises(CorefError, match="other words"):
        result().to_html(gold=Document("story", [["Ada"]]))
