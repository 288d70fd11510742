"""Are there clusters at all? Tests that compare a statistic with simulated draws from a null."""

import dataclasses
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.linalg import eigvalsh_tridiagonal

from .._arrays import as_dense, as_vector
from .._checks import check_between, check_choice, check_integer
from .._compiled import compiled
from .._result import Result
from .._types import Array, Seed
from ..graphs.combine import ranks
from ..graphs.spectra import eigenpairs
from .inputs import check_adjacency
from .labels import cut_gains
from .points import principal_axes, unit_scale
from .textbook import growth, hessian

#: Rewiring tries this many swaps for each edge.
SWAPS = 5


@dataclasses.dataclass(frozen=True, repr=False, eq=False)
class ClusterTestResult(Result):
    """The outcome of a test for clusters. A large statistic speaks for clusters.

    Attributes
    ----------
    statistic
        The value for the data.
    pvalue
        The share of all values, the data's own included, that are at least as large.
    null
        The null hypothesis in words.
    null_distribution : ``array``
        The values for draws from the null.
    """

    statistic: float
    pvalue: float
    null: str
    null_distribution: Array

    def summary(self) -> str:
        return (
            f"p = {self.pvalue:.3g} from {self.null_distribution.size} draws, "
            f"against the null of {self.null}."
        )


def graph_cluster_test(
    adjacency: Any, *, assortative: bool | None = None, n_resamples: int = 199, rng: Seed = None
) -> ClusterTestResult:
    """Test whether a graph has more group structure than a random one with the same degrees.

    The statistic is :func:`bethe_statistic`. The null graphs come from swapping the ends of edges,
    in the scheme of Besag and Clifford (1989), so the level holds however slowly the swaps mix.
    Edge weights are ignored.

    >>> import networkx as nx
    >>> graph_cluster_test(nx.barbell_graph(10, 0), n_resamples=99, rng=0).pvalue
    0.01
    """
    check_choice("assortative", assortative, (None, True, False))
    A, rng = check_adjacency(adjacency), np.random.default_rng(rng)
    n, upper = A.shape[0], sparse.triu(A).tocoo()
    observed = _bethe(A, assortative, rng)
    # Walk away from the data once, and then from that common point to each null graph.
    centre = _rewire(np.c_[upper.row, upper.col].astype(np.int64), n, rng)
    draws = []
    for _ in range(check_integer("n_resamples", n_resamples)):
        i, j = _rewire(centre, n, rng).T
        graph = sparse.csr_array((A.data, (np.r_[i, j], np.r_[j, i])), shape=(n, n))
        draws.append(_bethe(graph, assortative, rng))
    return _result(observed, draws, "a random graph with the same degrees")


def bethe_statistic(adjacency: Any, *, assortative: bool | None = None, rng: Seed = None) -> float:
    """How far below zero the Bethe Hessian's first informative eigenvalue lies.

    That is the second-lowest eigenvalue of H(r) if ``assortative``, the lowest of H(-r) if not,
    and by default the lower of the two.
    """
    check_choice("assortative", assortative, (None, True, False))
    return _bethe(check_adjacency(adjacency), assortative, np.random.default_rng(rng))


