"""`--themes`: a codebook, as `output.codebook` wrote it or as a person did."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, Self

from centrosum.errors import InputError
from centrosum.output.codebook import COLUMNS, FOR_GROUP, PROPOSED, read_cell, read_examples
from centrosum.readers import as_documents
from centrosum.readers.columns import cell_text
from centrosum.summary import Summary, ThemeId
from centrosum.text.record import Record, folded, key, listed
from centrosum.themes.codebook import Codebook, Rule, Subject, Theme

# A spreadsheet or pandas may have saved 1 as 1.0.
_WHOLE_NUMBER = re.compile(r"(0|[1-9][0-9]{0,14})(?:[.,]0)?")
_FLAGS = dict.fromkeys("yes y true t 1 1.0 x".split(), True) | dict.fromkeys(
    ["", *"no n false f 0 0.0".split()], False
)
_NO_ID = ""


class _Row(NamedTuple):
    theme: Theme
    subject: Subject | None = None
    group: str | None = None


@dataclass(frozen=True)
class GivenCodebook:
    """The rows that a user gave, which may be for several groups."""

    name: str
    rows: tuple[_Row, ...]

    @classmethod
    def of(cls, data: Any) -> Self:
        """From a file's name, a table, a list of statements, or earlier summaries."""
        if isinstance(data, cls):
            return data
        is_file = isinstance(data, str | os.PathLike)
        name = os.fspath(data) if is_file else "the codebook"
        given = [data] if isinstance(data, Summary) else data
        if isinstance(given, list | tuple) and all(isinstance(each, Summary) for each in given):
            rows = [row for summary in given for row in _summary_rows(summary)]
        else:
            rows = list(_table_rows(Path(data) if is_file else data, name))
        if not rows:
            raise InputError(f"{name}: holds no themes; it needs the columns id and text, and rows")
        codebook = cls(name, tuple(rows))
        for group in {row.group for row in rows}:
            codebook._check_ids([row for row in rows if row.group in (None, group)])
        return codebook

    def for_group(self, group: str | None) -> Codebook:
        """The rows for all groups, and this one's own. A codebook of one group serves any."""
        is_shared = len({row.group for row in self.rows}) == 1
        if group is None and not is_shared:
            raise InputError(
                f"{self.name}: holds themes for several groups; group the input as before, "
                f"or keep one group's rows in the column {FOR_GROUP}"
            )
        rows = [row for row in self.rows if is_shared or row.group in (None, group)]
        subjects = _subjects([row.subject for row in rows if row.subject])
        numbers = count(Codebook(tuple(row.theme for row in rows)).next_id)
        themes = (
            replace(
                theme,
                id=next(numbers) if theme.id == _NO_ID else theme.id,
                subject=subjects[_name(subject)].id if subject else None,
            )
            for theme, subject, _ in rows
        )
        # As they were numbered when found, so that ties between subjects fall as they did then.
        listed = sorted(subjects.values(), key=lambda s: s.id if isinstance(s.id, int) else 0)
        return Codebook(tuple(themes), tuple(listed))

    def _check_ids(self, rows: list[_Row]) -> None:
        for name, uses in Counter(row.theme.id for row in rows).items():
            if name != _NO_ID and uses > 1:
                raise InputError(
                    f"{self.name}: two themes have the id {name}; to merge them, "
                    "put the examples of both in one row and delete the other"
                )
        for name in (each.id for row in rows for each in (row.theme, row.subject) if each):
            if ";" in str(name):
                raise InputError(f"{self.name}: the id '{name}' holds ';', which parts ids")


def _name(subject: Subject) -> str:
    """Equal however it was typed: in another case, spacing or Unicode form, or with a stop."""
    return folded(subject.label).rstrip(".")


def _subjects(named: Sequence[Subject]) -> dict[str, Subject]:
    """A subject is known by its name, so that typing another name moves a theme.

    The moved row still has its old subject's id and rule, which stay with the name that most have.
    """
    uses = Counter((_name(each), each.id) for each in named if each.id != _NO_ID)
    ids: dict[str, ThemeId] = {}
    for (name, number), _ in uses.most_common():
        if name not in ids and number not in ids.values():
            ids[name] = number
    numbers = count(1 + max((each.id for each in named if isinstance(each.id, int)), default=0))
    found = {name: each for each in reversed(named) if ids.get(name := _name(each)) == each.id}
    for each in named:
        if (name := _name(each)) not in found:
            found[name] = Subject(
                next(numbers), each.label, each.rules if each.id == _NO_ID else ()
            )
    return {name: found[name] for name in dict.fromkeys(_name(each) for each in named)}


def _summary_rows(summary: Summary) -> Iterator[_Row]:
    subjects = {
        s.id: Subject(s.id, s.label, tuple(map(Rule.parse, s.rules))) for s in summary.subjects
    }
    for each in summary.sentences:
        rules = tuple(map(Rule.parse, each.rules))
        theme = Theme(
            each.id, each.text, each.examples, label=each.label, rules=rules, cells=each.cells
        )
        yield _Row(
            theme, None if each.subject is None else subjects.get(each.subject), summary.name
        )


def _table_rows(data: Any, name: str) -> Iterator[_Row]:
    try:
        documents = list(as_documents(data, text_column="text", keep_records=True, as_written=True))
    except InputError as error:
        hint = "; a codebook has the columns id and text" * ("column" in str(error))
        raise InputError(f"{error}{hint}") from None
    for document in documents:
        if (record := document.record) is None:
            raise InputError(f"{name}: not a table; a codebook has the columns id and text")
        if "id" not in map(key, record.names) and len(record.names) > 1:
            raise InputError(f"{name}: no column is named 'id'; it has {listed(record.names)}")
        try:
            yield from filter(None, [_row(record)])
        except ValueError as error:
            raise InputError(f"{name}: row {document.row} {error}") from None


def _row(record: Record) -> _Row | None:
    known = {key(column): column for column in COLUMNS}
    cells, examples, own = dict.fromkeys(COLUMNS, ""), list[str](), []
    for name, cell in zip(record.names, map(cell_text, record.cells), strict=True):
        if "example" in key(name):
            examples += read_examples(cell)
        elif key(name) in known:
            cells[known[key(name)]] = cell
        elif name.strip():
            own.append((name, read_cell(cell)))
    if (is_proposed := _FLAGS.get(cells[PROPOSED].strip().lower())) is None:
        raise ValueError(f"has '{cells[PROPOSED]}' under {PROPOSED}; write yes or no, or clear it")
    if is_proposed:
        return None
    text, label, subject, group = (
        read_cell(cells[n]) for n in ("text", "label", "subject", FOR_GROUP)
    )
    if not text:
        raise ValueError("has no text; word it or delete it")
    theme = Theme(
        _id(cells["id"]),
        text,
        tuple(examples),
        label=label or None,
        rules=_rules(cells, "rule"),
        cells=tuple(own),
    )
    above = (
        Subject(_id(cells["subject_id"]), subject, _rules(cells, "subject_rule"))
        if subject
        else None
    )
    return _Row(theme, above, group or None)


def _id(cell: str) -> ThemeId:
    number = _WHOLE_NUMBER.fullmatch(written := read_cell(cell))
    return int(number[1]) if number else written


def _rules(cells: dict[str, str], column: str) -> tuple[Rule, ...]:
    try:
        return tuple(map(Rule.parse, cells[column].split()))
    except ValueError:
        raise ValueError(f"has a changed {column}; restore that cell, or clear it") from None
