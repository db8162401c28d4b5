"""A sentence that makes several points gets a code for each. All text here is synthetic."""

import pytest
from guests import EVERYTHING, POINTS, REMARKS, members, theme_on
from hypothesis import given
from hypothesis import strategies as st

from centrosum import InputError
from centrosum.system.files import shipped
from centrosum.themes.units import located


@pytest.fixture
def quoting(summarizers):
    return summarizers["extractive"]


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("Great food but rude staff", ["Great food", "rude staff"]),
        ("Traffic displacement; longer journeys", ["Traffic displacement", "longer journeys"]),
        ("The bed was comfy, and parking was free.", ["The bed was comfy", "parking was free."]),
        ("Checked | The lift is broken.", ["Checked", "The lift is broken."]),
        ("The staff were friendly and welcoming.", None),
        ("I left because the room smelled of smoke.", None),
    ],
)
def test_a_sentence_is_cut_between_its_points(quoting, text, units):
    assert list(quoting.study([text]).units.texts) == (units or [text])


@pytest.mark.parametrize(
    "text",
    [
        "Great location but the staff were rude.",
        "<p>Great   location</p> but the staff were ruuuuude !",
        "GREAT LOCATION , BUT THE STAFF WERE RUDE",
    ],
)
def test_each_point_has_its_code_and_its_own_offsets(quoting, text):
    summary = quoting.summarize([text, *REMARKS], with_map=True)
    location, rude = theme_on("location", summary), theme_on("rude staff", summary)
    assert {*summary.coded_frame().theme_ids[0].split(";")} == {str(location.id), str(rude.id)}
    for theme, own, other in ((location, "location", "staff"), (rude, "staff", "location")):
        (found,) = (each for each in theme.members if each.row == 1)
        assert text[found.start : found.end] == found.text
        assert own in found.text.lower() and other not in found.text.lower()


@given(shown=st.text("ab c", min_size=1), written=st.text("aB c", min_size=1), data=st.data())
def test_a_unit_is_always_located_within_its_sentence(shown, written, data):
    start = data.draw(st.integers(0, len(shown) - 1))
    end = data.draw(st.integers(start + 1, len(shown)))
    first, last = located(shown, (start, end), written)
    assert 0 <= first < last <= len(written)


def test_nothing_is_an_answer_that_is_counted_and_stays_in_the_base(quoting):
    nothing, others = ["None", "Nothing", "nothing really", "None."] * 3, ["No comment", "Thanks"]
    summary = quoting.summarize([*REMARKS, *nothing, *others])
    assert (summary.nothing_answers, summary.non_answers) == (12, 14)
    assert summary.input_documents == len(REMARKS) + 14


@pytest.mark.parametrize(
    "phrase",
    ["Stay confirmed by the manager on day {} | ", "The caller rents a flat in block {}. "],
)
def test_a_set_phrase_makes_no_theme(quoting, phrase):
    records = [phrase.format(number) + text for number, text in enumerate(REMARKS)]
    summary = quoting.summarize(records, with_map=True)
    said = [text for theme in summary.sentences for text in members(theme)]
    assert len(said) > 40 and not any(phrase[:12] in text for text in said)


def test_a_complaint_that_a_form_adds_to_every_record_makes_no_theme(quoting):
    summary = quoting.summarize([f"{text} The caller was not contacted again." for text in REMARKS])
    assert "caller" not in summary.text and len(summary.sentences) >= len(POINTS) - 1


def test_an_opinion_that_many_word_alike_is_still_a_theme(quoting):
    noisy = "The air conditioning is too noisy."
    summary = quoting.summarize([f"{text} {noisy}" for text in REMARKS[::3]] + REMARKS)
    assert summary.sentences[0].text == noisy


def test_a_subject_holds_its_themes_and_counts_a_record_once(quoting):
    both = f"{POINTS['kind staff'][0]} {POINTS['rude staff'][0]}"
    summary = quoting.summarize(
        [*EVERYTHING, both, "The staff should wear name badges."], with_map=True
    )
    kind, rude = theme_on("kind staff", summary), theme_on("rude staff", summary)
    staff = summary.subject_of(kind)
    assert staff is summary.subject_of(rude) and staff.label == "staff"
    rows = summary.coded_frame()
    assert [str(staff.id) in ids.split(";") for ids in rows.subject_ids].count(
        True
    ) == staff.documents
    assert (rows.theme_ids.iloc[-1], rows.subject_ids.iloc[-1]) == ("", str(staff.id))
    in_both = [{str(kind.id), str(rude.id)} & {*ids.split(";")} for ids in rows.theme_ids]
    assert len(in_both[-2]) == 2 and rows.subject_ids.iloc[-2] == str(staff.id)
    assert all(str(staff.id) in ids.split(";") for ids in rows.subject_ids[[*map(bool, in_both)]])
    assert summary.subject_of(theme_on("wifi", summary)) is not staff
    assert all(theme.subject is None for theme in summary.sentences if theme.verdict)


def test_the_genre_is_guessed_said_and_can_be_given(quoting):
    article = shipped("examples", "article.md")
    guessed, given = quoting.summarize(article), quoting.summarize(article, genre="feedback")
    assert (guessed.genre, given.genre) == ("prose", "feedback")
    assert "--genre feedback" in guessed.notes[0] and not given.notes and not guessed.subjects
    with pytest.raises(InputError, match="unknown genre 'poetry'"):
        quoting.summarize(article, genre="poetry")


def test_where_most_of_the_text_is_repeated_it_still_makes_themes(quoting):
    forms = "It went wrong on trip {} all over again", "They lost it on trip {} all over again"
    records = [". ".join(form.format(number) for form in forms) + "." for number in range(30)]
    assert len(quoting.summarize(records).subjects) >= 1
