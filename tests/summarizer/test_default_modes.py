"""What the two default modes promise, with the real encoder and the shipped decoder."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from centrosum import InputError, Summarizer
from centrosum.evaluation.judges import judge
from centrosum.files import shipped
from centrosum.text.tokens import words

GOOD = [
    "The battery lasts for days.",
    "Battery life is excellent.",
    "The battery life is great.",
    "I love the long battery life.",
    "The battery is really good.",
    "Fantastic battery life.",
]
BAD = [
    "The battery dies in an hour.",
    "Battery life is terrible.",
    "The battery life is poor.",
    "The battery is not good.",
]
SCREEN = ["The screen is bright and sharp.", "The screen is very sharp.", "A lovely bright screen."]


def test_abstractive_summaries_are_written_and_stay_within_their_evidence(summarizers, reviews):
    verdicts = []
    for product, texts in reviews.items():
        summary = summarizers["abstractive"].summarize(texts, words=60)
        verdicts += judge([(sentence.text, sentence.kind) for sentence in summary.sentences], texts)
        for sentence in summary.sentences:
            source = set(words(sentence.evidence[0].text))
            assert set(words(sentence.text)) - source <= {
                "the",
                "this",
                "these",
                "is",
                "are",
                product,
            }
    assert sum(verdict.new for verdict in verdicts) >= len(verdicts) / 2
    assert not any(verdict.unknown or (verdict.new and verdict.repeats) for verdict in verdicts)


def test_the_planted_themes_of_the_example_are_found(summarizer, reviews):
    text = summarizer.summarize(reviews["headphones"]).text.lower()
    assert all(theme in text for theme in ("sound", "battery", "noise", "microphone"))


def test_a_group_s_summary_depends_on_nothing_else(summarizer, reviews):
    first = summarizer.summarize(reviews["tent"], words=40)
    summarizer.summarize(reviews["kettle"], words=40)
    assert summarizer.summarize(reviews["tent"], words=40) == first


@pytest.mark.parametrize("length", [{}, {"sentences": 3}, {"words": 20}], ids=str)
def test_both_sides_of_a_disagreement_are_shown_together(summarizer, length):
    for_it, against, *rest = summarizer.summarize(SCREEN + BAD + GOOD, **length).sentences
    assert {evidence.text for evidence in for_it.evidence} <= set(GOOD)
    assert {evidence.text for evidence in against.evidence} <= set(BAD)
    assert for_it.support > against.support >= 3
    assert any(sentence.evidence[0].text in SCREEN for sentence in rest)


def test_a_minor_theme_is_dropped_unless_sentences_are_asked_for(summarizer):
    texts = [*GOOD, *BAD, *SCREEN, "The courier left the parcel next door."]
    assert "courier" not in summarizer.summarize(texts).text
    assert "courier" in summarizer.summarize(texts, sentences=14).text


def test_a_document_is_told_in_order_from_its_lead_without_dangling(summarizer):
    summary = summarizer.summarize(shipped("examples", "article.md"), words=120)
    starts = [sentence.evidence[0].start for sentence in summary.sentences]
    assert starts == sorted(starts) and len(starts) > 3
    assert "approved a plan" in summary.sentences[0].text
    openers = {words(sentence.text)[0] for sentence in summary.sentences}
    assert openers.isdisjoint({"it", "they", "he", "she", "this", "but", "however"})


def test_duplicates_count_as_support_and_appear_once(summarizer):
    summary = summarizer.summarize(["The lid sticks."] * 4 + ["THE LID STICKS!"], sentences=3)
    assert [(sentence.text, sentence.support) for sentence in summary.sentences] == [
        ("The lid sticks.", 5)
    ]
    assert summary.input_sentences == 5


def test_a_query_focuses_the_summary_or_says_that_nothing_matches(summarizer, reviews):
    focused = summarizer.summarize(reviews["headphones"], query="battery life", sentences=2)
    assert all("batter" in sentence.text.lower() for sentence in focused.sentences)
    assert len(focused.sentences) == 2
    missed = summarizer.summarize(reviews["headphones"], query="medieval tax law")
    assert not missed.sentences and "nothing matches" in missed.notes[0]


def test_a_ceiling_that_nothing_fits_is_reported(summarizer):
    summary = summarizer.summarize("The bridge will be closed all weekend.", words=2)
    assert (summary.text, summary.notes) == ("", ("no sentence fits in 2 words",))


@pytest.mark.parametrize("unit", ["x", "big ", "a, ", "the red lid and ", "however , "])
def test_one_endless_line_does_no_harm(summarizers, unit):
    texts = [unit * (20_000 // len(unit)), "The lid is good."]
    assert summarizers["abstractive"].summarize(texts, lines=True, words=9).text == texts[1]


ODD = ["It is.", "They were!", "(", "5", "No, but it was not.", "😀 😀", "İstanbul is big", "a_b"]


@settings(max_examples=25)
@given(
    texts=st.lists(st.sampled_from(GOOD + BAD + SCREEN + ODD), min_size=1, max_size=9),
    mode=st.sampled_from(["abstractive", "extractive"]),
    limit=st.integers(1, 14),
)
def test_lengths_hold_and_evidence_slices_back(summarizers, texts, mode, limit):
    texts = [*texts, "The strap is short."]
    summarize = summarizers[mode].summarize
    assert len(summarize(texts, words=limit).text.split()) <= limit
    distinct = len(summarize(texts, sentences=999).sentences)
    summary = summarize(texts, sentences=limit)
    assert len({sentence.text for sentence in summary.sentences}) == min(limit, distinct)
    assert len(summary.sentences) == min(limit, distinct)
    for sentence in summary.sentences:
        assert 1 <= sentence.support <= summary.input_sentences
        for evidence in sentence.evidence:
            assert evidence.text in {text[evidence.start : evidence.end] for text in texts}


@pytest.mark.parametrize(
    "options",
    [{"clusters": 3}, {"clusters": 3, "decoding": "plain", "beam": 3}, {"bandwidth": 0.8}],
    ids=str,
)
def test_the_paper_s_way_gives_each_cluster_a_sentence(minilm, options):
    summary = Summarizer(encoder=minilm, **options).summarize(GOOD + BAD + SCREEN)
    assert sum(sentence.support for sentence in summary.sentences) == 13
    assert len(summary.sentences) == options.get("clusters", 2)
    assert "batter" in summary.sentences[0].text.lower()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mode": "abstractive", "selector": "lexrank"}, "makes no clusters"),
        ({"mode": "abstractive", "language": "de"}, "writes English"),
        ({"mode": "extractive", "decoding": "plain"}, "do not apply"),
        ({"selector": "lead", "clusters": 2}, "does not apply"),
        ({"clusters": 2, "bandwidth": 0.5}, "applies to mean-shift"),
        ({"bandwidth": float("nan")}, "above 0"),
        ({"clusters": 2.5}, "whole number"),
        ({"mode": "creative"}, "unknown mode"),
    ],
)
def test_conflicting_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        Summarizer(**options)


@pytest.mark.parametrize(
    ("documents", "options", "message"),
    [
        ([], {}, "no text"),
        ([" \n"], {}, "no text"),
        (GOOD, {"words": 0}, "whole number"),
        (GOOD, {"words": 9, "sentences": 2}, "not both"),
        (GOOD, {"query": " "}, "query is empty"),
    ],
)
def test_bad_requests_are_refused(summarizers, documents, options, message):
    with pytest.raises(InputError, match=message):
        summarizers["extractive"].summarize(documents, **options)
