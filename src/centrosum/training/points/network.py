"""The point encoder as it is trained: MiniLM's layers, marks on word pieces, and heads on units."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from centrosum.encoders.heads import CLASSES, VECTORS

WIDTH, LAYERS, ATTENTION_HEADS, POSITIONS, EPSILON = 384, 6, 12, 256, 1e-12
_FROZEN_LAYERS = 1
_BERT = {
    "attended": "attention.output.dense",
    "attended_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "narrow_norm": "output.LayerNorm",
}


class Outputs(NamedTuple):
    points: Tensor
    subjects: Tensor
    wordings: Tensor
    classes: Tensor


class Heads(nn.Module):
    """At first, each of the three vectors is the state itself."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.widen, self.narrow = nn.Linear(width, width), nn.Linear(width, width)
        self.points, self.subjects, self.wordings = (nn.Linear(width, width) for _ in VECTORS)
        self.classes = nn.Linear(width, CLASSES)
        nn.init.zeros_(self.narrow.weight)
        for layer in (self.points, self.subjects, self.wordings):
            nn.init.eye_(layer.weight)
        for layer in (self.narrow, self.points, self.subjects, self.wordings):
            nn.init.zeros_(layer.bias)

    def forward(self, states: Tensor) -> Outputs:
        mixed = states + self.narrow(self.widen(states).relu())
        vectors = (getattr(self, name)(mixed).float() for name in VECTORS)
        points, subjects, wordings = (functional.normalize(each, dim=1) for each in vectors)
        return Outputs(points, subjects, wordings, self.classes(mixed).float())


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attend, self.attended = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.attended_norm, self.narrow_norm = (nn.LayerNorm(WIDTH, EPSILON) for _ in range(2))

    def forward(self, states: Tensor, mask: Tensor, drop: Callable[[Tensor], Tensor]) -> Tensor:
        parts = self.attend(states).unflatten(2, (3, ATTENTION_HEADS, -1)).permute(2, 0, 3, 1, 4)
        # On a CPU, the fused kernel's backward pass in bf16 takes a third of the whole step.
        with torch.autocast(states.device.type, enabled=False):
            query, key, value = parts.float()
            scores = (query * query.shape[-1] ** -0.5) @ key.transpose(2, 3)
            heard = scores.masked_fill(~mask[:, None, None], -1e9).softmax(dim=3) @ value
        states = self.attended_norm(states + drop(self.attended(heard.transpose(1, 2).flatten(2))))
        wide = functional.gelu(self.widen(states))
        following: Tensor = self.narrow_norm(states + drop(self.narrow(wide)))
        return following


class Transformer(nn.Module):
    """Its word pieces are frozen, so that words which training never sees keep their meaning."""

    table: Tensor
    positions: Tensor

    def __init__(self, table: Tensor, positions: Tensor, dropout: float) -> None:
        super().__init__()
        self.register_buffer("table", table, persistent=False)
        self.register_buffer("positions", positions, persistent=False)
        self.norm = nn.LayerNorm(WIDTH, EPSILON).requires_grad_(False)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.layers[:_FROZEN_LAYERS].requires_grad_(False)
        self.marks = nn.Linear(WIDTH, 2)
        """Whether a piece starts a unit, and whether it names the unit's subject."""
        nn.init.constant_(self.marks.bias, -3)
        self.dropout = dropout

    def _drop(self, states: Tensor) -> Tensor:
        """One mask for all of a sentence's pieces, since drawing masks is slow on a CPU."""
        if not (self.training and self.dropout):
            return states
        return states * functional.dropout(states.new_ones(len(states), 1, WIDTH), self.dropout)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        states: Tensor = self.norm(self.table[ids] + self.positions[: ids.shape[1]])
        for layer in self.layers:
            states = layer(states, mask, self._drop)
        return states


class PointNetwork(nn.Module):
    """Without a transformer, it is heads for another encoder's frozen vectors."""

    def __init__(self, transformer: Transformer | None, width: int = WIDTH) -> None:
        super().__init__()
        self.transformer, self.heads = transformer, Heads(width)


def from_bert(weights: Mapping[str, Tensor], dropout: float) -> Transformer:
    kinds = weights["embeddings.token_type_embeddings.weight"]
    positions = weights["embeddings.position_embeddings.weight"][:POSITIONS] + kinds[0]
    transformer = Transformer(weights["embeddings.word_embeddings.weight"], positions, dropout)
    found = {}
    for part in ("weight", "bias"):
        found[f"norm.{part}"] = weights[f"embeddings.LayerNorm.{part}"]
        for index in range(LAYERS):
            ours, theirs = f"layers.{index}", f"encoder.layer.{index}"
            three = (f"{theirs}.attention.self.{each}.{part}" for each in ("query", "key", "value"))
            found[f"{ours}.attend.{part}"] = torch.cat([weights[name] for name in three])
            found |= {
                f"{ours}.{a}.{part}": weights[f"{theirs}.{b}.{part}"] for a, b in _BERT.items()
            }
    transformer.load_state_dict(found, strict=False)
    return transformer
