"""Showing that training helped: can an encoder match up pairs of texts that it never saw?"""

import logging
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from centrosum.encoders.base import Encoder
from centrosum.errors import InputError

MAX_PAIRS = 1_000
Item = TypeVar("Item")


def hold_out(items: Sequence[Item], every: int, what: str) -> tuple[list[Item], list[Item]]:
    """Items to train on, and every `every`th to test on."""
    if len(items) < 3:
        raise InputError(f"too little to train on: found {len(items)} {what}, and 3 are the least")
    return [item for index, item in enumerate(items) if index % every], list(items[::every])


def mean_reciprocal_rank(encoder: Encoder, pairs: Sequence[tuple[str, str]]) -> float:
    """Rank all second texts by cosine to each first text. Ties count against the right one."""
    firsts, seconds = (encoder.encode(texts) for texts in zip(*pairs, strict=True))
    cosines = firsts @ seconds.T
    return float(np.mean(1 / (cosines >= cosines.diagonal()[:, None]).sum(axis=1)))


def compare(
    task: str, pairs: Sequence[tuple[str, str]], untrained: Encoder, trained: Encoder
) -> dict[str, Any]:
    """An entry for the encoder's report."""
    sample = np.random.default_rng(0).permutation(len(pairs))[:MAX_PAIRS]
    pairs = [pairs[index] for index in sample]
    before, after = (round(mean_reciprocal_rank(model, pairs), 3) for model in (untrained, trained))
    if after < before:
        logging.getLogger("centrosum").warning(
            f"training made {trained.name} worse on held-out text: try a larger corpus"
        )
    return {"held_out": {"task": task, "pairs": len(pairs), "untrained": before, "trained": after}}
