"""Which lines a summary gets, and what they are called."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from guests import BAD, EVERYTHING, GOOD, POINTS, REMARKS, STRAYS, members, point_of, theme_on
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy

from centrosum import summarizer as flow
from centrosum.text.tokens import stem
from centrosum.themes.linkage import average_linkage

LENGTHS = [{}, {"words": 30}, {"words": 200}]


@pytest.fixture(scope="module", params=LENGTHS, ids=str)
def themes(request, summarizer):
    return summarizer.summarize(EVERYTHING, with_map=True, **request.param).sentences


def test_no_point_is_made_twice(themes):
    made = Counter(filter(None, map(point_of, themes)))
    assert len(made) >= 3 and max(made.values()) == 1, made


def test_clusters_that_are_stated_alike_become_one_theme(summarizers, monkeypatch):
    restated = dict.fromkeys(POINTS["wifi"], "It is a poor deal.")
    restated |= dict.fromkeys(POINTS["price"], "The deal was poor.")
    state = flow.state
    monkeypatch.setattr(
        flow,
        "state",
        lambda *arguments, **named: [
            [replace(each, text=restated.get(each.text, each.text)) for each in statements]
            for statements in state(*arguments, **named)
        ],
    )
    themes = summarizers["extractive"].summarize(EVERYTHING, with_map=True).sentences
    (merged,) = (theme for theme in themes if "deal" in theme.text)
    assert members(merged) >= {*POINTS["wifi"][:3], *POINTS["price"][:3]}


def test_no_line_is_spent_on_a_stray(themes):
    assert {theme.text for theme in themes}.isdisjoint(STRAYS)


@pytest.mark.parametrize("length", LENGTHS, ids=str)
def test_bare_verdicts_get_at_most_one_line_a_side(summarizer, length):
    good = [*GOOD, "Fantastic!", "Perfect.", "I love it.", "Would recommend.", "Five stars."]
    bad = [*BAD, "Horrible.", "Avoid.", "I hate it.", "Would not recommend."]
    texts = (good + bad) * 2 + POINTS["wifi"] + POINTS["price"] + POINTS["kind staff"]
    themes = summarizer.summarize(texts, with_map=True, **length).sentences
    for verdicts, side in ((good, "positive"), (bad, "negative")):
        lines = [
            theme for theme in themes if 2 * len(members(theme) & {*verdicts}) > len(members(theme))
        ]
        assert [theme.sentiment for theme in lines] in ([side], [] if length else [side])


@pytest.mark.parametrize("point", ["kind staff", "wifi", "small room"])
def test_a_group_that_makes_one_point_has_one_main_theme(summarizer, point):
    largest, *_ = summarizer.summarize(POINTS[point]).sentences
    assert largest.documents > len(POINTS[point]) / 2


def test_labels_name_the_subject(summarizer):
    summary = summarizer.summarize(EVERYTHING, with_map=True)
    subjects = {"wifi": "wifi", "kind staff": "staff", "location": "location", "price": "price"}
    for point, subject in subjects.items():
        assert subject in theme_on(point, summary).label.lower()


def test_labels_are_one_to_three_words_that_their_members_bear_out(summarizer, reviews):
    themes = summarizer.summarize(reviews["tent"] + reviews["kettle"], with_map=True).sentences
    assert 10 <= len(themes) <= 20
    unused = []
    for theme in themes:
        label, said = theme.label.lower().split(), " ".join([theme.text, *members(theme)]).lower()
        assert 1 <= len(label) <= 3
        if not theme.verdict and not any(stem(word)[:-1] in said for word in label):
            unused.append(label)
    # A heading may be nobody's word, as "price" is for "too expensive".
    assert len(unused) <= 2


def partition(labels):
    return {frozenset(np.flatnonzero(labels == label).tolist()) for label in labels}


@given(size=st.integers(2, 60), least=st.floats(-0.3, 0.95), seed=st.integers(0, 999))
def test_average_linkage_agrees_with_scipy(size, least, seed):
    points = np.random.default_rng(seed).normal(size=(size, 4))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    tree = hierarchy.linkage(points, "average", "cosine")
    ours = average_linkage((points @ points.T).astype(np.float32), least)
    assert partition(ours) == partition(hierarchy.fcluster(tree, 1 - least, "distance"))


@pytest.mark.parametrize(
    ("size", "likeness", "clusters"), [(0, 1, 0), (1, 1, 1), (9, 1, 1), (9, 0, 9)]
)
def test_average_linkage_ends_where_all_tie(size, likeness, clusters):
    assert len(set(average_linkage(np.full((size, size), likeness, np.float32), 0.5))) == clusters


def test_one_praise_in_other_words_does_not_fill_the_ceiling(summarizer):
    openings = ["The battery life is", "Battery life on this is", "The long battery life is"]
    praise = [f"{start} {word}." for start in openings for word in ("great", "awesome", "superb")]
    others = ["The keyboard is cramped.", "The keys are too small.", "It has a cramped keyboard."]
    lines = [each.text for each in summarizer.summarize(praise + others, words=40).sentences]
    assert sum("battery" in line.lower() for line in lines) == 1, lines


def test_a_label_may_be_a_heading_that_no_member_uses(summarizers):
    dear = ["Far too expensive.", "So expensive!", "It is overpriced.", "Way too expensive for me."]
    themes = summarizers["extractive"].summarize(POINTS["wifi"] + dear * 2).sentences
    (theme,) = (theme for theme in themes if theme.text in dear)
    assert theme.label in ("price", "prices", "pricing", "cost")


def test_a_point_that_is_large_in_one_period_is_a_theme(summarizers):
    noise = [
        f"The {thing} was too noisy." for thing in ("street", "road", "traffic", "area", "town")
    ]
    rows = [{"text": text, "wave": "old"} for text in REMARKS * 12]
    rows += [{"text": text, "wave": "new"} for text in noise + REMARKS[:5]]
    for compared in (None, "wave"):
        summary = summarizers["extractive"].summarize(rows, text_column="text", compare_by=compared)
        assert ("noisy" in summary.text) == bool(compared)
