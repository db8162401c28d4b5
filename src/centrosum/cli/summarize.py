"""`centrosum summarize`: flags and exit statuses."""

import argparse
import atexit
import gc
import logging
import re
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path

from centrosum import output
from centrosum.cli import saved_study
from centrosum.cli.flags import Parser, spelled_out
from centrosum.encoders import ENCODERS
from centrosum.errors import InputError, Terminated
from centrosum.figures.dates import DATE_ORDERS, PERIODS
from centrosum.output.progress import ProgressBar
from centrosum.selection import CLUSTERERS, selector_names

_METHOD_FLAGS = (
    "mode encoder selector checkpoint decoding clusters bandwidth beam language document_vector "
    "summary_vector seed cache".split()
)
_REQUEST_FLAGS = ("words", "sentences", "query", "lines", "exact", "genre")
# argparse took these for earlier releases' flags, and later flags would make them ambiguous.
_ABBREVIATIONS = {
    short: flag
    for flag, shorts in {
        "--encoder": "--e --en --enc --enco --encod",
        "--group-by": "--g",
        "--no-cache": "--n",
        "--rating-column": "--r --ra --rat --rati --ratin --rating --rating-",
        "--save-themes": "--sa --sav --save --save-",
        "--text-column": "--t",
        "--words": "--w",
    }.items()
    for short in shorts.split()
}

logger = logging.getLogger("centrosum")


def run(argv: list[str]) -> int:
    return run_with(_parser().parse_intermixed_args(spelled_out(argv, _ABBREVIATIONS)))


def run_with(flags: argparse.Namespace) -> int:
    # The input is millions of objects that all live to the end, so looking for cycles among them
    # is wasted time, at exit too.
    thresholds = gc.get_threshold()
    gc.set_threshold(50_000, 50, 50)
    atexit.register(gc.freeze)
    try:
        with _unwinding_on_signals():
            return _summarize(flags)
    finally:
        gc.set_threshold(*thresholds)


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    def end(number: int, frame: object) -> None:
        raise Terminated(number)

    ending = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
    # Only the main thread may set a handler, and one set by the caller, or by nohup, stays.
    is_main = threading.current_thread() is threading.main_thread()
    taken = [each for each in ending if is_main and signal.getsignal(each) == signal.SIG_DFL]
    for each in taken:
        signal.signal(each, end)
    try:
        yield
    finally:
        for each in taken:
            signal.signal(each, signal.SIG_DFL)


