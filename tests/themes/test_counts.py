"""The number beside a sentence measures that sentence."""

from collections import Counter

import pytest
from guests import (
    BAD,
    EVERYTHING,
    GOOD,
    NON_ANSWERS,
    POINTS,
    REMARKS,
    STRAYS,
    members,
    point_of,
    theme_on,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from centrosum import Summarizer

PRAISE = {"big room", "kind staff", "location"}
LENGTHS = [{}, {"words": 60}, {"sentences": 7}]


@pytest.fixture(scope="module")
def summary(summarizer):
    return summarizer.summarize(EVERYTHING, with_map=True)


@pytest.mark.parametrize("point", POINTS)
def test_each_point_is_found_with_its_members_and_its_side(summary, point):
    theme, wanted = theme_on(point, summary), set(POINTS[point])
    right = members(theme) & wanted
    assert len(right) >= 0.6 * len(wanted) and len(right) >= 0.75 * theme.documents
    assert theme.sentiment == ("positive" if point in PRAISE else "negative")


def test_themes_are_numbered_from_the_largest_and_bare_verdicts_come_last(summary):
    order = [(theme.verdict, -theme.documents) for theme in summary.sentences]
    assert order == sorted(order)
    assert {(t.sentiment, t.label) for t in summary.sentences if t.verdict} == {
        ("positive", "overall"),
        ("negative", "overall"),
    }
    assert [theme.id for theme in summary.sentences] == list(range(1, len(order) + 1))


@pytest.mark.parametrize("points", [("big room", "small room"), ("kind staff", "rude staff")])
def test_praise_and_complaint_on_one_subject_are_counterparts(summary, points):
    praise, complaint = (theme_on(point, summary) for point in points)
    assert (praise.counterpart, complaint.counterpart) == (complaint.id, praise.id)
    assert theme_on("wifi", summary).counterpart is None


@pytest.mark.parametrize("length", [{}, {"words": 200}], ids=str)
def test_a_huge_room_does_not_count_a_small_one(summarizer, length):
    themes = summarizer.summarize(EVERYTHING, with_map=True, **length).sentences
    (huge,) = (members(theme) for theme in themes if "The room was huge." in members(theme))
    assert huge.isdisjoint({"It was pretty small.", "The room was tiny."})


def test_denied_praise_is_not_counted_as_praise(summarizer):
    easy = ["The app is easy to use.", "Very easy to use.", "It is simple to use.", "So intuitive."]
    denied = ["The app is not easy to use.", "The staff are not friendly at all."]
    themes = summarizer.summarize([*EVERYTHING, *easy, denied[0]], with_map=True).sentences
    praised = {text for t in themes if t.sentiment == "positive" for text in members(t)}
    assert praised >= {easy[0], "The staff were friendly."} and praised.isdisjoint(denied)


def test_nothing_to_improve_is_no_complaint(summarizers):
    content = ["Nothing, it was all great.", "Nothing all was lovely.", "Nothing very pleased."]
    themes = summarizers["extractive"].summarize(EVERYTHING + content, with_map=True).sentences
    blamed = {text for t in themes if t.sentiment == "negative" for text in members(t)}
    assert "Terrible." in blamed and blamed.isdisjoint(content)


def test_a_record_counts_once_towards_a_theme_and_may_count_towards_several(summarizer):
    wifi, price = POINTS["wifi"], POINTS["price"]
    others = [text for text in REMARKS if text not in wifi + price]
    records = [" ".join(wifi[:3] + price[:1]), *wifi[3:], *price[1:], *others]
    summary = summarizer.summarize(records, with_map=True)
    on_wifi, on_price = theme_on("wifi", summary), theme_on("price", summary)
    assert (on_wifi.support, on_wifi.documents) == (len(wifi), len(wifi) - 2)
    assert summary.input_documents == len(records)
    assert {*summary.coded_frame().theme_ids.iloc[0].split(";")} == {
        str(on_wifi.id),
        str(on_price.id),
    }


def test_one_writer_s_rant_is_no_theme(summarizer):
    others = [text for text in REMARKS if text not in POINTS["wifi"]]
    summary = summarizer.summarize([" ".join(POINTS["wifi"][:5]), *others], with_map=True)
    assert "wifi" not in map(point_of, summary.sentences)


@pytest.mark.parametrize("length", LENGTHS, ids=str)
def test_counts_rows_evidence_and_map_tell_of_one_assignment(summarizer, length):
    records = [*EVERYTHING, "", f"{REMARKS[0]} {REMARKS[1]} {REMARKS[-1]}"]
    summary = summarizer.summarize(records, with_map=True, **length)
    rows = [cell.split(";") if cell else [] for cell in summary.coded_frame().theme_ids]
    assert Counter(name for row in rows for name in row) == {
        str(theme.id): theme.documents for theme in summary.sentences
    }
    assert summary.input_documents - summary.uncoded_documents == sum(map(bool, rows))
    for index, theme in enumerate(summary.sentences):
        # Units that stand side by side in one theme are one member.
        units = {point.text for point in summary.points if point.theme == index}
        assert all(any(text in member for member in members(theme)) for text in units)
        assert all(any(text in member for text in units) for member in members(theme))
        assert all(str(theme.id) in rows[evidence.row - 1] for evidence in theme.evidence)


def test_a_count_does_not_depend_on_how_many_themes_are_shown(summarizer, summary):
    few = summarizer.summarize(EVERYTHING, sentences=2, with_map=True).sentences
    assert [members(theme) for theme in few] == [
        members(theme_on(point_of(t), summary)) for t in few
    ]


@pytest.mark.parametrize("length", [{}, {"words": 60}, {"sentences": len(POINTS) + 2}], ids=str)
def test_pasted_copies_join_no_unrelated_theme_and_are_noted(summarizer, length):
    scam = "This hotel is a total scam"
    summary = summarizer.summarize(EVERYTHING + [scam] * 50, with_map=True, **length)
    (theme,) = (theme for theme in summary.sentences if scam in members(theme))
    assert members(theme) <= {scam, *BAD, "Not worth the money."} and theme.sentiment == "negative"
    (note,) = summary.notes
    assert f"theme {theme.id}: 50 of" in note and scam in note
    assert all(other.documents < 15 for other in summary.sentences if other is not theme)


def test_pasted_copies_do_not_swell_another_point_on_their_subject(summarizer):
    smoke = "The room smelled of smoke."
    summary = summarizer.summarize(EVERYTHING + [smoke] * 50, with_map=True)
    assert (summary.sentences[0].text, members(summary.sentences[0])) == (smoke, {smoke})


def test_a_pasted_text_of_several_sentences_is_noted_once_a_theme(summarizer):
    pasted = "The room smelled of smoke. Our room really smelled of smoke."
    (note,) = summarizer.summarize(EVERYTHING + [pasted] * 50).notes
    assert note.startswith("theme 1: 50 of its 50 records")


def test_there_is_no_note_without_cause(summary):
    assert summary.notes == () and not summary.support_estimated


@pytest.mark.parametrize("length", LENGTHS, ids=str)
def test_non_answers_are_counted_apart_however_many(summarizer, length):
    blank = ["No comment", "Nothing really", "Thank you", "Hello", "Did not answer"] * 10
    polite = "Hello. The WiFi was slow in our room. Thank you."
    summary = summarizer.summarize([*REMARKS, *blank, polite], with_map=True, **length)
    assert summary.non_answers == len(blank) <= summary.uncoded_documents
    assert summary.sentences
    assert all(members(theme).isdisjoint(NON_ANSWERS) for theme in summary.sentences)


def test_strays_are_in_no_theme(summary):
    assert all(members(theme).isdisjoint(STRAYS) for theme in summary.sentences)
    assert summary.uncoded_documents >= summary.non_answers + len(STRAYS)


def test_bare_verdicts_do_not_swell_a_point(summary):
    points = [members(theme) for theme in summary.sentences if point_of(theme)]
    assert all(said.isdisjoint({"Great!", "Very good.", *BAD}) for said in points)


def outline(summary):
    themes = [(t.text, t.label, t.sentiment, t.support, t.documents) for t in summary.sentences]
    return themes, summary.uncoded_documents, summary.non_answers, summary.notes


RECORDS = st.lists(
    st.lists(st.sampled_from(EVERYTHING + [text.upper() for text in GOOD]), min_size=1, max_size=3),
    min_size=15,
    max_size=30,
)


@settings(max_examples=10)
@given(records=RECORDS, length=st.sampled_from([*LENGTHS, {"query": "staff"}]), data=st.data())
def test_the_order_of_rows_changes_nothing(summarizer, records, length, data):
    texts = [*map(" ".join, records), REMARKS[0]]
    shuffled = data.draw(st.permutations(texts))
    assert outline(summarizer.summarize(shuffled, **length)) == outline(
        summarizer.summarize(texts, **length)
    )


@pytest.mark.parametrize("count", [5, 99])
def test_not_even_ties_go_by_the_order_of_rows(summarizer, count):
    texts = [text for some in POINTS.values() for text in some[:3]]
    one, other = (summarizer.summarize(each, sentences=count) for each in (texts, texts[::-1]))
    assert outline(one) == outline(other)


def test_neither_the_seed_nor_the_encoder_s_batches_change_anything():
    one, other = (Summarizer(seed=seed, cache=False) for seed in (0, 7))
    assert outline(one.summarize(EVERYTHING)) == outline(other.summarize(EVERYTHING[::-1]))
