"""Earlier estimators of the explained share h, and the two learners that the paper plots.

Every estimator returns h as a share of the variance of ``y``; only :func:`reml` confines it to
[0, 1]. With ``intercept=True`` the means are projected out exactly; with ``False`` they are taken
to be zero. Features are never standardised, and the two estimators that assume identity covariance
refuse features whose mean variance is not within a factor of three of 1.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize_scalar
from scipy.special import ndtri

from ._arrays import as_classification, as_dense, as_regression
from ._checks import check_between
from ._result import Result
from ._types import Array

__all__ = [
    "EigenPrismResult",
    "bayes_ridge",
    "dicker",
    "eigenprism",
    "haseman_elston",
    "least_squares",
    "logistic_regression",
    "reml",
]


def least_squares(X: Any, y: ArrayLike, *, intercept: bool = True) -> float:
    """Adjusted R²: one minus the unbiased ``RSS / (n - rank)``, as a share of the variance.

    It needs more rows than the rank of ``X``, and assumes nothing about the covariance.
    """
    X, y = _prepare(X, y, intercept)
    coefficients, _, rank, _ = np.linalg.lstsq(X, y)
    if len(y) <= rank:
        raise ValueError(f"Too few rows: least squares fits all {len(y) + intercept} exactly.")
    return float(1 - np.sum((y - X @ coefficients) ** 2) / (len(y) - rank))


def dicker(X: Any, y: ArrayLike, *, intercept: bool = True) -> float:
    r"""Dicker's (2014) :math:`(\|X^\top y\|^2 - d \|y\|^2) / (n (n + 1))`, over the variance of y.

    The numerator is unbiased for Gaussian features of identity covariance and Gaussian noise.
    """
    X, y = _prepare(X, y, intercept)
    _check_unit_scale(X)
    n, d = X.shape
    return float((np.sum((y @ X) ** 2) - d * n) / (n * (n + 1)))


def haseman_elston(X: Any, y: ArrayLike, *, intercept: bool = True) -> float:
    r"""The slope of :math:`y_i y_j` on :math:`K_{ij}` over pairs :math:`i \ne j`.

    Here :math:`K = XX^\top` is scaled to a mean diagonal of 1, and :math:`y` to variance 1.
    """
    X, y = _prepare(X, y, intercept)
    lengths = np.vecdot(X, X)
    gram = X @ X.T if len(X) <= X.shape[1] else X.T @ X
    products = np.sum((y @ X) ** 2) - lengths @ y**2
    squares = np.vdot(gram, gram) - lengths @ lengths
    if squares <= 1e-12 * (lengths @ lengths):
        raise ValueError("The rows of X are orthogonal, so pairs of them say nothing about h.")
    return float(lengths.mean() * products / squares)


def reml(X: Any, y: ArrayLike, *, intercept: bool = True) -> float:
    r"""Restricted maximum likelihood under :math:`y \sim N(0, v (hK + (1 - h) I))`.

    Here :math:`K = XX^\top` is scaled to a mean eigenvalue of 1. The model takes the coefficients
    to be independent and alike, and so unrelated to the features' covariance.

    Examples
    --------
    >>> from learnability.simulate import regression_model
    >>> abs(reml(*regression_model(300, h=0.6, rng=0).sample(300, rng=1)) - 0.6) < 0.2
    True
    """
    lam, z2 = _eigen_coordinates(*_prepare(X, y, intercept))
    lam /= lam.mean()

    def deviance(h: float) -> float:
        variances = 1 - h + h * lam
        return float(np.log(np.mean(z2 / variances)) + np.mean(np.log(variances)))

    # The likelihood can have several peaks, so a grid chooses one before we climb it.
    grid = np.linspace(0, 1 - 1e-9, 51)
    best = int(np.argmin([deviance(h) for h in grid]))
    bounds = grid[max(best - 1, 0)], grid[min(best + 1, 50)]
    return float(minimize_scalar(deviance, bounds=bounds, options={"xatol": 1e-9}).x)


@dataclass(frozen=True, repr=False, eq=False)
class EigenPrismResult(Result):
    """An unclipped ``estimate`` of h, and a ``confidence_interval`` cut to [0, 1]."""

    estimate: float
    confidence_interval: tuple[float, float]
    confidence_level: float

    def summary(self) -> str:
        """The result in a line."""
        (low, high), level = self.confidence_interval, 100 * self.confidence_level
        return f"EigenPrism: h = {self.estimate:.3f} ({level:g}% interval {low:.3f} to {high:.3f})"


def eigenprism(
    X: Any, y: ArrayLike, *, intercept: bool = True, confidence_level: float = 0.95
) -> EigenPrismResult:
    r"""EigenPrism (Janson, Barber and Candès 2017), for isotropic Gaussian features and n <= d.

    With :math:`\lambda_i` the eigenvalues of :math:`XX^\top / d` and :math:`z` the coordinates of
    :math:`y` in its eigenvectors, the estimate is :math:`\sum w_i z_i^2`. The weights minimise
    :math:`V = \max(\sum w_i^2, \sum w_i^2 \lambda_i^2)` subject to :math:`\sum w_i = 0` and
    :math:`\sum w_i \lambda_i = 1`, and :math:`\sqrt{2V}` bounds the standard deviation.
    """
    level = check_between("confidence_level", confidence_level, 0, 1, strict=True)
    X, y = _prepare(X, y, intercept)
    if len(X) > X.shape[1]:
        raise ValueError("EigenPrism needs no more rows than columns; use least_squares.")
    _check_unit_scale(X)
    lam, z2 = _eigen_coordinates(X, y)
    lam /= X.shape[1]
    constraints = np.stack([np.ones_like(lam), lam])

    # The larger of two sums is their largest mixture, and each mixture is least squares.
    def solve(mix: float) -> tuple[float, Array]:
        spread = constraints / (mix + (1 - mix) * lam**2)
        multipliers = np.linalg.solve(spread @ constraints.T, [0, 1])
        return multipliers[1], multipliers @ spread

    fit = minimize_scalar(lambda mix: -solve(mix)[0], bounds=(0, 1), options={"xatol": 1e-10})
    value, weights = solve(fit.x)
    estimate, margin = float(weights @ z2), ndtri((1 + level) / 2) * np.sqrt(2 * value)
    low, high = np.clip([estimate - margin, estimate + margin], 0, 1).tolist()
    return EigenPrismResult(estimate, (low, high), level)


def bayes_ridge(X: Any, y: ArrayLike, *, noise: float, signal: float) -> Array:
    r"""Coefficients that minimise :math:`\|y - Xw\|^2 + d (\sigma^2 / r) \|w\|^2`.

    This is the posterior mean when :math:`\beta \sim N(0, rI/d)`. It is an oracle: it is told the
    ``noise`` variance :math:`\sigma^2` and the ``signal`` :math:`r = \|\beta\|^2`.
    """
    from sklearn.linear_model import ridge_regression

    noise = check_between("noise", noise, 0, 1e300)
    signal = check_between("signal", signal, 0, 1e300)
    X, y = as_regression(X, y, varying=False)
    X, d = as_dense(X), X.shape[1]
    if signal == 0:
        return np.zeros(d)
    if noise == 0:
        return np.linalg.lstsq(X, y)[0]
    return ridge_regression(X, y, d * noise / signal, solver="cholesky")


def logistic_regression(
    X: Any, y: ArrayLike, *, penalty: float | None = None, intercept: bool = True
) -> tuple[Array, float]:
    r"""The ``(w, a)`` minimising the mean logistic loss plus ``penalty`` times :math:`\|w\|^2/2`.

    The default penalty is the paper's 1 / n, and 0 turns it off. ``X @ w + a > 0`` predicts the
    label that sorts last.
    """
    from sklearn.linear_model import LogisticRegression

    X, y = as_classification(X, y)
    X = as_dense(X)
    penalty = 1 / len(X) if penalty is None else check_between("penalty", penalty, 0, 1e300)
    # Separable data have no unpenalised optimum; this C stops at the first good separator.
    C = 1 / (len(X) * penalty) if penalty else 1e12
    fit = LogisticRegression(C=C, fit_intercept=intercept, tol=1e-5, max_iter=5000).fit(X, y)
    return fit.coef_[0], float(fit.intercept_[0])


def _prepare(X: Any, y: ArrayLike, intercept: bool) -> tuple[Array, Array]:
    """Checked rows of mean zero, with labels of mean square 1."""
    X, y = as_regression(X, y)
    X = as_dense(X)
    if len(y) < 3:
        raise ValueError(f"Too few rows: at least 3 are needed, not {len(y)}.")
    if not np.ptp(X, axis=0).any():
        raise ValueError("Every column of X is constant.")
    if intercept:
        X, y = _drop_intercept(X), _drop_intercept(y)
    return X, y / np.sqrt(np.mean(y**2))


def _drop_intercept(rows: Array) -> Array:
    """The n - 1 uncorrelated rows of mean zero that are left once the mean is projected out.

    Subtracting the sample mean would leave n dependent rows. Instead a Householder reflection
    turns the constant vector into the last coordinate, which we drop.
    """
    mean = rows.mean(axis=0)
    return rows[:-1] - mean - (rows[-1] - mean) / (1 + np.sqrt(len(rows)))


def _check_unit_scale(X: Array) -> None:
    variance = np.vdot(X, X) / X.size
    if X.size > 100 and not 1 / 3 <= variance <= 3:
        raise ValueError(
            f"This estimator assumes identity covariance, but X has mean variance {variance:.3g}."
        )


def _eigen_coordinates(X: Array, y: Array) -> tuple[Array, Array]:
    """The eigenvalues of X X', and the squares of y's coordinates in its eigenvectors."""
    n, d = X.shape
    if n <= d:
        lam, vectors = np.linalg.eigh(X @ X.T)
        if np.ptp(lam) <= 1e-10 * lam[-1]:
            raise ValueError("The rows of X are orthogonal and equally long, which hides h.")
        return np.maximum(lam, 0), (y @ vectors) ** 2
    # Any basis of the null space will do, so we take one in which y is spread evenly.
    vectors, singular, _ = np.linalg.svd(X, full_matrices=False)
    z = y @ vectors
    rest = np.sum((y - vectors @ z) ** 2) / (n - d)
    return np.r_[singular**2, np.zeros(n - d)], np.r_[z**2, np.full(n - d, rest)]
