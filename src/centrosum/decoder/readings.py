"""The shorter statements that a source sentence contains: the paths open to the decoder."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from centrosum.text import english
from centrosum.text.grammar import CLAUSE
from centrosum.text.opinion import is_opinion
from centrosum.text.parsed import Parsed
from centrosum.text.tokens import capitalize, tidy

_LONGEST_SOURCE = 90
_LONGEST_READING = 32
_MOST_OMISSIONS = 3
_BREAKS = frozenset(",;:.!-–—(")
_JOINERS = frozenset(["and", "but", "so", "yet", "because", "although", "though", "plus"])
_OPENER = re.compile(
    r"(?:(?:and|but|so|yet|also|however|overall|plus|well|yes|ok|okay|first(?:ly)?|second(?:ly)?"
    r"|third(?:ly)?|finally|lastly|unfortunately|sadly|luckily|fortunately|thankfully|honestly"
    r"|frankly|actually|thus|therefore|hence|moreover|furthermore|additionally|meanwhile|still"
    r"|nevertheless|nonetheless|consequently|anyway|indeed|(?:first|best) of all|all in all"
    r"|in (?:fact|addition|short|summary|conclusion|particular|contrast|my opinion|other words)"
    r"|of course|for (?:example|instance)|on the (?:other hand|plus side|whole)|as a result"
    r"|(?:i|we) (?:also |really |do |did |have |just )?(?:think|feel|felt|find|found|noticed|agree"
    r"|(?:must|have to|will|would|can) (?:say|admit)|(?:love|like)d?(?: the fact)?(?= that))"
    r"(?: that)?|[^\w\s\"“'‘(]) )+"
)


class Reading(NamedTuple):
    """Some of a source's tokens, in order, after any words that stand in for its pronoun.

    Those are a determiner and a noun, and the verb too where they replace "it's" or "they're".
    """

    source: int
    kept: tuple[int, ...]
    subject: tuple[str, ...] = ()

    def tokens(self, source: Parsed) -> list[str]:
        return [*map(str.lower, self.subject), *(source.tokens[index] for index in self.kept)]

    def tags(self, source: Parsed) -> str:
        subject = "DNF"[: len(self.subject)]
        return subject + "".join(source.tags[index] for index in self.kept)

    def text(self, source: Parsed) -> str:
        """With the source's own spelling and spacing, but without its shouting."""
        parts, last_end = [" ".join(self.subject)], -1
        for index in self.kept:
            start, end = source.spans[index]
            word = source.text[start:end]
            shouted = word.isupper() and (source.tags[index] not in "NC" or source.text.isupper())
            if shouted or (index == 0 and self.subject):
                word = word.lower()
            if re.fullmatch(r"i(?:['’]\w+)?", word):
                word = word.capitalize()
            parts.append(word if start == last_end else f" {word}")
            last_end = end
        return capitalize(tidy("".join(parts))) + "."


def readings(row: int, source: Parsed, referent: str | None) -> set[Reading]:
    """`referent` is the noun that "it" or "they" means as the sentence opens, where that is known."""
    found: set[Reading] = set()
    if len(source.tokens) > _LONGEST_SOURCE or "?" in source.tokens:
        return found
    for subjects, verb in _clauses(source, referent):
        for begin in _predicates(source, verb):
            for end in _ends(source, begin):
                for subject, lead in subjects:
                    if len(lead) + end - begin > _LONGEST_READING:
                        continue
                    for kept in _shortenings(source, (*lead, *range(begin, end))):
                        found.add(Reading(row, kept, subject))
    return found


Subject = tuple[tuple[str, ...], tuple[int, ...]]
"""Words that stand in for a pronoun, or else tokens of the source."""


