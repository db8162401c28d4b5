"""Selectors against direct computations of their definitions."""

import logging
import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import AgglomerativeClustering, MeanShift
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score

from centrosum.arrays import unit
from centrosum.errors import InputError
from centrosum.research.selectors import brute_force, lexrank
from centrosum.selection import CLUSTERERS, SELECTORS, load_clusterer, load_selector
from centrosum.selection.problem import Budget, Problem

pytestmark = pytest.mark.filterwarnings("error")

PAPER_SELECTORS = [name for name in SELECTORS if name not in ("consensus", "mead")]
BUDGETS = [Budget(words=30), Budget(sentences=4)]


def make_problem(rows, budget, seed=0, **changes):
    random = np.random.default_rng(seed)
    vectors = changes.pop("vectors", unit(random.normal(size=(rows, 8)) + 0.4))
    problem = Problem(
        texts=[f"s{row}" for row in range(rows)],
        vectors=vectors,
        lengths=random.integers(3, 15, rows),
        counts=np.ones(rows, dtype=np.int64),
        documents=np.zeros(rows, dtype=np.int64),
        positions=np.arange(rows),
        document_vector=unit(vectors.mean(axis=0)),
        budget=budget,
    )
    return replace(problem, **changes)


def with_summary_vector(problem, kind):
    """The problem, and equation 1 computed from scratch for any summary."""
    scaled = problem.vectors * problem.lengths[:, None].astype(np.float32)

    def embed(texts):
        sums = np.array([scaled[[int(word[1:]) for word in text.split()]].sum(0) for text in texts])
        return unit(np.tanh(sums / 3) if kind == "text" else sums)

    def cosine(rows):
        if kind == "average":
            return unit(problem.vectors[list(rows)].mean(axis=0)) @ problem.document_vector
        return embed([" ".join(problem.texts[row] for row in rows)])[0] @ problem.document_vector

    def never(texts):
        raise AssertionError("an averaging encoder's summaries are sums")

    if kind == "text":
        return replace(problem, embed=embed), cosine
    return replace(problem, embed=never, additive=scaled) if kind == "sum" else problem, cosine


def fits(problem, rows):
    return problem.budget.allows(problem.lengths[list(rows)].sum(), len(rows))


def full_summaries(problem, pool):
    for size in range(1, len(pool) + 1):
        for rows in combinations(pool, size):
            others = set(pool) - set(rows)
            if fits(problem, rows) and not any(fits(problem, [*rows, row]) for row in others):
                yield rows


def blobs(sizes, spread=0.05):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    noise = np.random.default_rng(0).normal(size=(len(truth), 8))
    return unit(np.eye(8)[truth] + spread * noise), truth


@pytest.mark.parametrize("name", PAPER_SELECTORS)
@settings(max_examples=25)
@given(st.integers(1, 26), st.integers(1, 60), st.booleans(), st.booleans(), st.integers(0, 99))
def test_every_selector_keeps_to_the_budget(name, rows, size, in_words, identical, seed):
    budget = Budget(words=size) if in_words else Budget(sentences=size)
    problem = make_problem(rows, budget, seed, counts=np.arange(rows) % 3 + 1)
    if identical:
        problem = replace(problem, vectors=problem.vectors[[0] * rows])
    chosen = load_selector(name)(problem)
    assert len(set(chosen)) == len(chosen) and set(chosen) <= set(range(rows))
    assert chosen == load_selector(name)(problem)
    if in_words:
        assert problem.lengths[chosen].sum() <= size
        assert bool(chosen) == (problem.lengths.min() <= size)
    else:
        assert len(chosen) == min(size, rows)


@pytest.mark.parametrize("budget", BUDGETS)
@pytest.mark.parametrize("kind", ["average", "sum", "text"])
def test_each_greedy_step_maximises_equation_1(kind, budget):
    for seed in range(5):
        problem, cosine = with_summary_vector(make_problem(25, budget, seed), kind)
        chosen = load_selector("greedy")(problem)
        assert len(chosen) >= 2
        for step in range(len(chosen) + 1):
            before = chosen[:step]
            options = [r for r in range(25) if r not in before and fits(problem, [*before, r])]
            best = max(options, key=lambda row: cosine([*before, row]), default=None)
            assert best == (chosen[step] if step < len(chosen) else None)


