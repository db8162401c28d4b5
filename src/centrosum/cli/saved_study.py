"""`centrosum summarize FILE.study`, and the flags that save and correct one."""

import argparse
import logging
from collections.abc import Callable
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from centrosum.cli.flags import Parser
from centrosum.errors import InputError
from centrosum.output.progress import ProgressBar

if TYPE_CHECKING:
    from centrosum.jobs.job import Job
    from centrosum.jobs.output_files import OutputFiles
    from centrosum.study.bundle import Bundle

SUFFIX = ".study"
_SETTLED = (
    "text_column group_by per_file encoding lines language mode words sentences query genre themes "
    "selector clusters bandwidth checkpoint decoding beam document_vector summary_vector seed"
).split()

logger = logging.getLogger("centrosum")


def add_flags(parser: Parser) -> None:
    add = parser.add_argument_group("studies").add_argument
    add("--save-study", type=Path, metavar="FILE.study", help="keep all of it, to review or reuse")
    add(
        "--corrections",
        type=Path,
        metavar="FILE",
        help="with a study as input: learn from a --coded file whose theme_ids were edited",
    )


def is_study(name: str | Path) -> bool:
    return Path(name).suffix.lower() == SUFFIX


def check(flags: argparse.Namespace, parser: Parser) -> bool:
    """Before anything is read. Says whether the input is a study."""
    if flags.save_study and not is_study(flags.save_study):
        raise InputError(f"{flags.save_study}: --save-study takes a name that ends in {SUFFIX}")
    for target in filter(None, (flags.output, flags.coded, flags.save_themes)):
        if is_study(target):
            raise InputError(f"{target}: a study is written by --save-study")
    if not any(map(is_study, flags.inputs)):
        if flags.corrections:
            raise InputError("--corrections needs a study as input; make one with --save-study")
        return False
    if len(flags.inputs) > 1:
        raise InputError("a study is read alone, without other inputs")
    for name in _SETTLED:
        if getattr(flags, name) != parser.get_default(name):
            raise InputError(
                f"--{name.replace('_', '-')} was settled when {flags.inputs[0]} was made; "
                "to change it, summarize the input again"
            )
    return True


def saving_job(path: Path) -> "Callable[..., Job]":
    from centrosum.jobs.studies import StudyJob
    from centrosum.output.target import check_target
    from centrosum.study.store import check_replaceable

    check_target(path, [], "--save-study")
    check_replaceable(path)
    return partial(StudyJob, path=path)


def report(
    flags: argparse.Namespace, files: "OutputFiles", method: dict[str, Any], request: dict[str, Any]
) -> int:
    from centrosum.jobs.studies import StudyJob
    from centrosum.system.ranks import Rank

    bundle, progress = _opened(flags), ProgressBar()
    # Its language was checked when it was made.
    method, files = (
        method | {"language": "en"},
        replace(files, with_source=bundle.with_source),
    )
    job = StudyJob(flags.inputs[0], bundle.groups, method, request, files, Rank(), progress, bundle)
    try:
        return InputError.exit_status if job.run() else 0
    finally:
        progress.clear()


def _opened(flags: argparse.Namespace) -> "Bundle":
    """With the corrections, saved if that is asked for, and then filtered."""
    from centrosum.figures.table import Asked
    from centrosum.study.corrections import corrected
    from centrosum.study.store import open_bundle, save_bundle

    bundle = open_bundle(Path(flags.inputs[0]), flags.encoder)
    if flags.corrections:
        bundle, count = corrected(bundle, flags.corrections)
        hint = f"; --save-study {flags.inputs[0]} keeps them" * bool(count and not flags.save_study)
        logger.info("%s: corrected rows: %d%s", flags.corrections, count, hint)
    given = {field.name: getattr(flags, field.name) for field in fields(Asked)}
    asked = bundle.asked({name: value for name, value in given.items() if value})
    if flags.save_study:
        save_bundle(flags.save_study, bundle)
    return asked
