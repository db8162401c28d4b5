"""Tiny grids, from YAML to tables, plots and a page."""

import json
from importlib.metadata import version
from pathlib import Path

import needs
import pytest
from markdown_it import MarkdownIt

from centrosum.corpora import load_benchmark
from centrosum.encoders.points import PointEncoder
from centrosum.research.evaluation import markdown, peers
from centrosum.research.evaluation.experiment import load_experiment
from centrosum.research.evaluation.store import Store
from centrosum.research.evaluation.systems import System
from centrosum.training.config import load_config

GRID = """
corpora: {things.jsonl: {}}
training: {max_steps: 4, hidden_size: 16, embedding_size: 16, batch_size: 4, min_count: 1}
systems:
  - {selector: [near, random], encoder: minilm, sentences: 2, tag: matrix}
  - {name: picked, selector: kmeans, mode: extractive, encoder: minilm, tune: {clusters: [1, 2, 7]}}
  - {name: decoded, decoder: restricted-restricted, decoding: plain, clusters: 2}
  - {name: oracle, peer: oracle, words: 20}
tables:
  - {name: scores, columns: [tuned, rouge-1 f, new], intervals: true, against: [oracle]}
  - {name: matrix, where: {tag: matrix}, across: encoder, baseline: {selector: random}}
  - {name: samples, topic: chair}
"""
PEERS_ONLY = """
corpora: {things.jsonl: {words: 12}}
systems: {peer: [oracle, first]}
tables: {name: peers, columns: [words, seconds]}
"""
PAGE = """Before.
<!-- table: scores-things -->
old
<!-- end -->
![](plots/tiny-sweeps-things.png)
<!-- table: another -->
kept
<!-- end -->
"""


def test_a_grid_trains_tunes_reports_and_then_repeats_nothing(
    command, benchmark, minilm, monkeypatch
):
    needs.module("matplotlib")
    Path("tiny.yaml").write_text(GRID)
    Path("page.md").write_text(PAGE)
    printed = command("evaluate", "--config", "tiny.yaml", "--page", "page.md")
    assert "| oracle | – | 100.0 (100.0–100.0) | 0% | – |" in printed
    assert "| First reference | The chair supports" in printed

    picked = json.loads(Path("results/tiny/test/things/picked.json").read_text())
    best = max(picked["sweep"], key=lambda point: point["rouge_1"])
    assert picked["system"]["clusters"] == best["value"]
    flags = ("--mode=extractive", "--encoder=minilm", "--clusters", best["value"], "--format=json")
    alone = json.loads(command("evaluate", "--corpus", benchmark, "--split", "validation", *flags))
    assert best["rouge_1"] == alone["scores"]["rouge-1"]["f"]
    assert [topic["id"] for topic in picked["topics"]] == ["chair", "phone"]
    (decoder,) = Path("results/tiny/decoders").glob("*/config.json")
    assert json.loads(decoder.read_text())["training"]["settings"]["objective"] == "sentences"

    page = Path("page.md").read_text()
    assert "| picked |" in page
    assert "old" not in page
    assert page.endswith(PAGE[PAGE.index("<!-- end -->") :])
    assert Path("plots/tiny-sweeps-things.png").read_bytes().startswith(b"\x89PNG")

    monkeypatch.setattr(System, "load", None)
    monkeypatch.setattr("centrosum.training.run.train", None)
    assert command("evaluate", "--config", "tiny.yaml") == printed


@pytest.fixture
def asked(monkeypatch, command, benchmark):
    """The topics that the peer `first` has summarized. It fails on any id in `asked.broken`."""

    class Asked(list):
        broken = ()

    def first(topic, budget):
        if topic.id in asked.broken:
            raise KeyboardInterrupt
        asked.append(topic.id)
        return [topic.documents[0].split(". ")[0]]

    asked = Asked()
    monkeypatch.setitem(peers.PEERS, "first", first)
    Path("peers.yaml").write_text(PEERS_ONLY)
    return asked


def test_an_interrupted_grid_resumes_at_the_topic_where_it_stopped(command, asked):
    asked.broken = ["phone"]
    command("evaluate", "--config", "peers.yaml", status=130)
    asked.broken = []
    command("evaluate", "--config", "peers.yaml")
    assert asked == ["chair", "phone"]


def test_a_topic_whose_text_changed_is_summarized_again(command, asked, benchmark):
    command("evaluate", "--config", "peers.yaml")
    benchmark.write_text(benchmark.read_text().replace("sharp photos", "dull photos"))
    command("evaluate", "--config", "peers.yaml")
    assert asked == ["chair", "phone", "phone"]


def test_one_system_runs_afresh_while_the_others_keep_their_rows(command, asked, monkeypatch):
    assert "| first |" not in command("evaluate", "--config", "peers.yaml", "--only", "oracle")
    timed = command("evaluate", "--config", "peers.yaml", "--time")
    assert "–" not in timed
    asked.clear()
    monkeypatch.setitem(peers.PEERS, "oracle", None)
    again = command("evaluate", "--config", "peers.yaml", "--only", "first", "--fresh")
    assert asked == ["chair", "phone"]
    assert [line for line in timed.splitlines() if line not in again] == ["| first | 6 | 0.00 |"]


