"""The LightningModule around the plain decoder."""

import math
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch
from torch import Tensor
from torchmetrics import Metric

from centrosum.decoder.model import LstmDecoder, WordTokens
from centrosum.training.batches import Batch
from centrosum.training.data import SelfEncodedData
from centrosum.training.softmax import NEVER, Copies, copying_loss, summed_loss
from centrosum.training.state import State

_LAST_RATE = 0.02


class Perplexity(Metric):
    """Sums loss and tokens over batches and ranks: a mean of means would weigh them wrongly."""

    full_state_update = False
    loss: Tensor
    tokens: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.add_state("loss", torch.tensor(0.0), dist_reduce_fx="sum")
        self.add_state("tokens", torch.tensor(0), dist_reduce_fx="sum")

    def update(self, loss: Tensor, tokens: int) -> None:
        self.loss += loss.detach()
        self.tokens += tokens

    def compute(self) -> Tensor:
        """The perplexity, and the number of tokens behind it."""
        return torch.stack([(self.loss / self.tokens).double().exp(), self.tokens.double()])

    def take(self) -> tuple[float, int]:
        perplexity, tokens = self.compute().tolist()
        self.reset()
        return perplexity, int(tokens)


class DecoderModule(pl.LightningModule):
    def __init__(self, decoder: LstmDecoder, data: SelfEncodedData) -> None:
        super().__init__()
        self.decoder, self.data = decoder, data
        self.config, self.progress = data.config, data.progress
        self.training_perplexity, self.held_out_perplexity = Perplexity(), Perplexity()
        self.best_weights: dict[str, Tensor] = {}
        self._moments: dict[str, Tensor] = {}

    def setup(self, stage: str) -> None:
        # Every token weighs the same, whatever the length of its batch or the number of ranks.
        self._loss_scale = self.config.parts / self.data.order.tokens_per_step
        is_new = self.config.init is None and self.progress.step == 0
        if is_new and isinstance(self.decoder.tokens, WordTokens):
            counts = self.data.token_counts + 1
            self.decoder.tokens.bias.data.copy_(torch.from_numpy(np.log(counts / counts.mean())))

    def restore(self, state: State) -> None:
        if state.tensors:
            vars(self.progress).update(vars(state.progress))
            self.decoder.load_state_dict(state.group("weights"))
            self.best_weights, self._moments = state.group("best"), state.group("optimizer")

    def snapshot(self) -> State:
        tensors = {f"weights/{name}": value for name, value in self.decoder.state_dict().items()}
        tensors |= {f"best/{name}": value for name, value in self.best_weights.items()}
        for index, moments in self.trainer.optimizers[0].state_dict()["state"].items():
            tensors |= {f"optimizer/{index}/{name}": value for name, value in moments.items()}
        return State(self.progress, tensors)

    def configure_optimizers(self) -> torch.optim.Optimizer:
        parameters = [weight for weight in self.decoder.parameters() if weight.requires_grad]
        groups: list[dict[str, Any]] = [
            {"params": [p for p in parameters if p.ndim > 1]},
            {"params": [p for p in parameters if p.ndim == 1], "weight_decay": 0.0},
        ]
        optimizer = torch.optim.AdamW(
            groups, betas=(0.9, 0.98), weight_decay=self.config.weight_decay, fused=True
        )
        stored = optimizer.state_dict()
        for key, value in self._moments.items():
            index, name = key.split("/")
            stored["state"].setdefault(int(index), {})[name] = value
        optimizer.load_state_dict(stored)
        self._moments = {}
        return optimizer

    def budget_used(self) -> float:
        """Of the steps or of the time, whichever runs out first."""
        minutes = self.config.max_minutes or math.inf
        return max(self.progress.step / self.config.max_steps, self.progress.seconds / 60 / minutes)

    def learning_rate(self) -> float:
        config, used = self.config, self.budget_used()
        # A short run spends no more than a tenth of itself warming up.
        warmed = max((self.progress.step + 1) / (config.warmup_steps + 1), 10 * used)
        return config.learning_rate * min(1.0, warmed) * max(_LAST_RATE, min(1.0, 1.5 * (1 - used)))

    def on_train_batch_start(self, batch: Batch, batch_idx: int) -> None:
        part = batch_idx % self.config.accumulation * self.trainer.world_size + self.global_rank
        entropy = np.random.SeedSequence([self.config.seed, self.progress.step, part])
        seed = int(entropy.generate_state(1)[0])
        # torch.manual_seed would also visit every kind of device that is not in use.
        (torch.cuda if self.device.type == "cuda" else torch.default_generator).manual_seed(seed)
        for group in self.trainer.optimizers[0].param_groups:
            group["lr"] = self.learning_rate()

    def _features(self, batch: Batch) -> tuple[Tensor, Copies | None]:
        features: Tensor = self.decoder(batch.vectors, batch.inputs)
        flat = features.flatten(0, 1).index_select(0, batch.positions)
        if batch.offer is None or self.decoder.pointer is None:
            return flat, None
        ids, usage = batch.offer
        distinct, places = ids.clamp(min=0).unique(return_inverse=True)
        rows, bias = self.decoder.tokens.output_rows(distinct)
        # Indexing would sum its gradients in no fixed order, and runs would not repeat.
        rows = rows.index_select(0, places.flatten()).unflatten(0, places.shape)
        bias = bias.index_select(0, places.flatten()).view_as(places)
        logits = self.decoder.pointer(features, rows, bias, usage)
        logits = logits.flatten(0, 1).index_select(0, batch.positions)
        offered = ids[batch.positions // features.shape[1]]
        return flat, Copies(
            logits.masked_fill(offered < 0, NEVER), offered == batch.targets[:, None]
        )

    def training_step(self, batch: Batch, batch_idx: int) -> Tensor:
        features, copies = self._features(batch)
        loss = summed_loss(self.decoder, features, batch.targets, batch.sample, copies)
        self.training_perplexity.update(loss, len(batch.targets))
        return loss * self._loss_scale

    def configure_gradient_clipping(self, *args: Any, **kwargs: Any) -> None:
        """Lightning's own refuses a fused optimiser under mixed precision."""
        if self.config.gradient_clip:
            limit = self.config.gradient_clip
            torch.nn.utils.clip_grad_norm_(self.decoder.parameters(), limit, foreach=True)

    def on_validation_epoch_start(self) -> None:
        self._output_rows = self.decoder.tokens.output_rows()

    def validation_step(self, batch: Batch, batch_idx: int) -> None:
        loss = torch.zeros((), device=self.device)
        if len(batch.targets):
            features, copies = self._features(batch)
            logits = torch.nn.functional.linear(features, *self._output_rows)
            if copies is None:
                loss = torch.nn.functional.cross_entropy(logits, batch.targets, reduction="sum")
            else:
                loss = copying_loss(logits, batch.targets, copies)
        self.held_out_perplexity.update(loss, len(batch.targets))

    def note_validation(self, perplexity: float) -> None:
        progress = self.progress
        progress.stale_validations += 1
        if progress.best_perplexity is None or perplexity < progress.best_perplexity:
            progress.best_perplexity, progress.best_step = perplexity, progress.step
            progress.stale_validations = 0
            weights = self.decoder.state_dict()
            self.best_weights = {name: w.to("cpu", copy=True) for name, w in weights.items()}

    def is_done(self) -> bool:
        stale = 0 < self.config.patience <= self.progress.stale_validations
        return stale or self.budget_used() >= 1
