"""Documents to sentences, each with the span that it came from."""

import re
from collections.abc import Iterable, Iterator

from centrosum.errors import InputError
from centrosum.text.boundaries import boundaries
from centrosum.text.cleaned import cleaned_sentence
from centrosum.text.document import Document, Sentence
from centrosum.text.layout.cleaning import clean, clean_raw
from centrosum.text.layout.edited import EditedText
from centrosum.text.layout.layout import prose_paragraphs
from centrosum.text.layout.wrapping import BULLET, Span, line_spans, paragraphs, unwrapped

MAX_SENTENCE_CHARACTERS = 100_000
# Such text is cut into pieces of full length, which are the slowest to encode.
MAX_UNPUNCTUATED_CHARACTERS = 1_000_000

_SHORTEST_ARTICLE = 1500
_WINDOW = 8_000
_LONG_SENTENCE = 600
_LONG_UNPUNCTUATED = 300
_CHUNK = 180

_WORD_CHARACTER = re.compile(r"[^\W_]")
# sentencex panics on some white space beyond ASCII, such as a no-break space before a stop.
_OTHER_SPACE = re.compile(r"[^\S ]")
# Most lines of reviews are this simple, and need no splitter.
_ONE_SENTENCE = re.compile(r"(?!Page \d)[A-Za-z][A-Za-z0-9 ,;'’$%&-]{0,280}(?<! )[.!?]?")
_NOT_A_SENTENCE = re.compile(r"[\w.+-]+@[\w.-]+|Page \d+(?: of \d+)?")
_NO_STOP = re.compile(r"[^.!?。！？؟।\n]+")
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
    """Split a document's prose. With `lines`, each line is one sentence."""
    return list(iter_sentences(document, language, lines))


def iter_sentences(document: Document, language: str, lines: bool) -> Iterator[Sentence]:
    if language != "en":
        language = language.replace("_", "-").partition("-")[0].lower()
    text, is_speech = document.text, bool(document.turns)
    for first, last in ((0, len(text)),) if document.prose is None else document.prose:
        part = EditedText(text[first:last], first)
        if document.prose is None or document.row is not None or is_speech:
            clean_raw(part, document.row is not None, lines)
        clean(part)
        for span in _lines(document, part.text) if lines else _spans(document, part.text, language):
            cleaned = cleaned_sentence(part.text[span[0] : span[1]], language, is_speech)
            if cleaned and (lines or cleaned[0].isalnum() or _WORD_CHARACTER.search(cleaned)):
                start, end = part.original(*span)
                yield Sentence(text[start:end], start, end, cleaned)


def _spans(document: Document, text: str, language: str) -> Iterator[Span]:
    for block in _blocks(document, text):
        if block[1] - block[0] > MAX_UNPUNCTUATED_CHARACTERS:
            _check_punctuated(document, text, block)
        if _ONE_SENTENCE.fullmatch(text, *block):
            yield block
            continue
        for span in _split_block(text, *block, language):
            if span[0] < span[1] and not _NOT_A_SENTENCE.fullmatch(text, *span):
                yield span


def _check_punctuated(document: Document, text: str, block: Span) -> None:
    longest = max((run.end() - run.start() for run in _NO_STOP.finditer(text, *block)), default=0)
    if longest > MAX_UNPUNCTUATED_CHARACTERS:
        raise InputError(
            f"{_place(document)}: {longest:,} characters without a stop or a line break are over "
            f"the limit of {MAX_UNPUNCTUATED_CHARACTERS:,}; break the text into lines"
        )


def _place(document: Document) -> str:
    return (document.source or "the input") + (f", row {document.row}" if document.row else "")


def _blocks(document: Document, text: str) -> Iterable[Span]:
    """The stretches of prose that no sentence runs across."""
    if text.isprintable():
        return [(0, len(text))]
    # A short cell's first line is a review's title, and says as much as the rest.
    if document.prose is not None or (document.row is not None and len(text) < _SHORTEST_ARTICLE):
        return unwrapped(text, paragraphs(text, 0, len(text)))
    return unwrapped(text, prose_paragraphs(text))


def _lines(document: Document, text: str) -> Iterator[Span]:
    for start, end in line_spans(text, 0, len(text)):
        if end - start > MAX_SENTENCE_CHARACTERS:
            raise InputError(
                f"{_place(document)}: a line of "
                f"{end - start:,} characters is over the limit of {MAX_SENTENCE_CHARACTERS:,} "
                "for a sentence; leave out --lines to have it split"
            )
        yield start, end


def _split_block(text: str, start: int, end: int, language: str) -> Iterator[Span]:
    """Split text that has no layout left in it, a window at a time to keep the time linear."""
    # sentencex takes all that follows a bullet for one sentence.
    if (bullet := BULLET.match(text, start, end)) and not text[start].isalnum():
        start = bullet.end()
    while start < end:
        stop = min(end, start + _WINDOW)
        window = text[start:stop].replace("\n", " ")
        if not window.isprintable():
            window = _OTHER_SPACE.sub(" ", window)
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
