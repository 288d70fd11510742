"""The exact χ² divergence of each hard instance, its cap on any test, and the limit curves."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaln, expit, logsumexp, ndtr

from .._checks import check_between
from .._types import Array
from .inputs import check_sizes


def regression_chi2(n: int, d: int, signal: float, *, log: bool = False) -> float:
    """χ² between pure noise and a linear signal in a random direction (Theorems 1 and 8).

    1 + χ² = E (1 - signal cos θ)^(-n), where θ is the angle between two random directions
    (Kong and Valiant 2018, Appendix D).

    Parameters
    ----------
    n, d : int
        Numbers of samples and of features.
    signal : float
        Share of the label's variance that the alternative explains.
    log : bool
        Return ln(1 + χ²), which stays finite where χ² overflows. It is infinite only where χ²
        truly is: at ``signal=1`` with 2n >= d - 1.

    Examples
    --------
    >>> round(regression_chi2(1000, 10**6, 0.99), 4)
    0.634
    """
    n, d = check_sizes(n, d)
    signal = check_between("signal", signal, 0, 1)
    if signal == 1 and 2 * n >= d - 1:
        return math.inf

    def log_overlap(u: Array) -> Array:
        near_one = np.log(1 - signal + 2 * signal * expit(-2 * u))  # the same, without cancelling
        return -n * np.where(u < 1, np.log1p(-signal * np.tanh(u)), near_one)

    return as_chi2(_log_mean_over_angles(log_overlap, d), log)


def classification_chi2(n: int, d: int, *, log: bool = False) -> float:
    """χ² between coin flips and a random halfspace (Theorem 9): 1 + χ² = E (2 - 2θ/π)^n.

    The parameters are those of :func:`regression_chi2`.

    Examples
    --------
    >>> round(classification_chi2(100, 10**4), 4)
    0.2212
    """
    n, d = check_sizes(n, d)

    def log_overlap(u: Array) -> Array:
        return n * np.log1p(np.arctan(np.sinh(u)) / (np.pi / 2))

    return as_chi2(_log_mean_over_angles(log_overlap, d), log)


def covariance_chi2(n: int, d: int, *, log: bool = False) -> float:
    """χ² for unknown covariance (Theorem 3): 1 + χ² = B((d - n)/2, ½) / B(d/2, ½).

    It is infinite for n >= d, and bounds the χ² of Theorem 6, whose labels are signs, from above.
    The parameters are those of :func:`regression_chi2`.
    """
    n, d = check_sizes(n, d)
    if n >= d:
        return math.inf
    return as_chi2(betaln((d - n) / 2, 1 / 2) - betaln(d / 2, 1 / 2), log)


def success_cap(chi2: float) -> float:
    """The most often that any test can be right about two equally likely hypotheses.

    This is (1 + T)/2, where T bounds the total variation distance: √χ²/2 up to χ² = 1, and
    χ²/(1 + χ²) beyond.

    Examples
    --------
    >>> success_cap(1.0)
    0.75
    """
    chi2 = check_between("chi2", chi2, 0, math.inf)
    distance = math.sqrt(chi2) / 2 if chi2 <= 1 else 1 - 1 / (1 + chi2)
    return (1 + distance) / 2


def isotropic_limit(ratio: ArrayLike, signal: float) -> Array:
    """The best test's success as d grows with n/√d = ``ratio``: Φ(signal ratio / √8).

    For classification, ``signal`` is 2/π.
    """
    ratio = np.asarray(ratio, dtype=float)
    if not (ratio >= 0).all():
        raise ValueError("ratio, n / sqrt(d), must be at least 0.")
    return ndtr(check_between("signal", signal, 0, 1) * ratio / math.sqrt(8))


def covariance_limit(gamma: ArrayLike) -> Array:
    """The best test's success for unknown covariance as d grows with n/d = ``gamma``.

    This is Φ(√(-ln(1 - γ)/8)), and 1 from γ = 1 on.
    """
    gamma = np.asarray(gamma, dtype=float)
    if not (gamma >= 0).all():
        raise ValueError("gamma, n / d, must be at least 0.")
    with np.errstate(divide="ignore"):
        return ndtr(np.sqrt(-np.log1p(-np.minimum(gamma, 1)) / 8))


def as_chi2(log_second_moment: float, log: bool) -> float:
    value = max(float(log_second_moment), 0.0)  # rounding can leave it just below zero
    with np.errstate(over="ignore"):
        return value if log else float(np.expm1(value))


def _log_mean_over_angles(log_f: Callable[[Array], Array], d: int) -> float:
    """ln E f(u), where cos θ = tanh u. The density of u is smooth: cosh(u)^(1 - d), rescaled."""

    def log_density(u: Array) -> Array:
        return (1 - d) * np.log1p(2 * np.sinh(u / 2) ** 2)

    with np.errstate(divide="ignore"):
        return _log_integral(lambda u: log_f(u) + log_density(u)) - _log_integral(log_density)


def _log_integral(log_f: Callable[[Array], Array]) -> float:
    """ln ∫ f for an f with one peak, however narrow: zoom in until the peak fills the grid."""
    low, high, nodes = -60.0, 60.0, 1001
    while True:
        u, step = np.linspace(low, high, nodes, retstep=True)
        values = log_f(u)
        first, last = np.flatnonzero(values >= values.max() - 50)[[0, -1]]
        if last - first > nodes // 2:
            return float(logsumexp(values) + np.log(step))
        low, high = u[first] - step, u[last] + step
