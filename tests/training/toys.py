"""A small corpus, an instant encoder, and a callback that injects faults."""

import itertools
import json
import os
import random
import zlib
from pathlib import Path

import numpy as np
import pytorch_lightning as pl

from centrosum.arrays import unit
from centrosum.decoder.checkpoint import load_checkpoint
from centrosum.encoders.base import Encoder
from centrosum.text.tokens import words
from centrosum.training.config import load_config
from centrosum.training.data import SelfEncodedData
from centrosum.training.run import train
from centrosum.training.shards import gather_text, within_reach
from centrosum.training.space import build_decoder
from centrosum.training.state import Progress


def sentences(count=120):
    parts = (
        ["The", "Our", "My", "This"],
        ["kettle", "room", "battery", "screen", "lid", "cable", "seat", "handle"],
        ["is", "was", "seems", "has always been", "turned out to be very"],
        ["good.", "loud.", "small.", "cheap and light.", "far too heavy for a child."],
    )
    return random.Random(0).sample([" ".join(p) for p in itertools.product(*parts)], count)


class BagOfWords(Encoder):
    name, pooling, dimension = "bag-of-words", "sum", 32

    def __init__(self, salt=0):
        self.salt, self.encoded = salt, []

    def encode(self, texts):
        self.encoded += texts
        return unit([sum(map(self._vector, words(text)), np.zeros(32)) for text in texts])

    def _vector(self, word):
        return np.random.default_rng([self.salt, zlib.crc32(word.encode())]).normal(size=32)


def settings(folder, **changes):
    """Config keys for a run of a second or so, with dropout and every kind of noise on."""
    corpus = Path(folder, "corpus.txt")
    if not corpus.exists():
        corpus.write_text("\n".join(sentences()))
    return {
        "objective": "sentences",
        "corpus": str(corpus),
        "output": str(Path(folder, "run")),
        "lines": True,
        "data": "restricted",
        "accelerator": "cpu",
        "precision": "fp32",
        "embedding_size": 16,
        "hidden_size": 24,
        "batch_size": 16,
        "max_steps": 24,
        "warmup_steps": 3,
        "validate_every": 10,
        "save_every": 4,
        "softmax_samples": 12,
    } | changes


def run(keys, *callbacks, **options):
    options.setdefault("encoder", BagOfWords())
    return train(load_config(**keys), callbacks=callbacks, **options)


def prepared(keys, encoder=None):
    """A run's data, ready to give batches."""
    config = load_config(**keys)
    texts = gather_text(config)
    space, _ = build_decoder(config, texts, encoder or BagOfWords())
    data = SelfEncodedData(config, within_reach(texts, config.sentences_needed), space, Progress())
    data.prepare()
    return data


def text_of(texts):
    return [sentence for text in texts for shard in text.shards for sentence in shard.read()]


def weights(folder):
    stored = load_checkpoint(Path(folder)).weights
    return np.concatenate([stored[name].ravel() for name in sorted(stored)])


class AtStep(pl.Callback):
    """Calls `action(module)` on one rank, just before it takes a step."""

    def __init__(self, step, action, rank=0):
        self.step, self.action, self.rank = step, action, rank

    def on_train_batch_start(self, trainer, module, batch, index):
        if (module.progress.step, trainer.global_rank) == (self.step, self.rank):
            self.action(module)


class Signal(AtStep):
    def __init__(self, step, number, rank=0):
        super().__init__(step, self._send, rank)
        self.number = number

    def _send(self, module):
        os.kill(os.getpid(), self.number)


class FixedClusters(pl.Callback):
    """Each part of a batch draws its own clusters, so other parts would mean other examples."""

    def setup(self, trainer, module, stage):
        if pairs := module.data.pairs:
            drawn = pairs.with_clusters
            pairs.with_clusters = lambda batch, random: drawn(batch, None)


class RowLog(pl.Callback):
    """Writes down which rows each rank trains on."""

    def __init__(self, folder):
        self.folder = Path(folder)

    def on_train_batch_start(self, trainer, module, batch, index):
        with (self.folder / f"rows-{trainer.global_rank}.jsonl").open("a") as log:
            print(json.dumps([module.progress.step, batch.rows.tolist()]), file=log)

    def read(self, rank):
        lines = (self.folder / f"rows-{rank}.jsonl").read_text().splitlines()
        return [json.loads(line) for line in lines]
