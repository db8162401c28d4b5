"""How far a mean over topics can be trusted."""

from collections.abc import Sequence

import numpy as np

RESAMPLES = 1000


def interval(values: Sequence[float]) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of the mean. The seed is fixed, so it repeats."""
    sample = np.asarray(values, dtype=np.float64)
    random = np.random.default_rng(0)
    means = [random.choice(sample, len(sample)).mean() for _ in range(RESAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5])
    return float(low), float(high)


def paired_t_test(ours: Sequence[float], theirs: Sequence[float]) -> float:
    """The two-sided p-value for two systems' scores on the same topics."""
    from scipy.stats import ttest_rel

    differences = np.subtract(ours, theirs)
    if len(differences) < 2 or not differences.any():
        return 1.0
    if np.ptp(differences) < 1e-12:
        return 0.0
    return float(ttest_rel(ours, theirs).pvalue)
