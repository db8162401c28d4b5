"""The order in which themes are offered: for a record, or for a merge."""

from collections.abc import Sequence

import numpy as np

from centrosum.arrays import Floats, Vectors, best_first, unit
from centrosum.study.study import Study
from centrosum.summary import SummarySentence, ThemeId


def for_record(study: Study, row: int) -> list[SummarySentence]:
    """Its own themes, and then the others by how near any of its units is."""
    units, records = study.units.occurrences
    own = study.units.theme_vectors[units[records == study.rows.record(row)]]
    return _ranked(
        study, (own @ _middles(study).T).max(axis=0, initial=-1), study.record(row).themes
    )


def for_merge(study: Study, theme: ThemeId) -> list[SummarySentence]:
    middles, at = _middles(study), [each.id for each in study.codebook.themes].index(theme)
    return _ranked(study, middles @ middles[at], [theme])[1:]


def _middles(study: Study) -> Vectors:
    """Of each theme's units. Its rule would not do: that is fitted to keep its neighbours out."""
    codes = study.coding.themes[: len(study.units)]
    is_member = np.arange(len(study.codebook.themes))[:, None] == codes
    return unit(is_member.astype(np.float32) @ study.units.theme_vectors)


def _ranked(
    study: Study, nearness: Floats | Vectors, first: Sequence[ThemeId]
) -> list[SummarySentence]:
    nearest = (study.codebook.themes[at].id for at in best_first(nearness))
    themes = {theme.id: theme for theme in study.summary.sentences}
    return [themes[name] for name in dict.fromkeys([*first, *nearest])]
