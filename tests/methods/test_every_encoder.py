"""Every encoder with every selector and with a decoder, on tiny stand-ins."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from centrosum import InputError, Summarizer
from centrosum.arrays import unit
from centrosum.encoders import ENCODERS, load_encoder
from centrosum.research.stand_ins import ensure_built
from centrosum.selection import selector_names
from centrosum.training.config import load_config
from centrosum.training.run import train

ODD_TEXTS = ["The room was clean.", "", "zzzq xxqz", "qqq", "...", "日本語", "the soup " * 6_000]


@pytest.fixture
def reviews(toy):
    return [" ".join(passage[:3]) for passage in toy.passages[:3]] * 2


def check_every_selector(encoder, reviews):
    for selector in selector_names():
        for vector, length in (("average", {"sentences": 2}), ("text", {"words": 25})):
            summarizer = Summarizer(
                "extractive",
                encoder=encoder,
                selector=selector,
                document_vector=vector,
                summary_vector=vector,
            )
            summary = summarizer.summarize(reviews, **length)
            assert 0 < len(summary.text.split()) <= length.get("words", 99), selector
            assert len(summary.sentences) == length.get("sentences", len(summary.sentences))
            for sentence in summary.sentences:
                assert sentence.kind == "composed" or sentence.text in " ".join(reviews)


def train_tiny_decoder(name, sentences, folder):
    (folder / "corpus.txt").write_text("\n".join(sentences))
    config = load_config(
        "smoke",
        objective="sentences",
        corpus=str(folder / "corpus.txt"),
        encoder=name,
        output=str(folder / "decoder"),
        max_steps=60,
        min_count=1,
        held_out=0,
        dropout=0,
        hidden_size=48,
        embedding_size=32,
        batch_size=4,
    )
    return train(config)


def check_decodes(checkpoint, sentences):
    summarizer = Summarizer(checkpoint=checkpoint, decoding="plain")
    for sentence in sentences:
        (written,) = summarizer.summarize([sentence], sentences=1).sentences
        assert (written.text, written.kind) == (sentence, "decoded")


SENTENCES = [
    "The room was very clean.",
    "Our soup was salty but fresh.",
    "The engine was noisy.",
    "Our guitar was loud but the choir was gentle.",
]


def test_every_selector_on_every_stand_in(stand_in, reviews):
    check_every_selector(load_encoder(stand_in), reviews)


@pytest.mark.parametrize("name", ["points", "minilm", "minilm-int8"])
def test_every_selector_on_the_transformers(name, minilm, reviews):
    check_every_selector(load_encoder(name), reviews)


def test_a_decoder_trains_on_every_stand_in_and_works_elsewhere(stand_in, tmp_path, monkeypatch):
    checkpoint = train_tiny_decoder(stand_in, SENTENCES, tmp_path)
    monkeypatch.setenv("CENTROSUM_CACHE", str(tmp_path / "another machine"))
    monkeypatch.delenv("CENTROSUM_DATA")
    check_decodes(checkpoint, SENTENCES)
    assert not list((tmp_path / "another machine").glob("encoders/*"))


@pytest.mark.parametrize("name", ["points", "minilm", "minilm-int8"])
def test_a_decoder_trains_on_the_transformers(name, minilm, toy, tmp_path):
    check_decodes(train_tiny_decoder(name, SENTENCES, tmp_path), SENTENCES)


def test_vectors_are_unit_and_do_not_depend_on_the_batch(stand_in):
    encoder = load_encoder(stand_in)
    vectors = encoder.encode(ODD_TEXTS)
    assert vectors.shape == (len(ODD_TEXTS), encoder.dimension) and vectors.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(encoder.encode(ODD_TEXTS[2::-1]), vectors[2::-1], atol=1e-5)
    assert encoder.encode([]).shape == (0, encoder.dimension)
    if (rows := encoder.additive(SENTENCES)) is not None:
        whole = encoder.encode([" ".join(SENTENCES)])[0]
        np.testing.assert_allclose(unit(rows.sum(axis=0)), whole, atol=1e-5)


def test_nothing_stored_is_a_pickle(stand_in, toy):
    files = [file for file in toy.cache.glob("encoders/*/*") if file.is_file()]
    assert {file.suffix for file in files} == {".json", ".safetensors"}
    assert load_encoder(stand_in).stored.report["stand_in"]


@pytest.mark.parametrize("selector", selector_names())
@pytest.mark.parametrize("copies", [1, 5])
def test_one_sentence_or_its_copies_are_their_own_summary(toy, selector, copies, caplog):
    summarizer = Summarizer("extractive", encoder="sif", selector=selector)
    for length in ({"sentences": 3}, {"words": 20}, {}):
        summary = summarizer.summarize(["The room was very clean."] * copies, **length)
        if (selector, copies) == ("opinosis", 1) and not summary.text:
            assert "no well-formed phrase that the input repeats" in caplog.text
        else:
            assert summary.text == "The room was very clean."


@pytest.mark.parametrize("selector", ["kmeans", "cluster"])
def test_more_clusters_than_sentences_gives_every_sentence(toy, selector):
    summary = Summarizer(encoder="sif", selector=selector, clusters=9).summarize(SENTENCES)
    assert sorted(sentence.text for sentence in summary.sentences) == sorted(SENTENCES)


def test_a_missing_stand_in_names_the_command_that_builds_it(tmp_path, monkeypatch):
    monkeypatch.setenv("CENTROSUM_CACHE", str(tmp_path))
    with pytest.raises(InputError, match="run centrosum prepare skip-thought"):
        load_encoder("skip-thought")


@pytest.mark.parametrize(
    "name", ["encoder.json", "words.json", "table.safetensors", "fitted.safetensors"]
)
def test_a_damaged_folder_gives_one_line(toy, tmp_path, name):
    ensure_built("sif")
    folder = shutil.copytree(toy.cache / "encoders/sif", tmp_path / "sif")
    (folder / name).write_bytes((folder / name).read_bytes()[:-9])
    with pytest.raises(InputError, match="damaged encoder"):
        load_encoder(f"sif:{folder}")


def test_another_kind_or_a_newer_format_is_refused(toy, tmp_path):
    ensure_built("sif")
    folder = shutil.copytree(toy.cache / "encoders/sif", tmp_path / "sif")
    with pytest.raises(InputError, match="holds a sif encoder, not paragram"):
        load_encoder(f"paragram:{folder}")
    (folder / "encoder.json").write_text(json.dumps({"format_version": 2}))
    with pytest.raises(InputError, match="needs a newer centrosum"):
        load_encoder(f"sif:{folder}")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("sif:", "lacks a path"),
        ("sif:nowhere.txt", "no such file"),
        ("sif --corpus tiny.txt", "need --output"),
        ("minilm --output new", "--output takes one of"),
        ("sif --pairs tiny.txt --output new", "--pairs trains paragram"),
        ("paragram --pairs tiny.txt --output new", "line 1 is not two phrases"),
        ("paragram --pairs nowhere.txt --output new", "No such file"),
        ("paragram --epochs 0 --output new", "at least 1"),
        ("skip-thought --corpus tiny.txt --output new", "too little to train on"),
        ("skip-thought:tiny.txt", "not the released skip-thought folder"),
    ],
)
def test_prepare_refuses_in_one_line(toy, tmp_path, monkeypatch, command, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tiny.txt").write_text("The room was clean.")
    status, _, error = command("prepare", *arguments.split())
    assert status == 2 and cause in error and not (tmp_path / "new").exists()


def test_one_line_registers_an_encoder(minilm, monkeypatch):
    monkeypatch.setitem(ENCODERS, "mine", "centrosum.encoders.minilm.MiniLm")
    assert type(load_encoder("mine")) is type(minilm)


def test_help_lists_the_encoders_and_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "centrosum", "prepare", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(name in "".join(result.stdout.split()) for name in ENCODERS)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert not imported & {"torch", "sklearn", "scipy", "nltk", "gensim"}
