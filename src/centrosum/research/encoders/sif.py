"""Smooth inverse frequency (Arora et al. 2017): a mean in which common words count for little."""

import numpy as np

from centrosum.arrays import Vectors
from centrosum.research.encoders.averaging import AveragingEncoder


class Sif(AveragingEncoder):
    def weights(self, rows: list[int]) -> Vectors:
        """a / (a + p(word)), which is 1 for a word that the fitted corpus lacks."""
        smoothing = self.stored.settings["smoothing"]
        probabilities = self.stored.fitted["probabilities"][rows]
        return np.asarray(smoothing / (smoothing + probabilities), dtype=np.float32)
