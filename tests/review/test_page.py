"""The page in a real browser. What it shows is held against the study's file."""

import csv

import openpyxl
from markupsafe import Markup

from centrosum import Study, Summarizer


def settled(page):
    page.wait_for_selector("body:not([aria-busy=true])")
    return page.inner_text("#notice")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        notice = settled(page)
    return notice


def click(page, name, within="body"):
    page.locator(within).get_by_role("button", name=name, exact=True).click()
    return settled(page)


def counts(page):
    shown = page.locator("[data-count^=theme]").all()
    return {int(each.get_attribute("data-count")[6:]): int(each.text_content()) for each in shown}


def saved_counts(path):
    return {theme.id: theme.documents for theme in Study.open(path).summary.sentences}


def rows(page):
    return [int(each.get_attribute("data-row")) for each in page.locator("li.record").all()]


def queued(page):
    return int(page.get_attribute(".picker", "data-row"))


def test_a_theme_shows_whole_records_with_their_columns_and_its_unit(tab, server, path, export):
    page, study = tab(server), Study.open(path)
    assert counts(page) == saved_counts(path)
    theme = study.summary.sentences[0]
    page.locator("#themes").get_by_text(theme.text, exact=True).click()
    page.wait_for_selector(".tools")
    with export.open(encoding="utf-8", newline="") as file:
        given = list(csv.DictReader(file))
    assert len(rows(page)) == theme.documents
    for row, shown in zip(rows(page), page.locator("li.record").all(), strict=True):
        assert shown.locator("p").text_content() == given[row - 1]["review"]
        cells = [given[row - 1][name] for name in ("date", "platform", "stars")]
        assert shown.locator(".facts bdi").all_text_contents() == list(filter(None, cells))
        assert shown.locator("mark").count()
    assert theme.evidence[0].text in " ".join(page.locator("mark").all_text_contents())

    page.get_by_placeholder("Search all records").fill("TICKET app")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    texts = (each["review"].lower() for each in given)
    assert rows(page) == [
        n for n, text in enumerate(texts, 1) if "ticket" in text and "app" in text
    ]
    assert {each.lower() for each in page.locator("mark").all_text_contents()} == {"ticket", "app"}

    page.goto(server.address + "0/uncoded")
    assert 0 < len(rows(page)) == min(study.summary.uncoded_documents, 50)
    assert not page.locator(".chip").count()

    page.goto(server.address + "0/records")
    page.get_by_text("Next", exact=True).click()
    page.wait_for_url("**page=2")
    assert rows(page) == study.rows.numbers[50:100]


def test_each_edit_of_a_theme_is_saved_counted_and_undone(tab, server, path):
    first, second = Study.open(path).summary.sentences[:2]
    before, page = saved_counts(path), tab(server, f"0/theme?id={first.id}")

    def edit(name, act=lambda: None):
        click(page, name, ".tools")
        act()
        notice = click(page, name, "dialog[open]")
        assert counts(page) == saved_counts(path)
        return notice

    edit("Rename", lambda: page.keyboard.type("Say it my way."))
    assert page.inner_text("main h2") == "Say it my way."
    edit("Merge")
    assert "tick the themes" in page.text_content("dialog[open] .error")
    press(page, "Escape")
    edit("Merge", lambda: page.get_by_label(second.text, exact=True).check())
    assert second.id not in counts(page) and counts(page)[first.id] > first.documents
    assert page.get_attribute(f"[data-count='theme {first.id}']", "data-gain").startswith("+")
    assert edit("Split").startswith("Split"), page.text_content("#split .error")
    assert len(counts(page)) == len(before)
    edit("Move", lambda: page.get_by_label("Or a new one").fill("My heading"))
    assert "Say it my way." in page.inner_text("#themes section:has-text('My heading')")
    assert edit("Ignore") == "Ignored “Say it my way.”" and first.id not in counts(page)
    click(page, "Add a theme")
    page.keyboard.type("The driver was rude.")
    press(page, "Enter")
    assert page.inner_text("main h2") == Study.open(path).codebook.themes[-1].text

    assert press(page, "Control+z") == "Undone: Added “The driver was rude.”"
    page.get_by_role("link", name="Edits").click()
    page.wait_for_selector(".edits")
    verbs = [line.split()[0] for line in page.locator(".edits span").all_inner_texts()]
    assert verbs == ["Ignored", "Moved", "Split", "Merged", "Renamed"]
    press(page, *["Control+z"] * 5)
    assert counts(page) == before and not Study.open(path).edits


def test_a_record_is_corrected_in_its_list(tab, server, path):
    theme, other = Study.open(path).summary.sentences[:2]
    page = tab(server, f"0/theme?id={theme.id}")
    wrong, moved = rows(page)[-2:]
    kept = set(Study.open(path).record(wrong).themes) - {theme.id}
    page.click(f"[data-row='{wrong}'] [data-removes='{theme.id}']")
    settled(page)
    assert wrong not in rows(page) and set(Study.open(path).answers[wrong].themes) == kept

    page.goto(server.address + f"0/records?page={1 + Study.open(path).rows.record(moved) // 50}")
    page.click(f"#change-{moved}")
    settled(page)
    for box in page.locator("dialog[open] [type=checkbox]").all():
        box.set_checked(box.get_attribute("value") == str(other.id))
    press(page, "Enter")
    assert Study.open(path).answers[moved].themes == (other.id,)
    assert "Coded by you" in page.inner_text(f"li[data-row='{moved}']")
    assert counts(page) == saved_counts(path)


