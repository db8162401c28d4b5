"""The decoder writes a theme's statement, and the check lets only true ones stand."""

from dataclasses import replace

import numpy as np
import pytest
from guests import EVERYTHING, POINTS, REMARKS, members, theme_on

from centrosum import Summarizer
from centrosum.decoder.check_model import CheckModel
from centrosum.decoder.checkpoint import load_checkpoint, save_checkpoint
from centrosum.decoder.statements import Draft, StatementWriter
from centrosum.system.files import shipped
from centrosum.text.tokens import tokenize, words

LENGTHS = [{}, {"words": 40}, {"sentences": 12}]
FALSE_TRIMS = {
    "The drug is safe, the company contends.": "The drug is safe.",
    "Were the lid tighter, the kettle would be perfect.": "The kettle would be perfect.",
    "Someone got the pancake and it was huge.": "Someone got the pancake.",
}
PAYPAL = [
    "Paying with PayPal does not work.",
    "My PayPal payment failed twice.",
    "I could not pay with PayPal.",
    "The PayPal option does not work.",
    "Every PayPal payment is declined.",
    "Checkout fails when I choose PayPal.",
    "paypal is broken",
]


@pytest.fixture
def writer(summarizers):
    return summarizers["abstractive"]


@pytest.fixture(scope="module")
def eager():
    """It takes whatever passes the check, even where a quote would be better."""
    return with_a_head_start(Summarizer())


def with_a_head_start(summarizer):
    summarizer.weights = replace(summarizer.weights, decoded_lead=9.0)
    return summarizer


@pytest.fixture
def dictate(monkeypatch):
    """Make the decoder write one sentence for every cluster, and be sure of it."""

    def dictate(text, surprise=0.2):
        said = tuple(words(text))
        draft = Draft(said, (surprise,) * (len(said) + 1))
        monkeypatch.setattr(StatementWriter, "write", lambda _, rows, *__: [[draft] for _ in rows])

    return dictate


def decoded(summary):
    return [theme for theme in summary.sentences if theme.kind == "decoded"]


@pytest.mark.parametrize("length", LENGTHS, ids=str)
def test_decoded_is_what_the_lstm_wrote_and_the_rest_are_whole_quotes(writer, monkeypatch, length):
    written, write = set(), StatementWriter.write

    def overheard(*arguments):
        found = write(*arguments)
        written.update(" ".join(draft.words) + "." for drafts in found for draft in drafts)
        return found

    monkeypatch.setattr(StatementWriter, "write", overheard)
    summary = writer.summarize(EVERYTHING, **length)
    assert decoded(summary)
    for theme in summary.sentences:
        is_written = theme.kind == "decoded" and theme.text.lower() in written
        assert is_written or (theme.kind == "extracted" and theme.text in EVERYTHING)


def test_extractive_mode_only_quotes(summarizers):
    themes = summarizers["extractive"].summarize(EVERYTHING).sentences
    assert themes and all(t.kind == "extracted" and t.text in EVERYTHING for t in themes)


def test_written_statements_are_tidy_and_several_records_stand_behind_them(writer, reviews):
    themes = [theme for texts in reviews.values() for theme in decoded(writer.summarize(texts))]
    assert len(themes) >= 5
    for theme in themes:
        *said, stop = tokenize(theme.text)
        assert theme.text[0].isupper() and stop == "." and 2 <= len(said) <= 14
        assert all(word[0].isalnum() for word in said)
        assert len({evidence.row for evidence in theme.evidence}) >= 2


def test_scrambled_weights_write_next_to_nothing(reviews, tmp_path):
    checkpoint, draw = load_checkpoint(shipped("checkpoints", "default")), np.random.default_rng(0)
    scrambled = {
        name: draw.permutation(value.ravel()).reshape(value.shape)
        for name, value in checkpoint.weights.items()
    }
    save_checkpoint(tmp_path, replace(checkpoint, weights=scrambled))
    summarizer = with_a_head_start(Summarizer(checkpoint=tmp_path))
    summaries = [summarizer.summarize(texts) for texts in (EVERYTHING, *reviews.values())]
    total = sum(len(summary.sentences) for summary in summaries)
    assert total >= 20 and sum(len(decoded(summary)) for summary in summaries) <= 0.05 * total


@pytest.mark.parametrize("source", FALSE_TRIMS)
def test_a_sentence_is_never_trimmed_into_another_claim(writer, source):
    for length in ({}, {"words": 6}, {"sentences": 1}):
        assert writer.summarize(source, **length).text in (source, "")
    assert FALSE_TRIMS[source] not in writer.summarize(POINTS["wifi"] + [source] * 5).text


def test_a_true_statement_stands_for_its_own_cluster_alone(eager, dictate):
    dictate("The staff are friendly and helpful.")
    summary = eager.summarize(EVERYTHING, with_map=True)
    assert decoded(summary) == [theme_on("kind staff", summary)]


@pytest.mark.parametrize(
    "text",
    [
        "The breakfast is delicious.",
        "The WiFi is fast.",
        "The location is not good.",
        "The price is low.",
        "The price is too low.",
        "The room is too big.",
        "Staff the friendly of were.",
    ],
    ids=[
        "unrelated",
        "other side",
        "denied",
        "opposite",
        "opposite after too",
        "opposite size",
        "broken",
    ],
)
def test_a_wrong_statement_gives_way_to_a_quote(eager, dictate, text):
    dictate(text)
    summary = eager.summarize(EVERYTHING, with_map=True)
    assert not decoded(summary)
    assert all(theme_on(point, summary).text in EVERYTHING for point in POINTS)


@pytest.fixture
def credulous(monkeypatch):
    """The fitted models pass everything, which leaves the rules that every draft must meet."""
    monkeypatch.setattr(CheckModel, "chances", lambda *_: (1.0, 0.0))


@pytest.mark.usefixtures("credulous")
def test_a_statement_never_takes_the_other_side(eager, dictate):
    dictate("The location is not good.")
    assert not decoded(eager.summarize(EVERYTHING))


@pytest.mark.usefixtures("credulous")
def test_a_draft_that_the_decoder_itself_doubts_is_refused(eager, dictate):
    dictate("The staff are friendly and helpful.", surprise=2.0)
    assert not decoded(eager.summarize(EVERYTHING))


@pytest.mark.usefixtures("credulous")
def test_a_comparison_is_never_turned_round(eager, dictate):
    fares = [
        "The bus is cheaper than the taxi.",
        "The taxi costs more than the bus.",
        "I pay less for the bus than for a taxi.",
        "The taxi is more expensive than the bus.",
        "The bus is much cheaper than the taxi here.",
    ]
    dictate("The taxi is much cheaper than the bus.")
    summary = eager.summarize(REMARKS + fares)
    assert "taxi" in summary.text and not decoded(summary)


@pytest.mark.parametrize("dictated", [True, False])
def test_names_keep_their_case(eager, dictate, monkeypatch, dictated):
    if dictated:
        monkeypatch.setattr(CheckModel, "chances", lambda *_: (1.0, 0.0))
        dictate("Paying with PayPal does not work.")
    summary = eager.summarize(REMARKS + PAYPAL[dictated:], with_map=True)
    (theme,) = (theme for theme in summary.sentences if PAYPAL[1] in members(theme))
    assert theme.kind == "decoded" or not dictated
    assert theme.text.count("PayPal") == theme.text.lower().count("paypal") >= dictated
