"""A survey's figures, against pandas, SciPy and statsmodels on the coded rows alone."""

import json
from itertools import combinations

import needs
import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

from centrosum import InputError, save, save_coded
from centrosum.output.jsonl import from_record

CODEBOOK = {
    "id": [1, 2, 3],
    "text": ["I cannot log in.", "Buying a ticket is easy.", "The bus is always late."],
    "subject": ["account", "travel", "travel"],
}
AGES, MODES = ["Under 18", "18-24", "25-64", "65+"], ["Bus", "Tram", "Bus;Tram", "Tram; Ferry", ""]


@pytest.fixture(scope="module")
def survey():
    """Synthetic. Logging in fails in the last quarter, for the young, and on the tram."""
    draw, size = np.random.default_rng(0), 900
    days = pd.Timestamp("2026-01-02") + pd.to_timedelta(draw.integers(0, 230, size), "D")
    age, mode = draw.choice(AGES, size), draw.choice(MODES, size)
    risk = 0.03 + 0.4 * (days.quarter == 3) + 0.25 * (age == AGES[0]) + 0.5 * (mode == "Tram")
    says = draw.random((size, 3)) < np.column_stack([risk, [0.4] * size, [0.2] * size])
    texts = [" ".join(np.array(CODEBOOK["text"])[row]) for row in says]
    score = (8 - 5 * says[:, 0] + says[:, 1] + draw.integers(-2, 3, size)).clip(0, 10)
    return pd.DataFrame(
        {
            "date": days.strftime("%Y-%m-%d"),
            "age": age,
            "mode": mode,
            "score": np.where(draw.random(size) < 0.1, np.nan, score),
            "weight": np.where(draw.random(size) < 0.02, np.nan, draw.lognormal(0, 0.5, size)),
            "why": [text or draw.choice(["", "No comment"]) for text in texts],
            "wish": draw.choice(["Please add a dark mode.", "I want night buses.", ""], size),
        }
    )


@pytest.fixture(scope="module")
def run(summarizers, survey):
    def run(table=survey, **asked):
        asked = {"text_column": "why", "themes": CODEBOOK, "genre": "feedback"} | asked
        return summarizers["extractive"].summarize(table, **asked)

    return run


def base(summary, folder):
    save_coded(summary, folder / "coded.csv")
    rows = pd.read_csv(folder / "coded.csv", dtype={"theme_ids": str, "subject_ids": str})
    rows = rows[rows.in_base == 1].fillna({"mode": "", "weight": 0})
    steps = pd.cut(rows.score, [-1, 6, 8, 10], labels=[-100, 0, 100]).astype(float)
    return rows.assign(
        w=rows.weight if summary.weight_column else 1.0, nps=steps, rating=rows.score
    )


def holding(rows, column, number):
    return rows[column].str.get_dummies(";")[str(number)].astype(bool)


def mean(rows, values):
    known = values[rows.index].dropna()
    return np.average(known, weights=rows.w[known.index])


def kish(rows):
    return rows.w.sum() ** 2 / (rows.w**2).sum()


def segments(rows, by):
    if by == "age":
        return {age: rows.age == age for age in AGES}
    if by == "mode":
        return {mode: rows["mode"].str.contains(mode) for mode in ("Tram", "Bus", "Ferry")}
    return {f"2026-Q{n}": pd.to_datetime(rows.date).dt.quarter == n for n in (1, 2, 3)}


def contrasts(parts, by):
    anyone, names = pd.concat(parts, axis=1).any(axis=1), list(parts)
    if by == "date:quarter":
        for at in (1, 2):
            yield names[at], names[at - 1], parts[names[at]], parts[names[at - 1]]
            later = pd.concat([parts[name] for name in names[at:]], axis=1).any(axis=1)
            yield names[at], f"before {names[at]}", later, anyone & ~later
        return
    yield from ((name, None, part, anyone & ~part) for name, part in parts.items())
    if by == "age":
        yield from ((a, b, parts[a], parts[b]) for a, b in combinations(names, 2))


def share_test(sides, held):
    sizes = [round(kish(side)) for side in sides]
    inside = [round(mean(side, held) * size) for side, size in zip(sides, sizes, strict=True)]
    return fisher_exact([inside, np.subtract(sizes, inside)]).pvalue


def mean_test(sides, values):
    stats = needs.module("statsmodels.stats.weightstats")
    rated = [side[values[side.index].notna()] for side in sides]
    weights = [side.w * kish(side) / side.w.sum() for side in rated]
    samples = [values[side.index] for side in rated]
    kinds = ("pooled", "unequal")
    return max(stats.ttest_ind(*samples, usevar=kind, weights=weights)[1] for kind in kinds)


