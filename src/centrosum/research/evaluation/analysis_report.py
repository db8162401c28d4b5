"""Run the analyses for some encoders, and write their JSON, table and plots."""

import json
import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats

from centrosum.corpora import load_benchmark
from centrosum.encoders import load_encoder
from centrosum.encoders.cached import CachedEncoder
from centrosum.errors import import_extra
from centrosum.research.evaluation import markdown
from centrosum.research.evaluation.analysis import ALPHA, Study, mark, study
from centrosum.research.evaluation.figures import encoder_title, panels, require_matplotlib
from centrosum.research.stand_ins import ensure_built
from centrosum.system.files import write_text

FORMAT_VERSION = 1

_ROWS = {
    "sentences": ("Sentences", ","),
    "dimensions": ("Dimensions", ","),
    "cosine_mean": ("6.1 Cosine to the document: mean", ".3f"),
    "cosine_sd": ("6.1 Standard deviation", ".3f"),
    "normal_r2": ("6.1 Fit to a normal (r² of the probability plot)", ".3f"),
    "oracle_mean": ("6.2 Mean cosine of oracle sentences", ".3f"),
    "rest_mean": ("6.2 Mean cosine of the rest", ".3f"),
    "oracle_auc": ("6.2 Chance that an oracle sentence ranks higher", ".2f"),
    "oracle_auc_adjusted": ("6.2 The same, adjusted for length", ".2f"),
    "rouge_r": ("6.2 Correlation of cosine with log(1 + ROUGE)", ".2f"),
    "rouge_r_adjusted": ("6.2 The same, both adjusted for length", ".2f"),
    "significant_dimensions": ("6.3 Dimensions significant after Bonferroni", "d"),
    "regression_adjusted_r2": ("6.3 Adjusted R²", ".2f"),
    "greedy_objective": ("6.4 Objective: greedy", ".3f"),
    "brute_force_objective": ("6.4 Objective: brute force", ".3f"),
    "objective_p": ("6.4 Paired p", ".1g"),
    "greedy_rouge": ("6.4 ROUGE-1 recall: greedy", ".3f"),
    "brute_force_rouge": ("6.4 ROUGE-1 recall: brute force", ".3f"),
    "rouge_p": ("6.4 Paired p", ".1g"),
}


def analyze(
    corpus: str,
    split: str,
    encoders: Sequence[str],
    words: int,
    whole_text: bool,
    folder: Path,
    page: Path | None = None,
) -> str:
    """Returns the table, as it is also written into `folder`."""
    require_matplotlib()
    import_extra("statsmodels", "research", "the regression")
    if page is not None:
        markdown.read_page(page)
    topics = [mark(topic, words) for topic in load_benchmark(corpus, split)]
    studies = []
    for name in encoders:
        logging.getLogger("centrosum").info("analysing %s", name)
        ensure_built(name)
        studies.append(study(CachedEncoder(load_encoder(name)), topics, words, whole_text))

    stem = f"analysis-{markdown.file_name(Path(corpus).stem)}"
    document_vector = "text" if whole_text else "average"
    record = {
        "format_version": FORMAT_VERSION,
        "corpus": corpus,
        "split": split,
        "words": words,
        "document_vector": document_vector,
        "encoders": {each.encoder: _as_json(each) for each in studies},
    }
    write_text(folder / f"{stem}.json", json.dumps(record, indent=1))
    plots = [folder / f"{stem}-{name}.png" for name in _PLOTS]
    for path, (title, rows, draw) in zip(plots, _PLOTS.values(), strict=True):
        with panels(path, rows, len(studies), f"{Path(corpus).stem}: {title}") as axes:
            for column, each in zip(axes.T, studies, strict=True):
                column[0].set_title(encoder_title(each.encoder))
                draw(each, *column)
            for axis in axes[:, 1:].flat:
                axis.set_ylabel("")
    caption = (
        f"{markdown.escape(corpus)}, split: {split}, {len(topics)} topics, "
        f"{words} words, document vector: {document_vector}"
    )
    tables = {stem: f"{_table(studies)}\n\n{caption}"}
    return markdown.publish(folder / f"{stem}.md", tables, page, plots)


