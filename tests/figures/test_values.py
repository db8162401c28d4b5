"""Numbers, dates and conditions, as people write them."""

from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from centrosum import InputError
from centrosum.figures.dates import period_of, read_dates
from centrosum.figures.numbers import read_number
from centrosum.figures.table import Asked, Table

DAYS = st.dates(date(1975, 1, 1), date(2060, 12, 31))


def table(cells, **asked):
    rows = {"text": ["It works."] * len(cells), "x": list(cells)}
    return Table.of(rows, Asked(**asked), "text")


def kept(cells, where, **asked):
    return [cells[place] for place in table(cells, where=where, **asked).places]


@pytest.mark.parametrize(
    ("number", "spellings"),
    [
        (4, ["4", " 4 ", "4.0", "+4", "4 stars", "4/5", "4 / 5", "4 out of 5", "４", "4*", "4★"]),
        (
            4,
            ["4.0 out of 5 stars", "Rated 4 out of 5", "★★★★☆", "⭐️⭐️⭐️⭐️", "4 - Good", "4.", "'4"],
        ),
        (4, ["Good (4)", "Very good (4)", "4stars", "4-star", "4 von 5 Sternen", "4e0", "4%"]),
        (4.5, ["4,5", "4.5", "4,5/5", "€4,50", "4.50 EUR", "$4.50", "4,5 Sterne"]),
        (-0.5, ["-0.5", "−0,5", "-.5", "(0.5)", "-$0.50", "$-0.50", "0.5-"]),
        (1234.5, ["1,234.5", "1.234,5", "1 234,5", "1\u00a0234,50", "1'234.5"]),
        (1234567, ["1,234,567", "1.234.567", "12,34,567"]),
        (None, ["", "n/a", "good", "nan", "inf", "1-5", "3 to 5", "2026-03-04", "1.2.3", "Q1"]),
        (None, ["4k", "4 1/2", "4½", "1e999", "3 March 2026", "12:05", "<5", "9" * 400]),
    ],
)
def test_numbers(number, spellings):
    assert {text: read_number(text) for text in spellings} == dict.fromkeys(spellings, number)


def test_the_column_says_which_mark_is_the_decimal():
    def read(cells):
        found = table(cells, rating_column="x")
        return found.ratings.tolist(), bool(found.notes)

    assert read(["1,234", "4,5"]) == ([1.234, 4.5], False)
    assert read(["1,234", "4.5"]) == ([1234, 4.5], False)
    assert read([4.333, 2.667]) == ([4.333, 2.667], False)
    assert read(["1,234", "7"]) == ([1234, 7], True)


@given(
    DAYS,
    st.sampled_from(
        "%Y-%m-%d|%Y/%m/%d|%Y%m%d|%Y-%m-%dT23:59:59.123-08:00|%Y-%m-%d 00:10:00+0530|%d %B %Y|"
        "%B %d, %Y|%d-%b-%y|%b %d, %Y at 11:30 PM|%a, %d %b %Y 10:00:00 GMT|%Y年%m月%d日|"
        "%a %b %d 10:00:00 +0000 %Y|Reviewed in the United States on %B %d, %Y|%Y%m%dT101500Z|"
        "%Y/%m/%d 3:04:05 pm GMT+1|%A %d %B %Y|%d%b%Y".split("|")
    ),
)
def test_written_dates(day, spelling):
    text = day.strftime(spelling)
    assert read_dates([text, text.upper(), text.lower()], None) == [(day, day)] * 3


@given(DAYS, st.integers(0, 86_399))
def test_counted_dates(day, second):
    unix = int(datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp()) + second
    excel = (day - date(2026, 3, 9)).days + 46_090
    cells = [unix, unix * 1000, unix * 10**9, f"{unix}.25", excel, f"{excel},75"]
    assert read_dates(list(map(str, cells)), None) == [(day, day)] * 6


@given(st.lists(DAYS, max_size=4), st.sampled_from(["%d/%m/%Y", "%m/%d/%y 9:30", "%d.%m.%Y"]))
def test_one_date_settles_the_order_for_its_column(days, spelling):
    days = [*days, date(2026, 3, 25)]
    assert [each.first for each in read_dates([d.strftime(spelling) for d in days], None)] == days


@pytest.mark.parametrize("cells", [["03/04/2026", "05/06/2026"], ["13/04/2026", "04/13/2026"]])
def test_an_order_that_the_column_does_not_settle_is_asked_for(cells):
    with pytest.raises(InputError, match=f"'x'.*{cells[0]}.*--date-order"):
        table(cells, compare_by="x:month")
    assert table(cells, compare_by="x:month", date_order="dmy").strata.values[0] == "2026-04"


def test_what_is_no_whole_date_is_not_completed():
    cells = [
        "",
        "soon",
        "3 March",
        "4",
        "4.5",
        "2026-02-30",
        "0000-00-00",
        "3 Smarch 2026",
        "10:30",
    ]
    assert read_dates(cells, None) == [None] * len(cells)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("2026-03-09", "2026-03-09 2026-W11 2026-03 2026-Q1 2026"),
        ("2027-01-01", "2027-01-01 2026-W53 2027-01 2027-Q1 2027"),
        ("December 2026", "None None 2026-12 2026-Q4 2026"),
        ("Q2 2026", "None None None 2026-Q2 2026"),
        ("2026-W14", "None 2026-W14 None None 2026"),
    ],
)
def test_periods(text, names):
    (days,) = read_dates([text], None)
    periods = ("day", "week", "month", "quarter", "year")
    assert [str(period_of(days, period)) for period in periods] == names.split()


