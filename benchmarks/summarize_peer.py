"""A peer as its users would write it, on a table from `summarize_inputs`.

python benchmarks/summarize_peer.py recipe|grouped|bertopic FILE.csv
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path

SENTENCES = 5


def minilm():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", local_files_only=True)


def nearest_to_centres(texts, vectors):
    from sklearn.cluster import KMeans

    distances = KMeans(SENTENCES, random_state=0).fit_transform(vectors)
    print(*(texts[row] for row in sorted(distances.argmin(axis=0))), sep="\n")


def recipe(rows):
    texts = [row["review"] for row in rows]
    nearest_to_centres(texts, minilm().encode(texts))


def grouped(rows):
    """The recipe at its fastest: every group's sentences are encoded in one call."""
    groups, vectors = defaultdict(list), minilm().encode([row["review"] for row in rows])
    for at, row in enumerate(rows):
        groups[row["product"]].append(at)
    for members in groups.values():
        nearest_to_centres([rows[at]["review"] for at in members], vectors[members])


def bertopic(rows):
    """Its defaults. It is handed its default encoder only to keep it off the network."""
    from bertopic import BERTopic

    texts, model = [row["review"] for row in rows], BERTopic(embedding_model=minilm())
    model.fit(texts)
    model.get_document_info(texts).to_csv(sys.stdout)


if __name__ == "__main__":
    with Path(sys.argv[2]).open(encoding="utf-8", newline="") as stream:
        table = list(csv.DictReader(stream))
    {"recipe": recipe, "grouped": grouped, "bertopic": bertopic}[sys.argv[1]](table)
