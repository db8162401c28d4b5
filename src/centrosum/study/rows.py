"""The rows and ids by which a user names a study's records and themes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

from centrosum.errors import InputError
from centrosum.figures.count import Records
from centrosum.study.edits import Answer, RowCodes
from centrosum.summary import ThemeId
from centrosum.themes.codebook import Codebook, Theme


@dataclass(frozen=True, eq=False)
class Rows:
    """`numbers` has each record's row, from 1. `blank` rows hold no text, and so no record."""

    numbers: list[int]
    blank: frozenset[int] = frozenset()

    @classmethod
    def of(cls, records: Records) -> "Rows":
        """Rows of several files are numbered through, and so are running text's sentences."""
        rows = [document.row or 0 for document in records.table.documents]
        if not all(rows):
            return cls(list(range(1, len(records) + 1)))
        if len(set(rows)) < len(rows):
            rows = (records.table.places + 1).tolist()
        numbers = [rows[at] for at in records.documents.tolist()]
        return cls(numbers, frozenset(rows).difference(numbers))

    @cached_property
    def records(self) -> dict[int, int]:
        return {row: record for record, row in enumerate(self.numbers)}

    def record(self, row: int) -> int:
        if not isinstance(row, Integral) or row not in self.records:
            cause = "holds no text" if row in self.blank else "is not in the study"
            raise InputError(f"row {row!r} {cause}; rows are whole numbers from 1")
        return self.records[row]

    def by_record(self, answers: Mapping[int, Answer]) -> dict[int, Answer]:
        return {self.records[row]: each for row, each in answers.items() if row in self.records}

    def codes(self, given: Mapping[int, Any], codebook: Codebook) -> RowCodes:
        """Checked, and in the codebook's own ids."""
        if not hasattr(given, "items"):
            raise InputError("give each row with all of its theme ids, as in {12: [3], 40: []}")
        found = []
        for row, names in given.items():
            try:
                ids = theme_ids(codebook, names)
            except InputError as error:
                raise InputError(f"row {row}: {error}") from None
            if ids or row not in self.blank:
                found.append((self.numbers[self.record(row)], ids))
        return tuple(found)


def theme_named(codebook: Codebook, name: object) -> Theme:
    """By its id, as a number or as typed."""
    wanted = str(name).strip()
    for same in (str, str.casefold):
        for theme in codebook.themes:
            if same(str(theme.id)) == same(wanted):
                return theme
    ids = ", ".join(str(theme.id) for theme in codebook.themes)
    raise InputError(f"no theme has the id {wanted[:40]!r}; the ids are {ids or 'none'}")


def theme_ids(codebook: Codebook, names: object) -> tuple[ThemeId, ...]:
    several = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    return tuple(dict.fromkeys(theme_named(codebook, name).id for name in several))
