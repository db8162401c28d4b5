"""The report's figures and layout, in headless Chromium."""

import io
from dataclasses import replace

import needs
import pytest
from findings import document, reviews

from centrosum import Summary
from centrosum.summary import Audit, Change, RatingChange, SummarySubject
from centrosum.system.files import shipped

MARKUP = '</title></script>"><img src=x onerror="document.title=1"><b>{{ 7 * 7 }}</b>'
MONTHS = [f"{year}-{month:02}" for year in range(2023, 2027) for month in range(1, 13)]
QUARTERS = ["2025-Q1", "2025-Q2", "2025-Q3", "2026-Q1"]
SEGMENTS = ["Between once a day and once a week", "Donaudampfschifffahrtsgesellschaft", "Never"]
PHONE = {"width": 390, "height": 700}
RED, GREEN = "rgb(185, 65, 27)", "rgb(10, 116, 125)"


def rated(values=QUARTERS, periods=True, **named):
    """With a subject, a bare verdict, impacts, and ratings that fall by 1 from each value on."""
    summary = reviews(values=values, **named)
    quick, loose, blue, fits = summary.sentences
    themes = (
        replace(quick, impact=0.4, nps=80.0),
        replace(loose, impact=-0.2, subject=7),
        replace(blue, impact=-0.1),
        replace(fits, impact=0.0, subject=7),
        replace(quick, text="Awful.", id=5, sentiment="negative", impact=-0.9, verdict=True),
    )
    compared = [
        replace(value, rating=9.0 - at % 9, nps=20.0 - 15 * (at % 9), partial=periods and at == 3)
        for at, value in enumerate(summary.comparison.values)
    ]
    return replace(
        summary,
        sentences=themes,
        subjects=(SummarySubject(7, "lids", 60, comparison=loose.comparison),),
        nps=-12.4,
        nothing_answers=5,
        comparison=replace(summary.comparison, values=tuple(compared), periods=periods),
    )


def changed(summary, *changes, **fields):
    return replace(summary, comparison=replace(summary.comparison, changes=changes, **fields))


def boxes(page, selector):
    return [each.bounding_box() for each in page.locator(selector).all()]


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def lengths(page, selector):
    widths = [box["width"] for box in boxes(page, selector)]
    return pytest.approx([width / max(widths) for width in widths], abs=0.01)


def heights(figure, selector):
    """From 0 at the foot of a plot to 1 at its top."""
    [area] = boxes(figure, ".plot > svg")
    middles = (box["y"] + box["height"] / 2 for box in boxes(figure, selector))
    floor, extent = area["y"] + area["height"] - 1, area["height"] - 2
    return pytest.approx([(floor - y) / extent for y in middles], abs=0.02)


def test_the_first_screen_answers_a_manager_and_needs_no_script(show):
    page = show([rated()], java_script_enabled=False, viewport={"width": 1280, "height": 720})
    assert page.title() == page.locator("h1").inner_text() == "Summary of reviews.csv"
    assert texts(page, ".totals li") == [
        "400 records",
        "3.4 mean rating",
        "−12 Net Promoter Score",
        "5 themes, and 1 subject",
        "5 answered “Nothing”",
        "22% in no theme: 90 records",
    ]
    assert texts(page, ".leading li") == [
        "The lid is loose. 50 12%",
        "It is quick. 120 30%",
        "The lid fits. 6 2%",
        "It is blue. 24 6%",
    ]
    assert lengths(page, ".leading rect") == [50 / 120, 1, 6 / 120, 24 / 120]
    assert texts(page, ".costs li") == ["The lid is loose. rated 1.5 −0.20", "It is blue. −0.10"]
    assert texts(page, ".changes button") == ["lid rose from 5% to 35%."]
    complaints, praise, *_, last = boxes(page, ".overview .card")
    assert complaints["y"] == praise["y"] and last["y"] + last["height"] < 720
    page.locator(".theme summary").first.click()
    assert texts(page, "details[open] p")[2] == "The lid is loose. Said on day 3. record 3"


