"""The tests, on sums of weights. A weighted sample counts for its effective size."""

import numpy as np

from centrosum.arrays import Floats

FALSE_ALARMS = 0.05
"""The chance that anything at all is marked in a group where nothing differs."""
FEWEST_RATINGS = 5


def effective_size(weight: Floats, squares: Floats) -> Floats:
    """Kish's: how many unweighted records would be as precise."""
    return ratio(weight**2, squares)


def ratio(above: Floats, below: Floats) -> Floats:
    """0 where there is nothing to divide by."""
    return np.asarray(above / np.where(below > 0, below, np.inf))


def share_chances(shares: Floats, sizes: Floats) -> Floats:
    """Fisher's two-sided test. The last axis holds the two sides of each test."""
    from scipy.stats import fisher_exact, hypergeom

    whole = np.rint(sizes).astype(np.int64)
    inside = np.rint(shares * whole).astype(np.int64)
    everyone, total = whole.sum(axis=-1, keepdims=True), inside.sum(axis=-1, keepdims=True)
    # The test is never below its smaller tail, which is far quicker to find.
    tails = hypergeom.sf(inside - 1, everyone, total, whole).min(axis=-1)
    chances = np.ones(len(tails))
    for at in np.flatnonzero(tails < FALSE_ALARMS):
        chances[at] = fisher_exact([inside[at], whole[at] - inside[at]]).pvalue
    return chances


def mean_chances(means: Floats, squares: Floats, sizes: Floats) -> Floats:
    """The larger of Student's and Welch's, from each side's mean and mean square.

    Welch's alone trusts a few equal ratings too far, and Student's a few scattered ones.
    """
    from scipy.stats import ttest_ind_from_stats

    spreads = np.sqrt(ratio((squares - means**2).clip(1e-12) * sizes, sizes - 1))
    sides = [each[:, side] for side in (0, 1) for each in (means, spreads, sizes)]
    chances = [ttest_ind_from_stats(*sides, equal_var=each).pvalue for each in (True, False)]
    return np.asarray(np.maximum(*chances))


def holm(chances: Floats) -> Floats:
    """Holm's correction, which holds however the tests depend on each other."""
    order = np.argsort(chances, kind="stable")
    raised = np.maximum.accumulate(chances[order] * np.arange(len(order), 0, -1))
    return np.asarray(raised.clip(max=1)[np.argsort(order)])
