"""A text with parts replaced, which remembers where each offset came from."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence

from centrosum.text.layout.wrapping import Span

Replacement = str | Callable[[re.Match[str]], str]


class EditedText:
    __slots__ = ("_passes", "_start", "text")

    def __init__(self, text: str, start: int = 0) -> None:
        """`start` is where `text` lies in its document."""
        self.text, self._start = text, start
        # For each replacement: its start and end in the new text, and its end in the old.
        self._passes: list[tuple[Sequence[int], Sequence[int], Sequence[int]]] = []

    def sub(self, pattern: str, new: Replacement = "") -> None:
        self.replace(
            (*match.span(), new if isinstance(new, str) else new(match))
            for match in re.finditer(pattern, self.text)
        )

    def replace(self, edits: Iterable[tuple[int, int, str]]) -> None:
        """Replace spans, given in order."""
        starts, ends, resumes = array("q", [-1]), array("q", [0]), array("q", [0])
        pieces: list[str] = []
        for start, end, new in edits:
            if new != self.text[start:end]:
                pieces += self.text[resumes[-1] : start], new
                starts.append(ends[-1] + start - resumes[-1])
                ends.append(starts[-1] + len(new))
                resumes.append(end)
        if pieces:
            self.text = "".join([*pieces, self.text[resumes[-1] :]])
            self._passes.append((starts, ends, resumes))

    def original(self, start: int, end: int) -> Span:
        """The narrowest span of the document that holds this span of the edited text."""
        for starts, ends, resumes in reversed(self._passes):
            before, last = bisect_right(ends, start) - 1, bisect_left(starts, end) - 1
            start = resumes[before] + start - ends[before]
            end = resumes[last] + max(0, end - ends[last])
        return self._start + start, self._start + end
