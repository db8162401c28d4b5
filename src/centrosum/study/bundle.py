"""All the studies of one input, and the same under other questions about its columns."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from centrosum.arrays import Flags, Integers
from centrosum.figures.count import Records
from centrosum.figures.table import Table
from centrosum.study.kept import Kept
from centrosum.study.rows import Rows
from centrosum.study.study import Study
from centrosum.text.sentences import Sentences


@dataclass(frozen=True)
class Unstudied:
    """A group that has rows but no study, such as one without text."""

    place: int
    """Among all the groups."""
    group: str | None
    table: Table
    cause: str


@dataclass(frozen=True)
class Bundle:
    """A study for each group and question. `with_source` tells apart groups that are files."""

    studies: tuple[Study, ...]
    others: tuple[Unstudied, ...] = ()
    with_source: bool = False

    @property
    def groups(self) -> list[tuple[str | None, Table]]:
        return [(each.group, _table(each)) for each in self._members]

    @property
    def _members(self) -> list[Study | Unstudied]:
        found: list[Study | Unstudied] = [*self.studies]
        for each in self.others:
            found.insert(each.place, each)
        return found

    def asked(self, changes: Mapping[str, Any]) -> "Bundle":
        """With these fields of `Asked`. No record is coded again, so a filter keeps the themes."""
        if not changes:
            return self
        tables = _read_again([table for _, table in self.groups], changes)
        studies: list[Study] = []
        others: list[Unstudied] = []
        for each, (table, is_kept) in zip(self._members, tables, strict=True):
            if isinstance(each, Study) and is_kept[each.records.documents].any():
                studies.append(_narrowed(each, table, is_kept))
            elif is_kept.any():
                cause = each.cause if isinstance(each, Unstudied) else "no text to summarize"
                others.append(Unstudied(len(studies) + len(others), each.group, table, cause))
        return Bundle(tuple(studies), tuple(others), self.with_source)


def _table(member: Study | Unstudied) -> Table:
    return member.records.table if isinstance(member, Study) else member.table


def _read_again(tables: list[Table], changes: Mapping[str, Any]) -> Iterator[tuple[Table, Flags]]:
    """A question's groups are read as one, since a column is understood from all of its cells."""
    wholes: dict[str | None, tuple[Table, Integers]] = {}
    for table in tables:
        if table.question not in wholes:
            parts = [each for each in tables if each.question == table.question]
            documents = [document for each in parts for document in each.documents]
            places = np.concatenate([each.places for each in parts])
            order, before = np.argsort(places), table.asked
            if "rating_column" in changes:
                before = replace(before, nps=False, rating_map=None)
            asked = replace(replace(before, where=None), **changes)
            whole = Table.read([documents[at] for at in order], asked)
            if conditions := " and ".join(map(str, before.conditions)):
                note = f"the study holds rows with {conditions}"
                whole = replace(whole, notes=(note, *whole.notes), warnings=(note, *whole.warnings))
            wholes[table.question] = whole, places[order][whole.places]
        whole, places = wholes[table.question]
        is_kept = np.isin(table.places, places)
        found = whole.take(np.searchsorted(places, table.places[is_kept]))
        yield replace(found, places=table.places[is_kept], question=table.question), is_kept


def _narrowed(study: Study, table: Table, is_kept: Flags) -> Study:
    """`table` holds the documents that are kept."""
    if is_kept.all():
        return replace(study, records=replace(study.records, table=table))
    old, units = study.units.sentences, study.units
    stays, documents = is_kept[study.records.documents], np.cumsum(is_kept) - 1
    held = np.flatnonzero(is_kept[old.documents])
    texts, rows = np.unique(old.rows[held], return_inverse=True)
    sentences = Sentences(
        table.documents,
        [old.texts[row] for row in texts.tolist()],
        rows,
        documents[old.documents[held]],
        old.positions[held],
        (np.cumsum(stays) - 1)[old.records[held]],
        old.spans[held],
    )
    left = np.flatnonzero(np.isin(units.owners, texts))
    units = units.take(left)
    reading = replace(units.reading, owners=np.searchsorted(texts, units.owners))
    units = replace(units, reading=reading, sentences=sentences, size=len(texts))
    kept = Kept.of(study.automatic)
    return replace(
        study,
        records=Records.of(table, sentences),
        units=units,
        placed=None,
        matched=None if study.matched is None else units.record_count,
        kept=Kept(kept.themes[left], kept.subjects[left], kept.subject_ids, study.edits),
        numbering=Rows(np.array(study.rows.numbers)[stays].tolist()),
    )
