"""The labelled sentences that a point encoder learns from, and those made from them."""

import math
import random
import re
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from centrosum.corpora.restated import Restated, Restatement
from centrosum.corpora.written import WrittenTheme, read_themes
from centrosum.errors import InputError
from centrosum.training.config import Corpus, TrainingConfig
from centrosum.training.sources import corpus_path, named_sentences, restated_sentences

_SIDES = {"+": "+", "-": "-", "!": ">", "?": ">", "=": "="}
_ASKING = re.compile(r"People (?:ask|want|would like|need)(?: for| about| to know)? ")
_JOINTS = ("{}, {}", "{}, {}", "{} and {}", "{}, and {}", "{} {}", "{} - {}", "{}, also {}")
_CONTRASTS = ("{} but {}", "{}, but {}", "{}, {}", "{} although {}", "{}, however {}")
_JOINED_WORDS = 9
_MOST_EPOCHS = 10
"""No more examples are made than so many epochs would use."""


class Examples(NamedTuple):
    name: str
    weight: float
    training: list[Restated]
    held_out: list[Restated]
    restated: bool = False


def gather_examples(config: TrainingConfig) -> list[Examples]:
    corpora = config.corpora or (Corpus(name=config.corpus, restated=True),)
    named = named_sentences(config)
    found = []
    for corpus in corpora:
        if not corpus.weight:
            continue
        if corpus.restated:
            sentences = restated_sentences(corpus, named)
        elif corpus.written:
            sentences = [s for theme in read_themes(corpus_path(corpus)) for s in _written(theme)]
        else:
            continue
        training, held_out = _parted(sentences, config.held_out)
        training = random.Random(0).sample(training, len(training))[: corpus.sentences or None]
        found.append(Examples(corpus.name, corpus.weight, training, held_out, corpus.restated))
    if not found:
        raise InputError("objective points needs a corpus with 'restated: true' or 'written: true'")
    stated = [each for some in found for each in some.training]
    if not has_statement(stated):
        raise InputError(f"{found[0].name}: no SIDE|subject|Statement. is left to train on")
    size = sum(len(some.training) * some.weight for some in found)
    made = {"statements": [*_statements(stated)], "joined": [*_joined(stated)]}
    for name, some in made.items():
        if some:
            wanted = config.statement_share * size
            some = some[:: math.ceil(len(some) / (_MOST_EPOCHS * wanted))]
            found.append(Examples(name, min(1.0, wanted / len(some)), some, []))
    return found


def has_statement(sentences: Sequence[Restated]) -> bool:
    return any(unit.statement for each in sentences for unit in each.units)


def _written(theme: WrittenTheme) -> Iterator[Restated]:
    # That people ask is told by the side, and would make all questions look alike.
    statement = _ASKING.sub("", theme.statement)
    unit = Restatement(0, _SIDES.get(theme.side or ""), "point", theme.label, statement)
    return (Restated(theme.domain, comment, (unit,)) for comment in theme.comments)


def _parted(sentences: list[Restated], share: float) -> tuple[list[Restated], list[Restated]]:
    """Whole sources are held out, where there are enough to spare one."""
    by_source = len({each.source for each in sentences}) * share >= 1
    keys = [each.source if by_source else each.text.lower() for each in sentences]
    order = sorted({*keys}, key=lambda key: (zlib.crc32(key.encode()), key))
    unseen = {*order[: min(math.ceil(share * len(order)), len(order) - 1)]}
    pairs = list(zip(keys, sentences, strict=True))
    return [s for k, s in pairs if k not in unseen], [s for k, s in pairs if k in unseen]


def _statements(sentences: Sequence[Restated]) -> Iterator[Restated]:
    """A statement lies at itself, and so does a subject: codebooks and queries are made of them."""
    units = [(each.source, unit) for each in sentences for unit in each.units]
    for text, (source, unit) in {u.statement: (source, u) for source, u in units}.items():
        if text and text[0].isupper():
            yield Restated(source, text, (unit._replace(start=0, is_clear=True),))
    for text, source in {unit.subject: source for source, unit in units}.items():
        if text:
            yield Restated(source, text, (Restatement(0, None, "point", text, None, False),))


def _joined(sentences: Sequence[Restated]) -> Iterator[Restated]:
    """Two short sentences of one source as one, whose cut is known exactly."""
    chance = random.Random(0)
    short = [s for s in sentences if len(s.units) == 1 and s.text.count(" ") < _JOINED_WORDS]
    short = [s for s in short if s.units[0].kind in ("point", "verdict") and "," not in s.text]
    short.sort(key=lambda each: each.source)
    for first, second in zip(short[::2], short[1::2], strict=False):
        one, other = first.units[0], second.units[0]
        if first.source == second.source and one.subject != other.subject:
            is_contrast = {one.side, other.side} == {"+", "-"}
            before, joint = (
                first.text.rstrip(".!? "),
                chance.choice(_CONTRASTS if is_contrast else _JOINTS),
            )
            start = len(before) + len(re.split(r"[a-z{]", joint[2:])[0])
            text = joint.format(before, second.text)
            yield Restated(first.source, text, (one, other._replace(start=start)))
