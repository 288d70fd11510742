import numpy as np
import pytest

from learnability import simulate


def assert_frequencies(graphs, P):
    """Simple graphs, with every pair's frequency within five standard errors of P."""
    graphs = np.asarray(graphs)
    assert np.array_equal(graphs, graphs.transpose(0, 2, 1))
    assert set(np.unique(graphs)) <= {0, 1}
    P = P * (1 - np.eye(len(P)))
    assert (np.abs(graphs.mean(0) - P) <= 5 * np.sqrt(P * (1 - P) / len(graphs))).all()


def test_independent_edges_follow_their_probabilities():
    P = np.outer(*[np.linspace(0, 1, 8)] * 2)
    assert_frequencies(simulate.independent_edges(P, 4000, rng=0), P)


def test_sparse_blocks_follow_their_probabilities():
    labels, rng = np.array([2, 0, 2, 0, 0, 3]), np.random.default_rng(0)
    chance = np.array([[0.7, 1, 0.2, 0], [1, 1, 1, 1], [0.2, 1, 0.4, 1], [0, 1, 1, 0.5]])
    graphs = [simulate.sparse_block_graph(labels, chance, rng=rng).toarray() for _ in range(1000)]
    assert_frequencies(graphs, chance[labels][:, labels])


def test_sparse_blocks_reach_a_million_edges():
    graph = simulate.sparse_block_graph(np.arange(100_000) % 2, [[3e-4, 1e-4], [1e-4, 3e-4]], rng=0)
    assert graph.nnz / 2 == pytest.approx(1e6, abs=5e3)
    assert graph.max() == 1


def test_dependent_edges_keep_the_mean_and_correlate_neighbours():
    graphs = simulate.dependent_edges(np.full((40, 40), 0.1), 1000, sigma=0.4, rng=0)
    degree = graphs.sum(axis=2, dtype=float)
    mean, pairs = degree.mean(1), (degree * (degree - 1)).mean(1)
    for values, truth in (mean, 3.9), (pairs, 39 * 38 * 0.01 * np.exp(0.4**2)):
        assert abs(values.mean() - truth) < 4 * values.std() / np.sqrt(1000)


def test_two_blocks():
    P = simulate.two_blocks(5, epsilon=0.04, density=2)
    assert P[0] == pytest.approx([0, 0.28, 0.1, 0.1, 0.1])
    assert P[4] == pytest.approx([0.1, 0.1, 0.28, 0.28, 0])


@pytest.mark.parametrize(
    ("name", "signs"),
    [
        ("paper", [0, 1, 1, 0, 0, 0]),
        ("balanced", [0, 1, 1, -1, -1, -1]),
        ("hidden", [0, -1, 1, -1, 1, -1]),
    ],
)
def test_alternatives_move_the_stated_pairs(name, signs):
    P, Q = simulate.graph_alternative(name, 0.01, n=6)
    assert (Q - P)[0] == pytest.approx(0.01 * np.array(signs))


def test_diffuse_changes_have_a_small_spectral_norm():
    P, Q = simulate.graph_alternative("diffuse", 0.01, n=100, rng=0)
    assert np.linalg.norm(Q - P) == pytest.approx(0.01 * np.sqrt(9900))
    assert np.linalg.norm(Q - P, 2) == pytest.approx(0.01 * 2 * np.sqrt(100), rel=0.1)


def test_sparse_alternative_has_mean_degree_eight():
    for model in simulate.graph_alternative("sparse", 0.3):
        assert model.sum() / 500 == pytest.approx(8, rel=0.02)


@pytest.mark.parametrize("name", simulate.GRAPH_NULLS)
def test_nulls_can_be_sampled(name):
    P = simulate.graph_null(name, n=60)
    edges = simulate.independent_edges(P, rng=0).sum() / 2
    assert abs(edges - P.sum() / 2) < 4 * np.sqrt(P.sum() / 2)


@pytest.mark.parametrize(
    ("P", "cause"),
    [
        ([[0.5, 0.5]], "square"),
        ([[0, 2], [2, 0]], "between"),
        ([[np.nan]], "NaN"),
        ([[0, 1], [0, 0]], "symmetric"),
    ],
)
def test_bad_probabilities_are_refused(P, cause):
    with pytest.raises(ValueError, match=cause):
        simulate.independent_edges(P)
