"""From corpora to batches."""

import json
import logging
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from training import toys
from training.toys import prepared, text_of

from centrosum.corpora import MissingCorpus
from centrosum.errors import InputError
from centrosum.training import sources
from centrosum.training.config import load_config
from centrosum.training.order import Order, Pool
from centrosum.training.shards import gather_text


@given(st.integers(1, 300), st.integers(1, 40), st.floats(0.1, 3), st.integers(0, 3))
def test_an_epoch_holds_each_row_as_often_as_its_weight(count, batch_size, weight, epoch):
    pools = [Pool(np.arange(count), 1.0), Pool(np.arange(count, count + 20), weight)]
    order = Order(pools, np.arange(count + 20) % 17, batch_size, buckets=4, seed=0)
    steps = range(epoch * order.steps_per_epoch, (epoch + 1) * order.steps_per_epoch)
    batches = [order.rows(step) for step in steps]
    seen = np.bincount(np.concatenate(batches), minlength=count + 20)
    assert (seen[:count] == 1).all()
    assert (abs(seen[count:] - weight) < 1).all()
    assert all(batch_size / 2 <= len(rows) <= batch_size or len(batches) == 1 for rows in batches)


def test_bucketing_leaves_little_padding():
    lengths = np.random.default_rng(0).integers(3, 45, 20_000)
    order = Order([Pool(np.arange(len(lengths)), 1.0)], lengths, 64, buckets=32, seed=0)
    batches = [lengths[order.rows(step)] for step in range(order.steps_per_epoch)]
    assert sum(batch.max() * len(batch) for batch in batches) < 1.05 * lengths.sum()


def test_a_batch_pairs_each_vector_with_its_own_sentence(tmp_path):
    (tmp_path / "corpus.txt").write_text("\n".join(toys.sentences(800) * 2))
    plain = {"vector_noise": 0.0, "vector_mixing": 0.0, "vector_dropout": 0.0, "max_steps": 999}
    data = prepared(toys.settings(tmp_path, **plain))
    batch, vocabulary = data.part(3, 0), data.space.vocabulary
    sentences = [text_of(data.texts)[row] for row in batch.rows]
    tokens = [vocabulary.encode(sentence) for sentence in sentences]
    np.testing.assert_allclose(batch.vectors, toys.BagOfWords().encode(sentences), atol=1e-3)
    assert batch.targets.tolist() == [t for ids in tokens for t in (*ids, vocabulary.end)]
    read = batch.inputs.ravel()[batch.positions].tolist()
    assert read == [t for ids in tokens for t in (vocabulary.start, *ids)]


def test_noise_keeps_vectors_near_and_of_unit_length(tmp_path):
    data = prepared(toys.settings(tmp_path, vector_mixing=0.5, vector_dropout=0.2))
    batches = [data.part(step, 0) for step in range(60)]
    vectors = np.concatenate([batch.vectors for batch in batches])
    clean = data.table.vectors(np.concatenate([batch.rows for batch in batches]))
    kept = vectors.any(axis=1)
    cosines = (vectors * clean).sum(axis=1)[kept]
    assert kept.mean() == pytest.approx(0.8, abs=0.04)
    np.testing.assert_allclose(np.linalg.norm(vectors[kept], axis=1), 1, atol=1e-3)
    assert 0.6 < cosines.min() < 0.9 < np.median(cosines) < 0.999


def test_no_duplicate_of_a_held_out_sentence_is_trained_on(tmp_path):
    lines = toys.sentences(100)
    (tmp_path / "corpus.txt").write_text("\n".join(lines + [line.upper() for line in lines]))
    data = prepared(toys.settings(tmp_path))
    text = [sentence.lower() for sentence in text_of(data.texts)]
    trained = {text[row] for step in range(30) for row in data.order.rows(step)}
    held_out = {text[row] for row in data.held_out}
    assert (len(held_out), len(trained), held_out & trained) == (5, 95, set())


def test_encoding_is_cached_resumes_and_mends_itself(tmp_path):
    lines = [f"{start} Number {n}." for n in range(4) for start in toys.sentences(600)]
    (tmp_path / "corpus.txt").write_text("\n".join(lines))
    keys = toys.settings(tmp_path, max_steps=999)

    def encoded(encoder):
        prepared(keys, encoder)
        return sum("Number" in text for text in encoder.encoded)

    class Dies(toys.BagOfWords):
        def encode(self, texts):
            if len(self.encoded) > 1000:
                raise KeyboardInterrupt
            return super().encode(texts)

    with pytest.raises(KeyboardInterrupt):
        prepared(keys, Dies())
    assert encoded(toys.BagOfWords()) == 2400 - 1024
    assert encoded(toys.BagOfWords()) == 0
    largest = max((tmp_path / "cache").rglob("*.arrow"), key=lambda path: path.stat().st_size)
    largest.write_bytes(largest.read_bytes()[:5000])
    assert encoded(toys.BagOfWords()) == 1024
    assert encoded(toys.BagOfWords(salt=1)) == 2400

    shutil.rmtree(tmp_path / "cache")
    keys["max_steps"] = 2
    assert 0 < encoded(toys.BagOfWords()) <= 1024


