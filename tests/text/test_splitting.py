import ast
import re
import textwrap
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import centrosum
from centrosum.errors import InputError
from centrosum.text.document import Document
from centrosum.text.splitting import split_sentences

PROSE = (
    "The ferry to the outer islands will run twice a day from May, the harbour office said on "
    "Monday. Fares stay as they were last summer, although bicycles now cost extra. Dr. Example of "
    "the island clinic called the change overdue. A second boat is being refitted in the north."
)


def split(text, language="en", lines=False, row=None):
    found = split_sentences(Document(text, row=row), language, lines)
    assert all(sentence.text == text[sentence.start : sentence.end] for sentence in found)
    return [" ".join(sentence.text.split()) for sentence in found]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Bring fruit (e.g. Bramley apples), i.e. something sharp.", "Bake it."],
        ["It weighs approx. 3 kg incl. the case.", "That is light."],
        ["It works for me.", "Battery life is ok.", "I said I won't.", "Nobody listened."],
        ["It has pens, pads, etc.", "Shipping took a week."],
        ["See Eq. (3) and Figs. 2 and 4.", "As Example et al. [33] found, it holds."],
        ["Results are in Table ??.", "They are poor."],
        ["It opens at 2 p.m. Saturday.", "Ask Dr. Who."],
        ["Go to www.Example.com for ASP.NET help.", "It is free."],
        ['The 12" model is fine.', 'The 15" model is not.', "Get the first."],
        ["It broke (again.", "I sent it back [twice.", "Avoid."],
        ['He said "Stop. Go home." and left.', "We stayed."],
        ["“Is it safe?” she asked.", "It was."],
        ['"It leaks.', "It smells.", 'Avoid it."'],
        ["He wrote: “It leaked.", "Nobody came.", "We left.”", "That was all."],
        ["We won by 3 pts. on the day.", "Good."],
        ["Section 4.1(a)(ii) applies.", "Clause 9.B[2]* does not."],
        ["NEVER AGAIN.", "IT DID NOT WORK FOR ME.", "DO NOT BUY!"],
        ["the room was fine .", "the staff were not ."],
    ],
)
def test_english_boundaries(sentences):
    assert split(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    ("language", "gap", "sentences"),
    [
        ("de", " ", ["„Der Zug fällt aus.“", "Er fährt z. B. am 3. Okt. wieder.", "Gut."]),
        ("de-AT", " ", ["Es sind ca. 40 Plätze.", "Der 2. Stock ist zu."]),
        ("fr", " ", ["« C'est fini. »", "M. Exemple est venu.", "Vraiment ?"]),
        ("es", " ", ["¿Es bueno?", "El Sr. Ejemplo dice que sí."]),
        ("zh_CN", "", ["电池很耐用。", "屏幕太暗！", "值得买吗？"]),
        ("ja", "", ["部屋は広いです。", "「朝食が少ない。」と言った。"]),
        ("hi", " ", ["यह अच्छा है।", "वह बुरा है।"]),
    ],
)
def test_other_languages(language, gap, sentences):
    assert split(gap.join(sentences), language) == sentences


@pytest.mark.parametrize(
    "text",
    [
        "1. Open the lid. 2. Add water.",
        "1.) Open the lid. 2.) Add water.",
        "i. Open the lid. ii. Add water.",
        "a) Open the lid. b) Add water.",
        "- Open the lid.\n- Add water.",
        "• Open the lid.\n• Add water.",
        "• Open the lid. Add water.",
        "1.\tOpen the lid.\n2.\tAdd water.",
        "Open the lid.<br /><br />Add water.",
        "Open the lid.Add water.",
        "Open the lid.\n***\nhttps://example.org/a\nAdd water.",
    ],
)
def test_markers_are_not_part_of_sentences(text):
    assert split(text) == ["Open the lid.", "Add water."]


@pytest.mark.parametrize("width", [20, 30, 40, 55, 72, 100])
@pytest.mark.parametrize("ending", ["\n", "\r\n", " \n"])
@pytest.mark.parametrize("case", [str, str.upper])
def test_wrapping_changes_nothing(width, ending, case):
    assert len(split(PROSE)) == 4
    assert split(ending.join(textwrap.wrap(case(PROSE), width))) == split(case(PROSE))


def test_wrapped_chinese_is_joined():
    text = "这家酒店的房间非常干净而且离地铁站很近所以我们每天出门都很方便。" * 3
    assert len(split("\n".join(textwrap.wrap(text, 30)), "zh")) == 3


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "reviews",
    [
        ["great battery life", "screen is too dim", "would not buy again", "easy to work with"],
        ["Great battery life", "Screen is too dim", "Arrived late."],
        ["Love it", "The strap broke after a week.", "too small for me", "Good value!"],
        [
            "the battery lasts all day and charges quickly",
            "the screen is hard to read in bright sunlight",
            "customer service never answered any of my emails",
            "it arrived two days early and was well packed",
            "the speaker crackles when you turn it right up",
        ],
    ],
)
def test_one_review_a_line(reviews, gap):
    assert split(gap.join(reviews)) == reviews


