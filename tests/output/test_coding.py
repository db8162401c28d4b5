"""An analyst's jobs through the command: filter, compare, code, and code again by a codebook."""

import csv
import json
from collections import Counter
from datetime import datetime

import needs
import pytest

from centrosum.system.files import shipped

EXTRACTIVE, JSON = ("--mode", "extractive"), ("--format", "jsonl")
OURS = ["theme_ids", "theme_label", "theme_text", "subject_ids", "coded_units", "in_base"]
APP = shipped("examples", "app-reviews.csv")


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def members(rows, theme, column="theme_ids"):
    return {at for at, row in enumerate(rows) if str(theme) in row[column].split(";")}


@pytest.fixture
def run(summarize, tmp_path):
    """The groups, and the coded rows."""

    def run(*arguments):
        status, out, err = summarize(*arguments, *JSON, "--coded", tmp_path / "coded.csv")
        assert status == 0, err
        return [json.loads(line) for line in out.splitlines()], read(tmp_path / "coded.csv")

    return run


@pytest.fixture
def export(tmp_path):
    return write(tmp_path / "export.csv", read(APP)[::3])


def test_the_example_s_rise_leads(run):
    [group], rows = run(APP, "--compare-by", "date:quarter", *EXTRACTIVE)
    compared, rising = group["comparison"], set()
    for column, changes in (("theme_ids", "changes"), ("subject_ids", "subject_changes")):
        for change in (each for each in compared[changes] if each["share"] > each["baseline"]):
            assert change["value"] == "2026-Q3" and " rose from " in change["text"]
            rising |= members(rows, change["id"], column)
    about_logging_in = {at for at, row in enumerate(rows) if "log in" in row["review"]}
    assert len(about_logging_in & rising) > 0.6 * len(about_logging_in)


def test_groups_keep_the_input_s_order_and_their_own_ids(run, export):
    filters = ("--where", "stars<=3", "--where", "date>=2026-02")
    groups, rows = run(export, *filters, "--group-by", "platform", *EXTRACTIVE)
    passing = [r for r in read(export) if int(r["stars"]) <= 3 and r["date"] >= "2026-02"]
    assert [list(row.values())[: -len(OURS)] for row in rows] == [
        list(row.values()) for row in passing
    ]
    assert list(rows[0]) == [*passing[0], *OURS]
    assert f"{len(passing)} of the input's {len(read(export))} records" in groups[0]["notes"][0]
    carried = Counter(
        (row["platform"], int(n)) for row in rows for n in row["theme_ids"].split(";") if n
    )
    assert carried == {
        (g["group"], t["id"]): t["documents"] for g in groups for t in g["sentences"]
    }


def test_a_theme_that_one_small_value_has_is_found(run, tmp_path):
    things = ["soup", "pasta", "coffee", "steak", "pizza", "rice"]
    cafe = [{"platform": "cafe", "review": f"The {thing} was served cold."} for thing in things]
    app = [{"platform": row["platform"], "review": row["review"]} for row in read(APP)]
    [group], rows = run(write(tmp_path / "a.csv", cafe + app), "--compare-by", "platform")
    change = group["comparison"]["changes"][0]
    assert change["value"] == "cafe" and members(rows, change["id"]) >= set(range(6))


def test_files_are_compared_as_sources_and_their_rows_are_sentences(run):
    story = shipped("examples", "story")
    [group], rows = run(story, "--compare-by", "source", *EXTRACTIVE)
    assert list(rows[0]) == ["source", "text", *OURS] and len(rows) == group["input_sentences"]
    sizes = {str(story / v["value"]): v["input_documents"] for v in group["comparison"]["values"]}
    assert sizes == Counter(row["source"] for row in rows)


def test_cells_come_back_unchanged_and_make_no_formula(summarize, tmp_path):
    cells = ["007", "=1+1", "@home", "-2", "1e5", " a;b ", 'say "hi"\nagain', "café 😀", "N/A", ""]
    source = write(tmp_path / "a.csv", [{"code": c, "review": "The lid is loose."} for c in cells])
    coded, book = tmp_path / "coded.csv", tmp_path / "book.xlsx"
    assert summarize(source, "--coded", coded, "--output", book, *EXTRACTIVE)[:2] == (0, "")
    assert coded.read_bytes().startswith(b"\xef\xbb\xbf")
    assert [row["code"] for row in read(coded)] == ["007", "'=1+1", "'@home", *cells[3:]]
    column = needs.module("openpyxl").load_workbook(book)["Coded rows"]["A"][1:]
    assert [cell.value or "" for cell in column] == cells
    assert "f" not in {cell.data_type for cell in column}


def test_a_workbook_s_dates_and_numbers_are_used_and_kept(summarize, tmp_path):
    openpyxl = needs.module("openpyxl")
    rows = [
        ("007", datetime(2026, 3, 9), 4.5, "The lid is loose."),
        ("008", datetime(2026, 4, 1, 8, 30), 2, "The lid is loose."),
        ("009", datetime(2025, 1, 1), 1, "It leaks."),
    ]
    source, coded = openpyxl.Workbook(), tmp_path / "coded.xlsx"
    for row in [("id", "date", "stars", "review"), *rows]:
        source.active.append(row)
    source.save(tmp_path / "a.xlsx")
    flags = ("--where", "date>=2026", "--rating-column", "stars", "--compare-by", "date:week")
    _, out, _ = summarize(tmp_path / "a.xlsx", *flags, "--coded", coded, *EXTRACTIVE)
    ratings, dates, theme = out.splitlines()
    assert ratings == "Mean rating by date: 2026-W11: 4.5, 2026-W14: 2.0."
    assert dates.endswith("2026-03-09 to 2026-04-01, which covers only part of 2026-W14.")
    figures = "2 records, 100%; rated 3.2; 2026-W11: 100%, 2026-W14: 100%"
    assert theme.startswith(f"The lid is loose. ({figures}")
    written = list(openpyxl.load_workbook(coded).active.values)[1:]
    assert [row[:5] for row in written] == [(*row, "1") for row in rows[:2]]


