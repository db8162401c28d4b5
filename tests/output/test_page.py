"""The HTML page, in headless Chromium."""

import io
from dataclasses import replace

import needs
import pytest
from findings import document, reviews

from centrosum import Summary, output

MARKUP = '</title></script>"><img src=x onerror="document.title=1"><b>{{ 7 * 7 }}</b>'
MONTHS = [f"{year}-{month:02}" for year in range(2023, 2027) for month in range(1, 13)]
PHONE = {"width": 360, "height": 640}


@pytest.fixture
def show(browser, tmp_path):
    """Open a page, and fail if it logs an error or asks for anything but itself."""
    path, complaints, requests = tmp_path / "page.html", [], []

    def show(summaries, title="/home/me/reviews.csv", **options):
        with path.open("w", encoding="utf-8") as stream:
            output.write(summaries, "html", stream, title=title)
        page = browser.new_page(offline=True, **options)
        page.set_default_timeout(300_000)  # A busy machine is no failure.
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        return page

    yield show
    assert (complaints, requests) == ([], [path.as_uri()])


def boxes(page, selector):
    return [each.bounding_box() for each in page.locator(selector).all()]


def test_the_findings_come_first_and_need_no_script(show):
    page = show([reviews()], java_script_enabled=False)
    assert page.title() == "Summary of reviews.csv: 200 records, 45% in no theme"
    assert page.locator("h1").inner_text() == "Summary of reviews.csv"
    assert page.locator(".totals b").all_inner_texts() == ["200", "4", "45%", "3.4"]
    parts = [".changes", ".trends", ".sections", ".pairs", "table", ".atlas"]
    tops = [boxes(page, part)[0]["y"] for part in parts]
    assert tops == sorted(tops)
    assert page.locator(".changes b").inner_text() == "lid rose from 5% to 35%."
    assert page.locator(".pairs b").all_inner_texts() == ["40 against", "6 for"]
    assert page.locator("td.marked").inner_text() == "▲35% 35"
    assert page.locator(".kind").all_inner_texts() == ["Quoted"] * 3 + ["Written"]
    place = page.get_by_text("row 7", exact=True).first
    assert not place.is_visible() and not page.locator(".map").is_visible()
    page.locator("summary").first.click()
    assert place.is_visible()


def test_complaints_stand_beside_praise_on_one_scale(show):
    page = show([reviews()])
    assert page.locator(".sections h3").all_inner_texts()[:2] == ["Complaints", "Praise"]
    complaints, praise, _ = boxes(page, ".sections section")
    assert complaints["y"] == praise["y"]
    track = boxes(page, ".theme .bar")[0]["width"]
    filled = [box["width"] / track for box in boxes(page, ".theme rect")]
    assert filled == pytest.approx([40 / 60, 1, 6 / 60, 12 / 60], abs=0.01)


def test_the_trend_starts_with_what_changed_and_keeps_one_scale(show):
    page = show([reviews()])
    assert page.locator(".trends .label").all_inner_texts() == ["lid", "speed", "colour", "lid fit"]
    heights = []
    for figure in page.locator(".trends figure").all():
        [area] = boxes(figure, ":scope > svg")
        floor = area["y"] + area["height"] - 1
        heights += [floor - dot["y"] - dot["height"] / 2 for dot in boxes(figure, "circle")]
    in_percent = [height * 35 / heights[1] for height in heights]
    assert in_percent == pytest.approx([5, 35, 30, 30, 6, 6, 0, 6], abs=0.3)


def test_members_are_searched_by_keyboard_up_to_a_stated_cap(show):
    page = show([reviews(values=MONTHS)], viewport=PHONE)
    for key in ("Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    opened = page.locator("details[open]")
    assert "The closest 200 of its 270 sentences" in opened.inner_text()
    page.keyboard.insert_text("DAY 137 loose")
    assert opened.locator("li:visible cite").all_inner_texts() == ["row 137"]
    assert opened.get_by_role("status").inner_text() == "1 of 200 match."
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_document_is_running_text_with_its_pages_and_speakers(show):
    page = show([document()], title="")
    text = "The council met. It voted for the dam. Work starts in May."
    assert page.locator(".prose").inner_text() == text
    assert page.locator("cite").nth(1).text_content() == "minutes.pdf, Chair, page 2"


def test_print_holds_every_finding_and_column(show):
    page = show([reviews(values=MONTHS)], color_scheme="dark")
    pages = needs.module("pypdf").PdfReader(io.BytesIO(page.pdf(format="A4"))).pages
    printed = "".join("".join(each.extract_text().split()) for each in pages)
    assert len(pages) <= 3
    assert all(month in printed for month in MONTHS[-36:])
    assert "latest36of48periods" in printed and "lidrosefrom5%to35%." in printed
    assert "Mapofthe" not in printed


def test_markup_stays_text(show):
    summary = reviews(MARKUP, MARKUP, MARKUP, ["a", MARKUP])
    summary = replace(summary, comparison=replace(summary.comparison, column=MARKUP))
    page = show([summary, Summary((), 0, "refused")], title=(named := MARKUP.replace("/", "")))
    page.locator(".atlas summary").click()
    page.locator(".map > circle").nth(299).hover(force=True)
    assert page.locator("img").count() == 0 and page.title().startswith(f"Summary of {named}:")
    for part in ("h2", ".sentence", ".label", ".note", ".atlas figcaption", "nav bdi", "h3 bdi"):
        assert page.locator(part).first.text_content() == MARKUP


def test_500_groups_by_keyboard_on_a_phone(show, tmp_path):
    groups = [reviews(f"product {n}" + "x" * 80 * (n == 0)) for n in range(500)]
    page = show([replace(group, comparison=None) for group in groups], viewport=PHONE)
    assert (tmp_path / "page.html").stat().st_size < 5_000_000
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.insert_text("product 437")
    assert page.locator("#found").inner_text() == "1 of 500 groups"
    for key in ("Enter", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert page.locator("#g438 details[open] cite").first.is_visible()

    page.locator("#filter").fill("")
    page.locator('nav a[href="#g400"]').click()
    assert 0 <= page.locator("#h400").bounding_box()["y"] < 100
