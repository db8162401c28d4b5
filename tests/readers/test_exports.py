"""Synthetic tables, laid out as survey tools, feeds and spreadsheets export them."""

import csv
import io
import json
import unicodedata

import needs
import pytest

from centrosum.errors import InputError
from centrosum.readers import limits

ANSWERS = ["The room is too cold.", "The printers jam every day.", "Please stay open later."]
QUESTION = "What should we change?"
DATA = [[f"2025-03-0{n} 10:00:00", 100, "Daily", answer] for n, answer in enumerate(ANSWERS, 1)]
CODES = ["StartDate", "Progress", "Q1", "Q2"]
WORDING = ["Start Date", "Progress", "How often do you come?", QUESTION]
IDS = [json.dumps({"ImportId": name}) for name in CODES]
SURVEYS = {
    "three rows": [CODES, WORDING, IDS],
    "two rows": [CODES, WORDING],
    "no codes": [WORDING, IDS],
    "under a title": [["Library survey"], CODES, WORDING, IDS],
    "kinds of answer": [WORDING, ["", "", "Response", "Open-Ended Response"]],
    "spanning": [["Date", "Visits", "", QUESTION], ["", "Share", "Rhythm", ""]],
}


def saved(name, rows, change=None):
    if name.endswith(".csv"):
        csv.writer(text := io.StringIO()).writerows(rows)
        return text.getvalue()
    workbook = needs.module("openpyxl").Workbook()
    for row in rows:
        workbook.active.append(row)
    if change:
        change(workbook.active)
    workbook.save(stream := io.BytesIO())
    return stream.getvalue()


def texts(documents):
    return [document.text for document in documents]


@pytest.mark.parametrize("column", [None, QUESTION, "what should we change"])
@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("survey", SURVEYS)
def test_header_rows_are_not_answers(read, survey, name, column):
    documents = read(name, saved(name, SURVEYS[survey] + DATA), text_column=column)
    assert [(each.row, each.text) for each in documents] == list(enumerate(ANSWERS, 1))


def test_a_column_answers_to_its_code_and_its_question(read):
    table = saved("a.csv", SURVEYS["three rows"] + DATA)
    record = read("a.csv", table, keep_records=True)[0].record
    assert record.cell("q1") == record.cell("How often do you come") == "Daily"
    with pytest.raises(InputError, match=r"'Q2' \(What should we change\?\)"):
        read("a.csv", table, text_column="Q3")


@pytest.mark.parametrize(
    "first", [["not known", "not known", "Daily", "Why so cold?"], ["", "", "", "Why so cold?"]]
)
def test_an_odd_first_answer_is_no_header(read, first):
    assert texts(read("a.csv", saved("a.csv", [CODES, first, *DATA]))) == [first[3], *ANSWERS]


ENTRIES = [{"id": {"label": "7"}, "content": {"label": answer}} for answer in ANSWERS]
LINKS = [{"attributes": {"rel": "next", "href": "https://example.com/"}}] * 6


@pytest.mark.parametrize(
    ("values", "column"),
    [
        *[
            ([{"feed": {"entry": ENTRIES, "link": LINKS}}], column)
            for column in (None, "content", "content.label", "feed.entry.content.label")
        ],
        ([{"feed": {"entry": ENTRIES[:1], "link": LINKS}}, {"feed": {"entry": ENTRIES[1:]}}], None),
        ([{"data": {"edges": [{"node": {"body": answer}} for answer in ANSWERS]}}], "body"),
        ([{"data": [{"text": answer}], "meta": {"count": 1}} for answer in ANSWERS], None),
        ([{"shops": [{"name": "North", "items": [{"said": a} for a in ANSWERS]}]}], None),
        ([{"text": a, "replies": [{"text": "We are sorry to hear it."}]} for a in ANSWERS], None),
        ([{"notes": a, "replies": [{"text": "We are sorry to hear it."}]} for a in ANSWERS], None),
    ],
)
def test_records_nested_in_a_feed(read, values, column):
    feed = "\n".join(map(json.dumps, values))
    assert texts(read("a.json", feed, text_column=column)) == ANSWERS


def test_a_feed_of_one_entry(read):
    feed = json.dumps({"feed": {"entry": ENTRIES[0], "link": LINKS}})
    assert texts(read("a.json", feed, text_column="content")) == ANSWERS[:1]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_error_values_are_counted_as_no_text(read, caplog, name):
    rows = [["id", "text"], *enumerate([*ANSWERS, "#REF!", "#DIV/0!", "#NAME?"])]
    assert texts(read(name, saved(name, rows))) == ANSWERS
    assert "no text in 'text' for 3 of 6 records" in caplog.text