def test_a_bare_review_among_full_ones_is_no_heading():
    assert split(f"{PROSE}\n\nGreat battery life\n\n{PROSE}")[4] == "Great battery life"


def test_a_review_keeps_its_title():
    assert split(f"Island ferry\n\n{PROSE}", row=1)[0] == "Island ferry"


@pytest.mark.parametrize(
    "extra",
    [
        "Island Ferries",
        "2.1 Changes to the timetable",
        "Timetable\n=========",
        "## Timetable",
        "Route      Fare    Minutes\nNorth      4.50    35\nSouth      6.00    50",
        "| Route | Fare |\n|---|---|\n| North | It is cheap. |",
        "```\nThis is output. It is not prose.\n\nNor is this.\n```",
        "    def fare(route):\n        return FARES[route]",
        "Figure 2: The routes in summer.",
        "[1] A. Example. Ferries of the north. Harbour Press, 2019.",
        "Example, A. B., & Sample, C. (2019). Ferries of the north. Harbour Press.",
        "Page 3 of 12",
        "7\n00:00:01,000 --> 00:00:03,500",
    ],
)
def test_layout_is_not_prose(extra):
    assert split(f"{PROSE}\n\n{extra}\n\n{PROSE}") == split(PROSE) * 2


def test_a_heading_directly_above_its_paragraph():
    assert split(f"ISLAND FERRIES\n{textwrap.fill(PROSE)}") == split(PROSE)


def test_headings_with_no_blank_line_around_them():
    assert split(f"Ferries\n{PROSE}\nWhat comes next\n{PROSE}") == split(PROSE) * 2
    assert "Good value" in split(f"{PROSE}\nGood value\n{PROSE}")


def test_a_reference_list_ends_where_prose_resumes():
    sources = "References\n\nHarbour Office. Annual report. 2020.\n\nIsland Council. Minutes."
    assert split(f"{PROSE}\n\n{sources}\n\nAppendix A\n\n{PROSE}") == split(PROSE) * 2


def test_page_headers_between_form_feeds():
    bodies = [PROSE.replace("ferry", name) for name in ("ferry", "boat", "launch")]
    pages = [f"Harbour news, all rights reserved.\n{body}\n{n}" for n, body in enumerate(bodies)]
    assert split("\f".join(pages)) == split(" ".join(bodies))


def test_a_transcript_is_cut_into_pieces_and_loses_no_word():
    text = " ".join(re.findall(r"\w+", PROSE.lower()) * 5)
    for form in (text, textwrap.fill(text)):
        pieces = split(form)
        assert " ".join(pieces) == text
        assert max(len(piece.split()) for piece in pieces) < 60


def test_lines_are_taken_as_they_stand():
    assert split("1. One. Two.\r\n\n  # three \n", lines=True) == ["1. One. Two.", "# three"]


def test_an_endless_line_is_refused():
    with pytest.raises(InputError, match="limit of 100,000"):
        split("word " * 30_000, lines=True)


PIECES = st.sampled_from(
    [
        *"aZ9 .!?\n\r\t\f\"'()[]“”«»。」-•#|…😀é\u2028\x00",
        "Dr.",
        " me. ",
        "\n\n",
        "the",
        "<br>",
        "1) ",
    ]
)


@settings(max_examples=400)
@given(
    st.lists(PIECES, max_size=60).map("".join),
    st.sampled_from(["en", "de", "zh", "xx"]),
    st.booleans(),
)
def test_spans_slice_back_in_order(text, language, lines):
    position = 0
    for sentence in split_sentences(Document(text), language, lines):
        assert position <= sentence.start < sentence.end
        assert sentence.text == text[sentence.start : sentence.end] == sentence.text.strip()
        position = sentence.end


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*' .!?\n"()“”,', "kettle ", "Lid ", "\n\n"]), max_size=300))
def test_a_cell_loses_no_word(pieces):
    text = "".join(pieces)[:1400]
    assert re.findall(r"\w+", " ".join(split(text, row=1))) == re.findall(r"\w+", text)


@pytest.mark.parametrize("space", [c for c in map(chr, range(128, 0x3001)) if c.isspace()])
def test_no_kind_of_space_makes_the_splitter_panic(space, capfd):
    assert split(f"It has USB C{space}. Works well.")[-1].endswith("Works well.")
    assert capfd.readouterr().err == ""


def test_a_panic_of_another_cause_does_not_end_the_job(monkeypatch):
    def segment(language, text):
        raise type("PanicException", (BaseException,), {})

    monkeypatch.setattr("sentencex.segment", segment)
    assert split("It leaks. It hums.") == ["It leaks.", "It hums."]


def test_a_space_on_the_wrong_side_of_a_stop():
    assert split("It is great .The issue is heat .it hums") == [
        "It is great .",
        "The issue is heat .",
        "it hums",
    ]
    assert len(split("It opens .pdf files in .NET and .Net alike.")) == 1


def test_no_pattern_is_possessive():
    """Python 3.11.0 to 3.11.4 match possessive and atomic groups wrongly."""
    for path in Path(centrosum.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                assert not re.search(r"\)(?:[*+?]|\{[\d,]+\})\+|\(\?>", node.value), path
