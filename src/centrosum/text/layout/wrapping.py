"""Which line breaks end a sentence: hard-wrapped prose against one review a line."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

Span = tuple[int, int]

CLOSERS = "\"'”’»«›‹“)]}）」』】*_"
_TERMINALS = tuple(".!?…。！？؟।።")
BULLET = re.compile(
    r"(?:[-*+–—>]\s+|[•◦▪●‣·]\s*|\(?(?:\d{1,2}\.?|[a-z]|[iv]{2,4})\)\s+"
    r"|(?:\d{1,3}|[iv]{1,4})\.\s+(?![a-z]\.))(?=\S)"
)

_BREAK = r"[\n\r\f\v\x85\u2028\u2029]"
_SPACE = rf"[^\S{_BREAK[1:]}*"
# A line without its margins, then the blank line that follows it, if there is one.
_LINE = re.compile(rf"(\S[^{_BREAK[1:]}*(?<!\s)){_SPACE}(?:\r\n|[\n\r])?{_SPACE}([\n\r\f\u2029])?")
# Words that hardly ever end a sentence, so that a line ending in one was cut short.
_UNFINISHED = frozenset(
    "the a an of and or but nor than because whose which whether if my your our their its into "
    "from as by very der die das den dem und oder le la les des du et el los las y il di".split()
)
_OFTEN_UNFINISHED = frozenset(
    "to in on at for with about that is are was were has have had".split()
)
# A long run of lines is judged in stretches, so that time and memory stay linear.
_STRETCH = 200
_MOST_LINES = 2000
_NARROWEST_WRAP = 28
_WIDEST_WRAP = 160


def line_spans(text: str, start: int, end: int) -> Iterator[Span]:
    """Every line that is not blank, without its margins."""
    return (line.span(1) for line in _LINE.finditer(text, start, end))


def paragraphs(text: str, start: int, end: int) -> Iterator[list[Span]]:
    """The lines of each run of text between blank lines."""
    lines: list[Span] = []
    for line in _LINE.finditer(text, start, end):
        lines.append(line.span(1))
        if line.lastindex == 2 or (len(lines) > _MOST_LINES and _may_pause(line[1], len(lines))):
            yield lines
            lines = []
    if lines:
        yield lines


def _may_pause(line: str, count: int) -> bool:
    return is_finished(line) or count > 2 * _MOST_LINES


def is_finished(line: str) -> bool:
    """Whether a line ends as a sentence does."""
    return line.rstrip(CLOSERS).endswith(_TERMINALS)


def unwrapped(text: str, runs: Iterable[list[Span]]) -> Iterator[Span]:
    """The stretches of these paragraphs that no sentence runs across."""
    held = None
    for lines in runs:
        for block in lines if len(lines) == 1 else unwrap(text, lines):
            if held and text[block[0]].islower() and _breaks_off(text, *held, block[0]):
                block = held[0], block[1]
            elif held:
                yield held
            held = block
    if held:
        yield held


def _breaks_off(text: str, start: int, end: int, resumed: int) -> bool:
    """Whether a full line stops where no sentence could, as at the foot of a page."""
    if end - start < _NARROWEST_WRAP or text[end - 1] == "," or not text[end:resumed].isspace():
        return False
    return _cut_short(text[end - 20 : end]) == 1 and not text[start].islower()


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
    if _is_neatly_wrapped(lines, width):
        return [True] * (len(lines) - 1)
    breaks = list(pairwise(lines))
    unfinished = [
        (above, below)
        for above, below in breaks
        if not is_finished(above) and not BULLET.match(below)
    ]
    if not unfinished:
        if len(lines) > 3:
            return [False] * len(breaks)
        # The splitter decides about "Dr." at the end of a short paragraph's line.
        return [above[-1] == "." and not BULLET.match(below) for above, below in breaks]
    if width > _WIDEST_WRAP or not _is_wrapped(lines, unfinished, width):
        return [False] * len(breaks)
    if len(unfinished) * 2 < len(breaks):
        return [not is_finished(above) and _runs_on(above, below, width) for above, below in breaks]
    return [_runs_on(above, below, width) for above, below in breaks]


def _is_neatly_wrapped(lines: list[str], width: int) -> bool:
    """The usual case, settled quickly: full lines, of which most start in mid-sentence."""
    if not (50 <= width <= _WIDEST_WRAP and min(map(len, lines[:-1])) > 0.75 * width):
        return False
    starts = "".join([line[0] for line in lines])
    mostly_lower = sum(map(str.islower, starts)) * 2 >= len(lines)
    return mostly_lower and starts.isalpha() and starts[0].isupper() and is_finished(lines[-1])


def _is_wrapped(lines: list[str], unfinished: list[tuple[str, str]], width: int) -> bool:
    count = len(unfinished)
    cut_short = sum(_cut_short(above) for above, _ in unfinished) / count
    lower = sum(below[0].islower() for _, below in unfinished) / count
    full = sum(_fills(above, below, 0.8 * width) for above, below in unfinished) / count
    if cut_short >= 0.2 and (lower >= 0.5 or full >= 0.7):
        return True
    ends = sum(map(is_finished, lines))
    inner_ends = sum(". " in line or "。" in line for line in lines)
    if not ends and not inner_ends:
        tight = sum(_fills(above, below, width) for above, below in unfinished) / count
        return count >= 6 and width >= 50 and tight >= 0.95 and lower >= 0.7
    opens = not lines[0][0].islower()
    closes = is_finished(lines[-1]) or lines[-1].endswith(":")
    if _starts_sentences_in_lower_case(lines):
        lower = 0
    if width < _NARROWEST_WRAP:
        return opens and closes and (lower == 1 or (inner_ends > 0 and lower + cut_short >= 0.5))
    if full >= 0.8:
        # Lines of reviews can be even by chance, but each then starts as the first does.
        capitals = sum(below[0].isupper() for _, below in unfinished) / count
        if closes and count * 2 >= len(lines) - 1:
            return capitals < 0.8 or width >= 55 or inner_ends > 0 or cut_short > 0
        return lower >= 0.5 and (opens or count >= 6)
    return opens and closes and lower > 0.6 and count <= 6 and ends <= count


def _starts_sentences_in_lower_case(lines: list[str]) -> bool:
    after_end = [below for above, below in pairwise(lines) if is_finished(above)]
    return sum(line[0].islower() for line in after_end) * 4 > len(after_end)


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
        # A wrap can also fall just before a dash, or a number that ends a sentence.
        is_dash = below[0] in "-–—" and below[2:3].islower() and not BULLET.match(above)
        full = _fills(above, below, 0.95 * width) and above[-1].isalnum()
        return (below[0].isdigit() and _cut_short(above) > 0) or (is_dash and full)
    return below[0].islower() or _cut_short(above) > 0 or _fills(above, below, 0.65 * width)
