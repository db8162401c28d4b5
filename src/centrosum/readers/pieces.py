"""Formatted text that JSON holds in pieces: ["It came ", {"type": "bold", "text": "late"}]."""

from collections.abc import Mapping

from centrosum.text.record import key

_TEXT_FIELDS = ("text", "richtext", "runs", "textentities", "parts", "spans", "ops", "fragments")
# These may as well hold whole records.
_VAGUE_FIELDS = ("content", "body", "message", "comment", "description", "title")
_OWN_TEXT = ("plain_text", "text", "insert")
_INNER = ("content", "children", "elements")
_OF_A_RECORD = frozenset(("id", "author", "user", "date", "rating", "score", "stars", "speaker"))


def joined(name: str, value: object) -> str | None:
    """The whole text, if that is what the field holds."""
    if isinstance(value, dict):
        return _text(value).strip() if value.get("type") in ("doc", "root") else None
    if not isinstance(value, list) or not all(isinstance(item, str | dict) for item in value):
        return None
    objects = [item for item in value if isinstance(item, dict)]
    if not objects or not all(_OF_A_RECORD.isdisjoint(item) for item in objects):
        return None
    is_typed = all("type" in item for item in objects) and key(name) in _VAGUE_FIELDS
    if is_typed or len(objects) < len(value) or key(name) in _TEXT_FIELDS:
        return _text(value).strip() or None
    return None


def _text(piece: object) -> str:
    if isinstance(piece, list):
        return "".join(map(_text, piece))
    if not isinstance(piece, Mapping):
        return piece if isinstance(piece, str) else ""
    for name in _OWN_TEXT:
        if isinstance(text := piece.get(name), str):
            return text
    inner = "".join(_text(piece.get(name)) for name in (*_INNER, "text"))
    return inner + "\n" * (piece.get("type") in ("paragraph", "heading", "hardBreak"))
