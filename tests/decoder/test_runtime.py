"""The NumPy decoder and its searches, against the torch module and exhaustive enumeration."""

import itertools

import numpy as np
import pytest
import torch

from centrosum.arrays import unit
from centrosum.decoder import search
from centrosum.decoder.model import LstmDecoder
from centrosum.decoder.runtime import Runtime
from centrosum.decoder.shape import Shape
from centrosum.decoder.vocabulary import PieceVocabulary, WordVocabulary

VOCABULARY = WordVocabulary(["lid", "fits", "well"])
VECTORS = unit(np.random.default_rng(0).normal(size=(3, 8)))


def build(seed=0, **sizes):
    torch.manual_seed(seed)
    shape = Shape(8, len(VOCABULARY), 6, 10, **sizes)
    table = None
    if shape.table_size:
        table = torch.randn(len(VOCABULARY), shape.table_size).numpy()
    model = LstmDecoder(shape, table).eval()
    return model, Runtime(shape, model.weights(), table)


@torch.no_grad()
def log_probabilities(model, vector, ids):
    features = model(torch.tensor(vector[None]), torch.tensor([[VOCABULARY.start, *ids]]))
    return model.logits(features)[0].log_softmax(-1).numpy()


def per_token(model, vector, ids, last):
    rows = log_probabilities(model, vector, ids)
    return np.mean([row[token] for row, token in zip(rows, [*ids, last], strict=True)])


@pytest.mark.parametrize(
    "sizes",
    [{}, {"layers": 2, "vector_layer": 2, "tied": False}, {"layers": 2, "table_size": 5}],
    ids=str,
)
def test_steps_match_torch(sizes):
    model, runtime = build(**sizes)
    ids = [3, 5, 4, 3]
    tokens, state = runtime.tokens(np.arange(len(VOCABULARY))), runtime.start(VECTORS[:1])
    expected = log_probabilities(model, VECTORS[0], ids)
    for token, row in zip([VOCABULARY.start, *ids], expected, strict=True):
        state, features = runtime.step(state, tokens.embeddings[[token]])
        assert tokens.log_probabilities(features)[0] == pytest.approx(row, abs=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_greedy_takes_the_likeliest_word_each_time(seed):
    model, runtime = build(seed)
    for vector, text in zip(VECTORS, search.beam(runtime, VOCABULARY, VECTORS, 1), strict=True):
        ids = []
        while len(ids) < search.MAX_TOKENS - 1:
            allowed = [3, 4, 5] + [VOCABULARY.end] * bool(ids)
            token = max(allowed, key=log_probabilities(model, vector, ids)[-1].__getitem__)
            if token == VOCABULARY.end:
                break
            ids.append(token)
        assert text == VOCABULARY.decode(ids)


def test_the_unknown_token_is_written_only_where_allowed():
    model, _ = build()
    weights = model.weights()
    weights["tokens.bias"][VOCABULARY.unknown] = 50
    runtime = Runtime(model.shape, weights, None)
    assert "<unk>" in search.beam(runtime, VOCABULARY, VECTORS, 3, allow_unknown=True)[0]
    assert "<unk>" not in "".join(search.beam(runtime, VOCABULARY, VECTORS, 3))


def test_a_wide_beam_finds_the_best_sentence_of_all(monkeypatch):
    monkeypatch.setattr(search, "MAX_TOKENS", 4)
    model, runtime = build(layers=2)
    paths = [list(ids) for size in (1, 2, 3) for ids in itertools.product([3, 4, 5], repeat=size)]
    endings = [(ids, VOCABULARY.end) for ids in paths]
    endings += [(ids, last) for ids in paths if len(ids) == 3 for last in (3, 4, 5)]  # cut short
    for vector, text in zip(VECTORS, search.beam(runtime, VOCABULARY, VECTORS, 200), strict=True):
        best = max(endings, key=lambda path: per_token(model, vector, *path))
        assert text == VOCABULARY.decode(best[0])


def test_words_seen_under_three_times_are_unknown():
    vocabulary = WordVocabulary.from_counts({"lid": 3, "hinge": 2, ".": 9})
    assert vocabulary.decode(vocabulary.encode("Lid hinge .")) == "Lid <unk>."


def test_word_pieces_spell_any_word(minilm):
    vocabulary = PieceVocabulary(minilm.word_pieces().tokenizer)
    text = "I don't like the well-made quokkaflask, it's $3.50."
    assert vocabulary.decode(vocabulary.encode(text)) == text