@pytest.mark.parametrize(
    ("flags", "only_first"),
    [
        ((), ()),
        (("--compare-by", "date:quarter", "--where", "stars!=3", *EXTRACTIVE), ()),
        (("--group-by", "platform", *EXTRACTIVE), ("--words", 30)),
        (("--query", "tickets", *EXTRACTIVE), ("--sentences", 3)),
    ],
)
def test_an_unedited_codebook_gives_the_same_coding(run, export, tmp_path, flags, only_first):
    found, coded = run(export, *flags, *only_first, "--save-themes", tmp_path / "themes.csv")
    again, coded_again = run(export, *flags, "--themes", tmp_path / "themes.csv")
    assert coded_again == coded and any(row["theme_ids"] for row in coded)
    for group in (*found, *again):
        del group["new_themes"]
        for theme in group["sentences"]:
            del theme["kind"]
    assert again == found


POINTS = {
    "login": ["I cannot log in.", "Logging in fails.", "It will not let me log in."],
    "crashes": ["The app crashes.", "It keeps crashing.", "The app crashes all the time."],
    "scans": ["The code will not scan.", "My code does not scan.", "The code fails to scan."],
    "refunds": ["I never got my refund.", "My refund has not come.", "Still no refund."],
    "offline": ["Tickets do not work offline.", "My ticket fails offline.", "No tickets offline."],
}


def test_a_codebook_can_be_reworded_merged_cut_and_added_to(run, tmp_path):
    said = [
        {"point": point, "review": text.replace(".", ending)}
        for point, texts in POINTS.items()
        for text in texts
        for ending in (".", " today.", " again.")
    ]
    source, path = write(tmp_path / "a.csv", said), tmp_path / "themes.csv"
    _, before = run(source, "--save-themes", path, *EXTRACTIVE)
    themes = {int(row["id"]): row for row in read(path)}

    def about(point):
        saying = {at for at, row in enumerate(before) if row["point"] == point}
        return max(themes, key=lambda n: len(members(before, n) & saying))

    login, crashes, scans, refunds, offline = map(about, POINTS)
    themes[login] |= {"id": "LOGIN", "text": "Customers cannot sign in.", "label": "sign-in"}
    themes[crashes]["examples"] += "\n" + themes.pop(scans)["examples"]
    del themes[refunds], themes[offline]
    added = {"id": "99", "text": "Tickets should work offline."}
    write(path, [*themes.values(), added])
    flags = ("--themes", path, "--save-themes", tmp_path / "next.csv")
    [group], after = run(source, *flags, *EXTRACTIVE)

    def overlap(now, *earlier):
        were = set().union(*(members(before, n) for n in earlier))
        return len(members(after, now) & were) / len(members(after, now) | were)

    assert overlap("LOGIN", login) > 0.8 and overlap(crashes, crashes, scans) > 0.8
    assert overlap(99, offline) > 0.5
    assert {row["theme_label"] for row in after if row["theme_ids"] == "LOGIN"} == {"sign-in"}
    assert not members(after, refunds) and not members(after, scans)
    new = group["new_themes"]
    assert new[0]["id"] == 100 and not members(after, 100)
    assert {each["row"] - 1 for each in new[0]["evidence"]} <= members(before, refunds)
    proposed = [int(row["id"]) for row in read(tmp_path / "next.csv") if row["proposed"]]
    assert proposed == [theme["id"] for theme in new]


def test_output_to_a_csv_is_text_with_a_warning(summarize, shops, tmp_path):
    _, _, err = summarize(shops, "--output", tmp_path / "a.csv", "--sentences", 1, *EXTRACTIVE)
    assert "--coded" in err and (tmp_path / "a.csv").read_text() in shops.read_text() + "\n"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--coded a.txt", ".csv or .xlsx"),
        ("--coded in.csv", "would overwrite an input"),
        ("--coded a.csv --save-themes a.csv", "a file each"),
        ("--save-themes a.xlsx", "written as CSV"),
        ("--themes none.csv", "no such file"),
        ("--compare-by date:month", "--date-order"),
        ("--where review=none", "no record has review=none"),
        ("--output a.xlsx", "32,767 characters"),
        ("--coded a.xlsx", "32,767 characters"),
    ],
)
def test_refusals_come_before_any_work(summarize, tmp_path, monkeypatch, flags, cause):
    write(tmp_path / "in.csv", [{"date": "03/04/2026", "review": "It leaks.", "log": "1" * 40_000}])
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr("centrosum.summarizer.Summarizer")
    status, out, err = summarize("in.csv", *flags.split())
    assert (status, out, err.count("\n")) == (2, "", 1) and cause in err
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]
