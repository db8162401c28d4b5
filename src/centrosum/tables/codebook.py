"""`--themes`: a codebook, as `output.codebook` wrote it or as a person did."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from centrosum.errors import InputError
from centrosum.output.codebook import FOR_GROUP, PROPOSED, read_cell, read_examples
from centrosum.readers import as_documents
from centrosum.readers.columns import cell_text
from centrosum.summary import Summary, ThemeId
from centrosum.text.record import key, listed

_WHOLE_NUMBER = re.compile(r"(0|[1-9][0-9]{0,14})")


class Entry(NamedTuple):
    id: ThemeId | None
    text: str
    label: str | None
    examples: tuple[str, ...]
    group: str | None = None


@dataclass(frozen=True)
class Codebook:
    name: str
    entries: tuple[Entry, ...]

    @classmethod
    def of(cls, data: Any) -> Self:
        """From a file's name, a table, a list of statements, or earlier summaries."""
        if isinstance(data, cls):
            return data
        is_file = isinstance(data, str | os.PathLike)
        name = os.fspath(data) if is_file else "the codebook"
        given = [data] if isinstance(data, Summary) else data
        if isinstance(given, list | tuple) and all(isinstance(each, Summary) for each in given):
            entries = [
                Entry(theme.id, theme.text, theme.label, theme.examples, summary.group)
                for summary in given
                for theme in summary.sentences
            ]
        else:
            entries = list(_entries(Path(data) if is_file else data, name))
        if not entries:
            raise InputError(f"{name}: holds no themes; it needs the columns id and text, and rows")
        codebook = cls(name, tuple(entries))
        for group in {entry.group for entry in entries}:
            codebook._check_ids([entry for entry in entries if entry.group in (None, group)])
        return codebook

    def themes(self, group: str | None) -> list[Entry]:
        """Those for all groups, and this one's own. A codebook of one group serves any."""
        groups = {entry.group for entry in self.entries}
        if len(groups) == 1:
            return list(self.entries)
        if group is None:
            raise InputError(
                f"{self.name}: holds themes for several groups; group the input as before, "
                f"or keep one group's rows in the column {FOR_GROUP}"
            )
        return [entry for entry in self.entries if entry.group in (None, group)]

    def _check_ids(self, entries: list[Entry]) -> None:
        seen = set()
        for entry in entries:
            if entry.id is not None and entry.id in seen:
                raise InputError(
                    f"{self.name}: two themes have the id {entry.id}; to merge them, "
                    "put the examples of both in one row and delete the other"
                )
            if ";" in str(entry.id):
                raise InputError(f"{self.name}: the id '{entry.id}' holds ';', which parts ids")
            seen.add(entry.id)


def _entries(data: Any, name: str) -> Iterator[Entry]:
    try:
        documents = list(as_documents(data, text_column="text", keep_records=True))
    except InputError as error:
        hint = "; a codebook has the columns id and text" * ("column" in str(error))
        raise InputError(f"{error}{hint}") from None
    for document in documents:
        if (record := document.record) is None:
            raise InputError(f"{name}: not a table; a codebook has the columns id and text")
        row = {key(n): cell_text(cell) for n, cell in zip(record.names, record.cells, strict=True)}
        if "id" not in row and len(record.names) > 1:
            raise InputError(f"{name}: no column is named 'id'; it has {listed(record.names)}")
        written, text, label, group = (
            read_cell(row.get(key(column), "")) for column in ("id", "text", "label", FOR_GROUP)
        )
        if row.get(PROPOSED, "").strip().lower() not in ("", "no"):
            continue
        if not text:
            raise InputError(f"{name}: row {document.row} has no text; word it or delete it")
        number = int(written) if _WHOLE_NUMBER.fullmatch(written) else written or None
        examples = read_examples(row.get("examples", ""))
        yield Entry(number, text, label or None, examples, group or None)