def points_cluster_test(
    X: ArrayLike, *, null: str = "gaussian", n_resamples: int = 999, rng: Seed = None
) -> ClusterTestResult:
    """Test whether points are more clustered than independent draws from one normal law.

    The default null allows any covariance. Half of the points choose up to five principal axes.
    The other half are projected on them and whitened, and the statistic is the largest share of
    variance that a cut in two explains along one axis. Skewed or flat laws are rejected too.

    ``null="spherical"`` assumes uncorrelated features of equal variance, and takes the top
    eigenvalue's share of their sum. It works down to the spectral threshold, but it cannot tell
    clusters from correlation.

    >>> import learnability as lb
    >>> X = lb.simulate.gaussian_mixture(200, 50, 2, rho=20, rng=0).X
    >>> points_cluster_test(X, rng=0).pvalue
    0.001
    """
    check_choice("null", null, ("gaussian", "spherical"))
    X, rng = as_dense(X), np.random.default_rng(rng)
    (n, d), draws = X.shape, range(check_integer("n_resamples", n_resamples))
    if n < 8 or not np.ptp(X, axis=0).any():
        raise ValueError("The test needs at least 8 points, and not all the same.")
    X = unit_scale(X)
    if null == "spherical":
        top = np.sum((X @ principal_axes(X, 1, rng)) ** 2) / X.size
        shares = [_null_top_share(n - 1, d, rng) for _ in draws]
        return _result(top, shares, "one normal law with uncorrelated features of equal variance")
    choose, judge = np.array_split(rng.permutation(X), 2)
    scores = judge @ principal_axes(choose - choose.mean(axis=0), min(5, n // 8), rng)
    # Whitened scores have the same law under every covariance.
    scores = scores[:, : max(np.linalg.matrix_rank(scores - scores.mean(axis=0)), 1)]
    cuts = [_best_cut(rng.standard_normal(scores.shape)) for _ in draws]
    return _result(_best_cut(scores), cuts, "one normal law with any covariance")


def spectrum_statistic(eigenvalues: ArrayLike, *, snr: float, gamma: float) -> float:
    """The statistic -Σ ln(z - ℓ) over all eigenvalues ℓ of XᵀX/n, for noise of variance 1.

    Here z = (1 + θ)(1 + 1/(γθ)) and θ² = ``snr``/γ. Below the threshold, where the top eigenvalue
    has no power, it has some (Onatski, Moreira and Hallin 2013). Large values speak for clusters.
    """
    gamma = check_between("gamma", gamma, 0, np.inf, strict=True)
    theta = np.sqrt(check_between("snr", snr, 0, np.inf, strict=True) / gamma)
    eigenvalues = as_vector(eigenvalues, "eigenvalues", np.size(eigenvalues))
    z = (1 + theta) * (1 + 1 / (gamma * theta))
    return float(-np.log(np.maximum(z - eigenvalues, 1e-9)).sum())


def _result(observed: float, draws: list[float], null: str) -> ClusterTestResult:
    values = np.array(draws)
    count = ranks(observed, values, 1e-9)
    return ClusterTestResult(float(observed), float((1 + count) / (1 + values.size)), null, values)


def _bethe(A: sparse.csr_array, assortative: bool | None, rng: np.random.Generator) -> float:
    if A.nnz < 4:
        raise ValueError("The test needs a graph with at least two edges.")
    r, lowest = growth(A) ** 0.5, []
    shift = r**2 * sparse.eye_array(A.shape[0])  # the solver's tolerance is relative: avoid 0
    for sign, count in [(1, 2), (-1, 1)]:
        if assortative is None or assortative == (sign > 0):
            values, _ = eigenpairs(hessian(A, sign * r) + shift, count, rng, which="SA", tol=1e-3)
            lowest.append(values[-1] - r**2)
    return -float(min(lowest))


@compiled()
def _rewire(edges: Array, n: int, rng: np.random.Generator) -> Array:
    """Swap a-b, c-d for a-d, c-b at random, unless that makes a loop or a double edge."""
    edges, m = edges.copy(), len(edges)
    present = dict()  # noqa: C408
    for a, b in edges:
        present[min(a, b) * n + max(a, b)] = True
    for _ in range(SWAPS * m):
        e, f, side = int(rng.random() * m), int(rng.random() * m), int(rng.random() * 2)
        a, b, c, d = edges[e, 0], edges[e, 1], edges[f, side], edges[f, 1 - side]
        ad, cb = min(a, d) * n + max(a, d), min(c, b) * n + max(c, b)
        if a != d and c != b and ad not in present and cb not in present:
            del present[min(a, b) * n + max(a, b)], present[min(c, d) * n + max(c, d)]
            present[ad] = present[cb] = True
            edges[e, 1], edges[f, 1 - side] = d, b
    return edges


def _best_cut(scores: Array) -> float:
    """The largest share of a whitened column's variance that lies between two parts of it."""
    centred = scores - scores.mean(axis=0)
    return float(cut_gains(np.linalg.qr(centred)[0]).max()) if centred.any() else 0.0


def _null_top_share(n: int, d: int, rng: np.random.Generator) -> float:
    """The top eigenvalue's share for an n x d normal matrix, drawn in its bidiagonal form."""
    small, large = sorted((n, d))
    main, side = rng.chisquare(large - np.arange(small)), rng.chisquare(np.arange(small - 1, 0, -1))
    diagonal, last = main + np.r_[0, side], (small - 1, small - 1)
    top = eigvalsh_tridiagonal(diagonal, np.sqrt(main[:-1] * side), select="i", select_range=last)
    return float(top[0] / diagonal.sum())
