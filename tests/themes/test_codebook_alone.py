"""A codebook alone decides a row's codes. The reviews are the synthetic examples."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from centrosum import Summarizer, save_themes
from centrosum.system.files import shipped

REVIEWS = pd.read_csv(shipped("examples", "app-reviews.csv")).review.dropna().tolist()
COLUMNS = ["theme_ids", "subject_ids"]


def codes(summary):
    return summary.coded_frame()[COLUMNS].to_numpy().tolist()


def rows_of(summary, name):
    return {row for row, (ids, _) in enumerate(codes(summary)) if str(name) in ids.split(";")}


@pytest.fixture(scope="module")
def quoting():
    return Summarizer("extractive", language="en")


@pytest.fixture(scope="module")
def found(quoting):
    return quoting.summarize(REVIEWS)


@pytest.fixture(scope="module")
def saved(found, tmp_path_factory):
    save_themes(found, path := tmp_path_factory.mktemp("codebook") / "themes.csv")
    return pd.read_csv(path, dtype=str, keep_default_na=False)


@pytest.fixture(scope="module", params=["saved", "with examples only", "statements only"])
def codebook(request, saved, quoting):
    columns = {"saved": saved.columns, "with examples only": ["id", "text", "label", "examples"]}
    table = saved[columns.get(request.param, ["id", "text"])]
    return table, codes(quoting.summarize(REVIEWS, themes=table))


@pytest.fixture(scope="module")
def cold():
    return Summarizer("extractive", language="en", cache=False)


@settings(max_examples=8)
@given(
    rows=st.lists(st.integers(0, len(REVIEWS) - 1), min_size=1, max_size=30), is_cold=st.booleans()
)
def test_a_row_gets_the_same_codes_alone_in_a_sample_and_in_the_whole(
    quoting, cold, codebook, rows, is_cold
):
    (table, whole), summarizer = codebook, cold if is_cold else quoting
    rows = [row for row in rows if any(map(str.isalnum, REVIEWS[row]))] or [0]
    for some in (rows, rows[:1]):
        summary = summarizer.summarize([REVIEWS[row] for row in some], themes=table)
        assert codes(summary) == [whole[row] for row in some]


def test_a_saved_codebook_repeats_the_coding_in_any_order_of_its_rows(quoting, found, saved):
    assert sum(map(any, codes(found))) > len(REVIEWS) / 2
    for table in (saved, saved[::-1]):
        again = codes(quoting.summarize(REVIEWS, themes=table))
        assert [[{*ids.split(";")} for ids in row] for row in again] == [
            [{*ids.split(";")} for ids in row] for row in codes(found)
        ]


def test_deleting_a_theme_does_not_pour_its_rows_into_a_neighbour(quoting, found, saved):
    moved = 0
    for deleted in found.sentences[:5]:
        rest = quoting.summarize(REVIEWS, themes=saved[saved.id != str(deleted.id)])
        for theme in rest.sentences:
            assert rows_of(rest, theme.id) >= rows_of(found, theme.id)
            moved += len(rows_of(rest, theme.id) - rows_of(found, theme.id))
    assert moved <= 0.1 * sum(theme.documents for theme in found.sentences[:5])


def test_rewording_a_theme_keeps_its_rows(quoting, found, saved):
    reworded = saved.assign(text=["Our first concern.", *saved.text[1:]])
    assert rows_of(quoting.summarize(REVIEWS, themes=reworded), 1) == rows_of(found, 1)


def test_joining_two_themes_examples_merges_them(quoting, found, saved):
    merged = saved.drop(index=1)
    merged.loc[0, "examples"] += "\n" + saved.examples[1]
    rows = rows_of(quoting.summarize(REVIEWS, themes=merged), 1)
    assert rows >= rows_of(found, 1) and len(rows & rows_of(found, 2)) >= 0.7 * len(
        rows_of(found, 2)
    )


def test_replacing_a_theme_s_examples_replaces_its_rule(quoting, found, saved):
    other = saved[:1].assign(
        text="The seats are dirty.", examples="Filthy seats.|Stains on the seats."
    )
    assert len(rows_of(quoting.summarize(REVIEWS, themes=other), 1) & rows_of(found, 1)) <= 2


def test_rules_of_another_model_give_way_to_the_examples(minilm, found, saved):
    rows = rows_of(Summarizer("extractive", encoder=minilm).summarize(REVIEWS, themes=saved), 1)
    assert len(rows & rows_of(found, 1)) > 0.5 * max(len(rows), len(rows_of(found, 1)))


def test_an_example_is_in_its_theme_however_unlike_the_others_it_is(quoting):
    examples = ["The seats are dirty.", "I love the map.", "Fares went up.", "It rained all day."]
    table = pd.DataFrame({"id": [1], "text": ["Other remarks."], "examples": ["|".join(examples)]})
    assert rows_of(quoting.summarize(examples + REVIEWS[:9], themes=table), 1) >= {0, 1, 2, 3}
