"""The seven published tests, against the authors' values and against dense brute force."""

import json
import math
import tracemalloc
from functools import partial
from itertools import combinations
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from scipy import linalg, sparse, special, stats

from learnability import datasets, graphs, simulate
from learnability.experiments.gl_oregon import OREGON_TABLE
from learnability.graphs import low_rank, published

INPUTS = np.load(Path(__file__).parents[1] / "data" / "inputs.npz")
FIRST, SECOND, BLOCKS = INPUTS["first"] * 1.0, INPUTS["second"] * 1.0, INPUTS["blocks"]

#: Each test, and how many graphs a group to give it.
TESTS = {
    "chi2": (graphs.asymp_chi2, 3),
    "normal": (graphs.asymp_normal, 3),
    "tw": (partial(graphs.asymp_tw, rng=0), 1),
    "frobenius": (partial(graphs.boot_frobenius, n_resamples=5, rng=0), 3),
    "spectral": (partial(graphs.boot_spectral, n_resamples=5, rng=0), 3),
    "ase": (partial(graphs.boot_ase, n_resamples=2, rng=0), 1),
    "epa": (partial(graphs.boot_epa, n_resamples=2, rng=0), 1),
}
every_test = pytest.mark.parametrize(("test", "m"), TESTS.values(), ids=TESTS)


@pytest.mark.parametrize(
    ("m", "p"), [(2, 0.893694669323), (4, 0.376059890633), (5, 0.376059890633)]
)
def test_normal_matches_the_authors(m, p):
    assert graphs.asymp_normal(FIRST[:m], SECOND[:m]).pvalue == pytest.approx(p, abs=1e-11)


def test_chi2_matches_the_authors():
    assert graphs.asymp_chi2(FIRST, SECOND).pvalue == pytest.approx(2.3e-15, abs=1e-16)
    assert graphs.asymp_chi2(FIRST[:6], FIRST[6:]).pvalue == 0


def test_chi2_with_unequal_groups():
    a, b = (group[:, *np.triu_indices(60, 1)] for group in (FIRST, SECOND[:11]))
    variance = a.var(0, ddof=1) / 12 + b.var(0, ddof=1) / 11
    expected = np.sum((a.mean(0) - b.mean(0))[variance > 0] ** 2 / variance[variance > 0])
    result = graphs.asymp_chi2(FIRST, SECOND[:11])
    assert result.statistic == pytest.approx(expected)
    assert result.log_pvalue == pytest.approx(stats.chi2.logsf(expected, 1770))