def _as_json(each: Study) -> dict[str, Any]:
    p_values = None if each.p_values is None else each.p_values.tolist()
    steps = [[None if np.isnan(mean) else mean for mean in row] for row in _mean_steps(each)]
    names = ("salience", "redundancy", "objective")
    return each.figures | {
        "greedy_steps": [dict(zip(names, row, strict=True)) for row in steps],
        "dimension_p_values": p_values,
    }


def _table(studies: Sequence[Study]) -> str:
    rows = [
        [label, *("–" if s.figures[key] is None else format(s.figures[key], form) for s in studies)]
        for key, (label, form) in _ROWS.items()
    ]
    titles = (markdown.escape(encoder_title(each.encoder)) for each in studies)
    return markdown.table(["Measure", *titles], rows)


def _mean_steps(each: Study) -> np.ndarray:
    """Over the topics that take at least the median number of steps, so that none drops out."""
    count = int(np.median([len(steps) for steps in each.steps]))
    return np.asarray(np.mean([s[:count] for s in each.steps if len(s) >= count], axis=0))


def _draw_cosines(each: Study, axis: Any) -> None:
    _, edges, _ = axis.hist(each.cosines, 40, density=True, alpha=0.6, label="sentences")
    normal = stats.norm.pdf(edges, each.cosines.mean(), each.cosines.std())
    axis.plot(edges, normal, "C1", label="fitted normal")
    axis.set(xlabel="cosine to the document", ylabel="density")


def _draw_oracle(each: Study, raw: Any, adjusted: Any) -> None:
    for axis, values in ((raw, each.cosines), (adjusted, each.adjusted)):
        edges = np.histogram_bin_edges(values, 25)
        for label, rows in (("the rest", ~each.in_oracle), ("oracle sentences", each.in_oracle)):
            axis.hist(values[rows], edges, density=True, alpha=0.55, label=label)
    raw.set(xlabel="cosine to the document", ylabel="density")
    adjusted.set(xlabel="cosine, adjusted for length", ylabel="density")


def _draw_rouge(each: Study, axis: Any) -> None:
    axis.hexbin(each.cosines, each.log_rouge, gridsize=30, cmap="Blues", bins="log", vmin=0.3)
    axis.set_ylim(axis.get_ylim())
    ends = np.array([each.cosines.min(), each.cosines.max()])
    line = np.polyval(np.polyfit(each.cosines, each.log_rouge, 1), ends)
    axis.plot(ends, line, "C1", label="least squares; darker cells hold more sentences")
    axis.set(xlabel="cosine to the document", ylabel="log(1 + ROUGE-1 recall)")


def _draw_dimensions(each: Study, axis: Any) -> None:
    axis.set(xlabel="dimension", ylabel="−log₁₀ p")
    if each.p_values is None:
        axis.text(0.5, 0.5, "too few sentences\nfor so many dimensions", ha="center")
        axis.set(xticks=[], yticks=[])
        return
    axis.plot(-np.log10(np.maximum(each.p_values, 1e-300)), ".", markersize=3)
    axis.axhline(-np.log10(ALPHA / len(each.p_values)), color="C1", label="Bonferroni threshold")


def _draw_greedy(each: Study, axis: Any) -> None:
    means = _mean_steps(each)
    labels = ("salience of the pick", "its redundancy", "greedy's objective")
    for curve, label in zip(means.T, labels, strict=True):
        axis.plot(np.arange(1, len(means) + 1), curve, "o-", markersize=4, label=label)
    brute = each.brute_force[[len(steps) >= len(means) for steps in each.steps]].mean()
    axis.axhline(brute, color="gray", linestyle="--", label="brute force's objective")
    axis.locator_params(axis="x", integer=True)
    axis.set(xlabel="step", ylabel="mean cosine")


_PLOTS: dict[str, tuple[str, int, Callable[..., None]]] = {
    "cosines": ("cosines to the document vector", 1, _draw_cosines),
    "oracle": ("oracle sentences against the rest", 2, _draw_oracle),
    "rouge": ("each sentence's cosine and ROUGE", 1, _draw_rouge),
    "dimensions": ("regression of ROUGE on the vector's dimensions", 1, _draw_dimensions),
    "greedy": ("greedy, step by step", 1, _draw_greedy),
}
