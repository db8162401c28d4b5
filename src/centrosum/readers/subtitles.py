"""WebVTT and SRT: the cues joined into each speaker's turns."""

import html
import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from centrosum.errors import first_line
from centrosum.readers.request import Request
from centrosum.readers.transcript import FREE_NAME, NAME
from centrosum.text.document import Document

_VOICE = re.compile(r"<v(?:\.[\w-]+)*\s+([^<>]+)>")
_TAG = re.compile(r"</?[A-Za-z\d][^<>]*>|\{\\[^{}]*\}")
# Captions mark a new speaker by a dash or arrows, by a name, or by both.
_CHANGE = re.compile(
    rf"(?P<mark>-(?![\d-]) ?|>>+ ?)?"
    rf"(?:(?P<name>(?P<usual>{NAME})|{FREE_NAME}): |\[(?P<boxed>{NAME})\]: )?"
)
# A blank line ends a cue only if another cue, or a note, follows.
_BLANK_IN_CUE = re.compile(r"\n\n++(?!(?:.*\n)?[\d:.,]+ *-+>|(?:NOTE|STYLE|REGION)\b|\d+\Z)")
# Automatic captions have no punctuation, so a silence is the only sign that a sentence has ended.
_SILENCE = 3


def read(text: str, request: Request) -> Iterator[Document]:
    cues = _cues(text.strip(), request)
    lines = [(pause, *_spoken(line)) for pause, line in _lines(cues)]
    names = _names([change for _, _, change, _ in lines], len(cues))
    prose: list[tuple[int, int]] = []
    turns: list[tuple[int, str | None]] = []
    joined, speaker = "", None
    for pause, voice, change, said in lines:
        name = voice or (change["name"] if change["name"] in names else None) or change["boxed"]
        if change["name"] and name != change["name"]:
            said = f"{change['name']}: {said}"
        is_new = bool(change["mark"]) if name is None else name != speaker
        if is_new or not turns:
            speaker = name
            turns.append((len(joined) + 2 * bool(joined), speaker))
        if (
            is_new
            or not prose
            or (pause > _SILENCE and not said[:1].islower())
            or pause > 3 * _SILENCE
        ):
            joined += "\n\n" * bool(joined)
            prose.append((len(joined), len(joined)))
        else:
            joined += " "
        joined += said
        prose[-1] = prose[-1][0], len(joined)
    yield Document(joined, request.source, prose=tuple(prose), turns=tuple(turns))


def _names(changes: list[re.Match[str]], cues: int) -> set[str]:
    """A label such as "Remember:" is no name, unless names are what the cues start with."""
    labels = Counter(change["name"] for change in changes if change["name"])
    if labels.total() >= max(2, 0.8 * cues):
        return set(labels)
    usual = [change["usual"] for change in changes if change["usual"]]
    recurring = {name for name, count in labels.items() if count > 1}
    return recurring | set(usual if len(usual) >= 2 or len(changes) < 3 else ())


def _cues(text: str, request: Request) -> list[Any]:
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    if "-->" not in text and (not text or text.startswith("WEBVTT")):
        return []
    # Either suffix may hold either format, and editors leave spaces on blank lines.
    text = _BLANK_IN_CUE.sub("\n", "\n".join(map(str.rstrip, text.split("\n"))))
    form = "srt" if re.match(r"\d+\n", text) else "vtt"
    if form == "vtt" and "-->" in text and not text.startswith("WEBVTT"):
        text = f"WEBVTT\n\n{text}"
    try:
        cues = list(webvtt.from_buffer(io.StringIO(text), format=form).captions)
    except (MalformedFileError, MalformedCaptionError) as error:
        raise request.refusal(f"not WebVTT or SRT subtitles ({first_line(error, 100)})") from None
    if (lost := len(re.findall(r"(?m)^[\d:.,]+ *-+>", text)) - len(cues)) > 0:
        request.warn(f"left out malformed cues: {lost:,} of {lost + len(cues):,}")
    return cues


def _lines(cues: list[Any]) -> Iterator[tuple[float, str]]:
    """Each line with the silence before it. Rolling captions repeat the line above."""
    above, ended = "", 0
    for cue in cues:
        pause, ended = cue.start_in_seconds - ended, cue.end_in_seconds
        for line in re.split(r"\n|(?=<v[ .])", cue.raw_text):
            plain = _TAG.sub("", line).strip()
            if plain and (plain != above or pause > 0 or "<v" in line):
                yield pause, line
                above, pause = plain, 0


def _spoken(line: str) -> tuple[str | None, re.Match[str], str]:
    voice = _VOICE.search(line)
    line = " ".join(html.unescape(_TAG.sub("", line)).split())
    change = _CHANGE.match(line)
    assert change
    return html.unescape(voice[1]).strip() if voice else None, change, line[change.end() :]
