"""Does the decoder earn its place? The default search, with its weights or its vectors spoiled.

python benchmarks/decoder_ablation.py [test|validation]      (needs the `judges` extra)
"""

import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
import torch
from centrosum.decoder.grounded import Search
from centrosum.pipeline import grounding

from centrosum import Summarizer
from centrosum.arrays import unit
from centrosum.corpora import load_benchmark, sentences_of
from centrosum.decoder.checkpoint import load_checkpoint, save_checkpoint
from centrosum.decoder.model import LstmDecoder
from centrosum.encoders import load_encoder
from centrosum.encoders.cached import CachedEncoder
from centrosum.evaluation import judges
from centrosum.evaluation.rouge import rouge_n
from centrosum.files import shipped

WORDS_AND_CLUSTERS = {"opinosis": (18, 2), "amazon": (65, 7)}


def untrained(folder, encoder):
    torch.manual_seed(0)
    checkpoint = load_checkpoint(shipped("checkpoints", "default"))
    weights = LstmDecoder(checkpoint.shape, encoder.word_pieces().table).weights()
    save_checkpoint(folder, replace(checkpoint, weights=weights))
    return folder


def decoding_from(swap):
    """The same words, decoded from `swap(centroids)`. The zero vector stays as it is."""
    write = Search.write

    def swapped(search, centroids, paths, width):
        return write(search, swap(centroids) if centroids.any() else centroids, paths, width)

    return mock.patch.object(Search, "write", swapped)


def least_alike(centroids):
    return centroids[(centroids @ centroids.T).argmin(axis=1)]


def other_topics(topics, encoder):
    """For each topic, a swap that gives the centre of the topic half the split away."""
    centres = unit(np.stack([encoder.encode(sentences_of(topic)).mean(axis=0) for topic in topics]))
    return [
        partial(np.full_like, fill_value=centre)
        for centre in np.roll(centres, len(topics) // 2, axis=0)
    ]


def decoder_alone():
    """Only the decoder's first choice for each cluster, and no second opinion."""
    return mock.patch.multiple(grounding, _KEPT_PER_CLUSTER=1, _CLOSEST_INPUTS=sys.maxsize)


def measure(summarizer, topics, words, swaps):
    scores, verdicts, losses = [], [], []
    for topic, swap in zip(topics, swaps, strict=True):
        with decoding_from(swap):
            summary = summarizer.summarize(list(topic.documents), lines=topic.lines, words=words)
        pairs = [(sentence.text, sentence.kind) for sentence in summary.sentences]
        scores.append([100 * rouge_n(summary.text, topic.references, n).f for n in (1, 2)])
        verdicts += judges.judge(pairs, sentences_of(topic))
        losses += [judges.gpt2_loss(text) for text, _ in pairs]
    loss, tokens = np.sum(losses, axis=0)
    return np.array(scores), judges.shares(verdicts)["new"], loss / tokens


def compare(label, topics, words, blank, **options):
    baseline, unchanged = None, [np.asarray] * len(topics)
    for name, checkpoint, swaps in (
        ("shipped", None, unchanged),
        ("untrained weights", blank, unchanged),
        ("another cluster's vector", None, [least_alike] * len(topics)),
        ("another topic's vector", None, other_topics(topics, options["encoder"])),
    ):
        summarizer = Summarizer(checkpoint=checkpoint, **options)
        scores, new, loss = measure(summarizer, topics, words, swaps)
        baseline = scores if baseline is None else baseline
        change = (scores - baseline)[:, 0]
        error = change.std(ddof=1) / np.sqrt(len(change))
        rouge = "{:.1f} / {:.1f}".format(*scores.mean(axis=0))
        cells = f"{rouge} | {change.mean():+.1f} ± {error:.1f} | {new:.0%} | {loss:.2f}"
        print(f"| {label} | {name} | {cells} |", flush=True)


if __name__ == "__main__":
    encoder = CachedEncoder(load_encoder("minilm"))
    print("| Search | Decoder | ROUGE-1 / -2 | ROUGE-1 change | Written and new | GPT-2 loss |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        blank = untrained(Path(folder), encoder)
        for corpus, (words, clusters) in WORDS_AND_CLUSTERS.items():
            topics = load_benchmark(corpus, sys.argv[1] if sys.argv[1:] else "test")
            compare(f"{corpus}, default", topics, words, blank, encoder=encoder)
            with decoder_alone():
                label = f"{corpus}, decoder alone"
                compare(label, topics, words, blank, encoder=encoder, clusters=clusters)
