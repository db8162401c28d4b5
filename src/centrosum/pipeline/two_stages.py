"""The first stage for a large group: cheap vectors over everything choose a shortlist."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from centrosum.arrays import best_first
from centrosum.encoders.base import Encoder
from centrosum.encoders.pieces import PieceMean
from centrosum.pipeline.group import Group
from centrosum.selection import consensus, shortlist
from centrosum.selection.problem import Budget
from centrosum.selection.survey import Background, Survey

LARGE = 600
"""Distinct sentences above which a group is summarized in two stages."""
_SURVEYED = 8_000
_ENCODED_AT_ONCE = 8_192
_ALWAYS_SEEN = 20


def cheap_encoder(encoder: Encoder, texts: list[str]) -> Encoder:
    """Encoders without word pieces are cheap already."""
    pieces = encoder.word_pieces()
    return encoder if pieces is None else PieceMean(pieces, texts[:: 1 + len(texts) // _SURVEYED])


def make_shortlist(
    group: Group, encoder: Encoder, budget: Budget, seed: int, report: Callable[[int, int], None]
) -> tuple[Group, Background]:
    """The likeliest summary sentences, and a sample whose counts stand for all the others."""
    size = len(group.texts)
    generator = np.random.default_rng(abs(seed))
    cheap = cheap_encoder(encoder, group.texts)
    needed = 3 * (budget.sentences or (budget.words or 0) // 10)
    rows = shortlist.spread_sample(size, max(_SURVEYED, 2 * needed), generator)
    # Chance must not leave out the opening, or what is repeated most.
    rows = np.union1d(rows, [*range(_ALWAYS_SEEN), *best_first(group.counts)[:_ALWAYS_SEEN]])
    sample = group.take(rows)
    vectors = cheap.encode(sample.texts)
    survey = Survey(sample.problem(vectors, budget))
    # Cheap vectors tell topics apart, but say little about which sentences are central.
    survey.background = survey.background._replace(weights=survey.prior)

    centroids = shortlist.mini_batch_centroids(vectors, int(np.clip(size / 60, 32, 200)), generator)
    labels = np.empty(size, np.int64)
    for start in range(0, size, _ENCODED_AT_ONCE):
        report(start, size)
        part = slice(start, start + _ENCODED_AT_ONCE)
        encoded = vectors[part] if len(rows) == size else cheap.encode(group.texts[part])
        labels[part] = (encoded @ centroids.T).argmax(axis=1)
    report(size, size)

    wanted = max(int(np.clip(size / 30, 160, 600)), needed)
    kept = rows[shortlist.best_of_each(labels[rows], consensus.promise(survey), wanted)]
    draws = int(np.clip(size / 25, 180, 1200))
    chosen, counts = shortlist.represent_all(labels, group.counts, kept, draws, generator)
    return replace(group.take(chosen), counts=counts), survey.background