def _summarize(flags: argparse.Namespace) -> int:
    from centrosum.figures.questions import question_groups, questions
    from centrosum.figures.table import Asked, Table
    from centrosum.jobs.job import Job
    from centrosum.jobs.output_files import OutputFiles
    from centrosum.readers import list_files, read_documents
    from centrosum.study.given_codebook import GivenCodebook
    from centrosum.system.ranks import Rank, find_rank

    rank, form = find_rank(), flags.format or output.format_for(flags.output)
    files = OutputFiles(flags.output, form, flags.coded, flags.save_themes, flags.per_file)
    opens_study = saved_study.check(flags, _parser())
    files.check(list_files([*flags.inputs, *filter(None, [flags.themes, flags.corrections])]))
    if rank.number and (opens_study or flags.save_study):
        return 0  # A study is one process's work.
    if flags.output is not None and rank.world_size > 1 and "-" in flags.inputs:
        raise InputError("ranks cannot share standard input; save it to a file")
    columns = questions(flags.text_column)
    if len(columns) > 1 and "-" in flags.inputs:
        raise InputError("standard input is read once, for one --text-column; save it to a file")
    if rank.number == 0:
        _warn_of_surprises(flags)
    method = {name: getattr(flags, name) for name in _METHOD_FLAGS}
    request = {name: getattr(flags, name) for name in _REQUEST_FLAGS}
    if opens_study:
        return saved_study.report(flags, files, method, request)
    asked = Asked(**{field.name: getattr(flags, field.name) for field in fields(Asked)})
    job = saved_study.saving_job(flags.save_study) if flags.save_study else Job
    codebook = None if flags.themes is None else GivenCodebook.of(flags.themes)
    if codebook and not (flags.group_by or flags.per_file or len(columns) > 1):
        codebook.for_group(None)
    skipped: list[InputError] = []

    def skip(error: InputError) -> None:
        skipped.append(error)
        if rank.number == 0:
            logger.warning("skipped %s", error)

    def groups(column: str | None) -> Iterator[tuple[str | None, Table]]:
        documents = read_documents(
            flags.inputs,
            text_column=column,
            group_by=flags.group_by,
            per_file=flags.per_file,
            on_unreadable=skip,
            encoding=flags.encoding,
            keep_records=asked.needs_records or files.needs_rows or bool(flags.save_study),
        )
        return Table.read(progress.counted("Reading", documents), asked).groups()

    progress = ProgressBar()
    try:
        failed = job(
            name=", ".join("standard input" if name == "-" else name for name in flags.inputs[:5]),
            groups=list(question_groups(columns, groups)),
            method=method,
            request=request | {"themes": codebook},
            files=files,
            rank=Rank() if flags.save_study else rank,
            progress=progress,
        ).run()
    finally:
        progress.clear()
    # torchrun kills every rank when one fails, so only the rank that finishes the job may.
    return InputError.exit_status if failed is not None and (failed or skipped) else 0


def _warn_of_surprises(flags: argparse.Namespace) -> None:
    suffix = flags.output.suffix.lower() if flags.output and flags.format is None else None
    if suffix in (".csv", ".sav"):
        told = "%s gets plain text; --coded FILE%s writes each record with its themes"
        logger.warning(told, flags.output, suffix)
    if flags.indicators and not (flags.coded or suffix == ".xlsx"):
        logger.warning("--indicators adds columns to the coded rows; name a file with --coded")
    clusters = flags.clusters or flags.bandwidth or flags.decoding == "plain"
    if flags.save_themes and not flags.themes and (clusters or flags.selector in CLUSTERERS):
        logger.warning("a codebook cannot repeat this selector's clusters; its counts will differ")


def _count(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1 up, not '{value}'")
    return int(value)


def _language(value: str) -> str:
    if not re.fullmatch(r"[A-Za-z]{2,3}([-_]\w+)*", value):
        raise argparse.ArgumentTypeError(f"must be a code such as en, de or zh, not '{value}'")
    return value


def _query(value: str) -> str:
    if not value.strip():
        raise argparse.ArgumentTypeError("must not be empty")
    return value


def _parser() -> Parser:
    parser = Parser(
        prog="centrosum summarize",
        usage="%(prog)s INPUT... [options]",
        description="Summarize tables (CSV, TSV, XLSX, Parquet, SAV, JSON, JSON Lines), documents "
        "(text, Markdown, HTML, PDF, DOCX) or transcripts (VTT, SRT), gzipped or not, into themes "
        "with their counts and evidence.",
        epilog="example: centrosum summarize reviews.csv --group-by product --output report.html",
    )
    _add_output_flags(parser)
    add_study_making_flags(parser)
    saved_study.add_flags(parser)
    return parser


def add_study_making_flags(parser: Parser) -> None:
    _add_input_flags(parser)
    _add_summary_flags(parser)
    _add_table_flags(parser)
    _add_method_flags(parser)


def _add_output_flags(parser: Parser) -> None:
    add = parser.add_argument_group("output").add_argument
    add("--format", choices=output.FORMATS, help="default: by the name of --output, else text")
    add(
        "--output",
        type=Path,
        metavar="FILE",
        help="write here, .xlsx for a workbook; an interrupted job resumes",
    )
    add("--coded", type=Path, metavar="FILE", help="write rows with themes: .csv, .xlsx or .sav")
    add("--save-themes", type=Path, metavar="FILE.csv", help="write the themes as a codebook")


def _add_input_flags(parser: Parser) -> None:
    group = parser.add_argument_group("input")
    add = group.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="a file, a folder, or - for standard input")
    add(
        "--text-column",
        action="append",
        metavar="NAME",
        help="the column that holds the text, if not obvious; repeat it for several questions",
    )
    grouping = group.add_mutually_exclusive_group().add_argument
    grouping("--group-by", metavar="NAME", help="one summary for each value of this column")
    grouping("--per-file", action="store_true", help="one summary for each file")
    add("--encoding", metavar="NAME", help="of text files, such as cp1250, if it is misread")
    add("--lines", action="store_true", help="take each line as one sentence, as it stands")
    add(
        "--language",
        type=_language,
        metavar="CODE",
        help="such as de or zh; beyond English, extractive only",
    )


