"""The records behind the report's figures, in headless Chromium. The texts are synthetic."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import needs
import numpy as np
import pytest
from findings import reviews

from centrosum import Evidence, Summary, SummarySentence
from centrosum.figures.coded import Coded, Codes
from centrosum.figures.table import Asked, Table
from centrosum.readers import read_documents
from centrosum.summary import SummarySubject

LOOSE, QUICK = "the lid is loose", "It boils fast"
ROWS = [
    ("review", "stars", "date", "shop", "email"),
    (f"{QUICK} 🙂🙂,\nbut {LOOSE}. I can’t close it.", "2", "2026-03-05", "North", "a@b.example"),
    ("", "4", "2026-03-06", "North", ""),
    ("A happy café owner; the app's fine.", "5", "2026-01-31", "South", ""),
    (f"Sadly {LOOSE}. I can't and I won't.", "", "2026-04-20", "", ""),
    ("The lid is blue. 蓋が壊れた", "3", "2026-04-01", "South", ""),
]


def table_file(folder, rows=ROWS):
    with (path := folder / "kettles.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(rows)
    return path


def coded_by_hand(*paths, **asked):
    """A record is in a theme if it holds the theme's words, and on the subject if it says "lid"."""
    documents = read_documents(paths, text_column="review", keep_records=True)
    table = Table.read(documents, Asked(**asked))
    kept = [at for at, each in enumerate(table.documents) if each.text]
    records = [table.documents[at] for at in kept]
    units = [
        (record, theme, start, start + len(words))
        for record, each in enumerate(records)
        for theme, words in enumerate((LOOSE, QUICK))
        if (start := each.text.find(words)) >= 0
    ]
    themes = []
    for at, (words, side) in enumerate([(LOOSE, "negative"), (QUICK, "positive")]):
        own = [(records[record], span) for record, theme, *span in units if theme == at]
        closest = tuple(Evidence(words, each.source, each.row, *span) for each, span in own[-1:])
        named = {"id": at + 1, "label": words.split()[1], "sentiment": side, "subject": at + 1}
        themes.append(
            SummarySentence(words, "extracted", len(own), closest, documents=len(own), **named)
        )
    units = np.array(units)
    on_lid = np.array([at for at, each in enumerate(records) if "lid" in each.text])
    spans = np.zeros((len(kept), 2), int)
    codes = Codes(np.array(kept), spans, *units.T[:2], on_lid, 0 * on_lid, units[:, 2:])
    return Summary(
        tuple(themes),
        len(kept),
        notes=table.notes,
        input_documents=len(kept),
        uncoded_documents=len(kept) - len(set(units[:, 0])),
        subjects=(SummarySubject(1, "lids", len(on_lid)),),
        coded=Coded(table, codes),
    )


def listed(page, part="cite bdi:first-child"):
    return page.locator(f".record {part}").all_inner_texts()


def tally(page):
    return page.locator("dialog [role=status]").inner_text()


def test_a_member_is_its_whole_record_with_the_unit_marked(show, tmp_path):
    page = show([coded_by_hand(table_file(tmp_path), rating_column="stars", compare_by="shop")])
    page.get_by_role("button", name=LOOSE).first.click()
    assert tally(page) == "2 records, the most typical first"
    assert listed(page, "> p") == [ROWS[4][0], ROWS[1][0]]
    assert listed(page, "mark") == [LOOSE, LOOSE]
    facts = [each.locator("bdi").all_inner_texts() for each in page.locator(".record").all()]
    assert facts == [
        ["row 5", "20 Apr 2026", "#1 lid"],
        ["row 2", "5 Mar 2026", "rated 2", "shop: North", "#1 lid", "#2 boils"],
    ]
    assert "a@b.example" not in (tmp_path / "page.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("suffix", "places"),
    [
        (".csv", ["row 4", "row 7", "row 8", "row 9"]),
        (".xlsx", ["row 4", "row 7", "row 8", "row 9"]),
        (".hint.csv", ["row 4", "row 7", "row 8", "row 9"]),
        (".jsonl", ["record 1", "record 3", "record 4", "record 5"]),
    ],
)
def test_a_row_is_numbered_as_its_spreadsheet_numbers_it(show, tmp_path, suffix, places):
    rows, path = [("Kettle survey",), (), *ROWS[:2], (), *ROWS[2:]], tmp_path / f"kettles{suffix}"
    if suffix == ".xlsx":
        book = needs.module("openpyxl").Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    elif suffix == ".jsonl":
        path.write_text("\n".join(json.dumps({"review": row[0]}) for row in ROWS[1:]))
    else:
        path.write_bytes(b"sep=,\n" * ("hint" in suffix) + table_file(tmp_path, rows).read_bytes())
    summary = coded_by_hand(path)
    assert summary.sentences[0].evidence[0].row == 4
    page = show([summary])
    page.locator("#search").fill("*")
    assert listed(page) == places


