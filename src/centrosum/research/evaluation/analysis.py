"""What an encoder's vectors say about summaries: the second paper's sections 6.1 to 6.4."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import stats
from sklearn.metrics import roc_auc_score

from centrosum.arrays import Floats, Vectors, unit
from centrosum.corpora import Topic, sentences_of
from centrosum.encoders.base import Encoder
from centrosum.errors import InputError, import_extra
from centrosum.research.evaluation.peers import oracle_indices
from centrosum.research.evaluation.rouge import RougeSettings, rouge_n
from centrosum.research.evaluation.significance import paired_t_test
from centrosum.selection import load_selector
from centrosum.selection.problem import Budget, Problem
from centrosum.text.tokens import tidy

ALPHA = 0.05
_LEAST_SENTENCES = 10
# Directions with less spread than this share of the largest are single-precision rounding.
_RANK_TOLERANCE = 1e-5


@dataclass(frozen=True)
class Marked:
    """A topic's distinct sentences, each with its own ROUGE-1 recall and the oracle's verdict."""

    topic: Topic
    counts: dict[str, int]
    rouge: Floats
    oracle: list[int]


class Choice(NamedTuple):
    """A selector's summary of one topic."""

    objective: float
    rouge: float


@dataclass(frozen=True)
class Study:
    """One encoder on one corpus. The arrays have a row for each sentence."""

    encoder: str
    cosines: Floats
    adjusted: Floats
    """Cosines less what the logarithm of the sentence's length predicts."""
    in_oracle: np.ndarray
    log_rouge: Floats
    p_values: Floats | None
    """For each dimension; None where the sentences are too few for so many."""
    steps: list[Floats]
    """For each topic, a row for each of greedy's steps: salience, redundancy, objective."""
    brute_force: Floats
    """For each topic, brute force's objective."""
    figures: dict[str, Any]


def mark(topic: Topic, words: int) -> Marked:
    counts = Counter(map(tidy, sentences_of(topic)))
    settings = RougeSettings(truncate=words)
    recalls = [rouge_n(text, topic.references, 1, settings).recall for text in counts]
    oracle = oracle_indices(list(counts), topic.references, Budget(words=words))
    return Marked(topic, counts, np.array(recalls), oracle)


def study(encoder: Encoder, topics: Sequence[Marked], words: int, whole_text: bool) -> Study:
    problems = [_problem(encoder, marked, words, whole_text) for marked in topics]
    cosines = np.concatenate([p.vectors @ p.document_vector for p in problems]).astype(np.float64)
    log_lengths = np.log(np.concatenate([problem.lengths for problem in problems]))
    in_oracle = np.concatenate([np.isin(np.arange(len(m.rouge)), m.oracle) for m in topics])
    if len(cosines) < _LEAST_SENTENCES or in_oracle.all() or not in_oracle.any():
        raise InputError(
            f"analysis needs at least {_LEAST_SENTENCES} sentences, and an oracle summary "
            f"that holds some but not all of them: give more text, or another --words"
        )
    adjusted = residuals(cosines, log_lengths)
    rouge = np.concatenate([marked.rouge for marked in topics])
    log_rouge = np.log1p(rouge)
    offsets = np.concatenate([problem.vectors - problem.document_vector for problem in problems])
    p_values, explained = regress(offsets, rouge)

    chosen = {name: list(map(load_selector(name), problems)) for name in ("greedy", "brute-force")}
    greedy, brute = (
        np.array([_choice(*each, words) for each in zip(problems, rows, topics, strict=True)])
        for rows in chosen.values()
    )
    steps = list(map(greedy_steps, problems, chosen["greedy"]))
    figures = {
        "sentences": len(cosines),
        "dimensions": encoder.dimension,
        "cosine_mean": cosines.mean(),
        "cosine_sd": cosines.std(),
        "normal_r2": stats.probplot(cosines)[1][2] ** 2,
        "oracle_mean": cosines[in_oracle].mean(),
        "rest_mean": cosines[~in_oracle].mean(),
        "oracle_auc": roc_auc_score(in_oracle, cosines),
        "oracle_auc_adjusted": roc_auc_score(in_oracle, adjusted),
        "rouge_r": np.corrcoef(cosines, log_rouge)[0, 1],
        "rouge_r_adjusted": np.corrcoef(adjusted, residuals(log_rouge, log_lengths))[0, 1],
        "significant_dimensions": (
            None if p_values is None else int((p_values < ALPHA / len(p_values)).sum())
        ),
        "regression_adjusted_r2": explained,
        "greedy_objective": greedy[:, 0].mean(),
        "brute_force_objective": brute[:, 0].mean(),
        "objective_p": paired_t_test(greedy[:, 0].tolist(), brute[:, 0].tolist()),
        "greedy_rouge": greedy[:, 1].mean(),
        "brute_force_rouge": brute[:, 1].mean(),
        "rouge_p": paired_t_test(greedy[:, 1].tolist(), brute[:, 1].tolist()),
    }
    # Constant input leaves a correlation undefined, and JSON has no NaN.
    figures = {key: None if value != value else value for key, value in figures.items()}
    return Study(
        encoder.name, cosines, adjusted, in_oracle, log_rouge, p_values, steps, brute[:, 0], figures
    )


