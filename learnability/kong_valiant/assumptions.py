"""Refuse data that plainly break the paper's assumptions: independent rows, and known bounds."""

from typing import Any

import numpy as np

from .._arrays import check_finite, dense
from .._types import Array
from ..estimator.copies import copies, fingerprint_keys, fingerprints
from ..estimator.features import Features
from .chains import blocks

#: A mean this many standard errors from a value is taken to differ from it.
CLEARLY = 4.5
#: Bounds that miss by less than this factor are let pass.
TOLERANCE = 1.5
#: The spectrum is judged from at most this many rows.
ROWS = 200


@np.errstate(invalid="ignore", over="ignore")
def survey(X: Any, y: Array) -> tuple[Array, float]:
    """The mean row, and the mean squared length of a row. Copies of a row are refused."""
    total, square, keys, hashes = np.zeros(X.shape[1]), 0.0, fingerprint_keys(X.shape[1]), []
    for rows, columns, _ in blocks(X, y):
        total[columns] += np.ones(len(rows)) @ rows
        square += np.vdot(rows, rows)
        hashes.append(fingerprints(rows, keys[columns]))
    check_finite(square, "X")
    if square == 0:
        raise ValueError("X is all zeros.")
    repeated = copies(Features(X, np.arange(len(y))), np.concatenate(hashes), y)
    if repeated.any():
        raise ValueError(
            f"{repeated.sum():,} of the {len(y):,} rows repeat an earlier one, first row "
            f"{repeated.argmax()}, and would pass for signal. Remove them, or use "
            "learnability.explained_variance, which does."
        )
    return total / len(y), square / len(y)


def check_bounds(X: Any, low: float, high: float) -> None:
    """Two means of the eigenvalues are easy to estimate: tr Σ / d, and tr Σ² / tr Σ."""
    n, d = X.shape
    m = min(n, ROWS, max(20, 2**22 // d))
    if m < 10:
        return
    rows = X[np.sort(np.random.default_rng(0).permutation(n)[:m])].astype(float)
    K = dense(rows @ rows.T)
    K -= K.mean(axis=0)
    K -= K.mean(axis=1, keepdims=True)
    lengths = K.diagonal() * m / (m - 1)
    # Centring gave each pair a share of both rows' lengths, which we give back.
    products = K + (lengths + lengths[:, None] - lengths.mean()) / m
    np.fill_diagonal(products, 0)
    weighted = np.sum(products**2, axis=1) / (m - 3) / (lengths.mean() + 1e-300)
    for name, values, shared in [("mean", lengths / d, 1), ("variance-weighted mean", weighted, 2)]:
        mean, margin = values.mean(), CLEARLY * shared * values.std() / np.sqrt(m)
        if mean - margin > TOLERANCE * high or (shared == 1 and mean + margin < low / TOLERANCE):
            raise ValueError(
                f"spectrum=({low:g}, {high:g}) is impossible for X, whose covariance has {name} "
                f"eigenvalue {mean:.3g}. Give bounds that hold, or use "
                "learnability.explained_variance, which needs none."
            )
