"""`--save-themes`: a CSV for a person to edit, whose cells read back to the letter."""

import re
from collections.abc import Sequence
from pathlib import Path

from centrosum.errors import InputError
from centrosum.output.delimited import FORMULA, write_csv
from centrosum.summary import Summary, SummarySentence

FOR_GROUP, PROPOSED = "for_group", "proposed"
COLUMNS = (
    "id",
    "text",
    "label",
    "examples",
    "subject",
    "subject_id",
    FOR_GROUP,
    PROPOSED,
    "rule",
    "subject_rule",
)

# What reading, trimming or a spreadsheet would change, and what would pass for our own marks.
_FRAGILE = r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ud800-\udfff]|\\(?=u[0-9a-f]{4})|^\s|\s\Z"
_FRAGILE += r"|^'(?=\s*[=+\-@])"
_IN_CELL, _IN_EXAMPLE = re.compile(_FRAGILE), re.compile(rf"{_FRAGILE}|\|")
_IN_OWN_CELL = re.compile(rf"(?!\n)(?:{_FRAGILE})")
_ESCAPE = re.compile(r"\\u([0-9a-f]{4})")


def write_codebook(path: Path, summaries: Sequence[Summary]) -> None:
    """New themes are marked as proposed, and code nothing until that mark is cleared."""
    check_name(path)
    rows = [
        _row(summary, theme) | {PROPOSED: proposed}
        for summary in summaries
        for themes, proposed in ((summary.sentences, ""), (summary.new_themes, "yes"))
        for theme in themes
    ]
    own = dict.fromkeys(name for row in rows for name in row if name not in COLUMNS)
    used = [name for name in COLUMNS if name in COLUMNS[:4] or any(row[name] for row in rows)]
    # The rules are long, and not for reading, so they come last.
    header = sorted([*used, *own], key=lambda name: name in ("rule", "subject_rule"))
    write_csv(path, header, ([row.get(name, "") for name in header] for row in rows))


def _row(summary: Summary, theme: SummarySentence) -> dict[str, str]:
    subject = summary.subject_of(theme)
    return {name: _escaped(cell, _IN_OWN_CELL) for name, cell in theme.cells} | {
        "id": _escaped(str(theme.id)),
        "text": _escaped(theme.text),
        "label": _escaped(theme.label),
        "examples": "\n".join(_escaped(text, _IN_EXAMPLE) for text in theme.examples),
        "subject": _escaped(subject.label) if subject else "",
        "subject_id": _escaped(str(subject.id)) if subject else "",
        FOR_GROUP: _escaped(summary.name or ""),
        "rule": " ".join(theme.rules),
        "subject_rule": " ".join(subject.rules) if subject else "",
    }


def check_name(path: Path) -> None:
    if path.suffix.lower() in (".xlsx", ".xls"):
        raise InputError(f"{path}: a codebook is written as CSV; give a name that ends in .csv")


def read_cell(cell: str) -> str:
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), _unguarded(cell))


def read_examples(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, map(read_cell, re.split(r"[\n|]", _unguarded(cell)))))


def _unguarded(cell: str) -> str:
    """Without the apostrophe that kept a spreadsheet from calculating it."""
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell[1:]) else cell


def _escaped(text: str, fragile: re.Pattern[str] = _IN_CELL) -> str:
    return fragile.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
