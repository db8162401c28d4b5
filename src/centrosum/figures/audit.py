"""A theme's true share, from a coding and a random sample that a person checked."""

import numpy as np

from centrosum.arrays import Flags, Floats, Integers
from centrosum.summary import Audit


def audit(is_coded: Flags, sample: Integers, truth: Flags, weights: Floats | None) -> Audit:
    share = float(is_coded.mean() + truth.mean() - is_coded[sample].mean())
    error = 1.96 * float(np.std(truth * 1.0 - is_coded[sample])) / len(sample) ** 0.5
    hits = int((truth & is_coded[sample]).sum())
    precision, recall = (
        hits / n if n else None for n in (int(is_coded[sample].sum()), int(truth.sum()))
    )
    return Audit(
        share, max(share - error, 0), min(share + error, 1), len(sample), precision, recall
    )
