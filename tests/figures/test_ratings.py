"""Ratings, dates and choices, as survey tools and spreadsheets leave them."""

from datetime import date, datetime

import needs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from centrosum import InputError
from centrosum.figures.dates import period_of, read_dates
from centrosum.figures.table import Asked, Table

STARS = [2, 5, 4, 1, 3, 5]


def table(cells, **asked):
    rows = {"text": ["It works."] * len(cells), "x": list(cells)}
    return Table.of(rows, Asked(**asked), "text")


def rated(cells):
    found = table(cells, rating_column="x")
    return [None if np.isnan(each) else each for each in found.ratings], found.warnings


@pytest.mark.parametrize(
    ("scale", "codes"),
    [
        *[(STARS, [code]) for code in (99, -99, 999, 9999, 98, 88, 77, -1, -9, 9, "99.0")],
        (STARS, [97, 98, 99]),
        (STARS * 20, [45, 99]),
        ([0, 10, 7, 9, 8], [99, -1]),
        ([-2, -1, 0, 2], [-99, 99]),
        ([0, 35, 99, 100, 88], [999, -99]),
    ],
)
def test_missing_value_codes_are_left_out_and_named(scale, codes):
    ratings, (warning,) = rated([*scale, *codes])
    assert ratings == [*scale, *[None] * len(codes)]
    assert f"{float(codes[0]):g}" in warning


@pytest.mark.parametrize(
    "scale", [[1, 9, 3, 8, 2], [-1, 0, 1], [-3, 3, 1, -1], [45, 99, 80, 3], [1, 2, 5, 9, 10, 3, 4]]
)
def test_real_values_are_no_codes(scale):
    assert rated(scale) == (scale, ())


def test_a_row_of_totals_hides_no_code():
    rows = {"text": [*["It works."] * 7, ""], "x": [*STARS, 99, 119]}
    assert np.isnan(Table.of(rows, Asked(rating_column="x"), "text").ratings[6])


def test_a_code_passes_no_threshold():
    cells = [*STARS, 99]
    assert [cells[at] for at in table(cells, where="x>=4").places] == [5, 4, 5]
    assert table(cells, where="x=99").places.tolist() == [6]


@pytest.mark.parametrize(
    ("cells", "ratings"),
    [
        (["5-Apr", "5-May", "5-Jan"], [4, 5, 1]),
        (["04-May", "02. Mai", "1-mai", "4.5/5"], [4, 2, 1, 4.5]),
        (["10-Jul", "10-Oct", "0/10"], [7, 10, 0]),
        (["4/5/2026", "3/5/2026", "Feb-05"], [4, 3, 2]),
        ([datetime(2026, 4, 5), datetime(2026, 2, 5)], [4, 2]),
    ],
)
def test_ratings_that_became_dates(cells, ratings):
    found, (warning,) = rated(cells)
    assert found == ratings and "into dates" in warning


@pytest.mark.parametrize("cells", [["4", "04. Mai", "3"], ["13-Apr", "2-Jun"]])
def test_other_dates_are_never_averaged(cells):
    with pytest.raises(InputError, match=cells[1 if cells[0] == "4" else 0]):
        rated(cells)


@pytest.mark.parametrize(
    ("cells", "ratings"),
    [
        ("Extremely likely - 10|Not at all likely - 0|10 - Extremely likely|7", [10, 0, 10, 7]),
        (
            "Not at all likely0|Extremely likely\n10|0 (not at all)|Poor – 1|5=Good",
            [0, 10, 0, 1, 5],
        ),
        ("Strongly agree (5)|Neither agree nor disagree: 3|Don't know (6)", [5, 3, None]),
        ("5つ星のうち4.0|별 5개 중 3.0|5 yıldız üzerinden 2,0|4.0 颗星，最多 5 颗星", [4, 3, 2, 4]),
        ("4,0 su 5 stelle|3,0 sur 5 étoiles|5点|星4|2 из 5|3/5点", [4, 3, 5, 4, 2, 3]),
        ("ONE|FIVE|STAR_RATING_UNSPECIFIED|Four stars|TWO_STARS", [1, 5, None, 4, 2]),
        ("Strongly Agree|disagree|Neutral|Agree strongly|Not applicable", [5, 2, 3, 5, None]),
        ("Strongly agree|Agree|Somewhat agree|Strongly disagree", [7, 6, 5, 1]),
        ("Extremely unlikely|Somewhat likely|Neither likely nor unlikely", [1, 4, 3]),
        ("Not at all useful|Slightly useful|Very useful", [1, 2, 4]),
        ("Poor|Fair|Good|Very good|Excellent", [1, 2, 3, 4, 5]),
        ("Very poor|Poor|Average|Very good", [1, 2, 3, 5]),
        ("Very dissatisfied|2|3|4|Very satisfied", [1, 2, 3, 4, 5]),
        ("Sehr zufrieden|Unzufrieden|Très insatisfait|Muy satisfecho", [5, 2, 1, 5]),
    ],
)
def test_labelled_worded_and_foreign_ratings(cells, ratings):
    assert rated(cells.split("|"))[0] == ratings


def test_words_of_no_one_scale_are_refused():
    with pytest.raises(InputError, match="no record has a usable number"):
        rated(["Satisfied", "Meh", "Over the moon"])


