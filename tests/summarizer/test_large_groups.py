"""Past a size, themes come from a sample, and cheaper vectors count the rest. Synthetic text."""

import itertools
import random
import re

import numpy as np
import pytest

from centrosum import Summarizer
from centrosum.arrays import unit
from centrosum.encoders import POINTS, load_encoder
from centrosum.encoders.pieces import PieceMean
from centrosum.encoders.points import PointEncoder
from centrosum.model.reader import Reader
from centrosum.themes import estimate
from centrosum.themes.coding import code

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


@pytest.mark.parametrize("exact", [False, True])
def test_counts_are_near_the_truth_and_say_whether_they_are_estimates(lines, exact, monkeypatch):
    read, cut = set(), PointEncoder.cut
    monkeypatch.setattr(PointEncoder, "cut", lambda me, texts: read.update(texts) or cut(me, texts))
    summary = Summarizer("extractive", cache=False).summarize(lines, exact=exact)
    assert read >= set(lines) if exact else len(read) < len(lines) / 2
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


def test_the_stated_error_is_measured_on_sentences_that_were_held_out(
    summarizers, lines, monkeypatch
):
    """Labels that the vectors say nothing of can be learned by heart, but not foretold."""
    study, draw = summarizers["extractive"].study(lines, exact=False), np.random.default_rng(0)
    known = code(study.units, study.codebook)

    def members_right():
        found, note = estimate.extend(known, lambda *_: None)
        assert np.array_equal(found.themes[: len(known.themes)], known.themes)
        assert len(set(found.owners)) == len(lines)
        return int(re.search(r"(\d+)% of the members", note)[1])

    assert members_right() > 80
    noise = dict(zip(lines, unit(draw.normal(size=(len(lines), 900))), strict=True))
    monkeypatch.setattr(
        Reader, "cheap", lambda *_: lambda texts: np.array([*map(noise.get, texts)])
    )
    assert members_right() < 50


def test_cheap_vectors_ignore_their_batch_and_tell_topics_apart(reviews):
    cheap = PieceMean(load_encoder(POINTS).word_pieces(), reviews["tent"])
    texts = ["The staff were friendly.", "Friendly staff!", "The parking was overpriced.", ""]
    vectors = cheap.encode(texts)
    assert vectors[1] == pytest.approx(cheap.encode(texts[1:2])[0], abs=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3
