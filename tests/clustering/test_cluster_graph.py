import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from learnability import datasets
from learnability.clustering import cluster_graph, overlap
from learnability.clustering.graph import METHODS
from learnability.simulate import planted_partition, sparse_block_graph


def score(graph, truth, **options):
    return overlap(truth, cluster_graph(graph, len(set(truth)), rng=0, **options))


def test_overlap_matches_names_and_scales_chance_to_zero():
    assert overlap([0, 0, 1, 1, 2, 2], list("ccaabb")) == 1
    assert overlap([0, 0, 1, 1, 2, 2], [0] * 6) == 0
    assert overlap([0, 0, 0, 1, 1, 1], [5, 5, 7, 7, 7, 9]) == pytest.approx(1 / 3)
    with pytest.raises(ValueError, match="vector for 2 rows"):
        overlap([0, 1], [0, 1, 1])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("lam", [0.8, -0.5])
def test_every_method_finds_clear_groups_of_either_kind(method, lam):
    assert score(*planted_partition(60, 3, c=20, lam=lam, rng=0), method=method) == 1


def test_every_form_of_input_gives_the_same_labels_and_is_left_alone():
    A = planted_partition(300, 2, c=6, lam=0.8, rng=0).adjacency
    dense, names = A.toarray(), [f"v{-i}" for i in range(300)]
    looped, table = dense + np.eye(300), pd.DataFrame(dense, names, names)
    forms = [dense, dense > 0, dense.tolist(), sparse.coo_matrix(A), looped, table, 1e200 * A]
    expected = cluster_graph(A, 2, rng=1)
    for form in [*forms, nx.from_pandas_adjacency(table)]:
        assert (cluster_graph(form, 2, rng=1) == expected).all()
    assert (A.toarray() == dense).all() and looped.trace() == 300


NUISANCES = [
    "hub",
    "cliques",
    "heavy edges",
    "noisy weights",
    "separate clique",
    "isolated vertices",
]


@pytest.mark.parametrize("lam", [0.65, -0.65])
@pytest.mark.parametrize("nuisance", NUISANCES)
def test_default_is_not_distracted(nuisance, lam):
    A, truth = planted_partition(4000, 2, c=5, lam=lam, rng=0)
    B = A.tolil()
    if nuisance == "hub":
        B[0, :] = B[:, 0] = 1
    elif nuisance == "cliques":
        B[:12, :12] = B[20:28, 20:28] = 1
    elif nuisance == "heavy edges":
        B[range(20), range(19, -1, -1)] = 1000
    elif nuisance == "noisy weights":
        B = sparse.triu(A)
        B.data = np.random.default_rng(0).lognormal(size=B.nnz)
        B = B + B.T
    else:
        extra = (
            np.ones((10, 10)) if nuisance == "separate clique" else sparse.csr_array((9000, 9000))
        )
        B = sparse.block_diag([A, extra])
    assert overlap(truth, cluster_graph(B, 2, rng=0)[:4000]) > 0.95 * score(A, truth) > 0.7


@pytest.mark.parametrize("method", ["auto", "bethe-hessian", "non-backtracking"])
def test_the_order_of_the_vertices_does_not_matter(method):
    A = planted_partition(600, 3, c=12, lam=0.7, rng=0).adjacency
    order = np.random.default_rng(0).permutation(600)
    labels = cluster_graph(A, 3, method=method, rng=1)
    assert score(A[order][:, order], labels[order], method=method) > 0.99


def test_uneven_degrees_defeat_the_adjacency_matrix_but_not_the_default():
    activity = [1] * 30 + [3] * 8 + [10, 10, 30]
    A, truth = planted_partition(4000, 2, c=4, lam=0.6, activity=activity, rng=0)
    assert score(A, truth) > max(0.5, score(A, truth, method="adjacency"))


