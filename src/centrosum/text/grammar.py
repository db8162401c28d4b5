"""Simple English statements, as patterns over the tagger's letters."""

import re
from collections.abc import Sequence

from centrosum.text import english
from centrosum.text.tagger import common_words

_NOUN_PHRASE = r"(?:P|D{0,2}(?:R?[JCEGSN]){0,5}N)"
NOUN_PHRASE = re.compile(_NOUN_PHRASE)
CLAUSE = re.compile(
    rf"(?P<subject>{_NOUN_PHRASE}(?:[IK]{_NOUN_PHRASE}C?){{0,2}})(?=R{{0,2}}F)|(?=Q)"
)
"""Matches where a clause starts, and ends before its verb."""

_OPEN_ENDED = re.compile(
    r"(?:[DKTUWISQF,]|[DS][RJEG,K]+|[IT]R+|I[R]*J|[FQ]R|,R*|[^R,],?KR+|,KR*[IU][^FQ]*)$"
)
_STRAY_COMMA = re.compile(
    r"(?<![JNERVG]),|,(?![KW]|(?<=[JE],)R*[JE](?:[,K]|J*N)|(?<=N,)D?[JC]*N+[,K])"
)
_NEEDING_MORE = frozenset(
    """very really so too quite pretty more most less least as such not only just even rather both
    either neither able unable due similar close next prior compared considering including but and
    or regarding especially however simply mainly mostly partly been be being have having get
    getting make find give take""".split()
)
# Past tenses that look like a present tense, or like another word's.
_BARE_PASTS = frozenset(
    """fit put cut hit let set cost hurt read quit shut beat split spread felt found left saw fell
    lit bit rose lay ground wound shot thought""".split()
)
_PLURAL_WITHOUT_S = frozenset(
    """people children men women staff police feet teeth mice fish data media criteria personnel
    crew team family couple pair majority rest""".split()
)
_MODALS = frozenset("can could will would may might must should".split())
_PAIRED = {"between": ("and", "to"), "both": ("and",), "either": ("or",), "neither": ("nor",)}


def is_statement(tokens: Sequence[str], tags: str) -> bool:
    """Whether the words, without a closing mark, are one complete and plain clause or two."""
    if not CLAUSE.match(tags) or "." in tags or _STRAY_COMMA.search(tags):
        return False
    if any(kind == "X" and token != "$" for token, kind in zip(tokens, tags, strict=True)):
        return False
    if any(
        token in _MODALS and not re.match(r"R*V|$", tags[index + 1 :])
        for index, token in enumerate(tokens)
        if tags[index] == "F"
    ):
        return False
    return agrees(tokens, tags) and _verbs_are_accounted_for(tags) and _ends_whole(tokens, tags)


def agrees(tokens: Sequence[str], tags: str) -> bool:
    """False where a singular subject opens the sentence with a plural verb: "the lid work well"."""
    opening = re.match(rf"(P|D[JN]*N)(I{_NOUN_PHRASE})?R?(?=F)", tags)
    if opening is None:
        return True
    subject, verb = tokens[opening.end(1) - 1], tokens[opening.end()]
    singular = subject in ("it", "this") if opening[1] == "P" else not subject.endswith("s")
    # "a lot of guests" and "the rest of them" take their number from what follows.
    counted = opening[2] and tokens[opening.start(2)] == "of"
    if not singular or counted or subject in _PLURAL_WITHOUT_S:
        return True
    if verb in ("are", "aren't"):
        return False
    return verb in english.AUXILIARIES | _BARE_PASTS or f"{verb}s" not in common_words()


def _verbs_are_accounted_for(tags: str) -> bool:
    """Each subordinate clause has its verb, and each further verb has a word that brings it in."""
    verbless = re.search(r"[UW](?!T)[^FQ]*$|K,?U|[UW]U[^FQ]*[FQ][^FQ]*$", tags)
    run_on = re.search(r"[FQ][^UWK]*[FQ]", tags)
    ends_on_noun = re.search(rf"K(?:{_NOUN_PHRASE}|DC)$", tags)
    second_subject = ends_on_noun and re.search(r"[JE],?K[DP]", tags)
    # "is well made, padded straps": a list that changes from qualities to things.
    mixed_list = re.search(r"FR*[JE]+(?:,K?|K)[RJE]*N+(?![NF]|R*F)", tags)
    nounless = re.search(r"D[RJK]*J[TI]", tags) and not re.search(r"[FQ]R*D[RJ]*J[TI]", tags)
    return not (verbless or nounless or run_on or second_subject or mixed_list)


def _ends_whole(tokens: Sequence[str], tags: str) -> bool:
    if tokens[-1] in _NEEDING_MORE and not (tokens[-1] == "pretty" and tags[-1] == "J"):
        return False
    if _OPEN_ENDED.search(tags) and not _ends_on_manner(tokens, tags):
        return False
    if tokens[-1] == "well" and len(tokens) > 1 and tokens[-2] in english.BE | {"and"}:
        return False
    return all(
        not set(closers).isdisjoint(tokens[index:])
        for index, token in enumerate(tokens)
        for closers in [_PAIRED.get(token)]
        if closers
    )


def _ends_on_manner(tokens: Sequence[str], tags: str) -> bool:
    """As "the lid fits well" does, and "the lid is really" does not."""
    return tags.endswith("FR") and tokens[-2] not in english.AUXILIARIES
