"""Frames in and frames out."""

import pickle
from collections import Counter

import pandas as pd
import pytest

from centrosum import InputError, Summarizer, Summary, save, save_coded
from centrosum.system.files import shipped


@pytest.fixture(scope="module")
def summarizer(minilm):
    return Summarizer("extractive", encoder=minilm)


@pytest.fixture(scope="module")
def frame():
    """Its index runs backwards and has every label twice."""
    frame = pd.read_csv(shipped("examples", "app-reviews.csv"), parse_dates=["date"])[::4]
    return frame.set_axis([f"r{n // 2}" for n in range(len(frame))][::-1])


@pytest.fixture(scope="module")
def summary(summarizer, frame):
    return summarizer.summarize(frame, where="stars<=3", compare_by="date:quarter")


def test_coded_rows_keep_the_caller_s_index_and_types(summary, frame):
    coded = summary.coded_frame()
    pd.testing.assert_frame_equal(coded[list(frame)], frame[frame.stars <= 3])
    carried = Counter(int(n) for ids in coded.theme_ids for n in ids.split(";") if n)
    assert carried == summary.to_frame().set_index("id").documents.to_dict()
    assert list(frame) == ["date", "platform", "stars", "review"]


def test_a_list_s_rows_keep_their_positions(summarizer):
    coded = summarizer.summarize(["It leaks.", None, "It leaks!"]).coded_frame()
    assert coded.theme_ids.to_dict() == {0: "1", 1: "", 2: "1"}


def test_a_result_shows_briefly_and_survives_pickling(summary):
    assert len(repr(summary)) < 200 and f"{summary.input_documents} records" in repr(summary)
    assert len(repr(summary.sentences[0])) < 400
    copy = pickle.loads(pickle.dumps(summary))
    assert copy == summary and copy.coded_frame().equals(summary.coded_frame())


def test_markup_stays_text_in_a_notebook(summarizer):
    shown = summarizer.summarize(["It is 5 < 6 & loose."], group="<img src=x>")._repr_html_()
    assert "5 &lt; 6 &amp; loose" in shown and "<img" not in shown


def test_groups_of_several_columns_and_their_codebook(summarizer, frame, tmp_path):
    frame = frame.assign(happy=frame.stars > 3)
    groups = list(summarizer.summarize_groups(frame, group_by=["platform", "happy"]))
    parts = {
        f"{a} / {b}": part for (a, b), part in frame.groupby(["platform", "happy"], sort=False)
    }
    assert [group.group for group in groups] == list(parts)
    for group in groups:
        pd.testing.assert_frame_equal(group.coded_frame()[list(frame)], parts[group.group])
    again = summarizer.summarize_groups(frame, group_by=["platform", "happy"], themes=groups)
    save_coded(groups, tmp_path / "a.csv")
    save_coded(again, tmp_path / "b.csv")
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()
    assert pd.read_csv(tmp_path / "a.csv").stars.tolist() == frame.stars.tolist()


def test_a_codebook_may_be_statements_a_frame_or_a_summary(summarizer, summary, frame):
    texts = [theme.text for theme in summary.sentences]
    for themes in (texts, summary.to_frame(), summary):
        found = summarizer.summarize(frame, themes=themes).to_frame()
        assert list(zip(found.id, found.text, strict=True)) == list(enumerate(texts, 1))


def test_mistakes_name_their_cause(summarizer, summary, frame, tmp_path):
    with pytest.raises(InputError, match="one string"):
        list(summarizer.summarize_groups(frame, group_by=["platform", 2]))
    with pytest.raises(InputError, match="save_coded"):
        save(summary, tmp_path / "a.csv")
    with pytest.raises(InputError, match="coded rows"):
        Summary((), 0).coded_frame()
