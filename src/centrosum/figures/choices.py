"""Answers to "tick all that apply", which exports join in one cell."""

import re
from collections import Counter
from collections.abc import Sequence

from centrosum.text.record import folded

_JOINS = re.compile(r"[;|\n]")
# Not inside brackets, and not in a number such as 4,5.
_COMMAS = re.compile(r"(?:(?<!\d),|,(?!\d))(?![^()]{0,80}\))")


def split_choices(cells: Sequence[str]) -> list[list[str]] | None:
    """Each distinct cell's options, if the same options come in several combinations."""
    for mark in (_JOINS, _COMMAS):
        parts = [[part for each in mark.split(c) if (part := _bare(each))] for c in cells]
        combinations = {tuple(map(folded, each)) for each in parts}
        seen = Counter(part for each in combinations for part in set(each))
        several = [each for each in combinations if len(each) > 1]
        regular = sum(all(seen[part] > 1 for part in each) for each in several)
        # In "Kettle | Black" and "Portland, Oregon", each part keeps to its own place.
        opening = {each[0] for each in combinations if each}
        moves = any(part in opening for each in several for part in each[1:])
        is_alone = any((part,) in combinations for each in several for part in each)
        if mark is _JOINS:
            is_choice = (moves or is_alone) and 4 * regular >= min(len(several), len(seen) // 2)
        else:  # Commas also stand in single values, such as "Yes, often".
            is_choice = is_alone and 2 * regular >= len(several)
        if is_choice:
            return parts
    return None


def _bare(part: str) -> str:
    """Without the brackets and quotes of a list that a program printed."""
    part = " ".join(part.split())
    quoted = re.fullmatch(r"""[\[{]?(["'])(.*)\1[\]}]?|\[\]""", part)
    return quoted[2] or "" if quoted else part