def write_grid(name, systems):
    grid = {"corpora": {"things.jsonl": {"words": 12}}, "tables": {"topic": "chair"}}
    Path(name).write_text(json.dumps(grid | {"systems": systems}))
    return name


@pytest.mark.parametrize("options", [{}, {"selector": "near"}], ids=["themes", "a selector"])
def test_what_an_earlier_default_model_wrote_is_not_reused(command, benchmark, options):
    system = {"mode": "extractive"} | options
    # As earlier releases named it, under a version that an editable install has not yet outgrown.
    old = {"centrosum": version("centrosum"), "words": 12} | system
    stale = Store(Path("results/modes/summaries"), old)
    stale.fill(load_benchmark(benchmark), lambda topic: [("Stale.", "extracted")])
    printed = command("evaluate", "--config", write_grid("modes.yaml", system | {"name": "ours"}))
    assert "| ours |" in printed and "Stale" not in printed


def test_a_named_point_encoder_keeps_its_heads(command, benchmark, monkeypatch):
    given, load = [], System.load
    monkeypatch.setattr(
        System, "load", lambda s, encoder: given.append(encoder) or load(s, encoder)
    )
    system = {"name": "ours", "mode": "extractive", "encoder": "points"}
    assert "| ours |" in command("evaluate", "--config", write_grid("named.yaml", system))
    assert given == [None]


def test_a_new_version_runs_every_system_again(command, asked, monkeypatch):
    command("evaluate", "--config", "peers.yaml")
    monkeypatch.setattr("centrosum.research.evaluation.grid.version", lambda name: "99.0")
    command("evaluate", "--config", "peers.yaml")
    assert asked == ["chair", "phone"] * 2


def test_timing_encodes_afresh(command, benchmark, monkeypatch):
    command("evaluate", "--config", write_grid("near.yaml", {"selector": "near"}))
    encoded, cut = [], PointEncoder.cut
    monkeypatch.setattr(PointEncoder, "cut", lambda s, t: encoded.extend(t) or cut(s, t))
    command("evaluate", "--config", "near.yaml", "--time")
    assert {"The chair supports my back well.", "The screen feels cheap."} <= set(encoded)


def test_a_damaged_store_is_named(command, asked):
    command("evaluate", "--config", "peers.yaml")
    stored = next(Path("results/peers/summaries").iterdir())
    stored.write_text("{")
    assert f"{stored}: damaged" in command("evaluate", "--config", "peers.yaml", status=2)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("sistems: 1", "sistems: Extra inputs are not permitted"),
        ("format_version: 2", "needs a later centrosum"),
        ("systems: [", "not YAML"),
        ("systems: {selecter: near}", "unknown key in a system: 'selecter'"),
        ("systems: {clusters: many}", "clusters cannot be 'many'"),
        ("systems: {selector: [near, neer]}", "unknown selector 'neer'"),
        ("systems: {name: same, seed: [1, 2]}", "two systems are both 'same'"),
        ("systems: {name: '{colour}', seed: 1}", "cannot fill the name"),
        ("systems: {seed: []}", "may be empty"),
        ("systems: {seed: 1, corpora: [thing.jsonl]}", "unknown corpus: 'thing.jsonl'"),
        ("systems: {decoder: generic}", "VOCAB-DATA"),
        ("corpora: {things.jsonl: 18}", "corpora.things.jsonl: Input should be a valid dictionary"),
        ("systems: []", "systems: List should have at least 1 item"),
        ("rouge: {truncat: 5}", "rouge.truncat: Unexpected"),
        ("rouge: {truncate: yes}", "rouge.truncate: Input should be a valid integer"),
        ("rouge: {truncate: 0}", "truncate must be at least 1"),
        ("rouge: {stem: maybe}", "rouge.stem: Input should be a valid boolean"),
        ("tables: {columns: [rouge-9 f]}", "unknown column"),
        ("tables: {against: [nobody]}", "unknown system"),
        ("tables: {published: {things.jsonl: 3}}", "published.things.jsonl: Input should be"),
    ],
)
def test_a_bad_config_is_refused_before_any_work(command, asked, change, cause):
    Path("peers.yaml").write_text(PEERS_ONLY + change)
    line = command("evaluate", "--config", "peers.yaml", status=2)
    assert "peers.yaml" in line
    assert cause in line
    assert not asked


def test_a_page_with_an_unclosed_table_is_left_alone(command, asked):
    text = PAGE.replace("<!-- end -->\n", "", 1)
    Path("page.md").write_text(text)
    command("evaluate", "--config", "peers.yaml", "--page", "page.md", status=2)
    assert Path("page.md").read_text() == text


def test_any_text_stays_one_cell_of_text():
    hostile = "a | b\n<script>x</script> *c* [d](e) `f` &amp; \\| <!-- end -->"
    table = markdown.table(["text"], [[markdown.escape(hostile)]])
    tokens = MarkdownIt().enable("table").parse(table)
    _, cell = (token for token in tokens if token.type == "inline")
    assert [(part.type, part.content) for part in cell.children] == [
        ("text", hostile.replace("\n", " "))
    ]


@pytest.mark.parametrize(("name", "systems"), [("comparison", 7), ("paper1", 26), ("paper2", 110)])
def test_the_shipped_experiments_load(name, systems):
    experiment = load_experiment(name)
    assert len(experiment.entries) == systems
    load_config(**experiment.training)
