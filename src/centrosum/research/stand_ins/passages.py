"""Running text to train an encoder on."""

from collections.abc import Iterator

from centrosum.corpora import brown_texts, load_sentences
from centrosum.errors import InputError
from centrosum.readers import read_documents
from centrosum.research.stand_ins.recipe import Recipe
from centrosum.text.splitting import split_sentences

MAX_SENTENCES = 250
"""Longer texts are cut, so that even a corpus of one book has passages to hold out."""


def read_passages(recipe: Recipe, *default_corpora: str) -> list[list[str]]:
    """Runs of consecutive sentences, from the user's corpus or else from the named ones."""
    texts: list[list[str]] = []
    if recipe.corpus:
        texts += ([s.cleaned for s in split_sentences(d)] for d in read_documents([recipe.corpus]))
    else:
        for name in default_corpora:
            texts += brown_texts() if name == "brown" else [list(load_sentences(name))]
    if not any(texts):
        raise InputError(f"{recipe.corpus or default_corpora[0]}: no text to train on")
    return [passage for text in texts for passage in cut(text, MAX_SENTENCES)]


def cut(sentences: list[str], size: int) -> Iterator[list[str]]:
    for start in range(0, len(sentences), size):
        yield sentences[start : start + size]
