"""Rows kept whole, for filters and coded output."""

import json
from datetime import datetime

import pytest

from centrosum.errors import InputError
from centrosum.readers import as_documents, read_documents


def test_a_csv_row_is_kept_as_written_even_without_text(tmp_path):
    path = tmp_path / "r.csv"
    path.write_text("Id,Star Rating,text\n007, 5.0,It boils fast.\n008,1,N/A\n009\n")
    assert [each.record for each in read_documents([path])] == [None]
    first, second, third = read_documents([path], keep_records=True)
    assert first.record.cells == ("007", " 5.0", "It boils fast.")
    assert (second.text, second.row, second.record.cells) == ("", 2, ("008", "1", "N/A"))
    assert third.record.cells == ("009", "", "")
    assert first.record.names is third.record.names
    assert first.record.cell("star_rating") == " 5.0"
    with pytest.raises(InputError, match=r"r\.csv: no column is named 'day'; the columns are 'Id'"):
        first.record.cell("day", first.source)


def test_typed_values_stay_typed(tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    book.active.append(["day", "stars", "text"])
    book.active.append([datetime(2026, 3, 9), 4.5, "It boils fast."])
    book.save(tmp_path / "r.xlsx")
    [document] = read_documents([tmp_path / "r.xlsx"], keep_records=True)
    assert document.record.cells == (datetime(2026, 3, 9), 4.5, "It boils fast.")


def test_a_key_that_first_appears_late_is_a_column_of_every_record(tmp_path):
    rows = [{"text": "It boils fast."}] * 1500 + [{"text": None, "stars": 2}]
    (tmp_path / "r.json").write_text(json.dumps(rows))
    first, *_, last = read_documents([tmp_path / "r.json"], keep_records=True)
    assert first.record.names == ("text", "stars")
    assert (first.record.cells, last.record.cells) == (("It boils fast.", None), (None, 2))


def test_plain_strings_are_a_table_of_one_column():
    found = as_documents(["It boils fast.", None, ""], keep_records=True)
    assert [(each.text, each.row, each.record.cell("text")) for each in found] == [
        ("It boils fast.", 1, "It boils fast."),
        ("", 2, None),
        ("", 3, ""),
    ]