@pytest.mark.parametrize("budget", BUDGETS)
@pytest.mark.parametrize("kind", ["average", "sum", "text"])
def test_brute_force_matches_exhaustive_search(kind, budget):
    for seed in range(5):
        problem, cosine = with_summary_vector(make_problem(9, budget, seed), kind)
        best = max(full_summaries(problem, range(9)), key=cosine)
        assert sorted(load_selector("brute-force")(problem)) == list(best)
        greedy = load_selector("greedy")(problem)
        assert cosine(load_selector("max-similarity")(problem)) == pytest.approx(
            max(cosine(best), cosine(greedy))
        )


def test_max_similarity_takes_greedy_where_it_reaches_beyond_the_pool():
    vectors = unit([[1, 0.5 + row / 1000] for row in range(20)] + [[1, -0.9]])
    problem = make_problem(21, Budget(sentences=2), vectors=vectors, document_vector=unit([1, 0]))
    assert 20 not in load_selector("brute-force")(problem)
    assert 20 in load_selector("max-similarity")(problem)


def test_brute_force_cuts_its_pool_to_cap_the_texts_embedded(caplog):
    problem, _ = with_summary_vector(make_problem(30, Budget(sentences=6)), "text")
    embedded = []

    def embed(texts):
        embedded.extend(texts)
        return problem.embed(texts)

    with caplog.at_level(logging.WARNING, "centrosum"):
        assert len(brute_force.select(replace(problem, embed=embed))) == 6
    size = max(n for n in range(21) if math.comb(n, 6) <= brute_force.MAX_EMBEDDED_SUMMARIES)
    pool = sorted(np.argsort(-problem.vectors @ problem.document_vector)[:size])
    summaries = (" ".join(problem.texts[row] for row in rows) for rows in combinations(pool, 6))
    assert sorted(embedded) == sorted(summaries)
    assert f"from 20 sentences to {size}" in caplog.text


@pytest.mark.parametrize("budget", BUDGETS)
def test_near_then_redundancy_matches_exhaustive_search(budget):
    problem = make_problem(9, budget)

    def redundancy(rows):
        return np.mean([problem.vectors[a] @ problem.vectors[b] for a, b in combinations(rows, 2)])

    best = min(full_summaries(problem, range(9)), key=redundancy)
    assert sorted(load_selector("near-then-redundancy")(problem)) == list(best)


def test_near_takes_the_highest_cosines():
    problem = make_problem(20, Budget(sentences=3))
    cosines = problem.vectors @ problem.document_vector
    assert load_selector("near")(problem) == list(np.argsort(-cosines)[:3])


def test_near_nonredundant_subtracts_the_residual_of_a_quadratic_fit():
    problem = make_problem(40, Budget(sentences=5))
    salience = problem.vectors @ problem.document_vector
    expected = [salience.argmax()]
    while len(expected) < 5:
        rest = np.setdiff1d(np.arange(40), expected)
        redundancy = (problem.vectors[rest] @ problem.vectors[expected].T).mean(axis=1)
        fitted = np.polyval(np.polyfit(salience[rest], redundancy, 2), salience[rest])
        expected.append(rest[np.argmax(salience[rest] - (redundancy - fitted))])
    assert load_selector("near-nonredundant")(problem) == expected
    assert expected != load_selector("near")(problem)


def test_lexrank_matches_the_eigenvector_of_the_graph_with_every_copy():
    counts = np.arange(12) % 3 + 1
    problem = make_problem(12, Budget(sentences=3), counts=counts)
    copies = np.repeat(problem.vectors, counts, axis=0).astype(float)
    weights = (copies @ copies.T).clip(min=0)
    walk = 0.15 / len(copies) + 0.85 * weights / weights.sum(axis=1, keepdims=True)
    values, vectors = np.linalg.eig(walk.T)
    stationary = vectors[:, values.real.argmax()].real
    expected = (stationary / stationary.sum())[np.cumsum(counts) - 1]
    assert lexrank.centrality(problem.vectors, counts) == pytest.approx(expected, abs=1e-5)
    assert lexrank.select(problem) == list(np.argsort(-expected)[:3])


