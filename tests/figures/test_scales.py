"""Weights, mapped ratings and the order of segments, as a table reads them."""

import numpy as np
import pandas as pd
import pytest

from centrosum import InputError
from centrosum.figures.table import Asked, Table


def read(cells, **asked):
    return Table.of(pd.DataFrame({"x": cells, "text": "It leaks."}), Asked(**asked), "text")


@pytest.mark.parametrize(
    "values",
    [
        "Under 18|18-24|25 to 64|65+|Prefer not to say",
        "Less than $25,000|$25,000 - $49,999|$50-100k|$100k or more",
        "Never|Less than a month|1-6 months|6 months to 1 year|1–2 years|More than 2 years",
        "1|2-9|10-99|1,000+",
        "Strongly disagree|Disagree|Neutral|Agree|Strongly agree|Don't know",
        "Monday|Wednesday|Friday|Sunday",
        "Low|Medium|High|Other (please specify)",
        "4.2.1|4.9|4.10.0",
        "-2|-1|0|9|10",
    ],
)
def test_segments_take_their_natural_order(values):
    values = values.split("|")
    strata = read([v for n, v in enumerate(values, 1) for _ in range(n)], compare_by="x").strata
    assert list(strata.values) == values and strata.ordered


def test_other_segments_run_from_the_largest_unless_they_are_given_an_order():
    cells, order = ["Gold", "Silver", "Silver", "Bronze"], ("Bronze", "Silver", "Gold")
    assert read(cells, compare_by="x").strata.values == ("Silver", "Bronze", "Gold")
    assert read(pd.Categorical(cells, order, ordered=True), compare_by="x").strata.values == order
    mapped = {"rating_column": "x", "rating_map": "Bronze=1,Silver=2,Gold=3"}
    assert read(cells, compare_by="x", **mapped).strata.values == order


@pytest.mark.parametrize(
    "given",
    ["Meh=1, 'Yes, very'=99;Pass=", {"meh": 1, "Yes, very": 99, "Pass": None}],
)
def test_a_map_reads_words_and_tells_of_those_it_lacks(given):
    table = read(
        [" MEH", "yes,  very", "2", "Pass", "Superb", ""], rating_column="x", rating_map=given
    )
    np.testing.assert_equal(table.ratings, [1, 99, 2, np.nan, np.nan, np.nan])
    assert table.warnings == ("in 'x', the rating map lacks 'Superb', so 1 of 6 have no rating",)


def test_nps_takes_no_9_for_a_missing_value_code():
    cells = [*range(5)] * 10 + [9]
    assert read(cells, rating_column="x", nps=True).ratings.tolist() == cells


def test_a_record_without_a_weight_counts_for_nothing():
    table = read(["0,5", "1,250", "", "0"], weight_column="x")
    assert table.weights.tolist() == [0.5, 1.25, 0, 0] and "2 of 4 records" in table.warnings[0]


@pytest.mark.parametrize(
    ("cells", "asked", "cause"),
    [
        ([1], {"nps": True}, "--nps needs --rating-column"),
        ([1], {"rating_map": "a=1"}, "--rating-map needs --rating-column"),
        ([1], {"rating_column": "x", "rating_map": "Poor,Good"}, "cannot read the rating map"),
        ([1], {"rating_column": "x", "rating_map": "Poor=low"}, "cannot read the rating map"),
        ([1], {"rating_column": "x", "rating_map": "Poor=1,poor=2"}, "twice"),
        ([1, 3, 5] * 9, {"rating_column": "x", "nps": True}, "from 1 to 5"),
        ([*range(1, 12)], {"rating_column": "x", "nps": True}, "from 1 to 11"),
        ([1, -1], {"weight_column": "x"}, "no weight is negative"),
        ([0, 0], {"weight_column": "x"}, "no record has a usable weight"),
    ],
)
def test_refusals(cells, asked, cause):
    with pytest.raises(InputError, match=cause):
        read(cells, **asked)
