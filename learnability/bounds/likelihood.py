"""The best tests. Each function returns ln L; the best test says "signal" when ln L > 0."""

import itertools
import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, optimize, special

from .._checks import check_between, check_integer
from .._types import Array, Seed
from .inputs import check_data, check_gram, check_signs

#: A sampled ln L is refused when its standard error is larger than this.
MAX_ERROR = 0.1


def pair_mean(K: ArrayLike, y: ArrayLike) -> float:
    """The mean of yᵢyⱼKᵢⱼ over pairs i < j: the statistic of Kong and Valiant's Algorithm 1."""
    K, y = check_gram(K, y)
    n = check_integer("The number of samples", len(y), at_least=2)
    return float(y @ np.triu(K, 1) @ y) / math.comb(n, 2)


def regression_log_ratio(K: ArrayLike, y: ArrayLike, d: int, signal: float) -> float:
    """Exact ln L for :func:`regression_instance`, against pure noise.

    If β were N(0, signal I/(du)), y would be normal given X, with a likelihood ratio exp g(u).
    Confining β to the sphere turns this into L = ∫ exp(k(u) + g(u)) du / ∫ exp k(u) du along a
    vertical line in the complex plane, where k(u) = (d/2)(u - 1 - ln u).

    Parameters
    ----------
    K : array_like of shape (n, n)
        Gram matrix ``X @ X.T``.
    y : array_like of shape (n,)
        Labels.
    d : int
        Number of features, at least n + 6.
    signal : float
        Share of variance explained under the alternative, strictly between 0 and 1.

    Examples
    --------
    >>> K = [[100, 10, -5], [10, 90, 8], [-5, 8, 110]]
    >>> round(regression_log_ratio(K, [1, 0.5, -1.5], 100, 0.99), 6)
    0.174496
    """
    # With fewer than six unseen directions the integrand decays too slowly to sum.
    K, y, _ = check_data(K, y, d, spare=6)
    signal = check_between("signal", signal, 0, 1, strict=True)
    eigenvalues, vectors = np.linalg.eigh(K)
    a, w = signal * eigenvalues.clip(0) / d, (y @ vectors) ** 2
    return _log_contour(a, w, d, 1 - signal) - _log_contour(a[:0], w[:0], d, 1 - signal)


def _log_contour(a: Array, w: Array, d: int, noise: float) -> float:
    """ln ∫ exp(k + g), where y's squared coordinates are w and their variances noise + a/u."""
    unseen = d - len(a)

    def slope(u: float) -> float:
        b = noise * u + a
        return float(d - unseen / u - np.sum(noise / b + w * a / b**2))

    # Any line gives the same integral. On the one through the saddle point nothing cancels.
    upper = 2.0
    while slope(upper) < 0:
        upper *= 2
    u = optimize.brentq(slope, unseen / d / 2, upper)
    b = noise * u + a
    peak = d * (u - 1 - math.log(u)) - np.sum(np.log(b / u) + w * u / b - w)
    curvature = unseen / u**2 + np.sum((noise / b) ** 2 + 2 * noise * w * a / b**3)
    step = 0.25 / math.sqrt(curvature / 2)

    total = 0.0
    for start in itertools.count(0.5, 64):  # the integrand's modulus only falls: sum until it is 0
        shift = 1j * step * (start + np.arange(64))
        relative = shift[:, None] / b
        seen = special.log1p(noise * relative) + w * a / b * relative / (1 + noise * relative)
        terms = np.exp((d * shift - unseen * special.log1p(shift / u) - seen.sum(axis=1)) / 2)
        total += terms.real.sum()
        if not abs(terms[-1]) > 1e-10:
            break
    return float(peak / 2 + math.log(step * total))


def classification_log_ratio(
    K: ArrayLike, y: ArrayLike, d: int, *, draws: int = 128, rng: Seed = None
) -> float:
    """ln L for :func:`classification_instance`, against coin flips, for n <= d.

    L = 2ⁿ P(N(0, C) > 0) with Cᵢⱼ = yᵢyⱼKᵢⱼ. The probability is estimated without bias by drawing
    the coordinates one at a time, each inside its constraint, with the tilt of Botev (2017).
    If ``draws`` such paths leave ln L with a standard error above 0.1, it is refused.
    """
    K, y, factor = check_data(K, y, d, spare=0)
    check_signs(y)
    draws = check_integer("draws", draws, at_least=32)
    rng = np.random.default_rng(rng)
    # With z standard normal, constraint i reads z[i] + lower[i] @ z > 0.
    lower = np.tril(factor * np.outer(y / factor.diagonal(), y), -1)
    z, log_weights = np.empty((len(y), draws)), np.zeros(draws)
    for i, mean in enumerate(_tilt(lower)):
        log_chance = special.log_ndtr(mean + lower[i, :i] @ z[:i])
        z[i] = mean - special.ndtri_exp(log_chance - rng.standard_exponential(draws))
        log_weights += math.log(2) + log_chance + mean * (mean / 2 - z[i])
    return _log_mean(log_weights)


def _tilt(lower: Array) -> Array:
    """Means for z that anticipate the later constraints. Any are valid; these even the weights."""
    coupling = lower + lower.T + lower @ lower.T
    damping = 1 / (1 + np.linalg.norm(coupling) / math.sqrt(len(lower)) * 4)
    margin = np.zeros(len(lower))
    for _ in range(50):
        push = math.sqrt(2 / math.pi) / special.erfcx(-margin / math.sqrt(2))  # φ/Φ
        margin += damping * (coupling @ push - margin)
    return push @ lower


def covariance_log_ratio(
    K: ArrayLike, y: ArrayLike, d: int, *, signs: bool = False, draws: int = 256, rng: Seed = None
) -> float:
    """Exact ln L for :func:`covariance_instance`, for n <= d. (Beyond that, the rank decides.)

    L = 2^(n/2) Γ((d + 1)/2) / Γ((d + 1 - n)/2) / √det(K + yy'). With ``signs``, the labels are
    ±1, as in Theorem 6, and L is averaged over ``draws`` samples of their lost magnitudes.
    """
    K, y, factor = check_data(K, y, d, spare=0)
    n, labels = len(y), y[:, None]
    if signs:
        check_signs(y)
        shape = n, check_integer("draws", draws, at_least=32)
        labels = labels * np.abs(np.random.default_rng(rng).standard_normal(shape))
    # det(K + yy') = det(K) (1 + y'K⁻¹y)
    leverage = np.sum(linalg.solve_triangular(factor, labels, lower=True) ** 2, axis=0)
    half = (d + 1 - np.arange(n)) / 2  # a ratio of gammas for each row keeps large d accurate
    constant = np.log(math.sqrt(2) * special.poch(half - 0.5, 0.5) / factor.diagonal()).sum()
    return float(constant) + _log_mean(-np.log1p(leverage) / 2)


def _log_mean(log_weights: Array) -> float:
    """ln of the mean weight, unless a few draws dominate it."""
    weights = np.exp(log_weights - log_weights.max())
    error = weights.std() / weights.mean() / math.sqrt(len(weights))
    if not error <= MAX_ERROR:
        raise ValueError(
            f"{len(weights)} draws leave ln L with a standard error of {error:.2f}, above "
            f"{MAX_ERROR}. Pass more draws."
        )
    return float(log_weights.max() + np.log(weights.mean()))
