"""Where a sentence parts into units whatever its language, and what a unit leaves off its ends."""

import re

from centrosum.text.english import JOINING_WORDS
from centrosum.text.tokens import words

_SEPARATOR = re.compile(r"(?:[;；]|\s\|)\W*(?=\w)")
_COMMA = re.compile(r"(?:,\s|，)\W*(?=\w)")
_CLAUSE_WORDS = 3
_JOINT = re.compile(rf"(?:(?:{'|'.join(sorted(JOINING_WORDS))})\b[\s,]+)+(?=\w)", re.IGNORECASE)
_LOOSE_END = " \t,;；:|/&+-–—([*•"


def plain_cuts(sentence: str) -> list[int]:
    """The offsets of the words that follow a semicolon or a bar."""
    if ";" in sentence or "|" in sentence or "；" in sentence:
        return [match.end() for match in _SEPARATOR.finditer(sentence)]
    return []


def comma_cuts(sentence: str) -> list[int]:
    """The offsets after those commas that have a few words on either side."""
    cuts = [0]
    for cut in (match.end() for match in _COMMA.finditer(sentence)):
        if min(len(words(sentence[cuts[-1] : cut])), len(words(sentence[cut:]))) >= _CLAUSE_WORDS:
            cuts.append(cut)
    return cuts[1:]


def says_something(stretch: str) -> bool:
    return any(word not in JOINING_WORDS and not word.isdigit() for word in words(stretch))


def trimmed(sentence: str, start: int, end: int) -> tuple[int, int]:
    """A unit without the words and marks that joined it to its neighbours."""
    if start and (joint := _JOINT.match(sentence, start, end)):
        start = joint.end()
    if end < len(sentence):
        end = start + len(sentence[start:end].rstrip(_LOOSE_END))
        last = sentence[start:end].rpartition(" ")
        if last[0] and last[2].lower() in JOINING_WORDS:
            end = start + len(last[0].rstrip(_LOOSE_END))
    return start, end
