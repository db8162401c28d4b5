"""Where a sentence's main clauses are, and what each one's subject may be called."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from centrosum.decoder.reading import Parts
from centrosum.decoder.referents import Context, is_plural
from centrosum.text import english
from centrosum.text.grammar import CLAUSE
from centrosum.text.parsed import Parsed

BREAKS = frozenset(",;:.!-–—(")
_JOINERS = frozenset(["and", "but", "so", "yet", "because", "although", "though"])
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
_MODIFIER = re.compile(r"so (?:much|many|few|little|far|long)$|yet another$")
_ALSO_MODIFIERS = frozenset("first second third plus still well".split())
_SUBJECT_BEFORE_ASIDE = re.compile(r"D?[JN]*N(?=[,.])")
_EMPTY_IT_VERBS = frozenset("takes took take turns turned seems says depends rained helps".split())
# "Happy with it" is said of the writer, not of the thing.
_FEELINGS = frozenset(
    """happy pleased satisfied disappointed glad impressed sorry sure excited thrilled surprised
    delighted unhappy annoyed frustrated worried able unable hard wrong right true""".split()
)

_OWN_VERDICTS = frozenset("love loved bought purchased ordered".split())


class Clause(NamedTuple):
    subjects: list[Parts]
    predicate: int
    """The token at which the rest begins."""
    thing: Parts = ()
    """What to call "it" in "I love it"."""


def opener_length(source: Parsed, start: int) -> int:
    """How many tokens, such as "however" or "I found that", lead in to a clause at `start`."""
    opening = " ".join(source.tokens[start : start + 12]) + " "
    opener = _OPENER.match(opening)
    length = opener[0].count(" ") if opener else 0
    # The last word may belong to the subject: "so much steam", "second floor rooms".
    last = start + length - 1
    if length and (
        _MODIFIER.match(" ".join(source.tokens[last : last + 2]))
        or (source.tokens[last] in _ALSO_MODIFIERS and re.match("[JNE]", source.tags[last + 1 :]))
    ):
        return length - 1
    return length


def clauses(source: Parsed, context: Context) -> Iterator[Clause]:
    tokens, tags = source.tokens, source.tags
    plural = bool(context.referent and is_plural(context.referent))
    named: list[Parts] = []
    if context.referent:
        named = [(word, context.referent) for word in ("the", "these" if plural else "this")]
    yield from _without_subject(source, named, plural)
    for start, end, verb in _subjects(source):
        own: Parts = tuple(range(start, end))
        word = tokens[start] if end - start <= 1 else ""
        if word == ("they're" if plural else "it's"):
            if re.match(r"QR*[JD]", tags[start:]) and not _is_empty_it(source, start):
                yield Clause([(*name, "are" if plural else "is") for name in named], start + 1)
        elif word in ("it", "they", "this", "these"):
            agrees = plural == (word in ("they", "these")) and not _is_empty_it(source, verb)
            yield Clause([own, *(named if agrees else [])], verb)
        elif word in english.FIRST_SINGULAR | english.FIRST_PLURAL:
            yield Clause([own], verb, named[-1] if named else ())
            thing = re.match(r"R*[FQ][RVE]*(?:P|D[JN]*N)(?=[,.K])", tags[verb:])
            same = (context.referent, "it", "them", "this", "these")
            named = named if thing and tokens[verb + thing.end() - 1] in same else []
        else:
            subjects = _names_for(source, start, end, context)
            yield Clause(subjects, verb)
            # After "the handle stays cool", "it" may be the handle or the kettle.
            is_the_thing = context.referent and tokens[end - 1] == context.referent.lower()
            unrivalled = re.match(r"[^NP]*[PQ]", tags[verb:])
            named = subjects if is_the_thing and unrivalled else []


def _without_subject(source: Parsed, named: list[Parts], plural: bool) -> Iterator[Clause]:
    """Reviewers leave the subject out: "Works well", "Very easy to clean", "Love it"."""
    if re.match(r"R*F?R*JTV+L?[DPNJU]", source.tags):
        named = []  # "Feels good to get some rest" is not said of the thing.
    verb = re.match(r"R?F", source.tags)
    if verb and not plural and re.fullmatch(r"\w+[^s]s", source.tokens[verb.end() - 1]):
        yield Clause(named, 0)
    if "".join(source.tokens[source.tags.startswith("R") :][:1]) in _OWN_VERDICTS:
        yield Clause([("I",)], 0, named[-1] if named else ())
    quality = re.match(r"R*J(?=TV|KR?J(?![JN])|,R?J[,K]|\.|$)", source.tags)
    if quality and source.tokens[quality.end() - 1] not in _FEELINGS:
        yield Clause([(*name, "are" if plural else "is") for name in named], 0)


def _names_for(source: Parsed, start: int, end: int, context: Context) -> list[Parts]:
    """The subject as it stands, with the article that it dropped, or without "of this kettle"."""
    tokens, tags = source.tokens, source.tags[start:end]
    own: Parts = tuple(range(start, end))
    if re.fullmatch(r"N{1,2}", tags) and " ".join(tokens[start:end]) in context.definite:
        return [("the", *own)]
    head = re.match(r"D[JN]*N(?=ID)", tags)
    link = tokens[start + head.end() : start + head.end() + 2] if head else ["", ""]
    if head and link[0] in ("on", "of", "in", "at") and link[1] in ("this", "these"):
        return [own, own[: head.end()]]
    return [own]


def _subjects(source: Parsed) -> Iterator[tuple[int, int, int]]:
    """Each main clause's subject, from start to end, and where its verb group begins."""
    tokens, tags = source.tokens, source.tags
    last_verb = -1
    for index in range(len(tokens)):
        if index and tokens[index - 1] not in BREAKS and tokens[index - 1] not in _JOINERS:
            continue
        start = index + opener_length(source, index)
        subject = CLAUSE.match(tags, start) or _SUBJECT_BEFORE_ASIDE.match(tags, start)
        if subject is None or start <= last_verb:
            continue
        verb = _after_aside(source, subject.end())
        if re.match(r"R{0,2}F|Q", tags[verb:]) and not _hangs_on_its_left(source, start):
            last_verb = verb
            yield start, subject.end(), verb


