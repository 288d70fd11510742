"""Rotate the labels into the eigenvectors of the Gram matrix, where they are uncorrelated."""

import dataclasses
import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import eigh

from .._types import Array
from .features import Features, column_squares, dense
from .inputs import Sample

#: With more rows than this, and under half as many features, the eigenvectors are not stored.
MAX_STORED_ROWS = 5_000
#: Directions with nearly equal eigenvalues are treated alike, in at most this many bands.
BANDS = 24


@dataclasses.dataclass(frozen=True)
class Rotation:
    """The n directions that the intercept and covariates leave, as seen by features and labels."""

    n: int
    eigenvalues: Array  # the positive ones, increasing; with the zeros, the mean of all n is 1
    z: Array  # the labels' coordinates along them; with the rest, the mean square is 1
    scale: Array  # the factor that each column was multiplied by; 0 if it does not vary
    vectors: Array | None  # the eigenvectors, by column
    pieces: Callable[[], Iterable[tuple[slice, Array]]]  # the same, some rows at a time
    gram: Array | None = None  # XXᵀ, if it was formed

    @property
    def d(self) -> int:
        return int(np.count_nonzero(self.scale))

    @property
    def rank(self) -> int:
        return len(self.eigenvalues)

    @functools.cached_property
    def bands(self) -> Array:
        """A row for each eigenvalue, with a 1 in the column of its band."""
        logs = np.log(self.eigenvalues / self.eigenvalues[0])
        band = np.floor(BANDS * logs / (logs[-1] + 1e-4))
        return np.equal.outer(band, np.unique(band)).astype(float)

    @property
    def band_means(self) -> Array:
        return self.eigenvalues @ self.bands / self.bands.sum(axis=0)

    @property
    def exhaustive(self) -> bool:
        """Whether the rows show every direction, however weak. A few equal rows do not count."""
        return self.d < self.n or self.rank < 0.75 * self.n


@np.errstate(over="ignore", invalid="ignore")  # _unit_factors reports an overflow
def rotate(sample: Sample, *, standardize: bool = True, vectors: bool = False) -> Rotation:
    """Decompose the smaller of XXᵀ and XᵀX, once the sample's basis is projected out of X.

    With ``vectors``, the eigenvectors are kept however large.
    """
    rows, d = sample.features.shape
    if rows > d:
        return _from_scatter(sample, standardize, vectors or rows <= max(MAX_STORED_ROWS, 2 * d))
    K, scale = gram(sample.features, sample.basis, standardize)
    rotation = _from_vectors(sample, *_decompose(K.copy(), sample.n), scale)
    return dataclasses.replace(rotation, gram=K)


def rotate_again(rotation: Rotation, sample: Sample) -> Rotation:
    """The rotation of the same features, for a sample with further covariates."""
    assert rotation.vectors is not None
    basis = sample.basis.astype(rotation.vectors.dtype)
    X = rotation.vectors * np.sqrt(rotation.eigenvalues, dtype=basis.dtype)
    X -= basis @ (basis.T @ X)
    return _from_vectors(sample, *_decompose(X @ X.T, sample.n), rotation.scale)


def gram(features: Features, basis: Array, standardize: bool) -> tuple[Array, Array]:
    """XXᵀ as a sum over blocks of columns, and the columns' factors."""
    rows, d = features.shape
    # A large Gram matrix of columns on one scale loses nothing that matters in single precision.
    dtype = np.float32 if standardize and rows > 1000 and d > 2 * rows else np.float64
    K, scale = np.zeros((rows, rows), dtype), np.zeros(d)
    for columns, block in features.column_blocks():
        if features.thin:  # centring would fill the block, so the basis leaves K afterwards
            along = (block.T @ basis).T
            left = column_squares(block) - column_squares(along)
        else:
            block = block - block[0]  # exact for a constant column, and safe for a large offset
            along = basis.T @ block
            block -= basis @ along if len(along) > 1 else basis[0] * along
            left = column_squares(block)
        unit = _unit_factors(left, along)
        scale[columns] = unit if standardize else np.sign(unit)
        block *= scale[columns]
        block = block.astype(dtype, copy=False)
        if standardize:
            fitted = (basis, along * unit) if features.thin else None
            damping = _damping(_fourth_powers(block, fitted))
            scale[columns] *= damping
            block *= damping.astype(dtype)
        K += dense(block @ block.T)
    if features.thin:
        K -= basis @ (basis.T @ K)
        K -= (K @ basis) @ basis.T
    return K, scale


