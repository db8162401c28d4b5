"""The skip-thought objective: a sentence's vector must help to predict its two neighbours."""

from collections.abc import Sequence
from typing import NamedTuple

import pytorch_lightning as pl
import torch
from pytorch_lightning.utilities.types import OptimizerLRScheduler
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

END = 0
_PADDING = -1


class Triple(NamedTuple):
    previous: Tensor
    sentence: Tensor
    following: Tensor


class SkipThoughtModel(pl.LightningModule):
    """Both encoders learn in one pass, sharing the embedding and the two decoders."""

    def __init__(self, embedding: Tensor, frequencies: Tensor, hidden: int, rate: float) -> None:
        super().__init__()
        width = embedding.shape[1]
        self.rate = rate
        self.embedding = nn.Parameter(embedding.clone())
        self.uni = nn.GRU(width, hidden)
        self.bi = nn.GRU(width, hidden // 2, bidirectional=True)
        self.first_state = nn.Linear(2 * hidden, hidden)
        self.topic = nn.Linear(2 * hidden, width)
        self.decoders = nn.ModuleList(nn.GRU(width, hidden) for _ in ("previous", "following"))
        self.output = nn.Linear(hidden, width)
        # A short run should not be spent on learning how common each word is.
        self.word_bias = nn.Parameter(frequencies.log())
        for gru in (self.uni, self.bi):
            _lengthen_memory(gru)

    def encode(self, sentences: Sequence[Tensor]) -> Tensor:
        """The sentences are of one length, so no state reads padding."""
        words = functional.embedding(torch.stack(list(sentences), dim=1), self.embedding)
        return torch.cat([*self.uni(words)[1], *self.bi(words)[1]], dim=1)

    def forward(self, triples: Sequence[Triple]) -> Tensor:
        """The mean cross-entropy of the neighbours' words."""
        previous, sentences, following = zip(*triples, strict=True)
        vectors = self.encode(sentences)
        state, topic = self.first_state(vectors).tanh()[None], self.topic(vectors)
        features, targets = [], []
        for decoder, neighbours in zip(self.decoders, (previous, following), strict=True):
            bounded = [functional.pad(neighbour, (1, 1), value=END) for neighbour in neighbours]
            words = pad_sequence(bounded, padding_value=_PADDING)
            inputs = functional.embedding(words[:-1].clamp(min=0), self.embedding) + topic
            is_word = words[1:] != _PADDING
            features.append((self.output(decoder(inputs, state)[0]) + topic)[is_word])
            targets.append(words[1:][is_word])
        logits = functional.linear(torch.cat(features), self.embedding, self.word_bias)
        return functional.cross_entropy(logits, torch.cat(targets))

    def training_step(self, triples: Sequence[Triple]) -> Tensor:
        loss: Tensor = self(triples)
        return loss

    def configure_optimizers(self) -> OptimizerLRScheduler:
        optimizer = torch.optim.Adam(self.parameters(), lr=self.rate)
        steps = int(self.trainer.estimated_stepping_batches)
        decay = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.05, steps)
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": decay, "interval": "step"}}


@torch.no_grad()
def _lengthen_memory(gru: nn.GRU) -> None:
    """Start the update gates at memories of 2 to 30 words; by default all forget within three."""
    for name, bias in gru.named_parameters():
        if name.startswith("bias_ih"):
            bias.view(3, -1)[1].uniform_(1, 29).log_()
