"""Slips of the keyboard and of line breaking, which a summary should not repeat."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from centrosum.text.tagger import common_words
from centrosum.text.tokens import STOP_WORDS, UNSPACED, stem

_ENDINGS = ("ly", "ness", "less", "able", "er", "ers", "y")
_WITHOUT_APOSTROPHE = frozenset("im ive id dont doesnt didnt isnt wasnt cant thats youre".split())
_BROKEN_WORD = re.compile(r"\b([^\W\d_]{1,30})-\r?\n[ \t]*(?!and |or )([a-zäöüß]+)")
_BREAK_WITHOUT_SPACES = re.compile(rf"(?<=[{UNSPACED}，、])\r?\n(?=[{UNSPACED}])")
_STRETCHED = re.compile(
    r"\b(?![ivx]+\b|xx|XX)(?=[A-Za-z]*?(?:([a-z])\1\1|([A-Z])\2{3}))[A-Za-z]+\b"
)
_VOWELS = "aeiou"


def unwrapped(text: str) -> str:
    """On one line, with single spaces, and with words that a line break parted made whole."""
    if "\n" in text:
        text = _BROKEN_WORD.sub(_rejoined, _BREAK_WITHOUT_SPACES.sub("", text))
    return " ".join(text.split())


def _rejoined(parts: re.Match[str]) -> str:
    whole = parts[1] + parts[2]
    known = not common_words().isdisjoint(_bases(whole.lower()))
    return whole if known else f"{parts[1]}-{parts[2]}"


def unstretched(text: str) -> str:
    """ "Sooooo goooood!!!!!" as "So good!!!", and without words that are one key held down."""
    return re.sub(r"([^\w\s])\1{3,}", r"\1\1\1", _STRETCHED.sub(_shortened, text))


def _shortened(word: re.Match[str]) -> str:
    if len(set(word[0].lower())) == 1:
        return "" if len(word[0]) > 4 else word[0]
    single, double = (re.sub(r"(?i)(.)\1{2,}", kept, word[0]) for kept in (r"\1", r"\1\1"))
    known = [form for form in (double, single) if form.lower() in common_words()]
    if single.lower() in STOP_WORDS and double.lower() not in STOP_WORDS:
        return single
    # Three of a letter may be meant, as in "viii" and "Kaffeeernte".
    return known[0] if known else re.sub(r"(.)\1{3,}", r"\1\1", word[0])


def typos(texts: Sequence[str]) -> frozenset[str]:
    """Lower-case words that occur once, are not common, and are one slip from a word that is."""
    uses = Counter(word for text in texts for word in re.findall(r"\b[A-Za-z]{5,24}\b", text))
    known = common_words()
    rare = (
        word
        for word, count in uses.items()
        if count == 1 and word.islower() and word.capitalize() not in uses
    )
    return _WITHOUT_APOSTROPHE | frozenset(
        word
        for word in rare
        if known.isdisjoint(_bases(word))
        and not known.isdisjoint((*_corrections(word), *_corrections(word.removesuffix("s"))))
    )


def _bases(word: str) -> Iterator[str]:
    yield from (
        word,
        stem(word),
        f"{stem(word)}e",
        word.removeprefix("un"),
        word.removeprefix("re"),
    )
    yield from (word.removesuffix(ending) for ending in _ENDINGS)


def _corrections(word: str) -> Iterator[str]:
    yield re.sub(r"(.)\1\1+", r"\1", word)
    for at in range(1, len(word)):
        left, letter, right = word[:at], word[at], word[at + 1 :]
        yield left + right
        yield left + right[:1] + letter + right[1:]
        yield from (left + added + letter + right for added in ascii_lowercase)
        if letter in _VOWELS:
            yield from (left + vowel + right for vowel in _VOWELS)
        # The wrong letter doubled, and two words run together.
        if left[-1] == letter:
            yield from (left + right[: again + 1] + right[again:] for again in range(len(right)))
        if left in STOP_WORDS:
            yield letter + right
        if letter + right in STOP_WORDS:
            yield left
