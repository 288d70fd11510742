"""Test whether the features explain anything, with no assumption on the labels' law."""

import numpy as np
from scipy.special import betainc, chdtrc

from .._types import Array
from .inputs import Sample
from .rotation import Rotation

PERMUTATIONS = 1999
BATCH = 200
#: After this many permutations beat the labels, more would not change the verdict.
ENOUGH = 80


def pvalues(
    sample: Sample, rotation: Rotation, diagonals: Array, rng: np.random.Generator
) -> list[float]:
    """Test with ridge's matrix K (K + I)⁻¹, and with that of least squares, given their diagonals.

    The first all but ignores very weak directions, such as the difference of two nearly equal
    columns. The second sees them, and is worth its time only if the classical F test does.
    """
    shrink, d, n = rotation.eigenvalues / (rotation.eigenvalues + 1), rotation.rank, rotation.n
    ridge, r2 = _pvalue(sample, rotation, shrink, diagonals[0], rng), rotation.z @ rotation.z / n
    if ridge < 0.005 or d == n or betainc((n - d) / 2, d / 2, max(1 - r2, 0)) > 0.005:
        return [ridge, 1.0]
    return [ridge, _pvalue(sample, rotation, np.ones(d), diagonals[1], rng)]


def _pvalue(
    sample: Sample, rotation: Rotation, shrink: Array, leverage: Array, rng: np.random.Generator
) -> float:
    """The permutation p-value of yᵀAy without its diagonal, where A has eigenvalues ``shrink``.

    It is exact when y is independent of X. When the noise's size varies with the row, dropping the
    diagonal keeps the statistic centred, and we keep its spread about right by dividing by Σ r y²,
    where r is the row's share of the sum of A's squared off-diagonal entries.
    With covariates it is their residuals that are permuted, as Freedman and Lane proposed.
    """
    y, basis = sample.y, sample.basis
    diagonal = leverage / np.maximum(1 - np.sum(basis**2, axis=1), 1e-9)
    if rotation.vectors is None:
        statistic = shrink @ rotation.z**2 - rotation.n * diagonal @ y**2
        r = _shares(leverage - leverage**2)  # A is nearly a projection
        return _limiting_pvalue(statistic / (len(y) * r @ y**2), shrink, diagonal)

    # Permuting from an order that the data fix makes the p-value ignore the order of the rows.
    sign = np.sign(np.round(np.sum(y**3), 9)) or np.sign(np.round(diagonal @ y, 9)) or 1.0
    order = np.lexsort((np.round(diagonal, 10), np.round(sign * y, 10)))
    dtype = rotation.vectors.dtype
    vectors, basis = rotation.vectors[order], basis[order].astype(dtype)
    y, diagonal, shrink = (v.astype(dtype) for v in (y[order], diagonal[order], shrink))
    r = _shares(np.einsum("ik,ik,k->i", vectors, vectors, shrink**2) - leverage[order] ** 2)
    r = r.astype(dtype)

    def statistics(Y: Array) -> Array:
        squares = (Y - (Y @ basis) @ basis.T) ** 2
        return ((Y @ vectors) ** 2 @ shrink - squares @ diagonal) / (len(y) * (squares @ r) + 1e-12)

    observed = statistics(y[None])[0] - 100 * np.finfo(dtype).eps  # ties count
    count = drawn = 0
    while drawn < PERMUTATIONS:
        Y = rng.permuted(np.tile(y, (min(BATCH, PERMUTATIONS - drawn), 1)), axis=1)
        count += int(np.sum(statistics(Y) >= observed))
        drawn += len(Y)
        if count >= max(ENOUGH, drawn / 10):
            break
    return float((1 + count) / (1 + drawn))


def _shares(weights: Array) -> Array:
    """The weights scaled to sum to 1, with a floor so that no row's labels go unheard."""
    weights = np.maximum(weights, 0) + 0.01 * abs(weights.mean()) + 1e-12
    return weights / weights.sum()


def _limiting_pvalue(statistic: float, shrink: Array, diagonal: Array) -> float:
    """For many rows: the tail of a χ² law with the permutations' mean, variance and skewness."""
    variance = 2 * (np.sum(shrink**2) - np.sum(diagonal**2))
    if variance < 1e-6 * np.sum(shrink**2):  # every direction belongs to a single row
        return 1.0
    freedom = np.sum(shrink**2) ** 3 / np.sum(shrink**3) ** 2
    return float(chdtrc(freedom, max(0, freedom + statistic * np.sqrt(2 * freedom / variance))))
