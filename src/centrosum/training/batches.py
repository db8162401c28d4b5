"""Rows of the encoded corpus, as tensors."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from centrosum.arrays import Integers, Vectors, unit
from centrosum.decoder.vocabulary import Vocabulary
from centrosum.training.config import TrainingConfig
from centrosum.training.softmax import Sample
from centrosum.training.table import EncodedTable


class Offer(NamedTuple):
    """The tokens that each example's members offer for copying, padded with -1."""

    ids: Tensor
    usage: Tensor
    """(sentences, time, offered, features)"""


class Batch(NamedTuple):
    rows: Tensor
    vectors: Tensor
    inputs: Tensor
    """(sentences, time), padded."""
    positions: Tensor
    """The places of flattened `inputs` that are not padding. A mask would stall a GPU."""
    targets: Tensor
    sample: Sample | None = None
    offer: Offer | None = None


def make_batch(table: EncodedTable, vocabulary: Vocabulary, rows: Integers) -> Batch:
    lengths = table.lengths[rows][:, None]
    time = np.arange(lengths.max(initial=0) + 1)
    following = np.full((len(rows), len(time)), vocabulary.end)
    following[time < lengths] = table.tokens(rows)
    inputs = np.roll(following, 1, axis=1)
    inputs[:, 0] = vocabulary.start
    positions = np.flatnonzero(time <= lengths)
    arrays = (rows.copy(), table.vectors(rows), inputs, positions, following.ravel()[positions])
    return Batch._make([*map(torch.from_numpy, arrays), None, None])


def blur(
    table: EncodedTable, rows: Integers, config: TrainingConfig, random: np.random.Generator
) -> Vectors:
    """The rows' vectors, made more like the centroids that the decoder gets in use."""
    vectors = table.vectors(rows)
    mixed = np.flatnonzero(random.random(len(rows)) < config.vector_mixing)
    if len(mixed):
        neighbours = table.neighbours(rows[mixed])
        # Each neighbour counts for at most as much as the sentence itself.
        weights = random.random(neighbours.shape[:2]) * random.random((len(mixed), 1))
        vectors[mixed] = unit(
            vectors[mixed] + (weights.astype(np.float32)[:, None] @ neighbours)[:, 0]
        )
    return shaken(vectors, config, random)


def shaken(vectors: Vectors, config: TrainingConfig, random: np.random.Generator) -> Vectors:
    """With noise added, and some set to zero."""
    if config.vector_noise:
        lengths = random.random((len(vectors), 1), np.float32) * config.vector_noise
        vectors = unit(vectors + lengths * unit(random.standard_normal(vectors.shape, np.float32)))
    vectors[random.random(len(vectors)) < config.vector_dropout] = 0
    return vectors
