"""A study's edits in words."""

from collections.abc import Iterable

from centrosum.output.wording import count
from centrosum.review.records import place
from centrosum.study import edits
from centrosum.study.study import Study
from centrosum.summary import ThemeId


def told(study: Study) -> list[str]:
    """The oldest first. A theme is called what it was called at the time."""
    texts = {theme.id: theme.text for theme in study.origin.themes}

    def named(themes: Iterable[ThemeId]) -> str:
        return " and ".join(f"“{texts[name]}”" for name in themes) or "no theme"

    def answered(codes: edits.RowCodes) -> str:
        (row, themes), *others = codes
        return count(len(codes), "record") if others else f"{place(study, row)}: {named(themes)}"

    lines = []
    for edit in study.edits:
        match edit:
            case edits.Rename(name, text):
                lines.append(f"Renamed {named([name])} to “{text}”")
                texts[name] = text
            case edits.Merge((first, *others)):
                lines.append(f"Merged {named(others)} into {named([first])}")
            case edits.Split(kept, new):
                texts[new.id] = new.text
                lines.append(f"Split {named([new.id])} from {named([kept.id])}")
            case edits.Ignore(name):
                lines.append(f"Ignored {named([name])}")
            case edits.Move(name, subject):
                target = f"under “{subject.label}”" if subject else "out of its subject"
                lines.append(f"Moved {named([name])} {target}")
            case edits.Add(theme):
                texts[theme.id] = theme.text
                lines.append(f"Added {named([theme.id])}")
            case edits.Correct(codes):
                lines.append(f"Coded {answered(codes)}")
            case edits.Check(codes):
                lines.append(f"Audited {answered(codes)}")
    return lines


def recoded(before: Study, after: Study) -> int:
    """How many records that nobody answered for have other themes now."""
    return len({row for row, _ in _codes(before) ^ _codes(after)}.difference(after.answers))


def _codes(study: Study) -> set[tuple[int, ThemeId]]:
    rows, themes = study.rows.numbers, study.codebook.themes
    records, indices = (each.tolist() for each in study.coding.pairs)
    return {(rows[record], themes[at].id) for record, at in zip(records, indices, strict=True)}
