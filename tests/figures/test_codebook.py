"""Codebooks as they are saved, and as people then save them again."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from centrosum import InputError, Summary, SummarySentence, save_themes
from centrosum.study.given_codebook import Codebook

CELLS = st.text(st.characters() | st.sampled_from("=+-@'|\\u0a \n"), min_size=1)
PLAIN = [(7, "Login fails.", "login", ("No way in.", "Locked out.")), ("B2", "Café", None, ())]


def read(tmp_path, content, group=None):
    (path := tmp_path / "themes.csv").write_bytes(content)
    return [entry[:4] for entry in Codebook.of(path).themes(group)]


@given(st.lists(st.tuples(CELLS, CELLS, st.lists(CELLS, max_size=3).map(tuple)), min_size=1))
def test_any_text_reads_back_to_the_letter(tmp_path_factory, written):
    written = [(number, *cells) for number, cells in enumerate([("Words.", "a", ()), *written])]
    themes = tuple(
        SummarySentence(text, "extracted", 1, (), number, label, examples=examples)
        for number, text, label, examples in written
    )
    save_themes(Summary(themes, 1), path := tmp_path_factory.getbasetemp() / "any.csv")
    assert [entry[:4] for entry in Codebook.of(path).themes(None)] == written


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
        (b"id,text\n1,It leaks.\n2,\n", "row 2 has no text"),
    ],
)
def test_refusals_name_the_file_and_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=rf"themes\.csv: .*{cause}"):
        read(tmp_path, content)
