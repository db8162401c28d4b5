"""`centrosum analyze`: study encoders' vector spaces on a benchmark."""

import sys
from pathlib import Path

from centrosum.cli.flags import Parser
from centrosum.corpora import BENCHMARKS
from centrosum.corpora.topic import SPLITS
from centrosum.encoders import DEFAULT_ENCODER
from centrosum.errors import InputError


def _parser() -> Parser:
    parser = Parser(
        prog="centrosum analyze",
        description="Relate sentence vectors to good summaries: a table, JSON and five plots.",
    )
    add = parser.add_argument
    add("--corpus", required=True, help=f"{', '.join(BENCHMARKS)}, a DUC folder or JSON Lines")
    add("--split", choices=SPLITS, default="all", help="default: all")
    add("--encoder", nargs="+", default=[DEFAULT_ENCODER], metavar="NAME", help="one or several")
    add("--words", type=int, default=100, metavar="N", help="summary length (default: 100)")
    add("--document-vector", choices=("average", "text"), default="average")
    add("--output", type=Path, default=Path("results", "analysis"), metavar="DIR")
    add("--page", type=Path, metavar="FILE", help="also rewrite this Markdown page's table")
    return parser


def run(argv: list[str]) -> int:
    flags = _parser().parse_args(argv)
    if flags.words < 1:
        raise InputError(f"--words must be at least 1, not {flags.words}")
    if flags.output.is_file():
        raise InputError(f"{flags.output}: --output must be a folder, and this is a file")

    from centrosum.research.evaluation.analysis_report import analyze

    whole_text = flags.document_vector == "text"
    asked = (flags.corpus, flags.split, flags.encoder, flags.words, whole_text)
    sys.stdout.write(analyze(*asked, flags.output, flags.page))
    return 0