@pytest.mark.parametrize("weight", [None, "weight"])
@pytest.mark.parametrize("by", ["date:quarter", "age", "mode"])
def test_every_figure_and_test_follows_from_the_coded_rows(run, tmp_path, by, weight):
    summary = run(rating_column="score", nps=True, compare_by=by, weight_column=weight)
    rows, compared, close = base(summary, tmp_path), summary.comparison, pytest.approx
    parts = segments(rows, by)
    assert (summary.input_documents, summary.rated_documents) == (len(rows), rows.score.count())
    assert (summary.rating, summary.nps) == close((mean(rows, rows.score), mean(rows, rows.nps)))
    assert summary.uncoded_share == close(mean(rows, rows.theme_ids.isna()))
    assert summary.effective_documents == (weight and close(kish(rows)))
    assert [each.value for each in compared.values] == list(parts)
    for each, some in zip(compared.values, (rows[part] for part in parts.values()), strict=True):
        assert (each.input_documents, each.rated_documents) == (len(some), some.score.count())
        assert (each.rating, each.nps) == close((mean(some, rows.score), mean(some, rows.nps)))
        assert each.effective_documents == (weight and close(kish(some)))

    measures = {(name, None): (rows[name], mean_test) for name in ("rating", "nps")}
    for column, counted in (("theme_ids", summary.sentences), ("subject_ids", summary.subjects)):
        for each in counted:
            held = holding(rows, column, each.id)
            measures[column, each.id] = held, share_test
            assert (each.documents, each.share) == close((held.sum(), mean(rows, held)))
            assert each.rating == close(mean(rows[held], rows.score))
            assert each.nps == close(mean(rows[held], rows.nps))
            assert each.impact == close(mean(rows, rows.score) - mean(rows[~held], rows.score))
            assert [(share.documents, share.share) for share in each.comparison] == [
                close((held[part].sum(), mean(rows[part], held))) for part in parts.values()
            ]

    tests = {}
    for measured, (values, test) in measures.items():
        for value, against, *sides in contrasts(parts, by):
            sides = [rows[side] for side in sides]
            figures = {value: mean(sides[0], values), against: mean(sides[1], values)}
            tests[*measured, frozenset(figures)] = figures, test(sides, values)
    holm = needs.module("statsmodels.stats.multitest").multipletests
    chances = dict(zip(tests, holm([p for _, p in tests.values()], method="holm")[1], strict=True))
    found = [(c.measure, None, c, c.mean) for c in compared.rating_changes]
    found += [("theme_ids", c.id, c, c.share) for c in compared.changes]
    found += [("subject_ids", c.id, c, c.share) for c in compared.subject_changes]
    marked = {(*key, frozenset([c.value, c.against])): (c, figure) for *key, c, figure in found}
    for key, (change, figure) in marked.items():
        assert {change.value: figure, change.against: change.baseline} == close(tests[key][0])
        assert change.p_value == close(chances[key], rel=1e-5, abs=0)
    real = {key for key, chance in chances.items() if chance < 0.05}
    # A pooled change is left out where a step tells the same.
    assert {key for key in real if "before" not in str(key)} <= set(marked) <= real
    assert {key[:2] for key in marked} == {key[:2] for key in real}
    assert {("rating", None), ("theme_ids", 1), ("subject_ids", 1)} <= {key[:2] for key in marked}


def test_each_output_has_the_weighted_figures(run, tmp_path, survey):
    summary = run(
        rating_column="score", nps=True, compare_by="date:quarter", weight_column="weight"
    )
    for name in ("a.jsonl", "a.txt", "a.xlsx"):
        save(summary, tmp_path / name)
    assert from_record(json.loads((tmp_path / "a.jsonl").read_bytes())) == summary
    theme, compared, text = (
        summary.sentences[0],
        summary.comparison,
        (tmp_path / "a.txt").read_text(),
    )
    assert f"{theme.share:.0%}; rated {theme.rating:.1f}; impact {theme.impact:+.2f}" in text
    assert f"NPS {summary.nps:.0f}; shares and means weighted by weight" in text
    assert text.startswith("The mean rating fell from ") and "only part of 2026-Q3." in text
    needs.module("openpyxl")
    sheets = pd.read_excel(tmp_path / "a.xlsx", None)
    figures = pytest.approx([theme.share, theme.impact, theme.nps])
    assert sheets["Themes"].loc[0, ["Share", "Impact", "NPS"]].tolist() == figures
    assert summary.to_frame().loc[0, ["share", "impact", "nps"]].tolist() == figures
    assert sheets["Ratings"].NPS.tolist() == pytest.approx([each.nps for each in compared.values])
    assert set(sheets["Changes"].Of) == {"theme", "subject", "rating", "nps"}
    assert sheets["Totals"]["Share in no theme"][0] == pytest.approx(summary.uncoded_share)
    dates = survey.date[survey.why != ""]
    assert (compared.first_date, compared.last_date) == (dates.min(), dates.max())
    assert [each.partial for each in compared.values] == [False, False, True]
    assert {(c.news, c.latest) for c in compared.rating_changes} == {("bad", True)}


