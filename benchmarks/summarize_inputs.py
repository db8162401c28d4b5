"""Inputs of any size for the summarizing benchmarks."""

import random
from functools import cache

from centrosum.corpora import load_benchmark, load_sentences, sentences_of
from centrosum.text.tokens import tidy


def distinct(sentences):
    return list({text.casefold().rstrip(".! "): text for text in map(tidy, sentences)}.values())


@cache
def real_sentences():
    """Review sentences first, then Brown's."""
    names = ("product_reviews", "pros_cons", "brown")
    return distinct(text for name in names for text in load_sentences(name))


def grown(sentences, size, seed=0):
    """`size` distinct lines: the real ones, then halves of two of them joined."""
    lines = dict.fromkeys(sentences[:size])
    generator = random.Random(seed)
    halves = [words for words in map(str.split, sentences) if len(words) >= 8]
    while len(lines) < size:
        left, right = generator.choices(halves, k=2)
        lines[" ".join(left[: len(left) // 2] + right[len(right) // 2 :])] = None
    return list(lines)


def pooled(split, size, seed):
    """About `size` shuffled sentences from whole Opinosis topics, and those topics."""
    generator = random.Random(seed)
    topics = load_benchmark("opinosis", split)
    generator.shuffle(topics)
    lines, used = [], []
    while topics and len(lines) < size:
        used.append(topics.pop())
        lines = distinct([*lines, *sentences_of(used[-1])])
    generator.shuffle(lines)
    return lines, used


def joined_references(topics):
    """Three references for pooled topics: each joins one reference of every topic."""
    return ["\n".join(topic.references[index] for topic in topics) for index in range(3)]
