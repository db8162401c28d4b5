"""Paragraph vectors: trained with gensim, or converted from a saved model."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from centrosum.arrays import Vectors
from centrosum.errors import InputError, first_line
from centrosum.research.encoders.paragraph_vectors import ParagraphVectors, import_doc2vec
from centrosum.research.encoders.store import Stored
from centrosum.research.encoders.stored_encoder import lower_case_rows
from centrosum.research.stand_ins.held_out import compare, hold_out
from centrosum.research.stand_ins.passages import cut, read_passages
from centrosum.research.stand_ins.pickles import is_pickle, load_attributes, load_gensim
from centrosum.research.stand_ins.recipe import Recipe
from centrosum.research.stand_ins.vector_files import read_word_vectors
from centrosum.text.tokens import tokenize

STAND_IN_CORPORA = ("brown", "product_reviews", "pros_cons")
EPOCHS = 10
INFERENCE_STEPS = 50
_KIND = "paragraph-vectors"
_PARAGRAPH_SENTENCES = 6


def build(recipe: Recipe) -> Stored:
    import_doc2vec()
    if recipe.name.path is not None and recipe.only_converts:
        return _convert(recipe.name.path, recipe)
    return train(
        read_word_vectors(recipe), read_passages(recipe, *STAND_IN_CORPORA), recipe.epochs or EPOCHS
    )


def train(vectors: Stored, passages: Sequence[list[str]], epochs: int = EPOCHS) -> Stored:
    """As Lau and Baldwin advise, word vectors train alongside, starting from pretrained ones."""
    doc2vec = import_doc2vec()
    paragraphs = [part for passage in passages for part in cut(passage, _PARAGRAPH_SENTENCES)]
    training, held_out = hold_out(paragraphs, 20, f"runs of up to {_PARAGRAPH_SENTENCES} sentences")
    documents = [
        doc2vec.TaggedDocument(tokenize(" ".join(paragraph)), [index])
        for index, paragraph in enumerate(training)
    ]
    # One worker, because gensim's threads race and the result would differ between runs.
    model = doc2vec.Doc2Vec(
        dm=0, dbow_words=1, vector_size=vectors.table.shape[1], window=5, min_count=2,
        sample=1e-4, negative=5, epochs=epochs, workers=1, seed=0,
    )  # fmt: skip
    model.build_vocab(documents)
    if not len(model.wv):
        raise InputError("too little to train on: no word of the corpus occurs twice")
    rows = lower_case_rows(vectors.words)
    for index, word in enumerate(model.wv.index_to_key):
        if word in rows:
            model.wv.vectors[index] = model.syn1neg[index] = vectors.table[rows[word]]
    untrained = ParagraphVectors(_KIND, _from_gensim(model))
    logging.getLogger("centrosum").info(f"training on {len(documents):,} paragraphs")
    model.train(documents, total_examples=len(documents), epochs=epochs)

    trained = _from_gensim(model)
    halves = [_halves(" ".join(paragraph)) for paragraph in held_out]
    task = "find a paragraph's other half"
    return replace(
        trained, report=compare(task, halves, untrained, ParagraphVectors(_KIND, trained))
    )


def _halves(text: str) -> tuple[str, str]:
    words = text.split()
    return " ".join(words[: len(words) // 2]), " ".join(words[len(words) // 2 :])


def _convert(path: Path, recipe: Recipe) -> Stored:
    if path.is_dir() and (path / "doc2vec.bin").is_file():
        path = path / "doc2vec.bin"
    if not path.is_file() or not is_pickle(path):
        raise InputError(f"{path}: not a doc2vec model saved by gensim")
    recipe.require_pickle(path)
    try:
        outline = load_attributes(path)
        if getattr(outline, "hs", 0) or not (getattr(outline, "sg", 0) and outline.negative):
            raise InputError(
                f"{path}: not a DBOW model (dm=0) trained with negative sampling alone"
            )
        if "vocab" in vars(outline):
            return _from_old_gensim(outline, path)
        return _from_gensim(load_gensim(path))
    except InputError:
        raise
    except (AttributeError, OSError, ValueError, EOFError) as error:
        raise InputError(f"{path}: not a whole doc2vec model, {first_line(error)}") from error


def _from_gensim(model: Any) -> Stored:
    words = list(model.wv.index_to_key)
    counts = [model.wv.get_vecattr(word, "count") for word in words]
    rates = np.linspace(model.alpha, model.min_alpha, max(model.epochs, INFERENCE_STEPS))
    return _stored(model, words, counts, model.syn1neg.copy(), rates.tolist())


def _from_old_gensim(model: Any, path: Path) -> Stored:
    """Lau and Baldwin's release, which gensim 4 cannot open, with their inference schedule."""
    words = sorted(model.vocab, key=lambda word: model.vocab[word].index)
    counts = [model.vocab[word].count for word in words]
    table = getattr(model, "syn1neg", None)
    if table is None:
        table = np.load(f"{path}.syn1neg.npy", mmap_mode="r")
    steps, floor, rates = 1_000, 1e-4, [0.01]
    for step in range(steps - 1):
        rates.append((rates[-1] - floor) / (steps - step) + floor)
    return _stored(model, words, counts, table, rates)


def _stored(
    model: Any, words: list[str], counts: list[int], table: Vectors, rates: list[float]
) -> Stored:
    if table.ndim != 2 or len(table) != len(words):
        raise ValueError(f"{len(words)} words, but output weights of shape {table.shape}")
    fitted = {"counts": np.array(counts, np.float32), "learning_rates": np.array(rates, np.float32)}
    settings = {
        "sample": float(model.sample),
        "negative": int(model.negative),
        "noise_exponent": float(getattr(model, "ns_exponent", 0.75)),
    }
    return Stored(_KIND, words, table, fitted, settings)
