"""Synthetic conversations, in the forms that meeting programs save."""

import io

import needs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from centrosum.errors import InputError
from centrosum.readers import as_documents, limits, read_documents
from centrosum.system.files import shipped
from centrosum.text.splitting import split_sentences

TURNS = [
    ("Host", "So, um, the rota starts on Monday."),
    ("Guest 2", "Mm-hmm. Yeah. We need, uh, two more people."),
    ("Host", "I I will ask the, the finance team."),
    ("Guest 2", "Okay. [laughter] Friday is, you know, too late."),
]
MINUTED = [
    ("Host", "The rota starts on Monday."),
    ("Guest 2", "We need two more people."),
    ("Host", "I will ask the finance team."),
    ("Guest 2", "Friday is too late."),
]


def minuted(documents):
    found = [(each, sentence) for each in documents for sentence in split_sentences(each)]
    assert all(s.text == each.text[s.start : s.end] for each, s in found)
    return [(each.speaker_at(sentence.start), sentence.cleaned) for each, sentence in found]


def written(form):
    return "".join(form.format(n=n, m=n + 1, who=w, words=s) for n, (w, s) in enumerate(TURNS, 1))


VTT_TIMES = "00:00:0{n}.000 --> 00:00:0{m}.000"
SRT = "{n}\n00:00:0{n},000 --> 00:00:0{m},000\n"
FORMS = {
    "voices.vtt": "WEBVTT\n\nNOTE Not this.\n\n"
    + written("a1/{n}-0\n" + VTT_TIMES + " align:start\n<v {who}>{words}</v>\n\n"),
    "names.vtt": "WEBVTT\n\n" + written("{n}\n00:0{n}.000 --> 00:0{m}.000\n{who}: {words}\n\n"),
    "headless.vtt": written(VTT_TIMES + "\n<v {who}>{words}\n\n"),
    "a.srt": written(SRT + "{who}: <i>{words}</i>\n\n"),
    "srt.txt": "\n" + written(SRT + ">> {who}: {words} \n \n"),
    "colons.txt": "Weekly meeting\nDate: 3 March\nPresent: Host\n\n" + written("{who}: {words}\n"),
    "times.txt": written("[00:0{n}:10] {who}: {words}\n"),
    "after.txt": written("{who} (00:0{n}):\n{words}\n\n"),
    "bare.txt": written("{who}   0:0{n}\n{words}\n\n"),
    "boxed.txt": written("[{who}] 10:00:0{n}\n{words}\n\n"),
    "stamps.txt": written("00:0{n}:00\n\n{who}: {words}\n"),
    "cues.txt": written("0:0:{n}.0 --> 0:0:{m}.0\n{who}\n{words}\n"),
    "chat.txt": written("10:00:0{n} From {who} to Everyone:\n\t{words}\n"),
    "bold.md": "# Weekly meeting\n\n" + written("**{who}:** {words}\n\n"),
    "rows.csv": "speaker,text\n" + written('{who},"{words}"\n'),
    "cell.csv": 'id,text\n1,"' + written("{who}: {words}\n") + '"\n',
}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_minutes(read, name, ending):
    assert minuted(read(name, FORMS[name].replace("\n", ending))) == MINUTED


def test_a_string_and_a_word_file(read):
    assert minuted(as_documents(FORMS["colons.txt"])) == MINUTED
    document = needs.module("docx").Document()
    for number, (who, words) in enumerate(TURNS):
        paragraph = document.add_paragraph()
        paragraph.add_run(f"{who}   ").bold = True
        paragraph.add_run(f"0:0{number}\n{words}")
    document.save(stream := io.BytesIO())
    assert minuted(read("a.docx", stream.getvalue())) == MINUTED


def as_srt(cues):
    return "".join(
        f"{n + 1}\n00:{n:02}:00,000 --> 00:{n + 1:02}:00,000\n{cue}\n\n"
        for n, cue in enumerate(cues)
    )


WORDS = "The new rota starts on Monday. We need two more people for the evening shift.".split()


@given(st.lists(st.sampled_from(" \n|"), min_size=len(WORDS), max_size=len(WORDS)))
def test_where_cues_break_changes_nothing(tmp_path_factory, gaps):
    cues = "".join(map(str.__add__, WORDS, gaps)).strip("|\n").split("|")
    (path := tmp_path_factory.mktemp("cues") / "a.srt").write_text(as_srt(cues))
    assert [said for _, said in minuted(read_documents([path]))] == [
        "The new rota starts on Monday.",
        "We need two more people for the evening shift.",
    ]


def test_rolling_captions_say_each_line_once(sentences):
    cues = ["the rota starts", "the rota starts\non monday", "on monday\nat nine"]
    assert sentences("a.srt", as_srt(cues)) == ["The rota starts on monday at nine"]


def test_a_dash_changes_the_speaker_and_a_lone_colon_does_not(read):
    cues = ["- The rota starts\n- Not before June.", "Remember: it is late."]
    expected = ["The rota starts", "Not before June.", "Remember: it is late."]
    assert minuted(read("a.srt", as_srt(cues))) == [(None, said) for said in expected]


@pytest.mark.parametrize(
    ("spoken", "said"),
    [
        ("So well , this uh should be it .", "This should be it."),
        ("Well, uh, I, I'd wait {vocalsound} a we- week.", "I'd wait a week."),
        ("I could, yeah, I could live with that.", "I could live with that."),
        *[
            (sentence, sentence)
            for sentence in (
                "So far the ER had had 5 mm of rain in twenty twenty.",
                "No one would like it, as you know.",
                "Right turns are well marked.",
            )
        ],
    ],
)
def test_fillers_go_and_meaning_stays(read, spoken, said):
    assert minuted(read("a.txt", written("{who}: {words}\n") + f"Host: {spoken}"))[-1][1] == said


@pytest.mark.parametrize(
    "text",
    [
        "Pros: It is light.\nCons: It is loud.\n" * 3,
        "Name: Kettle\nRating: 5\nReview: It is light.\n" * 3,
        "Item: kettle\nColour: red\nRemarks: It is light.\n" * 3,
        "Kettle: It is light.\nTent: It leaks.\nLamp: It hums.\n",
        "It is light.\n" * 90 + "Host: It is.\nGuest: It is not.\n" * 2,
    ],
)
def test_other_labels_are_not_speakers(read, text):
    assert not read("a.txt", text)[0].turns


def test_bad_subtitles_are_named(read, caplog, monkeypatch):
    with pytest.raises(InputError, match=r"a\.vtt: not WebVTT or SRT"):
        read("a.vtt", "Only prose.")
    read("a.vtt", FORMS["names.vtt"].replace("00:02.000 -->", "2 -->"))
    assert "left out malformed cues: 1 of 4" in caplog.text
    monkeypatch.setattr(limits, "MAX_MARKUP_BYTES", 100)
    with pytest.raises(InputError, match="larger than the limit"):
        read("a.srt", FORMS["a.srt"])


def test_the_example_meeting():
    found = minuted(read_documents([shipped("examples", "meeting.vtt")]))
    assert len({speaker for speaker, _ in found}) == 6
    said = "Card payments still fail about one time in twenty on the test site."
    assert ("Developer", said) in found
    assert not [said for _, said in found if {"um", "uh"} & set(said.replace(",", "").split())]
