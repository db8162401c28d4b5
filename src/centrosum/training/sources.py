"""Which text a run trains on, as streams of sentences."""

import json
import logging
import os
import random
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path

from centrosum.corpora import BENCHMARKS, TEXT_CORPORA, MissingCorpus, load_sentences
from centrosum.corpora.restated import Restated, read_restated
from centrosum.corpora.written import WrittenTheme, read_clusters, read_themes, sentence_identity
from centrosum.errors import InputError
from centrosum.readers import read_documents
from centrosum.system.files import shipped
from centrosum.text.document import Document
from centrosum.text.splitting import split_sentences
from centrosum.text.tokens import tidy, words
from centrosum.training.config import Corpus, TrainingConfig

logger = logging.getLogger("centrosum")

_FRAME = re.compile(
    r"People (?:ask|want|would like|complain|have problems|differ|like)\b|Opinions differ"
)
_LEANINGS = {"+": 1, "-": -1, ">": -1, "!": -1}
_CHARACTERS_PER_WORD = 12
_WHOLE_SENTENCE = re.compile(r"[^\W_][\w ,.;:'’%$£&/-]*[\w%][.!?]")
_DEBRIS = re.compile(r"\.\s*\.|\w\. \w|(?<!\w)['’]|_|--|//|,\s*,|,[^\W\d]")


@dataclass(frozen=True)
class Source:
    corpus: Corpus
    sentences: Iterable[str]
    generic: bool = False
    """Added by `--data generic` or `--vocab generic`, and never validated on."""
    held_out: int = 0
    """Of written themes: how many of the first sentences are of held-out domains."""
    comments: tuple[int, ...] = ()
    """Of written themes: how many comments follow each statement."""
    sides: tuple[int, ...] = ()
    """Of written themes: 1 for praise, -1 for a complaint or a request."""


def open_sources(config: TrainingConfig) -> list[Source]:
    """Every corpus is located here, so that a missing one is reported before any work."""
    sources = _chosen(config)
    if not config.exclude:
        return sources
    barred = {tuple(words(text)) for name in config.exclude for text in load_sentences(name)}
    return [
        source
        if source.comments
        else replace(
            source, sentences=(s for s in source.sentences if tuple(words(s)) not in barred)
        )
        for source in sources
    ]


def _chosen(config: TrainingConfig) -> list[Source]:
    if config.corpora:
        named = cache(lambda: named_sentences(config))
        return [
            _written(corpus, _themes(corpus, named), config.held_out)
            if corpus.written or corpus.clusters or corpus.restated
            else open_corpus(corpus, config)
            for corpus in config.corpora
            if corpus.weight
        ]
    sources = [open_corpus(Corpus(name=config.corpus), config)]
    if config.data == "generic" or (config.vocab == "generic" and config.init is None):
        others = [name for name in ("brown", "opinosis") if name != config.corpus]
        sources += [open_corpus(Corpus(name=name), config, generic=True) for name in others]
        if config.corpus not in ("tipster", "cmplg80"):
            sources += _papers(config)
    return sources


def _papers(config: TrainingConfig) -> list[Source]:
    for name in ("tipster", "cmplg80"):
        try:
            source = open_corpus(Corpus(name=name), config, generic=True)
        except MissingCorpus as error:
            missing = error
            continue
        if name != "tipster":
            logger.info("Tipster is not available, so the generic text has cmplg80 in its place")
        return [source]
    logger.warning("going on without Tipster or cmplg80 in the generic text: %s", missing)
    return []


def corpus_path(corpus: Corpus) -> Path:
    return Path(os.path.expandvars(corpus.name)).expanduser()


def open_corpus(corpus: Corpus, config: TrainingConfig, generic: bool = False) -> Source:
    path = corpus_path(corpus)
    if corpus.name in BENCHMARKS or corpus.name in TEXT_CORPORA:
        sentences = load_sentences(corpus.name, corpus.split)
    elif corpus.name == "examples":
        sentences = _own_text(shipped("examples", "reviews.csv"), None, lines=False)
    elif not path.exists():
        known = ", ".join((*BENCHMARKS, *TEXT_CORPORA))
        raise InputError(f"{corpus.name}: no such file, folder or corpus (known: {known})")
    elif corpus.split != "all" or _is_benchmark(path):
        sentences = load_sentences(path, corpus.split)
    else:
        sentences = _own_text(path, config.text_column, config.lines)
    usable = _short(map(tidy, sentences), config.max_words)
    usable = _clean(usable) if corpus.clean else usable
    return Source(corpus, islice(usable, corpus.sentences or None), generic)


