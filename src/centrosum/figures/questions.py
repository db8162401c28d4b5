"""Several text columns of one table. Each is summarized as a group of its own."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from centrosum.figures.table import Table
from centrosum.summary import joined_name
from centrosum.text.record import key

Group = tuple[str | None, Table]


def questions(text_column: str | Sequence[str] | None) -> list[str | None]:
    """Each once, as it was first spelled. None leaves the choice to the reader."""
    if not isinstance(text_column, list | tuple):
        return [text_column]  # type: ignore[list-item]
    spelled: dict[object, str | None] = {}
    for name in text_column or [None]:
        spelled.setdefault(key(name) if isinstance(name, str) else None, name)
    return list(spelled.values())


def question_groups(
    columns: Sequence[str | None], read: Callable[[str | None], Iterable[Group]]
) -> Iterator[Group]:
    for column in columns:
        for group, table in read(column):
            yield group, replace(table, question=column) if len(columns) > 1 else table


def name_of(group: Group) -> str | None:
    """As `Summary.name`."""
    return joined_name(group[1].question, group[0])
