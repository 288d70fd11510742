"""Find the few features, if any, whose effects a pilot can see one by one.

The Gram matrix treats all directions alike, so it cannot profit from a signal that sits in three
columns. We test each column as geneticists do (Kang et al. 2010): after whitening the rows by
(K + I)^(-1/2), so that what the other columns explain does not count for it.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from .._types import Array
from .inputs import Sample
from .rotation import Rotation

#: The chance that any feature is taken when none has an effect of its own.
LEVEL = 0.005
#: Only this many columns, those with the largest scores, are whitened and tested.
SHORTLIST = 100


class StrongFeatures(NamedTuple):
    positions: list[int]
    columns: Array
    pvalue: float  # of the strongest, allowing for the number of columns


def strong_features(sample: Sample, rotation: Rotation) -> StrongFeatures:
    """Take features one at a time, for as long as the best passes Bonferroni's test."""
    U = rotation.vectors
    if U is None or rotation.rank < rotation.n / 2:  # the residuals already measure the noise
        return StrongFeatures([], np.empty((len(sample.y), 0)), 1.0)

    def weigh(A: Array, power: float) -> Array:
        """(K + I)^-power A."""
        removed = (1 - (1 + rotation.eigenvalues[:, None]) ** -power).astype(U.dtype)
        return A - U @ (removed * (U.T @ A.astype(U.dtype)))

    scores = np.abs(sample.features.inner(weigh(sample.y[:, None], 1)[:, 0])) * rotation.scale
    shortlist = np.sort(np.argsort(-scores)[: min(SHORTLIST, rotation.d)])
    shortlist = shortlist[rotation.scale[shortlist] > 0]
    columns = sample.features.columns(shortlist)
    columns = (columns - columns[0]) * rotation.scale[shortlist]
    columns -= sample.basis @ (sample.basis.T @ columns)
    X, y = weigh(columns, 0.5), weigh(sample.y[:, None], 0.5)[:, 0]

    taken: list[int] = []
    pvalues, start = [], np.sum(X**2, axis=0)
    while len(taken) < rotation.n / 10:
        freedom = rotation.n - len(taken) - 1
        t = _statistics(X, y, freedom) * (np.sum(X**2, axis=0) > 1e-8 * start)
        best = int(t.argmax())
        pvalues.append(min(1.0, 2 * rotation.d * float(stdtr(freedom, -t[best]))))
        if pvalues[-1] > LEVEL:
            break
        taken.append(best)
        x = X[:, best] / np.linalg.norm(X[:, best])
        X, y = X - np.outer(x, x @ X), y - x * (x @ y)
    return StrongFeatures(shortlist[taken].tolist(), columns[:, taken], pvalues[0])


def _statistics(X: Array, y: Array, freedom: int) -> Array:
    """Each column's t statistic, or less if the agreement with y rests on a few rows."""
    products, tiny = y @ X, 1e-300
    pooled = (np.sum(X**2, axis=0) * (y @ y) - products**2) / freedom
    return np.abs(products) / np.sqrt(np.maximum(pooled, y**2 @ X**2) + tiny)