def _problem(encoder: Encoder, marked: Marked, words: int, whole_text: bool) -> Problem:
    texts, counts = list(marked.counts), np.array(list(marked.counts.values()))
    vectors = encoder.encode(texts)
    document = encoder.encode([" ".join(texts)])[0] if whole_text else unit(counts @ vectors)
    lengths, order = np.array([len(text.split()) for text in texts]), np.arange(len(texts))
    return Problem(texts, vectors, lengths, counts, 0 * order, order, document, Budget(words=words))


def _choice(problem: Problem, rows: list[int], marked: Marked, words: int) -> Choice:
    summary = "\n".join(problem.texts[row] for row in sorted(rows))
    return Choice(
        float(unit(problem.vectors[rows].sum(axis=0)) @ problem.document_vector),
        rouge_n(summary, marked.topic.references, 1, RougeSettings(truncate=words)).recall,
    )


def residuals(values: Floats, predictor: Floats) -> Floats:
    design = np.column_stack([np.ones_like(predictor), predictor])
    return np.asarray(values - design @ np.linalg.lstsq(design, values)[0], dtype=np.float64)


def regress(vectors: Vectors, scores: Floats) -> tuple[Floats | None, float | None]:
    """Least squares on all dimensions at once: each one's p-value, and the adjusted R².

    Some spaces lack a direction, as after removing a common component. It is left out of the
    fit, since its rounding noise would swell the error of every dimension.
    """
    if len(vectors) < 2 * vectors.shape[1]:
        return None, None
    linear = import_extra("statsmodels.regression.linear_model", "research", "the regression")
    centred = vectors - vectors.mean(axis=0, dtype=np.float64)
    _, spread, directions = np.linalg.svd(centred, full_matrices=False)
    basis = directions[spread > _RANK_TOLERANCE * spread[0]].T
    fit = linear.OLS(scores, np.column_stack([centred @ basis, np.ones(len(scores))])).fit()
    p_values = fit.t_test(np.column_stack([basis, np.zeros(len(basis))])).pvalue
    return np.nan_to_num(np.atleast_1d(p_values), nan=1.0), float(fit.rsquared_adj)


def greedy_steps(problem: Problem, rows: list[int]) -> Floats:
    """Each pick's cosine to the document and to the summary before it, and the objective after."""
    picks = problem.vectors[rows]
    summaries = unit(np.cumsum(picks, axis=0))
    redundancy = np.full(len(rows), np.nan)
    redundancy[1:] = (picks[1:] * summaries[:-1]).sum(axis=1)
    document = problem.document_vector
    return np.column_stack([picks @ document, redundancy, summaries @ document])
