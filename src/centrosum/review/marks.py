"""A record's text as HTML, with its units and the searched words marked."""

import re
from collections.abc import Sequence
from itertools import pairwise

from markupsafe import Markup, escape

from centrosum.output.inert import ACTIVE
from centrosum.study.view import UnitView


def marked(text: str, units: Sequence[UnitView], words: Sequence[str]) -> Markup:
    held = [(unit.start, unit.end) for unit in units]
    found = [each.span() for word in words for each in re.finditer(re.escape(word), text, re.I)]
    cuts = sorted({0, len(text), *(at for span in (*held, *found) for at in span)})
    pieces = []
    for start, end in pairwise(cuts):
        piece = escape(ACTIVE.sub(_shown, text[start:end]))
        for spans, mark in ((found, '<mark class="found">{}</mark>'), (held, "<mark>{}</mark>")):
            if any(first <= start < last for first, last in spans):
                piece = Markup(mark).format(piece)
        pieces.append(piece)
    return Markup().join(pieces)


def _shown(control: re.Match[str]) -> str:
    """A record keeps its lines."""
    return control[0] if control[0] in "\n\r\t" else " " if control[0].isspace() else "\ufffd"