@pytest.mark.parametrize(
    ("statistic", "degrees"), [(3000, 2), (6000, 1770), (1.1e5, 90000), (1e8, 10)]
)
def test_chi2_tail_does_not_underflow(statistic, degrees):
    # With even degrees of freedom the tail is a finite Poisson sum.
    exact = special.logsumexp(stats.poisson.logpmf(np.arange(degrees // 2), statistic / 2))
    assert exact < -800
    assert published.chi2_log_sf(statistic, degrees) == pytest.approx(exact, rel=1e-10)


@pytest.mark.parametrize(("i", "p"), [(0, 0.825), (1, 0.674), (2, 0.368)])
def test_tw_matches_the_authors_and_the_definition(i, p):
    A, B = FIRST[i], SECOND[i]
    result = graphs.asymp_tw(A, B, blocks=BLOCKS)
    assert result.pvalue == pytest.approx(p, abs=0.025)  # they read a table, and divide by s² - 1
    cell = 2 * BLOCKS[:, None] + BLOCKS + 4 * np.eye(60)
    variance = np.ones((60, 60))
    for here in (cell == c for c in range(4)):
        variance[here] = 59 * (A[here].var() + B[here].var())
    norm = np.linalg.norm((A - B) / np.sqrt(variance), 2)
    assert result.statistic == pytest.approx(60 ** (2 / 3) * (norm - 2))


@pytest.mark.parametrize("chance", [[[0.6, 0.1], [0.1, 0.4]], [[0.1, 0.6], [0.6, 0.1]]])
def test_tw_finds_clear_blocks(chance):
    labels = np.arange(80) % 2
    A, B = (simulate.sparse_block_graph(labels, chance, rng=seed) for seed in (0, 1))
    found, given = (graphs.asymp_tw(A, B, blocks=blocks, rng=0) for blocks in (2, labels))
    assert found.statistic == pytest.approx(given.statistic)


def test_tw_aligns_blocks_by_label():
    A, B = (nx.relabel_nodes(nx.from_numpy_array(G), str) for G in (FIRST[0], SECOND[0]))
    result = graphs.asymp_tw(A, B, blocks={str(i): f"block {b}" for i, b in enumerate(BLOCKS)})
    expected = graphs.asymp_tw(FIRST[0], SECOND[0], blocks=BLOCKS)
    assert result.statistic == pytest.approx(expected.statistic)
    with pytest.raises(ValueError, match="map each label"):
        graphs.asymp_tw(A, B, blocks=BLOCKS)


@pytest.mark.parametrize(
    "blocks", [0, 1.5, None, [0, 1], [np.nan] * 60, [None] + ["a"] * 59, {0: 1}]
)
def test_tw_refuses_bad_blocks(blocks):
    with pytest.raises(ValueError, match="blocks"):
        graphs.asymp_tw(FIRST[0], SECOND[0], blocks=blocks)


def test_log_pvalues_outlive_the_pvalues():
    full, empty = 1 - np.eye(60), np.zeros((60, 60))
    normal = graphs.asymp_normal([full] * 2, [empty] * 2)
    assert normal.log_pvalue == pytest.approx(-885 - math.log(885 * math.pi) / 2, abs=1e-3)
    tw = graphs.asymp_tw(full, FIRST[0], blocks=1)
    assert tw.log_pvalue == pytest.approx(-2 / 3 * tw.statistic**1.5, rel=0.01)
    assert normal.pvalue == tw.pvalue == 0


def test_spectral_shuffles_match_enumeration():
    pooled = np.concatenate([FIRST[:3], SECOND[:3]])
    total = pooled.sum(0)
    norms = [np.linalg.norm(2 * pooled[[*c]].sum(0) - total, 2) for c in combinations(range(6), 3)]
    exact = np.mean(np.array(norms) >= norms[0] - 1e-9)
    result = graphs.boot_spectral(pooled[:3], pooled[3:], n_resamples=4000, rng=0)
    assert result.statistic == pytest.approx(norms[0] / np.sqrt(total.sum(1).max()))
    assert abs(result.pvalue - exact) < 4 * np.sqrt(exact * (1 - exact) / 4000)


def test_frobenius_shuffles_match_enumeration():
    pooled = np.concatenate([FIRST[:2], SECOND[:3]])

    def T(a1, a2, b1, b2):
        return np.sum((a1 - b1) * (a2 - b2)) / np.sqrt(2 * np.sum((a1 + b1) * (a2 + b2)))

    orders = [order for order in np.ndindex(5, 5, 5, 5) if len(set(order)) == 4]
    values = np.array([T(*pooled[[*order]]) for order in orders])
    exact = np.mean(values >= values[0] - 1e-9)
    result = graphs.boot_frobenius(pooled[:2], pooled[2:], n_resamples=4000, rng=0)
    assert result.statistic == pytest.approx(values[0])
    assert abs(result.pvalue - exact) < 4 * np.sqrt(exact * (1 - exact) / 4000)


@pytest.mark.parametrize("rank", [2, 5])
def test_low_rank_statistics_match_a_dense_svd(rank):
    (u, s, vt), (U, S, Vt) = np.linalg.svd(FIRST[0]), np.linalg.svd(SECOND[0])
    X, Y = (u * np.sqrt(s))[:, :rank], (U * np.sqrt(S))[:, :rank]
    ase = np.linalg.norm(X - Y @ linalg.orthogonal_procrustes(Y, X)[0])
    epa = np.linalg.norm((u * s)[:, :rank] @ vt[:rank] - (U * S)[:, :rank] @ Vt[:rank])
    for test, expected in (graphs.boot_ase, ase), (graphs.boot_epa, epa):
        result = test(FIRST[0], SECOND[0], rank=rank, n_resamples=1, rng=0)
        assert result.statistic == pytest.approx(expected, rel=1e-6)


def test_low_rank_draws_follow_the_clipped_fit():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((12, 3)) + [1, 0, 0]
    X *= (np.geomspace(1.6, 0.15, 12) / np.linalg.norm(X, axis=1))[:, None]
    signs = np.array([1.0, 1, -1])
    P = np.clip(X * signs @ X.T, 0, 1) * (1 - np.eye(12))
    mean = (
        sum(low_rank.draw_graph(low_rank.Fit(X, signs), rng).toarray() for _ in range(3000)) / 3000
    )
    assert (np.abs(mean - P) <= 5 * np.sqrt(P * (1 - P) / 3000)).all()


@pytest.mark.parametrize(
    ("test", "m"),
    [
        (graphs.boot_frobenius, 12),
        (graphs.boot_spectral, 12),
        (graphs.boot_ase, 1),
        (graphs.boot_epa, 1),
    ],
)
def test_resampling_never_gives_zero(test, m):
    result = test(FIRST[:m], 1 - SECOND[:m], n_resamples=10, rng=0)
    assert result.pvalue == 0.05 and result.log_pvalue == math.log(0.05)


@every_test
@pytest.mark.parametrize(
    "graph", [np.zeros((1, 1)), np.zeros((9, 9)), 1 - np.eye(2), 1 - np.eye(9), nx.cycle_graph(12)]
)
def test_identical_graphs_give_no_evidence(test, m, graph):
    assert test([graph] * m, [graph] * m).pvalue == 1


@every_test
def test_statistic_ignores_the_order_of_vertices_and_groups(test, m):
    if test is TESTS["tw"][0]:  # k-means starts from rows chosen by position
        test = partial(test, blocks=1)
    order = np.random.default_rng(0).permutation(60)
    first, second = FIRST[: m * m], SECOND[: m * m]  # nine graphs keep chi-squared finite
    expected = test(first, second).statistic
    assert np.isfinite(expected)
    moved = test(*(group[:, order][:, :, order] for group in (second, first)))
    assert moved.statistic == pytest.approx(expected, rel=1e-6)


@every_test
def test_sparse_input_gives_the_same_result(test, m):
    dense = test(FIRST[:m], SECOND[:m]).to_dict()
    assert (
        test(*([sparse.coo_array(G) for G in group[:m]] for group in (FIRST, SECOND))).to_dict()
        == dense
    )
    assert json.loads(json.dumps(dense, allow_nan=False)).keys() == {
        "test",
        "statistic",
        "pvalue",
        "log_pvalue",
    }


@every_test
def test_sparse_input_stays_sparse(test, m):
    n, labels = 10_000, np.minimum(np.arange(10_000) // 50, 2)
    chance = [[0.9, 0.1, 0], [0.1, 0.6, 0], [0, 0, 1e-4]]
    drawn = [simulate.sparse_block_graph(labels, chance, rng=seed) for seed in range(2 * m)]
    test(FIRST[:m], SECOND[:m])  # imports and compilation are not the test's memory
    tracemalloc.start()
    test(drawn[:m], drawn[m:])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < n * n / 5


@every_test
def test_unsuitable_groups_are_refused(test, m):
    with pytest.raises(ValueError, match="unweighted"):
        test(FIRST[:m] / 2, SECOND[:m])
    with pytest.raises(ValueError, match="in each group"):
        test(FIRST[: 4 - m], SECOND[:m])


def test_oregon_table_5(real_data):
    real_data("oregon_networks.mat")
    weeks = datasets.oregon().graphs
    ours = [-graphs.asymp_normal(*pair).log_pvalue for pair in combinations(weeks, 2)]
    assert ours == pytest.approx([value for row in OREGON_TABLE for value in row], abs=0.1)
