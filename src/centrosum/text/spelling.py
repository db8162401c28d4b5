"""Words that a line break has parted or a held key has stretched, put right."""

import gzip
import json
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from centrosum.text.tokens import STOP_WORDS, UNSPACED

_BROKEN_WORD = re.compile(r"\b([^\W\d_]{1,30})-\r?\n[ \t]*(?!and |or )([a-zäöüß]+)")
_BREAK_WITHOUT_SPACES = re.compile(rf"(?<=[{UNSPACED}，、])\r?\n(?=[{UNSPACED}])")
_STRETCHED = re.compile(
    r"\b(?![ivx]+\b|xx|XX)(?=[A-Za-z]*?(?:([a-z])\1\1|([A-Z])\2{3}))[A-Za-z]+\b"
)
_NEVER_SEEN = 50
"""The count that pyspellchecker gives to words which only a dictionary has."""


def unwrapped(text: str) -> str:
    """On one line, with single spaces, and with words that a line break parted made whole."""
    if "\n" in text:
        text = _BROKEN_WORD.sub(_rejoined, _BREAK_WITHOUT_SPACES.sub("", text))
    return " ".join(text.split())


def _rejoined(parts: re.Match[str]) -> str:
    whole = parts[1] + parts[2]
    return whole if whole.lower() in _word_counts() else f"{parts[1]}-{parts[2]}"


def unstretched(text: str) -> str:
    """ "Sooooo goooood!!!!!" as "So good!!!", and without words that are one key held down."""
    return re.sub(r"([^\w\s])\1{3,}", r"\1\1\1", _STRETCHED.sub(_shortened, text))


def _shortened(word: re.Match[str]) -> str:
    if len(set(word[0].lower())) == 1:
        return "" if len(word[0]) > 4 else word[0]
    forms = [re.sub(r"(?i)(.)\1{2,}", kept, word[0]) for kept in (r"\1\1", r"\1")]
    known = [form for form in forms if form.lower() in STOP_WORDS] or [
        form for form in forms if _word_counts().get(form.lower(), 0) > _NEVER_SEEN
    ]
    # Three of a letter may be meant, as in "viii" and "Kaffeeernte".
    return known[0] if known else re.sub(r"(.)\1{3,}", r"\1\1", word[0])


@cache
def _word_counts() -> Mapping[str, int]:
    """pyspellchecker's, without the checker, which takes three times as long to build."""
    stored = files("spellchecker").joinpath("resources/en.json.gz").read_bytes()
    counts: dict[str, int] = json.loads(gzip.decompress(stored))
    return counts
