"""The shorter statements that a source sentence contains: the paths open to the decoder."""

import re
from collections.abc import Iterator
from itertools import product

from centrosum.decoder.clauses import BREAKS, clauses, opener_length
from centrosum.decoder.reading import Parts, Reading
from centrosum.decoder.referents import Context, is_plural
from centrosum.text import english
from centrosum.text.grammar import CLAUSE
from centrosum.text.opinion import is_opinion
from centrosum.text.parsed import Parsed

_LONGEST_SOURCE = 90
_LONGEST_READING = 32
_MOST_OMISSIONS = 3


def readings(row: int, source: Parsed, context: Context) -> list[Reading]:
    """Proposals only: `checks.fault` decides which of them may be written."""
    if len(source.tokens) > _LONGEST_SOURCE or "?" in source.tokens:
        return []
    found = list(_verdicts(source, context))
    for clause in clauses(source, context):
        for begin in _predicates(source, clause.predicate):
            for end, subject in product(_ends(source, begin), clause.subjects):
                added_verb = subject[-1:] in (("is",), ("are",))
                lead = subject[:-1] if added_verb and begin > clause.predicate else subject
                if len(lead) + end - begin <= _LONGEST_READING:
                    thing = clause.thing if begin == clause.predicate else ()
                    rest = _with_object_named(source, range(begin, end), thing)
                    found += _shortenings(source, (*lead, *rest))
    return [Reading(row, parts) for parts in dict.fromkeys(found)]


def _with_object_named(source: Parsed, predicate: range, thing: Parts) -> Parts:
    verb = re.match(r"R*F[RVEG]*(?=P(?:$|[IRTK,]))", source.tags[predicate.start : predicate.stop])
    if verb and thing:
        pronoun = predicate[verb.end()]
        if source.tokens[pronoun] in ("them" if thing[0] == "these" else "it", thing[0]):
            return *predicate[: verb.end()], *thing, *predicate[verb.end() + 1 :]
    return tuple(predicate)


def _verdicts(source: Parsed, context: Context) -> Iterator[Parts]:
    """ "Very friendly staff" as a sentence, where other writers speak of "the staff"."""
    tokens = source.tokens
    for verdict in re.finditer(r"(?:^|(?<=N[,K]))(R?J(?:KJ)?)(N{1,2})(?=[,.K]|$)", source.tags):
        quality, thing = range(*verdict.span(1)), range(*verdict.span(2))
        listed = re.fullmatch(r"[RJN,K]*", source.tags[: verdict.start()])
        verbless = not re.match(r"[^,.]*F", source.tags[verdict.end() :])
        named = " ".join(tokens[index] for index in thing) in context.definite
        if listed and verbless and named and is_opinion(tokens[quality[-1]]):
            verb = "are" if is_plural(tokens[thing[-1]]) else "is"
            yield from _shortenings(source, ("the", *thing, verb, *quality))


def _predicates(source: Parsed, verb: int) -> Iterator[int]:
    """The first predicate, and a second that is joined to it: "is light and folds flat"."""
    yield verb
    joined = re.match(r"R*[FJ][^FQUWT.]*?K(?=R?F)", source.tags[verb:])
    if joined and source.tokens[verb + joined.end() - 1] == "and":
        first = source.tokens[verb + len(joined[0]) - len(joined[0].lstrip("R"))]
        second = source.tokens[verb + source.tags[verb:].index("F", joined.end())]
        # The second verb may share the first one's "can", "has" or passive "was".
        passive = re.match(r"R*FR*E", joined[0]) and not second.endswith("s")
        shares = first in english.AUXILIARIES and (first not in english.BE or passive)
        # In "and so is the price", or after "she uses it and", the subject has changed.
        skipped = source.tokens[verb : verb + joined.end() + 1]
        moved_on = not {"so", "neither", "it", "them"}.isdisjoint(skipped)
        if not moved_on and (second in english.AUXILIARIES or not shares):
            yield verb + joined.end()