@pytest.mark.parametrize(
    "sizes, rates",
    [
        ([4500, 500], [[8, 1.5], [1.5, 40]]),
        ([1000, 1000], [[60, 1], [1, 8]]),
        ([300, 300], [[330, 270], [270, 330]]),
        ([500, 500, 500], [[40, 4, 4], [4, 2, 30], [4, 30, 2]]),
    ],
    ids=["unequal sizes", "unequal densities", "dense", "both kinds of group"],
)
def test_default_on_other_block_models(sizes, rates):
    truth = np.repeat(range(len(sizes)), sizes)
    assert score(sparse_block_graph(truth, np.divide(rates, truth.size), rng=0), truth) > 0.93


def test_groups_are_shared_among_components():
    graph = nx.disjoint_union_all(
        [nx.cycle_graph(40), nx.barbell_graph(20, 0), nx.complete_graph(9)]
    )
    assert score(graph, np.repeat(range(3), [40, 40, 9])) == 1
    assert score(graph, np.repeat(range(4), [40, 20, 20, 9])) == 1


def test_repeated_and_crowded_eigenvalues():
    assert score(nx.ring_of_cliques(30, 10), np.arange(300) // 10) == 1
    assert score(nx.path_graph(300), np.arange(300) // 150) > 0.95
    grid = nx.grid_2d_graph(30, 10)
    assert score(grid, [i // 15 for i, _ in grid]) == 1
    assert score(grid, [(i + j) % 2 for i, j in grid], assortative=False) == 1


def test_weights_alone_can_carry_the_groups():
    truth, noise = np.arange(300) % 3, np.random.default_rng(0).random((300, 300))
    assert score(noise + noise.T + 0.3 * (truth[:, None] == truth), truth) == 1


def test_a_minority_of_heavy_edges_can_carry_the_groups():
    A, truth = planted_partition(2000, 4, c=16, lam=0, rng=0)
    A.data = np.where(np.equal(*truth[np.array(A.nonzero())]), 10.0, 1.0)
    assert score(A, truth) > 0.8


def test_tiny_graphs_use_every_label():
    rng = np.random.default_rng(0)
    for seed in range(120):
        n = int(rng.integers(1, 12))
        graph, k = nx.gnp_random_graph(n, rng.random() ** 2, seed=seed), rng.integers(1, n + 1)
        labels = cluster_graph(graph, k, assortative=[None, True, False][seed % 3], rng=0)
        assert labels.shape == (n,) and set(labels) == set(range(k))
    assert cluster_graph(nx.path_graph(4), 2, rng=0).tolist() == [0, 0, 1, 1]
    assert score(nx.complete_bipartite_graph(3, 4), [0] * 3 + [1] * 4) == 1


def test_karate_club():
    club = nx.karate_club_graph()
    assert score(club, [club.nodes[member]["club"] for member in club]) == pytest.approx(32 / 34)


def test_political_blogs_and_football(real_data):
    real_data("polblogs.gml", "football.zip")
    # Jin (2015) misplaces 58 blogs, which is an overlap of 0.905.
    assert score(*datasets.polblogs()[:2]) > 0.89
    assert score(*datasets.football()[:2]) > 0.89


PATH = nx.to_numpy_array(nx.path_graph(4))


@pytest.mark.parametrize(
    "graph, k, options, message",
    [
        (PATH, 0, {}, "k must be a whole number"),
        (PATH, 2.5, {}, "k must be a whole number"),
        (PATH, 5, {}, "more than the number of vertices, 4"),
        (PATH, 2, {"method": "louvain"}, "method must be one of"),
        (PATH, 2, {"assortative": "yes"}, "assortative must be"),
        (PATH[:3], 2, {}, "square"),
        (np.triu(PATH), 2, {}, "not symmetric"),
        (-PATH, 2, {}, "negative"),
        (PATH * np.nan, 2, {}, "NaN"),
        (PATH.astype(str), 2, {}, "real numbers"),
        (nx.path_graph(4, nx.DiGraph), 2, {}, "directed"),
        (nx.Graph(), 2, {}, "no vertices"),
        (nx.star_graph(1000), 2, {"method": "sdp"}, "up to 1,000"),
    ],
)
def test_bad_input_names_its_cause(graph, k, options, message):
    with pytest.raises(ValueError, match=message):
        cluster_graph(graph, k, **options)
