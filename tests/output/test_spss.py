"""SPSS files in and out, read back with pyreadstat."""

import json
from datetime import date

import needs
import pandas as pd
import pytest

from centrosum import Study, save_coded

EXTRACTIVE = ("--mode", "extractive")
LONG = "The lid is loose. " + "Café crème spills out of it. " * 30 + "The lid is loose."
LABELS = {"q1": {1: "Awful", 2: "So-so", 3: "Super", 8: "Skip"}, "tier": {1: "Gold", 2: "Basic"}}


@pytest.fixture
def spss():
    return needs.module("pyreadstat")


@pytest.fixture
def survey(spss, tmp_path):
    columns = {
        "q1": [1, 3, 8, 2, None],
        "tier": [2, 2, 1, 2, 1],
        "day": [date(2026, 3, n) for n in range(1, 6)],
        "wt": [0.5, 1.5, 1, 2, 1],
        "q2": ["The lid is loose.", "It boils quickly.", LONG, "", "The lid is loose."],
        "q3": ["", "Too loud.", "Too loud.", "Too loud.", ""],
    }
    spss.write_sav(
        pd.DataFrame(columns),
        str(tmp_path / "in.sav"),
        column_labels={"q1": "How was it?", "q2": "Why?"},
        variable_value_labels=LABELS,
        missing_ranges={"q1": [8]},
    )
    return tmp_path / "in.sav"


def test_codes_and_labels_are_used_and_kept(summarize, spss, survey, tmp_path):
    flags = ("--text-column", "Why?", "--rating-column", "q1", "--weight-column", "wt")
    flags += ("--compare-by", "tier", "--format", "jsonl", "--indicators", *EXTRACTIVE)
    status, out, err = summarize(survey, *flags, "--coded", tmp_path / "out.sav")
    assert status == 0, err
    group = json.loads(out)
    assert group["rating"] == (0.5 * 1 + 1.5 * 3) / 2
    assert [each["value"] for each in group["comparison"]["values"]] == ["Gold", "Basic"]
    (before, _), (after, facts) = (
        spss.read_sav(str(path), user_missing=True) for path in (survey, tmp_path / "out.sav")
    )
    pd.testing.assert_frame_equal(after[list(before)], before)
    assert {name: facts.variable_value_labels[name] for name in LABELS} == LABELS
    assert facts.missing_ranges == {"q1": [{"lo": 8, "hi": 8}]}
    assert facts.column_names_to_labels["q1"] == "How was it?"
    assert after.in_base.tolist() == [1, 1, 1, 0, 1]
    for theme in group["sentences"]:
        name = f"theme_{theme['id']}"
        assert facts.column_names_to_labels[name] == theme["text"]
        assert after[name].sum() == theme["documents"]


def test_a_saved_study_keeps_codes_and_labels(summarizers, remembering, spss, survey, tmp_path):
    summarizers["extractive"].study(survey, text_column="q2").save(tmp_path / "a.study")
    save_coded(Study.open(tmp_path / "a.study", encoder=remembering).summary, tmp_path / "a.sav")
    rows, facts = spss.read_sav(str(tmp_path / "a.sav"), user_missing=True)
    assert (
        rows.q1[:4].tolist() == [1, 3, 8, 2] and facts.variable_value_labels["q1"] == LABELS["q1"]
    )


def test_several_questions_keep_their_own_codebooks(summarize, survey, tmp_path):
    flags = (survey, "--text-column", "q2", "--text-column", "q3", *EXTRACTIVE)
    book, lines = tmp_path / "themes.csv", tmp_path / "a.jsonl"
    summarize(*flags, "--save-themes", book, "--output", lines, "--coded", tmp_path / "a.csv")
    groups = [json.loads(line) for line in lines.read_text().splitlines()]
    found = [(each["question"], each["group"], each["input_documents"]) for each in groups]
    assert found == [("q2", None, 4), ("q3", None, 3)]
    assert summarize(*flags, "--themes", book, "--coded", tmp_path / "b.csv").out.startswith("q2:")
    assert (tmp_path / "a.csv").read_text() == (tmp_path / "b.csv").read_text()
    assert pd.read_csv(tmp_path / "a.csv").tier[:2].tolist() == ["Basic", "Basic"]


def test_a_csv_s_names_and_numbers_suit_spss(summarize, spss, tmp_path):
    (tmp_path / "a.csv").write_text(
        "1. Your age?,to,zip,review\n31,a,007,It leaks.\n,b,123,It leaks."
    )
    assert summarize(tmp_path / "a.csv", "--coded", tmp_path / "a.sav", *EXTRACTIVE).status == 0
    rows, facts = spss.read_sav(str(tmp_path / "a.sav"))
    assert facts.column_labels[:2] == ["1. Your age?", "to"]
    assert rows.iloc[0, :5].tolist() == [31, "a", "007", "It leaks.", "1"]


def test_a_damaged_file_gets_one_line(summarize, survey):
    survey.write_bytes(survey.read_bytes()[:300])
    status, _, err = summarize(survey)
    assert (status, err.count("\n")) == (2, 1) and "damaged SAV file" in err
