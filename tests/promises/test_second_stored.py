"""Files that the second release wrote (see record_second.py) open, whole."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import safetensors.numpy
import yaml
from promises.shapes import assert_extends, first_words, read_json, read_lines

from centrosum import Summarizer
from centrosum.output import jsonl
from centrosum.training.config import load_config

JOB = "summarize dated.csv --text-column review --rating-column stars --compare-by date:month"

pytestmark = pytest.mark.usefixtures("second")


def read_csv(name):
    return pd.read_csv(name, dtype=str, keep_default_na=False)


def themes_of(record):
    return [(str(theme["id"]), theme["text"], theme["label"]) for theme in record["sentences"]]


def rows_of(codebook):
    return list(codebook[["id", "text", "label"]].itertuples(index=False, name=None))


@pytest.fixture(params=["restricted", "open"])
def checkpoint(request, second, tmp_path):
    """Of format 2, with a pointer. No stand-in is in the cache, so it brings its own encoder."""
    shutil.rmtree(tmp_path / "cache")
    if request.param == "open":
        request.getfixturevalue("minilm")
    config = read_json(f"{request.param}/config.json")
    assert config["format_version"] == 2 and config["shape"]["pointer_size"]
    return request.param


def test_a_checkpoint_decodes_a_vector_as_it_did(checkpoint):
    summarizer = Summarizer(checkpoint=checkpoint, decoding="plain", clusters=1, beam=1)
    for text, decoded in read_json("decoded.json")[checkpoint].items():
        assert first_words(summarizer.summarize(text).text) == first_words(decoded)


def test_a_checkpoint_summarizes(centrosum, checkpoint):
    printed = centrosum(f"summarize dated.csv --checkpoint {checkpoint} --sentences 3").out
    assert len(printed.splitlines()) == 3


def test_fine_tuning_starts_from_a_checkpoint_s_weights(centrosum, checkpoint):
    barely = "--corpus dated.csv --statement-share 1 --max-steps 1 --learning-rate 1e-9"
    centrosum(f"train --config ../tiny.yaml --init {checkpoint} {barely} --output tuned")
    old, new = (
        safetensors.numpy.load_file(f"{n}/model.safetensors") for n in (checkpoint, "tuned")
    )
    for name, weights in old.items():
        np.testing.assert_allclose(new[name], weights, atol=1e-3)


@pytest.mark.parametrize("name", ["default", "finetune", "pretrain", "shipped"])
def test_a_training_config_keeps_every_value(name):
    config = load_config(path := Path("configs", f"{name}.yaml"))
    for key, value in yaml.safe_load(path.read_bytes()).items():
        if key == "corpora":
            for corpus, entry in zip(config.corpora, value, strict=True):
                entry = {"name": entry} if isinstance(entry, str) else entry
                assert {name: getattr(corpus, name) for name in entry} == entry
        elif key != "format_version":
            assert getattr(config, key) == (tuple(value) if isinstance(value, list) else value)


def test_a_codebook_keeps_its_themes_and_codes_as_it_did(centrosum):
    centrosum(f"{JOB} --themes themes.csv --output now.jsonl --coded now.csv --save-themes re.csv")
    (new,), (old,) = read_lines("now.jsonl"), read_lines("summaries.jsonl")
    codebook, again = read_csv("themes.csv"), read_csv("re.csv")
    assert themes_of(new) == rows_of(codebook) == themes_of(old)
    assert again[: len(codebook)][list(codebook)].equals(codebook)
    then, now = read_csv("coded.csv"), read_csv("now.csv")
    assert list(now)[: len(list(then))] == list(then) and now[list(then)].equals(then)
    assert new["comparison"]["changes"] and old["comparison"]["changes"]


def test_a_codebook_s_proposed_themes_code_nothing(centrosum):
    codebook = read_csv("proposed.csv")
    assert set(codebook.proposed) == {"", "yes"}
    found = json.loads(centrosum(f"{JOB} --themes proposed.csv --format jsonl").out)
    assert themes_of(found) == rows_of(codebook[codebook.proposed == ""])


def test_a_codebook_gives_each_group_its_own_themes(centrosum):
    job = "summarize dated.csv --group-by product --themes grouped.csv --output now.jsonl"
    assert "repeat" not in centrosum(job).err
    groups = read_csv("grouped.csv").groupby("for_group")
    found = {record["group"]: themes_of(record) for record in read_lines("now.jsonl")}
    assert found == {name: rows_of(rows) for name, rows in groups}


def test_coded_rows_are_read_as_input_and_keep_their_coding(centrosum):
    centrosum("summarize coded.csv --coded now.csv")
    then, now = read_csv("coded.csv"), read_csv("now.csv")
    kept = [f"earlier_{name}" if name.startswith("theme_") else name for name in then]
    assert now[kept].values.tolist() == then.values.tolist()


def test_coded_rows_can_correct_a_study(centrosum):
    edited = read_csv("coded.csv")
    edited.loc[0, "theme_ids"] = edited.theme_ids.iloc[-2]
    assert not edited.equals(read_csv("coded.csv"))
    edited.to_csv("edited.csv", index=False)
    centrosum(f"{JOB} --themes themes.csv --save-study now.study")
    centrosum("summarize now.study --corrections edited.csv --coded now.csv")
    assert read_csv("now.csv").theme_ids[0] == edited.theme_ids[0]


@pytest.mark.parametrize(
    ("name", "job"),
    [
        ("summaries", JOB),
        ("new", f"{JOB} --themes partial-themes.csv"),
        ("groups", "summarize dated.csv --group-by product"),
    ],
)
def test_json_lines_keep_their_keys_and_are_read_back(centrosum, name, job):
    centrosum(f"{job} --output now.jsonl")
    for new, old in zip(read_lines("now.jsonl"), read_lines(f"{name}.jsonl"), strict=True):
        assert_extends(new, old)
        for key in ("group", "input_sentences", "input_documents", "rating", "format_version"):
            assert new[key] == old[key]
        assert_holds(json.loads(json.dumps(jsonl.to_record(jsonl.from_record(old)))), old)


def assert_holds(new, old):
    """Every old value is there, beside any new keys."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_holds(new[key], value)
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds(*pair)
    else:
        assert new == old


def test_an_interrupted_job_is_finished_with_nothing_lost(centrosum):
    assert any(Path("interrupted.jsonl.resume").iterdir())
    centrosum("summarize dated.csv --group-by product --output interrupted.jsonl")
    for new, old in zip(read_lines("interrupted.jsonl"), read_lines("groups.jsonl"), strict=True):
        assert (new["group"], new["input_documents"]) == (old["group"], old["input_documents"])
        assert new["sentences"]
    assert [path.name for path in Path().glob("interrupted*")] == ["interrupted.jsonl"]
