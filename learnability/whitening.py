"""Partial whitening from unlabelled rows, as in section 4.3 of Kong and Valiant's paper."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ._arrays import as_dense, as_matrix
from ._checks import check_between
from ._result import Result
from ._types import Array

__all__ = ["Whitener", "partial_whitener"]


@dataclass(frozen=True, repr=False, eq=False)
class Whitener(Result):
    """A linear map of the features, made by :func:`partial_whitener`.

    A row ``x`` becomes ``(x - mean) @ matrix``. After the map, the eigenvalues of the unlabelled
    rows' covariance lie between the two bounds in ``spectrum``.
    """

    mean: Array
    matrix: Array
    spectrum: tuple[float, float]
    _columns: tuple[Any, ...] = ()  # their names, if the rows came as a frame

    def transform(self, X: Any) -> Array:
        """The rows of ``X`` in the new coordinates."""
        if self._columns and tuple(getattr(X, "columns", self._columns)) != self._columns:
            raise ValueError("X must have the columns of the unlabelled rows, in the same order.")
        X = as_dense(X)
        if X.shape[1] != len(self.mean):
            raise ValueError(
                f"X has {X.shape[1]} columns; the unlabelled rows had {len(self.mean)}."
            )
        return (X - self.mean) @ self.matrix

    def summary(self) -> str:
        """The result in a line."""
        (d, kept), (low, high) = self.matrix.shape, self.spectrum
        return f"Keeps {kept} of {d} directions, with variances from {low:.3g} to {high:.3g}."


def partial_whitener(X_unlabeled: Any, *, low: float = 0.5, drop: float = 0.05) -> Whitener:
    """Learn a map that drops the weakest directions and brings the rest into ``[low, 1]``.

    Each principal direction of the unlabelled rows is rescaled. With the largest variance scaled
    to 1, variances below ``low`` are raised to ``low`` and the others are left alone. An invertible
    map leaves the best linear R² as it was; signal in the dropped directions is lost.

    The bounds hold for the unlabelled rows. New rows have a wider spectrum, by factors of about
    ``(1 ± sqrt(d / m)) ** -2`` with m unlabelled rows, so m should be many times d.

    Parameters
    ----------
    X_unlabeled : array of shape (m, d)
        More rows than columns, from the same population as the labelled rows.
    low : float
        The smallest variance afterwards; 1 whitens fully.
    drop : float
        Share of the d directions to remove. Directions of no variance are always removed.

    Examples
    --------
    >>> rows = np.random.default_rng(0).normal(size=(2000, 20)) / np.arange(1, 21)
    >>> partial_whitener(rows)
    Keeps 19 of 20 directions, with variances from 0.5 to 1.
    """
    low = check_between("low", low, 1e-12, 1)
    drop = check_between("drop", drop, 0, 1)
    X = as_matrix(X_unlabeled, "X_unlabeled")
    m, d = X.shape
    if m <= d:
        raise ValueError(f"X_unlabeled needs more rows than its {d} columns, not {m}.")
    # Only a block of rows at a time is converted to dense doubles.
    spans = [slice(start, start + 4096) for start in range(0, m, 4096)]
    mean = np.sum([as_dense(X[span], "X_unlabeled").sum(axis=0) for span in spans], axis=0) / m
    scatter = np.zeros((d, d))
    for span in spans:
        centred = as_dense(X[span]) - mean
        scatter += centred.T @ centred
    s, directions = np.linalg.eigh(scatter / (m - 1))
    keep = (np.arange(d) >= round(drop * d)) & (s > s[-1] * d * np.finfo(float).eps)
    if not keep.any():
        raise ValueError("No direction is left: X_unlabeled is constant, or drop is too large.")
    s, directions = s[keep][::-1], directions[:, keep][:, ::-1]
    target = np.maximum(s / s[0], low)
    columns = tuple(getattr(X_unlabeled, "columns", []))
    return Whitener(mean, directions * np.sqrt(target / s), (float(target[-1]), 1.0), columns)
