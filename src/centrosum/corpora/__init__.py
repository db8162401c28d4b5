"""Benchmark and training corpora."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from centrosum.corpora import amazon, cmplg80, duc, jsonl, nltk_data, open_text, opinosis, tipster
from centrosum.corpora.locate import MissingCorpus, Source, obtain
from centrosum.corpora.nltk_data import brown_tagged, brown_texts, locate_nltk, word2vec_sample
from centrosum.corpora.topic import SPLITS, Topic
from centrosum.errors import InputError
from centrosum.text.document import Document
from centrosum.text.splitting import split_sentences

__all__ = [
    "BENCHMARKS",
    "TEXT_CORPORA",
    "MissingCorpus",
    "Topic",
    "brown_tagged",
    "brown_texts",
    "load_benchmark",
    "load_sentences",
    "locate_nltk",
    "sentences_of",
    "word2vec_sample",
]

BENCHMARKS: dict[str, tuple[Source, Callable[[Path], list[Topic]]]] = {
    "opinosis": (opinosis.SOURCE, opinosis.read),
    "amazon": (amazon.SOURCE, amazon.read),
    "cmplg80": (cmplg80.SOURCE, cmplg80.read),
    "tipster": (tipster.SOURCE, tipster.read),
}
"""Where each comes from, and what reads it."""


def _open_text(name: str) -> Iterator[str]:
    return open_text.READERS[name](locate_nltk(name))


TEXT_CORPORA: dict[str, Callable[[], Iterator[str]]] = {
    "brown": nltk_data.brown_sentences,
    "product_reviews": nltk_data.product_review_sentences,
    "pros_cons": nltk_data.pros_cons_sentences,
    **{name: partial(_open_text, name) for name in open_text.READERS},
}
"""Text to train on, with no summaries and no splits."""


def load_benchmark(name_or_path: str | Path, split: str = "all") -> list[Topic]:
    """The topics of a named benchmark, a DUC folder or a JSON Lines file."""
    if split not in SPLITS:
        raise InputError(f"unknown split {split!r}: choose from {', '.join(SPLITS)}")
    try:
        topics = _read(name_or_path)
    except OSError as error:
        raise InputError(f"{error.filename or name_or_path}: {error.strerror}") from error
    chosen = [topic for topic in topics if split in ("all", topic.split)]
    if not chosen:
        raise InputError(f"{name_or_path}: no topics" + (f" in the {split} split" * bool(topics)))
    return chosen


def _read(name_or_path: str | Path) -> list[Topic]:
    path = Path(name_or_path).expanduser()
    if isinstance(name_or_path, str) and name_or_path in BENCHMARKS:
        source, read = BENCHMARKS[name_or_path]
        return read(obtain(source))
    if path.is_dir():
        return duc.read(path)
    if path.exists():
        return jsonl.read(path)
    raise InputError(
        f"{name_or_path}: no such file, folder or benchmark (known: {', '.join(BENCHMARKS)})"
    )


def load_sentences(name: str | Path, split: str = "all") -> Iterator[str]:
    """A corpus's sentences in running order, never its references.

    A missing corpus is reported by this call, not by the first use of its result.
    """
    if str(name) in TEXT_CORPORA:
        return iter(list(TEXT_CORPORA[str(name)]()))
    topics = load_benchmark(name, split)
    return (sentence for topic in topics for sentence in sentences_of(topic))


def sentences_of(topic: Topic) -> list[str]:
    """A topic's input sentences, split as the summarizer splits them, duplicates kept."""
    if topic.lines:
        lines = (line.strip() for text in topic.documents for line in text.split("\n"))
        return [line for line in lines if line]
    return [part.text for text in topic.documents for part in split_sentences(Document(text))]
