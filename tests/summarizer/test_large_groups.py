"""Past a size, themes come from a sample, and cheaper vectors count the rest. Synthetic text."""

import itertools
import random
import re

import numpy as np
import pytest
from centrosum.themes.assign import Assignment

from centrosum import Summarizer
from centrosum.arrays import unit
from centrosum.encoders.minilm import MiniLm
from centrosum.encoders.pieces import PieceMean
from centrosum.themes import estimate

THEMES = {
    "staff": (400, "The staff|The reception team|The porters", "were friendly|were so helpful"),
    "room": (330, "The room|Our bedroom|The bathroom", "was spotless|was very clean"),
    "breakfast": (210, "The breakfast|The buffet|The morning coffee", "was tasty|was delicious"),
    "parking": (60, "The parking|The car park|Valet parking", "was overpriced|was too expensive"),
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


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(estimate, "EXACT_UP_TO", 600)
    monkeypatch.setattr(estimate, "SAMPLE", 300)
    monkeypatch.setattr(estimate, "_AT_ONCE", 256)


class Counting(MiniLm):
    encoded = 0

    def encode(self, texts):
        self.encoded += len(texts)
        return super().encode(texts)


@pytest.mark.parametrize("exact", [False, True])
def test_counts_are_near_the_truth_and_say_whether_they_are_estimates(minilm, lines, exact):
    encoder = Counting()
    summary = Summarizer("extractive", encoder=encoder, cache=False).summarize(lines, exact=exact)
    assert encoder.encoded >= len(lines) if exact else encoder.encoded < len(lines) / 2
    assert summary.support_estimated != exact and summary.input_sentences == len(lines)
    assert any("counts are estimates" in note for note in summary.notes) != exact
    for count, subjects, _ in THEMES.values():
        openings = tuple(subjects.split("|"))
        found = [row for row in summary.sentences if row.evidence[0].text.startswith(openings)]
        assert sum(row.documents for row in found) == pytest.approx(count, rel=0.15)


def test_the_sample_ignores_the_order_of_rows_and_holds_what_many_wrote(summarizers, lines):
    lines = [*lines, *["The wifi kept dropping."] * 80]
    one, other = (summarizers["extractive"].summarize(some) for some in (lines, lines[::-1]))
    assert one.text == other.text and one.uncoded_documents == other.uncoded_documents
    assert any("80 of its" in note and "The wifi" in note for note in one.notes)


def test_a_query_reaches_sentences_outside_the_sample(summarizers, lines):
    needles = [f"The swimming pool was closed on day {day}." for day in range(8)]
    summary = summarizers["extractive"].summarize([*lines, *needles], query="pool")
    assert summary.matched_documents == len(needles) and summary.sentences[0].text in needles


def test_the_stated_error_is_measured_on_sentences_that_were_held_out():
    """Labels that the vectors say nothing of can be learned by heart, but not foretold."""
    draw = np.random.default_rng(0)
    known = Assignment(draw.integers(0, 4, 500), np.zeros(500, np.float32))
    vectors = unit(draw.normal(size=(700, 900)))
    found, note = estimate.extend(known, range(700), lambda rows: vectors[rows], lambda *_: None)
    assert np.array_equal(found.themes[:500], known.themes) and len(found.themes) == 700
    assert 10 < int(re.search(r"(\d+)% of the members", note)[1]) < 40


def test_cheap_vectors_ignore_their_batch_and_tell_topics_apart(minilm, reviews):
    cheap = PieceMean(minilm.word_pieces(), reviews["tent"])
    texts = ["The staff were friendly.", "Friendly staff!", "The parking was overpriced.", ""]
    vectors = cheap.encode(texts)
    assert vectors[1] == pytest.approx(cheap.encode(texts[1:2])[0], abs=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3
