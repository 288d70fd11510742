"""The posterior of h: the restricted likelihood, averaged over profiles.

Given a profile, the rotated labels z are independent normals of variance m σ² (1 + v). Here v, the
signal-to-noise ratio of a direction, is the odds h / (1 - h) times a shape of mean 1, and the load
m is above 1 if the direction runs through noisy rows.
"""

import dataclasses

import numpy as np
from scipy.special import expit, ndtr, softmax

from .._types import Array
from .cross_validation import CrossValidation
from .inputs import Sample
from .profiles import HIDDEN, PRIORS, profiles
from .quantiles import SCORES
from .rotation import Rotation
from .spectrum import Spectrum, fit_spectrum, overlaps

#: The prior on h is uniform, but the doubtful sceptic adds this at h = 0, and the hopeful one at 1.
ENDS = 0.06
#: If the noise is even, multiplying a squared error by 1 - leverage removes the unlearnt signal.
#: If the noise grows with the row, nothing should be removed. The estimate goes halfway, with this
#: power of that factor; the hopeful sceptic goes all the way.
DISCOUNTS = np.array([0.5, 0.5, 1])
#: The power to which each prior raises the likelihood. On real data the z are not quite
#: independent, and an estimate that trusts them a little less has a smaller error.
TRUST = np.array([2 / 3, 1, 1])
#: Where some features are strong, this is the prior chance that the others add nothing.
SPARSE = 0.5
#: The ln(h / (1 - h)) at which we tabulate the distribution function.
LOGITS = np.sinh(np.linspace(-3.4, 3.4, 201))


@dataclasses.dataclass(frozen=True)
class Posterior:
    """A mixture under each prior, with a component for each profile and each value of the odds."""

    spectrum: Spectrum
    profiles: Array
    weights: Array  # the components' probabilities: priors by profiles by odds
    centres: Array  # the mean of ln(h / (1 - h)) in each component
    variances: Array  # and its variance

    def quantiles(self) -> Array:
        """A row of quantiles of h for each prior."""
        return np.array(list(map(_quantiles, self.weights + 1e-300, self.centres, self.variances)))


def _quantiles(weights: Array, centres: Array, variances: Array) -> Array:
    """Merge the components that share their odds into one normal law, and invert the mixture."""
    column = weights.sum(axis=0)
    centre = np.sum(weights * centres, axis=0) / column
    variance = np.sum(weights * (variances + (centres - centre) ** 2), axis=0) / column
    spread = np.maximum(np.sqrt(variance), np.minimum(np.abs(np.gradient(centre)), 1) / 2)
    used = column > 1e-9
    cdf = ndtr((LOGITS[:, None] - centre[used]) / spread[used]) @ column[used]
    return expit(np.interp(ndtr(SCORES), cdf / column[used].sum(), LOGITS, -np.inf, np.inf))


def posterior(
    sample: Sample,
    rotation: Rotation,
    ridge: CrossValidation,
    whitened: bool = False,
    strong: tuple[int, float] = (0, 0.0),
) -> Posterior:
    """Weigh every profile and every h.

    For ``whitened`` features every profile is flat. ``strong`` is the number of features that were
    projected out, and their sum of squares in the units of z; h then includes what they explain.
    """
    n, spectrum = rotation.n, fit_spectrum(rotation)
    counts, eigenvalues = rotation.bands.sum(axis=0), rotation.band_means
    f = profiles(spectrum)
    f = np.ones_like(f) if whitened else f
    shape = eigenvalues * (f @ overlaps(spectrum, rotation, eigenvalues).T)
    if rotation.exhaustive:  # no overlaps are needed to spread a signal over all the directions
        shape[HIDDEN == 1] = 1
    shape /= (shape @ counts / n)[:, None]

    # The directions of eigenvalue zero form a last band, which holds noise alone.
    odds, on_odds = _odds(rotation.rank)
    shape = np.column_stack([shape, np.zeros(len(f))])
    squares = rotation.z**2 @ rotation.bands
    squares = np.append(squares, max(n - squares.sum(), 0) * (rotation.rank < n))
    counts = np.append(counts, n - rotation.rank)
    loads = np.maximum(_loads(sample, ridge) / np.maximum(counts, 1), 1e-3)
    unlearnt = 1 / (1 + shape[:, None, :] * odds[:, None])
    noise = _total(unlearnt, squares / loads) / n  # the likeliest σ²
    log_likelihood = (np.log(unlearnt) @ counts - n * np.log(noise)) / 2
    log_likelihood *= TRUST[:, None, None]

    on_odds = np.tile(on_odds, (len(PRIORS), 1))
    on_odds[[1, 2], [0, -1]] += ENDS
    on_odds[:, 0] += SPARSE / (1 - SPARSE) * (strong[0] > 0)
    weights = softmax(log_likelihood + np.log(PRIORS[..., None] * on_odds[:, None]), axis=(1, 2))

    # The odds describe an average β, but we ask about this one. Along each direction its signal is
    # normal, with mean w z and variance w m σ² (the Bayesian R² of Gelman et al. 2019).
    w = 1 - unlearnt
    w2 = w * w
    fixed = np.maximum(strong[1] / noise - strong[0], 0)
    seen = w2 @ squares / noise + fixed
    signal = seen + _total(w, counts * loads) + 1e-9
    blur = 4 * (_total(w2 * w, squares * loads) / noise + fixed) + 2 * _total(w2, counts * loads**2)
    # The pilot's own variances of signal and of noise differ from the population's too.
    tails = max(3, *(len(e) * np.sum(e**4) / np.sum(e**2) ** 2 for e in (sample.y, ridge.errors)))
    sampling = (2 * (seen / signal) ** 2 + tails - 1) / (n - 3)  # n - 3 as in Fisher's z
    variances = np.log1p(blur / signal**2) + sampling
    return Posterior(spectrum, f, weights, np.log(signal / n), variances)


def _total(terms: Array, weights: Array) -> Array:
    """Sums over the bands, with a row of weights for each prior."""
    return (weights @ terms.reshape(-1, terms.shape[-1]).T).reshape(-1, *terms.shape[:-1])


def _odds(rank: int) -> tuple[Array, Array]:
    """Values of h / (1 - h), and the length of the range of h that each stands for."""
    size = int(np.clip(3 * np.sqrt(rank), 48, 300))
    logits = 1.5 * np.sinh(np.linspace(-2.9, 3.7, size))  # h from 10⁻⁶ to 1 - 10⁻¹³
    return np.exp(logits), np.diff(expit(np.r_[-np.inf, (logits[1:] + logits[:-1]) / 2, np.inf]))


def _loads(sample: Sample, ridge: CrossValidation) -> Array:
    """The total noise of the rows that each band runs through, with a row for each prior.

    Long documents or the members of a rare class may be noisier than other rows. They lie along the
    strong directions, where their noise would pass for signal. A row's squared error measures its
    noise, together with the signal that ridge has not learnt.
    """
    noise = np.minimum(ridge.errors**2, np.max(sample.y**2))  # a wild prediction is no noise
    noise = noise * np.maximum(1 - ridge.leverage, 1e-12) ** DISCOUNTS[:, None]
    noise /= noise.mean(axis=1, keepdims=True)
    inside = noise @ ridge.footprints
    return np.column_stack([inside, sample.n - inside.sum(axis=1)])
