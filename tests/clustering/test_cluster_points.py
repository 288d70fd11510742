import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, make_circles
from sklearn.metrics.pairwise import rbf_kernel

from learnability import clustering as cl
from learnability.clustering.points import METHODS
from learnability.simulate import gaussian_mixture

MIXTURES = [gaussian_mixture(600, 300, 2, rho=3, rng=seed) for seed in range(10)]


def assert_near(values, limit):
    assert np.mean(values) == pytest.approx(
        limit, abs=3 * np.std(values, ddof=1) / len(values) ** 0.5
    )


@pytest.mark.parametrize("method", METHODS)
def test_every_method_reaches_its_predicted_overlap(method):
    found = [cl.overlap(y, cl.cluster_points(X, 2, method=method, rng=0)) for X, y, _ in MIXTURES]
    assert_near(found, 0.6615 if method == "amp" else 0.6504)


def test_a_table_that_is_both_long_and_wide():
    X, truth, _ = gaussian_mixture(1010, 1001, 2, rho=100, rng=0)
    assert cl.overlap(truth, cl.cluster_points(X, 2, method="pca", rng=0)) == 1


def test_top_eigenpair_follows_the_theory():
    measured = []
    for X, y, centres in MIXTURES:
        values, vectors = np.linalg.eigh(X.T @ X / 600)
        pairs = (vectors[:, -1], centres[0]), (X @ vectors[:, -1], y - 0.5)
        measured.append([values[-1], *((u @ v) ** 2 / (u @ u) / (v @ v) for u, v in pairs)])
    for values, limit in zip(np.transpose(measured), cl.pca_limits(3, 2, 2)[1:4], strict=True):
        assert_near(values, limit)


def test_amp_from_a_random_start_follows_state_evolution_and_is_calibrated():
    found, excess = [], []
    for seed in range(6):
        X, y, _ = gaussian_mixture(1000, 500, 4, rho=6, rng=seed)
        beliefs = cl.amp(X, 4, rho=6, iterations=50, rng=0)
        found.append(cl.overlap(y, beliefs.argmax(axis=1)))
        excess.append((4 * beliefs.max(axis=1).mean() - 1) / 3 - found[-1])
    assert_near(found, cl.state_evolution(6, 4, 2)[-1])
    assert_near(excess, 0)


def test_default_beats_pca_and_kmeans_on_many_faint_clusters():
    X, y, _ = gaussian_mixture(1000, 500, 8, rho=9, rng=0)
    auto, pca = (cl.overlap(y, cl.cluster_points(X, 8, method=m, rng=0)) for m in ("auto", "pca"))
    assert auto > pca + 0.05 > cl.overlap(y, KMeans(8, random_state=0).fit_predict(X)) + 0.3


def test_default_is_k_means_on_ordinary_data():
    X = load_iris().data
    labels = cl.cluster_points(X, 3, rng=0)
    squares = sum(np.sum((X[labels == a] - X[labels == a].mean(axis=0)) ** 2) for a in range(3))
    assert squares == pytest.approx(KMeans(3, n_init=20, random_state=0).fit(X).inertia_, rel=1e-3)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("shape", [(90, 40), (30, 1200)])
def test_units_and_origin_do_not_matter(method, shape):
    X, y, _ = gaussian_mixture(*shape, 3, rho=200, rng=0)
    moved = 1e150 * (X + 100)
    before = moved.copy()
    assert cl.overlap(y, cl.cluster_points(moved, 3, method=method, rng=0)) == 1
    assert (moved == before).all()


@pytest.mark.parametrize("method", METHODS)
def test_order_and_rotation_do_not_matter(method):
    rng = np.random.default_rng(0)
    X = gaussian_mixture(300, 60, 3, rho=10, rng=rng).X
    order, rotation = rng.permutation(300), np.linalg.qr(rng.standard_normal((60, 60)))[0]
    first, second = (
        cl.cluster_points(Z, 3, method=method, rng=1) for Z in (X, X[order] @ rotation)
    )
    assert cl.overlap(first[order], second) > 0.98


def test_few_points_and_few_dimensions():
    assert cl.cluster_points([[0], [1], [10], [11], [30]], 3, rng=0).tolist() == [0, 0, 1, 1, 2]
    assert cl.cluster_points([[0, 1], [1, 0]], 2, rng=0).tolist() == [0, 1]
    assert cl.cluster_points(np.ones((3, 2)), 1).tolist() == [0, 0, 0]


def test_autoencoder_spans_the_principal_components():
    X = gaussian_mixture(300, 40, 3, rho=10, rng=0).X
    W, axes = cl.linear_autoencoder(X, 2, rng=0), np.linalg.eigh(np.cov(X.T))[1][:, -2:]
    np.testing.assert_allclose(W @ W.T, axes @ axes.T, atol=1e-6)


def test_kernel_kmeans_with_the_linear_kernel_is_lloyds_algorithm():
    X, start = gaussian_mixture(200, 3, 3, rho=4, rng=0).X, np.arange(200) % 3
    lloyd = KMeans(3, init=np.array([X[start == a].mean(axis=0) for a in range(3)]), tol=0)
    assert (cl.kernel_kmeans(X @ X.T, 3, start=start) == lloyd.fit_predict(X)).all()


def test_a_narrow_kernel_separates_rings():
    X, y = make_circles(300, factor=0.3, noise=0.04, random_state=0)
    assert cl.overlap(y, cl.kernel_kmeans(rbf_kernel(X, gamma=4), 2, rng=0)) == 1


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: cl.cluster_points(np.eye(3), 4), "more than the number of points"),
        (lambda: cl.cluster_points(np.eye(3), True), "k must be a whole number"),
        (lambda: cl.cluster_points(np.ones((5, 2)), 2), "distinct points, 1"),
        (lambda: cl.cluster_points([[0, np.nan], [1, 2]], 2), "NaN"),
        (lambda: cl.cluster_points([1.0, 2.0, 3.0], 2), "two-dimensional"),
        (lambda: cl.exponential_kernel(np.ones((10_001, 1))), "up to 10,000"),
        (lambda: cl.kernel_spectral(np.tri(3), 2), "symmetric"),
        (lambda: cl.amp(np.eye(3), 2, rho=1, start=[0, 1, 2]), "start must hold 3 labels"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
