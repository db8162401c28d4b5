"""Which differences are marked, against SciPy and simulation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact

from centrosum import ComparedValue, Comparison, Share, SummarySentence
from centrosum.figures.compare import Sums, with_changes
from centrosum.figures.significance import holm
from centrosum.output.wording import Compared


def compared(counts, values, size=1000, periods=True):
    """`counts` has each theme's records for each value, under its label and perhaps its side."""
    themes = []
    for number, (name, row) in enumerate(counts.items(), 1):
        label, _, side = name.partition("/")
        shares = tuple(Share(value, n, n / size) for value, n in zip(values, row, strict=True))
        named = {"id": number, "label": label, "sentiment": side or "neutral"}
        figures = {"documents": sum(row), "comparison": shares}
        themes.append(SummarySentence("", "extracted", sum(row), (), **named, **figures))
    sizes = tuple(ComparedValue(value, size) for value in values)
    parts = np.full((len(values), 2), size), np.array(list(counts.values())).T
    sums = Sums(*(np.vstack([part, part.sum(axis=0)]) * 1.0 for part in parts), {})
    return with_changes(Comparison("stars", sizes, periods), themes, (), sums)


def marked(*given, **named):
    return compared(*given, **named).changes


@pytest.mark.parametrize(
    ("counts", "values", "periods", "told"),
    [
        (
            {"login": [130, 190], "price": [100, 105], "maps": [300, 100]},
            ["Q1", "Q2"],
            True,
            ["Maps fell from 30% to 10%.", "Login rose from 13% to 19%."],
        ),
        ({"login": [50, 50, 120]}, "ABC", True, ["Login rose from 5% in B to 12% in C."]),
        (
            {"login": [50, 55, 60, 85, 90, 95]},
            "ABCDEF",
            True,
            ["Login rose from 6% before D to 9% from then on, and is 10% in F."],
        ),
        (
            {"food/negative": [50, 120], "food/positive": [9, 9]},
            ["1", "2"],
            False,
            ["Complaints about food are higher for stars 2, at 12% against 5% for stars 1."],
        ),
        (
            {"pool": [100] * 7 + [40]},
            "ABCDEFGH",
            False,
            ["Pool is lower for H, at 4% against 10% for the rest."],
        ),
        (
            {"pool": [70, 100, 125]},
            "ABC",
            False,
            [
                "Pool is higher for C, at 12% against 7% for A.",
                "Pool is lower for A, at 7% against 11% for the rest.",
                "Pool is higher for C, at 12% against 8% for the rest.",
            ],
        ),
        ({"login": [50]}, ["Q1"], True, []),
        ({"login": [0, 0]}, ["Q1", "Q2"], True, []),
    ],
)
def test_what_is_told(counts, values, periods, told):
    assert [change.text for change in marked(counts, values, periods=periods)] == told


@given(st.integers(0, 60), st.integers(1, 60))
def test_one_test_is_fisher_s(before, after):
    table = [[after, 60 - after], [before, 60 - before]]
    chance = fisher_exact(table).pvalue
    found = [change.p_value for change in marked({"login": [before, after]}, "AB", 60)]
    assert found == pytest.approx([chance] * int(chance < 0.05))


def test_an_earlier_and_larger_change_does_not_hide_the_latest():
    counts = {"login": [50, 400, 400, 300], "maps": [300, 50, 50, 50]}
    assert [change.text for change in Compared(compared(counts, "ABCD")).told] == [
        "Login fell from 40% in C to 30% in D.",
        "Maps fell from 30% in A to 5% in B, and is 5% in D.",
    ]
    quiet = Compared(compared({"maps": counts["maps"]}, "ABCD"))
    assert quiet.untold == "In D, nothing changed by more than chance would explain."


def test_a_slow_turn_after_a_jump_is_told():
    found = marked({"login": [150, 300, 300, 300, 260, 220, 180, 150]}, "ABCDEFGH")
    assert [(c.is_higher, c.latest) for c in found] == [(True, False), (False, True)]


def test_fewer_complaints_and_more_praise_are_good_news():
    up, down = [50, 150], [150, 50]
    counts = {"a/negative": up, "b/negative": down, "c/positive": up, "d/positive": down, "e": up}
    news = {change.id: change.news for change in marked(counts, "AB")}
    assert news == {1: "bad", 2: "good", 3: "good", 4: "bad", 5: None}


def test_the_correction_is_holm_s():
    """From the smallest up: times 5, 4, 3, 2 and 1, never falling and never over 1."""
    corrected = holm(np.array([0.04, 0.01, 0.6, 0.011, 0.7]))
    assert corrected == pytest.approx([0.12, 0.05, 1, 0.05, 1])


@pytest.mark.parametrize(("values", "periods"), [("AB", True), ("ABCDEF", True), ("ABCD", False)])
def test_chance_alone_seldom_marks_anything(values, periods):
    draw, shares = np.random.default_rng(0), np.linspace(0.02, 0.3, 20)
    runs = (
        {str(share): draw.binomial(1000, share, len(values)).tolist() for share in shares}
        for _ in range(100)
    )
    assert sum(bool(marked(counts, values, periods=periods)) for counts in runs) <= 10
