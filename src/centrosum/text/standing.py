"""Whether an English sentence can be understood when it stands alone in a summary."""

import re
from collections.abc import Sequence, Set

from centrosum.text import english
from centrosum.text.grammar import CLAUSE
from centrosum.text.parsed import Parsed
from centrosum.text.tokens import STOP_WORDS, stem, words

_POINTING_BACK = re.compile(
    r"(?:for (?:example|instance)|in (?:addition|contrast|other words|particular|this case|that case"
    r"|fact)|on the other hand|as a result|that is|the (?:latter|former|same)|such|which|here"
    r"|another|neither|both (?:of them|are|were)|other than that|even so|because|after that)\b"
)
_POINTING_AWAY = re.compile(
    r"\b(?:(?:fig(?:ure)?|table|section|chapter|appendix|equation)s?|as follows|the following"
    r"|(?:see|shown|described|mentioned|the) (?:above|below))\b"
)


def is_dangling(tokens: Sequence[str], tags: str, about_one_thing: bool) -> bool:
    """Whether it opens on a pronoun or connective that needs the sentence before it.

    In texts `about_one_thing`, such as reviews, "this kettle" points at that thing instead.
    """
    start = next((index for index, token in enumerate(tokens) if token[0].isalnum()), 0)
    first, kinds = tokens[start], tags[start:]
    if first in english.HE_OR_SHE or first in english.IT_OR_THEY or first in english.CONNECTIVES:
        return True
    if first in english.DEMONSTRATIVES:
        names_itself = tokens[start + 1 : start + 2] and tokens[start + 1] in _SELF_NAMES
        names_the_thing = re.match(r"D[JRNC]*N|PF[R]*D[JR,K]*N", kinds) and first[2] in "ie"
        return not (names_itself or (about_one_thing and names_the_thing))
    return bool(_POINTING_BACK.match(" ".join(tokens[start : start + 4])))


_SELF_NAMES = frozenset(
    "paper article report study work essay document post year week month".split()
)


def speaks_of_itself(tokens: Sequence[str]) -> bool:
    """Whether a document announces its own content here: "this report", "we propose"."""
    return bool(_ANNOUNCING.search(" ".join(tokens)))


_ANNOUNCING = re.compile(
    r"\b(?:(?:this|the present) (?:paper|article|report|study|work|essay|document)"
    r"|(?:we|i) (?:have |will |also )?(?:present|propose|describe|show|introduce|argue|conclude"
    r"|demonstrate|develop|find|found|report|recommend)(?:e?d|n)?)\b"
)


def points_elsewhere(tokens: Sequence[str]) -> bool:
    """Whether it refers to a part of its document that the summary will not have."""
    return bool(_POINTING_AWAY.search(" ".join(tokens)))


def is_whole(text: str, tags: str) -> bool:
    """Whether it is a statement with a subject and a verb, that starts and ends cleanly."""
    return bool(
        (
            CLAUSE.match(tags.lstrip(".R,"))
            or re.match(r"[IUTGDCN].*(?:[NPC,.]R*F|Q)", tags.lstrip("R,"))
        )
        and re.match(r"[\w\"'“‘$£€]", text)
        and not re.search(r"[,:;?]\W*$|,\s*[,.]|\.\.|!!", text)
        and not re.search(r"[DKTU]\.*$", tags)
        and not text.isupper()
        and text.count("(") == text.count(")")
        and text.count('"') % 2 == 0
        and text.count("“") == text.count("”")
    )


PERSONAL_COST = 0.4
FLAW_COST = 0.25


def blemishes(sentence: Parsed, prose: bool, typos: Set[str]) -> float:
    """How far it falls short of a plain, impersonal statement, in expected words lost."""
    tokens = sentence.tokens
    strangers = english.HE_OR_SHE | english.FIRST_SINGULAR
    strangers |= english.SECOND_PERSON if prose else english.FIRST_PLURAL
    flaws: float = (not is_whole(sentence.text, sentence.tags)) + (
        prose and points_elsewhere(tokens)
    )
    flaws += not typos.isdisjoint(tokens)
    flaws += sentence.text.split()[0].islower() / 2
    personal = sum(token in strangers for token in tokens)
    return PERSONAL_COST * personal + FLAW_COST * (len(tokens) + 5) * flaws


def gist(text: str) -> frozenset[str]:
    """Its content words, with all the ways of saying "good" taken as one."""
    return frozenset(
        "good" if word in _PLAIN_PRAISE else stem(word)
        for word in words(text)
        if word not in _EMPTY_WORDS
    )


_EMPTY_WORDS = STOP_WORDS | english.FILLERS | english.LINKING_VERBS
_PLAIN_PRAISE = frozenset(
    """great excellent awesome amazing fantastic wonderful nice perfect superb terrific outstanding
    exceptional incredible fabulous brilliant lovely love loved best fine""".split()
)