def _add_summary_flags(parser: Parser) -> None:
    group = parser.add_argument_group("summary")
    add = group.add_argument
    add(
        "--mode",
        choices=("abstractive", "extractive"),
        help="write sentences (the default, where possible) or pick them from the input",
    )
    length = group.add_mutually_exclusive_group().add_argument
    length("--words", type=_count, metavar="N", help="at most N words")
    length("--sentences", type=_count, metavar="N", help="exactly N sentences, if there are N")
    add("--query", type=_query, metavar="TEXT", help="summarize only what is said about this")
    add(
        "--genre",
        choices=("feedback", "prose"),
        help="count themes, or pick a document's key sentences; by default a guess",
    )
    add("--exact", action="store_true", help="count every sentence of a large group; slower")


def _add_table_flags(parser: Parser) -> None:
    add = parser.add_argument_group("tables").add_argument
    add("--where", action="append", metavar="EXPR", help="keep rows such as 'stars<=2'; repeatable")
    add("--rating-column", metavar="NAME", help="give each theme its mean of this column")
    add("--rating-map", metavar="MAP", help="read worded ratings, as in 'Poor=1,Fair=2,Good=3'")
    add("--nps", action="store_true", help="give the Net Promoter Score of ratings from 0 to 10")
    add("--weight-column", metavar="NAME", help="weight shares, ratings and tests by this column")
    add(
        "--compare-by",
        metavar="NAME[:PERIOD]",
        help=f"count one set of themes for each value, or for each {', '.join(PERIODS)}",
    )
    add("--date-order", choices=DATE_ORDERS, help="how to read a date such as 03/04/2026")
    add("--indicators", action="store_true", help="give coded rows a 0 or 1 for each theme")
    add("--themes", metavar="FILE.csv", help="code by this codebook, and list new themes apart")


def _add_method_flags(parser: Parser) -> None:
    add = parser.add_argument_group("method").add_argument
    add(
        "--encoder",
        metavar="NAME",
        help=f"{', '.join(ENCODERS)}, or a sentence-transformers model or folder",
    )
    add("--selector", metavar="NAME", help=", ".join(selector_names()))
    add("--clusters", type=_count, metavar="K", help="the number of clusters")
    add("--bandwidth", type=float, metavar="B", help="the bandwidth of mean shift")
    add("--checkpoint", type=Path, metavar="DIR", help="a trained decoder, with its encoder")
    add(
        "--decoding",
        choices=("grounded", "plain"),
        default="grounded",
        help="hold the decoder to the input's wording (the default), or let it run free",
    )
    add("--beam", type=_count, metavar="N", help="the beam's width; 1 is greedy")
    for whole in ("document", "summary"):
        add(
            f"--{whole}-vector",
            choices=("average", "text"),
            default="average",
            help=f"average the {whole}'s sentence vectors (the default), or encode its whole text",
        )
    add("--seed", type=int, default=0, metavar="N", help="for clustering and sampling (default 0)")
    add("--no-cache", dest="cache", action="store_false", help="neither reuse nor keep vectors")
