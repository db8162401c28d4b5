"""Codebooks as they are saved, and as people then save them again."""

import csv

import pytest
from guests import POINTS
from hypothesis import given
from hypothesis import strategies as st

from centrosum import InputError, Summary, SummarySentence, save_themes
from centrosum.study.given_codebook import GivenCodebook

CELLS = st.text(st.characters() | st.sampled_from("=+-@'|\\u0a \n"), min_size=1)
PLAIN = [(7, "Login fails.", "login", ("No way in.", "Locked out.")), ("B2", "Café", None, ())]


def read(tmp_path, content, group=None):
    (path := tmp_path / "themes.csv").write_bytes(content)
    return outline(path, group)


def outline(path, group=None):
    themes = GivenCodebook.of(path).for_group(group).themes
    return [(theme.id, theme.text, theme.label, theme.examples) for theme in themes]


@given(st.lists(st.tuples(CELLS, CELLS, st.lists(CELLS, max_size=3).map(tuple)), min_size=1))
def test_any_text_reads_back_to_the_letter(tmp_path_factory, written):
    written = [(number, *cells) for number, cells in enumerate([("Words.", "a", ()), *written])]
    themes = tuple(
        SummarySentence(text, "extracted", 1, (), number, label, examples=examples)
        for number, text, label, examples in written
    )
    save_themes(Summary(themes, 1), path := tmp_path_factory.getbasetemp() / "any.csv")
    assert outline(path) == written


@pytest.mark.parametrize(
    "content",
    [
        b'id,text,label,examples\n7,Login fails.,login,"No way in.\nLocked out."\nB2,Caf\xc3\xa9,,',
        (
            "Our codes;;;;\r\n ID ;Label;Text;Examples;Owner\r\n"
            "7;login;Login fails. ;No way in. | Locked out.;web\r\n;;;;\r\nB2;;Café;;\r\n"
        ).encode("utf-16"),
        (
            "id,text,label,examples,proposed\n7,Login fails.,login,No way in.|Locked out.,\n"
            "B2,Café,,,no\n8,Only proposed.,,,yes\n"
        ).encode("utf-8-sig"),
        (
            "id,text,label,Example sentences,proposed\n"
            "7.0,Login fails.,login,No way in.|Locked out.,FALSE\n"
            "B2,Café,,,0\n8,Only proposed.,,,TRUE\n9,So is this.,,,1\n"
        ).encode(),
        (
            "id,text,label,examples,proposed\n7,Login fails.,login,No way in.|Locked out.,n\n"
            "B2,Café,,,N\n"
        ).encode(),
    ],
)
def test_as_people_save_it(tmp_path, content):
    assert read(tmp_path, content) == PLAIN


def test_a_group_gets_its_own_themes_and_the_shared_ones(tmp_path):
    content = b"id,text,for_group\n1,It leaks.,tent\n1,It is loud.,kettle\n2,It came late.,\n"
    assert [text for _, text, *_ in read(tmp_path, content, "tent")] == [
        "It leaks.",
        "It came late.",
    ]
    with pytest.raises(InputError, match="several groups"):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"id,text\n", "holds no themes"),
        (b"id,theme\n1,It leaks.\n", "no column is named 'text'.*id and text"),
        (b"code,text\n1,It leaks.\n", "no column is named 'id'"),
        (b"id,text\n1,It leaks.\n1,It drips.\n", "two themes have the id 1; to merge"),
        (b"id,text\n1;2,It leaks.\n3,It drips.\n", "holds ';'"),
        (b"id,text,proposed\n1,It leaks.,maybe\n", "row 1 has 'maybe' under proposed"),
        (b"id,text,rule\n1,It leaks.,r1:ab::AAAA:0\n", "row 1 has a changed rule"),
        (b"id,text\n1,It leaks.\n2,\n", "row 2 has no text"),
    ],
)
def test_refusals_name_the_file_and_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=rf"themes\.csv: .*{cause}"):
        read(tmp_path, content)


def test_the_user_s_own_columns_are_saved_again(summarizers, tmp_path):
    (path := tmp_path / "mine.csv").write_text(
        'id,Owner,text,Due\n4,web,The WiFi is slow.,"May\nJune"\n'
    )
    summary = summarizers["extractive"].summarize(POINTS["wifi"], themes=path)
    save_themes(summary, again := tmp_path / "again.csv")
    with again.open(encoding="utf-8-sig", newline="") as file:
        row = next(csv.DictReader(file))
    assert (row["id"], row["Owner"], row["Due"]) == ("4", "web", "May\nJune")


def test_typing_another_subject_s_name_moves_a_theme(tmp_path):
    rows = "1,A.,staff,1\n2,B.,staff,1\n3,C.,Rooms,1\n4,D.,rooms,2\n5,E.,rooms,2\n6,F.,pool,2\n"
    (path := tmp_path / "themes.csv").write_text(f"id,text,subject,subject_id\n{rows}")
    codebook = GivenCodebook.of(path).for_group(None)
    assert [theme.subject for theme in codebook.themes] == [1, 1, 2, 2, 2, 3]
    assert [(each.id, each.label) for each in codebook.subjects] == [
        (1, "staff"),
        (2, "rooms"),
        (3, "pool"),
    ]
