"""Each output shows both levels, bare verdicts last, the "Nothing" answers and an audit."""

import json
import re
from dataclasses import replace

import needs
import pandas as pd
import pytest

from centrosum import save
from centrosum.summary import Audit, Change

LOOSE, LATE, AWFUL = "The lid is loose.", "It was delivered late.", "Awful."
CODEBOOK = {"id": [1, 2, 3], "text": [LOOSE, LATE, AWFUL], "subject": ["lids", "shipping", ""]}
ANSWERS = [AWFUL] * 9 + [LOOSE] * 5 + [LATE] * 3 + ["Nothing", "None", "Nothing.", ""]


@pytest.fixture(scope="module")
def summary(summarizers):
    """The verdict is the largest theme."""
    rows = [{"why": text, "shop": "AB"[at % 2]} for at, text in enumerate(ANSWERS)]
    asked = {"text_column": "why", "themes": CODEBOOK, "genre": "feedback", "compare_by": "shop"}
    found = summarizers["extractive"].summarize(rows, **asked)
    audit = Audit(0.31, 0.22, 0.43, 10, 0.91, 0.67)
    return replace(found, sentences=tuple(replace(t, audit=audit) for t in found.sentences))


def test_nothing_is_an_answer_in_the_base(summary):
    assert (summary.input_documents, summary.nothing_answers) == (20, 3)
    assert summary.coded_frame().in_base.tolist() == [1] * 20 + [0]
    assert [each.share for each in summary.subjects] == [5 / 20, 3 / 20]


@pytest.mark.parametrize("form", ["terminal", "text", "notebook", "page"])
def test_what_a_person_reads(summary, form, at_terminal, tmp_path):
    if form == "terminal":
        shown = at_terminal([summary])
    elif form == "notebook":
        shown = summary._repr_html_()
    else:
        save(summary, path := tmp_path / ("a.txt" if form == "text" else "a.html"))
        shown = path.read_text("utf-8")
    shown = " ".join(re.sub(r"<(style|script).*?</\1>|<[^>]+>", " ", shown, flags=re.S).split())
    assert re.search(r"\b3 (\(15%\) )?(saying|answered) “Nothing”", shown)
    assert re.search(r"lids\W+(25% )?5\b|5 [━·]+ lids", shown)
    assert re.search(r"31(\.0)?%.*?22(\.0)?%.*?43(\.0)?%.*?91(\.0)?%.*?67(\.0)?%", shown)
    assert shown.index(LATE) < shown.index(AWFUL)


def test_what_a_program_reads(summary, tmp_path):
    needs.module("openpyxl")
    for name in ("a.jsonl", "a.xlsx"):
        save(summary, tmp_path / name)
    line = json.loads((tmp_path / "a.jsonl").read_bytes())
    sheets = pd.read_excel(tmp_path / "a.xlsx", None, keep_default_na=False)
    assert line["nothing_answers"] == sheets["Totals"]["Saying “Nothing”"][0] == 3
    assert [(each["label"], each["documents"]) for each in line["subjects"]] == [
        ("lids", 5),
        ("shipping", 3),
    ]
    assert sheets["Subjects"].Records.tolist() == [5, 3]
    assert [(each["text"], each["verdict"]) for each in line["sentences"]][-1] == (AWFUL, True)
    assert sheets["Themes"][["Theme", "Subject", "Bare verdict", "Recall"]].values.tolist() == [
        [LOOSE, "lids", "", 0.67],
        [LATE, "shipping", "", 0.67],
        [AWFUL, "", "yes", 0.67],
    ]


def test_a_terminal_marks_a_subject_s_change_and_not_the_theme_of_that_id(summary, at_terminal):
    change = Change("Lids rose.", summary.subjects[1].id, "B", "A", 0.1, 0.05, 0.01)
    compared = replace(summary.comparison, changes=(), subject_changes=(change,))
    table = at_terminal([replace(summary, comparison=compared)]).split("Themes by shop")[1]
    assert [line.split()[0] for line in table.splitlines() if "▲" in line] == ["shipping"]
