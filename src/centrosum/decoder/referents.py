"""What "it" and "they" mean in reviews, where that is plainly the thing reviewed."""

import re
from collections import Counter
from collections.abc import Sequence

from centrosum.text import english
from centrosum.text.grammar import CLAUSE, NOUN_PHRASE
from centrosum.text.parsed import Parsed
from centrosum.text.tokens import stem

_VAGUE = frozenset(
    """one time year day week month morning night summer winter point way thing item product price
    purchase review reason problem issue case kind type size brand model company seller stuff""".split()
)
_PRONOUNS = frozenset("it it's they they're them this these".split())


def referents(
    sentences: Sequence[Parsed], documents: Sequence[int], positions: Sequence[int]
) -> list[str | None]:
    """For each sentence, the thing reviewed, if its writer was still speaking of that."""
    thing = _thing_reviewed(sentences, documents)
    found: list[str | None] = []
    for row, position in enumerate(positions):
        follows = row > 0 and (documents[row - 1], positions[row - 1] + 1) == (
            documents[row],
            position,
        )
        in_focus = position == 0 or (
            follows and thing is not None and _stays_on(sentences[row - 1], thing, bool(found[-1]))
        )
        found.append(thing if in_focus else None)
    return found


def _thing_reviewed(sentences: Sequence[Parsed], documents: Sequence[int]) -> str | None:
    """The noun that most writers put after "this" or "these"."""
    mentions = set()
    for sentence, document in zip(sentences, documents, strict=True):
        for phrase in re.finditer(r"D[JN]*N", sentence.tags):
            noun = sentence.tokens[phrase.end() - 1]
            if sentence.tokens[phrase.start()] in ("this", "these") and noun.isalpha():
                mentions.add((noun, document))
    counts = Counter(noun for noun, _ in sorted(mentions) if noun.removesuffix("s") not in _VAGUE)
    for noun, writers in counts.most_common(1):
        rivals = sum(count for other, count in counts.items() if stem(other) != stem(noun))
        if writers >= 2 and 2 * writers >= rivals:
            return noun
    return None


def _stays_on(sentence: Parsed, thing: str, in_focus: bool) -> bool:
    """Whether the sentence's last clause is about the thing, or about a person and the thing."""
    tokens, tags = sentence.tokens, sentence.tags
    starts = [0, *(mark.end() for mark in re.finditer("[,.K]", tags))]
    for start in starts:
        clause = CLAUSE.match(tags, start)
        if clause is None and start > 0:
            continue
        topic = NOUN_PHRASE.search(tags, start)
        if tags[start : start + 1] == "Q" and tokens[start] in _PRONOUNS:
            continue
        person = english.FIRST_SINGULAR | english.FIRST_PLURAL | english.HE_OR_SHE
        while topic and tokens[topic.start()] in person and topic.start() <= start:
            topic = NOUN_PHRASE.search(tags, topic.end())
        if topic:
            head = tokens[topic.end() - 1]
            in_focus = (
                stem(head) == stem(thing)
                or tokens[topic.start()] in ("this", "these")
                or (in_focus and head in _PRONOUNS)
            )
    return in_focus
