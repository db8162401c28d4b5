"""The HTML page, in headless Chromium."""

import random
import shutil

import needs
import pytest

from centrosum import Evidence, Summary, SummarySentence
from centrosum.output import html
from centrosum.summary import MapPoint

MARKUP = '</title></script><img src=x onerror="document.title=1"><b>{{ 7 * 7 }}</b>'


@pytest.fixture(scope="module")
def browser():
    playwright = needs.module("playwright.sync_api")
    program = shutil.which("chromium") or needs.unavailable("chromium is not on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, tmp_path):
    """Open a page, and fail if it logs an error or asks for anything but itself."""
    path, complaints, requests = tmp_path / "page.html", [], []

    def show(summaries, **options):
        with path.open("w", encoding="utf-8") as stream:
            html.write(summaries, stream)
        page = browser.new_page(offline=True, **options)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        return page

    yield show
    assert (complaints, requests) == ([], [path.as_uri()])


def summary(name, text="The lid is loose.", source="reviews.csv"):
    evidence = (Evidence(text, source, 7, 0, len(text)),)
    sentences = (
        SummarySentence(text, "decoded", 50, evidence),
        SummarySentence("It is quick.", "extracted", 20, evidence),
    )
    draw = random.Random(0).random
    points = tuple(MapPoint(draw(), draw(), [0, 1, None][n % 3], text) for n in range(300))
    return Summary(sentences, 200, name, notes=(text,), points=points)


def test_a_sentence_shows_its_share_kind_and_evidence(show):
    page = show([summary(None)], java_script_enabled=False)
    assert page.locator("summary .kind").all_inner_texts() == ["Written", "Quoted"]
    bar, filled = (page.locator(part).first.bounding_box() for part in (".bar", ".bar rect"))
    assert filled["width"] / bar["width"] == pytest.approx(0.25, abs=0.01)
    place = page.get_by_text("reviews.csv, row 7").first
    assert not place.is_visible()
    page.locator("summary").first.click()
    assert place.is_visible()


def test_dots_take_their_themes_colour(show):
    page = show([summary(None)])
    fills = page.locator(".map > circle").evaluate_all("a => a.map(e => getComputedStyle(e).fill)")
    bars = page.locator(".bar").evaluate_all("a => a.map(e => getComputedStyle(e).fill)")
    assert [fills.count(colour) for colour in bars] == [100, 100]
    page.locator("summary").first.hover()
    assert page.locator(".map > circle:not(.dim)").count() == 100


def test_markup_stays_text(show):
    page = show([summary(MARKUP, MARKUP, MARKUP), summary("other")])
    page.locator(".map > circle").nth(299).hover(force=True)
    assert page.locator("img, b").count() == 0
    for part in ("h2", ".sentence", ".note", "figcaption", "nav bdi"):
        assert page.locator(part).first.text_content() == MARKUP


def test_500_groups_by_keyboard_on_a_phone(show, tmp_path):
    groups = [summary(f"product {n}" + "x" * 80 * (n == 0)) for n in range(500)]
    page = show(groups, viewport={"width": 360, "height": 640})
    assert (tmp_path / "page.html").stat().st_size < 5_000_000
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.insert_text("product 437")
    assert page.locator("#found").inner_text() == "1 of 500 groups"
    for key in ("Enter", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert page.locator("#g438 details[open] cite").is_visible()

    page.locator("#filter").fill("")
    page.locator('nav a[href="#g400"]').click()
    assert 0 <= page.locator("#h400").bounding_box()["y"] < 100
