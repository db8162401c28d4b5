"""Each count, share and mean that a reader sees, recomputed from the coded rows alone."""

import csv
import json
import re
from collections import Counter

import needs
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from centrosum import Summarizer, save, save_coded
from centrosum.system.files import shipped

with shipped("examples", "app-reviews.csv").open(encoding="utf-8") as stream:
    EXAMPLES = [(r["review"], r["stars"], r["date"]) for r in csv.DictReader(stream)]
TEXTS = [text for text, _, _ in EXAMPLES if len(text) > 20][::5]
ROW = st.tuples(
    st.sampled_from([*TEXTS, "", "No comment", "Nothing"]),
    st.sampled_from(["1", "2", "4", "5", ""]),
    st.sampled_from(["2026-01-05", "2026-03-31", "2026-04-01", "2026-09-30", ""]),
)
ROWS = st.lists(ROW, min_size=10, max_size=40).map(lambda rows: [EXAMPLES[0], *rows])
THEME_LINE = re.compile(r" *#(\d+) .*")
RISE = [
    *[("I cannot log in to my account.", "1", "2026-07-01")] * 30,
    *[("Buying a ticket is quick and easy.", "5", "2026-07-01")] * 21,
    *[("Buying a ticket is quick and easy.", "4", "2026-04-01")] * 40,
    ("I cannot log in to my account.", "2", "2026-04-01"),
]


class Tally:
    """The coded rows, counted with nothing of the product."""

    def __init__(self, sheet, weight):
        self.rows = [row for row in sheet if row["in_base"] == "1"]
        for row in self.rows:
            row["w"] = int(row[weight]) if weight else 1
            row["ids"] = [int(n) for n in (row["theme_ids"] or "").split(";") if n]
            row["quarter"] = row["date"] and f"2026-Q{(int(row['date'][5:7]) + 2) // 3}"
        self.sizes = Counter(row["quarter"] for row in self.rows if row["quarter"])
        self.quarters = sorted(self.sizes)
        self.ids = sorted({n for row in self.rows for n in row["ids"]})
        self.uncoded = sum(not row["ids"] for row in self.rows)
        self.uncoded_share = average(self.rows, lambda row: not row["ids"])

    def records(self, theme, quarter=None):
        return sum(theme in row["ids"] and quarter in (None, row["quarter"]) for row in self.rows)

    def share(self, theme, quarter=None):
        rows = [row for row in self.rows if quarter in (None, row["quarter"])]
        return average(rows, lambda row: theme in row["ids"])

    def rating(self, theme=None):
        return stars(row for row in self.rows if theme is None or theme in row["ids"])

    def impact(self, theme):
        others = stars(row for row in self.rows if theme not in row["ids"])
        return others and self.rating() - others


def average(rows, measure):
    return np.average([*map(measure, rows)], weights=[row["w"] for row in rows]) if rows else None


def stars(rows):
    return average([row for row in rows if row["stars"]], lambda row: int(row["stars"]))


def rounded(share):
    return f"{share:.0%}"


def mean(rating):
    return "" if rating is None else f"{rating:.1f}"


def check_workbook(sheets, tally):
    assert [
        (r["ID"], r["Records"], r["Share"], r.get("Mean rating")) for r in sheets["Themes"]
    ] == [pytest.approx((n, tally.records(n), tally.share(n), tally.rating(n))) for n in tally.ids]
    whole, *themes = sheets["Comparison"]
    for quarter in tally.quarters:
        assert whole[f"{quarter} records"] == tally.sizes[quarter]
        assert [(row[f"{quarter} records"], row[f"{quarter} share"]) for row in themes] == [
            pytest.approx((tally.records(n, quarter), tally.share(n, quarter))) for n in tally.ids
        ]
    for row in (row for row in sheets.get("Changes", []) if row["Of"] == "theme"):
        shares = [tally.share(row["ID"], row[column]) for column in ("Against", "Value")]
        assert [row["Share there"], row["Share"]] == pytest.approx(shares)
        assert re.findall(r"\d+%", row["Change"])[:2] == list(map(rounded, shares))
    [totals], count = sheets["Totals"], len(tally.rows)
    names = ("Records", "In no theme", "Share in no theme", "Mean rating", "Not compared")
    assert [totals[name] for name in names] == pytest.approx(
        [count, tally.uncoded, tally.uncoded_share, tally.rating(), count - tally.sizes.total()]
    )


