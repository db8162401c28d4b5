"""The files that a job writes once every group is done: a workbook, coded rows and a codebook."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from centrosum import output
from centrosum.errors import InputError
from centrosum.figures.coded import Coded, Codes, Groups, coded_rows
from centrosum.figures.count import Records
from centrosum.figures.questions import name_of
from centrosum.figures.table import Table
from centrosum.output.codebook import check_name, write_codebook
from centrosum.output.saving import is_spss, write_coded
from centrosum.output.target import check_target, is_device
from centrosum.summary import Summary
from centrosum.system.files import all_or_none, publish
from centrosum.text.sentences import Sentences

Group = tuple[str | None, Table]
_NOTHING = Summary((), 0)


@dataclass(frozen=True)
class OutputFiles:
    """The files that the flags name. `with_source` tells apart groups that are files."""

    output: Path | None
    form: str
    coded: Path | None = None
    codebook: Path | None = None
    with_source: bool = False

    @property
    def workbook(self) -> Path | None:
        return self.output if self.form == "xlsx" else None

    @property
    def needs_rows(self) -> bool:
        return bool(self.workbook or self.coded) or self.form == "html"

    def check(self, inputs: Iterable[Path]) -> None:
        """Before anything is read."""
        flags = {"--output": self.output, "--coded": self.coded, "--save-themes": self.codebook}
        named = {flag: path for flag, path in flags.items() if path is not None}
        inputs = list(inputs) if named else []
        for flag, path in named.items():
            check_target(path, inputs, flag)
            if is_device(path) and (flag != "--output" or self.workbook):
                raise InputError(f"{path}: {flag} needs a file here, not a pipe or a device")
        for one, other in combinations(named, 2):
            if named[one].resolve() == named[other].resolve():
                raise InputError(f"{named[one]}: {one} and {other} need a file each")
        if self.coded and self.coded.suffix.lower() not in (".csv", ".xlsx", ".sav"):
            raise InputError(f"{self.coded}: --coded takes a name that ends in .sav, .csv or .xlsx")
        if self.coded and is_spss(self.coded):
            from centrosum.output.sav import library

            library(self.coded)
        if self.codebook:
            check_name(self.codebook)

    def check_limits(self, groups: Sequence[Group], language: str, lines: bool) -> None:
        """Before the work starts."""
        for path in (self.workbook, self.coded):
            if path and output.format_for(path) == "xlsx":
                from centrosum.output.workbook import check_limits

                parts = [(_uncoded(table, language, lines), _NOTHING) for _, table in groups]
                check_limits(path, coded_rows(parts, self.with_source))
                return

    def write(
        self,
        groups: Sequence[Group],
        summaries: Sequence[Summary],
        title: str,
        finished: tuple[Path, Path] | None = None,
    ) -> None:
        """They belong together, and with the `finished` draft of the output, and its target."""
        with all_or_none():
            self._write(groups, summaries, title)
            if finished:
                publish(*finished)

    def _write(self, groups: Sequence[Group], summaries: Sequence[Summary], title: str) -> None:
        if self.codebook:
            write_codebook(_followed(self.codebook), summaries)
        if self.coded:
            write_coded(_followed(self.coded), _coded(groups, summaries), self.with_source)
        if self.workbook:
            from centrosum.output.workbook import write_workbook

            rows = coded_rows(_coded(groups, summaries), self.with_source)
            write_workbook(_followed(self.workbook), summaries, rows, title)


def _coded(groups: Sequence[Group], summaries: Sequence[Summary]) -> Groups:
    """A group that was not summarized keeps its rows, with no themes."""
    done = {s.name: (s.coded, s) for s in summaries if isinstance(s.coded, Coded)}
    return [done.get(name_of(each)) or (Coded(each[1], Codes()), _NOTHING) for each in groups]


def _uncoded(table: Table, language: str, lines: bool) -> Coded:
    """Running text has a row for each sentence, so it must be split to have any."""
    if all(document.row is not None for document in table.documents):
        return Coded(table, Codes())
    records = Records.of(table, Sentences.split(table.documents, language, lines))
    return Coded(table, Codes(records.documents, records.spans))


def _followed(path: Path) -> Path:
    return path.resolve() if path.is_symlink() else path
