"""Peak anonymous memory of a cold training run, at one and at ten times a corpus. Linux only.

    python benchmarks/training_memory.py [--sentences 30000] [--objective statements]

The text is random words. The encoder is a stand-in that gives random 384-wide vectors at once,
since a real one needs the same memory for any corpus and would only add an hour. Each run reads,
encodes and indexes all of its text, and takes 60 steps of the default model.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from centrosum.arrays import unit
from centrosum.encoders.base import Encoder

STEPS = 60


class RandomVectors(Encoder):
    name, pooling, dimension = "random", "none", 384

    def encode(self, texts):
        random = np.random.default_rng(sum(map(len, texts)))
        return unit(random.standard_normal((len(texts), self.dimension), np.float32))


def write_corpus(path, sentences):
    random = np.random.default_rng(0)
    words = np.array([f"w{number}" for number in range(3000)])
    with path.open("w") as file:
        for _ in range(sentences):
            text = " ".join(words[random.integers(len(words), size=random.integers(4, 30))])
            file.write(f'{{"text": "{text}."}}\n')


def train_briefly(corpus, objective):
    import pytorch_lightning as pl

    from centrosum.training.config import load_config
    from centrosum.training.run import train

    class Leave(pl.Callback):
        def on_train_batch_start(self, trainer, module, batch, index):
            if module.progress.step == STEPS:
                sys.exit(0)

    # With steps enough to reach every sentence, all are encoded.
    keys = {"data": "restricted", "lines": True, "accelerator": "cpu", "max_steps": 10**9}
    keys |= {"objective": objective, "validate_every": 30}
    config = load_config(corpus=corpus, output=corpus.parent / "run", **keys)
    train(config, encoder=RandomVectors(), callbacks=[Leave()])


def measure(sentences, objective):
    """Megabytes: the peak of anonymous memory, and the cache on disk."""
    with tempfile.TemporaryDirectory() as folder:
        corpus, cache = Path(folder, "corpus.jsonl"), Path(folder, "cache")
        write_corpus(corpus, sentences)
        command = [sys.executable, __file__, "--train", str(corpus), "--objective", objective]
        run = subprocess.Popen(command, env=os.environ | {"CENTROSUM_CACHE": str(cache)})
        peak = 0
        while run.poll() is None:
            found = re.search(r"RssAnon:\s+(\d+)", Path(f"/proc/{run.pid}/status").read_text())
            peak = max(peak, int(found[1]) * 1024 if found else 0)
            time.sleep(0.01)
        if run.returncode:
            sys.exit(run.returncode)
        return peak / 1e6, sum(file.stat().st_size for file in cache.rglob("*")) / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sentences", type=int, default=30_000, help="in the smaller corpus")
    parser.add_argument("--objective", choices=["statements", "sentences"], default="statements")
    parser.add_argument("--train", type=Path, help=argparse.SUPPRESS)
    flags = parser.parse_args()
    if flags.train:
        train_briefly(flags.train, flags.objective)
    peaks = []
    for sentences in (flags.sentences, 10 * flags.sentences):
        peak, stored = measure(sentences, flags.objective)
        print(f"{sentences:>10,} sentences: {peak:,.0f} MB anonymous, {stored:,.0f} MB on disk")
        peaks.append(peak)
    print(f"growth: {peaks[1] / peaks[0] - 1:+.1%}")


if __name__ == "__main__":
    main()