def check_terminal(shown, tally):
    totals, uncoded = " ".join(shown.split("\n\n")[0].split()), rounded(tally.uncoded_share)
    assert totals.startswith(f"{len(tally.rows)} records; {tally.uncoded} ({uncoded}) in no theme")
    assert f"mean rating {mean(tally.rating())}" in totals.split("; ")
    for impact, n in re.findall(r"^ *(-\d\.\d\d) [^#]*#(\d+)", shown, re.M):
        assert float(impact) == pytest.approx(tally.impact(int(n)), abs=0.0051)
    themes = re.sub(r"\nSubjects\n.*?\n\n", "", shown, flags=re.S)
    lines = re.findall(r"^ *(\d+%) +(\d+) [━·]{10} +(?:(\d\.\d)★)?[^#]*#(\d+)", themes, re.M)
    assert sorted(lines, key=lambda line: int(line[3])) == [
        (rounded(tally.share(n)), str(tally.records(n)), mean(tally.rating(n)), str(n))
        for n in tally.ids
    ]
    for against, in_favour, *pair in re.findall(
        r"(\d+) against .* (\d+) for #(\d+), #(\d+)", shown
    ):
        assert [int(against), int(in_favour)] == [tally.records(int(n)) for n in pair]
    header, rest = shown.split("Themes by date\n")[1].split("records", 1)
    sizes, *table = rest.splitlines()
    assert sorted(header.replace("(partial)", "").split()) == tally.quarters
    assert sizes.split() == [str(tally.sizes[quarter]) for quarter in tally.quarters]
    table = {int(m[1]): re.findall(r"\d+%", m[0]) for m in map(THEME_LINE.match, table) if m}
    assert table == {n: [rounded(tally.share(n, q)) for q in tally.quarters] for n in tally.ids}


def check_json(group, tally):
    assert (group["input_documents"], group["uncoded_documents"]) == (
        len(tally.rows),
        tally.uncoded,
    )
    assert group["rating"] == pytest.approx(tally.rating())
    assert {v["value"]: v["input_documents"] for v in group["comparison"]["values"]} == tally.sizes
    assert [theme["id"] for theme in group["sentences"]] == tally.ids
    for n, theme in enumerate(group["sentences"], 1):
        assert theme["support"] >= theme["documents"] == tally.records(n)
        assert theme["rating"] == pytest.approx(tally.rating(n))
        assert theme["impact"] == pytest.approx(tally.impact(n))
        assert theme["comparison"] == [
            {"value": q, "documents": tally.records(n, q), "share": tally.share(n, q)}
            for q in tally.quarters
        ]
        firsts = {(r["theme_label"], r["theme_text"]) for r in tally.rows if r["ids"][:1] == [n]}
        assert firsts <= {(theme["label"], theme["text"])}


def check_plain(lines, tally):
    for n, line in zip(tally.ids, lines[-len(tally.ids) :], strict=True):
        shares = [part for q in tally.quarters for part in (q, rounded(tally.share(n, q)))]
        figures = [str(tally.records(n)), rounded(tally.share(n)), mean(tally.rating(n)), *shares]
        told = re.sub(r"impact \S+|under .*", "", line[line.index(f"({figures[0]} record") :])
        assert re.findall(r"\d[\d.Q%-]*", told) == list(filter(None, figures))


def check_notebook(summary, page, tally):
    frame, rows = summary.to_frame(), page.xpath("//tbody/tr")
    for n, found, row in zip(tally.ids, frame.values.tolist(), rows, strict=True):
        records, rating = tally.records(n), tally.rating(n)
        share, *shares = (tally.share(n, quarter) for quarter in (None, *tally.quarters))
        wanted = [records, share, rating or float("nan"), *shares]
        assert found[4 : 4 + len(wanted)] == pytest.approx(wanted, nan_ok=True)
        shown = [str(records), f"{share:.1%}", f"{rating:.2f}" if rating else ""]
        shown += (f"{share:.1%}" for share in shares)
        assert [cell.text or "" for cell in row[4 : 4 + len(shown)]] == shown


