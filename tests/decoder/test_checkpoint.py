"""Checkpoints open whole, or are refused in one line."""

import json
import shutil
from dataclasses import asdict

import numpy as np
import pytest

from centrosum import InputError, Summarizer
from centrosum.decoder.checkpoint import Checkpoint, load_checkpoint, save_checkpoint
from centrosum.decoder.model import LstmDecoder
from centrosum.decoder.shape import Shape
from centrosum.encoders import load_encoder
from centrosum.encoders.base import Encoder
from centrosum.encoders.fingerprint import Fingerprint, fingerprint
from centrosum.system.files import shipped


class Letters(Encoder):
    name, dimension = "letters", 4

    def __init__(self, letters="aeio"):
        self.letters = letters

    def encode(self, texts):
        counts = np.array(
            [[text.count(letter) % 3 - 0.9 for letter in self.letters] for text in texts]
        )
        return (counts / np.linalg.norm(counts, axis=1, keepdims=True)).astype(np.float32)


@pytest.fixture
def folder(tmp_path):
    shape = Shape(4, 5, 6, 7)
    space = fingerprint(Letters()).to_json()
    weights = LstmDecoder(shape).weights()
    save_checkpoint(tmp_path, Checkpoint(shape, weights, ["lid", "café"], "letters", space))
    return tmp_path


def edit(folder, **changes):
    config = json.loads((folder / "config.json").read_text()) | changes
    (folder / "config.json").write_text(json.dumps(config))


def test_round_trip(folder, tmp_path_factory):
    first, copy = load_checkpoint(folder), tmp_path_factory.mktemp("copy")
    save_checkpoint(copy, first)
    second = load_checkpoint(copy)
    assert (second.words, second.shape) == (["lid", "café"], Shape(4, 5, 6, 7))
    assert all(np.array_equal(second.weights[name], value) for name, value in first.weights.items())


def flip_last_byte(path):
    stored = path.read_bytes()
    path.write_bytes(stored[:-1] + bytes([stored[-1] ^ 1]))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (shutil.rmtree, "no such checkpoint"),
        (lambda folder: (folder / "model.safetensors").unlink(), "model.safetensors is missing"),
        (lambda folder: flip_last_byte(folder / "model.safetensors"), "checksum"),
        (lambda folder: (folder / "config.json").write_text("{"), "damaged"),
        (lambda folder: (folder / "config.json").write_text("[]"), "damaged"),
        (lambda folder: (folder / "config.json").write_text("{}"), "lacks 'format_version'"),
        (lambda folder: edit(folder, words=["lid"]), "does not describe"),
        (lambda folder: edit(folder, shape=asdict(Shape(4, 5, 6, 7, pointer_size=3))), "describe"),
        (lambda folder: edit(folder, format_version=99), "needs a newer centrosum"),
    ],
)
def test_damage_is_named(folder, damage, message):
    damage(folder)
    with pytest.raises(InputError, match=message) as refusal:
        load_checkpoint(folder)
    assert str(folder) in str(refusal.value) and "\n" not in str(refusal.value)


def test_another_vector_space_is_refused_even_under_the_same_name(folder):
    Summarizer(checkpoint=folder, encoder=Letters())
    with pytest.raises(InputError, match="trained for the encoder 'letters'"):
        Summarizer(checkpoint=folder, encoder=Letters("tnsr"))


def test_the_shipped_checkpoint_is_small_and_holds_no_frozen_table():
    folder = shipped("checkpoints", "default")
    checkpoint = load_checkpoint(folder)
    assert checkpoint.words is None
    assert all(checkpoint.shape.vocabulary_size not in w.shape for w in checkpoint.weights.values())
    sizes = {path: path.stat().st_size for path in folder.rglob("*") if path.is_file()}
    assert sum(size for path, size in sizes.items() if path.parent == folder) < 20_000_000
    assert sum(sizes.values()) < 50_000_000


def test_the_shipped_decoder_was_trained_on_the_shipped_encoder():
    """Summarizing takes this on trust, to start sooner."""
    checkpoint = load_checkpoint(shipped("checkpoints", "default"))
    assert checkpoint.encoder == "points"
    stored = Fingerprint.from_json(checkpoint.fingerprint)
    assert stored.matches(fingerprint(load_encoder("points")))
