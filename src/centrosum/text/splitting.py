"""Documents to sentences, each with the span that it came from."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from centrosum.errors import InputError
from centrosum.text.boundaries import boundaries
from centrosum.text.document import Document, Sentence
from centrosum.text.layout import prose_paragraphs
from centrosum.text.spelling import unwrapped as on_one_line
from centrosum.text.tokens import tidy
from centrosum.text.wrapping import BULLET, Span, line_spans, paragraphs, unwrapped

MAX_SENTENCE_CHARACTERS = 100_000

_SHORTEST_ARTICLE = 1500
_WINDOW = 8_000
_LONG_SENTENCE = 600
_LONG_UNPUNCTUATED = 300
_CHUNK = 180
_TOKENIZED_ENDINGS = (" .", " !", " ?", " ,", " :", " ;")

_WORD_CHARACTER = re.compile(r"[^\W_]")
_LINE_BREAK = re.compile(r"[\n\r\f\v\x85\u2028\u2029]")
# Most lines of reviews are this simple, and need no splitter.
_ONE_SENTENCE = re.compile(r"(?!Page \d)[A-Za-z][A-Za-z0-9 ,;'’$%&-]{0,280}+(?<! )[.!?]?")
# Review sites export their line breaks as markup.
_BREAK_TAG = re.compile(r"<br ?/?>|</?p>", re.IGNORECASE)
_NOT_A_SENTENCE = re.compile(
    r"<?(?:https?://|www\.)\S+|[\w.+-]+@[\w.-]+|(?:</\w+>|\x1b\[[\d;]*m)+|Page \d+(?: of \d+)?"
)
# Where to cut a run-on, best first.
_CUTS = (
    re.compile(r"[;:.!?…]\s+|[；：]"),
    re.compile(r",\s+|[，、]|\s[-–—]+\s+"),
    re.compile(r"\s(?=(?:and then|but|so|then|after that|also|anyway|however|now|okay)\s)", re.I),
    re.compile(r"\s(?=(?:and|because|since|when|which|while)\s)", re.I),
    re.compile(r"\s+"),
)


def split_sentences(
    document: Document, language: str = "en", lines: bool = False
) -> list[Sentence]:
    """Split a document's prose. With `lines`, each line is one sentence, as it stands."""
    return list(iter_sentences(document, language, lines))


def iter_sentences(document: Document, language: str, lines: bool) -> Iterator[Sentence]:
    text = document.text
    if lines:
        for part in ((0, len(text)),) if document.prose is None else document.prose:
            yield from (_line(document, *span, language) for span in line_spans(text, *part))
        return
    if language != "en":
        language = language.replace("_", "-").partition("-")[0].lower()
    blocks = _blocks(document)
    for block in _between_break_tags(text, blocks) if "<" in text else blocks:
        if simple := _ONE_SENTENCE.fullmatch(text, *block):
            yield _sentence(simple[0], *block, language)
            continue
        for start, end in _split_block(text, *block, language):
            sentence = text[start:end]
            if _WORD_CHARACTER.search(sentence) and not _NOT_A_SENTENCE.fullmatch(sentence):
                yield _sentence(sentence, start, end, language)


def _sentence(text: str, start: int, end: int, language: str) -> Sentence:
    said = on_one_line(text)
    if language == "en" and said.endswith(_TOKENIZED_ENDINGS):
        said = tidy(said)
    return Sentence(text, start, end, said)


def _blocks(document: Document) -> Iterable[Span]:
    """The stretches of prose that no sentence runs across."""
    text = document.text
    if document.prose is not None:
        parts = (unwrapped(text, paragraphs(text, *part)) for part in document.prose)
        return chain.from_iterable(parts)
    if text.isprintable():
        return [(0, len(text))]
    # A short cell's first line is a review's title, and says as much as the rest.
    if document.row is not None and len(text) < _SHORTEST_ARTICLE:
        return unwrapped(text, paragraphs(text, 0, len(text)))
    return unwrapped(text, prose_paragraphs(text))


def _between_break_tags(text: str, blocks: Iterable[Span]) -> Iterator[Span]:
    for start, end in blocks:
        for tag in _BREAK_TAG.finditer(text, start, end):
            yield start, tag.start()
            start = tag.end()
        yield start, end


def _line(document: Document, start: int, end: int, language: str) -> Sentence:
    if end - start > MAX_SENTENCE_CHARACTERS:
        place = (document.source or "the input") + (f", row {document.row}" if document.row else "")
        raise InputError(
            f"{place}: a line of {end - start:,} characters is over the limit of "
            f"{MAX_SENTENCE_CHARACTERS:,} for a sentence; leave out --lines to have it split"
        )
    return _sentence(document.text[start:end], start, end, language)


def _split_block(text: str, start: int, end: int, language: str) -> Iterator[Span]:
    """Split text that has no layout left in it, a window at a time to keep the time linear."""
    while start < end:
        stop = min(end, start + _WINDOW)
        window = text[start:stop].replace("\n", " ")
        if not window.isprintable():
            window = _LINE_BREAK.sub(" ", window)
        spans = list(_split_window(window, language))
        if stop < end and len(spans) > 1:
            stop = start + spans.pop()[0]
        for left, right in spans:
            piece = window[left:right]
            right = left + len(piece.rstrip())
            left += len(piece) - len(piece.lstrip())
            marker = BULLET.match(window, left, right)
            # In many languages "4." is an ordinal, and part of its sentence.
            if marker and (language == "en" or "." not in marker.group()):
                left = marker.end()
            yield start + left, start + right
        start = stop


def _split_window(window: str, language: str) -> Iterator[Span]:
    start = 0
    for end in boundaries(window, language):
        if end - start > _LONG_UNPUNCTUATED:
            yield from _chunks(window, start, end)
        else:
            yield start, end
        start = end


def _chunks(text: str, start: int, end: int) -> Iterator[Span]:
    """Cut a transcript or a run-on into pieces that can stand in a summary."""
    if end - start > _LONG_SENTENCE or not re.search(r"[,;:，、.]", text[start:end]):
        while end - start > _CHUNK * 4 // 3:
            cut = _best_cut(text, start + _CHUNK // 3, start + _CHUNK)
            yield start, cut
            start = cut
    yield start, end


def _best_cut(text: str, earliest: int, latest: int) -> int:
    for pattern in _CUTS:
        cuts = [match.end() for match in pattern.finditer(text, earliest, latest)]
        if cuts:
            return cuts[-1]
    return latest
