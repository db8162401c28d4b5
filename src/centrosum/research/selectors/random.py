"""Sentences drawn at random: the floor that every other selector should beat."""

import zlib

import numpy as np

from centrosum.selection.problem import Problem


def select(problem: Problem) -> list[int]:
    # The text joins the seed, or every group of a run would draw the same positions.
    text_hash = zlib.crc32("".join(problem.texts[:3]).encode(errors="replace"))
    random = np.random.default_rng([problem.seed % 2**32, text_hash])
    # The first of a sentence's copies to be drawn waits an exponential time.
    waits = random.exponential(1 / problem.counts)
    return problem.budget.fill(np.argsort(waits), problem.lengths)
