"""One to three words that name a theme's subject."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from centrosum.text.tokens import STOP_WORDS, UNSPACED, stem, words
from centrosum.themes.space import Space

_LONGEST = 3
_IN_STATEMENT = 8.0
_PHRASE_GAIN = 1.5
_SHARED_BY_ALL = 0.8
_TAKEN = 0.2
_PARTICLES = ("in", "out", "up", "off")
_UNSPACED = re.compile(f"[{UNSPACED}]")


def _is_small(word: str, english: bool) -> bool:
    """In most languages with spaces, the shortest words are articles and the like."""
    return word in STOP_WORDS if english else len(word) <= 3 and not _UNSPACED.match(word)


def _phrases(text: str, english: bool) -> Iterator[tuple[str, ...]]:
    said = words(text)
    for size in range(1, _LONGEST + 1):
        for start in range(len(said) - size + 1):
            phrase = tuple(said[start : start + size])
            ends = (phrase[0], phrase[-1])
            if not any(_is_small(word, english) or word.isdigit() for word in ends):
                yield phrase


def label(space: Space, statement: str, members: Sequence[str], taken: Sequence[str]) -> str:
    """The phrase that most members use, few others do, and that tends to be a subject.

    `taken` are the labels of other themes on the same side.
    """
    english = "subjects" in space.model.weights
    spellings = Counter(p for text in (statement, *members) for p in {*_phrases(text, english)})
    users: Counter[tuple[str, ...]] = Counter()
    stems = {phrase: tuple(map(stem, phrase)) for phrase in spellings}
    for phrase, count in spellings.items():
        users[stems[phrase]] += count
    stated = {*map(stem, words(statement))}
    others = {tuple(map(stem, words(name))) for name in taken}

    def merit(phrase: tuple[str, ...]) -> tuple[float, int, tuple[str, ...]]:
        roots = stems[phrase]
        content = [stem(word) for word in phrase if not _is_small(word, english)]
        share = users[roots] / (1 + len(members))
        elsewhere = max(0, min(space.uses[root] for root in content) - users[roots]) / len(space)
        score = max(
            share - _SHARED_BY_ALL * elsewhere / max(0.1, 1 - len(members) / len(space)), share / 20
        )
        subject = [space.model.subjectness(root) for root in content]
        score *= (max(subject) + sum(subject) / len(subject)) ** 1.5
        score *= _PHRASE_GAIN if len(content) == len(phrase) > 1 and users[roots] > 1 else 1
        score *= _IN_STATEMENT if stated.issuperset(roots) else 1
        return score * (_TAKEN if roots in others else 1), spellings[phrase], phrase

    # What one member alone says names no theme, and most phrases are such.
    shared = [p for p, roots in stems.items() if users[roots] > 1 or stated.issuperset(roots)]
    fallback = words(statement)[:_LONGEST] or [statement[:20]]
    best = max(shared or spellings, key=merit, default=fallback)
    # A particle that usually follows is part of the name, as in "log in".
    pairs = (pair for text in members for pair in pairwise([*words(text), ""]))
    after = Counter(second for first, second in pairs if stem(first) == stem(best[-1]))
    bound = [word for word in _PARTICLES if english and after[word] >= max(3, after.total() / 2)]
    return ("" if all(map(_UNSPACED.match, best)) else " ").join([*best, *bound[:1]])
