"""Turn several statistics, each computed on the data and on its resamples, into one p-value."""

import numpy as np

from .._types import Array

__all__ = ["combine"]


def ranks(values: Array | float, among: Array, rounding: float = 1e-5) -> Array:
    """How many of ``among`` are at least as large as each value, allowing for rounding."""
    lowered = values - rounding * np.maximum(np.abs(values), 1)
    return len(among) - np.searchsorted(np.sort(among), lowered)


def combine(statistics: Array, handicaps: Array | float = 0.0) -> tuple[Array, Array, Array]:
    """Order the columns of ``statistics``, the data and its resamples, by how extreme they are.

    A column is as extreme as its best rank in any row. Ties, which decide everything when the
    columns are few, go to the largest z-score, less that row's handicap. All columns are treated
    alike, so if they are exchangeable the p-values are exact.

    Returns every column's score and p-value, and the first column's p-value in each row.
    """
    total = statistics.shape[1]
    rank = np.array([ranks(row, row) for row in statistics])
    varies = rank.min(axis=1) < total
    sd = np.where(varies, statistics.std(axis=1), 1)
    z = ((statistics.T - statistics.mean(axis=1)) / sd - handicaps)[:, varies]
    tie_break = 0.5 + np.arctan(z.max(axis=1, initial=-np.inf).round(3)) / np.pi  # in [0, 1)
    score = np.log(total / (rank.min(axis=0) - tie_break))
    pvalues = (total - np.searchsorted(np.sort(score), score)) / total
    return score, pvalues, rank[:, 0] / total
