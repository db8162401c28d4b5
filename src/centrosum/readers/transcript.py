"""Conversations written as "Speaker: words", in a text, a document or a cell."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from centrosum.text.document import Document
from centrosum.text.layout.wrapping import Span, is_finished, line_spans

_WORD = r"[^\W\d_a-zß-ÿа-я][\w.'’&/-]{0,24}"
NAME = rf"{_WORD}(?:,? (?:{_WORD}|\d{{1,3}}|of|de|van|von|\([^()\n:]{{1,30}}\))){{0,4}}"
# What people type for themselves in a meeting: "front desk", "iPad (2)", an address.
FREE_NAME = r"(?:[^\s:?!\"“]{1,40} ){0,6}[^\s:?!\"“]{1,60}"
_CLOCK = r"\d{1,2}(?::\d{1,2}){1,2}(?:[.,]\d{1,3})?(?: ?[AP]M)?"
_TIME = rf"[\[(]?{_CLOCK}(?: ?(?:-->|[-–]) ?{_CLOCK})?[\])]?"
_LABEL, _FREE_LABEL = (
    re.compile(
        rf"(?m)^[ \t]*(?:{_TIME}[ \t-]*)?(?:From +)?(?:"
        rf"\[?(?P<name>{name})\]?(?: to Everyone)?(?:[ \t]*{_TIME})? ?:(?=\s)"
        rf"|\[?(?P<timed>{NAME})\]?[ \t]+{_TIME}[ \t\r]*$"
        rf"|(?<=\d)\r?\n(?P<under>{NAME})\r?$)"
    )
    for name in (rf"{NAME}(?: [a-z]{{2,14}})?", FREE_NAME.replace("{0,6}", "{0,6}?"))
)
_STAMP = re.compile(rf"(?m)^[ \t]*{_TIME}[ \t\r]*$|^[ \t]*[\[(]{_CLOCK}[\])]")
_SPOKEN = re.compile(
    r"(?im)\w ?[.?!。？！]\s*$|[a-z] ?[.?!] |\b(?:i|we|you|it|yes|yeah|no|ok|okay)\b"
)
_WORDED_LINE = re.compile(r"[^\W\d].*")
_HESITATION = re.compile(r" u[hm],? ")
# What labels the parts of a review, a form or a mail, and the head of a transcript.
_FIELDS = frozenset(
    "pros cons pro con title review rating stars summary verdict note notes update edit ps date "
    "time subject from to cc sent re attendees present participants apologies location agenda "
    "duration meeting product price comment comments liked disliked positive negative good bad "
    "example step figure table source warning tip author abstract keywords".split()
)


def with_turns(document: Document) -> Document:
    """If it is a conversation, the document with its speakers, and only their words as prose."""
    text = document.text
    if document.turns or (document.row is not None and "\n" not in text):
        return document
    if labels := _labels(document):
        turns = tuple((label.start(), _speaker(label)) for label in labels)
        return replace(document, prose=tuple(_speech(document, labels)), turns=turns)
    # Speech that was typed up or recognised without its speakers.
    sample = text[:20_000]
    if len(_HESITATION.findall(sample)) >= 3 + len(sample) // 1000 and " the " in sample:
        return replace(document, turns=((0, None),))
    return document


def _labels(document: Document) -> list[re.Match[str]]:
    """A conversation's labels open a good share of its paragraphs, and some come round again."""
    text = document.text
    head = text[:20_000]
    if head.count(":") < 2:
        return []
    # Any words before a colon may be a name, if nearly every line starts so.
    free, usual = (len(each.findall(head)) for each in (_FREE_LABEL, _LABEL))
    is_free = free > usual and free >= max(4, 0.8 * len(_WORDED_LINE.findall(head)))
    if not (is_free or usual):
        return []
    labels = list((_FREE_LABEL if is_free else _LABEL).finditer(text))
    names = Counter(filter(None, map(_speaker, labels)))
    recurring = sum(count for count in names.values() if count > 1)
    alternates = len(names) > 1 or any(label["name"] is None for label in labels)
    if not (alternates and recurring * 2 > len(labels) - 4 * (len(labels) > 8) and recurring):
        return []
    first = next(label.start() for label in labels if _speaker(label))
    if names.total() * 12 < text.count("\n") or first > max(300, len(text) / 3):
        return []
    # The fields of a form recur too, but few of them hold anything that a person would say.
    ends = [label.start() for label in labels[1:]] + [len(text)]
    spoken = sum(
        bool(_speaker(label) and _SPOKEN.search(text, label.end(), min(end, label.end() + 300)))
        for label, end in zip(labels, ends, strict=True)
    )
    return labels if spoken > 0.6 * names.total() or not labels[-1]["name"] else []


def _speaker(label: re.Match[str]) -> str | None:
    name = label["name"] or label["timed"] or label["under"]
    return None if name.rstrip(" .0123456789").lower() in _FIELDS else name


def _speech(document: Document, labels: list[re.Match[str]]) -> Iterator[Span]:
    text = document.text
    # Above the first turn stand a title and a list of those present, and sometimes a summary.
    opening = next(at for at, label in enumerate(labels) if _speaker(label))
    for start, end in line_spans(text, 0, labels[opening].start()):
        if is_finished(text[start:end]) and not _LABEL.match(text, start):
            yield start, end
    ends = [label.start() for label in labels[opening + 1 :]] + [len(text)]
    for label, end in zip(labels[opening:], ends, strict=True):
        start = label.end() if _speaker(label) else label.start()
        for stamp in _STAMP.finditer(text, start, end):
            yield from _trimmed(text, start, stamp.start())
            start = stamp.end()
        yield from _trimmed(text, start, end)


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    if words := text[start:end].strip():
        start = text.index(words, start)
        yield start, start + len(words)
