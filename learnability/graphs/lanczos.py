"""Spectral norms of many symmetric matrices that share one pattern of non-zero entries."""

import numpy as np

from .._compiled import compiled
from .._types import Array

#: Matrices handled at once. Their entries lie side by side in memory, so that one vector
#: instruction serves them all; memory depends on this number, not on the number of resamples.
BATCH = 32


def spectral_norms(rows: Array, cols: Array, values: Array, scale: Array, steps: int = 20) -> Array:
    """Lanczos's approximation, from below, to the norm of diag(scale) R diag(scale).

    Each column of ``values`` holds the entries of one R at ``(rows, cols)``, above the diagonal.
    Every matrix gets the same start and the same steps, so the result is a fixed function of the
    matrix: a test built on it is exact whether or not the iteration has converged.
    """
    n, batch, steps = len(scale), values.shape[1], min(steps, len(scale))
    values = np.ascontiguousarray(values, np.float32)
    scale = np.repeat(scale.astype(np.float32)[:, None], batch, axis=1)
    start = np.random.default_rng(0).standard_normal((n, 1), np.float32)
    q = np.repeat(start / np.linalg.norm(start), batch, axis=1)
    previous, beta = q, np.zeros(batch, np.float32)
    tridiagonal = np.zeros((batch, steps + 1, steps + 1))
    for step in range(steps):
        y = scale * _multiply(rows, cols, values, scale * q) - beta * previous
        alpha = np.einsum("ik,ik->k", y, q)
        y -= alpha * q
        beta = np.sqrt(np.einsum("ik,ik->k", y, y))
        tridiagonal[:, step, step], tridiagonal[:, step + 1, step] = alpha, beta
        previous, q = q, y / np.where(beta > 1e-6, beta, np.inf)  # 0 once nothing new is left
    return np.abs(np.linalg.eigvalsh(tridiagonal[:, :steps, :steps])).max(axis=1)


@compiled(fastmath=True)
def _multiply(rows: Array, cols: Array, values: Array, x: Array) -> Array:
    """R x, for each matrix R of the batch and its own column x."""
    y = np.zeros(x.shape, np.float32)
    for e in range(len(rows)):
        i, j = np.uint64(rows[e]), np.uint64(cols[e])
        for k in range(values.shape[1]):
            y[i, k] += values[e, k] * x[j, k]
            y[j, k] += values[e, k] * x[i, k]
    return y