def test_the_length_of_the_periods_changes_no_theme(run):
    rare = [{"date": "2026-02-03", "why": f"The {n} is served cold."} for n in "abcdef"]
    days = pd.date_range("2026-01-01", periods=360).strftime("%Y-%m-%d")
    usual = [
        {"date": day, "why": f"{CODEBOOK['text'][n % 3]}"} for n, day in enumerate([*days] * 5)
    ]
    periods = ("day", "week", "quarter", "year")
    found = (run(rare + usual, themes=None, compare_by=f"date:{each}") for each in periods)
    assert len({tuple((t.text, t.documents) for t in each.sentences) for each in found}) == 1


def test_indicators_and_units_agree_with_the_ids(run, survey, tmp_path):
    summary = run(indicators=True)
    rows = summary.coded_frame()
    ours = (
        "theme_ids theme_label theme_text subject_ids coded_units in_base theme_1 theme_2 theme_3"
    )
    assert list(rows) == [*survey, *ours.split()] and rows.in_base.tolist() == [*(survey.why != "")]
    for number in (1, 2, 3):
        assert rows[f"theme_{number}"].tolist() == holding(rows, "theme_ids", number).tolist()
    for ids, units in zip(rows.theme_ids, rows.coded_units, strict=True):
        said = (f"{n}: {CODEBOOK['text'][int(n) - 1]}" for n in ids.split(";") if n)
        assert units == " | ".join(said)
    assert base(summary, tmp_path).theme_1.mean() == pytest.approx(summary.sentences[0].share)


def test_a_clause_is_shown_as_each_record_wrote_it(run):
    said = "Buying a ticket is easy, but the bus is always late"
    texts = [f"{said}.", f"Hello. {said.upper()}!!", f"{said.replace(' ', '  ')}."]
    for text, cell in zip(
        texts, run(texts, text_column=None).coded_frame().coded_units, strict=True
    ):
        units = dict(unit.split(": ") for unit in cell.split(" | "))
        assert all(unit in text for unit in units.values())
        assert units["2"].lower().startswith("buying") and "late" not in units["2"].lower()
        assert "late" in units["3"].lower() and "easy" not in units["3"].lower()


def test_each_question_has_its_own_themes_and_rows(summarizers, survey, tmp_path):
    summarizer, table = summarizers["extractive"], survey[:120]
    asked = {"rating_column": "score", "weight_column": "weight"}
    both = list(summarizer.summarize_groups(table, text_column=["why", "wish"], **asked))
    assert [(each.question, each.group) for each in both] == [("why", None), ("wish", None)]
    save_coded(both, tmp_path / "coded.csv")
    rows = pd.read_csv(tmp_path / "coded.csv", dtype=str, keep_default_na=False)
    for each in both:
        alone = summarizer.summarize(table, text_column=each.question, **asked)
        assert each.sentences == alone.sentences
        own = rows[rows.coded_question == each.question]
        assert own.theme_ids.tolist() == alone.coded_frame().theme_ids.tolist()
    needs.module("openpyxl")
    save(both, tmp_path / "a.xlsx")
    first = pd.read_excel(tmp_path / "a.xlsx", "Questions").loc[0, ["why", "wish"]]
    assert first.tolist() == [each.sentences[0].text for each in both]
    records = iter(table.to_dict("records"))
    grouped = summarizer.summarize_groups(records, text_column=["why", "wish"], group_by="age")
    assert {each.name for each in grouped} == {f"{q} / {a}" for q in ("why", "wish") for a in AGES}
    with pytest.raises(InputError, match="summarize_groups"):
        summarizer.summarize(table, text_column=["why", "wish"])
