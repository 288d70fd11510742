"""The textbook methods for graphs: three matrices' eigenvectors, and a semidefinite program."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigs

from .._checks import check_between
from .._types import Array
from ..graphs.spectra import SMALL, eigenpairs
from .inputs import check_adjacency, check_groups, check_size


def bethe_hessian(adjacency: Any, *, r: float | None = None) -> sparse.csr_array:
    """The matrix H = (r² - 1)I - rA + D of Saade, Krzakala and Zdeborová (2014).

    By default r² = Σd²/Σd - 1, where d are the degrees. Each negative eigenvalue after the first
    then points to a group; with -r they point to groups that avoid themselves. Edge weights are
    ignored.
    """
    A = check_adjacency(adjacency)
    return hessian(A, growth(A) ** 0.5 if r is None else check_between("r", r, -1e9, 1e9))


def non_backtracking(adjacency: Any) -> sparse.csr_array:
    """The 2n x 2n matrix [[A, I - D], [I, 0]] of Krzakala et al. (2013).

    Apart from ±1 and 0, its eigenvalues are those of the non-backtracking walk on directed edges.
    Edge weights are ignored.
    """
    A = check_adjacency(adjacency)
    blocks = [[A, sparse.diags_array(1 - A.sum(axis=1))], [sparse.eye_array(A.shape[0]), None]]
    return sparse.block_array(blocks, format="csr")


def growth(A: sparse.csr_array) -> float:
    """The mean number of ways to continue a walk without turning back, or 1 if that is less."""
    degrees = A.sum(axis=1)
    return max(degrees @ degrees / max(degrees.sum(), 1) - 1, 1)


def hessian(A: sparse.csr_array, r: float) -> sparse.csr_array:
    return sparse.csr_array(sparse.diags_array(r**2 - 1 + A.sum(axis=1)) - r * A)


def textbook_vectors(
    A: sparse.csr_array, k: int, method: str, sign: int, rng: np.random.Generator
) -> Array:
    """The k - 1 informative eigenvectors, for groups that attract (+1) or avoid (-1) themselves."""
    skip = int(sign > 0)  # at the positive end, the first vector only reflects the degrees
    count, n = k - 1 + skip, A.shape[0]
    if method == "adjacency":
        return eigenpairs(sign * A, count, rng)[1][:, skip:]
    if method == "bethe-hessian":
        return eigenpairs(hessian(A, sign * growth(A) ** 0.5), count, rng, which="SA")[1][:, skip:]
    B = sign * non_backtracking(A)
    if n <= max(SMALL / 2, 5 * count):
        values, vectors = np.linalg.eig(B.toarray())
    else:
        # Below the threshold the eigenvalues crowd a circle, which a small basis cannot resolve.
        start = rng.standard_normal(2 * n)
        values, vectors = eigs(B, count, which="LR", tol=1e-2, ncv=2 * count + 40, v0=start)
    chosen = vectors[:n, np.argsort(-values.real)[skip:count]]
    return chosen.real + chosen.imag  # a conjugate pair then gives two different columns


def sdp_relaxation(adjacency: Any, k: int = 2, *, assortative: bool = True) -> Array:
    """Maximise ⟨A - mean(A), Y⟩ over correlation matrices Y with entries of -1/(k-1) or more.

    A partition gives such a Y, with 1 within its groups and -1/(k-1) between them. The groups of
    the solution are read from its top k - 1 eigenvectors. With ``assortative=False`` the objective
    is minimised. Edge weights are ignored, and the graph may have up to 1,000 vertices.
    """
    import cvxpy as cp

    graph = check_adjacency(adjacency)
    n = graph.shape[0]
    k = check_groups(k, n, "vertices", at_least=2)
    check_size("The semidefinite relaxation", n, 1000)
    A, Y = graph.toarray(), cp.Variable((n, n), PSD=True)
    gain = (A - A.mean()) * (1 if assortative else -1)
    constraints = [cp.diag(Y) == 1] + ([(k - 1) * Y >= -1] if k > 2 else [])
    cp.Problem(cp.Maximize(cp.sum(cp.multiply(gain, Y))), constraints).solve("SCS", eps=1e-3)
    return np.asarray(Y.value)
