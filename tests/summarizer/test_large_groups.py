"""Two stages: the shortlist stands for the whole input."""

import itertools
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from centrosum import Summarizer
from centrosum.corpora import load_benchmark, sentences_of
from centrosum.encoders.minilm import MiniLm
from centrosum.encoders.pieces import PieceMean
from centrosum.selection.shortlist import represent_all

THEMES = {
    "staff": (1200, "The staff|The reception team|The porters", "were friendly|were so helpful"),
    "room": (1000, "The room|Our bedroom|The bathroom", "was spotless|was very clean"),
    "breakfast": (650, "The breakfast|The buffet|The morning coffee", "was tasty|was delicious"),
    "parking": (150, "The parking|The car park|Valet parking", "was overpriced|was too expensive"),
}


@pytest.fixture(scope="module")
def lines():
    generator, written = random.Random(0), []
    for count, subjects, verdicts in THEMES.values():
        ways = itertools.product(subjects.split("|"), verdicts.split("|"), range(1, 300))
        written += [
            "{} {} on visit {}.".format(*way) for way in generator.sample(list(ways), count)
        ]
    generator.shuffle(written)
    return written


class Counting(MiniLm):
    encoded = 0

    def encode(self, texts):
        self.encoded += len(texts)
        return super().encode(texts)


def test_a_small_theme_is_found_and_support_is_estimated_from_a_shortlist(minilm, lines):
    encoder = Counting()
    summary = Summarizer(encoder=encoder).summarize(lines)
    assert encoder.encoded < len(lines) / 4
    assert summary.support_estimated and summary.input_sentences == len(lines)
    for count, subjects, _ in THEMES.values():
        openings = tuple(subjects.split("|"))
        found = [row for row in summary.sentences if row.evidence[0].text.startswith(openings)]
        assert sum(row.support for row in found) == pytest.approx(count, rel=0.35)


def test_a_small_subject_in_varied_words_is_found(summarizers, data_folder):
    topics = {
        topic.id.split("_")[0]: sentences_of(topic)
        for topic in load_benchmark("opinosis", "validation")
    }
    common = [
        text for name in ("battery-life", "keyboard", "video", "service") for text in topics[name]
    ]
    planted = topics["quality"][: len(common) // 19]
    summary = summarizers["extractive"].summarize([*common, *planted], lines=True)
    assert summary.support_estimated
    assert any(row.evidence[0].row > len(common) for row in summary.sentences)


def test_a_query_reaches_one_sentence_among_thousands(summarizers, lines):
    needle = "The swimming pool was closed for repairs."
    assert summarizers["extractive"].summarize([*lines, needle], query="pool").text == needle


def test_more_sentences_than_a_shortlist_holds_are_still_given(summarizers, lines):
    assert len(summarizers["extractive"].summarize(lines[:700], sentences=450).sentences) == 450


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(1, 50)), min_size=1), st.integers(1, 30))
def test_every_sentence_is_counted_once_and_every_cluster_gets_its_share(rows, draws):
    labels, counts = np.array(rows).T
    chosen, weights = represent_all(labels, counts, np.array([0]), draws, np.random.default_rng(0))
    assert weights.sum() == counts.sum() and chosen[0] == 0
    error = np.bincount(labels[chosen], weights, 5) - np.bincount(labels, counts, 5)
    assert np.abs(error).max() <= counts.sum() / draws + 2


def test_cheap_vectors_ignore_their_batch_and_tell_topics_apart(minilm, reviews):
    cheap = PieceMean(minilm.word_pieces(), reviews["tent"])
    texts = ["The staff were friendly.", "Friendly staff!", "The parking was overpriced.", ""]
    vectors = cheap.encode(texts)
    assert vectors[1] == pytest.approx(cheap.encode(texts[1:2])[0], abs=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3
