"""Running text to train an encoder on."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from centrosum.corpora import brown_texts, load_sentences
from centrosum.errors import InputError
from centrosum.readers import read_documents
from centrosum.text.splitting import split_sentences

MAX_SENTENCES = 250
"""Longer texts are cut, so that even a corpus of one book has passages to hold out."""


def corpus_passages(names: Iterable[str]) -> list[list[str]]:
    passages: list[list[str]] = []
    for name in names:
        for text in brown_texts() if name == "brown" else [list(load_sentences(name))]:
            passages += cut(text, MAX_SENTENCES)
    return passages


def file_passages(path: Path) -> list[list[str]]:
    passages = [
        passage
        for document in read_documents([path])
        for passage in cut([part.text for part in split_sentences(document)], MAX_SENTENCES)
    ]
    if not passages:
        raise InputError(f"{path}: no text to train on")
    return passages


def cut(sentences: list[str], size: int) -> Iterator[list[str]]:
    for start in range(0, len(sentences), size):
        yield sentences[start : start + size]
