"""Does the decoder's training matter? The default mode, with its weights and with them scrambled.

    python benchmarks/decoder_ablation.py

It reads validation data alone, from CENTROSUM_DATA.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from reading_inputs import INPUTS

from centrosum import Summarizer
from centrosum.corpora import load_benchmark
from centrosum.decoder.checkpoint import ENCODER_STATE, load_checkpoint, save_checkpoint
from centrosum.encoders import POINTS, load_encoder
from centrosum.research.evaluation.rouge import rouge_n
from centrosum.system.files import shipped

WORDS = 18


def scramble(folder):
    """Each tensor keeps its values, and so its scale, in a random order."""
    checkpoint, random = (
        load_checkpoint(shipped("checkpoints", "default")),
        np.random.default_rng(0),
    )
    weights = {
        name: random.permutation(values.ravel()).reshape(values.shape)
        for name, values in sorted(checkpoint.weights.items())
    }
    load_encoder(POINTS).save_state(folder / ENCODER_STATE)
    save_checkpoint(folder, replace(checkpoint, weights=weights))
    return folder


def decoded_share(summaries):
    decoded = [sentence.kind == "decoded" for each in summaries for sentence in each.sentences]
    return f"{np.mean(decoded):.0%} of {len(decoded)}"


def measure(summarizer):
    themes = [summarizer.summarize(records()) for _, records in INPUTS["validation"].values()]
    topics = load_benchmark("opinosis", "validation")
    briefs = [summarizer.summarize("\n".join(t.documents), lines=True, words=WORDS) for t in topics]
    pairs = list(zip(briefs, topics, strict=True))
    rouge = (np.mean([rouge_n(s.text, t.references, n).f for s, t in pairs]) for n in (1, 2))
    return decoded_share(themes), decoded_share(briefs), " / ".join(f"{100 * f:.1f}" for f in rouge)


if __name__ == "__main__":
    print(f"| Weights | Decoded themes | Opinosis, {WORDS} words: decoded | ROUGE-1 / -2 F |")
    print("| --- | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as folder:
        for name, checkpoint in (("shipped", None), ("scrambled", scramble(Path(folder)))):
            print("|", " | ".join([name, *measure(Summarizer(checkpoint=checkpoint))]), "|")
