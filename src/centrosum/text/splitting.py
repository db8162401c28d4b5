"""Documents to sentences, each with the span that it came from."""

import re
from collections.abc import Iterable, Iterator

import sentencex

from centrosum.errors import InputError
from centrosum.text.document import Document, Sentence
from centrosum.text.layout import prose_spans
from centrosum.text.wrapping import BULLET, CLOSERS, Span, line_spans, paragraphs, unwrap

MAX_SENTENCE_CHARACTERS = 100_000

_SHORTEST_ARTICLE = 1500
_WINDOW = 8_000
_LONG_SENTENCE = 600
_LONG_UNPUNCTUATED = 300
_CHUNK = 180

_WORD_CHARACTER = re.compile(r"[^\W_]")
_LINE_BREAK = re.compile(r"[\n\r\f\v\x85\u2028\u2029]")
_INNER_END = re.compile(rf"[.!?…][{re.escape(CLOSERS)}]*\s+\S|[。！？][^\s」』”）]")
_ENCLOSING = re.compile(r"[\"“”„«»‹›‘()\[\]{}（）「」『』`]|(?<!\w)['’]|['’](?!\w)")
_OPENERS = "“„‘([{（「『"
# Quotations and asides that are short enough to stay inside their sentence.
_SHORT_ASIDE = re.compile(
    r"\([^()]{1,100}\)|\[[^\[\]]{1,100}\]|“[^“”]{1,60}”|„[^„“]{1,60}“|«[^«»]{1,60}»|»[^«»]{1,60}«"
    r"|「[^「」]{1,30}」|(?<!\w)\"[^\"\s][^\"]{0,60}\"(?!\w)|(?<!\w)['‘][^'‘’\s][^'‘’]{0,60}['’](?!\w)"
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
            yield from (_line(document, *span) for span in line_spans(text, *part))
        return
    language = language.replace("_", "-").partition("-")[0].lower()
    for block in _blocks(document):
        for start, end in _split_block(text, *block, language):
            sentence = text[start:end]
            if _WORD_CHARACTER.search(sentence):
                yield Sentence(sentence, start, end)


def _blocks(document: Document) -> Iterable[Span]:
    """The stretches of prose that no sentence runs across."""
    text = document.text
    if document.prose is not None:
        return _unwrapped(text, document.prose)
    if not _LINE_BREAK.search(text):
        return [(0, len(text))]
    # A short cell's first line is a review's title, and says as much as the rest.
    if document.row is not None and len(text) < _SHORTEST_ARTICLE:
        return _unwrapped(text, [(0, len(text))])
    return _unwrapped(text, prose_spans(text))


def _unwrapped(text: str, prose: Iterable[Span]) -> Iterator[Span]:
    for part in prose:
        for paragraph in paragraphs(text, *part):
            yield from unwrap(text, paragraph)


def _line(document: Document, start: int, end: int) -> Sentence:
    if end - start > MAX_SENTENCE_CHARACTERS:
        place = (document.source or "the input") + (f", row {document.row}" if document.row else "")
        raise InputError(
            f"{place}: a line of {end - start:,} characters is over the limit of "
            f"{MAX_SENTENCE_CHARACTERS:,} for a sentence; leave out --lines to have it split"
        )
    return Sentence(document.text[start:end], start, end)


def _split_block(text: str, start: int, end: int, language: str) -> Iterator[Span]:
    """Split text that has no layout left in it, a window at a time to keep the time linear."""
    while start < end:
        stop = min(end, start + _WINDOW)
        window = _LINE_BREAK.sub(" ", text[start:stop])
        spans = list(_split_window(window, language))
        if stop < end and len(spans) > 1:
            stop = start + spans.pop()[0]
        for left, right in spans:
            piece = window[left:right]
            right = left + len(piece.rstrip())
            left += len(piece) - len(piece.lstrip())
            if marker := BULLET.match(window, left, right):
                left = marker.end()
            yield start + left, start + right
        start = stop


def _split_window(window: str, language: str) -> Iterator[Span]:
    start = 0
    for end in _boundaries(window, language):
        if end - start > _LONG_UNPUNCTUATED:
            yield from _chunks(window, start, end)
        else:
            yield start, end
        start = end


def _boundaries(text: str, language: str) -> Iterator[int]:
    """Where each sentence ends; the last is the end of the text."""
    if not _INNER_END.search(text) and text.isascii():
        yield len(text)
        return
    start = 0
    for piece in sentencex.segment(language, text):
        if _INNER_END.search(piece) and _ENCLOSING.search(piece):
            yield from (start + end for end in _enclosed_boundaries(piece, language))
        start += len(piece)
        yield start


def _enclosed_boundaries(piece: str, language: str) -> Iterator[int]:
    """Ends that sentencex passes over: inside long quotations, or after a stray `"` or `[`."""
    asides = [aside.span() for aside in _SHORT_ASIDE.finditer(piece)]
    end = 0
    for part in sentencex.segment(language, _ENCLOSING.sub(" ", piece))[:-1]:
        end += len(part)
        stop = end - (len(part) - len(part.rstrip()))
        cut = stop
        while cut < len(piece) and piece[cut] in CLOSERS and piece[cut] not in _OPENERS:
            cut += 1
        # '"Is it?" he asked' goes on after the closing mark.
        goes_on = cut > stop and piece[cut : cut + 4].lstrip()[:1].islower()
        if not goes_on and cut < len(piece) and not any(a < cut < b for a, b in asides):
            yield cut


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
