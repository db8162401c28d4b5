"""`centrosum evaluate`: score themes, one system's summaries, or a grid."""

import argparse
import json
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from centrosum.cli.flags import Parser
from centrosum.corpora import BENCHMARKS, load_benchmark
from centrosum.corpora.labelled import labelled_files, read_labelled
from centrosum.corpora.topic import SPLITS
from centrosum.errors import InputError, import_extra
from centrosum.research.evaluation.systems import OPTIONS, System, tracked
from centrosum.selection import selector_names
from centrosum.system.files import write_text

_ROUGE_FLAGS = ("no_stem", "truncate", "jackknife", "exceptions")
_GRID_FLAGS = ("fresh", "time", "page")


def _parser() -> Parser:
    parser = Parser(
        prog="centrosum evaluate",
        description="Score themes against labels, or summaries against references.",
    )
    add = parser.add_argument
    corpora = f"{', '.join(BENCHMARKS)}, a DUC folder, a JSON Lines file, or labelled files"
    add("--corpus", nargs="+", default=[], help=corpora)
    add("--split", choices=SPLITS, default="test", help="default: test")
    add("--judges", action="store_true", help="also GPT-2 loss and entailment (a 2 GB download)")
    add("--per-topic", action="store_true", help="also each topic's scores and summary")
    add("--format", choices=("text", "json"), help="json always holds every topic")
    add("--output", type=Path, metavar="PATH", help="a file; for a grid, a folder (results/NAME)")

    add = parser.add_argument_group("what to score (by default, centrosum)").add_argument
    add("--summaries", type=Path, metavar="FILE", help="JSON Lines with id and summary")
    add("--peer", metavar="NAME", help="sumy-lexrank and others, kmeans-recipe, bart or oracle")
    add(
        "--only", nargs="+", metavar="NAME", help="a grid's systems; or centrosum, kmeans, bertopic"
    )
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

    add = parser.add_argument_group("themes, where --corpus has labels").add_argument
    add("--label-column", metavar="NAME", help="read a table, whose labels are parted by ;")
    add("--text-column", metavar="NAME", help="that table's text, where it is not obvious")

    add = parser.add_argument_group("ROUGE (by default, ROUGE-1.5.5's -m -f A)").add_argument
    add("--no-stem", action="store_true")
    add("--truncate", type=int, metavar="N", help="cut summaries and references to N words")
    add("--jackknife", action="store_true", help="average over sets with one reference left out")
    add("--exceptions", type=Path, metavar="PATH", help="WordNet's .exc files, for irregular forms")

    add = parser.add_argument_group("grids").add_argument
    add("--config", metavar="FILE", help="an experiment's YAML, or paper1, paper2, comparison")
    add("--fresh", action="store_true", help="discard what is stored of the systems that run")
    add("--time", action="store_true", help="time the systems that run, on three topics")
    add("--page", type=Path, metavar="FILE", help="also rewrite this Markdown page's tables")
    return parser


def run(argv: list[str]) -> int:
    flags = _parser().parse_args(argv)
    if flags.label_column is None:
        _refuse(flags, ("text_column",), "needs --label-column")
    labelled = [] if flags.config else _labelled(flags)
    if len(flags.corpus) > 1 and not labelled:
        raise InputError("--corpus takes several files only where they are labelled with themes")
    if flags.config is not None:
        text = _grid(flags)
    else:
        text = _themes(flags, labelled) if labelled else _summaries(flags)
    sys.stdout.write(text)
    return 0


def _labelled(flags: argparse.Namespace) -> list[Path]:
    paths = {name: Path(name).expanduser() for name in flags.corpus}
    if flags.label_column is not None:
        return list(paths.values())
    try:
        found = [[] if name in BENCHMARKS else labelled_files(path) for name, path in paths.items()]
    except InputError as error:
        raise InputError(f"{error}; a table of labelled rows needs --label-column") from error
    if any(found) and not all(found):
        raise InputError(f"{list(paths)[found.index([])]}: no file that is labelled with themes")
    return [file for files in found for file in files]


