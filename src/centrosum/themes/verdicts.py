"""Clusters that judge the whole under its own name, as "A fantastic lounge." does.

The encoder sees one sentence, and so cannot know that every review is of a lounge.
"""

import re
from collections import Counter

from centrosum.arrays import Integers
from centrosum.encoders.heads import VERDICT
from centrosum.text.tokens import content_stems, stem
from centrosum.themes.units import Units

_READ = 1000
_FEWEST_USES, _USED_BY, _NAMED_BY = 15, 0.1, 0.3
_NAMING, _JUDGING = 0.8, 0.3


def name_of_the_whole(units: Units) -> str | None:
    """The commonest word's stem, if most who use it are speaking of something more particular."""
    rows = range(0, len(units), len(units) // _READ + 1)
    said = {row: {*content_stems(units.texts[row])} for row in rows}
    uses = Counter(root for some in said.values() for root in some)
    root = min(uses, key=lambda each: (-uses[each], each), default="")
    if units.reader.points is None or uses[root] < max(_FEWEST_USES, _USED_BY * len(rows)):
        return None
    named = sum(root in content_stems(units.name(row)) for row in rows if root in said[row])
    return root if named < _NAMED_BY * uses[root] else None


def judge_the_whole(units: Units, rows: Integers, name: str | None) -> bool:
    """Whether nearly all of them use its name, and many are bare verdicts without it."""
    said = [units.texts[row] for row in rows.tolist()]
    if not name or sum(name in content_stems(text) for text in said) < _NAMING * len(said):
        return False
    unnamed = [
        re.sub(r"\w+", lambda w: "thing" if stem(w[0].lower()) == name else w[0], text)
        for text in said
    ]
    return bool(units.place(unnamed).meanings.kinds[:, VERDICT].mean() >= _JUDGING)
