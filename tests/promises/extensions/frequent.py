from centrosum.arrays import best_first


def select(problem):
    """The sentences with most close neighbours."""
    neighbours = (problem.vectors @ problem.vectors.T > 0.6) @ problem.counts
    return problem.budget.fill(best_first(neighbours), problem.lengths)
