"""Arora et al. 2017 in full: the SIF mean, less the component that all sentences share."""

from collections.abc import Sequence

import numpy as np

from centrosum.arrays import Vectors
from centrosum.research.encoders.sif import Sif


class Arora(Sif):
    def additive(self, texts: Sequence[str]) -> Vectors:
        sums = super().additive(texts)
        component = self.stored.fitted["component"]
        sums -= np.outer(sums @ component, component)
        return sums