def _from_vectors(sample: Sample, values: Array, vectors: Array, scale: Array) -> Rotation:
    z = (sample.y.astype(vectors.dtype) @ vectors).astype(float) * np.sqrt(sample.n)
    eigenvalues = values * (sample.n / values.sum())
    return Rotation(sample.n, eigenvalues, z, scale, vectors, lambda: [(slice(None), vectors)])


def _from_scatter(sample: Sample, standardize: bool, store: bool) -> Rotation:
    """The same rotation from XᵀX, in passes over blocks of rows."""
    features, basis, d = sample.features, sample.basis, sample.features.shape[1]
    S, along, Xy = np.zeros((d, d)), np.zeros((basis.shape[1], d)), np.zeros(d)
    for part, block in _shifted_rows(features):
        S += dense(block.T @ block)
        along += (block.T @ basis[part]).T
        Xy += block.T @ sample.y[part]
    S -= along.T @ along
    unit = _unit_factors(np.diag(S), along)
    scale = np.sign(unit)
    if standardize:
        blocks = _shifted_rows(features)
        fourth = sum(_fourth_powers(X * unit, (basis[part], along * unit)) for part, X in blocks)
        scale = unit * _damping(fourth)
    S *= scale
    S *= scale[:, None]
    values, directions = _decompose(S, sample.n)
    directions = directions * scale[:, None] / np.sqrt(values)  # X @ directions is orthonormal
    offset = along @ directions

    def pieces() -> Iterator[tuple[slice, Array]]:
        return (
            (part, X @ directions - basis[part] @ offset) for part, X in _shifted_rows(features)
        )

    if store:
        return _from_vectors(sample, values, np.vstack([piece for _, piece in pieces()]), scale)
    z = np.sqrt(sample.n) * Xy @ directions
    return Rotation(sample.n, values * (sample.n / values.sum()), z, scale, None, pieces)


def _shifted_rows(features: Features) -> Iterator[tuple[slice, Array]]:
    """Row blocks less the first row, so that a large offset costs no digits."""
    origin = None
    for part, block in features.row_blocks():
        if not features.thin:
            origin = block[0] if origin is None else origin
            block = block - origin
        yield part, block


def _unit_factors(left: Array, along: Array) -> Array:
    """What gives length 1 to the part of each column that the basis leaves; 0 if none is left."""
    if not np.isfinite(left).all():
        raise ValueError("X has values too large to square. Divide those columns by a constant.")
    varies = left > 1e-11 * column_squares(along)
    return varies / np.sqrt(np.where(varies, left, 1))


def _damping(fourth: Any) -> Array:
    """Divide by the size of a typical deviation, sqrt(m4 / m2), and not by sqrt(m2).

    The standard deviation of a word seen once is tiny, so dividing by it would make that word as
    loud as a common one. Its typical deviation is 1. The two differ by the root of the kurtosis.
    """
    return 1 / np.sqrt(np.where(fourth > 0, fourth, 1))


def _fourth_powers(block: Any, fitted: tuple[Array, Array] | None) -> Array:
    """The sum of fourth powers down each column, once the product of ``fitted`` is subtracted."""
    if fitted is None:
        steps = range(0, len(block), 32)  # a few rows at a time stay in the processor's cache
        return np.sum([column_squares(block[k : k + 32] ** 2) for k in steps], axis=0)
    basis, along = fitted
    if not sparse.issparse(block):
        return _fourth_powers(block - basis @ along, None)
    # Count every entry as a zero, and then correct the stored ones.
    kinds, counts = np.unique(basis.round(13), axis=0, return_counts=True)
    zeros = sum(k * ((row @ along) ** 2) ** 2 for row, k in zip(kinds, counts, strict=True))
    rows, columns, values = sparse.find(block)
    mean = sum(b[rows] * a[columns] for b, a in zip(basis.T, along, strict=True))
    stored = ((values - mean) ** 2) ** 2 - (mean**2) ** 2
    return np.asarray(zeros + np.bincount(columns, stored, block.shape[1]))


def _decompose(gram: Array, n: int) -> tuple[Array, Array]:
    """The eigenvalues above rounding error, n at most, and their eigenvectors."""
    if not np.trace(gram) > 0:
        raise ValueError("Every column of X is constant, or is explained by the covariates.")
    values, vectors = eigh(gram.T, driver="evd", overwrite_a=True, check_finite=False)
    rounding = values[-1] * (1e-12 if gram.dtype == np.float64 else 1e-6)
    rank = min(n, int(np.sum(values > rounding)))
    return values[-rank:].astype(float), vectors[:, -rank:]
