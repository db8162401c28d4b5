"""Real inputs whose statements are read. The decoder learned its statements from none of them.

The validation inputs fit the check and guide changes. The test inputs give the final figure.
"""

import gzip
import json
import os
from pathlib import Path

from centrosum.corpora import load_benchmark, load_sentences, sentences_of
from centrosum.corpora.labelled import read_labelled

DATA = Path(os.environ.get("CENTROSUM_DATA", "."))
# Their reviews come after those that the shipped decoder and the traits train on.
LATE_REVIEWS = 8000
RUN = 400
GARMENTS = ("Dresses 1094", "Knits 862", "Jeans 1022", "Sweaters 936")


def _labelled(name, split, about):
    for group in read_labelled(DATA / "themes" / f"{name}.jsonl", split):
        yield f"{name} {group.id}", about.format(id=group.id), group.documents


def _pooled_topics(split):
    """Opinosis's topics, pooled by the kind of product that they review."""
    kinds = {"car": ("honda", "toyota"), "hotel": ("hotel", "inn_")}
    pools = {}
    for topic in load_benchmark("opinosis", split):
        named = (kind for kind, marks in kinds.items() if any(mark in topic.id for mark in marks))
        pools.setdefault(next(named, "gadget"), []).extend(sentences_of(topic))
    for kind, sentences in pools.items():
        yield f"opinosis {split} {kind}", f"sentences from reviews of {kind}s", sentences


def inputs(split):
    """The name, a line on what it is, and the records of each."""
    yield from _labelled("nhs", split, "patients' answers in a survey of health services")
    yield from _labelled("banking77", split, "customers' messages to a bank")
    yield from _labelled("argkp", split, "arguments on the motion: {id}")
    yield from _pooled_topics(split)
    if split == "test":
        return
    for topic in load_benchmark(DATA / "space.jsonl")[:6]:
        yield f"space {topic.id}", "reviews of a hotel", list(topic.documents)
    for topic in load_benchmark("amazon", split)[:12]:
        yield f"amazon {topic.id}", "reviews of a product", list(topic.documents)
    for topic in load_benchmark("opinosis", split):
        yield f"opinosis {topic.id}", "sentences from reviews of a product", sentences_of(topic)
    with gzip.open(DATA / "text" / "clothing.jsonl.gz") as lines:
        reviews = [json.loads(line) for line in lines][LATE_REVIEWS:]
    for item in GARMENTS:
        texts = [review["text"] for review in reviews if review["item"] == item][:250]
        yield f"clothing {item}", "reviews of a garment", texts
    # The decoder's pretraining saw these, though never as clusters.
    sentences = list(load_sentences("product_reviews"))
    for start in range(0, len(sentences), 2 * RUN):
        yield f"products {start}", "sentences from reviews of gadgets", sentences[start:][:RUN]
