"""A record's text as HTML, with its units and the searched words marked."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from markupsafe import Markup, escape

from centrosum.output.inert import ACTIVE
from centrosum.study.view import UnitView
from centrosum.summary import SummarySentence, ThemeId

_MARK = Markup('<mark class="{}">{}</mark>')


def marked(
    text: str,
    units: Sequence[UnitView],
    themes: Mapping[ThemeId | None, SummarySentence],
    words: Sequence[str],
) -> Markup:
    """A unit takes the colour of its theme's side."""
    spans = [
        (*found.span(), "found")
        for word in words
        for found in re.finditer(re.escape(word), text, re.IGNORECASE)
    ]
    spans += [
        (unit.start, unit.end, themes[unit.theme].sentiment if unit.theme in themes else "neutral")
        for unit in units
    ]
    pieces = []
    for start, end in pairwise(sorted({0, len(text), *(at for span in spans for at in span[:2])})):
        piece = escape(ACTIVE.sub(_shown, text[start:end]))
        kind = next((kind for first, last, kind in spans if first <= start < last), None)
        pieces.append(_MARK.format(kind, piece) if kind else piece)
    return Markup().join(pieces)


def _shown(control: re.Match[str]) -> str:
    """A record keeps its lines."""
    return control[0] if control[0] in "\n\r\t" else " " if control[0].isspace() else "\ufffd"
