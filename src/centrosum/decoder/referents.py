"""What a review's sentence takes for granted: the thing that "it" means, and that thing's parts."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from centrosum.text import english
from centrosum.text.grammar import CLAUSE, NOUN_PHRASE
from centrosum.text.parsed import Parsed
from centrosum.text.tokens import stem

_VAGUE = frozenset(
    """one time year day week month morning night summer winter point way thing price purchase
    review reason problem issue case kind type size brand model company seller stuff trip
    flavor flavour version color colour style design feature part""".split()
)
_ASPECTS = frozenset("price quality service size color colour design fit delivery product".split())
_GENERAL = ("product", "item", "unit")
_WRITERS_OF_A_RIVAL = 4
_PRONOUNS = frozenset("it it's they they're them this these one".split())
_MID_CAPITAL = re.compile(r"(?<=[a-z] )[A-Z]\w*(?= [a-z]|[.,])")
_PEOPLE = english.FIRST_SINGULAR | english.FIRST_PLURAL | english.SECOND_PERSON | english.HE_OR_SHE


class Context(NamedTuple):
    referent: str | None = None
    """The thing reviewed, if the writer is still speaking of it as the sentence opens."""
    definite: frozenset[str] = frozenset()
    """The nouns that someone in the group puts after "the", but for names."""


def is_plural(noun: str) -> bool:
    return noun.endswith("s") and not noun.endswith(("ss", "us", "is", "lens"))


def contexts(
    sentences: Sequence[Parsed], documents: Sequence[int], positions: Sequence[int]
) -> list[Context]:
    phrases = [
        (sentence, phrase, document)
        for sentence, document in zip(sentences, documents, strict=True)
        for phrase in re.finditer(r"D(J*)(N+)", sentence.tags)
    ]
    names = {word.lower() for sentence in sentences for word in _MID_CAPITAL.findall(sentence.text)}
    definite = _ASPECTS | frozenset(
        " ".join(sentence.tokens[slice(*phrase.span(2))])
        for sentence, phrase, _ in phrases
        if sentence.tokens[phrase.start()] == "the"
        and not phrase[1]
        and sentence.tokens[phrase.start(2)] not in names
    )
    thing = _thing_reviewed(
        [
            (
                sentence.tokens[phrase.start()],
                sentence.text[slice(*sentence.spans[phrase.end() - 1])],
                document,
            )
            for sentence, phrase, document in phrases
        ]
    )
    found: list[Context] = []
    for row, place in enumerate(zip(documents, positions, strict=True)):
        in_focus = place[1] == 0
        if thing and row and place == (documents[row - 1], positions[row - 1] + 1):
            in_focus = _stays_on(sentences[row - 1], thing.lower(), bool(found[-1].referent))
        found.append(Context(thing if in_focus else None, definite))
    return found


def _thing_reviewed(mentions: list[tuple[str, str, int]]) -> str | None:
    """The noun that writers put after "this" or "these", unless they name several things so."""
    pointed_at = sorted(
        {
            (noun.lower(), document)
            for determiner, noun, document in mentions
            if determiner in ("this", "these") and noun.isalpha()
        }
    )
    writers = Counter(noun for noun, _ in pointed_at if noun.removesuffix("s") not in _VAGUE)
    uses = Counter(noun.lower() for _, noun, _ in mentions)
    specific = [noun for noun in writers if noun not in _GENERAL and uses[noun] >= 2]
    for noun in sorted(specific or writers, key=lambda noun: -2 * writers[noun] - uses[noun])[:1]:
        rivals = [writers[other] for other in specific if stem(other) != stem(noun)]
        # A stray noun is another name for the thing. One that many use is another thing.
        if 4 * sum(count for count in rivals if count >= _WRITERS_OF_A_RIVAL) > writers[noun]:
            return None
        several_writers = (
            len({document for _, used, document in mentions if used.lower() == noun}) > 1
        )
        if several_writers and 3 * writers[noun] >= 2 * sum(rivals):
            spellings = Counter(used for _, used, _ in mentions if used.lower() == noun)
            return noun if noun in spellings else spellings.most_common(1)[0][0]
    return None


def _stays_on(sentence: Parsed, thing: str, in_focus: bool) -> bool:
    """Whether the sentence's last clause is about the thing, or about a person and the thing."""
    tokens, tags = sentence.tokens, sentence.tags
    for start in (0, *(mark.end() for mark in re.finditer("[,.K]", tags))):
        if start and not CLAUSE.match(tags, start):
            continue
        # "It's light" and "Works well" go on about the same thing.
        if re.match(r"R*Q", tags[start:]) and tokens[start] in _PRONOUNS:
            continue
        topic = NOUN_PHRASE.search(tags, start)
        while (
            topic
            and tokens[topic.start()] in _PEOPLE
            and stem(tokens[topic.end() - 1]) != stem(thing)
        ):
            topic = NOUN_PHRASE.search(tags, topic.end())
        if topic:
            head = tokens[topic.end() - 1]
            named = stem(head) == stem(thing) or head in _GENERAL
            pointed_at = tokens[topic.start()] in ("this", "these") and head not in _VAGUE
            circumstance = topic.start() > start and tags[topic.start() - 1] == "I"
            in_focus = named or pointed_at or (in_focus and (head in _PRONOUNS or circumstance))
    return in_focus