def test_cells_without_a_word_are_counted_as_no_text(read, caplog):
    read("a.csv", saved("a.csv", [["id", "text"], *enumerate([*ANSWERS, ".", "👍", "5"])]))
    assert "no text in 'text' for 2 of 6 records" in caplog.text


def test_a_merged_group_covers_its_rows_and_a_merged_text_counts_once(read):
    def merge(sheet):
        for cells in ("A1:C1", "A3:A4", "A5:A6", "C5:C6"):
            sheet.merge_cells(cells)

    rows = [["Survey"], ["site", "n", "text"], ["north", 1, ANSWERS[0]], [None, 2, ANSWERS[1]]]
    rows += [["south", 3, ANSWERS[2]], [None, 4], [None, 5, "It is fine."]]
    documents = read("a.xlsx", saved("a.xlsx", rows, merge), group_by="site")
    assert [each.group for each in documents] == ["north", "north", "south", "(blank)"]


def test_a_formula_with_no_stored_value_is_named(read, caplog):
    assert texts(read("a.xlsx", saved("a.xlsx", [["text"], ["Fine."], ["=A2"]]))) == ["Fine."]
    assert "formulas with no stored value read as empty (1 on sheet Sheet)" in caplog.text


def test_formatting_in_the_last_column_adds_no_cells(read, monkeypatch):
    def widen(sheet):
        for row in range(1, 5):
            sheet.cell(row, 16_384).number_format = "0.00"

    data = saved("a.xlsx", [CODES, *DATA], widen)
    monkeypatch.setattr(limits, "MAX_CELLS", 16)
    assert read("a.xlsx", data, keep_records=True)[0].record.names == tuple(CODES)
    monkeypatch.setattr(limits, "MAX_CELLS", 15)
    with pytest.raises(InputError, match="limit of 15 cells"):
        read("a.xlsx", data)


def test_group_names_that_look_alike_are_one(read):
    names = [unicodedata.normalize("NFD", "Café 1"), "Café\xa01", "Café １", "\u200eCafé 1 "]
    table = saved("a.csv", [["shop", "text"], *([name, "Fine."] for name in names)])
    assert [each.group for each in read("a.csv", table, group_by="shop")] == ["Café 1"] * 4


@pytest.mark.parametrize(
    ("table", "warning"),
    [
        ("id,text\n1,It is\nfine.\n2,Poor.\n3,Good.\n", "row 2 has fewer cells"),
        ('id,text\n1,"Fine\n2,Poor\n3,Only 12"\n4,Good\n', "row 1 has a quoted cell that seems"),
        ('text;id\n"Fine;1\nPoor;2\nOnly 12";3\nGood;4\n', "row 1 has a quoted cell that seems"),
        ('id,text\n1,"Hello,\nit cost 1,000, sadly."\n2,Poor\n', None),
    ],
)
def test_swallowed_rows_are_named(read, caplog, table, warning):
    read("a.csv", table)
    assert warning in caplog.text if warning else not caplog.text


def test_parquet(read, monkeypatch):
    import pyarrow.parquet

    reviews = [{"text": answer} for answer in ANSWERS] + [None]
    table = pyarrow.table({"stars": [1, 2, 2, None], "review": reviews})
    pyarrow.parquet.write_table(table, stream := io.BytesIO())
    data = stream.getvalue()
    documents = read("part-0", data, group_by="stars")
    assert [(each.group, each.text) for each in documents] == list(zip("122", ANSWERS, strict=True))
    assert read("a.parquet", data, keep_records=True)[0].record.cell("stars") == 1
    for damaged in (data[:-9], data[:40] + data[-60:]):
        with pytest.raises(InputError, match=r"a\.parquet: damaged PARQUET"):
            read("a.parquet", damaged)
    pyarrow.parquet.write_table(pyarrow.table({"text": ["a " * 500] * 999}), stream := io.BytesIO())
    monkeypatch.setattr(limits, "MAX_DECOMPRESSED_BYTES", 100_000)
    with pytest.raises(InputError, match="decompresses to more than the limit"):
        read("a.parquet", stream.getvalue())


def test_a_named_encoding_is_used_or_refused(read, caplog):
    data = "Čaj je špatný.".encode("cp1250")
    assert texts(read("a.txt", data, encoding="windows-1250")) == ["Čaj je špatný."]
    assert not caplog.text
    for name, cause in [("utf-8", "UTF-8 text at byte 0"), ("zip", "no encoding is named 'zip'")]:
        with pytest.raises(InputError, match=cause):
            read("a.txt", data, encoding=name)
