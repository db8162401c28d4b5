"""A peer as its users would write it, on a table from `summarize_inputs`.

python benchmarks/summarize_peer.py recipe|grouped|bertopic|sumy FILE.csv
"""

import csv
import re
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


def sumy(rows):
    """Its LexRank. Each row is a sentence already, and words are split without NLTK's data."""
    from types import SimpleNamespace

    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
    from sumy.nlp.stemmers import Stemmer
    from sumy.summarizers.lex_rank import LexRankSummarizer
    from sumy.utils import get_stop_words

    tokenizer = SimpleNamespace(to_words=re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*").findall)
    sentences = [Sentence(row["review"], tokenizer) for row in rows]
    summarizer = LexRankSummarizer(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    print(*summarizer(ObjectDocumentModel([Paragraph(sentences)]), SENTENCES), sep="\n")


if __name__ == "__main__":
    with Path(sys.argv[2]).open(encoding="utf-8", newline="") as stream:
        table = list(csv.DictReader(stream))
    {"recipe": recipe, "grouped": grouped, "bertopic": bertopic, "sumy": sumy}[sys.argv[1]](table)
