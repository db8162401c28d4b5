"""Encoders, scoring and English helpers, against independent answers."""

import needs
import numpy as np
import pytest
from scipy.stats import poisson

from centrosum.briefs import content
from centrosum.encoders import load_encoder
from centrosum.encoders.fingerprint import Fingerprint, fingerprint
from centrosum.text.english import is_dangling
from centrosum.text.tokens import stem, tidy, words

TEXTS = ["The lid sticks.", "Café prices rose 3%.", "word " * 400, "The lid sticks.", "😀"]


def test_onnx_and_sentence_transformers_give_one_space(minilm):
    needs.module("sentence_transformers")
    try:
        reference = load_encoder("sentence-transformers/all-MiniLM-L6-v2")
    except ValueError as error:
        needs.unavailable(str(error))
    assert minilm.encode(TEXTS) == pytest.approx(reference.encode(TEXTS), abs=1e-4)
    assert np.array_equal(minilm.word_pieces().table, reference.word_pieces().table)
    assert Fingerprint.from_json(fingerprint(reference).to_json()).matches(fingerprint(minilm))


def test_coverage_is_the_expected_number_of_clipped_matches():
    expected = {"a": 1.7, "b": 0.2, ("a", "b"): 0.1}
    coverage = content.Coverage([["a", "b", "a"], ["a", "c"]], expected)
    counts = np.arange(60)

    def matches(rate, uses):
        return poisson.pmf(counts, rate) @ np.minimum(counts, uses)

    first = matches(1.7, 2) + matches(0.2, 1) + content.PAIR_WEIGHT * matches(0.1, 1)
    assert coverage.gains(coverage.nothing_used()) == pytest.approx([first, matches(1.7, 1)])
    after_first = coverage.gains(coverage.after(coverage.nothing_used(), 0))
    assert after_first[1] == pytest.approx(matches(1.7, 3) - matches(1.7, 2))


@pytest.mark.parametrize(
    ("text", "in_reviews", "in_prose"),
    [
        ("It leaks.", True, True),
        ('"They said no."', True, True),
        ("However, the lid leaks.", True, True),
        ("For example, the lid leaks.", True, True),
        ("That is why the lid leaks.", True, True),
        ("3.", True, True),
        ("This kettle leaks.", False, True),
        ("This report covers leaks.", False, False),
        ("The lid leaks when it is full.", False, False),
    ],
)
def test_dangling_openings(text, in_reviews, in_prose):
    assert is_dangling(words(text), about_one_thing=True) == in_reviews
    assert is_dangling(words(text), about_one_thing=False) == in_prose


@pytest.mark.parametrize(
    "forms", ["battery batteries", "use uses used using", "stop stopped stops", "glass glasses"]
)
def test_inflections_share_a_stem(forms):
    assert len(set(map(stem, forms.split()))) == 1


def test_tidy_mends_tokenized_text():
    assert tidy("it  does n't ( yet ) cost $ 5 , or .5 % .") == "it doesn't (yet) cost $5, or .5%."
