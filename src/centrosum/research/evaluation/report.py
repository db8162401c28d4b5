"""Run a grid, and write its per-topic JSON, tables and plots."""

import json
from collections.abc import Sequence
from pathlib import Path

from centrosum.research.evaluation import markdown, tables
from centrosum.research.evaluation.experiment import Entry
from centrosum.research.evaluation.figures import encoder_title, panels, require_matplotlib
from centrosum.research.evaluation.grid import Grid, Outcome
from centrosum.system.files import write_text

_BASELINES = ("mead", "opinosis")


def run_and_report(grid: Grid, page: Path | None = None) -> str:
    """Returns the tables, as they are also written to `tables.md`."""
    if page is not None:
        markdown.read_page(page)
    if any(map(_swept_number, grid.experiment.entries)):
        require_matplotlib()
    folder = grid.folder / grid.split
    by_corpus: dict[str, list[Outcome]] = {}
    for outcome in grid.run():
        corpus = markdown.file_name(Path(outcome.corpus).stem)
        by_corpus.setdefault(corpus, []).append(outcome)
        outcome.result.warn_of_blind_spots()
        record = outcome.result.to_json(
            corpus=outcome.corpus,
            split=grid.split,
            name=outcome.entry.name,
            system=outcome.system.options,
            sweep=[point._asdict() for point in outcome.sweep],
            seconds=outcome.seconds,
        )
        path = folder / corpus / f"{markdown.file_name(outcome.entry.name)}.json"
        write_text(path, json.dumps(record, indent=1))
    rendered = {
        f"{table.name}-{corpus}": text
        for table in grid.experiment.tables
        for corpus, outcomes in by_corpus.items()
        if (text := tables.render(table, outcomes, grid.split))
    }
    plots = []
    for corpus, outcomes in by_corpus.items():
        if swept := [outcome for outcome in outcomes if _swept_number(outcome.entry)]:
            plots.append(folder / f"{grid.experiment.name}-sweeps-{corpus}.png")
            _plot_sweeps(plots[-1], corpus, swept)
    return markdown.publish(folder / "tables.md", rendered, page, plots)


def _swept_number(entry: Entry) -> bool:
    return entry.tune is not None and all(isinstance(v, int | float) for v in entry.tune[1])


def _plot_sweeps(path: Path, corpus: str, outcomes: Sequence[Outcome]) -> None:
    """A column for each tuned option and encoder; a dot marks the value chosen."""
    columns: dict[tuple[str, str], list[Outcome]] = {}
    for outcome in outcomes:
        assert outcome.entry.tune is not None
        baseline = outcome.entry.labels.get("selector") in _BASELINES
        heading = "baselines" if baseline else encoder_title(outcome.system.encoder or "")
        columns.setdefault((outcome.entry.tune[0], heading), []).append(outcome)
    colours: dict[str, str] = {}
    title = f"{corpus}, validation split; dots mark the values chosen"
    with panels(path, 2, len(columns), title, sharey="row", sharex="col") as axes:
        for (option, heading), (top, bottom) in zip(sorted(columns), axes.T, strict=True):
            top.set_title(heading)
            bottom.set_xlabel(option)
            bottom.locator_params(axis="x", integer=option != "bandwidth")
            for outcome in columns[option, heading]:
                values, *curves = zip(*outcome.sweep, strict=True)
                chosen = values.index(outcome.system.options[option])
                labels = outcome.entry.labels
                kind = labels.get("decoder") or labels.get("mode")
                label = str(kind if kind and heading != "baselines" else outcome.entry.name)
                colour = colours.setdefault(label, f"C{len(colours)}")
                for axis, curve in zip((top, bottom), curves, strict=True):
                    scaled = [100 * score for score in curve]
                    axis.plot(values, scaled, "o-", markevery=[chosen], color=colour, label=label)
        axes[0, 0].set_ylabel("ROUGE-1 F × 100")
        axes[1, 0].set_ylabel("ROUGE-2 F × 100")
