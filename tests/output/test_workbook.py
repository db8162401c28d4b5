"""Workbooks, as openpyxl and LibreOffice read them back."""

import csv
import shutil
import subprocess
from datetime import UTC, date, datetime, time, timedelta
from itertools import repeat
from pathlib import Path

import needs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from centrosum import Evidence, InputError, Summary, SummarySentence, output
from centrosum.output.workbook import check_limits, write_coded, write_workbook
from centrosum.summary import THEME_COLUMNS, CodedRows, ComparedValue, Comparison, Share

TEXTS = [
    *("=1+1", "+1+1", "-2", "@SUM(A1)", "{=1+1}", "#N/A", "'quoted", "https://example.com"),
    *("007", "1e5", "1,50", "2026-03-09", "TRUE", "12345678901234567890", " padded "),
    *("<r><t>rich</t></r>", "a & b < c", "_x0041_", "two\nlines", "tab\there", "café 😀 שלום"),
]


def coded(*cells):
    return CodedRows(
        ("=cell", *THEME_COLUMNS), ((cell, "1;4", "=label", "", "2", "", 1) for cell in cells)
    )


def opened(path):
    return needs.module("openpyxl").load_workbook(path)


def summary(text="=2+2", name=None, periods=("2026-Q1", "2026-Q2")):
    theme = SummarySentence(
        *(text, "decoded", 3, (Evidence(f"{text}!", None, 1, 0, 5),), 1, text),
        documents=2,
        comparison=tuple(Share(period, 1, 0.25) for period in periods),
    )
    compared = Comparison(text, tuple(ComparedValue(period, 4) for period in periods), True)
    return Summary((theme,), 9, name, notes=(text,), input_documents=8, comparison=compared)


def test_the_name_gives_the_format():
    assert output.format_for(Path("Report.XLSX")) == "xlsx"


def test_every_sheet_has_a_frozen_header_filters_and_no_formula(tmp_path):
    write_workbook(tmp_path / "a.xlsx", [summary(name="=3+3")], coded(*TEXTS), "=4+4")
    book = opened(tmp_path / "a.xlsx")
    assert book.sheetnames == ["Themes", "Comparison", "Coded rows", "Totals"]
    for sheet in book:
        assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", sheet.dimensions)
        assert {cell.data_type for row in sheet for cell in row} <= {"s", "n"}
        assert not any(cell.hyperlink for row in sheet for cell in row)
    assert [path.name for path in tmp_path.iterdir()] == ["a.xlsx"]


def test_a_row_is_as_high_as_its_wrapped_text(tmp_path):
    write_workbook(tmp_path / "a.xlsx", [summary("It leaks."), summary("It leaks. " * 4)], coded())
    heights = opened(tmp_path / "a.xlsx")["Themes"].row_dimensions
    assert [heights[row].height for row in (2, 3)] == [None, 30]


def test_libreoffice_reads_every_text_as_it_was(tmp_path):
    program = shutil.which("soffice") or needs.unavailable("LibreOffice is not on the PATH")
    texts = [*TEXTS, "bell\x07", "x" * 32_767]
    write_workbook(tmp_path / "a.xlsx", [summary()], coded(*texts), "reviews.csv")
    every_sheet = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,false,false,false,-1"
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [program, profile, "--headless", "--convert-to", every_sheet, "a.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)

    def sheet(name):
        with (tmp_path / f"a-{name}.csv").open(encoding="utf-8", newline="") as stream:
            return list(csv.DictReader(stream))

    assert [row["=cell"] for row in sheet("Coded rows")] == texts
    assert [(row["Theme"], row["Share"]) for row in sheet("Themes")] == [("=2+2", "25%")]


@given(st.lists(st.text(min_size=1) | st.integers(-(10**14), 10**14), min_size=1, max_size=20))
def test_any_text_or_whole_number_comes_back(tmp_path_factory, cells):
    unescape = needs.module("openpyxl.utils.escape").unescape
    write_coded(path := tmp_path_factory.getbasetemp() / "any.xlsx", coded(*cells))
    read = [row[0] for row in opened(path).active.values][1:]
    assert [unescape(cell) if isinstance(cell, str) else cell for cell in read] == cells


def test_numbers_and_dates_keep_their_type_or_else_their_digits(tmp_path):
    typed = [4, 4.5, 0, False, None, datetime(2026, 3, 9, 8, 30), time(8, 30), timedelta(hours=30)]
    changed = {
        date(2026, 3, 9): datetime(2026, 3, 9),
        1234567890123456789: "1234567890123456789",
        datetime(2026, 3, 9, tzinfo=UTC): "2026-03-09 00:00:00+00:00",
        date(1850, 1, 2): "1850-01-02",
        float("inf"): "inf",
        "half \ud83d": "half \ufffd",
    }
    write_coded(tmp_path / "a.xlsx", coded(*typed, *changed))
    read = [row[0] for row in opened(tmp_path / "a.xlsx").active.values][1:]
    assert list(map(repr, read)) == list(map(repr, [*typed, *changed.values()]))


def test_groups_with_different_periods_share_columns_in_order_of_time(tmp_path):
    groups = [summary("a", "late", ["2026-Q2", "2026-Q3"]), summary("b", "early", ["2026-Q1"])]
    write_workbook(tmp_path / "a.xlsx", groups, coded("x"))
    rows = [row[3:] for row in opened(tmp_path / "a.xlsx")["Comparison"].values]
    assert rows[0][1:4] == ("2026-Q1 share", "2026-Q2 share", "2026-Q3 share")
    assert rows[2] == ("a", None, 0.25, 0.25, None, 1, 1)
    assert rows[3] == ("All records", None, None, None, 4, None, None)


def test_a_summary_without_themes_still_makes_a_workbook(tmp_path):
    write_workbook(tmp_path / "a.xlsx", [Summary((), 0)], coded())
    assert opened(tmp_path / "a.xlsx").sheetnames == ["Themes", "Coded rows", "Totals"]


@pytest.mark.parametrize(
    ("table", "limit", "cause"),
    [
        (lambda n: (["a"], repeat((), n)), 1_048_575, "1,048,575 rows"),
        (lambda n: (["a"] * n, []), 16_384, "16,384 columns, and this needs 16,385"),
        (lambda n: (["a", "b"], [("", ""), ("", "x" * n)]), 32_767, "'b' of record 2"),
        (lambda n: (["a"], [("😀" * n,)]), 16_383, "32,767 characters"),
        (lambda n: (["a" * n], []), 32_767, "a header"),
    ],
)
def test_excel_s_limits(table, limit, cause):
    check_limits(Path("a.xlsx"), CodedRows(*table(limit)))
    with pytest.raises(InputError, match=rf"a\.xlsx: .*{cause}.*--coded FILE\.csv"):
        check_limits(Path("a.xlsx"), CodedRows(*table(limit + 1)))


def test_a_failure_leaves_the_earlier_file(tmp_path, full_disk):
    (path := tmp_path / "a.xlsx").write_text("earlier")
    with pytest.raises(InputError):
        write_coded(path, coded("short", "x" * 40_000))
    for rows in (1, 1000):
        with full_disk(2000), pytest.raises(OSError, match=r"a\.xlsx"):
            write_coded(path, coded(*["A review."] * rows))
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("a.xlsx", "earlier")]