def _refuse(flags: argparse.Namespace, names: tuple[str, ...], why: str) -> None:
    for name in names:
        if getattr(flags, name) is not None and getattr(flags, name) is not False:
            raise InputError(f"--{name.replace('_', '-')} {why}")


def _one_system(flags: argparse.Namespace, *inputs: str | Path | None) -> System:
    _refuse(flags, _GRID_FLAGS, "needs --config")
    if flags.output and flags.output.is_dir():
        raise InputError(f"{flags.output}: --output must be a file, and this is a folder")
    if flags.output and flags.output.resolve() in [Path(p).resolve() for p in inputs if p]:
        raise InputError(f"{flags.output}: --output would overwrite an input")
    return System(**{name: getattr(flags, name) for name in OPTIONS})


def _deliver(
    flags: argparse.Namespace, record: dict[str, Any], as_text: Callable[[Any, bool], str]
) -> str:
    """What is left to print."""
    by_suffix = "json" if flags.output and flags.output.suffix == ".json" else "text"
    as_json = (flags.format or by_suffix) == "json"
    text = json.dumps(record, indent=1) + "\n" if as_json else as_text(record, flags.per_topic)
    if flags.output is None:
        return text
    write_text(flags.output, text)
    return ""


def _themes(flags: argparse.Namespace, paths: list[Path]) -> str:
    for_summaries = (*_ROUGE_FLAGS, "summaries", "judges", "lines", "peer")
    _refuse(flags, for_summaries, "scores summaries, and this corpus is labelled with themes")
    system = _one_system(flags, *paths)

    from centrosum.research.evaluation import themes

    if flags.label_column is None:
        split, files = flags.split, {path: read_labelled(path, flags.split) for path in paths}
    else:
        columns = (flags.label_column, flags.text_column)
        split, files = "all", {path: [themes.read_table(path, *columns)] for path in paths}
    return _deliver(flags, themes.evaluate(files, system, flags.only or (), split), themes.as_table)


def _summaries(flags: argparse.Namespace) -> str:
    _refuse(flags, ("only",), "needs --config, or a corpus that is labelled with themes")
    if not flags.corpus:
        raise InputError("give --corpus, or --config for a grid")
    if flags.summaries:
        _refuse(flags, OPTIONS, "does not apply to --summaries, which are scored as they are")
    (corpus,) = flags.corpus
    system = _one_system(flags, corpus, flags.summaries)
    topics = load_benchmark(corpus, flags.split)
    if flags.lines:
        topics = [replace(topic, lines=True) for topic in topics]

    from centrosum.research.evaluation.results import Result, read_summaries
    from centrosum.research.evaluation.rouge import RougeSettings
    from centrosum.research.evaluation.single import as_text

    settings = RougeSettings(not flags.no_stem, flags.truncate, flags.jackknife, flags.exceptions)
    if flags.judges:
        import_extra("transformers", "judges", "--judges")
    if flags.summaries:
        summaries = read_summaries(flags.summaries, topics)
        described = {"summaries": str(flags.summaries)}
    else:
        summaries = list(map(system.load(), tracked("Summarizing", topics)))
        described = system.options
    result = Result(topics, summaries, settings, flags.judges)
    result.warn_of_blind_spots()
    record = result.to_json(corpus=corpus, split=flags.split, system=described)
    return _deliver(flags, record, as_text)


def _grid(flags: argparse.Namespace) -> str:
    single = (*OPTIONS, *_ROUGE_FLAGS, "summaries", "lines", "format", "per_topic", "label_column")
    _refuse(flags, single, "does not go with --config, whose file holds the settings")

    from centrosum.research.evaluation.experiment import load_experiment
    from centrosum.research.evaluation.grid import Grid
    from centrosum.research.evaluation.report import run_and_report

    experiment = load_experiment(flags.config)
    if flags.corpus:
        experiment = experiment.on(flags.corpus[0])
    folder = flags.output or Path("results", experiment.name)
    only = flags.only or ()
    grid = Grid(experiment, folder, flags.split, only, flags.fresh, flags.time, flags.judges)
    return run_and_report(grid, flags.page)
