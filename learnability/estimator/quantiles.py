"""Uncertain numbers, each held as its quantiles at fixed probabilities."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from .._types import Array

#: Quantiles are stored at the probabilities that these standard normal values have.
SCORES = np.linspace(-5, 5, 201)
MIDDLE = len(SCORES) // 2


class Interval(NamedTuple):
    """A confidence interval."""

    low: float
    high: float


def interval(quantiles: Array, level: float) -> Interval:
    reach = ndtri((1 + level) / 2)
    return Interval(*np.interp([-reach, reach], SCORES, quantiles).tolist())


def moments(quantiles: Array) -> tuple[float, float]:
    """The mean and the standard deviation."""
    density = np.exp(-(SCORES**2) / 2)
    mean = np.average(quantiles, weights=density)
    return float(mean), float(np.sqrt(np.average((quantiles - mean) ** 2, weights=density)))


def envelope(own: Array, others: Array) -> Array:
    """One's own median, with tails that reach as far as those of any row of ``others``."""
    furthest = np.where(SCORES < 0, others.min(axis=0), others.max(axis=0))
    return np.sort(own + np.minimum(np.abs(SCORES), 1) * (furthest - own))


def complement(quantiles: Array) -> Array:
    """The quantiles of one minus a share."""
    return 1 - quantiles[::-1]


def product(a: Array, b: Array) -> Array:
    """The quantiles of a product of independent shares, whose errors add in quadrature."""
    spread = np.hypot(a[MIDDLE] * (b - b[MIDDLE]), b * (a - a[MIDDLE]))
    return np.clip(a[MIDDLE] * b[MIDDLE] + np.sign(SCORES) * spread, 0, 1)


def difference(larger: Array, smaller: Array, correlation: float) -> Array:
    """The quantiles of a difference, from those of its terms and their scores' correlation."""
    a, b = np.meshgrid(SCORES, SCORES, indexing="ij")
    weights = np.exp(-(a**2 - 2 * correlation * a * b + b**2) / (2 - 2 * correlation**2)).ravel()
    gains = np.subtract.outer(larger, smaller).ravel()
    free, ordered = (
        np.quantile(gains, ndtr(SCORES), weights=w, method="inverted_cdf")
        for w in (weights, weights * (gains >= 0) + 1e-300)
    )
    # Knowing that a gain cannot be negative should raise the upper limit, but not the evidence.
    return np.where(SCORES > 0, ordered, free)