def test_subjects_hold_their_themes_and_verdicts_come_last(show):
    page = show([rated()])
    assert [texts(branch, "h4, li .sentence") for branch in page.locator(".branch").all()] == [
        ["Lids", "The lid is loose.", "The lid fits."],
        ["Other themes", "It is quick.", "It is blue."],
        ["Overall verdicts", "Awful."],
    ]
    assert texts(page, ".outline .figures")[1:5] == [
        "15% 60 – –",
        "12% 50 1.5 –",
        "2% 6 – –",
        "30% 120 4.8 +80",
    ]
    assert lengths(page, ".outline rect") == [n / 120 for n in (60, 50, 6, 120, 24, 120)]


def test_the_impact_chart_runs_both_ways_from_zero(show):
    page = show([rated()])
    assert texts(page, ".impacts b") == ["−0.20", "−0.10", "+0.00", "+0.40"]
    assert lengths(page, ".impacts rect") == [0.5, 0.25, 0, 1]
    loose, *_, quick = boxes(page, ".impacts rect")
    assert loose["x"] + loose["width"] == pytest.approx(quick["x"], abs=1)


def test_two_questions_stand_side_by_side_in_each_group(show):
    quick, loose, *_ = (summary := replace(reviews(), comparison=None)).sentences
    asked = {"pros": quick, "cons": loose}
    page = show(
        replace(summary, group=group, question=question, sentences=(theme,), points=())
        for question, theme in asked.items()
        for group in ("kettle", "pot")
    )
    assert texts(page, "nav bdi") == ["kettle", "pot"]
    pros, cons = texts(page, "#g2 .leading h3")
    assert pros.startswith("Main praise in “pros”") and cons.startswith("Main complaints in “cons”")
    assert len({box["y"] for box in boxes(page, "#g1 .leading")}) == 1
    page.locator("#g2 .leading button").last.click()
    assert page.locator("dialog h2").inner_text() == loose.text


def test_weighted_and_audited_shares_come_with_their_bases(show):
    summary = replace(reviews(), comparison=None, points=(), uncoded_share=0.3)
    theme = replace(summary.sentences[1], share=0.1, audit=Audit(0.15, 0.125, 0.25, 100, 0.9, 0.6))
    weighted = {"weight_column": "wt", "effective_documents": 143.6, "sentences": (theme,)}
    page = show([replace(summary, **weighted)])
    assert texts(page, ".leading li") == [
        "The lid is loose. 40 10% "
        "Audited: 15% (12% to 25%), from 100 checked; precision 90%, recall 60%"
    ]
    assert texts(page, ".totals b")[-1] == "30%"
    assert "Unweighted base: 200 records; effective base: 144." in texts(page, ".weighted")[0]
    assert lengths(page, ".leading :is(svg, rect, line)") == [1, 0.4, 0.5]


def test_the_latest_change_leads_and_its_colour_tells_good_news_from_bad(show):
    old = Change("Large and old.", 1, "2025-Q2", "2025-Q1", 0.1, 0.9, 1e-9, news="bad")
    new = Change("Fewer complaints.", 2, "2026-Q1", "2025-Q3", 0.05, 0.1, 0.01, news="good")
    page = show([changed(rated(), old, new)])
    assert texts(page, ".changes button") == [new.text, old.text]
    assert texts(page, ".latest") == [
        "2026-Q1 (partial) has 100 records, rated 6.0 after 7.0 in 2025-Q3."
    ]
    for marks, paint in ((".changes .mark", "color"), ("td .mark", "color"), ("tspan", "fill")):
        painted = f"all => all.map(mark => [mark.textContent, getComputedStyle(mark).{paint}])"
        assert page.locator(marks).evaluate_all(painted) == [["▼", GREEN], ["▼", RED]]
    page = show([changed(rated(), old)])
    assert "Nothing changed in it by more than chance." in texts(page, ".latest")[0]


