"""Why a written sentence may not stand for its source."""

import re
from itertools import pairwise

from centrosum.decoder.reading import Reading
from centrosum.text import english
from centrosum.text.grammar import CLAUSE, is_statement
from centrosum.text.opinion import is_opinion, polarity
from centrosum.text.parsed import Parsed
from centrosum.text.standing import is_anecdote
from centrosum.text.tokens import STOP_WORDS, stem

_SHORTEST = 3
_CLAUSE_END = r"[.]|$|,?K(?:P|Q|D[JN]*N)|,[PQ]"
_TURNS = ("but", "however", "although", "though", "yet")
_THING_VERBS = frozenset(
    stem(verb)
    for verb in """work fit last hold held keep kept run ran weigh cost has have had come came
    arrive break broke stop provide perform protect charge clean cut boil heat leak fold""".split()
)
# "It is due to the cold" and "it was a mistake" are said of what happened.
_SAID_OF_EVENTS = frozenset("due because why problem issue mistake shame pity".split())
_QUOTES = frozenset('"“”`«»')


def fault(reading: Reading, source: Parsed) -> str | None:
    """The first check that the reading fails, or None."""
    tokens, tags = reading.tokens(source), reading.tags(source)
    if len(tokens) < _SHORTEST or not is_statement(tokens, tags):
        return "is not a whole statement"
    if _says_too_little(reading, source):
        return "says too little"
    if _stutters(tokens):
        return "stutters"
    if _loses_negation(reading, source):
        return "flips a negation"
    if _is_taken_back(reading, source):
        return "keeps one side of a mixed verdict"
    if _loses_qualifier(reading, source):
        return "drops a condition or a speaker"
    if _changes_subject(reading, source):
        return "moves a claim to another subject"
    return None


def _says_too_little(reading: Reading, source: Parsed) -> bool:
    """As "I washed it" does, once it is cut from what happened next."""
    tokens = reading.tokens(source)
    content = sum(token not in STOP_WORDS and token[0].isalnum() for token in tokens)
    if is_anecdote(tokens):
        outcome = source.tags[reading.kept[-1] + 1 :].strip(".")
        return content < 4 or bool(outcome) or any(map(is_opinion, source.tokens))
    return content < 2


def _stutters(tokens: list[str]) -> bool:
    content = [stem(token) for token in tokens if token not in STOP_WORDS and token[0].isalnum()]
    doubled = any(map(str.__eq__, tokens, tokens[1:]))
    return doubled or len(set(content)) < len(content)


def _loses_negation(reading: Reading, source: Parsed) -> bool:
    """A negation reaches over its clause, so nothing after one may be left out, nor it itself."""
    first, last = reading.kept[0], reading.kept[-1]
    negations = [index for index, token in enumerate(source.tokens) if english.is_negation(token)]
    for index in negations:
        if index > last:
            break
        if index < first:
            # "I don't think the lid fits and the handle is loose"
            between = source.tokens[index:first]
            if {"but", ";", "."}.isdisjoint(between) and between[-2:] != [",", "and"]:
                return True
        else:
            whole = set(range(index, last + 1)) <= set(reading.kept)
            if not whole or not re.match(_CLAUSE_END, source.tags[last + 1 :]):
                return True
    return False


def _is_taken_back(reading: Reading, source: Parsed) -> bool:
    """As in "looks great, but it broke". A "but" may go only where it turns to another subject."""
    after = reading.kept[-1] + 1
    verdict, rest = polarity(reading.tokens(source)), source.tokens[after:]
    same_subject = re.match(r",?KR*F", source.tags[after:])
    if verdict * polarity(rest if same_subject else source.tokens) < 0:
        return True
    turn = next((at for at, token in enumerate(rest) if token in _TURNS), None)
    if turn is None or verdict * polarity(rest[turn:]) > 0:
        return False
    new_subject = re.match(r",?D[JN]*N+R*F", source.tags[after + turn + 1 :])
    return not new_subject or any(map(english.is_negation, rest))


def _loses_qualifier(reading: Reading, source: Parsed) -> bool:
    tokens, kept = source.tokens, set(reading.kept)
    first, last = reading.kept[0], reading.kept[-1]
    if not _QUOTES.isdisjoint(tokens):
        return True
    # In "she says that, despite the rain, ...", what is said runs to the end.
    reports = any(tokens[index] in english.REPORTING for index in kept)
    if reports and source.tags[last + 1 :].strip("."):
        return True
    # What follows qualifies this clause up to where the next main clause starts.
    next_clause = next(
        (
            index
            for index in range(last + 2, len(tokens))
            if source.tags[index - 1] in ",.K" and CLAUSE.match(source.tags, index)
        ),
        len(tokens),
    )
    for index, token in enumerate(tokens):
        if index in kept:
            continue
        if token in english.CONDITIONS and index < next_clause:
            return True
        own_view = index < first and not {"i", "we"}.isdisjoint(tokens[max(0, index - 3) : index])
        if token in english.REPORTING and not (own_view and token in ("think", "say")):
            return True
    return False


def _changes_subject(reading: Reading, source: Parsed) -> bool:
    """A gap may not hide a second subject, whose numbers, names and opinions would change hands."""
    if reading.names_a_pronoun and not _is_said_of_a_thing(reading, source):
        return True
    for before, after in pairwise(reading.kept):
        gap = source.tokens[before + 1 : after]
        if not gap or (gap[0], gap[-1]) in (("(", ")"), (",", ",")):
            continue
        pronoun_for_subject = gap[-1] in ("it", "they") and source.tags[after] in "RF"
        skipped = source.tags[before + 1 : after - pronoun_for_subject]
        resumes = "" if pronoun_for_subject else source.tags[after]
        if re.search(r"(?:^|[,.KU])(?:P|D?[JN]*N)R*F|Q", skipped + resumes):
            return True
        if source.tags[after] in "NC" and re.search("[NC]", skipped):
            return True
    return False


def _is_said_of_a_thing(reading: Reading, source: Parsed) -> bool:
    """Unlike "they used to make them better" and "it hits 40 degrees in July"."""
    tokens, tags = reading.tokens(source), reading.tags(source)
    if not (english.IT_OR_THEY | _SAID_OF_EVENTS).isdisjoint(tokens):
        return False
    if tokens[0] in english.FIRST_SINGULAR | english.FIRST_PLURAL:
        return True
    verb = re.search(r"F(?:R*V)?", tags)
    word = tokens[verb.end() - 1] if verb else ""
    return stem(word) in _THING_VERBS or (word in english.LINKING_VERBS and "C" not in tags)
