"""The codes that a file holds. They stand until an edit recodes, whichever model opens it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from centrosum.study.edits import Edit, recodings
from centrosum.summary import ThemeId
from centrosum.themes.coding import NONE, Coding


@dataclass(frozen=True, eq=False)
class Kept:
    """For each unit, an index into the themes and one into `subject_ids`, before any answers."""

    themes: NDArray[np.int32]
    subjects: NDArray[np.int32]
    subject_ids: tuple[ThemeId, ...]
    after: tuple[Edit, ...] = ()

    @classmethod
    def of(cls, coding: Coding) -> Self:
        ids = tuple(subject.id for subject in coding.codebook.subjects)
        return cls(coding.themes.astype(np.int32), coding.subjects.astype(np.int32), ids)

    def over(self, coding: Coding, log: Sequence[Edit]) -> Coding:
        if recodings(log) != recodings(self.after):
            return coding
        places = {subject.id: at for at, subject in enumerate(coding.codebook.subjects)}
        loose = np.array([*(places.get(name, NONE) for name in self.subject_ids), NONE])
        themes = self.themes.astype(np.int64)
        subjects = np.where(themes == NONE, loose[self.subjects], coding.subjects_of(themes))
        fits = coding.fits * (themes == coding.themes)
        return replace(coding, themes=themes, subjects=subjects, fits=fits)
