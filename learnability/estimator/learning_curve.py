"""The test R² of ridge regression at any training size, from the posterior."""

import numpy as np
from scipy.special import ndtr, ndtri

from .._types import Array
from .fit import Fit
from .quantiles import SCORES
from .spectrum import Spectrum

#: The normal scores of the draws from the posterior.
DRAWS = ndtri((np.arange(400) + 0.5) / 400)
PENALTIES = 80
#: Real rows are worth between 1 / WORTH and WORTH of the theory's Gaussian ones.
WORTH = 3.0


def ridge_r2(spectrum: Spectrum, profiles: Array, h: Array, sizes: Array) -> Array:
    """The best R² for each pair of a profile and an h (rows), at each size (columns).

    With w = n p / s directions at level s, ridge with the effective penalty κ has the test error
    (1 - h + h Σ p f κ² / (s + κ)²) / (1 - Σ w s² / (s + κ)² / N), where Σ w s / (s + κ) < N.
    """
    s, p = spectrum.levels, spectrum.shares
    learnt = s / (s + np.geomspace(s[0] / 1e4, 1e4 * s[-1], PENALTIES)[:, None])
    bias = 1 - h[:, None] + h[:, None] * (profiles * p @ ((1 - learnt) ** 2).T)
    freedom, overfit = learnt @ (spectrum.n * p / s), learnt**2 @ (spectrum.n * p / s)
    r2 = np.zeros((len(h), len(sizes)))
    for i, size in enumerate(sizes):
        allowed = freedom < size
        r2[:, i] = 1 - (bias[:, allowed] / (1 - overfit[allowed] / size)).min(axis=1, initial=1.0)
    return r2


def learning_curve(found: Fit, sizes: Array, level: float) -> tuple[Array, Array, Array]:
    """The forecast at each size, and its lower and upper limits."""
    weights = found.posterior.weights
    _, likely = _draws(found, weights[0], found.views[0], sizes)
    cautious = np.array(_draws(found, weights.mean(axis=0), found.quantiles, sizes))
    # The pilot may have missed a kind of row on which ridge fails; their share is exponential.
    unseen = -np.log(ndtr(DRAWS))[:, None] / found.ridge.units
    low = np.quantile(cautious * np.maximum(1 - unseen, 0), (1 - level) / 2, axis=1).min(axis=0)
    high = np.quantile(cautious, (1 + level) / 2, axis=1).max(axis=0)
    estimate = likely.mean(axis=0)
    return estimate, np.minimum(low, estimate), np.maximum(high, estimate)


def _draws(found: Fit, weights: Array, quantiles: Array, sizes: Array) -> tuple[Array, Array]:
    """Draws of the curve: as the theory has it, and anchored to the pilot's cross-validation.

    Anchoring stretches the axis of sizes, and so keeps the curve's shape and its ceiling.
    """
    belief, ridge, n = found.posterior, found.ridge, found.sample.n
    # The components are in order of h, so that each draw of h meets a fitting profile.
    drawn = np.searchsorted(np.cumsum(weights.T), ndtr(DRAWS)) % len(belief.profiles)
    grid = np.arange(-3, np.log(WORTH * max(sizes.max(), n)) + 0.25, 0.125)
    h = np.interp(DRAWS, SCORES, quantiles)
    curves = ridge_r2(belief.spectrum, belief.profiles[drawn], h, np.exp(grid))

    # A row in a group is worth less than an independent one, down to its share of the group.
    crowding = np.log(len(found.sample.labels) / ridge.units)
    scores = ridge.score + ridge.standard_error * DRAWS
    plain, anchored = np.empty((2, len(DRAWS), len(sizes)))
    for k, curve in enumerate(curves):
        stretch = np.interp(scores[k], curve + 1e-12 * grid, grid) - np.log(n)
        stretch = np.clip(stretch, -np.log(WORTH) - crowding, np.log(WORTH))
        plain[k] = np.interp(np.log(sizes) - crowding / 2, grid, curve)
        anchored[k] = np.interp(np.log(sizes) + stretch, grid, curve)
    return plain, anchored
