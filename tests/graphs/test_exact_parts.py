"""The parts of the exact test, against enumeration and dense formulas."""

from itertools import combinations, permutations, product

import numpy as np
import pytest
from scipy import stats

from learnability.graphs import edge_null, graph_null
from learnability.graphs.combine import combine
from learnability.graphs.components import Pooled, spectral_norms
from learnability.graphs.design import check_design
from learnability.graphs.inputs import check_graphs
from learnability.simulate import independent_edges, two_blocks


def pool(first, second, **design):
    return Pooled(check_graphs(first, second), check_design(len(first), len(second), **design))


def statistics(batches):
    return np.hstack([values for values, _ in batches])


def one_pair(values):
    return [np.array([[0, value], [value, 0]]) for value in values]


@pytest.mark.parametrize(
    "strata", [("aaa", "aaa"), ("aa", "aaaa"), ("abc", "cab"), ("aab", "abb"), ("abz", "ba")]
)
def test_splits_and_variance_match_all_permutations(strata):
    m1, labels = len(strata[0]), "".join(strata)
    allowed = {
        tuple(np.array(order) < m1)
        for order in permutations(range(len(labels)))
        if all(labels[i] == labels[j] for i, j in enumerate(order))
    }
    design, rng = check_design(m1, len(strata[1]), strata=strata), np.random.default_rng(0)
    splits = np.array(list(design.splits(999, rng)))
    assert (splits[0] == design.observed).all()
    found = [*splits, *~splits] if design.mirrored else splits
    assert sorted(map(tuple, found)) == sorted(allowed)
    x = rng.random((2, len(labels)))
    np.testing.assert_allclose(design.variance(x), (np.array(list(allowed)) @ x.T).var(axis=0))


def test_random_splits_are_uniform_within_strata():
    design = check_design(8, 9, strata=("abababab", "bbbaaabbb"))
    splits = np.array(list(design.splits(2000, np.random.default_rng(0))))[1:]
    assert (splits[:, design.stratum == 0].sum(axis=1) == 4).all()
    share = np.where(design.stratum == 0, 4 / 7, 4 / 10)
    np.testing.assert_allclose(splits.mean(axis=0), share, atol=4 * 0.5 / np.sqrt(2000))


@pytest.mark.parametrize(("n", "tolerance"), [(2, 1e-5), (5, 1e-5), (200, 0.03)])
def test_lanczos_matches_dense_eigenvalues(n, tolerance):
    rng, (i, j) = np.random.default_rng(0), np.triu_indices(n, 1)
    values, scale = rng.standard_normal((len(i), 4)) * [1, 1, 1, 0], rng.uniform(0.5, 1, n)
    R = np.zeros((4, n, n))
    R[:, i, j] = R[:, j, i] = values.T
    exact = np.linalg.norm(R * np.outer(scale, scale), 2, axis=(1, 2))
    np.testing.assert_allclose(spectral_norms(i, j, values, scale), exact, rtol=tolerance)


def test_components_match_dense_formulas():
    graphs = independent_edges(two_blocks(8, density=5), 5, rng=1).astype(float)
    s, (i, j) = graphs.sum(axis=0), np.triu_indices(8, 1)
    R, v = graphs[:2].sum(axis=0) - 2 * s / 5, 6 * s * (5 - s) / 100
    count, rest, w = R.sum() ** 2 / v.sum() / 2, R - v * R.sum() / v.sum(), v.sum(axis=1)
    h, g = (s.sum(axis=1) + s.sum() / 8) ** -0.5, (w + w.mean()) ** -0.5
    eigenvalues, vectors = np.linalg.eigh(s * np.outer(h, h))
    Z = h[:, None] * vectors[:, np.argsort(-abs(eigenvalues))[:4]]
    f = np.array([Z[i, a] * Z[j, b] + Z[i, b] * Z[j, a] for a in range(4) for b in range(a, 4)])
    f = np.vstack([f, np.ones(len(i))])
    t = f @ R[i, j]
    expected = [
        count,
        (rest.sum(axis=1) ** 2 / w).sum(),
        t @ np.linalg.solve(f * v[i, j] @ f.T, t) - count,
        np.linalg.norm(rest * np.outer(g, g), 2),
    ]
    for null in (graph_null.relabel_graphs, edge_null.redeal_edges):
        values = statistics(null(pool(graphs[:2], graphs[2:]), 9, np.random.default_rng(0)))
        np.testing.assert_allclose(values[:4, 0], expected, rtol=1e-4)


