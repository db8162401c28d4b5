"""Encoders, scoring and English helpers, against independent answers."""

import needs
import numpy as np
import pytest
from scipy.stats import poisson

from centrosum.encoders import load_encoder
from centrosum.encoders.fingerprint import Fingerprint, fingerprint
from centrosum.selection import content
from centrosum.selection.ordering import by_support
from centrosum.text.opinion import polarity
from centrosum.text.parsed import parse
from centrosum.text.spelling import typos, unwrapped
from centrosum.text.standing import is_dangling, is_plain
from centrosum.text.tokens import stem, tidy, tokenize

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
    ("text", "plain"),
    [
        ("The lid is thin, but it closes well.", True),
        ("For the price, the lid is fine.", True),
        ("A lot of guests are noisy.", True),
        ("The crew are friendly.", True),
        ("The gearbox is smooth and the 2.", False),
        ("The lid on these are stiff.", False),
        ("I would recommended this to anyone.", False),
        ("I tried a few teas, anyway, like it.", False),
        ("If you want a kettle then this will do the manual is very limited.", False),
    ],
)
def test_plain_grammar(text, plain):
    assert is_plain(parse([text])[0]) == plain


def test_the_other_side_follows_at_once():
    opposed = np.zeros((3, 3), bool)
    opposed[0, 2] = opposed[2, 0] = True
    assert by_support(np.array([2, 5, 9]), np.full((3, 3), 0.7), opposed) == [2, 0, 1]
    assert by_support(np.array([2, 5, 9]), np.full((3, 3), 0.1), opposed) == [2, 1, 0]


def test_the_tagger_agrees_with_brown_s_tags(data_folder):
    from centrosum.corpora import brown_tagged
    from centrosum.text.tagger import tag

    letters = {"NN": "N", "NNS": "N", "JJ": "J", "AT": "D", "VBZ": "F", "VBD": "F", "IN": "I"}
    sentences = next(iter(brown_tagged()))
    ours = "".join(tag([[word.lower() for word, _ in sentence] for sentence in sentences]))
    theirs = [letters.get(label.upper()) for sentence in sentences for _, label in sentence]
    assert np.mean([a == b for a, b in zip(ours, theirs, strict=True) if b]) > 0.93


def test_tags_do_not_depend_on_neighbouring_sentences():
    texts = ["The battery lasts for days", "works well", "I can't fault it"]
    assert parse(texts) == [parse([text])[0] for text in texts]


@pytest.mark.parametrize(
    ("text", "in_reviews", "in_prose"),
    [
        ("It leaks.", True, True),
        ('"They said no."', True, True),
        ("However, the lid leaks.", True, True),
        ("For example, the lid leaks.", True, True),
        ("This is why the lid leaks.", True, True),
        ("3.", True, True),
        ("This kettle leaks.", False, True),
        ("This report covers leaks.", False, False),
        ("The lid leaks when it is full.", False, False),
    ],
)
def test_dangling_openings(text, in_reviews, in_prose):
    (sentence,) = parse([text])
    assert is_dangling(sentence.tokens, sentence.tags, about_one_thing=True) == in_reviews
    assert is_dangling(sentence.tokens, sentence.tags, about_one_thing=False) == in_prose


@pytest.mark.parametrize(
    ("text", "sign"),
    [("not very good", -1), ("no problems", 1), ("not big, but good", 1), ("red as well", 0)],
)
def test_polarity(text, sign):
    assert polarity(tokenize(text)) == sign


def test_typos_are_told_from_rare_words():
    text = "I reccomend the comfortbale tihgts, alittle chubby but with retractable slippers"
    assert typos([text]) & set(tokenize(text)) == {"reccomend", "comfortbale", "tihgts", "alittle"}


@pytest.mark.parametrize(
    "forms", ["battery batteries", "use uses used using", "stop stopped stops", "glass glasses"]
)
def test_inflections_share_a_stem(forms):
    assert len(set(map(stem, forms.split()))) == 1


def test_wrapped_words_are_made_whole():
    assert unwrapped("the com-\nmittee is  well-\nknown") == "the committee is well-known"
    assert unwrapped("房间很\n干净") == "房间很干净"


def test_tidy_mends_tokenized_text():
    assert tidy("it  does n't ( yet ) cost $ 5 , or .5 % .") == "it doesn't (yet) cost $5, or .5%."
