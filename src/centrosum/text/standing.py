"""How well an English sentence stands alone in a summary."""

import re
from collections.abc import Sequence, Set

from centrosum.text import english
from centrosum.text.grammar import CLAUSE, agrees, is_statement
from centrosum.text.opinion import is_opinion
from centrosum.text.parsed import Parsed
from centrosum.text.tokens import STOP_WORDS, stem, words

# In expected matches with a good summary's words, as the consensus selector counts them.
_PERSONAL_WORD_COST = 0.45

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
    r"|the following|(?:see|shown|described|mentioned|the) (?:above|below)"
    r"|(?:above|below) \.)(?!\w)"
)
_LATE_CLAUSE = re.compile(r"[IUTGDCN].*(?:[NPC,.]R*F|Q)")
_RUN_ON = re.compile(r"[^UW]*[FQ][^UWK,.]*(?:[JRE]D?N*[NP]R*F|,R?PR*F|Q)")
_UNTIDY = re.compile(
    r"^[^\w\"'“‘$£€]|[,:;?]\W*$|,\s*[,.]|\.\.|!!|\b(?:its an?|its not|[a-z]{2,}[A-Z][a-z]+)\b"
    r"|\b(?:of|the|an|to)[,.] "
)
_EMPTY_WORDS = (
    STOP_WORDS | english.FILLERS | english.LINKING_VERBS | {"product", "item", "thing", "overall"}
)
_PLAIN_PRAISE = frozenset(
    """great excellent awesome amazing fantastic wonderful nice perfect superb terrific outstanding
    exceptional incredible fabulous brilliant lovely love loved best fine good""".split()
)
_PLAIN_COMPLAINT = frozenset("terrible awful horrible poor dreadful lousy worst hate".split())


def is_dangling(tokens: Sequence[str], tags: str, about_one_thing: bool) -> bool:
    """Whether it opens on a pronoun or connective that needs the sentence before it.

    In texts `about_one_thing`, such as reviews, "this kettle" points at that thing instead.
    """
    if not any(map(str.isalpha, "".join(tokens))):
        return True  # a list's number, or a rating
    start = next((index for index, token in enumerate(tokens) if token[0].isalnum()), 0)
    first, opening = tokens[start], " ".join(tokens[start : start + 4])
    if first in english.HE_OR_SHE or first in english.IT_OR_THEY or first in english.CONNECTIVES:
        return True
    if first in english.DEMONSTRATIVES:
        names_it = first in ("this", "these") and re.match(r"D[JRNC]*N|PFR*D[JR,K]*N", tags[start:])
        return not (_NEEDS_NO_CONTEXT.match(opening) or (about_one_thing and names_it))
    return bool(_POINTING_BACK.match(opening))


def speaks_of_itself(tokens: Sequence[str]) -> bool:
    """Whether a document announces its own content here: "this report", "we propose"."""
    return bool(_ANNOUNCING.search(" ".join(tokens)))


def is_anecdote(tokens: Sequence[str]) -> bool:
    """Whether it tells what the writer did, and passes no judgement."""
    judges = any(is_opinion(token) or token in ("like", "again") for token in tokens)
    return (tokens[0] in english.FIRST_SINGULAR or tokens[0] == "we") and not judges


def blemishes(sentence: Parsed, prose: bool, typos: Set[str], flaw_cost: float) -> float:
    """The cost of falling short of a clean, impersonal statement."""
    text, tokens = sentence.text, sentence.tokens
    flaws = (not is_whole(sentence)) + (not typos.isdisjoint(tokens))
    flaws += prose and bool(_POINTING_AWAY.search(" ".join(tokens)))
    slips = (text.split()[0].islower() or text[-1].isalnum()) + (not prose and is_anecdote(tokens))
    strangers = english.FIRST_SINGULAR | (english.SECOND_PERSON if prose else english.FIRST_PLURAL)
    personal = sum(token in strangers for token in tokens)
    personal += (1 if prose else 3) * sum(token in english.HE_OR_SHE for token in tokens)
    personal += _has_loose_pronoun(sentence)
    return _PERSONAL_WORD_COST * personal + flaw_cost * (len(tokens) + 5) * (flaws + slips / 2)


def _has_loose_pronoun(sentence: Parsed) -> bool:
    """An "it" or "them" that nothing earlier in the sentence could be: "we returned it"."""
    named = re.search(r"D[JN]*N", sentence.tags)
    before = sentence.tokens[: named.start() if named else None]
    return not english.IT_OR_THEY.isdisjoint(before)


def is_whole(sentence: Parsed) -> bool:
    """Whether it is a statement with a subject and a verb, that starts and ends cleanly."""
    text, tags = sentence.text, sentence.tags
    return bool(
        (CLAUSE.match(tags.lstrip(".R,")) or _LATE_CLAUSE.match(tags.lstrip("R,")))
        and agrees(sentence.tokens, tags)
        and not (_UNTIDY.search(text) or _RUN_ON.match(tags) or re.search(r"[DKU]\.*$", tags))
        and not text.isupper()
        and text.count("(") == text.count(")")
        and text.count('"') % 2 == 0
        and text.count("“") == text.count("”")
    )


def is_plain(sentence: Parsed) -> bool:
    """Whether, after any lead-in, it has the simple grammar that written sentences are held to."""
    lead_in = re.match(r"(?:[IR][^FQ,]*,|R)?", sentence.tags)
    body = slice(lead_in.end() if lead_in else 0, len(sentence.tags.rstrip(".")))
    return is_statement(sentence.tokens[body], sentence.tags[body])


def gist(text: str) -> frozenset[str]:
    """Its content words, with all the ways of saying "good", and of saying "bad", taken as one."""
    said = words(text)
    praise = "bad" if any(map(english.is_negation, said)) else "good"
    plain = dict.fromkeys(_PLAIN_PRAISE, praise) | dict.fromkeys(_PLAIN_COMPLAINT, "bad")
    return frozenset(plain.get(word) or stem(word) for word in said if word not in _EMPTY_WORDS)
