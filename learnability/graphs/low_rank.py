"""Boot-ASE and Boot-EPA, the published tests that draw new graphs from a low-rank fit."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._checks import check_integer
from .._compiled import compiled
from .._types import Array, Seed
from .bootstrap import resampled, resampled_pvalue
from .inputs import Graphs
from .published import PublishedTestResult, check_pair
from .spectra import TOLERANCE, Matrix, eigenpairs


class Fit(NamedTuple):
    """A low-rank fit X diag(signs) Xᵀ of a graph. The rows of X embed its vertices."""

    X: Array
    signs: Array


def boot_ase(
    first: Graphs,
    second: Graphs,
    *,
    rank: int = 2,
    n_resamples: int = 200,
    nodes: Iterable[Hashable] | None = None,
    rng: Seed = None,
) -> PublishedTestResult:
    """Boot-ASE: the distance between two graphs' adjacency spectral embeddings.

    From each graph's truncated singular value decomposition UΣVᵀ take X = U√Σ. The statistic is
    the smallest Frobenius norm of X_A - X_B W over orthogonal W. Pairs of graphs drawn from the
    first graph's UΣVᵀ, clipped to [0, 1], give p = (#{T* ≥ T} + 0.5) / ``n_resamples``. The same is
    done from the second graph, and the larger p is reported (Ghoshdastidar and von Luxburg, 2018).

    Parameters
    ----------
    first, second
        One unweighted graph each.
    rank
        The number of singular values kept.
    n_resamples
        The number of pairs drawn from each fit.
    nodes
        All the vertex labels, if a graph leaves out its isolated vertices.
    rng
        Seeds the draws.

    Notes
    -----
    W is the true minimiser. The authors' program uses its transpose, which is not.
    """
    _, A, B = check_pair("boot_ase", first, second, nodes)
    return resampled("Boot-ASE", *_bootstrap(ase_statistic, A, B, rank, n_resamples, rng))


def boot_epa(
    first: Graphs,
    second: Graphs,
    *,
    rank: int = 2,
    n_resamples: int = 200,
    nodes: Iterable[Hashable] | None = None,
    rng: Seed = None,
) -> PublishedTestResult:
    """Boot-EPA: the Frobenius distance between two graphs' estimated edge probabilities UΣVᵀ.

    The p-value and the arguments are those of :func:`boot_ase`.
    """
    _, A, B = check_pair("boot_epa", first, second, nodes)
    return resampled("Boot-EPA", *_bootstrap(epa_statistic, A, B, rank, n_resamples, rng))


def fit(graph: Matrix, rank: int, rng: np.random.Generator, tolerance: float = TOLERANCE) -> Fit:
    """The closest matrix of the given rank to an adjacency matrix."""
    values, vectors = eigenpairs(graph, rank, rng, which="LM", tol=tolerance, small=2 * rank + 1)
    return Fit(vectors * np.sqrt(np.abs(values)), np.sign(values))


def ase_statistic(a: Fit, b: Fit) -> float:
    """The distance between two embeddings after the best rotation (orthogonal Procrustes)."""
    u, _, vt = np.linalg.svd(b.X.T @ a.X)
    return float(np.linalg.norm(a.X - b.X @ (u @ vt)))


def epa_statistic(a: Fit, b: Fit) -> float:
    """The Frobenius distance between two fits."""
    # With [X_A X_B] = QR, the n x n difference is Q (R S Rᵀ) Qᵀ, and Q keeps norms.
    R = np.asarray(np.linalg.qr(np.hstack([a.X, b.X]), mode="r"))
    return float(np.linalg.norm(R * np.r_[a.signs, -b.signs] @ R.T))


def refitted_pairs(
    model: Fit, rng: np.random.Generator, tolerance: float = TOLERANCE
) -> Iterator[tuple[Fit, Fit]]:
    """The fits of pair after pair of graphs drawn from ``model``, with the vertices renumbered."""
    X = model.X[np.argsort(-np.linalg.norm(model.X, axis=1))]

    def refit() -> Fit:
        return fit(draw_graph(Fit(X, model.signs), rng), X.shape[1], rng, tolerance)

    while True:
        yield refit(), refit()


def draw_graph(model: Fit, rng: np.random.Generator) -> sparse.csr_array:
    """One graph from a fit, clipped to [0, 1]. The rows of X must come longest first."""
    X, signs = model
    starts, columns = _draw_upper(X, X * signs, np.linalg.norm(X, axis=1), rng)
    upper = sparse.csr_array((np.ones(columns.size), columns, starts), shape=(len(X), len(X)))
    return upper + upper.T


@compiled()
def _draw_upper(X: Array, Y: Array, length: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    # X[i] · Y[j] is at most length[i] * length[j], which falls along a row. So jump straight to
    # the next pair that this bound would make an edge, and keep it with the remaining probability.
    n = len(X)
    starts = np.zeros(n + 1, np.int32)
    columns = [np.int32(0)]  # a placeholder, which tells numba the type
    for i in range(n):
        j, bound, rate = i + 1, math.inf, 0.0
        while j < n and length[i] * length[j] > 1e-15:
            now = min(length[i] * length[j], 1.0)
            if now < 0.9 * bound:  # a slightly stale bound is still a bound, and saves a logarithm
                bound, rate = now, -math.log1p(-now)
            j += int(rng.standard_exponential() / rate)
            if j < n:
                chance = 0.0
                for a in range(X.shape[1]):
                    chance += X[i, a] * Y[j, a]
                if rng.random() * bound < chance:
                    columns.append(np.int32(j))
            j += 1
        starts[i + 1] = len(columns) - 1
    return starts, np.array(columns)[1:]


def _bootstrap(
    statistic: Callable[[Fit, Fit], float], A: Matrix, B: Matrix, rank: int, count: int, seed: Seed
) -> tuple[float, float]:
    rank, count = check_integer("rank", rank), check_integer("n_resamples", count)
    rng = np.random.default_rng(seed)
    # One start vector for both, so that equal graphs get equal fits even if eigenvalues tie.
    fits = [fit(graph, rank, np.random.default_rng(0)) for graph in (A, B)]
    observed = statistic(*fits)
    draws = ([statistic(*pair) for pair in islice(refitted_pairs(f, rng), count)] for f in fits)
    return observed, max(resampled_pvalue(observed, np.array(values)) for values in draws)
