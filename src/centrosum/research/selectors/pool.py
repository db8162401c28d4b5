"""The most salient sentences, and every summary that can be made of them."""

import numpy as np

from centrosum.arrays import Floats, Integers, best_first
from centrosum.research.selectors.steps import fitting, salience
from centrosum.selection.problem import Budget, Problem

POOL_SIZE = 20


def salient_pool(problem: Problem) -> Integers:
    """The rows nearest to the document vector, best first, leaving out any too long to use."""
    usable = fitting(problem, [])
    size = max(POOL_SIZE, problem.budget.sentences or 0)
    return usable[best_first(salience(problem)[usable])[:size]]


def full_subsets(lengths: Integers, budget: Budget) -> Floats:
    """A 0/1 row for each subset that fits the budget and has no room for another sentence.

    No such subset contains another, so 20 sentences give at most C(20, 10) = 184,756.
    """
    costs, room = lengths, budget.words or 0
    if budget.sentences is not None:
        costs, room = np.ones_like(lengths), budget.sentences
    if costs.sum() <= room:
        return np.ones((1, len(costs)))

    # Bit masks double with each sentence, and one that breaks the budget is never extended.
    masks = np.zeros(1, dtype=np.int64)
    spent = np.zeros(1, dtype=np.int64)
    for bit, cost in enumerate(costs):
        fits = spent + cost <= room
        masks = np.concatenate([masks, masks[fits] | 1 << bit])
        spent = np.concatenate([spent, spent[fits] + cost])
    is_full = np.ones(len(masks), dtype=bool)
    for bit, cost in enumerate(costs):
        is_full &= (masks >> bit & 1 == 1) | (spent + cost > room)
    return (masks[is_full, None] >> np.arange(len(costs)) & 1).astype(np.float64)


def pair_sums(subsets: Floats, products: Floats) -> Floats:
    """For each subset, the sum of `products[i, j]` over its members i and j."""
    return np.asarray(((subsets @ products) * subsets).sum(axis=1), dtype=np.float64)


def members(pool: Integers, subset: Floats) -> list[int]:
    return [int(row) for row in pool[subset > 0]]