def _clauses(source: Parsed, referent: str | None) -> Iterator[tuple[list[Subject], int]]:
    """Each main clause's possible subjects, and where its predicate begins."""
    tokens, tags = source.tokens, source.tags
    named: list[Subject] = [((word, referent), ()) for word in _determiners(referent) if referent]
    plural = bool(referent and is_plural(referent))
    if named and not plural and tags[:1] == "F" and re.fullmatch(r"\w+[^s]s", tokens[0]):
        yield named, 0
    previous_verb = None
    for start in _starts(source):
        clause = CLAUSE.match(tags, start) or re.compile(r"D?[JN]*N(?=[,.])").match(tags, start)
        if clause is None or (previous_verb is not None and start <= previous_verb):
            continue
        verb = _after_aside(source, clause.end())
        if not re.match(r"R{0,2}F|Q", tags[verb:]) or _hangs_on_its_left(source, start):
            continue
        previous_verb, own = verb, tuple(range(start, clause.end()))
        word = tokens[start] if len(own) == 1 else ""
        if tokens[start] == ("they're" if plural else "it's") and re.match(
            r"QR*[JD]", tags[start:]
        ):
            if not _is_empty_it(source, start):
                be = "are" if plural else "is"
                yield [((*words, be), ()) for words, _ in named if words], start + 1
            continue
        if word in ("i", "we"):
            yield [((), own)], verb
            thing = re.match(r"R*F(?:P|D[JN]*N)(?=[,.K])", tags[verb:])
            if not thing or tokens[verb + thing.end() - 1] not in (referent, "it", "them", "this"):
                named = []
            continue
        if word in ("it", "they", "this", "these"):
            agrees = plural == (word in ("they", "these")) and not _is_empty_it(source, verb)
            yield [((), own), *(named if agrees else [])], verb
            continue
        subjects: list[Subject] = [((), own)]
        head = re.match(r"D[JN]*N(?=ID)", tags[start : clause.end()])
        if head and tokens[start + head.end() + 1] in ("this", "these"):
            if tokens[start + head.end()] in ("on", "of", "in", "at"):
                subjects.append(((), own[: head.end()]))
        yield subjects, verb
        # A later pronoun means this subject, unless another noun comes between.
        rest = re.match(r"[^NP]*(?=P)", tags[verb:])
        simple = re.fullmatch(r"D[JN]*N", tags[start : clause.end()])
        named = subjects if rest and simple and tokens[start] not in ("my", "our") else []
        plural = is_plural(tokens[clause.end() - 1])


def _determiners(noun: str | None) -> tuple[str, str]:
    return "the", "these" if noun and is_plural(noun) else "this"


def is_plural(noun: str) -> bool:
    return noun.endswith("s") and not noun.endswith(("ss", "us", "is", "lens", "gps"))


def _is_empty_it(source: Parsed, verb: int) -> bool:
    """As in "it is hard to open the lid" and "it takes an hour", where "it" is no thing."""
    words = source.tokens[verb : verb + 3]
    if not {"takes", "took", "take", "turns", "turned", "seems", "says", "depends"}.isdisjoint(
        words
    ):
        return True
    return bool(re.match(r"R*[FQ][RV]*D?R*[JN]+(?:IP)?(?:TV+L?[DPNJU]|U|G)", source.tags[verb:]))


def _starts(source: Parsed) -> Iterator[int]:
    """The start, and every place after a break, each also past words such as "however"."""
    tokens = source.tokens
    for index in range(len(tokens)):
        if index == 0 or tokens[index - 1] in _BREAKS or tokens[index - 1] in _JOINERS:
            opener = _OPENER.match(" ".join(tokens[index : index + 12]) + " ")
            yield index + (opener[0].count(" ") if opener else 0)


def _hangs_on_its_left(source: Parsed, start: int) -> bool:
    """Whether the words before a clause are more than an opener or a finished clause."""
    before = " ".join([*source.tokens[:start], ""])
    opener = _OPENER.match(before)
    skipped = opener[0].count(" ") if opener else 0
    if skipped == start:
        return False
    tags = source.tags[skipped:start]
    stands_alone = CLAUSE.match(tags) or re.match(r"R*[FJ]", tags)
    concedes = source.tokens[skipped] in ("although", "though", "while") and "," in tags
    embeds = re.search(r"[UW][^,.]*$", tags) and source.tokens[start - 1] != "but"
    has_verb = re.search("[FQ]", tags)
    return not (has_verb and (stands_alone or concedes)) or bool(embeds)


