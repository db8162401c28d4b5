"""Openly licensed NLTK corpora, read as plain sentences for training a decoder."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from importlib.resources.abc import Traversable

from centrosum.corpora.nltk_data import read_files
from centrosum.corpora.topic import decode
from centrosum.text.document import Document
from centrosum.text.splitting import split_sentences

# Spam, tweets, mail and unedited speech are left out.
_MASC_GENRES = frozenset(
    "blog debate-transcript essays ficlets fiction govt-docs jokes journal letters newspaper "
    "non-fiction technical travel-guides".split()
)
_CLITIC = re.compile(r" (n't|'(?:s|m|d|ll|re|ve))\b", re.IGNORECASE)
_COMPARISON_NOTE = re.compile(r"^\s*(</?cs-|\d_|\*|\()")


def _read(file: Traversable) -> str:
    return decode(file.read_bytes())


def _joined(tokenized: str) -> str:
    """Undo Treebank tokenization, since the decoder must learn text as people type it."""
    text = " ".join(tokenized.replace("``", '"').replace("''", '"').split())
    text = re.sub(r"(?<=\d) , (?=\d{3}\b)", ",", _CLITIC.sub(r"\1", text))
    text = re.sub(r" ([.,;:!?%)\]])", r"\1", text)
    return re.sub(r"([$£(\[]) ", r"\1", text)


def _comparative_sentences(root: Traversable) -> Iterator[str]:
    for line in _read(root / "labeledSentences.txt").splitlines():
        if line.strip() and not _COMPARISON_NOTE.match(line):
            yield _joined(line)


def _lines(texts: Iterable[str]) -> Iterator[str]:
    return (_joined(line) for text in texts for line in text.splitlines() if line.strip())


def _movie_reviews(root: Traversable) -> Iterator[str]:
    return _lines(text for side in ("neg", "pos") for text in read_files(root / side, r".*\.txt"))


def _masc(root: Traversable) -> Iterator[str]:
    for entry in _read(root / "categories.txt").splitlines():
        path, _, genre = entry.strip().rpartition(" ")
        file = root.joinpath(*path.split("/"))
        if genre in _MASC_GENRES and file.is_file():
            for line in filter(str.strip, _read(file).splitlines()):
                yield _joined(" ".join(token.rpartition("_")[0] for token in line.split()))


def _state_union(root: Traversable) -> Iterator[str]:
    for text in read_files(root, r".*\.txt"):
        for paragraph in text.splitlines():
            yield from (sentence.text for sentence in split_sentences(Document(paragraph)))


def _wordnet(root: Traversable) -> Iterator[str]:
    """The usage examples that are sentences. WordNet prints them without a full stop."""
    opening = re.compile(r"(?:[A-Z][a-z]*|he|she|it|they|we|you) ")
    finite = re.compile(r"^(?:the|this|his|her|my|our) .*\b(?:is|are|was|were|has|had|will)\b")
    question = re.compile(r"(?:wh|how |do |did |can |is |are )", re.IGNORECASE)
    for part in ("adj", "adv", "noun", "verb"):
        for line in _read(root / f"data.{part}").splitlines():
            for example in re.findall(r'"([^"]+)"', line.partition(" | ")[2]):
                # Outside verbs, a capital often opens a mere phrase: "Roman architecture".
                opens = opening.match(example) and (part == "verb" or not example[0].isupper())
                if example[-1] in ".!?":
                    yield example
                elif (opens or finite.match(example.lower())) and not question.match(example):
                    yield f"{example}."


def _framenet(root: Traversable) -> Iterator[str]:
    seen: set[str] = set()
    for markup in read_files(root / "lu", r".*\.xml"):
        for text in re.findall(r"<text>([^<]*)</text>", markup):
            sentence = _joined(html.unescape(text))
            if sentence not in seen:
                seen.add(sentence)
                yield sentence


READERS: dict[str, Callable[[Traversable], Iterator[str]]] = {
    "comparative_sentences": _comparative_sentences,
    "framenet_v17": _framenet,
    "masc_tagged": _masc,
    "movie_reviews": _movie_reviews,
    "sentence_polarity": lambda root: _lines(read_files(root, r"rt-polarity\.(neg|pos)")),
    "state_union": _state_union,
    "subjectivity": lambda root: _lines(read_files(root, r"(plot|quote)\.tok\.gt9\.5000")),
    "wordnet": _wordnet,
}
"""By NLTK package name. A reader takes the package's folder, on disk or inside its zip file."""
