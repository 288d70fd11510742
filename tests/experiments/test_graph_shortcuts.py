"""Each shortcut in the graph experiments gives what the public function would."""

import numpy as np
import pytest
from scipy import stats

from learnability import graphs
from learnability.experiments import (
    gl_brains,
    gl_one_graph,
    gl_oregon,
    gl_several_graphs,
    gl_shared,
)
from learnability.graphs import low_rank, published

P, Q = gl_shared.models(0.1, density=2)


def test_shortcuts_draw_the_statistics_of_real_graphs():
    rng = np.random.default_rng(0)
    real, bits, counts = [], [], []
    for _ in range(200):
        real.append(graphs.asymp_normal(*gl_shared.draw_groups(rng, 31, 4, P, Q)).statistic)
        bits.append(
            published.frobenius_statistic(
                gl_several_graphs.draw_gram(rng, 31, 4, P, Q), np.arange(8)
            )
        )
        halves = np.array(
            [gl_several_graphs.draw_counts(rng, 31, 2, model) for model in (P, P, Q, Q)]
        )
        counts.append(published.frobenius_statistic(halves @ halves.T, np.arange(4)))
    assert stats.ks_2samp(real, bits).pvalue > 0.001
    assert stats.ks_2samp(real, counts).pvalue > 0.001


def test_the_authors_sampler_loses_repeated_edges():
    cells = np.random.default_rng(0).integers(10**6, size=200_000)
    assert P[0, 0] == pytest.approx(np.unique(cells).size / 10**6, abs=5e-4)


def test_gram_matrix_has_the_right_means():
    gram = gl_several_graphs.draw_gram(np.random.default_rng(0), 1001, 1, P, Q)
    pairs = np.array([500 * 499 / 2 + 501 * 500 / 2, 500 * 501])
    means = np.array([[P[0], P[0] * Q[0]], [P[0] * Q[0], Q[0]]]) @ pairs
    assert (np.abs(gram - means) < 4 * np.sqrt(means)).all()


def test_early_stopping_keeps_the_decisions():
    decisions = set()
    for seed in range(10):
        first, second = gl_shared.draw_groups(np.random.default_rng(seed), 24, 4, P, Q)
        expected = graphs.boot_spectral(first, second, rng=seed).pvalue <= 0.05
        assert (
            gl_several_graphs.spectral_rejects(first, second, np.random.default_rng(seed))
            == expected
        )
        decisions.add(expected)
    assert decisions == {True, False}


def test_the_transposed_rotation_doubles_the_angle():
    X = np.linalg.qr(np.random.default_rng(0).standard_normal((20, 2)))[0]
    a, b = low_rank.Fit(X, np.ones(2)), low_rank.Fit(X @ [[0, 1], [-1, 0]], np.ones(2))
    assert low_rank.ase_statistic(a, b) == pytest.approx(0, abs=1e-12)
    assert gl_one_graph.transposed_ase(a, b) == pytest.approx(2 * np.linalg.norm(X))


def test_evidence_is_capped_where_the_authors_table_ends():
    assert gl_shared.tw_evidence(100) == pytest.approx(7.727, abs=1e-3)
    assert gl_shared.tw_evidence(gl_shared.tw_threshold()) == pytest.approx(-np.log(0.05), abs=1e-3)


@pytest.mark.parametrize(("split", "sizes"), [("by row", 100), ("mixed", 50), ("by recording", 25)])
def test_eeg_splits_share_the_stated_recordings(split, sizes):
    readings = np.repeat(np.arange(100), 23).reshape(100, 23, 1)
    parts = gl_brains.cut(np.random.default_rng(0), readings, split, 4)
    assert np.array_equal(np.sort(np.concatenate(parts), axis=None), readings.ravel())
    assert [len(np.unique(part)) for part in parts] == pytest.approx([sizes] * 4, abs=2)


def test_oregon_shortcuts(real_data):
    real_data("oregon_networks.mat")
    rng, data = np.random.default_rng(0), gl_oregon.oregon()
    hubs = np.sort(np.argsort(data.graphs[0][0].sum(axis=1))[-40:])
    planted = gl_oregon.planted_subgraph(rng, 40, 40, 0.3)[1] * 1.0
    copies = [gl_oregon.plant(graph, hubs, planted) for graph in data.graphs[3]]
    expected = graphs.asymp_normal(data.graphs[3], copies).statistic
    assert gl_oregon.planted_statistics(hubs, planted)[3] == pytest.approx(expected)

    i, j = gl_oregon.toggled_pairs(rng, 11806, 200)
    swap = rng.random(len(i)) < 0.5
    A, B = (gl_oregon.toggled(data.graphs[2][1], i[side], j[side]) for side in (swap, ~swap))
    expected = graphs.asymp_tw(A, B, blocks=data.community).statistic
    assert gl_oregon.toggled_statistic(2, 1, i, j, swap) == pytest.approx(expected, rel=1e-4)
