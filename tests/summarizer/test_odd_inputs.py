"""Tiny and odd inputs, in both default modes and with the papers' selectors."""

import pytest
from guests import NON_ANSWERS, POINTS

from centrosum import InputError, Summarizer
from centrosum.selection import selector_names

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

ONE = "The lid sticks."
ODD = {
    "one sentence": [ONE],
    "all identical": [ONE] * 9,
    "non-answers": NON_ANSWERS,
    "digits": ["5", "10", "3"],
    "one huge sentence": ["the red lid and " * 80],
    "scraps": ["😀", "(", "a_b", "İstanbul is big", "5"],
}
LENGTHS = [{}, {"words": 10}, {"sentences": 2}]
NOT_THE_PAPERS = ("consensus", "mead", "opinosis")
WAYS = [
    {"mode": "abstractive"},
    {"mode": "extractive"},
    {"clusters": 3},
    *({"selector": name} for name in selector_names() if name not in NOT_THE_PAPERS),
]


@pytest.fixture(scope="module", params=WAYS, ids=lambda way: str(*way.values()))
def any_way(request):
    return Summarizer(**request.param)


def test_the_counts_add_up_and_the_length_holds(any_way):
    for name, texts in ODD.items():
        for length in LENGTHS:
            summary, case = any_way.summarize(texts, with_map=True, **length), (name, length)
            assert summary.sentences or summary.notes, case
            assert len(summary.text.split()) <= length.get("words", 999), case
            assert len(summary.sentences) <= length.get("sentences", 999), case
            coded = {member.row for theme in summary.sentences for member in theme.members}
            assert summary.non_answers <= summary.uncoded_documents, case
            assert len(coded) <= summary.input_documents - summary.uncoded_documents, case
            for theme in summary.sentences:
                assert 1 <= theme.documents <= summary.input_documents <= len(texts), case
                assert theme.evidence and 1 <= len(theme.label.split()) <= 3, case


@pytest.mark.parametrize("copies", [1, 9])
def test_a_single_sentence_is_its_own_summary(any_way, copies):
    (theme,) = any_way.summarize([ONE] * copies).sentences
    assert (theme.text.lower(), theme.documents) == (ONE.lower(), copies)


def test_emoji_and_punctuation_are_no_text(summarizer):
    with pytest.raises(InputError, match="no text"):
        summarizer.summarize(["😀", "👍 👍", "...", "?"])


@pytest.mark.parametrize("length", [{}, {"words": 10}], ids=str)
@pytest.mark.parametrize("name", ["non-answers", "digits"])
def test_non_answers_alone_give_no_theme_and_say_so(summarizer, name, length):
    summary = summarizer.summarize(ODD[name], **length)
    assert (summary.text, summary.notes) == ("", ("there are only non-answers",))
    assert summary.non_answers == summary.input_documents > 0


@pytest.mark.parametrize("unit", ["x", "big ", "a, ", "the red lid and ", "however , "])
def test_one_endless_line_does_no_harm(summarizers, unit):
    texts = [unit * (20_000 // len(unit)), "The lid is good."]
    assert summarizers["abstractive"].summarize(texts, lines=True, words=9).text == texts[1]


@pytest.mark.parametrize(
    "options",
    [{"clusters": 2}, {"clusters": 2, "decoding": "plain", "beam": 2}, {"bandwidth": 0.95}],
    ids=str,
)
def test_the_paper_s_way_gives_each_cluster_a_sentence(remembering, options):
    subjects = [POINTS["kind staff"][:6], POINTS["wifi"][:3]]
    summary = Summarizer(encoder=remembering, **options).summarize(
        subjects[1] + subjects[0], with_map=True
    )
    found = [{member.text for member in theme.members} for theme in summary.sentences]
    assert found == [set(texts) for texts in subjects]
