"""`centrosum evaluate`: score one system, a file of summaries, or a grid."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path

from centrosum.cli.flags import Parser
from centrosum.corpora import BENCHMARKS, load_benchmark
from centrosum.corpora.topic import SPLITS
from centrosum.errors import InputError, import_extra
from centrosum.evaluation.systems import OPTIONS, System
from centrosum.files import write_text
from centrosum.selection import selector_names

_ROUGE_FLAGS = ("no_stem", "truncate", "jackknife", "exceptions")
_GRID_FLAGS = ("only", "fresh", "time", "page")


def _parser() -> Parser:
    parser = Parser(prog="centrosum evaluate", description="Score summaries against references.")
    add = parser.add_argument
    add("--corpus", help=f"{', '.join(BENCHMARKS)}, a DUC folder or a JSON Lines file")
    add("--split", choices=SPLITS, default="test", help="default: test")
    add("--judges", action="store_true", help="also GPT-2 loss and entailment (a 2 GB download)")
    add("--per-topic", action="store_true", help="also each topic's scores and summary")
    add("--format", choices=("text", "json"), help="json always holds every topic")
    add("--output", type=Path, metavar="PATH", help="a file; for a grid, a folder (results/NAME)")

    add = parser.add_argument_group("what to score (by default, centrosum)").add_argument
    add("--summaries", type=Path, metavar="FILE", help="JSON Lines with id and summary")
    add("--peer", metavar="NAME", help="sumy-lexrank and others, kmeans-recipe, bart or oracle")
    add("--words", type=int, metavar="N", help="at most this many words")
    add("--sentences", type=int, metavar="N", help="exactly this many sentences")
    add("--mode", choices=("abstractive", "extractive"))
    add("--encoder", metavar="NAME")
    add("--selector", metavar="NAME", help=", ".join(selector_names()))
    add("--clusters", type=int, metavar="K")
    add("--bandwidth", type=float, metavar="B")
    add("--checkpoint", metavar="DIR")
    add("--decoding", choices=("grounded", "plain"))
    add("--beam", type=int, metavar="N")
    add("--document-vector", choices=("average", "text"))
    add("--summary-vector", choices=("average", "text"))
    add("--language", metavar="CODE")
    add("--query", metavar="TEXT")
    add("--seed", type=int, metavar="N")
    add("--lines", action="store_true", help="each line of a document is one sentence")

    add = parser.add_argument_group("ROUGE (by default, ROUGE-1.5.5's -m -f A)").add_argument
    add("--no-stem", action="store_true")
    add("--truncate", type=int, metavar="N", help="cut summaries and references to N words")
    add("--jackknife", action="store_true", help="average over sets with one reference left out")
    add("--exceptions", type=Path, metavar="PATH", help="WordNet's .exc files, for irregular forms")

    add = parser.add_argument_group("grids").add_argument
    add("--config", metavar="FILE", help="an experiment's YAML, or paper1, paper2, comparison")
    add("--only", nargs="+", metavar="NAME", help="run these systems; others show as stored")
    add("--fresh", action="store_true", help="discard what is stored of the systems that run")
    add("--time", action="store_true", help="time the systems that run, on three topics")
    add("--page", type=Path, metavar="FILE", help="also rewrite this Markdown page's tables")
    return parser


def run(argv: list[str]) -> int:
    flags = _parser().parse_args(argv)
    sys.stdout.write(_score(flags) if flags.config is None else _grid(flags))
    return 0


def _refuse(flags: argparse.Namespace, names: tuple[str, ...], why: str) -> None:
    for name in names:
        if getattr(flags, name) is not None and getattr(flags, name) is not False:
            raise InputError(f"--{name.replace('_', '-')} {why}")


def _score(flags: argparse.Namespace) -> str:
    _refuse(flags, _GRID_FLAGS, "needs --config")
    if flags.corpus is None:
        raise InputError("give --corpus, or --config for a grid")
    if flags.summaries:
        _refuse(flags, OPTIONS, "does not apply to --summaries, which are scored as they are")
    if flags.output and flags.output.is_dir():
        raise InputError(f"{flags.output}: --output must be a file, and this is a folder")
    inputs = [Path(path).resolve() for path in (flags.corpus, flags.summaries) if path]
    if flags.output and flags.output.resolve() in inputs:
        raise InputError(f"{flags.output}: --output would overwrite an input")
    system = System(**{name: getattr(flags, name) for name in OPTIONS})
    topics = load_benchmark(flags.corpus, flags.split)
    if flags.lines:
        topics = [replace(topic, lines=True) for topic in topics]

    from centrosum.evaluation.results import Result, read_summaries
    from centrosum.evaluation.rouge import RougeSettings
    from centrosum.evaluation.single import as_text, summarize_all

    settings = RougeSettings(not flags.no_stem, flags.truncate, flags.jackknife, flags.exceptions)
    if flags.judges:
        import_extra("transformers", "judges", "--judges")
    if flags.summaries:
        summaries = read_summaries(flags.summaries, topics)
        described = {"summaries": str(flags.summaries)}
    else:
        summaries, described = summarize_all(system, topics), system.options
    result = Result(topics, summaries, settings, flags.judges)
    result.warn_of_blind_spots()
    record = result.to_json(corpus=flags.corpus, split=flags.split, system=described)
    as_json = flags.format == "json" or (
        flags.format is None and flags.output and flags.output.suffix == ".json"
    )
    text = json.dumps(record, indent=1) + "\n" if as_json else as_text(record, flags.per_topic)
    if flags.output is None:
        return text
    write_text(flags.output, text)
    return ""


def _grid(flags: argparse.Namespace) -> str:
    single = (*OPTIONS, *_ROUGE_FLAGS, "summaries", "lines", "format", "per_topic")
    _refuse(flags, single, "does not go with --config, whose file holds the settings")

    from centrosum.evaluation.experiment import load_experiment
    from centrosum.evaluation.grid import Grid
    from centrosum.evaluation.report import run_and_report

    experiment = load_experiment(flags.config)
    if flags.corpus is not None:
        experiment = experiment.on(flags.corpus)
    folder = flags.output or Path("results", experiment.name)
    only = flags.only or ()
    grid = Grid(experiment, folder, flags.split, only, flags.fresh, flags.time, flags.judges)
    return run_and_report(grid, flags.page)
