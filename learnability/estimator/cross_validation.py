"""What ridge regression already achieves on the pilot, with each row or group left out in turn."""

import dataclasses

import numpy as np
from scipy.special import ndtr, stdtr, stdtrit

from .._types import Array
from .inputs import Sample
from .quantiles import SCORES
from .rotation import Rotation


@dataclasses.dataclass(frozen=True)
class CrossValidation:
    """Ridge at its best penalty. The labels have length 1."""

    errors: Array  # each label less its prediction from the other rows
    score: float  # the R² of those predictions
    standard_error: float
    units: int  # the number of rows or groups that were left out
    leverage: Array  # the weight of each row's own label in its fitted value
    diagonals: Array  # the same at penalties 1 and 0: those of K (K + I)⁻¹ and of the projection
    footprints: Array  # the sum of each row's squared entries in each band's eigenvectors

    @property
    def pvalue(self) -> float:
        """For the hypothesis that the true score is at most 0."""
        return float(stdtr(self.units - 1, -self.score / self.standard_error))

    def floor(self) -> Array:
        """Quantiles that those of h must reach, since the best predictor is at least this good."""
        left = 1 - self.score + 1e-15  # whose logarithm is nearer to normal
        reach = -np.minimum(self.deviations(), 0) * self.standard_error / left
        return 1 - left * np.exp(np.minimum(reach, 100))

    def deviations(self) -> Array:
        """Student's t in place of the normal `SCORES`, which matters with few groups."""
        return stdtrit(self.units - 1, ndtr(SCORES))


def cross_validate(sample: Sample, rotation: Rotation) -> CrossValidation:
    """Leave out each row, or each of the sample's groups, without ever refitting.

    A fit at a given penalty is Hy. Leaving a row out divides its residual by 1 - Hᵢᵢ.
    """
    values, y = rotation.eigenvalues[:, None], sample.y
    lowest, highest = np.floor(2 * np.log10(values[0, 0])) - 2, 2 * np.log10(values[-1, 0]) + 3
    # The first two give the tests their diagonals, and the last predicts the mean.
    penalties = np.r_[1, values[0] / 1e6, 10 ** (np.arange(lowest, highest) / 2), np.inf]
    unlearnt = 1 - values / (values + penalties)
    z = rotation.z / np.sqrt(rotation.n)
    free = 1 - np.sum(sample.basis**2, axis=1)

    # We add up what ridge leaves, which is exact even when it leaves next to nothing.
    residuals, slack = np.empty((2, len(y), len(penalties)))
    footprints = np.empty((len(y), rotation.bands.shape[1]))
    for rows, U in rotation.pieces():
        squares = U**2
        residuals[rows] = U @ (unlearnt * z[:, None]).astype(U.dtype)
        slack[rows] = squares @ unlearnt.astype(U.dtype)
        footprints[rows] = squares @ rotation.bands.astype(U.dtype)
    if rotation.rank < rotation.n:  # the part outside the features' span is left at every penalty
        residuals += (y - residuals[:, -1])[:, None]
        slack += np.maximum(free - slack[:, -1], 0)[:, None]
    errors = residuals / (slack + 1e-14)
    errors[free < 1e-9] = 0  # the covariates fit such a row whatever its label
    units = np.arange(len(y)) if sample.groups is None else sample.groups
    order, sizes = np.argsort(units, kind="stable"), np.bincount(units)
    for end, size in zip(np.cumsum(sizes)[sizes > 1], sizes[sizes > 1], strict=True):
        mates = order[end - size : end]
        errors[mates] = _group_errors(sample, rotation, mates, residuals[mates], 1 - unlearnt)

    totals = np.einsum("ij,ij->j", errors, errors)
    # Below this penalty, rounding can make the errors of a group look small.
    least = np.sqrt(np.finfo(U.dtype).eps) * values[-1, 0] * (len(y) > units.max() + 1)
    best = int(np.where(penalties > least, totals, np.inf).argmin())
    left = totals[best] / totals[-1]
    influence = np.bincount(units, errors[:, best] ** 2 - left * errors[:, -1] ** 2) / totals[-1]
    # Each label also helps to predict the others, which can double the variance.
    standard_error = float(np.sqrt(2 * influence @ influence) + 1e-6 * left + 1e-15)
    return CrossValidation(
        errors[:, best].copy(),
        float(1 - left),
        standard_error,
        len(influence),
        free - slack[:, best],
        free - slack[:, :2].T,
        footprints,
    )


def _group_errors(
    sample: Sample, rotation: Rotation, rows: Array, residuals: Array, learnt: Array
) -> Array:
    """Leaving rows out multiplies their residuals by the inverse of their block of I - H."""
    assert rotation.vectors is not None
    # H acts only within the span of Q, which keeps the work small for a large group.
    Q, R = np.linalg.qr(np.hstack([rotation.vectors[rows], sample.basis[rows]]))
    learnt = np.pad(learnt, [(0, sample.basis.shape[1]), (0, 0)], constant_values=1)
    inside, identity = Q.T @ residuals, np.eye(len(R)) * (1 + 1e-10)
    solved = [
        np.linalg.solve(identity - (R * weights) @ R.T, part)
        for weights, part in zip(learnt.T, inside.T, strict=True)
    ]
    return residuals + Q @ (np.transpose(solved) - inside)
