"""A theme before anything is counted."""

from dataclasses import dataclass

from centrosum.summary import Kind, ThemeId

NO_THEME = -1
NON_ANSWER = -2


@dataclass(frozen=True, slots=True)
class Theme:
    """The assignment reads `text` and `examples` alone, so a codebook of them repeats it."""

    text: str
    examples: tuple[str, ...] = ()
    kind: Kind = "composed"
    id: ThemeId | None = None
    """Set by a codebook, as is `label`."""
    label: str | None = None
