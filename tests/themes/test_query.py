"""A query goes through the same assignment as the themes."""

import gzip
import json
import re
from itertools import islice

import pytest
from guests import EVERYTHING, POINTS, members, point_of


def test_it_finds_what_says_the_same_in_other_words_and_counts_it(summarizer):
    summary = summarizer.summarize(EVERYTHING, query="wifi", with_map=True)
    matched, total = len(POINTS["wifi"]), summary.input_documents
    assert summary.matched_documents == matched and total > 70
    assert summary.notes == (f"{matched} of {total} records match the query 'wifi'",)
    assert set().union(*map(members, summary.sentences)) == set(POINTS["wifi"])
    assert summary.uncoded_documents == total - matched


def test_it_keeps_both_sides_and_each_whole(summarizer):
    summary = summarizer.summarize(EVERYTHING, query="staff", with_map=True)
    kind, rude = summary.sentences[:2]
    assert (point_of(kind), point_of(rude)) == ("kind staff", "rude staff")
    assert kind.documents >= 8 and rude.documents >= 4


def test_a_record_matches_once(summarizer):
    wifi = POINTS["wifi"]
    records = [" ".join(wifi[:4]), *(text for text in EVERYTHING if text not in wifi[:4])]
    assert summarizer.summarize(records, query="wifi").matched_documents == len(wifi) - 3


def test_one_mention_is_enough(summarizer):
    summary = summarizer.summarize(EVERYTHING, query="pigeons")
    assert (summary.text, summary.matched_documents) == ("A pigeon landed on the balcony.", 1)


def test_lengths_hold(summarizer, reviews):
    summary = summarizer.summarize(reviews["headphones"], query="battery life", sentences=2)
    records = [reviews["headphones"][theme.evidence[0].row - 1] for theme in summary.sentences]
    assert len(records) == 2 and all(re.search("batter|charg", text.lower()) for text in records)


def test_nothing_matching_is_said(summarizer):
    summary = summarizer.summarize(EVERYTHING, query="medieval tax law")
    assert not summary.sentences and "nothing matches" in summary.notes[0]
    assert summary.matched_documents == 0 and summary.uncoded_documents == summary.input_documents


@pytest.fixture(scope="module")
def restaurants(data_folder):
    with gzip.open(data_folder / "text" / "restaurants.jsonl.gz", "rt", encoding="utf-8") as file:
        return [json.loads(line)["text"] for line in islice(file, 300)]


def test_real_reviews_on_price_are_found_without_the_word(summarizers, restaurants):
    summary = summarizers["extractive"].summarize(restaurants, query="price")
    literal = sum(bool(re.search(r"\bprice", text, re.I)) for text in restaurants)
    plain = sum(bool(re.search(r"pric|expensive|cost|\$|money", t, re.I)) for t in restaurants)
    assert literal < 0.75 * plain <= summary.matched_documents <= 1.5 * plain


@pytest.mark.parametrize("query", ["medieval tax law", "battery life", "login"])
def test_real_reviews_do_not_match_what_they_never_speak_of(summarizers, restaurants, query):
    assert summarizers["extractive"].summarize(restaurants, query=query).matched_documents <= 3