def named_sentences(config: TrainingConfig) -> dict[int, str]:
    """The text in which sentences that are named by their identity are looked up."""
    named: dict[int, str] = {}
    for corpus in config.corpora:
        if corpus.written:
            themes = read_themes(corpus_path(corpus), most_comments=10_000)
            comments = [text for each in themes for text in each.comments]
            said = (s.cleaned for text in comments for s in split_sentences(Document(text, row=1)))
            named |= {sentence_identity(text): text for text in (*comments, *said)}
        elif not (corpus.restated or corpus.clusters):
            named |= {
                sentence_identity(text): text for text in open_corpus(corpus, config).sentences
            }
    return named


def restated_sentences(corpus: Corpus, named: Mapping[int, str]) -> list[Restated]:
    lines = list(read_restated(corpus_path(corpus), named))
    sentences = [each for each in lines if each]
    if not sentences:
        raise InputError(f"{corpus.name}: no restated sentence, or none whose text is at hand")
    if missing := len(lines) - len(sentences):
        logger.warning(
            "%s: %d of its %d sentences are in no other corpus", corpus.name, missing, len(lines)
        )
    return sentences


def _themes(corpus: Corpus, named: Callable[[], Mapping[int, str]]) -> list[WrittenTheme]:
    if corpus.clusters:
        themes = read_clusters(corpus_path(corpus), named())
    elif corpus.restated:
        themes = [
            WrittenTheme(each.source, unit.statement, (text,), unit.side)
            for each in restated_sentences(corpus, named())
            for unit, text in zip(each.units, each.unit_texts, strict=True)
            if unit.statement
        ]
    else:
        themes = read_themes(corpus_path(corpus))
    # "People have problems with X" fits any cluster, so a decoder that sees it learns little else.
    return [theme for theme in themes if not _FRAME.match(theme.statement)] or themes


def _written(corpus: Corpus, themes: list[WrittenTheme], share: float) -> Source:
    """Each statement, followed by its comments."""
    unseen = [theme for theme in themes if theme.is_held_out(share)]
    seen = [theme for theme in themes if not theme.is_held_out(share)]
    if 0 < corpus.sentences < len(seen):
        seen = [
            seen[at] for at in sorted(random.Random(0).sample(range(len(seen)), corpus.sentences))
        ]
    themes = unseen + seen
    return Source(
        corpus,
        (text for theme in themes for text in (theme.statement, *theme.comments)),
        held_out=sum(1 + len(theme.comments) for theme in unseen),
        comments=tuple(len(theme.comments) for theme in themes),
        sides=tuple(_LEANINGS.get(theme.side or "", 0) for theme in themes),
    )


def _is_benchmark(path: Path) -> bool:
    """A benchmark's references must not be read as a column of text."""
    if path.suffix != ".jsonl" or not path.is_file():
        return False
    with path.open("rb") as file:
        try:
            first = json.loads(next(filter(bytes.strip, file), b""))
        except ValueError:
            return False
    return isinstance(first, dict) and {"documents", "references"} <= first.keys()


def _own_text(path: Path, text_column: str | None, lines: bool) -> Iterator[str]:
    for document in read_documents([path], text_column=text_column):
        yield from (sentence.cleaned for sentence in split_sentences(document, lines=lines))


def _short(sentences: Iterable[str], max_words: int) -> Iterator[str]:
    for text in sentences:
        if 0 < len(text) <= _CHARACTERS_PER_WORD * max_words and text.count(" ") < max_words:
            yield text


def _clean(sentences: Iterable[str]) -> Iterator[str]:
    seen: set[int] = set()
    for text in sentences:
        whole = text.count(" ") >= 2 and _WHOLE_SENTENCE.fullmatch(text)
        if whole and not _DEBRIS.search(text) and (key := hash(text.lower())) not in seen:
            seen.add(key)
            yield text
