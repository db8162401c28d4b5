"""The examples of the first release's docs/extending.md, which `extensions/` holds unchanged."""

import json

from promises.extensions import headlines
from promises.extensions.trigrams import Trigrams

from centrosum import Summarizer
from centrosum.corpora import BENCHMARKS
from centrosum.encoders import ENCODERS
from centrosum.selection import CLUSTERERS, SELECTORS


def test_an_encoder(centrosum, monkeypatch):
    texts = ["The lid sticks.", "The lid is stiff.", "It boils fast."]
    assert Summarizer(encoder=Trigrams()).summarize(texts, sentences=1).text in texts
    monkeypatch.setitem(ENCODERS, "trigrams", "promises.extensions.trigrams.Trigrams")
    assert centrosum("summarize reviews.csv --encoder trigrams").out
    assert centrosum("evaluate --corpus benchmark.jsonl --encoder trigrams --words 12").out
    centrosum("train --config tiny.yaml --encoder trigrams --output mine")
    assert centrosum("summarize reviews.csv --checkpoint mine").out


def test_a_selector(centrosum, monkeypatch):
    monkeypatch.setitem(SELECTORS, "frequent", "promises.extensions.frequent")
    texts = ["It boils fast.", "The lid sticks.", "The lid sticks badly.", "The lid often sticks."]
    assert Summarizer(selector="frequent").summarize(texts, sentences=1).text == texts[1]
    assert centrosum("evaluate --corpus benchmark.jsonl --selector frequent --words 18").out


def test_a_clusterer(monkeypatch):
    monkeypatch.setitem(CLUSTERERS, "by-subject", "promises.extensions.by_subject")
    texts = ["The lid sticks.", "It boils fast.", "The lid is stiff.", "It boils quickly."]
    for mode in ("abstractive", "extractive"):
        summary = Summarizer(mode, selector="by-subject").summarize(texts, sentences=2)
        assert sorted("lid" in sentence.text for sentence in summary.sentences) == [False, True]


def test_a_corpus(centrosum, stored, monkeypatch):
    monkeypatch.setitem(BENCHMARKS, "headlines", (headlines.SOURCE, headlines.read))
    monkeypatch.setenv("CENTROSUM_DATA", str(stored))
    (stored / "headlines.tsv").write_text("The tent broke. It is loud.\tThe tent broke.\n" * 5)
    command = "evaluate --corpus headlines --encoder sif --selector lead --sentences 1"
    result = json.loads(centrosum(f"{command} --format json").out)
    assert len(result["topics"]) == 4 and result["scores"]["rouge-1"]["f"] == 1
