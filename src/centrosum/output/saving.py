"""Results as files, for a program and for the command alike."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from centrosum import output
from centrosum.errors import InputError
from centrosum.figures.coded import Coded, Groups, added_columns, coded_rows, column_labels
from centrosum.output.codebook import write_codebook
from centrosum.output.delimited import write_csv
from centrosum.output.target import check_target
from centrosum.summary import Summary
from centrosum.system.files import atomic_path

Results = Summary | Iterable[Summary]


def save(results: Results, path: str | Path, title: str = "") -> None:
    """Write a workbook, a report, JSON Lines or plain text, by the file's name.

    `results` is a summary, or those of one call of `summarize_groups`. `title` names the input.
    """
    summaries, target = _checked(results, path)
    if target.suffix.lower() == ".csv":
        raise InputError(f"{path}: a CSV is written by save_coded or by save_themes")
    if is_spss(target):
        raise InputError(f"{path}: an SPSS file is written by save_coded")
    if (form := output.format_for(target)) == "xlsx":
        from centrosum.output.workbook import write_workbook

        write_workbook(target, summaries, coded_rows(_groups(summaries)), title)
        return
    with atomic_path(target) as draft, draft.open("w", encoding="utf-8", newline="\n") as stream:
        output.write(summaries, form, stream, title=title)


def save_coded(results: Results, path: str | Path) -> None:
    """Write the input's rows with their themes: as .xlsx or .sav by the name, or else as CSV."""
    summaries, target = _checked(results, path)
    write_coded(target, _groups(summaries))


def save_themes(results: Results, path: str | Path) -> None:
    """Write a codebook, as CSV, which `themes=` reads."""
    summaries, target = _checked(results, path)
    write_codebook(target, summaries)


def write_coded(path: Path, groups: Groups, with_source: bool = False) -> None:
    rows = coded_rows(groups, with_source)
    if output.format_for(path) == "xlsx":
        from centrosum.output import workbook

        workbook.write_coded(path, rows)
    elif is_spss(path):
        from centrosum.output.sav import write_sav

        write_sav(path, rows, column_labels(groups), list(added_columns(groups)))
    else:
        write_csv(path, *rows)


def is_spss(path: Path) -> bool:
    return path.suffix.lower() == ".sav"


def _checked(results: Results, path: str | Path) -> tuple[list[Summary], Path]:
    summaries = [results] if isinstance(results, Summary) else list(results)
    tables = [each.coded.table for each in summaries if isinstance(each.coded, Coded)]
    sources = {document.source for table in tables for document in table.documents}
    # A workbook's source ends with its sheet.
    names = {name for s in sources if s for name in (s, s.rpartition(" [")[0]) if name}
    check_target(Path(path), map(Path, names), "saving")
    return summaries, Path(path).resolve()


def _groups(summaries: Sequence[Summary]) -> Groups:
    groups = [(each.coded, each) for each in summaries if isinstance(each.coded, Coded)]
    if len(groups) < len(summaries):
        raise InputError("only a summary that a Summarizer returned has coded rows")
    return groups
