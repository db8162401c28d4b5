"""Train each model on part of its data, to see whether more would pay.

    python benchmarks/data_curve.py encoder FOLDER              # prints a row for each size
    python benchmarks/data_curve.py decoder FOLDER PRETRAINED   # a checkpoint for each share
    python benchmarks/blind_reading.py sheets SHEETS validation FOLDER/decoder-* checkpoints/default

An encoder gets two epochs of real sentences alone, and the same whole sources are held out of each.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from tune import themes_measure

from centrosum.corpora.restated import Restated
from centrosum.encoders import load_encoder
from centrosum.model.folder import open_models
from centrosum.themes.weights import Weights
from centrosum.training.config import load_config
from centrosum.training.points.examples import gather_examples
from centrosum.training.run import train
from centrosum.training.sources import open_sources

SENTENCES, EPOCHS = (3000, 9000, 27000), 2
SHARES = (0.1, 0.33)


def cosine(name, unseen: list[Restated]):
    """From the vector of a sentence that makes one point, to MiniLM's of its restatement."""
    single = [each for each in unseen if len(each.units) == 1 and each.units[0].statement]
    found = load_encoder(name).encode([each.text for each in single])
    wanted = load_encoder("minilm").encode([each.units[0].statement for each in single])
    return np.mean((found * wanted).sum(axis=1))


def encoder(folder):
    config = load_config("points")
    real, *others = config.corpora
    names = []
    for size in SENTENCES:
        corpora = (
            replace(real, sentences=size),
            *(replace(each, weight=0) for each in others if not each.restated),
        )
        steps, output = EPOCHS * size // config.batch_size, str(folder / f"encoder-{size}")
        train(replace(config, corpora=corpora, max_steps=steps, output=output))
        names.append(output)
    unseen = gather_examples(config)[0].held_out
    for name in ("minilm", *names, "points"):
        _, scores = themes_measure(open_models(name, None, False, True, cache=True))(Weights())
        print(f"{Path(name).name}: cosine {cosine(name, unseen):.3f}; {scores}", flush=True)


def decoder(folder, pretrained):
    config = load_config("shipped", init=str(pretrained))
    sources = open_sources(config)
    lookups = [each for each in config.corpora if not each.weight]
    for share in SHARES:
        parts = (replace(s.corpus, sentences=round(share * len(s.comments))) for s in sources)
        steps, output = round(config.max_steps * share**0.7), str(folder / f"decoder-{share}")
        train(
            replace(
                config,
                corpora=(*parts, *lookups),
                max_steps=steps,
                validate_every=steps,
                output=output,
            )
        )


if __name__ == "__main__":
    {"encoder": encoder, "decoder": decoder}[sys.argv[1]](*map(Path, sys.argv[2:]))
