"""Floors under both default modes, on validation data. A floor marks a fault, not a result."""

import re

import numpy as np
import pandas as pd
import pytest

from centrosum.corpora import load_benchmark
from centrosum.corpora.labelled import read_labelled
from centrosum.research.evaluation.rouge import rouge_n
from centrosum.research.evaluation.theme_scores import coded_sets, score_themes
from centrosum.text.tokens import words

MODES = ["abstractive", "extractive"]
FLOORS = {"nhs": (1, 40, 55), "banking77": (1, 75, 72), "argkp": (4, 32, 44)}
"""How many of the smallest groups are read, and the least theme F1 and purity."""


@pytest.fixture(scope="module")
def labelled(data_folder, summarizers):
    found = {}
    for name, (count, *_) in FLOORS.items():
        groups = read_labelled(data_folder / "themes" / f"{name}.jsonl", "validation")
        groups = sorted(groups, key=lambda group: len(group.documents))[:count]
        for mode in MODES:
            found[name, mode] = [(g, summarizers[mode].summarize(g.documents)) for g in groups]
    return found


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("name", FLOORS)
def test_themes_agree_with_people_s_labels(labelled, name, mode):
    scores = [score_themes(g.labels, *coded_sets(s)) for g, s in labelled[name, mode]]
    f1, purity, *_ = 100 * np.mean(scores, axis=0)
    assert f1 >= FLOORS[name][1] and purity >= FLOORS[name][2]


def test_a_theme_shown_alone_does_not_take_in_its_neighbours(labelled, summarizers):
    for name in FLOORS:
        for group, whole in labelled[name, "extractive"]:
            (alone,) = summarizers["extractive"].summarize(group.documents, sentences=1).sentences
            (same,) = (theme for theme in whole.sentences if theme.text == alone.text)
            assert alone.documents == pytest.approx(same.documents, rel=0.15)


@pytest.mark.parametrize(("name", "least"), [("nhs", 0.35), ("banking77", 0.1)])
def test_the_decoder_writes_its_share_of_the_statements(labelled, name, least):
    """Among questions, a quote is usually the better statement."""
    kinds = [theme.kind for _, each in labelled[name, "abstractive"] for theme in each.sentences]
    assert kinds.count("decoded") >= least * len(kinds)


@pytest.mark.parametrize("mode", MODES)
def test_rouge_on_opinosis(data_folder, summarizers, mode):
    scores = []
    topics = load_benchmark("opinosis", "validation")
    for topic in sorted(topics, key=lambda topic: len(topic.documents[0]))[:6]:
        summary = summarizers[mode].summarize(topic.documents[0], lines=True, words=18)
        scores.append([rouge_n(summary.text, topic.references, n).f for n in (1, 2)])
    unigrams, bigrams = 100 * np.mean(scores, axis=0)
    assert unigrams >= 28 and bigrams >= 7.5


def real(data_folder, name):
    return data_folder / "real" / f"{name}.csv.gz"


def test_the_main_complaints_about_a_real_app_lead_its_summary(data_folder, summarizers):
    summary = summarizers["extractive"].summarize(
        real(data_folder, "app-reviews"), where="stars<=2"
    )
    first = [f"{theme.label} {theme.text}".lower() for theme in summary.sentences[:10]]
    for pattern in (r"log ?in|sign in", "pric|expensive", "crash", "support|service", "invoic"):
        assert any(re.search(pattern, line) for line in first), (pattern, first)
    assert not any("quickbooks" in each.label for each in (*summary.subjects, *summary.sentences))


def test_long_complaints_are_feedback_and_their_set_phrases_make_no_theme(data_folder, summarizers):
    summary = summarizers["extractive"].summarize(pd.read_csv(real(data_folder, "nhtsa"))[:300])
    assert summary.genre == "feedback" and "--genre prose" in summary.notes[0]
    assert summary.uncoded_documents < 0.5 * summary.input_documents
    assert not re.search("contact owns|failure mileage", summary.text, re.IGNORECASE)


def test_a_verdict_on_the_whole_comes_last_even_where_it_uses_its_name(data_folder, summarizers):
    summary = summarizers["extractive"].summarize(real(data_folder, "lounges"))
    assert "mixed" not in [theme.sentiment for theme in summary.sentences[:5]]
    verdicts = summary.sentences[-2:]
    assert sorted(theme.sentiment for theme in verdicts) == ["negative", "positive"]
    assert all(len(theme.text.split()) < 8 and theme.text[0].isupper() for theme in verdicts)
    assert all(theme.verdict and theme.documents >= 400 for theme in verdicts)


@pytest.mark.parametrize(("name", "where"), [("app-reviews", "stars<=2"), ("lounges", None)])
def test_no_quote_or_example_is_a_scrap_of_its_sentence(data_folder, summarizers, name, where):
    study = summarizers["extractive"].study(real(data_folder, name), where=where)
    units, themes = study.units, study.summary.sentences
    clauses = {units.texts[row]: row for row in np.flatnonzero(~units.is_whole)}
    clauses = {text: row for text, row in clauses.items() if text not in units.sentences.texts}
    examples = [text for theme in themes for text in theme.examples if text in clauses]
    assert examples and all(len(text.split()) > 2 for text in examples)
    quoted = [clauses[theme.text] for theme in themes if theme.text in clauses]
    assert (units.meanings.clarity[quoted] >= 0.2).all()
    assert all(len(words(units.texts[row])) > 2 for row in quoted)