def test_the_records_of_a_subject_and_of_no_theme_open(show, tmp_path):
    page = show([coded_by_hand(table_file(tmp_path))])
    assert page.locator(".subject small").inner_text() == "with 1 in none of its themes"
    page.get_by_role("button", name="lids").click()
    assert listed(page) == ["row 2", "row 5", "row 6"] and listed(page, "mark") == [LOOSE] * 2
    page.keyboard.press("Escape")
    page.locator(".totals").get_by_role("button", name="2 records").click()
    assert listed(page) == ["row 4", "row 6"]


def test_the_search_takes_whole_words_in_any_spelling_and_only_in_the_text(show, tmp_path):
    page = show([coded_by_hand(table_file(tmp_path), rating_column="stars")])
    page.locator("#search").press_sequentially("c")
    page.keyboard.type("an't")
    assert listed(page, "mark") == ["can’t", "can't"] and tally(page) == "2 of 4 records"
    expected = {
        "CAN’T": [2, 5],
        "can": [],
        "app": [4],
        "pp": [],
        "hap": [],
        "hap*": [4],
        "cafe": [4],
        "loose sadly": [5],
        "“lid is blue”": [6],
        '"blue lid"': [],
        "壊れ": [6],
        "row": [],
        "2026": [],
        "rated": [],
        "([\\": [],
    }
    found = {}
    for query in expected:
        page.locator("dialog input").fill(query)
        found[query] = [int(place.split()[1]) for place in listed(page)]
    assert found == expected


def test_one_search_covers_every_group_and_names_files_without_folders(show, tmp_path):
    other = table_file(tmp_path, [ROWS[0], (f"{LOOSE}, truly", "", "", "", "")]).rename(
        tmp_path / "pots.csv"
    )
    first, second = coded_by_hand(table_file(tmp_path)), coded_by_hand(other)
    page = show([replace(first, group="kettles"), replace(second, group="pots")])
    page.get_by_role("button", name=QUICK).first.click()
    page.locator("dialog input").fill("truly")
    assert tally(page).startswith("0 of 1 record,")
    page.get_by_role("button", name="Search all records").click()
    assert tally(page) == "1 of 5 records"
    assert listed(page, "cite bdi") == ["pots", "pots.csv, row 2"]
    assert tmp_path.name not in (tmp_path / "page.html").read_text("utf-8")


def test_20000_records_are_all_searched_but_few_are_drawn(show, tmp_path):
    rows = [(f"Order {n}: {LOOSE}.", "1", "2026-03-05", "", "") for n in range(20_000)]
    page = show([coded_by_hand(table_file(tmp_path, [ROWS[0], *rows]))])
    assert page.locator("*").count() < 300 and page.evaluate("parsed.length") == 0
    page.get_by_role("button", name=LOOSE).first.press("Enter")
    assert tally(page).startswith("20,000 records") and len(listed(page)) == 30
    page.get_by_role("button", name="Show more").click()
    assert len(set(listed(page))) == 60
    page.locator("dialog input").fill("19990")
    assert listed(page) == ["row 19992"]


def test_the_dates_the_base_and_the_filter_are_stated(show, tmp_path):
    page = show([coded_by_hand(table_file(tmp_path), where="stars>=2")])
    assert page.locator(".dates").inner_text() == "31 Jan 2026 to 1 Apr 2026"
    assert page.locator(".totals li").first.inner_text() == "3\nrecords with text, of 4 rows"
    assert "4 of the input's 5 records have stars" in page.locator(".overview").inner_text()