@pytest.mark.parametrize(("m1", "m2", "s"), [(1, 1, 1), (3, 5, 4), (6, 2, 7), (300, 500, 700)])
def test_edges_are_dealt_hypergeometrically(m1, m2, s):
    draws = np.random.default_rng(0).random((1, 20_000), np.float32)
    edge_null._invert(draws, np.array([s]), edge_null._hypergeometric_cdf(m1, m2))
    k = np.arange(m1 + 1)
    error = (k >= draws.T).mean(axis=0) - stats.hypergeom.cdf(k, m1 + m2, s, m1)
    assert abs(error).max() < 2 / np.sqrt(20_000)  # Kolmogorov's 0.1% point


def test_frobenius_component_orders_splits_as_the_unbiased_estimate_does():
    graphs = independent_edges(two_blocks(12, density=4), 6, rng=2)
    estimates, values = [], []
    for chosen in combinations(range(6), 2):
        first, second = graphs[list(chosen)], np.delete(graphs, chosen, axis=0)
        x, y = first.sum(axis=0), second.sum(axis=0)
        estimates.append((x * (x - 1) / 2 + y * (y - 1) / 12 - x * y / 4).sum())
        pooled = pool(first, second)
        assert graph_null.Frobenius(pooled).estimate() == pytest.approx(estimates[-1])
        values.append(statistics(edge_null.redeal_edges(pooled, 1, np.random.default_rng(0)))[4, 0])
    assert np.corrcoef(estimates, values)[0, 1] == pytest.approx(1)


@pytest.mark.parametrize(
    ("strata", "baseline"),
    [(("aa", "aaa"), {"a": 0.2}), (("abc", "abc"), {"a": 0.1, "b": 0.5, "c": 0.3})]
    + [(("aab", "aab"), {"a": 0.1, "b": 0.6})],
)
def test_squared_distance_is_unbiased_over_all_outcomes(strata, baseline):
    m1 = len(strata[0])
    p = np.array([baseline[k] + 0.3 for k in strata[0]] + [baseline[k] for k in strata[1]])
    mean = 0
    for outcome in product([0, 1], repeat=len(p)):
        graphs = one_pair(7 * np.array(outcome))
        estimate = graph_null.Frobenius(pool(graphs[:m1], graphs[m1:], strata=strata)).estimate()
        mean += np.where(outcome, p, 1 - p).prod() * estimate
    assert mean == pytest.approx(2 * (7 * 0.3) ** 2)


def test_within_group_sums_of_squares_have_the_stated_mean():
    graphs = independent_edges(two_blocks(10, density=4), 5, rng=3)
    pooled, rng, draws = pool(graphs[:2], graphs[2:]), np.random.default_rng(0), 4000
    s = sum(edge_null.group_counts(pooled)).astype(int)[:, None]
    x = rng.hypergeometric(s, 5 - s, 2, size=(len(s), draws)).astype(np.float32)
    within = edge_null.within_groups(pooled, x, np.float32(s - x), rng, observed=False)
    expected = 3 * np.array([1, 10])  # M - 2 times the degrees of freedom of count and structure
    assert (abs(within[[0, 2]].mean(axis=1) - expected) < 4 * np.sqrt(2 * expected / draws)).all()


def test_combination_by_hand():
    values = np.array([[9, 1, 0, 1], [0, 3, 2, 1], [5, 5 + 1e-9, 5, 5]])
    _, pvalues, components = combine(values)
    np.testing.assert_allclose(pvalues, [1 / 4, 2 / 4, 3 / 4, 1])
    np.testing.assert_allclose(components, [1 / 4, 1, 1])
    np.testing.assert_allclose(combine(values, np.array([1, 0, 0]))[1][:2], [2 / 4, 1 / 4])
