"""Cross-entropy over the whole vocabulary, or estimated from a sample of it."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from centrosum.arrays import Floats, Integers
from centrosum.decoder.model import LstmDecoder

_ROW_MULTIPLE = 64
_IGNORED = -100
NEVER = -1e4


class Copies(NamedTuple):
    """A row for each target: the pointer's logits, and which of them are for that target."""

    logits: Tensor
    hits: Tensor


class Sample(NamedTuple):
    """The tokens that stand for the vocabulary in one step. Column 0 is kept for the target."""

    ids: Tensor
    corrections: Tensor
    """Minus the log of each token's chance of being in the sample."""
    columns: Tensor
    """Where each target is among `ids`, or 0."""


class Sampler:
    """Always takes the frequent tokens, and weights the rare ones that it draws.

    The weighted sum is an unbiased estimate of the softmax's denominator, and the decoder stays
    a plain softmax model.
    """

    def __init__(self, counts: Floats, size: int) -> None:
        weights = (counts + 1) ** 0.75
        chances = np.zeros_like(weights)
        while not np.isclose(chances.sum(), size):
            open_ = chances < 1
            scale = (size - np.count_nonzero(~open_)) / weights[open_].sum()
            chances[open_] = np.minimum(1, weights[open_] * scale)
        self._chances, self._size = chances, size
        self._totals = np.cumsum(chances) * (size / chances.sum())

    def draw(self, random: np.random.Generator, targets: Integers) -> Sample:
        """Systematic sampling: distinct tokens, and always the same number of them."""
        points = np.arange(self._size) + random.uniform(0.001, 0.999)
        ids = np.searchsorted(self._totals, points)
        columns = np.zeros(len(self._chances), np.int64)
        columns[ids] = np.arange(1, self._size + 1)
        corrections = np.append(-np.inf, -np.log(self._chances[ids])).astype(np.float32)
        return Sample(*map(torch.from_numpy, (np.append(0, ids), corrections, columns[targets])))


def summed_loss(
    decoder: LstmDecoder,
    features: Tensor,
    targets: Tensor,
    sample: Sample | None = None,
    copies: Copies | None = None,
) -> Tensor:
    """The negative log-likelihood of `targets`, given a row of `features` for each."""
    # oneDNN compiles and keeps a kernel for every size that it meets: gigabytes, over a run.
    filler = (0, -len(targets) % _ROW_MULTIPLE)
    features = functional.pad(features, (0, 0, *filler))
    columns = targets if sample is None else sample.columns
    labels = functional.pad(columns, filler, value=_IGNORED)
    if sample is None:
        logits = decoder.logits(features)
    else:
        rows = decoder.tokens.output_rows(functional.pad(torch.cat([sample.ids, targets]), filler))
        sizes = [len(sample.ids), len(features)]
        (weight, target_weight), (bias, target_bias) = (part.split(sizes) for part in rows)
        logits = functional.linear(features, weight, bias + sample.corrections)
        exact = ((features * target_weight).sum(dim=1) + target_bias).to(logits.dtype)
        logits.scatter_(1, labels.clamp(min=0)[:, None], exact[:, None])
    if copies is None:
        return functional.cross_entropy(logits, labels, ignore_index=_IGNORED, reduction="sum")
    return copying_loss(logits[: len(targets)], columns, copies)


def copying_loss(logits: Tensor, columns: Tensor, copies: Copies) -> Tensor:
    """One softmax covers both kinds of logit, and a target may be written or copied."""
    logits, copied = logits.float(), copies.logits.float()
    total = torch.cat([logits.logsumexp(1, keepdim=True), copied], dim=1).logsumexp(1)
    right = torch.cat(
        [logits.gather(1, columns[:, None]), copied.masked_fill(~copies.hits, NEVER)], 1
    )
    return (total - right.logsumexp(1)).sum()
