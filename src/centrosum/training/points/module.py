"""The LightningModule around the point encoder."""

import torch
from torch import Tensor
from torch.nn import functional

from centrosum.encoders.heads import FROZEN_SCALE, KINDS, SIDES
from centrosum.training.points.data import UNKNOWN, Batch, PointData
from centrosum.training.points.network import Outputs, PointNetwork
from centrosum.training.resumable import ResumableModule

_TEMPERATURE = 0.06
_RIVALS, _SUBJECT, _WORDING, _CLASSES, _MARKS = 0.15, 0.7, 1.0, 0.3, 0.25
"""The weights of the losses, beside 1 for the cosine to the statement."""
_HEAD_RATE = 5.0


class PointModule(ResumableModule):
    """Its perplexity is that of finding a unit's statement among the rivals."""

    network: PointNetwork
    data: PointData

    def rate_factor(self, name: str) -> float:
        """New layers learn faster than those which already know the language."""
        return _HEAD_RATE if name.startswith(("heads.", "transformer.marks.")) else 1.0

    def on_fit_start(self) -> None:
        self._targets = self.data.targets.to(self.device)
        self._tallies = torch.zeros(2, 3, device=self.device)

    def _read(self, batch: Batch) -> tuple[Outputs, Tensor]:
        """And the summed loss of the marks."""
        if (transformer := self.network.transformer) is None:
            return self.network.heads(batch.states * FROZEN_SCALE), torch.zeros(())
        states = transformer(batch.ids, batch.mask)
        loss = functional.binary_cross_entropy_with_logits(
            transformer.marks(states).float(), batch.marks, batch.marks != UNKNOWN, reduction="sum"
        )
        return self.network.heads(batch.pooling @ states.flatten(0, 1)), loss

    def _surprise(self, points: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """A rival that says nearly the same is nearly as right."""
        own = batch.labels[:, 0].clamp(min=0)
        rivals = self._targets[torch.cat([own, batch.rivals])].T / _TEMPERATURE
        with torch.autocast(self.device.type, enabled=False):
            wanted = (self._targets[own] @ rivals).softmax(dim=1)
            each = functional.cross_entropy(points @ rivals, wanted, reduction="none")
        is_stated = batch.labels[:, 0] != UNKNOWN
        return (each * is_stated).sum(), is_stated.sum()

    def training_step(self, batch: Batch, batch_idx: int) -> Tensor:
        found, marks_loss = self._read(batch)
        surprise, count = self._surprise(found.points, batch)
        self.training_perplexity.update(surprise, count)
        loss = _RIVALS * surprise + _MARKS * marks_loss
        for weight, vectors, rows in zip(
            (1, _SUBJECT, _WORDING), found, batch.labels.T, strict=False
        ):
            cosines = (vectors * self._targets[rows]).sum(dim=1)
            loss = loss + weight * ((1 - cosines) * (rows != UNKNOWN)).sum()
        sides, kinds, clarity = found.classes.split([len(SIDES), len(KINDS), 1], dim=1)
        clarity = functional.pad(clarity, (1, 0))
        for logits, labels in zip((sides, kinds, clarity), batch.labels.T[3:], strict=True):
            each = functional.cross_entropy(logits, labels, ignore_index=UNKNOWN, reduction="sum")
            loss = loss + _CLASSES * each
        return loss * self.config.parts / self.config.batch_size

    def validation_step(self, batch: Batch, batch_idx: int) -> None:
        if not len(batch.labels):
            self.held_out_perplexity.update(torch.zeros((), device=self.device), 0)
            return
        found = self._read(batch)[0]
        self.held_out_perplexity.update(*self._surprise(found.points, batch))
        sides, kinds, _ = found.classes.split([len(SIDES), len(KINDS), 1], dim=1)
        labels = batch.labels[:, [0, 3, 4]]
        cosines = (found.points * self._targets[labels[:, 0]]).sum(dim=1)
        scores = torch.stack(
            [cosines, sides.argmax(1) == labels[:, 1], kinds.argmax(1) == labels[:, 2]]
        )
        is_known = labels.T != UNKNOWN
        self._tallies += torch.stack([(scores * is_known).sum(dim=1), is_known.sum(dim=1)])

    def describe(self) -> str:
        weights = sum(each.numel() for each in self.network.parameters() if each.requires_grad)
        names = (f"{each.name} ({len(each.training):,} sentences)" for each in self.data.corpora)
        return f"{weights:,} weights on {', '.join(names)}"

    def samples(self) -> list[str]:
        cosine, side, kind = (self._tallies[0] / self._tallies[1].clamp(min=1)).tolist()
        self._tallies.zero_()
        return [f"cosine to the statement {cosine:.3f}, sides {side:.0%}, kinds {kind:.0%}"]
