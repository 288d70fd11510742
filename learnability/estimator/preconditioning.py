"""Use outside knowledge of the features' covariance. An invertible map leaves h as it is."""

from typing import Any

import numpy as np

from .._types import Array
from .features import Features, dense
from .inputs import check_features
from .limits import check_size


def precondition(
    features: Features, covariance: Any, unlabeled: Any, standardize: bool
) -> Features:
    """Even out the spectrum as far as the user's knowledge allows."""
    if covariance is not None and unlabeled is not None:
        raise ValueError(
            "Pass covariance or X_unlabeled, not both: the first leaves no use for the second."
        )
    if covariance is not None:
        return _by_covariance(features, covariance)
    return features if unlabeled is None else _by_unlabelled_rows(features, unlabeled, standardize)


def _by_covariance(features: Features, covariance: Any) -> Features:
    """Map the features so that a known covariance becomes the identity."""
    d = features.shape[1]
    sigma = _finite("covariance", covariance, d)
    variances = np.diag(sigma)
    if sigma.shape != (d, d) or variances.min() < 0 or not variances.max() > 0:
        raise ValueError(f"covariance must be {d:,} by {d:,}, with positive variances.")
    scale = _inverse(np.sqrt(variances))
    correlation = sigma * scale * scale[:, None]
    if not np.allclose(correlation, correlation.T, atol=1e-6):
        raise ValueError("covariance must be symmetric.")
    if np.count_nonzero(correlation) == np.count_nonzero(variances):
        return _mapped(features, lambda block: block * scale)
    values, vectors = np.linalg.eigh(correlation)
    if values[0] < -1e-6 * values[-1]:
        raise ValueError("covariance must be positive semidefinite.")
    keep = values > max(1e-12 * values[-1], -10 * values[0])
    matrix = scale[:, None] * vectors[:, keep] / np.sqrt(values[keep])
    return _mapped(features, lambda block: block @ matrix)


def _by_unlabelled_rows(features: Features, unlabeled: Any, standardize: bool) -> Features:
    """Flatten the directions that the unlabelled rows show to be strong, and leave the rest.

    Whitening by the rows' own covariance would blow up its sampling noise. So we add a ridge to
    that covariance, large enough to swamp the noise. The prior deals with what stays uneven.
    """
    d = features.shape[1]
    U = _finite("X_unlabeled", unlabeled, d)
    m = len(U)
    if m < 10:
        raise ValueError(f"X_unlabeled needs at least 10 rows, not {m}.")
    U = _centred(U)
    scale = np.ones(d)
    if standardize:  # over all the rows, as a column may be constant in one of the two sets
        blocks = (np.vstack([_centred(dense(b)), U[:, j]]) for j, b in features.column_blocks())
        scale = _inverse(np.concatenate([_typical_deviations(block) for block in blocks]))
    U *= scale
    values, vectors = np.linalg.eigh(U.T @ U if m > d else U @ U.T)
    if not values[-1] > 0:
        raise ValueError("Every column of X_unlabeled is constant.")
    keep = values > 1e-10 * values[-1]
    values, vectors = values[keep], vectors[:, keep]
    if m <= d:
        vectors = U.T @ vectors / np.sqrt(values)
    values /= m - 1
    ridge = _ridge(U, values)
    shrink = 1 - np.sqrt(ridge / (values + ridge))
    return _mapped(features, lambda b: b * scale - ((b * scale) @ vectors * shrink) @ vectors.T)


def _centred(rows: Array) -> Array:
    rows = rows - rows[0]  # exact for a constant column
    return rows - rows.mean(axis=0)


def _typical_deviations(centred: Array) -> Array:
    """sqrt(m4 / m2) for each column, which is the scale that `rotate` would give it."""
    lengths = np.linalg.norm(centred, axis=0)
    return lengths * np.linalg.norm((centred * _inverse(lengths)) ** 2, axis=0)


def _ridge(U: Array, values: Array) -> float:
    """Linear shrinkage (Ledoit and Wolf 2004): how much of the eigenvalues' spread is noise?"""
    m, d = U.shape
    mean = values.sum() / d
    spread = np.sum(values**2) - d * mean**2
    noise = (np.mean(np.sum(U**2, axis=1) ** 2) - np.sum(values**2)) / m
    share = min(noise / max(spread, 1e-12 * mean**2), 1 - 1e-9)
    return mean * max(share / (1 - share), d / m)


def _finite(name: str, table: Any, d: int) -> Array:
    features = check_features(name, table)
    if features.shape[1] != d:
        raise ValueError(f"X has {d:,} columns, but {name} has {features.shape[1]:,}.")
    check_size(*features.shape)
    values = features.as_array()
    if not np.isfinite(values).all():
        raise ValueError(f"{name} has missing (NaN) or infinite values.")
    return values


def _inverse(values: Array) -> Array:
    return np.divide(1, values, out=np.zeros_like(values), where=values > 0)


def _mapped(features: Features, function: Any) -> Features:
    blocks = (dense(block) for _, block in features.row_blocks())
    origin = features.take(np.arange(features.shape[0]) == 0).as_array()
    return Features(np.vstack([function(b - origin) for b in blocks]), np.arange(features.shape[0]))
