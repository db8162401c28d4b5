"""`centrosum evaluate` on one system, and the statistics behind it."""

import json
from pathlib import Path

import needs
import numpy as np
import pytest
from scipy import stats

from centrosum.corpora import Topic, load_benchmark, sentences_of
from centrosum.research.evaluation.peers import PEERS
from centrosum.research.evaluation.results import Result
from centrosum.research.evaluation.rouge import RougeSettings
from centrosum.research.evaluation.significance import interval, paired_t_test
from centrosum.selection.problem import Budget


def write_lines(name, *records):
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))
    return name


def test_someone_elses_summaries_are_scored(command, benchmark):
    theirs = write_lines(
        "theirs.jsonl",
        {"id": "chair", "summary": "The chair supports my back well. My chair creaks when I move."},
        {"group": "phone", "summary": "Sharp photos"},
    )
    command("evaluate", "--corpus", benchmark, "--summaries", theirs, "--output", "scores.json")
    record = json.loads(Path("scores.json").read_text())
    chair, phone = record["topics"]
    assert chair["scores"]["rouge-l"] == {"precision": 1, "recall": 1, "f": 1}
    assert [sentence["new"] for sentence in chair["sentences"]] == [False, False]
    assert phone["scores"]["rouge-1"]["recall"] == pytest.approx(2 / 11)
    assert record["scores"]["rouge-1"]["f"] == pytest.approx((1 + 4 / 13) / 2)
    assert record["judges"]["new"] == pytest.approx(1 / 3)
    assert "stem:yes" in record["signature"]


def test_the_summarizer_is_scored_on_what_it_wrote(command, benchmark, minilm):
    flags = ("evaluate", "--corpus", benchmark, "--selector", "near", "--sentences", 2)
    record = json.loads(command(*flags, "--format", "json"))
    for topic, scored in zip(load_benchmark(benchmark, "test"), record["topics"], strict=True):
        written = scored["summary"].split("\n")
        assert len(written) == 2
        assert set(written) <= set(sentences_of(topic))
    text = command(*flags, "--per-topic")
    assert f"[extracted] {written[0]}" in text
    assert f"{100 * record['scores']['rouge-2']['f']:.2f}" in text


@pytest.mark.parametrize("peer", [name for name in PEERS if name != "bart"])
def test_extractive_peers_fill_the_budget_and_keep_to_it(benchmark, peer, minilm):
    needs.module("sentence_transformers" if peer == "kmeans-recipe" else "sumy")
    topic = load_benchmark(benchmark)[0]
    summary = PEERS[peer](topic, Budget(words=12))
    assert set(summary) <= set(sentences_of(topic))
    assert 8 < len(" ".join(summary).split()) <= 12


def test_the_oracle_finds_a_reference_that_is_in_the_input(benchmark):
    topic = load_benchmark(benchmark)[0]
    assert "\n".join(PEERS["oracle"](topic, Budget(words=50))) == topic.references[0]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--words", "5", "--sentences", "1"], "not both"),
        (["--words", "0"], "at least 1"),
        (["--peer", "oracle"], "needs a length"),
        (["--peer", "nobody", "--words", "5"], "unknown peer"),
        (["--peer", "oracle", "--words", "5", "--seed", "0"], "seed does not apply"),
        (["--summaries", "one.jsonl"], "no summary for 1 of the 2 topics, such as 'phone'"),
        (["--summaries", "one.jsonl", "--words", "5"], "--words does not apply"),
        (["--summaries", "none.jsonl"], "none.jsonl: No such file"),
        (["--summaries", "things.jsonl"], "line 1: 'summary' must be a string"),
        (["--output", "things.jsonl"], "would overwrite an input"),
        (["--output", "."], "this is a folder"),
        (["--fresh"], "--fresh needs --config"),
        (["--config", "paper2", "--jackknife"], "--jackknife does not go with --config"),
        (["--config", "paper3"], "no such file or experiment (comparison, paper1, paper2)"),
    ],
)
def test_bad_usage_gets_one_line(command, benchmark, flags, cause):
    write_lines("one.jsonl", {"id": "chair", "summary": "Good."})
    assert cause in command("evaluate", "--corpus", benchmark, *flags, status=2)


def test_the_interval_agrees_with_scipy():
    values = np.random.default_rng(1).beta(2, 5, 60)
    theirs = stats.bootstrap((values,), np.mean, method="percentile", random_state=0)
    assert interval(values) == pytest.approx(tuple(theirs.confidence_interval), abs=0.005)


def test_the_paired_test_gives_students_own_figure():
    # Cushny and Peebles's hours of extra sleep, as in Student's paper of 1908: t = 4.06.
    first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
    second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
    assert paired_t_test(first, second) == pytest.approx(0.002833, abs=1e-6)
    assert paired_t_test(first, first) == paired_t_test([1], [2]) == 1


def test_scores_that_mislead_come_with_a_warning(caplog):
    topic = Topic("a", "test", ("Чайник течёт.",), ("Чайник течёт.",), lines=True)
    Result([topic], [[]], RougeSettings()).warn_of_blind_spots()
    assert "1 of 1 summaries are empty" in caplog.text
    assert "only ASCII letters" in caplog.text
