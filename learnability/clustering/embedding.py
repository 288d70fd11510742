"""The eigenvectors from which the default method reads the groups of a connected graph.

They belong to N = (D + τI)^(-1/2) A (D + τI)^(-1/2), with τ = r² - 1. The Bethe Hessians H(±r)
have a negative eigenvalue for each eigenvalue of N beyond ±1/r, so this one matrix shows both
groups that attract themselves and groups that avoid themselves. Dall'Amico, Couillet and
Tremblay (2021) study the connection.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._types import Array
from ..graphs.spectra import eigenpairs


class Directions(NamedTuple):
    """Eigenpairs of N, from the most informative down."""

    values: Array
    vectors: Array
    excess: Array  # how far each eigenvalue lies beyond those of a graph without groups


def directions(
    A: sparse.csr_array, count: int, assortative: bool | None, rng: np.random.Generator
) -> Directions:
    """The ``count`` most informative eigenpairs. The first only reflects the degrees."""
    N, edge = _normalise(A)
    n = A.shape[0]
    tol = min(n ** (-2 / 3), 1e-3)  # the edge of the noise is itself uncertain by n^(-2/3)
    rough = N.astype(np.float32)  # twice as fast, and more precise than that tolerance needs
    values, vectors = eigenpairs(rough, count, rng, which="LA" if assortative else "LM", tol=tol)
    localised = bool(_localised(vectors, count).any())
    crowded = np.ptp(np.abs(values)) < 1e-2  # as in a long, thin graph
    if localised or crowded or values.min() < 0 or assortative is False:
        # Look further, at both ends of the spectrum, as closely as the graph's size allows.
        tol = min(1e-10 * n, tol) if crowded else tol
        values, vectors = eigenpairs(N, 2 * (count + 4 * localised), rng, which="BE", tol=tol)
        # A hub makes the estimated edge too far out; the upper eigenvalues then show a nearer one.
        last = np.sort(values)[values.size // 2]
        edge = np.clip(last * (1 + 3 * n ** (-2 / 3)), 0.8 * edge, edge)
    excess = _excess(values / edge, _localised(vectors, count), assortative, n)
    excess[np.abs(vectors.sum(axis=0)).argmax()] = np.inf  # the vector that is nearest to constant
    best = np.argsort(-excess, kind="stable")[:count]
    return Directions(values[best], vectors[:, best], excess[best])


def _normalise(A: sparse.csr_array) -> tuple[sparse.csr_array, float]:
    """The matrix N, and where its spectrum would end if the graph had no groups."""
    A = A * (A.data.sum() / (A.data @ A.data))  # weights then vary as much as counts do
    degrees = A.sum(axis=1)
    # r² is the mean number of ways to continue a walk; a single hub must not decide it.
    typical = np.quantile(degrees, 0.5, weights=degrees, method="inverted_cdf")
    r2 = max(np.average(np.minimum(degrees, 3 * typical), weights=degrees) - 1, 1)
    scale = sparse.diags_array((degrees + r2 - 1) ** -0.5)
    density = degrees.mean() / degrees.size  # an edge has variance p(1 - p)
    return scale @ A @ scale, np.sqrt((1 - density) / r2)


def _localised(vectors: Array, count: int) -> Array:
    """Which vectors live on far fewer vertices than a group has: a clique, say, or a hub."""
    return 1 / np.square(np.square(vectors)).sum(axis=0) < len(vectors) / (25 * count)


def _excess(values: Array, localised: Array, assortative: bool | None, n: int) -> Array:
    """Rank eigenvalues that are scaled so that noise reaches ±1."""
    if assortative is None:
        # Groups that avoid themselves must clear the noise, and lose a tie: a grid has two halves,
        # though it is also a chessboard.
        excess = np.where(values < -1 - 2 / n, 0.8 * (-values - 1), values - 1)
    else:
        excess = (values if assortative else -values) - 1
    # A localised vector ranks just above the noise, whose edge moves by about n^(-2/3).
    return np.where(localised & (excess > 0), np.tanh(excess) * n ** (-2 / 3), excess)
