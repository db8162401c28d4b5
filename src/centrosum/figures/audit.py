"""A theme's true share, from a coding and a random sample that a person checked.

The coding sorts the records into bands: in the theme, nearly in it, and far from it. Each band's
unchecked records are taken to be like its checked ones. That is prediction-powered inference with
a weight for each band, and its interval comes from beta distributions, which suit rare themes.
"""

import numpy as np

from centrosum.arrays import Flags, Floats, Integers
from centrosum.summary import Audit

CODED, NEAR, FAR = range(3)
PRIORS = ((0.4, 0.2, 0.15), (0.6, 0.5, 0.4))
"""Each band is taken to have shown one record before any check, and this much of it a member.

The interval's lower end takes the first row and its upper end the second, to be safe at both.
"""
LEAST_NEAR = 0.1
"""As many records are near as are coded, but at least this share."""
_TAILS = (0.025, 0.975)


def bands(is_coded: Flags, scores: Floats) -> Integers:
    others = scores[~is_coded]
    near = min(max(int(is_coded.sum()), int(LEAST_NEAR * len(scores))), len(others) - 1)
    least = -np.partition(-others, near)[near] if len(others) else 0
    return np.where(is_coded, CODED, np.where(scores > least, NEAR, FAR))


def audit(
    banded: Integers, weights: Floats, is_member: Flags, is_sampled: Flags, is_chosen: Flags
) -> Audit:
    """`is_member` is known for the sampled records and the chosen ones.

    A chosen record counts for itself alone: it says nothing of any other, or of the coder.
    """
    is_known, total = is_sampled | is_chosen, weights.sum()
    counted = weights[is_known & is_member].sum()
    unknown, squares, rates, sizes, members = np.zeros((5, FAR + 1))
    for band in (CODED, NEAR, FAR):
        is_in = banded == band
        seen, rest = weights[is_in & is_sampled], weights[is_in & ~is_known]
        found = weights[is_in & is_sampled & is_member].sum()
        rates[band] = found / seen.sum() if seen.any() else band == CODED
        sizes[band], unknown[band], squares[band] = _effective(seen), rest.sum(), rest @ rest
        members[band] = found + rest.sum() * rates[band]
    means = (rates * sizes + PRIORS) / (sizes + 1)
    # The doubt about a band's rate, and the chance by which its few records differ from that.
    variances = means * (1 - means) * (unknown**2 + (sizes + 1) * squares) / (sizes + 2)
    ends = zip(_TAILS, means @ unknown, variances.sum(axis=1), strict=True)
    low, high = (_quantile(*each, unknown.sum()) for each in ends)
    likeliest = unknown @ rates
    added = np.array([likeliest, min(low, likeliest), max(high, likeliest)])
    share, low, high = ((counted + added) / (total or 1)).clip(0, 1).tolist()
    has_coded, has_members = ((is_sampled & each).any() for each in (banded == CODED, is_member))
    return Audit(
        share,
        low,
        high,
        int(is_sampled.sum()),
        float(rates[CODED]) if has_coded else None,
        float(members[CODED] / members.sum()) if has_members and members.any() else None,
    )


def _effective(weights: Floats) -> float:
    return float(weights.sum() ** 2 / (weights**2).sum()) if weights.any() else 0.0


def _quantile(tail: float, mean: float, variance: float, most: float) -> float:
    """That of a beta distribution from 0 to `most` with these moments."""
    from scipy.special import betaincinv

    if not variance:
        return mean
    size = max(mean * (most - mean) / variance - 1, 1e-3)
    return most * float(betaincinv(size * mean / most, size * (1 - mean / most), tail))
