"""Other summarizers, held to the same budget as ours, and the extractive oracle."""

import importlib
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from centrosum.arrays import Integers, best_first
from centrosum.corpora import Topic, sentences_of
from centrosum.errors import InputError, import_extra
from centrosum.research.evaluation.models import REVISIONS, load_model
from centrosum.research.evaluation.rouge import rouge_n
from centrosum.selection.problem import Budget
from centrosum.text.document import Document
from centrosum.text.tokens import tidy, words

_SUMY = {
    "lexrank": ("lex_rank", "LexRankSummarizer"),
    "lsa": ("lsa", "LsaSummarizer"),
    "luhn": ("luhn", "LuhnSummarizer"),
    "sumbasic": ("sum_basic", "SumBasicSummarizer"),
    "textrank": ("text_rank", "TextRankSummarizer"),
}


class _Words:
    """Stands where sumy wants a tokenizer, so that it needs no Punkt download."""

    to_words = staticmethod(words)


def _distinct(topic: Topic) -> tuple[list[str], Integers]:
    texts = list(dict.fromkeys(map(tidy, sentences_of(topic))))
    return texts, np.array([len(text.split()) for text in texts], dtype=np.int64)


def _in_order(texts: Sequence[str], chosen: Sequence[int]) -> list[str]:
    return [texts[index] for index in sorted(chosen)]


def sumy(method: str, topic: Topic, budget: Budget) -> list[str]:
    dom = import_extra("sumy.models.dom", "peers", "sumy")
    from sumy.nlp.stemmers import Stemmer
    from sumy.utils import get_stop_words

    module, name = _SUMY[method]
    summarizer = getattr(importlib.import_module(f"sumy.summarizers.{module}"), name)(
        Stemmer("english")
    )
    summarizer.stop_words = get_stop_words("english")
    texts, lengths = _distinct(topic)
    document = dom.ObjectDocumentModel([dom.Paragraph([dom.Sentence(t, _Words) for t in texts])])

    def within_budget(ranked: list[Any]) -> list[Any]:
        chosen = set(budget.fill((entry.order for entry in ranked), lengths))
        return [entry for entry in ranked if entry.order in chosen]

    return [str(sentence) for sentence in summarizer(document, within_budget)]


@cache
def _sentence_transformer() -> Any:
    library = import_extra("sentence_transformers", "peers", "the k-means recipe")
    name = "sentence-transformers/all-MiniLM-L6-v2"
    return library.SentenceTransformer(name, revision=REVISIONS[name])


def kmeans_recipe(topic: Topic, budget: Budget) -> list[str]:
    """sentence-transformers and scikit-learn: of each cluster, the nearest sentence that fits."""
    from sklearn.cluster import KMeans

    texts, lengths = _distinct(topic)
    vectors = _sentence_transformer().encode(texts, show_progress_bar=False)
    wanted = budget.sentences or round((budget.words or 0) / lengths.mean())
    model = KMeans(min(max(wanted, 1), len(texts)), n_init=10, random_state=0).fit(vectors)
    distances = model.transform(vectors)
    chosen: list[int] = []
    for cluster in best_first(np.bincount(model.labels_)):
        nearest = [i for i in best_first(-distances[:, cluster]) if model.labels_[i] == cluster]
        chosen = budget.fill([*chosen, *nearest], lengths)[: len(chosen) + 1]
    return _in_order(texts, chosen)


def bart(topic: Topic, budget: Budget) -> list[str]:
    """facebook/bart-large-cnn on the first 1,024 tokens, made to fill the budget and cut there."""
    from centrosum.text.splitting import split_sentences

    if budget.words is None:
        raise InputError("bart needs a length in words")
    tokenizer, model = load_model("facebook/bart-large-cnn", "AutoModelForSeq2SeqLM", halve=True)
    text = " ".join(map(tidy, topic.documents))
    inputs = tokenizer(text, truncation=True, max_length=1024, return_tensors="pt")
    written = model.generate(
        **inputs.to(model.device), min_length=budget.words + 2, max_length=budget.words * 3 // 2 + 2
    )
    summary = " ".join(
        tokenizer.decode(written[0], skip_special_tokens=True).split()[: budget.words]
    )
    return [sentence.text for sentence in split_sentences(Document(summary))]


def oracle_indices(texts: Sequence[str], references: Sequence[str], budget: Budget) -> list[int]:
    """Add the sentence that most raises ROUGE-1 F plus ROUGE-2 F, while one does."""
    lengths = [len(text.split()) for text in texts]
    chosen: list[int] = []
    reached = 0.0
    while True:
        used = sum(lengths[index] for index in chosen)
        scores = {}
        for index, length in enumerate(lengths):
            if index not in chosen and budget.allows(used + length, len(chosen) + 1):
                summary = "\n".join(_in_order(texts, [*chosen, index]))
                scores[index] = sum(rouge_n(summary, references, n).f for n in (1, 2))
        if max(scores.values(), default=0.0) <= reached:
            return chosen
        chosen.append(max(scores, key=scores.__getitem__))
        reached = scores[chosen[-1]]


def oracle(topic: Topic, budget: Budget) -> list[str]:
    """Reads the references, so it is a bound on extraction and no summarizer."""
    texts, _ = _distinct(topic)
    return _in_order(texts, oracle_indices(texts, topic.references, budget))


PEERS: dict[str, Callable[[Topic, Budget], list[str]]] = {
    **{f"sumy-{method}": partial(sumy, method) for method in _SUMY},
    "kmeans-recipe": kmeans_recipe,
    "bart": bart,
    "oracle": oracle,
}