def test_pca_follows_scikit_learns_components():
    counts = np.arange(30) % 4 + 1
    problem = make_problem(30, Budget(sentences=4), counts=counts)
    expected = []
    for component in PCA(4).fit(np.repeat(problem.vectors, counts, axis=0)).components_:
        closeness = np.abs(problem.vectors @ component)
        closeness[expected] = -1
        expected.append(closeness.argmax())
    assert load_selector("pca")(problem) == expected


def test_lead_takes_each_documents_opening_in_turn():
    places = {"documents": np.array([0, 0, 0, 1, 1]), "positions": np.array([0, 1, 2, 0, 1])}
    assert load_selector("lead")(make_problem(5, Budget(sentences=3), **places)) == [0, 3, 1]


def test_random_follows_the_seed_and_draws_copies_more_often():
    problem = make_problem(4, Budget(sentences=1), counts=np.array([1, 1, 1, 7]))
    draws = [load_selector("random")(replace(problem, seed=seed))[0] for seed in range(300)]
    assert np.bincount(draws) / 300 == pytest.approx([0.1, 0.1, 0.1, 0.7], abs=0.07)


@pytest.mark.parametrize("name", CLUSTERERS)
def test_clusterers_find_plain_clusters(name):
    vectors, truth = blobs([12, 8, 5])
    labels = load_clusterer(name)(make_problem(25, Budget(sentences=3), vectors=vectors))
    assert adjusted_rand_score(truth, labels) == 1


@pytest.mark.parametrize("name", CLUSTERERS)
@pytest.mark.parametrize(("rows", "distinct"), [(1, 1), (4, 1), (3, 3)])
def test_clusterers_cope_with_more_clusters_than_sentences(name, rows, distinct):
    vectors = unit(np.eye(8)[np.arange(rows) % distinct] + 0.1)
    labels = load_clusterer(name)(make_problem(rows, Budget(words=50), vectors=vectors, clusters=9))
    assert len(labels) == rows and set(labels) == set(range(labels.max() + 1))
    assert labels.max() + 1 >= distinct


def test_kmeans_weighs_copies():
    vectors = unit([[1, 0], [1, 0.3], [1, 1]])
    problem = make_problem(3, Budget(sentences=2), vectors=vectors)
    alone = load_clusterer("kmeans")(problem)
    weighted = load_clusterer("kmeans")(replace(problem, counts=np.array([100, 100, 1])))
    assert alone[0] == alone[1] != alone[2] and weighted[0] != weighted[1] == weighted[2]


def test_mean_shift_with_a_bandwidth_is_scikit_learns():
    vectors, _ = blobs([12, 8, 5], spread=0.15)
    for bandwidth in (0.45, 0.7, 2):
        problem = make_problem(25, Budget(sentences=2), vectors=vectors, bandwidth=bandwidth)
        expected = MeanShift(bandwidth=bandwidth).fit_predict(vectors.astype(float))
        assert adjusted_rand_score(expected, load_clusterer("mean-shift")(problem)) == 1


def test_cluster_grows_until_its_sentences_reach_the_word_budget():
    problem = make_problem(30, Budget(words=45), lengths=np.full(30, 10))
    reference = AgglomerativeClustering(5, metric="cosine", linkage="average")
    labels = load_clusterer("cluster")(problem)
    assert adjusted_rand_score(reference.fit_predict(problem.vectors), labels) == 1


def test_quadratic_work_is_refused_in_one_line():
    problem, _ = with_summary_vector(make_problem(10_001, Budget(sentences=3)), "text")
    for method in (load_selector("lexrank"), load_clusterer("cluster")):
        with pytest.raises(InputError, match="at most 10,000 distinct ones, but got 10,001"):
            method(problem)
    with pytest.raises(InputError, match="stops at 20,000"):
        load_selector("greedy")(problem)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match=r"'nearest'.*kmeans.*opinosis"):
        load_selector("nearest")
