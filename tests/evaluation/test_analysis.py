import json
from pathlib import Path

import needs
import numpy as np
import pytest

from centrosum.arrays import unit
from centrosum.research.evaluation.analysis import greedy_steps, regress
from centrosum.selection.problem import Budget, Problem


@pytest.fixture
def planted():
    """Scores that depend on dimension 3 alone."""
    needs.module("statsmodels")
    random = np.random.default_rng(0)
    vectors = random.normal(size=(400, 40)).astype(np.float32)
    return vectors, 0.5 * vectors[:, 3] + random.normal(size=400)


def test_the_regression_is_ordinary_least_squares(planted):
    import statsmodels.api as sm

    vectors, scores = planted
    p_values, explained = regress(vectors, scores)
    theirs = sm.OLS(scores, sm.add_constant(vectors.astype(np.float64))).fit()
    np.testing.assert_allclose(p_values, theirs.pvalues[1:], rtol=1e-4)
    assert explained == pytest.approx(theirs.rsquared_adj)


def test_a_removed_component_does_not_hide_the_planted_dimension(planted):
    vectors, scores = planted
    common = unit(np.ones(40))
    p_values, _ = regress(vectors - np.outer(vectors @ common, common), scores)
    assert np.flatnonzero(p_values < 0.05 / 40).tolist() == [3]


def test_too_few_sentences_give_no_regression(planted):
    vectors, scores = planted
    assert regress(vectors[:50], scores[:50]) == (None, None)


def test_greedys_second_step_obeys_the_papers_equation():
    vectors, ones = unit(np.random.default_rng(0).normal(size=(5, 8))), np.ones(5, int)
    problem = Problem("abcde", vectors, ones, ones, ones, ones, unit(vectors.sum(0)), Budget(9))
    (first, _, _), (second, redundancy, objective) = greedy_steps(problem, [4, 1])
    assert objective == pytest.approx((first + second) / np.sqrt(2 + 2 * redundancy), abs=1e-6)


def test_analyze_writes_a_table_json_and_five_plots(command, benchmark, minilm):
    needs.module("matplotlib")
    needs.module("statsmodels")
    printed = command("analyze", "--corpus", benchmark, "--words", 14)
    figures = json.loads(Path("results/analysis/analysis-things.json").read_text())
    figures = figures["encoders"]["minilm"]
    assert "| Sentences | 28 |" in printed
    assert figures["oracle_mean"] > figures["rest_mean"]
    assert figures["oracle_auc"] > 0.5
    assert figures["significant_dimensions"] is None
    assert len(list(Path("results/analysis").glob("*.png"))) == 5
    assert "another --words" in command("analyze", "--corpus", benchmark, "--words", 1, status=2)
