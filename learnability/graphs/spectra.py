"""A few eigenpairs of a large symmetric matrix, for the published tests and for clustering."""

from typing import Any, TypeAlias

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh

from .._types import Array

#: A symmetric matrix of floats: a NumPy array, a SciPy CSR array or a linear operator.
Matrix: TypeAlias = Any

#: The relative residual at which Lanczos stops. An eigenvalue's error is about its square.
TOLERANCE = 1e-8
#: Up to this many rows, a full decomposition is as fast as an iterative one for close eigenvalues.
SMALL = 200


def eigenpairs(
    matrix: Matrix,
    k: int,
    rng: np.random.Generator,
    *,
    which: str = "LA",
    tol: float = 1e-4,
    small: int | None = None,
) -> tuple[Array, Array]:
    """``k`` extreme eigenvalues, most extreme first, and their vectors as columns.

    ``which`` is "LA" for the largest, "SA" for the smallest, "LM" for the largest in size or "BE"
    for half from each end. A matrix of up to ``small`` rows is decomposed in full.
    """
    n, entries = matrix.shape[0], matrix.data if sparse.issparse(matrix) else matrix
    if n <= (small or max(SMALL, 5 * k)):
        values, vectors = np.linalg.eigh(matrix @ np.eye(n))
    elif isinstance(entries, np.ndarray) and not entries.any():  # Lanczos could not start
        values, vectors = np.zeros(k), np.zeros((n, k))
    else:
        start = rng.standard_normal(n).astype(matrix.dtype)
        values, vectors = eigsh(matrix, k, which=which, v0=start, tol=tol, rng=rng)
    from_middle = np.abs(np.arange(values.size) - (values.size - 1) / 2)
    size = {"LA": values, "SA": -values, "LM": np.abs(values), "BE": from_middle}[which]
    order = np.argsort(-size)[:k]
    return values[order].astype(float), vectors[:, order].astype(float)


def spectral_norm(matrix: Matrix, tolerance: float = TOLERANCE) -> float:
    """The largest magnitude of an eigenvalue."""
    if sparse.issparse(matrix):
        # Isolated vertices only add zero eigenvalues, and a difference of graphs has many.
        active = np.flatnonzero(np.diff(matrix.indptr))
        if active.size < matrix.shape[0] / 2:
            matrix = matrix[active][:, active]
    values, _ = eigenpairs(matrix, 1, np.random.default_rng(0), which="LM", tol=tolerance, small=3)
    return float(np.abs(values).max(initial=0))
