"""Words and punctuation: taking a sentence apart and putting one together."""

import re
from collections.abc import Iterable
from functools import lru_cache

STOP_WORDS = frozenset(
    """a about above after again against all also am an and any are aren't as at be because been
    before being below between both but by can can't cannot could couldn't did didn't do does
    doesn't doing don't down during each few for from further had hadn't has hasn't have haven't
    having he he's her here hers herself him himself his how i i'd i'll i'm i've if in into is isn't
    it it's its itself just may me might more most must my myself no nor not now of off on once only
    or other our ours ourselves out over own same shall she she's should shouldn't so some such than
    that that's the their theirs them themselves then there there's these they they'd they'll
    they're they've this those through to too under until up us very was wasn't we we'd we'll we're
    we've were weren't what when where which while who whom why will with won't would wouldn't you
    you'd you'll you're you've your yours yourself""".split()
)

# Numbers keep their separators, and words their apostrophes and hyphens.
TOKEN = re.compile(r"\d+(?:[.,:/]\d+)+\w*|\w+(?:['’-]\w+)*|[^\w\s]")
# Scripts written without spaces count a character as a word.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+(?:['’][^\W_]+)*")
_SPACE_BEFORE = re.compile(
    r" (?=[.,;:!?]+(?:\s|$)|[)\]}%]|(?:n['’]t|['’](?:s|m|d|re|ve|ll))\b)", re.IGNORECASE
)
# Its "e" is all that tells "care" from "car".
_SHORT = re.compile(r"[^aeiou][aeiou][^aeiouswxyz]")
_SPACE_AFTER = re.compile(r"(?<=[(\[{]) |(?<=[$£€]) (?=\d)")


def tokenize(text: str) -> list[str]:
    """Lower-cased words and punctuation marks."""
    return TOKEN.findall(tidy(text).lower().replace("’", "'"))


def words(text: str) -> list[str]:
    """Lower-cased words, without punctuation."""
    return _WORD.findall(text.lower().replace("’", "'"))


def word_starts(text: str) -> list[int]:
    """The offset of each of `words`."""
    return [match.start() for match in _WORD.finditer(text)]


def tidy(text: str) -> str:
    """Collapse white space, and close the gaps that tokenized text has around punctuation."""
    return _SPACE_AFTER.sub("", _SPACE_BEFORE.sub("", " ".join(text.split())))


def capitalize(text: str) -> str:
    """Start with a capital, unless the first word has its own, as "iPod" does."""
    first = text.split(" ", 1)[0]
    return text[:1].upper() + text[1:] if first[1:] == first[1:].lower() else text


def detokenize(tokens: Iterable[str]) -> str:
    return capitalize(re.sub(r"\bi\b(?![.-]\w)", "I", tidy(" ".join(tokens))))


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """Strip English inflection.

    Not NLTK's: the shipped weights know these stems, and importing it takes longer than a summary.
    """
    word = word.removesuffix("'s")
    if len(word) <= 3:
        return word
    if word.endswith(("ies", "ied")) and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    for suffix in ("ing", "ed"):
        base = word.removesuffix(suffix)
        if base != word and len(base) >= 2 and any(letter in "aeiouy" for letter in base):
            if word.endswith("eed") or base in ("th", "noth", "someth", "anyth", "everyth"):
                break
            doubled = len(base) > 3 and base[-1] == base[-2] and base[-1] not in "lszf"
            word = (
                base[:-1]
                if doubled
                else base + "e" * (len(base) == 2 or bool(_SHORT.fullmatch(base)))
            )
            break
    is_silent = word.endswith("e") and len(word) > 3 and not _SHORT.fullmatch(word[:-1])
    return word[:-1] if is_silent else word


def content_stems(text: str) -> list[str]:
    return [stem(word) for word in words(text) if word not in STOP_WORDS]
