"""A sentence as it is embedded and shown."""

import re

from centrosum.text.speech import without_fillers
from centrosum.text.spelling import unstretched, unwrapped
from centrosum.text.tokens import capitalize, tidy

_UNTIDY = re.compile(r" (?: |[.,!?;:](?!\S)|n't|'s)")
# Ligatures, and the pairs that UTF-8 turns into when another program has misread it.
_GARBLED = re.compile(r"[\ufb00-\ufb06]|[ÂÃÄÅÐÑâð√‚¬ÔïŸ][^\x00-\x7f]")


def cleaned_sentence(sentence: str, language: str, is_speech: bool) -> str:
    if not sentence.isascii() and _GARBLED.search(sentence):
        import ftfy

        sentence = ftfy.fix_text(
            sentence, unescape_html=False, uncurl_quotes=False, fix_character_width=False
        )
    if not sentence.isprintable():
        sentence = unwrapped(sentence.replace("\xad", "-"))
    if language != "en":
        return " ".join(re.sub(r"([^\W\d])\1{4,}", r"\1\1", sentence).split())
    if is_speech:
        return capitalize(tidy(without_fillers(tidy(sentence))))
    if _has_run(sentence):
        return tidy(unstretched(sentence))
    return tidy(sentence) if _UNTIDY.search(sentence) else sentence


def _has_run(text: str) -> bool:
    """Whether three bytes in a row are equal; a pattern would cost as much as splitting does."""
    number = int.from_bytes(data := text.encode(errors="ignore"))
    return b"\0\0" in (number ^ number >> 8).to_bytes(len(data))
