"""Files that the first release wrote (see record.py) open, whole."""

import json
import re
import shutil
from importlib.metadata import version
from pathlib import Path

import needs
import numpy as np
import pytest
import safetensors.numpy
import yaml
from centrosum.evaluation.experiment import load_experiment
from promises.shapes import assert_extends, first_words, read_json, read_lines

from centrosum import Summarizer
from centrosum.encoders import load_encoder
from centrosum.training.config import load_config


@pytest.fixture(params=["restricted", "open"])
def checkpoint(request, stored, tmp_path):
    """With no stand-in in the cache, so that it has to bring its own encoder."""
    shutil.rmtree(tmp_path / "cache")
    if request.param == "open":
        request.getfixturevalue("minilm")
    return request.param


def test_a_checkpoint_decodes_a_vector_as_it_did(checkpoint):
    summarizer = Summarizer(checkpoint=checkpoint, decoding="plain", clusters=1, beam=1)
    for text, decoded in read_json("decoded.json")[checkpoint].items():
        assert first_words(summarizer.summarize(text).text) == first_words(decoded)


def test_a_checkpoint_summarizes(centrosum, checkpoint):
    printed = centrosum(f"summarize reviews.csv --checkpoint {checkpoint} --sentences 3").out
    assert len(printed.splitlines()) == 3


def test_fine_tuning_starts_from_a_checkpoint_s_weights(centrosum, checkpoint):
    barely = "--max-steps 1 --learning-rate 1e-9"
    centrosum(f"train --config tiny.yaml --init {checkpoint} {barely} --output tuned")
    old, new = (
        safetensors.numpy.load_file(f"{n}/model.safetensors") for n in (checkpoint, "tuned")
    )
    for name, weights in old.items():
        np.testing.assert_allclose(new[name], weights, atol=1e-3)


def test_an_unfinished_run_resumes_and_finishes(centrosum):
    printed = centrosum("train --config tiny.yaml --encoder sif --output run")
    assert re.search(r"resum.* step 30\b", printed.err)
    # `restricted` is the same run, never interrupted.
    resumed, whole = (read_json(f"{name}/config.json") for name in ("run", "restricted"))
    assert resumed["words"] == whole["words"] and resumed["training"]["steps"] == 60
    perplexity = whole["training"]["held_out_perplexity"]
    assert resumed["training"]["held_out_perplexity"] == pytest.approx(perplexity, rel=0.2)
    assert centrosum("summarize reviews.csv --checkpoint run").out


def test_a_finished_run_is_still_known_as_finished(centrosum):
    before = Path("restricted/model.safetensors").read_bytes()
    centrosum("train --config tiny.yaml --encoder sif --output restricted")
    assert Path("restricted/model.safetensors").read_bytes() == before


@pytest.mark.parametrize("name", ["default", "smoke", "paper", "cluster", "shipped"])
def test_a_training_config_keeps_every_value(stored, name):
    path = stored / "configs" / f"{name}.yaml"
    config = load_config(path)
    for key, value in yaml.safe_load(path.read_bytes()).items():
        if isinstance(value, list):
            assert len(getattr(config, key)) == len(value)
        elif key != "format_version":
            assert getattr(config, key) == value
    assert load_config(name)


@pytest.mark.parametrize("name", ["paragram", "sif", "arora", "paragraph-vectors", "skip-thought"])
def test_a_stored_encoder_gives_the_same_vectors(stored, name):
    if name == "paragraph-vectors":
        needs.module("gensim")
    recorded = read_json("vectors.json")
    for spelling in (name, f"{name}:encoders/{name.replace('arora', 'sif')}"):
        vectors = load_encoder(spelling).encode(recorded["texts"])
        np.testing.assert_allclose(vectors, recorded["vectors"][name], atol=1e-3)


@pytest.mark.parametrize(("name", "systems"), [("comparison", 7), ("paper1", 26), ("paper2", 110)])
def test_an_experiment_keeps_every_system(stored, name, systems):
    assert len(load_experiment(f"configs/experiments/{name}.yaml").entries) == systems
    assert load_experiment(name).entries


def test_a_grid_goes_on_from_its_results(centrosum):
    results = {path: read_json(path) for path in Path("grid/test").rglob("*.json")}
    kept = {path: path.read_bytes() for path in Path("grid/decoders").rglob("*.safetensors")}
    tables = Path("grid/test/tables.md").read_text("utf-8")
    shutil.rmtree("grid/test")
    # Another version runs its systems again; the same one must show those that it is not to run.
    only = "--only lead" if version("centrosum") == "0.1.0" else ""
    centrosum(f"evaluate --config grid.yaml --output grid {only}")
    assert {p: p.read_bytes() for p in Path("grid/decoders").rglob("*.safetensors")} == kept
    for path, old in results.items():
        assert_extends(read_json(path), old)
    if only:
        rows = [line for line in tables.splitlines() if line.startswith("|")]
        assert set(rows) <= set(Path("grid/test/tables.md").read_text("utf-8").splitlines())


def test_json_lines_output_gets_the_same_scores(centrosum):
    command = "evaluate --corpus benchmark.jsonl --summaries summaries.jsonl --format json"
    new, old = json.loads(centrosum(command).out), read_json("scores.json")
    assert_extends(new, old)
    assert [t["scores"] for t in new["topics"]] == [t["scores"] for t in old["topics"]]


def test_an_interrupted_job_is_finished_with_nothing_lost(centrosum):
    centrosum("summarize reviews.csv --group-by product --sentences 2 --output interrupted.jsonl")
    for new, old in zip(
        read_lines("interrupted.jsonl"), read_lines("summaries.jsonl"), strict=True
    ):
        assert_extends(new, old)
        assert (new["group"], len(new["sentences"])) == (old["group"], 2)
    assert [path.name for path in Path().glob("interrupted*")] == ["interrupted.jsonl"]