def test_the_queues_need_only_the_keyboard(tab, server, path):
    page, study = tab(server, "0/teach"), Study.open(path)
    skipped, row = study.offer(2)
    assert queued(page) == skipped
    with page.expect_navigation():
        page.keyboard.press("ArrowRight")
    assert queued(page) == row
    toggled = int(page.get_attribute("[data-key='1']", "value"))
    press(page, "1")
    page.keyboard.type("Wombats use it.")
    press(page, "Enter", "Enter")
    study, expected = Study.open(path), {*study.record(row).themes} ^ {toggled}
    new = study.codebook.themes[-1]
    assert new.text == "Wombats use it." and {*study.answers[row].themes} == {*expected, new.id}
    assert not study.answers[row].is_sampled and queued(page) not in (row, skipped)

    page.goto(server.address + "0/audit")
    drawn = study.draw(3)
    page.keyboard.type("wombats")
    press(page, "Enter", "Enter", "Enter", "Enter")
    answers = Study.open(path).answers
    assert [row for row, answer in answers.items() if answer.is_sampled] == drawn
    assert (new.id in answers[drawn[0]].themes) != (new.id in study.record(drawn[0]).themes)
    assert answers[drawn[1]].themes == study.record(drawn[1]).themes
    assert "3 of 100 checked" in page.inner_text("main h2")
    audit = Study.open(path).summary.sentences[0].audit
    assert f"to {audit.high:.0%}" in page.inner_text("tbody tr")
    press(page, "Control+z")
    assert queued(page) == drawn[2]


def test_the_downloads_hold_the_edits(tab, review, path, export, tmp_path):
    study = Study.open(path)
    theme = study.summary.sentences[0].id
    study.rename(theme, "Say it my way.").correct({1: [theme]}).save(path)
    page, files = tab(review(path, "--compare-by", "platform"), "0/download"), {}
    for link in page.locator(".files a").all():
        with page.expect_download() as started:
            link.click()
        name = started.value.suggested_filename
        started.value.save_as(files.setdefault(name, tmp_path / name))
    report = files["bus-report.html"].read_text("utf-8")
    assert "Say it my way." in report and "by “platform”" in Markup(report).striptags()
    cells = (c for s in openpyxl.load_workbook(files["bus-workbook.xlsx"]) for r in s for c in r)
    assert "Say it my way." in [cell.value for cell in cells]
    with files["bus-coded.csv"].open(encoding="utf-8-sig", newline="") as file:
        coded = list(csv.DictReader(file))
    assert len(coded) == 121 and coded[0]["theme_ids"] == str(theme)
    again = Summarizer("extractive").summarize(export, themes=files["bus-codebook.csv"])
    assert {each.id: each.text for each in again.sentences}[theme] == "Say it my way."


def test_users_text_stays_text_and_every_view_fits_a_phone(tab, server, path, hostile):
    study = Study.open(path).add(hostile)
    theme = study.codebook.themes[-1].id
    study = study.move(theme, hostile + "W" * 80).correct({121: [theme]})
    study.audit({study.draw(1)[0]: []}).save(path)
    subject = study.codebook.themes[-1].subject
    page = tab(server)
    page.set_viewport_size({"width": 390, "height": 800})
    views = ["", f"theme?id={theme}", f"subject?id={subject}", "records?q=zebra+<script>"]
    for view in (*views, "uncoded", "teach", "audit", "edits", "download"):
        page.goto(f"{server.address}0/{view}")
        assert page.locator("img, script").count() == 1 and page.title() != "ran"
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, view
        assert view not in views or hostile in page.inner_text("#page")
    page.goto(f"{server.address}0/theme?id={theme}")
    assert page.inner_text("[data-row='121'] > p") == f"Zebra {hostile}"
    page.click("#change-121")
    settled(page)
    page.fill(".finder", f"New {hostile}")
    assert hostile in press(page, "Enter", "Enter") and not page.locator("img").count()


def test_two_tabs_lose_none_of_each_others_edits(tab, server, path):
    first, second = Study.open(path).summary.sentences[:2]
    one, stale, elsewhere = (tab(server, f"0/theme?id={t.id}") for t in (first, first, second))
    queues = [tab(server, "0/teach") for _ in range(2)]
    row = queued(queues[0])

    def rename(page, text):
        page.keyboard.type(text)
        return press(page, "Enter")

    for page in (one, stale, elsewhere):
        click(page, "Rename", ".tools")
    rename(one, "One tab's words.")
    assert "Not saved" in rename(stale, "Stale words.")
    assert stale.inner_text("main h2") == "One tab's words."
    rename(elsewhere, "Another tab's words.")
    press(queues[0], "1", "Enter")
    answer = Study.open(path).answers[row]
    assert "Not saved" in press(queues[1], "2", "Enter")
    assert "Not saved" in press(one, "Control+z")

    study = Study.open(path)
    texts = {theme.id: theme.text for theme in study.codebook.themes}
    assert (texts[first.id], texts[second.id]) == ("One tab's words.", "Another tab's words.")
    assert len(study.edits) == 3 and study.answers[row] == answer
    stale.evaluate("dispatchEvent(new Event('focus'))")
    stale.wait_for_selector('#themes :text("Another tab\'s words.")')