def test_charts_keep_the_calendar_and_show_partial_periods_and_pooled_figures(show):
    pooled = Change("Rose.", 2, "2025-Q3", "before 2025-Q3", 0.2, 0.05, 0.01, True)
    fall = RatingChange("Fell.", "rating", "2025-Q3", "before 2025-Q3", 6.5, 8.5, 0.01, True)
    dates = {"first_date": "2025-01-02", "last_date": "2026-02-10"}
    page = show([changed(rated(), pooled, rating_changes=(fall,), **dates)])
    assert texts(page, ".dates") == ["2 Jan 2025 to 10 Feb 2026"]
    assert texts(page, ".trends .label") == ["lid", "speed", "colour", "lid fit"]
    lid, speed, *_ = page.locator(".trends figure").all()
    assert heights(lid, "circle") == [5 / 40, 5 / 40, 5 / 40, 35 / 40]
    assert heights(speed, "circle") == [30 / 40] * 4
    assert heights(lid, ".pooled") == [5 / 40, 20 / 40]
    assert texts(lid, ".key") == ["5% before 2025-Q3, 20% from then on"]
    xs = [box["x"] for box in boxes(speed, "circle")]
    assert [(x - xs[0]) / (xs[3] - xs[0]) for x in xs] == pytest.approx([0, 0.25, 0.5, 1], abs=0.02)
    assert speed.locator("circle.partial").count() == 1
    assert texts(speed, ".axis") == ["2025-Q1 2026-Q1 (partial)"]
    assert texts(page, "thead th")[-1] == "2026-Q1 (partial) n=100"
    rating, nps = page.locator(".ratings").all()
    assert heights(rating, "circle") == [1, 2 / 3, 1 / 3, 0]
    assert heights(rating, ".pooled") == [2.5 / 3, 0.5 / 3]
    assert nps.locator("text:not(.tick)").all_text_contents() == ["+20", "+5", "−10", "−25"]


def test_ratings_by_segment_are_bars_from_zero(show):
    rating, nps = show([rated(SEGMENTS, periods=False)]).locator(".ratings").all()
    assert texts(rating, "li")[2] == "Never n=100 7.0"
    assert lengths(rating, "rect") == [1, 8 / 9, 7 / 9]
    assert lengths(nps, "rect") == [1, 0.25, 0.5]


def test_the_period_does_not_change_the_themes(summarize, visit, tmp_path):
    source, shown = tmp_path / "reviews.csv", []
    header, *rows = shipped("examples", "app-reviews.csv").read_bytes().splitlines()
    source.write_bytes(b"\n".join([header, *rows[::4]]))
    for period in ("quarter", "week"):
        flags = ["--compare-by", f"date:{period}", "--output", tmp_path / f"{period}.html"]
        assert summarize(source, "--mode", "extractive", *flags).status == 0
        shown.append(texts(visit(flags[-1]), ".branch"))
    assert shown[0] == shown[1] != []


SPILLS = """() => [...document.querySelectorAll("body *:not(svg *, .unseen, .unseen *, .skip)")]
  .filter((each) => each.checkVisibility() && !each.matches("svg"))
  .filter((each) => each.getBoundingClientRect().right > innerWidth
    || (each.clientWidth && each.scrollWidth > each.clientWidth + 1))
  .map((each) => each.outerHTML.slice(0, 120))"""


@pytest.mark.parametrize(
    "values", [MONTHS, SEGMENTS, [f"{each} {n}" for each in SEGMENTS for n in "abc"]]
)
def test_nothing_is_clipped_or_overlaps_at_any_width(show, values):
    page = show([rated(values, periods=values is MONTHS, label="a" * 40)])
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    for width in (320, 390, 700, 900, 1280):
        page.set_viewport_size({"width": width, "height": 700})
        assert page.evaluate(SPILLS) == [], width
        table = page.locator("table").first
        columns = [box["x"] for box in boxes(table, "thead th + th")]
        assert [box["x"] for box in boxes(table, ".negative td")][: len(columns)] == columns


