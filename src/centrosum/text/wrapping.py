"""Which line breaks end a sentence: hard-wrapped prose against one review a line."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

Span = tuple[int, int]

CLOSERS = "\"'”’»«›‹“)]}）」』】*_"
TERMINALS = ".!?…。！？؟।።"
BULLET = re.compile(r"(?:[-*+–—]\s+|[•◦▪●‣·]\s*|\(?(?:\d{1,2}|[a-z])\)\s+|\d{1,3}\.\s+)(?=\S)")

# A line without its margins, and the blank line that follows it, if there is one.
_BREAKS = r"\n\r\f\v\x85\u2028\u2029"
_LINE = re.compile(
    rf"(\S(?:[^{_BREAKS}]*\S)?)(?:[^\S{_BREAKS}]*+(?:\r\n|[\n\r])?+[^\S{_BREAKS}]*+([\n\r\f\u2029]))?"
)
# Words that hardly ever end a sentence, so that a line ending in one was cut short.
_UNFINISHED = frozenset(
    "the a an of and or but nor than because whose which whether if my your our their its into "
    "from as by very der die das den dem und oder le la les des du et el los las y il di".split()
)
_OFTEN_UNFINISHED = frozenset("to in on at for with that is are was were has have had".split())
# A long run of lines is judged in stretches, so that time and memory stay linear.
_STRETCH = 200
_NARROWEST_WRAP = 28


def line_spans(text: str, start: int, end: int) -> Iterator[Span]:
    """Every line that is not blank, without its margins."""
    return (line.span(1) for line in _LINE.finditer(text, start, end))


def paragraphs(text: str, start: int, end: int) -> Iterator[list[Span]]:
    """The lines of each run of text between blank lines."""
    lines: list[Span] = []
    for line in _LINE.finditer(text, start, end):
        lines.append(line.span(1))
        if line.lastindex == 2:
            yield lines
            lines = []
    if lines:
        yield lines


def is_finished(line: str) -> bool:
    """Whether a line ends as a sentence does."""
    return line.rstrip(CLOSERS).endswith(tuple(TERMINALS))


def unwrap(text: str, lines: list[Span]) -> Iterator[Span]:
    """Join those lines of a paragraph that were broken only to fit a width."""
    if len(lines) == 1:
        yield lines[0]
        return
    start = lines[0][0]
    for first in range(0, len(lines) - 1, _STRETCH):
        stretch = lines[first : first + _STRETCH + 1]
        joins = _joins([text[left:right] for left, right in stretch])
        for joined, (above, below) in zip(joins, pairwise(stretch), strict=True):
            if not joined:
                yield start, above[1]
                start = below[0]
    yield start, lines[-1][1]


def _joins(lines: list[str]) -> list[bool]:
    """For each break between these lines, whether the text runs on across it."""
    # One stray long line, such as an address, must not set the width.
    width = sorted(map(len, lines))[len(lines) * 9 // 10]
    breaks = list(pairwise(lines))
    unfinished = [
        (above, below)
        for above, below in breaks
        if not is_finished(above) and not BULLET.match(below)
    ]
    if not unfinished:
        # The splitter decides about "Dr." at the end of a short paragraph's line.
        return [len(lines) <= 3 and not BULLET.match(below) for _, below in breaks]
    if not _is_wrapped(lines, unfinished, width):
        return [False] * len(breaks)
    return [_runs_on(above, below, width) for above, below in breaks]


def _is_wrapped(lines: list[str], unfinished: list[tuple[str, str]], width: int) -> bool:
    count = len(unfinished)
    cut_short = sum(_cut_short(above) for above, _ in unfinished) / count
    lower = sum(below[0].islower() for _, below in unfinished) / count
    full = sum(_fills(above, below, 0.8 * width) for above, below in unfinished) / count
    if cut_short >= 0.2 and (lower >= 0.5 or full >= 0.7):
        return True
    ends = sum(map(is_finished, lines))
    inner_ends = sum(". " in line or "。" in line for line in islice(lines, _STRETCH))
    if not ends and not inner_ends:
        tight = sum(_fills(above, below, width) for above, below in unfinished) / count
        return count >= 6 and width >= 50 and tight >= 0.95 and lower >= 0.7
    opens = not lines[0][0].islower()
    closes = is_finished(lines[-1]) or lines[-1].endswith(":")
    if width < _NARROWEST_WRAP:
        return opens and closes and lower == 1
    if full >= 0.8:
        # Lines of reviews can be even by chance, but each then starts as the first does.
        capitals = sum(below[0].isupper() for _, below in unfinished) / count
        return (closes and (capitals < 0.8 or width >= 55 or inner_ends > 0)) or (
            lower >= 0.5 and (opens or count >= 6)
        )
    return opens and closes and lower >= 0.5 and count <= 6 and ends <= count


def _cut_short(line: str) -> float:
    """How surely a line stops in the middle of a sentence, from 0 to 1."""
    word = line.rsplit(None, 1)[-1]
    if word in _UNFINISHED or word.endswith((",", "，", "、")) or _ends_in_hyphen(word):
        return 1
    if word.isupper() and len(word) > 1 and word.lower() in _UNFINISHED:
        return 1
    return 0.35 if word in _OFTEN_UNFINISHED else 0


def _ends_in_hyphen(word: str) -> bool:
    return word.endswith("-") and word[-2:-1].islower()


def _fills(above: str, below: str, width: float) -> bool:
    """Whether the next line's first word would have overflowed this one."""
    return len(above) + 1 + len(below.split(None, 1)[0][:20]) > width


def _runs_on(above: str, below: str, width: int) -> bool:
    if BULLET.match(below):
        # A wrap can also fall just before a number that ends a sentence.
        return below[0].isdigit() and _cut_short(above) > 0
    return below[0].islower() or _cut_short(above) > 0 or _fills(above, below, 0.65 * width)