STARS = ["1", "2 stars", "2.0", "4,5", "10", ""]
DATES = ["31/12/2025", "01/03/2026 08:00", "31/03/2026 23:59", "01/04/2026", "?"]


@pytest.mark.parametrize(
    ("cells", "where", "expected"),
    [
        (STARS, "x<=2", STARS[:3]),
        (STARS, " X > 4,4 ", ["4,5", "10"]),
        (STARS, ["x>1", "x<10"], STARS[1:4]),
        (STARS, "x=2", STARS[1:3]),
        (STARS, "x!=2", ["1", "4,5", "10", ""]),
        (STARS, "x=", [""]),
        (DATES, "x>=2026-01-01", DATES[1:4]),
        (DATES, "x<=2026-03-31", DATES[:3]),
        (DATES, "x=2026-Q1", DATES[1:3]),
        (DATES, "x>March 2026", DATES[3:4]),
        (DATES, "x<2026", DATES[:1]),
        (DATES, "x=2026", DATES[1:4]),
        (DATES, "x=01/03/2026", DATES[1:2]),
        (DATES, "x>=01/04/2026", DATES[3:4]),
        (["46090", "46120"], "x>2026-03", ["46120"]),
        (["2025", "2026"], "x>=2026", ["2026"]),
        (["iOS", " IOS ", "Android", "NA"], "x='ios'", ["iOS", " IOS "]),
        (["NA", "EU", ""], "x==NA", ["NA"]),
        (["1.1", "1.10"], "x=1.10", ["1.10"]),
        (["007", "7"], "x=7", ["7"]),
        (["007", "7"], "x=007", ["007"]),
        (["9007199254740993", "9007199254740992"], "x=9007199254740993", ["9007199254740993"]),
        (["<18", "a=b", "c"], 'x="<18"', ["<18"]),
        (["__import__('os')", "b"], "x=__import__('os')", ["__import__('os')"]),
    ],
)
def test_conditions(cells, where, expected):
    assert kept(cells, where) == expected


@given(
    st.lists(st.integers(-9, 9), min_size=1), st.sampled_from(["<", "<=", ">", ">=", "==", "!="])
)
def test_a_condition_keeps_what_python_does(numbers, sign):
    numbers = [*numbers, -1, 0, 1]
    assert kept(numbers, f"x{sign}0") == [n for n in numbers if eval(f"{n}{sign}0")]


def test_what_a_filter_left_and_could_not_read_is_told():
    assert table(["1", "5", "bad", ""], where="x<=2").notes == (
        "1 of the input's 4 records have x<=2",
        "no usable number in 'x' for 2 of 4 records, such as 'bad'",
    )


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"where": "x"}, "COLUMN OP VALUE"),
        ({"where": "x=>2"}, "COLUMN OP VALUE"),
        ({"where": "=2"}, "COLUMN OP VALUE"),
        ({"where": "x<good"}, "a number or a date"),
        ({"where": "x>1 and x<3"}, "its own --where"),
        ({"where": "x>1 or text=a"}, "its own --where"),
        ({"where": "x!=1,x!=2"}, "its own --where"),
        ({"where": "x>9"}, "no record has x>9; 'x' holds cells such as '1'"),
        ({"where": "y=1"}, "no column is named 'y'"),
        ({"where": "x>2026-01-01"}, "no record has a usable date"),
        ({"rating_column": "text"}, "no record has a usable number"),
        ({"compare_by": "x:month"}, "no record has a usable date"),
        ({"compare_by": "x:decade"}, "the periods are day"),
        ({"date_order": "dym"}, "dmy, mdy"),
    ],
)
def test_refusals_name_the_cause(asked, cause):
    with pytest.raises(InputError, match=cause):
        table(["1", "2"], **asked)


@pytest.mark.parametrize(
    ("cells", "values", "periods"),
    [
        (["b", "A", "a ", "A", "", None, "NA"], ("A", "NA", "b"), False),
        (["10", "9", 9.0], ("9", "10"), False),
        (["Q1 2026", "Q4 2025"], ("Q4 2025", "Q1 2026"), True),
        (["Feb 2026", "Jan 2026"], ("Jan 2026", "Feb 2026"), True),
        ([2026, 2025], ("2025", "2026"), True),
        (["Store 10", "Store 9"], ("Store 9", "Store 10"), False),
        (["Expo 2026", "Fair 2025"], ("Fair 2025", "Expo 2026"), False),
    ],
)
def test_the_order_of_values(cells, values, periods):
    strata = table(cells, compare_by="x").strata
    assert (strata.values, strata.periods) == (values, periods)


@pytest.mark.parametrize("cells", [["2026-03-09 10:00", "2026-03-09 11:00"], range(1001)])
def test_a_value_for_every_record_is_no_comparison(cells):
    with pytest.raises(InputError, match="x:month"):
        table(cells, compare_by="x")
