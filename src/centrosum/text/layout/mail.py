"""A message without the thread that it quotes, and without its signature."""

import re
from collections.abc import Iterator

from centrosum.text.layout.edited import EditedText

_LONGEST_MAIL = 5000
_MOST_QUOTES = 20
_MAY_QUOTE = re.compile(r"(?m):\s*$|^[>_-]|^\*?(?:From|Von|De|Van|Från) ?:")
# What tells a mail's header from "From: London" or "On the box they wrote:".
_OF_A_MAIL = re.compile(
    r"(?im)\w@\w|\d:\d\d|^On .*\d.* wrote:|wrote:\s*^>|^\W*subject:|\bmessage ?(?:-|:$)"
)
# Under a heading, lines that start with ">" are a list. They quote where they follow a sentence.
_MARKED_LINES = re.compile(
    r"(?:\A|(?:\A|\n)(?!>).*\S \S+[.!?] *\n)\s*((?:>(?![\d=]).*(?:\n(?=>))?)+)"
)
# Some exports put a whole thread on one line.
_INLINE_ATTRIBUTION = r"(?s)(?<=\S) +On (?=[^\n.!?]{0,30}\d)[^\n]{0,40}\d:\d\d[^\n]{0,120} wrote:.*"
_SIGN_OFF = (
    r"--|(?:(?:with )?(?:kind|best|warm|many)(?:est)? |thanks (?:and|&) )?(?:regards|wishes)"
    r"|(?:many )?thanks(?: again| in advance)?|thank you|cheers|(?:all the )?best"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|mit freundlichen grüßen|cordialement|saludos"
)
# A sign-off is followed by a name, or by nothing; a postscript is the writer's own again.
_SIGNATURE = (
    rf"(?m)(?<=\S)\s*\n[ \t]*(?i:{_SIGN_OFF})(?:[,.!]?\s*\Z|(?:[,.!]?[ \t\r]*\n\s*|, )"
    r"[A-ZÀ-Þ][\w.'’-]*(?:[ ,|&]+[A-ZÀ-Þ][\w.'’-]*){0,5}(?<![a-z]\.)[ \t\r]*$"
    r"[\s\S]{0,1500}?(?=\nP\.?S\b|\Z))"
)


def looks_like_mail(text: str) -> bool:
    """For a whole file, which is as likely to be many reviews as one message."""
    return len(text) < _LONGEST_MAIL and bool(
        "@" in text and re.search(r"(?m)wrote:\s*^>|^From: .*@", text)
    )


def drop_quoted(edited: EditedText) -> None:
    if " wrote:" in edited.text:
        edited.sub(_INLINE_ATTRIBUTION)
    if "\n" not in edited.text:
        return
    text = _with_plain_breaks(edited.text)
    if is_reply := _MAY_QUOTE.search(text) and _OF_A_MAIL.search(text):
        edited.replace((start, end, "\n\n") for start, end in _quoted(text))
        text = _with_plain_breaks(edited.text)
    at_an_edge = text.startswith(">") or text.rstrip().rpartition("\n")[2].startswith(">")
    # A message of nothing but quoted lines has no other words to give.
    if ">" in text and (is_reply or at_an_edge) and re.search(r"(?m)^[^>\w\n]*\w", text):
        edited.replace((*lines.span(1), "") for lines in _MARKED_LINES.finditer(text))
    signatures = re.finditer(_SIGNATURE, _with_plain_breaks(edited.text))
    edited.replace((*signature.span(), "\n\n") for signature in signatures)


def _with_plain_breaks(text: str) -> str:
    return text.replace("\r\n", " \n")


def _without_false_headers(text: str) -> str:
    """quotequail takes any words before a colon for a header, so a writer's own lose theirs."""
    from quotequail._patterns import COMPILED_PATTERNS, HEADER_MAP, HEADER_RE

    lines, in_header = text.split("\n"), False
    for at, line in enumerate(lines):
        label = HEADER_RE.match(line)
        name = label[1].strip().lower() if label else ""
        # Among real ones, "Importance: High" is a header too.
        in_header = name in HEADER_MAP or (in_header and bool(label) and name.count(" ") < 2)
        wrapped = (line.strip(), " ".join(map(str.strip, lines[max(0, at - 1) : at + 1])))
        if (
            label
            and not in_header
            and not any(pattern.match(each) for pattern in COMPILED_PATTERNS for each in wrapped)
        ):
            lines[at] = line.replace(":", ";", 1)
    return "\n".join(lines)


def _quoted(text: str) -> Iterator[tuple[int, int]]:
    """The spans that quote other messages. One that is only forwarded is read in its turn."""
    import quotequail

    # Its time grows with the square of the length, and a writer's own words come first.
    whole, text = len(text), _without_false_headers(text[:_LONGEST_MAIL])
    position = 0
    for _ in range(_MOST_QUOTES):
        parts = quotequail.unwrap(text[position:]) or {}
        top, inner, bottom = (parts.get(name, "") for name in ("text_top", "text", "text_bottom"))
        start = text.find(top, position) + len(top)
        if parts.get("type", "quote") == "quote" or not _OF_A_MAIL.search(
            opening := text[start : start + 300].lstrip()
        ):
            return
        is_alone = not (top or bottom or position)
        if (is_alone or re.match(r"(?i)\W*(?:begin )?forwarded", opening)) and inner:
            bottom = inner
            if inner not in text:  # It is quoted line by line.
                return
        position = text.rindex(bottom)
        yield start, position if bottom else whole
