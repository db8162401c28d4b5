"""Closed classes of English words, and what they tell of a sentence standing alone."""

import re
from collections.abc import Sequence


def _set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


FIRST_SINGULAR = _set("i i'm i've i'd i'll im ive me my mine myself")
FIRST_PLURAL = _set("we we're we've we'd we'll us our ours ourselves")
SECOND_PERSON = _set("you you're you've you'd you'll your yours yourself")
HE_OR_SHE = _set("he he's he'd he'll him his she she's she'd she'll her hers")
_IT_OR_THEY = _set("it it's it'll it'd its they they're they've they'll they'd them their")
_DEMONSTRATIVES = _set("this that these those that's")
_NEGATIONS = _set(
    """not no never none nothing nobody nowhere neither nor without hardly barely scarcely rarely
    seldom cannot dont doesnt didnt isnt arent wasnt werent wont cant couldnt wouldnt"""
)
# Words that tie a sentence to the one before, and mean nothing without it.
_CONNECTIVES = _set(
    """and but or so yet also however therefore thus hence moreover furthermore nevertheless
    nonetheless instead otherwise besides plus then meanwhile consequently similarly likewise
    additionally conversely secondly thirdly again anyway"""
)

JOINING_WORDS = _set("and but or yet also plus however although though while whereas then so")

_DOCUMENTS = "paper|article|report|study|work|essay|document|post"
_ANNOUNCING = re.compile(
    rf"\b(?:(?:this|the present) (?:{_DOCUMENTS})|(?:we|i) (?:have |will |also )?(?:present|propose"
    r"|describe|show|introduce|argue|conclude|demonstrate|develop|find|found|report|recommend)"
    r"(?:e?d|n)?)\b"
)
_NEEDS_NO_CONTEXT = re.compile(rf"this (?:{_DOCUMENTS}|year|month|week)\b")
_POINTING_BACK = re.compile(
    r"(?:for (?:example|instance|one thing)|in (?:addition|contrast|other words|particular|fact)"
    r"|in (?:this|that|such) cases?|on the other hand|as a result|that is|such|which|here|mine|ours"
    r"|the (?:latter|former|same)|another|others|neither|both (?:of them|are|were)|other than that"
    r"|even so|after that)\b"
)
_POINTING_AWAY = re.compile(
    r"\b(?:(?:fig(?:ure)?|table|(?:sub)?section|chapter|appendix|equation)s?|as follows"
    r"|the following|(?:see|shown|described|mentioned|the) (?:above|below)|(?:above|below)$)\b"
)


def is_negation(word: str) -> bool:
    return word in _NEGATIONS or word.endswith("n't")


def is_dangling(words: Sequence[str], about_one_thing: bool) -> bool:
    """Whether it opens on a pronoun or connective that needs the sentence before it.

    In texts `about_one_thing`, such as reviews, "this kettle" points at that thing instead.
    """
    if not any(map(str.isalpha, "".join(words))):
        return True  # a list's number, or a rating
    first, opening = words[0], " ".join(words[:4])
    if first in _DEMONSTRATIVES:
        return not (
            _NEEDS_NO_CONTEXT.match(opening) or (about_one_thing and first in ("this", "these"))
        )
    return first in HE_OR_SHE | _IT_OR_THEY | _CONNECTIVES or bool(_POINTING_BACK.match(opening))


def speaks_of_itself(words: Sequence[str]) -> bool:
    """Whether a document announces its own content here: "this report", "we propose"."""
    return bool(_ANNOUNCING.search(" ".join(words)))


def points_away(words: Sequence[str]) -> bool:
    """Whether it refers to a figure, a table or another passage."""
    return bool(_POINTING_AWAY.search(" ".join(words)))