def check_page(page, tally):
    def texts(within, selector):
        return [" ".join(each.text_content().split()) for each in within.xpath(selector)]

    def by_id(selector):
        tagged = page.xpath(f"{selector}[.//*[@class='id']]")
        return {int(texts(each, ".//*[@class='id']")[0][1:]): each for each in tagged}

    count, quarters = len(tally.rows), tally.quarters
    totals = [str(count), mean(tally.rating()), str(len(tally.ids)), rounded(tally.uncoded_share)]
    assert texts(page, "//ul[@class='totals']/li[not(contains(., 'Nothing'))]/b") == totals
    assert texts(page, "//thead//small") == [f"n={tally.sizes[quarter]}" for quarter in quarters]
    themes, rows = by_id("//div[@class='branch']//li"), by_id("//tr")
    assert sorted(themes) == sorted(rows) == tally.ids
    subjects = {n for row in tally.rows for n in row["subject_ids"].split(";") if n}
    on = (average(tally.rows, lambda r, n=n: n in r["subject_ids"].split(";")) for n in subjects)
    largest = max(*on, *map(tally.share, tally.ids), 0)
    for n, theme in themes.items():
        figures = [rounded(tally.share(n)), str(tally.records(n)), mean(tally.rating(n)) or "–"]
        assert texts(theme, ".//*[@class='figures']") == [" ".join(figures)]
        length = 100 * tally.share(n) / largest
        assert float(theme.xpath(".//rect/@width")[0][:-1]) == pytest.approx(length, abs=0.051)
        cells = [f"{rounded(tally.share(n, q))} {tally.records(n, q)}" for q in quarters]
        assert [cell.lstrip("▲▼") for cell in texts(rows[n], "td")] == cells
    trends = by_id("//div[@class='trends']/figure")
    is_specific = any(
        texts(each, ".//*[@class='label']") != ["overall"] for each in themes.values()
    )
    assert bool(trends) == (len(quarters) > 1) or not is_specific
    for n, trend in trends.items():
        shares = (f"{q}: {rounded(tally.share(n, q))}, n={tally.sizes[q]}" for q in quarters)
        assert texts(trend, ".//circle/title") == list(shares)
    [stored] = map(json.loads, page.xpath("//script[@type='application/json']/text()"))
    ids = [int(theme["tag"].split()[0][1:]) for theme in stored["themes"]]
    listed = [(text, [ids[at] for at, *_ in units]) for text, _, units, _ in stored["records"]]
    assert listed == [(row["review"], row["ids"]) for row in tally.rows]


@pytest.fixture(scope="module")
def summarizer(minilm):
    return Summarizer("extractive", encoder=minilm)


@settings(max_examples=15)
@given(ROWS, st.sampled_from([None, "stars!=2"]), st.sampled_from([None, "weight"]))
@example(RISE, None, None)
@example(RISE, None, "weight")
def test_every_figure_follows_from_the_coded_rows(
    summarizer, at_terminal, tmp_path_factory, rows, where, weight
):
    names = ("review", "stars", "date", "weight")
    table = [dict(zip(names, (*row, 1 + at % 3), strict=True)) for at, row in enumerate(rows)]
    asked = {"rating_column": "stars", "compare_by": "date:quarter", "where": where}
    asked["weight_column"] = weight
    summary = summarizer.summarize(table, text_column="review", with_map=True, **asked)
    folder, html = tmp_path_factory.mktemp("figures"), needs.module("lxml.html").fromstring

    def saved(name):
        save(summary, folder / name)
        return folder / name

    save_coded(summary, folder / "coded.csv")
    with (folder / "coded.csv").open(encoding="utf-8-sig", newline="") as stream:
        coded = list(csv.DictReader(stream))
    passing = [row for row in rows if not (where and row[1] == "2")]
    assert [tuple(row.values())[:3] for row in coded] == passing
    sheets = {}
    for sheet in needs.module("openpyxl").load_workbook(saved("a.xlsx")):
        header, *cells = sheet.values
        sheets[sheet.title] = [dict(zip(header, row, strict=True)) for row in cells]
    filled = [{n: "" if c is None else str(c) for n, c in r.items()} for r in sheets["Coded rows"]]
    assert [row for row in filled if row["review"]] == [row for row in coded if row["review"]]
    assert summary.coded_frame().fillna("").astype(str).to_dict("records") == coded
    assert "Changes" in sheets or rows is not RISE

    tally = Tally(coded, weight)
    check_json(json.loads(saved("a.jsonl").read_bytes()), tally)
    check_workbook(sheets, tally)
    check_terminal(at_terminal([summary]), tally)
    check_plain(saved("a.txt").read_text("utf-8").splitlines(), tally)
    check_notebook(summary, html(summary._repr_html_()), tally)
    check_page(html(saved("a.html").read_text("utf-8")), tally)
