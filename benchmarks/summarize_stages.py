"""What the first, cheap stage costs in quality: ROUGE against one stage, and a planted theme.

python benchmarks/summarize_stages.py [test|validation] [extractive|abstractive]
"""

import random
import sys
from unittest import mock

import numpy as np
from centrosum.pipeline import two_stages
from summarize_inputs import distinct, grown, joined_references, pooled

from centrosum import Summarizer
from centrosum.corpora import load_benchmark, sentences_of
from centrosum.encoders import load_encoder
from centrosum.encoders.cached import CachedEncoder
from centrosum.evaluation.rouge import rouge_n

POOLS = 20
WORDS_PER_TOPIC = 10
PLANTED_SHARE = 0.05


def against_one_stage(summarizer, split):
    scores = []
    for seed in range(POOLS):
        lines, topics = pooled(split, 2000 if split == "test" else 900, seed)
        row = []
        for limit in (sys.maxsize, two_stages.LARGE):
            with mock.patch.object(two_stages, "LARGE", limit):
                summary = summarizer.summarize(
                    lines, lines=True, words=WORDS_PER_TOPIC * len(topics)
                )
            row.append(100 * rouge_n(summary.text, joined_references(topics), 1).f)
        scores.append(row)
    one, two = np.array(scores).T
    error = (two - one).std(ddof=1) / np.sqrt(POOLS)
    print(f"ROUGE-1 F: one stage {one.mean():.2f}, two {two.mean():.2f} (paired error {error:.2f})")


def planted_theme(summarizer, split, size, trials):
    """One topic is 5% of the input; the rest is four topics about other things."""
    topics = load_benchmark("opinosis", split)
    found = 0
    for seed in range(trials):
        generator = random.Random(seed)
        rare, *others = generator.sample(topics, len(topics))
        others = [
            topic for topic in others if not set(topic.id.split("_")) & set(rare.id.split("_"))
        ]
        planted = grown(distinct(sentences_of(rare)), round(PLANTED_SHARE * size))
        common = distinct(text for topic in others[:4] for text in sentences_of(topic))
        generator.shuffle(common)
        lines = planted + grown(common, size - len(planted))
        generator.shuffle(lines)
        summary = summarizer.summarize(lines, lines=True)
        found += any(sentence.evidence[0].text in planted for sentence in summary.sentences)
    print(f"A theme of 5% of {size:,} sentences was found in {found} of {trials} trials")


if __name__ == "__main__":
    split, mode = (*sys.argv[1:], *("test", "abstractive")[len(sys.argv) - 1 :])
    summarizer = Summarizer(mode, encoder=CachedEncoder(load_encoder("minilm")))
    against_one_stage(summarizer, split)
    planted_theme(summarizer, split, 2_000, trials=10)
    planted_theme(summarizer, split, 20_000, trials=5)
    print("With one stage:")
    with mock.patch.object(two_stages, "LARGE", sys.maxsize):
        planted_theme(summarizer, split, 2_000, trials=10)
