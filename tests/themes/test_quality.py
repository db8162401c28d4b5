"""Floors under both default modes, on validation data. A floor marks a fault, not a result."""

import numpy as np
import pytest

from centrosum.corpora import load_benchmark
from centrosum.corpora.labelled import read_labelled
from centrosum.research.evaluation.rouge import rouge_n
from centrosum.research.evaluation.theme_scores import score_themes

MODES = ["abstractive", "extractive"]
FLOORS = {"nhs": (1, 40, 55), "banking77": (1, 75, 72), "argkp": (4, 32, 44)}
"""How many of the smallest groups are read, and the least theme F1 and purity."""


def records_by_theme(summary):
    cells = [cell.split(";") for cell in summary.coded_frame().theme_ids]
    return [
        {row for row, ids in enumerate(cells) if str(theme.id) in ids}
        for theme in summary.sentences
    ]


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
    scores = [score_themes(g.labels, records_by_theme(s)) for g, s in labelled[name, mode]]
    f1, purity, _ = 100 * np.mean(scores, axis=0)
    assert f1 >= FLOORS[name][1] and purity >= FLOORS[name][2]


def test_a_theme_shown_alone_does_not_take_in_its_neighbours(labelled, summarizers):
    for name in FLOORS:
        for group, whole in labelled[name, "extractive"]:
            (alone,) = summarizers["extractive"].summarize(group.documents, sentences=1).sentences
            (same,) = (theme for theme in whole.sentences if theme.text == alone.text)
            assert alone.documents == pytest.approx(same.documents, rel=0.1)


@pytest.mark.parametrize(("name", "least"), [("nhs", 0.5), ("banking77", 0.1), ("argkp", 0.03)])
def test_the_decoder_writes_its_share_of_the_statements(labelled, name, least):
    """Among questions and arguments, a quote is usually the better statement."""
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