def test_a_report_from_a_study_states_both_its_filters(summarize, visit, tmp_path):
    study, report = tmp_path / "a.study", tmp_path / "a.html"
    flags = ("--text-column", "review", "--mode", "extractive", "--save-study", study)
    assert summarize(table_file(tmp_path), "--where", "stars>=2", *flags).status == 0
    assert summarize(study, "--where", "shop=South", "--output", report).status == 0
    top = visit(report).locator(".overview").inner_text()
    assert "rows with stars>=2" in top and "2 of the input's 4 records have shop=South" in top


def test_dates_that_could_be_read_two_ways_are_shown_as_typed(show, tmp_path):
    rows = [("review", "birth date", "Submitted"), (LOOSE, "1990-05-21", "03/04/2026")]
    page = show([coded_by_hand(table_file(tmp_path, rows))])
    page.locator("#search").fill("lid")
    assert listed(page, "cite bdi") == ["row 2", "03/04/2026"]
    assert page.locator(".dates").count() == 0


def test_a_proposed_theme_opens_and_its_records_stay_in_no_theme(show, tmp_path):
    summary = coded_by_hand(path := table_file(tmp_path))
    member = Evidence("lid is blue", str(path), 5, 4, 15)
    proposed = SummarySentence("It is blue.", "decoded", 1, (member,), id=3, documents=1)
    page = show([replace(summary, new_themes=(proposed,))])
    page.get_by_role("button", name="It is blue.").click()
    assert (listed(page), listed(page, "mark")) == (["row 6"], ["lid is blue"])
    page.get_by_role("button", name="Close").click()
    page.locator(".totals button").click()
    assert listed(page) == ["row 4", "row 6"]


def test_a_summary_without_its_rows_lists_what_it_quotes(show):
    page = show([reviews()])
    page.get_by_role("button", name="The lid is loose.").first.click()
    assert tally(page) == "40 records: the most typical only"
    assert listed(page, "> p")[6] == "The lid is loose. Said on day 7."
    assert listed(page)[6] == "record 7"


def test_a_records_markup_and_control_characters_stay_text(show, tmp_path):
    text = f"</script><!--<script><img src=x onerror=alert(1)>\u202e\x1b\t{LOOSE}"
    page = show([coded_by_hand(table_file(tmp_path, [ROWS[0], (text, "", "", "", "")]))])
    page.get_by_role("button", name=LOOSE).first.click()
    assert listed(page, "> p") == [text.replace("\u202e\x1b\t", "\ufffd\ufffd ")]
    assert listed(page, "mark") == [LOOSE] and page.locator("img").count() == 0


def test_the_commands_report_opens_the_rows_that_it_codes(summarize, visit, tmp_path):
    source = Path(__file__).parents[2] / "examples" / "app-reviews.csv"
    with source.open(encoding="utf-8", newline="") as stream:
        path = table_file(tmp_path, list(csv.reader(stream))[:80])
    flags = [path, "--mode", "extractive"]
    assert summarize(*flags, "--output", tmp_path / "a.html").status == 0
    assert summarize(*flags, "--coded", tmp_path / "coded.csv").status == 0
    with (tmp_path / "coded.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = {f"row {n}": row for n, row in enumerate(csv.DictReader(stream), 2)}
    page = visit(tmp_path / "a.html")
    theme = page.locator(".theme").first
    number = theme.locator(".id").inner_text()[1:]
    theme.click()
    while (more := page.get_by_role("button", name="Show more")).is_visible():
        more.click()
    shown = dict(zip(listed(page), listed(page, "> p"), strict=True))
    own = {at: row["review"] for at, row in rows.items() if number in row["theme_ids"].split(";")}
    assert shown == own and len(listed(page, "mark")) == len(own) > 1


def test_a_meetings_brief_cites_its_speakers_and_claims_no_coverage(summarize, visit, tmp_path):
    meeting = Path(__file__).parents[2] / "examples" / "meeting.vtt"
    assert summarize(meeting, "--mode", "extractive", "--output", tmp_path / "a.html").status == 0
    page = visit(tmp_path / "a.html")
    assert "no theme" not in page.title() + page.locator("body").inner_text()
    first = page.locator(".theme").first
    place = first.locator("cite").inner_text()
    first.click()
    assert listed(page)[0] == place
    assert f"<v {place}>" in meeting.read_text("utf-8")
