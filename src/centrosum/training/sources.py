"""Which text a run trains on, as streams of sentences."""

import json
import logging
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from centrosum.corpora import BENCHMARKS, TEXT_CORPORA, MissingCorpus, load_sentences
from centrosum.corpora.written import read_clusters, read_themes
from centrosum.errors import InputError
from centrosum.files import shipped
from centrosum.readers import read_documents
from centrosum.text.splitting import split_sentences
from centrosum.text.tokens import tidy, words
from centrosum.training.config import Corpus, TrainingConfig

logger = logging.getLogger("centrosum")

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
    members: tuple[tuple[int, ...], ...] = ()
    """Of stated clusters: the identities of each statement's members."""


def open_sources(config: TrainingConfig) -> list[Source]:
    """Every corpus is located here, so that a missing one is reported before any work."""
    sources = _chosen(config)
    if not config.exclude:
        return sources
    barred = {tuple(words(text)) for name in config.exclude for text in load_sentences(name)}
    return [
        source
        if source.corpus.written or source.members
        else replace(
            source, sentences=(s for s in source.sentences if tuple(words(s)) not in barred)
        )
        for source in sources
    ]


def _chosen(config: TrainingConfig) -> list[Source]:
    if config.corpora:
        return [_open(corpus, config) for corpus in config.corpora]
    sources = [_open(Corpus(name=config.corpus), config)]
    if config.data == "generic" or (config.vocab == "generic" and config.init is None):
        others = [name for name in ("brown", "opinosis") if name != config.corpus]
        sources += [_open(Corpus(name=name), config, generic=True) for name in others]
        if config.corpus not in ("tipster", "cmplg80"):
            sources += _papers(config)
    return sources


def _papers(config: TrainingConfig) -> list[Source]:
    for name in ("tipster", "cmplg80"):
        try:
            source = _open(Corpus(name=name), config, generic=True)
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


def _open(corpus: Corpus, config: TrainingConfig, generic: bool = False) -> Source:
    path = corpus_path(corpus)
    if corpus.clusters:
        stated = read_clusters(path)
        members = tuple(each.members for each in stated)
        return Source(corpus, [each.statement for each in stated], members=members)
    if corpus.written:
        return _written(corpus, path, config.held_out)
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


def _written(corpus: Corpus, path: Path, share: float) -> Source:
    """Each statement, followed by its comments."""
    themes = sorted(read_themes(path), key=lambda theme: not theme.is_held_out(share))
    rows = [(theme.statement, *theme.comments) for theme in themes]
    held_out = sum(len(row) for row, t in zip(rows, themes, strict=True) if t.is_held_out(share))
    return Source(corpus, (text for row in rows for text in row), held_out=held_out)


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
        yield from (sentence.said for sentence in split_sentences(document, lines=lines))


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