def test_the_map_has_a_legend(show):
    page = show([reviews()])
    page.locator(".atlas summary").click()
    assert texts(page, ".legend li") == ["#1 speed", "#2 lid", "in no theme"]
    keys = "all => all.map(key => getComputedStyle(key, '::before').backgroundColor)"
    dots = "all => all.map(dot => getComputedStyle(dot).fill)"
    colours = page.locator(".legend li").evaluate_all(keys)
    assert sorted(colours) == sorted(set(page.locator(".map > circle").evaluate_all(dots)))


@pytest.mark.parametrize("row", [None, 3])
def test_a_brief_is_running_text_and_claims_no_coverage(show, row):
    themes = document().sentences
    themes = tuple(replace(t, evidence=(replace(t.evidence[0], row=row),)) for t in themes)
    page = show([replace(document(), sentences=themes, genre="prose" if row else None)], title="")
    assert texts(page, ".prose") == ["The council met. It voted for the dam. Work starts in May."]
    assert texts(page, ".totals b") == ["40", "3"]
    assert "%" not in page.title() + page.locator("body").inner_text()
    assert row or texts(page, "cite")[1] == "Chair, page 2"


def test_print_has_the_findings_on_its_first_page_and_holds_every_column(show):
    page = show([rated(MONTHS)], color_scheme="dark")
    pages = needs.module("pypdf").PdfReader(io.BytesIO(page.pdf(format="A4"))).pages
    first, *_ = printed = ["".join(each.extract_text().split()) for each in pages]
    for said in ("Maincomplaints", "Mainpraise", "Whatcosts", "lidrosefrom5%to35%."):
        assert said in first
    whole = "".join(printed)
    assert len(pages) <= 4 and all(month in whole for month in MONTHS[-36:])
    assert "latest36of48periods" in whole and "Mapof" not in whole and "Search" not in whole


def test_markup_stays_text(show):
    summary = reviews(MARKUP, MARKUP, MARKUP, ["a", MARKUP])
    summary = replace(summary, comparison=replace(summary.comparison, column=MARKUP))
    page = show([summary, Summary((), 0, "refused")], title=(named := MARKUP.replace("/", "")))
    page.locator(".atlas summary").click()
    page.locator(".map > circle").nth(299).hover(force=True)
    for part in ("h2 bdi", ".sentence", ".label", ".note", ".atlas figcaption", "nav bdi"):
        assert page.locator(part).first.text_content() == MARKUP
    page.locator(".sentence").first.click()
    assert page.locator("dialog h2").text_content() == MARKUP
    assert page.locator("img").count() == 0 and page.title() == f"Summary of {named}"


def test_500_groups_by_keyboard_on_a_phone(show, tmp_path):
    one = replace(reviews(), comparison=None, points=())
    one = replace(one, sentences=tuple(replace(theme, members=()) for theme in one.sentences))
    names = (f"product {n}" + "x" * 80 * (n == 0) for n in range(500))
    page = show([replace(one, group=name) for name in names], viewport=PHONE)
    assert (tmp_path / "page.html").stat().st_size < 5_000_000
    is_drawn = "each => each.checkVisibility({contentVisibilityAuto: true})"
    assert not page.locator("#g400 .outline").evaluate(is_drawn)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    for _ in range(3):
        page.keyboard.press("Tab")
    page.keyboard.insert_text("prod 437")
    assert page.locator("#found").inner_text() == "1 of 500 groups"
    for key in ("Enter", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert page.locator(".record").first.is_visible()
    page.keyboard.press("Escape")
    page.locator("#filter").fill("")
    page.locator('nav a[href="#g400"]').click()
    assert 0 <= page.locator("#h400").bounding_box()["y"] < 100
