"""The vector-to-sentence LSTM, as trained. `runtime.py` runs the same equations in NumPy."""

import math

import torch
from torch import Tensor, nn

from centrosum.arrays import Vectors
from centrosum.decoder.members import FEATURES
from centrosum.decoder.shape import Shape


class WordTokens(nn.Module):
    """Learned embeddings and output rows for a word list."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        size = (shape.vocabulary_size, shape.embedding_size)
        self.scale = math.sqrt(shape.embedding_size)
        self.embedding = nn.Parameter(torch.randn(size) / self.scale)
        self.output = None if shape.tied else nn.Parameter(torch.randn(size) / self.scale)
        self.bias = nn.Parameter(torch.zeros(shape.vocabulary_size))

    def forward(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding(ids, self.embedding) * self.scale

    def output_rows(self, ids: Tensor | None = None) -> tuple[Tensor, Tensor]:
        weight = self.embedding if self.output is None else self.output
        return (weight, self.bias) if ids is None else (weight[ids], self.bias[ids])


class PieceTokens(nn.Module):
    """Functions of a frozen table alone, so pieces never seen in training work like the rest."""

    table: Tensor

    def __init__(self, shape: Shape, table: Vectors) -> None:
        super().__init__()
        self.scale = math.sqrt(shape.embedding_size)
        rows = nn.functional.layer_norm(torch.tensor(table), (shape.table_size,))
        self.register_buffer("table", rows, persistent=False)
        self.direct = nn.Linear(shape.table_size, shape.embedding_size, bias=False)
        self.widen = nn.Linear(shape.table_size, 2 * shape.embedding_size)
        self.narrow = nn.Linear(2 * shape.embedding_size, shape.embedding_size)
        self.frequency = nn.Linear(2 * shape.embedding_size, 1)
        self._frozen: tuple[Tensor, Tensor] | None = None

    def _describe(self, ids: Tensor | None) -> tuple[Tensor, Tensor]:
        if self.direct.weight.requires_grad:
            return self._compute(self.table if ids is None else self.table[ids])
        if self._frozen is None or self._frozen[0].device != self.table.device:
            with torch.inference_mode(False), torch.autocast(self.table.device.type, enabled=False):
                self._frozen = self._compute(self.table)
        return self._frozen if ids is None else (self._frozen[0][ids], self._frozen[1][ids])

    def _compute(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        wide = torch.relu(self.widen(rows))
        return self.direct(rows) + self.narrow(wide), self.frequency(wide).squeeze(-1)

    def forward(self, ids: Tensor) -> Tensor:
        return self._describe(ids)[0]

    def output_rows(self, ids: Tensor | None = None) -> tuple[Tensor, Tensor]:
        weight, bias = self._describe(ids)
        return weight / self.scale, bias


class Pointer(nn.Module):
    """A second logit for each token that the cluster's members offer, from how they use it."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.query = nn.Linear(shape.embedding_size, shape.embedding_size, bias=False)
        self.state = nn.Linear(shape.embedding_size, shape.pointer_size)
        self.token = nn.Linear(shape.embedding_size, shape.pointer_size, bias=False)
        self.usage = nn.Linear(FEATURES, shape.pointer_size, bias=False)
        self.score = nn.Linear(shape.pointer_size, 1)
        # It starts as the plain logit, so that a trained decoder can be given one.
        nn.init.zeros_(self.query.weight)
        nn.init.normal_(self.usage.weight, std=2.0)

    def forward(self, features: Tensor, rows: Tensor, bias: Tensor, usage: Tensor) -> Tensor:
        """(batch, time, offered), given the offered tokens' output `rows` and `bias`."""
        plain = (features + self.query(features) / 4) @ rows.transpose(1, 2) + bias[:, None]
        hidden = (
            self.usage(usage) + self.state(features)[:, :, None] / 4 + self.token(rows)[:, None]
        )
        logits: Tensor = plain + self.score(hidden.relu()).squeeze(-1)
        return logits


class LstmDecoder(nn.Module):
    """The sentence vector sets the first state, and enters one layer and the output at every step.

    Logits are `features @ weight.T + bias`, with `weight, bias = tokens.output_rows()`. They are
    left to the caller, which can skip padding and score a subset of the vocabulary.
    """

    def __init__(self, shape: Shape, table: Vectors | None = None, dropout: float = 0.0) -> None:
        super().__init__()
        self.shape = shape
        self.tokens = WordTokens(shape) if table is None else PieceTokens(shape, table)
        self.context = nn.Linear(shape.vector_size, shape.embedding_size)
        self.initial = nn.Linear(shape.vector_size, 2 * shape.layers * shape.hidden_size)
        widths = [shape.embedding_size] + [shape.hidden_size] * (shape.layers - 1)
        widths[shape.vector_layer - 1] += shape.embedding_size
        self.layers = nn.ModuleList(
            nn.LSTM(width, shape.hidden_size, batch_first=True) for width in widths
        )
        self.project = nn.Linear(shape.hidden_size, shape.embedding_size)
        self.topic = nn.Linear(shape.vector_size, shape.embedding_size, bias=False)
        self.pointer = Pointer(shape) if shape.pointer_size else None
        self.dropout = dropout

    def _drop(self, states: Tensor) -> Tensor:
        """One mask for all of a sentence's steps, since drawing masks is slow on a CPU."""
        if not (self.training and self.dropout):
            return states
        ones = states.new_ones(len(states), 1, states.shape[2])
        return states * nn.functional.dropout(ones, self.dropout)

    def forward(self, vectors: Tensor, ids: Tensor) -> Tensor:
        """Features (batch, time, embedding) that predict the token after each of `ids`."""
        # Unit vectors have tiny components; layers expect a variance near one.
        vectors = vectors * math.sqrt(self.shape.vector_size)
        context = self.context(vectors)[:, None].expand(-1, ids.shape[1], -1)
        initial = torch.tanh(self.initial(vectors)).chunk(2 * self.shape.layers, dim=-1)
        states = self.tokens(ids)
        for index, layer in enumerate(self.layers):
            states = self._drop(states)
            if index + 1 == self.shape.vector_layer:
                states = torch.cat([states, context.to(states.dtype)], dim=-1)
            hidden, cell = (part[None].contiguous() for part in initial[2 * index : 2 * index + 2])
            states, _ = layer(states, (hidden, cell))
        features: Tensor = self.project(self._drop(states)) + self.topic(vectors)[:, None]
        return features

    def logits(self, features: Tensor) -> Tensor:
        return nn.functional.linear(features, *self.tokens.output_rows())

    def weights(self) -> dict[str, Vectors]:
        """What a checkpoint stores. The frozen table is left out."""
        return {name: value.float().cpu().numpy() for name, value in self.state_dict().items()}
