"""A statement made from one source sentence's words."""

import re
from collections.abc import Set
from typing import NamedTuple

from centrosum.text.parsed import Parsed
from centrosum.text.tokens import STOP_WORDS, capitalize, tidy

Parts = tuple[int | str, ...]
"""Indices of the source's tokens, and words put in: a determiner, a pronoun's noun, "is", "I"."""

_ADDED_TAGS = {"the": "D", "this": "D", "these": "D", "is": "F", "are": "F", "I": "P"}


class Reading(NamedTuple):
    source: int
    parts: Parts

    @property
    def kept(self) -> list[int]:
        return sorted(part for part in self.parts if isinstance(part, int))

    @property
    def names_a_pronoun(self) -> bool:
        """Whether it holds a noun that its source does not, which is a guess about the writer."""
        return any(isinstance(part, str) and part not in _ADDED_TAGS for part in self.parts)

    def tokens(self, source: Parsed) -> list[str]:
        return [source.tokens[at] if isinstance(at, int) else at.lower() for at in self.parts]

    def tags(self, source: Parsed) -> str:
        return "".join(
            source.tags[at] if isinstance(at, int) else _ADDED_TAGS.get(at, "N")
            for at in self.parts
        )

    def text(self, source: Parsed, spellings: Set[str]) -> str:
        """With the source's spelling and spacing. `spellings` are the input's words, as typed."""
        written, last_end = "", -1
        for part in self.parts:
            if isinstance(part, str):
                written, last_end = f"{written} {part}", -1
                continue
            start, end = source.spans[part]
            word, token = source.text[start:end], source.tokens[part]
            common = token in spellings or token in STOP_WORDS or source.tags[part] in "JRFV"
            # Two capitals are more often initials than a shout.
            initials = len(word) == 2 and token not in ("so", "no", "is")
            shouted = word.isupper() and (source.text.isupper() or (common and not initials))
            a_name = source.tags[part] in "NS" and not common
            moved = written and word.istitle() and (part == 0 or last_end < 0)
            if shouted or (moved and not a_name):
                word = word.lower()
            if re.fullmatch(r"i(?:['’]\w+)?", word):
                word = word.capitalize()
            written, last_end = written + " " * (start != last_end) + word, end
        return capitalize(tidy(written)) + "."
