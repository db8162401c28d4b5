"""A program written against the first release's docs/python.md."""

import dataclasses
import inspect
import json
from pathlib import Path

import needs
import pytest

import centrosum
from centrosum import CentrosumError, Evidence, InputError, Summarizer, Summary, SummarySentence

REVIEWS = [
    "It boils fast. The lid sticks.",
    "Very quick to boil.",
    "The lid is stiff.",
    "The beep is too loud.",
]
TABLE = {"product": ["kettle", "pot", "kettle", "pot"], "review": REVIEWS}
REQUEST = {
    "words": None,
    "sentences": None,
    "query": None,
    "lines": False,
    "text_column": None,
    "with_map": False,
}
OPTIONS = {
    "mode": None,
    "encoder": None,
    "selector": None,
    "checkpoint": None,
    "decoding": "grounded",
    "clusters": None,
    "bandwidth": None,
    "beam": None,
    "language": None,
    "document_vector": "average",
    "summary_vector": "average",
    "seed": 0,
    "progress": None,
}


@pytest.fixture(scope="module", params=["abstractive", "extractive"])
def summarizer(request):
    return Summarizer(request.param)


def test_the_public_names():
    names = {"CentrosumError", "Evidence", "InputError", "Summarizer", "Summary", "SummarySentence"}
    assert names <= set(centrosum.__all__)
    assert issubclass(InputError, CentrosumError) and issubclass(InputError, ValueError)


@pytest.mark.parametrize(
    ("function", "required", "defaults"),
    [
        (Summarizer, [], OPTIONS),
        (Summarizer.summarize, ["self", "documents"], REQUEST | {"group": None}),
        (Summarizer.summarize_groups, ["self", "documents", "group_by"], REQUEST),
    ],
)
def test_arguments_keep_their_names_and_defaults(function, required, defaults):
    found = {name: p.default for name, p in inspect.signature(function).parameters.items()}
    # What was required may become optional, but nothing may become required.
    assert {name for name in found if found[name] is inspect.Parameter.empty} <= {*required}
    assert found.keys() >= {*required}
    assert found.items() >= defaults.items()


def test_results_are_built_by_position_and_frozen():
    evidence = Evidence("It boils.", "a.csv", 3, 0, 9)
    sentence = SummarySentence("It boils fast.", "decoded", 2, (evidence,))
    summary = Summary((sentence, sentence), 7, "kettle", True, ("a note",), ())
    assert evidence == Evidence(text="It boils.", source="a.csv", row=3, start=0, end=9)
    assert (sentence.text, sentence.kind, sentence.support) == ("It boils fast.", "decoded", 2)
    assert (summary.input_sentences, summary.group, summary.notes) == (7, "kettle", ("a note",))
    assert summary.support_estimated and summary.sentences[0].evidence == (evidence,)
    assert str(summary) == summary.text == "It boils fast. It boils fast."
    assert Summary((), 0) == Summary((), 0, None, False, (), ())
    for result in (evidence, sentence, summary):
        assert result in {dataclasses.replace(result)}
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(result, dataclasses.fields(result)[0].name, None)


def test_a_summary_and_its_evidence(summarizer):
    summary = summarizer.summarize(REVIEWS, sentences=2, group="kettle", with_map=True)
    assert (len(summary.sentences), summary.input_sentences, summary.group) == (2, 5, "kettle")
    assert summary.support_estimated is False and isinstance(summary.notes, tuple)
    assert summary in {summary}
    for sentence in summary.sentences:
        assert sentence.kind in ("decoded", "extracted")
        assert type(sentence.support) is int and sentence.support >= len(sentence.evidence) > 0
        for evidence in sentence.evidence:
            assert evidence.source is None
            assert REVIEWS[evidence.row - 1][evidence.start : evidence.end] == evidence.text
    record = json.loads(json.dumps(dataclasses.asdict(summary), allow_nan=False))
    assert record["points"] and record["sentences"][0]["text"] == summary.sentences[0].text
    for point in summary.points:
        assert isinstance(point.x, float) and isinstance(point.y, float)
        assert point.theme in (None, 0, 1) and point.text in " ".join(REVIEWS)


def test_lengths_queries_and_lines(summarizer):
    assert 0 < len(summarizer.summarize(REVIEWS, words=8).text.split()) <= 8
    assert len(summarizer.summarize(REVIEWS, sentences=9).sentences) == 5
    assert summarizer.summarize("\n".join(REVIEWS), lines=True).input_sentences == 4
    assert "lid" in summarizer.summarize(REVIEWS, query="lid", sentences=1).text
    nothing = summarizer.summarize(REVIEWS, query="medieval Icelandic poetry")
    assert nothing.sentences == () and nothing.notes
    assert summarizer.summarize(REVIEWS) == summarizer.summarize(REVIEWS)


def test_every_kind_of_documents(summarizer, tmp_path):
    frame = needs.module("pandas").DataFrame(TABLE, index=[9, 8, 7, 6])
    (tmp_path / "a.txt").write_text("\n\n".join(REVIEWS))
    texts = [" ".join(REVIEWS), [*REVIEWS, None, float("nan")], iter(REVIEWS), frame["review"]]
    for documents in [*texts, tmp_path, tmp_path / "a.txt", [tmp_path / "a.txt"]]:
        assert summarizer.summarize(documents).input_sentences == 5
    dataset = needs.module("datasets").Dataset.from_dict(TABLE)
    for table in (TABLE, frame, frame.to_dict("records"), dataset):
        assert summarizer.summarize(table, text_column="review").input_sentences == 5
        groups = summarizer.summarize_groups(table, group_by="product", words=30)
        assert (next(groups).group, next(groups).input_sentences) == ("kettle", 2)


@pytest.mark.parametrize(
    "options",
    [
        {"selector": "consensus", "seed": 1, "language": "en", "encoder": "minilm"},
        {"selector": "greedy", "document_vector": "text", "summary_vector": "text"},
        {"selector": "kmeans", "clusters": 2, "beam": 2},
        {"selector": "mean-shift", "bandwidth": 0.5},
        {"decoding": "plain", "beam": 1},
    ],
    ids=lambda options: "-".join(options),
)
def test_options_and_progress(options, request):
    if "encoder" in options:
        request.getfixturevalue("minilm")
    calls = []
    summarizer = Summarizer(**options, progress=lambda *arguments: calls.append(arguments))
    assert summarizer.summarize(REVIEWS, words=60).sentences
    assert calls and all(isinstance(stage, str) and done <= total for stage, done, total in calls)


def test_bad_input_is_an_input_error(summarizer):
    for documents, request in [
        ([], {}),
        (Path("no such file.txt"), {}),
        (REVIEWS, {"words": 9, "sentences": 1}),
        (TABLE, {"text_column": "absent"}),
    ]:
        with pytest.raises(InputError):
            summarizer.summarize(documents, **request)
    with pytest.raises(InputError):
        Summarizer(mode="neither")
