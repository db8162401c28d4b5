"""The released name of `centrosum.research.evaluation`."""

from centrosum.research import evaluation

__path__ = evaluation.__path__