def _ends(source: Parsed, begin: int) -> Iterator[int]:
    for end in range(begin + 1, len(source.tokens)):
        so_far = source.tokens[begin:end]
        if so_far.count("(") > so_far.count(")"):
            continue
        if _can_stop_before(source, end):
            yield end
        if source.tokens[end] in ".;:!":
            return
    if source.tags[-1] not in ",.":
        yield len(source.tokens)


def _can_stop_before(source: Parsed, end: int) -> bool:
    tokens, tags = source.tokens, source.tags
    word, last = tokens[end], tags[end - 1]
    if word in ".;!":
        # A stop after a digit may be a decimal point, and one after a short word an abbreviation.
        closes = tags[end:].strip(".") == ""
        return word != "." or (last != "C" and (closes or len(tokens[end - 1]) > 3))
    if re.match(r"(?:too|as well|though|however|anyway)(?: [.!]|$)", " ".join(tokens[end:])):
        return True
    if word in ("because", "although", "though", "but", "as", "since", "so"):
        compares = {"as", "so", "such", "same"}.intersection(tokens[max(0, end - 4) : end])
        return bool(CLAUSE.match(tags, end + 1) or word == "but") and not compares
    if word == "and" or (word in BREAKS and word != "("):
        return _is_separable(source, end)
    # "perfect for my daughter": the writer's own circumstances can go.
    personal = word in ("for", "during") and tokens[end + 1 : end + 2] in (["my"], ["our"])
    return personal and last in "JRN" and any(map(is_opinion, tokens[max(0, end - 2) : end]))


def _is_separable(source: Parsed, end: int) -> bool:
    """Whether what follows a comma or "and" is a clause, a predicate, a remark or one more item."""
    tokens, tags = source.tokens, source.tags
    rest = len(tags) - len(tags[end:].lstrip(",.K"))
    if CLAUSE.match(tags, rest + opener_length(source, rest)):
        # In "we ate and the food and wine were good", the next subject has already begun.
        return not (tags[rest] in "JN" and re.search(r"[K,]D?[JN]*N$", tags[:end]))
    if re.match(r"R?F", tags[rest:]):
        return "K" in tags[end:rest]
    if tokens[end] == "," and (tags[rest : rest + 1] in ("W", "G") or "but" in tokens[end:rest]):
        return True
    another_quality = (
        re.match(r"R*[JE](?!(?:[,K]?R?J)*N)", tags[rest:]) and "or" not in tokens[end:]
    )
    return tags[end - 1] == "J" and bool(another_quality)


def _shortenings(source: Parsed, parts: Parts) -> Iterator[Parts]:
    """With and without each filler, and each quality that leads a list. Brackets always go."""
    plain, depth = [], 0
    for part, token in zip(parts, Reading(0, parts).tokens(source), strict=True):
        depth += token == "("
        if depth == 0:
            plain.append(part)
        depth -= token == ")" and depth > 0
    whole = Reading(0, tuple(plain))
    tokens, tags = whole.tokens(source), whole.tags(source)
    omissions = [
        set(range(*item.span()))
        for item in re.finditer(r"(?<=F)R*J[,K](?=R*J(?![JN]))", tags)
        if tokens[item.end() - 1] in (",", "and")
    ]
    omissions += [{at} for at in range(1, len(tokens) - 1) if _is_filler(tokens, tags, at)]
    for choice in product(*((set(), omission) for omission in omissions[:_MOST_OMISSIONS])):
        gone: set[int] = set().union(*choice)
        yield tuple(part for at, part in enumerate(plain) if at not in gone)


def _is_filler(tokens: list[str], tags: str, index: int) -> bool:
    before, word, after = tokens[index - 1 : index + 2]
    if tags[index] != "R" or not (
        word in english.FILLERS or (word == "just" and is_opinion(after))
    ):
        return False
    if word != "also" and after in ("much", "a", "the", "few", "little", "so"):
        return False
    return before not in ("a", "an") or (after[0] in "aeiou") == (before == "an")
