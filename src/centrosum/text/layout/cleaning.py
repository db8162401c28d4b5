"""Taking out what a writer did not say: markup, labels, links, handles and pasted data.

A pattern runs only where a plain search finds its sign, so that clean text costs next to nothing.
"""

import html
import re

from centrosum.text.layout.edited import EditedText
from centrosum.text.layout.mail import drop_quoted, looks_like_mail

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
# What a review site prints before and after the writer's words, and a scraper takes along.
_SITE_OPENING = (
    r"(?i)\A\W{0,4}(?:(?:\w+ ){0,2}(?:un)?verified(?: \w+){0,2} *\|"
    r"|(?:verified|certified) (?:purchase|buyer|review|customer|owner|guest|stay)"
    r"(?: *[\n:·–-]|(?-i: *(?=[A-Z]))))"
)
_SITE_ENDING = re.compile(
    r"(?:(?<=[.!?…\n)])[ (\[]{0,3}"
    r"(?:(?:(?:Read|Show|See|View) (?i:more|less|all|(?:the )?full review)|Full Review|More"
    r"|Continue reading|Mehr (?:lesen|anzeigen)|Weiterlesen|(?:Lire la suite|(?:Leer|Ver) más))"
    r"[ …›»>)\]]{0,3}(?:\.\.\.)?|Was this (?:review )?helpful\?.{0,20}"
    r"|(?:One|[\d,]+)(?: (?:out )?of [\d,]+)? (?:people |person )?"
    r"found this (?:review )?helpful\.?)"
    r"|(?:(?<=…)|(?<=\.\.\.)) ?(?:(?:read|show|see) )?more|(?<![A-Z])(?<![A-Z] )READ MORE"
    r"| (?:Read|Show) [Mm]ore)\s*\Z"
)
_MAY_END_IN_LABEL = re.compile("more|less|all|review|reading|helpful|lesen|anzeigen|suite|más")
# A tracker's comment, as "date;author;words".
_BYLINE = r"(?m)^\d{1,4}[-/.]\w{1,4}[-/.]\d{1,4}[ T]\d\d?:\d\d[^;\n]{0,16};[^;\n]{0,100};"
_CHAT_MARKUP = (
    r"<(?:(?P<person>@[!&]?(?:[UW][A-Z\d]{6,}|\d{15,})|!(?:here|channel|everyone|subteam\^\w+))"
    r"|#(?:[CG][A-Z\d]{6,}|\d{15,})|(?P<icon>a?:\w+:\d+)|(?:https?:|mailto:|!date)[^\s<>|]*(?=\|))"
    r"(?:\|@?(?P<label>[^<>]*))?>"
)
_EMOJI_CODE = r"(?<![\w:])(?::(?:[a-z][a-z\d_-]{1,40}|[+-]1|100):)+(?![\w:])"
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


def clean_raw(edited: EditedText, is_cell: bool, lines: bool) -> None:
    """For text that no reader has parsed. With `lines`, no line is added or judged a quote."""
    if is_cell:
        _drop_site_labels(edited)
    if "<" in edited.text:
        edited.sub(_CHAT_MARKUP, _chat_words)
    if edited.text.count(":") > 1:
        edited.sub(_EMOJI_CODE)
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


def clean(edited: EditedText) -> None:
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


def _drop_site_labels(edited: EditedText) -> None:
    if ";" in edited.text:
        edited.sub(_BYLINE)
    if "ified" in edited.text[:40].lower():
        edited.sub(_SITE_OPENING)
    for _ in range(3):  # One label may follow another.
        if not _MAY_END_IN_LABEL.search(edited.text[-40:].lower()):
            return
        if label := _SITE_ENDING.search(edited.text, max(0, len(edited.text) - 80)):
            edited.replace([(*label.span(), "")])


def _chat_words(markup: re.Match[str]) -> str:
    """A mention becomes a handle, which is dropped unless it is a word of the sentence."""
    if markup["person"]:
        is_all = markup["person"].startswith("!")
        return "@" + re.sub(r"\W", "_", markup["label"] or ("everyone" if is_all else "someone"))
    return markup["label"] or ("" if markup["icon"] else "[link]")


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
