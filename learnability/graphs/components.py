"""The statistics of the exact test, as functions of the residuals R.

For each vertex pair, R is the first group's total minus its null mean, and v is its null
variance. Everything else here is computed from the pooled graphs, which no resample changes.
Residuals arrive in batches, with one row a pair and one column a resample.
"""

import numpy as np
from scipy import sparse

from .._compiled import compiled
from .._types import Array
from .design import Design
from .inputs import Sample

NAMES = ("count", "degree", "structure", "spectral", "frobenius")

#: Resamples handled at once. Their entries lie side by side in memory, so that one vector
#: instruction serves them all; memory depends on this number, not on the number of resamples.
BATCH = 32


class Pooled:
    """The pairs on which the graphs disagree, and the statistics of residuals on those pairs."""

    def __init__(self, sample: Sample, design: Design) -> None:
        self.design = design
        self.unit = float(np.abs(sample.edges.data).max()) if sample.edges.nnz else 1.0
        edges = sample.edges.T.tocsr(copy=True)
        edges.data /= self.unit
        v = design.variance(edges)
        varies = v > 0
        self.rows, self.cols, self.v = sample.rows[varies], sample.cols[varies], v[varies]
        #: One row a pair and one column a graph; dense only if that costs little more memory.
        self.edges = edges[varies]
        if 12 * self.edges.nnz >= np.prod(self.edges.shape):
            self.edges = self.edges.toarray()

        ends = np.column_stack([self.rows, self.cols]).ravel()
        entries = np.ones(len(ends), np.float32), ends, np.arange(0, len(ends) + 1, 2)
        #: Multiplying by this matrix sums over each vertex's pairs.
        self.incidence = sparse.csc_array(entries, shape=(sample.n, len(self.v)))
        self.w = self.incidence @ self.v
        self._row_dof = _ratio(self.w**2, self.incidence @ self.v**2)
        self._features = self._block_features(sample.matrix(edges.sum(axis=1)))

    def statistics(self, R: Array, *, spectral: bool = True) -> Array:
        """Count, degree, structure and, if asked, spectral: one row each."""
        total, variance = R.sum(axis=0, dtype=float), self.v.sum()
        # The others look at what a change in overall density leaves unexplained.
        shift = np.outer(self.v.astype(R.dtype), _ratio(total, variance).astype(R.dtype))
        R = np.subtract(R, shift, out=shift)
        values = [
            _ratio(total**2, variance),
            _ratio(1, self.w) @ (self.incidence @ R) ** 2,
            ((self._features @ R) ** 2).sum(axis=0),
        ]
        if spectral:
            scale = _ratio(1, np.sqrt(self.w + self.w.mean()))
            values.append(spectral_norms(self.rows, self.cols, R, scale))
        return np.array(values)

    def vertex_scores(self, R: Array, degree_variance: Array) -> Array:
        """For each vertex, the larger of two z-scores: for its degree and for its neighbours.

        A vertex's score uses its own pairs alone, so a change elsewhere cannot raise it.
        """
        degree = np.abs(self.incidence @ R) * _ratio(1, np.sqrt(degree_variance))[:, None]
        # The cube root makes a mean of squares nearly normal (Wilson and Hilferty).
        root = np.cbrt((self.incidence @ R**2) * _ratio(1, self.w)[:, None])
        sd = np.sqrt(_ratio(2 / 9, self._row_dof))[:, None]
        return np.maximum(degree, (root - 1 + sd**2) * _ratio(1, sd))

    def _block_features(self, S: sparse.csr_array) -> Array:
        """Up to ten contrasts of R, uncorrelated and of unit variance, that follow S's blocks."""
        Z = _embedding(S)
        a, b = np.triu_indices(Z.shape[1])
        Zi, Zj = Z[self.rows].T, Z[self.cols].T
        f = Zi[a] * Zj[b] + Zi[b] * Zj[a]
        size = (f**2 @ self.v).sum()
        f -= _ratio(f @ self.v, self.v.sum())[:, None]
        variances, directions = np.linalg.eigh((f * self.v) @ f.T)
        keep = variances > 1e-9 * size
        return ((directions[:, keep] / np.sqrt(variances[keep])).T @ f).astype(np.float32)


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


def _embedding(S: sparse.csr_array, rank: int = 4, steps: int = 8) -> Array:
    """Leading eigenvectors of the degree-normalised pooled graph, by subspace iteration."""
    degree = abs(S).sum(axis=1)
    H = sparse.diags_array(_ratio(1, np.sqrt(degree + degree.mean())))
    L = H @ S @ H
    basis = np.random.default_rng(0).standard_normal((len(degree), 2 * rank))
    for _ in range(steps):
        basis = np.linalg.qr(L @ (L @ (L @ basis)))[0]
    values, vectors = np.linalg.eigh(basis.T @ (L @ basis))
    return H @ basis @ vectors[:, np.argsort(-np.abs(values))[:rank]]


def _ratio(numerator: Array | float, denominator: Array | float) -> Array:
    """The quotient, or 0 where there is nothing to divide by."""
    return numerator / np.where(np.greater(denominator, 0), denominator, np.inf)
