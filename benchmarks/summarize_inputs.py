"""Tables of any size for the summarizing benchmarks: a product, stars and one sentence a row."""

import csv
import random
from functools import cache
from itertools import cycle, islice

from centrosum.corpora import load_benchmark, sentences_of
from centrosum.text.document import Document
from centrosum.text.sentences import sentence_key
from centrosum.text.splitting import split_sentences
from centrosum.text.tokens import tidy

GROUP = 30


@cache
def topics():
    """Opinosis's 51, shuffled, each as its sentences that no earlier one has."""
    found, seen = [], set()
    for topic in random.Random(0).sample(load_benchmark("opinosis"), 51):
        texts = {sentence_key(text): text for text in map(tidy, sentences_of(topic))}
        new = (text for key, text in texts.items() if key not in seen)
        found.append([text for text in new if len(split_sentences(Document(text, row=1))) == 1])
        seen.update(texts)
    return found


def synthetic():
    """Endless distinct lines, a topic to each group: parts of two of its sentences, joined."""
    draw, seen = random.Random(0), set()
    words = [[text.split() for text in topic] for topic in topics()]
    for topic in cycle(words):
        lines = []
        for _ in range(2 * GROUP):
            left, right = draw.choices(topic, k=2)
            end, start = (int(len(side) * draw.uniform(0.3, 0.8)) for side in (left, right))
            text = " ".join(left[:end] + right[start:])
            if len(lines) < GROUP and text not in seen:
                seen.add(text)
                lines.append(text)
        if len(lines) == GROUP:
            yield from lines


def real():
    """Whole topics in turn, cut to whole groups."""
    return [text for topic in topics() for text in topic[: len(topic) // GROUP * GROUP]]


def write_table(path, size):
    """Real sentences, then synthetic ones. Each run of 30 is a product; the stars are random."""
    draw, texts = random.Random(0), real()[:size]
    texts += islice(synthetic(), size - len(texts))
    rows = [(f"p{at // GROUP}", draw.randint(1, 5), text) for at, text in enumerate(texts)]
    draw.shuffle(rows)
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([("product", "stars", "review"), *rows])
    return path
