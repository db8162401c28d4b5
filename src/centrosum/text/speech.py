"""English speech as it would be minuted: without hesitations, false starts and bare assent."""

import re

from centrosum.text.tokens import STOP_WORDS

_HESITATION = r"(?:u+h+m*|u+m+|e+r+m+|er|eh|a+h+|h+m+|m{2,}|m+-?h+m+|uh-(?:huh|uh))"
_HESITATIONS = re.compile(
    rf"(?:, *)?(?<![\w'’-])(?!ER\b|UM\b)(?<!\d )(?i:{_HESITATION})(?![\w'’-])(?: *(?:,|\.\.\.|…))?"
)
_NOISES = re.compile(
    r"(?i)\[(?!link\])[^\[\]]{1,40}\]|\{[^{}]{1,20}\}|[♪♫]|>>"
    r"|\((?:laugh|cough|inaudible|unintelligible|crosstalk|pause|applause|music|sigh)[^()]{0,20}\)"
)
# The first kind means nothing at the start of a sentence; the second, only before a comma.
_OPENERS = re.compile(
    r"(?i)(?:[\s,.…–—-]|(?:yeah|yep|okay|ok|oh|alright|all right|anyway|and|but|basically"
    r"|so(?! (?:far|long|many|much|few|that (?:we|they|you|it))\b))\b(?!-)"
    r"|(?:well|right|yes|no|now|look|like|sure|sorry|actually|i mean|you know) ?,)*"
)
_ASIDES = re.compile(
    r"(?i), (?:(?:you know|i mean|like|sort of|kind of|basically), )+"
    r"|, (?:you know|right|yeah|so|okay)(?=[.?!]*$)"
)
_FALSE_STARTS = re.compile(
    r"(?i)\b((?:[a-z'’]+ ){0,3}[a-z'’]+)(?:(?:,(?: well,| yeah,| sorry,)?|-+|—)? \1\b(?!-))+"
    r"|\b([a-z]{1,8})- (?=\2)"
)
_ASSENT = re.compile(
    r"(?i)(?:\W*(?:yeah|yes|yep|no|nope|okay|ok|right|sure|well|good|great|fine|exactly|cool|true"
    r"|wow|huh|sorry|i see|i mean|you know|got it)\b)*\W*"
)


def without_fillers(sentence: str) -> str:
    """The sentence's words that carry meaning; empty if it has none."""
    said = _OPENERS.sub("", _NOISES.sub(" ", sentence), count=1)
    said = " ".join(_HESITATIONS.sub(" ", said).split())
    if _ASSENT.fullmatch(said):
        return ""
    said = _ASIDES.sub(" ", _OPENERS.sub("", said, count=1))
    said = _FALSE_STARTS.sub(_once, said)
    return "" if _ASSENT.fullmatch(said) else said


def _once(repeated: re.Match[str]) -> str:
    """People stumble on small words. "Twenty twenty" and "had had" are meant."""
    words = (repeated[1] or "").lower().replace("’", "'")
    is_meant = words not in STOP_WORDS or words in ("had", "that", "very")
    is_bare = words.isalpha() and repeated[0].replace(" ", "").isalpha()
    return repeated[0] if is_meant and is_bare else repeated[1] or ""
