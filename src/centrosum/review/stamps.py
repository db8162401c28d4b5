"""Fingerprints of what a form would replace, so that no tab overwrites an edit it never showed."""

import hashlib

from centrosum.study.rows import theme_named
from centrosum.study.study import Study
from centrosum.summary import ThemeId


def of_theme(study: Study, name: ThemeId) -> str:
    theme = theme_named(study.codebook, name)
    return _digest(theme.text, theme.subject)


def of_record(study: Study, row: int) -> str:
    """An answer also says no to each theme that is not ticked, so it must have seen them all."""
    answer = study.answers.get(row)
    return _digest(answer and answer.themes, [theme.id for theme in study.codebook.themes])


def of_last_edit(study: Study) -> str:
    return _digest(len(study.edits), study.edits[-1:])


def _digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:16]
