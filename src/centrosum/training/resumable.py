"""What the decoder's and the encoder's LightningModules share: the schedule and the state."""

import math
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch
from torch import Tensor, nn
from torchmetrics import Metric

from centrosum.training.rounds import RoundData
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

    def update(self, loss: Tensor, tokens: int | Tensor) -> None:
        self.loss += loss.detach()
        self.tokens += tokens

    def compute(self) -> Tensor:
        """The perplexity, and the number of tokens behind it. An encoder's batch may have none."""
        mean = self.loss / self.tokens.clamp(min=1)
        return torch.stack([mean.double().exp(), self.tokens.double()])

    def take(self) -> tuple[float, int]:
        perplexity, tokens = self.compute().tolist()
        self.reset()
        return perplexity, int(tokens)


class ResumableModule(pl.LightningModule):
    def __init__(self, network: nn.Module, data: RoundData) -> None:
        super().__init__()
        self.network, self.data = network, data
        self.config, self.progress = data.config, data.progress
        self.training_perplexity, self.held_out_perplexity = Perplexity(), Perplexity()
        self.best_weights: dict[str, Tensor] = {}
        self._moments: dict[str, Tensor] = {}

    def describe(self) -> str:
        """What is being trained, and on what."""
        raise NotImplementedError

    def samples(self) -> list[str]:
        """A few lines that show how far it has come."""
        raise NotImplementedError

    def rate_factor(self, name: str) -> float:
        """How much faster than the others these weights learn."""
        return 1.0

    def restore(self, state: State) -> None:
        if state.tensors:
            vars(self.progress).update(vars(state.progress))
            self.network.load_state_dict(state.group("weights"))
            self.best_weights, self._moments = state.group("best"), state.group("optimizer")

    def snapshot(self) -> State:
        tensors = {f"weights/{name}": value for name, value in self.network.state_dict().items()}
        tensors |= {f"best/{name}": value for name, value in self.best_weights.items()}
        for index, moments in self.trainer.optimizers[0].state_dict()["state"].items():
            tensors |= {f"optimizer/{index}/{name}": value for name, value in moments.items()}
        return State(self.progress, tensors)

    def configure_optimizers(self) -> torch.optim.Optimizer:
        alike: dict[tuple[bool, float], list[Tensor]] = {}
        for name, weight in self.network.named_parameters():
            if weight.requires_grad:
                alike.setdefault((weight.ndim == 1, self.rate_factor(name)), []).append(weight)
        groups = [
            {
                "params": some,
                "factor": factor,
                "weight_decay": self.config.weight_decay * (not flat),
            }
            for (flat, factor), some in sorted(alike.items())
        ]
        optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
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

    def on_train_batch_start(self, batch: Any, batch_idx: int) -> None:
        part = batch_idx % self.config.accumulation * self.trainer.world_size + self.global_rank
        entropy = np.random.SeedSequence([self.config.seed, self.progress.step, part])
        seed = int(entropy.generate_state(1)[0])
        # torch.manual_seed would also visit every kind of device that is not in use.
        (torch.cuda if self.device.type == "cuda" else torch.default_generator).manual_seed(seed)
        for group in self.trainer.optimizers[0].param_groups:
            group["lr"] = self.learning_rate() * group["factor"]

    def configure_gradient_clipping(self, *args: Any, **kwargs: Any) -> None:
        """Lightning's own refuses a fused optimiser under mixed precision."""
        if self.config.gradient_clip:
            limit = self.config.gradient_clip
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), limit, foreach=True)

    def note_validation(self, perplexity: float) -> None:
        progress = self.progress
        progress.stale_validations += 1
        if progress.best_perplexity is None or perplexity < progress.best_perplexity:
            progress.best_perplexity, progress.best_step = perplexity, progress.step
            progress.stale_validations = 0
            weights = self.network.state_dict()
            self.best_weights = {name: w.to("cpu", copy=True) for name, w in weights.items()}

    def is_done(self) -> bool:
        stale = 0 < self.config.patience <= self.progress.stale_validations
        return stale or self.budget_used() >= 1
