"""Taking out what a writer did not say: markup, labels, links, handles and pasted data.

A pattern runs only where a plain search finds its sign, so that clean text costs next to nothing.
"""

import html
import re

from centrosum.prose.edited import Edited
from centrosum.prose.mail import drop_quoted, looks_like_mail

_BLOCK_TAGS = (
    "br|p|div|li|ul|ol|dl|dt|dd|h[1-6]|hr|blockquote|pre|table|thead|tbody|tr|td|th|section|article"
    "|header|footer|figure|figcaption|center|html|head|body"
)
_INLINE_TAGS = (
    "a|b|i|u|s|em|strong|span|font|sup|sub|small|big|code|tt|mark|ins|del|strike|abbr|cite|q|wbr"
    r"|[a-z]:\w+"
)
# A tag has a known name, or an attribute with a value: people also type "<sigh>" and "<a bit>".
_ATTRIBUTES = r"(?:\s+[\w:-]+){1,5}\s*=[^<>]*"
_TAG_END = rf"(?:{_ATTRIBUTES}|\s*/?)>"
_TAG = (
    r"(?is)<(?:!--(?:(?!<!--).)*?-->|[!?](?:doctype|xml)[^<>]*>"
    r"|(?P<unseen>style|script|title)\b[^<>]*>(?:(?!<(?P=unseen)).)*?</(?P=unseen)>"
    rf"|(?P<block>/?(?:{_BLOCK_TAGS}){_TAG_END})"
    rf"|(?:{_INLINE_TAGS})\s*/?>|[a-z][\w:-]*{_ATTRIBUTES}>|/[\w:]+>)"
)
_FORUM_TAG = (
    r"(?i)\[/?(?:(?P<block>h[1-6]|o?list|hr|\*|quote(?:=[^\[\]]*)?)"
    r"|[bu]|(?<=/)i|i(?=\][^\n]{0,300}\[/i\])|img|spoiler|strike|(?:url|color|size)(?:=[^\[\]]*)?)\]"
)
_LABEL = (
    r"(?i)\[(?:(?:deleted|removed|this review was collected[^\[\]]*|(?:image|cid):[^\[\]]*)"
    r"|\[(?:videoid|asin):[^\[\]]*\])\]"
)
_TRANSLATED = r"\(Translated by \w+\)"
_SENT_FROM = (
    r"(?m)(?:Sent from (?:my [\w ,-]{0,20}(?:Phone|phone|iPad|Android|Galaxy|BlackBerry|device)"
    r"|(?:Yahoo |Proton )?Mail|Outlook)|Get Outlook for)[\w ]{0,24}\.?"
    r"(?:<[^<>]*>)?(?=[ \t\r]*$| On )"
)
_ADDRESS = r"""(?:https?://|www\.|pic\.twitter\.com/)[^\s<>"]*[^\s<>"'.,;:!?)\]]"""
_MARKDOWN_LINK = (
    r"!\[[^\[\]\n]*\]\([^\s()]*\)|\[(?=[^\[\]\n]*\]\(https?:[^\s()]*\))|\]\(https?:[^\s()]*\)"
)
_INLINE_DATA = r"data:\w+/[\w.+-]+;base64,(?:[\w+/=]{60,}\r?\n(?=[\w+/=]+\s*(?:\n|$)))*[\w+/=]*"
# Handles before and after what is said. One inside a sentence is a word of it, and loses its "@".
_HANDLE = (
    r"(?m)^[ \t]*(?:RT |\.)?(?:@\w+[:,]?(?:[ \t]+|$))+|(?<=[.!?])(?: (?:via |cc )?@[^\W\d]\w*)+"
    r"|(?: (?:via |cc )?@\w+){1,50}(?=[ \t\r]*$| #)|(?<![\w.])@(?=[^\W\d])"
)
_INVISIBLE = re.compile(r"[\x1b\u200b\u2060\xad\ufffc](?:(?<=\x1b)\[[\d;]*m|(?<!\xad)|(?!\r?\n))")
_LONG_WORD = b"x" * 20
_SHAPES = bytes(ord(" " if byte <= ord(" ") else "x") for byte in range(256))


def clean_raw(edited: Edited, is_cell: bool, lines: bool) -> None:
    """For text that no reader has parsed. With `lines`, no line is added or judged a quote."""
    if "&" in edited.text:
        edited.sub(r"&(?:amp;)*(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,30});", _character)
    if "<" in edited.text:
        edited.sub(_TAG, _in_one_line if lines else _spacing)
    if "[" in edited.text:
        edited.sub(_FORUM_TAG, _in_one_line if lines else _spacing)
        edited.sub(_LABEL)
    if "**" in edited.text:
        bold = re.finditer(r"(?<![\w*])\*\*(?=[^\s*])[^*\n]+(?<=\S)\*\*(?![\w*])", edited.text)
        edited.replace((at, at + 2, "") for each in bold for at in (each.start(), each.end() - 2))
    if "(Translated by" in edited.text:
        # The original, which comes first or under its own label, says the same again.
        if is_cell:
            edited.sub(rf"(?s)\(Original\).*|\A(?!.*\(Original\)).*?{_TRANSLATED}(?=\s*\w)")
        edited.sub(rf"{_TRANSLATED}|\(Original\)\s*.*", " ")
    if "Sent from" in edited.text or "Get Outlook" in edited.text:
        edited.sub(_SENT_FROM)
    if not lines and (is_cell or looks_like_mail(edited.text)):
        drop_quoted(edited)


def clean(edited: Edited) -> None:
    """For any text."""
    if "](" in edited.text:
        edited.sub(_MARKDOWN_LINK)
    if "://" in edited.text or "www." in edited.text or "pic.twitter" in edited.text:
        edited.sub(rf"<{_ADDRESS}>|\({_ADDRESS}\)|(?<![\w@]){_ADDRESS}", _link)
    if "@" in edited.text:
        edited.sub(r"<mailto:[^\s<>]*>")
        edited.sub(_HANDLE)
    if not edited.text.isascii() or "\x1b" in edited.text:
        edited.replace((*mark.span(), "") for mark in _INVISIBLE.finditer(edited.text))
    if _LONG_WORD in edited.text.encode(errors="ignore").translate(_SHAPES):
        edited.sub(_INLINE_DATA)
        # Rules and dot leaders stay, since the layout is judged by them.
        edited.sub(r"([^\s\d=*~_+|:.-])\1{19,}", lambda run: run[1] * 5)
        edited.sub(r"(?<![A-Za-z\d+/])[A-Za-z\d+/]{60,}=*")


def _character(entity: re.Match[str]) -> str:
    single = re.sub(r"^&(?:amp;)+(?=.)", "&", entity[0])
    character = html.unescape(single)
    return character if len(character) < 2 else single


def _spacing(tag: re.Match[str]) -> str:
    # Without its bullet, a short item would pass for a heading.
    is_item = tag[0].lower().startswith(("<li", "[*"))
    return "\n\n" + "• " * is_item if tag["block"] else ""


def _in_one_line(tag: re.Match[str]) -> str:
    return " " if tag["block"] else ""


def _link(link: re.Match[str]) -> str:
    """A link inside a sentence needs a word in its place."""
    start, end = link.span()
    before, after = link.string[max(0, start - 2) : start], link.string[end : end + 6]
    inside = re.fullmatch(r"\w ", before) and re.match(r"[.,?]| (?!http|www|pic\.)[a-z]", after)
    return "[link]" if inside and link[0][0] not in "<(" else ""