@pytest.mark.parametrize(
    "cells",
    [
        ["Dienstag, 3. März 2026 um 10:30 Uhr", "Rezension aus Deutschland vom 14. April 2026"],
        ["mar, 3 mar 2026", "mar, 14 abr 2026"],
        ["martes, 3 de marzo de 2026", "Revisado en España el 14 de abril de 2026"],
        ["mar. 3 mars 2026 à 10h30", "mar. 14 avr. 2026"],
        ["mar 3 mar 2026", "mar 14 apr 2026"],
        ["3 марта 2026 г.", "вт, 14 апр. 2026 г., 10:00"],
        ["2026. március 3.", "2026. ápr. 14."],
        ["3 thg 3, 2026", "Thứ Ba, 14 tháng 4, 2026"],
        ["2026年3月3日に日本でレビュー済み", "2026/04/14(火) 午後3:04"],
        ["Di., 03.03.2026", "вт, 14.04.2026 10.30"],
        ["2026-03-03 10:00:00 +0000 UTC", "2026-04-14 10:00:00.5 -0300 -03 m=+0.01"],
        ["2026-03-03T10:00:00+01:00[Europe/Paris]", "2026-04-14 10:00 America/New_York"],
        ["03/Mar/2026:10:00:00 +0000", "14/Apr/26 9:15 AM"],
        ["March 3rd, 2026 10am", "Tue Apr 14 2026 10:00:00 GMT+0200 (Central European Time)"],
    ],
)
def test_dates_in_any_language(cells):
    assert [days and days.first for days in read_dates(cells, None)] == [
        date(2026, 3, 3),
        date(2026, 4, 14),
    ]


def test_the_column_says_which_language_a_month_is_in():
    polish, croatian = (["3 listopada 2026", other] for other in ("1 marca 2026", "1 ožujka 2026"))
    assert [read_dates(cells, None)[0].first.month for cells in (polish, croatian)] == [11, 10]


def test_months_with_short_years():
    cells = ["Apr-26", "Dez-25", "Apr '26", "04/2026", "2026M04", "2026年4月", "26-Apr"]
    months = ["2026-04", "2025-12", *["2026-04"] * 4, None]
    assert [period_of(days, "month") for days in read_dates(cells, None)] == months
    assert read_dates(["Apr-03", "Apr-17", "Apr-26"], None) == [None] * 3
    assert table(["Jan-26", "Dec-25"], compare_by="x").strata.values == ("Dec-25", "Jan-26")


@pytest.mark.parametrize("stored", [False, True])
@pytest.mark.parametrize(
    ("unit", "period", "name"),
    [
        ("D", "day", "2026-04-14"),
        ("W", "week", "2026-W16"),
        ("M", "month", "2026-04"),
        ("Q", "quarter", "2026-Q2"),
        ("Y", "year", "2026"),
    ],
)
def test_periods_of_pandas(tmp_path, unit, period, name, stored):
    pandas = needs.module("pandas")
    data = pandas.DataFrame({"text": ["It works."], "x": [pandas.Period("2026-04-14", unit)]})
    if stored:
        data.to_parquet(tmp_path / "a.parquet")
        data = tmp_path / "a.parquet"
    assert Table.of(data, Asked(compare_by=f"x:{period}"), None).strata.values == (name,)


@given(st.integers(1, 999))
def test_a_float32_is_the_number_that_was_typed(thousandths):
    cells = [float(np.float32(each / 1000)) for each in (thousandths, thousandths - 1)]
    for sign in (">=", "="):
        assert table(cells, where=f"x{sign}{thousandths / 1000}").places.tolist() == [0]


TICKED = [["Bus"], ["Bus", "Tram"], ["Tram"], ["Tram", "Car (own, hired)"], [], ["Bus", "Tram"]]


@pytest.mark.parametrize(
    "join", [";".join, ", ".join, " | ".join, list, lambda each: "".join(f"{c};" for c in each)]
)
def test_a_record_counts_in_each_of_its_choices(join):
    strata = table(list(map(join, TICKED)), compare_by="x").strata
    assert strata.values == ("Tram", "Bus", "Car (own, hired)")
    assert strata.sums(None).tolist() == [4, 3, 1, 5]


@pytest.mark.parametrize(
    "cells",
    [
        ["Salem, OR", "Portland, OR"],
        ["Lamp | Red", "Lamp | Blue", "Fan | Red"],
        ["Yes", "Yes, often", "No"],
        ["4", "4,5", "5", "3,5"],
    ],
)
def test_a_separator_alone_makes_no_choices(cells):
    assert set(table(cells, compare_by="x").strata.values) == set(cells)


def test_a_choice_is_tested_against_those_who_did_not_tick_it(summarizers):
    rows = [("The bus is always late.", "Work")] * 30 + [
        ("The bus is always late.", "Work;School")
    ] * 10
    rows += [("The seats are lovely.", "School")] * 40
    data = [{"text": text, "purpose": purpose} for text, purpose in rows]
    summary = summarizers["extractive"].summarize(data, compare_by="purpose", sentences=2)
    late = next(theme.id for theme in summary.sentences if "late" in theme.text)
    school = summary.comparison.change(late, "School")
    assert (summary.input_documents, summary.comparison.missing) == (80, 0)
    assert (school.share, school.baseline) == (10 / 50, 30 / 30)
