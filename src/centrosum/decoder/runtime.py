"""The trained decoder, a step at a time, in NumPy: summarizing never waits for torch to load."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from centrosum.arrays import Integers, Vectors
from centrosum.decoder.shape import Shape
from centrosum.system.cores import product


class State(NamedTuple):
    """One row per hypothesis."""

    memory: Vectors
    """(rows, layers, 2, hidden): each layer's output and cell."""
    gates: Vectors
    """What the sentence vector adds to its layer's gates."""
    topic: Vectors
    """What it adds to the output features."""

    def take(self, rows: Integers) -> "State":
        return State(self.memory[rows], self.gates[rows], self.topic[rows])


class Tokens(NamedTuple):
    """The part of the vocabulary that a search works with."""

    embeddings: Vectors
    output: Vectors
    bias: Vectors

    def take(self, rows: Integers) -> "Tokens":
        return Tokens(self.embeddings[rows], self.output[rows], self.bias[rows])

    def log_probabilities(self, features: Vectors) -> Vectors:
        logits = features @ self.output.T + self.bias
        logits -= logits.max(axis=1, keepdims=True)
        logits -= np.log(np.exp(logits).sum(axis=1, keepdims=True))
        return logits


class Offer(NamedTuple):
    """The tokens that the pointer may copy, and its reading of each."""

    tokens: Tokens
    hidden: Vectors


class Runtime:
    def __init__(self, shape: Shape, weights: Mapping[str, Vectors], table: Vectors | None) -> None:
        self.shape = shape
        self._weights = weights
        self._table = table

    def _linear(self, name: str, inputs: Vectors) -> Vectors:
        outputs = inputs @ self._weights[f"{name}.weight"].T
        bias = self._weights.get(f"{name}.bias")
        return outputs if bias is None else outputs + bias

    def tokens(self, ids: Integers) -> Tokens:
        scale = np.float32(math.sqrt(self.shape.embedding_size))
        if self._table is None:
            embeddings = self._weights["tokens.embedding"][ids]
            output = embeddings if self.shape.tied else self._weights["tokens.output"][ids]
            return Tokens(embeddings * scale, output, self._weights["tokens.bias"][ids])
        rows = self._table[ids]
        rows = (rows - rows.mean(1, keepdims=True)) / np.sqrt(rows.var(1, keepdims=True) + 1e-5)
        wide = np.maximum(self._linear("tokens.widen", rows), 0)
        embeddings = self._linear("tokens.direct", rows) + self._linear("tokens.narrow", wide)
        return Tokens(embeddings, embeddings / scale, self._linear("tokens.frequency", wide)[:, 0])

    def start(self, vectors: Vectors) -> State:
        shape = self.shape
        vectors = vectors * np.float32(math.sqrt(shape.vector_size))
        memory = np.tanh(self._linear("initial", vectors))
        entry = self._weights[f"layers.{shape.vector_layer - 1}.weight_ih_l0"]
        gates = self._linear("context", vectors) @ entry[:, -shape.embedding_size :].T
        memory = memory.reshape(len(vectors), shape.layers, 2, shape.hidden_size)
        return State(memory, gates, self._linear("topic", vectors))

    def step(self, state: State, embeddings: Vectors) -> tuple[State, Vectors]:
        """Read one token per row; return the new state and the features for the next token."""
        memory = np.empty_like(state.memory)
        inputs = embeddings
        for index in range(self.shape.layers):
            entry, recurrent, entry_bias, recurrent_bias = (
                self._weights[f"layers.{index}.{name}_l0"]
                for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
            )
            gates = product(inputs, entry[:, : inputs.shape[1]])
            gates += product(state.memory[:, index, 0], recurrent)
            gates += entry_bias + recurrent_bias
            if index + 1 == self.shape.vector_layer:
                gates += state.gates
            write, keep, fresh, show = np.split(gates, 4, axis=1)
            cell = _sigmoid(keep) * state.memory[:, index, 1] + _sigmoid(write) * np.tanh(fresh)
            inputs = _sigmoid(show) * np.tanh(cell)
            memory[:, index, 0], memory[:, index, 1] = inputs, cell
        return state._replace(memory=memory), self._linear("project", inputs) + state.topic

    def offer(self, tokens: Tokens) -> Offer:
        return Offer(tokens, self._linear("pointer.token", tokens.output))

    def ask(self, features: Vectors) -> Vectors:
        """Each row of `features`, followed by what the pointer makes of it, if there is one."""
        if not self.shape.pointer_size:
            return features
        query = features + self._linear("pointer.query", features) / 4
        return np.hstack([features, query, self._linear("pointer.state", features) / 4])

    def point(self, asked: Vectors, offer: Offer, usage: Vectors) -> Vectors:
        """The pointer's logits: a row for each of `asked`, a column for each offered token."""
        size = self.shape.embedding_size
        hidden = self._linear("pointer.usage", usage) + offer.hidden
        hidden += asked[:, None, 2 * size :]
        bonus = self._linear("pointer.score", np.maximum(hidden, 0, out=hidden))[..., 0]
        logits = asked[:, size : 2 * size] @ offer.tokens.output.T + offer.tokens.bias
        return np.asarray(logits + bonus)


def _sigmoid(values: Vectors) -> Vectors:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * values), np.float32)