def _after_aside(source: Parsed, index: int) -> int:
    """Past a bracket, or a remark between commas, that parts a subject from its verb."""
    closer = {"(": ")", ",": ","}.get(source.tokens[index] if index < len(source.tokens) else "")
    if closer and closer in source.tokens[index + 1 :]:
        if closer == ")" or source.tags[index + 1] in "WU":
            return source.tokens.index(closer, index + 1) + 1
    return index


def _predicates(source: Parsed, verb: int) -> Iterator[int]:
    """The first predicate, and a second that is joined to it: "is light and folds flat"."""
    yield verb
    joined = re.match(r"R*F[^FQUWT.]*?K(?=R?F)", source.tags[verb:])
    if joined and source.tokens[verb + joined.end() - 1] == "and":
        first = source.tokens[verb + source.tags[verb:].index("F")]
        if first in english.BE or first not in english.AUXILIARIES:
            yield verb + joined.end()


def _ends(source: Parsed, begin: int) -> Iterator[int]:
    tokens, tags = source.tokens, source.tags
    for end in range(begin + 1, len(tokens)):
        if _can_stop_before(source, end):
            yield end
        if tokens[end] in ".;:!":
            return
    if tags[-1] not in ",.":
        yield len(tokens)


def _can_stop_before(source: Parsed, end: int) -> bool:
    tokens, tags = source.tokens, source.tags
    word, last = tokens[end], tags[end - 1]
    if word in ".;!":
        # A stop straight after a digit or a short word may be a decimal point or an abbreviation.
        return (end >= len(tokens) - 3 and last != "C") or word != "." or len(tokens[end - 1]) > 3
    if word in ("because", "although", "though", "but") or word in ("as", "since", "so"):
        compares = {"as", "so", "such", "same"}.intersection(tokens[max(0, end - 4) : end])
        return bool(CLAUSE.match(tags, end + 1) or word == "but") and not compares
    if word in _BREAKS or word == "and":
        rest = len(tags) - len(tags[end:].lstrip(",.K"))
        opener = _OPENER.match(" ".join(tokens[rest : rest + 12]) + " ")
        if CLAUSE.match(tags, rest + (opener[0].count(" ") if opener else 0)):
            return True
        if re.match(r"R?F", tags[rest:]):
            return last != "F" and "K" in tags[end:rest]
        if word == "," and rest < len(tokens) and (tags[rest] in "WG" or "but" in tokens[end:rest]):
            return True
        in_a_list = re.match(r"R*[JE](?!(?:[,K]?R?J)*N)", tags[rest:]) and "or" not in tokens[end:]
        return last == "J" and bool(in_a_list or (re.match(r"I", tags[rest:]) and word == "and"))
    # "perfect for my daughter": the writer's own circumstances can go.
    personal = word in ("for", "during") and tokens[end + 1 : end + 2] in (["my"], ["our"], ["me"])
    return personal and last in "JRN" and any(map(is_opinion, tokens[max(0, end - 2) : end]))


def _shortenings(source: Parsed, kept: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """With and without each filler and each item that leads a list. Brackets always go."""
    tokens = source.tokens
    plain, depth = [], 0
    for index in kept:
        depth += tokens[index] == "("
        if depth == 0:
            plain.append(index)
        depth -= tokens[index] == ")" and depth > 0
    omissions = [{index} for index in plain if _is_filler(source, index)]
    tags = "".join(source.tags[index] for index in plain)
    for item in re.finditer(r"(?<=F)R*J[,K](?=R*J(?![JN]))", tags):
        if tokens[plain[item.end() - 1]] in (",", "and"):
            omissions.insert(0, set(plain[item.start() : item.end()]))
    omissions = omissions[:_MOST_OMISSIONS]
    for choice in product((False, True), repeat=len(omissions)):
        gone = set().union(*(part for part, drop in zip(omissions, choice, strict=True) if drop))
        yield tuple(index for index in plain if index not in gone)


def _is_filler(source: Parsed, index: int) -> bool:
    tokens = source.tokens
    if tokens[index] not in english.FILLERS or source.tags[index] != "R":
        return False
    before, after = tokens[index - 1], tokens[index + 1 : index + 2]
    if after in (["much"], ["a"], ["the"], ["few"], ["little"]) and tokens[index] != "also":
        return False
    return before not in ("a", "an") or (
        bool(after) and (after[0][0] in "aeiou") == (before == "an")
    )
