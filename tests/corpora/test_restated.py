"""The format of sentences that are restated as points. All text here is synthetic."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from centrosum.corpora.restated import Restated, Restatement, parse, read_restated
from centrosum.corpora.written import sentence_identity
from centrosum.errors import InputError

DATA = Path(__file__).parents[2] / "data"
TWO = "+|food|The food is good. ;; [but slow] -|service|Service is slow."


@pytest.fixture
def read(tmp_path):
    def read(text, named=(), encoding="utf-8"):
        (tmp_path / "mine.tsv").write_bytes(text.encode(encoding))
        known = {sentence_identity(each): each for each in named}
        return list(read_restated(tmp_path / "mine.tsv", known))

    return read


def test_a_later_unit_starts_at_its_first_words(read):
    (found,) = read(f"Tasty, BUT  slow!\t{TWO}")
    assert found.units == (
        Restatement(0, "+", "point", "food", "The food is good."),
        Restatement(7, "-", "point", "service", "Service is slow."),
    )
    assert (found.source, found.unit_texts) == ("mine", ["Tasty,", "BUT  slow!"])


@given(st.lists(st.text("abé'İ", min_size=1, max_size=4), min_size=2, max_size=8), st.data())
def test_a_count_of_words_finds_the_same_word_in_any_text(parts, data):
    said = ["w" + re.sub("'+", "'", part) + "s" for part in parts]
    at = data.draw(st.integers(1, len(said) - 1))
    text = ", ".join(said)
    units = parse(text, f"+|verdict ;; [@{at}] -|verdict")
    assert Restated("", text, units).unit_texts[1] == ", ".join(said[at:])


def test_a_sentence_may_be_named_by_its_identity(read):
    name = f"@{sentence_identity('Tasty but slow.'):x}"
    found, lost = read(f"{name}\t{TWO}\n@abc\t=|story", named=["TASTY, but slow"])
    assert found.unit_texts == ["TASTY,", "but slow"] and lost is None


def test_clarity_is_known_only_under_a_heading_where_some_is_marked(read):
    found = read(
        "# judged\nIt leaks.\t-*|leaks|It leaks.\nwet again\t-|leaks|It leaks.\n"
        "# not judged\nIt leaks.\t-|leaks|It leaks.\nThanks!\t=|filler"
    )
    assert [(each.source, each.units[0].is_clear) for each in found] == [
        ("judged", True),
        ("judged", False),
        ("not judged", None),
        ("not judged", False),
    ]


def test_a_file_as_windows_saves_it_and_text_that_looks_like_syntax(read):
    texts = ["#1 in my book", "@sam said so", "one\ttab | and ;; more", "a line\u2028separator"]
    lines = ["# cafe\t", "", *(f"{text}\t+|verdict\t" for text in texts)]
    found = read("\r\n".join(lines), encoding="utf-8-sig")
    assert [(each.source, each.text) for each in found] == [("cafe", text) for text in texts]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("No labels here", "expected a sentence, a tab, labels"),
        ("text\tlabels", "'labels' is not SIDE"),
        ("Tasty\t+|food", "is not SIDE"),
        ("Tasty\t?|food|The food is good.", "is not SIDE"),
        ("Tasty but slow\t+|verdict ;; -|verdict", "needs its first words"),
        ("Tasty but slow\t+|verdict ;; [tasty] -|verdict", r"\[tasty\] is not found"),
        ("Tasty but slow\t+|verdict ;; [@3] -|verdict", r"\[@3\] is not found"),
    ],
)
def test_a_bad_line_is_named(read, line, message):
    with pytest.raises(InputError, match=rf"mine\.tsv, line 2: .*{message}"):
        read(f"Fine.\t+|verdict\n{line}")


def test_another_encoding_is_refused(read):
    with pytest.raises(InputError, match=r"mine\.tsv: cannot be read as restated sentences"):
        read("Café\t+|verdict", encoding="utf-16")


def test_every_committed_synthetic_sentence_is_read_and_no_public_one_is_stored():
    written = list(read_restated(DATA / "written", {}))
    assert written and all(each and all(each.unit_texts) for each in written)
    assert set(read_restated(DATA / "points", {})) == {None}