@pytest.fixture
def stand_ins(monkeypatch):
    """Corpora of one sentence each, which a test may take away."""
    corpora = {
        name: [f"{name} says so."] * 3 for name in ("opinosis", "brown", "tipster", "cmplg80")
    }

    def load(name, split="all"):
        if name not in corpora:
            raise MissingCorpus(f"corpus {name} is missing")
        return iter(corpora[name])

    monkeypatch.setattr(sources, "load_sentences", load)
    return corpora


@pytest.mark.parametrize(
    ("corpus", "missing", "expected"),
    [
        ("opinosis", [], ["opinosis", "brown", "tipster"]),
        ("opinosis", ["tipster"], ["opinosis", "brown", "cmplg80"]),
        ("opinosis", ["tipster", "cmplg80"], ["opinosis", "brown"]),
        ("cmplg80", [], ["cmplg80", "brown", "opinosis"]),
    ],
)
def test_generic_data(stand_ins, caplog, corpus, missing, expected):
    for name in missing:
        del stand_ins[name]
    domain, *generic = texts = gather_text(load_config(corpus=corpus, domain_share=0.8))
    assert [text.name for text in texts] == expected
    assert domain.weight / (domain.weight + len(generic)) == pytest.approx(0.8)
    warned = any(record.levelno == logging.WARNING for record in caplog.records)
    assert warned == (len(missing) == 2)


@pytest.mark.parametrize("name", ["opinosis", "brown"])
def test_nothing_replaces_a_missing_corpus(stand_ins, name):
    del stand_ins[name]
    with pytest.raises(MissingCorpus, match=name):
        gather_text(load_config())


@pytest.mark.parametrize("data", ["restricted", "generic"])
@pytest.mark.parametrize("vocab", ["restricted", "generic"])
def test_vocabulary_and_data_are_chosen_apart(stand_ins, vocab, data):
    stand_ins["opinosis"] += ["Twice only.", "Twice."]
    made = prepared({"objective": "sentences", "vocab": vocab, "data": data, "held_out": 0.0})
    generic_words = {"brown", "tipster"} if vocab == "generic" else set()
    assert set(made.space.words) == {"opinosis", "says", "so", "."} | generic_words
    assert len(made.texts) == (3 if data == "generic" else 1)


def test_clean_and_exclude(stand_ins):
    stand_ins["brown"] = [
        "It works well .",
        "it works well.",
        "No full stop here",
        'He said "go" to me.',
        "Well... it is fine.",
        "Opinosis says so!",
        "It doesn't cost $3.50, I think.",
    ]
    config = load_config(corpora=[{"name": "brown", "clean": True}], exclude=["opinosis"])
    assert text_of(gather_text(config)) == ["It works well.", "It doesn't cost $3.50, I think."]


def test_a_users_text_is_trained_on_as_it_is_summarized(tmp_path):
    (tmp_path / "own.csv").write_text("text\n<p>Tea &amp; <b>toast</b> were cold.</p>\n")
    config = load_config(corpus=tmp_path / "own.csv", data="restricted")
    assert text_of(gather_text(config)) == ["Tea & toast were cold."]


def test_references_of_a_users_benchmark_are_not_read(tmp_path):
    topic = {"id": "a", "split": "test", "documents": ["It is good."], "references": ["Secret."]}
    (tmp_path / "own.jsonl").write_text(json.dumps(topic))
    config = load_config(corpus=tmp_path / "own.jsonl", data="restricted")
    assert text_of(gather_text(config)) == ["It is good."]


@pytest.mark.parametrize(
    ("content", "changes", "message"),
    [
        ("", {}, "corpus.txt"),
        ("word " * 50, {}, "no sentence of up to 40 words"),
        ("Each word once.", {}, "no word occurs 3 times"),
        ("The same.\n" * 9, {}, "too few distinct sentences"),
        ("The same.\n" * 9, {"objective": "statements"}, "too few distinct sentences"),
        ("Fine.", {"vocab": "open"}, "needs an encoder with word pieces"),
        ("Fine.", {"corpus": "nowhere"}, "no such file, folder or corpus"),
        ("Fine.", {"nodes": 2}, "torchrun or srun"),
        ("Fine.", {"accelerator": "gpu", "devices": 99, "batch_size": 999}, "99 CUDA devices"),
    ],
)
def test_unusable_input_is_named(tmp_path, content, changes, message):
    (tmp_path / "corpus.txt").write_text(content)
    with pytest.raises(InputError, match=message):
        toys.run(toys.settings(tmp_path, **changes))


def test_a_refused_run_does_not_block_its_correction(tmp_path):
    (tmp_path / "corpus.txt").write_text("The same.\n" * 9)
    keys = toys.settings(tmp_path)
    with pytest.raises(InputError):
        toys.run(keys)
    assert Path(toys.run(keys | {"held_out": 0.0}), "model.safetensors").exists()
