"""Lengths, evidence and documents in the two default modes, with the shipped models."""

import pytest
from guests import EVERYTHING, REMARKS, STRAYS
from hypothesis import given, settings
from hypothesis import strategies as st

from centrosum.system.files import shipped
from centrosum.text.tokens import words

ODD = ["It is.", "They were!", "No, but it was not.", "İstanbul is big.", "The a_b is 😀."]
DISTINCT = st.lists(st.sampled_from(REMARKS + ODD), min_size=1, max_size=12, unique=True)
ARTICLE = shipped("examples", "article.md")


def test_the_planted_themes_of_the_example_are_found(summarizer, reviews):
    text = summarizer.summarize(reviews["headphones"]).text.lower()
    assert all(theme in text for theme in ("sound", "battery", "noise"))
    assert "mic" in text or "calls" in text


def test_a_group_s_summary_depends_on_nothing_else(summarizer, reviews):
    first = summarizer.summarize(reviews["tent"], words=40)
    summarizer.summarize(reviews["kettle"], words=40)
    assert summarizer.summarize(reviews["tent"], words=40) == first


@settings(max_examples=15)
@given(texts=DISTINCT, copies=st.integers(1, 3), count=st.integers(1, 14))
def test_a_number_of_sentences_is_exact(summarizer, texts, copies, count):
    summary = summarizer.summarize(texts * copies, sentences=count)
    stated = [theme.text.lower() for theme in summary.sentences]
    assert len(stated) == len(set(stated)) == min(count, len(texts))
    assert summary.input_sentences == copies * len(texts)
    assert all(theme.documents and theme.evidence for theme in summary.sentences)


@settings(max_examples=15)
@given(texts=DISTINCT, ceiling=st.integers(1, 40))
def test_a_number_of_words_is_a_ceiling(summarizer, texts, ceiling):
    summary = summarizer.summarize([*texts, "The strap broke."], words=ceiling)
    assert len(summary.text.split()) <= ceiling
    assert summary.sentences or ceiling < 3


def test_most_of_a_ceiling_is_used_where_there_is_enough_to_say(summarizer, reviews):
    assert 25 <= len(summarizer.summarize(reviews["kettle"], words=40).text.split()) <= 40


def test_a_ceiling_that_nothing_fits_is_reported(summarizer):
    summary = summarizer.summarize("The bridge will be closed all weekend.", words=2)
    assert (summary.text, summary.notes) == ("", ("no sentence fits in 2 words",))


def test_what_one_writer_says_is_dropped_unless_sentences_are_asked_for(summarizer):
    texts = [*REMARKS, STRAYS[0]]
    assert STRAYS[0] not in summarizer.summarize(texts).text
    assert STRAYS[0] in summarizer.summarize(texts, sentences=len(texts)).text


@pytest.mark.parametrize("length", [{}, {"words": 40}, {"sentences": 4}], ids=str)
def test_evidence_slices_its_record_and_no_record_is_cited_twice(summarizer, length):
    # Neighbours make one point, so most records could be cited twice.
    records = [
        f"  {one}\n{other} " for one, other in zip(REMARKS[::2], REMARKS[1::2], strict=False)
    ]
    summary = summarizer.summarize(records, **length)
    assert any(theme.support > theme.documents for theme in summary.sentences)
    for theme in summary.sentences:
        rows = [evidence.row for evidence in theme.evidence]
        assert len(rows) == len(set(rows)) == min(theme.documents, 5)
        for evidence in theme.evidence:
            assert records[evidence.row - 1][evidence.start : evidence.end] == evidence.text
            assert evidence.text in REMARKS


def test_a_quote_is_its_own_first_evidence(summarizers):
    themes = summarizers["extractive"].summarize(EVERYTHING).sentences
    assert themes and all(theme.evidence[0].text == theme.text for theme in themes)


@pytest.mark.parametrize("length", [{}, {"words": 120}], ids=str)
def test_a_document_is_told_in_order_from_its_lead_without_dangling(summarizer, length):
    themes = summarizer.summarize(ARTICLE, **length).sentences
    starts = [theme.evidence[0].start for theme in themes]
    assert starts == sorted(starts) and len(starts) > 3
    assert "approved a plan" in themes[0].text
    assert {theme.sentiment for theme in themes} == {"neutral"}
    openers = {words(theme.text)[0] for theme in themes}
    assert openers.isdisjoint({"it", "they", "he", "she", "this", "but", "however"})


def test_several_articles_on_one_story_open_with_its_news_and_go_on(summarizer):
    themes = summarizer.summarize(shipped("examples", "story"), words=120).sentences
    assert "closed" in themes[0].text
    assert themes[0].documents > 1
    assert len({theme.evidence[0].source for theme in themes}) >= 3


def test_duplicates_count_as_support_and_appear_once(summarizer):
    summary = summarizer.summarize(["THE LID STICKS!"] + ["The lid sticks."] * 4, sentences=3)
    assert [(theme.text, theme.support) for theme in summary.sentences] == [("The lid sticks.", 5)]
    assert summary.input_sentences == 5
