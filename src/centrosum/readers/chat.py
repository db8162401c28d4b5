"""A chat saved as text, as by WhatsApp: a table of each message's date, speaker and text."""

import re
from collections.abc import Iterator

from centrosum.readers import columns
from centrosum.readers.request import Request
from centrosum.text.document import Document

_DAY = r"\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}\.?"
_TIME = r"(?:[^\W\d]{2} ?)?\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?[AaPp]\.?\s?[Mm]\.?| Uhr)?"
_WHEN = rf"{_DAY},? (?:[^\W\d]{{1,3}} )?{_TIME}|{_TIME}, {_DAY}"
_STAMP = re.compile(
    rf"(?m)^\u200e?(?:\[(?P<boxed>{_WHEN})\] (?:- )?|(?P<bare>{_WHEN})(?: [-–] |: ))"
    r'(?:(?P<speaker>[^:"“\n]{1,50}):(?=\s)|<(?P<nick>[^<>\n]{1,50})>)?'
)
# On an iPhone, whatever the app writes itself follows a left-to-right mark.
_PLACEHOLDER = re.compile(
    r"\u200e.*|<[^<>\n]{1,80}>$|\S+\.\w{3,4} \([^()\n]{5,30}\)$|null$"
    r"|(?:This message was deleted|You deleted this message|Missed (?:voice|video) call"
    r"|Waiting for this message|(?:image|video|audio|sticker|GIF|document) omitted"
    r"|Diese Nachricht wurde gelöscht|Se eliminó este mensaje|Ce message a été supprimé"
    r"|Mensagem apagada|Questo messaggio è stato eliminato)\.?$",
    re.MULTILINE,
)
_EDITED = re.compile(r" \u200e?<[^<>\n]{1,20} [^<>\n]{1,30} [^<>\n]{1,20}>\Z")


def is_chat(head: str) -> bool:
    """It opens with a stamp, and most stamps are followed by speakers, of whom some come again."""
    if not _STAMP.search(head, 0, 300):
        return False
    names = [stamp["speaker"] or stamp["nick"] for stamp in _STAMP.finditer(head, 0, 200_000)]
    speakers = list(filter(None, names))
    recur = len(set(speakers)) < len(speakers) and 3 * len(speakers) >= len(names)
    return recur or (len(speakers) > 2 and len(names) - len(speakers) <= 2)


def read(text: str, request: Request) -> Iterator[Document]:
    return columns.record_documents(_messages(text, request), request)


def _messages(text: str, request: Request) -> Iterator[dict[str, object]]:
    stamps, notices = list(_STAMP.finditer(text)), 0
    ends = [stamp.start() for stamp in stamps[1:]] + [len(text)]
    for stamp, end in zip(stamps, ends, strict=True):
        speaker, said = stamp["speaker"] or stamp["nick"], text[stamp.end() : end].strip()
        if placeholder := _PLACEHOLDER.match(said):
            said = said[placeholder.end() :].strip()  # A caption may follow.
        if speaker and said:
            when = stamp["boxed"] or stamp["bare"]
            yield {"date": when, "speaker": speaker, "text": _EDITED.sub("", said)}
        else:
            notices += 1
    if notices:
        request.warn(f"left out the chat's notices and attachments: {notices:,} of {len(stamps):,}")
