"""`centrosum summarize`: flags and exit statuses."""

import argparse
import logging
import re
from pathlib import Path

from centrosum import output
from centrosum.cli.flags import Parser
from centrosum.encoders import ENCODERS
from centrosum.errors import InputError
from centrosum.output.progress import ProgressBar
from centrosum.selection import selector_names

_METHOD_FLAGS = (
    "mode encoder selector checkpoint decoding clusters bandwidth beam language document_vector "
    "summary_vector seed".split()
)
_REQUEST_FLAGS = ("words", "sentences", "query", "lines")

logger = logging.getLogger("centrosum")


def run(argv: list[str]) -> int:
    flags = _parser().parse_intermixed_args(argv)

    from centrosum.jobs.job import Job
    from centrosum.jobs.ranks import find_rank
    from centrosum.jobs.target import check_target
    from centrosum.readers import group_documents, list_files, read_documents

    rank = find_rank()
    if flags.output is not None:
        check_target(flags.output, list_files(flags.inputs))
        if rank.world_size > 1 and "-" in flags.inputs:
            raise InputError("ranks cannot share standard input; save it to a file")
    skipped: list[InputError] = []

    def skip(error: InputError) -> None:
        skipped.append(error)
        if rank.number == 0:
            logger.warning("skipped %s", error)

    documents = read_documents(
        flags.inputs,
        text_column=flags.text_column,
        group_by=flags.group_by,
        per_file=flags.per_file,
        on_unreadable=skip,
        encoding=flags.encoding,
    )
    progress = ProgressBar()
    try:
        failed = Job(
            name=", ".join("standard input" if name == "-" else name for name in flags.inputs[:5]),
            groups=group_documents(progress.counted("Reading", documents)),
            method={name: getattr(flags, name) for name in _METHOD_FLAGS},
            request={name: getattr(flags, name) for name in _REQUEST_FLAGS},
            form=flags.format or output.format_for(flags.output),
            rank=rank,
            progress=progress,
        ).run(flags.output)
    finally:
        progress.clear()
    # torchrun kills every rank when one fails, so only the rank that finishes the job may.
    return InputError.exit_status if failed is not None and (failed or skipped) else 0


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
        description="Summarize text, Markdown, HTML, PDF, DOCX, CSV, TSV, XLSX, JSON or "
        "JSON Lines, with the evidence for each sentence.",
        epilog="example: centrosum summarize reviews.csv --group-by product --output report.html",
    )
    _add_input_flags(parser)
    _add_summary_flags(parser)
    _add_method_flags(parser)
    return parser


def _add_input_flags(parser: Parser) -> None:
    group = parser.add_argument_group("input")
    add = group.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="a file, a folder, or - for standard input")
    add("--text-column", metavar="NAME", help="the column that holds the text, if not obvious")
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
    add("--format", choices=output.FORMATS, help="default: by the name of --output, else text")
    add("--output", type=Path, metavar="FILE", help="write here; an interrupted job resumes")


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
