"""Make `stored/`, by running the first release's own code on synthetic text.

    git worktree add ../first be69693
    PYTHONPATH=../first/src python tests/promises/record.py NEW_FOLDER

`stored/` stands for files on users' disks, so a failing test is never mended by making it again.
"""

import contextlib
import importlib
import io
import json
import os
import shutil
import signal
import sys
import tempfile
from itertools import product
from pathlib import Path

import numpy as np
import pytorch_lightning as pl
from centrosum.encoders.store import read_stored, write_stored
from centrosum.files import shipped
from centrosum.training.encoders import skip_thought_training

from centrosum import Summarizer
from centrosum.cli.main import main
from centrosum.encoders import STORED_ENCODERS, load_encoder
from centrosum.training.config import load_config
from centrosum.training.run import train
from centrosum.training.supervisor import Interrupted

THINGS = ["kettle", "tent", "lamp", "radio"]
REMARKS = ["is good value", "broke within a week", "arrived quickly", "is too loud", "works well"]
TINY = """\
format_version: 1
corpus: reviews.csv
data: restricted
min_count: 1
embedding_size: 8
hidden_size: 8
dropout: 0.0
batch_size: 16
learning_rate: 0.05
warmup_steps: 5
max_steps: 60
validate_every: 20
save_every: 20
accelerator: cpu
precision: fp32
half_precision_weights: true
"""
GRID = """\
format_version: 1
corpora:
  benchmark.jsonl: {words: 12}
systems:
  - name: "{selector}"
    selector: [lead, near]
    encoder: sif
    mode: extractive
  - name: decoded
    encoder: sif
    decoder: restricted-restricted
    decoding: plain
    clusters: 2
training: {max_steps: 40, embedding_size: 8, hidden_size: 8, min_count: 1, batch_size: 16,
           learning_rate: 0.05, warmup_steps: 5, precision: fp32, half_precision_weights: true}
rouge: {truncate: 100}
tables:
  - name: scores
    columns: [words, rouge-1 f, rouge-2 recall]
    against: [lead]
"""


def centrosum(command, status=0):
    with contextlib.redirect_stdout(io.StringIO()):
        assert main(command.split()) == status, command


def write_json(name, value):
    Path(name).write_text(json.dumps(value) + "\n")


def remarks(thing):
    return [f"{word} {thing} {remark}." for remark, word in product(REMARKS, ["The", "My"])]


def text():
    rows = [f"{thing},{sentence}\n" for thing in THINGS for sentence in remarks(thing)]
    Path("reviews.csv").write_text("".join(["product,review\n", *rows]))
    topics = [
        {"id": thing, "documents": remarks(thing), "references": [f"A good {thing}, but loud."]}
        for thing in THINGS
    ]
    Path("benchmark.jsonl").write_text("".join(json.dumps(topic) + "\n" for topic in topics))
    Path("tiny.yaml").write_text(TINY)
    Path("grid.yaml").write_text(GRID)
    shutil.copytree(shipped("configs"), "configs", ignore=shutil.ignore_patterns("*.sbatch"))


def encoders(scratch):
    sentences = [sentence for thing in THINGS for sentence in remarks(thing)]
    words = sorted({word for line in sentences for word in line.lower().rstrip(".").split()})
    random = np.random.default_rng(0)
    lines = [" ".join([word, *map(str, random.normal(size=8).round(3))]) for word in words]
    vectors, corpus = scratch / "vectors.txt", scratch / "corpus.txt"
    vectors.write_text("\n".join(lines) + "\n")
    passages = [list(map(str, random.choice(sentences, 6))) for _ in range(200)]
    corpus.write_text(" ".join(map(" ".join, passages)))
    centrosum(f"prepare paragram:{vectors} --output encoders/paragram")
    for kind in ("sif", "paragraph-vectors"):
        centrosum(f"prepare {kind}:{vectors} --corpus {corpus} --output encoders/{kind}")
    # No flag makes a skip-thought model this small.
    small = skip_thought_training.Settings(embedding=4, hidden=4)
    start = read_stored(Path("encoders/paragram"), "paragram")
    write_stored(Path("encoders/skip-thought"), skip_thought_training.train(start, passages, small))
    shutil.copytree("encoders", scratch / "encoders", dirs_exist_ok=True)
    probes = [sentences[0], sentences[-1], "An unheard-of lamp."]
    found = {
        name: load_encoder(name).encode(probes).astype(float).round(5).tolist()
        for name in STORED_ENCODERS
    }
    write_json("vectors.json", {"texts": probes, "vectors": found})


class StopAtStep30(pl.Callback):
    def on_train_batch_start(self, trainer, module, batch, index):
        if module.progress.step == 29:
            signal.raise_signal(signal.SIGTERM)


def decoders():
    centrosum("train --config tiny.yaml --encoder sif --output restricted")
    sizes = "--hidden-size 4 --embedding-size 6 --softmax-samples 0 --learning-rate 0.02"
    length = "--max-steps 300 --validate-every 300"
    centrosum(f"train --config tiny.yaml --vocab open {sizes} {length} --output open")
    decoded = {}
    for name in ("restricted", "open"):
        summarizer = Summarizer(checkpoint=name, decoding="plain", clusters=1, beam=1)
        decoded[name] = {text: summarizer.summarize(text).text for text in remarks("lamp")[::4]}
    write_json("decoded.json", decoded)
    with contextlib.suppress(Interrupted):
        train(load_config("tiny.yaml", encoder="sif", output="run"), callbacks=[StopAtStep30()])


def outputs():
    job = "summarize reviews.csv --group-by product --sentences 2"
    centrosum(f"{job} --output summaries.jsonl")
    centrosum("evaluate --corpus benchmark.jsonl --summaries summaries.jsonl --output scores.json")
    centrosum("evaluate --config grid.yaml --output grid")
    summarize = Summarizer.summarize

    def until_lamp(self, documents, **options):
        if options["group"] == "lamp":
            raise KeyboardInterrupt
        return summarize(self, documents, **options)

    Summarizer.summarize = until_lamp
    centrosum(f"{job} --output interrupted.jsonl", status=130)


def flags():
    found = {}
    for command in ("summarize", "train", "evaluate", "analyze", "prepare"):
        actions = importlib.import_module(f"centrosum.cli.{command}")._parser()._actions
        found[command] = {
            flag: list(action.choices or ()) for action in actions for flag in action.option_strings
        }
    write_json("flags.json", found)


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir()
    os.chdir(sys.argv[1])
    with tempfile.TemporaryDirectory() as cache:
        os.environ["CENTROSUM_CACHE"] = cache
        text()
        encoders(Path(cache))
        decoders()
        outputs()
        flags()
    for logs in list(Path().rglob("logs")):
        shutil.rmtree(logs)
    for lock in list(Path().rglob("*.lock")):
        lock.unlink()
