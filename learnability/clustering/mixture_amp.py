"""Approximate message passing for the Gaussian mixture, and the theory that predicts it.

Both follow Lesieur, De Bacco, Banks, Krzakala, Moore and Zdeborová (2016).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.integrate import cumulative_trapezoid
from scipy.special import softmax

from .._arrays import as_dense, check_indexes
from .._checks import check_between, check_integer
from .._types import Array, Seed
from .inputs import check_groups, check_start
from .thresholds import check_mixture, gaussian_overlap


class AMPThresholds(NamedTuple):
    """Three values of ρ, in increasing order. The hard phase lies between the last two.

    At ``spinodal`` an informative fixed point appears, at ``information`` it comes to dominate the
    posterior, and at ``easy`` a random start reaches it.
    """

    spinodal: float
    information: float
    easy: float


def amp(
    X: ArrayLike,
    k: int,
    *,
    rho: float,
    start: ArrayLike | None = None,
    iterations: int = 100,
    rng: Seed = None,
) -> Array:
    """Approximate each point's posterior over ``k`` equal groups, as an n x k table.

    The model is that of ``simulate.gaussian_mixture``: mean 0, noise of variance 1 and known
    ``rho``. The iteration starts nearly uniform, or certain of the labels in ``start``.

    >>> import learnability as lb
    >>> X, truth, _ = lb.simulate.gaussian_mixture(400, 200, 2, rho=8, rng=0)
    >>> lb.clustering.overlap(truth, amp(X, 2, rho=8, rng=0).argmax(axis=1)) > 0.85
    True
    """
    check_indexes(X=X, start=start)
    X, rng = as_dense(X), np.random.default_rng(rng)
    (n, d), rho = X.shape, check_between("rho", rho, 0, 1e12)
    k = check_groups(k, n, "points", at_least=2)
    noise = 0.01 * rng.standard_normal((n, k))
    S = softmax(noise, axis=1) if start is None else check_start(start, n, k)
    g, V = np.sqrt(rho / d), np.zeros((d, k))
    for _ in range(check_integer("iterations", iterations)):
        centred = S - 1 / k
        # In each half, the subtracted term removes the echo of the previous step.
        B = g * (centred.T @ X).T - g**2 * V @ (np.diag(S.sum(axis=0)) - S.T @ S)
        C = np.linalg.inv(np.eye(k) + g**2 * centred.T @ centred)
        V = B @ C
        S = softmax(X @ (g * V) - rho * centred @ C - g**2 / 2 * (V**2).sum(axis=0), axis=1)
    return S


def state_evolution(
    rho: float, k: int, gamma: float, *, start: float = 1e-4, iterations: int = 300
) -> Array:
    """The overlap that :func:`amp` has after each iteration, when n and d are large and n/d = γ.

    With b the beliefs' alignment with the truth, a step is a = γρb/k, s = ρa/(1 + a), b = M(s).
    A small ``start`` for b stands for a random start, and 1 for a start at the truth.

    >>> round(float(state_evolution(3, 2, 2)[-1]), 4)
    0.6615
    """
    (k, gamma), rho = check_mixture(k, gamma), check_between("rho", rho, 0, 1e12)
    b = check_between("start", start, 0, 1)
    overlaps = np.empty(check_integer("iterations", iterations))
    for t in range(iterations):
        a = gamma * rho * b / k
        s = rho * a / (1 + a)
        overlaps[t:], previous, b = gaussian_overlap(s, k), b, alignment(s, k)
        if abs(b - previous) <= 1e-9 * b:
            break
    return overlaps


def amp_thresholds(k: int, gamma: float) -> AMPThresholds:
    """The thresholds for ρ that state evolution predicts. They coincide unless k > 4 + 2√γ.

    >>> [round(rho, 2) for rho in amp_thresholds(20, 2)]
    [11.92, 12.07, 14.14]
    """
    k, gamma = check_mixture(k, gamma)
    easy = k / gamma**0.5
    s = np.linspace(0, np.sqrt(10 * np.log(k)), 401) ** 2
    M = np.array([alignment(x, k) for x in s])
    s, M, area = s[1:], M[1:], cumulative_trapezoid(M, s)
    rho = s / 2 + np.sqrt(s**2 / 4 + s * k / (gamma * M))  # the ρ at which s is a fixed point
    turn = rho.argmin()
    if rho[turn] >= easy:
        return AMPThresholds(easy, easy, easy)
    a = s / (rho - s)
    gain = a - np.log1p(a) - a * s / rho + gamma / k * area  # over the uninformative fixed point
    information = np.interp(0, gain[turn:], rho[turn:])
    return AMPThresholds(float(rho[turn]), float(min(information, easy)), easy)


def alignment(s: float, k: int) -> float:
    """M(s) = (k E softmax(s e₁ + √s z)₁ - 1) / (k - 1), for z ~ N(0, I).

    A softmax weight is the chance of being largest once Gumbel noise is added to each score. That
    turns the integral over k dimensions into two over one.
    """
    if not 1e-7 < s < 200:
        return s / k if s < 1 else 1.0
    z = np.linspace(-7, 7, 29 + 2 * int(14 * np.sqrt(s)))
    weights = np.exp(-(z**2) / 2) / np.exp(-(z**2) / 2).sum()
    x = np.arange(-4 - 7 * np.sqrt(s), 30 + np.log(k) + 7 * np.sqrt(s), 0.25)
    tail = np.exp(np.sqrt(s) * z - x[:, None])
    cdf, density = np.exp(-tail) @ weights, (tail * np.exp(-tail)) @ weights
    right_below = np.exp(-tail * np.exp(s)) @ weights
    wrong = 0.25 * np.sum(density * cdf ** (k - 2) * right_below)  # one given wrong label wins
    return float(1 - k * wrong)