def _is_empty_it(source: Parsed, verb: int) -> bool:
    """As in "it is hard to open the lid" and "it takes an hour", where "it" is no thing."""
    extraposed = r"R*[FQ][RV]*D?R*[JN]+(?:IP)?(?:TV+L?[DPNJU]|U|G)"
    return not _EMPTY_IT_VERBS.isdisjoint(source.tokens[verb : verb + 3]) or bool(
        re.match(extraposed, source.tags[verb:])
    )


def _hangs_on_its_left(source: Parsed, start: int) -> bool:
    """Whether the words before a clause are more than an opener or a finished clause."""
    skipped = opener_length(source, 0)
    if skipped >= start:
        return False
    tags = source.tags[skipped:start]
    stands_alone = CLAUSE.match(tags) or re.match(r"R*[FJ]", tags)
    concedes = source.tokens[skipped] in ("although", "though", "while") and "," in tags
    before = source.tokens[max(0, start - 2) : start]
    fresh_start = before[-1] in ("but", ";", ".", "!") or before == [",", "and"]
    embeds = re.search(r"[UW]", tags[concedes:]) and not fresh_start
    # "few lawyers, doctors and nurses have the time" is one subject.
    bare = re.match(r"[JN]*NR*F", source.tags[start:])
    plain = re.match(r"[PQ]|D[JN]*N(?:ID[JN]*N)?R*F", source.tags[start:]) or (
        bare and tags[-1] == "K" and source.tokens[start + bare.end() - 1] in english.BE
    )
    in_a_list = tags.endswith(("N,", "NK")) and before[-1] != "but" and not plain
    finished = re.search("[FQ]", tags) and (stands_alone or concedes)
    return bool(embeds or in_a_list or not finished)


def _after_aside(source: Parsed, index: int) -> int:
    """Past a bracket, or a remark between commas, that parts a subject from its verb."""
    closer = {"(": ")", ",": ","}.get("".join(source.tokens[index : index + 1]))
    if closer in source.tokens[index + 1 :] and (closer == ")" or source.tags[index + 1] in "WU"):
        return source.tokens.index(closer, index + 1) + 1
    return index
